//! `+` and `-` of dates, times, timestamps and intervals.

use firesteel_codecs::text::Zone;
use firesteel_codecs::text::calendar::{self, MICROS_PER_DAY, NANOS_PER_DAY, NANOS_PER_MICRO};
use firesteel_types::DataType as T;
use firesteel_types::DayTimeField::{Day, Hour, Second};
use firesteel_types::{CalendarInterval, Error, Result};
use firesteel_vector::Flat;

use super::conditions::{MICROSECONDS_ADDED_TO_DATE, datetime_overflow, interval_overflow};
use super::distance::units_between;
use super::scaling;
use super::shifting::{add_days, shift};
use super::unit::Unit;
use crate::adapters::{Call, Input, Output};
use crate::cast::Cast;
use crate::{BoundScalar, CallSite, CastMode, coercion};

/// Binds `+`, `-`, `*`, `/` or `div`, or gives `None` if the operands are not for this module.
pub(crate) fn bind_arithmetic(
    operator: &str,
    site: &CallSite,
    mode: CastMode,
) -> Option<Result<BoundScalar>> {
    let (left, right) = (site.data_type(0), site.data_type(1));
    if is_exchanged(operator, left, right) {
        let arguments = &[site.arguments[1].clone(), site.arguments[0].clone()];
        return Some(
            bind_arithmetic(operator, &CallSite { arguments, ..*site }, mode)?.map(exchange),
        );
    }
    match operator {
        "+" => Sum { site, sign: 1, mode }.bind(),
        "-" => Sum { site, sign: -1, mode }.bind(),
        "*" | "/" if left.is_interval() => Some(scaling::scale(site, operator == "/", mode)),
        "div" => scaling::quotient(site, mode),
        _ => None,
    }
}

/// Whether the operands trade places, to put first the one that the other changes.
pub(super) fn is_exchanged(operator: &str, left: &T, right: &T) -> bool {
    match operator {
        "+" => rank(right) > rank(left),
        "*" => right.is_interval() && !left.is_interval(),
        _ => false,
    }
}

/// In a sum, the operand of higher rank is the one that the other moves.
fn rank(data_type: &T) -> u8 {
    match data_type {
        T::Date => 4,
        T::Time(_) | T::Timestamp | T::TimestampNtz => 3,
        T::String => 2,
        other => other.is_interval().into(),
    }
}

/// The same function with its two arguments in the other order.
fn exchange(mut bound: BoundScalar) -> BoundScalar {
    bound.signature.parameters.reverse();
    let kernel = bound.kernel;
    bound.kernel = Box::new(move |given, rows| kernel(&[given[1].clone(), given[0].clone()], rows));
    bound
}

/// `apply` of each row, where no value is an `error` unless the mode is `Try`.
#[inline]
pub(super) fn checked<'a, A: Input<'a>, R: Output>(
    call: Call<'a>,
    mode: CastMode,
    error: impl Fn() -> Error,
    apply: impl Fn(A) -> Option<R>,
) -> Result<Flat> {
    call.map(|input| match apply(input) {
        None if mode != CastMode::Try => Err(error()),
        value => Ok(value),
    })
}

#[derive(Clone, Copy)]
struct Sum<'a> {
    site: &'a CallSite<'a>,
    /// Minus one for a difference.
    sign: i32,
    mode: CastMode,
}

impl Sum<'_> {
    fn bind(self) -> Option<Result<BoundScalar>> {
        let (left, right) = (self.site.data_type(0), self.site.data_type(1));
        let (subtracts, zone) = (self.sign < 0, || self.site.zone());
        let any = |test: fn(&T) -> bool| test(left) || test(right);
        Some(match (left, right) {
            (
                T::Date,
                T::YearMonthInterval(..) | T::DayTimeInterval(Day, Day) | T::CalendarInterval,
            ) => self.move_dates(),
            (T::Time(_), T::DayTimeInterval(..)) => self.move_times(right),
            (T::Time(_), T::Null) if !subtracts => self.move_times(&T::DAY_TO_SECOND),
            (T::Date | T::Timestamp | T::TimestampNtz, _) if right.is_interval() => {
                self.move_timestamps(right)
            }
            (T::Date | T::Timestamp | T::TimestampNtz, T::Null) if !subtracts => {
                self.move_timestamps(&T::DAY_TO_SECOND)
            }
            (T::String, T::DayTimeInterval(..) | T::CalendarInterval) => {
                zone().and_then(|zone| self.move_strings(zone))
            }
            (_, T::DayTimeInterval(..) | T::CalendarInterval)
                if left != right && !matches!(left, T::Null | T::DayTimeInterval(..)) =>
            {
                Err(self.site.unexpected_type(0, "TIMESTAMP"))
            }
            (_, T::Date | T::Timestamp | T::TimestampNtz) if left.is_interval() => {
                Err(self.site.unexpected_type(0, &right.sql()))
            }
            _ if any(T::is_interval) => self.add_intervals()?,
            (T::Date | T::Timestamp | T::TimestampNtz, T::String)
            | (T::String, T::Timestamp | T::TimestampNtz)
                if subtracts && !self.site.semantics.ansi =>
            {
                Err(self.site.unexpected_type(usize::from(*right == T::String), "TIMESTAMP"))
            }
            (T::Time(_), T::Time(_) | T::String | T::Null) | (T::String | T::Null, T::Time(_))
                if subtracts =>
            {
                self.subtract_times()
            }
            _ if subtracts && any(|side| matches!(side, T::Timestamp | T::TimestampNtz)) => {
                self.subtract_timestamps()
            }
            (_, T::Date) | (T::Date, T::String | T::Null) if subtracts => self.subtract_dates(),
            (T::Date, T::String) if self.site.semantics.ansi => {
                Err(self.site.unexpected_type(1, "INT"))
            }
            (T::Date, _) if subtracts => add_days(self.site, i32::wrapping_sub),
            (T::Date, _) => add_days(self.site, i32::wrapping_add),
            _ => return None,
        })
    }

    /// Binds a kernel that raises on overflow, unless the mode is `Try`.
    fn kernel(
        self,
        parameters: [T; 2],
        returns: T,
        body: impl Fn(Call) -> Result<Flat> + Send + Sync + 'static,
    ) -> Result<BoundScalar> {
        let raises = self.mode != CastMode::Try;
        let on_times = matches!(parameters[0], T::Time(_) | T::String);
        (self.site.signature(&parameters, returns)?)
            .with_nullable(self.site.any_nullable() || !raises || on_times)
            .fallible_kernel(raises, body)
    }

    fn move_dates(self) -> Result<BoundScalar> {
        let (Self { sign, mode, .. }, interval) = (self, self.site.data_type(1).clone());
        let overflow = || datetime_overflow("add an interval to a date");
        if let T::DayTimeInterval(..) = interval {
            return self.site.signature(&[T::Date, interval], T::Date)?.kernel(move |call| {
                call.map(|(days, micros): (i32, i64)| {
                    days.wrapping_add(sign * (micros / MICROS_PER_DAY) as i32)
                })
            });
        }
        if interval != T::CalendarInterval {
            return self.kernel([T::Date, interval], T::Date, move |call| {
                checked(call, mode, overflow, |(days, months): (i32, i32)| {
                    calendar::add_months(days, months.checked_mul(sign)?)
                })
            });
        }
        let (ansi, zone) = (self.site.semantics.ansi, self.site.zone()?);
        self.kernel([T::Date, interval], T::Date, move |call| {
            call.map(|(days, bits): (i32, i128)| {
                let moved = || {
                    let instant = shift(zone.instant(days, 0)?, signed(bits, sign)?, &zone)?;
                    Some(zone.wall_clock(instant).0)
                };
                let result = if ansi && CalendarInterval::unpack(bits).microseconds != 0 {
                    let message = "Cannot add an interval with a time part to a date. \
                                   Cast the date to a timestamp first.";
                    Err(MICROSECONDS_ADDED_TO_DATE.error(message))
                } else {
                    moved().ok_or_else(overflow)
                };
                if mode == CastMode::Try { Ok(result.ok()) } else { result.map(Some) }
            })
        })
    }

    fn move_timestamps(self, interval: &T) -> Result<BoundScalar> {
        let (Self { sign, mode, .. }, (timestamp, zone)) = (self, self.site.timestamp(0)?);
        let interval = interval.clone();
        self.kernel([timestamp.clone(), interval.clone()], timestamp, move |call| {
            shift_all(call, &interval, sign, mode, &zone)
        })
    }

    /// A string is read as a timestamp, and the result is written as a string again.
    fn move_strings(self, zone: Zone) -> Result<BoundScalar> {
        let (Self { sign, mode, .. }, interval) = (self, self.site.data_type(1).clone());
        self.kernel([T::String, interval.clone()], T::String, move |call| {
            let read = Cast { from: &T::String, to: &T::Timestamp, mode, zone: &zone };
            let instants = read.apply(&call.arguments[0].flatten())?;
            let call = Call { arguments: &[instants.into(), call.arguments[1].clone()], ..call };
            let write = Cast { from: read.to, to: read.from, ..read };
            write.apply(&shift_all(call, &interval, sign, mode, &zone)?)
        })
    }

    fn move_times(self, interval: &T) -> Result<BoundScalar> {
        let Self { sign, mode, site } = self;
        let (time, interval) = (site.data_type(0).clone(), interval.clone());
        let returns = match (&time, &interval) {
            (T::Time(digits), T::DayTimeInterval(_, Second)) => T::Time(*digits.max(&6)),
            _ => time.clone(),
        };
        self.kernel([time, interval], returns, move |call| {
            let overflow = || datetime_overflow("move a time past midnight");
            checked(call, mode, overflow, |(nanos, micros): (i64, i64)| {
                let moved =
                    micros.checked_mul(NANOS_PER_MICRO * i64::from(sign))?.checked_add(nanos);
                moved.filter(|moved| (0..NANOS_PER_DAY).contains(moved))
            })
        })
    }

    fn add_intervals(self) -> Option<Result<BoundScalar>> {
        let Self { sign, mode, site } = self;
        let common =
            coercion::common_type_without_strings(&site.data_types(), site.semantics.ansi)?;
        let overflow =
            move || interval_overflow(Some(if sign < 0 { "try_subtract" } else { "try_add" }));
        Some(self.kernel(
            [common.clone(), common.clone()],
            common.clone(),
            move |call| match common {
                T::YearMonthInterval(..) => {
                    checked(call, mode, overflow, |(left, right): (i32, i32)| {
                        if sign < 0 { left.checked_sub(right) } else { left.checked_add(right) }
                    })
                }
                T::DayTimeInterval(..) => {
                    checked(call, mode, overflow, |(left, right): (i64, i64)| {
                        if sign < 0 { left.checked_sub(right) } else { left.checked_add(right) }
                    })
                }
                _ => checked(call, mode, overflow, |(left, right)| {
                    let (left, (months, days, micros)) =
                        (CalendarInterval::unpack(left), signed(right, sign)?);
                    let (months, days) =
                        (left.months.checked_add(months)?, left.days.checked_add(days)?);
                    let microseconds = left.microseconds.checked_add(micros)?;
                    Some(CalendarInterval { months, days, microseconds }.pack())
                }),
            },
        ))
    }

    fn subtract_times(self) -> Result<BoundScalar> {
        let time = |given| if matches!(given, T::Time(_)) { given } else { T::Time(6) };
        let times = self.site.data_types().into_iter().map(time).collect();
        let signature = self.site.casting_to(times, T::DayTimeInterval(Hour, Second));
        signature
            .always_nullable()
            .kernel(|call| call.map(|(end, start): (i64, i64)| (end - start) / NANOS_PER_MICRO))
    }

    fn subtract_dates(self) -> Result<BoundScalar> {
        let mode = self.mode;
        self.kernel([T::Date, T::Date], T::DayTimeInterval(Day, Day), move |call| {
            checked(
                call,
                mode,
                || datetime_overflow("subtract dates"),
                |(end, start): (i32, i32)| {
                    (i64::from(end) - i64::from(start)).checked_mul(MICROS_PER_DAY)
                },
            )
        })
    }

    fn subtract_timestamps(self) -> Result<BoundScalar> {
        let local_side = usize::from(*self.site.data_type(1) == T::TimestampNtz);
        let ((timestamp, zone), mode) = (self.site.timestamp(local_side)?, self.mode);
        self.kernel([timestamp.clone(), timestamp], T::DAY_TO_SECOND, move |call| {
            checked(
                call,
                mode,
                || datetime_overflow("subtract timestamps"),
                |(end, start)| units_between(Unit::Micros(1), start, end, &zone),
            )
        })
    }
}

/// The months, days and microseconds of a calendar interval, times `sign`.
fn signed(bits: i128, sign: i32) -> Option<(i32, i32, i64)> {
    let CalendarInterval { months, days, microseconds } = CalendarInterval::unpack(bits);
    Some((
        months.checked_mul(sign)?,
        days.checked_mul(sign)?,
        microseconds.checked_mul(sign.into())?,
    ))
}

fn shift_all(call: Call, interval: &T, sign: i32, mode: CastMode, zone: &Zone) -> Result<Flat> {
    let overflow = || datetime_overflow("add an interval to a timestamp");
    match interval {
        T::YearMonthInterval(..) => {
            checked(call, mode, overflow, |(instant, months): (i64, i32)| {
                shift(instant, (months.checked_mul(sign)?, 0, 0), zone)
            })
        }
        T::DayTimeInterval(..) => checked(call, mode, overflow, |(instant, micros): (i64, i64)| {
            let (days, rest) = ((micros / MICROS_PER_DAY) as i32, micros % MICROS_PER_DAY);
            shift(instant, (0, days * sign, rest * i64::from(sign)), zone)
        }),
        _ => checked(call, mode, overflow, |(instant, bits)| {
            shift(instant, signed(bits, sign)?, zone)
        }),
    }
}
