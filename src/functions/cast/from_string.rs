//! Casts from strings.

use firesteel_codecs::text::{self, trim};
use firesteel_types::{CalendarInterval, DataType, Result};
use firesteel_vector::{Flat, Native};

use super::Cast;
use super::temporal::truncate_time;
use crate::CastMode;
use crate::adapters::{Call, Output, Unscaled};

/// `read` of each string without its padding.
fn parse<R: Output>(call: Call, read: impl Fn(&[u8]) -> Option<R>) -> Result<Flat> {
    call.map(|bytes: &[u8]| read(trim(bytes)))
}

impl Cast<'_> {
    pub(super) fn parse_strings(self, call: Call) -> Result<Flat> {
        use DataType as T;
        match *self.to {
            T::Boolean => parse(call, text::parse_boolean),
            T::Byte => self.parse_integers::<i8>(call),
            T::Short => self.parse_integers::<i16>(call),
            T::Integer => self.parse_integers::<i32>(call),
            T::Long => self.parse_integers::<i64>(call),
            T::Float => parse(call, text::parse_float),
            T::Double => parse(call, text::parse_double),
            T::Decimal(to) => parse(call, |bytes| text::parse_decimal(bytes, to).map(Unscaled)),
            T::Date => parse(call, text::parse_date),
            T::Time(digits) => {
                parse(call, |bytes| Some(truncate_time(text::parse_time(bytes)?, digits)))
            }
            T::Timestamp => parse(call, |bytes| text::parse_timestamp(bytes, self.zone)),
            T::TimestampNtz => parse(call, text::parse_timestamp_ntz),
            T::YearMonthInterval(first, last) => {
                parse(call, |bytes| text::parse_year_month_interval(bytes, first, last).ok())
            }
            T::DayTimeInterval(first, last) => {
                parse(call, |bytes| text::parse_day_time_interval(bytes, first, last).ok())
            }
            T::CalendarInterval => parse(call, |bytes| {
                text::parse_calendar_interval(bytes).ok().map(CalendarInterval::pack)
            }),
            _ => Err(self.unplanned()),
        }
    }

    fn parse_integers<N: Native + Output + TryFrom<i64>>(self, call: Call) -> Result<Flat> {
        let legacy = self.mode == CastMode::Legacy;
        parse(call, |bytes| {
            let with_fraction = || legacy.then(|| text::parse_integer_part(bytes))?;
            N::try_from(text::parse_integer(bytes).or_else(with_fraction)?).ok()
        })
    }
}
