//! Running a stream into a sink on several threads.
//!
//! Threads claim morsels in order from a shared counter, and each has a sink of its own. Small input
//! runs on the calling thread alone.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use firesteel_types::{Condition, Error, Result, watching};
use firesteel_vector::{BATCH_ROWS, Batch};
use parking_lot::Mutex;

use crate::pipeline::{Flow, Pipeline, Place, Reader, Stream};
use crate::runtime::{Cancellation, Query};

/// Waking a thread costs more than it saves on fewer rows than this.
pub(crate) const INLINE_ROWS: usize = 2 * BATCH_ROWS;

/// How long Python code works on a small input before other threads and processes help.
pub(crate) const PATIENCE: Duration = Duration::from_millis(100);

/// One thread's end of a stream.
pub(crate) trait Sink {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow>;

    /// Called after each morsel or partition. `Enough` means that no more need start on any thread.
    fn end_task(&mut self) -> Result<Flow> {
        Ok(Flow::Continue)
    }
}

/// What one thread takes at a time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Task {
    Morsel,
    Partition,
}

struct Morsel {
    pipeline: usize,
    index: usize,
    place: Place,
}

/// The morsels between two pipelines that wait, and the threads' progress through them.
struct Phase<'a> {
    stream: &'a Stream,
    cancellation: &'a Cancellation,
    morsels: &'a [Morsel],
    tasks: Vec<Range<usize>>,
    next: AtomicUsize,
    halted: AtomicBool,
    /// The error of the earliest task, so that it does not depend on timing.
    failure: Mutex<Option<(usize, Error)>>,
}

impl Query<'_> {
    /// Runs `stream` to its end, and gives back each thread's sink.
    pub(crate) fn run<S: Sink + Send>(
        &self,
        stream: &Stream,
        task: Task,
        new_sink: impl Fn() -> S,
    ) -> Result<Vec<S>> {
        let mut morsels = Vec::new();
        for (pipeline, definition) in stream.pipelines.iter().enumerate() {
            for (index, &partition) in definition.partitions.iter().enumerate() {
                let place = Place { sequence: morsels.len() as u32, partition };
                morsels.push(Morsel { pipeline, index, place });
            }
        }
        let sequential = stream.pipelines.iter().any(Pipeline::is_sequential);
        let task = if sequential { Task::Partition } else { task };
        let is_small = stream.rows() < INLINE_ROWS;
        let python = stream.pipelines.iter().any(|pipeline| pipeline.source.calls_python());
        let threads =
            if is_small && !python { 1 } else { self.runtime.threads().min(morsels.len()) };
        let mut sinks: Vec<S> = (0..threads.max(1)).map(|_| new_sink()).collect();
        let waits = |morsel: &Morsel| morsel.index == 0 && stream.pipelines[morsel.pipeline].waits;
        for morsels in morsels.chunk_by(|_, next| !waits(next)) {
            let phase = Phase::new(stream, self.cancellation, morsels, task);
            match &mut sinks[..] {
                [only] => phase.work(only),
                [own, others @ ..] if python => {
                    let delay = if is_small { PATIENCE } else { Duration::ZERO };
                    phase.work_beside_python(own, others, delay);
                }
                [own, others @ ..] => self.runtime.install(|| {
                    rayon::in_place_scope(|scope| {
                        for sink in others {
                            scope.spawn(|_| phase.work(sink));
                        }
                        phase.work(own);
                    });
                    Ok(())
                })?,
                [] => {}
            }
            if let Some((_, error)) = phase.failure.into_inner() {
                // A task that was stopped because Python failed in another is not the cause.
                if error.condition() == Condition::JOB_CANCELLED {
                    self.cancellation.check_python()?;
                }
                return Err(error);
            }
            if phase.halted.into_inner() {
                break;
            }
        }
        Ok(sinks)
    }
}

impl<'a> Phase<'a> {
    fn new(
        stream: &'a Stream,
        cancellation: &'a Cancellation,
        morsels: &'a [Morsel],
        task: Task,
    ) -> Self {
        let together = |left: &Morsel, right: &Morsel| {
            task == Task::Partition && left.place.partition == right.place.partition
        };
        let tasks = morsels.chunk_by(together).scan(0, |start, task| {
            *start += task.len();
            Some(*start - task.len()..*start)
        });
        let (next, halted, failure) = Default::default();
        Self { stream, cancellation, morsels, tasks: tasks.collect(), next, halted, failure }
    }

    fn work(&self, sink: &mut dyn Sink) {
        let mut instance = None;
        while !self.halted.load(Relaxed) {
            let task = self.next.fetch_add(1, Relaxed);
            let Some(span) = self.tasks.get(task) else { return };
            let outcome = self.morsels[span.clone()]
                .iter()
                .map(|morsel| self.read(morsel, &mut instance, sink))
                .find(|flow| !matches!(flow, Ok(Flow::Continue)))
                .transpose()
                .and_then(|_| sink.end_task());
            if !matches!(outcome, Ok(Flow::Continue)) {
                self.halted.store(true, Relaxed);
            }
            if let Err(error) = outcome {
                self.cancellation.stop_python(&error);
                let mut failure = self.failure.lock();
                if failure.as_ref().is_none_or(|(earlier, _)| task < *earlier) {
                    *failure = Some((task, error));
                }
            }
        }
    }

    /// `instance` is this thread's copy of the pipeline that it ran last.
    fn read(
        &self,
        morsel: &Morsel,
        instance: &mut Option<(usize, Reader<'a>)>,
        sink: &mut dyn Sink,
    ) -> Result<Flow> {
        instance.take_if(|(pipeline, _)| *pipeline != morsel.pipeline);
        let (_, reader) = instance.get_or_insert_with(|| {
            (morsel.pipeline, self.stream.pipelines[morsel.pipeline].start(self.cancellation))
        });
        reader(morsel.index, morsel.place, &mut |batch| sink.push(batch, morsel.place))
    }

    /// Works on threads of its own, which may block. They join in after `delay`.
    fn work_beside_python<'s, S: Sink + Send>(
        &self,
        own: &mut S,
        others: &'s mut [S],
        delay: Duration,
    ) {
        thread::scope(|scope| {
            let (working, all_done) = mpsc::channel::<()>();
            let start = |sink: &'s mut S| {
                let (working, (wake, woken)) = (working.clone(), mpsc::channel::<()>());
                scope.spawn(move || {
                    woken.recv_timeout(delay).ok();
                    let cancellation = self.cancellation.clone();
                    watching(move || cancellation.check_python().is_err(), || self.work(sink));
                    drop(working);
                });
                wake
            };
            let sleepers: Vec<_> = others.iter_mut().map(start).collect();
            self.work(own);
            drop((sleepers, working));
            // Only this thread hears Ctrl-C. The others then fail with it.
            self.cancellation.wait(&all_done).ok();
        });
    }
}
