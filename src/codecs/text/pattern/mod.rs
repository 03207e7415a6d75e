//! Spark's datetime patterns, such as `yyyy-MM-dd HH:mm[:ss]`: Java's, in American English.

mod compile;
mod fixed;
mod legacy;
mod read;
mod write;

use firesteel_types::{Error, Result};
use fixed::FixedPattern;
use legacy::LegacyPattern;

/// A compiled pattern.
#[derive(Clone, Debug)]
pub struct DatetimePattern {
    tokens: Vec<Token>,
    /// How many of the first tokens are those of ISO 8601: 5 for a date, or 11 with its time.
    iso_tokens: usize,
    fixed: Option<FixedPattern>,
    /// Stands in the place of the tokens.
    legacy: Option<LegacyPattern>,
}

impl DatetimePattern {
    /// Compiles a pattern to parse with, which cannot hold weekdays or quarters.
    pub fn for_reading(pattern: &str) -> Result<Self> {
        let tokens = compile::tokens(pattern, true)?;
        Ok(Self { fixed: FixedPattern::of(&tokens), tokens, iso_tokens: 0, legacy: None })
    }

    pub fn for_writing(pattern: &str) -> Result<Self> {
        refuse_zone_names(pattern)?;
        let tokens = compile::tokens(pattern, false)?;
        Ok(Self {
            fixed: FixedPattern::of(&tokens),
            tokens,
            iso_tokens: iso_tokens(pattern),
            legacy: None,
        })
    }

    /// Compiles a pattern to parse with as Spark did before 3.0, in a file or in a function.
    pub fn legacy_for_reading<const FILES: bool>(pattern: &str) -> Result<Self> {
        let legacy = Some(LegacyPattern::compile(pattern, FILES)?);
        Ok(Self { tokens: Vec::new(), iso_tokens: 0, fixed: None, legacy })
    }

    pub fn legacy_for_writing<const FILES: bool>(pattern: &str) -> Result<Self> {
        refuse_zone_names(pattern)?;
        Self::legacy_for_reading::<FILES>(pattern)
    }
}

fn iso_tokens(pattern: &str) -> usize {
    let Some(rest) = pattern.strip_prefix("yyyy-MM-dd").filter(|rest| !rest.starts_with('d'))
    else {
        return 0;
    };
    let after_time = rest.strip_prefix(" HH:mm:ss").or(rest.strip_prefix("'T'HH:mm:ss"));
    if after_time.is_some_and(|rest| !rest.starts_with('s')) { 11 } else { 5 }
}

fn refuse_zone_names(pattern: &str) -> Result<()> {
    let mut unquoted = pattern.split('\'').step_by(2);
    if unquoted.any(|part| part.contains("zzzz") && !part.contains("zzzzz")) {
        return Err(Error::not_implemented("Writing a time zone's full name (zzzz)"));
    }
    Ok(())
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
