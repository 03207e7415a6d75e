//! The errors that sessions raise.

use firesteel_types::ErrorClass::{
    Analysis, IllegalArgument, NoSuchElement, Spark, UnsupportedOperation,
};
use firesteel_types::{Condition, Error};

pub const CANNOT_MODIFY_CONFIG: Condition =
    Condition::new(Analysis, "CANNOT_MODIFY_CONFIG", "46110");
pub const CANNOT_MODIFY_STATIC_CONFIG: Condition =
    Condition::new(Analysis, "CANNOT_MODIFY_STATIC_CONFIG", "46110");
pub const CONF_REQUIREMENT: Condition =
    Condition::new(IllegalArgument, "INVALID_CONF_VALUE.REQUIREMENT", "22022");
pub const CONF_TIME_ZONE: Condition =
    Condition::new(IllegalArgument, "INVALID_CONF_VALUE.TIME_ZONE", "22022");
pub const CONF_TYPE_MISMATCH: Condition =
    Condition::new(IllegalArgument, "INVALID_CONF_VALUE.TYPE_MISMATCH", "22022");
pub const SQL_CONF_NOT_FOUND: Condition =
    Condition::new(NoSuchElement, "SQL_CONF_NOT_FOUND", "42K0I");

pub const COLUMN_ALREADY_EXISTS: Condition =
    Condition::new(Analysis, "COLUMN_ALREADY_EXISTS", "42711");
pub const INVALID_VIEW_NAME: Condition = Condition::new(Analysis, "INVALID_VIEW_NAME", "42602");
pub const RECURSIVE_VIEW: Condition = Condition::new(Analysis, "RECURSIVE_VIEW", "42K0H");
pub const TABLE_OR_VIEW_NOT_FOUND: Condition =
    Condition::new(Analysis, "TABLE_OR_VIEW_NOT_FOUND", "42P01");
pub const VIEW_ALREADY_EXISTS: Condition =
    Condition::new(Analysis, "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "42P07");
pub const VIEW_HAS_TOO_FEW_COLUMNS: Condition =
    Condition::new(Analysis, "CREATE_VIEW_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS", "21S01");
pub const VIEW_HAS_TOO_MANY_COLUMNS: Condition =
    Condition::new(Analysis, "CREATE_VIEW_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS", "21S01");
pub const VIEW_NAME_HAS_PARTS: Condition =
    Condition::new(Analysis, "TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "428EK");
pub const VIEW_SCHEMA_CHANGED: Condition =
    Condition::new(Analysis, "INCOMPATIBLE_VIEW_SCHEMA_CHANGE", "51024");

pub const DATA_SOURCE_NOT_FOUND: Condition =
    Condition::new(Spark, "DATA_SOURCE_NOT_FOUND", "42K02");
pub const INVALID_SAVE_MODE: Condition = Condition::new(Analysis, "INVALID_SAVE_MODE", "42000");
pub const NON_STRUCT_SCHEMA: Condition =
    Condition::new(Analysis, "INVALID_SCHEMA.NON_STRUCT_TYPE", "42K07");
pub const NOT_NUMERIC_COLUMN: Condition = Condition::new(Analysis, "NOT_NUMERIC_COLUMN", "42K09");
pub const REPLACE_NESTED_COLUMN: Condition =
    Condition::new(UnsupportedOperation, "UNSUPPORTED_FEATURE.REPLACE_NESTED_COLUMN", "0A000");
pub const SESSION_STOPPED: Condition = Condition::new(Spark, "SESSION_STOPPED", "08003");
pub const UNSUPPORTED_JOIN_TYPE: Condition =
    Condition::new(Analysis, "UNSUPPORTED_JOIN_TYPE", "0A000");

/// An `IllegalArgumentException` for which Spark has no condition of its own.
pub fn illegal_argument(message: impl Into<String>) -> Error {
    Condition::new(IllegalArgument, "INVALID_PARAMETER_VALUE", "22023").error(message)
}
