//! Columns of equal length: what flows between operators.

use std::sync::Arc;

use crate::{Selection, Vector};

/// How many rows a source emits at a time, so that a batch's working set stays in the L2 cache.
pub const BATCH_ROWS: usize = 8192;

/// How many columns back a search for shared buffers goes, so that wide batches stay cheap.
const REMEMBERED: usize = 16;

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

    /// The memory that this keeps alive, counting once what nearby columns share.
    pub fn bytes(&self) -> usize {
        let own_bytes = |(position, column): (usize, &Vector)| {
            let earlier = || self.columns[..position].iter().rev().take(REMEMBERED);
            let is_counted = earlier().any(|other| Arc::ptr_eq(other.entries(), column.entries()));
            let entries = if is_counted { 0 } else { column.entries().bytes() };
            let Vector::Dictionary { indices, .. } = column else { return entries };
            let is_counted = earlier().any(
                |other| matches!(other, Vector::Dictionary { indices: it, .. } if it.is(indices)),
            );
            entries + if is_counted { 0 } else { indices.buffer().len() }
        };
        self.columns.iter().enumerate().map(own_bytes).sum()
    }
}
