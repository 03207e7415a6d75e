//! Encodes vectors as Avro records of a given schema.

use std::sync::Arc;

use arrow_array::builder::FixedSizeBinaryBuilder;
use arrow_array::cast::AsArray;
use arrow_array::new_null_array;
use arrow_array::{ArrayRef, DictionaryArray, Int32Array, RecordBatch, StringArray, UnionArray};
use arrow_avro::schema::{AVRO_ENUM_SYMBOLS_METADATA_KEY, SCHEMA_METADATA_KEY};
use arrow_avro::writer::format::AvroBinaryFormat;
use arrow_avro::writer::{EncodedRows, WriterBuilder};
use arrow_schema::{DataType as Arrow, Field as ArrowField, TimeUnit, UnionFields};
use firesteel_types::{DataType, Fields, Result};
use firesteel_vector::{Builder, Flat, Values, simd};
use foldhash::HashMap;

use super::Schema;
use super::reader::{branches, widest};
use super::schema::invalid_schema;
use crate::leaves::{self, erased, export_plain, incompatible};

pub struct Writer {
    row_type: DataType,
    /// The Arrow types that stand for the Avro schema.
    target: arrow_schema::Schema,
}

impl Writer {
    /// Fails if the columns are not of the types that the fields of `schema` hold.
    pub fn new(columns: Fields, schema: &Schema) -> Result<Self> {
        let fields = schema.decoder(None, None)?.schema().fields().clone();
        let mut target = arrow_schema::Schema::new(fields);
        target.metadata.insert(SCHEMA_METADATA_KEY.to_owned(), schema.text());
        let none = Vec::from_iter(columns.iter().map(|it| Builder::new(&it.data_type).finish()));
        let writer = Self { row_type: DataType::Struct(columns), target };
        writer.encode(none, 0).map(|_| writer)
    }

    /// The bytes of each row.
    pub fn encode(&self, columns: Vec<Flat>, rows: usize) -> Result<EncodedRows> {
        let records = Flat::new(Values::Struct { fields: columns.into(), rows }, None);
        let target = ArrowField::new_struct("", self.target.fields().clone(), false);
        let batch = RecordBatch::from(export(&records, &self.row_type, &target)?.as_struct());
        let schema =
            arrow_schema::Schema { fields: batch.schema().fields.clone(), ..self.target.clone() };
        let encoder = WriterBuilder::new(schema).build_encoder::<AvroBinaryFormat>();
        let mut encoder = encoder.map_err(invalid_schema)?;
        encoder.encode(&batch).map_err(incompatible)?;
        Ok(encoder.flush())
    }
}

fn export(flat: &Flat, of: &DataType, target: &ArrowField) -> Result<ArrayRef> {
    leaves::export(flat, of, target, &export_leaf)
}

fn export_leaf(flat: &Flat, of: &DataType, field: &ArrowField) -> Result<ArrayRef> {
    use DataType as T;
    let target = field.data_type();
    let numbers = |divisor: i64| {
        let numbers = simd::map(flat.numbers::<i64>()?, |number| number.div_euclid(divisor));
        export_plain(&Flat::new(numbers, flat.nulls().cloned()), &T::Long, target)
    };
    match (of, target) {
        (_, Arrow::Union(union, _)) => export_union(flat, of, union),
        (T::Null, _) => Ok(new_null_array(target, flat.len())),
        (T::String, Arrow::Dictionary(..)) => export_symbols(flat, field),
        (T::String, Arrow::FixedSizeBinary(16)) => export_identifiers(flat),
        (T::Date | T::YearMonthInterval(..), Arrow::Int32) => {
            export_plain(flat, &T::Integer, target)
        }
        (
            T::Timestamp | T::TimestampNtz,
            Arrow::Timestamp(TimeUnit::Millisecond, _) | Arrow::Int64,
        )
        | (T::Time(_), Arrow::Time64(_)) => numbers(1000),
        (T::Timestamp | T::TimestampNtz, Arrow::Timestamp(TimeUnit::Microsecond, _))
        | (T::DayTimeInterval(..), Arrow::Int64) => numbers(1),
        (T::Decimal(decimal), &Arrow::Decimal128(_, scale)) if decimal.scale as i8 == scale => {
            export_plain(flat, of, target)
        }
        (T::Boolean, Arrow::Boolean)
        | (T::Byte | T::Short | T::Integer, Arrow::Int32 | Arrow::Int64)
        | (T::Integer, Arrow::Time32(_) | Arrow::Date32)
        | (T::Long, Arrow::Int64 | Arrow::Time64(_) | Arrow::Timestamp(..))
        | (T::Float, Arrow::Float32 | Arrow::Float64)
        | (T::Double, Arrow::Float64)
        | (T::String, Arrow::Utf8)
        | (T::Binary, Arrow::Binary | Arrow::FixedSizeBinary(_))
        | (T::Date, Arrow::Date32) => export_plain(flat, of, target),
        _ => Err(incompatible(format!("`{}` is {}, and not {target}.", field.name(), of.quoted()))),
    }
}

/// What `convert` makes of each string that is not null.
fn converted<'a, T>(
    flat: &'a Flat,
    expected: &'a str,
    convert: impl Fn(&[u8]) -> Option<T> + 'a,
) -> Result<impl Iterator<Item = Result<Option<T>>> + 'a> {
    Ok(flat.strings()?.iter().enumerate().map(move |(row, text)| {
        let refusal =
            || incompatible(format!("'{}' is not {expected}.", String::from_utf8_lossy(text)));
        (!flat.is_null(row)).then(|| convert(text).ok_or_else(refusal)).transpose()
    }))
}

fn export_symbols(flat: &Flat, field: &ArrowField) -> Result<ArrayRef> {
    let listed =
        field.metadata().get(AVRO_ENUM_SYMBOLS_METADATA_KEY).map_or("[]", |it| it.as_ref());
    let symbols: Vec<String> = serde_json::from_str(listed).map_err(invalid_schema)?;
    let keys: HashMap<_, _> = symbols.iter().map(String::as_bytes).zip(0..).collect();
    let keys: Result<Int32Array> =
        converted(flat, "a symbol of the enum", |it| keys.get(it).copied())?.collect();
    DictionaryArray::try_new(keys?, Arc::new(StringArray::from(symbols)))
        .map(erased)
        .map_err(incompatible)
}

fn export_identifiers(flat: &Flat) -> Result<ArrayRef> {
    let mut bytes = FixedSizeBinaryBuilder::new(16);
    for identifier in converted(flat, "a UUID", |text| uuid::Uuid::try_parse_ascii(text).ok())? {
        match identifier? {
            Some(identifier) => bytes.append_value(identifier).map_err(incompatible)?,
            None => bytes.append_null(),
        }
    }
    Ok(erased(bytes.finish()))
}

/// Every branch gets a value for every row, and a row takes the first that is not null.
fn export_union(flat: &Flat, of: &DataType, union: &UnionFields) -> Result<ArrayRef> {
    let (branches, rows) = (branches(union), flat.len());
    let sources: Vec<_> = match (widest(&branches), flat.values(), of) {
        (Some(widest), ..) => vec![(branches[widest].0, flat.clone(), of)],
        (None, Values::Struct { fields, .. }, DataType::Struct(members))
            if members.len() == branches.len() =>
        {
            let source = |nth: usize| {
                (
                    branches[nth].0,
                    fields[nth].clone().with_more_nulls(flat.nulls()),
                    &members[nth].data_type,
                )
            };
            (0..branches.len()).map(source).collect()
        }
        _ => {
            return Err(incompatible(format!(
                "{} has no field for each branch of a union.",
                of.quoted()
            )));
        }
    };
    let null =
        union.iter().find(|(_, branch)| *branch.data_type() == Arrow::Null).map(|(id, _)| id);
    // A null that has no branch is refused by whatever holds the union, unless that is null too.
    let otherwise = null.or(sources.first().map(|it| it.0)).unwrap_or_default();
    let choose = |row| sources.iter().find(|it| !it.1.is_null(row)).map_or(otherwise, |it| it.0);
    let ids = Vec::from_iter((0..rows).map(choose));
    let children = union.iter().map(|(id, branch)| match sources.iter().find(|it| it.0 == id) {
        Some((_, values, of)) => export(values, of, branch),
        None => Ok(new_null_array(branch.data_type(), rows)),
    });
    let (offsets, children) = ((0..rows as i32).collect(), children.collect::<Result<_>>()?);
    UnionArray::try_new(union.clone(), ids.into(), Some(offsets), children)
        .map(erased)
        .map_err(incompatible)
}
