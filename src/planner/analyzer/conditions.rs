//! The errors that analysis raises, under Spark's names, and how they quote and suggest.

use firesteel_types::{Condition, Error, ErrorClass};

/// Declares each condition under the last part of its name.
macro_rules! conditions {
    ($($($family:literal .)? $name:ident $state:literal,)*) => {
        $(pub const $name: Condition = Condition::new(
            ErrorClass::Analysis,
            concat!($($family, ".",)? stringify!($name)),
            $state,
        );)*
    };
}

conditions! {
    AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION "42845",
    AMBIGUOUS_LATERAL_COLUMN_ALIAS "42702",
    AMBIGUOUS_REFERENCE "42704",
    AMBIGUOUS_REFERENCE_TO_FIELDS "42000",
    ASSIGNMENT_ARITY_MISMATCH "42802",
    CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE "42825",
    CANNOT_RESOLVE_STAR_EXPAND "42704",
    COLUMN_ALREADY_EXISTS "42711",
    "DATATYPE_MISMATCH".FILTER_NOT_BOOLEAN "42K09",
    "DATATYPE_MISMATCH".IN_SUBQUERY_DATA_TYPE_MISMATCH "42K09",
    "DATATYPE_MISMATCH".IN_SUBQUERY_LENGTH_MISMATCH "42K09",
    EXCEPT_NESTED_COLUMN_INVALID_TYPE "428H2",
    EXCEPT_OVERLAPPING_COLUMNS "42702",
    FAILED_FUNCTION_CALL "38000",
    "INVALID_WITHIN_GROUP_EXPRESSION".MISMATCH_WITH_DISTINCT_INPUT "42K0K",
    FIELD_NOT_FOUND "42704",
    GROUPING_COLUMN_MISMATCH "42803",
    GROUPING_ID_COLUMN_MISMATCH "42803",
    GROUPING_SIZE_LIMIT_EXCEEDED "54000",
    GROUP_BY_AGGREGATE "42903",
    GROUP_BY_POS_AGGREGATE "42903",
    GROUP_BY_POS_OUT_OF_RANGE "42805",
    INCOMPARABLE_PIVOT_COLUMN "42818",
    INCOMPATIBLE_COLUMN_TYPE "42825",
    "INVALID_AGGREGATE_FILTER".CONTAINS_AGGREGATE "42903",
    "INVALID_AGGREGATE_FILTER".NON_DETERMINISTIC "42903",
    "INVALID_AGGREGATE_FILTER".NOT_BOOLEAN "42903",
    INVALID_EXTRACT_BASE_FIELD_TYPE "42000",
    INVALID_EXTRACT_FIELD_TYPE "42000",
    "INVALID_INLINE_TABLE".CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE "42000",
    "INVALID_INLINE_TABLE".INCOMPATIBLE_TYPES_IN_INLINE_TABLE "42000",
    "INVALID_LIMIT_LIKE_EXPRESSION".DATA_TYPE "42K0E",
    "INVALID_LIMIT_LIKE_EXPRESSION".IS_NEGATIVE "42K0E",
    "INVALID_LIMIT_LIKE_EXPRESSION".IS_NULL "42K0E",
    "INVALID_LIMIT_LIKE_EXPRESSION".IS_UNFOLDABLE "42K0E",
    INVALID_NON_DETERMINISTIC_EXPRESSIONS "42K0E",
    INVALID_RECURSIVE_CTE "42836",
    "INVALID_RECURSIVE_REFERENCE".PLACE "42836",
    "INVALID_SQL_SYNTAX".FUNCTION_WITH_UNSUPPORTED_SYNTAX "42000",
    "INVALID_SUBQUERY_EXPRESSION".SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN "42823",
    INVALID_USAGE_OF_STAR_OR_REGEX "42000",
    INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT "42000",
    INVALID_WHERE_CONDITION "42903",
    JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE "42K0E",
    MISSING_AGGREGATION "42803",
    "MISSING_ATTRIBUTES".RESOLVED_ATTRIBUTE_APPEAR_IN_OPERATION "XX000",
    "MISSING_ATTRIBUTES".RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT "XX000",
    MISSING_GROUP_BY "42803",
    NESTED_AGGREGATE_FUNCTION "42607",
    NON_FOLDABLE_ARGUMENT "42K08",
    NON_LITERAL_PIVOT_VALUES "42K08",
    NOT_A_SCALAR_FUNCTION "42887",
    NOT_A_TABLE_FUNCTION "42887",
    NUM_COLUMNS_MISMATCH "42826",
    ORDER_BY_POS_OUT_OF_RANGE "42805",
    PIPE_OPERATOR_AGGREGATE_EXPRESSION_CONTAINS_NO_AGGREGATE_FUNCTION "0A000",
    PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION "0A000",
    PIVOT_VALUE_DATA_TYPE_MISMATCH "42K09",
    QUALIFY_AGGREGATE_NOT_ALLOWED "42903",
    STAR_GROUP_BY_POS "0A000",
    SUM_OF_LIMIT_AND_OFFSET_EXCEEDS_MAX_INT "22003",
    TABLE_OR_VIEW_NOT_FOUND "42P01",
    UNBOUND_SQL_PARAMETER "42P02",
    UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE "42836",
    UNPIVOT_REQUIRES_ATTRIBUTES "42K0A",
    UNPIVOT_REQUIRES_VALUE_COLUMNS "42K0A",
    UNPIVOT_VALUE_DATA_TYPE_MISMATCH "42K09",
    UNPIVOT_VALUE_SIZE_MISMATCH "428C4",
    UNRESOLVABLE_TABLE_VALUED_FUNCTION "42883",
    UNRESOLVED_ALL_IN_GROUP_BY "42803",
    "UNRESOLVED_COLUMN".WITHOUT_SUGGESTION "42703",
    "UNRESOLVED_COLUMN".WITH_SUGGESTION "42703",
    UNRESOLVED_COLUMN_AMONG_FIELD_NAMES "42703",
    UNRESOLVED_ROUTINE "42883",
    UNRESOLVED_USING_COLUMN_FOR_JOIN "42703",
    UNSUPPORTED_EXPR_FOR_OPERATOR "42K0E",
    "UNSUPPORTED_FEATURE".LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC "0A000",
    "UNSUPPORTED_FEATURE".LATERAL_COLUMN_ALIAS_IN_GROUP_BY "0A000",
    "UNSUPPORTED_FEATURE".PARTITION_BY_VARIANT "0A000",
    "UNSUPPORTED_FEATURE".SET_OPERATION_ON_MAP_TYPE "0A000",
    "UNSUPPORTED_FEATURE".SET_OPERATION_ON_VARIANT_TYPE "0A000",
    UNSUPPORTED_GROUPING_EXPRESSION "42K0E",
    "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY"
        .AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES "0A000",
    "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY".ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED "0A000",
    "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY".CORRELATED_REFERENCE "0A000",
    "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY".SCALAR_SUBQUERY_IN_VALUES "0A000",
    "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY"
        .UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION "0A000",
    "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY".UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY "0A000",
    "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY".UNSUPPORTED_IN_EXISTS_SUBQUERY "0A000",
}

pub const AMBIGUOUS_SELF_JOIN: Condition =
    Condition::new(ErrorClass::Analysis, "_LEGACY_ERROR_TEMP_1182", "42702");
pub const STAR_OF_NON_STRUCT: Condition =
    Condition::new(ErrorClass::Analysis, "_LEGACY_ERROR_TEMP_1050", "42000");
pub const PIVOT_WITHOUT_AGGREGATE: Condition =
    Condition::new(ErrorClass::Analysis, "_LEGACY_ERROR_TEMP_1006", "42000");
pub const RAGGED_INLINE_TABLE: Condition =
    Condition::new(ErrorClass::Analysis, "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH", "42000");
pub const UNRECOGNIZED_STATISTIC: Condition =
    Condition::new(ErrorClass::IllegalArgument, "UNRECOGNIZED_STATISTIC", "42704");

pub const SEARCH_PATH: &str = "[`system`.`builtin`, `system`.`session`, `spark_catalog`.`default`]";

/// A name of one part or more, such as `` `t`.`a` ``.
pub fn quote<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> String {
    let quote_part = |part: T| format!("`{}`", part.as_ref().replace('`', "``"));
    parts.into_iter().map(quote_part).collect::<Vec<_>>().join(".")
}

/// `first`, `second`, `third`, `4th` and so on, for a position from zero.
pub fn ordinal(position: usize) -> String {
    let word = ["first", "second", "third"].get(position);
    word.map_or_else(|| format!("{}th", position + 1), ToString::to_string)
}

/// The `candidates` that are most like `wanted`, the likeliest first.
pub fn most_similar(wanted: &str, mut candidates: Vec<String>) -> Vec<String> {
    candidates.sort_by_cached_key(|candidate| strsim::levenshtein(wanted, candidate));
    candidates.truncate(5);
    candidates
}

/// A sentence that offers the one candidate that `wanted` may be a misspelling of, or nothing.
pub fn did_you_mean<'a>(wanted: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    let scored = candidates.map(|name| (strsim::damerau_levenshtein(wanted, name), name));
    match scored.min() {
        Some((distance, name)) if distance <= wanted.len().div_ceil(3) => {
            format!(" Did you mean {}?", quote([name]))
        }
        _ => String::new(),
    }
}

/// Says which expression a type mismatch is about. `arguments` spells one of its arguments.
pub fn locate_mismatch(
    error: Error,
    expression: impl FnOnce() -> String,
    argument: impl FnOnce(usize) -> Option<String>,
) -> Error {
    let parameter = |wanted| error.parameters().iter().find(|(name, _)| *name == wanted);
    if !error.condition().name.starts_with("DATATYPE_MISMATCH") || parameter("sqlExpr").is_some() {
        return error;
    }
    let spelled = format!("\"{}\"", expression());
    let message =
        format!("Cannot resolve {spelled} due to data type mismatch: {}", error.message());
    let mut located = error.condition().error(message).with("sqlExpr", spelled);
    for (name, value) in error.parameters() {
        located = located.with(name, value);
    }
    let position = parameter("paramIndex").and_then(|(_, index)| {
        let numbered = index.trim_end_matches("th").parse::<usize>().ok();
        (0..3).find(|position| ordinal(*position) == *index).or(numbered.map(|number| number - 1))
    });
    if let Some(input) = position.and_then(argument) {
        located = located.with("inputSql", format!("\"{input}\""));
    }
    located.at(error.origin())
}
