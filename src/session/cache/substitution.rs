//! Puts scans of cached rows in place of the largest subplans that are cached.
//!
//! ```text
//! Filter (total > 9)                     Filter (total > 9)
//! +- Aggregate ...    (cached)     =>    +- Scan InMemoryRelation [name, total]
//!    +- Scan Parquet
//! ```

use std::collections::{HashMap, HashSet};
use std::iter::once;
use std::sync::Arc;

use firesteel_plan::fingerprint::{Fingerprint, Fingerprints};
use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{CachedSource, Expr, Source};
use firesteel_planner::map_children;
use firesteel_types::{Result, recurse};

use super::rows::{Home, Rows};
use super::{Entries, Entry, State};
use crate::Session;
use crate::frame::{Job, lock_unless_cancelled};

/// Each original plan by its address, held so that no other gets that, with what it became.
pub type Rewritten = HashMap<*const LogicalPlan, (PlanRef, PlanRef)>;

pub struct Substitution<'a> {
    session: &'a Session,
    entries: Arc<Entries>,
    /// Without it nothing is run, and an empty source stands for rows that are yet to be computed.
    runs: bool,
    fingerprints: Fingerprints,
    sources: HashMap<Fingerprint, Option<Arc<Source>>>,
    rewritten: Rewritten,
    /// Whether the plan has such an empty source, and so cannot be run.
    pub is_provisional: bool,
}

impl<'a> Substitution<'a> {
    pub fn new(session: &'a Session, runs: bool) -> Self {
        let entries = session.application.cache.entries();
        let (fingerprints, sources, rewritten, is_provisional) = Default::default();
        Self { session, entries, runs, fingerprints, sources, rewritten, is_provisional }
    }

    pub fn apply(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        if self.entries.is_empty() {
            return Ok(plan.clone());
        }
        if let Some((_, known)) = self.rewritten.get(&Arc::as_ptr(plan)) {
            return Ok(known.clone());
        }
        let key = self.fingerprints.of(plan);
        let rewritten = match self.source(key)? {
            Some(source) => scan(source, plan),
            None => self.apply_below(plan)?,
        };
        self.rewritten.insert(Arc::as_ptr(plan), (plan.clone(), rewritten.clone()));
        Ok(rewritten)
    }

    fn apply_below(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        self.fingerprints.of(plan);
        let shorter_unions = self.fingerprints.of_first_inputs(plan).into_iter().enumerate().rev();
        for (position, key) in shorter_unions.skip(1) {
            let Some(source) = self.source(key)? else { continue };
            let rest = plan.inputs[position + 2..].iter().map(|input| self.apply(input));
            let inputs = once(Ok(LogicalPlan::scan(source))).chain(rest).collect::<Result<_>>()?;
            return Ok(LogicalPlan::new(Operator::Union, inputs, plan.output.clone()));
        }
        map_children(plan, &mut |child| self.apply(child))
    }

    fn source(&mut self, key: Fingerprint) -> Result<Option<Arc<Source>>> {
        let Some(entry) = self.entries.get(&key).cloned() else { return Ok(None) };
        if let Some(known) = self.sources.get(&key) {
            return Ok(known.clone());
        }
        let source = recurse(|| self.read(&entry))?.map(|source| Arc::new(Source::Cached(source)));
        self.sources.insert(key, source.clone());
        Ok(source)
    }

    fn read(&mut self, entry: &Entry) -> Result<Option<CachedSource>> {
        let Some(retention) = entry.level.retention() else { return Ok(None) };
        let name = entry.name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
        let title: Arc<str> = format!("InMemoryRelation{name} ({})", entry.level).into();
        // Only a caller that may run queries has let go of the interpreter, and can wait.
        let mut state = if self.runs {
            Some(lock_unless_cancelled(&entry.state)?)
        } else {
            entry.state.try_lock()
        };
        match state.as_deref() {
            Some(State::TooLarge) => return Ok(None),
            Some(State::Computed(rows)) if let Some(source) = rows.source(title.clone()) => {
                return Ok(Some(source));
            }
            _ => {}
        }
        let Some(state) = state.as_deref_mut().filter(|_| self.runs) else {
            self.is_provisional = true;
            let (schema, (statistics, chunks)) = (entry.plan.schema(), Default::default());
            return Ok(Some(CachedSource { title, schema, partitions: 0, statistics, chunks }));
        };
        *state = State::Uncomputed;
        let plan = match entry.is_stale {
            true => self.session.list_again(&entry.plan, &mut Rewritten::new())?,
            false => entry.plan.clone(),
        };
        let job = Job::new(self.session, &self.apply_below(&plan)?)?;
        let store = self.session.application.blocks()?;
        let rows = Rows::compute(&job, &store, &Home::Store(retention))?;
        let source = rows.as_ref().and_then(|rows| rows.source(title));
        *state = rows.map_or(State::TooLarge, State::Computed);
        Ok(source)
    }
}

/// A scan with the output of `plan`, which may list a column twice where a scan may not.
pub(super) fn scan(source: Arc<Source>, plan: &LogicalPlan) -> PlanRef {
    let mut seen = HashSet::new();
    let firsts = plan.output.iter().cloned().enumerate().filter(|(_, it)| seen.insert(it.id));
    let (columns, output): (Vec<_>, Vec<_>) = firsts.unzip();
    let scan = LogicalPlan::new(Operator::Scan { source, columns }, Vec::new(), output);
    if scan.output.len() == plan.output.len() {
        return scan;
    }
    let exprs = plan.output.iter().map(Expr::column).collect();
    LogicalPlan::new(Operator::Project(exprs), vec![scan], plan.output.clone())
}
