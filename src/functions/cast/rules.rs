//! What is known of a cast from its types alone.

use firesteel_types::{DataType, recurse};

use DataType as T;

use crate::CastMode;
use crate::coercion::{always_fits, makes_nulls};

/// A part of a nested type, and whether it may be null.
type Part<'a> = (&'a DataType, bool);

/// The matching parts of two nested types of one shape.
pub(super) fn parts<'a>(from: &'a DataType, to: &'a DataType) -> Option<Vec<(Part<'a>, Part<'a>)>> {
    let of = |data_type: &'a DataType| match data_type {
        T::Array { element, contains_null } => Some(vec![(&**element, *contains_null)]),
        T::Map { key, value, value_contains_null } => {
            Some(vec![(&**key, false), (&**value, *value_contains_null)])
        }
        T::Struct(fields) => {
            Some(fields.iter().map(|field| (&field.data_type, field.nullable)).collect())
        }
        _ => None,
    };
    let alike = std::mem::discriminant(from) == std::mem::discriminant(to);
    let (from, to): (Vec<_>, Vec<_>) = (of(from).filter(|_| alike)?, of(to)?);
    (from.len() == to.len()).then(|| from.into_iter().zip(to).collect())
}

fn is_ansi_interval(data_type: &DataType) -> bool {
    matches!(data_type, T::YearMonthInterval(..) | T::DayTimeInterval(..))
}

pub fn can_cast(from: &DataType, to: &DataType, mode: CastMode) -> bool {
    if let Some(parts) = parts(from, to) {
        return parts.into_iter().all(|((from, has_nulls), (to, takes_nulls))| {
            let has_nulls = has_nulls || (mode != CastMode::Ansi && makes_nulls(from, to));
            (takes_nulls || !has_nulls) && recurse(|| can_cast(from, to, mode))
        });
    }
    let legacy = mode == CastMode::Legacy;
    match (from, to) {
        _ if from == to => true,
        _ if from.is_opaque() || to.is_opaque() => super::opaque::can_cast(from, to),
        (T::Null, _) | (_, T::String) => true,
        (T::String, _) => !to.is_nested() && *to != T::Null,
        (T::Date | T::Timestamp | T::TimestampNtz, T::Date | T::Timestamp | T::TimestampNtz)
        | (
            T::Time(_) | T::Timestamp | T::TimestampNtz,
            T::Time(_) | T::Timestamp | T::TimestampNtz,
        )
        | (T::YearMonthInterval(..), T::YearMonthInterval(..))
        | (T::DayTimeInterval(..), T::DayTimeInterval(..)) => true,
        (T::Boolean, T::Timestamp) | (T::Date | T::Timestamp, T::Boolean) => legacy,
        (T::Date, _) => legacy && to.is_numeric(),
        (_, T::Binary) => legacy && from.is_integral(),
        (T::Boolean | T::Timestamp, number) | (number, T::Boolean | T::Timestamp) => {
            number.is_numeric()
        }
        (T::Time(_) | T::YearMonthInterval(..) | T::DayTimeInterval(..), number)
        | (number, T::YearMonthInterval(..) | T::DayTimeInterval(..)) => {
            number.is_numeric() && !number.is_floating()
        }
        _ => from.is_numeric() && to.is_numeric(),
    }
}

/// Whether a vector of `from` is, as it is stored, the vector that casting it gives.
pub fn keeps_bits(from: &DataType, to: &DataType) -> bool {
    match (from, to) {
        _ if from == to => true,
        (T::String, T::Binary) | (T::Binary, T::String) => true,
        (T::Decimal(from), T::Decimal(to)) => {
            from.scale == to.scale && from.precision <= to.precision
        }
        (T::Long, T::Decimal(to)) => to.scale == 0 && to.precision >= 19,
        (T::Time(from), T::Time(to)) => from <= to,
        (T::YearMonthInterval(_, from), T::YearMonthInterval(_, to)) => from <= to,
        (T::DayTimeInterval(_, from), T::DayTimeInterval(_, to)) => from <= to,
        _ => parts(from, to).is_some_and(|parts| {
            parts.into_iter().all(|((from, _), (to, _))| recurse(|| keeps_bits(from, to)))
        }),
    }
}

pub(super) fn is_nullable(from: &DataType, to: &DataType, mode: CastMode) -> bool {
    match mode {
        CastMode::Try => !is_widening(from, to),
        _ => makes_nulls(from, to),
    }
}

/// Whether Spark counts a cast as one that loses no value.
pub fn is_widening(from: &DataType, to: &DataType) -> bool {
    let rank = |of| {
        [T::Byte, T::Short, T::Integer, T::Long, T::Float, T::Double].iter().position(|t| t == of)
    };
    match (from, to) {
        _ if from == to => true,
        (T::Null, _) | (T::String, T::Binary) => true,
        (_, T::String) => !from.is_nested() && *from != T::Variant,
        (T::Decimal(from), T::Decimal(to)) if from.scale > to.scale => false,
        (_, T::Decimal(to)) => from.is_numeric() && always_fits(from, *to),
        (T::Timestamp, T::Long)
        | (T::Long, T::Timestamp)
        | (T::YearMonthInterval(..), T::YearMonthInterval(..))
        | (T::DayTimeInterval(..), T::DayTimeInterval(..)) => true,
        _ => match parts(from, to) {
            Some(parts) => parts.iter().all(|(from, to)| recurse(|| is_widening(from.0, to.0))),
            None => rank(from).zip(rank(to)).is_some_and(|(from, to)| from < to),
        },
    }
}

/// The least and the greatest value of an integral type.
pub(super) fn integer_range(data_type: &DataType) -> Option<(i64, i64)> {
    let unused_bits = match data_type {
        T::Byte => 56,
        T::Short => 48,
        T::Integer => 32,
        T::Long => 0,
        _ => return None,
    };
    Some((i64::MIN >> unused_bits, i64::MAX >> unused_bits))
}

pub(super) fn can_fail(from: &DataType, to: &DataType, mode: CastMode) -> bool {
    if mode == CastMode::Try || keeps_bits(from, to) {
        return false;
    }
    if let Some(parts) = parts(from, to) {
        return parts.iter().any(|(from, to)| recurse(|| can_fail(from.0, to.0, mode)));
    }
    let ansi = mode == CastMode::Ansi;
    match (from, to) {
        (T::Variant, _) | (_, T::Spatial(_)) => true,
        (_, T::Variant) => false,
        (T::Null, _) | (_, T::String | T::CalendarInterval) => false,
        // Intervals and the ends of the timestamps' range raise even with ANSI mode off.
        _ if is_ansi_interval(from) || is_ansi_interval(to) => {
            is_ansi_interval(from) != is_ansi_interval(to) && *to != T::Long
        }
        (T::Date | T::Timestamp | T::TimestampNtz, T::Timestamp | T::TimestampNtz) => true,
        (T::String, _) | (T::Float | T::Double, T::Timestamp) => ansi,
        (_, T::Decimal(to)) => ansi && !always_fits(from, *to),
        _ => ansi && integer_range(to).is_some_and(|(_, most)| greatest_whole(from) > most.into()),
    }
}

/// The greatest whole number that a cast makes of a type's values.
fn greatest_whole(data_type: &DataType) -> i128 {
    match data_type {
        T::Boolean => 1,
        T::Time(_) => 86_399,
        T::Timestamp => i128::from(i64::MAX) / 1_000_000,
        T::Decimal(decimal) => 10_i128.pow((decimal.precision - decimal.scale).into()) - 1,
        other => integer_range(other).map_or(i128::MAX, |(_, most)| most.into()),
    }
}
