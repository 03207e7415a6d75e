//! Parsing by a pattern, strictly but in either case.

use std::ops::RangeInclusive;

use firesteel_types::recurse;

use super::compile::UNLIMITED;
use super::{DatetimePattern, Field, Number, Offset, Token};
use crate::text::calendar::{Date, time_of_day};
use crate::text::scanner::{Scanner, nanos_of};
use crate::text::{TimestampText, Zone};

/// Abbreviations that are not also zone ids, or that mean another zone as ids.
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("BST", "Europe/London"),
    ("CDT", "America/Chicago"),
    ("CEST", "Europe/Paris"),
    ("EDT", "America/New_York"),
    ("EST", "America/New_York"),
    ("MDT", "America/Denver"),
    ("MST", "America/Denver"),
    ("PDT", "America/Los_Angeles"),
];

impl DatetimePattern {
    /// Reads the whole of `text`. What the pattern leaves out is as at the start of 1970.
    #[inline]
    pub fn parse(&self, text: &[u8]) -> Option<TimestampText> {
        self.fixed.as_ref().and_then(|fixed| fixed.read(text)).or_else(|| self.parse_any(text))
    }

    fn parse_any(&self, text: &[u8]) -> Option<TimestampText> {
        if let Some(pattern) = &self.legacy {
            return pattern.parse(text);
        }
        let mut reading =
            Reading { scanner: Scanner(text), fields: Default::default(), zone: None };
        reading.read(&self.tokens).filter(|()| reading.scanner.is_done())?;
        Some(TimestampText {
            days: Some(reading.days()?),
            nanos: reading.nanos()?,
            zone: reading.zone,
        })
    }

    pub fn parse_date(&self, text: &[u8]) -> Option<i32> {
        self.parse(text)?.days
    }

    pub fn parse_timestamp(&self, text: &[u8], zone: &Zone) -> Option<i64> {
        match &self.legacy {
            None => self.parse(text)?.instant(zone),
            Some(pattern) => pattern.parse_timestamp(text, zone),
        }
    }

    pub fn parse_timestamp_ntz(&self, text: &[u8]) -> Option<i64> {
        self.parse(text)?.local()
    }
}

#[derive(Clone)]
struct Reading<'a> {
    scanner: Scanner<'a>,
    fields: [Option<i32>; Field::Nanosecond as usize + 1],
    zone: Option<Zone>,
}

impl Reading<'_> {
    fn read(&mut self, mut tokens: &[Token]) -> Option<()> {
        while let [token, rest @ ..] = tokens {
            tokens = rest;
            match *token {
                Token::Literal(byte) => self.scanner.eat_word([byte]).then_some(())?,
                Token::Number(number) => self.number(number)?,
                Token::Word(field, words) => {
                    let position = words.iter().position(|word| self.scanner.eat_word(word))?;
                    self.set(field, position as i32 + 1)?;
                }
                Token::Fraction(most) => {
                    let start = self.scanner.0;
                    self.scanner.number(1, most)?;
                    let digits = &start[..start.len() - self.scanner.0.len()];
                    self.set(Field::Nanosecond, nanos_of(digits) as i32)?;
                }
                Token::Offset(layout) => self.offset(layout, 2)?,
                Token::GmtOffset { full } => self.gmt_offset(if full { 2 } else { 1 })?,
                Token::ZoneId => self.zone_name(&[])?,
                Token::ZoneAbbreviation => self.zone_name(ABBREVIATIONS)?,
                Token::Optional(length) => {
                    let (section, before) = (tokens.split_off(..length)?, self.clone());
                    if recurse(|| self.read(section)).is_none() {
                        *self = before;
                    }
                }
            }
        }
        Some(())
    }

    /// A field may appear twice only with one value.
    fn set(&mut self, field: Field, value: i32) -> Option<()> {
        (*self.fields[field as usize].get_or_insert(value) == value).then_some(())
    }

    #[inline]
    fn number(&mut self, number: Number) -> Option<()> {
        let Number { field, least_digits: least, most_digits: mut most, reserved } = number;
        let plus = least >= 4 && self.scanner.eat(b'+');
        let minus = !plus && most == UNLIMITED && self.scanner.eat(b'-');
        if most > least {
            let available = Scanner(self.scanner.0).digits().len();
            most = available.saturating_sub(reserved).clamp(least, most);
        }
        // A year has a plus sign exactly when it is wider than its letters.
        if least >= 4 && !minus && plus != (most > least) {
            return None;
        }
        let value = i32::try_from(self.scanner.number(least, most)?).ok()?;
        self.set(field, if minus { -value } else { value })
    }

    fn offset(&mut self, layout: Offset, hour_digits: usize) -> Option<()> {
        let mut seconds = 0;
        if !(layout.zulu && self.scanner.eat_word("Z")) {
            let sign =
                if self.scanner.eat(b'+') { 1 } else { self.scanner.eat(b'-').then_some(-1)? };
            seconds = sign * self.scanner.number(hour_digits, 2)? * 3600;
            for (part, unit) in [(2, 60), (3, 1)].into_iter().take(layout.most_parts - 1) {
                let mut ahead = self.scanner;
                let count = (!layout.colons || ahead.eat(b':')).then(|| ahead.number(2, 2));
                match count.flatten().filter(|&count| count < 60) {
                    Some(count) => (self.scanner, seconds) = (ahead, seconds + sign * count * unit),
                    None if part <= layout.least_parts => return None,
                    None => break,
                }
            }
        }
        self.zone = Some(Zone::Fixed(seconds as i32));
        (seconds.abs() <= 18 * 3600).then_some(())
    }

    fn gmt_offset(&mut self, width: usize) -> Option<()> {
        self.scanner.eat_word("GMT").then_some(())?;
        self.zone = Some(Zone::UTC);
        if !matches!(self.scanner.0, [b'+' | b'-', ..]) {
            return Some(());
        }
        self.offset(Offset { zulu: false, colons: true, least_parts: width, most_parts: 3 }, width)
    }

    fn zone_name(&mut self, abbreviations: &[(&str, &str)]) -> Option<()> {
        let name =
            self.scanner.take_while(|byte| byte.is_ascii_alphanumeric() || b"/_+-:".contains(byte));
        let known = abbreviations.iter().find(|(short, _)| short.as_bytes() == name);
        self.zone = Some(Zone::find(known.map_or(name, |(_, id)| id.as_bytes()))?);
        Some(())
    }

    fn get(&self, field: Field) -> Option<i32> {
        self.fields[field as usize]
    }

    /// Sets `to` from the field `from`, if that was read.
    fn derive(
        &mut self,
        from: Field,
        allowed: RangeInclusive<i32>,
        to: Field,
        convert: impl Fn(i32) -> i32,
    ) -> Option<()> {
        let Some(value) = self.get(from) else { return Some(()) };
        allowed.contains(&value).then(|| self.set(to, convert(value)))?
    }

    fn days(&mut self) -> Option<i32> {
        let before_christ = self.get(Field::Era) == Some(1);
        let in_era = |year| if before_christ { 1 - year } else { year };
        self.derive(Field::YearOfEra, 1..=i32::MAX, Field::Year, in_era)?;
        self.derive(Field::YearOfCentury, 0..=99, Field::Year, |year| in_era(2000 + year))?;
        let first = Date { year: self.get(Field::Year).unwrap_or(1970), month: 1, day: 1 };
        if let Some(ordinal) = self.get(Field::DayOfYear) {
            let date = Date::of(first.days()?.checked_add(ordinal.checked_sub(1)?)?);
            (date.year == first.year).then(|| self.set(Field::Month, date.month))??;
            self.set(Field::Day, date.day)?;
        }
        let [month, day] = [Field::Month, Field::Day].map(|field| self.get(field).unwrap_or(1));
        Date { month, day, ..first }.days()
    }

    fn nanos(&mut self) -> Option<i64> {
        self.derive(Field::HourFromOne, 1..=24, Field::Hour, |hour| hour % 24)?;
        self.derive(Field::HourOfHalfDayFromOne, 1..=12, Field::HourOfHalfDay, |hour| hour % 12)?;
        self.derive(Field::Hour, 0..=23, Field::HalfDay, |hour| hour / 12 + 1)?;
        self.derive(Field::Hour, 0..=23, Field::HourOfHalfDay, |hour| hour % 12)?;
        let value = |field| i64::from(self.get(field).unwrap_or(0));
        let hour = Some(value(Field::HourOfHalfDay)).filter(|hour| (0..12).contains(hour))?;
        let hour = hour + if value(Field::HalfDay) == 2 { 12 } else { 0 };
        time_of_day(hour, value(Field::Minute), value(Field::Second), value(Field::Nanosecond))
    }
}
