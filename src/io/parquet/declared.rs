//! The variants, spatial values and user-defined types that a file's plain columns stand for.
//!
//! Parquet's annotations tell of the first two, and the schema that Spark records tells of all three.
//! A user-defined type is only named here: nothing is imported or unpickled.

use std::sync::Arc;

use firesteel_codecs::options::OptionReader;
use firesteel_plan::metadata::collations_from_metadata;
use firesteel_types::{DataType, Field, Fields, Result, SpatialType, UserType, recurse};
use jiter::JsonValue;
use parquet::basic::{LogicalType, TimeUnit};
use parquet::schema::types::Type;

use super::footer::Footer;
use super::schema::{member, recorded_schema};
use super::shredding::Shredding;

/// A leaf column's annotation, and that of the group which holds it.
type Annotations<'a> = [Option<&'a LogicalType>; 2];

pub(super) fn fields(footer: &Footer, options: OptionReader) -> Result<Fields> {
    let mut leaves = Vec::new();
    list_leaves(footer.arrow.parquet_schema().root_schema(), None, &mut leaves);
    let recorded = recorded_schema(footer.metadata());
    let fields = declare_fields(&footer.fields, recorded.as_ref(), &mut &leaves[..])?;
    let mut swaps = vec![(DataType::Null, DataType::Integer)];
    if options.flag("binaryAsString")? == Some(true) {
        swaps.push((DataType::Binary, DataType::String));
    }
    if options.flag("inferTimestampNTZ")? == Some(false) {
        swaps.push((DataType::TimestampNtz, DataType::Timestamp));
    }
    Ok(if recorded.is_some() { fields } else { swapped_fields(&fields, &swaps) })
}

/// Where Spark did not write a file, it takes some of the file's types for others.
fn swapped_fields(fields: &[Field], swaps: &[(DataType, DataType)]) -> Fields {
    let swap = |own: &Field| Field { data_type: swapped(&own.data_type, swaps), ..own.clone() };
    fields.iter().map(swap).collect()
}

fn swapped(own: &DataType, swaps: &[(DataType, DataType)]) -> DataType {
    recurse(|| match own {
        DataType::Array { element, .. } => DataType::array(swapped(element, swaps), true),
        DataType::Map { key, value, .. } => {
            DataType::map(swapped(key, swaps), swapped(value, swaps), true)
        }
        DataType::Struct(fields) => DataType::Struct(swapped_fields(fields, swaps)),
        _ => swaps.iter().find(|(from, _)| from == own).map_or(own, |(_, to)| to).clone(),
    })
}

fn list_leaves<'a>(
    node: &'a Type,
    parent: Option<&'a LogicalType>,
    out: &mut Vec<Annotations<'a>>,
) {
    let own = node.get_basic_info().logical_type_ref();
    match node.is_group() {
        true => recurse(|| node.get_fields().iter().for_each(|child| list_leaves(child, own, out))),
        false => out.push([own, parent]),
    }
}

fn declare_fields(
    fields: &[Field],
    json: Option<&JsonValue>,
    leaves: &mut &[Annotations],
) -> Result<Fields> {
    let recorded = match json.and_then(|json| member(json, "fields")) {
        Some(JsonValue::Array(recorded)) => &recorded[..],
        _ => &[],
    };
    let declared = fields.iter().enumerate().map(|(position, field)| {
        let part = |name| recorded.get(position).and_then(|json| member(json, name));
        let metadata = part("metadata").map(|json| plain_json(json).to_string());
        let metadata = metadata.filter(|text| text.starts_with("{\"")).map(Arc::from);
        collations_from_metadata(Field {
            data_type: declare(&field.data_type, part("type"), leaves)?,
            metadata,
            ..field.clone()
        })
    });
    declared.collect()
}

/// `leaves` begins with the leaves of `stored`, and is moved past them.
fn declare(
    stored: &DataType,
    json: Option<&JsonValue>,
    leaves: &mut &[Annotations],
) -> Result<DataType> {
    let part = |name| json.and_then(|json| member(json, name));
    let text = |name| part(name).and_then(as_text).map(String::from);
    if let Some(python_class) = text("pyClass") {
        let storage = recurse(|| declare(stored, part("sqlType"), leaves))?;
        let (scala_class, serialized_class) = (text("class"), text("serializedClass"));
        let user = UserType { storage, python_class, scala_class, serialized_class };
        return Ok(DataType::User(Arc::new(user)));
    }
    let (name, [own, parent]) =
        (json.and_then(as_text), leaves.first().copied().unwrap_or_default());
    recurse(|| match stored {
        DataType::Array { element, .. } => {
            Ok(DataType::array(declare(element, part("elementType"), leaves)?, true))
        }
        DataType::Map { key, value, .. } => {
            let key = declare(key, part("keyType"), leaves)?;
            Ok(DataType::map(key, declare(value, part("valueType"), leaves)?, true))
        }
        DataType::Struct(fields) => {
            let fields = declare_fields(fields, json, leaves)?;
            let is_marked =
                name == Some("variant") || matches!(parent, Some(LogicalType::Variant { .. }));
            let is_variant = is_marked && Shredding::of(stored).is_some();
            Ok(if is_variant { DataType::Variant } else { DataType::Struct(fields) })
        }
        _ => {
            leaves.split_off_first();
            Ok(spatial(own).map_or_else(|| scalar(stored, own, name), DataType::Spatial))
        }
    })
}

/// `name` is what Spark recorded, if Spark wrote the file.
fn scalar(stored: &DataType, annotation: Option<&LogicalType>, name: Option<&str>) -> DataType {
    match (stored, annotation) {
        (DataType::Time(_), Some(LogicalType::Time(time))) => {
            let recorded = (0..=9).map(DataType::Time).find(|it| name == Some(&it.to_string()));
            recorded.unwrap_or(DataType::Time(if time.unit == TimeUnit::NANOS { 9 } else { 6 }))
        }
        _ => stored.clone(),
    }
}

fn plain_json(json: &JsonValue) -> serde_json::Value {
    match json {
        JsonValue::Null => serde_json::Value::Null,
        JsonValue::Bool(value) => (*value).into(),
        JsonValue::Int(value) => (*value).into(),
        JsonValue::Float(value) => (*value).into(),
        JsonValue::Str(text) => (**text).into(),
        JsonValue::Array(items) => items.iter().map(plain_json).collect(),
        JsonValue::Object(members) => {
            members.iter().map(|(name, value)| (name.to_string(), plain_json(value))).collect()
        }
    }
}

/// A column in a reference system that is not known stays binary.
fn spatial(annotation: Option<&LogicalType>) -> Option<SpatialType> {
    let (is_geography, system) = match annotation? {
        LogicalType::Geometry(own) => (false, own.crs.as_deref()),
        LogicalType::Geography(own) => (true, own.crs.as_deref()),
        _ => return None,
    };
    let named = |name| SpatialType::SYSTEMS.iter().find(|(_, own)| *own == name).map(|own| own.0);
    SpatialType::new(is_geography, Some(system.map_or(Some(SpatialType::DEGREES), named)?)).ok()
}

fn as_text<'a>(json: &'a JsonValue) -> Option<&'a str> {
    if let JsonValue::Str(text) = json { Some(text) } else { None }
}
