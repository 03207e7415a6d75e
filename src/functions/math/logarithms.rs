//! Logarithms that round as Java's `StrictMath` does, unlike the system's and `libm`'s.
//!
//! Java's specification fixes their coefficients and the order of every operation.

use std::f64::consts::LOG10_E;

/// The leading bits of a constant, whose multiples are exact, and the rest.
pub(super) const LN_2: [f64; 2] = doubles([0x3fe6_2e42_fee0_0000, 0x3dea_39ef_3579_3c76]);
const LOG10_2: [f64; 2] = doubles([0x3fd3_4413_509f_6000, 0x3d59_fef3_11f1_2b36]);

/// About 2/3, 2/5, 2/7 and so on: the series of ln((1 + s) / (1 - s)).
const SERIES: [f64; 7] = doubles([
    0x3fe5_5555_5555_5593,
    0x3fd9_9999_9997_fa04,
    0x3fd2_4924_9422_9359,
    0x3fcc_71c5_1d8e_78af,
    0x3fc7_4664_96cb_03de,
    0x3fc3_9a09_d078_c69f,
    0x3fc2_f112_df3e_5244,
]);

pub(super) const fn doubles<const N: usize>(bits: [u64; N]) -> [f64; N] {
    let (mut values, mut at) = ([0.0; N], 0);
    while at < N {
        values[at] = f64::from_bits(bits[at]);
        at += 1;
    }
    values
}

/// A positive, finite number as a significand from 1 up to 2, and a power of two.
#[inline(always)]
fn split(value: f64) -> (f64, f64) {
    let is_tiny = value < f64::MIN_POSITIVE;
    let bits = if is_tiny { value * (1_u64 << 54) as f64 } else { value }.to_bits();
    let exponent = (bits >> 52) as i32 - if is_tiny { 1023 + 54 } else { 1023 };
    (f64::from_bits(bits & ((1 << 52) - 1) | 1023 << 52), exponent.into())
}

pub(super) fn ln(value: f64) -> f64 {
    if value > 0.0 && value.is_finite() { ordinary_ln(value) } else { value.ln() }
}

/// NaN unless the number is positive and finite. Its conditions become selections in SIMD lanes.
#[inline(always)]
pub(super) fn ordinary_ln(value: f64) -> f64 {
    let (significand, exponent) = split(value);
    let leading = (significand.to_bits() >> 32) & 0xf_ffff;
    let above_root_two = leading >= 0x6_a09c;
    let (excess, exponent) = match above_root_two {
        true => (significand / 2.0 - 1.0, exponent + 1.0),
        false => (significand - 1.0, exponent),
    };
    let (high, low) = (exponent * LN_2[0], exponent * LN_2[1]);
    let shortfall = if (leading + 2) & 0xf_ffff < 3 {
        excess * excess * (0.5 - 1.0 / 3.0 * excess) - low
    } else {
        let ratio = excess / (2.0 + excess);
        let square = ratio * ratio;
        let fourth = square * square;
        let [a, b, c, d, e, f, g] = SERIES;
        let tail = square * (a + fourth * (c + fourth * (e + fourth * g)))
            + fourth * (b + fourth * (d + fourth * f));
        if (0x6_147a..=0x6_b851).contains(&leading) {
            let half_square = 0.5 * excess * excess;
            half_square - (ratio * (half_square + tail) + low)
        } else {
            ratio * (excess - tail) - low
        }
    };
    if (value > 0.0) & value.is_finite() { high - (shortfall - excess) } else { f64::NAN }
}

pub(super) fn log10(value: f64) -> f64 {
    if !(value > 0.0 && value.is_finite()) {
        return value.log10();
    }
    let (significand, exponent) = match split(value) {
        (significand, exponent) if exponent < 0.0 => (significand / 2.0, exponent + 1.0),
        parts => parts,
    };
    let [high, low] = LOG10_2.map(|part| exponent * part);
    low + LOG10_E * ln(significand) + high
}
