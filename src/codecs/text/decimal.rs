//! Decimals as text.

use firesteel_types::DecimalType;

use super::digits::{POWERS, ShortNumber, write_magnitude, write_sign};
use super::integer::{parse_integer, write_integer};
use super::scanner::Scanner;

/// A number as it was written, such as `-12.50e3`.
#[derive(Clone, Copy, Debug)]
pub struct DecimalText<'a> {
    negative: bool,
    whole: &'a [u8],
    fraction: &'a [u8],
    exponent: i64,
}

impl<'a> DecimalText<'a> {
    #[inline]
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let mut scanner = Scanner(text);
        let negative = scanner.eat_sign();
        let whole = scanner.digits();
        let fraction = if scanner.eat(b'.') { scanner.digits() } else { &[] };
        let exponent = match scanner.0 {
            [] => 0,
            [b'e' | b'E', exponent @ ..] => i32::try_from(parse_integer(exponent)?).ok()?.into(),
            _ => return None,
        };
        (whole.len() + fraction.len() > 0).then_some(Self { negative, whole, fraction, exponent })
    }

    /// How many digits there are after the leading zeros, and at least one.
    pub fn precision(&self) -> i64 {
        self.significant_digits().count().max(1) as i64
    }

    /// How many places the last digit is to the right of the point. It is negative for `1e3`.
    pub fn scale(&self) -> i64 {
        self.fraction.len() as i64 - self.exponent
    }

    /// The digits after the leading zeros, as numbers.
    pub(super) fn significant_digits(&self) -> impl Iterator<Item = u8> {
        self.digits().skip_while(|&digit| digit == 0)
    }

    #[inline]
    fn digits(&self) -> impl Iterator<Item = u8> {
        self.whole.iter().chain(self.fraction).map(|digit| digit - b'0')
    }

    /// The unscaled value in `target`, rounded half away from zero, or `None` if it does not fit.
    #[inline]
    pub fn unscaled(&self, target: DecimalType) -> Option<i128> {
        let length = (self.whole.len() + self.fraction.len()) as i64;
        let padding = i64::from(target.scale) - self.scale();
        let magnitude = if padding >= 0 && length + padding <= 18 {
            let digits = self.digits().fold(0, |value, digit| value * 10 + u64::from(digit));
            i128::from(digits * 10_u64.pow(padding as u32))
        } else {
            self.rounded_magnitude(length + padding.min(0), padding.max(0))?
        };
        let fits = magnitude.checked_ilog10().is_none_or(|log| log < target.precision.into());
        fits.then_some(if self.negative { -magnitude } else { magnitude })
    }

    /// The first `kept` digits, rounded by the next one and followed by `padding` zeros.
    fn rounded_magnitude(&self, kept: i64, padding: i64) -> Option<i128> {
        let Ok(kept) = usize::try_from(kept) else { return Some(0) };
        let mut digits = self.digits();
        let head = (digits.by_ref().take(kept))
            .try_fold(0_i128, |value, digit| value.checked_mul(10)?.checked_add(digit.into()))?;
        match head.checked_add(digits.next().is_some_and(|digit| digit >= 5).into())? {
            0 => Some(0),
            rounded => rounded.checked_mul(10_i128.checked_pow(padding.try_into().ok()?)?),
        }
    }
}

/// The unscaled value, or `None` for text that is malformed or does not fit.
#[inline]
pub fn parse_decimal(text: &[u8], target: DecimalType) -> Option<i128> {
    let short = ShortNumber::whole_of(text).and_then(|number| number.decimal(target));
    short.map(i128::from).or_else(|| DecimalText::parse(text)?.unscaled(target))
}

/// Writes every decimal place and no exponent.
pub fn write_decimal(unscaled: i128, scale: u8, out: &mut Vec<u8>) {
    if let (Ok(narrow), 1..=8) = (u64::try_from(unscaled.unsigned_abs()), scale) {
        let unit = POWERS[usize::from(scale)];
        write_sign(unscaled < 0, out);
        write_magnitude(narrow / unit, 1, out);
        out.push(b'.');
        return write_magnitude(narrow % unit, scale.into(), out);
    }
    let mut buffer = itoa::Buffer::new();
    let digits = match u64::try_from(unscaled.unsigned_abs()) {
        Ok(narrow) => buffer.format(narrow),
        Err(_) => buffer.format(unscaled.unsigned_abs()),
    };
    let scale = usize::from(scale);
    let (whole, fraction) = digits.as_bytes().split_at(digits.len().saturating_sub(scale));
    out.extend((unscaled < 0).then_some(b'-'));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if scale > 0 {
        out.push(b'.');
        out.resize(out.len() + scale - fraction.len(), b'0');
        out.extend_from_slice(fraction);
    }
}

/// Writes as Java's `BigDecimal.toString` does, which uses an exponent below a millionth.
pub fn write_decimal_scientific(unscaled: i128, scale: u8, out: &mut Vec<u8>) {
    if scale <= 6 {
        return write_decimal(unscaled, scale, out);
    }
    let later_digits = unscaled.unsigned_abs().checked_ilog10().unwrap_or(0) as u8;
    let exponent = i64::from(later_digits) - i64::from(scale);
    if exponent >= -6 {
        return write_decimal(unscaled, scale, out);
    }
    write_decimal(unscaled, later_digits, out);
    out.push(b'E');
    write_integer(exponent, out);
}
