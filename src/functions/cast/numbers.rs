//! Casts to and from numbers.
//!
//! Booleans, integers, decimals, times, timestamps and intervals are all exact numbers: integers
//! with a scale. So each target needs one conversion from those, and one from floats.

use firesteel_codecs::text::calendar::MICROS_PER_SECOND;
use firesteel_codecs::text::{self, micros_per};
use firesteel_types::{DataType, DayTimeField, DecimalType, Result, YearMonthField};
use firesteel_vector::{Flat, Native, Values, match_numbers, simd};

use DataType as T;

use super::Cast;
use super::rules::integer_range;
use crate::CastMode;
use crate::adapters::{Call, Output, Unscaled};
use crate::math::Rounding;
use crate::operators::divide_half_up;

impl Cast<'_> {
    pub(super) fn convert_floats(self, call: Call) -> Result<Flat> {
        if *self.from == T::Float {
            let doubles = call.map_numbers::<f32, f64>(f64::from)?;
            return match self.to {
                T::Double => Ok(doubles),
                _ => self.convert_doubles(Call { arguments: &[doubles.into()], ..call }),
            };
        }
        self.convert_doubles(call)
    }

    fn convert_doubles(self, call: Call) -> Result<Flat> {
        let (doubles, legacy) = (call.flat(0).numbers::<f64>()?, self.mode == CastMode::Legacy);
        let (least, most) = integer_range(self.to).unwrap_or((i64::MIN, i64::MAX));
        let fits = |value: f64| (least as f64..=most as f64).contains(&value.trunc());
        match *self.to {
            T::Boolean => call.result(simd::mask(doubles, |value| value != 0.0)),
            T::Float => call.map_numbers(|value: f64| value as f32),
            T::Decimal(to) => match short_decimals(doubles, to) {
                Some(unscaled) => call.result(unscaled),
                None => call.map(|value| text::float_to_decimal(value, to).map(Unscaled)),
            },
            T::Timestamp => call.map(|seconds: f64| {
                let micros = seconds * MICROS_PER_SECOND as f64;
                (fits(micros) || (legacy && seconds.is_finite())).then_some(micros as i64)
            }),
            _ => {
                // As in Java, a narrow integer is the low bits of the nearest int.
                let integers = match self.to {
                    T::Long => call.map_numbers(|value: f64| value as i64)?,
                    _ => wrap(&call.map_numbers(|value: f64| value as i32)?, self.to),
                };
                let valid = (!legacy).then(|| simd::mask(doubles, fits).into());
                Ok(integers.with_more_nulls(valid.as_ref()))
            }
        }
    }

    pub(super) fn convert_exact_numbers(self, call: Call) -> Result<Flat> {
        let numbers = self.exact_numbers(call)?;
        let Exact { flat, scale } = &numbers;
        match (self.from, self.to) {
            (_, T::Boolean) => call.result(match_numbers!(Values, flat.values(),
                values => simd::mask(values, |value| value.order(Default::default()).is_ne()),
                _ => return Err(self.unplanned()),
            )),
            (T::Byte, T::Binary) => call.write(|value: i8, out| out.extend(value.to_be_bytes())),
            (T::Short, T::Binary) => call.write(|value: i16, out| out.extend(value.to_be_bytes())),
            (T::Long, T::Binary) => call.write(|value: i64, out| out.extend(value.to_be_bytes())),
            (_, T::Binary) => call.write(|value: i32, out| out.extend(value.to_be_bytes())),
            (T::Timestamp, T::Float) => {
                call.map_numbers(|micros: i64| (micros as f64 / 1e6) as f32)
            }
            (T::Timestamp, T::Double) => call.map_numbers(|micros: i64| micros as f64 / 1e6),
            (_, T::Float | T::Double) if *scale == 0 => Ok(wrap(flat, self.to)),
            (_, T::Float) => numbers.nearest(text::parse_float),
            (_, T::Double) => numbers.doubles(),
            (_, T::Decimal(to)) => numbers.decimals(*to),
            (T::Boolean, T::Timestamp) => Ok(wrap(flat, &T::Long)),
            (T::Decimal(_), T::Timestamp) => {
                let (up, down) =
                    (power(6_u8.saturating_sub(*scale)), power(scale.saturating_sub(6)));
                numbers.map(|value| Some(divide(value, down).wrapping_mul(up) as i64))
            }
            (_, T::Timestamp) => {
                numbers.map(|seconds| Some((seconds as i64).saturating_mul(MICROS_PER_SECOND)))
            }
            (_, T::YearMonthInterval(_, last)) => {
                let unit = if *last == YearMonthField::Year { 12 } else { 1 };
                numbers.intervals::<i32>(unit)
            }
            (_, T::DayTimeInterval(_, last)) => numbers.intervals::<i64>(micros_per(*last)),
            _ => self.integers(&numbers),
        }
    }

    fn exact_numbers(self, call: Call) -> Result<Exact> {
        let stored = |scale| Exact { flat: call.flat(0).clone(), scale };
        let whole = |flat| Exact { flat, scale: 0 };
        Ok(match *self.from {
            T::Boolean => whole(call.map(|value: bool| i8::from(value))?),
            T::Decimal(decimal) => stored(decimal.scale),
            T::Time(_) => stored(9),
            T::Timestamp if self.to.is_integral() => {
                whole(call.map_numbers(|micros: i64| micros.div_euclid(MICROS_PER_SECOND))?)
            }
            T::Timestamp | T::DayTimeInterval(_, DayTimeField::Second) => stored(6),
            T::DayTimeInterval(_, last) => {
                whole(call.map_numbers(|micros: i64| micros / micros_per(last))?)
            }
            T::YearMonthInterval(_, YearMonthField::Year) => {
                whole(call.map_numbers(|months: i32| months / 12)?)
            }
            _ => stored(0),
        })
    }

    fn integers(self, numbers: &Exact) -> Result<Flat> {
        let (least, most) = integer_range(self.to).ok_or_else(|| self.unplanned())?;
        let wraps = self.mode == CastMode::Legacy && self.from.is_numeric();
        let widens = integer_range(self.from).is_some_and(|(_, greatest)| greatest <= most);
        let within = || numbers.bounds().is_some_and(|(low, high)| least <= low && high <= most);
        if numbers.scale == 0 && (wraps || widens || within()) {
            return Ok(wrap(&numbers.flat, self.to));
        }
        let (unit, range) = (power(numbers.scale), i128::from(least)..=most.into());
        let whole = numbers.map(|value| {
            let whole = divide(value, unit);
            (wraps || range.contains(&whole)).then_some(whole as i64)
        })?;
        Ok(wrap(&whole, self.to))
    }
}

/// The nearest decimals from a vectorised loop, if they all fit and are short.
fn short_decimals(doubles: &[f64], to: DecimalType) -> Option<Vec<i64>> {
    /// A whole number below 2^51 that is added to this shows in the low bits.
    const CARRIER: f64 = (3_u64 << 51) as f64;
    let (scaling, limit) =
        ((to.scale <= 22).then(|| power(to.scale) as f64)?, to.max_unscaled() as f64);
    let scaled = simd::map(doubles, move |value| Rounding::HalfUp.scale(value, scaling));
    let fitting = simd::mask(&scaled, move |value| value.abs() <= limit).count_set_bits();
    let whole = |value: f64| (value + CARRIER).to_bits().wrapping_sub(CARRIER.to_bits()) as i64;
    (fitting == scaled.len()).then(|| simd::map(&scaled, whole))
}

/// Rust's `as` of each number: an integer keeps its low bits, and a float is the nearest one.
#[allow(clippy::unnecessary_cast, reason = "one of the macro's arms already has the target type")]
fn wrap(flat: &Flat, to: &DataType) -> Flat {
    macro_rules! each {
        ($to:ty) => {
            match flat.values() {
                Values::I8(values) => simd::map(values, |value| value as $to).into(),
                Values::I16(values) => simd::map(values, |value| value as $to).into(),
                Values::I32(values) => simd::map(values, |value| value as $to).into(),
                Values::I64(values) => simd::map(values, |value| value as $to).into(),
                Values::I128(values) => simd::map(values, |value| value as $to).into(),
                other => other.clone(),
            }
        };
    }
    let values: Values = match (flat.values(), to) {
        (Values::I32(_), T::Integer) | (Values::I64(_), T::Long) => return flat.clone(),
        (_, T::Byte) => each!(i8),
        (_, T::Short) => each!(i16),
        (_, T::Integer) => each!(i32),
        (_, T::Float) => each!(f32),
        (_, T::Double) => each!(f64),
        _ => each!(i64),
    };
    Flat::new(values, flat.nulls().cloned())
}

/// Integers of any width that count units of the last of `scale` decimal places.
struct Exact {
    flat: Flat,
    scale: u8,
}

impl Exact {
    /// The least and the greatest integer, under nulls too, if they are stored in up to 64 bits.
    fn bounds(&self) -> Option<(i64, i64)> {
        match self.flat.values() {
            Values::I32(values) => {
                simd::bounds(values).map(|(low, high)| (low.into(), high.into()))
            }
            _ => simd::bounds(&self.flat.integers()?),
        }
    }

    fn map<R: Output>(&self, mut apply: impl FnMut(i128) -> Option<R>) -> Result<Flat> {
        let wide = matches!(self.flat.values(), Values::I128(_));
        let flat = if wide { self.flat.clone() } else { wrap(&self.flat, &T::Long) };
        Call { rows: flat.len(), arguments: &[flat.into()] }.map(|Unscaled(value)| apply(value))
    }

    /// `apply` of each integer in a vectorised loop, if none is further from zero than `limit`.
    fn map_small<R: Native>(&self, limit: i64, apply: impl Fn(i64) -> R) -> Option<Flat> {
        self.bounds().filter(|&(low, high)| -limit <= low && high <= limit)?;
        Some(Flat::new(simd::map(&self.flat.integers()?, apply), self.flat.nulls().cloned()))
    }

    fn decimals(&self, to: DecimalType) -> Result<Flat> {
        let most = to.max_unscaled();
        let (up, down) = (to.scale.saturating_sub(self.scale), self.scale.saturating_sub(to.scale));
        let (factor, divisor) = (power(up), power(down));
        if let (1, Ok(narrow)) = (divisor, i64::try_from(factor))
            && let limit = (most.min(i64::MAX.into()) / factor) as i64
            && let Some(flat) = self.map_small(limit, |value| value * narrow)
        {
            return Ok(flat);
        }
        self.map(|value| {
            let unscaled = if down == 0 {
                value.checked_mul(factor)?
            } else {
                divide_half_up(value, divisor)?
            };
            (-most..=most).contains(&unscaled).then_some(Unscaled(unscaled))
        })
    }

    fn doubles(&self) -> Result<Flat> {
        // The quotient of two doubles that are both exact is the nearest double.
        const EXACT: i64 = 1 << f64::MANTISSA_DIGITS;
        let unit = power(self.scale) as f64;
        let quick = (self.scale <= 22).then(|| self.map_small(EXACT, |value| value as f64 / unit));
        quick.flatten().map_or_else(|| self.nearest(text::parse_double), Ok)
    }

    /// The nearest floats, found by way of the digits so that each is rounded only once.
    fn nearest<F: Output>(&self, parse: fn(&[u8]) -> Option<F>) -> Result<Flat> {
        let mut digits = Vec::new();
        self.map(|value| {
            digits.clear();
            text::write_decimal(value, self.scale, &mut digits);
            parse(&digits)
        })
    }

    /// Counts of `unit` months or microseconds.
    fn intervals<N: Output + TryFrom<i128>>(&self, unit: i64) -> Result<Flat> {
        let divisor = power(self.scale);
        self.map(|value| {
            N::try_from(divide_half_up(value.checked_mul(unit.into())?, divisor)?).ok()
        })
    }
}

fn power(exponent: u8) -> i128 {
    10_i128.pow(exponent.into())
}

/// Divides in 64 bits where it can, which is many times faster.
#[inline]
fn divide(value: i128, divisor: i128) -> i128 {
    match (i64::try_from(value), u32::try_from(divisor)) {
        (_, Ok(1)) => value,
        (Ok(value), Ok(divisor)) => (value / i64::from(divisor)).into(),
        _ => value / divisor,
    }
}
