//! Rounding a date or a timestamp down to the start of a unit.

use firesteel_codecs::text::Zone;
use firesteel_codecs::text::calendar::{self, MICROS_PER_SECOND};
use firesteel_types::DataType::{Date, String, Timestamp};
use firesteel_types::Result;

use super::arguments::Compiled;
use super::unit::Unit;
use crate::Function;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["trunc"],
        python: &["trunc(date: ColumnOrName, format: str)"],
        doc: "The first day of a date's year, quarter, month or week, or null for any other unit.",
        example: ("trunc('2024-05-20', 'quarter')", "2024-04-01"),
        ..Function::scalar(|site| {
            site.signature(&[Date, String], Date)?.always_nullable().kernel(|call| {
                let mut units = Compiled::new(unit_named);
                call.map(|(days, name)| {
                    let unit = units.get(name).ok()?.filter(|&unit| unit != Unit::Days(1))?;
                    first_day(days, unit)
                })
            })
        })
    },
    Function {
        names: &["date_trunc"],
        python: &["date_trunc(format: str, timestamp: ColumnOrName)"],
        doc: "The start of a timestamp's unit, from a year to a microsecond, or else null.",
        example: ("date_trunc('hour', '2024-05-20 10:45:00')", "2024-05-20 10:00:00"),
        ..Function::scalar(|site| {
            let zone = site.zone()?;
            site.signature(&[String, Timestamp], Timestamp)?.always_nullable().kernel(move |call| {
                let mut units = Compiled::new(unit_named);
                call.map(|(name, instant)| truncate(instant, (*units.get(name).ok()?)?, &zone))
            })
        })
    },
];

fn unit_named(name: &str) -> Result<Option<Unit>> {
    Ok(Unit::find(match name.to_ascii_uppercase().as_str() {
        "YYYY" | "YY" => "YEAR",
        "MON" | "MM" => "MONTH",
        "DD" => "DAY",
        _ => name,
    }))
}

#[inline]
fn first_day(days: i32, unit: Unit) -> Option<i32> {
    match unit {
        Unit::Months(1) => days.checked_sub(calendar::Date::of(days).day - 1),
        Unit::Months(size) => {
            let date = calendar::Date::of(days);
            calendar::Date { month: date.month - (date.month - 1) % size, day: 1, ..date }.days()
        }
        Unit::Days(size) => days.checked_sub(calendar::weekday(days) % size),
        Unit::Micros(_) => None,
    }
}

#[inline]
fn truncate(instant: i64, unit: Unit, zone: &Zone) -> Option<i64> {
    if let Unit::Micros(size @ ..=MICROS_PER_SECOND) = unit {
        return instant.checked_sub(instant.rem_euclid(size));
    }
    let (days, time) = zone.wall_clock(instant);
    match unit {
        Unit::Micros(size) => zone.instant_preferring(days, time - time % size, Some(instant)),
        Unit::Days(1) => zone.instant_preferring(days, 0, Some(instant)),
        _ => zone.instant(first_day(days, unit)?, 0),
    }
}
