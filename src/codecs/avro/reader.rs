//! Decodes Avro records into vectors.
//!
//! A union of null and one type is that type. One of int and long is a bigint, one of float and
//! double is a double, and any other is a struct with a field for each branch.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::{DataType as Arrow, Field as ArrowField, FieldRef, UnionFields};
use firesteel_types::{Condition, DataType, Error, ErrorClass, Field, Fields, Result};
use firesteel_vector::arrow::spark_type;
use firesteel_vector::{BATCH_ROWS, Batch, Builder, Flat, Values, Vector};

use super::{Schema, check_options};
use crate::leaves;
use crate::options::{OptionReader, ParseMode};

/// How records that were written with one schema are read, maybe as another.
pub struct Reading {
    written: Schema,
    wanted: Option<Schema>,
    pub fields: Fields,
}

/// Gathers up to `BATCH_ROWS` records. After an error it is of no further use.
pub struct Decoder {
    records: arrow_avro::reader::Decoder,
    /// Where each column is among those that are decoded, and its type.
    columns: Vec<(usize, DataType)>,
}

/// Reads a column of messages that hold one value each, as `from_avro` does.
pub struct MessageParser {
    reading: Reading,
    is_permissive: bool,
    pub data_type: DataType,
}

fn malformed(cause: impl Display) -> Error {
    Condition::new(ErrorClass::Spark, "MALFORMED_AVRO_MESSAGE", "KD000")
        .error(format!("Malformed Avro messages are detected: {cause}"))
        .with("mode", "FAILFAST")
}

impl Reading {
    pub fn new(written: Schema, wanted: Option<Schema>) -> Result<Self> {
        let (written, wanted) =
            (written.without_unmapped_types(), wanted.map(Schema::without_unmapped_types));
        let schema = written.decoder(wanted.as_ref(), None)?.schema();
        let fields = schema.fields().iter().map(|field| leaves::spark_field(field, &leaf_type));
        Ok(Self { written, wanted, fields: fields.collect::<Result<_>>()? })
    }

    /// A decoder of the fields at these ascending positions.
    pub fn decoder(&self, columns: &[usize]) -> Result<Decoder> {
        let decoder = |columns| self.written.decoder(self.wanted.as_ref(), columns);
        // Leaving fields out fails where one of them defines a type that another names.
        let pruned =
            (columns.len() < self.fields.len()).then(|| decoder(Some(columns)).ok()).flatten();
        let column = |(nth, &column): (usize, &usize)| {
            (if pruned.is_some() { nth } else { column }, self.fields[column].data_type.clone())
        };
        let columns = columns.iter().enumerate().map(column).collect();
        Ok(Decoder { records: pruned.map_or_else(|| decoder(None), Ok)?, columns })
    }
}

impl Decoder {
    /// Takes the record that `bytes` begins with, and gives its length.
    #[inline]
    pub fn push(&mut self, bytes: &[u8]) -> Result<usize> {
        self.records.decode(bytes).map_err(malformed)
    }

    pub fn is_full(&self) -> bool {
        self.records.batch_is_full()
    }

    pub fn take(&mut self) -> Result<Option<Batch>> {
        let Some(batch) = self.records.flush().map_err(malformed)? else { return Ok(None) };
        let column = |(at, of): &(usize, DataType)| import(batch.column(*at), of).map(Vector::from);
        Ok(Some(Batch::new(
            self.columns.iter().map(column).collect::<Result<_>>()?,
            batch.num_rows(),
        )))
    }
}

impl MessageParser {
    pub fn new(schema: &Schema, options: OptionReader) -> Result<Self> {
        check_options(options)?;
        let wanted = Schema::given(options)?.map(|wanted| wanted.in_record());
        let reading = Reading::new(schema.in_record(), wanted)?;
        let is_permissive =
            options.text("mode").is_some() && options.mode() == ParseMode::Permissive;
        let stored = &reading.fields[0].data_type;
        let data_type = if is_permissive { stored.as_nullable() } else { stored.clone() };
        Ok(Self { reading, is_permissive, data_type })
    }

    pub fn parse(&self, messages: &Flat) -> Result<Flat> {
        let present = Vec::from_iter(
            (0..messages.len() as u32).filter(|&row| !messages.is_null(row as usize)),
        );
        let (bytes, mut values) = (messages.take(&present), Builder::new(&self.data_type));
        for start in (0..bytes.len()).step_by(BATCH_ROWS) {
            self.decode(&bytes, start..bytes.len().min(start + BATCH_ROWS), &mut values)?;
        }
        if present.len() == messages.len() {
            return Ok(values.finish());
        }
        let mut places = vec![present.len() as u32; messages.len()];
        present.iter().zip(0..).for_each(|(&row, place)| places[row as usize] = place);
        values.push_null();
        Ok(values.finish().take(&places))
    }

    /// A bad message spoils the decoder, so the rows around it are found by halving.
    fn decode(&self, messages: &Flat, rows: Range<usize>, out: &mut Builder) -> Result<()> {
        let (mut decoder, bytes) = (self.reading.decoder(&[0])?, messages.strings()?);
        let pushed = rows.clone().try_for_each(|row| decoder.push(bytes.get(row)).map(drop));
        match pushed.and_then(|()| decoder.take()) {
            Ok(batch) => batch.iter().try_for_each(|batch| out.append(&batch.columns[0])),
            Err(error) if !self.is_permissive => Err(error),
            Err(_) if rows.len() > 1 => {
                let middle = rows.start.midpoint(rows.end);
                self.decode(messages, rows.start..middle, out)?;
                self.decode(messages, middle..rows.end, out)
            }
            Err(_) if matches!(self.data_type, DataType::Struct(_)) => {
                out.children().iter_mut().for_each(Builder::push_null);
                out.end_nested()
            }
            Err(_) => {
                out.push_null();
                Ok(())
            }
        }
    }
}

/// The branches of a union that are not null.
pub(super) fn branches(union: &UnionFields) -> Vec<(i8, &FieldRef)> {
    union.iter().filter(|(_, branch)| *branch.data_type() != Arrow::Null).collect()
}

/// The one branch whose type holds the values of all, if there is one.
pub(super) fn widest(branches: &[(i8, &FieldRef)]) -> Option<usize> {
    match Vec::from_iter(branches.iter().map(|(_, branch)| branch.data_type()))[..] {
        [_] | [Arrow::Int64, Arrow::Int32] | [Arrow::Float64, Arrow::Float32] => Some(0),
        [Arrow::Int32, Arrow::Int64] | [Arrow::Float32, Arrow::Float64] => Some(1),
        _ => None,
    }
}

fn leaf_type(field: &ArrowField) -> Result<DataType> {
    let Arrow::Union(union, _) = field.data_type() else { return spark_type(field.data_type()) };
    let branches = branches(union);
    let of = |nth: usize| Ok(leaves::spark_field(branches[nth].1, &leaf_type)?.data_type);
    let member = |nth| Ok(Field::new(format!("member{nth}"), of(nth)?, true));
    match widest(&branches) {
        Some(widest) => of(widest),
        None if branches.is_empty() => Ok(DataType::Null),
        None => (0..branches.len()).map(member).collect::<Result<_>>().map(DataType::Struct),
    }
}

fn import(array: &ArrayRef, of: &DataType) -> Result<Flat> {
    leaves::import(array, of, &|array, of| match array.data_type() {
        Arrow::Union(union, _) => import_union(array, &branches(union), of),
        _ => leaves::import_plain(array, of),
    })
}

fn import_union(array: &ArrayRef, branches: &[(i8, &FieldRef)], of: &DataType) -> Result<Flat> {
    let union = array.as_union();
    // The values of some branches, and nulls at the rows of the others.
    let merged = |branches: &[(i8, &FieldRef)], of: &DataType| {
        let (mut values, mut starts) = (Builder::new(of), [None; 128]);
        values.push_null();
        for &(id, _) in branches {
            starts[id as usize] = Some(values.len());
            values.append_flat(&import(union.child(id), of)?)?;
        }
        let place =
            |row| starts[union.type_id(row) as usize].map_or(0, |it| it + union.value_offset(row));
        Ok(values.finish().take(&Vec::from_iter((0..union.len()).map(|row| place(row) as u32))))
    };
    let (None, DataType::Struct(members)) = (widest(branches), of) else {
        return merged(branches, of);
    };
    let fields =
        branches.chunks(1).zip(&**members).map(|(branch, it)| merged(branch, &it.data_type));
    let values = Values::Struct { fields: fields.collect::<Result<Arc<_>>>()?, rows: union.len() };
    Ok(Flat::new(values, array.logical_nulls()))
}
