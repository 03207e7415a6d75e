//! Moving rows between partitions. A shuffle holds all of its rows, in memory or on disk;
//! `coalesce` holds none.

use std::mem::take;
use std::sync::Arc;

use firesteel_plan::Expr;
use firesteel_plan::logical::Partitioning;
use firesteel_plan::physical::PhysicalPlan;
use firesteel_types::{DataType, Result};
use firesteel_vector::{Batch, Builder, Selection, simd};

use crate::keys::Buckets;
use crate::pipeline::{Flow, Place, Stream};
use crate::runtime::Query;
use crate::scheduler::{Sink, Task};
use crate::spill::compact;
use crate::spool::{Spool, Spooler};

/// The most partitions of an adaptive shuffle, and the rows that it takes to earn one.
const ADAPTIVE_PARTITIONS: usize = 64;
const ADAPTIVE_ROWS: usize = 10_000;

/// Batches are split together, so that a partition gets pieces of about this many rows.
const PIECE_ROWS: usize = 1024;
const MOST_WAITING_BYTES: usize = 16 << 20;

struct Shuffle<'a> {
    kept: Spooler,
    types: &'a [DataType],
    /// Batches that follow each other in one task, the first one's place, and each row's partition.
    waiting: Vec<Batch>,
    sequence: u32,
    targets: Vec<u32>,
    waiting_bytes: usize,
    most_waiting_bytes: usize,
    partitions: u32,
    /// Whether the last column is the hash. Otherwise rows are dealt out in turn.
    hashed: bool,
    /// The input partition being read, and the turn of its next row.
    turn: Option<(u32, u32)>,
}

impl Sink for Shuffle<'_> {
    fn push(&mut self, mut batch: Batch, place: Place) -> Result<Flow> {
        let targets = if let Some(hash) = batch.columns.pop_if(|_| self.hashed) {
            let partitions = self.partitions as i32;
            simd::map(hash.flatten().numbers::<i32>()?, |hash| hash.rem_euclid(partitions) as u32)
        } else {
            self.turn.take_if(|(partition, _)| *partition != place.partition);
            let (_, turn) = self.turn.get_or_insert((place.partition, place.partition));
            let deal = |_| {
                *turn = (*turn + 1) % self.partitions;
                *turn
            };
            (0..batch.rows).map(deal).collect()
        };
        if self.waiting.is_empty() {
            self.sequence = place.sequence;
        }
        self.targets.extend(targets);
        let is_enough = self.targets.len() >= PIECE_ROWS * self.partitions as usize;
        let batch = if is_enough { batch } else { compact(batch) };
        self.waiting_bytes += batch.bytes();
        self.waiting.push(batch);
        if is_enough || self.waiting_bytes >= self.most_waiting_bytes {
            self.split()?;
        }
        Ok(Flow::Continue)
    }

    fn end_task(&mut self) -> Result<Flow> {
        self.split().map(|()| Flow::Continue)
    }
}

impl Shuffle<'_> {
    fn split(&mut self) -> Result<()> {
        let (waiting, targets) = (take(&mut self.waiting), take(&mut self.targets));
        self.waiting_bytes = 0;
        let join = |(column, data_type): (usize, _)| {
            let parts = waiting.iter().map(|batch| &batch.columns[column]);
            Builder::concatenate(data_type, parts).map(Into::into)
        };
        let batch = match &waiting[..] {
            [] => return Ok(()),
            [only] => only.clone(),
            _ => {
                let columns = self.types.iter().enumerate().map(join).collect::<Result<_>>()?;
                Batch::new(columns, targets.len())
            }
        };
        let buckets = Buckets::new(&targets, self.partitions as usize);
        for partition in 0..self.partitions {
            let rows = buckets.get(partition);
            if !rows.is_empty() {
                let place = Place { partition, sequence: self.sequence };
                self.kept.push(batch.select(&Selection::from(rows.to_vec())), place)?;
            }
        }
        Ok(())
    }
}

pub(crate) fn stream(
    query: &Query,
    input: &PhysicalPlan,
    partitioning: &Partitioning,
) -> Result<Stream> {
    let (rows, partitions, hashed) = match partitioning {
        Partitioning::Coalesce(most) => {
            let (rows, before) = query.lower_counted(input)?;
            let (before, most) = (u64::from(before), *most as u64);
            return Ok(rows.relabel(|old| (u64::from(old) * most.min(before) / before) as u32));
        }
        Partitioning::Adaptive { hash } => {
            let partitions = ADAPTIVE_PARTITIONS;
            let rows =
                stream(query, input, &Partitioning::Hash { hash: hash.clone(), partitions })?;
            let merged = rows.rows().div_ceil(ADAPTIVE_ROWS).min(partitions);
            return Ok(rows.relabel(|old| (old as usize * merged / partitions) as u32));
        }
        Partitioning::RoundRobin(partitions) => (query.lower(input)?, partitions, false),
        Partitioning::Hash { hash, partitions } => {
            let exprs: Vec<_> =
                input.output.iter().map(Expr::column).chain([hash.clone()]).collect();
            (query.project(input, &exprs)?, partitions, true)
        }
    };
    let partitions = (*partitions).clamp(1, i32::MAX as usize) as u32;
    let types: Vec<_> = input.output.iter().map(|column| column.data_type().clone()).collect();
    let new_sink = || Shuffle {
        kept: Spooler::new(query),
        types: &types,
        waiting: Vec::new(),
        sequence: 0,
        targets: Vec::new(),
        waiting_bytes: 0,
        most_waiting_bytes: MOST_WAITING_BYTES.min(query.share() / 8),
        partitions,
        hashed,
        turn: None,
    };
    let sinks = query.run(&rows, if hashed { Task::Morsel } else { Task::Partition }, new_sink)?;
    Ok(Arc::new(Spool::from_sinks(sinks.into_iter().map(|sink| sink.kept))).stream())
}
