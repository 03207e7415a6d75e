//! Lets an expression use a value several times and compute it once.
//!
//! Writing the value out at each use would double the tree at each level of nesting, and draw a
//! random value anew. Such a value becomes the variable of a lambda instead:
//!
//! ```text
//! CASE WHEN isnan(x) THEN y ELSE x END    =>    transform(array(x), v -> CASE ... v ... END)[0]
//! ```

use firesteel_plan::{ColumnId, Expr, ExprKind, Iteration};
use firesteel_types::{DataType, Result, Semantics, Value};

use super::{call, is_random};

/// A value of fewer nodes is cheaper to repeat, and the optimizer can still see into it.
const LARGE: usize = 200;

pub fn is_worth_sharing(value: &Expr) -> bool {
    let mut nodes = 0;
    let is_large = value.any(&mut |_| {
        nodes += 1;
        nodes > LARGE
    });
    is_large || is_random(value)
}

/// What `build` makes of `arguments`, with those that are worth it computed once.
pub fn with_shared(
    arguments: &[Expr],
    semantics: &Semantics,
    build: impl FnOnce(&[Expr]) -> Result<Expr>,
) -> Result<Expr> {
    let (mut values, mut reads) = (Vec::new(), arguments.to_vec());
    for read in reads.iter_mut().filter(|argument| is_worth_sharing(argument)) {
        let id = ColumnId::fresh();
        let column = typed_like(read, ExprKind::Column(id), Vec::new());
        values.push((id, std::mem::replace(read, column)));
    }
    bind(build(&reads)?, &values, semantics)
}

/// `body` with these values for its columns, outside its subqueries.
pub fn bind(mut body: Expr, values: &[(ColumnId, Expr)], semantics: &Semantics) -> Result<Expr> {
    // The values go into the lambda too, so one that a lambda cannot hold rules it out.
    let stays_outside =
        |node: &Expr| matches!(node.kind, ExprKind::Subquery(_) | ExprKind::Python(_));
    let is_aggregate = |node: &Expr| matches!(node.kind, ExprKind::Aggregate { .. });
    for (id, value) in values {
        let mut others = values.iter().filter(|(other, _)| other != id);
        if uses(&body, *id) < 2
            || !is_worth_sharing(value)
            || body.any(&mut |node| stays_outside(node) || is_aggregate(node))
            || others.any(|(_, other)| other.any(&mut |node| stays_outside(node)))
        {
            continue;
        }
        let read = |kind| typed_like(value, kind, Vec::new());
        let inner = replace(&shift(&body, 1, 0)?, &[(*id, read(ExprKind::Variable(0)))], 0)?;
        let lambda = typed_like(&body, ExprKind::Lambda { parameters: 1 }, vec![inner]);
        let items = call("array", vec![read(ExprKind::Column(*id))], semantics)?;
        let kind = ExprKind::HigherOrder { iteration: Iteration::Transform, by_fields: false };
        let results = DataType::array(body.data_type.clone(), body.nullable);
        let results = Expr::new(kind, vec![items, lambda], results, false);
        let first = Expr::literal(Value::Integer(0), DataType::Integer);
        let result = call("get", vec![results, first], semantics)?;
        body = typed_like(&body, result.kind.clone(), result.arguments.clone());
    }
    if values.is_empty() { Ok(body) } else { replace(&body, values, 0) }
}

fn uses(body: &Expr, id: ColumnId) -> usize {
    let mut count = 0;
    body.any(&mut |node| {
        count += usize::from(node.as_column() == Some(id));
        false
    });
    count
}

fn typed_like(model: &Expr, kind: ExprKind, arguments: Vec<Expr>) -> Expr {
    Expr::new(kind, arguments, model.data_type.clone(), model.nullable)
}

fn parameters_of(expr: &Expr) -> usize {
    if let ExprKind::Lambda { parameters } = expr.kind { parameters } else { 0 }
}

/// `expr`, which is under lambdas of `bound` parameters, with `values` for its columns.
fn replace(expr: &Expr, values: &[(ColumnId, Expr)], bound: usize) -> Result<Expr> {
    match values.iter().find(|(id, _)| expr.as_column() == Some(*id)) {
        Some((_, value)) if bound == 0 => Ok(value.clone()),
        Some((_, value)) => shift(value, bound, 0),
        None => expr.map_arguments(|own| replace(own, values, bound + parameters_of(expr))),
    }
}

/// `expr` as it is written under `added` more parameters. Its innermost `bound` are its own.
fn shift(expr: &Expr, added: usize, bound: usize) -> Result<Expr> {
    match expr.kind {
        ExprKind::Variable(distance) if distance >= bound => {
            Ok(typed_like(expr, ExprKind::Variable(distance + added), Vec::new()))
        }
        _ => expr.map_arguments(|own| shift(own, added, bound + parameters_of(expr))),
    }
}
