//! Parses the schema that `from_json`, `from_csv` and `variant_get` take as text.

use firesteel_plan::Expr;
use firesteel_types::{Condition, DataType, ErrorClass, Result, Value};

use crate::build;

const NON_STRING_LITERAL: Condition =
    Condition::new(ErrorClass::Analysis, "INVALID_SCHEMA.NON_STRING_LITERAL", "42K07");

/// Puts a null of the schema's type in the place of its text.
pub fn parse_schema_argument(function: &str, arguments: &mut [Expr]) -> Result<()> {
    let (("from_json" | "from_csv" | "from_xml", [_, schema, ..])
    | ("variant_get" | "try_variant_get", [_, _, schema])) = (function, arguments)
    else {
        return Ok(());
    };
    let is_text = schema.data_type == DataType::String && build::is_constant(schema);
    let value = if is_text { build::evaluate(schema)? } else { Value::Null };
    let text = value.as_str().ok_or_else(|| {
        NON_STRING_LITERAL.error(format!("The schema of `{function}` must be a constant string."))
    })?;
    let data_type = match text.trim_start().starts_with(['{', '"']) {
        true => firesteel_sql::parse_json_type(text)?,
        false => {
            firesteel_sql::parse_data_type(text).or_else(|_| firesteel_sql::parse_schema(text))?
        }
    };
    *schema = Expr::literal(Value::Null, data_type);
    Ok(())
}
