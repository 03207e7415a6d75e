//! Multiplying and dividing intervals.

use firesteel_codecs::text::calendar::MICROS_PER_DAY;
use firesteel_types::DataType as T;
use firesteel_types::{CalendarInterval, Result};
use firesteel_vector::Flat;

use super::conditions::{INTERVAL_DIVIDED_BY_ZERO, interval_overflow};
use crate::adapters::{Call, Input, Output, Unscaled};
use crate::conditions::{divide_by_zero, overflow};
use crate::operators::divide_half_up;
use crate::{BoundScalar, CallSite, CastMode, coercion};

/// An interval times a number, or divided by one. The result is rounded half away from zero.
pub(super) fn scale(site: &CallSite, divides: bool, mode: CastMode) -> Result<BoundScalar> {
    let (interval, number) = (site.data_type(0).clone(), site.numeric(1)?);
    let (returns, raises) = match interval {
        T::YearMonthInterval(..) => (T::YEAR_TO_MONTH, mode != CastMode::Try),
        T::DayTimeInterval(..) => (T::DAY_TO_SECOND, mode != CastMode::Try),
        _ => (T::CalendarInterval, mode == CastMode::Ansi),
    };
    let on_calendar = returns == T::CalendarInterval;
    let (factor, unit) = match number {
        T::Decimal(decimal) if !on_calendar => (number, Some(10_i128.pow(decimal.scale.into()))),
        _ if number.is_integral() && !on_calendar => (T::Long, Some(1)),
        _ => (T::Double, None),
    };
    let scaling = Scaling { divides, raises, unit };
    site.casting_to(vec![interval, factor], returns.clone())
        .with_nullable(site.any_nullable() || on_calendar || !raises)
        .fallible_kernel(raises, move |call| match returns {
            T::YearMonthInterval(..) => scaling.ansi_intervals::<i32>(call),
            T::DayTimeInterval(..) => scaling.ansi_intervals::<i64>(call),
            _ => scaling.calendar_intervals(call),
        })
}

#[derive(Clone, Copy)]
struct Scaling {
    divides: bool,
    raises: bool,
    /// What an exact factor's unscaled value is divided by, or `None` if the factor is a double.
    unit: Option<i128>,
}

impl Scaling {
    fn ansi_intervals<N>(self, call: Call) -> Result<Flat>
    where
        N: for<'a> Input<'a> + Output + Copy + Into<i128> + TryFrom<i128>,
    {
        let approximate = |amount: i128, factor| {
            Some(self.apply(amount as f64, factor).round())
                .filter(|x| x.is_finite())
                .map(|x| x as i128)
        };
        let narrow = |total: Option<i128>| N::try_from(total?).ok();
        let Some(unit) = self.unit else {
            return call.map(|(amount, factor): (N, f64)| {
                self.outcome(factor == 0.0, || narrow(approximate(amount.into(), factor)))
            });
        };
        call.map(|(amount, Unscaled(factor)): (N, _)| {
            let amount = amount.into();
            let (above, below) = if self.divides { (unit, factor) } else { (factor, unit) };
            self.outcome(factor == 0, || {
                narrow(match amount.checked_mul(above) {
                    Some(product) => divide_half_up(product, below),
                    None => approximate(amount, factor as f64 / unit as f64),
                })
            })
        })
    }

    /// A part of a month is dropped, and a part of a day becomes microseconds.
    fn calendar_intervals(self, call: Call) -> Result<Flat> {
        call.map(|(bits, factor): (i128, f64)| {
            let interval = CalendarInterval::unpack(bits);
            let [months, days] =
                [interval.months, interval.days].map(|n| self.apply(n.into(), factor));
            let micros = self.apply(interval.microseconds as f64, factor);
            let microseconds = (micros + days.fract() * MICROS_PER_DAY as f64 + 0.5).floor() as i64;
            let fits = [months, days].iter().all(|&part| i32::try_from(part as i64).is_ok());
            let scaled =
                CalendarInterval { months: months as i32, days: days as i32, microseconds };
            self.outcome(factor == 0.0, || (fits || !self.raises).then(|| scaled.pack()))
        })
    }

    fn apply(self, amount: f64, factor: f64) -> f64 {
        if self.divides { amount / factor } else { amount * factor }
    }

    fn outcome<R>(self, is_zero: bool, compute: impl Fn() -> Option<R>) -> Result<Option<R>> {
        let by_zero = self.divides && is_zero;
        match if by_zero { None } else { compute() } {
            None if self.raises && by_zero => Err(INTERVAL_DIVIDED_BY_ZERO
                .error("Division by zero. Use `try_divide` to get NULL for a divisor of 0.")),
            None if self.raises => Err(interval_overflow(Some(if self.divides {
                "try_divide"
            } else {
                "try_multiply"
            }))),
            value => Ok(value),
        }
    }
}

/// How many whole times one interval goes into another of its kind.
pub(super) fn quotient(site: &CallSite, mode: CastMode) -> Option<Result<BoundScalar>> {
    let common = coercion::common_type_without_strings(&site.data_types(), site.semantics.ansi)
        .filter(|common| matches!(common, T::YearMonthInterval(..) | T::DayTimeInterval(..)))?;
    let (raises, in_months) = (mode == CastMode::Ansi, matches!(common, T::YearMonthInterval(..)));
    let divide = move |(dividend, divisor): (i64, i64)| match dividend.checked_div(divisor) {
        None if raises && divisor == 0 => Err(divide_by_zero()),
        None if raises => Err(overflow("long", None)),
        quotient => Ok(quotient),
    };
    let signature = site.casting_to(vec![common; 2], T::Long).always_nullable();
    Some(signature.fallible_kernel(raises, move |call| match in_months {
        true => {
            call.map(|(dividend, divisor): (i32, i32)| divide((dividend.into(), divisor.into())))
        }
        false => call.map(divide),
    }))
}
