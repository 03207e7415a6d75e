//! Any aggregate over frames, each of which is a group to its accumulator.
//!
//! Neighbours with the same frame, such as the rows of a whole partition, share one result. Narrow
//! frames are fed row by row, which rounds as Spark does. Wide ones are put together from states:
//! as [`differences`] where those add up, and otherwise from a [`Tree`].

use firesteel_functions::{Accumulator, BoundAggregate, Groups};
use firesteel_types::{Result, check_cancelled};
use firesteel_vector::{BATCH_ROWS, Batch, Builder, Flat, Reservation, Selection, Vector};

use super::differences::{self, Totals};
use super::frames::Frame;
use super::slab::Slab;
use super::tree::Tree;

/// Frames are narrow while they hold each row at most this many times on average.
const NARROW: u64 = 32;
/// States that add up are quicker already beyond this many times.
const FEW_TIMES: u64 = 3;
/// In a small query, they are narrow while they hold at most this many rows together.
const FEW_ROWS: u64 = 1 << 20;

pub(super) struct Aggregate<'a> {
    pub slab: &'a Slab<'a>,
    pub name: &'a str,
    pub bound: BoundAggregate,
    pub arguments: Vec<Vector>,
    /// How many rows the arguments have.
    pub count: usize,
    /// The state of earlier rows that every frame holds too, or no columns.
    pub seed: &'a [Flat],
}

impl Aggregate<'_> {
    pub(super) fn over(&self, mut frames: Vec<Frame>) -> Result<Vector> {
        let mut shared = Vec::with_capacity(frames.len());
        for (number, run) in frames.chunk_by(|left, right| left == right).enumerate() {
            shared.extend(std::iter::repeat_n(number as u32, run.len()));
        }
        frames.dedup();
        let work: u64 = frames.iter().map(|frame| frame.len() as u64).sum();
        let allowance = if self.slab.definition.is_small { FEW_ROWS } else { 0 };
        let holds_each = |times: u64| work <= allowance.max(times * self.count as u64);
        let mut states = self.slab.definition.layout.reserve();
        let needs_leaves =
            !holds_each(if differences::apply(self.name) { FEW_TIMES } else { NARROW });
        let leaves = if needs_leaves { self.leaves(&mut states)? } else { Vec::new() };
        let totals = match needs_leaves && differences::apply(self.name) {
            true => Totals::of(&leaves, &frames, holds_each(NARROW), &mut states)?,
            false => None,
        };
        let results = if let Some(totals) = totals {
            self.in_batches(&frames, |accumulator, frames, _| {
                let groups = Vec::from_iter(0..frames.len() as u32);
                accumulator.merge(&groups, &totals.states(frames))
            })?
        } else if holds_each(NARROW) {
            self.in_batches(&frames, |own, frames, memory| self.feed(own, frames, memory))?
        } else {
            let tree = Tree::new(&self.bound, leaves, &frames, &mut states)?;
            self.in_batches(&frames, |own, frames, memory| tree.feed(own, frames, memory))?
        };
        Ok(if frames.len() == shared.len() { results } else { results.select(&shared.into()) })
    }

    /// The seed, with the first `rows` rows added.
    pub(super) fn state_of_first(&self, rows: usize) -> Result<Vec<Flat>> {
        let mut accumulator = self.seeded(1)?;
        let frame = 0..rows as u32;
        self.feed(&mut *accumulator, &[frame], &mut self.slab.definition.layout.reserve())?;
        accumulator.export()
    }

    fn seeded(&self, groups: usize) -> Result<Box<dyn Accumulator>> {
        let mut accumulator = (self.bound.accumulator)();
        accumulator.resize(groups);
        if !self.seed.is_empty() {
            let state: Vec<_> = self.seed.iter().map(|own| own.take(&vec![0; groups])).collect();
            accumulator.merge(&Vec::from_iter(0..groups as u32), &state)?;
        }
        Ok(accumulator)
    }

    /// The result for each frame. `fill` gives an accumulator a batch of them as its groups.
    fn in_batches(
        &self,
        frames: &[Frame],
        fill: impl Fn(&mut dyn Accumulator, &[Frame], &mut Reservation) -> Result<()> + Sync,
    ) -> Result<Vector> {
        let finished = self.slab.team.map(frames.chunks(BATCH_ROWS), |frames: &[Frame]| {
            let mut memory = self.slab.definition.layout.reserve();
            let mut accumulator = self.seeded(frames.len())?;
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
            check_cancelled()?;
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
