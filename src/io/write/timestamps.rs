//! `spark.sql.parquet.outputTimestampType`: instants as microseconds, milliseconds or INT96.
//!
//! The `parquet` crate writes no INT96 from Arrow. Its pages are those of a 12-byte binary, so the
//! file is written with such columns, and its footer is then rewritten to say what they are.

use std::fs::OpenOptions;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{TimestampMicrosecondType, TimestampMillisecondType};
use arrow_array::{Array, ArrayRef, FixedSizeBinaryArray, make_array};
use arrow_schema::{ArrowError, DataType as Arrow, TimeUnit};
use firesteel_codecs::options::{OptionReader, invalid_option};
use firesteel_codecs::text::calendar::{MICROS_PER_DAY, NANOS_PER_MICRO};
use firesteel_types::{Result, recurse};
use parquet::basic::{ConvertedType, Type as Physical};
use parquet::errors::ParquetError;
use parquet::file::metadata::{
    ColumnChunkMetaData, FileMetaData, ParquetMetaData, ParquetMetaDataReader,
    ParquetMetaDataWriter, RowGroupMetaData,
};
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor, Type, TypePtr};

pub(super) const INT96: Arrow = Arrow::FixedSizeBinary(12);
const JULIAN_DAY_OF_EPOCH: i64 = 2_440_588;

/// The Arrow type in which a file gets its instants.
pub(super) fn stored_instant(options: OptionReader) -> Result<Arrow> {
    const OPTION: &str = "outputTimestampType";
    let in_units = |unit| Ok(Arrow::Timestamp(unit, Some("UTC".into())));
    match &*options.text(OPTION).unwrap_or("TIMESTAMP_MICROS").to_uppercase() {
        "TIMESTAMP_MICROS" => in_units(TimeUnit::Microsecond),
        "TIMESTAMP_MILLIS" => in_units(TimeUnit::Millisecond),
        "INT96" => Ok(INT96),
        other => Err(invalid_option(OPTION, other, "INT96, TIMESTAMP_MICROS or TIMESTAMP_MILLIS")),
    }
}

/// Arrow's cast, except that instants round down and may become INT96.
pub(super) fn cast(array: &ArrayRef, stored: &Arrow) -> Result<ArrayRef, ArrowError> {
    let instants = array.as_primitive_opt::<TimestampMicrosecondType>();
    let parts = match (instants, stored) {
        _ if array.data_type() == stored => return Ok(array.clone()),
        (Some(micros), Arrow::Timestamp(TimeUnit::Millisecond, _)) => {
            let millis = micros.unary::<_, TimestampMillisecondType>(|it| it.div_euclid(1000));
            return Ok(Arc::new(millis.with_data_type(stored.clone())));
        }
        (Some(micros), Arrow::FixedSizeBinary(width)) => {
            let mut bytes = Vec::with_capacity(micros.len() * *width as usize);
            for instant in micros.values() {
                let day = (instant.div_euclid(MICROS_PER_DAY) + JULIAN_DAY_OF_EPOCH) as i32;
                bytes.extend((instant.rem_euclid(MICROS_PER_DAY) * NANOS_PER_MICRO).to_le_bytes());
                bytes.extend(day.to_le_bytes());
            }
            let nulls = micros.nulls().cloned();
            return Ok(Arc::new(FixedSizeBinaryArray::try_new(*width, bytes.into(), nulls)?));
        }
        (_, Arrow::List(item) | Arrow::Map(item, _)) => std::slice::from_ref(item),
        (_, Arrow::Struct(fields)) => fields,
        _ => return arrow_cast::cast(array, stored),
    };
    let data = array.to_data();
    let children = data.child_data().iter().zip(parts).map(|(child, part)| {
        recurse(|| cast(&make_array(child.clone()), part.data_type())).map(|child| child.to_data())
    });
    let children = children.collect::<Result<_, _>>()?;
    data.into_builder().data_type(stored.clone()).child_data(children).build().map(make_array)
}

/// Makes INT96 of a finished file's plain binaries of fixed length, which nothing else is stored as.
pub(super) fn declare_int96(path: &Path) -> Result<(), ParquetError> {
    let mut file = OpenOptions::new().read(true).write(true).open(path)?;
    let old = ParquetMetaDataReader::new().parse_and_finish(&file)?;
    let about = old.file_metadata();
    let schema =
        Arc::new(SchemaDescriptor::new(redeclared(&about.schema_descr().root_schema_ptr())?));
    let group = |old: &RowGroupMetaData| {
        let chunks = old.columns().iter().zip(schema.columns()).map(redeclared_chunk);
        RowGroupMetaData::builder(schema.clone())
            .set_num_rows(old.num_rows())
            .set_total_byte_size(old.total_byte_size())
            .set_column_metadata(chunks.collect::<Result<_, _>>()?)
            .build()
    };
    let groups = old.row_groups().iter().map(group).collect::<Result<_, _>>()?;
    let (writer, pairs) =
        (about.created_by().map(String::from), about.key_value_metadata().cloned());
    let about = FileMetaData::new(about.version(), about.num_rows(), writer, pairs, schema, None);

    let mut length = [0; 4];
    let tail = file.seek(SeekFrom::End(-8))?;
    file.read_exact(&mut length)?;
    let start = file.seek(SeekFrom::Start(tail - u64::from(u32::from_le_bytes(length))))?;
    file.set_len(start)?;
    let mut out = BufWriter::new(file);
    ParquetMetaDataWriter::new(&mut out, &ParquetMetaData::new(about, groups)).finish()?;
    Ok(out.flush()?)
}

fn redeclared(node: &TypePtr) -> Result<TypePtr, ParquetError> {
    let info = node.get_basic_info();
    match &**node {
        Type::GroupType { fields, .. } => {
            let fields = recurse(|| fields.iter().map(redeclared).collect::<Result<_, _>>())?;
            Ok(Arc::new(Type::GroupType { basic_info: info.clone(), fields }))
        }
        Type::PrimitiveType { physical_type: Physical::FIXED_LEN_BYTE_ARRAY, .. }
            if info.converted_type() == ConvertedType::NONE =>
        {
            let int96 = Type::primitive_type_builder(info.name(), Physical::INT96);
            int96.with_repetition(info.repetition()).build().map(Arc::new)
        }
        Type::PrimitiveType { .. } => Ok(node.clone()),
    }
}

/// Bounds on the bytes say nothing about the instants, so they are left out.
fn redeclared_chunk(
    (old, column): (&ColumnChunkMetaData, &ColumnDescPtr),
) -> Result<ColumnChunkMetaData, ParquetError> {
    if column.physical_type() != Physical::INT96 {
        return Ok(old.clone());
    }
    ColumnChunkMetaData::builder(column.clone())
        .set_encodings_mask(*old.encodings_mask())
        .set_compression(old.compression())
        .set_num_values(old.num_values())
        .set_total_compressed_size(old.compressed_size())
        .set_total_uncompressed_size(old.uncompressed_size())
        .set_dictionary_page_offset(old.dictionary_page_offset())
        .set_data_page_offset(old.data_page_offset())
        .build()
}
