//! The Spark types of a file's columns.

use std::path::Path;
use std::sync::Arc;

use arrow_schema::{DataType as Arrow, FieldRef, Schema, TimeUnit};
use firesteel_codecs::options::OptionReader;
use firesteel_plan::{DataFile, Options};
use firesteel_types::{
    Condition, DataType, DayTimeField, ErrorClass, Field, Fields, Result, Settings, YearMonthField,
};
use firesteel_vector::arrow::spark_field;
use jiter::JsonValue;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::basic::Type as Physical;
use parquet::file::metadata::ParquetMetaData;
use rayon::prelude::*;

use super::footer::Footer;
use super::{Decoded, corrupt, declared, evolution};

const CANNOT_MERGE_SCHEMAS: Condition =
    Condition::new(ErrorClass::Spark, "CANNOT_MERGE_SCHEMAS", "42KD9");

const SPARK_SCHEMA_KEY: &str = "org.apache.spark.sql.parquet.row.metadata";

/// The columns of the first file by name or, with `mergeSchema`, those of all files.
pub(crate) fn infer_schema(
    files: &[DataFile],
    options: &Options,
    settings: &Settings,
) -> Result<Fields> {
    let merges = OptionReader::new(options).flag("mergeSchema")?.unwrap_or(false);
    let mut paths: Vec<_> = files.iter().map(|file| &file.path).collect();
    paths.sort();
    paths.truncate(if merges { usize::MAX } else { 1 });
    let read =
        |path: &&Arc<Path>| declared::fields(&*Footer::of(path)?, OptionReader::new(options));
    let mut schemas = paths.par_iter().with_min_len(8).map(read).collect::<Result<Vec<_>>>()?;
    schemas.dedup();
    schemas.into_iter().try_fold(Fields::default(), |known, own| {
        evolution::merge_fields(&known, &own, settings).map_err(|cause| {
            let [left, right] = [known, own].map(|fields| DataType::Struct(fields).quoted());
            let message = format!("Failed merging schemas {left} and {right}. Cause: {cause}");
            CANNOT_MERGE_SCHEMAS.error(message).with("left", left).with("right", right)
        })
    })
}

/// Like Spark, this goes by Parquet's own annotations and ignores an embedded Arrow schema.
pub(super) fn of_file(metadata: Arc<ParquetMetaData>) -> Decoded<(ArrowReaderMetadata, Fields)> {
    let options = || ArrowReaderOptions::new().with_skip_arrow_metadata(true);
    let mut arrow = ArrowReaderMetadata::try_new(metadata.clone(), options())?;
    let columns = metadata.file_metadata().schema_descr().columns();
    let mut legacy = columns.iter().map(|column| column.physical_type() == Physical::INT96);
    if legacy.clone().any(|legacy| legacy) {
        let fields =
            arrow.schema().fields().iter().map(|field| int96_as_instant(field, &mut legacy));
        let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
        arrow = ArrowReaderMetadata::try_new(metadata.clone(), options().with_schema(schema))?;
    }
    let fields = arrow.schema().fields().iter().map(|field| Ok(spark_field(field)?.as_nullable()));
    let fields = fields.collect::<Result<Fields>>().map_err(|error| corrupt(error.message()))?;

    let recorded = recorded_schema(&metadata);
    let fields = recorded.map(|json| restore_fields(&fields, &json)).unwrap_or(fields);
    Ok((arrow, fields))
}

/// The schema that Spark put in the footer.
pub(super) fn recorded_schema(metadata: &ParquetMetaData) -> Option<JsonValue<'_>> {
    let pairs = metadata.file_metadata().key_value_metadata().into_iter().flatten();
    pairs
        .filter(|pair| pair.key == SPARK_SCHEMA_KEY)
        .find_map(|pair| JsonValue::parse(pair.value.as_ref()?.as_bytes(), false).ok())
}

/// Asks for INT96 in microseconds, since nanoseconds cannot hold all of Spark's years.
fn int96_as_instant(field: &FieldRef, legacy: &mut impl Iterator<Item = bool>) -> FieldRef {
    let data_type = match field.data_type() {
        Arrow::List(item) => Arrow::List(int96_as_instant(item, legacy)),
        Arrow::Map(entries, sorted) => Arrow::Map(int96_as_instant(entries, legacy), *sorted),
        Arrow::Struct(fields) => {
            Arrow::Struct(fields.iter().map(|field| int96_as_instant(field, legacy)).collect())
        }
        _ if legacy.next() == Some(true) => {
            Arrow::Timestamp(TimeUnit::Microsecond, Some("UTC".into()))
        }
        other => other.clone(),
    };
    Arc::new(field.as_ref().clone().with_data_type(data_type))
}

pub(super) fn member<'a, 'json>(
    json: &'a JsonValue<'json>,
    name: &str,
) -> Option<&'a JsonValue<'json>> {
    let JsonValue::Object(members) = json else { return None };
    members.iter().find(|(key, _)| key == name).map(|(_, value)| value)
}

fn restore_fields(fields: &Fields, json: &JsonValue) -> Fields {
    let Some(JsonValue::Array(recorded)) = member(json, "fields") else { return fields.clone() };
    let restored = |(position, field): (usize, &Field)| {
        let json = recorded.get(position).and_then(|json| member(json, "type"));
        Field { data_type: restore(&field.data_type, json), ..field.clone() }
    };
    fields.iter().enumerate().map(restored).collect()
}

/// Parquet stores intervals as plain integers: only the schema that Spark recorded tells them apart.
fn restore(stored: &DataType, json: Option<&JsonValue>) -> DataType {
    use DayTimeField::{Day, Hour, Minute, Second};
    use YearMonthField::{Month, Year};
    let Some(json) = json else { return stored.clone() };
    let named = |candidate: &DataType| matches!(json, JsonValue::Str(name) if name.starts_with("interval") && *name == candidate.to_string());
    let interval = match stored {
        DataType::Integer => {
            let spans = [(Year, Year), (Year, Month), (Month, Month)].into_iter();
            spans.map(|(first, last)| DataType::YearMonthInterval(first, last)).find(named)
        }
        DataType::Long => {
            let units = [Day, Hour, Minute, Second];
            let spans = units.map(|first| units.map(|last| DataType::DayTimeInterval(first, last)));
            spans.into_iter().flatten().find(named)
        }
        DataType::Array { element, .. } => {
            Some(DataType::array(restore(element, member(json, "elementType")), true))
        }
        DataType::Map { key, value, .. } => {
            let key = restore(key, member(json, "keyType"));
            Some(DataType::map(key, restore(value, member(json, "valueType")), true))
        }
        DataType::Struct(fields) => Some(DataType::Struct(restore_fields(fields, json))),
        _ => None,
    };
    interval.unwrap_or_else(|| stored.clone())
}
