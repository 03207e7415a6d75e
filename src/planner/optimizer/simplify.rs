//! Folds constants and simplifies logic.
//!
//! ```text
//! Filter (not((1 + 2) < a) AND true)          =>    Filter (a <= 3)
//! Filter ((k = j AND a) OR (k = j AND b))     =>    Filter ((k = j) AND (a OR b))
//! ```
//!
//! A constant that raises stays as it is, so that it raises only if a row reaches it. A comparison
//! with a literal ends up as `column op literal`, the form that scans and estimates look for.

use firesteel_functions::lookup;
use firesteel_plan::logical::PlanRef;
use firesteel_plan::{CastMode, Expr, ExprKind};
use firesteel_types::{Result, Value, recurse};
use foldhash::HashSet;

use super::expressions::{all_of, any_of, is_movable, null, predicate};
use super::operators::map_expressions;
use super::unwrap_casts::unwrap_cast;
use crate::build::COMPARISONS;
use crate::build::evaluate;

pub fn operator(plan: &PlanRef) -> Result<PlanRef> {
    map_expressions(plan, simplify)
}

pub fn simplify(expr: &Expr) -> Result<Expr> {
    match expr.kind {
        ExprKind::Column(_) | ExprKind::Literal(_) => Ok(expr.clone()),
        ExprKind::And | ExprKind::Or => {
            // Flattening first keeps a long chain linear.
            let mut terms = Vec::new();
            flatten(expr, &expr.kind, &mut terms);
            let terms = recurse(|| terms.iter().map(simplify).collect::<Result<Vec<_>>>())?;
            Ok(connect(&expr.kind, &terms))
        }
        _ => expr.map_arguments(simplify).map(|expr| node(&expr).unwrap_or(expr)),
    }
}

/// A simpler form of an expression whose arguments are already simple, if it has one.
fn node(expr: &Expr) -> Option<Expr> {
    match (&expr.kind, expr.arguments.as_slice()) {
        (ExprKind::Cast { .. }, [input]) if input.data_type == expr.data_type => {
            Some(input.clone())
        }
        (ExprKind::Cast { .. }, _) => fold(expr).or_else(|| typed_extraction(expr)),
        (ExprKind::Call { function, .. }, arguments) => {
            fold(expr).or_else(|| call(expr, function, arguments))
        }
        (ExprKind::Case, parts) => case(expr, parts),
        (ExprKind::Coalesce, candidates) => coalesce(expr, candidates),
        _ => None,
    }
}

/// `v:a::int` as one call, which spares making a variant of the part.
fn typed_extraction(cast: &Expr) -> Option<Expr> {
    let (ExprKind::Cast { mode, time_zone }, [part]) = (&cast.kind, &cast.arguments[..]) else {
        return None;
    };
    let (ExprKind::Call { function, semantics }, [variant, path]) =
        (&part.kind, &part.arguments[..])
    else {
        return None;
    };
    if &**function != "variant_get" || semantics.time_zone != *time_zone {
        return None;
    }
    let function = if *mode == CastMode::Try { "try_variant_get" } else { "variant_get" };
    let arguments = vec![variant.clone(), path.clone(), null(&cast.data_type)];
    let typed = crate::build::call(function, arguments, semantics).ok()?;
    (typed.data_type == cast.data_type).then_some(typed)
}

fn fold(expr: &Expr) -> Option<Expr> {
    let constant = expr.arguments.iter().all(|argument| argument.as_literal().is_some());
    let value = (constant && expr.is_deterministic()).then(|| evaluate(expr))?.ok()?;
    Some(Expr::literal(value, expr.data_type.clone()))
}

fn call(expr: &Expr, function: &str, arguments: &[Expr]) -> Option<Expr> {
    if arguments.iter().any(is_null) && lookup(function).is_some_and(|function| function.strict) {
        return Some(null(&expr.data_type));
    }
    let simplified = |expr: Expr| Some(node(&expr).unwrap_or(expr));
    match (function, arguments) {
        ("not", [term]) => negation(term),
        ("isnull" | "isnotnull", [value]) if !value.nullable => {
            Some(Expr::boolean(function == "isnotnull"))
        }
        ("in", [value, item]) if !value.data_type.is_nested() => {
            simplified(predicate("=", [value.clone(), item.clone()]))
        }
        ("in", [value, items @ ..]) => unwrap_cast(function, value, items),
        (_, [left, right]) if COMPARISONS.contains(&function) => match right.as_literal() {
            None => {
                left.as_literal()?;
                simplified(predicate(mirrored(function), [right.clone(), left.clone()]))
            }
            Some(Value::Null) => simplified(predicate("isnull", [left.clone()])),
            Some(Value::Boolean(true)) if function == "=" => Some(left.clone()),
            Some(_) => unwrap_cast(function, left, std::slice::from_ref(right)),
        },
        _ => None,
    }
}

/// The comparison that says the same of swapped arguments.
fn mirrored(comparison: &str) -> &str {
    match comparison {
        "<" => ">",
        "<=" => ">=",
        ">" => "<",
        ">=" => "<=",
        symmetric => symmetric,
    }
}

/// The opposite of `term`, if that needs no `not` at the top. Spark orders NaN too, so the
/// opposite of `<` is always `>=`.
fn negation(term: &Expr) -> Option<Expr> {
    let opposites = || {
        let negate =
            |term: &Expr| negation(term).unwrap_or_else(|| predicate("not", [term.clone()]));
        recurse(|| term.arguments.iter().map(negate).collect::<Vec<_>>())
    };
    let opposite = match &term.kind {
        ExprKind::And => return Some(connect(&ExprKind::Or, &opposites())),
        ExprKind::Or => return Some(connect(&ExprKind::And, &opposites())),
        _ => match term.as_call()?.0 {
            "not" => return term.arguments.first().cloned(),
            "<" => ">=",
            "<=" => ">",
            ">" => "<=",
            ">=" => "<",
            "isnull" => "isnotnull",
            "isnotnull" => "isnull",
            _ => return None,
        },
    };
    Some(predicate(opposite, term.arguments.clone()))
}

fn flatten(expr: &Expr, connective: &ExprKind, terms: &mut Vec<Expr>) {
    if expr.kind == *connective {
        recurse(|| expr.arguments.iter().for_each(|term| flatten(term, connective, terms)));
    } else {
        terms.push(expr.clone());
    }
}

/// AND or OR of simple `terms`, in their order.
fn connect(connective: &ExprKind, terms: &[Expr]) -> Expr {
    let decisive = *connective == ExprKind::Or;
    let mut flat = Vec::with_capacity(terms.len());
    terms.iter().for_each(|term| flatten(term, connective, &mut flat));
    if flat.iter().any(|term| term.as_literal() == Some(&Value::Boolean(decisive))) {
        return Expr::boolean(decisive);
    }
    let mut seen = HashSet::default();
    flat.retain(|term| {
        term.as_literal() != Some(&Value::Boolean(!decisive))
            && (seen.insert(term.clone()) || !term.is_deterministic())
    });
    if decisive { factor(flat) } else { all_of(flat) }
}

/// OR of `branches`, with what all of them require pulled out in front.
fn factor(branches: Vec<Expr>) -> Expr {
    let [first, others @ ..] = branches.as_slice() else { return any_of(branches) };
    let others: Vec<_> = others.iter().map(Expr::conjuncts).collect();
    let is_common = |(position, term): &(usize, Expr)| {
        others.iter().all(|other| other.contains(term))
            && if *position == 0 { term.is_deterministic() } else { is_movable(term) }
    };
    let candidates = first.conjuncts().into_iter().enumerate();
    let mut common: Vec<_> = candidates.filter(is_common).map(|(_, term)| term).collect();
    if others.is_empty() || common.is_empty() {
        return any_of(branches);
    }
    let remainder = |branch: &Expr| {
        all_of(branch.conjuncts().into_iter().filter(|term| !common.contains(term)).collect())
    };
    let remainders: Vec<_> = branches.iter().map(remainder).collect();
    common.push(connect(&ExprKind::Or, &remainders));
    connect(&ExprKind::And, &common)
}

fn case(expr: &Expr, parts: &[Expr]) -> Option<Expr> {
    let mut reachable = Vec::new();
    for part in parts.chunks(2) {
        match (part, part.first().and_then(Expr::as_literal)) {
            ([_, _], None) => reachable.extend_from_slice(part),
            ([_, _], Some(Value::Null | Value::Boolean(false))) => {}
            _ => {
                reachable.extend(part.last().cloned());
                break;
            }
        }
    }
    with_fewer_arguments(expr, reachable)
}

fn coalesce(expr: &Expr, candidates: &[Expr]) -> Option<Expr> {
    let last = candidates.iter().position(|candidate| !candidate.nullable);
    let reachable = candidates.iter().take(last.map_or(usize::MAX, |last| last + 1));
    with_fewer_arguments(expr, reachable.filter(|value| !is_null(value)).cloned().collect())
}

fn with_fewer_arguments(expr: &Expr, mut arguments: Vec<Expr>) -> Option<Expr> {
    match arguments.len() {
        0 | 1 => Some(arguments.pop().unwrap_or_else(|| null(&expr.data_type))),
        count if count == expr.arguments.len() => None,
        _ => Some(Expr::new(expr.kind.clone(), arguments, expr.data_type.clone(), expr.nullable)),
    }
}

fn is_null(expr: &Expr) -> bool {
    expr.as_literal().is_some_and(Value::is_null)
}
