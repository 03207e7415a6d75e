//! Estimates the fraction of rows that pass a predicate.

use firesteel_plan::{Expr, ExprKind};
use firesteel_types::{Value, recurse};

use super::{Estimate, number};
use crate::optimizer::expressions::sole_column;

/// Guesses for when the statistics say nothing.
pub(super) const EQUAL: f64 = 0.05;
const UNEQUAL: f64 = 1.0 / 3.0;
const MATCHING: f64 = 0.1;
const NULL: f64 = 0.1;
const OTHER: f64 = 0.5;

/// What a range passes at the least, where the bounds themselves are guesses.
const NARROWEST_GUESS: f64 = 0.02;

impl Estimate {
    /// The fraction of rows that pass `predicate`. It narrows what is known of the columns, so that
    /// the second half of a BETWEEN, or a predicate that was implied, is not counted again.
    pub(super) fn narrow(&mut self, predicate: &Expr) -> f64 {
        if predicate.kind == ExprKind::And {
            return recurse(|| predicate.arguments.iter().map(|term| self.narrow(term)).product());
        }
        let fraction = self.fraction(predicate);
        let bounds = self.range(predicate).map(|(_, bounds)| bounds);
        if let Some(column) = sole_column(predicate).and_then(|id| self.columns.get_mut(&id)) {
            column.distinct = column.distinct.map(|distinct| (distinct * fraction).max(1.0));
            if predicate.arguments.first().is_some_and(|tested| tested.as_column().is_some()) {
                column.bounds = bounds.or(column.bounds);
            }
        }
        fraction
    }

    fn fraction(&self, predicate: &Expr) -> f64 {
        let fraction = recurse(|| match (&predicate.kind, predicate.as_call()) {
            (ExprKind::Literal(value), _) => f64::from(*value == Value::Boolean(true)),
            (ExprKind::And, _) => self.of_columns_in(predicate).narrow(predicate),
            (ExprKind::Or, _) => {
                let branches = predicate.arguments.iter().map(|branch| self.fraction(branch));
                match sole_column(predicate) {
                    Some(_) => branches.sum(),
                    None => 1.0 - branches.map(|fraction| 1.0 - fraction).product::<f64>(),
                }
            }
            (_, Some((function, arguments))) => self.call(predicate, function, arguments),
            _ => OTHER,
        });
        fraction.clamp(0.0, 1.0)
    }

    fn call(&self, predicate: &Expr, function: &str, arguments: &[Expr]) -> f64 {
        // A function may give far fewer values than its argument has.
        let distinct = |expr: &Expr| {
            let most = if expr.as_call().is_some() { EQUAL.recip() } else { f64::MAX };
            self.column(expr).distinct.map(|distinct| distinct.min(most))
        };
        let one_of = |distinct: Option<f64>| distinct.map_or(EQUAL, f64::recip);
        match (function, arguments) {
            ("not", [term]) => (1.0 - self.fraction(term)).max(NARROWEST_GUESS),
            ("isnull", [value]) => self.column(value).nulls.unwrap_or(NULL),
            ("isnotnull", [value]) => 1.0 - self.column(value).nulls.unwrap_or(NULL),
            ("=" | "<=>", [left, right]) => {
                one_of(distinct(left).zip(distinct(right)).map(|(left, right)| left.max(right)))
            }
            ("in", [value, items @ ..]) => one_of(distinct(value)) * items.len() as f64,
            ("<" | "<=" | ">" | ">=", _) => self.range(predicate).map_or(UNEQUAL, |range| range.0),
            ("like" | "ilike" | "rlike" | "contains" | "startswith" | "endswith", _) => MATCHING,
            _ => OTHER,
        }
    }

    /// For `value < literal` and its kin, the fraction that passes and the bounds that remain.
    fn range(&self, predicate: &Expr) -> Option<(f64, (f64, f64))> {
        let (function, [value, literal]) = predicate.as_call()? else { return None };
        let limit = number(literal.as_literal()?, &literal.data_type)?;
        let column = self.column(value);
        let (low, high) = column.bounds.filter(|(low, high)| low <= high)?;
        let step = column.distinct.map_or(0.0, |distinct| (high - low) / (distinct - 1.0).max(1.0));
        let (from, to) = match function {
            "<" => (low, high.min(limit - step)),
            "<=" => (low, high.min(limit)),
            ">" => (low.max(limit + step), high),
            ">=" => (low.max(limit), high),
            _ => return None,
        };
        let fraction = match high > low {
            true => (to - from + step) / (high - low + step),
            false => f64::from(to >= from),
        };
        let narrowest = column.distinct.map_or(NARROWEST_GUESS, f64::recip);
        Some((fraction.max(narrowest), (from, to)))
    }

    /// A copy that knows just the columns which `expr` reads.
    fn of_columns_in(&self, expr: &Expr) -> Self {
        let mut copy = Self { rows: self.rows, ..Self::default() };
        expr.any(&mut |node| {
            let known = node.as_column().and_then(|id| self.columns.get_key_value(&id));
            copy.columns.extend(known);
            false
        });
        copy
    }
}
