//! Rounding to a number of decimal places.

use std::cmp::Ordering;

use firesteel_types::{DataType, DecimalType, Result};
use firesteel_vector::{Flat, Values, simd};

use super::exponentials::mostly;
use crate::adapters::{Call, Input, Output, Unscaled};
use crate::conditions::overflow;
use crate::operators::{out_of_range, power_of_ten};
use crate::{BoundScalar, CallSite, Function, Notation, Signature, coercion};

const WITH_SCALE: Notation =
    Notation::Custom(|name, arguments| Notation::call(name, arguments, &["", "0"]));
const TO_INTEGER: Notation = Notation::Custom(|name, arguments| match (name, arguments) {
    ("ceil" | "floor", [value]) => format!("{}({value})", name.to_uppercase()),
    _ => Notation::call(name, arguments, &[]),
});

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["round"],
        python: &["round(col: ColumnOrName, scale: Column | int | None = None)"],
        doc: "A number rounded to some decimal places, with ties away from zero.",
        example: ("round(2.675D, 2)", "2.68"),
        notation: WITH_SCALE,
        ..Function::scalar(|site| nearest(site, Rounding::HalfUp))
    },
    Function {
        names: &["bround"],
        python: &["bround(col: ColumnOrName, scale: Column | int | None = None)"],
        doc: "A number rounded to some decimal places, with ties to the even digit.",
        example: ("bround(2.5)", "2"),
        notation: WITH_SCALE,
        ..Function::scalar(|site| nearest(site, Rounding::HalfEven))
    },
    Function {
        names: &["ceil", "ceiling"],
        python: &[
            "ceil(col: ColumnOrName, scale: Column | int | None = None)",
            "ceiling(col: ColumnOrName, scale: Column | int | None = None)",
        ],
        doc: "A number rounded up, to an integer or to some decimal places.",
        example: ("ceil(-1.5)", "-1"),
        notation: TO_INTEGER,
        ..Function::scalar(|site| directed(site, Rounding::Ceiling))
    },
    Function {
        names: &["floor"],
        python: &["floor(col: ColumnOrName, scale: Column | int | None = None)"],
        doc: "A number rounded down, to an integer or to some decimal places.",
        example: ("floor(3.19, 1)", "3.1"),
        notation: TO_INTEGER,
        ..Function::scalar(|site| directed(site, Rounding::Floor))
    },
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rounding {
    HalfUp,
    HalfEven,
    Ceiling,
    Floor,
}

impl Rounding {
    /// `value` over `divisor`, a power of ten that is `None` if it exceeds 128 bits.
    #[inline]
    pub(crate) fn divide(self, value: i128, divisor: Option<i128>) -> i128 {
        let divisor = divisor.unwrap_or(i128::MAX);
        let quotient = value / divisor;
        let remainder = (value - quotient * divisor).abs();
        let to_half = if divisor == i128::MAX {
            Ordering::Less
        } else {
            remainder.cmp(&(divisor - remainder))
        };
        let away = match self {
            Self::HalfUp => to_half.is_ge(),
            Self::HalfEven => to_half.is_gt() || (to_half.is_eq() && quotient % 2 != 0),
            Self::Ceiling => remainder != 0 && value > 0,
            Self::Floor => remainder != 0 && value < 0,
        };
        quotient + if away { value.signum() } else { 0 }
    }

    /// As [`Self::divide`] in 64 bits, by any divisor but zero.
    #[inline(always)]
    pub(crate) fn divide_narrow(self, value: i64, divisor: i64) -> i64 {
        let (magnitude, unit) = (value.unsigned_abs(), divisor.unsigned_abs());
        let (quotient, remainder, negative) =
            (magnitude / unit, magnitude % unit, value ^ divisor < 0);
        let away = match self {
            Self::HalfUp => remainder >= unit - remainder,
            Self::HalfEven => remainder + (quotient & 1) > unit - remainder,
            Self::Ceiling => (remainder != 0) & !negative,
            Self::Floor => (remainder != 0) & negative,
        };
        let rounded = (quotient + u64::from(away)).cast_signed();
        if negative { rounded.wrapping_neg() } else { rounded }
    }

    /// A double's shortest digits times `scaling`, an exact power of ten, rounded to the nearest
    /// whole number. It is NaN if that has over 14 digits.
    #[inline(always)]
    pub(crate) fn scale(self, value: f64, scaling: f64) -> f64 {
        let (magnitude, below) = (value.abs(), (value.abs() * scaling).floor());
        // No other number of up to 15 digits is the same double as the tie.
        let tie = (below + 0.5) / scaling;
        let tie_goes_up = (self == Self::HalfUp) | ((below / 2.0).floor() != below / 2.0);
        let goes_up = (magnitude > tie) | (magnitude == tie) & tie_goes_up;
        let rounded = if goes_up { below + 1.0 } else { below };
        if below < 1e14 { rounded.copysign(value) } else { f64::NAN }
    }
}

/// The second argument, which is zero if it is absent. If it is null, so is every result.
fn places(site: &CallSite) -> Result<i32> {
    if site.arguments.len() < 2 {
        return Ok(0);
    }
    site.implicit(1, &DataType::Integer)?;
    let places = site.constant(1, "scale")?;
    let from_text = || places.as_str()?.trim().parse().ok();
    match places.as_integer().or_else(from_text) {
        // No double has a digit this far from the point.
        Some(places) => Ok(places.clamp(-1000, 1000) as i32),
        None if places.is_null() => Ok(0),
        None => Err(site.unexpected_type(1, "INT")),
    }
}

fn signature(site: &CallSite, operand: DataType, returns: DataType) -> Result<Signature> {
    Ok(site.signature_from(1, &[operand, DataType::Integer], returns)?.always_nullable())
}

fn nearest(site: &CallSite, rounding: Rounding) -> Result<BoundScalar> {
    site.arity(1..=2)?;
    let (operand, places, ansi) = (site.numeric(0)?, places(site)?, site.semantics.ansi);
    let signature = signature(site, operand.clone(), operand.clone())?;
    let scaling = 10_f64.powi(places);
    let integers = match operand {
        DataType::Decimal(decimal) => return decimals(site, decimal, places, rounding),
        DataType::Double => {
            return signature.kernel(move |call| {
                let values = call.flat(0).numbers()?;
                let exact = if (0..=22).contains(&places) { scaling } else { f64::NAN };
                call.result(mostly(
                    values,
                    values,
                    #[inline(always)]
                    move |value, _| rounding.scale(value, exact) / exact + 0.0,
                    |value, _| by_digits(value, places, rounding).unwrap_or(value),
                ))
            });
        }
        DataType::Float => {
            return signature.kernel(move |call| {
                call.map(|value: f32| round_double(value.into(), places, scaling, rounding) as f32)
            });
        }
        _ if places >= 0 => {
            return signature.kernel(|call| call.result(call.flat(0).values().clone()));
        }
        DataType::Byte => |call: Call, round: &Round| round.integers(call, |wide| wide as i8),
        DataType::Short => |call: Call, round: &Round| round.integers(call, |wide| wide as i16),
        DataType::Integer => |call: Call, round: &Round| round.integers(call, |wide| wide as i32),
        _ => |call: Call, round: &Round| round.integers(call, |wide| wide as i64),
    };
    let round = Round { unit: power_of_ten(places.unsigned_abs()), rounding, ansi };
    signature.fallible_kernel(ansi, move |call| integers(call, &round))
}

/// Rounds integers to a multiple of `unit`.
struct Round {
    unit: Option<i128>,
    rounding: Rounding,
    ansi: bool,
}

impl Round {
    fn integers<'a, T>(&self, call: Call<'a>, wrap: fn(i128) -> T) -> Result<Flat>
    where
        T: Input<'a> + Output + Copy + Into<i128>,
    {
        call.map(|value: T| {
            let rounded = self.rounding.divide(value.into(), self.unit) * self.unit.unwrap_or(0);
            let fits = wrap(rounded).into() == rounded;
            if fits || !self.ansi { Ok(wrap(rounded)) } else { Err(overflow("Rounding", None)) }
        })
    }
}

fn directed(site: &CallSite, rounding: Rounding) -> Result<BoundScalar> {
    site.arity(1..=2)?;
    let (operand, whole) = (site.numeric(0)?, site.arguments.len() == 1);
    let is_decimal = matches!(operand, DataType::Decimal(_));
    if !whole && *site.data_type(1) != DataType::Integer {
        return Err(site.unexpected_type(1, "INT"));
    }
    match coercion::decimal_for(&operand) {
        Some(decimal) if whole && is_decimal && decimal.scale == 0 => {
            signature(site, operand.clone(), operand)?.kernel(|call| Ok(call.flat(0).clone()))
        }
        Some(decimal) if is_decimal || !whole => decimals(site, decimal, places(site)?, rounding),
        _ if operand.is_integral() => {
            signature(site, DataType::Long, DataType::Long)?.kernel(|call| Ok(call.flat(0).clone()))
        }
        _ => {
            let (up, ansi) = (rounding == Rounding::Ceiling, site.semantics.ansi);
            signature(site, DataType::Double, DataType::Long)?.fallible_kernel(ansi, move |call| {
                let is_beyond = |value: f64| (value < i64::MIN as f64) | (value >= i64::MAX as f64);
                if ansi
                    && Flat::new(simd::mask(call.flat(0).numbers()?, is_beyond), call.nulls())
                        .true_rows()?
                        .count_set_bits()
                        > 0
                {
                    return Err(overflow("long", None));
                }
                call.map_numbers(
                    move |value: f64| if up { value.ceil() } else { value.floor() } as i64,
                )
            })
        }
    }
}

fn decimals(
    site: &CallSite,
    operand: DecimalType,
    places: i32,
    rounding: Rounding,
) -> Result<BoundScalar> {
    let places = places.min(operand.scale.into());
    let whole_digits = i32::from(operand.precision - operand.scale + 1).max(1 - places);
    let precision = whole_digits + places.max(0);
    let most = i32::from(DecimalType::MAX_PRECISION);
    let result = DecimalType::new(precision.min(most) as u8, places.max(0) as u8);
    let divisor = power_of_ten(places.abs_diff(operand.scale.into()));
    let (unit, largest) = (power_of_ten(places.min(0).unsigned_abs()), result.max_unscaled());
    let signature = signature(site, DataType::Decimal(operand), DataType::Decimal(result))?;
    signature.fallible_kernel(precision > most, move |call| {
        // Any 64 bits fit a type that can overflow, which has 38 digits.
        if let (Values::I64(_), Some(Ok(divisor)), Some(1)) =
            (call.flat(0).values(), divisor.map(i64::try_from), unit)
        {
            return call.map_numbers(move |value| rounding.divide_narrow(value, divisor));
        }
        call.map(|Unscaled(value)| {
            let units = rounding.divide(value, divisor);
            let rounded =
                if units == 0 { Some(0) } else { unit.and_then(|unit| units.checked_mul(unit)) };
            let fitted = rounded.filter(|rounded| rounded.abs() <= largest).map(Unscaled);
            fitted.ok_or_else(|| out_of_range("A rounded value", result))
        })
    })
}

/// Rounds the shortest decimal that reads back as `value`, so 2.675 is a tie although the double
/// lies just below it. `scaling` is ten to the power of `places`.
#[inline]
pub(crate) fn round_double(value: f64, places: i32, scaling: f64, rounding: Rounding) -> f64 {
    let nearest = rounding.scale(value, scaling);
    // Powers of ten up to the 22nd are exact.
    if (0..=22).contains(&places) && !nearest.is_nan() {
        return nearest / scaling + 0.0;
    }
    by_digits(value, places, rounding).unwrap_or(value)
}

/// `None` if there is nothing to round off.
fn by_digits(value: f64, places: i32, rounding: Rounding) -> Option<f64> {
    let shortest = format!("{value:e}");
    let (mantissa, exponent) = shortest.split_once('e')?;
    let fraction = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    let dropped = u32::try_from(fraction - exponent.parse::<i32>().ok()? - places).ok()?;
    let kept = rounding.divide(mantissa.replace('.', "").parse().ok()?, power_of_ten(dropped));
    format!("{kept}e{}", -places).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrow_division_rounds_as_wide_division_does() {
        use Rounding::*;
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..20_000 {
            let (value, unit) = (random.i64(..) >> random.u32(..64), 10_i64.pow(random.u32(..19)));
            for rounding in [HalfUp, HalfEven, Ceiling, Floor] {
                let expected = rounding.divide(value.into(), Some(unit.into()));
                assert_eq!(i128::from(rounding.divide_narrow(value, unit)), expected);
            }
        }
    }

    #[test]
    fn scaling_a_double_rounds_as_its_digits_do() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..20_000 {
            let digits = random.i64(..) >> random.u32(10..64);
            let value: f64 = format!("{digits}e{}", random.i32(-12..3)).parse().unwrap();
            let places = random.i32(-2..12);
            for rounding in [Rounding::HalfUp, Rounding::HalfEven] {
                let expected = by_digits(value, places, rounding).unwrap_or(value);
                assert_eq!(round_double(value, places, 10_f64.powi(places), rounding), expected);
            }
        }
    }
}
