//! Values in the PLAIN encoding, as data pages and dictionary pages hold them.

use bytes::Bytes;
use firesteel_types::DataType;
use firesteel_vector::{BooleanBuffer, Buffer, Flat, Native, ScalarBuffer, Strings, View, simd};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::schema::types::ColumnDescriptor;

use super::{Decoded, corrupt};

/// How a column's bytes become a vector's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Plain {
    Boolean,
    I32,
    I32AsI64,
    I64,
    F32,
    F64,
    Int96,
    Strings,
    /// A big-endian decimal of this many bytes.
    Decimal(usize),
}

impl Plain {
    /// `None` for the rarer types, which are left to the Arrow reader.
    pub(super) fn of(column: &ColumnDescriptor, stored: &DataType) -> Option<Self> {
        use DataType as T;
        let microseconds = match column.logical_type_ref() {
            Some(LogicalType::Timestamp(timestamp)) => timestamp.unit == TimeUnit::MICROS,
            _ => column.converted_type() == ConvertedType::TIMESTAMP_MICROS,
        };
        Some(match (column.physical_type(), stored) {
            (Physical::BOOLEAN, T::Boolean) => Self::Boolean,
            (Physical::INT32, T::Integer | T::Date | T::YearMonthInterval(..)) => Self::I32,
            (Physical::INT32, T::Decimal(_)) => Self::I32AsI64,
            (Physical::INT64, T::Long | T::DayTimeInterval(..)) => Self::I64,
            (Physical::INT64, T::Decimal(decimal)) if decimal.precision <= 18 => Self::I64,
            (Physical::INT64, T::Timestamp | T::TimestampNtz) if microseconds => Self::I64,
            (Physical::INT96, T::Timestamp) => Self::Int96,
            (Physical::FLOAT, T::Float) => Self::F32,
            (Physical::DOUBLE, T::Double) => Self::F64,
            (Physical::BYTE_ARRAY, T::String | T::Binary) => Self::Strings,
            (Physical::FIXED_LEN_BYTE_ARRAY, T::Decimal(_)) => match column.type_length() {
                length @ 1..=16 => Self::Decimal(length as usize),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// The first `count` values. Numbers and strings stay in the page's own buffer.
    pub(super) fn decode(self, page: Bytes, count: usize) -> Decoded<Flat> {
        let first =
            |bytes: usize| (bytes <= page.len()).then(|| page.slice(..bytes)).ok_or_else(short);
        let values = match self {
            Self::Boolean => BooleanBuffer::new(first(count.div_ceil(8))?.into(), 0, count).into(),
            Self::I32 => i32::wrap(numbers(first(count * 4)?)),
            Self::I32AsI64 => simd::map(&numbers::<i32>(first(count * 4)?), i64::from).into(),
            Self::I64 => i64::wrap(numbers(first(count * 8)?)),
            Self::F32 => f32::wrap(numbers(first(count * 4)?)),
            Self::F64 => f64::wrap(numbers(first(count * 8)?)),
            Self::Int96 => simd::map(first(count * 12)?.as_chunks().0, int96_microseconds).into(),
            Self::Strings => strings(page, count)?.into(),
            Self::Decimal(width @ ..=8) => {
                let bytes = first(count * width)?;
                let unscaled = bytes.chunks_exact(width).map(|bytes| big_endian(bytes) as i64);
                unscaled.collect::<Vec<_>>().into()
            }
            Self::Decimal(width) => {
                let unscaled = first(count * width)?.chunks_exact(width).map(big_endian).collect();
                return Ok(Flat::decimals(unscaled, None));
            }
        };
        Ok(Flat::new(values, None))
    }
}

fn short() -> parquet::errors::ParquetError {
    corrupt("a page holds fewer values than its header says")
}

fn numbers<T: Native>(bytes: Bytes) -> ScalarBuffer<T> {
    if bytes.as_ptr().cast::<T>().is_aligned() {
        Buffer::from(bytes).into()
    } else {
        bytemuck::pod_collect_to_vec(&bytes).into()
    }
}

#[inline]
pub(super) fn big_endian(bytes: &[u8]) -> i128 {
    let sign = bytes.first().map_or(0, |&first| i128::from(first as i8 >> 7));
    bytes.iter().fold(sign, |value, &byte| value << 8 | i128::from(byte))
}

fn int96_microseconds(bytes: [u8; 12]) -> i64 {
    const JULIAN_DAY_OF_EPOCH: i64 = 2_440_588;
    let nanoseconds: i64 = bytemuck::pod_read_unaligned(&bytes[..8]);
    let day = i64::from(bytemuck::pod_read_unaligned::<i32>(&bytes[8..])) - JULIAN_DAY_OF_EPOCH;
    day.wrapping_mul(86_400_000_000).wrapping_add(nanoseconds / 1000)
}

fn strings(page: Bytes, count: usize) -> Decoded<Strings> {
    let mut views = Vec::with_capacity(count.min(page.len() / 4));
    let (mut rest, mut has_long): (&[u8], _) = (&page, false);
    for _ in 0..count {
        // A length and the bytes after it are a view already, but for what follows the value.
        if let Some(view) = rest.first_chunk().copied().map(u128::from_le_bytes)
            && let length @ ..=View::INLINE = View::length(view)
        {
            views.push(view & u128::MAX >> (8 * (View::INLINE - length)));
            rest = &rest[4 + length..];
            continue;
        }
        let (length, after) = rest.split_first_chunk().ok_or_else(short)?;
        let offset = (page.len() - after.len()) as u32;
        let value;
        (value, rest) =
            after.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or_else(short)?;
        views.push(View::of(value, 0, offset));
        has_long |= value.len() > View::INLINE;
    }
    Ok(Strings::new(views.into(), has_long.then(|| page.into()).into_iter().collect()))
}
