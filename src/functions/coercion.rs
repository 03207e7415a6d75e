//! Which type a mix of types widens to, and which casts Spark inserts unasked.

use firesteel_types::{DataType, DecimalType, Field, Fields, SpatialType, recurse};

use DataType as T;

/// The type that holds all of `types`, as the branches of a `CASE` or a union need.
pub fn common_type(types: &[DataType], ansi: bool) -> Option<DataType> {
    // With ANSI mode off a string absorbs types that have nothing else in common, so it goes first.
    let first = types.iter().find(|data_type| !ansi && has_string(data_type)).unwrap_or(&T::Null);
    types.iter().try_fold(first.clone(), |common, next| wider(&common, next, ansi, true))
}

/// As [`common_type`], but strings mix with nothing else, as in `greatest` and inline tables.
pub fn common_type_without_strings(types: &[DataType], ansi: bool) -> Option<DataType> {
    types.iter().try_fold(T::Null, |common, next| wider(&common, next, ansi, false))
}

/// The type in which the two sides of `=` or `<` are compared. `IN` uses [`common_type`].
pub fn comparison_type(types: &[DataType], ansi: bool) -> Option<DataType> {
    match types {
        [T::String, other] | [other, T::String] if !ansi => match other {
            T::Null => Some(T::String),
            T::Decimal(_) => Some(T::Double),
            T::YearMonthInterval(..) | T::DayTimeInterval(..) => None,
            other => Some(other.clone()).filter(|other| !other.is_nested()),
        },
        [T::Boolean, number] | [number, T::Boolean] if !ansi && number.is_numeric() => {
            Some(number.clone())
        }
        [T::String, _] | [_, T::String] => common_type(types, ansi),
        _ => common_type_without_strings(types, ansi),
    }
}

/// Whether a function that wants `to` takes an argument of type `from`.
pub fn can_cast_implicitly(from: &DataType, to: &DataType, ansi: bool) -> bool {
    let within = |from, to| recurse(|| can_cast_implicitly(from, to, ansi));
    match (from, to) {
        _ if from == to => true,
        (T::Null, _) => true,
        (T::Array { element: from, .. }, T::Array { element: to, .. }) => within(from, to),
        (T::Map { key, value, .. }, T::Map { key: to_key, value: to_value, .. }) => {
            within(key, to_key) && within(value, to_value)
        }
        (T::Struct(from), T::Struct(to)) => {
            let mut pairs = from.iter().zip(to.iter());
            from.len() == to.len() && pairs.all(|(from, to)| within(&from.data_type, &to.data_type))
        }
        _ if from.is_nested() || to.is_nested() => false,
        (T::Collated(_), _) | (_, T::Collated(_)) => false,
        _ if from.is_opaque() || to.is_opaque() => (from, to) == (&T::Variant, &T::String),
        (T::CalendarInterval, T::String) => ansi,
        (_, T::String) => true,
        (T::String, T::Null | T::CalendarInterval) => false,
        (T::String, T::Boolean | T::YearMonthInterval(..) | T::DayTimeInterval(..)) => ansi,
        (T::String, _) => true,
        (T::YearMonthInterval(..), T::YearMonthInterval(..))
        | (T::DayTimeInterval(..), T::DayTimeInterval(..))
        | (T::Time(_), T::Time(_)) => true,
        _ => (from.is_numeric() && to.is_numeric()) || (has_date(from) && has_date(to)),
    }
}

/// The decimal type that Spark takes a number's type for.
pub fn decimal_for(data_type: &DataType) -> Option<DecimalType> {
    Some(match data_type {
        T::Byte => DecimalType::new(3, 0),
        T::Short => DecimalType::new(5, 0),
        T::Integer => DecimalType::new(10, 0),
        T::Long => DecimalType::new(20, 0),
        T::Float => DecimalType::new(14, 7),
        T::Double => DecimalType::new(30, 15),
        T::Decimal(decimal) => *decimal,
        _ => return None,
    })
}

/// The decimal type that holds both. Past 38 digits it gives up places, never whole digits.
pub fn wider_decimal(left: DecimalType, right: DecimalType) -> DecimalType {
    let whole = (left.precision - left.scale).max(right.precision - right.scale);
    let scale = left.scale.max(right.scale).min(DecimalType::MAX_PRECISION - whole);
    DecimalType::new(whole + scale, scale)
}

fn has_date(data_type: &DataType) -> bool {
    matches!(data_type, T::Date | T::Timestamp | T::TimestampNtz)
}

fn has_string(data_type: &DataType) -> bool {
    match data_type {
        T::Array { element, .. } => recurse(|| has_string(element)),
        other => *other == T::String,
    }
}

fn wider(left: &DataType, right: &DataType, ansi: bool, strings: bool) -> Option<DataType> {
    match (left, right) {
        _ if left == right => Some(left.clone()),
        (T::Null, other) | (other, T::Null) => Some(other.clone()),
        _ if left.is_nested() || right.is_nested() => {
            recurse(|| wider_nested(left, right, ansi, strings))
        }
        _ if left.is_numeric() && right.is_numeric() => wider_number(left, right, ansi),
        (T::String, other) | (other, T::String) if strings => match other {
            T::CalendarInterval | T::Spatial(_) | T::User(_) | T::Collated(_) => None,
            T::Boolean | T::Binary if !ansi => None,
            _ if !ansi => Some(T::String),
            T::YearMonthInterval(..) | T::DayTimeInterval(..) => None,
            _ if other.is_integral() => Some(T::Long),
            _ if other.is_numeric() => Some(T::Double),
            _ => Some(other.clone()),
        },
        (T::Timestamp, other) | (other, T::Timestamp) if has_date(other) => Some(T::Timestamp),
        _ if has_date(left) && has_date(right) => Some(T::TimestampNtz),
        (T::Spatial(left), T::Spatial(right)) if left.is_geography == right.is_geography => {
            Some(T::Spatial(SpatialType { srid: None, ..*left }))
        }
        (T::Time(left), T::Time(right)) => Some(T::Time(*left.max(right))),
        (T::YearMonthInterval(first, last), T::YearMonthInterval(other_first, other_last)) => {
            Some(T::YearMonthInterval(*first.min(other_first), *last.max(other_last)))
        }
        (T::DayTimeInterval(first, last), T::DayTimeInterval(other_first, other_last)) => {
            Some(T::DayTimeInterval(*first.min(other_first), *last.max(other_last)))
        }
        _ => None,
    }
}

fn wider_number(left: &DataType, right: &DataType, ansi: bool) -> Option<DataType> {
    match (left, right) {
        (T::Float, other) | (other, T::Float) if !ansi && other.is_integral() => Some(T::Float),
        _ if left.is_floating() || right.is_floating() => Some(T::Double),
        (T::Decimal(_), _) | (_, T::Decimal(_)) => {
            Some(T::Decimal(wider_decimal(decimal_for(left)?, decimal_for(right)?)))
        }
        _ => [T::Long, T::Integer, T::Short].into_iter().find(|wide| wide == left || wide == right),
    }
}

fn wider_nested(left: &DataType, right: &DataType, ansi: bool, strings: bool) -> Option<DataType> {
    // The wider type of two parts, and whether casting either to it can make a null.
    let part = |left: &DataType, right: &DataType| {
        let common = wider(left, right, ansi, strings)?;
        let nulls = makes_nulls(left, &common) || makes_nulls(right, &common);
        Some((common, nulls))
    };
    match (left, right) {
        (T::Array { element, contains_null }, T::Array { element: other, contains_null: also }) => {
            let (element, nulls) = part(element, other)?;
            Some(T::array(element, *contains_null || *also || nulls))
        }
        (
            T::Map { key, value, value_contains_null },
            T::Map { key: other_key, value: other_value, value_contains_null: also },
        ) => {
            let (key, _) = part(key, other_key).filter(|(_, nulls)| !nulls)?;
            let (value, nulls) = part(value, other_value)?;
            Some(T::map(key, value, *value_contains_null || *also || nulls))
        }
        (T::Struct(left), T::Struct(right)) if left.len() == right.len() => {
            let member = |(left, right): (&Field, &Field)| {
                let (data_type, nulls) = part(&left.data_type, &right.data_type)
                    .filter(|_| left.name.to_lowercase() == right.name.to_lowercase())?;
                Some(Field::new(
                    left.name.clone(),
                    data_type,
                    left.nullable || right.nullable || nulls,
                ))
            };
            left.iter().zip(right.iter()).map(member).collect::<Option<Fields>>().map(T::Struct)
        }
        _ => None,
    }
}

/// Whether Spark marks a cast nullable even for an input that is not. It does so in every mode.
pub fn makes_nulls(from: &DataType, to: &DataType) -> bool {
    match (from, to) {
        _ if from == to => false,
        (T::Variant, _) => true,
        (T::Null, _) | (_, T::String) | (T::String, T::Binary) => false,
        (T::String, _) => true,
        (T::Timestamp, T::Byte | T::Short | T::Integer) | (T::Time(_), T::Byte | T::Short) => true,
        (T::Float | T::Double, T::Timestamp) => true,
        (T::Timestamp, T::Date) | (T::Date, T::Timestamp) => false,
        (_, T::Date | T::CalendarInterval) | (T::Date, _) => true,
        (_, T::Decimal(to)) => !always_fits(from, *to),
        _ => from.is_numeric() && !from.is_integral() && to.is_integral(),
    }
}

/// Whether every value of a type fits a decimal type, once it is rounded.
pub(crate) fn always_fits(from: &DataType, to: DecimalType) -> bool {
    let from = match from {
        T::Boolean => Some(DecimalType::new(1, 0)),
        T::Float | T::Double => None,
        other => decimal_for(other),
    };
    from.is_some_and(|from| {
        let carry = u8::from(to.scale < from.scale);
        from.precision - from.scale + carry <= to.precision - to.scale
    })
}
