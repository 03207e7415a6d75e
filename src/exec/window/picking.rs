//! The functions that give another row's value: `lag`, `lead`, `nth_value`, `first` and `last`.

use firesteel_types::{DataType, Result};
use firesteel_vector::{Builder, Vector};

use super::frames::{Frame, Kept};
use super::slab::Slab;

pub(super) const NO_ROW: u32 = u32::MAX;

impl Slab<'_> {
    /// For each row, the one that is `offset` kept rows on in its partition.
    pub(super) fn shifted(&self, offset: i64, kept: &Kept) -> Vec<u32> {
        let (mut rows, ahead) = (Vec::with_capacity(self.len()), u32::from(offset > 0));
        for partition in self.partitions() {
            let within = kept.before(partition.start)..kept.before(partition.end);
            rows.extend(partition.map(|row| {
                let from = i64::from(kept.before(row + ahead)) - i64::from(ahead);
                row_at(from + offset, &within, kept)
            }));
        }
        rows
    }
}

/// The row at `position` of each frame.
pub(super) fn nth(frames: &[Frame], position: i64, kept: &Kept) -> Vec<u32> {
    let origin =
        |frame: &Frame| if position > 0 { i64::from(frame.start) - 1 } else { frame.end.into() };
    frames.iter().map(|frame| row_at(origin(frame) + position, frame, kept)).collect()
}

fn row_at(position: i64, within: &Frame, kept: &Kept) -> u32 {
    let position = u32::try_from(position).ok().filter(|position| within.contains(position));
    position.map_or(NO_ROW, |position| kept.row(position))
}

/// `values` at `rows`, and `defaults` where there is no row.
pub(super) fn pick(
    values: &Vector,
    mut rows: Vec<u32>,
    defaults: &Vector,
    data_type: &DataType,
) -> Result<Vector> {
    let missing = rows.iter_mut().enumerate().filter(|(_, row)| **row == NO_ROW);
    missing.for_each(|(own, row)| *row = (values.len() + defaults.entry_of(own)) as u32);
    let both =
        Builder::concatenate(data_type, [values, &Vector::Flat(defaults.entries().clone())])?;
    Ok(Vector::from(both).select(&rows.into()))
}
