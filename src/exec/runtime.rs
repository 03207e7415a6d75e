//! A session's threads and memory, and the context of one query on them.

use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};

use firesteel_io::TableWriter;
use firesteel_plan::physical::{PhysicalPlan, RuntimeFilterId};
use firesteel_types::{Error, Result, Settings, check_cancelled};
use firesteel_vector::{Batch, MemoryPool, Reservation};
use foldhash::HashMap;
use parking_lot::Mutex;

use crate::aggregate::observe::Observer;
use crate::keys::KeyFilter;
use crate::pools::{POLL_INTERVAL, Pools};
use crate::python::{PythonJob, start_job};
use crate::spill::{Disk, compact};
use crate::spool::Spool;

pub struct Runtime {
    threads: usize,
    pools: Pools,
    memory: Arc<MemoryPool>,
    spill_folder: Arc<Path>,
    /// The most bytes that an action may collect.
    pub largest_result: usize,
}

/// Tells a query's threads to stop, since it was cancelled or its Python job has failed.
///
/// That job is started by the query's first Python operator.
#[derive(Clone, Default)]
pub struct Cancellation(Arc<OnceLock<Arc<dyn PythonJob>>>);

pub(crate) struct Query<'a> {
    pub runtime: &'a Runtime,
    pub settings: &'a Settings,
    pub cancellation: &'a Cancellation,
    pub disk: Disk,
    pub runtime_filters: Mutex<HashMap<RuntimeFilterId, Arc<KeyFilter>>>,
    pub shared: Mutex<HashMap<u64, Arc<Spool>>>,
    pub observers: Mutex<Vec<Arc<Observer>>>,
    /// What each recursion that is under way gave last.
    pub previous_levels: HashMap<u64, Arc<Spool>>,
}

impl Cancellation {
    pub(crate) fn check(&self) -> Result<()> {
        check_cancelled().inspect_err(|error| self.stop_python(error))?;
        self.check_python()
    }

    pub(crate) fn check_python(&self) -> Result<()> {
        self.0.get().map_or(Ok(()), |job| job.check())
    }

    /// The next message, or `None` once no more can come.
    pub(crate) fn wait<T>(&self, messages: &Receiver<T>) -> Result<Option<T>> {
        loop {
            match messages.recv_timeout(POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => self.check()?,
                message => return Ok(message.ok()),
            }
        }
    }

    pub(crate) fn python_job(&self) -> Result<Arc<dyn PythonJob>> {
        let job = self.0.get().cloned().map_or_else(start_job, Ok)?;
        Ok(self.0.get_or_init(|| job).clone())
    }

    /// Spares the wait for Python tasks whose query has failed.
    pub(crate) fn stop_python(&self, error: &Error) {
        self.0.get().into_iter().for_each(|job| job.fail(error));
    }
}

impl Runtime {
    pub fn new(threads: usize, memory: Arc<MemoryPool>, spill_folder: Arc<Path>) -> Self {
        firesteel_functions::limit_results(memory.limit() / threads.max(1));
        let (threads, largest_result) = (threads.max(1), usize::MAX);
        Self { threads, pools: Pools::new(threads), memory, spill_folder, largest_result }
    }

    pub fn memory(&self) -> &Arc<MemoryPool> {
        &self.memory
    }

    /// Scratch space of its own, for one query or store.
    pub fn disk(&self) -> Disk {
        Disk::new(self.spill_folder.clone())
    }

    /// The rows of `plan`, in order.
    pub fn collect(
        &self,
        plan: &PhysicalPlan,
        settings: &Settings,
        cancellation: &Cancellation,
    ) -> Result<Vec<Batch>> {
        self.collect_as(plan, settings, cancellation, &|batch| {
            let batch = compact(batch);
            let bytes = batch.bytes();
            Ok((batch, bytes))
        })
    }

    /// Streams each partition of `plan` into `table`.
    pub fn write(
        &self,
        plan: &PhysicalPlan,
        settings: &Settings,
        cancellation: &Cancellation,
        table: &dyn TableWriter,
    ) -> Result<()> {
        let query = self.query(settings, cancellation);
        crate::write::write(&query, query.lower(plan)?, table)?;
        query.publish_observations()
    }

    /// Runs `work` where rayon's parallel iterators use this runtime's threads, which start when
    /// they are first needed.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        self.pools.install(work)
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    pub(crate) fn query<'a>(
        &'a self,
        settings: &'a Settings,
        cancellation: &'a Cancellation,
    ) -> Query<'a> {
        let (runtime_filters, shared, observers, previous_levels) = Default::default();
        let runtime = self;
        Query {
            runtime,
            settings,
            cancellation,
            disk: self.disk(),
            runtime_filters,
            shared,
            observers,
            previous_levels,
        }
    }
}

impl Query<'_> {
    pub(crate) fn publish_observations(&self) -> Result<()> {
        self.observers.lock().iter().try_for_each(|observer| observer.publish())
    }

    /// How many bytes each thread of an operator that starts now may hold before it spills.
    pub(crate) fn share(&self) -> usize {
        self.runtime.memory.share()
    }

    pub(crate) fn reserve(&self, owner: &'static str) -> Reservation {
        self.runtime.memory.reservation(owner)
    }
}
