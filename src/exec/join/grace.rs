//! Joining two sides that are on disk, a partition on each thread.
//!
//! ```text
//! a partition's build rows ── fit the thread's share ──▶ an ordinary join
//!                          ├─ have many keys ──────────▶ both sides are divided again
//!                          └─ have one key, or none ───▶ a block at a time meets every probe row
//! ```
//!
//! Between blocks, a bit for each probe row remembers whether it has had a match. There are no
//! runtime filters, and rows come out by partition rather than in the probe side's order.

use std::sync::Arc;

use firesteel_plan::Expr;
use firesteel_plan::physical::PhysicalPlan;
use firesteel_types::{DataType, Result};
use firesteel_vector::{Batch, BooleanBuffer, MemoryPool, Reservation, simd};

use super::Join;
use super::build::{BuildSide, MOST_ROWS};
use super::probe::Probe;
use super::scatter::{Partition, Scatter, Split, partition_count};
use crate::expression::place_key;
use crate::pipeline::{Emit, Flow, Reader, Source, Stream, emit_each, partitions_by_size};
use crate::runtime::{Cancellation, Query};
use crate::scheduler::Task;
use crate::spill::{Disk, Spilled};
use crate::team::Team;

struct Grace {
    join: Join,
    /// The probe side's columns, and then any keys that are not among them.
    probe_types: Vec<DataType>,
    probe_keys: Vec<usize>,
    partitions: Vec<(Partition, Partition)>,
    memory: Arc<MemoryPool>,
    disk: Disk,
    cancellation: Cancellation,
}

/// Where some rows are in the dividing.
#[derive(Clone, Copy)]
struct Level {
    depth: u64,
    /// How many build rows they were taken from.
    whole: usize,
    partition: u32,
}

pub(super) fn stream(
    query: &Query,
    join: Join,
    built: Vec<Partition>,
    probe: &PhysicalPlan,
) -> Result<Stream> {
    let mut columns: Vec<Expr> = probe.output.iter().map(Expr::column).collect();
    let mut grace = Grace {
        probe_keys: join.keys.iter().map(|key| place_key(&mut columns, &key.probe)).collect(),
        probe_types: columns.iter().map(|column| column.data_type.clone()).collect(),
        join,
        partitions: Vec::new(),
        memory: query.runtime.memory().clone(),
        disk: query.disk.clone(),
        cancellation: query.cancellation.clone(),
    };
    let [_, split] = grace.splits(built.len(), 0);
    let writers =
        query.run(&query.project(probe, &columns)?, Task::Morsel, || Scatter::new(&split))?;
    let probed = Scatter::finish(writers.into_iter().map(Ok))?;
    let all = || built.iter().chain(&probed);
    let labels = partitions_by_size(built.len(), all().map(Partition::bytes).sum::<usize>().max(1));
    let rows = all().map(Partition::rows).sum();
    grace.partitions = built.into_iter().zip(probed).collect();
    Ok(Stream::new(Arc::new(grace), labels, rows))
}

impl Source for Grace {
    fn start(&self) -> Reader<'_> {
        let whole = self.partitions.iter().map(|(build, _)| build.rows()).sum();
        Box::new(move |morsel, place, emit| {
            let (build, probe) = &self.partitions[morsel];
            self.join(build, probe, Level { depth: 0, whole, partition: place.partition }, emit)
        })
    }
}

impl Grace {
    /// For the build side and for the probe side.
    fn splits(&self, count: usize, depth: u64) -> [Split<'_>; 2] {
        let build = || self.join.build_split(&self.memory, &self.disk, count, depth);
        [build(), Split { types: &self.probe_types, keys: &self.probe_keys, ..build() }]
    }

    fn join(&self, build: &Partition, probe: &Partition, level: Level, emit: Emit) -> Result<Flow> {
        let (join, rows) = (&self.join, build.rows());
        if (rows == 0 && !join.keeps_probe_rows())
            || (probe.rows() == 0 && !join.keeps_build_rows())
        {
            return Ok(Flow::Continue);
        }
        let (length, memory) = self.block(&build.pieces)?;
        if length == build.pieces.len() {
            let side = self.build(&build.pieces, memory)?;
            return self.pass(&side, probe, emit, |prober, _, batch, keys, emit| {
                prober.push(batch, keys, level.partition, emit)
            });
        }
        drop(memory);
        // If the last division left most rows together, they share a key.
        if rows > level.whole / 4 * 3 {
            return self.by_blocks(build, probe, level.partition, emit);
        }
        let level = Level { depth: level.depth + 1, whole: rows, ..level };
        let count = partition_count(join.cost(rows, build.bytes()), self.memory.share());
        let [for_build, for_probe] = self.splits(count, level.depth);
        let (built, probed) = (self.divide(build, &for_build)?, self.divide(probe, &for_probe)?);
        for (build, probe) in built.into_iter().zip(probed) {
            if self.join(&build, &probe, level, emit)? == Flow::Enough {
                return Ok(Flow::Enough);
            }
        }
        Ok(Flow::Continue)
    }

    fn by_blocks(
        &self,
        build: &Partition,
        probe: &Partition,
        partition: u32,
        emit: Emit,
    ) -> Result<Flow> {
        let mut memory = self.memory.reservation("a join");
        memory.grow(probe.rows() / 8)?;
        let unseen = |piece: &Spilled| BooleanBuffer::new_unset(piece.rows());
        let mut seen: Vec<BooleanBuffer> = probe.pieces.iter().map(unseen).collect();
        let mut rest = &build.pieces[..];
        while !rest.is_empty() {
            let (length, memory) = self.block(rest)?;
            let side = self.build(&rest[..length], memory)?;
            rest = &rest[length..];
            let flow = self.pass(&side, probe, emit, |prober, piece, batch, keys, emit| {
                let mut marks: Vec<bool> = seen[piece].iter().collect();
                let flow = prober.push_matches(batch, keys, partition, &mut marks, emit)?;
                seen[piece] = simd::mask(&marks, |mark| mark);
                let has_more = self.join.kind.asks_whether() || self.join.kind.pads_probe_rows();
                if flow == Flow::Continue && rest.is_empty() && has_more {
                    return emit(self.join.by_presence(batch, seen[piece].clone()));
                }
                Ok(flow)
            })?;
            if flow == Flow::Enough {
                return Ok(flow);
            }
        }
        Ok(Flow::Continue)
    }

    /// How many of `pieces` fit in memory, which is at least one, and that memory.
    fn block(&self, pieces: &[Spilled]) -> Result<(usize, Reservation)> {
        // A piece is one allocation, which outlives the copying of its columns.
        let cost = |piece: &Spilled| self.join.cost(piece.rows(), 2 * piece.bytes());
        let (mut memory, mut rows) = (self.memory.reservation("a join"), 0);
        let Some((first, rest)) = pieces.split_first() else { return Ok((0, memory)) };
        memory.grow(cost(first))?;
        let fitting = rest.iter().take_while(|piece| {
            rows += piece.rows();
            first.rows() + rows <= MOST_ROWS && memory.try_grow(cost(piece))
        });
        Ok((1 + fitting.count(), memory))
    }

    fn build(&self, pieces: &[Spilled], memory: Reservation) -> Result<BuildSide> {
        let chunks = pieces.iter().map(|piece| self.read(piece)).collect::<Result<_>>()?;
        BuildSide::new(&self.join, Team::alone(&self.cancellation), chunks, memory, false)
    }

    /// Shows `push` each piece of `probe` and its keys, and then emits the leftovers of `side`.
    fn pass(
        &self,
        side: &BuildSide,
        probe: &Partition,
        emit: Emit,
        mut push: impl FnMut(&mut Probe, usize, &Batch, &Batch, Emit) -> Result<Flow>,
    ) -> Result<Flow> {
        let mut prober = Probe::new(&self.join, side);
        for (number, piece) in probe.pieces.iter().enumerate() {
            let batch = self.read(piece)?;
            let keys = self.probe_keys.iter().map(|&key| batch.columns[key].clone());
            let keys = Batch::new(keys.collect(), batch.rows);
            if push(&mut prober, number, &batch, &keys, emit)? == Flow::Enough {
                return Ok(Flow::Enough);
            }
        }
        emit_each((0..side.leftover_batches()).map(|at| Ok(side.leftovers(&self.join, at))), emit)
    }

    fn divide(&self, partition: &Partition, split: &Split) -> Result<Vec<Partition>> {
        let mut writer = Scatter::new(split);
        partition.pieces.iter().try_for_each(|piece| writer.add(&self.read(piece)?))?;
        Scatter::finish([Ok(writer)])
    }

    fn read(&self, piece: &Spilled) -> Result<Batch> {
        self.cancellation.check()?;
        piece.read()
    }
}
