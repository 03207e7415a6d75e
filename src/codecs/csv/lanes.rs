//! Reads fields of up to eight bytes as numbers, one in each SIMD lane.
//!
//! Nothing here branches or looks into a table, so that the compiler can vectorise all of it.

use firesteel_types::DecimalType;

use crate::text::digits::{ONES, POWERS, ZEROS, value_of_digits};

/// A field of the form `-12.345`, if it `is_valid`.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    is_valid: bool,
    negative: bool,
    magnitude: u64,
    scale: u64,
}

/// Ten to a power below eight.
#[inline(always)]
fn power(exponent: u64) -> u64 {
    let factor = |bit: u64, factor: u32| if exponent & bit != 0 { factor } else { 1 };
    u64::from(factor(1, 10) * factor(2, 100) * factor(4, 10_000))
}

impl Lane {
    /// The field that is the first `length` bytes of `word`.
    #[inline(always)]
    pub fn new(word: u64, length: u32) -> Self {
        let negative = word & 0xff == u64::from(b'-');
        let unsigned = u64::from(length).wrapping_sub(negative.into());
        let word = if negative { word >> 8 } else { word };
        let digits = (word ^ ZEROS) << (unsigned.wrapping_mul(8).wrapping_neg() & 63);
        let others = (((digits & (ONES * 0x7f)) + ONES * 0x76) | digits) >> 7 & ONES;
        let point = (others << 8).wrapping_sub(others);
        let whole = others.saturating_sub(1);
        let scale = u64::from(others.leading_zeros()) / 8 % 8;
        Self {
            is_valid: (length <= 8)
                & (unsigned.wrapping_sub(1) < 8)
                & (others & whole == 0)
                & ((digits ^ (ONES * u64::from(b'.' ^ b'0'))) & point == 0)
                & ((others == 0) | (scale > 0)),
            negative,
            magnitude: value_of_digits(digits & !(point | whole) | (digits & whole) << 8),
            scale,
        }
    }

    #[inline(always)]
    fn signed(self, magnitude: u64) -> i64 {
        if self.negative { (magnitude as i64).wrapping_neg() } else { magnitude as i64 }
    }

    /// Each conversion gives a value, and whether that is the field's.
    #[inline(always)]
    pub fn integer<T: TryFrom<i64> + Default>(self) -> (T, bool) {
        let value = T::try_from(self.signed(self.magnitude)).ok();
        let is_valid = self.is_valid & (self.scale == 0) & value.is_some();
        (value.unwrap_or_default(), is_valid)
    }

    #[inline(always)]
    pub fn double(self) -> (f64, bool) {
        let quotient = f64::from(self.magnitude as i32) / f64::from(power(self.scale) as i32);
        (if self.negative { -quotient } else { quotient }, self.is_valid)
    }

    #[inline(always)]
    pub fn decimal(target: DecimalType) -> impl Fn(Self) -> (i64, bool) + Copy {
        let limit = POWERS[usize::from(target.precision).min(POWERS.len() - 1)];
        #[inline(always)]
        move |lane| {
            let padding = u64::from(target.scale).wrapping_sub(lane.scale);
            let unscaled = lane.magnitude * power(padding);
            (lane.signed(unscaled), lane.is_valid & (padding < 8) & (unscaled < limit))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::digits::word_at;
    use crate::text::{parse_decimal, parse_double, parse_integer};

    #[test]
    fn what_a_lane_reads_is_what_the_general_parsers_read() {
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..100_000 {
            let alphabet = b"01234567890123456789000999...--/:\x1e\xb5\xff";
            let text = Vec::from_iter((0..10).map(|_| alphabet[random.usize(..alphabet.len())]));
            let field = &text[..random.usize(..=10)];
            let lane = Lane::new(word_at(&text, 0), field.len() as u32);
            if let (integer, true) = lane.integer::<i16>() {
                assert_eq!(Some(integer.into()), parse_integer(field), "{field:?}");
            }
            if let (double, true) = lane.double() {
                assert_eq!(Some(double.to_bits()), parse_double(field).map(f64::to_bits));
                accepted += 1;
            }
            let precision = random.u8(1..=20);
            let target = DecimalType { precision, scale: random.u8(..=precision) };
            if let (unscaled, true) = Lane::decimal(target)(lane) {
                assert_eq!(Some(unscaled.into()), parse_decimal(field, target), "{field:?}");
            }
        }
        assert!(accepted > 20_000);
    }
}
