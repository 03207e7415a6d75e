//! What Spark keeps about a table's column in the column's metadata.

mod collations;

use std::sync::Arc;

pub use collations::{collations_from_metadata, collations_to_metadata};
use firesteel_types::Field;
use serde_json::{Map, Value};

pub const COMMENT: &str = "comment";
/// The SQL text of what an INSERT stores when it gives no value.
pub const CURRENT_DEFAULT: &str = "CURRENT_DEFAULT";
/// The SQL text of what the column holds in files that lack it.
pub const EXISTS_DEFAULT: &str = "EXISTS_DEFAULT";
/// The type as it was declared, where that has a CHAR or a VARCHAR in it.
pub const DECLARED_TYPE: &str = "__CHAR_VARCHAR_TYPE_STRING";

fn entries(field: &Field) -> Map<String, Value> {
    field.metadata.as_deref().and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

/// The string under `key`.
pub fn get(field: &Field, key: &str) -> Option<String> {
    field.metadata.as_ref().filter(|json| json.contains(key))?;
    entries(field).get(key)?.as_str().map(String::from)
}

/// Puts `text` under `key`, or removes the key.
pub fn set(field: &mut Field, key: &str, text: Option<&str>) {
    let mut entries = entries(field);
    match text {
        Some(text) => entries.insert(key.into(), text.into()),
        None => entries.remove(key),
    };
    field.metadata = with_entries(entries);
}

fn with_entries(entries: Map<String, Value>) -> Option<Arc<str>> {
    (!entries.is_empty()).then(|| Value::Object(entries).to_string().into())
}

/// The type's name as DESCRIBE gives it, such as `char(3)`.
pub fn declared_type(field: &Field) -> String {
    get(field, DECLARED_TYPE).unwrap_or_else(|| field.data_type.to_string())
}
