//! Decimal digits read and written eight at a time, with no branch on how many there are.
//!
//! The readers look past the number, so they take the whole text and an offset into it.

use firesteel_types::DecimalType;

pub(crate) const ONES: u64 = u64::MAX / 255;
pub(crate) const ZEROS: u64 = ONES * b'0' as u64;
/// So many digits always fit an `i64`.
const MOST_DIGITS: usize = 18;
pub(crate) const POWERS: [u64; MOST_DIGITS + 1] = {
    let (mut powers, mut exponent) = ([1; MOST_DIGITS + 1], 1);
    while exponent <= MOST_DIGITS {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// The eight bytes from `at`, the first of them lowest, with zeros past the end of the text.
#[inline(always)]
pub(crate) fn word_at(text: &[u8], at: usize) -> u64 {
    if let Some(bytes) = text.get(at..at.wrapping_add(8)).and_then(<[u8]>::first_chunk) {
        return u64::from_le_bytes(*bytes);
    }
    match text.last_chunk() {
        Some(last) => u64::from_le_bytes(*last).unbounded_shr(8 * (at + 8 - text.len()) as u32),
        None => text.iter().skip(at).rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// How many digits a word begins with.
#[inline(always)]
pub(crate) fn leading_digits(word: u64) -> usize {
    let others = word.wrapping_add(ONES * u64::from(0x7f - b'9')) | word.wrapping_sub(ZEROS);
    (others & (ONES << 7)).trailing_zeros() as usize / 8
}

/// The number that the first `count` bytes of a word spell.
#[inline(always)]
fn value_of(word: u64, count: usize) -> u64 {
    value_of_digits((word ^ ZEROS).unbounded_shl(64 - 8 * count as u32))
}

/// The inverse of [`eight_digits`].
#[inline(always)]
pub(crate) fn value_of_digits(digits: u64) -> u64 {
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// A number of the form `-123.45`, with at most 18 digits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShortNumber {
    negative: bool,
    magnitude: u64,
    pub whole_digits: usize,
    pub scale: usize,
    /// The offset of the byte after it.
    pub end: usize,
}

impl ShortNumber {
    #[inline(always)]
    pub fn at(text: &[u8], start: usize) -> Option<Self> {
        let negative = text.get(start) == Some(&b'-');
        let first = start + usize::from(negative);
        let mut number = Self { negative, magnitude: 0, whole_digits: 0, scale: 0, end: first };
        number.whole_digits = number.take_digits(text)?;
        if text.get(number.end) == Some(&b'.') {
            number.end += 1;
            number.scale = number.take_digits(text)?;
        }
        (number.whole_digits + number.scale <= MOST_DIGITS).then_some(number)
    }

    /// The number that is all of `text`.
    #[inline(always)]
    pub fn whole_of(text: &[u8]) -> Option<Self> {
        Self::at(text, 0).filter(|number| number.end == text.len())
    }

    /// Adds one or more digits, and gives how many.
    #[inline(always)]
    fn take_digits(&mut self, text: &[u8]) -> Option<usize> {
        let start = self.end;
        loop {
            let word = word_at(text, self.end);
            let count = leading_digits(word);
            let shifted = self.magnitude.wrapping_mul(POWERS[count]);
            self.magnitude = shifted.wrapping_add(value_of(word, count));
            self.end += count;
            if count < 8 {
                return (self.end > start).then_some(self.end - start);
            }
        }
    }

    #[inline(always)]
    fn signed(self, magnitude: u64) -> i64 {
        if self.negative { -(magnitude as i64) } else { magnitude as i64 }
    }

    #[inline(always)]
    pub fn integer<T: TryFrom<i64>>(self) -> Option<T> {
        T::try_from(self.signed(self.magnitude)).ok().filter(|_| self.scale == 0)
    }

    /// The nearest double, if one division of exact doubles gives it.
    #[inline(always)]
    pub fn double(self) -> Option<f64> {
        let quotient = self.magnitude as i64 as f64 / POWERS[self.scale] as i64 as f64;
        let signed = f64::from_bits(quotient.to_bits() | u64::from(self.negative) << 63);
        (self.magnitude <= 1 << f64::MANTISSA_DIGITS).then_some(signed)
    }

    /// The unscaled value, if it needs no rounding and surely fits.
    #[inline(always)]
    pub fn decimal(self, target: DecimalType) -> Option<i64> {
        let padding = usize::from(target.scale).checked_sub(self.scale)?;
        let unscaled = self.magnitude.checked_mul(*POWERS.get(padding)?)?;
        let limit = POWERS[usize::from(target.precision).min(MOST_DIGITS)];
        (unscaled < limit).then(|| self.signed(unscaled))
    }
}

/// The numbers of `12-34-56` with `mark` between them, which is how dates end and times begin.
#[inline(always)]
pub(super) fn three_pairs(text: [u8; 8], mark: u8) -> Option<[u8; 3]> {
    let expected = u64::from_le_bytes([b'0', b'0', mark, b'0', b'0', mark, b'0', b'0']);
    let limits = u64::from_le_bytes([9, 9, 0, 9, 9, 0, 9, 9]);
    let digits = u64::from_le_bytes(text) ^ expected;
    let excess = (digits.wrapping_add(ONES * 0x7f - limits) | digits) & (ONES << 7);
    let pairs = digits.wrapping_mul(10).wrapping_add(digits >> 8).to_le_bytes();
    (excess == 0).then_some([pairs[0], pairs[3], pairs[6]])
}

/// Writes three numbers below a hundred as [`three_pairs`] reads them.
#[inline(always)]
pub(super) fn write_three_pairs([first, second, third]: [u32; 3], mark: u8, out: &mut Vec<u8>) {
    let pairs = u64::from(first) | u64::from(second) << 24 | u64::from(third) << 48;
    let tens = (pairs * 103) >> 10 & 0x000f_0000_0f00_000f;
    let layout = u64::from_le_bytes([b'0', b'0', mark, b'0', b'0', mark, b'0', b'0']);
    out.extend_from_slice(&(layout | tens | (pairs - tens * 10) << 8).to_le_bytes());
}

/// The eight digits of a number below 10^8, a byte each, the first of them lowest.
#[inline(always)]
pub(crate) fn eight_digits(value: u64) -> u64 {
    // A product stands in for the division, which SIMD lanes lack.
    let upper = (value * 109_951_163) >> 40;
    let fours = upper | (value - upper * 10_000) << 32;
    let high = (fours * 10_486) >> 20 & 0x0000_007f_0000_007f;
    let pairs = high | (fours - high * 100) << 16;
    let high = (pairs * 103) >> 10 & 0x000f_000f_000f_000f;
    high | (pairs - high * 10) << 8
}

/// Appends the first `count` of [`eight_digits`].
#[inline(always)]
pub(super) fn write_digits(digits: u64, count: usize, out: &mut Vec<u8>) {
    let end = out.len() + count;
    out.extend_from_slice(&(digits | ZEROS).to_le_bytes());
    out.truncate(end);
}

/// Appends a number with at least `width` digits, which is from one to eight.
#[inline(always)]
pub(super) fn write_magnitude(value: u64, width: usize, out: &mut Vec<u8>) {
    if value >= POWERS[8] {
        return write_long(value, out);
    }
    let digits = eight_digits(value);
    let skipped = (digits.trailing_zeros() as usize / 8).min(8 - width);
    write_digits(digits >> (8 * skipped), 8 - skipped, out);
}

fn write_long(value: u64, out: &mut Vec<u8>) {
    write_magnitude(value / POWERS[8], 1, out);
    write_digits(eight_digits(value % POWERS[8]), 8, out);
}

#[inline(always)]
pub(super) fn write_sign(negative: bool, out: &mut Vec<u8>) {
    let end = out.len() + usize::from(negative);
    out.push(b'-');
    out.truncate(end);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{DecimalText, write_decimal, write_double, write_integer, written};

    #[test]
    fn short_numbers_agree_with_the_general_parsers() {
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..50_000 {
            let alphabet = b"01234567890123456789000999..-/:,\xb5\xff";
            let byte = |_| alphabet[random.usize(..alphabet.len())];
            let text = Vec::from_iter((0..30).map(byte));
            let text = &text[..random.usize(1..=30)];
            let start = random.usize(..text.len());
            let Some(number) = ShortNumber::at(text, start) else { continue };
            let spelled = std::str::from_utf8(&text[start..number.end]).unwrap();
            assert!(text.get(number.end).is_none_or(|byte| !byte.is_ascii_digit()));
            assert_eq!(number.integer::<i32>(), spelled.parse().ok(), "{spelled}");
            if let Some(double) = number.double() {
                assert_eq!(double.to_bits(), spelled.parse::<f64>().unwrap().to_bits());
            }
            let precision = random.u8(1..=38);
            let target = DecimalType { precision, scale: random.u8(..=precision) };
            if let Some(unscaled) = number.decimal(target) {
                let general = DecimalText::parse(spelled.as_bytes()).unwrap().unscaled(target);
                assert_eq!(Some(unscaled.into()), general, "{spelled}");
            }
            accepted += 1;
        }
        assert!(accepted > 20_000);
    }

    #[test]
    fn written_numbers_agree_with_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..50_000 {
            let (value, scale) = (random.i64(..) >> random.u32(..64), random.usize(1..12));
            assert_eq!(written(|out| write_integer(value, out)), value.to_string());
            let (sign, magnitude) = (if value < 0 { "-" } else { "" }, value.unsigned_abs());
            let (whole, fraction) = (magnitude / POWERS[scale], magnitude % POWERS[scale]);
            let decimal = format!("{sign}{whole}.{fraction:0scale$}");
            assert_eq!(written(|out| write_decimal(value.into(), scale as u8, out)), decimal);
            let double: f64 = decimal.parse().unwrap();
            if (1e-3..1e7).contains(&double.abs()) {
                assert_eq!(written(|out| write_double(double, out)), format!("{double:?}"));
            }
        }
    }
}
