//! Shares each branch of a union by itself where constants tell them apart, so that a reader which
//! asks for some branches reads no others.
//!
//! ```text
//! Shared 1 [a, kind]                 Union [a, kind]
//! +- Union                           :- Project [a, 'x']
//!    :- Project [a, 'x']       =>    :  +- Shared 1 [a]
//!    +- Project [b, 'y']             +- Project [b, 'y']
//!                                       +- Shared 2 [b]
//! ```

use firesteel_plan::Expr;
use firesteel_plan::logical::{Operator, PlanRef};
use firesteel_types::Result;

use super::collapse_projections::collapse;
use super::expressions::references;
use super::operators::{map_inputs, project, twin};
use super::shared::Subplans;

/// Every reader gets a copy of the operators above the branches.
const MOST_OPERATORS: usize = 32;

/// As [`Subplans::share`].
pub fn share(plan: PlanRef, subplans: &mut Subplans) -> Result<PlanRef> {
    match leads_to_union(&plan) && has_constants(&plan, &mut { MOST_OPERATORS })? {
        true => share_branches(&plan, subplans),
        false => Ok(subplans.share(plan)),
    }
}

fn leads_to_union(mut plan: &PlanRef) -> bool {
    while let (Operator::Project(exprs), [input]) = (&plan.operator, plan.inputs.as_slice())
        && exprs.iter().all(|expr| expr.as_column().is_some())
    {
        plan = input;
    }
    matches!(plan.operator, Operator::Union)
}

/// Whether each branch has a constant column.
fn has_constants(plan: &PlanRef, room: &mut usize) -> Result<bool> {
    let Some(left) = room.checked_sub(1) else { return Ok(false) };
    *room = left;
    if leads_to_union(plan) {
        return plan.inputs.iter().try_fold(true, |all, own| Ok(all && has_constants(own, room)?));
    }
    let (exprs, _) = collapse(references(&plan.output), plan)?;
    Ok(exprs.iter().any(|expr| expr.as_literal().is_some()))
}

fn share_branches(plan: &PlanRef, subplans: &mut Subplans) -> Result<PlanRef> {
    if leads_to_union(plan) {
        return map_inputs(plan, |input| share_branches(input, subplans));
    }
    let (mut exprs, input) = collapse(references(&plan.output), plan)?;
    let (mut varying, mut columns) = (Vec::new(), Vec::new());
    for (expr, column) in exprs.iter_mut().zip(plan.output.iter().map(twin)) {
        if expr.as_literal().is_none() {
            varying.push(std::mem::replace(expr, Expr::column(&column)));
            columns.push(column);
        }
    }
    let shared = subplans.share(project(input.clone(), varying, columns));
    Ok(project(shared, exprs, plan.output.clone()))
}
