//! Numbers that order values as far as their beginnings do, and are quick to compare.

use firesteel_vector::{Flat, Native, Values, View, simd};

/// Of two values, the one with the greater prefix is the greater.
pub(super) struct Prefixes {
    pub numbers: Vec<i128>,
    /// Whether a value equals any other that has its prefix.
    pub are_whole: bool,
}

impl Prefixes {
    /// Nested values have none.
    pub(super) fn of(flat: &Flat) -> Option<Self> {
        // No decimal is this large, but what lies under a null may be.
        const LARGEST: i128 = i128::MAX - 2;
        let float = |number: f64| i128::from(ordered_bits(number.word() as i64));
        let numbers = match flat.values() {
            Values::Boolean(bits) => bits.iter().map(i128::from).collect(),
            Values::I128(wide) => simd::map(wide, |number| number.clamp(-LARGEST, LARGEST)),
            Values::F32(numbers) => simd::map(numbers, |number| float(number.into())),
            Values::F64(numbers) => simd::map(numbers, float),
            Values::Strings(text) => {
                let prefix = |view: &u128| {
                    let length = View::length(*view).min(View::INLINE + 1);
                    let start = match length {
                        ..=View::INLINE => view >> 32,
                        _ => {
                            View::of(&View::bytes(view, text.blocks())[..View::INLINE], 0, 0) >> 32
                        }
                    };
                    (start.swap_bytes() >> 8) as i128 | length as i128
                };
                let numbers = text.views().iter().map(prefix).collect();
                return Some(Self { numbers, are_whole: text.blocks().is_empty() });
            }
            _ => simd::map(&flat.integers()?, i128::from),
        };
        Some(Self { numbers, are_whole: true })
    }
}

/// From the bits of a double to an integer in the same order, and back.
#[inline(always)]
pub(super) fn ordered_bits(bits: i64) -> i64 {
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}
