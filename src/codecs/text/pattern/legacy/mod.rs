//! Patterns as Java's `SimpleDateFormat` has them, for `spark.sql.legacy.timeParserPolicy`.
//!
//! Numbers may have any width, text may trail, `S` counts milliseconds, `u` is the day of the week,
//! and weeks start on Sunday with the first that has a day of the month or year.

mod read;
mod write;

use firesteel_types::Result;

use super::compile::unrecognized;
use crate::text::calendar::{Date, weekday};

#[derive(Clone, Debug)]
pub(super) struct LegacyPattern {
    pieces: Vec<Piece>,
    /// Spark's formats of files roll a field that is out of range over into the next, and take
    /// the letters `S` as the digits of a fraction.
    for_files: bool,
}

#[derive(Clone, Copy, Debug)]
enum Piece {
    Literal(u8),
    /// A letter, and how often it is repeated.
    Run(u8, usize),
}

impl LegacyPattern {
    pub fn compile(pattern: &str, for_files: bool) -> Result<Self> {
        let (mut pieces, mut quoted, mut rest) = (Vec::new(), false, pattern.as_bytes());
        while let [first, ..] = *rest {
            let mut length = 1;
            match first {
                b'\'' if rest.starts_with(b"''") => {
                    pieces.push(Piece::Literal(first));
                    length = 2;
                }
                b'\'' => quoted = !quoted,
                letter if letter.is_ascii_alphabetic() && !quoted => {
                    length = rest.iter().take_while(|&&next| next == letter).count();
                    if !b"GyYMLwWDdFEuaHkKhmsSzZX".contains(&letter) || letter == b'X' && length > 3
                    {
                        let run = char::from(letter).to_string().repeat(length);
                        return Err(unrecognized(pattern, &format!("'{run}' means nothing.")));
                    }
                    pieces.push(Piece::Run(if letter == b'L' { b'M' } else { letter }, length));
                }
                other => pieces.push(Piece::Literal(other)),
            }
            rest = &rest[length..];
        }
        if quoted {
            return Err(unrecognized(pattern, "A quote is not closed."));
        }
        Ok(Self { pieces, for_files })
    }
}

/// The Sunday that starts a day's week.
fn week_start(days: i32) -> i32 {
    days.saturating_sub((weekday(days) + 1) % 7)
}

/// The number that a letter stands for on a day, at a millisecond of it.
fn value_of(letter: u8, days: i32, date: Date, millis: i64) -> i32 {
    let (seconds, saturday) = ((millis / 1000) as i32, || week_start(days).saturating_add(6));
    let hour = seconds / 3600;
    match letter {
        b'G' => (date.year > 0).into(),
        b'y' if date.year > 0 => date.year,
        b'y' => 1 - date.year,
        b'Y' => Date::of(saturday()).year,
        b'M' => date.month,
        b'w' => (Date::of(saturday()).day_of_year() + 6) / 7,
        b'W' => (date.day + (saturday() - days) + 6) / 7,
        b'D' => date.day_of_year(),
        b'd' => date.day,
        b'F' => (date.day + 6) / 7,
        b'E' | b'u' => weekday(days) + 1,
        b'a' => hour / 12,
        b'H' => hour,
        b'k' => (hour + 23) % 24 + 1,
        b'K' => hour % 12,
        b'h' => (hour + 11) % 12 + 1,
        b'm' => seconds / 60 % 60,
        b's' => seconds % 60,
        _ => (millis % 1000) as i32,
    }
}
