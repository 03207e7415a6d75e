//! Numbers, dates, timestamps and intervals as the doubles that Spark summarizes them by.

use std::sync::Arc;

use firesteel_codecs::text::Zone;
use firesteel_types::{DataType as T, Result};
use firesteel_vector::{Flat, Vector};

use crate::cast::Cast;
use crate::{CallSite, CastMode};

/// The type of the values.
pub(super) struct Scale(pub T);

impl Scale {
    /// That of the first argument.
    pub fn of(site: &CallSite) -> Result<Self> {
        Ok(Self(match site.data_type(0) {
            time @ (T::Date | T::Timestamp | T::TimestampNtz | T::Time(_)) => time.clone(),
            interval @ (T::YearMonthInterval(..) | T::DayTimeInterval(..)) => interval.clone(),
            _ => site.numeric(0)?,
        }))
    }

    /// The type of number that stores the values.
    fn number(&self) -> &T {
        match &self.0 {
            T::Date | T::YearMonthInterval(..) => &T::Integer,
            number if number.is_numeric() => number,
            _ => &T::Long,
        }
    }

    pub fn doubles(&self, values: &Vector) -> Result<Arc<Flat>> {
        Ok(match self.number() {
            T::Double => values.flatten(),
            number => cast(number, &T::Double, &values.flatten())?.into(),
        })
    }

    pub fn values(&self, doubles: Flat) -> Result<Flat> {
        match self.number() {
            T::Double => Ok(doubles),
            number => cast(&T::Double, number, &doubles),
        }
    }
}

fn cast(from: &T, to: &T, values: &Flat) -> Result<Flat> {
    Cast { from, to, mode: CastMode::Legacy, zone: &Zone::UTC }.apply(values)
}
