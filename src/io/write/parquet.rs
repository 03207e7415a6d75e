//! Parquet files as Spark lays them out, on the `parquet` crate's Arrow writer.

use std::io::Write;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType as Arrow, FieldRef, Schema, SchemaRef, TimeUnit};
use firesteel_codecs::json::write_string;
use firesteel_codecs::options::OptionReader;
use firesteel_types::{DataType, Error, Field, Result, recurse};
use firesteel_vector::Batch;
use firesteel_vector::arrow::{Layout, arrow_schema, to_record_batch};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use super::encoder::{Encoder, Output};
use crate::conditions::{unknown_codec, unwritable};

const ROW_METADATA_KEY: &str = "org.apache.spark.sql.parquet.row.metadata";
const ROW_GROUP_BYTES: usize = 128 << 20;

pub(super) struct ParquetEncoding {
    /// The columns as vectors hand them over, and as the file holds them.
    exported: SchemaRef,
    stored: SchemaRef,
    properties: WriterProperties,
    pub codec_extension: &'static str,
}

impl ParquetEncoding {
    pub fn new(columns: &[Field], options: OptionReader) -> Result<Self> {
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
        let schema = schema_json(columns);
        let properties = WriterProperties::builder()
            .set_compression(compression)
            .set_coerce_types(true)
            .set_max_row_group_bytes(Some(ROW_GROUP_BYTES))
            .set_key_value_metadata(Some(vec![KeyValue::new(ROW_METADATA_KEY.into(), schema)]))
            .build();
        let plain = arrow_schema(columns, Layout::Views);
        let retyped = |time_unit| {
            let fields = plain.fields().iter().map(|field| as_spark_stores(field, time_unit));
            Arc::new(Schema::new(fields.collect::<Vec<_>>()))
        };
        let (exported, stored) = (retyped(TimeUnit::Nanosecond), retyped(TimeUnit::Microsecond));
        Ok(Self { exported, stored, properties, codec_extension })
    }

    pub fn create(&self, output: Output) -> Result<Box<dyn Encoder + '_>> {
        let path = output.path.clone();
        let options = ArrowWriterOptions::new()
            .with_properties(self.properties.clone())
            .with_schema_root("spark_schema".into())
            .with_skip_arrow_metadata(true);
        let writer = ArrowWriter::try_new_with_options(output, self.stored.clone(), options);
        let writer = writer.map_err(|cause| unwritable(&path, cause))?;
        Ok(Box::new(ParquetEncoder { encoding: self, writer }))
    }
}

/// Spark stores intervals as plain integers, which its schema in the footer explains.
fn as_spark_stores(field: &FieldRef, time_unit: TimeUnit) -> FieldRef {
    let inner = |field| recurse(|| as_spark_stores(field, time_unit));
    let data_type = match field.data_type() {
        Arrow::Interval(_) => Arrow::Int32,
        Arrow::Duration(_) => Arrow::Int64,
        Arrow::Time64(_) => Arrow::Time64(time_unit),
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
            for (position, field) in fields.iter().enumerate() {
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
        DataType::Byte => out.extend(br#""byte""#),
        DataType::Short => out.extend(br#""short""#),
        DataType::Integer => out.extend(br#""integer""#),
        DataType::Long => out.extend(br#""long""#),
        other => write_string(other.to_string().as_bytes(), out),
    }
}

struct ParquetEncoder<'a> {
    encoding: &'a ParquetEncoding,
    writer: ArrowWriter<Output>,
}

impl ParquetEncoder<'_> {
    fn write_arrow(&mut self, batch: &RecordBatch) -> Result<(), ParquetError> {
        let stored = &self.encoding.stored;
        let pairs = batch.columns().iter().zip(stored.fields());
        let arrays = pairs.map(|(array, field)| arrow_cast::cast(array, field.data_type()));
        self.writer.write(&RecordBatch::try_new(stored.clone(), arrays.collect::<Result<_, _>>()?)?)
    }
}

impl Encoder for ParquetEncoder<'_> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        let written = self.write_arrow(&to_record_batch(batch, &self.encoding.exported)?);
        written.map_err(|cause| unwritable(&self.writer.inner().path, cause))
    }

    fn held_bytes(&self) -> usize {
        self.writer.memory_size() + self.writer.inner().held_bytes()
    }

    fn close(self: Box<Self>) -> Result<()> {
        let path = self.writer.inner().path.clone();
        let closed = self.writer.into_inner().and_then(|mut output| Ok(output.flush()?));
        closed.map_err(|cause| unwritable(&path, cause))
    }
}
