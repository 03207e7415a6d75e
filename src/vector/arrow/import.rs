//! Arrow arrays to vectors.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{self, ByteArrayType, ByteViewType};
use arrow_array::{Array, ArrayRef, GenericByteArray, GenericByteViewArray};
use arrow_buffer::{ArrowNativeType, BooleanBuffer, Buffer, ScalarBuffer};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{DataType as Arrow, Field as ArrowField, TimeUnit};
use firesteel_types::{CalendarInterval, DataType, Result};

use super::{Layout, arrow_type, conversion_error};
use crate::{Flat, Native, Strings, Values, Vector, View, simd};

/// The values of `array` as `data_type`, which is its [`spark_type`](super::spark_type) or a wider
/// one. Struct fields match by position. Timestamps keep their number, whatever their zone.
pub fn from_array(array: &ArrayRef, data_type: &DataType) -> Result<Vector> {
    match array.as_any_dictionary_opt() {
        Some(dictionary) if array.null_count() == 0 && dictionary.values().len() <= array.len() => {
            let keys = cast(dictionary.keys(), &Arrow::UInt32)?;
            let indices = keys.as_primitive::<types::UInt32Type>().values().to_vec().into();
            let entries = Arc::new(import(dictionary.values(), data_type)?);
            Ok(Vector::Dictionary { indices, entries })
        }
        _ => Ok(import(array, data_type)?.into()),
    }
}

fn cast(array: &dyn Array, target: &Arrow) -> Result<ArrayRef> {
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    cast_with_options(array, target, &strict).map_err(conversion_error)
}

fn import(array: &ArrayRef, data_type: &DataType) -> Result<Flat> {
    use DataType as T;
    let data_type = data_type.storage();
    let item_type = || data_type.list_item().unwrap_or(T::Null);
    let values: Values = match (array.data_type(), data_type) {
        (Arrow::Null, T::Null) => BooleanBuffer::new_unset(array.len()).into(),
        (Arrow::Dictionary(_, plain), _) => return import(&cast(array, plain)?, data_type),
        (Arrow::Utf8, T::String | T::Binary) => from_offsets::<types::Utf8Type>(array).into(),
        (Arrow::LargeUtf8, T::String | T::Binary) => {
            from_offsets::<types::LargeUtf8Type>(array).into()
        }
        (Arrow::Binary, T::String | T::Binary) => from_offsets::<types::BinaryType>(array).into(),
        (Arrow::LargeBinary, T::String | T::Binary) => {
            from_offsets::<types::LargeBinaryType>(array).into()
        }
        (Arrow::Utf8View, T::String | T::Binary) => from_views(array.as_string_view()).into(),
        (Arrow::BinaryView, T::String | T::Binary) => from_views(array.as_binary_view()).into(),
        (Arrow::Timestamp(TimeUnit::Microsecond, _), T::Timestamp | T::TimestampNtz) => {
            shared::<i64>(array)
        }
        (Arrow::Timestamp(TimeUnit::Nanosecond, _), T::Timestamp | T::TimestampNtz) => {
            simd::map(&buffer::<i64>(array), |nanoseconds| nanoseconds.div_euclid(1000)).into()
        }
        (Arrow::Timestamp(_, zone), T::Timestamp | T::TimestampNtz) => {
            shared::<i64>(&cast(array, &Arrow::Timestamp(TimeUnit::Microsecond, zone.clone()))?)
        }
        (Arrow::List(_), T::Array { .. }) => {
            let list = array.as_list::<i32>();
            import_list(list.offsets(), list.values(), &item_type())?
        }
        (
            Arrow::LargeList(item)
            | Arrow::FixedSizeList(item, _)
            | Arrow::ListView(item)
            | Arrow::LargeListView(item),
            T::Array { .. },
        ) => {
            let item = ArrowField::clone(item).with_nullable(true);
            return import(&cast(array, &Arrow::List(Arc::new(item)))?, data_type);
        }
        (Arrow::Map(..), T::Map { .. }) => {
            let entries: ArrayRef = Arc::new(array.as_map().entries().clone());
            import_list(array.as_map().offsets(), &entries, &item_type())?
        }
        (Arrow::Struct(members), T::Struct(fields)) if members.len() == fields.len() => {
            let pairs = array.as_struct().columns().iter().zip(fields.iter());
            let fields = pairs.map(|(column, field)| import(column, &field.data_type));
            Values::Struct { fields: fields.collect::<Result<_>>()?, rows: array.len() }
        }
        (source, _) => {
            let stored = arrow_type(data_type, Layout::Views);
            if *source != stored {
                return import(&cast(array, &stored)?, data_type);
            }
            return Ok(import_plain(array));
        }
    };
    Ok(Flat::new(values, array.logical_nulls()))
}

/// An array that already has the fixed-width Arrow type that its Spark type maps to.
fn import_plain(array: &ArrayRef) -> Flat {
    let values = match (array.data_type(), array.data_type().primitive_width()) {
        (Arrow::Boolean, _) => array.as_boolean().values().clone().into(),
        (Arrow::Float32, _) => shared::<f32>(array),
        (Arrow::Float64, _) => shared::<f64>(array),
        (Arrow::Decimal128(..=18, _), _) => {
            simd::map(&buffer::<i128>(array), |unscaled| unscaled as i64).into()
        }
        (Arrow::Decimal128(..), _) => shared::<i128>(array),
        (_, Some(1)) => shared::<i8>(array),
        (_, Some(2)) => shared::<i16>(array),
        (_, Some(4)) => shared::<i32>(array),
        (_, Some(8)) => shared::<i64>(array),
        _ => {
            let intervals = array.as_primitive::<types::IntervalMonthDayNanoType>().values();
            simd::map(intervals, |interval| {
                let microseconds = interval.nanoseconds / 1000;
                CalendarInterval { months: interval.months, days: interval.days, microseconds }
                    .pack()
            })
            .into()
        }
    };
    Flat::new(values, array.logical_nulls())
}

/// Converts only the items that the rows use, since a slice of a list keeps all of its parent's.
fn import_list(
    offsets: &arrow_buffer::OffsetBuffer<i32>,
    items: &ArrayRef,
    item_type: &DataType,
) -> Result<Values> {
    let (first, last) = (offsets.first(), offsets.last());
    let items = import(&items.slice(first as usize, (last - first) as usize), item_type)?;
    Ok(Values::List { offsets: offsets.clone().subtract(first), items: Arc::new(items) })
}

fn buffer<T: Native>(array: &ArrayRef) -> ScalarBuffer<T> {
    let data = array.to_data();
    ScalarBuffer::new(data.buffers()[0].clone(), data.offset(), data.len())
}

fn shared<T: Native>(array: &ArrayRef) -> Values {
    T::wrap(buffer(array))
}

fn from_views<T: ByteViewType>(array: &GenericByteViewArray<T>) -> Strings {
    // Arrow lets the view of a null hold anything.
    let views = match array.nulls() {
        Some(nulls) => array.views().iter().zip(nulls).map(|(v, ok)| v * u128::from(ok)).collect(),
        None => array.views().clone(),
    };
    Strings::new(views, array.data_buffers().clone())
}

fn from_offsets<T: ByteArrayType>(source: &ArrayRef) -> Strings {
    let array = source.as_bytes::<T>();
    let (offsets, bytes) = (array.offsets(), array.values());
    let first = offsets.first().as_usize();
    let block = used_bytes(array);
    let spans = offsets.windows(2).map(|span| span[0].as_usize()..span[1].as_usize());
    if block.len() > i32::MAX as usize {
        return spans.map(|span| &bytes[span]).collect();
    }
    let views = spans.map(|span| View::within(&block, span.start - first..span.end - first, 0));
    let mut strings = Strings::new(views.collect::<Vec<_>>().into(), Arc::new([block]));
    strings.source = Some(source.clone());
    strings
}

pub(super) fn used_bytes<T: ByteArrayType>(array: &GenericByteArray<T>) -> Buffer {
    let (first, last) = (array.offsets().first().as_usize(), array.offsets().last().as_usize());
    array.values().slice_with_length(first, last - first)
}
