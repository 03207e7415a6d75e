//! Finds the predicates on one table that follow from predicates on several.
//!
//! ```text
//! (a = b) AND (a < 9)                         =>    ... AND (b < 9)
//! (a = 1 AND b = 2) OR (a = 3 AND b = 4)      =>    ... AND (a = 1 OR a = 3) AND (b = 2 OR b = 4)
//! ```

use firesteel_plan::{ColumnSet, Expr, ExprKind};
use firesteel_types::recurse;

use super::expressions::{any_of, equated_columns, is_movable, predicate, reads_any, reads_only};
use crate::build::COMPARISONS;

/// What the comparisons with literals among `terms` say of the columns that `terms` equate.
pub fn by_equality(terms: &[Expr]) -> Vec<Expr> {
    let equalities: Vec<_> = terms.iter().filter_map(equated_columns).collect();
    let mut known: Vec<_> = terms.iter().filter(|term| bounds_a_column(term)).cloned().collect();
    let (given, mut next) = (known.len(), 0);
    while let Some(term) = known.get(next).cloned() {
        next += 1;
        let Some((function, [column, literals @ ..])) = term.as_call() else { continue };
        for (from, to) in equalities.iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
            if from.as_column() != column.as_column() {
                continue;
            }
            let is_implied = |other: &Expr| {
                matches!(other.as_call(), Some((name, [column, rest @ ..]))
                    if name == function && column.as_column() == to.as_column() && rest == literals)
            };
            if !known.iter().any(is_implied) {
                known.push(predicate(function, [&[Expr::clone(to)], literals].concat()));
            }
        }
    }
    known.split_off(given)
}

fn bounds_a_column(term: &Expr) -> bool {
    let Some((function, [column, literals @ ..])) = term.as_call() else { return false };
    (function == "in" || COMPARISONS.contains(&function))
        && column.as_column().is_some()
        && literals.iter().all(|literal| literal.as_literal().is_some())
}

/// A predicate on just `columns` that holds wherever `term` does.
pub fn restricted_to(term: &Expr, columns: &ColumnSet) -> Option<Expr> {
    if reads_only(term, columns) && is_movable(term) {
        return reads_any(term, columns).then(|| term.clone());
    }
    let parts = term.arguments.iter().map(|part| restricted_to(part, columns));
    recurse(|| match term.kind {
        ExprKind::And => Expr::all(parts.flatten().collect()),
        ExprKind::Or => parts.collect::<Option<_>>().map(any_of),
        _ => None,
    })
}
