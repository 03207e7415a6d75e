//! Turns subqueries into joins.
//!
//! ```text
//! Filter ExistsSubquery()                  Join Semi on (b = a)
//! :- outer [a]                       =>    :- outer [a]
//! +- Filter ((b = a) AND (c > 0))          +- Filter (c > 0)
//!    +- inner [b, c]                          +- inner [b, c]
//! ```
//!
//! What a subquery reads of the outer row must become the join's condition. [`pull_up`] does that
//! for the usual shapes, and [`dependent_join`] for any other. [`scalar`] and [`membership`] then
//! choose the joins that give a value or a truth value. Inner subqueries go first, so the one at
//! hand contains no other.

mod dependent_join;
mod lateral;
mod limits;
mod membership;
pub mod negation;
mod pull_up;
mod scalar;

use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_plan::{ColumnSet, Expr, ExprKind, Subquery, SubqueryKind};
use firesteel_types::{Error, Result, Value};

use self::negation::map_subqueries;
use super::expressions::{
    all_of, any_of, conjuncts, has_subquery, ids, is_movable, null, reads_any,
};
use super::operators::{copy, filter, input, join, sides, with_operator};
use super::shared::Subplans;
use crate::analyzer::outer_columns;

/// Rewrites the subqueries in one operator's expressions. Later ones negate the `negated` columns.
pub fn rewrite(plan: PlanRef, negated: &ColumnSet, subplans: &mut Subplans) -> Result<PlanRef> {
    if let Operator::LateralJoin { kind, condition } = &plan.operator {
        let joined = lateral::rewrite(&plan, *kind, conjuncts(condition), subplans)?;
        return rewrite(joined, negated, subplans);
    }
    if !plan.operator.expressions().into_iter().any(has_subquery) {
        return Ok(plan);
    }
    match &plan.operator {
        Operator::Filter(condition) => {
            rewrite_filter(input(&plan)?.clone(), condition.conjuncts(), subplans)
        }
        Operator::Join { kind: JoinKind::Inner, condition } => {
            let [left, right] = sides(&plan)?.clone();
            let product = join(JoinKind::Inner, left, right, Vec::new());
            rewrite_filter(product, conjuncts(condition), subplans)
        }
        _ => rewrite_values(&plan, negated, subplans),
    }
}

fn rewrite_filter(input: PlanRef, terms: Vec<Expr>, subplans: &mut Subplans) -> Result<PlanRef> {
    // Plain terms go first where they may, so that subqueries are asked about fewer rows.
    let (mut early, mut late) = (Vec::new(), Vec::new());
    for term in terms {
        let is_early = !has_subquery(&term) && (late.is_empty() || is_movable(&term));
        if is_early { &mut early } else { &mut late }.push(term);
    }
    let mut outer = filter(input, early);
    for term in late {
        let (test, wanted) = match term.as_call() {
            Some(("not", [test])) => (test, false),
            _ => (&term, true),
        };
        match &test.kind {
            ExprKind::Subquery(subquery) if subquery.kind != SubqueryKind::Scalar => {
                let values = test.map_arguments(|value| value_of(value, &mut outer, subplans))?;
                let plan = copy(&subquery.plan)?;
                outer = membership::keep(outer, &values.arguments, &plan, wanted, subplans)?;
            }
            _ => {
                let term = value_of(&term, &mut outer, subplans)?;
                outer = filter(outer, vec![term]);
            }
        }
    }
    Ok(outer)
}

/// Joins each subquery to the input that it reads.
fn rewrite_values(plan: &PlanRef, negated: &ColumnSet, subplans: &mut Subplans) -> Result<PlanRef> {
    let mut inputs = plan.inputs.clone();
    let mut operator = plan.operator.clone();
    for (position, slot) in operator.expressions_mut().into_iter().enumerate() {
        let stays_null = matches!(plan.operator, Operator::Project(_))
            && negated.contains(&plan.output[position].id);
        *slot = map_subqueries(slot, false, &mut |expr, subquery, negated| {
            let reads = |side: &PlanRef| {
                let columns = ids(&side.output);
                reads_any(expr, &columns) || is_correlated(&subquery.plan, &columns)
            };
            let outer = match inputs.as_mut_slice() {
                [only] => only,
                [left, right] if !reads(right) => left,
                [left, right] if !reads(left) => right,
                [] => return Err(Error::not_implemented("A subquery in VALUES")),
                _ => {
                    let feature = "A subquery that reads both sides of an outer, semi or anti join";
                    return Err(Error::not_implemented(feature));
                }
            };
            joined_value(expr, subquery, (!stays_null).then_some(negated), outer, subplans)
        })?;
    }
    Ok(with_operator(plan, operator, inputs))
}

/// `expr` without subqueries, which are joined to `outer` instead.
fn value_of(expr: &Expr, outer: &mut PlanRef, subplans: &mut Subplans) -> Result<Expr> {
    map_subqueries(expr, false, &mut |expr, subquery, negated| {
        joined_value(expr, subquery, Some(negated), outer, subplans)
    })
}

/// An undecided IN gives `unknown`, or null without it or for a literal null.
fn joined_value(
    expr: &Expr,
    subquery: &Subquery,
    unknown: Option<bool>,
    outer: &mut PlanRef,
    subplans: &mut Subplans,
) -> Result<Expr> {
    let mut add = |unknown: bool| -> Result<Expr> {
        // A rewrite such as BETWEEN may have put one subquery in several places.
        let plan = copy(&subquery.plan)?;
        let (joined, value) = match subquery.kind {
            SubqueryKind::Scalar => scalar::add(outer.clone(), &plan, subplans)?,
            _ => membership::add(outer.clone(), &expr.arguments, &plan, unknown, subplans)?,
        };
        *outer = joined;
        Ok(value)
    };
    let is_of_null =
        matches!(&expr.arguments[..], [value] if value.as_literal() == Some(&Value::Null));
    match unknown {
        Some(unknown) if !is_of_null => add(unknown),
        _ if subquery.kind != SubqueryKind::In || !expr.nullable => add(false),
        _ => Ok(any_of(vec![add(false)?, all_of(vec![add(true)?, null(&expr.data_type)])])),
    }
}

/// A subquery that no longer reads the outer row. Its rows for one outer row are those of `inner`
/// that pass `condition`.
struct Decorrelated {
    outer: PlanRef,
    /// Has the subquery's columns, and any that `condition` needs.
    inner: PlanRef,
    condition: Vec<Expr>,
}

fn decorrelate(
    outer: PlanRef,
    subquery: &PlanRef,
    subplans: &mut Subplans,
) -> Result<Decorrelated> {
    match pull_up::pull_up(subquery, &ids(&outer.output))? {
        Some((inner, condition)) => Ok(Decorrelated { outer, inner, condition }),
        None => dependent_join::rewrite(outer, subquery, subplans),
    }
}

/// Whether any operator of `plan` reads one of the `outer` columns.
fn is_correlated(plan: &PlanRef, outer: &ColumnSet) -> bool {
    !outer_columns(plan).is_disjoint(outer)
}

fn operator_reads(plan: &LogicalPlan, outer: &ColumnSet) -> bool {
    plan.operator.expressions().into_iter().any(|expr| reads_any(expr, outer))
}
