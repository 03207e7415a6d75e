//! Turns each element of an array or a map into a row.
//!
//! It walks the lists' offsets, and notes for each new row its input row and its element. Both are
//! selections, so nothing is copied, and it holds one batch of them however long a list is.

use std::ops::Range;
use std::sync::Arc;

use firesteel_plan::Attribute;
use firesteel_plan::generator::{Generator, Part};
use firesteel_types::{DataType, Error, Result};
use firesteel_vector::{BATCH_ROWS, Batch, Flat, NullBuffer, Selection, Values, Vector};

use crate::expression::{Program, position};
use crate::pipeline::{Stage, Step, emit_each};

pub(crate) struct Generate {
    collection: Program,
    /// The positions of the input's columns that are passed on.
    passed: Vec<usize>,
    parts: Vec<(Part, DataType)>,
    outer: bool,
}

/// Elements that follow each other in one row's list. An empty run is a row of nulls.
struct Run {
    row: u32,
    items: Range<u32>,
    /// The position in its list of the first of them.
    position: i32,
}

impl Generate {
    pub(crate) fn new(
        generator: &Generator,
        input: &[Attribute],
        output: &[Attribute],
    ) -> Result<Self> {
        let (passed, made) = generator.split(output);
        let types = made.iter().map(|column| column.data_type().clone());
        Ok(Self {
            collection: Program::new(std::slice::from_ref(&generator.collection), input)?,
            passed: passed.iter().map(|own| position(input, own.id)).collect::<Result<_>>()?,
            parts: generator.parts.iter().copied().zip(types).collect(),
            outer: generator.outer,
        })
    }

    fn batch(&self, input: &Batch, items: &Arc<Flat>, runs: &[Run]) -> Result<Batch> {
        let rows = Selection::from(flatten(runs, |run, _| run.row));
        let passed = self.passed.iter().map(|&column| &input.columns[column]);
        let mut batch = Batch::select_columns(passed, &rows);
        let padding = runs
            .iter()
            .any(|run| run.items.is_empty())
            .then(|| NullBuffer::from(flatten(runs, |run, _| !run.items.is_empty())));
        let stretch = stretch(runs).filter(|_| padding.is_none());
        let picked = match stretch {
            Some(_) => Vec::new(),
            None => {
                flatten(runs, |run, at| if run.items.is_empty() { 0 } else { run.items.start + at })
            }
        };
        let picked = Selection::from(picked);
        let pick = |values: Arc<Flat>, data_type: &DataType| match (&stretch, &padding) {
            (Some(stretch), _) => values.slice(stretch.start as usize, rows.len()).into(),
            _ if values.is_empty() => Vector::nulls(data_type, rows.len()),
            (_, Some(padding)) => values.take(&picked).with_more_nulls(Some(padding)).into(),
            (None, None) => Vector::Flat(values).select(&picked),
        };
        for (part, data_type) in &self.parts {
            batch.columns.push(match (part, items.values()) {
                (Part::Position, _) => {
                    let counted = |run: &Run, at| run.position.wrapping_add_unsigned(at);
                    Flat::new(flatten(runs, counted), padding.clone()).into()
                }
                (Part::Element, _) => pick(items.clone(), data_type),
                (&Part::Field(ordinal), Values::Struct { fields, .. }) => {
                    pick(fields[ordinal].clone().with_more_nulls(items.nulls()).into(), data_type)
                }
                (Part::Field(_), _) => return Err(Error::internal("only structs have fields")),
            });
        }
        Ok(batch)
    }
}

impl Step for Generate {
    fn start(&self) -> Stage<'_> {
        let mut evaluator = self.collection.evaluator();
        Box::new(move |batch, place, emit| {
            let evaluated = evaluator.evaluate(&batch, place.partition)?;
            let collections = &evaluated.columns[0];
            let lists = collections.entries();
            let Values::List { offsets, items } = lists.values() else {
                return Err(Error::internal("a generator unnests an array or a map"));
            };
            let whole = (0..batch.rows).map(|row| {
                let list = collections.entry_of(row);
                let end = offsets[list + usize::from(!lists.is_null(list))];
                Run { row: row as u32, items: offsets[list] as u32..end as u32, position: 0 }
            });
            let batches = in_batches(whole.filter(|run| self.outer || !run.items.is_empty()));
            emit_each(batches.map(|runs| self.batch(&batch, items, &runs)), emit)
        })
    }

    fn is_sequential(&self) -> bool {
        self.collection.is_sequential()
    }
}

/// Groups runs into batches of output, and splits the one that crosses the end of each.
fn in_batches(mut runs: impl Iterator<Item = Run>) -> impl Iterator<Item = Vec<Run>> {
    let mut rest = None;
    std::iter::from_fn(move || {
        let (mut batch, mut room) = (Vec::new(), BATCH_ROWS);
        while room > 0
            && let Some(mut run) = rest.take().or_else(|| runs.next())
        {
            if run.items.len() > room {
                let (end, position) = (run.items.start + room as u32, run.position + room as i32);
                rest = Some(Run { row: run.row, items: end..run.items.end, position });
                run.items.end = end;
            }
            room -= run.items.len().max(1);
            batch.push(run);
        }
        (!batch.is_empty()).then_some(batch)
    })
}

/// A value for each row of output, from its run and its place in that.
fn flatten<T>(runs: &[Run], value: impl Fn(&Run, u32) -> T) -> Vec<T> {
    // Writing too many and dropping the rest spares a short list a branch on its length.
    const STRIDE: usize = 8;
    let mut values = Vec::with_capacity(BATCH_ROWS.min(runs.len() * STRIDE) + STRIDE);
    for run in runs {
        let (start, end) = (values.len(), values.len() + run.items.len().max(1));
        while values.len() < end {
            let first = (values.len() - start) as u32;
            values.extend(std::array::from_fn::<_, STRIDE, _>(|at| value(run, first + at as u32)));
        }
        values.truncate(end);
    }
    values
}

/// All the runs' elements, if nothing lies between them.
fn stretch(runs: &[Run]) -> Option<Range<u32>> {
    let adjacent = runs.windows(2).all(|pair| pair[0].items.end == pair[1].items.start);
    adjacent.then_some(runs.first()?.items.start..runs.last()?.items.end)
}
