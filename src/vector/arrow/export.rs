//! Vectors to Arrow arrays.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{self, ByteArrayType};
use arrow_array::{
    Array, ArrayRef, BinaryViewArray, BooleanArray, GenericByteArray, IntervalMonthDayNanoArray,
    ListArray, MapArray, NullArray, RecordBatch, RecordBatchOptions, StringViewArray, StructArray,
    downcast_primitive,
};
use arrow_buffer::{
    ArrowNativeType, Buffer, IntervalMonthDayNano, NullBuffer, OffsetBuffer, ScalarBuffer,
};
use arrow_schema::{ArrowError, DataType as Arrow, IntervalUnit, SchemaRef};
use firesteel_types::{CalendarInterval, Result};

use super::conversion_error;
use super::import::used_bytes;
use crate::flat::stored_otherwise;
use crate::{Batch, Flat, Strings, Values, Vector, match_numbers, simd};

/// `schema` comes from [`arrow_schema`](super::arrow_schema).
pub fn to_record_batch(batch: &Batch, schema: &SchemaRef) -> Result<RecordBatch> {
    let pairs = batch.columns.iter().zip(schema.fields());
    let arrays = pairs.map(|(column, field)| to_array(column, field.data_type()));
    let options = RecordBatchOptions::new().with_row_count(Some(batch.rows));
    RecordBatch::try_new_with_options(schema.clone(), arrays.collect::<Result<_>>()?, &options)
        .map_err(conversion_error)
}

/// `target` comes from [`arrow_type`](super::arrow_type). Bytes of a string that are not UTF-8
/// become U+FFFD.
pub fn to_array(vector: &Vector, target: &Arrow) -> Result<ArrayRef> {
    export(&vector.flatten(), target)
}

fn export(flat: &Flat, target: &Arrow) -> Result<ArrayRef> {
    let nulls = flat.nulls().cloned();
    let array = match (flat.values(), target) {
        (_, Arrow::Null) => Ok(share(NullArray::new(flat.len()))),
        (Values::Boolean(bits), _) => Ok(share(BooleanArray::new(bits.clone(), nulls))),
        (Values::Strings(strings), _) => export_strings(strings, &nulls, target).or_else(|_| {
            let repaired = strings.iter().map(|s| String::from_utf8_lossy(s).into_owned());
            export_strings(&repaired.collect(), &nulls, target)
        }),
        (Values::List { offsets, items }, Arrow::List(item) | Arrow::Map(item, _)) => {
            let (first, last) = (offsets.first(), offsets.last());
            let items = items.slice(first as usize, (last - first) as usize);
            let (items, offsets) =
                (export(&items, item.data_type())?, offsets.clone().subtract(first));
            match (target, items.as_any().downcast_ref::<StructArray>()) {
                (Arrow::Map(..), Some(entries)) => {
                    MapArray::try_new(item.clone(), offsets, entries.clone(), nulls, false)
                        .map(share)
                }
                _ => ListArray::try_new(item.clone(), offsets, items, nulls).map(share),
            }
        }
        (Values::Struct { fields, rows }, Arrow::Struct(members)) => {
            let pairs = fields.iter().zip(members);
            let arrays = pairs.map(|(field, member)| export(field, member.data_type()));
            let arrays = arrays.collect::<Result<_>>()?;
            StructArray::try_new_with_length(members.clone(), arrays, nulls, *rows).map(share)
        }
        (Values::I128(packed), Arrow::Interval(IntervalUnit::MonthDayNano)) => {
            let intervals = simd::map(packed, |bits| {
                let CalendarInterval { months, days, microseconds } =
                    CalendarInterval::unpack(bits);
                IntervalMonthDayNano::new(months, days, microseconds.saturating_mul(1000))
            });
            IntervalMonthDayNanoArray::try_new(intervals.into(), nulls).map(share)
        }
        (Values::I64(narrow), Arrow::Decimal128(..)) => {
            export_numbers(Buffer::from_vec(simd::map(narrow, i128::from)), nulls, target)
        }
        (values, _) => match_numbers!(Values, values,
            numbers => export_numbers(numbers.inner().clone(), nulls, target),
            _ => return Err(stored_otherwise("nested values")),
        ),
    };
    array.map_err(conversion_error)
}

fn share(array: impl Array + 'static) -> ArrayRef {
    Arc::new(array)
}

fn export_numbers(
    buffer: Buffer,
    nulls: Option<NullBuffer>,
    target: &Arrow,
) -> Result<ArrayRef, ArrowError> {
    macro_rules! primitive {
        ($arrow:ty) => {
            arrow_array::PrimitiveArray::<$arrow>::try_new(ScalarBuffer::from(buffer), nulls)
                .map(|array| share(array.with_data_type(target.clone())))
        };
    }
    downcast_primitive! {
        target => (primitive),
        _ => Err(ArrowError::CastError(format!("numbers cannot become {target}"))),
    }
}

fn export_strings(
    strings: &Strings,
    nulls: &Option<NullBuffer>,
    target: &Arrow,
) -> Result<ArrayRef, ArrowError> {
    let (views, blocks, nulls) = (strings.views().clone(), strings.blocks().clone(), nulls.clone());
    match target {
        Arrow::Utf8View => StringViewArray::try_new(views, blocks, nulls).map(share),
        Arrow::BinaryView => BinaryViewArray::try_new(views, blocks, nulls).map(share),
        Arrow::Utf8 => with_offsets::<types::Utf8Type>(strings, nulls),
        Arrow::LargeUtf8 => with_offsets::<types::LargeUtf8Type>(strings, nulls),
        Arrow::Binary => with_offsets::<types::BinaryType>(strings, nulls),
        _ => with_offsets::<types::LargeBinaryType>(strings, nulls),
    }
}

fn with_offsets<T: ByteArrayType>(
    strings: &Strings,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef, ArrowError> {
    let offsets = OffsetBuffer::<T::Offset>::try_from_lengths(strings.lengths())
        .map_err(|overflow| ArrowError::InvalidArgumentError(overflow.to_string()))?;
    let source = strings.source.as_ref().and_then(bytes_in_order);
    let bytes = source.unwrap_or_else(|| Buffer::from_vec(strings.packed()));
    if !bytes.is_ascii() || bytes.len() != offsets.last().as_usize() {
        return GenericByteArray::<T>::try_new(offsets, bytes, nulls).map(share);
    }
    // SAFETY: the offsets end with the bytes, which are UTF-8 between any two of them, and a
    // vector has a validity bit for each of its rows.
    Ok(share(unsafe { GenericByteArray::<T>::new_unchecked(offsets, bytes, nulls) }))
}

/// Just the bytes that the rows of a source use, so that a slice does not carry its whole parent.
fn bytes_in_order(source: &ArrayRef) -> Option<Buffer> {
    fn used<T: ByteArrayType>(source: &ArrayRef) -> Option<Buffer> {
        source.as_bytes_opt::<T>().map(used_bytes)
    }
    used::<types::Utf8Type>(source)
        .or_else(|| used::<types::LargeUtf8Type>(source))
        .or_else(|| used::<types::BinaryType>(source))
        .or_else(|| used::<types::LargeBinaryType>(source))
}
