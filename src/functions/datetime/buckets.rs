//! `time_bucket`: the start of the period of a fixed length that holds a timestamp.

use firesteel_codecs::text::Zone;
use firesteel_codecs::text::calendar::{MICROS_PER_DAY, add_months};
use firesteel_types::{DataType as T, Result, Value};

use super::conditions::datetime_overflow;
use crate::constants::out_of_range;
use crate::{BoundScalar, CallSite, Function, Notation};

/// The mean length of a month in the Gregorian calendar.
const MICROS_PER_MONTH: i64 = 2_629_746_000_000;

pub(super) const FUNCTIONS: &[Function] = &[Function {
    names: &["time_bucket"],
    python: &["time_bucket(bucket_size: Column, ts: ColumnOrName, origin: Column | None = None)"],
    doc: "The start of the bucket of time that holds a timestamp. Buckets count from an origin.",
    example: (
        "time_bucket(INTERVAL 15 MINUTES, TIMESTAMP '2024-03-09 17:40:00')",
        "2024-03-09 17:30:00",
    ),
    notation: Notation::Custom(|name, arguments| {
        Notation::call(name, arguments, &["", "", "TIMESTAMP '1970-01-01 00:00:00'"])
    }),
    ..Function::scalar(bind)
}];

struct Buckets {
    size: i64,
    in_months: bool,
    origin: i64,
    zone: Zone,
}

fn bind(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..=3)?;
    site.require(0, "(INTERVAL DAY TO SECOND or INTERVAL YEAR TO MONTH)", |given| {
        matches!(given, T::DayTimeInterval(..) | T::YearMonthInterval(..))
    })?;
    let is_timestamp = |given: &T| matches!(given, T::Timestamp | T::TimestampNtz);
    site.require(1, "(TIMESTAMP or TIMESTAMP_NTZ)", is_timestamp)?;
    let (time, zone) = site.timestamp(if *site.data_type(1) == T::Null { 2 } else { 1 })?;
    let size = site.constant(0, "bucketSize")?.as_integer();
    if let Some(size @ ..=0) = size {
        return Err(out_of_range("`bucketSize`", "(0, inf)", size));
    }
    let origin = match site.arguments.get(2) {
        Some(origin) if ![&time, &T::Null].contains(&&origin.data_type) => {
            return Err(site.unexpected_type(2, &time.sql()));
        }
        Some(_) => Value::as_integer(site.constant(2, "origin")?),
        None => zone.instant(0, 0),
    };
    let in_months = matches!(site.data_type(0), T::YearMonthInterval(..));
    // A null size or origin makes every row null.
    let buckets = Buckets { size: size.unwrap_or(1), in_months, origin: origin.unwrap_or(0), zone };
    let parameters = [site.data_type(0).clone(), time.clone(), time.clone()];
    site.signature_from(2, &parameters, time)?.fallible_kernel(true, move |call| {
        call.map(|(_, time): (usize, i64)| {
            buckets.holding(time).ok_or_else(|| datetime_overflow("find a bucket"))
        })
    })
}

impl Buckets {
    /// The start of the bucket with this number. Months and whole days follow the wall clock.
    fn start(&self, number: i64) -> Option<i64> {
        let (units, (days, micros)) =
            (number.checked_mul(self.size)?, self.zone.wall_clock(self.origin));
        let (days, rest) = match self.in_months {
            true => (add_months(days, units.try_into().ok()?)?, 0),
            false => (days.checked_add((units / MICROS_PER_DAY) as i32)?, units % MICROS_PER_DAY),
        };
        self.zone.instant_preferring(days, micros, Some(self.origin))?.checked_add(rest)
    }

    fn holding(&self, time: i64) -> Option<i64> {
        let elapsed = time.checked_sub(self.origin)?;
        if !self.in_months && self.size < MICROS_PER_DAY {
            return time.checked_sub(elapsed.rem_euclid(self.size));
        }
        let units = if self.in_months { elapsed.div_euclid(MICROS_PER_MONTH) } else { elapsed };
        let guess = units.div_euclid(self.size);
        (guess - 2..=guess + 1)
            .rev()
            .filter_map(|number| self.start(number))
            .find(|&start| start <= time)
    }
}
