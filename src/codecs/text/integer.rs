//! Integers as text.

use super::digits::{ShortNumber, write_magnitude, write_sign};
use super::scanner::Scanner;

/// Reads an optional sign and digits.
#[inline]
pub fn parse_integer(text: &[u8]) -> Option<i64> {
    if let Some(number) = ShortNumber::whole_of(text) {
        return number.integer();
    }
    let mut scanner = Scanner(text);
    let negative = scanner.eat_sign();
    if scanner.0.len() > 18 {
        return std::str::from_utf8(text).ok()?.parse().ok();
    }
    let magnitude = scanner.number(1, 18).filter(|_| scanner.is_done())?;
    Some(if negative { -magnitude } else { magnitude })
}

/// Reads a number with an optional fraction and drops the fraction, as casts do with ANSI mode off.
pub fn parse_integer_part(text: &[u8]) -> Option<i64> {
    let Some(point) = text.iter().position(|&byte| byte == b'.') else {
        return parse_integer(text);
    };
    match text.split_at(point) {
        (_, fraction) if !fraction[1..].iter().all(u8::is_ascii_digit) => None,
        (b"" | b"+" | b"-", _) => Some(0),
        (whole, _) => parse_integer(whole),
    }
}

#[inline(always)]
pub fn write_integer(value: i64, out: &mut Vec<u8>) {
    write_sign(value < 0, out);
    write_magnitude(value.unsigned_abs(), 1, out);
}

/// Writes at least `width` digits.
#[inline]
pub(super) fn write_padded(value: u64, width: usize, out: &mut Vec<u8>) {
    if width == 2 && value < 100 {
        return out.extend_from_slice(&[b'0' + value as u8 / 10, b'0' + value as u8 % 10]);
    }
    if width > 8 {
        let length = value.checked_ilog10().map_or(1, |log| log as usize + 1);
        out.resize(out.len() + width.saturating_sub(length.max(8)), b'0');
    }
    write_magnitude(value, width.clamp(1, 8), out);
}

/// Writes the point and the fraction of a second without trailing zeros, or nothing for zero.
pub(super) fn write_fraction(nanos: u64, out: &mut Vec<u8>) {
    if nanos != 0 {
        out.push(b'.');
        write_padded(nanos, 9, out);
        while out.pop_if(|digit| *digit == b'0').is_some() {}
    }
}
