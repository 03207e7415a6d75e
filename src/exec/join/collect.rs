//! Gathering a join's build rows: in memory and in order, or on disk once they outgrow their share.

use std::sync::{Arc, OnceLock};

use firesteel_types::{DataType, Result};
use firesteel_vector::{Batch, Reservation, Vector};
use parking_lot::Mutex;

use super::Join;
use super::scatter::{Partition, Scatter, Split, partition_count};
use crate::pipeline::{Flow, Place, Stream};
use crate::runtime::Query;
use crate::scheduler::{Sink, Task};
use crate::spill::compact;

/// A dictionary of strings with more entries than this is not kept for the sake of a few batches.
const MOST_ENTRIES: usize = 1 << 17;

pub(super) enum Collected {
    Memory(Vec<Batch>, Reservation),
    Disk(Vec<Partition>),
}

struct Shared<'a> {
    query: &'a Query<'a>,
    join: &'a Join,
    memory: Mutex<Reservation>,
    expected_rows: usize,
    /// Set by the first thread that is refused memory.
    split: OnceLock<Split<'a>>,
}

struct Collector<'a> {
    shared: &'a Shared<'a>,
    /// Each with what is reserved for it.
    chunks: Vec<(Place, Batch, usize)>,
    previous: Vec<Vector>,
    scatter: Option<Scatter<'a>>,
}

/// Runs `rows`, of which the planner expects `estimate`.
pub(super) fn run(
    query: &Query,
    join: &Join,
    rows: Stream,
    estimate: Option<f64>,
) -> Result<Collected> {
    let shared = Shared {
        query,
        join,
        memory: Mutex::new(query.reserve("a join").for_all_threads()),
        expected_rows: estimate.map_or(rows.rows(), |rows| rows as usize),
        split: OnceLock::new(),
    };
    let new_sink =
        || Collector { shared: &shared, chunks: vec![], previous: vec![], scatter: None };
    let sinks = query.run(&rows, Task::Morsel, new_sink)?;
    drop(rows);
    if let Some(split) = shared.split.get() {
        let scatters = sinks.into_iter().map(|mut sink| sink.spill(split));
        return Scatter::finish(scatters).map(Collected::Disk);
    }
    let mut chunks: Vec<_> = sinks.into_iter().flat_map(|sink| sink.chunks).collect();
    chunks.sort_by_key(|(place, ..)| (place.partition, place.sequence));
    let memory = std::mem::replace(&mut *shared.memory.lock(), query.reserve("a join"));
    Ok(Collected::Memory(chunks.into_iter().map(|(_, batch, _)| batch).collect(), memory))
}

impl Sink for Collector<'_> {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow> {
        let Shared { query, join, memory, expected_rows, split } = self.shared;
        if split.get().is_none() {
            let (kept, bytes) = self.shrink(&batch);
            let (cost, mut memory) = (join.cost(batch.rows, bytes), memory.lock());
            // A small side is not worth sending the whole probe side to disk.
            let is_small = memory.bytes() + cost <= query.share() / 4;
            if memory.try_grow(cost) || (is_small && memory.grow(cost).is_ok()) {
                self.chunks.push((place, kept, cost));
                return Ok(Flow::Continue);
            }
            let expected = expected_rows.saturating_mul(cost / batch.rows).max(4 * memory.bytes());
            let share = query.share().max(memory.bytes() / query.runtime.threads());
            let count = if join.keys.is_empty() { 1 } else { partition_count(expected, share) };
            split.get_or_init(|| join.build_split(query.runtime.memory(), &query.disk, count, 0));
        }
        if let Some(split) = split.get() {
            let scatter = self.spill(split)?;
            self.scatter.insert(scatter).add(&batch)?;
        }
        Ok(Flow::Continue)
    }
}

impl<'a> Collector<'a> {
    /// `batch` without what it need not keep alive, and the bytes that it adds to the build side.
    fn shrink(&mut self, batch: &Batch) -> (Batch, usize) {
        let mut bytes = 0;
        let columns = batch.columns.iter().zip(&self.shared.join.build_types).enumerate();
        let columns = columns.map(|(at, (column, data_type))| {
            let entries = column.entries();
            let recurs =
                self.previous.get(at).is_some_and(|own| Arc::ptr_eq(own.entries(), entries));
            let is_shared =
                recurs && *data_type == DataType::String && entries.len() <= MOST_ENTRIES;
            let is_paid = self
                .chunks
                .last()
                .is_some_and(|(_, last, _)| Arc::ptr_eq(last.columns[at].entries(), entries));
            let column = match is_shared {
                true => column.clone(),
                false => compact(Batch::new(vec![column.clone()], batch.rows)).columns.remove(0),
            };
            let width = column.entries().bytes() / column.entries().len().max(1);
            bytes += if is_paid && is_shared { 0 } else { column.entries().bytes() };
            bytes += match column {
                Vector::Flat(_) => 0,
                _ if *data_type == DataType::String => 16 * batch.rows,
                _ => width * batch.rows,
            };
            column
        });
        let kept = Batch::new(columns.collect(), batch.rows);
        self.previous.clone_from(&batch.columns);
        (kept, bytes)
    }

    /// This thread's writer, to which the rows that it held have gone.
    fn spill(&mut self, split: &'a Split) -> Result<Scatter<'a>> {
        let mut scatter = self.scatter.take().unwrap_or_else(|| Scatter::new(split));
        for (_, batch, cost) in self.chunks.drain(..) {
            self.shared.query.cancellation.check()?;
            self.shared.memory.lock().shrink(cost);
            scatter.add(&batch)?;
        }
        Ok(scatter)
    }
}
