//! Exported states in partitions by their keys' hash, and the merging of each partition.

use std::sync::Arc;

use firesteel_vector::hash::hash_rows;
use firesteel_vector::{Batch, Flat, Reservation, Vector, simd};

use super::groups::{GroupTable, States};
use super::{Definition, MOST_GROUPS};
use crate::keys::Buckets;
use crate::pipeline::{Reader, Source, Stream, emit_chunks, partitions_by_size};

/// Partitions take the hash's highest bits, and tables its lowest.
const PARTITION_BITS: u32 = 7;
const PARTITIONS: usize = 1 << PARTITION_BITS;

/// One export of one table, ordered by partition.
pub(super) struct Run {
    states: States,
    offsets: Vec<u32>,
}

pub(super) struct Partitioned {
    definition: Definition,
    runs: Vec<Run>,
    _reservations: Vec<Reservation>,
}

impl States {
    fn map(&self, rows: usize, change: impl Fn(&Flat) -> Flat) -> Self {
        let keys = self.keys.columns.iter().map(|key| Vector::from(change(key.entries())));
        let aggregates = self.aggregates.iter().map(|state| state.iter().map(&change).collect());
        Self { keys: Batch::new(keys.collect(), rows), aggregates: aggregates.collect() }
    }
}

impl Run {
    pub(super) fn new(states: States) -> Self {
        let hashes = hash_rows(&states.keys.columns, states.keys.rows);
        let partitions = simd::map(&hashes, |hash| (hash >> (64 - PARTITION_BITS)) as u32);
        let Buckets { offsets, rows } = Buckets::new(&partitions, PARTITIONS);
        Self { states: states.map(rows.len(), |column| column.take(&rows)), offsets }
    }

    pub(super) fn bytes(&self) -> usize {
        self.states.keys.bytes()
            + self.states.aggregates.iter().flatten().map(Flat::bytes).sum::<usize>()
    }

    fn rows(&self, partition: usize) -> usize {
        (self.offsets[partition + 1] - self.offsets[partition]) as usize
    }

    fn partition(&self, partition: usize) -> States {
        let (start, rows) = (self.offsets[partition] as usize, self.rows(partition));
        self.states.map(rows, |column| column.slice(start, rows))
    }
}

impl Partitioned {
    pub(super) fn new(
        definition: Definition,
        runs: Vec<Run>,
        reservations: Vec<Reservation>,
    ) -> Self {
        Self { definition, runs, _reservations: reservations }
    }

    pub(super) fn stream(self: Arc<Self>) -> Stream {
        let rows = self.runs.iter().map(|run| run.states.keys.rows).sum();
        let bytes = self.runs.iter().map(Run::bytes).sum();
        Stream::new(self, partitions_by_size(PARTITIONS, bytes), rows)
    }
}

impl Source for Partitioned {
    fn start(&self) -> Reader<'_> {
        let mut table = GroupTable::new(&self.definition);
        Box::new(move |partition, _, emit| {
            let states: usize = self.runs.iter().map(|run| run.rows(partition)).sum();
            table.reserve(states.min(MOST_GROUPS));
            for run in self.runs.iter().filter(|run| run.rows(partition) > 0) {
                table.merge(&run.partition(partition))?;
            }
            emit_chunks(&table.finish()?, emit)
        })
    }
}
