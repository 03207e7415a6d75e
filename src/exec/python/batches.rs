//! Cuts the input into the batches that Python gets, and joins results to the passed columns.

use std::collections::VecDeque;
use std::ops::Range;

use firesteel_types::{Error, Field, Result};
use firesteel_vector::{Batch, Builder, Values, Vector};

use crate::pipeline::{Emit, Flow};

/// Few groups are cut this finely, since each may take long.
const PIECES_OF_FEW_GROUPS: usize = 32;
const MOST_ROWS_OF_GROUPS: usize = 1 << 16;

pub(super) enum Batching {
    /// Exactly this many rows, but for the last batch.
    Rows(usize),
    /// Each row is a group, whose rows are the items of the arguments at these positions.
    Groups(Range<usize>),
}

pub(super) struct Piece {
    pub arguments: Batch,
    /// The same rows of the other columns, which are never copied.
    pub passed: Vec<Batch>,
    /// How many rows Python has to look at.
    pub weight: usize,
}

pub(super) type Deliver<'a> = &'a mut dyn FnMut(Piece) -> Result<Flow>;

pub(super) struct Batcher<'a> {
    batching: &'a Batching,
    arguments: &'a [Field],
    parts: Vec<Batch>,
    weight: usize,
}

impl<'a> Batcher<'a> {
    pub(super) fn new(batching: &'a Batching, arguments: &'a [Field]) -> Self {
        Self { batching, arguments, parts: Vec::new(), weight: 0 }
    }

    pub(super) fn push(&mut self, batch: &Batch, deliver: Deliver) -> Result<Flow> {
        let mut start = 0;
        while start < batch.rows {
            let (mut end, is_full);
            match self.batching {
                Batching::Rows(wanted) => {
                    end = start + (batch.rows - start).min(wanted - self.weight);
                    self.weight += end - start;
                    is_full = self.weight == *wanted;
                }
                Batching::Groups(lists) => {
                    let last = batch.rows.min(start + batch.rows.div_ceil(PIECES_OF_FEW_GROUPS));
                    (end, is_full) = (start, true);
                    while end < last && self.weight < MOST_ROWS_OF_GROUPS {
                        let lists = batch.columns[lists.clone()].iter();
                        self.weight += lists.map(|list| items(list, end)).sum::<usize>();
                        end += 1;
                    }
                }
            }
            self.parts.push(batch.slice(start, end - start));
            start = end;
            if is_full && self.flush(deliver)? == Flow::Enough {
                return Ok(Flow::Enough);
            }
        }
        Ok(Flow::Continue)
    }

    pub(super) fn flush(&mut self, deliver: Deliver) -> Result<Flow> {
        let mut passed = std::mem::take(&mut self.parts);
        let column = |(at, field): (usize, &Field)| match &passed[..] {
            [only] => Ok(only.columns[at].clone()),
            parts => Builder::concatenate(&field.data_type, parts.iter().map(|of| &of.columns[at]))
                .map(Vector::from),
        };
        let rows = passed.iter().map(|part| part.rows).sum();
        if rows == 0 {
            return Ok(Flow::Continue);
        }
        let columns = self.arguments.iter().enumerate().map(column).collect::<Result<_>>()?;
        passed.iter_mut().for_each(|part| drop(part.columns.drain(..self.arguments.len())));
        let weight = std::mem::take(&mut self.weight);
        deliver(Piece { arguments: Batch::new(columns, rows), passed, weight })
    }
}

fn items(lists: &Vector, row: usize) -> usize {
    let Values::List { offsets, .. } = lists.entries().values() else { return 1 };
    let entry = lists.entry_of(row);
    (offsets[entry + 1] - offsets[entry]) as usize
}

/// The passed columns of the rows whose results have yet to come, if the operator passes any on.
pub(super) struct Waiting(Option<VecDeque<Batch>>);

impl Waiting {
    pub(super) fn new(passes_columns: bool) -> Self {
        Self(passes_columns.then(VecDeque::new))
    }

    pub(super) fn add(&mut self, passed: Vec<Batch>) {
        if let Some(waiting) = &mut self.0 {
            waiting.extend(passed);
        }
    }

    pub(super) fn emit_with(&mut self, results: &Batch, emit: Emit) -> Result<Flow> {
        let Some(waiting) = &mut self.0 else { return crate::pipeline::emit_chunks(results, emit) };
        let mut start = 0;
        while start < results.rows {
            let surplus = || Error::internal("A Python function gave more rows than it got.");
            let mut rows = waiting.pop_front().ok_or_else(surplus)?;
            let left = results.rows - start;
            if rows.rows > left {
                waiting.push_front(rows.slice(left, rows.rows - left));
                rows = rows.slice(0, left);
            }
            rows.columns.extend(results.slice(start, rows.rows).columns);
            start += rows.rows;
            if emit(rows)? == Flow::Enough {
                return Ok(Flow::Enough);
            }
        }
        Ok(Flow::Continue)
    }
}
