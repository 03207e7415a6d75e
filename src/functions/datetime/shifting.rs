//! Moving a date or a timestamp by an amount of time.

use firesteel_codecs::text::Zone;
use firesteel_codecs::text::calendar::{self, WEEKDAYS};
use firesteel_types::DataType::{Byte, Date, Integer, Long, Short, String};
use firesteel_types::{Error, Result};

use super::arguments::Compiled;
use super::conditions::{ILLEGAL_DAY_OF_WEEK, datetime_overflow};
use super::unit::Unit;
use crate::{BoundScalar, CallSite, Function, Notation};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["date_add", "dateadd"],
        python: &[
            "date_add(start: ColumnOrName, days: ColumnOrName | int)",
            "dateadd(start: ColumnOrName, days: ColumnOrName | int)",
        ],
        doc: "The date that is some days later.",
        example: ("date_add('2024-02-28', 2)", "2024-03-01"),
        notation: Notation::Custom(|_, arguments| format!("date_add({})", arguments.join(", "))),
        ..Function::scalar(|site| add_days(site, i32::wrapping_add))
    },
    Function {
        names: &["date_sub"],
        python: &["date_sub(start: ColumnOrName, days: ColumnOrName | int)"],
        doc: "The date that is some days earlier.",
        example: ("date_sub('2024-03-01', 1)", "2024-02-29"),
        ..Function::scalar(|site| add_days(site, i32::wrapping_sub))
    },
    Function {
        names: &["add_months"],
        python: &["add_months(start: ColumnOrName, months: ColumnOrName | int)"],
        doc: "The same day some months later, or the last day of a month that is too short.",
        example: ("add_months('2024-01-31', 1)", "2024-02-29"),
        ..Function::scalar(|site| {
            site.signature(&[Date, Integer], Date)?.fallible_kernel(true, |call| {
                call.map(|(days, months)| {
                    calendar::add_months(days, months)
                        .ok_or_else(|| datetime_overflow("add months to a date"))
                })
            })
        })
    },
    Function {
        names: &["last_day"],
        python: &["last_day(date: ColumnOrName)"],
        doc: "The last day of a date's month.",
        example: ("last_day('2024-02-10')", "2024-02-29"),
        ..Function::scalar(|site| {
            site.signature(&[Date], Date)?.kernel(|call| {
                call.map_numbers(|days: i32| {
                    let date = calendar::Date::of(days);
                    days.wrapping_add(date.month_length() - date.day)
                })
            })
        })
    },
    Function {
        names: &["next_day"],
        python: &["next_day(date: ColumnOrName, dayOfWeek: str)"],
        doc: "The first later date that falls on a day of the week.",
        example: ("next_day('2024-03-09', 'Sat')", "2024-03-16"),
        ..Function::scalar(next_day)
    },
    Function {
        names: &["timestampadd"],
        python: &[
            "timestamp_add=timestampadd(unit: str, quantity: ColumnOrName, ts: ColumnOrName)",
        ],
        doc: "The timestamp that is a number of units later.",
        example: ("timestampadd(HOUR, 36, '2024-03-09')", "2024-03-10 12:00:00"),
        ..Function::scalar(|site| {
            let (timestamp, zone) = site.timestamp(2)?;
            let signature = site.signature(&[String, Long, timestamp.clone()], timestamp)?;
            signature.fallible_kernel(true, move |call| {
                let mut units = Compiled::new(Unit::parse);
                call.map(|(unit, count, instant)| {
                    let span = units.get(unit)?.times(count);
                    span.and_then(|span| shift(instant, span, &zone))
                        .ok_or_else(|| datetime_overflow("add units to a timestamp"))
                })
            })
        })
    },
];

pub(super) fn add_days(
    site: &CallSite,
    apply: impl Fn(i32, i32) -> i32 + Send + Sync + 'static,
) -> Result<BoundScalar> {
    site.require(1, "INT", |given| matches!(given, Byte | Short | Integer | String))?;
    let signature = site.signature(&[Date, Integer], Date)?;
    signature.kernel(move |call| call.map(|(days, count)| apply(days, count)))
}

/// Adds months and days on the wall clock, and then microseconds as time that passes.
#[inline]
pub(crate) fn shift(
    mut instant: i64,
    (months, days, micros): (i32, i32, i64),
    zone: &Zone,
) -> Option<i64> {
    if months != 0 {
        let (date, time) = zone.wall_clock(instant);
        instant =
            zone.instant_preferring(calendar::add_months(date, months)?, time, Some(instant))?;
    }
    if days != 0 {
        let (date, time) = zone.wall_clock(instant);
        instant = zone.instant_preferring(date.checked_add(days)?, time, Some(instant))?;
    }
    instant.checked_add(micros)
}

fn next_day(site: &CallSite) -> Result<BoundScalar> {
    let ansi = site.semantics.ansi;
    site.signature(&[Date, String], Date)?.always_nullable().fallible_kernel(ansi, move |call| {
        call.map(|(days, name): (i32, &[u8])| {
            let is_named = |day: &&str| {
                [*day, &day[..3], &day[..2]]
                    .iter()
                    .any(|form| name.eq_ignore_ascii_case(form.as_bytes()))
            };
            let ahead = |weekday| (weekday as i32 + 6 - calendar::weekday(days)) % 7 + 1;
            match WEEKDAYS.iter().position(is_named) {
                None if ansi => Err(illegal_weekday(name)),
                found => Ok(found.map(|weekday| days.wrapping_add(ahead(weekday)))),
            }
        })
    })
}

fn illegal_weekday(name: &[u8]) -> Error {
    let name = std::string::String::from_utf8_lossy(name);
    ILLEGAL_DAY_OF_WEEK
        .error(format!("Illegal input for day of week: {name}."))
        .with("string", name)
}
