//! Writing one side of a join to disk, in partitions by the hash of its keys.
//!
//! A thread holds a piece of each partition, and all of them take a part of its share.

use std::sync::Arc;

use firesteel_types::{DataType, Result};
use firesteel_vector::hash::{hash_rows, mix};
use firesteel_vector::{BATCH_ROWS, Batch, Builder, MemoryPool, Reservation, Vector, simd};

use super::Join;
use crate::keys::Buckets;
use crate::pipeline::{Flow, Place};
use crate::scheduler::Sink;
use crate::spill::{Disk, Spilled};

/// How the rows of a side are to be divided. Both sides must have one `count` and `depth`.
pub(super) struct Split<'a> {
    pub join: &'a Join,
    pub memory: &'a Arc<MemoryPool>,
    pub disk: &'a Disk,
    pub types: &'a [DataType],
    pub keys: &'a [usize],
    pub count: usize,
    /// How often these rows have been divided before.
    pub depth: u64,
}

#[derive(Default)]
pub(super) struct Partition {
    pub pieces: Vec<Spilled>,
}

/// One thread's writer.
pub(super) struct Scatter<'a> {
    split: &'a Split<'a>,
    /// For each partition, the rows that wait to be written, and how many they are.
    waiting: Vec<(Vec<Builder>, usize)>,
    partitions: Vec<Partition>,
    piece_bytes: usize,
    memory: Reservation,
}

/// Into how many partitions to divide `bytes`, so that each is well within `share`.
pub(super) fn partition_count(bytes: usize, share: usize) -> usize {
    (bytes / (share / 4).max(1 << 16)).clamp(8, 256)
}

impl Join {
    pub(super) fn build_split<'a>(
        &'a self,
        memory: &'a Arc<MemoryPool>,
        disk: &'a Disk,
        count: usize,
        depth: u64,
    ) -> Split<'a> {
        let (types, keys) = (&self.build_types, &self.build_keys);
        Split { join: self, memory, disk, types, keys, count, depth }
    }
}

impl Partition {
    pub(super) fn rows(&self) -> usize {
        self.pieces.iter().map(Spilled::rows).sum()
    }

    pub(super) fn bytes(&self) -> usize {
        self.pieces.iter().map(Spilled::bytes).sum()
    }
}

impl Split<'_> {
    fn targets(&self, batch: &Batch) -> Vec<u32> {
        let keys: Vec<Vector> = self.keys.iter().map(|&key| batch.columns[key].clone()).collect();
        let (seed, count) = (mix(self.depth + 1), self.count as u64);
        let target = move |hash: u64| (((mix(hash ^ seed) >> 32) * count) >> 32) as u32;
        let mut targets = simd::map(&hash_rows(&keys, batch.rows), target);
        // Rows that match nothing may go anywhere, and together they could be too many.
        if let Some(valid) = self.join.valid_rows(&keys) {
            (!valid.inner()).set_indices().for_each(|row| targets[row] = target(row as u64));
        }
        targets
    }

    fn builders(&self) -> Vec<Builder> {
        self.types.iter().map(Builder::new).collect()
    }
}

impl<'a> Scatter<'a> {
    pub(super) fn new(split: &'a Split) -> Self {
        Self {
            split,
            waiting: (0..split.count).map(|_| (split.builders(), 0)).collect(),
            partitions: (0..split.count).map(|_| Partition::default()).collect(),
            piece_bytes: (split.memory.share() / 2 / split.count).clamp(1 << 10, 1 << 19),
            memory: split.memory.reservation("a join"),
        }
    }

    pub(super) fn add(&mut self, batch: &Batch) -> Result<()> {
        let buckets = Buckets::new(&self.split.targets(batch), self.split.count);
        let columns: Vec<_> = batch.columns.iter().map(Vector::flatten).collect();
        let mut held = 0;
        for partition in 0..self.split.count {
            let own = buckets.get(partition as u32);
            if self.waiting[partition].1 + own.len() > BATCH_ROWS {
                self.write(partition)?;
            }
            let (builders, rows) = &mut self.waiting[partition];
            if !own.is_empty() {
                for (builder, column) in builders.iter_mut().zip(&columns) {
                    builder.append_rows(column, own)?;
                }
                *rows += own.len();
            }
            match builders.iter().map(Builder::bytes).sum::<usize>() {
                bytes if bytes < self.piece_bytes => held += bytes,
                _ => self.write(partition)?,
            }
        }
        if self.memory.resize(held).is_err() {
            (0..self.split.count).try_for_each(|partition| self.write(partition))?;
        }
        Ok(())
    }

    fn write(&mut self, partition: usize) -> Result<()> {
        let fresh = (self.split.builders(), 0);
        let (builders, rows) = std::mem::replace(&mut self.waiting[partition], fresh);
        if rows > 0 {
            let columns = builders.into_iter().map(|builder| builder.finish().into());
            let piece = self.split.disk.spill(&Batch::new(columns.collect(), rows))?;
            self.partitions[partition].pieces.push(piece);
        }
        Ok(())
    }

    /// The partitions that several writers have made between them.
    pub(super) fn finish(
        writers: impl IntoIterator<Item = Result<Self>>,
    ) -> Result<Vec<Partition>> {
        let mut partitions = Vec::new();
        for writer in writers {
            let mut writer = writer?;
            partitions.resize_with(writer.split.count, Partition::default);
            for (at, partition) in partitions.iter_mut().enumerate() {
                writer.write(at)?;
                partition.pieces.append(&mut writer.partitions[at].pieces);
            }
        }
        Ok(partitions)
    }
}

impl Sink for Scatter<'_> {
    fn push(&mut self, batch: Batch, _: Place) -> Result<Flow> {
        self.add(&batch).map(|()| Flow::Continue)
    }
}
