//! Moves a limit towards the scans, and next to a sort, with which it becomes a top-N.
//!
//! ```text
//! Limit 5                        Project [(a + 1) AS b]
//! +- Project [(a + 1) AS b]  =>  +- Limit 5
//!    +- Sort [a]                    +- Sort [a]
//! ```
//!
//! The inputs of a union and the kept side of a left join get a limit of their own.

use firesteel_plan::Expr;
use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_plan::recursion::Recursion;
use firesteel_types::Result;

use super::operators::{input, map_inputs, no_rows};

pub fn rewrite(plan: PlanRef) -> Result<PlanRef> {
    match plan.operator {
        Operator::Limit { offset, count } => limit(input(&plan)?, offset, count),
        _ => Ok(plan),
    }
}

fn limit(plan: &PlanRef, offset: u64, count: Option<u64>) -> Result<PlanRef> {
    let rows_read = count.map(|count| count.saturating_add(offset));
    let limited = match &plan.operator {
        _ if count == Some(0) => return Ok(no_rows(&plan.output)),
        Operator::Project(exprs) if exprs.iter().all(Expr::is_deterministic) => {
            return map_inputs(plan, |input| limit(input, offset, count));
        }
        Operator::Limit { offset: skipped, count: kept } => {
            let left_over = kept.map(|kept| kept.saturating_sub(offset));
            let count = count.into_iter().chain(left_over).min();
            return limit(input(plan)?, skipped.saturating_add(offset), count);
        }
        &Operator::Recursion(Recursion::Loop { id, limits, wanted: None }) => {
            let operator = Operator::Recursion(Recursion::Loop { id, limits, wanted: rows_read });
            LogicalPlan::new(operator, plan.inputs.clone(), plan.output.clone())
        }
        Operator::Union if count.is_some() => map_inputs(plan, |input| limit(input, 0, rows_read))?,
        Operator::Join { kind: JoinKind::Left, .. } if count.is_some() => {
            let mut for_left = rows_read;
            map_inputs(plan, |side| match for_left.take() {
                Some(rows) => limit(side, 0, Some(rows)),
                None => Ok(side.clone()),
            })?
        }
        _ => plan.clone(),
    };
    Ok(LogicalPlan::over(limited, Operator::Limit { offset, count }))
}
