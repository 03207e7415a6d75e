//! Exponentials and powers that round as Java's `StrictMath` does, in vectorised loops.
//!
//! Java's specification fixes their coefficients and the order of every operation. These cover the
//! ordinary operands without a branch, and give NaN for those that are left to `libm`.

use std::f64::consts::{LN_2, LOG2_E};

use firesteel_vector::simd;

use super::logarithms::{LN_2 as LN_2_PARTS, doubles};

/// The series of r (e^r + 1) / (e^r - 1) in r², after its first term.
const EXPONENTIAL_SERIES: [f64; 5] = doubles([
    0x3fc5_5555_5555_553e,
    0xbf66_c16c_16be_bd93,
    0x3f11_566a_af25_de2c,
    0xbebb_bd41_c5d2_6bf1,
    0x3e66_3769_72be_a4d0,
]);

/// About 3/5, 3/7, 3/9 and so on.
const LOGARITHM_SERIES: [f64; 6] = doubles([
    0x3fe3_3333_3333_3303,
    0x3fdb_6db6_db6f_abff,
    0x3fd5_5555_518f_264d,
    0x3fd1_7460_a91d_4101,
    0x3fcd_864a_93c9_db65,
    0x3fca_7e28_4a45_4eef,
]);

/// 2 / (3 ln 2): whole, its leading bits, and the rest.
const TO_BASE_TWO: [f64; 3] =
    doubles([0x3fee_c709_dc3a_03fd, 0x3fee_c709_e000_0000, 0xbe3e_2fe0_145b_01f5]);
const LOG2_OF_ONE_AND_A_HALF: [f64; 2] = doubles([0x3fe2_b803_4000_0000, 0x3e4c_fdeb_43cf_d006]);
const SHORT_LN_2: [f64; 2] = doubles([0x3fe6_2e43_0000_0000, 0xbe20_5c61_0ca8_6c39]);

/// `quick` of each pair in a vectorised loop, and then `general` wherever that gave NaN. Mark
/// `quick` as `#[inline(always)]`.
#[inline]
pub(crate) fn mostly(
    left: &[f64],
    right: &[f64],
    quick: impl Fn(f64, f64) -> f64,
    general: impl Fn(f64, f64) -> f64,
) -> Vec<f64> {
    let mut results = vec![0.0; left.len()];
    simd::dispatch(
        #[inline(always)]
        || {
            for ((result, &left), &right) in results.iter_mut().zip(left).zip(right) {
                *result = quick(left, right);
            }
        },
    );
    let left_over = simd::mask(&results, f64::is_nan);
    left_over.set_indices().for_each(|row| results[row] = general(left[row], right[row]));
    results
}

#[inline(always)]
fn high_word(value: f64) -> u64 {
    value.abs().to_bits() >> 32
}

/// The leading 21 bits, whose products are exact.
#[inline(always)]
fn short(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & !0xffff_ffff)
}

/// Two to a whole power within the range of normal doubles.
#[inline(always)]
fn two_to(power: f64) -> f64 {
    f64::from_bits((power + (1023 + (1_u64 << 52)) as f64).to_bits() << 52)
}

#[inline(always)]
fn less_series(reduced: f64) -> f64 {
    let ([a, b, c, d, e], square) = (EXPONENTIAL_SERIES, reduced * reduced);
    reduced - square * (a + square * (b + square * (c + square * (d + square * e))))
}

#[inline(always)]
pub(super) fn exp(value: f64) -> f64 {
    let word = high_word(value);
    let nearest = (LOG2_E * value + 0.5_f64.copysign(value)).trunc();
    let doublings = if word >= 0x3ff0_a2b2 { nearest } else { 1_f64.copysign(value) };
    let doublings = if word > 0x3fd6_2e42 { doublings } else { 0.0 };
    let (high, low) = (value - doublings * LN_2_PARTS[0], doublings * LN_2_PARTS[1]);
    let (reduced, rest) = (high - low, less_series(high - low));
    let result = (1.0 + (reduced * rest / (2.0 - rest) - low + high)) * two_to(doublings);
    if (word > 0x3e30_0000) & (value.abs() < 700.0) { result } else { f64::NAN }
}

/// The logarithm to base 2 of a positive, normal number, as its leading bits and the rest.
#[inline(always)]
fn log2_in_parts(value: f64) -> (f64, f64) {
    let leading = high_word(value) & 0xf_ffff;
    let (is_high, is_middle) = (leading >= 0xb_b67a, (0x3_988f..0xb_b67a).contains(&leading));
    let exponent = f64::from((value.to_bits() >> 52) as i32 - 1023 + i32::from(is_high));
    let bits = value.to_bits() & ((1 << 52) - 1) | (1023 - u64::from(is_high)) << 52;
    let (significand, pivot) = (f64::from_bits(bits), if is_middle { 1.5 } else { 1.0 });
    let [pivot_high, pivot_low] = if is_middle { LOG2_OF_ONE_AND_A_HALF } else { [0.0; 2] };

    let (excess, inverse) = (significand - pivot, 1.0 / (significand + pivot));
    let (ratio, ratio_high) = (excess * inverse, short(excess * inverse));
    let sum_word = (bits >> 33 | 0x2000_0000) + 0x8_0000 + (u64::from(is_middle) << 18);
    let sum_high = f64::from_bits(sum_word << 32);
    let sum_low = significand - (sum_high - pivot);
    let ratio_low = inverse * ((excess - ratio_high * sum_high) - ratio_high * sum_low);

    let ([a, b, c, d, e, f], square) = (LOGARITHM_SERIES, ratio * ratio);
    let series = a + square * (b + square * (c + square * (d + square * (e + square * f))));
    let tail = square * square * series + ratio_low * (ratio_high + ratio);
    let square_high = ratio_high * ratio_high;
    let factor_high = short(3.0 + square_high + tail);
    let factor_low = tail - ((factor_high - 3.0) - square_high);
    let (large, small) = (ratio_high * factor_high, ratio_low * factor_high + factor_low * ratio);
    let product_high = short(large + small);
    let product_low = small - (product_high - large);

    let [scale, scale_high, scale_low] = TO_BASE_TWO;
    let large = scale_high * product_high;
    let small = scale_low * product_high + product_low * scale + pivot_low;
    let high = short(large + small + pivot_high + exponent);
    (high, small - (high - exponent - pivot_high - large))
}

#[inline(always)]
pub(super) fn power(base: f64, exponent: f64) -> f64 {
    let (log_high, log_low) = log2_in_parts(base);
    let low = (exponent - short(exponent)) * log_high + exponent * log_low;
    let high = short(exponent) * log_high;
    let total = low + high;
    let nearest = (short(total) + 0.5_f64.copysign(total)).trunc();
    let doublings = if high_word(total) > 0x3fe0_0000 { nearest } else { 0.0 };
    let (high, fraction) = (high - doublings, short(low + (high - doublings)));
    let large = fraction * SHORT_LN_2[0];
    let small = (low - (fraction - high)) * LN_2 + fraction * SHORT_LN_2[1];
    let reduced = large + small;
    let (error, rest) = (small - (reduced - large), less_series(reduced));
    let correction = reduced * rest / (rest - 2.0) - (error + reduced * error);
    let result = (1.0 - (correction - reduced)) * two_to(doublings);
    let is_ordinary = (f64::MIN_POSITIVE..f64::INFINITY).contains(&base)
        & (exponent.abs() < 1e9)
        & (exponent.abs() != 1.0)
        & (exponent != 0.5)
        & (total.abs() < 1000.0);
    let result = if is_ordinary { result } else { f64::NAN };
    if exponent == 2.0 { base * base } else { result }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectorised_results_have_the_bits_of_the_plain_ones() {
        let (mut random, mut quick) = (fastrand::Rng::with_seed(8), 0);
        let mut number = || match random.u8(..8) {
            0 => f64::from_bits(random.u64(..)),
            1 => f64::from(random.i32(-8..8)) / 2.0,
            2 => 1.0 + (random.f64() - 0.5) * 2_f64.powi(random.i32(-50..0)),
            _ => (random.f64() - 0.2) * 2_f64.powi(random.i32(-6..11)),
        };
        for _ in 0..300_000 {
            let (base, exponent) = (number(), number());
            let plain = if exponent == 2.0 { base * base } else { libm::pow(base, exponent) };
            for (own, plain) in [(exp(base), libm::exp(base)), (power(base, exponent), plain)] {
                assert!(own.is_nan() || own.to_bits() == plain.to_bits(), "{base} {exponent}");
                quick += usize::from(!own.is_nan());
            }
        }
        assert!(quick > 400_000);
    }
}
