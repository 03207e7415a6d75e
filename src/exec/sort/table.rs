//! Rows in one piece, which is how they are sorted.

use std::sync::Arc;

use firesteel_plan::SortOrder;
use firesteel_types::{DataType, Result};
use firesteel_vector::{Batch, Flat, Selection, Vector, simd};

use super::order::{Key, sorted_and_marked};
use crate::join::columns::concatenate;
use crate::team::Team;

pub(crate) struct Table {
    /// Each is flat, or a dictionary of far fewer strings than rows.
    pub columns: Vec<Vector>,
    pub rows: usize,
}

impl Table {
    /// Frees each part of `batches` as soon as it is copied.
    pub(crate) fn concatenate(batches: Vec<Batch>, types: &[DataType], team: Team) -> Result<Self> {
        let rows = batches.iter().map(|batch| batch.rows).sum();
        let mut columns = vec![Vec::new(); types.len()];
        for batch in batches {
            columns.iter_mut().zip(batch.columns).for_each(|(parts, part)| parts.push(part));
        }
        let columns =
            columns.into_iter().zip(types).map(|(parts, own)| concatenate(team, parts, own, true));
        Ok(Self { columns: columns.collect::<Result<_>>()?, rows })
    }

    /// The rows in the order of `keys`, and the `mark` of how many each shares with the one before.
    pub(crate) fn sort<Mark: Copy + Send>(
        &self,
        keys: &[Key],
        team: Team,
        mark: impl Fn(usize) -> Mark + Sync,
    ) -> Result<(Vec<u32>, Vec<Mark>)> {
        let columns = keys.iter().map(|&(column, _)| sortable(&self.columns[column], team));
        let keys: Vec<Key> = keys.iter().map(|key| key.1).enumerate().collect();
        sorted_and_marked(&columns.collect::<Result<Vec<_>>>()?, &keys, self.rows, team, mark)
    }

    pub(crate) fn select(&self, rows: &Selection) -> Batch {
        Batch::select_columns(&self.columns, rows)
    }

    pub(crate) fn bytes(&self) -> usize {
        let indices =
            |column: &Vector| if let Vector::Flat(_) = column { 0 } else { 4 * self.rows };
        self.columns.iter().map(|column| column.entries().bytes() + indices(column)).sum()
    }
}

/// What orders as `column` does. For a dictionary, that is the ranks of its entries.
fn sortable(column: &Vector, team: Team) -> Result<Arc<Flat>> {
    let Vector::Dictionary { indices, entries } = column else { return Ok(column.flatten()) };
    let (columns, keys) = (std::slice::from_ref(entries), [(0, SortOrder::ASCENDING)]);
    let (order, steps) =
        sorted_and_marked(columns, &keys, entries.len(), team, |shared| i32::from(shared == 0))?;
    let (mut ranks, mut rank) = (vec![0; entries.len()], 0);
    for (entry, step) in order.into_iter().zip(steps) {
        rank += step;
        ranks[entry as usize] = rank;
    }
    let ranks = team.collect(indices.len(), |rows| simd::gather(&ranks, &indices[rows]))?;
    Ok(Arc::new(Flat::new(ranks, column.validity())))
}

/// About what the rows of `batch` will take in a table, where dictionaries are spelt out.
pub(crate) fn flat_bytes(batch: &Batch) -> usize {
    let bytes = |column: &Vector| {
        let (bytes, entries) = (column.entries().bytes(), column.entries().len());
        bytes.max(bytes.saturating_mul(batch.rows) / entries.max(1))
    };
    batch.columns.iter().map(bytes).sum()
}
