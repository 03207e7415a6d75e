//! Skipping morsels whose bounds show that no row can pass.

use std::cmp::Ordering;

use firesteel_io::Morsel;
use firesteel_plan::{Attribute, Expr, ExprKind};
use firesteel_types::{Value, recurse};

type Bounds = Option<(Value, Value)>;

/// False only if `condition` is sure to be true of no row.
pub(super) fn may_hold(condition: &Expr, columns: &[Attribute], morsel: &dyn Morsel) -> bool {
    let holds = |term| recurse(|| may_hold(term, columns, morsel));
    let bounds = |expr: &Expr| match &expr.kind {
        ExprKind::Column(id) => morsel.bounds(columns.iter().position(|column| column.id == *id)?),
        ExprKind::Literal(value) => Some((value.clone(), value.clone())),
        _ => None,
    };
    // Decimals of different scales are compared without a cast, and their bounds are unscaled.
    let scale = |expr: &Expr| match expr.data_type {
        firesteel_types::DataType::Decimal(decimal) => decimal.scale,
        _ => 0,
    };
    let comparable = condition.arguments.windows(2).all(|pair| scale(&pair[0]) == scale(&pair[1]));
    match (&condition.kind, condition.as_call().filter(|_| comparable)) {
        (ExprKind::And, _) => condition.arguments.iter().all(holds),
        (ExprKind::Or, _) => condition.arguments.iter().any(holds),
        (_, Some(("=" | "in", [value, items @ ..]))) => {
            let value = bounds(value);
            value.is_none() || items.iter().any(|item| may_overlap(&value, &bounds(item)))
        }
        (_, Some(("<", [small, large]) | (">", [large, small]))) => {
            may_precede(&bounds(small), &bounds(large), Ordering::is_lt)
        }
        (_, Some(("<=", [small, large]) | (">=", [large, small]))) => {
            may_precede(&bounds(small), &bounds(large), Ordering::is_le)
        }
        _ => true,
    }
}

pub(super) fn may_overlap(left: &Bounds, right: &Bounds) -> bool {
    may_precede(left, right, Ordering::is_le) && may_precede(right, left, Ordering::is_le)
}

fn may_precede(small: &Bounds, large: &Bounds, accepts: fn(Ordering) -> bool) -> bool {
    let (Some((least, _)), Some((_, greatest))) = (small, large) else { return true };
    least.compare(greatest).is_none_or(accepts)
}
