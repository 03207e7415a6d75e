//! Lateral joins, whose right side is computed for each row of the left.

use std::sync::Arc;

use firesteel_plan::Expr;
use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Expression, JoinCriteria, JoinKind, Relation};
use firesteel_types::{Error, Result, recurse};

use super::Context;
use super::scope::{Clause, Scope};
use super::subquery::outer_columns;
use crate::optimizer::operators::select;

const AWAITED: &str = "outerReference";

/// Whether analysis failed on a `Column.outer()`, which an enclosing query may yet provide.
pub fn awaits_outer_query(error: &Error) -> bool {
    error.parameters().iter().any(|(name, _)| *name == AWAITED)
}

impl Context<'_> {
    pub(super) fn lateral_join(
        self,
        left: &Arc<Analyzed>,
        right: &Relation,
        kind: JoinKind,
        condition: Option<&Expression>,
    ) -> Result<Analyzed> {
        let scope = Scope::new(self, left, Clause::Join);
        let right = recurse(|| Context { outer: Some(&scope), ..self }.relation(right))?;
        scope.forbid_aggregates("LateralJoin")?;
        scope.check_correlation(&right.plan)?;
        let criteria = condition.cloned().map_or(JoinCriteria::None, JoinCriteria::On);
        let mut joined = self.join(left, &right, kind, &criteria)?;
        // The right side may read hidden columns of the left.
        let read = outer_columns(&right.plan);
        let hidden = left.hidden.iter().map(|(own, _)| own.id).filter(|id| read.contains(id));
        let plan = self.pass_up(&joined.plan, &Vec::from_iter(hidden))?.0;
        joined.plan = made_lateral(&select(plan, &joined.plan.output))?;
        Ok(joined)
    }
}

impl Scope<'_> {
    pub fn outer_reference(&self, column: &Expression) -> Result<Expr> {
        self.resolve(column).map_err(|error| error.with(AWAITED, super::spell(column)))
    }
}

fn made_lateral(plan: &PlanRef) -> Result<PlanRef> {
    let Operator::Join { kind, condition } = plan.operator.clone() else {
        return plan.map_inputs(made_lateral);
    };
    let operator = Operator::LateralJoin { kind, condition };
    Ok(LogicalPlan::new(operator, plan.inputs.clone(), plan.output.clone()))
}
