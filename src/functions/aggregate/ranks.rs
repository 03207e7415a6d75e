//! Finding doubles by their rank, while sorting no more of them than that takes.

use std::ops::Range;

use firesteel_vector::ScalarBuffer;

use super::prefixes::ordered_bits;

/// The values of many groups, each in a span of its own.
pub(super) struct Ranks {
    ordered: Vec<i64>,
    /// The positions in the latest span that hold what they would if it were sorted, ascending.
    settled: Vec<usize>,
}

impl Ranks {
    /// Takes over the memory of `values`, if nothing shares it.
    pub(super) fn new(values: ScalarBuffer<f64>) -> Self {
        let ordered = |value: f64| {
            ordered_bits(if value.is_nan() { f64::NAN } else { value }.to_bits() as i64)
        };
        Self { ordered: Vec::from(values).into_iter().map(ordered).collect(), settled: Vec::new() }
    }

    /// The value that has `rank` others before it in its span.
    pub(super) fn nth(&mut self, span: Range<usize>, rank: usize) -> f64 {
        if self.settled.first().is_some_and(|position| !span.contains(position)) {
            self.settled.clear();
        }
        let position = span.start + rank;
        if let Err(at) = self.settled.binary_search(&position) {
            let start = self.settled[..at].last().map_or(span.start, |before| before + 1);
            let end = self.settled.get(at).copied().unwrap_or(span.end);
            self.ordered[start..end].select_nth_unstable(position - start);
            self.settled.insert(at, position);
        }
        f64::from_bits(ordered_bits(self.ordered[position]) as u64)
    }
}
