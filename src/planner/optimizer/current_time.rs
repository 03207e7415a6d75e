//! Gives every reading of the clock in a query one value, which can then be folded.
//!
//! ```text
//! Filter (t < current_timestamp())    =>    Filter (t < TIMESTAMP '2024-03-09 17:45:30')
//! ```

use firesteel_plan::Expr;
use firesteel_plan::logical::PlanRef;
use firesteel_types::{DataType, Result, Value};

use super::operators::map_expressions;

pub fn at_time(expr: &Expr, now: &Value) -> Result<Expr> {
    expr.transform(&mut |expr| match expr.as_call() {
        Some(("current_timestamp", _)) => Ok(Expr::literal(now.clone(), DataType::Timestamp)),
        _ => Ok(expr),
    })
}

pub fn rewrite(plan: &PlanRef, now: &Value) -> Result<PlanRef> {
    map_expressions(plan, |expr| at_time(expr, now))
}
