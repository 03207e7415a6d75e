//! Sums, counts and averages over wide frames, in constant time for each.
//!
//! Their states add up column by column, so a frame's state is the difference of two running
//! totals. That is exact for integers. Doubles are never subtracted: their totals restart with each
//! frame that does not extend the last one, which adds them in row order as Spark does. Narrow frames
//! of doubles that slide are each added up afresh.

use firesteel_types::Result;
use firesteel_vector::{BooleanBuffer, Flat, NullBuffer, Reservation, Values};

use super::frames::{Frame, Kept};

/// Whether the states of `function` add up.
pub(super) fn apply(function: &str) -> bool {
    matches!(function, "sum" | "count" | "avg" | "count_if")
}

/// For each column of state, its totals and the rows that are not null.
pub(super) struct Totals(Vec<(Running, Kept)>);

enum Running {
    /// Of all rows before each.
    Exact(Vec<i128>),
    /// From the start of its frames, up to and with each row.
    Rounded(Vec<f64>),
    /// Not totalled yet.
    Terms(Vec<f64>),
}

impl Totals {
    /// `None` unless the states can be totalled for these `frames`.
    pub(super) fn of(
        leaves: &[Flat],
        frames: &[Frame],
        are_narrow: bool,
        memory: &mut Reservation,
    ) -> Result<Option<Self>> {
        memory.grow(leaves.iter().map(|column| column.len() * size_of::<i128>()).sum())?;
        let total = |column: &Flat| {
            let running = match column.values() {
                Values::F64(numbers) => rounded(column, numbers, frames)
                    .or_else(|| are_narrow.then(|| terms(column, numbers)))?,
                Values::I64(numbers) => exact(column, numbers)?,
                Values::I128(numbers) => exact(column, numbers)?,
                _ => return None,
            };
            Some((running, Kept::new(column.nulls().map(|nulls| nulls.inner().clone()))))
        };
        Ok(leaves.iter().map(total).collect::<Option<_>>().map(Self))
    }

    pub(super) fn states(&self, frames: &[Frame]) -> Vec<Flat> {
        let column = |(running, valid): &(Running, Kept)| {
            let has_values =
                |at: usize| valid.before(frames[at].end) > valid.before(frames[at].start);
            let nulls = NullBuffer::new(BooleanBuffer::collect_bool(frames.len(), has_values));
            let spans = frames.iter().map(|frame| (frame.start as usize, frame.end as usize));
            match running {
                Running::Exact(totals) => {
                    let sums = spans.map(|(start, end)| totals[end] - totals[start]);
                    Flat::decimals(sums.collect(), Some(nulls))
                }
                Running::Terms(terms) => {
                    let sums = spans.map(|(start, end)| {
                        terms[start..end].iter().fold(0.0, |sum, term| sum + term)
                    });
                    Flat::new(sums.collect::<Vec<f64>>(), Some(nulls))
                }
                Running::Rounded(totals) => {
                    let sums =
                        spans.map(|(start, end)| if start < end { totals[end - 1] } else { 0.0 });
                    Flat::new(sums.collect::<Vec<f64>>(), Some(nulls))
                }
            }
        };
        self.0.iter().map(column).collect()
    }
}

/// `None` if a total is so large that a difference might overflow.
fn exact<T: Copy + Into<i128>>(column: &Flat, numbers: &[T]) -> Option<Running> {
    let (mut totals, mut total) = (Vec::with_capacity(numbers.len() + 1), 0_i128);
    totals.push(0);
    for (row, &number) in numbers.iter().enumerate() {
        if !column.is_null(row) {
            total = total.checked_add(number.into()).filter(|sum| sum.unsigned_abs() < 1 << 126)?;
        }
        totals.push(total);
    }
    Some(Running::Exact(totals))
}

fn terms(column: &Flat, numbers: &[f64]) -> Running {
    let term = |(row, &number): (usize, &f64)| if column.is_null(row) { 0.0 } else { number };
    Running::Terms(numbers.iter().enumerate().map(term).collect())
}

/// `None` if two frames overlap without starting together.
fn rounded(column: &Flat, numbers: &[f64], frames: &[Frame]) -> Option<Running> {
    let mut totals = vec![0.0; numbers.len()];
    let (mut added, mut total) = (0..0, 0.0);
    for frame in frames.iter().filter(|frame| frame.start < frame.end) {
        if frame.start >= added.end {
            (added, total) = (frame.start..frame.start, 0.0);
        } else if frame.start != added.start {
            return None;
        }
        for row in added.end as usize..frame.end as usize {
            total += if column.is_null(row) { 0.0 } else { numbers[row] };
            totals[row] = total;
        }
        added.end = added.end.max(frame.end);
    }
    Some(Running::Rounded(totals))
}
