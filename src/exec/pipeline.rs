//! Pipelines: a source of morsels, and the steps that each batch is pushed through.

use std::sync::Arc;

use firesteel_types::{Result, recurse};
use firesteel_vector::Batch;

use crate::runtime::Cancellation;

/// Where a batch belongs in the order and the partitions of its stream.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// The number of its morsel. Batches of one morsel come in order, on one thread.
    pub sequence: u32,
    pub partition: u32,
}

impl Place {
    /// Orders the morsel's first row among all rows, leaving room for the rest to count up from it.
    pub(crate) fn first_position(self) -> u64 {
        u64::from(self.sequence) << 36
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    /// The sink wants no more of this morsel, nor of the rest of its task.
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

    /// Whether each partition's morsels must be read in order.
    fn is_sequential(&self) -> bool {
        false
    }

    /// Whether its readers run Python or wait for it, which rayon's threads must not.
    fn calls_python(&self) -> bool {
        false
    }
}

pub(crate) trait Step: Send + Sync {
    fn start(&self) -> Stage<'_>;

    /// Whether it must see each partition's rows in order, under that partition's own number.
    fn is_sequential(&self) -> bool {
        false
    }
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

impl Pipeline {
    /// One thread's instance of the source and the steps together.
    pub(crate) fn start<'a>(&'a self, cancellation: &'a Cancellation) -> Reader<'a> {
        let mut reader = self.source.start();
        let mut stages: Vec<_> = self.steps.iter().map(|step| step.start()).collect();
        Box::new(move |morsel, place, emit| {
            cancellation.check()?;
            let mut through = |batch| push(&mut stages, batch, place, cancellation, emit);
            recurse(|| reader(morsel, place, &mut through))
        })
    }
}

fn push(
    stages: &mut [Stage],
    batch: Batch,
    place: Place,
    cancellation: &Cancellation,
    emit: Emit,
) -> Result<Flow> {
    cancellation.check()?;
    match stages {
        _ if batch.rows == 0 => Ok(Flow::Continue),
        [] => emit(batch),
        [stage, rest @ ..] => recurse(|| {
            stage(batch, place, &mut |batch| push(rest, batch, place, cancellation, emit))
        }),
    }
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

    /// About how many rows its sources have.
    pub(crate) fn rows(&self) -> usize {
        self.pipelines.iter().fold(0, |rows, next| next.rows.saturating_add(rows))
    }

    /// One more than the last partition that has a morsel.
    pub(crate) fn partition_count(&self) -> u32 {
        let last = self.pipelines.iter().rev().find_map(|pipeline| pipeline.partitions.last());
        last.map_or(0, |last| last + 1)
    }

    /// Renumbers the partitions, keeping their order.
    pub(crate) fn relabel(mut self, label: impl Fn(u32) -> u32) -> Self {
        self.pipelines.iter_mut().for_each(Pipeline::keep_labels);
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
