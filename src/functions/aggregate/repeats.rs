//! Dropping the values that their group has already, for `collect_set` and its like.

use std::ops::Range;

use firesteel_vector::hash::hash_rows;
use firesteel_vector::{Flat, OffsetBuffer};

use super::prefixes::Prefixes;

fn spans(offsets: &[i32]) -> impl Iterator<Item = Range<usize>> {
    offsets.windows(2).map(|span| span[0] as usize..span[1] as usize)
}

/// The first of each value in each group, and the groups' new offsets.
pub(super) fn without_repeats(offsets: &[i32], values: &Flat) -> (OffsetBuffer<i32>, Flat) {
    let (hashes, cells) = (hash_rows(&[values.clone().into()], values.len()), values.cells());
    let (mut rows, mut ends) = (Vec::new(), vec![0]);
    // A slot holds one more than a row, so those of earlier groups count as free.
    let mut slots: Vec<u32> = Vec::new();
    for span in spans(offsets) {
        let mask = (3 * span.len()).next_power_of_two() - 1;
        slots.resize(slots.len().max(mask + 1), 0);
        let start = span.start;
        for row in span {
            let is_same = |other: usize| {
                hashes[other] == hashes[row] && cells.compare(other, &cells, row).is_eq()
            };
            let mut slot = hashes[row] as usize & mask;
            while slots[slot] as usize > start && !is_same(slots[slot] as usize - 1) {
                slot = (slot + 1) & mask;
            }
            if slots[slot] as usize <= start {
                slots[slot] = row as u32 + 1;
                rows.push(row as u32);
            }
        }
        ends.push(rows.len() as i32);
    }
    (OffsetBuffer::new(ends.into()), values.take(&rows))
}

/// `values` with those of each group in order.
pub(super) fn sorted(offsets: &[i32], values: &Flat) -> Flat {
    let (cells, mut rows) = (values.cells(), Vec::with_capacity(values.len()));
    for span in spans(offsets) {
        let start = rows.len();
        rows.extend(span.start as u32..span.end as u32);
        let compare = |a: &u32, b: &u32| cells.compare(*a as usize, &cells, *b as usize);
        let own = &mut rows[start..];
        let prefixes = (own.len() > 32 && values.nulls().is_none())
            .then(|| Prefixes::of(&values.slice(span.start, span.len())));
        let Some(Prefixes { numbers, .. }) = prefixes.flatten() else {
            own.sort_unstable_by(compare);
            continue;
        };
        // As many of the bits in which the prefixes differ as fit beside a row's number.
        let least = numbers.iter().copied().min().unwrap_or(0);
        let spread = numbers.iter().fold(0, |bits, number| bits | number.abs_diff(least));
        let row_bits = own.len().ilog2() + 1;
        let dropped = (64 + row_bits).saturating_sub(spread.leading_zeros());
        let word = |(number, row): (&i128, u64)| {
            ((number.abs_diff(least) >> dropped) as u64) << row_bits | row
        };
        let mut words = Vec::from_iter(numbers.iter().zip(0..).map(word));
        words.sort_unstable();
        let mut rest = own;
        for tied in words.chunk_by(|a, b| (a ^ b) >> row_bits == 0) {
            let own;
            (own, rest) = rest.split_at_mut(tied.len());
            for (row, word) in own.iter_mut().zip(tied) {
                *row = span.start as u32 + (word & ((1 << row_bits) - 1)) as u32;
            }
            own.sort_unstable_by(compare);
        }
    }
    values.take(&rows)
}
