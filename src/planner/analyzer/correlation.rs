//! Where a subquery may stand, and where it may read the row of the query around it.
//!
//! These are Spark's limits, not the optimizer's, so a setting lifts them.

use firesteel_plan::logical::{JoinKind, Operator, PlanRef};
use firesteel_plan::{ColumnSet, Expr, ExprKind, SubqueryKind};
use firesteel_types::{Condition, ErrorClass, Result, recurse};

use super::conditions::{
    ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED, CORRELATED_REFERENCE,
    UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION, UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY,
    UNSUPPORTED_IN_EXISTS_SUBQUERY,
};
use super::scope::Scope;
use super::select::Item;
use super::subquery::{columns_read, outer_columns};
use crate::optimizer::expressions::{ids, reads_any};

const SCALAR_BESIDE_GROUPS: Condition = Condition::new(
    ErrorClass::Analysis,
    "SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION",
    "0A000",
);

fn check_operators(plan: &PlanRef, outer: &ColumnSet, is_reachable: bool) -> Result<()> {
    if matches!(plan.operator, Operator::Shared { .. }) {
        return Ok(());
    }
    if plan.operator.expressions().into_iter().any(|expr| reads_any(expr, outer)) {
        if !is_reachable {
            return Err(ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED.error(
                "A subquery cannot read the outer query under grouping sets, in a recursion, or \
                 on the side of an outer, semi or anti join that is not kept.",
            ));
        }
        let is_aggregate = |plan: &PlanRef| matches!(plan.operator, Operator::Aggregate { .. });
        let is_over_groups =
            matches!(plan.operator, Operator::Project(_)) && plan.inputs.iter().any(is_aggregate);
        if is_over_groups
            || is_aggregate(plan)
            || matches!(plan.operator, Operator::Sort { .. } | Operator::Window(_))
        {
            return Err(CORRELATED_REFERENCE.error(
                "A subquery cannot read the outer query in an aggregation, a window or a sort.",
            ));
        }
    }
    plan.inputs.iter().enumerate().try_for_each(|(side, input)| {
        let passes = match plan.operator {
            Operator::Join { kind: JoinKind::Inner, .. } => true,
            Operator::Join { kind: JoinKind::Right, .. } => side == 1,
            Operator::Join { kind: JoinKind::Full, .. } => false,
            Operator::Join { .. } => side == 0,
            Operator::Expand(_) | Operator::Recursion(_) => false,
            _ => true,
        };
        recurse(|| check_operators(input, outer, is_reachable && passes))
    })
}

impl Scope<'_> {
    pub fn limits_subqueries(&self) -> bool {
        self.context.analyzer.catalog.limits_subqueries()
    }

    /// For a `subquery` that may read this scope's columns.
    pub fn check_correlation(&self, subquery: &PlanRef) -> Result<()> {
        if !self.limits_subqueries() {
            return Ok(());
        }
        check_operators(subquery, &outer_columns(subquery), true)
    }

    /// Calls `check` with each subquery that `expr` holds.
    fn check_each(
        &self,
        expr: &Expr,
        check: impl Fn(&Expr, SubqueryKind) -> Result<()>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        expr.any(&mut |node| {
            if let ExprKind::Subquery(subquery) = &node.kind
                && self.limits_subqueries()
            {
                outcome = check(node, subquery.kind);
            }
            outcome.is_err()
        });
        outcome
    }

    fn is_correlated_scalar(&self, node: &Expr) -> bool {
        self.notes.borrow().correlated_scalars.iter().any(|own| own.kind == node.kind)
    }

    fn refuse_correlated_scalar(&self, node: &Expr, place: &str) -> Result<()> {
        if !self.is_correlated_scalar(node) {
            return Ok(());
        }
        Err(UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY
            .error(format!("A correlated scalar subquery cannot be in {place}. Select it first.")))
    }

    /// For a `place` that takes no subquery but an uncorrelated scalar one.
    pub fn check_plain_subqueries(&self, expr: &Expr, place: &str) -> Result<()> {
        self.check_each(expr, |node, kind| match kind {
            SubqueryKind::Scalar => self.refuse_correlated_scalar(node, place),
            _ => Err(UNSUPPORTED_IN_EXISTS_SUBQUERY
                .error(format!("An IN or EXISTS subquery cannot be in {place}. Select it first."))),
        })
    }

    /// For the `condition` of a join whose left side is `left`, and whose columns this scope has.
    pub fn check_join_subqueries(&self, condition: &Expr, left: &PlanRef) -> Result<()> {
        self.check_each(condition, |node, _| {
            self.refuse_correlated_scalar(node, "a join's condition")?;
            let (read, left) = (columns_read(node), ids(&left.output));
            let is_right = |id| !left.contains(id) && self.input.position_of(*id).is_some();
            if read.is_disjoint(&left) || !read.iter().any(is_right) {
                return Ok(());
            }
            Err(UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION
                .error("A subquery in a join's condition can read only one side of the join."))
        })
    }

    /// For `items` whose keys and aggregates have been lifted out.
    pub fn check_subqueries_over_groups(&self, items: &[Item]) -> Result<()> {
        let check = |node: &Expr, _| match self.is_correlated_scalar(node) {
            true => Err(SCALAR_BESIDE_GROUPS.error(
                "A correlated scalar subquery beside groups must be a key, or be aggregated.",
            )),
            false => Ok(()),
        };
        items.iter().try_for_each(|item| self.check_each(&item.expr, check))
    }
}
