//! Casts among dates, times and timestamps, and among intervals.

use firesteel_codecs::text::calendar::{NANOS_PER_MICRO, now};
use firesteel_codecs::text::{Zone, micros_per};
use firesteel_types::{DataType, Result};
use firesteel_vector::Flat;

use DataType as T;

use super::Cast;
use crate::adapters::Call;

/// Keeps `digits` places of the fraction of a second.
pub(super) fn truncate_time(nanos: i64, digits: u8) -> i64 {
    nanos - nanos % 10_i64.pow(9_u32.saturating_sub(digits.into()))
}

impl Cast<'_> {
    pub(super) fn convert_datetimes(self, call: Call) -> Result<Flat> {
        let zone_of = |side| if side == &T::Timestamp { self.zone } else { &Zone::UTC };
        let (source, target) = (zone_of(self.from), zone_of(self.to));
        match (self.from, self.to) {
            (T::Date, _) => call.map(|days| target.instant(days, 0)),
            (_, T::Date) => call.map_numbers(|micros| source.wall_clock(micros).0),
            (T::Time(_), T::Time(digits)) => {
                call.map_numbers(|nanos| truncate_time(nanos, *digits))
            }
            (_, T::Time(digits)) => call.map_numbers(|micros| {
                truncate_time(source.wall_clock(micros).1 * NANOS_PER_MICRO, *digits)
            }),
            (T::Time(_), _) => {
                let (today, _) = self.zone.wall_clock(now());
                call.map(|nanos: i64| target.instant(today, nanos / NANOS_PER_MICRO))
            }
            _ if matches!(self.zone, Zone::Fixed(0)) => Ok(call.flat(0).clone()),
            (T::Timestamp, _) => call.map(|instant| self.zone.to_local(instant)),
            _ => call.map(|local| self.zone.to_instant(local)),
        }
    }

    /// Drops what is finer than the target's last field, which is coarser than the source's.
    pub(super) fn truncate_intervals(self, call: Call) -> Result<Flat> {
        match self.to {
            T::DayTimeInterval(_, last) => {
                let unit = micros_per(*last);
                call.map_numbers(|micros: i64| micros - micros % unit)
            }
            _ => call.map_numbers(|months: i32| months - months % 12),
        }
    }
}
