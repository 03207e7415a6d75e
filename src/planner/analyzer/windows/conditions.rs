//! The errors that windows raise, under Spark's names.

use firesteel_types::{Condition, ErrorClass};

const fn analysis(name: &'static str, sql_state: &'static str) -> Condition {
    Condition::new(ErrorClass::Analysis, name, sql_state)
}

pub const DISTINCT_UNSUPPORTED: Condition =
    analysis("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "0A000");
pub const FRAME_FOR_AGGREGATE: Condition =
    analysis("INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC", "42601");
pub const FRAME_FOR_RANKING: Condition = analysis("_LEGACY_ERROR_TEMP_1036", "");
pub const FRAME_FOR_SHIFT: Condition = analysis("_LEGACY_ERROR_TEMP_1035", "");
pub const INSIDE_AGGREGATE: Condition = analysis("_LEGACY_ERROR_TEMP_1033", "");
pub const INVALID_BOUND: Condition =
    analysis("DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "42K09");
pub const LATERAL_ALIAS: Condition =
    analysis("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW", "0A000");
pub const MISSING_SPECIFICATION: Condition = analysis("MISSING_WINDOW_SPECIFICATION", "42P20");
pub const NOT_ALLOWED_IN_CLAUSE: Condition =
    analysis("WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE", "42601");
pub const NOT_ORDERABLE: Condition = analysis("EXPRESSION_TYPE_IS_NOT_ORDERABLE", "42822");
pub const NOT_ORDERED: Condition = analysis("WINDOW_FUNCTION_FRAME_NOT_ORDERED", "42601");
pub const OUT_OF_RANGE: Condition = analysis("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "42K09");
pub const QUALIFY_WITHOUT_WINDOW: Condition = analysis("QUALIFY_REQUIRES_WINDOW_FUNCTION", "42903");
pub const RANGE_INVALID_TYPE: Condition =
    analysis("DATATYPE_MISMATCH.RANGE_FRAME_INVALID_TYPE", "42K09");
pub const RANGE_MULTI_ORDER: Condition =
    analysis("DATATYPE_MISMATCH.RANGE_FRAME_MULTI_ORDER", "42K09");
pub const RANGE_WITHOUT_ORDER: Condition =
    analysis("DATATYPE_MISMATCH.RANGE_FRAME_WITHOUT_ORDER", "42K09");
pub const UNACCEPTED_TYPE: Condition =
    analysis("DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", "42K09");
pub const UNSUPPORTED_EXPRESSION: Condition = analysis("UNSUPPORTED_EXPR_FOR_WINDOW", "42P20");
pub const VARYING_BOUND: Condition =
    Condition::new(ErrorClass::Parse, "INVALID_SQL_SYNTAX.INVALID_WINDOW_FRAME_BOUND", "42000");
pub const WITHOUT_OVER: Condition = analysis("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", "42601");
pub const WRONG_COMPARISON: Condition =
    analysis("DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", "42K09");
