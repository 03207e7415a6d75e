//! Narrows a shared subplan to the keys that its readers' joins look for.
//!
//! A runtime filter stops at a shared subplan, since its other readers need other rows. If each
//! reader joins it to a small build side, all those keys together can filter it.
//!
//! ```text
//! Union                                Union
//! :- Join Inner on (k = a)             :- Join Inner on (k = a)
//! :  :- Shared 1 [k]                   :  :- Shared 1 [k]
//! :  :  +- large                       :  :  +- Join Semi on (k = key)
//! :  +- small [a]                =>    :  :     :- large
//! +- Join Inner on (k = b)             :  :     +- Union [key] of Shared 2 and Shared 3
//!    :- Shared 1 [k]                   :  +- Shared 2 of small [a]
//!    +- tiny [b]                       +- Join Inner on (k = b)
//!                                         :- Shared 1 [k]
//!                                         +- Shared 3 of tiny [b]
//! ```

use std::sync::Arc;

use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_plan::{ColumnId, Expr};
use firesteel_types::Result;
use foldhash::{HashMap, HashSet};

use super::estimate::{Estimator, FEW_ROWS};
use super::expressions::{Equality, attribute_for, conjuncts, equated_columns, predicate};
use super::join_order::builds_left;
use super::operators::{
    input, is_deterministic, join, map_inputs, select, sides, visit, with_inputs,
};
use super::shared::{Uses, rename};

/// The subplan must work on this many rows for each key, as the keys are kept and joined twice.
const WORK_PER_KEY: f64 = 24.0;

/// Each subplan that is narrowed takes a pass over the plan.
const MOST_NARROWED: usize = 4;
const MOST_READERS: usize = 16;
/// How many operators are looked at for the origin of a reader's keys.
const LONGEST_SEARCH: usize = 128;

/// A join that drops the rows of a shared subplan whose column is not among its build side's.
struct Reader {
    join: PlanRef,
    build_at: usize,
    /// The positions of a key among the subplan's columns and among the build side's.
    column: usize,
    key: usize,
    /// The key as the probe side has it.
    probed: ColumnId,
}

#[derive(Default)]
struct Subplan {
    uses: usize,
    rows: Option<PlanRef>,
    readers: Vec<Reader>,
}

pub fn rewrite(mut plan: PlanRef, estimator: &mut Estimator) -> Result<PlanRef> {
    let mut done = HashSet::default();
    while done.len() < MOST_NARROWED {
        let mut chosen = None;
        for (id, mut subplan) in subplans(&plan, estimator)? {
            if !done.contains(&id)
                && subplan.keep_needed_readers()
                && pays(id, &subplan, estimator)?
            {
                chosen = Some((id, subplan));
                break;
            }
        }
        let Some((id, Subplan { rows: Some(rows), readers, .. })) = chosen else { break };
        done.insert(id);
        plan = Narrowing::new(id, &rows, &readers).apply(&plan)?;
    }
    Ok(plan)
}

/// The shared subplans, in the order of their first uses.
fn subplans(plan: &PlanRef, estimator: &mut Estimator) -> Result<Vec<(u64, Subplan)>> {
    let (mut order, mut joins) = (Vec::new(), Vec::new());
    let mut found = HashMap::<u64, Subplan>::default();
    visit(plan, &mut |plan| match plan.operator {
        Operator::Shared { id } => {
            let subplan = found.entry(id).or_default();
            subplan.uses += 1;
            subplan.rows = plan.inputs.first().cloned();
            order.push(id);
            subplan.uses == 1
        }
        Operator::Join { .. } => {
            joins.push(plan.clone());
            true
        }
        _ => true,
    });
    for join in joins.iter().filter(|_| !order.is_empty()) {
        if let Some((id, reader)) = reader(join, estimator)? {
            found.entry(id).or_default().readers.push(reader);
        }
    }
    Ok(order.into_iter().filter_map(|id| found.remove_entry(&id)).collect())
}

fn reader(join: &PlanRef, estimator: &mut Estimator) -> Result<Option<(u64, Reader)>> {
    let Operator::Join { kind, condition } = &join.operator else { return Ok(None) };
    let [left, right] = sides(join)?;
    let is_turned = builds_left(*kind, estimator.of(left)?.rows, estimator.of(right)?.rows);
    let (probe, build, build_at) = match (kind, is_turned) {
        (JoinKind::Inner | JoinKind::Semi, false) => (left, right, 1),
        (JoinKind::Left | JoinKind::Semi | JoinKind::Anti, true) => (right, left, 0),
        _ => return Ok(None),
    };
    let (keys, _) = Equality::split(conjuncts(condition), &probe.output);
    Ok(keys.iter().filter(|key| !key.null_safe && is_deterministic(join)).find_map(|key| {
        let probed = key.left.as_column()?;
        let (id, column) = shared_column(probe, probed)?;
        let is_alike = key.left.data_type == key.right.data_type;
        let key = position(build, key.right.as_column().filter(|_| is_alike)?)?;
        Some((id, Reader { join: join.clone(), build_at, column, key, probed }))
    }))
}

fn position(plan: &PlanRef, column: ColumnId) -> Option<usize> {
    plan.output.iter().position(|own| own.id == column)
}

/// The shared subplan whose rows `plan` merely filters and projects, and where it has `column`.
fn shared_column(mut plan: &PlanRef, mut column: ColumnId) -> Option<(u64, usize)> {
    loop {
        match &plan.operator {
            Operator::Shared { id } => return Some((*id, position(plan, column)?)),
            _ if !is_deterministic(plan) => return None,
            Operator::Project(exprs) => column = exprs[position(plan, column)?].as_column()?,
            Operator::Filter(_) => {}
            _ => return None,
        }
        plan = plan.inputs.first()?;
    }
}

impl Subplan {
    /// Says whether every use is a reader of the same column. If so, it leaves out the readers
    /// whose keys have all come through another's join.
    fn keep_needed_readers(&mut self) -> bool {
        let is_alike = self.readers.windows(2).all(|pair| pair[0].column == pair[1].column);
        if self.readers.len() < self.uses || self.uses > MOST_READERS || !is_alike {
            return false;
        }
        let is_needed = |reader: &Reader| {
            let build = &reader.join.inputs[reader.build_at];
            !self.has_matched(build, build.output[reader.key].id, &mut { LONGEST_SEARCH })
        };
        let mut needed = Vec::from_iter(self.readers.iter().map(is_needed)).into_iter();
        self.readers.retain(|_| needed.next() == Some(true));
        true
    }

    /// Whether each value of `column` in `plan` is among the keys of some reader below.
    fn has_matched(&self, plan: &PlanRef, column: ColumnId, steps: &mut usize) -> bool {
        let Some(at) = position(plan, column).filter(|_| *steps > 0) else { return false };
        *steps -= 1;
        let mut columns = vec![column];
        match &plan.operator {
            Operator::Filter(_) => {}
            Operator::Project(exprs) => columns = Vec::from_iter(exprs[at].as_column()),
            Operator::Shared { .. } => columns = vec![plan.inputs[0].output[at].id],
            Operator::Join { kind: JoinKind::Inner | JoinKind::Semi, condition } => {
                for pair in conjuncts(condition).iter().filter_map(equated_columns) {
                    if pair.iter().any(|side| side.as_column() == Some(column)) {
                        columns.extend(pair.iter().filter_map(|side| side.as_column()));
                    }
                }
                let is_here =
                    |own: &Reader| Arc::ptr_eq(&own.join, plan) && columns.contains(&own.probed);
                if self.readers.iter().any(is_here) {
                    return true;
                }
            }
            _ => return false,
        }
        let mut below = plan.inputs.iter().flat_map(|own| columns.iter().map(move |id| (own, *id)));
        below.any(|(input, column)| self.has_matched(input, column, steps))
    }
}

fn pays(id: u64, subplan: &Subplan, estimator: &mut Estimator) -> Result<bool> {
    let Some(rows) = &subplan.rows else { return Ok(false) };
    let (mut keys, mut is_circular, mut seen) = (0.0, false, HashSet::default());
    for reader in &subplan.readers {
        let build = &reader.join.inputs[reader.build_at];
        keys += estimator.of(build)?.rows;
        visit(build, &mut |plan| match plan.operator {
            Operator::Shared { id: other } => {
                is_circular |= other == id;
                seen.insert(other)
            }
            // A recursive step's rows are not the same each time.
            Operator::Recursion(_) => {
                is_circular = true;
                false
            }
            _ => true,
        });
    }
    let estimate = estimator.of(rows)?;
    Ok(!is_circular
        && !builds_left(JoinKind::Semi, estimate.rows, keys)
        && estimate.work > (keys * WORK_PER_KEY).max(FEW_ROWS))
}

struct Narrowing {
    /// The input of each shared subplan that has been rewritten.
    shared: HashMap<u64, PlanRef>,
    /// The new build side of each reader's join.
    builds: HashMap<*const LogicalPlan, (usize, PlanRef)>,
}

impl Narrowing {
    fn new(id: u64, rows: &PlanRef, readers: &[Reader]) -> Self {
        let column = Expr::column(&rows.output[readers[0].column]);
        let (mut builds, mut keys) = (HashMap::default(), Vec::new());
        for Reader { join, build_at, key, .. } in readers {
            let build = &join.inputs[*build_at];
            let uses = Uses::of(build.clone(), 2);
            let other = uses.another();
            keys.push(select(other.clone(), &other.output[*key..=*key]));
            builds.insert(Arc::as_ptr(join), (*build_at, rename(uses.another(), build)));
        }
        let key = attribute_for("key", &column).as_nullable();
        let is_wanted = predicate("=", [column, Expr::column(&key)]);
        let keys = LogicalPlan::new(Operator::Union, keys, [key]);
        let narrowed = join(JoinKind::Semi, rows.clone(), keys, vec![is_wanted]);
        Self { shared: HashMap::from_iter([(id, narrowed)]), builds }
    }

    fn apply(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        if let Operator::Shared { id } = plan.operator {
            let rows = match self.shared.get(&id) {
                Some(rows) => rows.clone(),
                None => self.apply(input(plan)?)?,
            };
            self.shared.insert(id, rows.clone());
            return Ok(with_inputs(plan, vec![rows]));
        }
        let rewritten = map_inputs(plan, |input| self.apply(input))?;
        let Some((at, build)) = self.builds.get(&Arc::as_ptr(plan)) else { return Ok(rewritten) };
        let mut inputs = rewritten.inputs.clone();
        inputs[*at] = build.clone();
        Ok(with_inputs(plan, inputs))
    }
}
