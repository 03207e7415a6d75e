//! Vectorised loops over two operands, of which one may be constant.

use std::ops::{BitOr, BitXor, Shr};

use firesteel_types::Result;
use firesteel_vector::{Native, simd};

use crate::adapters::Call;

/// Each side has a value for every row, or one for all of them.
#[derive(Clone, Copy)]
pub struct Operands<'a, T>(pub &'a [T], pub &'a [T]);

pub trait Integer:
    Native + Into<i128> + BitOr<Output = Self> + BitXor<Output = Self> + Shr<usize, Output = Self>
{
}

impl Integer for i8 {}
impl Integer for i16 {}
impl Integer for i32 {}
impl Integer for i64 {}

impl<'a, T: Native> Operands<'a, T> {
    pub fn of(call: Call<'a>) -> Result<Self> {
        Ok(Self(call.flat(0).numbers()?, call.flat(1).numbers()?))
    }

    pub fn map(self, apply: impl Fn(T, T) -> T) -> Vec<T> {
        simd::dispatch(
            #[inline(always)]
            move || self.each(apply),
        )
    }

    #[inline(always)]
    fn each(self, mut apply: impl FnMut(T, T) -> T) -> Vec<T> {
        let mut output = Vec::new();
        match self {
            Self(left, &[right]) => {
                simd::extend(&mut output, left.iter().map(|&left| apply(left, right)));
            }
            Self(&[left], right) => {
                simd::extend(&mut output, right.iter().map(|&right| apply(left, right)));
            }
            Self(left, right) => {
                let pairs = left.iter().zip(right);
                simd::extend(&mut output, pairs.map(|(&left, &right)| apply(left, right)));
            }
        }
        output
    }
}

impl<T: Integer> Operands<'_, T> {
    /// Applies an operation that wraps around, and in the same pass finds a bound on the magnitude
    /// of each side, within a factor of two. The bounds tell afterwards whether any row could have
    /// wrapped, which is far cheaper than testing each row.
    pub fn map_bounded(self, apply: impl Fn(T, T) -> T) -> (Vec<T>, [u128; 2]) {
        let (output, bits) = simd::dispatch(
            #[inline(always)]
            move || {
                let magnitude = |value: T| value ^ value >> (size_of::<T>() * 8 - 1);
                let (mut left_bits, mut right_bits) = (T::default(), T::default());
                let output = self.each(|left, right| {
                    left_bits = left_bits | magnitude(left);
                    right_bits = right_bits | magnitude(right);
                    apply(left, right)
                });
                (output, [left_bits, right_bits])
            },
        );
        (output, bits.map(|bits| bits.into().cast_unsigned() + 1))
    }
}
