//! Computes constant expressions while planning, with the kernels that execution uses.

use firesteel_functions::{Body, CallSite, Rows, lookup};
use firesteel_plan::{Expr, ExprKind};
use firesteel_types::{Error, Result, Value, recurse};
use firesteel_vector::Vector;

use super::find;

/// A larger value is left to execution, which does not box each of its parts.
const LARGEST_CONSTANT: usize = 16 << 20;

/// Whether `expr` has one value that can be computed while planning.
pub fn is_constant(expr: &Expr) -> bool {
    !expr.any(&mut |node| !computes_from_arguments(node))
}

/// Whether Spark counts `expr` as random, as it counts neither the clock nor encryption.
pub fn is_random(expr: &Expr) -> bool {
    expr.any(&mut |node| match &node.kind {
        ExprKind::Call { function, .. } => {
            !matches!(&**function, "current_timestamp" | "aes randomly")
                && lookup(function).is_some_and(|f| !f.deterministic)
        }
        ExprKind::Python(call) => !call.udf.deterministic,
        _ => false,
    })
}

/// The value of an expression that reads no column.
pub fn evaluate(expr: &Expr) -> Result<Value> {
    recurse(|| match &expr.kind {
        ExprKind::Literal(value) => Ok(value.clone()),
        ExprKind::Call { .. } | ExprKind::Cast { .. } => run_kernel(expr),
        ExprKind::And | ExprKind::Or => {
            let decisive = expr.kind == ExprKind::Or;
            let mut undecided = Value::Boolean(!decisive);
            for term in &expr.arguments {
                match evaluate(term)?.as_boolean() {
                    Some(value) if value == decisive => return Ok(Value::Boolean(decisive)),
                    Some(_) => {}
                    None => undecided = Value::Null,
                }
            }
            Ok(undecided)
        }
        ExprKind::Case => {
            for part in expr.arguments.chunks(2) {
                match part {
                    [condition, _] if evaluate(condition)? != Value::Boolean(true) => {}
                    [.., result] => return evaluate(result),
                    [] => {}
                }
            }
            Ok(Value::Null)
        }
        ExprKind::Coalesce => {
            let mut values = expr.arguments.iter().map(evaluate);
            values.find(|value| !matches!(value, Ok(Value::Null))).unwrap_or(Ok(Value::Null))
        }
        ExprKind::Column(_)
        | ExprKind::Aggregate { .. }
        | ExprKind::HigherOrder { .. }
        | ExprKind::Lambda { .. }
        | ExprKind::Variable(_)
        | ExprKind::Subquery(_)
        | ExprKind::Python(_) => {
            Err(Error::internal("only a constant expression can be evaluated while planning"))
        }
    })
}

fn run_kernel(expr: &Expr) -> Result<Value> {
    let mut described = Vec::with_capacity(expr.arguments.len());
    let mut vectors = Vec::with_capacity(expr.arguments.len());
    for argument in &expr.arguments {
        vectors.push(Vector::constant(&evaluate(argument)?, &argument.data_type, 1)?);
        described.push(argument.as_argument());
    }
    let bound = match (&expr.kind, described.as_slice()) {
        (ExprKind::Cast { mode, time_zone }, [input]) => {
            firesteel_functions::cast::bind(&input.data_type, &expr.data_type, *mode, time_zone)?
        }
        (ExprKind::Call { function, semantics }, arguments) => match find(function)?.body {
            Body::Scalar(bind) => bind(&CallSite { name: function, arguments, semantics })?,
            _ => return Err(Error::internal(format!("`{function}` is not a scalar function"))),
        },
        _ => return Err(Error::internal("a cast must have one argument")),
    };
    let result = (bound.kernel)(&vectors, Rows { count: 1, partition: 0 })?;
    if result.entries().bytes() > LARGEST_CONSTANT {
        let message = format!("A constant of over {LARGEST_CONSTANT} bytes cannot be used here.");
        return Err(super::limits::too_complex(message));
    }
    Ok(result.value(0, &expr.data_type))
}

fn computes_from_arguments(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Column(_)
        | ExprKind::Aggregate { .. }
        | ExprKind::HigherOrder { .. }
        | ExprKind::Lambda { .. }
        | ExprKind::Variable(_)
        | ExprKind::Subquery(_)
        | ExprKind::Python(_) => false,
        ExprKind::Call { function, .. } => lookup(function).is_some_and(|f| f.deterministic),
        _ => true,
    }
}

/// An expression over literals as a literal, so that binding sees its value. One level is enough,
/// since its arguments were folded when it was built. An error is left for the rows that reach it.
pub(super) fn fold(expr: &Expr) -> Expr {
    let foldable = expr.as_literal().is_none()
        && expr.arguments.iter().all(|argument| argument.as_literal().is_some())
        && computes_from_arguments(expr);
    match foldable.then(|| evaluate(expr)) {
        Some(Ok(value)) => {
            Expr::new(ExprKind::Literal(value), Vec::new(), expr.data_type.clone(), expr.nullable)
        }
        _ => expr.clone(),
    }
}
