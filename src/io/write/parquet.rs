//! Parquet files as Spark lays them out.
//!
//! Flat columns are encoded here, straight from vectors and their dictionaries. The `parquet` crate
//! writes page headers and the footer, and encodes the other columns from Arrow.

mod dictionary;
mod file;
mod flat;
mod runs;
#[cfg(test)]
mod tests;
mod values;

use std::sync::Arc;

use arrow_schema::{DataType as Arrow, FieldRef, Schema, SchemaRef, TimeUnit};
use file::ParquetFile;
use firesteel_codecs::json::write_string;
use firesteel_codecs::options::OptionReader;
use firesteel_plan::metadata::collations_to_metadata;
use firesteel_types::{DataType, Error, Field, Result, recurse};
use firesteel_vector::arrow::{Layout, arrow_schema};
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use super::annotations::field_without_srids;
use super::encoder::{Encoder, Output};
use super::timestamps;
use crate::conditions::{unknown_codec, unwritable};
use crate::parquet::calendar::{Family, Rebase};

const ROW_METADATA_KEY: &str = "org.apache.spark.sql.parquet.row.metadata";

pub(super) struct ParquetEncoding {
    columns: Vec<Field>,
    rebase: Option<Rebase>,
    has_int96: bool,
    /// The columns as vectors hand them over, and as the file holds them.
    exported: SchemaRef,
    stored: SchemaRef,
    compression: Compression,
    properties: WriterProperties,
    pub codec_extension: &'static str,
}

impl ParquetEncoding {
    pub fn new(columns: &[Field], options: OptionReader, time_zone: &str) -> Result<Self> {
        options.refuse(&["parquet.encryption.column.keys", "parquet.encryption.footer.key"])?;
        let codec = options.text("compression").or(options.text("parquet.compression"));
        let (compression, codec_extension) = match &*codec.unwrap_or("snappy").to_lowercase() {
            "none" | "uncompressed" => (Compression::UNCOMPRESSED, ""),
            "snappy" => (Compression::SNAPPY, ".snappy"),
            "gzip" => (Compression::GZIP(Default::default()), ".gz"),
            "brotli" => (Compression::BROTLI(Default::default()), ".br"),
            "lz4" => (Compression::LZ4, ".lz4hadoop"),
            "lz4_raw" => (Compression::LZ4_RAW, ".lz4raw"),
            "zstd" => (Compression::ZSTD(Default::default()), ".zstd"),
            "lzo" => return Err(Error::not_implemented("Compressing with lzo")),
            other => {
                let available = "none, uncompressed, snappy, gzip, brotli, lz4, lz4_raw, zstd";
                return Err(unknown_codec(other, available));
            }
        };
        let instant = timestamps::stored_instant(options)?;
        let has_int96 = instant == timestamps::INT96;
        let family = if has_int96 { Family::Int96 } else { Family::Datetime };
        let (rebase, mut footer) = Rebase::for_writing(family, options, time_zone)?;
        footer.push(KeyValue::new(ROW_METADATA_KEY.into(), schema_json(columns)));
        let properties = WriterProperties::builder()
            .set_compression(compression)
            .set_coerce_types(true)
            .set_key_value_metadata(Some(footer))
            .build();
        let plain =
            arrow_schema(&Vec::from_iter(columns.iter().map(field_without_srids)), Layout::Views);
        let retyped = |micros, instant: Option<&Arrow>| {
            let fields = plain.fields().iter().zip(columns).map(|(field, column)| {
                let is_fine = column.data_type.contains(&|it| matches!(it, DataType::Time(7..)));
                as_spark_stores(field, if is_fine { TimeUnit::Nanosecond } else { micros }, instant)
            });
            Arc::new(Schema::new(fields.collect::<Vec<_>>()))
        };
        let exported = retyped(TimeUnit::Nanosecond, None);
        let stored = retyped(TimeUnit::Microsecond, Some(&instant));
        Ok(Self {
            columns: columns.into(),
            rebase,
            has_int96,
            exported,
            stored,
            compression,
            properties,
            codec_extension,
        })
    }

    pub fn create(&self, output: Output) -> Result<Box<dyn Encoder + '_>> {
        let path = output.path.clone();
        Ok(Box::new(ParquetFile::new(self, output).map_err(|cause| unwritable(&path, cause))?))
    }
}

fn external(cause: Error) -> ParquetError {
    ParquetError::General(cause.to_string())
}

/// Spark stores intervals as plain integers, which its schema in the footer explains.
fn as_spark_stores(field: &FieldRef, time_unit: TimeUnit, instant: Option<&Arrow>) -> FieldRef {
    let inner = |field| recurse(|| as_spark_stores(field, time_unit, instant));
    let data_type = match field.data_type() {
        Arrow::Interval(_) => Arrow::Int32,
        Arrow::Duration(_) => Arrow::Int64,
        Arrow::Time64(_) => Arrow::Time64(time_unit),
        Arrow::Timestamp(_, Some(_)) if let Some(instant) = instant => instant.clone(),
        Arrow::List(element) => Arrow::List(inner(element)),
        Arrow::Map(entries, sorted) => Arrow::Map(inner(entries), *sorted),
        Arrow::Struct(fields) => Arrow::Struct(fields.iter().map(inner).collect()),
        _ => return field.clone(),
    };
    Arc::new(field.as_ref().clone().with_data_type(data_type))
}

/// A schema as `StructType.json()` gives it.
pub fn schema_json(columns: &[Field]) -> String {
    let mut json = Vec::new();
    write_type(&DataType::Struct(columns.into()), &mut json);
    String::from_utf8_lossy(&json).into_owned()
}

/// Appends a type in the JSON that Spark has for it.
fn write_type(data_type: &DataType, out: &mut Vec<u8>) {
    let key = |key: &str, inner: &DataType, out: &mut Vec<u8>| {
        out.extend(format!(",\"{key}\":").bytes());
        recurse(|| write_type(inner, out));
    };
    match data_type {
        DataType::Array { element, contains_null } => {
            out.extend(br#"{"type":"array""#);
            key("elementType", element, out);
            out.extend(format!(",\"containsNull\":{contains_null}}}").bytes());
        }
        DataType::Map { key: key_type, value, value_contains_null } => {
            out.extend(br#"{"type":"map""#);
            key("keyType", key_type, out);
            key("valueType", value, out);
            out.extend(format!(",\"valueContainsNull\":{value_contains_null}}}").bytes());
        }
        DataType::Struct(fields) => {
            out.extend(br#"{"type":"struct","fields":["#);
            for (position, field) in fields.iter().map(collations_to_metadata).enumerate() {
                out.extend((position > 0).then_some(b','));
                out.extend(br#"{"name":"#);
                write_string(field.name.as_bytes(), out);
                key("type", &field.data_type, out);
                let (nullable, metadata) =
                    (field.nullable, field.metadata.as_deref().unwrap_or("{}"));
                out.extend(format!(",\"nullable\":{nullable},\"metadata\":{metadata}}}").bytes());
            }
            out.extend(b"]}");
        }
        DataType::User(user) => {
            out.extend(br#"{"type":"udt""#);
            let texts = [
                ("class", user.scala_class.as_ref()),
                ("pyClass", Some(&user.python_class)),
                ("serializedClass", user.serialized_class.as_ref()),
            ];
            for (name, text) in texts.into_iter().filter_map(|(name, text)| Some((name, text?))) {
                out.extend(format!(",\"{name}\":").bytes());
                write_string(text.as_bytes(), out);
            }
            key("sqlType", &user.storage, out);
            out.push(b'}');
        }
        DataType::Spatial(spatial) => write_string(spatial.json_name().as_bytes(), out),
        DataType::Byte => out.extend(br#""byte""#),
        DataType::Short => out.extend(br#""short""#),
        DataType::Integer => out.extend(br#""integer""#),
        DataType::Long => out.extend(br#""long""#),
        other => write_string(other.to_string().as_bytes(), out),
    }
}
