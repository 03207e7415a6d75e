//! A query's rows for a reader that pulls, computed a few morsels at a time.
//!
//! Nothing runs between two pulls, so a cursor that is dropped has no thread to stop. It holds the
//! rows of one window of morsels, in a [`Spool`].

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use firesteel_plan::physical::PhysicalPlan;
use firesteel_types::{Result, Settings};
use firesteel_vector::{BATCH_ROWS, Batch};

use crate::pipeline::{Pipeline, Reader, Source, Stream};
use crate::runtime::{Cancellation, Runtime};
use crate::spool::Spool;

/// Small morsels are run together, up to about this many rows for each thread.
const WINDOW_ROWS: usize = 8 * BATCH_ROWS;

pub struct Cursor {
    /// Each pipeline that has morsels left, and those morsels.
    rest: VecDeque<(Pipeline, Range<usize>)>,
    is_sequential: bool,
    /// The last window's rows, in reverse.
    ready: Spool,
}

/// A source's morsels from the `first` on.
struct Later {
    source: Arc<dyn Source>,
    first: usize,
}

impl Source for Later {
    fn start(&self) -> Reader<'_> {
        let mut reader = self.source.start();
        Box::new(move |morsel, place, emit| reader(self.first + morsel, place, emit))
    }

    fn is_sequential(&self) -> bool {
        self.source.is_sequential()
    }
}

impl Pipeline {
    pub(crate) fn narrow(&self, morsels: Range<usize>) -> Self {
        Self {
            source: Arc::new(Later { source: self.source.clone(), first: morsels.start }),
            steps: self.steps.clone(),
            rows: self.rows / self.partitions.len().max(1) * morsels.len(),
            waits: self.waits && morsels.start == 0,
            partitions: self.partitions[morsels].to_vec(),
        }
    }
}

impl Cursor {
    /// Runs whatever must end before the first row exists.
    pub fn open(
        runtime: &Runtime,
        plan: &PhysicalPlan,
        settings: &Settings,
        cancellation: &Cancellation,
    ) -> Result<Self> {
        let query = runtime.query(settings, cancellation);
        let mut rows = query.lower(plan)?;
        // Python's tasks and observed metrics belong to the call that starts the query.
        if plan.calls_python() || !query.observers.lock().is_empty() {
            rows = Arc::new(Spool::of(&query, rows)?).stream();
            query.publish_observations()?;
        }
        Ok(Self::over(rows))
    }

    pub(crate) fn over(rows: Stream) -> Self {
        let is_sequential = rows.pipelines.iter().any(Pipeline::is_sequential);
        let whole = |pipeline: Pipeline| {
            let morsels = 0..pipeline.partitions.len();
            (!morsels.is_empty()).then_some((pipeline, morsels))
        };
        let rest = rows.pipelines.into_iter().filter_map(whole).collect();
        Self { rest, is_sequential, ready: Spool::default() }
    }

    /// About a batch's worth of the rows that have been computed, or none if there are none.
    pub fn take(&mut self) -> Result<Vec<Batch>> {
        let (mut batches, mut rows) = (Vec::new(), 0);
        while rows < BATCH_ROWS
            && let Some((chunk, _)) = self.ready.chunks.pop()
        {
            rows += chunk.rows();
            batches.push(chunk.into_batch()?);
        }
        if self.ready.chunks.is_empty() {
            self.ready = Spool::default();
        }
        Ok(batches)
    }

    /// Whether [`Self::take`] needs [`Self::advance`] first.
    pub fn is_behind(&self) -> bool {
        self.ready.chunks.is_empty() && !self.rest.is_empty()
    }

    /// Computes rows, until there are some or no more.
    pub fn advance(
        &mut self,
        runtime: &Runtime,
        settings: &Settings,
        cancellation: &Cancellation,
    ) -> Result<()> {
        let query = runtime.query(settings, cancellation);
        while self.is_behind() {
            self.ready = Spool::of(&query, self.next_window(runtime.threads()))?;
            self.ready.chunks.reverse();
        }
        Ok(())
    }

    /// Enough morsels for all threads. A sequential stream is cut only between partitions.
    fn next_window(&mut self, threads: usize) -> Stream {
        let (mut window, mut morsels, mut rows, mut last) = (Stream::default(), 0, 0, None);
        while let Some((pipeline, left)) = self.rest.front_mut() {
            let first = left.start;
            for &partition in &pipeline.partitions[left.clone()] {
                let is_full = morsels >= threads && rows >= threads * WINDOW_ROWS;
                if is_full && !(self.is_sequential && last == Some(partition)) {
                    break;
                }
                rows = rows.saturating_add((pipeline.rows / pipeline.partitions.len()).max(1024));
                (morsels, last, left.start) = (morsels + 1, Some(partition), left.start + 1);
            }
            window.pipelines.push(pipeline.narrow(first..left.start));
            if left.start < left.end {
                break;
            }
            self.rest.pop_front();
        }
        window
    }
}
