//! Casts the literal in a comparison and not the column, so that a scan can test stored values.
//!
//! ```text
//! Filter (cast(small AS bigint) = 7)          =>    Filter (small = 7)
//! Filter (cast(small AS double) >= 2.5)       =>    Filter (small > 2)
//! ```

use std::cmp::Ordering;

use firesteel_plan::{CastMode, Expr, ExprKind};
use firesteel_types::{DataType, DecimalType, Value};

use super::expressions::predicate;
use crate::build::evaluate;

/// A double tells apart all numbers of this many digits.
const DOUBLE_DIGITS: u8 = 15;

/// `function` is a comparison with the one of `literals`, or `in` with all of them.
pub fn unwrap_cast(function: &str, wide: &Expr, literals: &[Expr]) -> Option<Expr> {
    let (ExprKind::Cast { time_zone, .. }, [narrow]) = (&wide.kind, wide.arguments.as_slice())
    else {
        return None;
    };
    let convert = |input: &Expr, target: &DataType| {
        let kind = ExprKind::Cast { mode: CastMode::Try, time_zone: time_zone.clone() };
        let value = evaluate(&Expr::new(kind, vec![input.clone()], target.clone(), true)).ok()?;
        (!value.is_null()).then(|| Expr::literal(value, target.clone()))
    };
    let (mut function, mut arguments) = (function, vec![narrow.clone()]);
    for literal in literals {
        let value = literal.as_literal()?;
        let is_small = matches!(value, Value::Float(value) if value.abs() < 1e15);
        let keeps_order = is_lossless(&narrow.data_type, &wide.data_type)
            || narrow.data_type == DataType::Long && wide.data_type == DataType::Double && is_small;
        if !keeps_order || literal.data_type != wide.data_type {
            return None;
        }
        // No value of the narrow type lies between the literal and its neighbour.
        let neighbour = convert(literal, &narrow.data_type)?;
        let side = convert(&neighbour, &wide.data_type)?.as_literal()?.compare(value)?;
        function = match (side, function) {
            (Ordering::Equal, _) => function,
            (Ordering::Less, ">" | ">=") => ">",
            (Ordering::Less, "<" | "<=") => "<=",
            (Ordering::Greater, ">" | ">=") => ">=",
            (Ordering::Greater, "<" | "<=") => "<",
            _ => return None,
        };
        arguments.push(neighbour);
    }
    Some(predicate(function, arguments))
}

/// Whether the cast keeps different values different and in order.
fn is_lossless(from: &DataType, to: &DataType) -> bool {
    let whole_digits = |decimal: DecimalType| decimal.precision.saturating_sub(decimal.scale);
    match (digits(from), digits(to), to) {
        (Some(narrow), Some(wide), DataType::Decimal(_)) => {
            wide.scale >= narrow.scale && whole_digits(wide) >= whole_digits(narrow)
        }
        (Some(narrow), Some(wide), _) => from.is_integral() && wide.precision >= narrow.precision,
        (Some(narrow), None, DataType::Double) => narrow.precision <= DOUBLE_DIGITS,
        _ => matches!(
            (from, to),
            (DataType::Float, DataType::Double)
                | (DataType::Date, DataType::Timestamp | DataType::TimestampNtz)
        ),
    }
}

/// The narrowest decimal type that holds every value of an exact numeric type.
fn digits(data_type: &DataType) -> Option<DecimalType> {
    match data_type {
        DataType::Byte => Some(DecimalType::new(3, 0)),
        DataType::Short => Some(DecimalType::new(5, 0)),
        DataType::Integer => Some(DecimalType::new(10, 0)),
        DataType::Long => Some(DecimalType::new(19, 0)),
        DataType::Decimal(decimal) => Some(*decimal),
        _ => None,
    }
}
