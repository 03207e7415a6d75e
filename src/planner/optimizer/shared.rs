//! Decides which shared subplans are computed once, and narrows those to what their uses need.
//!
//! ```text
//! Join                                   Join
//! :- Filter (year = 1)                   :- Filter (year = 1)
//! :  +- Shared 1 [year, x, y]            :  +- Shared 1 [year, x]
//! :     +- Aggregate ...           =>    :     +- Filter ((year = 1) OR (year = 2))
//! +- Filter (year = 2)                   :        +- Aggregate ...
//!    +- Shared 1 [year, x, y]            +- Filter (year = 2)
//!                                           +- Shared 1 [year, x]
//! ```
//!
//! A subplan is inlined if it is used once, is little more than a scan, or reads an enclosing
//! query. The others are taken out of the tree while the rules run, so that each is rewritten once
//! however deeply they nest. Meanwhile a `Shared` operator has no input.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{Attribute, ColumnSet, Expr};
use firesteel_types::{Error, Result};
use foldhash::HashMap;

use super::estimate::{Estimator, FEW_ROWS};
use super::expressions::{all_of, any_of, is_movable, references, renaming, substitute_all};
use super::operators::{
    copy, filter, input, is_deterministic, map_children, project, select, transform, twin, visit,
};
use super::shared_unions;
use super::simplify::simplify;
use super::survey::{Identity, Survey};
use crate::analyzer::outer_columns;

type Rule<'a> = dyn FnMut(PlanRef, &mut Subplans) -> Result<PlanRef> + 'a;

#[derive(Default)]
pub struct Subplans {
    /// Indexed by the id of their `Shared` operators. Each uses only earlier ones.
    computed_once: Vec<Subplan>,
    /// What to copy for each further use.
    models: HashMap<Identity, PlanRef>,
}

struct Subplan {
    plan: PlanRef,
    /// For each column, whether some use reads it.
    needed: Vec<bool>,
    /// For each use, what it asks of a row. Empty if the query has no predicates to push.
    conditions: Vec<Expr>,
}

impl Subplans {
    /// Takes the shared subplans out of `plan`, and applies `rule` to every other operator,
    /// children first.
    pub fn detach(&mut self, plan: &PlanRef, survey: &Survey, rule: &mut Rule) -> Result<PlanRef> {
        let identity = survey.repeated(plan);
        if let Some(model) = identity.and_then(|identity| self.models.get(&identity)) {
            return Ok(rename(copy(model)?, plan));
        }
        let mut rewritten = map_children(plan, &mut |child| self.detach(child, survey, rule))?;
        rewritten = match rewritten.operator {
            Operator::Shared { .. } => rename(input(&rewritten)?.clone(), plan),
            _ => rule(rewritten, self)?,
        };
        if let Some(identity) = identity {
            rewritten = shared_unions::share(rewritten, self)?;
            self.models.insert(identity, rewritten.clone());
        }
        Ok(rewritten)
    }

    /// A plan with `plan`'s output, whose [copies](copy) repeat no work worth saving.
    pub fn share(&mut self, plan: PlanRef) -> PlanRef {
        if is_trivial(&plan) || !outer_columns(&plan).is_empty() {
            return plan;
        }
        self.share_always(plan)
    }

    pub fn is_empty(&self) -> bool {
        self.computed_once.is_empty()
    }

    /// As [`share`](Self::share), for a plan that is known to be worth it.
    pub fn share_always(&mut self, plan: PlanRef) -> PlanRef {
        let id = self.computed_once.len() as u64;
        let columns: Vec<_> = plan.output.iter().map(twin).collect();
        let (output, needed) = (plan.output.clone(), vec![false; columns.len()]);
        self.computed_once.push(Subplan { plan, needed, conditions: Vec::new() });
        let exprs = references(&columns);
        project(LogicalPlan::new(Operator::Shared { id }, Vec::new(), columns), exprs, output)
    }

    /// Notes that a use keeps only the rows that pass `predicates`.
    pub fn ask_for_rows(
        &mut self,
        id: u64,
        output: &[Attribute],
        predicates: &[Expr],
    ) -> Result<()> {
        let subplan = self.subplan(id)?;
        let movable: Vec<_> = predicates.iter().filter(|term| is_movable(term)).cloned().collect();
        let renamed = substitute_all(&movable, &renaming(output, &subplan.plan.output))?;
        subplan.conditions.push(all_of(renamed));
        Ok(())
    }

    /// Notes that a use reads those of its columns that are `needed`.
    pub fn ask_for_columns(
        &mut self,
        id: u64,
        output: &[Attribute],
        needed: &ColumnSet,
    ) -> Result<()> {
        for (flag, column) in self.subplan(id)?.needed.iter_mut().zip(output) {
            *flag |= needed.contains(&column.id);
        }
        Ok(())
    }

    fn subplan(&mut self, id: u64) -> Result<&mut Subplan> {
        (self.computed_once.get_mut(id as usize))
            .ok_or_else(|| Error::internal("a shared subplan is used before it is defined"))
    }

    /// Narrows each subplan to what was asked of it, rewrites it, and puts it back under its uses.
    pub fn attach(
        mut self,
        root: PlanRef,
        rewrite: impl Fn(PlanRef, &mut Self) -> Result<PlanRef>,
    ) -> Result<PlanRef> {
        if self.computed_once.is_empty() {
            return Ok(root);
        }
        let mut narrowed = Vec::new();
        while let Some(mut subplan) = self.computed_once.pop() {
            let columns = subplan.needed_of(&subplan.plan.output);
            let mut plan = subplan.plan;
            if !subplan.conditions.is_empty() {
                let wanted = simplify(&any_of(std::mem::take(&mut subplan.conditions)))?;
                plan = filter(plan, wanted.conjuncts());
            }
            subplan.plan = select(rewrite(select(plan, &columns), &mut self)?, &columns);
            narrowed.push(subplan);
        }
        while let Some(mut subplan) = narrowed.pop() {
            subplan.plan = self.put_back(&subplan.plan)?;
            self.computed_once.push(subplan);
        }
        self.put_back(&root)
    }

    fn put_back(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        transform(plan, &mut |plan| {
            let Operator::Shared { id } = plan.operator else { return Ok(plan) };
            let subplan = self.subplan(id)?;
            let output = subplan.needed_of(&plan.output);
            Ok(LogicalPlan::new(Operator::Shared { id }, vec![subplan.plan.clone()], output))
        })
    }
}

impl Subplan {
    fn needed_of(&self, columns: &[Attribute]) -> Arc<[Attribute]> {
        let needed = columns.iter().zip(&self.needed).filter(|(_, needed)| **needed);
        needed.map(|(column, _)| column.clone()).collect()
    }
}

/// An id for a shared subplan, apart from those that are positions in [`Subplans`].
pub fn late_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1 << 32);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// The uses of a plan that a rule shares after the others have been [attached](Subplans::attach).
pub struct Uses {
    plan: PlanRef,
    id: Option<u64>,
}

impl Uses {
    pub fn of(plan: PlanRef, count: usize) -> Self {
        Self { plan, id: (count > 1).then(late_id) }
    }

    /// The plan's rows, with its columns by position.
    pub fn another(&self) -> PlanRef {
        let Some(id) = self.id else { return self.plan.clone() };
        let output = Vec::from_iter(self.plan.output.iter().map(twin));
        LogicalPlan::new(Operator::Shared { id }, vec![self.plan.clone()], output)
    }
}

/// The columns of `plan` under the ids that `user` gives them.
pub fn rename(plan: PlanRef, user: &LogicalPlan) -> PlanRef {
    let columns = references(&plan.output);
    project(plan, columns, user.output.clone())
}

/// A copy of a shared subplan, in the place of one `user`, if it is joins that give far more rows
/// than they read. They cost more to keep than to repeat, and a copy takes runtime filters.
pub fn inline_if_large(user: &PlanRef, estimator: &mut Estimator) -> Result<Option<PlanRef>> {
    const LEAST_GROWTH: f64 = 4.0;
    let (plan, mut scans, mut is_plain) = (input(user)?, Vec::new(), true);
    visit(plan, &mut |plan| {
        match plan.operator {
            Operator::Scan { .. } => scans.push(plan.clone()),
            Operator::Project(_) | Operator::Filter(_) | Operator::Join { .. } => {
                is_plain &= is_repeatable(plan);
            }
            _ => is_plain = false,
        }
        is_plain
    });
    let mut read = FEW_ROWS;
    for scan in &scans {
        read += estimator.of(scan)?.rows;
    }
    let is_large = is_plain && estimator.of(plan)?.rows > LEAST_GROWTH * read;
    is_large.then(|| Ok(rename(copy(plan)?, user))).transpose()
}

fn is_repeatable(plan: &LogicalPlan) -> bool {
    is_deterministic(plan) && !plan.operator.expressions().into_iter().any(Expr::calls_python)
}

/// Whether reading the source again costs less than keeping the rows would.
fn is_trivial(mut plan: &PlanRef) -> bool {
    while is_repeatable(plan) {
        match (&plan.operator, plan.inputs.as_slice()) {
            (_, []) => return true,
            (Operator::Project(_) | Operator::Filter(_), [input]) => plan = input,
            _ => break,
        }
    }
    false
}
