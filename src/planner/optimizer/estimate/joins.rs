//! Estimates the rows of a join.

use firesteel_plan::logical::{JoinKind, LogicalPlan};
use firesteel_plan::{Expr, ExprKind};
use firesteel_types::Result;

use super::selectivity::EQUAL;
use super::{Column, Estimate, combinations};
use crate::optimizer::expressions::{Equality, conjuncts};
use crate::optimizer::operators::sides;

/// A count of distinct values is often only the width of their range. One that exceeds the other
/// side's by no more than this factor is taken to stand for the same values.
const SPARSEST_KEYS: f64 = 8.0;

/// The fraction of rows that an anti join is taken to keep at the least.
const UNMATCHED: f64 = 0.2;

/// What an OR across both sides passes at the least, since each side has tested its share already.
const LEFT_OF_OR: f64 = 0.2;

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
    let passing = residual.iter().map(|term| match term.kind {
        ExprKind::Or => joined.narrow(term).max(LEFT_OF_OR),
        _ => joined.narrow(term),
    });
    let passing: f64 = passing.product();
    let matches_of_row = right.rows / key_values * passing;
    if matches!(kind, JoinKind::Inner | JoinKind::Semi) {
        for (key, (a, b)) in keys.iter().zip(&pairs) {
            let merged = Column {
                distinct: a.distinct.into_iter().chain(b.distinct).reduce(f64::min),
                matched: Some(present(a, left.rows).min(present(b, right.rows))),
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

impl Estimate {
    /// The share of these rows whose `key` is among the values of `other_key` in `other`.
    pub fn share_found(&self, key: &Expr, other: &Self, other_key: &Expr) -> f64 {
        let (own, others) = (self.column(key), other.column(other_key));
        let values = values_of_key([(&own, self.rows), (&others, other.rows)]);
        (present(&others, other.rows) / values).min(1.0)
    }
}

/// How many values a column has in so many rows, at the most.
fn present(column: &Column, rows: f64) -> f64 {
    column.distinct.into_iter().chain(column.matched).fold(rows, f64::min)
}

/// One pair of rows in this many has equal keys. Each side comes with its number of rows.
fn values_of_key([(a, a_rows), (b, b_rows)]: [(&Column, f64); 2]) -> f64 {
    let (Some(a_values), Some(b_values)) = (a.distinct, b.distinct) else {
        // The smaller table is taken to hold the key, unless it is a single computed value.
        let [a, b] = [a, b].map(Column::values);
        return if a.min(b) > 1.0 { a.min(b) } else { a.max(b).clamp(1.0, EQUAL.recip()) };
    };
    // A calendar has far more days than the sales have, but a query picks among those they have.
    let (a_near, b_near) = (a_values * overlap(a, b), b_values * overlap(b, a));
    let (of_key, of_reference) =
        if a.table.rows <= b.table.rows { (a_near, b_near) } else { (b_near, a_near) };
    // If the rows are more than that range can explain, the others have no match.
    let beyond = |values: f64, rows: f64, near: f64| {
        if near < values / 2.0 { values.min(rows) } else { 1.0 }
    };
    let is_overstated = (of_key..=SPARSEST_KEYS * of_key).contains(&of_reference);
    let near = if is_overstated { of_key } else { of_key.max(of_reference) };
    near.max(beyond(a_values, a_rows, a_near)).max(beyond(b_values, b_rows, b_near))
}

/// The share of `column`'s range that lies within `other`'s.
fn overlap(column: &Column, other: &Column) -> f64 {
    let Some(((low, high), (from, to))) = column.bounds.zip(other.bounds) else { return 1.0 };
    ((high.min(to) - low.max(from) + 1.0) / (high - low + 1.0).max(1.0)).clamp(0.0, 1.0)
}
