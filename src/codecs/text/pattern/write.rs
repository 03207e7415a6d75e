//! Formatting by a pattern.

use super::{DatetimePattern, Field, Offset, Token};
use crate::text::Zone;
use crate::text::calendar::{Date, NANOS_PER_MICRO, NANOS_PER_SECOND, weekday};
use crate::text::datetime::{write_clock, write_date};
use crate::text::integer::write_padded;

const FULL_OFFSET: Offset = Offset { zulu: false, colons: true, least_parts: 2, most_parts: 3 };

impl DatetimePattern {
    pub fn write_date(&self, days: i32, out: &mut Vec<u8>) {
        // From the year 1 on, the year of the era is the year.
        if self.iso_tokens == self.tokens.len() && self.iso_tokens == 5 && days >= -719_162 {
            return write_date(days, out);
        }
        self.write(days, 0, None, out);
    }

    pub fn write_time(&self, nanos: i64, out: &mut Vec<u8>) {
        self.write(0, nanos, None, out);
    }

    pub fn write_timestamp(&self, instant: i64, zone: &Zone, out: &mut Vec<u8>) {
        let (days, micros) = zone.wall_clock(instant);
        self.write(days, micros * NANOS_PER_MICRO, Some((zone, instant)), out);
    }

    pub fn write_timestamp_ntz(&self, local: i64, out: &mut Vec<u8>) {
        let (days, micros) = Zone::UTC.wall_clock(local);
        self.write(days, micros * NANOS_PER_MICRO, None, out);
    }

    /// Without an instant, nothing is written for the zone or the offset.
    fn write(&self, days: i32, nanos: i64, instant: Option<(&Zone, i64)>, out: &mut Vec<u8>) {
        if let Some(pattern) = &self.legacy {
            return pattern.write(days, nanos, instant, out);
        }
        let date = Date::of(days);
        if let (Some(fixed), 1..=9999) = (&self.fixed, date.year) {
            return fixed.write(date, nanos, out);
        }
        let value_of = |field| value_of(field, date, days, nanos);
        let mut tokens = &*self.tokens;
        // Most patterns begin as ISO 8601 does, which is written without stepping through it.
        if self.iso_tokens > 0 && date.year > 0 {
            write_date(days, out);
            if let (Some(&Token::Literal(joint)), 11) = (tokens.get(5), self.iso_tokens) {
                out.push(joint);
                write_clock(nanos, out);
            }
            tokens = &tokens[self.iso_tokens..];
        }
        for token in tokens {
            match (*token, instant) {
                (Token::Literal(byte), _) => out.push(byte),
                (Token::Number(number), _) => {
                    let (value, width) = (value_of(number.field), number.least_digits);
                    if value < 0 {
                        out.push(b'-');
                    } else if width >= 4 && value >= 10_i32.pow(width as u32) {
                        out.push(b'+');
                    }
                    write_padded(value.unsigned_abs().into(), width, out);
                }
                (Token::Word(field, words), _) => {
                    out.extend_from_slice(words[value_of(field) as usize - 1].as_bytes());
                }
                (Token::Fraction(digits), _) => {
                    write_padded(value_of(Field::Nanosecond) as u64, 9, out);
                    out.truncate(out.len() - (9 - digits));
                }
                (Token::Optional(_), _) | (_, None) => {}
                (token, Some((zone, instant))) => write_zone(token, zone, instant, out),
            }
        }
    }
}

#[inline]
fn value_of(field: Field, date: Date, days: i32, nanos: i64) -> i32 {
    let seconds = (nanos / NANOS_PER_SECOND) as i32;
    let hour = seconds / 3600;
    match field {
        Field::Era => 1 + i32::from(date.year > 0),
        Field::YearOfEra if date.year <= 0 => 1 - date.year,
        Field::Year | Field::YearOfEra => date.year,
        Field::YearOfCentury => date.year.abs() % 100,
        Field::Quarter => date.quarter(),
        Field::Month => date.month,
        Field::Day => date.day,
        Field::DayOfYear => date.day_of_year(),
        Field::Weekday => weekday(days) + 1,
        Field::DayOfAlignedWeek => (date.day - 1) % 7 + 1,
        Field::HalfDay => hour / 12 + 1,
        Field::Hour => hour,
        Field::HourFromOne => (hour + 23) % 24 + 1,
        Field::HourOfHalfDay => hour % 12,
        Field::HourOfHalfDayFromOne => (hour + 11) % 12 + 1,
        Field::Minute => seconds / 60 % 60,
        Field::Second => seconds % 60,
        Field::Nanosecond => (nanos % NANOS_PER_SECOND) as i32,
    }
}

pub(super) fn write_zone(token: Token, zone: &Zone, instant: i64, out: &mut Vec<u8>) {
    let seconds = zone.offset_at(instant);
    match (token, zone) {
        (Token::Offset(layout), _) => write_offset(seconds, layout, 2, out),
        (Token::GmtOffset { full }, _) => {
            out.extend_from_slice(b"GMT");
            if seconds != 0 {
                let width = if full { 2 } else { 1 };
                write_offset(seconds, Offset { least_parts: width, ..FULL_OFFSET }, width, out);
            }
        }
        (_, Zone::Fixed(0)) => out.extend_from_slice(b"UTC"),
        (_, Zone::Fixed(_)) => write_offset(seconds, FULL_OFFSET, 2, out),
        (Token::ZoneId, Zone::Region(region)) => {
            out.extend_from_slice(region.iana_name().unwrap_or_default().as_bytes());
        }
        (_, Zone::Region(region)) => crate::text::zone::write_abbreviation(region, instant, out),
    }
}

fn write_offset(seconds: i32, layout: Offset, hour_width: usize, out: &mut Vec<u8>) {
    if seconds == 0 && layout.zulu {
        return out.push(b'Z');
    }
    out.push(if seconds < 0 { b'-' } else { b'+' });
    let total = u64::from(seconds.unsigned_abs());
    let parts = &[total / 3600, total / 60 % 60, total % 60][..layout.most_parts];
    let needed = parts.iter().rposition(|&part| part != 0).map_or(0, |last| last + 1);
    write_padded(parts[0], hour_width, out);
    for &part in &parts[1..needed.max(layout.least_parts)] {
        out.extend(layout.colons.then_some(b':'));
        write_padded(part, 2, out);
    }
}
