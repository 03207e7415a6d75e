//! Removes a sort whose order the operator above it does not keep, as Spark does.
//!
//! ```text
//! Aggregate [max(b)] by [a]        =>    Aggregate [max(b)] by [a]
//! +- Sort [b]                            +- Scan [a, b]
//!    +- Scan [a, b]
//! ```

use firesteel_plan::logical::{Operator, PlanRef};
use firesteel_types::{Result, recurse};

use super::operators::{input, is_deterministic, map_inputs};

/// The aggregates whose result does not depend on the order of rows.
const UNORDERED: &[&str] =
    &["count", "count_if", "sum", "avg", "min", "max", "bool_and", "bool_or"];

pub fn rewrite(plan: PlanRef) -> Result<PlanRef> {
    let ignores_order = match &plan.operator {
        Operator::Aggregate { aggregates, .. } => {
            aggregates.iter().all(|call| UNORDERED.contains(&&*call.function))
        }
        Operator::Sort { global, .. } => *global,
        Operator::Join { .. } => true,
        _ => false,
    };
    if ignores_order && is_deterministic(&plan) { map_inputs(&plan, unsorted) } else { Ok(plan) }
}

fn unsorted(plan: &PlanRef) -> Result<PlanRef> {
    match plan.operator {
        Operator::Sort { .. } => recurse(|| unsorted(input(plan)?)),
        Operator::Project(_) | Operator::Filter(_) if is_deterministic(plan) => {
            map_inputs(plan, unsorted)
        }
        _ => Ok(plan.clone()),
    }
}
