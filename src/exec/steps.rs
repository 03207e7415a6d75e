//! The steps that keep no state between batches.

use firesteel_functions::{FUNCTION_RESULT_TOO_LARGE, check_copies};
use firesteel_plan::{Attribute, ColumnId};
use firesteel_types::Result;
use firesteel_vector::{BATCH_ROWS, Batch, Selection};

use crate::expression::{Program, position};
use crate::pipeline::{Flow, Stage, Step, emit_each};

/// Keeps the rows for which every expression is true.
pub(crate) struct Filter(pub Program);

/// Emits each program's results in turn. A projection has one. Where the results of a whole batch
/// are too large, it takes fewer rows at a time.
pub(crate) struct Expand(pub Vec<Program>);

pub(crate) struct Replicate {
    times: usize,
    output: Vec<usize>,
}

impl Step for Filter {
    fn start(&self) -> Stage<'_> {
        let mut evaluator = self.0.evaluator();
        Box::new(move |batch, place, emit| match evaluator.select(&batch, place.partition)? {
            Some(rows) => emit(batch.select(&rows)),
            None => emit(batch),
        })
    }

    fn is_sequential(&self) -> bool {
        self.0.is_sequential()
    }
}

impl Step for Expand {
    fn start(&self) -> Stage<'_> {
        let mut evaluators: Vec<_> = self.0.iter().map(Program::evaluator).collect();
        // A second try would draw other random numbers.
        let (may_retry, mut most_rows) = (!self.is_sequential(), usize::MAX);
        Box::new(move |batch, place, emit| {
            for evaluator in &mut evaluators {
                let mut done = 0;
                while done < batch.rows {
                    let rows = most_rows.min(batch.rows - done);
                    let part = (rows < batch.rows).then(|| batch.slice(done, rows));
                    let results =
                        evaluator.evaluate(part.as_ref().unwrap_or(&batch), place.partition);
                    let fitting = results.and_then(|results| {
                        results.columns.iter().filter(|_| may_retry).try_for_each(check_copies)?;
                        Ok(results)
                    });
                    match fitting {
                        Err(error)
                            if error.condition() == FUNCTION_RESULT_TOO_LARGE
                                && may_retry
                                && rows > 1 =>
                        {
                            most_rows = rows.div_ceil(32);
                        }
                        results => match emit(results?)? {
                            Flow::Continue => done += rows,
                            Flow::Enough => return Ok(Flow::Enough),
                        },
                    }
                }
            }
            Ok(Flow::Continue)
        })
    }

    fn is_sequential(&self) -> bool {
        self.0.iter().any(Program::is_sequential)
    }
}

impl Replicate {
    pub(crate) fn new(times: ColumnId, input: &[Attribute], output: &[Attribute]) -> Result<Self> {
        let output = output.iter().map(|column| position(input, column.id));
        Ok(Self { times: position(input, times)?, output: output.collect::<Result<_>>()? })
    }
}

impl Step for Replicate {
    fn start(&self) -> Stage<'_> {
        Box::new(|batch, _, emit| {
            let times = batch.columns[self.times].flatten();
            let mut rows = (0_u32..).zip(times.numbers::<i64>()?).flat_map(|(row, &count)| {
                let count = if times.is_null(row as usize) { 0 } else { count.max(0) };
                std::iter::repeat_n(row, count as usize)
            });
            let batches = std::iter::from_fn(|| {
                let rows: Selection = rows.by_ref().take(BATCH_ROWS).collect();
                let columns = self.output.iter().map(|&column| &batch.columns[column]);
                (!rows.is_empty()).then(|| Ok(Batch::select_columns(columns, &rows)))
            });
            emit_each(batches, emit)
        })
    }
}
