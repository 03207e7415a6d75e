//! Avro schemas as JSON, and the one that Spark derives for a type.

use std::fmt::Display;

use arrow_avro::reader::{Decoder, DecoderMode, ReaderBuilder};
use arrow_avro::schema::{AvroSchema, Fingerprint, FingerprintAlgorithm, SchemaStore};
use firesteel_types::{Condition, DataType, Error, ErrorClass, Field, Result, recurse};
use firesteel_vector::BATCH_ROWS;
use serde_json::{Value as Json, json};

use crate::leaves::RECORDED_TYPE;
use crate::options::OptionReader;

/// Logical types that Spark reads as the type underneath.
const UNMAPPED: [&str; 5] =
    ["uuid", "duration", "time-millis", "timestamp-nanos", "local-timestamp-nanos"];

#[derive(Clone)]
pub struct Schema(Json);

pub(super) fn invalid_schema(reason: impl Display) -> Error {
    Condition::new(ErrorClass::IllegalArgument, "INVALID_OPTION_VALUE", "22023")
        .error(format!("The Avro schema cannot be used: {reason}"))
}

/// Refuses the options of Spark's that are not implemented.
pub fn check_options(options: OptionReader) -> Result<()> {
    options.refuse_true(&["positionalFieldMatching", "enableStableIdentifiersForUnionType"])?;
    if options.text("datetimeRebaseMode").is_some_and(|it| !it.eq_ignore_ascii_case("CORRECTED")) {
        options.refuse(&["datetimeRebaseMode"])?;
    }
    if options.number::<i32>("recursiveFieldMaxDepth")?.is_some_and(|depth| depth > 0) {
        options.refuse(&["recursiveFieldMaxDepth"])?;
    }
    options.refuse(&["avroSchemaUrl"])
}

impl Schema {
    pub fn parse(text: &[u8]) -> Result<Self> {
        serde_json::from_slice(text).map(Self).map_err(invalid_schema)
    }

    /// The one that the option `avroSchema` gives.
    pub fn given(options: OptionReader) -> Result<Option<Self>> {
        options.text("avroSchema").map(|text| Self::parse(text.as_bytes())).transpose()
    }

    /// The schema of a column's values, whose own name is that of the outermost record.
    pub fn of(column: &Field, namespace: &str) -> Result<Self> {
        derive(&column.data_type, column.nullable, &column.name, namespace).map(Self)
    }

    /// A record of one such value, which has the same bytes as the value.
    pub fn in_record(&self) -> Self {
        let fields = json!([{"name": "value", "type": self.0}]);
        Self(json!({"type": "record", "name": "firesteel_message", "fields": fields}))
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }

    pub(super) fn without_unmapped_types(mut self) -> Self {
        drop_unmapped_types(&mut self.0);
        self
    }

    /// A decoder of records that were written with this schema.
    pub(super) fn decoder(
        &self,
        wanted: Option<&Self>,
        columns: Option<&[usize]>,
    ) -> Result<Decoder> {
        if self.0["type"] != "record" {
            return Err(invalid_schema("it is not that of a record."));
        }
        let mut store = SchemaStore::new_with_type(FingerprintAlgorithm::Id);
        store.set(Fingerprint::Id(0), AvroSchema::new(self.text())).map_err(invalid_schema)?;
        let mut builder = ReaderBuilder::new()
            .with_writer_schema_store(store)
            .with_decoder_mode(DecoderMode::UnframedDatum)
            .with_batch_size(BATCH_ROWS);
        if let Some(wanted) = wanted {
            builder = builder.with_reader_schema(AvroSchema::new(wanted.text()));
        }
        if let Some(columns) = columns {
            builder = builder.with_projection(columns.into());
        }
        builder.build_decoder().map_err(invalid_schema)
    }
}

/// The parser of JSON bounds the depth.
fn drop_unmapped_types(schema: &mut Json) {
    match schema {
        Json::Array(parts) => parts.iter_mut().for_each(drop_unmapped_types),
        Json::Object(members) => {
            members.retain(|key, value| {
                key != "logicalType" || !UNMAPPED.iter().any(|it| value == it)
            });
            let inner = members.iter_mut().filter(|(key, _)| *key != "default");
            inner.for_each(|(_, value)| drop_unmapped_types(value));
        }
        _ => {}
    }
}

fn derive(of: &DataType, nullable: bool, name: &str, namespace: &str) -> Result<Json> {
    let inner = |of, nullable, name, namespace| recurse(|| derive(of, nullable, name, namespace));
    let logical = |stored, name| json!({"type": stored, "logicalType": name});
    let full_name = &if namespace.is_empty() { name.into() } else { format!("{namespace}.{name}") };
    let schema = match of {
        DataType::Null => return Ok("null".into()),
        DataType::User(user) => return inner(&user.storage, nullable, name, namespace),
        DataType::Byte | DataType::Short | DataType::Integer => "int".into(),
        DataType::Long => "long".into(),
        DataType::Boolean | DataType::Float | DataType::Double | DataType::String => {
            of.to_string().into()
        }
        DataType::Binary => "bytes".into(),
        DataType::Date => logical("int", "date"),
        DataType::Timestamp => logical("long", "timestamp-micros"),
        DataType::TimestampNtz => logical("long", "local-timestamp-micros"),
        DataType::Time(_) => {
            json!({"type": "long", "logicalType": "time-micros", RECORDED_TYPE: of.to_string()})
        }
        DataType::YearMonthInterval(..) => json!({"type": "int", RECORDED_TYPE: of.to_string()}),
        DataType::DayTimeInterval(..) => json!({"type": "long", RECORDED_TYPE: of.to_string()}),
        DataType::Decimal(decimal) => json!({
            "type": "fixed",
            "name": "fixed",
            "namespace": full_name,
            "size": (decimal.max_unscaled().ilog2() + 2).div_ceil(8),
            "logicalType": "decimal",
            "precision": decimal.precision,
            "scale": decimal.scale,
        }),
        DataType::Array { element, contains_null } => {
            json!({"type": "array", "items": inner(element, *contains_null, name, namespace)?})
        }
        DataType::Map { key, value, value_contains_null } if **key == DataType::String => {
            json!({"type": "map", "values": inner(value, *value_contains_null, name, namespace)?})
        }
        DataType::Struct(fields) => {
            let mut members = Vec::new();
            for field in fields.iter() {
                let schema = inner(&field.data_type, field.nullable, &field.name, full_name)?;
                members.push(json!({"name": checked_name(&field.name)?, "type": schema}));
            }
            let mut record =
                json!({"type": "record", "name": checked_name(name)?, "fields": members});
            if !namespace.is_empty() {
                record["namespace"] = namespace.into();
            }
            record
        }
        other => return Err(invalid_schema(format!("Avro has no type for {}.", other.quoted()))),
    };
    Ok(if nullable { json!([schema, "null"]) } else { schema })
}

fn checked_name(name: &str) -> Result<&str> {
    let is_part = |part: char| part.is_alphanumeric() || part == '_';
    if name.starts_with(|first: char| !first.is_numeric()) && name.chars().all(is_part) {
        return Ok(name);
    }
    Err(Condition::new(ErrorClass::Analysis, "INVALID_COLUMN_NAME_AS_PATH", "46121")
        .error(format!("A name in Avro has only letters, digits and `_`. Rename `{name}`."))
        .with("datasource", "AvroFileFormat")
        .with("columnName", format!("`{name}`")))
}
