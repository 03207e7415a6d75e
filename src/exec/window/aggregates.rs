//! Any aggregate over frames, each of which is a group to its accumulator.
//!
//! Neighbours with the same frame, such as the rows of a whole partition, share one result. Narrow
//! frames are fed row by row, which rounds as Spark does. Wide ones are put together from states:
//! as [`differences`] where those add up, and otherwise from a [`Tree`].

use firesteel_functions::{Accumulator, BoundAggregate, Groups};
use firesteel_types::Result;
use firesteel_vector::{BATCH_ROWS, Batch, Builder, Flat, Reservation, Selection, Vector};

use super::frames::Frame;
use super::tree::Tree;
use super::{Rows, differences};

/// Frames are narrow while they hold each row at most this many times on average.
const NARROW: u64 = 32;
/// In a small query, they are narrow while they hold at most this many rows together.
const FEW_ROWS: u64 = 1 << 20;

pub(super) struct Aggregate<'a> {
    pub rows: &'a Rows<'a>,
    pub name: &'a str,
    pub bound: BoundAggregate,
    pub arguments: Vec<Vector>,
    /// How many rows the arguments have.
    pub count: usize,
}

impl Aggregate<'_> {
    pub(super) fn over(&self, mut frames: Vec<Frame>) -> Result<Vector> {
        let mut shared = Vec::with_capacity(frames.len());
        for (number, run) in frames.chunk_by(|left, right| left == right).enumerate() {
            shared.extend(std::iter::repeat_n(number as u32, run.len()));
        }
        frames.dedup();
        let work: u64 = frames.iter().map(|frame| frame.len() as u64).sum();
        let allowance = if self.rows.parallel { 0 } else { FEW_ROWS };
        let mut states = self.rows.query.reserve("a window");
        let results = if work <= allowance.max(NARROW * self.count as u64) {
            self.in_batches(&frames, |own, frames, memory| self.feed(own, frames, memory))?
        } else {
            let leaves = self.leaves(&mut states)?;
            match differences::Totals::of(self.name, &leaves, &frames, &mut states)? {
                Some(totals) => self.in_batches(&frames, |accumulator, frames, _| {
                    let groups = Vec::from_iter(0..frames.len() as u32);
                    accumulator.merge(&groups, &totals.states(frames))
                })?,
                None => {
                    let tree = Tree::new(&self.bound, leaves, &frames, &mut states)?;
                    self.in_batches(&frames, |own, frames, memory| tree.feed(own, frames, memory))?
                }
            }
        };
        Ok(if frames.len() == shared.len() { results } else { results.select(&shared.into()) })
    }

    /// The result for each frame. `fill` gives an accumulator a batch of them as its groups.
    fn in_batches(
        &self,
        frames: &[Frame],
        fill: impl Fn(&mut dyn Accumulator, &[Frame], &mut Reservation) -> Result<()> + Sync,
    ) -> Result<Vector> {
        let finished =
            self.rows.each(frames.chunks(BATCH_ROWS).collect(), |frames: &[Frame]| {
                let mut memory = self.rows.query.reserve("a window");
                let mut accumulator = (self.bound.accumulator)();
                accumulator.resize(frames.len());
                fill(&mut *accumulator, frames, &mut memory)?;
                let results = accumulator.finish()?;
                memory.resize(results.bytes())?;
                Ok((Vector::from(results), memory))
            })?;
        match &finished[..] {
            [(only, _)] => Ok(only.clone()),
            all => {
                let parts = all.iter().map(|(part, _)| part);
                Builder::concatenate(&self.bound.signature.returns, parts).map(Vector::from)
            }
        }
    }

    fn feed(
        &self,
        accumulator: &mut dyn Accumulator,
        frames: &[Frame],
        memory: &mut Reservation,
    ) -> Result<()> {
        let (mut groups, mut rows, mut position) = (Vec::new(), Vec::new(), 0);
        let mut flush = |groups: &mut Vec<u32>, rows: &mut Vec<u32>| {
            let batch = Batch::select_columns(&self.arguments, &Selection::from(rows.clone()));
            accumulator.update(Groups::Each(groups), &batch.columns, position)?;
            position += rows.len() as u64;
            groups.clear();
            rows.clear();
            memory.resize(accumulator.bytes())
        };
        for (frame, group) in frames.iter().zip(0..) {
            for start in frame.clone().step_by(BATCH_ROWS) {
                rows.extend(start..frame.end.min(start.saturating_add(BATCH_ROWS as u32)));
                groups.resize(rows.len(), group);
                if rows.len() >= BATCH_ROWS {
                    flush(&mut groups, &mut rows)?;
                }
            }
        }
        if rows.is_empty() { Ok(()) } else { flush(&mut groups, &mut rows) }
    }

    /// The state of each row by itself.
    fn leaves(&self, memory: &mut Reservation) -> Result<Vec<Flat>> {
        let mut accumulator = (self.bound.accumulator)();
        accumulator.resize(self.count);
        let groups = Vec::from_iter(0..self.count as u32);
        accumulator.update(Groups::Each(&groups), &self.arguments, 0)?;
        let leaves = accumulator.export()?;
        memory.grow(leaves.iter().map(Flat::bytes).sum())?;
        Ok(leaves)
    }
}
