//! Pipelines: a source of morsels, and the steps that each batch is pushed through.

use std::sync::Arc;

use firesteel_types::Result;
use firesteel_vector::Batch;

/// Where a batch belongs in the order and the partitions of its stream.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// The number of its morsel. Batches of one morsel come in order, on one thread.
    pub sequence: u32,
    pub partition: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    /// The sink wants no more of this morsel.
    Enough,
}

/// Hands a batch on. Empty batches are dropped.
pub(crate) type Emit<'a> = &'a mut dyn FnMut(Batch) -> Result<Flow>;

/// One thread's instance of a source, which reads the morsel of the given number.
pub(crate) type Reader<'a> = Box<dyn FnMut(usize, Place, Emit) -> Result<Flow> + 'a>;

/// One thread's instance of a step.
pub(crate) type Stage<'a> = Box<dyn FnMut(Batch, Place, Emit) -> Result<Flow> + 'a>;

pub(crate) trait Source: Send + Sync {
    fn start(&self) -> Reader<'_>;
}

pub(crate) trait Step: Send + Sync {
    fn start(&self) -> Stage<'_>;
}

pub(crate) struct Pipeline {
    pub source: Arc<dyn Source>,
    pub steps: Vec<Arc<dyn Step>>,
    /// The partition of each morsel, never falling.
    pub partitions: Vec<u32>,
    /// About how many rows the source has.
    pub rows: usize,
    /// Whether the pipelines before it must end first, as for a join's unmatched rows.
    pub waits: bool,
}

/// An operator's output: the morsels of its pipelines, one after the other.
#[derive(Default)]
pub(crate) struct Stream {
    pub pipelines: Vec<Pipeline>,
}

impl Stream {
    pub(crate) fn new(source: Arc<dyn Source>, partitions: Vec<u32>, rows: usize) -> Self {
        Self {
            pipelines: vec![Pipeline { source, steps: Vec::new(), partitions, rows, waits: false }],
        }
    }

    pub(crate) fn then(mut self, step: Arc<dyn Step>) -> Self {
        self.pipelines.iter_mut().for_each(|pipeline| pipeline.steps.push(step.clone()));
        self
    }

    /// One more than the last partition that has a morsel.
    pub(crate) fn partition_count(&self) -> u32 {
        let last = self.pipelines.iter().rev().find_map(|pipeline| pipeline.partitions.last());
        last.map_or(0, |last| last + 1)
    }

    /// Renumbers the partitions, keeping their order.
    pub(crate) fn relabel(mut self, label: impl Fn(u32) -> u32) -> Self {
        let labels = self.pipelines.iter_mut().flat_map(|pipeline| &mut pipeline.partitions);
        labels.for_each(|partition| *partition = label(*partition));
        self
    }

    /// This stream's partitions, then those of `other`.
    pub(crate) fn chain(mut self, other: Self) -> Self {
        let first = self.partition_count();
        self.pipelines.extend(other.relabel(|partition| first + partition).pipelines);
        self
    }
}

/// Emits a batch of any size in slices.
pub(crate) fn emit_chunks(batch: &Batch, emit: Emit) -> Result<Flow> {
    emit_each(batch.chunks().map(Ok), emit)
}

pub(crate) fn emit_each(batches: impl Iterator<Item = Result<Batch>>, emit: Emit) -> Result<Flow> {
    for batch in batches {
        if emit(batch?)? == Flow::Enough {
            return Ok(Flow::Enough);
        }
    }
    Ok(Flow::Continue)
}

/// Spreads `morsels` evenly over as many partitions as `bytes` deserve, as Spark's adaptive
/// execution does after a shuffle.
pub(crate) fn partitions_by_size(morsels: usize, bytes: usize) -> Vec<u32> {
    const PARTITION_BYTES: usize = 64 << 20;
    let partitions = bytes.div_ceil(PARTITION_BYTES).min(morsels);
    (0..morsels).map(|morsel| (morsel * partitions / morsels) as u32).collect()
}
