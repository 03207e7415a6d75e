//! Makes local rows one partition for an expression that can tell. Spark computes projections and
//! filters of such rows while it plans, so `monotonically_increasing_id` counts them from zero.
//!
//! ```text
//! Project [a, rand(7) AS r]        =>    Project [a, rand(7) AS r]
//! +- Scan a pandas frame                 +- Coalesce 1
//!                                           +- Scan a pandas frame
//! ```

use firesteel_plan::logical::{LogicalPlan, Operator, Partitioning, PlanRef};
use firesteel_plan::{Expr, Source};
use firesteel_types::Result;

use super::operators::{is_deterministic, map_inputs};

pub fn rewrite(plan: PlanRef) -> Result<PlanRef> {
    if plan.inputs.is_empty() || is_deterministic(&plan) || !is_local(&plan) {
        return Ok(plan);
    }
    let whole = Operator::Repartition(Partitioning::Coalesce(1));
    map_inputs(&plan, |input| Ok(LogicalPlan::over(input.clone(), whole.clone())))
}

fn is_local(mut plan: &LogicalPlan) -> bool {
    let is_sample =
        |expr: &Expr| matches!(expr.as_call(), Some(("bernoulli_sample" | "poisson_sample", _)));
    loop {
        match (&plan.operator, plan.inputs.as_slice()) {
            (Operator::Project(exprs), [input]) if !exprs.iter().any(is_sample) => plan = input,
            (Operator::Filter(condition), [input]) if !is_sample(condition) => plan = input,
            (Operator::Scan { source, .. }, _) => {
                return matches!(&**source, Source::Memory(memory) if memory.local);
            }
            _ => return false,
        }
    }
}
