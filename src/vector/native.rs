//! The numbers that vectors store, with Spark's order and equality.

use std::cmp::Ordering;

use arrow_buffer::{ArrowNativeType, ScalarBuffer};

use crate::Values;
use crate::builder::Store;

/// A number that a vector stores unboxed.
pub trait Native: ArrowNativeType + bytemuck::Pod {
    fn slice_of(values: &Values) -> Option<&[Self]>;

    fn wrap(buffer: ScalarBuffer<Self>) -> Values;

    #[doc(hidden)]
    fn vec_of(store: &mut Store) -> Option<&mut Vec<Self>>;

    /// Spark's order: NaN equals NaN and is above everything else, and -0.0 equals 0.0.
    fn order(self, other: Self) -> Ordering;

    /// 64 bits that equal values share, whether a decimal is stored narrow or wide. Values that
    /// differ get different words, except among those that need 128 bits.
    fn word(self) -> u64;
}

macro_rules! native {
    ($native:ty, $variant:ident, $order:expr, $word:expr) => {
        impl Native for $native {
            #[inline]
            fn slice_of(values: &Values) -> Option<&[Self]> {
                if let Values::$variant(buffer) = values { Some(buffer) } else { None }
            }

            fn wrap(buffer: ScalarBuffer<Self>) -> Values {
                Values::$variant(buffer)
            }

            #[inline]
            fn vec_of(store: &mut Store) -> Option<&mut Vec<Self>> {
                if let Store::$variant(values) = store { Some(values) } else { None }
            }

            #[inline(always)]
            fn order(self, other: Self) -> Ordering {
                $order(&self, &other)
            }

            #[inline(always)]
            fn word(self) -> u64 {
                $word(self.into())
            }
        }
    };
}

native!(i8, I8, Ord::cmp, i64::cast_unsigned);
native!(i16, I16, Ord::cmp, i64::cast_unsigned);
native!(i32, I32, Ord::cmp, i64::cast_unsigned);
native!(i64, I64, Ord::cmp, i64::cast_unsigned);
native!(i128, I128, Ord::cmp, wide_word);
native!(f32, F32, float_order, float_word);
native!(f64, F64, float_order, float_word);

#[inline(always)]
fn float_order<F: Copy + Into<f64>>(left: &F, right: &F) -> Ordering {
    let (left, right): (f64, f64) = ((*left).into(), (*right).into());
    left.partial_cmp(&right).unwrap_or_else(|| left.is_nan().cmp(&right.is_nan()))
}

#[inline(always)]
fn float_word(value: f64) -> u64 {
    if value.is_nan() { f64::NAN } else { value + 0.0 }.to_bits()
}

#[inline(always)]
fn wide_word(value: i128) -> u64 {
    let excess = (value >> 64) as i64 ^ (value as i64 >> 63);
    value as u64 ^ crate::hash::mix(excess as u64)
}

/// Matches the seven numeric variants of `Values`, or of an enum like it, with one generic arm.
///
/// ```text
/// match_numbers!(Values, flat.values(), numbers => numbers.len(), Values::Boolean(_) => 0, _ => 1)
/// ```
#[macro_export]
macro_rules! match_numbers {
    ($enum:ident, $value:expr, $numbers:pat => $body:expr, $($rest:tt)*) => {
        match $value {
            $enum::I8($numbers) => $body,
            $enum::I16($numbers) => $body,
            $enum::I32($numbers) => $body,
            $enum::I64($numbers) => $body,
            $enum::I128($numbers) => $body,
            $enum::F32($numbers) => $body,
            $enum::F64($numbers) => $body,
            $($rest)*
        }
    };
}
