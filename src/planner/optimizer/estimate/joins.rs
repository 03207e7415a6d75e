//! Estimates the rows of a join.

use firesteel_plan::Expr;
use firesteel_plan::logical::{JoinKind, LogicalPlan};
use firesteel_types::Result;

use super::{Column, Estimate, combinations};
use crate::optimizer::expressions::{Equality, conjuncts};
use crate::optimizer::operators::sides;

/// A count of distinct values is often only the width of their range. One that exceeds the other
/// side's by no more than this factor is taken to stand for the same values.
const SPARSEST_KEYS: f64 = 8.0;

/// The fraction of rows that an anti join is taken to keep at the least.
const UNMATCHED: f64 = 0.2;

pub fn estimate(
    plan: &LogicalPlan,
    kind: JoinKind,
    condition: &Option<Expr>,
    left: &Estimate,
    right: &Estimate,
) -> Result<Estimate> {
    let (keys, residual) = Equality::split(conjuncts(condition), &sides(plan)?[0].output);
    let pairs: Vec<_> =
        keys.iter().map(|key| (left.column(&key.left), right.column(&key.right))).collect();
    // The columns of a composite key are not independent: together they pick out one row.
    let key_values = combinations(pairs.iter().map(|(a, b)| {
        let values = values_of_key([(a, left.rows), (b, right.rows)]);
        ((a.table, b.table), a.table.rows.min(b.table.rows), values)
    }));

    let mut joined = left.clone();
    joined.columns.extend(&right.columns);
    let passing: f64 = residual.iter().map(|term| joined.narrow(term)).product();
    let matches_of_row = right.rows / key_values * passing;
    if matches!(kind, JoinKind::Inner | JoinKind::Semi) {
        for (key, (a, b)) in keys.iter().zip(&pairs) {
            let merged = Column {
                distinct: a.distinct.into_iter().chain(b.distinct).reduce(f64::min),
                nulls: Some(0.0),
                ..*if a.table.rows >= b.table.rows { a } else { b }
            };
            let columns = [&key.left, &key.right].into_iter().filter_map(Expr::as_column);
            joined.columns.extend(columns.map(|id| (id, merged)));
        }
    }
    joined.rows = match kind {
        JoinKind::Inner => left.rows * matches_of_row,
        JoinKind::Left => left.rows * matches_of_row.max(1.0),
        JoinKind::Right | JoinKind::Full => (left.rows * matches_of_row.max(1.0)).max(right.rows),
        JoinKind::Semi => left.rows * matches_of_row.min(1.0),
        JoinKind::Anti => left.rows * (1.0 - matches_of_row).max(UNMATCHED),
        JoinKind::Mark | JoinKind::Single => left.rows,
    };
    Ok(joined)
}

/// One pair of rows in this many has equal keys. Each side comes with its number of rows.
fn values_of_key(sides: [(&Column, f64); 2]) -> f64 {
    let domain = |column: &Column| column.distinct.unwrap_or(column.table.rows).max(1.0);
    let shared = sides.iter().map(|(column, _)| domain(column)).fold(f64::MAX, f64::min);
    let present = |(column, rows): &(&Column, f64)| match column.distinct {
        Some(distinct) if distinct > SPARSEST_KEYS * shared => distinct.min(*rows),
        _ => shared,
    };
    sides.iter().map(present).fold(shared, f64::max)
}
