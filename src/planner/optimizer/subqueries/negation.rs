//! Finds what is negated, which decides what an IN subquery gives where SQL has it unknown.
//!
//! Spark joins each IN to a plain true or false once it has pushed NOT down to it, so both
//! `a IN (...)` and `NOT a IN (...)` are false there. One that is negated only by a later operator
//! stays null, which every filter takes as Spark does.

use firesteel_plan::logical::{LogicalPlan, Operator};
use firesteel_plan::{ColumnSet, Expr, ExprKind, Subquery};
use firesteel_types::{Result, Value, recurse};

/// Whether the arguments of `expr` are negated, given whether it is.
fn below(expr: &Expr, negated: bool) -> bool {
    let is_false = |operand: &Expr| operand.as_literal() == Some(&Value::Boolean(false));
    match (&expr.kind, expr.as_call()) {
        (ExprKind::And | ExprKind::Or, _) => negated,
        (_, Some(("not", _))) => !negated,
        (_, Some(("=", operands))) if operands.iter().any(is_false) => !negated,
        _ => false,
    }
}

/// Replaces each subquery, inner ones first, and says whether it is negated.
pub fn map_subqueries(
    expr: &Expr,
    negated: bool,
    replace: &mut dyn FnMut(&Expr, &Subquery, bool) -> Result<Expr>,
) -> Result<Expr> {
    let below = below(expr, negated);
    let expr = expr.map_arguments(|argument| map_subqueries(argument, below, replace))?;
    match &expr.kind {
        ExprKind::Subquery(subquery) => replace(&expr, subquery, negated),
        _ => Ok(expr),
    }
}

/// Adds the columns that `plan` negates, or makes one of the negated `columns` of.
pub fn note_negated(plan: &LogicalPlan, columns: &mut ColumnSet) {
    match &plan.operator {
        Operator::Shared { .. } | Operator::Union if !columns.is_empty() => {
            for input in &plan.inputs {
                let pairs = plan.output.iter().zip(&*input.output);
                let own = pairs.filter(|(own, _)| columns.contains(&own.id));
                columns.extend(Vec::from_iter(own.map(|(_, source)| source.id)));
            }
        }
        Operator::Project(exprs) => {
            for (expr, column) in exprs.iter().zip(&*plan.output) {
                collect(expr, columns.contains(&column.id), columns);
            }
        }
        other => other.expressions().into_iter().for_each(|expr| collect(expr, false, columns)),
    }
}

fn collect(expr: &Expr, negated: bool, columns: &mut ColumnSet) {
    columns.extend(expr.as_column().filter(|_| negated));
    let below = below(expr, negated);
    for argument in &expr.arguments {
        recurse(|| collect(argument, below, columns));
    }
}
