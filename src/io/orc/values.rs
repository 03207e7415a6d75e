//! How Spark stores in ORC the types that ORC lacks or counts otherwise.
//!
//! - Intervals, times and timestamps without a zone are integers, with the type's name beside them.
//! - A timestamp is the wall clock of the machine's time zone.
//! - Days before 15 October 1582 are those of the Julian calendar.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{DataType as Arrow, Field as ArrowField, TimeUnit};
use firesteel_codecs::leaves::{self, RECORDED_TYPE, export_plain, import_plain, incompatible};
use firesteel_codecs::text::Zone;
use firesteel_codecs::text::calendar::Date;
use firesteel_types::{DataType, Field, Result, recurse};
use firesteel_vector::arrow::{Layout, arrow_type, spark_type};
use firesteel_vector::{Flat, simd};

const FIRST_GREGORIAN_DAY: i32 = -141_427;
/// The first of March in the Julian year 0.
const JULIAN_EPOCH: i64 = -719_470;
const MICROS_PER_DAY: i64 = 86_400_000_000;

pub(crate) fn machine_zone() -> Zone {
    jiff::tz::TimeZone::system()
        .iana_name()
        .and_then(|it| Zone::parse(it).ok())
        .unwrap_or(Zone::UTC)
}

pub(super) fn spark_field(field: &ArrowField) -> Result<Field> {
    let leaf = |leaf: &ArrowField| match leaf.data_type() {
        Arrow::Timestamp(..) => Ok(DataType::Timestamp),
        other => spark_type(other),
    };
    Ok(leaves::spark_field(field, &leaf)?.as_nullable())
}

pub(crate) fn stored_field(name: &str, of: &DataType) -> ArrowField {
    let inner = |name, of| recurse(|| stored_field(name, of));
    let of = of.storage();
    let recorded = |stored| {
        let mut field = ArrowField::new(name, stored, true);
        field.metadata_mut().insert(RECORDED_TYPE.to_owned(), of.to_string());
        field
    };
    let stored = match of {
        DataType::YearMonthInterval(..) => return recorded(Arrow::Int32),
        DataType::DayTimeInterval(..) | DataType::Time(_) | DataType::TimestampNtz => {
            return recorded(Arrow::Int64);
        }
        DataType::Timestamp => Arrow::Timestamp(TimeUnit::Nanosecond, None),
        DataType::Struct(fields) => {
            Arrow::Struct(fields.iter().map(|it| inner(&it.name, &it.data_type)).collect())
        }
        DataType::Array { element, .. } => Arrow::List(inner("item", element).into()),
        DataType::Map { key, value, .. } => {
            let pair = vec![inner("key", key).with_nullable(false), inner("value", value)];
            Arrow::Map(Arc::new(ArrowField::new_struct("entries", pair, false)), false)
        }
        plain => arrow_type(plain, Layout::Offsets),
    };
    ArrowField::new(name, stored, true)
}

pub(super) fn import(array: &ArrayRef, of: &DataType, zone: &Zone) -> Result<Flat> {
    leaves::import(array, of, &|array, of| match (array.data_type(), of) {
        (Arrow::Int32, _) => import_plain(array, &DataType::Integer),
        (Arrow::Int64, _) => import_plain(array, &DataType::Long),
        (_, DataType::Date) => rebased(&import_plain(array, of)?, from_julian),
        (Arrow::Timestamp(TimeUnit::Nanosecond, None), _) if !matches!(zone, Zone::Fixed(0)) => {
            let clocks = import_plain(array, &DataType::Long)?;
            let instants = simd::map(clocks.numbers()?, |nanos| instant(nanos, zone));
            Ok(Flat::new(instants, clocks.nulls().cloned()))
        }
        _ => import_plain(array, of),
    })
}

pub(crate) fn export(
    flat: &Flat,
    of: &DataType,
    target: &ArrowField,
    zone: &Zone,
) -> Result<ArrayRef> {
    leaves::export(flat, of, target, &|flat, of, field| match (field.data_type(), of) {
        (Arrow::Int32, _) => export_plain(flat, &DataType::Integer, &Arrow::Int32),
        (Arrow::Int64, _) => export_plain(flat, &DataType::Long, &Arrow::Int64),
        (target, DataType::Date) => export_plain(&rebased(flat, to_julian)?, of, target),
        (target, DataType::Timestamp) => {
            let clock =
                |(row, &instant)| if flat.is_null(row) { Some(0) } else { clock(instant, zone) };
            let clocks: Option<Vec<i64>> = flat.numbers()?.iter().enumerate().map(clock).collect();
            let clocks = clocks.ok_or_else(|| {
                let name = field.name();
                incompatible(format!(
                    "`{name}` has a timestamp outside the years 1678 to 2261. Cast it to TIMESTAMP_NTZ."
                ))
            })?;
            export_plain(&Flat::new(clocks, flat.nulls().cloned()), &DataType::Long, target)
        }
        (target, _) => export_plain(flat, of, target),
    })
}

/// A wall clock in nanoseconds. One nanosecond, which Spark drops, marks the later of two instants
/// at which clocks show the same.
fn clock(instant: i64, zone: &Zone) -> Option<i64> {
    let local = zone.to_local(instant)?;
    local.checked_mul(1000)?.checked_add((zone.to_instant(local) != Some(instant)).into())
}

fn instant(clock: i64, zone: &Zone) -> i64 {
    let local = clock.div_euclid(1000);
    let (days, micros) = Zone::UTC.wall_clock(local);
    let later = (clock.rem_euclid(1000) == 1).then_some(local + MICROS_PER_DAY);
    zone.instant_preferring(days, micros, later).unwrap_or(local)
}

fn rebased(dates: &Flat, rebase: fn(i32) -> Option<i32>) -> Result<Flat> {
    let days: &[i32] = dates.numbers()?;
    if days.iter().all(|&day| day >= FIRST_GREGORIAN_DAY) {
        return Ok(dates.clone());
    }
    let rebase =
        |&day: &i32| (day < FIRST_GREGORIAN_DAY).then(|| rebase(day)).flatten().unwrap_or(day);
    Ok(Flat::new(Vec::from_iter(days.iter().map(rebase)), dates.nulls().cloned()))
}

/// The Julian day with the same year, month and day. The ten days that were skipped have none.
fn to_julian(days: i32) -> Option<i32> {
    let Date { year, month, day } = Date::of(days);
    let (year, from_march) = (i64::from(year - i32::from(month <= 2)), i64::from(month + 9) % 12);
    let julian =
        JULIAN_EPOCH + (year * 1461).div_euclid(4) + (153 * from_march + 2) / 5 + i64::from(day)
            - 1;
    julian.min(FIRST_GREGORIAN_DAY.into()).try_into().ok()
}

/// A 29th of February that only the Julian calendar has becomes the first of March.
fn from_julian(days: i32) -> Option<i32> {
    let quarter_days = 4 * (i64::from(days) - JULIAN_EPOCH) + 3;
    let (year, in_year) =
        (quarter_days.div_euclid(1461) as i32, quarter_days.rem_euclid(1461) as i32 / 4);
    Date { year, month: 3, day: 1 }.days()?.checked_add(in_year)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_dates_keep_their_year_month_and_day() {
        let day = |year, month, day| Date { year, month, day }.days().unwrap();
        assert_eq!(to_julian(day(1500, 1, 1)), Some(-171_655));
        assert_eq!(to_julian(day(1582, 10, 4)), Some(FIRST_GREGORIAN_DAY - 1));
        assert_eq!(to_julian(day(1582, 10, 10)), Some(FIRST_GREGORIAN_DAY));
        for days in day(-5, 1, 1)..=day(1582, 10, 4) {
            assert_eq!(to_julian(days).and_then(from_julian), Some(days));
        }
    }
}
