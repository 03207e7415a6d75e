//! Types in the JSON that `DataType.json()` gives.

use std::sync::Arc;

use firesteel_plan::metadata::collations_from_metadata;
use firesteel_types::{
    Condition, DataType, Error, ErrorClass, Field, Result, SpatialType, UserType,
};
use serde_json::Value;

use crate::parse_data_type;

const INVALID_JSON_DATA_TYPE: Condition =
    Condition::new(ErrorClass::IllegalArgument, "INVALID_JSON_DATA_TYPE", "2203G");

/// The JSON parser's own limit on nesting bounds the recursion.
pub fn parse_json_type(text: &str) -> Result<DataType> {
    type_of(&serde_json::from_str(text).map_err(|_| invalid(text))?)
}

fn invalid(json: impl std::fmt::Display) -> Error {
    INVALID_JSON_DATA_TYPE
        .error(format!("The JSON {json} is no data type."))
        .with("invalidType", json)
}

fn type_of(json: &Value) -> Result<DataType> {
    if let Some(name) = json.as_str() {
        return spatial_type(name).map_or_else(|| parse_data_type(name), Ok);
    }
    let flag = |key| json[key].as_bool().ok_or_else(|| invalid(json));
    match (json["type"].as_str(), json["fields"].as_array()) {
        (Some("array"), _) => {
            Ok(DataType::array(type_of(&json["elementType"])?, flag("containsNull")?))
        }
        (Some("map"), _) => {
            let (key, value) = (type_of(&json["keyType"])?, type_of(&json["valueType"])?);
            Ok(DataType::map(key, value, flag("valueContainsNull")?))
        }
        (Some("udt"), _) => {
            let text = |key| json[key].as_str().map(String::from);
            Ok(DataType::User(Arc::new(UserType {
                storage: type_of(&json["sqlType"])?,
                python_class: text("pyClass").ok_or_else(|| invalid(json))?,
                scala_class: text("class"),
                serialized_class: text("serializedClass"),
            })))
        }
        (Some("struct"), Some(fields)) => {
            fields.iter().map(field_of).collect::<Result<_>>().map(DataType::Struct)
        }
        _ => Err(invalid(json)),
    }
}

/// JSON names a reference system where SQL numbers it.
fn spatial_type(name: &str) -> Option<DataType> {
    let is_geography = name.strip_prefix("geo")?.starts_with("graphy");
    let mut srids = SpatialType::SYSTEMS.iter().map(|(srid, _)| Some(*srid)).chain([None]);
    let named =
        |srid| SpatialType::new(is_geography, srid).ok().filter(|own| own.json_name() == name);
    srids.find_map(named).map(DataType::Spatial)
}

fn field_of(json: &Value) -> Result<Field> {
    let name = json["name"].as_str().ok_or_else(|| invalid(json))?;
    let nullable = json["nullable"].as_bool().unwrap_or(true);
    let has_metadata = json["metadata"].as_object().is_some_and(|entries| !entries.is_empty());
    let metadata = has_metadata.then(|| json["metadata"].to_string().into());
    let field = Field { metadata, ..Field::new(name, type_of(&json["type"])?, nullable) };
    collations_from_metadata(field)
}
