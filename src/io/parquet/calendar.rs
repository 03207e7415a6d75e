//! Dates and times in the calendar of Spark 2 and Hive, which is Julian before 15 October 1582.
//!
//! Rebasing keeps what a value reads as, and changes the number that stands for it. That calendar's
//! clocks also knew no local mean time, which shifts timestamps up to the year 1900.

use std::sync::Arc;

use firesteel_codecs::options::{OptionReader, invalid_option};
use firesteel_codecs::text::Zone;
use firesteel_codecs::text::calendar::{Date, MICROS_PER_DAY, MICROS_PER_SECOND};
use firesteel_types::{Condition, DataType, ErrorClass, Field, Result, Value, recurse};
use firesteel_vector::{Batch, Flat, Values, Vector};
use parquet::file::metadata::KeyValue;

const VERSION_KEY: &str = "org.apache.spark.version";
const ZONE_KEY: &str = "org.apache.spark.timeZone";
/// 1582-10-15 and 1900-01-01, from which on both calendars agree.
const FIRST_SHARED_DAY: i32 = -141_427;
const FIRST_SHARED_INSTANT: i64 = -25_567 * MICROS_PER_DAY;
/// Days in January and July of 2030. On one of them, a zone keeps its standard time.
const SEASONS: [i64; 2] = [21_929, 22_110];

/// Spark has a mode for INT96 timestamps, and one for all other dates and timestamps.
#[derive(Clone, Copy)]
pub(crate) enum Family {
    Datetime,
    Int96,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Corrected,
    Legacy,
    Exception,
}

/// How one file's values change on their way in or out.
#[derive(Clone)]
pub(crate) struct Rebase {
    dates: Mode,
    timestamps: Mode,
    zone: Zone,
    is_writing: bool,
}

impl Family {
    /// The reader's option, the footer's key for the old calendar, and the first Spark with the new.
    fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Datetime => ("datetimeRebaseMode", "org.apache.spark.legacyDateTime", "3.0.0"),
            Self::Int96 => ("int96RebaseMode", "org.apache.spark.legacyINT96", "3.1.0"),
        }
    }

    fn mode(self, option: &str, options: OptionReader) -> Result<Mode> {
        let option = format!("{}{option}", self.names().0);
        match &*options.text(&option).unwrap_or("CORRECTED").to_uppercase() {
            "CORRECTED" => Ok(Mode::Corrected),
            "LEGACY" => Ok(Mode::Legacy),
            "EXCEPTION" => Ok(Mode::Exception),
            other => Err(invalid_option(&option, other, "CORRECTED, LEGACY or EXCEPTION")),
        }
    }
}

impl Rebase {
    /// For a column whose timestamps are of `family`. A file from Spark says which calendar it has,
    /// and the options speak for any other.
    pub fn for_reading(
        footer: &[KeyValue],
        family: impl FnOnce() -> Family,
        options: OptionReader,
        zone: &str,
    ) -> Result<Option<Self>> {
        let find = |key| footer.iter().find(|pair| pair.key == key);
        let text = |key| find(key).and_then(|pair| pair.value.as_deref());
        let mode = |family: Family| match (text(VERSION_KEY), family.names()) {
            (None, _) => family.mode("", options),
            (Some(own), (_, key, first)) if own < first || find(key).is_some() => Ok(Mode::Legacy),
            _ => Ok(Mode::Corrected),
        };
        let (dates, int96) = (mode(Family::Datetime)?, mode(Family::Int96)?);
        let is_int96 = dates != int96 && matches!(family(), Family::Int96);
        Self::new(
            dates,
            if is_int96 { int96 } else { dates },
            text(ZONE_KEY).unwrap_or(zone),
            false,
        )
    }

    /// With what the footer has to say about it.
    pub fn for_writing(
        family: Family,
        options: OptionReader,
        zone: &str,
    ) -> Result<(Option<Self>, Vec<KeyValue>)> {
        let pair = |key: &str, value: &str| KeyValue::new(key.into(), value.to_owned());
        let mut footer = vec![pair(VERSION_KEY, "4.3.0")];
        for family in [Family::Datetime, Family::Int96] {
            if family.mode("InWrite", options)? == Mode::Legacy {
                footer.push(pair(family.names().1, ""));
            }
        }
        footer.extend((footer.len() > 1).then(|| pair(ZONE_KEY, zone)));
        let dates = Family::Datetime.mode("InWrite", options)?;
        Ok((Self::new(dates, family.mode("InWrite", options)?, zone, true)?, footer))
    }

    fn new(dates: Mode, timestamps: Mode, zone: &str, is_writing: bool) -> Result<Option<Self>> {
        if [dates, timestamps] == [Mode::Corrected; 2] {
            return Ok(None);
        }
        Ok(Some(Self { dates, timestamps, zone: Zone::parse(zone)?, is_writing }))
    }

    /// Whether no value from `least` on changes.
    pub fn spares(least: &Value, data_type: &DataType) -> bool {
        match data_type {
            DataType::Date => least.as_integer() >= Some(FIRST_SHARED_DAY.into()),
            DataType::Timestamp => least.as_integer() >= Some(FIRST_SHARED_INSTANT),
            _ => true,
        }
    }

    pub fn apply(&self, column: Vector, data_type: &DataType) -> Result<Vector> {
        if !data_type.contains(&|part| matches!(part, DataType::Date | DataType::Timestamp)) {
            return Ok(column);
        }
        self.rebase(&column.flatten(), data_type).map(Vector::from)
    }

    pub fn apply_to_all(&self, batch: &Batch, fields: &[Field]) -> Result<Batch> {
        let columns = batch.columns.iter().zip(fields);
        let columns = columns.map(|(column, field)| self.apply(column.clone(), &field.data_type));
        Ok(Batch::new(columns.collect::<Result<_>>()?, batch.rows))
    }

    fn rebase(&self, flat: &Flat, data_type: &DataType) -> Result<Flat> {
        let values = match (flat.values(), data_type.storage(), data_type.storage().list_item()) {
            (Values::I32(days), DataType::Date, _) => {
                let shift = if self.is_writing { to_julian } else { to_gregorian };
                self.shifted(flat, days, FIRST_SHARED_DAY, self.dates, shift)?.into()
            }
            (Values::I64(instants), DataType::Timestamp, _) => {
                let standard = SEASONS.map(|day| self.zone.offset_at(day * MICROS_PER_DAY));
                let standard = i64::from(standard[0].min(standard[1])) * MICROS_PER_SECOND;
                let shift = |instant| self.shift_instant(instant, standard).unwrap_or(instant);
                self.shifted(flat, instants, FIRST_SHARED_INSTANT, self.timestamps, shift)?.into()
            }
            (Values::List { offsets, items }, _, Some(item)) => {
                let items = Arc::new(recurse(|| self.rebase(items, &item))?);
                Values::List { offsets: offsets.clone(), items }
            }
            (Values::Struct { fields, rows }, DataType::Struct(types), _) => {
                let rebased = fields.iter().zip(&**types).map(|(values, field)| {
                    let values = values.clone().with_more_nulls(flat.nulls());
                    recurse(|| self.rebase(&values, &field.data_type))
                });
                Values::Struct { fields: rebased.collect::<Result<_>>()?, rows: *rows }
            }
            _ => return Ok(flat.clone()),
        };
        Ok(Flat::new(values, flat.nulls().cloned()))
    }

    fn shifted<T: Copy + Ord>(
        &self,
        flat: &Flat,
        values: &[T],
        first_shared: T,
        mode: Mode,
        shift: impl Fn(T) -> T,
    ) -> Result<Vec<T>> {
        let shifted = values.iter().enumerate().map(|(row, &value)| match mode {
            _ if value >= first_shared || flat.is_null(row) => Ok(value),
            Mode::Corrected => Ok(value),
            Mode::Legacy => Ok(shift(value)),
            Mode::Exception => Err(self.ambiguity().error(
                "Dates before 1582-10-15 and timestamps before 1900 differ between the calendars of \
                 Spark 2 and Spark 3. Set the rebase mode to LEGACY for the former, or to CORRECTED.",
            )),
        });
        shifted.collect()
    }

    fn ambiguity(&self) -> Condition {
        let name = match self.is_writing {
            true => "INCONSISTENT_BEHAVIOR_CROSS_VERSION.WRITE_ANCIENT_DATETIME",
            false => "INCONSISTENT_BEHAVIOR_CROSS_VERSION.READ_ANCIENT_DATETIME",
        };
        Condition::new(ErrorClass::Upgrade, name, "42K0B")
    }

    /// The old calendar's clocks are `standard` microseconds ahead of UTC.
    fn shift_instant(&self, instant: i64, standard: i64) -> Option<i64> {
        if self.is_writing {
            let (day, time) = self.zone.wall_clock(instant);
            return i64::from(to_julian(day))
                .checked_mul(MICROS_PER_DAY)?
                .checked_add(time - standard);
        }
        let local = instant.checked_add(standard)?;
        let day = to_gregorian(local.div_euclid(MICROS_PER_DAY) as i32);
        self.zone.instant(day, local.rem_euclid(MICROS_PER_DAY))
    }
}

/// How many days later a Julian date falls than the same Gregorian one, in a year begun in March.
fn lag(year: i32) -> i32 {
    year.div_euclid(100) - year.div_euclid(400) - 2
}

fn to_gregorian(day: i32) -> i32 {
    const SINCE_JULIAN_YEAR_ZERO: i64 = 719_470;
    let year = (4 * (i64::from(day) + SINCE_JULIAN_YEAR_ZERO) + 3).div_euclid(1461);
    if day >= FIRST_SHARED_DAY { day } else { day.saturating_sub(lag(year as i32)) }
}

/// The ten days that the old calendar skips become the first day after them.
fn to_julian(day: i32) -> i32 {
    let Date { year, month, .. } = Date::of(day);
    let shifted = day.saturating_add(lag(year - i32::from(month <= 2)));
    if day >= FIRST_SHARED_DAY { day } else { shifted.min(FIRST_SHARED_DAY) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_day_that_both_calendars_have_comes_back() {
        let skipped = FIRST_SHARED_DAY - 10..FIRST_SHARED_DAY;
        for day in (-900_000..-140_000).filter(|day| !skipped.contains(day)) {
            assert_eq!(to_gregorian(to_julian(day)), day);
        }
    }
}
