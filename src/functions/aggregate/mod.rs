//! Aggregate functions, and the one contract that they all keep: update, merge, export and finish.

use firesteel_types::Result;
use firesteel_vector::{Flat, Vector};

use crate::{Function, Signature};

pub(crate) const FAMILIES: &[&[Function]] = &[];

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
}
