//! The errors that parsing raises, under Spark's names.

use firesteel_types::{Condition, ErrorClass};

const fn parse(name: &'static str, sql_state: &'static str) -> Condition {
    Condition::new(ErrorClass::Parse, name, sql_state)
}

const fn analysis(name: &'static str, sql_state: &'static str) -> Condition {
    Condition::new(ErrorClass::Analysis, name, sql_state)
}

pub const BANG_EQUALS_NOT: Condition = parse("SYNTAX_DISCONTINUED.BANG_EQUALS_NOT", "42601");
pub const COMBINATION_QUERY_RESULT_CLAUSES: Condition =
    parse("UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES", "0A000");
pub const DATATYPE_MISSING_SIZE: Condition = parse("DATATYPE_MISSING_SIZE", "42K01");
pub const DATETIME_UNIT: Condition = parse("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "22023");
pub const DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION: Condition =
    Condition::new(ErrorClass::Arithmetic, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "22003");
pub const DECIMAL_SCALE_EXCEEDS_PRECISION: Condition =
    parse("DECIMAL_SCALE_EXCEEDS_PRECISION", "22003");
pub const DUPLICATED_CTE_NAMES: Condition = parse("DUPLICATED_CTE_NAMES", "42602");
pub const EMPTY_GROUPING_SET: Condition = parse("_LEGACY_ERROR_TEMP_0051", "42601");
pub const FUNCTION_WITH_UNSUPPORTED_SYNTAX: Condition =
    analysis("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "42000");
pub const EMPTY_IN_PREDICATE: Condition = parse("INVALID_SQL_SYNTAX.EMPTY_IN_PREDICATE", "42000");
pub const EMPTY_QUANTIFIED_PATTERN: Condition =
    parse("INVALID_SQL_SYNTAX.EMPTY_QUANTIFIED_PATTERN", "42000");
pub const FAILED_TO_PARSE_TOO_COMPLEX: Condition = parse("FAILED_TO_PARSE_TOO_COMPLEX", "54001");
pub const INCOMPATIBLE_JOIN_TYPES: Condition = parse("INCOMPATIBLE_JOIN_TYPES", "42613");
pub const INCOMPLETE_ARRAY: Condition = parse("INCOMPLETE_TYPE_DEFINITION.ARRAY", "42K01");
pub const INCOMPLETE_MAP: Condition = parse("INCOMPLETE_TYPE_DEFINITION.MAP", "42K01");
pub const INCOMPLETE_STRUCT: Condition = parse("INCOMPLETE_TYPE_DEFINITION.STRUCT", "42K01");
pub const INTERVAL_ARITHMETIC_OVERFLOW: Condition = Condition::new(
    ErrorClass::Arithmetic,
    "INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION",
    "22015",
);
pub const INTERVAL_MIXES_FIELDS: Condition = parse("_LEGACY_ERROR_TEMP_0029", "42601");
pub const INTERVAL_RANGE_NEEDS_STRING: Condition = parse("_LEGACY_ERROR_TEMP_0027", "42601");
pub const INTERVAL_RANGE_NOT_ALONE: Condition = parse("_LEGACY_ERROR_TEMP_0024", "42601");
pub const INTERVAL_VALUE_NOT_NUMBER: Condition = parse("_LEGACY_ERROR_TEMP_0026", "42601");
pub const INVALID_ATTRIBUTE_NAME_SYNTAX: Condition =
    analysis("INVALID_ATTRIBUTE_NAME_SYNTAX", "42601");
pub const INVALID_ESC: Condition = parse("INVALID_ESC", "42604");
pub const INVALID_IDENTIFIER: Condition = parse("INVALID_IDENTIFIER", "42602");
pub const INVALID_NUMERIC_LITERAL_RANGE: Condition =
    parse("INVALID_NUMERIC_LITERAL_RANGE", "22003");
pub const INVALID_RESET_COMMAND_FORMAT: Condition = parse("INVALID_RESET_COMMAND_FORMAT", "42000");
pub const INVALID_SET_SYNTAX: Condition = parse("INVALID_SET_SYNTAX", "42000");
pub const INVALID_STATEMENT_OR_CLAUSE: Condition = parse("INVALID_STATEMENT_OR_CLAUSE", "42601");
pub const INVALID_TABLESAMPLE_FRACTION: Condition = parse("INVALID_TABLESAMPLE_FRACTION", "22023");
pub const INVALID_TEMP_OBJ_QUALIFIER: Condition = parse("INVALID_TEMP_OBJ_QUALIFIER", "42602");
pub const INVALID_TYPED_LITERAL: Condition = parse("INVALID_TYPED_LITERAL", "42604");
pub const MIXED_QUERY_PARAMETERS: Condition =
    analysis("INVALID_QUERY_MIXED_QUERY_PARAMETERS", "42613");
pub const PARSE_EMPTY_STATEMENT: Condition = parse("PARSE_EMPTY_STATEMENT", "42617");
pub const PARSE_SYNTAX_ERROR: Condition = parse("PARSE_SYNTAX_ERROR", "42601");
pub const TEMPORARY_VIEW_IF_NOT_EXISTS: Condition = parse("_LEGACY_ERROR_TEMP_0053", "42601");
pub const PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE: Condition =
    parse("UNSUPPORTED_FEATURE.PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE", "0A000");
pub const TRAILING_COMMA_IN_SELECT: Condition = analysis("TRAILING_COMMA_IN_SELECT", "42601");
pub const UNCLOSED_BRACKETED_COMMENT: Condition = parse("UNCLOSED_BRACKETED_COMMENT", "42601");
pub const UNSUPPORTED_DATATYPE: Condition = parse("UNSUPPORTED_DATATYPE", "0A000");
pub const UNSUPPORTED_FROM_TO_EXPRESSION: Condition =
    parse("INVALID_INTERVAL_FORMAT.UNSUPPORTED_FROM_TO_EXPRESSION", "22006");
pub const UNSUPPORTED_TIME_PRECISION: Condition =
    Condition::new(ErrorClass::Spark, "UNSUPPORTED_TIME_PRECISION", "0A001");
pub const UNSUPPORTED_TYPED_LITERAL: Condition = parse("UNSUPPORTED_TYPED_LITERAL", "0A000");
