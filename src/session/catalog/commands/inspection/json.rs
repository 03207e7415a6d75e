//! JSON text whose keys keep their order, and types as DESCRIBE ... AS JSON gives them.

use firesteel_plan::metadata::{self, COMMENT, CURRENT_DEFAULT};
use firesteel_types::{DataType, Field, recurse};

pub fn string(text: impl AsRef<str>) -> String {
    serde_json::Value::from(text.as_ref()).to_string()
}

/// Of items that are JSON text.
pub fn array(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}

/// Of values that are JSON text.
pub fn object(members: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> String {
    let members = members.into_iter().map(|(key, value)| format!("{}:{value}", string(key)));
    format!("{{{}}}", Vec::from_iter(members).join(","))
}

pub fn columns(fields: &[Field]) -> String {
    array(fields.iter().map(|field| {
        let mut members = vec![
            ("name", string(&field.name)),
            ("type", recurse(|| data_type(&field.data_type))),
            ("nullable", field.nullable.to_string()),
        ];
        for (name, key) in [("comment", COMMENT), ("default", CURRENT_DEFAULT)] {
            members.extend(metadata::get(field, key).map(|text| (name, string(text))));
        }
        object(members)
    }))
}

fn data_type(described: &DataType) -> String {
    let inner = |part| recurse(|| data_type(part));
    let units =
        |first: &str, last: &str| vec![("start_unit", string(first)), ("end_unit", string(last))];
    let own_name = described.to_string();
    let (name, members) = match described {
        DataType::String => ("string", vec![("collation", string("UTF8_BINARY"))]),
        DataType::Collated(own) => ("string", vec![("collation", string(own.to_string()))]),
        DataType::Timestamp => ("timestamp_ltz", Vec::new()),
        DataType::Decimal(own) => (
            "decimal",
            vec![("precision", own.precision.to_string()), ("scale", own.scale.to_string())],
        ),
        DataType::YearMonthInterval(first, last) => ("interval", units(first.name(), last.name())),
        DataType::DayTimeInterval(first, last) => ("interval", units(first.name(), last.name())),
        DataType::Array { element, contains_null } => (
            "array",
            vec![("element_type", inner(element)), ("element_nullable", contains_null.to_string())],
        ),
        DataType::Map { key, value, value_contains_null } => (
            "map",
            vec![
                ("key_type", inner(key)),
                ("value_type", inner(value)),
                ("value_nullable", value_contains_null.to_string()),
            ],
        ),
        DataType::Struct(fields) => ("struct", vec![("fields", columns(fields))]),
        _ => (own_name.as_str(), Vec::new()),
    };
    object([("name", string(name))].into_iter().chain(members))
}
