//! Running a frame: optimizing, planning and executing it, while watching for an interrupt.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use firesteel_exec::{Cancellation, Runtime};
use firesteel_io::TableWriter;
use firesteel_plan::logical::PlanRef;
use firesteel_plan::physical::{Operator, PhysicalPlan};
use firesteel_plan::unresolved::{Expression, Relation};
use firesteel_plan::{Source, Statistics, TableStatistics};
use firesteel_planner::{optimize, plan_physically};
use firesteel_types::{DataType, Error, Result, Settings, Value, recurse};
use firesteel_vector::{BATCH_ROWS, Batch};
use rayon::prelude::*;

use super::Frame;
use crate::Session;
use crate::cache::Substitution;

/// Asked now and then, on the caller's thread, whether the user wants the query to end.
pub type Interrupted<'a> = &'a mut dyn FnMut() -> bool;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A query that cannot make more rows than this ends too soon to be worth watching.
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
    pub(crate) fn job(&self, interrupted: Interrupted<'_>) -> Result<Job> {
        let mut substitution = Substitution::new(&self.session, Some(&mut *interrupted));
        Job::new(&self.session, &substitution.apply(&self.resolved()?.analyzed.plan)?)
    }

    /// Plans the query and runs nothing. Also tells whether the job is only for show, since it
    /// lacks cached rows that are yet to be computed.
    pub(super) fn draft_job(&self) -> Result<(Job, bool)> {
        let mut substitution = Substitution::new(&self.session, None);
        let plan = substitution.apply(&self.resolved()?.analyzed.plan)?;
        Ok((Job::new(&self.session, &plan)?, substitution.is_provisional))
    }

    pub fn collect(&self, interrupted: Interrupted<'_>) -> Result<Vec<Batch>> {
        let job = self.job(interrupted)?;
        job.run(interrupted, |stop| job.runtime.collect(&job.physical, &job.settings, stop))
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

    pub fn count(&self, interrupted: Interrupted<'_>) -> Result<i64> {
        let one = Expression::literal(Value::Integer(1), DataType::Integer);
        let items = vec![Expression::call("count", vec![one])];
        let batches =
            self.then(|input| Relation::Project { input, items })?.collect(interrupted)?;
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

    pub fn write(&self, writer: &dyn TableWriter, interrupted: Interrupted<'_>) -> Result<()> {
        self.run(interrupted, |stop| {
            self.runtime.write(&self.physical, &self.settings, stop, writer)
        })
    }

    /// Runs `work`: a quick query on this thread, and any other on the pool, so that this one is
    /// free to notice an interrupt.
    pub(super) fn run<T: Send>(
        &self,
        interrupted: Interrupted<'_>,
        work: impl FnOnce(&Cancellation) -> Result<T> + Send,
    ) -> Result<T> {
        let cancellation = &Cancellation::default();
        // A query that calls Python hears of an interrupt from there.
        if most_rows(&self.physical) <= QUICK_ROWS || self.physical.calls_python() {
            return work(cancellation);
        }
        let (sender, outcome) = mpsc::channel();
        self.runtime.pool()?.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work(cancellation))));
            loop {
                match outcome.recv_timeout(POLL_INTERVAL) {
                    Ok(result) => return result,
                    Err(RecvTimeoutError::Timeout) if interrupted() => cancellation.cancel(),
                    Err(RecvTimeoutError::Timeout) => {}
                    // The query panicked, and the scope passes that on in place of this.
                    Err(ended) => return Err(Error::internal(ended)),
                }
            }
        })
    }
}

/// A bound on the rows that any operator of `plan` handles, whatever the estimates say.
fn most_rows(plan: &PhysicalPlan) -> u64 {
    let inputs = plan.inputs.iter().map(|input| recurse(|| most_rows(input)));
    match &plan.operator {
        Operator::Scan(scan) => match &*scan.source {
            Source::Memory(memory) => memory.rows() as u64,
            Source::Range(range) => range.rows(),
            Source::Cached(cached) => cached.statistics.rows as u64,
            Source::Files(_) | Source::Rdd(_) => u64::MAX,
        },
        Operator::Values(rows) => rows.len() as u64,
        Operator::Join(_) => inputs.map(|rows| rows.saturating_add(1)).fold(1, u64::saturating_mul),
        _ => inputs.fold(0, u64::saturating_add),
    }
}
