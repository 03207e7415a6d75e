//! An `Expand` that keeps the rows made from one input row together, as UNPIVOT shows them.

use firesteel_plan::Attribute;
use firesteel_types::{DataType, Result};
use firesteel_vector::{BATCH_ROWS, Batch, Builder, Selection};

use crate::expression::Program;
use crate::pipeline::{Stage, Step, emit_each};
use crate::steps::Expand;

/// However many lists there are, each is evaluated on this many rows at a time.
const LEAST_ROWS: usize = 256;

pub(crate) struct Interleave {
    expand: Expand,
    types: Vec<DataType>,
}

impl Interleave {
    pub(crate) fn new(expand: Expand, output: &[Attribute]) -> Self {
        Self { expand, types: output.iter().map(Attribute::data_type).cloned().collect() }
    }

    /// The first row of each of the `parts`, then the second of each, and so on.
    fn merge(&self, parts: &[Batch], rows: usize) -> Result<Batch> {
        let stack = |(column, data_type): (usize, &DataType)| {
            let mut builder = Builder::new(data_type);
            parts.iter().try_for_each(|part| builder.append(&part.columns[column]))?;
            Ok(builder.finish().into())
        };
        let columns = self.types.iter().enumerate().map(stack).collect::<Result<_>>()?;
        let total = rows * parts.len();
        let order: Selection =
            (0..rows as u32).flat_map(|row| (row..total as u32).step_by(rows)).collect();
        Ok(Batch::new(columns, total).select(&order))
    }
}

impl Step for Interleave {
    fn start(&self) -> Stage<'_> {
        let mut evaluators: Vec<_> = self.expand.0.iter().map(Program::evaluator).collect();
        let step = (BATCH_ROWS / evaluators.len().max(1)).max(LEAST_ROWS);
        Box::new(move |batch, place, emit| {
            let merged = (0..batch.rows).step_by(step).map(|first| {
                let rows = batch.slice(first, step.min(batch.rows - first));
                let parts = evaluators.iter_mut().map(|each| each.evaluate(&rows, place.partition));
                self.merge(&parts.collect::<Result<Vec<_>>>()?, rows.rows)
            });
            let chunks = merged.flat_map(|merged| match merged {
                Ok(batch) => batch.chunks().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            });
            emit_each(chunks, emit)
        })
    }

    fn is_sequential(&self) -> bool {
        self.expand.is_sequential()
    }
}
