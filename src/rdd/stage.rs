//! A stage: tasks that can run at once, with the way to their inputs and for their outputs.

use std::sync::Arc;

use firesteel_types::{Error, Result};

use crate::lineage::{Checkpoint, MapOutput, Node, StorageLevel};
use crate::program::{Input, Instruction};
use crate::store::{Retention, Store};

/// What becomes of the stream that a task's program leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// It is the job's result.
    Result,
    /// It is the buckets of a shuffle that have records, for [`Stage::finish`].
    Shuffle,
    /// It is a partition of a checkpoint, for [`Stage::finish`].
    Checkpoint,
    /// Nothing: the task runs for what it keeps on the way.
    Cache,
}

pub struct Task<W> {
    pub partition: usize,
    /// About how many bytes it reads.
    pub size: usize,
    pub program: Vec<Instruction<W>>,
    pub(crate) inputs: Vec<Input>,
    /// The persisted partitions that it computes.
    pub(crate) slots: Vec<(Arc<Node<W>>, usize)>,
}

pub struct Stage<W> {
    pub purpose: Purpose,
    pub tasks: Vec<Task<W>>,
    /// How many tasks there would be if none were skipped.
    pub width: usize,
    pub(crate) node: Arc<Node<W>>,
    pub(crate) store: Arc<Store>,
}

impl<W> Task<W> {
    pub fn input_length(&self, input: usize) -> usize {
        self.inputs[input].length()
    }

    /// Fills `target`, which is as long as the input. Buckets come in the order of their map tasks.
    pub fn read_input(&self, input: usize, mut target: &mut [u8]) -> Result<()> {
        for (block, range) in &self.inputs[input].pieces {
            let (piece, rest) = target.split_at_mut(range.len());
            block.read(range.clone(), piece)?;
            target = rest;
        }
        Ok(())
    }
}

impl<W> Stage<W> {
    /// Caches what a task's [`Instruction::Keep`] gave, if its RDD is still persisted.
    pub fn keep(&self, task: usize, slot: usize, records: &[u8]) -> Result<()> {
        let (node, partition) = &self.tasks[task].slots[slot];
        let Some(retention) = node.level().and_then(StorageLevel::retention) else { return Ok(()) };
        let block = self.store.put(&[records], retention)?;
        if let Some(cached) = node.state.lock().cached.get_mut(*partition) {
            *cached = Some(block);
        }
        Ok(())
    }

    /// Stores a task's output for a shuffle or a checkpoint. Each part comes with its bucket.
    pub fn finish(&self, task: usize, numbered: &[(usize, &[u8])]) -> Result<()> {
        let (partition, width) = (self.tasks[task].partition, self.node.partitions());
        let parts: &[&[u8]] = &Vec::from_iter(numbered.iter().map(|(_, part)| *part));
        match (self.purpose, self.node.checkpoint()) {
            (Purpose::Shuffle, _) if numbered.iter().all(|(bucket, _)| *bucket < width) => {
                let block = self.store.put(parts, Retention::MemoryThenDisk)?;
                let buckets = numbered.iter().scan(0, |end, (bucket, part)| {
                    *end += part.len();
                    Some((*bucket, *end - part.len()..*end))
                });
                let arrival = Some((partition, MapOutput { block, buckets: buckets.collect() }));
                self.node.state.lock().map_outputs.add(arrival, self.width);
            }
            (Purpose::Checkpoint, Some((_, true))) => {}
            (Purpose::Checkpoint, Some((checkpoint, false))) => {
                let block = match checkpoint {
                    Checkpoint::Local => self.store.put(parts, Retention::MemoryThenDisk)?,
                    Checkpoint::Reliable(folder) => {
                        self.store.save(parts, &folder, &format!("part-{partition:05}"))?
                    }
                };
                self.node.add_checkpointed(Some((partition, block)));
            }
            _ => return Err(Error::internal("A task's output does not fit its stage.")),
        }
        Ok(())
    }
}
