//! The units of time that functions take by name.

use firesteel_codecs::text::calendar::{MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND};
use firesteel_types::Result;

use super::conditions::INVALID_UNIT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Months(i32),
    Days(i32),
    Micros(i64),
}

impl Unit {
    pub fn find(name: &str) -> Option<Self> {
        Some(match name.to_ascii_uppercase().as_str() {
            "YEAR" => Self::Months(12),
            "QUARTER" => Self::Months(3),
            "MONTH" => Self::Months(1),
            "WEEK" => Self::Days(7),
            "DAY" => Self::Days(1),
            "HOUR" => Self::Micros(MICROS_PER_HOUR),
            "MINUTE" => Self::Micros(MICROS_PER_MINUTE),
            "SECOND" => Self::Micros(MICROS_PER_SECOND),
            "MILLISECOND" => Self::Micros(1000),
            "MICROSECOND" => Self::Micros(1),
            _ => return None,
        })
    }

    /// The unit of `timestampadd` or `timestampdiff`.
    pub fn parse(name: &str) -> Result<Self> {
        let day_of_year = || name.eq_ignore_ascii_case("DAYOFYEAR").then_some(Self::Days(1));
        Self::find(name).or_else(day_of_year).ok_or_else(|| {
            let message = format!("'{name}' is not a unit from YEAR to MICROSECOND.");
            INVALID_UNIT.error(message).with("parameter", "`unit`").with("invalidValue", name)
        })
    }

    /// The months, days and microseconds in `count` of this unit.
    pub fn times(self, count: i64) -> Option<(i32, i32, i64)> {
        let narrow = |size: i32| i32::try_from(count.checked_mul(size.into())?).ok();
        Some(match self {
            Self::Months(size) => (narrow(size)?, 0, 0),
            Self::Days(size) => (0, narrow(size)?, 0),
            Self::Micros(size) => (0, 0, count.checked_mul(size)?),
        })
    }
}
