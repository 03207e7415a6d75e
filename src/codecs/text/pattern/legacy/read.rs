//! Parsing by a legacy pattern. Where fields say different things, the last to be read decides.

use super::{LegacyPattern, Piece, value_of, week_start};
use crate::text::calendar::{
    self, Date, MICROS_PER_DAY, MONTH_ABBREVIATIONS, MONTHS, NANOS_PER_MICRO,
    WEEKDAY_ABBREVIATIONS, WEEKDAYS, add_months, weekday,
};
use crate::text::scanner::Scanner;
use crate::text::{TimestampText, Zone};

/// Names of time zones, each with its offset in minutes. Longer names come before their prefixes.
const ZONES: &[(i32, &[&str])] = &[
    (-600, &["HST", "Hawaii Standard Time"]),
    (-540, &["AKST", "Alaska Standard Time"]),
    (-480, &["PST", "AKDT", "Pacific Standard Time", "Alaska Daylight Time"]),
    (-420, &["MST", "PDT", "Mountain Standard Time", "Pacific Daylight Time"]),
    (-360, &["CST", "MDT", "Central Standard Time", "Mountain Daylight Time"]),
    (-300, &["EST", "CDT", "Eastern Standard Time", "Central Daylight Time"]),
    (-240, &["AST", "EDT", "Atlantic Standard Time", "Eastern Daylight Time"]),
    (-180, &["ADT", "BRT", "Atlantic Daylight Time"]),
    (0, &["UTC", "WET", "Coordinated Universal Time", "Greenwich Mean Time"]),
    (60, &["CET", "BST", "WEST", "Central European Standard Time", "British Summer Time"]),
    (120, &["CEST", "EET", "IST", "SAST", "Central European Summer Time"]),
    (180, &["EEST", "MSK"]),
    (330, &["India Standard Time"]),
    (480, &["HKT", "SGT", "AWST", "China Standard Time"]),
    (540, &["JST", "KST", "Japan Standard Time"]),
    (600, &["AEST"]),
    (660, &["AEDT"]),
    (720, &["NZST"]),
    (780, &["NZDT"]),
];

struct Reading<'a> {
    scanner: Scanner<'a>,
    /// For each letter from `A`, its value and when it was read, counted from one.
    fields: [(i32, u8); 58],
    read: u8,
    zone: Option<Zone>,
    /// Whether the year had two digits, and so lies within 80 years before and 20 after today.
    has_short_year: bool,
}

impl LegacyPattern {
    pub fn parse(&self, text: &[u8]) -> Option<TimestampText> {
        let mut reading = Reading {
            scanner: Scanner(text),
            fields: [(0, 0); _],
            read: 0,
            zone: None,
            has_short_year: false,
        };
        let mut micros_per_unit = 1000.0;
        for (position, piece) in self.pieces.iter().enumerate() {
            match *piece {
                Piece::Literal(byte) => reading.scanner.eat(byte).then_some(())?,
                Piece::Run(letter, count) => {
                    let abuts = matches!(self.pieces.get(position + 1), Some(&Piece::Run(next, count)) if is_number(next, count));
                    reading.field(letter, count, abuts, self.for_files)?;
                    if letter == b'S' && self.for_files {
                        micros_per_unit = 1e6 / 10_f64.powi(count as i32);
                    }
                }
            }
        }
        if reading.scanner.0.len() == text.len() {
            return None;
        }
        let fraction = (f64::from(reading.value(b'S', 0)) * micros_per_unit) as i64;
        let micros = reading.seconds() * 1_000_000 + fraction;
        let carry = i32::try_from(micros.div_euclid(MICROS_PER_DAY)).ok()?;
        let (days, micros) =
            (reading.days()?.checked_add(carry)?, micros.rem_euclid(MICROS_PER_DAY));
        (self.for_files || reading.agrees(days, micros / 1000)).then(|| TimestampText {
            days: Some(days),
            nanos: micros * NANOS_PER_MICRO,
            zone: reading.zone,
        })
    }

    /// A time that clocks show twice is the later one, and one that they skip is refused.
    pub fn parse_timestamp(&self, text: &[u8], zone: &Zone) -> Option<i64> {
        let parts = self.parse(text)?;
        let (zone, days) = (parts.zone.as_ref().unwrap_or(zone), parts.days?);
        let micros = parts.nanos / NANOS_PER_MICRO;
        let later = zone.instant(days, micros)?.saturating_add(MICROS_PER_DAY);
        let instant = zone.instant_preferring(days, micros, Some(later))?;
        (self.for_files || zone.wall_clock(instant) == (days, micros)).then_some(instant)
    }
}

fn is_number(letter: u8, count: usize) -> bool {
    !matches!((letter, count), (b'G' | b'E' | b'a' | b'z' | b'Z' | b'X', _) | (b'M', 3..))
}

impl Reading<'_> {
    /// A number that `abuts` another has only as many digits as it has letters.
    fn field(&mut self, mut letter: u8, count: usize, abuts: bool, lenient: bool) -> Option<()> {
        let blanks = self.scanner.take_while(|byte| matches!(byte, b' ' | b'\t')).len();
        let mut value = match letter {
            b'z' | b'Z' | b'X' => {
                self.zone = Some(Zone::Fixed(60 * self.offset(letter, count)?));
                return Some(());
            }
            b'G' => self.word(&[&["BC", "AD"]])?,
            b'a' => self.word(&[&["AM", "PM"]])?,
            b'E' => self.word(&[WEEKDAYS, WEEKDAY_ABBREVIATIONS])? + 1,
            b'M' if count >= 3 => self.word(&[MONTHS, MONTH_ABBREVIATIONS])? + 1,
            _ => {
                let (start, minus) = (self.scanner.0.len(), self.scanner.eat(b'-'));
                let most = if abuts { count.checked_sub(blanks + usize::from(minus))? } else { 18 };
                let value = i32::try_from(self.scanner.number(1, most.min(18))?).ok()?;
                if matches!(letter, b'y' | b'Y') {
                    self.has_short_year = count <= 2 && !minus && start - self.scanner.0.len() == 2;
                }
                if minus { -value } else { value }
            }
        };
        if let Some((from_zero, hours)) = [(b'k', (b'H', 24)), (b'h', (b'K', 12))]
            .into_iter()
            .find_map(|(from_one, other)| (from_one == letter).then_some(other))
        {
            (lenient || (1..=hours).contains(&value)).then_some(())?;
            (letter, value) = (from_zero, if value == hours { 0 } else { value });
        }
        self.read = self.read.saturating_add(1);
        self.fields[usize::from(if letter == b'E' { b'u' } else { letter } - b'A')] =
            (value, self.read);
        Some(())
    }

    fn word(&mut self, lists: &[&[&str]]) -> Option<i32> {
        let mut position =
            |words: &&[&str]| words.iter().position(|word| self.scanner.eat_word(word));
        lists.iter().find_map(&mut position).map(|position| position as i32)
    }

    /// In minutes.
    fn offset(&mut self, letter: u8, count: usize) -> Option<i32> {
        let scanner = &mut self.scanner;
        let (is_iso, after_gmt) = (letter == b'X', letter != b'X' && scanner.eat_word("GMT"));
        let sign = match () {
            () if scanner.eat(b'+') => 1,
            () if scanner.eat(b'-') => -1,
            () if is_iso => return scanner.eat(b'Z').then_some(0),
            () if after_gmt => return Some(0),
            () => {
                let named =
                    ZONES.iter().find(|(_, names)| names.iter().any(|name| scanner.eat_word(name)));
                return named.map(|&(minutes, _)| minutes);
            }
        };
        let hours = scanner.number(if after_gmt { 1 } else { 2 }, 2)?;
        (!(after_gmt || is_iso && count == 3) || scanner.eat(b':')).then_some(())?;
        let minutes = if is_iso && count == 1 { 0 } else { scanner.number(2, 2)? };
        (hours < 24 && minutes < 60).then_some(sign * (hours * 60 + minutes) as i32)
    }

    /// When a letter's field was read, or zero.
    fn turn(&self, letter: u8) -> u8 {
        self.fields[usize::from(letter - b'A')].1
    }

    fn value(&self, letter: u8, default: i32) -> i32 {
        if self.turn(letter) == 0 { default } else { self.fields[usize::from(letter - b'A')].0 }
    }

    /// When the later of two fields was read, or zero unless both were.
    fn turn_of_both(&self, first: u8, second: u8) -> u8 {
        let (first, second) = (self.turn(first), self.turn(second));
        if first == 0 || second == 0 { 0 } else { first.max(second) }
    }

    fn has_week_year(&self) -> bool {
        self.turn(b'Y') > self.turn(b'y')
    }

    fn seconds(&self) -> i64 {
        let value = |letter| i64::from(self.value(letter, 0));
        let by_halves = self.turn(b'H') == 0 || self.turn_of_both(b'K', b'a') > self.turn(b'H');
        let hour = if by_halves { value(b'K') + 12 * value(b'a') } else { value(b'H') };
        (hour * 60 + value(b'm')) * 60 + value(b's')
    }

    /// Also makes a short year whole.
    fn days(&mut self) -> Option<i32> {
        if self.has_short_year {
            let earliest = add_months((calendar::now() / MICROS_PER_DAY) as i32, -80 * 12)?;
            let (first, letter) =
                (Date::of(earliest).year, if self.has_week_year() { b'Y' } else { b'y' });
            let field = usize::from(letter - b'A');
            self.fields[field].0 = first + (self.fields[field].0 - first).rem_euclid(100);
            if self.fields[field].0 == first && self.day_by_fields()? < earliest {
                self.fields[field].0 += 100;
            }
        }
        self.day_by_fields()
    }

    fn day_by_fields(&self) -> Option<i32> {
        let year = self.value(if self.has_week_year() { b'Y' } else { b'y' }, 1970);
        let year = if self.value(b'G', 1) == 0 { 1_i32.checked_sub(year)? } else { year };
        let new_year = Date { year, month: 1, day: 1 }.days()?;
        let month = || add_months(new_year, self.value(b'M', 1).checked_sub(1)?);
        let nth = |first: i32, letter, length: i32| {
            first.checked_add(self.value(letter, 1).checked_sub(1)?.checked_mul(length)?)
        };
        let day_of_week = self.value(b'u', 7).rem_euclid(7);
        let in_week =
            |first: i32, letter| nth(week_start(first).checked_add(day_of_week)?, letter, 7);

        let mut ways = [b'd', b'D'].map(|letter| (self.turn(letter), letter)).to_vec();
        ways.extend(b"WFw".iter().map(|&letter| (self.turn_of_both(letter, b'u'), letter)));
        if ways.iter().all(|&(turn, _)| turn == 0) {
            ways.extend(b"WFw".iter().map(|&letter| (self.turn(letter), letter)));
            ways.push((self.turn(b'u'), b'F'));
        }
        let last =
            ways.into_iter().rev().max_by_key(|&(turn, letter)| (turn, self.turn(letter)))?;
        match last {
            _ if self.has_week_year() => in_week(new_year, b'w'),
            (0, _) | (_, b'd') => nth(month()?, b'd', 1),
            (_, b'D') => nth(new_year, b'D', 1),
            (_, b'W') => in_week(month()?, b'W'),
            (_, b'w') => in_week(new_year, b'w'),
            _ => {
                let first = month()?;
                nth(first.checked_add((day_of_week - weekday(first) - 1).rem_euclid(7))?, b'F', 7)
            }
        }
    }

    /// Whether the fields that were read are those of this moment, so that none was out of range.
    fn agrees(&self, days: i32, millis: i64) -> bool {
        let letters: &[u8] = if self.has_week_year() { b"YwuaHKmsS" } else { b"GyMwWDdFuaHKmsS" };
        let date = Date::of(days);
        let mut given = letters.iter().filter(|&&letter| self.turn(letter) > 0);
        given.all(|&letter| self.value(letter, 0) == value_of(letter, days, date, millis))
    }
}
