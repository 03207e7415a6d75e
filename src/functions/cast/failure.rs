//! Why a cast is not allowed, or could not take a value.

use firesteel_codecs::text::{self, DecimalText};
use firesteel_types::{Condition, DataType, Error, ErrorClass, Result, Value};
use firesteel_vector::Flat;

use DataType as T;

use super::{Cast, can_cast};
use crate::CastMode;
use crate::conditions::{ANSI_SETTING, overflow};
use crate::operators::out_of_range;

const CAST_OVERFLOW: Condition = Condition::new(ErrorClass::Arithmetic, "CAST_OVERFLOW", "22003");
const TOO_MANY_DIGITS: Condition =
    Condition::new(ErrorClass::Arithmetic, "NUMERIC_OUT_OF_SUPPORTED_RANGE", "22003");

pub(crate) fn illegal(from: &DataType, to: &DataType, mode: CastMode) -> Error {
    let refuse = |name, advice: &str| {
        Condition::new(ErrorClass::Analysis, name, "42K09")
            .error(format!("Cannot cast {} to {}.{advice}", from.quoted(), to.quoted()))
            .with("srcType", from.quoted())
            .with("targetType", to.quoted())
    };
    let function = match (from, to) {
        _ if mode == CastMode::Legacy => None,
        (T::Date, number) if number.is_numeric() => Some("`UNIX_DATE`"),
        (number, T::Date) if number.is_numeric() => Some("`DATE_FROM_UNIX_DATE`"),
        _ => None,
    };
    if let Some(function) = function {
        let advice = format!(" Use the function {function} instead.");
        refuse("DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION", &advice)
            .with("functionNames", function)
    } else if mode == CastMode::Ansi && can_cast(from, to, CastMode::Legacy) {
        let advice = format!(" To allow it, set {ANSI_SETTING} to 'false'.");
        refuse("DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION", &advice)
            .with("config", ANSI_SETTING)
            .with("configVal", "'false'")
    } else {
        refuse("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", "")
    }
}

impl Cast<'_> {
    /// Raises for the one value of `input`, which converted to null, unless null is its answer.
    #[cold]
    pub(super) fn raise_for(self, input: &Flat) -> Result<()> {
        let strings = Cast { to: &T::String, mode: CastMode::Ansi, ..self }.apply(input)?;
        let bytes = strings.strings()?.get(0);
        let value = String::from_utf8_lossy(bytes);
        let finite =
            !matches!(input.value(0, self.from), Value::Float(float) if !float.is_finite());
        Err(match (self.from, self.to) {
            (T::String, T::YearMonthInterval(first, last)) => {
                return text::parse_year_month_interval(bytes, *first, *last).map(drop);
            }
            (T::String, T::DayTimeInterval(first, last)) => {
                return text::parse_day_time_interval(bytes, *first, *last).map(drop);
            }
            (T::String, T::Decimal(target)) => match DecimalText::parse(text::trim(bytes)) {
                None => self.malformed(&value),
                Some(number) if number.precision() - number.scale() > 38 => TOO_MANY_DIGITS
                    .error(format!("The value {value} is no decimal, since it has over 38 digits."))
                    .with("value", value),
                Some(_) => out_of_range(&value, *target),
            },
            (T::String, _) => self.malformed(&value),
            (_, T::Decimal(_)) if !finite => return Ok(()),
            (_, T::Decimal(target)) => out_of_range(&value, *target),
            (_, T::Timestamp) if !finite => self.malformed(&value),
            (T::Date | T::Timestamp | T::TimestampNtz, T::Timestamp | T::TimestampNtz) => {
                overflow("long", Some("try_cast"))
            }
            _ => self.explain(CAST_OVERFLOW, "value", &value, "due to an overflow"),
        })
    }

    fn malformed(self, value: &str) -> Error {
        let class = match self.to {
            T::Boolean => ErrorClass::Runtime,
            number if number.is_numeric() => ErrorClass::NumberFormat,
            _ => ErrorClass::DateTime,
        };
        let condition = Condition::new(class, "CAST_INVALID_INPUT", "22018");
        self.explain(condition, "expression", value, "because it is malformed")
    }

    fn explain(
        self,
        condition: Condition,
        parameter: &'static str,
        value: &str,
        why: &str,
    ) -> Error {
        let (value, from, to) = (literal(value, self.from), self.from.quoted(), self.to.quoted());
        condition
            .error(format!(
                "The value {value} of the type {from} cannot be cast to {to} {why}. \
                 Use `try_cast` to get NULL instead."
            ))
            .with(parameter, value)
            .with("sourceType", from)
            .with("targetType", to)
    }
}

/// A value as SQL would write it, from the string that it casts to.
fn literal(value: &str, data_type: &DataType) -> String {
    match data_type {
        T::String => format!("'{}'", value.replace('\\', "\\\\").replace('\'', "\\'")),
        T::Short => format!("{value}S"),
        T::Long => format!("{value}L"),
        T::Double if value.ends_with(|last: char| last.is_ascii_digit()) => format!("{value}D"),
        T::Decimal(_) => format!("{value}BD"),
        T::Time(_) => format!("TIME '{value}'"),
        T::Timestamp => format!("TIMESTAMP '{value}'"),
        _ => value.to_owned(),
    }
}
