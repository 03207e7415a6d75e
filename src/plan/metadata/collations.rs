//! Collations in a schema's JSON, where a column's metadata has them and its type does not.

use firesteel_types::{Collation, CollationRules, DataType, Field, Result, recurse};
use serde_json::{Map, Value};

use super::{entries, with_entries};

const KEY: &str = "__COLLATIONS";

/// Rebuilds a type from its leaves and their paths. A struct is a leaf: its fields have metadata.
fn map_leaves(
    data_type: &DataType,
    path: &str,
    leaf: &mut impl FnMut(&DataType, &str) -> DataType,
) -> DataType {
    let mut part = |own, role| recurse(|| map_leaves(own, &format!("{path}.{role}"), leaf));
    match data_type {
        DataType::Array { element, contains_null } => {
            DataType::array(part(element, "element"), *contains_null)
        }
        DataType::Map { key, value, value_contains_null } => {
            DataType::map(part(key, "key"), part(value, "value"), *value_contains_null)
        }
        other => leaf(other, path),
    }
}

/// `field` as it is written to JSON.
pub fn collations_to_metadata(field: &Field) -> Field {
    let mut recorded = Map::new();
    let data_type = map_leaves(&field.data_type, &field.name, &mut |own, path| {
        let DataType::Collated(collation) = own else { return own.clone() };
        let provider = if collation.rules == CollationRules::CodePoints { "spark" } else { "icu" };
        recorded.insert(path.into(), format!("{provider}.{collation}").into());
        DataType::String
    });
    if recorded.is_empty() {
        return field.clone();
    }
    let mut entries = entries(field);
    entries.insert(KEY.into(), Value::Object(recorded));
    Field { data_type, metadata: with_entries(entries), ..field.clone() }
}

/// The field that was written to JSON as `field`.
pub fn collations_from_metadata(field: Field) -> Result<Field> {
    if !field.metadata.as_ref().is_some_and(|json| json.contains(KEY)) {
        return Ok(field);
    }
    let (mut entries, mut failure) = (entries(&field), None);
    let recorded = entries.remove(KEY).unwrap_or_default();
    let data_type = map_leaves(&field.data_type, &field.name, &mut |own, path| {
        let name = recorded[path].as_str().filter(|_| *own == DataType::String);
        let name = name.and_then(|name| name.rsplit('.').next());
        let named = |name| Collation::named(name).map_err(|error| failure = Some(error)).ok();
        name.and_then(named).map_or_else(|| own.clone(), Collation::string_type)
    });
    failure.map_or(Ok(Field { data_type, metadata: with_entries(entries), ..field }), Err)
}
