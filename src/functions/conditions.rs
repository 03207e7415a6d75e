//! The errors that functions raise, under Spark's names.

use firesteel_types::ErrorClass::{
    Analysis, Arithmetic, ArrayIndexOutOfBounds, IllegalArgument, Runtime,
};
use firesteel_types::{Condition, Error};

/// One of the `DATATYPE_MISMATCH` conditions, by its full name.
pub const fn mismatch(name: &'static str) -> Condition {
    Condition::new(Analysis, name, "42K09")
}

pub const BINARY_OP_DIFF_TYPES: Condition = mismatch("DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES");
pub const BINARY_OP_WRONG_TYPE: Condition = mismatch("DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE");
pub const DATA_DIFF_TYPES: Condition = mismatch("DATATYPE_MISMATCH.DATA_DIFF_TYPES");
pub const INVALID_ORDERING_TYPE: Condition = mismatch("DATATYPE_MISMATCH.INVALID_ORDERING_TYPE");
pub const NON_FOLDABLE_INPUT: Condition = mismatch("DATATYPE_MISMATCH.NON_FOLDABLE_INPUT");
pub const UNEXPECTED_INPUT_TYPE: Condition = mismatch("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE");
pub const WRONG_NUM_ARGS: Condition =
    Condition::new(Analysis, "WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "42605");

pub const ARITHMETIC_OVERFLOW: Condition =
    Condition::new(Arithmetic, "ARITHMETIC_OVERFLOW", "22003");
pub const DIVIDE_BY_ZERO: Condition = Condition::new(Arithmetic, "DIVIDE_BY_ZERO", "22012");
pub const NUMERIC_VALUE_OUT_OF_RANGE: Condition =
    Condition::new(Arithmetic, "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "22003");
pub const INVALID_ARRAY_INDEX: Condition =
    Condition::new(ArrayIndexOutOfBounds, "INVALID_ARRAY_INDEX", "22003");
pub const INVALID_INDEX_OF_ZERO: Condition =
    Condition::new(Runtime, "INVALID_INDEX_OF_ZERO", "22003");
pub const ILLEGAL_ARGUMENT: Condition =
    Condition::new(IllegalArgument, "INVALID_PARAMETER_VALUE", "22023");

pub const ANSI_SETTING: &str = "\"spark.sql.ansi.enabled\"";

/// An overflow of `what`, such as "long". `alternative` is the function that gives null instead.
#[cold]
pub fn overflow(what: &str, alternative: Option<&str>) -> Error {
    let advice = alternative.map_or_else(String::new, |function| {
        format!(" Use '{function}' to get NULL where the result does not fit.")
    });
    ARITHMETIC_OVERFLOW
        .error(format!("{what} overflow.{advice} Or set {ANSI_SETTING} to \"false\"."))
        .with("message", format!("{what} overflow"))
        .with("alternative", advice)
        .with("config", ANSI_SETTING)
}

#[cold]
pub fn divide_by_zero() -> Error {
    DIVIDE_BY_ZERO
        .error(format!(
            "Division by zero. Use `try_divide` to get NULL for a divisor of 0, \
             or set {ANSI_SETTING} to \"false\"."
        ))
        .with("config", ANSI_SETTING)
}

pub const BIT_POSITION_RANGE: Condition =
    Condition::new(IllegalArgument, "INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", "22023");

/// One of the `INVALID_PARAMETER_VALUE` conditions.
#[cold]
pub fn invalid_parameter(
    condition: Condition,
    function: &str,
    parameter: &str,
    problem: &str,
) -> Error {
    condition
        .error(format!("The value of `{parameter}` in `{function}` is invalid: {problem}."))
        .with("parameter", format!("`{parameter}`"))
        .with("functionName", format!("`{function}`"))
}

#[cold]
pub fn index_of_zero() -> Error {
    INVALID_INDEX_OF_ZERO.error("The index 0 is invalid: count from 1, or back from -1.")
}
