//! Aggregates whose state is one object for each group, which is exported as bytes.

use std::sync::Arc;

use firesteel_types::Result;
use firesteel_vector::{Flat, NullBuffer, StringsBuilder, Vector};

use super::{Accumulator, BoundAggregate, Groups};
use crate::Signature;

pub(crate) trait Summarizer: Sized + Send + Sync + 'static {
    type State: Send;

    /// The state of a group that has seen no rows.
    fn start(&self) -> Result<Self::State>;

    fn update(&self, rows: GroupedRows<Self>, arguments: &[Vector]) -> Result<()>;

    fn merge(&self, state: &mut Self::State, exported: &[u8]) -> Result<()>;

    fn export(&self, state: Self::State) -> Result<Vec<u8>>;

    /// By default, the exported bytes are the result.
    fn finish(&self, states: impl Iterator<Item = Result<Self::State>>) -> Result<Flat> {
        let mut results = StringsBuilder::with_capacity(states.size_hint().0);
        for state in states {
            results.push(&self.export(state?)?);
        }
        Ok(Flat::new(results.finish(), None))
    }

    /// The memory that a state holds beyond its own size.
    fn bytes(state: &Self::State) -> usize;

    fn bind(self, signature: Signature) -> Result<BoundAggregate> {
        let summarizer = Arc::new(self);
        Ok(BoundAggregate::new(signature, move || Summaries {
            summarizer: summarizer.clone(),
            states: Vec::new(),
            bytes: 0,
            rows_until_measured: 0,
        }))
    }
}

/// The rows of a batch, each with the state of its group.
pub(crate) struct GroupedRows<'a, S: Summarizer> {
    summarizer: &'a S,
    states: &'a mut [Option<S::State>],
    groups: Groups<'a>,
}

impl<S: Summarizer> GroupedRows<'_, S> {
    /// Visits the valid rows in order, up to the first that fails.
    #[inline]
    pub fn each(
        self,
        valid: Option<&NullBuffer>,
        mut visit: impl FnMut(&mut S::State, usize) -> Result<()>,
    ) -> Result<()> {
        let (rows, groups) = match self.groups {
            Groups::Single(rows) => (rows, &[][..]),
            Groups::Each(groups) => (groups.len(), groups),
        };
        for row in (0..rows).filter(|&row| valid.is_none_or(|valid| valid.is_valid(row))) {
            let state = match &mut self.states[groups.get(row).map_or(0, |&own| own as usize)] {
                Some(state) => state,
                absent => absent.insert(self.summarizer.start()?),
            };
            visit(state, row)?;
        }
        Ok(())
    }

    /// Visits the values of a column of strings or binaries that are not null.
    #[inline]
    pub fn each_bytes(
        self,
        column: &Flat,
        mut visit: impl FnMut(&mut S::State, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let strings = column.strings()?;
        self.each(column.nulls(), |state, row| visit(state, strings.get(row)))
    }
}

struct Summaries<S: Summarizer> {
    summarizer: Arc<S>,
    /// A group has no state until it has a row.
    states: Vec<Option<S::State>>,
    bytes: usize,
    rows_until_measured: usize,
}

impl<S: Summarizer> Summaries<S> {
    /// Measuring visits every group, so it waits for a number of rows in proportion to them.
    fn measure_after(&mut self, rows: usize) {
        self.rows_until_measured = self.rows_until_measured.saturating_sub(rows);
        if self.rows_until_measured == 0 {
            self.bytes = self.states.iter().flatten().map(S::bytes).sum();
            self.rows_until_measured = self.states.len() / 4;
        }
    }

    fn take(&mut self) -> Vec<Option<S::State>> {
        (self.bytes, self.rows_until_measured) = (0, 0);
        std::mem::take(&mut self.states)
    }
}

impl<S: Summarizer> Accumulator for Summaries<S> {
    fn resize(&mut self, groups: usize) {
        self.states.resize_with(groups, || None);
    }

    fn update(&mut self, groups: Groups, arguments: &[Vector], _position: u64) -> Result<()> {
        let (summarizer, states) = (&*self.summarizer, &mut self.states);
        summarizer.update(GroupedRows { summarizer, states, groups }, arguments)?;
        self.measure_after(arguments[0].len());
        Ok(())
    }

    fn merge(&mut self, groups: &[u32], state: &[Flat]) -> Result<()> {
        let (summarizer, states) = (&*self.summarizer, &mut self.states);
        GroupedRows { summarizer, states, groups: Groups::Each(groups) }
            .each_bytes(&state[0], |own, exported| summarizer.merge(own, exported))?;
        self.measure_after(groups.len());
        Ok(())
    }

    fn export(&mut self) -> Result<Vec<Flat>> {
        let states = self.take();
        let present: NullBuffer = states.iter().map(Option::is_some).collect();
        let mut exported = StringsBuilder::with_capacity(states.len());
        for state in states {
            exported.push(&state.map_or(Ok(Vec::new()), |state| self.summarizer.export(state))?);
        }
        Ok(vec![Flat::new(exported.finish(), Some(present))])
    }

    fn finish(&mut self) -> Result<Flat> {
        let states = self.take().into_iter();
        self.summarizer.finish(states.map(|own| own.map_or_else(|| self.summarizer.start(), Ok)))
    }

    fn bytes(&self) -> usize {
        self.bytes + self.states.capacity() * size_of::<Option<S::State>>()
    }
}
