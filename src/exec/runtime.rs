//! A session's threads and memory, and the context of one query on them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use firesteel_io::TableWriter;
use firesteel_plan::physical::{PhysicalPlan, RuntimeFilterId};
use firesteel_types::{Condition, Error, ErrorClass, Result, Settings};
use firesteel_vector::{Batch, MemoryPool, Reservation};
use foldhash::HashMap;
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::keys::KeyFilter;
use crate::materialize::Materialized;

const JOB_CANCELLED: Condition = Condition::new(ErrorClass::Spark, "SPARK_JOB_CANCELLED", "HY008");

pub struct Runtime {
    threads: usize,
    /// Started by the first query that is large enough to need it.
    pool: OnceLock<Result<ThreadPool>>,
    memory: Arc<MemoryPool>,
}

/// Stops a running query from another thread.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

pub(crate) struct Query<'a> {
    pub runtime: &'a Runtime,
    pub settings: &'a Settings,
    pub cancellation: &'a Cancellation,
    pub runtime_filters: Mutex<HashMap<RuntimeFilterId, Arc<KeyFilter>>>,
    pub shared: Mutex<HashMap<u64, Arc<Materialized>>>,
}

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) {
            return Err(JOB_CANCELLED.error("The job was cancelled."));
        }
        Ok(())
    }
}

impl Runtime {
    pub fn new(threads: usize, memory_limit: usize) -> Self {
        Self {
            threads: threads.max(1),
            pool: OnceLock::new(),
            memory: MemoryPool::new(memory_limit),
        }
    }

    /// The rows of `plan`, in order.
    pub fn collect(
        &self,
        plan: &PhysicalPlan,
        settings: &Settings,
        cancellation: &Cancellation,
    ) -> Result<Vec<Batch>> {
        let query = self.query(settings, cancellation);
        let rows = Materialized::of(&query, query.lower(plan)?, "a result")?;
        Ok(rows.chunks.into_iter().map(|chunk| chunk.batch).collect())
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
        crate::write::write(&query, query.lower(plan)?, table)
    }

    /// Runs `work` where rayon's parallel iterators use this runtime's threads.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        self.pool()?.install(work)
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    /// The threads, which start when they are first asked for.
    pub fn pool(&self) -> Result<&ThreadPool> {
        let start = || {
            let builder = ThreadPoolBuilder::new().num_threads(self.threads);
            builder
                .thread_name(|index| format!("firesteel-{index}"))
                .build()
                .map_err(Error::internal)
        };
        self.pool.get_or_init(start).as_ref().map_err(Error::clone)
    }

    fn query<'a>(&'a self, settings: &'a Settings, cancellation: &'a Cancellation) -> Query<'a> {
        let (runtime_filters, shared) = Default::default();
        Query { runtime: self, settings, cancellation, runtime_filters, shared }
    }
}

impl Query<'_> {
    pub(crate) fn reserve(&self, owner: &'static str) -> Reservation {
        self.runtime.memory.reservation(owner)
    }
}
