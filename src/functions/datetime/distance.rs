//! How far apart two dates or timestamps are.

use firesteel_codecs::text::Zone;
use firesteel_codecs::text::calendar::{self, MICROS_PER_DAY, MICROS_PER_SECOND};
use firesteel_types::DataType::{Boolean, Date, Double, Integer, Long, String, Timestamp};

use super::arguments::Compiled;
use super::conditions::datetime_overflow;
use super::unit::Unit;
use crate::adapters::Optional;
use crate::{Function, Notation};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["datediff", "date_diff"],
        python: &[
            "datediff(end: ColumnOrName, start: ColumnOrName)",
            "date_diff(end: ColumnOrName, start: ColumnOrName)",
        ],
        doc: "The days from the second date to the first.",
        example: ("datediff('2024-03-01', '2024-02-01')", "29"),
        ..Function::scalar(|site| {
            site.signature(&[Date, Date], Integer)?
                .kernel(|call| call.map(|(end, start): (i32, i32)| end.wrapping_sub(start)))
        })
    },
    Function {
        names: &["months_between"],
        python: &[
            "months_between(date1: ColumnOrName, date2: ColumnOrName, roundOff: bool = True)",
        ],
        doc: "The months from the second timestamp to the first, with 31 days to a partial month.",
        example: ("months_between('2024-03-01', '2024-01-15')", "1.5483871"),
        notation: Notation::Custom(|name, given| Notation::call(name, given, &["", "", "true"])),
        ..Function::scalar(|site| {
            let zone = site.zone()?;
            site.signature_from(2, &[Timestamp, Timestamp, Boolean], Double)?.kernel(move |call| {
                call.map(|(end, start, Optional(round))| match months_between(end, start, &zone) {
                    months if round == Some(false) => months,
                    months => (months * 1e8 + 0.5).floor() / 1e8,
                })
            })
        })
    },
    Function {
        names: &["timestampdiff"],
        python: &[
            "timestamp_diff=timestampdiff(unit: str, start: ColumnOrName, end: ColumnOrName)",
        ],
        doc: "The whole units from the first timestamp to the second, on the wall clock.",
        example: ("timestampdiff(MONTH, '2024-01-15', '2024-03-14')", "1"),
        ..Function::scalar(|site| {
            let zone = site.zone()?;
            site.signature(&[String, Timestamp, Timestamp], Long)?.fallible_kernel(
                true,
                move |call| {
                    let mut units = Compiled::new(Unit::parse);
                    call.map(|(unit, start, end)| {
                        units_between(*units.get(unit)?, start, end, &zone)
                            .ok_or_else(|| datetime_overflow("subtract timestamps"))
                    })
                },
            )
        })
    },
];

fn whole_months(end: calendar::Date, start: calendar::Date) -> i32 {
    (end.year - start.year) * 12 + end.month - start.month
}

fn months_between(end: i64, start: i64, zone: &Zone) -> f64 {
    let [(end, end_seconds), (start, start_seconds)] = [end, start].map(|instant| {
        let (days, time) = zone.wall_clock(instant);
        let since_midnight = zone.instant(days, 0).map_or(time, |midnight| instant - midnight);
        (calendar::Date::of(days), since_midnight / MICROS_PER_SECOND)
    });
    let months = f64::from(whole_months(end, start));
    if end.day == start.day || [end, start].iter().all(|date| date.day == date.month_length()) {
        return months;
    }
    let seconds = i64::from(end.day - start.day) * 86_400 + end_seconds - start_seconds;
    months + seconds as f64 / (31.0 * 86_400.0)
}

pub(super) fn units_between(unit: Unit, start: i64, end: i64, zone: &Zone) -> Option<i64> {
    let ((start_day, start_time), (end_day, end_time)) =
        (zone.wall_clock(start), zone.wall_clock(end));
    let (days, time) = (end_day - start_day, end_time - start_time);
    // The last day counts only once it has reached the start's time.
    let whole_days = if i64::from(days) * time.signum() < 0 { days - days.signum() } else { days };
    match unit {
        Unit::Micros(size) => {
            let micros = i128::from(days) * i128::from(MICROS_PER_DAY) + i128::from(time);
            let narrow = i64::try_from(micros).map(|micros| micros / size);
            narrow.or_else(|_| (micros / i128::from(size)).try_into()).ok()
        }
        Unit::Days(size) => Some((whole_days / size).into()),
        Unit::Months(size) => {
            let [start, end] = [start_day, start_day + whole_days].map(calendar::Date::of);
            Some(((whole_months(end, start) * 32 + end.day - start.day) / 32 / size).into())
        }
    }
}
