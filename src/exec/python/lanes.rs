//! Deals batches out to one long-running task for each core.
//!
//! ```text
//! reader ──┐                ┌── lane ── worker
//!          ├──▶ queue ──────┤                       each reader emits its own results, in order
//! reader ──┘                └── lane ── worker
//! ```
//!
//! So all cores work until the last batch, however few morsels there are. A reader holds two
//! batches for each lane. While the input is small, the reader is its own lane, and the others
//! join in only if that takes long.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

use firesteel_types::{Error, Result};
use firesteel_vector::Batch;
use parking_lot::{Condvar, Mutex};

use super::{Operator, Port, Span};
use crate::pipeline::{Emit, Flow, Reader, Source};
use crate::scheduler::{INLINE_ROWS, PATIENCE};

pub(super) struct Lanes {
    shared: Arc<Shared>,
    spans: Vec<Span>,
    count: usize,
    threads: OnceLock<Vec<JoinHandle<()>>>,
}

struct Shared {
    operator: Operator,
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    parcels: VecDeque<Parcel>,
    /// Of all parcels so far.
    weight: usize,
    closed: bool,
}

struct Parcel {
    partition: u32,
    arguments: Batch,
    reply: Sender<Vec<Batch>>,
}

/// A parcel as its reader knows it.
struct Sent {
    passed: Vec<Batch>,
    results: Receiver<Vec<Batch>>,
}

/// The port of one task, which serves one partition.
struct Lane<'a> {
    shared: &'a Shared,
    partition: u32,
    waits: bool,
    first: Option<Parcel>,
    reply: Option<Sender<Vec<Batch>>>,
    results: Vec<Batch>,
}

impl Lanes {
    pub(super) fn new(operator: Operator, spans: Vec<Span>, count: usize) -> Self {
        let (queue, changed, threads) = Default::default();
        Self { shared: Arc::new(Shared { operator, queue, changed }), spans, count, threads }
    }

    fn read(&self, span: &Span, partition: u32, emit: Emit) -> Result<Flow> {
        let (shared, mut sent, mut large) = (&*self.shared, VecDeque::new(), false);
        let mut flow = shared.operator.read(span, &mut |piece| {
            let (reply, results) = channel();
            let mut queue = shared.queue.lock();
            queue.parcels.push_back(Parcel { partition, arguments: piece.arguments, reply });
            queue.weight += piece.weight;
            large = queue.is_large();
            drop(queue);
            sent.push_back(Sent { passed: piece.passed, results });
            if large || sent.len() > 1 {
                self.threads.get_or_init(|| (0..self.count).map(|_| self.spawn()).collect());
                shared.changed.notify_all();
            }
            while large && sent.len() > 2 * self.count {
                if self.deliver(sent.pop_front(), emit)? == Flow::Enough {
                    return Ok(Flow::Enough);
                }
            }
            Ok(Flow::Continue)
        })?;
        if !large {
            shared.serve(false)?;
        }
        while flow == Flow::Continue && !sent.is_empty() {
            flow = self.deliver(sent.pop_front(), emit)?;
        }
        Ok(flow)
    }

    fn deliver(&self, sent: Option<Sent>, emit: Emit) -> Result<Flow> {
        let Some(Sent { passed, results }) = sent else { return Ok(Flow::Continue) };
        let operator = &self.shared.operator;
        let Some(results) = operator.cancellation.wait(&results)? else {
            operator.job.check()?;
            return Err(Error::internal("A Python task ended before its input did."));
        };
        let mut waiting = operator.waiting();
        waiting.add(passed);
        let mut flows = results.iter().map(|batch| waiting.emit_with(batch, emit));
        flows.find(|flow| !matches!(flow, Ok(Flow::Continue))).unwrap_or(Ok(Flow::Continue))
    }

    fn spawn(&self) -> JoinHandle<()> {
        let shared = self.shared.clone();
        thread::spawn(move || {
            let is_early = |queue: &mut Queue| !queue.closed && !queue.is_large();
            let deadline = shared.operator.started + PATIENCE;
            shared.changed.wait_while_until(&mut shared.queue.lock(), is_early, deadline);
            // The job has the error, and the readers ask it.
            shared.serve(true).ok();
        })
    }
}

impl Source for Lanes {
    fn start(&self) -> Reader<'_> {
        Box::new(|morsel, place, emit| self.read(&self.spans[morsel], place.partition, emit))
    }

    fn is_sequential(&self) -> bool {
        self.shared.operator.is_sequential()
    }

    fn calls_python(&self) -> bool {
        true
    }
}

/// Waits for the tasks to end, since only then do their accumulators count.
impl Drop for Lanes {
    fn drop(&mut self) {
        *self.shared.queue.lock() = Queue { closed: true, ..Queue::default() };
        self.shared.changed.notify_all();
        self.threads.take().into_iter().flatten().for_each(|thread| drop(thread.join()));
    }
}

impl Queue {
    fn is_large(&self) -> bool {
        self.weight >= INLINE_ROWS
    }
}

impl Shared {
    /// Runs tasks until the queue is closed or, for a thread that does not wait, empty or large.
    fn serve(&self, waits: bool) -> Result<()> {
        while let Some(first) = self.take(None, waits) {
            let (partition, first) = (first.partition, Some(first));
            let (reply, results) = Default::default();
            let mut lane = Lane { shared: self, partition, waits, first, reply, results };
            self.operator.run(partition, waits, &mut lane)?;
            lane.answer();
        }
        Ok(())
    }

    /// The oldest parcel of `partition` or of any. There is none if only others are waiting.
    fn take(&self, partition: Option<u32>, waits: bool) -> Option<Parcel> {
        let mut queue = self.queue.lock();
        self.changed
            .wait_while(&mut queue, |queue| waits && !queue.closed && queue.parcels.is_empty());
        if !waits && queue.is_large() {
            return None;
        }
        let fits = |parcel: &Parcel| partition.is_none_or(|wanted| parcel.partition == wanted);
        let position = queue.parcels.iter().position(fits)?;
        queue.parcels.remove(position)
    }
}

impl Lane<'_> {
    fn answer(&mut self) {
        if let Some(reply) = self.reply.take() {
            // A reader that has had enough no longer listens.
            reply.send(std::mem::take(&mut self.results)).ok();
        }
    }
}

impl Port for Lane<'_> {
    fn read(&mut self) -> Result<Option<Batch>> {
        self.answer();
        let next = self.first.take().or_else(|| self.shared.take(Some(self.partition), self.waits));
        Ok(next.map(|parcel| {
            self.reply = Some(parcel.reply);
            parcel.arguments
        }))
    }

    fn write(&mut self, batch: Batch) -> Result<bool> {
        self.results.push(batch);
        Ok(true)
    }

    fn rewind(&mut self) -> Result<()> {
        Err(Error::internal("A task that may end early keeps all of its input."))
    }
}
