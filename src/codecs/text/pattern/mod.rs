//! Spark's datetime patterns, such as `yyyy-MM-dd HH:mm[:ss]`: Java's, in American English.

mod compile;
mod read;
mod write;

use firesteel_types::Result;

/// A compiled pattern.
#[derive(Clone, Debug)]
pub struct DatetimePattern {
    tokens: Vec<Token>,
}

impl DatetimePattern {
    /// Compiles a pattern to parse with, which cannot hold weekdays or quarters.
    pub fn for_reading(pattern: &str) -> Result<Self> {
        Ok(Self { tokens: compile::tokens(pattern, true)? })
    }

    pub fn for_writing(pattern: &str) -> Result<Self> {
        Ok(Self { tokens: compile::tokens(pattern, false)? })
    }
}

#[derive(Clone, Copy, Debug)]
enum Token {
    Literal(u8),
    Number(Number),
    /// A word for each of a field's values, from one.
    Word(Field, &'static [&'static str]),
    /// This many digits of the fraction of a second.
    Fraction(usize),
    Offset(Offset),
    /// `GMT+8`, or in full `GMT+08:00`.
    GmtOffset {
        full: bool,
    },
    ZoneId,
    ZoneAbbreviation,
    /// This many of the tokens that follow may be absent together.
    Optional(usize),
}

#[derive(Clone, Copy, Debug)]
struct Number {
    field: Field,
    least_digits: usize,
    most_digits: usize,
    /// The digits to leave for the numbers of fixed width that follow directly, as in `yyyyMMdd`.
    reserved: usize,
}

#[derive(Clone, Copy, Debug)]
struct Offset {
    /// Whether no offset is written `Z`.
    zulu: bool,
    colons: bool,
    /// How many of hours, minutes and seconds are always there.
    least_parts: usize,
    most_parts: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
    /// One before Christ, and two since.
    Era,
    Year,
    YearOfEra,
    /// The last two digits, which are read as a year from 2000 to 2099.
    YearOfCentury,
    Quarter,
    Month,
    Day,
    DayOfYear,
    /// Monday is one.
    Weekday,
    /// The day of weeks that start on the first of the month.
    DayOfAlignedWeek,
    /// One before noon, and two from then on.
    HalfDay,
    Hour,
    HourFromOne,
    HourOfHalfDay,
    HourOfHalfDayFromOne,
    Minute,
    Second,
    Nanosecond,
}
