//! Turns a lateral join into steps over its left rows, or else into a plain join.
//!
//! ```text
//! LateralJoin Inner                  Generate [col] of a
//! :- left [a]                  =>    +- left [a]
//! +- Generate [col] of a
//!    +- one row
//! ```

use firesteel_plan::generator::Generator;
use firesteel_plan::logical::{JoinKind, Operator, PlanRef};
use firesteel_plan::{Attribute, Expr};
use firesteel_types::{Result, recurse};

use super::{Decorrelated, decorrelate};
use crate::build::python::passing;
use crate::optimizer::expressions::ids;
use crate::optimizer::operators::{extend, filter, join, paired, sides};
use crate::optimizer::shared::Subplans;

pub fn rewrite(
    plan: &PlanRef,
    kind: JoinKind,
    on: Vec<Expr>,
    subplans: &mut Subplans,
) -> Result<PlanRef> {
    let [left, right] = sides(plan)?;
    let steps = match kind {
        JoinKind::Inner => for_each_row(left, right).map(|rows| filter(rows, on.clone())),
        // Spark drops the rows that a lone generator makes nothing of, unless there is an ON.
        _ if on.is_empty() && is_lone_generator(right) => for_each_row(left, right),
        _ if on.iter().all(|term| *term == Expr::boolean(true)) => keeping_each_row(left, right),
        _ => None,
    };
    if let Some(steps) = steps {
        return Ok(steps);
    }
    let Decorrelated { outer, inner, condition } = decorrelate(left.clone(), right, subplans)?;
    Ok(join(kind, outer, inner, [condition, on].concat()))
}

/// `right`'s steps over `left`, if they start from a single row and treat each row by itself.
fn for_each_row(left: &PlanRef, right: &PlanRef) -> Option<PlanRef> {
    let below = || recurse(|| for_each_row(left, right.inputs.first()?));
    match &right.operator {
        Operator::Values(rows) if rows.len() == 1 => Some(add(left.clone(), &rows[0], right)),
        Operator::Project(exprs) => Some(add(below()?, exprs, right)),
        Operator::Filter(condition) => Some(filter(below()?, vec![condition.clone()])),
        Operator::Generate(generator) => Some(generator.clone().over(below()?, &right.output)),
        Operator::Python(_) => passing(right, below()?, |passed| [passed, &left.output].concat()),
        _ => None,
    }
}

/// As [`for_each_row`] for a left join, if `right` is one row or the columns of one generator.
fn keeping_each_row(left: &PlanRef, right: &PlanRef) -> Option<PlanRef> {
    if is_computed_row(right) {
        return for_each_row(left, right);
    }
    let input = right.inputs.first()?;
    match &right.operator {
        Operator::Project(exprs) => {
            let read = exprs.iter().map(|expr| {
                let column = input.output.iter().find(|own| Some(own.id) == expr.as_column())?;
                Some(Expr::column(&column.as_nullable()))
            });
            let read = read.collect::<Option<Vec<_>>>()?;
            Some(add(recurse(|| keeping_each_row(left, input))?, &read, right))
        }
        Operator::Generate(generator) if is_computed_row(input) && input.output.is_empty() => {
            let padded: Vec<_> = right.output.iter().map(|own| own.as_nullable()).collect();
            Some(Generator { outer: true, ..generator.clone() }.over(left.clone(), &padded))
        }
        _ => None,
    }
}

fn under_projections(mut plan: &PlanRef) -> &PlanRef {
    while let (Operator::Project(_), [input]) = (&plan.operator, plan.inputs.as_slice()) {
        plan = input;
    }
    plan
}

fn is_computed_row(plan: &PlanRef) -> bool {
    matches!(&under_projections(plan).operator, Operator::Values(rows) if rows.len() == 1)
}

fn is_lone_generator(plan: &PlanRef) -> bool {
    let plan = under_projections(plan);
    matches!(plan.operator, Operator::Generate(_) | Operator::Python(_))
        && plan.inputs.iter().all(is_computed_row)
}

/// `rows` with those of `step`'s columns that it lacks, which `exprs` compute.
fn add(rows: PlanRef, exprs: &[Expr], step: &PlanRef) -> PlanRef {
    let present = ids(&rows.output);
    let added = paired(exprs, &step.output).filter(|(_, column)| !present.contains(&column.id));
    let loosened = |(expr, column): (Expr, Attribute)| match expr.nullable {
        true => (expr, column.as_nullable()),
        false => (expr, column),
    };
    extend(rows, added.map(loosened))
}
