//! Passes a column that an earlier step dropped up to the filter or the sort that needs it.
//!
//! ```text
//!                            Project a
//! Filter b > 0               └ Filter b > 0
//! └ Project a         =>       └ Project a, b
//!   └ Scan a, b                  └ Scan a, b
//! ```

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::unresolved::Analyzed;
use firesteel_plan::{Attribute, ColumnId, Expr};
use firesteel_types::{Error, Result, recurse};

use super::Context;
use super::renumber::Renumbering;
use super::scope::Scope;
use crate::build;
use crate::optimizer::operators::{join, select};
use crate::optimizer::windows;

impl Scope<'_> {
    /// The input's plan, with every column that the clause has used from below its output. Those
    /// may get new ids on the way up, which `exprs` then read instead.
    pub fn supply_columns(&self, exprs: &mut [Expr]) -> Result<PlanRef> {
        let plan = self.lift_into_input(exprs)?;
        let plan = self.context.with_file_columns(&plan, &self.notes.borrow().file_columns)?;
        let mut missing = self.notes.borrow().missing.clone();
        missing.sort_unstable();
        missing.dedup();
        let (plan, passed) = self.context.pass_up(&plan, &missing)?;
        let moved = missing.into_iter().zip(passed).filter(|(old, new)| *old != new.id);
        let moved: Vec<_> = moved.map(|(old, new)| (old, new.id)).collect();
        if !moved.is_empty() {
            let mut renumbering = Renumbering::of(moved);
            for expr in exprs {
                *expr = renumbering.expr(expr)?;
            }
        }
        Ok(plan)
    }
}

impl Context<'_> {
    /// `plan`, which has the rows of `relation`, with its hidden columns in the output.
    pub(super) fn with_hidden_columns(
        self,
        plan: &PlanRef,
        relation: &Analyzed,
    ) -> Result<PlanRef> {
        let hidden: Vec<_> = relation.hidden.iter().map(|(attribute, _)| attribute.id).collect();
        Ok(self.pass_up(plan, &hidden)?.0)
    }

    /// `plan` with the `wanted` columns in its output, and what each of them is there.
    pub(super) fn pass_up(
        self,
        plan: &PlanRef,
        wanted: &[ColumnId],
    ) -> Result<(PlanRef, Vec<Attribute>)> {
        let present = |id: &ColumnId| plan.output.iter().find(|own| own.id == *id).cloned();
        let present: Vec<_> = wanted.iter().map(present).collect();
        let absent = wanted.iter().zip(&present).filter(|(_, present)| present.is_none());
        let absent: Vec<_> = absent.map(|(id, _)| *id).collect();
        let (plan, added) = match &plan.inputs[..] {
            _ if absent.is_empty() => (plan.clone(), Vec::new()),
            [input] => {
                let (input, added) = recurse(|| self.pass_up(input, &absent))?;
                self.pass_on(plan, input, added)?
            }
            [left, right]
                if let Operator::Join { kind, .. } | Operator::LateralJoin { kind, .. } =
                    plan.operator =>
            {
                let (of_right, of_left): (Vec<_>, Vec<_>) =
                    absent.iter().partition(|id| has_below(right, **id));
                let left = recurse(|| self.pass_up(left, &of_left))?.0;
                let right = recurse(|| self.pass_up(right, &of_right))?.0;
                let wider = join(kind, left, right, Vec::new());
                let find = |id: &ColumnId| wider.output.iter().find(|own| own.id == *id).cloned();
                let added: Vec<_> = absent.iter().filter_map(find).collect();
                let wider = LogicalPlan::new(
                    plan.operator.clone(),
                    wider.inputs.clone(),
                    wider.output.clone(),
                );
                (select(wider, &[&plan.output[..], &added].concat()), added)
            }
            _ => return Err(Error::internal("a resolved column is not in the plan below")),
        };
        let mut added = added.into_iter();
        Ok((plan, present.into_iter().filter_map(|own| own.or_else(|| added.next())).collect()))
    }

    /// `plan`'s operator over `input`, with that input's `added` columns after its own.
    fn pass_on(
        self,
        plan: &LogicalPlan,
        input: PlanRef,
        mut added: Vec<Attribute>,
    ) -> Result<(PlanRef, Vec<Attribute>)> {
        let mut operator = plan.operator.clone();
        match &mut operator {
            Operator::Window(window) => {
                let results = window.results(&plan.output);
                return Ok((windows::over(input, window.clone(), results), added));
            }
            Operator::Project(exprs) => exprs.extend(added.iter().map(Expr::column)),
            // Only the removal of duplicates is asked for a column that it lacks.
            Operator::Aggregate { aggregates, .. } => {
                for column in &mut added {
                    let first = vec![Expr::column(column)];
                    aggregates.push(build::aggregate("first", first, self.semantics())?.0);
                    column.id = ColumnId::fresh();
                }
            }
            Operator::Generate(generator) => {
                return Ok((generator.clone().over(input, &plan.output), added));
            }
            _ => return Ok((LogicalPlan::over(input, operator), added)),
        }
        let output: Vec<_> = plan.output.iter().chain(&added).cloned().collect();
        Ok((LogicalPlan::new(operator, vec![input], output), added))
    }
}

fn has_below(plan: &PlanRef, id: ColumnId) -> bool {
    plan.output.iter().any(|own| own.id == id)
        || recurse(|| plan.inputs.iter().any(|input| has_below(input, id)))
}
