//! Columns of equal length: what flows between operators.

use crate::{Selection, Vector};

/// How many rows a source emits at a time, so that a batch's working set stays in the L2 cache.
pub const BATCH_ROWS: usize = 8192;

#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub columns: Vec<Vector>,
    /// Kept apart, since a batch may have no columns.
    pub rows: usize,
}

impl Batch {
    pub fn new(columns: Vec<Vector>, rows: usize) -> Self {
        debug_assert!(columns.iter().all(|column| column.len() == rows));
        Self { columns, rows }
    }

    /// The given rows, without copying a value.
    pub fn select(&self, rows: &Selection) -> Self {
        Self::select_columns(&self.columns, rows)
    }

    /// The given rows of `columns`. Columns that shared their indices go on sharing them.
    pub fn select_columns<'a>(
        columns: impl IntoIterator<Item = &'a Vector>,
        rows: &Selection,
    ) -> Self {
        const REMEMBERED: usize = 16;
        let mut composed: Vec<(&Selection, Selection)> = Vec::new();
        let select = |column: &'a Vector| {
            let Vector::Dictionary { indices, entries } = column else {
                return column.select(rows);
            };
            let known = composed.iter().rev().take(REMEMBERED).find(|(old, _)| old.is(indices));
            let taken = known.map_or_else(|| indices.take(rows), |(_, new)| new.clone());
            composed.push((indices, taken.clone()));
            Vector::Dictionary { indices: taken, entries: entries.clone() }
        };
        Self::new(columns.into_iter().map(select).collect(), rows.len())
    }

    pub fn slice(&self, offset: usize, length: usize) -> Self {
        Self::new(self.columns.iter().map(|column| column.slice(offset, length)).collect(), length)
    }

    /// This batch in slices of at most [`BATCH_ROWS`] rows.
    pub fn chunks(&self) -> impl Iterator<Item = Self> {
        let starts = (0..self.rows).step_by(BATCH_ROWS);
        starts.map(|start| self.slice(start, BATCH_ROWS.min(self.rows - start)))
    }

    /// The memory that this keeps alive, counting shared buffers in full.
    pub fn bytes(&self) -> usize {
        self.columns.iter().map(|column| column.entries().bytes()).sum()
    }
}
