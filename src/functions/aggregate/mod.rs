//! Aggregate functions, and the one contract that they all keep: update, merge, export and finish.

mod cardinality;
mod choice;
mod collection;
mod count;
mod embeddings;
mod extreme;
mod folds;
mod moments;
mod ordered;
mod percentile;
mod pivot;
mod prefixes;
mod prepared;
mod ranks;
mod recent;
mod regression;
mod repeats;
mod sum;
mod summaries;
mod totals;
mod unnested;

pub(crate) use collection::list;
use firesteel_types::Result;
use firesteel_vector::{Flat, NullBuffer, Vector};
pub(crate) use percentile::Fractions;
pub(crate) use prepared::zipped;
pub(crate) use summaries::{GroupedRows, Summarizer};

use crate::{Function, Signature};

pub(crate) const FAMILIES: &[&[Function]] = &[
    cardinality::FUNCTIONS,
    choice::FUNCTIONS,
    collection::FUNCTIONS,
    count::FUNCTIONS,
    embeddings::FUNCTIONS,
    folds::FUNCTIONS,
    moments::FUNCTIONS,
    ordered::FUNCTIONS,
    percentile::FUNCTIONS,
    pivot::FUNCTIONS,
    regression::FUNCTIONS,
    sum::FUNCTIONS,
];

/// Up to this many groups, a SIMD pass for each beats updating them a row at a time.
const FEW_GROUPS: usize = 8;

pub struct BoundAggregate {
    pub signature: Signature,
    pub accumulator: Box<dyn Fn() -> Box<dyn Accumulator> + Send + Sync>,
}

/// Which group each row of a batch belongs to.
#[derive(Clone, Copy, Debug)]
pub enum Groups<'a> {
    /// This many rows, all of group zero.
    Single(usize),
    Each(&'a [u32]),
}

/// The state of one aggregate for many groups, stored by column.
pub trait Accumulator: Send {
    /// Grows to `groups` groups. New groups have seen no rows.
    fn resize(&mut self, groups: usize);

    /// Takes in a batch. `position` orders its first row among all the input, and later rows count
    /// up from it, so that `first` and `collect_list` do not depend on how threads were scheduled.
    fn update(&mut self, groups: Groups, arguments: &[Vector], position: u64) -> Result<()>;

    /// Takes in rows of state that another accumulator of the same call exported.
    fn merge(&mut self, groups: &[u32], state: &[Flat]) -> Result<()>;

    /// The state as columns with a row for each group. No groups remain.
    fn export(&mut self) -> Result<Vec<Flat>>;

    /// The result for each group. No groups remain.
    fn finish(&mut self) -> Result<Flat>;

    /// The memory that the state holds.
    fn bytes(&self) -> usize;

    /// Whether `update` may be given the rows in any order, and without their positions.
    fn ignores_order(&self) -> bool {
        false
    }

    /// Whether the state holds every value, so that exporting it early takes no more room.
    fn keeps_values(&self) -> bool {
        false
    }
}

impl BoundAggregate {
    pub(crate) fn new<A: Accumulator + 'static>(
        signature: Signature,
        create: impl Fn() -> A + Send + Sync + 'static,
    ) -> Self {
        Self { signature, accumulator: Box::new(move || Box::new(create())) }
    }
}

impl Groups<'_> {
    /// Calls `visit` with the group and the number of each row that is valid.
    #[inline(always)]
    pub(crate) fn visit(self, valid: Option<&NullBuffer>, mut visit: impl FnMut(usize, usize)) {
        match (self, valid) {
            (Self::Single(rows), None) => (0..rows).for_each(|row| visit(0, row)),
            (Self::Single(_), Some(valid)) => valid.valid_indices().for_each(|row| visit(0, row)),
            (Self::Each(groups), None) => {
                groups.iter().enumerate().for_each(|(row, &group)| visit(group as usize, row))
            }
            (Self::Each(groups), Some(valid)) => {
                valid.valid_indices().for_each(|row| visit(groups[row] as usize, row))
            }
        }
    }

    /// Calls `visit` with the group and the value of each row that is valid.
    #[inline(always)]
    fn visit_values<T: Copy>(
        self,
        values: &[T],
        valid: Option<&NullBuffer>,
        mut visit: impl FnMut(usize, T),
    ) {
        match (self, valid) {
            (Self::Each(groups), None) => {
                groups.iter().zip(values).for_each(|(&group, &value)| visit(group as usize, value))
            }
            _ => self.visit(valid, |group, row| visit(group, values[row])),
        }
    }
}
