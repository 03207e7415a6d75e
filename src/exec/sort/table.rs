//! Rows in one piece, which is how they are sorted.

use std::sync::Arc;

use firesteel_types::{DataType, Result};
use firesteel_vector::{Batch, Flat, Selection, Vector};

use crate::join::columns::flat;
use crate::team::Team;

#[derive(Clone)]
pub(crate) struct Table {
    pub columns: Vec<Arc<Flat>>,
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
        let columns = columns.into_iter().zip(types).map(|(parts, own)| flat(team, parts, own));
        Ok(Self { columns: columns.collect::<Result<_>>()?, rows })
    }

    pub(crate) fn select(&self, rows: &Selection) -> Batch {
        let columns = self.columns.iter().map(|column| Vector::Flat(column.clone()).select(rows));
        Batch::new(columns.collect(), rows.len())
    }

    pub(crate) fn bytes(&self) -> usize {
        self.columns.iter().map(|column| column.bytes()).sum()
    }
}

/// About what the rows of `batch` will take in a table, where dictionaries are spelt out.
pub(crate) fn flat_bytes(batch: &Batch) -> usize {
    let bytes = |column: &Vector| {
        let (bytes, entries) = (column.entries().bytes(), column.entries().len());
        bytes.max(bytes.saturating_mul(batch.rows) / entries.max(1))
    };
    batch.columns.iter().map(bytes).sum()
}
