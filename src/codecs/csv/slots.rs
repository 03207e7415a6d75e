//! Spells a column of numbers in SIMD lanes, each into a slot of its own.
//!
//! A slot has sixteen digits, a point and seven more. A number's text is a span of it.

use std::ops::Range;

use firesteel_types::DataType;
use firesteel_vector::{Flat, Values, simd};

use crate::text::digits::{POWERS, ZEROS, eight_digits};

const SLOT: usize = 24;
const POINT: u64 = 16;
const FRACTION: f64 = 1e7;

/// A number taken apart. `whole` is NaN for one that a slot cannot spell.
struct Parts {
    is_negative: bool,
    whole: f64,
    /// Its seven digits.
    fraction: f64,
}

/// The slots, and each row's span of them, which is empty if the row is left to be spelled.
pub(super) fn spell(column: &Flat, of: &DataType) -> Option<(Vec<u8>, Vec<Range<usize>>)> {
    Some(match (column.values(), of) {
        (Values::F64(numbers), _) => fill::<_, true>(numbers, 1, double),
        (Values::I64(numbers), DataType::Decimal(decimal)) if decimal.scale <= 6 => {
            let unit = POWERS[usize::from(decimal.scale)] as f64;
            fill::<_, false>(numbers, decimal.scale.into(), move |value| exact(value, unit))
        }
        _ if of.is_integral() => {
            fill::<_, false>(&column.integers()?, 0, |value| exact(value, 1.0))
        }
        _ => return None,
    })
}

#[inline(always)]
fn exact(value: i64, unit: f64) -> Parts {
    let magnitude = (value as f64).abs();
    let whole = if magnitude < 1e15 { (magnitude / unit).floor() } else { f64::NAN };
    Parts {
        is_negative: value < 0,
        whole,
        fraction: (magnitude - whole * unit) * (FRACTION / unit),
    }
}

#[inline(always)]
fn double(value: f64) -> Parts {
    // No other number of up to 15 digits is the same double, so these digits are the shortest.
    let (magnitude, scaled) = (value.abs(), (value.abs() * FRACTION).round_ties_even());
    let is_plain = (1e-3..1e7).contains(&magnitude) | (magnitude == 0.0);
    let whole =
        if is_plain & (scaled / FRACTION == magnitude) { magnitude.floor() } else { f64::NAN };
    Parts { is_negative: value.is_sign_negative(), whole, fraction: scaled - whole * FRACTION }
}

/// Writes `places` digits after the point, and if `SHORTEST` any later ones that are not zeros.
#[inline(always)]
fn fill<T: Copy, const SHORTEST: bool>(
    numbers: &[T],
    places: u64,
    parts: impl Fn(T) -> Parts,
) -> (Vec<u8>, Vec<Range<usize>>) {
    let (mut text, mut spans) = (vec![0; SLOT * numbers.len()], vec![0..0; numbers.len()]);
    simd::dispatch(
        #[inline(always)]
        || {
            let slots =
                text.as_chunks_mut::<8>().0.as_chunks_mut::<3>().0.iter_mut().zip(&mut spans);
            for (row, ((slot, span), &number)) in slots.zip(numbers).enumerate() {
                let Parts { is_negative, whole, fraction } = parts(number);
                let upper = (whole / 1e8).floor();
                let (high, low) = (digits(upper), digits(whole - upper * 1e8));
                let fraction = digits(fraction);
                let zeros = |digits: u64| u64::from(digits.trailing_zeros()) / 8;
                let first = if high == 0 { 8 + zeros(low | 1 << 56) } else { zeros(high) };
                let first = first.wrapping_sub(is_negative.into());
                let minus = (u64::from(is_negative) * u64::from(b'0' - b'-')) << (first % 8 * 8);
                slot[0] = ((high | ZEROS) - if first < 8 { minus } else { 0 }).to_le_bytes();
                slot[1] = ((low | ZEROS) - if first < 8 { 0 } else { minus }).to_le_bytes();
                slot[2] = ((fraction | ZEROS) - u64::from(b'0' - b'.')).to_le_bytes();
                let needed = 7 - u64::from((fraction | 1).leading_zeros()) / 8;
                let places = if SHORTEST { places.max(needed) } else { places };
                let end = POINT + places + u64::from(places > 0);
                let first = if whole.is_nan() { end } else { first };
                *span = SLOT * row + first as usize..SLOT * row + end as usize;
            }
        },
    );
    (text, spans)
}

/// Of a whole number below 10^8, or zeros for NaN.
#[inline(always)]
fn digits(number: f64) -> u64 {
    let number = if number.is_nan() { 0.0 } else { number };
    eight_digits((number + (1_u64 << 52) as f64).to_bits() & 0xffff_ffff)
}

#[cfg(test)]
mod tests {
    use firesteel_types::DecimalType;

    use super::*;
    use crate::text::{write_decimal, write_double, written};

    fn check(column: Flat, of: &DataType, plain: impl Fn(usize, &mut Vec<u8>)) {
        let (text, spans) = spell(&column, of).unwrap();
        assert!(spans.iter().filter(|span| !span.is_empty()).count() > column.len() / 5);
        for (row, span) in spans.into_iter().enumerate().filter(|(_, span)| !span.is_empty()) {
            assert_eq!(str::from_utf8(&text[span]).unwrap(), written(|out| plain(row, out)));
        }
    }

    #[test]
    fn slots_hold_what_the_plain_writers_write() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut numbers = Vec::from_iter((0..5000).map(|_| random.i64(..) >> random.u32(..64)));
        numbers.extend([i64::MIN, -999_999_999_999_999, -100_000_000, -99_999_999, -9_999_999]);
        for scale in 0..=6 {
            let of = DataType::Decimal(DecimalType::new(20, scale));
            let plain = |row: usize, out: &mut _| write_decimal(numbers[row].into(), scale, out);
            check(Flat::new(numbers.clone(), None), &of, plain);
            let mut doubles = simd::map(&numbers, |n| n as f64 / POWERS[scale as usize + 1] as f64);
            doubles.extend([-0.0, f64::NAN, f64::INFINITY, 1e7, 1e-3, 9.99e-4]);
            let plain = |row: usize, out: &mut _| write_double(doubles[row], out);
            check(Flat::new(doubles.clone(), None), &DataType::Double, plain);
        }
    }
}
