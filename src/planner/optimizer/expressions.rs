//! Makes the expressions that rules introduce, and answers what rules ask about expressions.

use std::sync::LazyLock;

use firesteel_functions::{Body, CallSite, cast, lookup};
use firesteel_plan::{AggregateCall, Attribute, ColumnId, ColumnSet, Expr, ExprKind, Iteration};
use firesteel_types::{DataType, Error, Field, Result, Semantics, Value};
use foldhash::HashMap;

use crate::build;
use crate::build::COMPARISONS;

/// What to put in the place of each of some columns.
pub type Substitution = HashMap<ColumnId, Expr>;

/// For the calls that rules introduce, none of which depends on a setting.
pub static SEMANTICS: LazyLock<Semantics> = LazyLock::new(Semantics::default);

/// A call of a comparison, `not` or a null test, whose arguments need no cast.
pub fn predicate(function: &str, arguments: impl Into<Vec<Expr>>) -> Expr {
    let arguments = arguments.into();
    let nullable = !matches!(function, "<=>" | "isnull" | "isnotnull")
        && arguments.iter().any(|argument| argument.nullable);
    let kind = ExprKind::Call { function: function.into(), semantics: SEMANTICS.clone() };
    Expr::new(kind, arguments, DataType::Boolean, nullable)
}

/// Equality under which null matches null, as plain equality where a side is never null.
pub fn same(left: Expr, right: Expr) -> Expr {
    predicate(if left.nullable && right.nullable { "<=>" } else { "=" }, [left, right])
}

pub fn all_of(terms: Vec<Expr>) -> Expr {
    Expr::all(terms).unwrap_or_else(|| Expr::boolean(true))
}

pub fn any_of(mut terms: Vec<Expr>) -> Expr {
    if terms.len() < 2 {
        return terms.pop().unwrap_or_else(|| Expr::boolean(false));
    }
    let nullable = terms.iter().any(|term| term.nullable);
    Expr::new(ExprKind::Or, terms, DataType::Boolean, nullable)
}

pub fn null(data_type: &DataType) -> Expr {
    Expr::literal(Value::Null, data_type.clone())
}

pub fn long(value: i64) -> Expr {
    Expr::literal(Value::Integer(value), DataType::Long)
}

/// `value` where `condition` holds, and null elsewhere.
pub fn only_if(condition: Expr, value: Expr) -> Expr {
    let data_type = value.data_type.clone();
    Expr::new(ExprKind::Case, vec![condition, value, null(&data_type)], data_type, true)
}

pub fn coalesce(first: Expr, second: Expr) -> Expr {
    let (data_type, nullable) = (first.data_type.clone(), first.nullable && second.nullable);
    Expr::new(ExprKind::Coalesce, vec![first, second], data_type, nullable)
}

/// A new column to hold `expr`.
pub fn attribute_for(name: &str, expr: &Expr) -> Attribute {
    Attribute::fresh(Field::new(name, expr.data_type.clone(), expr.nullable))
}

/// A call of an aggregate function, and a new column for its result.
pub fn aggregate_call(function: &str, arguments: Vec<Expr>) -> Result<(AggregateCall, Attribute)> {
    let (call, data_type, nullable) = build::aggregate(function, arguments, &SEMANTICS)?;
    Ok((call, Attribute::fresh(Field::new(function, data_type, nullable))))
}

/// `found`, or what `call` gives for no rows where it is null. That is null, unless the call's
/// `result` cannot be, as with `count`.
pub fn or_result_of_no_rows(found: Expr, call: &AggregateCall, result: &Attribute) -> Result<Expr> {
    if result.nullable() {
        return Ok(found);
    }
    let Some(Body::Aggregate(bind)) = lookup(&call.function).map(|function| &function.body) else {
        return Err(Error::internal(format!("`{}` is not an aggregate function", call.function)));
    };
    let arguments: Vec<_> = call.arguments.iter().map(Expr::as_argument).collect();
    let site = CallSite { name: &call.function, arguments: &arguments, semantics: &call.semantics };
    let mut accumulator = (bind(&site)?.accumulator)();
    accumulator.resize(1);
    let value = accumulator.finish()?.value(0, result.data_type());
    Ok(coalesce(found, Expr::literal(value, result.data_type().clone())))
}

pub fn references(attributes: &[Attribute]) -> Vec<Expr> {
    attributes.iter().map(Expr::column).collect()
}

pub fn ids(attributes: &[Attribute]) -> ColumnSet {
    attributes.iter().map(|attribute| attribute.id).collect()
}

pub fn conjuncts(condition: &Option<Expr>) -> Vec<Expr> {
    condition.as_ref().map(Expr::conjuncts).unwrap_or_default()
}

/// Maps each of `columns` to the column of `others` at the same position.
pub fn renaming(columns: &[Attribute], others: &[Attribute]) -> Substitution {
    columns.iter().zip(others).map(|(column, other)| (column.id, Expr::column(other))).collect()
}

/// What an operator computes for each of its `output` columns, except those that it passes on.
pub fn definitions(exprs: &[Expr], output: &[Attribute]) -> Substitution {
    let computed = output.iter().zip(exprs).filter(|(out, expr)| expr.as_column() != Some(out.id));
    computed.map(|(attribute, expr)| (attribute.id, expr.clone())).collect()
}

pub fn substitute(expr: &Expr, substitution: &Substitution) -> Result<Expr> {
    match expr.as_column() {
        Some(id) => Ok(substitution.get(&id).unwrap_or(expr).clone()),
        None => expr.map_arguments(|argument| substitute(argument, substitution)),
    }
}

pub fn substitute_all(exprs: &[Expr], substitution: &Substitution) -> Result<Vec<Expr>> {
    exprs.iter().map(|expr| substitute(expr, substitution)).collect()
}

pub fn reads_any(expr: &Expr, columns: &ColumnSet) -> bool {
    expr.any(&mut |node| node.as_column().is_some_and(|id| columns.contains(&id)))
}

pub fn reads_only(expr: &Expr, columns: &ColumnSet) -> bool {
    !expr.any(&mut |node| node.as_column().is_some_and(|id| !columns.contains(&id)))
}

/// The column that `expr` reads, if there is exactly one.
pub fn sole_column(expr: &Expr) -> Option<ColumnId> {
    let mut found = None;
    let several = expr.any(&mut |node| {
        node.as_column().is_some_and(|id| found.replace(id).is_some_and(|other| other != id))
    });
    found.filter(|_| !several)
}

pub fn has_subquery(expr: &Expr) -> bool {
    expr.any(&mut |node| matches!(node.kind, ExprKind::Subquery(_)))
}

/// The number of nodes besides literals.
pub fn size(expr: &Expr) -> usize {
    let mut nodes = 0;
    expr.any(&mut |node| {
        nodes += usize::from(node.as_literal().is_none());
        false
    });
    nodes
}

/// Whether some row could make `expr` raise.
pub fn can_fail(expr: &Expr) -> bool {
    expr.any(&mut |node| {
        let bound = match (&node.kind, node.arguments.as_slice()) {
            (ExprKind::Cast { mode, time_zone }, [input]) => {
                cast::bind(&input.data_type, &node.data_type, *mode, time_zone)
            }
            (ExprKind::Call { function, semantics }, arguments) => {
                if COMPARISONS.contains(&&**function) {
                    return false;
                }
                let Some(Body::Scalar(bind)) = lookup(function).map(|found| &found.body) else {
                    return true;
                };
                let arguments: Vec<_> = arguments.iter().map(Expr::as_argument).collect();
                bind(&CallSite { name: function, arguments: &arguments, semantics })
            }
            (ExprKind::HigherOrder { iteration, .. }, _) => return *iteration == Iteration::Sort,
            (kind, _) => return matches!(kind, ExprKind::Subquery(_) | ExprKind::Python(_)),
        };
        bound.map_or(true, |bound| bound.can_fail)
    })
}

/// Whether it is harmless to evaluate `expr` on other rows than the query says.
pub fn is_movable(expr: &Expr) -> bool {
    expr.is_deterministic() && !can_fail(expr)
}

/// The two sides of `a = b`, if both are columns of one type.
pub fn equated_columns(expr: &Expr) -> Option<[&Expr; 2]> {
    let ("=", [left, right]) = expr.as_call()? else { return None };
    let columns = left.as_column()? != right.as_column()?;
    (columns && left.data_type == right.data_type).then_some([left, right])
}

/// An equality whose one side reads only a join's left input, and whose other side none of it.
pub struct Equality {
    pub left: Expr,
    pub right: Expr,
    pub null_safe: bool,
}

impl Equality {
    pub fn of(term: &Expr, left_columns: &ColumnSet) -> Option<Self> {
        let (function @ ("=" | "<=>"), [first, second]) = term.as_call()? else { return None };
        let (left, right) =
            if reads_any(first, left_columns) { (first, second) } else { (second, first) };
        let separates = reads_any(left, left_columns)
            && reads_only(left, left_columns)
            && !reads_any(right, left_columns)
            && right.any(&mut |node| node.as_column().is_some());
        let null_safe = function == "<=>";
        (separates && term.is_deterministic()).then(|| Self {
            left: left.clone(),
            right: right.clone(),
            null_safe,
        })
    }

    /// Divides a join's condition into its keys and the rest.
    pub fn split(terms: Vec<Expr>, left: &[Attribute]) -> (Vec<Self>, Vec<Expr>) {
        let left_columns = ids(left);
        let (mut keys, mut rest) = (Vec::new(), Vec::new());
        for term in terms {
            match Self::of(&term, &left_columns) {
                Some(key) => keys.push(key),
                None => rest.push(term),
            }
        }
        (keys, rest)
    }
}
