//! Pipelines with a step that counts rows, as `rand` does. They run a partition at a time.

use std::sync::Arc;

use firesteel_types::{Result, recurse};
use firesteel_vector::Batch;

use crate::pipeline::{Emit, Flow, Pipeline, Place, Reader, Source, Stage, Step};

/// The start of a pipeline, which goes on seeing the partitions that it had when it was made.
struct Labelled {
    source: Arc<dyn Source>,
    steps: Vec<Arc<dyn Step>>,
    partitions: Vec<u32>,
}

impl Pipeline {
    pub(crate) fn is_sequential(&self) -> bool {
        self.source.is_sequential() || self.steps.iter().any(|step| step.is_sequential())
    }

    /// Hides from the steps so far that a union or `coalesce` is about to renumber the partitions.
    pub(crate) fn keep_labels(&mut self) {
        let Some(last) = self.steps.iter().rposition(|step| step.is_sequential()) else { return };
        let (source, steps) = (self.source.clone(), self.steps.drain(..=last).collect());
        self.source = Arc::new(Labelled { source, steps, partitions: self.partitions.clone() });
    }
}

impl Source for Labelled {
    fn start(&self) -> Reader<'_> {
        let mut reader = recurse(|| self.source.start());
        let mut stages: Vec<_> = self.steps.iter().map(|step| step.start()).collect();
        Box::new(move |morsel, place, emit| {
            let place = Place { partition: self.partitions[morsel], ..place };
            recurse(|| reader(morsel, place, &mut |batch| push(&mut stages, batch, place, emit)))
        })
    }

    fn is_sequential(&self) -> bool {
        true
    }

    fn calls_python(&self) -> bool {
        self.source.calls_python()
    }
}

/// Passes on empty batches too, which is when the outer pipeline notices a cancellation.
fn push(stages: &mut [Stage], batch: Batch, place: Place, emit: Emit) -> Result<Flow> {
    match stages {
        [stage, rest @ ..] if batch.rows > 0 => {
            recurse(|| stage(batch, place, &mut |batch| push(rest, batch, place, emit)))
        }
        _ => emit(batch),
    }
}
