//! Formatting by a legacy pattern.

use super::super::write::write_zone;
use super::super::{Offset, Token};
use super::{LegacyPattern, Piece, value_of};
use crate::text::Zone;
use crate::text::calendar::{Date, MONTH_ABBREVIATIONS, MONTHS, WEEKDAY_ABBREVIATIONS, WEEKDAYS};
use crate::text::integer::write_padded;

impl LegacyPattern {
    pub fn write(&self, days: i32, nanos: i64, instant: Option<(&Zone, i64)>, out: &mut Vec<u8>) {
        let date = Date::of(days);
        for piece in &self.pieces {
            let (letter, count) = match *piece {
                Piece::Literal(byte) => {
                    out.push(byte);
                    continue;
                }
                Piece::Run(letter, count) => (letter, count),
            };
            let value = value_of(letter, days, date, nanos / 1_000_000);
            let mut word =
                |words: &[&str], first| out.extend(words[(value - first) as usize].bytes());
            match (letter, count) {
                (b'G', _) => word(&["BC", "AD"], 0),
                (b'a', _) => word(&["AM", "PM"], 0),
                (b'M', 3) => word(MONTH_ABBREVIATIONS, 1),
                (b'M', 4..) => word(MONTHS, 1),
                (b'E', ..4) => word(WEEKDAY_ABBREVIATIONS, 1),
                (b'E', _) => word(WEEKDAYS, 1),
                (b'z' | b'Z' | b'X', _) => {
                    if let Some((zone, instant)) = instant {
                        write_zone(zone_token(letter, count), zone, instant, out);
                    }
                }
                (b'S', _) if self.for_files => {
                    let digits = count.min(6);
                    write_padded(
                        nanos as u64 % 1_000_000_000 / 10_u64.pow(9 - digits as u32),
                        digits,
                        out,
                    );
                    out.resize(out.len() + count - digits, b'0');
                }
                _ => {
                    let is_short_year = count == 2 && matches!(letter, b'y' | b'Y');
                    let value = if is_short_year { value % 100 } else { value };
                    out.extend((value < 0).then_some(b'-'));
                    let digits = value.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1;
                    out.resize(out.len() + count.saturating_sub(digits), b'0');
                    write_padded(value.unsigned_abs().into(), 1, out);
                }
            }
        }
    }
}

fn zone_token(letter: u8, count: usize) -> Token {
    let (zulu, parts) = (letter == b'X', if (letter, count) == (b'X', 1) { 1 } else { 2 });
    let offset = Offset { zulu, colons: zulu && count == 3, least_parts: parts, most_parts: parts };
    if letter == b'z' { Token::ZoneAbbreviation } else { Token::Offset(offset) }
}
