//! Running a frame: optimizing, planning and executing it.

use std::sync::Arc;

use firesteel_exec::{Cancellation, POLL_INTERVAL, Runtime};
use firesteel_io::TableWriter;
use firesteel_plan::logical::PlanRef;
use firesteel_plan::physical::{Operator, PhysicalPlan};
use firesteel_plan::unresolved::{Expression, Relation};
use firesteel_plan::{Source, Statistics, TableStatistics};
use firesteel_planner::{optimize, plan_physically};
use firesteel_types::{DataType, Error, Result, Settings, Value, check_cancelled, recurse};
use firesteel_vector::{BATCH_ROWS, Batch};
use parking_lot::{Mutex, MutexGuard};
use rayon::prelude::*;

use super::Frame;
use crate::Session;
use crate::cache::Substitution;

/// A query that scans no more rows than this is worth no trip to the pool as a whole.
const QUICK_ROWS: u64 = 1 << 20;

/// A query that is ready to run.
pub struct Job {
    pub settings: Arc<Settings>,
    pub optimized: PlanRef,
    pub physical: Arc<PhysicalPlan>,
    pub(super) runtime: Arc<Runtime>,
}

pub(super) struct SourceStatistics;

impl Statistics for SourceStatistics {
    fn of(&self, source: &Source) -> Result<Arc<TableStatistics>> {
        firesteel_io::statistics(source)
    }
}

impl Frame {
    /// Computes any cached rows that the query is the first to need, and plans it over them.
    pub(crate) fn job(&self) -> Result<Job> {
        let mut substitution = Substitution::new(&self.session, true);
        Job::new(&self.session, &substitution.apply(&self.resolved()?.analyzed.plan)?)
    }

    /// Plans the query and runs nothing. Also tells whether the job is only for show, since it
    /// lacks cached rows that are yet to be computed.
    pub(super) fn draft_job(&self) -> Result<(Job, bool)> {
        let mut substitution = Substitution::new(&self.session, false);
        let plan = substitution.apply(&self.resolved()?.analyzed.plan)?;
        Ok((Job::new(&self.session, &plan)?, substitution.is_provisional))
    }

    pub fn collect(&self) -> Result<Vec<Batch>> {
        let job = self.job()?;
        job.run(|stop| job.runtime.collect(&job.physical, &job.settings, stop))
    }

    /// As [`Self::collect`], but converts each batch on the thread that made it.
    pub fn collect_as<T: Send>(&self, convert: firesteel_exec::Conversion<T>) -> Result<Vec<T>> {
        let job = self.job()?;
        let Job { runtime, physical, settings, .. } = &job;
        job.run(|stop| runtime.collect_as(physical, settings, stop, convert))
    }

    /// Converts the `parts` of a result of `rows` rows, on the session's threads if it is large.
    pub fn convert_each<Part: Send, Converted: Send>(
        &self,
        rows: usize,
        parts: Vec<Part>,
        convert: impl Fn(Part) -> Result<Converted> + Send + Sync,
    ) -> Result<Vec<Converted>> {
        if rows <= BATCH_ROWS {
            return parts.into_iter().map(convert).collect();
        }
        self.session.application.runtime()?.install(|| parts.into_par_iter().map(convert).collect())
    }

    pub fn count(&self) -> Result<i64> {
        let one = Expression::literal(Value::Integer(1), DataType::Integer);
        let items = vec![Expression::call("count", vec![one])];
        let batches = self.then(|input| Relation::Project { input, items })?.collect()?;
        let column =
            batches.iter().find(|batch| batch.rows > 0).and_then(|row| row.columns.first());
        let count = column.and_then(|column| column.value(0, &DataType::Long).as_integer());
        count.ok_or_else(|| Error::internal("A count gave no row."))
    }
}

impl Job {
    pub fn new(session: &Session, plan: &PlanRef) -> Result<Self> {
        let (runtime, settings) = (session.application.runtime()?, session.settings());
        let optimized = optimize(&session.list_tables_of(plan)?, &SourceStatistics, &settings)?;
        let physical = plan_physically(&optimized, &SourceStatistics, &settings)?;
        Ok(Self { settings, optimized, physical, runtime })
    }

    pub fn write(&self, writer: &dyn TableWriter) -> Result<()> {
        self.run(|stop| self.runtime.write(&self.physical, &self.settings, stop, writer))
    }

    /// Runs `work`: a small query on this thread, which asks for help where it turns out to need
    /// some, and any other in a pool.
    pub(super) fn run<T: Send>(
        &self,
        work: impl FnOnce(&Cancellation) -> Result<T> + Send,
    ) -> Result<T> {
        let cancellation = &Cancellation::default();
        // Python must not run on rayon's threads.
        if most_rows(&self.physical) <= QUICK_ROWS || self.physical.calls_python() {
            return work(cancellation);
        }
        self.runtime.install(|| work(cancellation))
    }
}

/// Waits for a lock that another thread may hold for the length of a query.
pub(crate) fn lock_unless_cancelled<T>(lock: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    loop {
        match lock.try_lock_for(POLL_INTERVAL) {
            Some(guard) => return Ok(guard),
            None => check_cancelled()?,
        }
    }
}

/// A bound on the rows that the scans and joins of `plan` make, whatever the estimates say.
fn most_rows(plan: &PhysicalPlan) -> u64 {
    let inputs = plan.inputs.iter().map(|input| recurse(|| most_rows(input)));
    match &plan.operator {
        Operator::Scan(scan) => match &*scan.source {
            Source::Memory(memory) => memory.rows() as u64,
            Source::Range(range) => range.rows(),
            Source::Cached(cached) => cached.statistics.rows as u64,
            Source::Files(_) | Source::Rdd(_) => u64::MAX,
        },
        // Its input would be walked once for each use.
        Operator::Shared { .. } => u64::MAX,
        Operator::Values(rows) => rows.len() as u64,
        Operator::Join(_) => inputs.map(|rows| rows.saturating_add(1)).fold(1, u64::saturating_mul),
        _ => inputs.fold(0, u64::saturating_add),
    }
}
