//! Taking in the rows to be sorted. A thread whose share of memory is full sorts what it has, and
//! writes that to disk as a [`Run`].

use std::sync::Arc;

use firesteel_plan::SortOrder;
use firesteel_types::{DataType, Result};
use firesteel_vector::{Batch, Flat, MemoryPool, Reservation, Selection};

use super::merge::Merge;
use super::order::Key;
use super::runs::{Run, Sizes};
use super::table::{Table, flat_bytes};
use crate::pipeline::{Flow, Place};
use crate::runtime::{Cancellation, Query};
use crate::scheduler::Sink;
use crate::spill::{Disk, compact};
use crate::team::Team;

/// What is sorted, and with what means.
#[derive(Clone)]
pub(crate) struct Layout {
    pub types: Vec<DataType>,
    pub keys: Vec<Key>,
    /// Otherwise each partition of the input is sorted by itself.
    pub global: bool,
    /// How many of the first rows are wanted.
    pub limit: usize,
    /// What each row needs while it is worked on, besides its values.
    pub working_bytes: usize,
    pub owner: &'static str,
    pub sizes: Sizes,
    pub memory: Arc<MemoryPool>,
    pub disk: Disk,
    pub cancellation: Cancellation,
}

struct Chunk {
    batch: Batch,
    partition: u32,
    /// Orders its first row among all the input.
    position: i64,
}

/// One thread's rows.
pub(crate) struct Collector<'a> {
    layout: &'a Layout,
    chunks: Vec<Chunk>,
    rows: usize,
    /// Row numbers have 32 bits, for all threads together.
    most_rows: usize,
    positions: Positions,
    reservation: Reservation,
    runs: Vec<(u32, Run)>,
}

/// Numbers a thread's rows in the order of the whole input.
#[derive(Default)]
pub(super) struct Positions(i64);

/// The rows of each partition that has any. A global sort has only partition zero.
pub(crate) enum Collected {
    Memory(Vec<(u32, Table)>, Vec<Reservation>),
    Disk(Vec<(u32, Merge)>),
}

impl Layout {
    pub(crate) fn new(
        query: &Query,
        types: Vec<DataType>,
        keys: Vec<Key>,
        working_bytes: usize,
        owner: &'static str,
    ) -> Self {
        Self {
            types,
            keys,
            global: true,
            limit: usize::MAX,
            working_bytes,
            owner,
            sizes: Sizes::within(query.share()),
            memory: query.runtime.memory().clone(),
            disk: query.disk.clone(),
            cancellation: query.cancellation.clone(),
        }
    }

    /// With each row's position in the input as a last column and key, so that no two rows tie.
    pub(super) fn numbered(&self) -> Self {
        let mut numbered = self.clone();
        numbered.keys.push((self.types.len(), SortOrder::ASCENDING));
        numbered.types.push(DataType::Long);
        numbered
    }

    pub(crate) fn reserve(&self) -> Reservation {
        self.memory.reservation(self.owner)
    }

    pub(crate) fn alone(&self) -> Team<'_> {
        Team::alone(&self.cancellation)
    }

    /// The wanted rows of `table`, in order.
    pub(crate) fn sort(&self, table: &Table, team: Team) -> Result<Selection> {
        let (mut order, _) = table.sort(&self.keys, team, |_| ())?;
        order.truncate(self.limit);
        Ok(order.into())
    }
}

impl Positions {
    /// The position of the first of the next `rows` rows.
    pub(super) fn take(&mut self, rows: usize, place: Place) -> i64 {
        let first = self.0.max(place.first_position() as i64);
        self.0 = first + rows as i64;
        first
    }
}

/// `batch` with a last column that counts up from `first`.
pub(super) fn number(mut batch: Batch, first: i64) -> Batch {
    batch.columns.push(Flat::new(Vec::from_iter(first..first + batch.rows as i64), None).into());
    batch
}

/// Gathers neighbours of the same partition.
fn by_partition<T>(items: impl Iterator<Item = (u32, T)>) -> Vec<(u32, Vec<T>)> {
    let mut groups: Vec<(u32, Vec<T>)> = Vec::new();
    for (partition, item) in items {
        match groups.last_mut() {
            Some((last, group)) if *last == partition => group.push(item),
            _ => groups.push((partition, vec![item])),
        }
    }
    groups
}

impl Sink for Collector<'_> {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow> {
        let batch = compact(batch);
        let bytes = flat_bytes(&batch) + batch.rows * self.layout.working_bytes;
        let position = self.positions.take(batch.rows, place);
        let partition = if self.layout.global { 0 } else { place.partition };
        self.rows += batch.rows;
        self.chunks.push(Chunk { batch, partition, position });
        if self.rows > self.most_rows || !self.reservation.try_grow(bytes) {
            self.spill()?;
        }
        Ok(Flow::Continue)
    }
}

impl<'a> Collector<'a> {
    pub(crate) fn new(query: &Query, layout: &'a Layout) -> Self {
        let most_rows = i32::MAX as usize / query.runtime.threads();
        let ((chunks, rows, positions, runs), reservation) = (Default::default(), layout.reserve());
        Self { layout, chunks, rows, most_rows, positions, reservation, runs }
    }

    /// How many rows it has in memory.
    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    /// Takes out the rows that are in memory.
    pub(super) fn take(&mut self) -> Result<Table> {
        self.rows = 0;
        self.reservation.resize(0)?;
        let batches = self.chunks.drain(..).map(|chunk| chunk.batch).collect();
        Table::concatenate(batches, &self.layout.types, self.layout.alone())
    }

    fn spill(&mut self) -> Result<()> {
        let (layout, numbered) = (self.layout, self.layout.numbered());
        let chunks = self.chunks.drain(..);
        let batches = chunks.map(|chunk| (chunk.partition, number(chunk.batch, chunk.position)));
        for (partition, batches) in by_partition(batches) {
            let table = Table::concatenate(batches, &numbered.types, layout.alone())?;
            let mut run = Run::new(&numbered);
            run.append(&numbered, &table, &layout.sort(&table, layout.alone())?)?;
            self.runs.push((partition, run));
        }
        self.rows = 0;
        self.reservation.resize(0)
    }
}

impl Collected {
    pub(crate) fn of(query: &Query, layout: &Layout, mut sinks: Vec<Collector>) -> Result<Self> {
        if sinks.iter().any(|sink| !sink.runs.is_empty()) {
            let team = Team::for_rows(query, usize::MAX);
            team.map(&mut sinks, Collector::spill)?;
            let mut runs: Vec<_> = sinks.into_iter().flat_map(|sink| sink.runs).collect();
            runs.sort_by_key(|(partition, _)| *partition);
            let numbered = Arc::new(layout.numbered());
            let merge = |(partition, runs)| Ok((partition, Merge::of(&numbered, runs, team)?));
            return team.map(by_partition(runs.into_iter()), merge).map(Self::Disk);
        }
        let rows = sinks.iter().map(Collector::rows).sum();
        let (chunks, reservations): (Vec<_>, _) =
            sinks.into_iter().map(|sink| (sink.chunks, sink.reservation)).unzip();
        let mut chunks: Vec<Chunk> = chunks.into_iter().flatten().collect();
        chunks.sort_by_key(|chunk| (chunk.partition, chunk.position));
        let partitions = by_partition(chunks.into_iter().map(|own| (own.partition, own.batch)));
        let team = Team::for_rows(query, rows);
        let tables = team.map(partitions, |(partition, batches)| {
            Ok((partition, Table::concatenate(batches, &layout.types, team)?))
        })?;
        Ok(Self::Memory(tables, reservations))
    }
}
