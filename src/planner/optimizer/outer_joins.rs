//! Makes an outer join inner where nothing above it keeps a padded row.
//!
//! ```text
//! Filter (b > 0)                 Filter (b > 0)
//! +- Join Left             =>    +- Join Inner
//!    :- left [a]                    :- left [a]
//!    +- right [b]                   +- right [b]
//! ```

use firesteel_functions::lookup;
use firesteel_plan::logical::{JoinKind, Operator, PlanRef};
use firesteel_plan::{ColumnSet, Expr, ExprKind};
use firesteel_types::{Result, recurse};

use super::expressions::conjuncts;
use super::operators::{is_deterministic, join, join_like, map_inputs, sides};

/// Swaps the sides of a right join, so that no other rule meets one.
pub fn mirror(plan: PlanRef) -> Result<PlanRef> {
    let Operator::Join { kind: JoinKind::Right, condition } = &plan.operator else {
        return Ok(plan);
    };
    let [left, right] = sides(&plan)?.clone();
    Ok(join(JoinKind::Left, right, left, conjuncts(condition)))
}

pub fn strengthen(plan: &PlanRef) -> Result<PlanRef> {
    below(plan, ColumnSet::default())
}

/// The operators above drop every row in which one of the `rejected` columns is null.
fn below(plan: &PlanRef, mut rejected: ColumnSet) -> Result<PlanRef> {
    if !is_deterministic(plan) {
        rejected.clear();
    }
    match &plan.operator {
        Operator::Filter(condition) => add_rejected(condition, &mut rejected),
        Operator::Project(exprs) | Operator::Aggregate { keys: exprs, .. } => {
            let above = std::mem::take(&mut rejected);
            let outputs = exprs.iter().zip(plan.output.iter());
            for (expr, _) in outputs.filter(|(_, column)| above.contains(&column.id)) {
                add_null_sources(expr, &mut rejected);
            }
        }
        Operator::Join { kind, condition } => return below_join(plan, *kind, condition, rejected),
        Operator::Sort { .. } => {}
        _ => rejected.clear(),
    }
    map_inputs(plan, |input| below(input, std::mem::take(&mut rejected)))
}

fn below_join(
    plan: &PlanRef,
    kind: JoinKind,
    condition: &Option<Expr>,
    above: ColumnSet,
) -> Result<PlanRef> {
    let [left, right] = sides(plan)?;
    let rejects = |side: &PlanRef| side.output.iter().any(|column| above.contains(&column.id));
    let (stronger, left, right) = match (kind, rejects(left), rejects(right)) {
        (JoinKind::Full, true, true) | (JoinKind::Left, _, true) => (JoinKind::Inner, left, right),
        (JoinKind::Full, true, false) => (JoinKind::Left, left, right),
        (JoinKind::Full, false, true) => (JoinKind::Left, right, left),
        _ => (kind, left, right),
    };
    let mut matched = above.clone();
    condition.iter().for_each(|condition| add_rejected(condition, &mut matched));
    let (for_left, for_right) = match stronger {
        JoinKind::Inner | JoinKind::Semi => (matched.clone(), matched),
        JoinKind::Full => (ColumnSet::default(), ColumnSet::default()),
        _ => (above, matched),
    };
    let left = recurse(|| below(left, for_left))?;
    let right = recurse(|| below(right, for_right))?;
    Ok(match stronger == kind {
        true => join_like(plan, left, right, conjuncts(condition)),
        false => join(stronger, left, right, conjuncts(condition)),
    })
}

/// Adds the columns that keep `predicate` from holding when they are null.
pub fn add_rejected(predicate: &Expr, rejected: &mut ColumnSet) {
    recurse(|| match (&predicate.kind, predicate.as_call()) {
        (ExprKind::And, _) => {
            predicate.arguments.iter().for_each(|term| add_rejected(term, rejected))
        }
        (ExprKind::Or, _) => {
            let branches = predicate.arguments.iter().map(|branch| {
                let mut columns = ColumnSet::default();
                add_rejected(branch, &mut columns);
                columns
            });
            rejected.extend(branches.reduce(|all, branch| &all & &branch).into_iter().flatten());
        }
        (_, Some(("isnotnull", [value]))) => add_null_sources(value, rejected),
        _ => add_null_sources(predicate, rejected),
    });
}

/// Adds the columns that make `expr` null when they are.
fn add_null_sources(expr: &Expr, sources: &mut ColumnSet) {
    sources.extend(expr.as_column());
    let strict_arguments = match (&expr.kind, expr.as_call()) {
        (_, Some(("in", _))) | (ExprKind::Cast { .. }, _) => 1,
        (_, Some((name, _))) if lookup(name).is_some_and(|function| function.strict) => usize::MAX,
        _ => 0,
    };
    let arguments = expr.arguments.iter().take(strict_arguments);
    recurse(|| arguments.for_each(|argument| add_null_sources(argument, sources)));
}
