//! Making dates, timestamps and intervals from their parts.

use firesteel_codecs::text::Zone;
use firesteel_codecs::text::calendar::{
    self, MICROS_PER_DAY, MICROS_PER_HOUR, MICROS_PER_MINUTE, NANOS_PER_MICRO, time_of_day,
};
use firesteel_types::DataType as T;
use firesteel_types::{CalendarInterval, Error, Result};

use super::arguments::Compiled;
use super::conditions::{
    FIELD_OUT_OF_BOUNDS, INVALID_FRACTION_OF_SECOND, datetime_overflow, interval_overflow,
};
use crate::adapters::{Optional, Unscaled};
use crate::conditions::overflow;
use crate::{BoundScalar, CallSite, Function, Notation};

macro_rules! from_six_numbers {
    ($name:literal) => {
        concat!(
            $name,
            "(years: ColumnOrName, months: ColumnOrName, days: ColumnOrName, hours: ColumnOrName, ",
            "mins: ColumnOrName, secs: ColumnOrName, timezone: ColumnOrName | None = None)"
        )
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["make_date"],
        python: &["make_date(year: ColumnOrName, month: ColumnOrName, day: ColumnOrName)"],
        doc: "The date with a year, a month and a day.",
        example: ("make_date(2024, 2, 29)", "2024-02-29"),
        ..Function::scalar(|site| {
            let ansi = site.semantics.ansi;
            site.signature(&[T::Integer, T::Integer, T::Integer], T::Date)?
                .with_nullable(site.any_nullable() || !ansi)
                .fallible_kernel(ansi, move |call| {
                    call.map(|(year, month, day)| or_null(days_of(year, month, day), ansi))
                })
        })
    },
    Function {
        names: &["make_timestamp", "make_timestamp_ltz"],
        python: &[from_six_numbers!("make_timestamp_ltz")],
        doc: "The timestamp with six numbers from year to second, or with a date and a time.",
        example: ("make_timestamp(2024, 3, 9, 17, 45, 30.5, '+01:00')", "2024-03-09 16:45:30.5"),
        ..Function::scalar(|site| make_timestamp(site, T::Timestamp, site.semantics.ansi))
    },
    Function {
        names: &["try_make_timestamp", "try_make_timestamp_ltz"],
        python: &[from_six_numbers!("try_make_timestamp_ltz")],
        doc: "As `make_timestamp`, but null for parts that make no timestamp.",
        example: ("try_make_timestamp(2024, 13, 1, 0, 0, 0)", "NULL"),
        ..Function::scalar(|site| make_timestamp(site, T::Timestamp, false))
    },
    Function {
        names: &["make_timestamp_ntz"],
        doc: "As `make_timestamp`, without a time zone.",
        example: ("make_timestamp_ntz(2024, 3, 9, 17, 45, 30)", "2024-03-09 17:45:30"),
        ..Function::scalar(|site| make_timestamp(site, T::TimestampNtz, site.semantics.ansi))
    },
    Function {
        names: &["try_make_timestamp_ntz"],
        doc: "As `make_timestamp_ntz`, but null for parts that make no timestamp.",
        example: ("try_make_timestamp_ntz(2024, 3, 9, 24, 0, 0)", "NULL"),
        ..Function::scalar(|site| make_timestamp(site, T::TimestampNtz, false))
    },
    Function {
        names: &["make_ym_interval"],
        doc: "The interval of some years and months.",
        example: ("make_ym_interval(1, 14)", "INTERVAL '2-2' YEAR TO MONTH"),
        notation: Notation::Custom(|name, given| Notation::call(name, given, &["0", "0"])),
        ..Function::scalar(|site| {
            let signature = site.signature_from(0, &[T::Integer, T::Integer], T::YEAR_TO_MONTH)?;
            signature.fallible_kernel(true, |call| {
                call.map(|(years, months)| {
                    total([(years, 12), (months, 1)], 0).ok_or_else(|| interval_overflow(None))
                        as Result<i32>
                })
            })
        })
    },
    Function {
        names: &["make_dt_interval"],
        doc: "The interval of some days, hours, minutes and seconds.",
        example: ("make_dt_interval(1, 2, 3, 4.5)", "INTERVAL '1 02:03:04.5' DAY TO SECOND"),
        notation: Notation::Custom(|name, given| Notation::call(name, given, &ZEROS[3..])),
        ..Function::scalar(|site| {
            let signature = site.signature_from(0, &INTERVAL_PARTS[3..], T::DAY_TO_SECOND)?;
            signature.fallible_kernel(true, |call| {
                call.map(|(days, hours, minutes, seconds)| {
                    micros_of(days, hours, minutes, seconds).ok_or_else(|| interval_overflow(None))
                })
            })
        })
    },
    Function {
        names: &["make_interval"],
        doc: "The calendar interval of some years, months, weeks, days, hours, minutes and seconds.",
        example: ("make_interval(1, 0, 1, 1, 0, 30)", "1 years 8 days 30 minutes"),
        notation: Notation::Custom(|name, given| Notation::call(name, given, ZEROS)),
        ..Function::scalar(|site| make_interval(site, site.semantics.ansi))
    },
    Function {
        names: &["try_make_interval"],
        doc: "As `make_interval`, but null where it overflows.",
        example: ("try_make_interval(2147483647)", "NULL"),
        notation: Notation::Custom(|name, given| Notation::call(name, given, ZEROS)),
        ..Function::scalar(|site| make_interval(site, false))
    },
];

const ZEROS: &[&str] = &["0", "0", "0", "0", "0", "0", "0.000000"];
const INTERVAL_PARTS: &[T] =
    &[T::Integer, T::Integer, T::Integer, T::Integer, T::Integer, T::Integer, T::decimal(18, 6)];

type Count = Optional<i32>;

fn or_null<V>(result: Result<V>, raises: bool) -> Result<Option<V>> {
    if raises { result.map(Some) } else { Ok(result.ok()) }
}

#[cold]
pub(super) fn out_of_bounds(message: String) -> Error {
    FIELD_OUT_OF_BOUNDS.error(format!("{message}.")).with("rangeMessage", message)
}

fn days_of(year: i32, month: i32, day: i32) -> Result<i32> {
    let days = calendar::Date { year, month, day }.days();
    days.ok_or_else(|| {
        out_of_bounds(format!("Invalid date: year {year}, month {month}, day {day}"))
    })
}

/// The microseconds since midnight. Sixty seconds are the start of the next minute.
fn time_of(hour: i32, minute: i32, micros: i128) -> Result<i64> {
    const MINUTE: i128 = MICROS_PER_MINUTE as i128;
    let seconds = micros as f64 / 1e6;
    if micros > MINUTE && seconds < 61.0 {
        let message = format!("Valid range for seconds is [0, 60], but the value is {seconds}.");
        return Err(INVALID_FRACTION_OF_SECOND.error(message).with("secAndMicros", seconds));
    }
    let start =
        time_of_day(hour.into(), minute.into(), 0, 0).filter(|_| (0..=MINUTE).contains(&micros));
    start.map(|nanos| nanos / NANOS_PER_MICRO + micros as i64).ok_or_else(|| {
        out_of_bounds(format!("Invalid time: hour {hour}, minute {minute}, second {seconds}"))
    })
}

fn make_timestamp(site: &CallSite, returns: T, raises: bool) -> Result<BoundScalar> {
    let local = returns == T::TimestampNtz;
    let from_numbers = site.arguments.len() > 3;
    let (required, mut parameters) = if from_numbers {
        (6, [&INTERVAL_PARTS[..5], &[T::decimal(16, 6)]].concat())
    } else {
        site.require(0, "DATE", |given| matches!(given, T::Date | T::String))?;
        (1, vec![T::Date, T::TIME])
    };
    parameters.extend((!local).then_some(T::String));
    let session = if local { Zone::UTC } else { site.zone()? };
    let signature = site.signature_from(required, &parameters, returns)?;
    signature.with_nullable(site.any_nullable() || !raises).fallible_kernel(raises, move |call| {
        let mut zones = Compiled::new(Zone::parse);
        let mut instant = |days, micros, Optional(id)| {
            let zone = if let Some(id) = id { zones.get(id)? } else { &session };
            zone.instant(days, micros).ok_or_else(|| datetime_overflow("create a TIMESTAMP"))
        };
        if !from_numbers {
            return call.map(|(days, Optional(nanos), zone): (_, Optional<i64>, _)| {
                or_null(instant(days, nanos.unwrap_or(0) / NANOS_PER_MICRO, zone), raises)
            });
        }
        call.map(|(year, month, day, hour, minute, Unscaled(micros), zone)| {
            let make = || instant(days_of(year, month, day)?, time_of(hour, minute, micros)?, zone);
            or_null({ make }(), raises)
        })
    })
}

/// `rest` plus each count times its size, if that fits.
fn total<V: TryFrom<i128>, const N: usize>(parts: [(Count, i64); N], rest: i128) -> Option<V> {
    let amounts =
        parts.map(|(Optional(count), size)| i128::from(count.unwrap_or(0)) * i128::from(size));
    (amounts.iter().sum::<i128>() + rest).try_into().ok()
}

fn micros_of(
    days: Count,
    hours: Count,
    minutes: Count,
    seconds: Optional<Unscaled>,
) -> Option<i64> {
    let parts = [(days, MICROS_PER_DAY), (hours, MICROS_PER_HOUR), (minutes, MICROS_PER_MINUTE)];
    total(parts, seconds.0.map_or(0, |Unscaled(micros)| micros))
}

fn make_interval(site: &CallSite, ansi: bool) -> Result<BoundScalar> {
    let signature = site.signature_from(0, INTERVAL_PARTS, T::CalendarInterval)?;
    signature.with_nullable(site.any_nullable() || !ansi).fallible_kernel(ansi, move |call| {
        call.map(|(years, months, weeks, days, hours, minutes, seconds)| {
            let make = || {
                Some(CalendarInterval {
                    months: total([(years, 12), (months, 1)], 0)?,
                    days: total([(weeks, 7), (days, 1)], 0)?,
                    microseconds: micros_of(Optional(None), hours, minutes, seconds)?,
                })
            };
            or_null(
                make().map(CalendarInterval::pack).ok_or_else(|| overflow("integer", None)),
                ansi,
            )
        })
    })
}
