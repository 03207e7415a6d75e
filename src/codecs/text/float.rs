//! Floats and doubles as text, in Java's layout.

use std::str::FromStr;

use firesteel_types::DecimalType;

use super::decimal::{DecimalText, parse_decimal};
use super::digits::{ShortNumber, eight_digits, write_digits, write_magnitude, write_sign};
use super::integer::write_integer;

/// Reads a number with an optional exponent and Java's `d` or `f` suffix, or an infinity or NaN.
#[inline]
pub fn parse_double(text: &[u8]) -> Option<f64> {
    ShortNumber::whole_of(text).and_then(ShortNumber::double).or_else(|| parse(text))
}

/// As [`parse_double`], rounding only once.
#[inline]
pub fn parse_float(text: &[u8]) -> Option<f32> {
    parse(text)
}

#[inline]
fn parse<F: FromStr>(text: &[u8]) -> Option<F> {
    let number = match text {
        [.., b'0'..=b'9' | b'.', b'd' | b'D' | b'f' | b'F'] => &text[..text.len() - 1],
        _ => text,
    };
    // SAFETY: ASCII is valid UTF-8.
    let number = number.is_ascii().then(|| unsafe { std::str::from_utf8_unchecked(number) })?;
    number.parse().ok()
}

/// The unscaled decimal nearest to the digits that a double prints as, if it fits.
pub fn float_to_decimal(value: f64, target: DecimalType) -> Option<i128> {
    // Below 10^12 the product is off by far less than a hundredth, which matters only near a tie.
    let scaled =
        value * 10_u64.checked_pow(target.scale.into()).map_or(f64::NAN, |unit| unit as f64);
    let nearest = (scaled + 0.5_f64.copysign(scaled)) as i64;
    if scaled.abs() < 1e12 && (scaled - nearest as f64).abs() < 0.49 {
        let digits = nearest.unsigned_abs().checked_ilog10().map_or(0, |log| log + 1);
        return (digits <= target.precision.into()).then_some(nearest.into());
    }
    parse_decimal(zmij::Buffer::new().format(value).as_bytes(), target)
}

/// Writes the shortest digits that read back the same: `0.001`, `100.0`, `1.0E7`.
#[inline(always)]
pub fn write_double(value: f64, out: &mut Vec<u8>) {
    // No other number of up to 15 digits is the same double, so these digits are the shortest.
    let scaled = (value.abs() * 1e8 + 0.5) as i64;
    if (1e-3..1e7).contains(&value.abs()) && scaled as f64 / 1e8 == value.abs() {
        let (whole, fraction) = (scaled as u64 / 100_000_000, scaled as u64 % 100_000_000);
        write_sign(value < 0.0, out);
        write_magnitude(whole, 1, out);
        out.push(b'.');
        let digits = eight_digits(fraction);
        return write_digits(digits, 8 - (digits | 1).leading_zeros() as usize / 8, out);
    }
    write_any_double(value, out);
}

fn write_any_double(value: f64, out: &mut Vec<u8>) {
    // Java picks the nearest two digits where one would do, which shows in the least value.
    let least = (value.abs().to_bits() == 1).then_some("4.9e-324");
    lay_out(value, least.unwrap_or(zmij::Buffer::new().format(value.abs())), out);
}

/// As [`write_double`], with the digits that tell one float from the next.
pub fn write_float(value: f32, out: &mut Vec<u8>) {
    let least = (value.abs().to_bits() == 1).then_some("1.4e-45");
    lay_out(value.into(), least.unwrap_or(zmij::Buffer::new().format(value.abs())), out);
}

fn lay_out(value: f64, shortest: &str, out: &mut Vec<u8>) {
    out.extend((value.is_sign_negative() && !value.is_nan()).then_some(b'-'));
    if value == 0.0 || (1e-3..1e7).contains(&value.abs()) {
        return out.extend_from_slice(shortest.as_bytes());
    }
    let Some(number) = DecimalText::parse(shortest.as_bytes()) else {
        return out.extend_from_slice(if value.is_nan() { b"NaN" } else { b"Infinity" });
    };
    let mut digits = number.significant_digits().map(|digit| b'0' + digit);
    out.extend(digits.next());
    out.push(b'.');
    out.extend(digits);
    while out.pop_if(|digit| *digit == b'0').is_some() {}
    out.extend(out.ends_with(b".").then_some(b'0'));
    out.push(b'E');
    write_integer(number.precision() - 1 - number.scale(), out);
}
