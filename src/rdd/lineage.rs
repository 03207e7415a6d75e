//! The lineage graph: how each RDD comes about, and what has been kept of it.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use firesteel_types::{Error, Result};
use foldhash::HashSet;
use parking_lot::Mutex;

use crate::store::{Block, Retention};

/// How a node's partitions are made of its parents'.
pub enum Origin<W> {
    /// Each partition is a block.
    Blocks(Vec<Arc<Block>>),
    /// `work` makes partition `i`, which is thought to take `sizes[i]` bytes.
    Source { work: W, sizes: Vec<usize> },
    /// The work makes each partition of the same partition of the one parent.
    Narrow(W),
    /// The partitions of each parent in turn.
    Union,
    /// Partition `i` is made of each `(parent, partition)` in `reads[i]`, by `work` or else by
    /// concatenation.
    Reads { reads: Vec<Vec<(usize, usize)>>, work: Option<W> },
    /// Each partition of the parent is so many buckets, and partition `i` is bucket `i` of each.
    Shuffle { buckets: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StorageLevel {
    pub disk: bool,
    pub memory: bool,
    pub off_heap: bool,
    pub deserialized: bool,
    pub replication: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Checkpoint {
    /// In the block store.
    Local,
    /// In files of this folder.
    Reliable(PathBuf),
}

/// Some of a map task's records as buckets, end to end. Empty ones are left out, so that a shuffle
/// between many partitions costs their sum and not their product.
#[derive(Clone)]
pub struct MapOutput {
    pub(crate) block: Arc<Block>,
    pub(crate) buckets: Vec<(usize, Range<usize>)>,
}

/// A value for each partition, which arrive in any order. The first for a partition stays.
pub(crate) enum Gathering<T> {
    Partial { slots: Vec<Option<T>>, filled: usize },
    Whole(Arc<[T]>),
}

pub struct Node<W> {
    id: u64,
    partitions: usize,
    pub(crate) state: Mutex<State<W>>,
}

pub(crate) struct State<W> {
    pub label: String,
    pub name: Option<String>,
    pub origin: Arc<Origin<W>>,
    pub parents: Vec<Arc<Node<W>>>,
    pub level: Option<StorageLevel>,
    /// A slot for each partition, while there is a level.
    pub cached: Vec<Option<Arc<Block>>>,
    pub map_outputs: Gathering<Vec<MapOutput>>,
    pub checkpoint: Option<Checkpoint>,
    pub checkpointed: Gathering<Arc<Block>>,
}

impl StorageLevel {
    /// Every level holds records as bytes, since a task must not be able to change them, and one
    /// machine has no use for replicas.
    pub fn retention(self) -> Option<Retention> {
        match (self.memory, self.disk) {
            (true, true) => Some(Retention::MemoryThenDisk),
            (true, false) => Some(Retention::Memory),
            (false, true) => Some(Retention::Disk),
            (false, false) => None,
        }
    }
}

impl fmt::Display for StorageLevel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let disk = if self.disk { "Disk " } else { "" };
        let memory = match (self.memory, self.off_heap) {
            (true, true) => "Memory (off heap) ",
            (true, false) => "Memory ",
            (false, _) => "",
        };
        let form = if self.deserialized { "Deserialized" } else { "Serialized" };
        write!(out, "{disk}{memory}{form} {}x Replicated", self.replication)
    }
}

impl<T> Gathering<T> {
    fn new() -> Self {
        Self::Partial { slots: Vec::new(), filled: 0 }
    }

    pub fn whole(&self) -> Option<&Arc<[T]>> {
        if let Self::Whole(values) = self { Some(values) } else { None }
    }

    pub fn missing(&self, count: usize) -> Vec<usize> {
        let Self::Partial { slots, .. } = self else { return Vec::new() };
        (0..count).filter(|&index| slots.get(index).is_none_or(Option::is_none)).collect()
    }

    /// Adds `arrivals`, of `count` values in all.
    pub fn add(&mut self, arrivals: Option<(usize, T)>, count: usize) {
        let Self::Partial { slots, filled } = self else { return };
        slots.resize_with(count, || None);
        if let Some((index, value)) = arrivals.filter(|(index, _)| slots[*index].is_none()) {
            slots[index] = Some(value);
            *filled += 1;
        }
        if *filled == count {
            *self = Self::Whole(slots.drain(..).flatten().collect());
        }
    }
}

impl<W> Origin<W> {
    /// How many partitions this makes of `parents`, if it fits them.
    fn partitions(&self, parents: &[Arc<Node<W>>]) -> Option<usize> {
        let mut counts = parents.iter().map(|parent| parent.partitions);
        let exists = |&(parent, partition): &(usize, usize)| {
            parents.get(parent).is_some_and(|parent| partition < parent.partitions)
        };
        match self {
            Self::Blocks(blocks) => Some(blocks.len()),
            Self::Source { sizes, .. } => Some(sizes.len()),
            Self::Narrow(_) => counts.next().filter(|_| parents.len() == 1),
            Self::Union => counts.try_fold(0, usize::checked_add),
            Self::Reads { reads, .. } => reads.iter().flatten().all(exists).then_some(reads.len()),
            Self::Shuffle { buckets } => (parents.len() == 1).then_some(*buckets),
        }
    }
}

impl<W> Node<W> {
    /// `label` is the RDD's class and where it was made, as in `PythonRDD at job.py:3`.
    pub fn new(label: String, origin: Origin<W>, parents: Vec<Arc<Self>>) -> Result<Arc<Self>> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let partitions = origin.partitions(&parents);
        let partitions =
            partitions.ok_or_else(|| Error::internal("An RDD reads what its parents lack."))?;
        let state = Mutex::new(State {
            label,
            name: None,
            origin: Arc::new(origin),
            parents,
            level: None,
            cached: Vec::new(),
            map_outputs: Gathering::new(),
            checkpoint: None,
            checkpointed: Gathering::new(),
        });
        Ok(Arc::new(Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), partitions, state }))
    }

    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn partitions(&self) -> usize {
        self.partitions
    }

    pub fn set_name(&self, name: Option<String>) {
        self.state.lock().name = name;
    }

    pub fn level(&self) -> Option<StorageLevel> {
        self.state.lock().level
    }

    /// Frees what is cached, and keeps partitions at `level` from now on.
    pub fn set_level(&self, level: Option<StorageLevel>) {
        let mut state = self.state.lock();
        state.level = level.filter(|level| level.retention().is_some());
        state.cached = vec![None; state.level.map_or(0, |_| self.partitions)];
    }

    /// Has the next job that needs this node save all of it, and forget its parents.
    pub fn request_checkpoint(&self, checkpoint: Checkpoint) {
        let mut state = self.state.lock();
        if state.checkpointed.whole().is_none() && state.checkpoint.as_ref() != Some(&checkpoint) {
            (state.checkpoint, state.checkpointed) = (Some(checkpoint), Gathering::new());
        }
    }

    /// The checkpoint that was requested, and whether it has been made.
    pub fn checkpoint(&self) -> Option<(Checkpoint, bool)> {
        let state = self.state.lock();
        Some((state.checkpoint.clone()?, state.checkpointed.whole().is_some()))
    }

    /// Frees the output of the shuffles that this node stands on, down to what is persisted.
    pub fn forget_shuffles(self: &Arc<Self>) {
        let (mut pending, mut seen) = (vec![self.clone()], HashSet::default());
        while let Some(node) = pending.pop() {
            let mut state = node.state.lock();
            state.map_outputs = Gathering::new();
            let unseen = state.parents.iter().filter(|parent| seen.insert(parent.id));
            pending.extend(unseen.filter(|parent| parent.level().is_none()).cloned());
        }
    }

    /// Adds a partition to the checkpoint. With the last, the checkpoint replaces the lineage.
    pub(crate) fn add_checkpointed(&self, arrival: Option<(usize, Arc<Block>)>) {
        let mut state = self.state.lock();
        state.checkpointed.add(arrival, self.partitions);
        let Some(blocks) = state.checkpointed.whole() else { return };
        let origin = Arc::new(Origin::Blocks(blocks.to_vec()));
        state.map_outputs = Gathering::new();
        let lineage =
            (std::mem::replace(&mut state.origin, origin), std::mem::take(&mut state.parents));
        // Dropping work may run anything, so the lock goes first.
        drop(state);
        drop(lineage);
    }
}

impl<W> State<W> {
    pub fn awaits_checkpoint(&self) -> bool {
        self.checkpoint.is_some() && self.checkpointed.whole().is_none()
    }
}

impl<W> Drop for Node<W> {
    fn drop(&mut self) {
        let mut orphans = std::mem::take(&mut self.state.get_mut().parents);
        while let Some(orphan) = orphans.pop() {
            if let Some(mut orphan) = Arc::into_inner(orphan) {
                orphans.append(&mut orphan.state.get_mut().parents);
            }
        }
    }
}
