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
    pub inputs: Vec<Input>,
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

    /// Stores some of a map task's records, for [`Self::finish`]. Each part comes with its bucket.
    pub fn store(&self, numbered: &[(usize, &[u8])]) -> Result<MapOutput> {
        if numbered.iter().any(|(bucket, _)| *bucket >= self.node.partitions()) {
            return Err(Error::internal("A task's output does not fit its stage."));
        }
        let parts = Vec::from_iter(numbered.iter().map(|(_, part)| *part));
        let block = self.store.put(&parts, Retention::MemoryThenDisk)?;
        let buckets = numbered.iter().scan(0, |end, (bucket, part)| {
            *end += part.len();
            Some((*bucket, *end - part.len()..*end))
        });
        Ok(MapOutput { block, buckets: buckets.collect() })
    }

    /// Stores a task's output for a checkpoint, or the last of it for a shuffle.
    pub fn finish(
        &self,
        task: usize,
        mut earlier: Vec<MapOutput>,
        numbered: &[(usize, &[u8])],
    ) -> Result<()> {
        let partition = self.tasks[task].partition;
        let parts: &[&[u8]] = &Vec::from_iter(numbered.iter().map(|(_, part)| *part));
        match (self.purpose, self.node.checkpoint()) {
            (Purpose::Shuffle, _) => {
                earlier.push(self.store(numbered)?);
                self.node.state.lock().map_outputs.add(Some((partition, earlier)), self.width);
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
