//! A flat column's values as Parquet stores them: their plain encoding and their bounds.

use std::cmp::Ordering;

use firesteel_types::{Error, Result};
use firesteel_vector::{Flat, ScalarBuffer, Strings, Values, View, simd};
use parquet::basic::Type;
use parquet::data_type::ByteArray;
use parquet::file::statistics::{Statistics, ValueStatistics};

/// Longer bounds are cut short, so that the footer stays small.
const BOUND_BYTES: usize = 64;

/// Values without nulls.
pub(super) enum Stored {
    /// Integers, or the bits of floats, extended by their sign.
    Numbers(ScalarBuffer<i64>),
    Strings(Strings),
}

/// What is known of the values of a page or a column chunk.
#[derive(Clone, Default)]
pub(super) struct Summary {
    /// The least and the greatest value that is not a NaN.
    pub bounds: Option<(Bound, Bound)>,
    pub nans: u64,
    pub nulls: u64,
}

/// Ordered as Parquet orders the values.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bound {
    /// The [`sort_key`] of a number.
    Number(i64),
    /// Up to one byte more than is stored, which shows that the value was cut.
    Bytes(Vec<u8>),
}

impl Stored {
    pub fn of(flat: &Flat) -> Result<Self> {
        let numbers = match flat.values() {
            Values::Strings(strings) => return Ok(Self::Strings(strings.clone())),
            Values::I64(numbers) => return Ok(Self::Numbers(numbers.clone())),
            Values::F64(numbers) => return Ok(Self::Numbers(numbers.inner().clone().into())),
            Values::F32(numbers) => simd::map(numbers, |it| it.to_bits().cast_signed().into()),
            // Only a decimal of up to 18 digits comes here.
            Values::I128(numbers) => simd::map(numbers, |it| it as i64),
            _ => flat.integers().ok_or_else(|| Error::internal("A column is not flat."))?.into(),
        };
        Ok(Self::Numbers(numbers.into()))
    }

    pub fn write_plain(&self, physical: Type, out: &mut Vec<u8>) {
        match (self, physical) {
            (Self::Numbers(numbers), Type::INT32 | Type::FLOAT) => {
                out.extend(simd::map(numbers, |it| (it as i32).to_le_bytes()).as_flattened());
            }
            (Self::Numbers(numbers), _) => {
                out.extend(numbers.iter().flat_map(|it| it.to_le_bytes()))
            }
            (Self::Strings(strings), _) => {
                for view in strings.views() {
                    let length = View::length(*view);
                    if length <= View::INLINE {
                        // A short view is laid out as the plain encoding is.
                        let end = out.len() + 4 + length;
                        out.extend_from_slice(&view.to_le_bytes());
                        out.truncate(end);
                    } else {
                        write_plain_string(View::bytes(view, strings.blocks()), out);
                    }
                }
            }
        }
    }

    pub fn summary(&self, physical: Type) -> Summary {
        match self {
            Self::Numbers(numbers) => Summary::of_numbers(numbers, physical),
            Self::Strings(strings) => Summary::of_strings(strings.iter()),
        }
    }
}

#[inline]
pub(super) fn write_plain_string(value: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(&(value.len() as u32).to_le_bytes());
    out.extend_from_slice(value);
}

/// The bits of a number's magnitude, and those of infinity, if it is a float.
fn float_layout(physical: Type) -> Option<(i64, i64)> {
    match physical {
        Type::FLOAT => Some((i32::MAX.into(), f32::INFINITY.to_bits().into())),
        Type::DOUBLE => Some((i64::MAX, f64::INFINITY.to_bits().cast_signed())),
        _ => None,
    }
}

/// Turns a float's bits into an integer of the same order, and that back into the bits.
#[inline(always)]
fn sort_key(bits: i64, magnitude: i64) -> i64 {
    bits ^ (bits >> 63 & magnitude)
}

/// Compares eight bytes at a time, since most values differ too early to repay a call.
#[inline(always)]
fn compare(left: &[u8], right: &[u8]) -> Ordering {
    let words = left.as_chunks().0.iter().zip(right.as_chunks().0);
    let mut same = 0;
    for (&left, &right) in words {
        if left != right {
            return u64::from_be_bytes(left).cmp(&u64::from_be_bytes(right));
        }
        same += 8;
    }
    left[same..].iter().cmp(&right[same..])
}

impl Summary {
    pub fn of_numbers(numbers: &[i64], physical: Type) -> Self {
        let mut nans = 0;
        let bounds = match float_layout(physical) {
            None => simd::bounds(numbers),
            Some((magnitude, infinity)) => {
                let mut keys = simd::map(numbers, move |bits| sort_key(bits, magnitude));
                let is_number = |key: &i64| (!infinity..=infinity).contains(key);
                let all = simd::bounds(&keys);
                all.filter(|(least, greatest)| is_number(least) && is_number(greatest)).or_else(
                    || {
                        keys.retain(is_number);
                        nans = (numbers.len() - keys.len()) as u64;
                        simd::bounds(&keys)
                    },
                )
            }
        };
        let bounds =
            bounds.map(|(least, greatest)| (Bound::Number(least), Bound::Number(greatest)));
        Self { bounds, nans, nulls: 0 }
    }

    pub fn of_strings<'a>(mut values: impl Iterator<Item = &'a [u8]>) -> Self {
        let Some(first) = values.next() else { return Self::default() };
        let (mut least, mut greatest) = (first, first);
        for value in values {
            if compare(value, greatest).is_gt() {
                greatest = value;
            } else if compare(value, least).is_lt() {
                least = value;
            }
        }
        let bound = |value: &[u8]| Bound::Bytes(value[..value.len().min(BOUND_BYTES + 1)].into());
        Self { bounds: Some((bound(least), bound(greatest))), nans: 0, nulls: 0 }
    }

    pub fn merge(&mut self, other: Self) {
        self.bounds = match (self.bounds.take(), other.bounds) {
            (Some(own), Some(other)) => Some((own.0.min(other.0), own.1.max(other.1))),
            (own, other) => own.or(other),
        };
        (self.nans, self.nulls) = (self.nans + other.nans, self.nulls + other.nulls);
    }

    pub fn statistics(&self, physical: Type) -> Statistics {
        let magnitude = float_layout(physical).map_or(0, |(magnitude, _)| magnitude);
        let (bits, bytes) = match &self.bounds {
            Some((Bound::Number(least), Bound::Number(greatest))) => {
                ([least, greatest].map(|&key| Some(sort_key(key, magnitude))), [None; 2])
            }
            Some((Bound::Bytes(least), Bound::Bytes(greatest))) => {
                ([None; 2], [Some(least), Some(greatest)])
            }
            _ => ([None; 2], [None; 2]),
        };
        let nans = Some(self.nans);
        match physical {
            Type::INT32 => self
                .with_bounds(bits, |bits| bits as i32)
                .with_backwards_compatible_min_max(true)
                .into(),
            Type::INT64 => {
                self.with_bounds(bits, |bits| bits).with_backwards_compatible_min_max(true).into()
            }
            Type::FLOAT => self
                .with_bounds(bits, |bits| f32::from_bits(bits as u32))
                .with_nan_count(nans)
                .into(),
            Type::DOUBLE => self
                .with_bounds(bits, |bits| f64::from_bits(bits as u64))
                .with_nan_count(nans)
                .into(),
            _ => {
                let [least, greatest] = bytes;
                let is_exact =
                    |bound: Option<&Vec<u8>>| bound.is_some_and(|it| it.len() <= BOUND_BYTES);
                let cut = [least.map(|it| cut_below(it)), greatest.and_then(|it| cut_above(it))];
                let cut = if cut[1].is_some() { cut } else { [None, None] };
                self.with_bounds(cut, ByteArray::from)
                    .with_min_is_exact(is_exact(least))
                    .with_max_is_exact(is_exact(greatest))
                    .into()
            }
        }
    }

    fn with_bounds<B, T>(&self, bounds: [Option<B>; 2], typed: fn(B) -> T) -> ValueStatistics<T> {
        let [least, greatest] = bounds.map(|bound| bound.map(typed));
        ValueStatistics::new(least, greatest, None, Some(self.nulls), false)
    }
}

/// A short value that is not above `value`, and is text if that is.
fn cut_below(value: &[u8]) -> Vec<u8> {
    if value.len() <= BOUND_BYTES {
        return value.into();
    }
    value[..BOUND_BYTES].utf8_chunks().next().map_or("", |chunk| chunk.valid()).into()
}

/// A short value that is not below `value`, and is text if that is.
fn cut_above(value: &[u8]) -> Option<Vec<u8>> {
    if value.len() <= BOUND_BYTES {
        return Some(value.into());
    }
    let text = value[..BOUND_BYTES].utf8_chunks().next()?.valid();
    let raised = text.char_indices().rev().find_map(|(at, last)| {
        Some(format!("{}{}", &text[..at], char::from_u32(u32::from(last) + 1)?))
    });
    raised.map(String::into_bytes).or_else(|| {
        let at = value.iter().rposition(|&byte| byte < u8::MAX)?;
        Some([&value[..at], &[value[at] + 1]].concat())
    })
}
