//! The errors of dates and intervals, under Spark's names.

use firesteel_types::ErrorClass::{Analysis, Arithmetic, DateTime, IllegalArgument};
use firesteel_types::{Condition, Error};

pub const CANNOT_PARSE_TIMESTAMP: Condition =
    Condition::new(DateTime, "CANNOT_PARSE_TIMESTAMP", "22007");
pub const FIELD_OUT_OF_BOUNDS: Condition =
    Condition::new(DateTime, "DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION", "22023");
pub const ILLEGAL_DAY_OF_WEEK: Condition =
    Condition::new(IllegalArgument, "ILLEGAL_DAY_OF_WEEK", "22009");
pub const INTERVAL_DIVIDED_BY_ZERO: Condition =
    Condition::new(Arithmetic, "INTERVAL_DIVIDED_BY_ZERO", "22012");
pub const INVALID_EXTRACT_FIELD: Condition =
    Condition::new(Analysis, "INVALID_EXTRACT_FIELD", "42601");
pub const INVALID_FRACTION_OF_SECOND: Condition =
    Condition::new(DateTime, "INVALID_FRACTION_OF_SECOND", "22023");
pub const INVALID_UNIT: Condition =
    Condition::new(IllegalArgument, "INVALID_PARAMETER_VALUE.DATETIME_UNIT", "22023");
pub const MICROSECONDS_ADDED_TO_DATE: Condition =
    Condition::new(IllegalArgument, "INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "22006");

/// `operation` says what was tried, such as "add an interval to a timestamp".
#[cold]
pub fn datetime_overflow(operation: &str) -> Error {
    Condition::new(Arithmetic, "DATETIME_OVERFLOW", "22008")
        .error(format!("Datetime operation overflow: {operation}."))
        .with("operation", operation)
}

/// `alternative` is the function that gives null instead.
#[cold]
pub fn interval_overflow(alternative: Option<&str>) -> Error {
    let message = "Integer overflow while operating with intervals.";
    let condition = |name| Condition::new(Arithmetic, name, "22015");
    match alternative {
        None => condition("INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION").error(message),
        Some(function) => condition("INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION")
            .error(format!("{message} Use `{function}` to get NULL instead."))
            .with("functionName", format!("`{function}`")),
    }
}
