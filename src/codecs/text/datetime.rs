//! Dates, times and timestamps in the forms that casts read and write.

use super::calendar::{self, Date, NANOS_PER_MICRO, NANOS_PER_SECOND, time_of_day};
use super::digits::{three_pairs, write_three_pairs};
use super::integer::{write_fraction, write_padded};
use super::scanner::{Scanner, nanos_of, trim};
use super::zone::Zone;

/// Reads `[+-]yyyy[-m[-d]]`. Whatever follows a whole date after a space or a `T` is ignored.
#[inline]
pub fn parse_date(text: &[u8]) -> Option<i32> {
    let mut scanner = Scanner(trim(text));
    let days = scan_date(&mut scanner, 7)?;
    matches!(scanner.0, [] | [b' ' | b'T', ..]).then_some(days)
}

/// Reads exactly `yyyy-mm-dd`.
#[inline(always)]
pub(crate) fn parse_iso_date(text: &[u8; 10]) -> Option<i32> {
    let [millennium @ b'0'..=b'9', century @ b'0'..=b'9', pairs @ ..] = *text else { return None };
    let [year, month, day] = three_pairs(pairs, b'-')?;
    let centuries = i32::from(millennium - b'0') * 10 + i32::from(century - b'0');
    Date { year: centuries * 100 + i32::from(year), month: month.into(), day: day.into() }.days()
}

/// Takes a whole date, or the start of one that ends the text.
#[inline(always)]
fn scan_date(scanner: &mut Scanner, year_digits: usize) -> Option<i32> {
    if let Some((date, rest)) = scanner.0.split_first_chunk()
        && let Some(days) = parse_iso_date(date)
    {
        scanner.0 = rest;
        return Some(days);
    }
    scan_irregular_date(scanner, year_digits)
}

fn scan_irregular_date(scanner: &mut Scanner, year_digits: usize) -> Option<i32> {
    let negative = scanner.eat_sign();
    let year = scanner.number(4, year_digits)? as i32;
    let mut part = || {
        if scanner.is_done() {
            return Some(1);
        }
        scanner.require(b'-')?;
        scanner.number(1, 2).map(|number| number as i32)
    };
    Date { year: if negative { -year } else { year }, month: part()?, day: part()? }.days()
}

/// Takes `h:m:s[.fraction]`, or the start of it that ends the text, as nanoseconds.
#[inline]
fn scan_time(scanner: &mut Scanner) -> Option<i64> {
    let [hour, minute, second] = if let Some((pairs, rest)) = scanner.0.split_first_chunk()
        && let Some(pairs) = three_pairs(*pairs, b':')
    {
        scanner.0 = rest;
        pairs.map(i64::from)
    } else {
        let hour = scanner.number(1, 2)?;
        let mut part = || {
            if scanner.is_done() {
                return Some(0);
            }
            scanner.require(b':')?;
            scanner.number(1, 2)
        };
        [hour, part()?, part()?]
    };
    let nanos = if scanner.eat(b'.') { nanos_of(scanner.digits()) } else { 0 };
    time_of_day(hour, minute, second, nanos)
}

fn is_time_alone(text: &[u8]) -> bool {
    matches!(text, [b'T', ..] | [_, b':', ..] | [_, _, b':', ..])
}

/// Reads `[T]h:m[:s[.fraction]] [AM|PM]` as nanoseconds since midnight.
pub fn parse_time(text: &[u8]) -> Option<i64> {
    const HOUR: i64 = 3600 * NANOS_PER_SECOND;
    let (text, afternoon) = match trim(text) {
        [clock @ .., b'a' | b'A', b'm' | b'M'] => (trim(clock), Some(false)),
        [clock @ .., b'p' | b'P', b'm' | b'M'] => (trim(clock), Some(true)),
        clock => (clock, None),
    };
    let mut scanner = Scanner(text);
    scanner.eat(b'T');
    let nanos = scan_time(&mut scanner).filter(|_| scanner.is_done() && is_time_alone(text))?;
    let Some(afternoon) = afternoon else { return Some(nanos) };
    (HOUR..13 * HOUR)
        .contains(&nanos)
        .then(|| nanos % (12 * HOUR) + i64::from(afternoon) * 12 * HOUR)
}

/// The parts that a timestamp was written with.
#[derive(Clone, Debug)]
pub struct TimestampText {
    /// `None` for a time alone.
    pub days: Option<i32>,
    /// Since midnight.
    pub nanos: i64,
    pub zone: Option<Zone>,
}

impl TimestampText {
    /// Reads a date, a time, or both with a space or a `T` between. A zone may follow the seconds.
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let mut scanner = Scanner(trim(text));
        let days = if is_time_alone(scanner.0) {
            scanner.eat(b'T');
            None
        } else {
            let days = Some(scan_date(&mut scanner, 6)?);
            if !(scanner.eat(b' ') || scanner.eat(b'T')) {
                return scanner.is_done().then_some(Self { days, nanos: 0, zone: None });
            }
            days
        };
        let nanos = scan_time(&mut scanner)?;
        let zone = if scanner.is_done() { None } else { Some(Zone::find(trim(scanner.0))?) };
        Some(Self { days, nanos, zone })
    }

    /// The instant, in `zone` unless the text has its own. A time alone is today's.
    #[inline]
    pub fn instant(&self, zone: &Zone) -> Option<i64> {
        let zone = self.zone.as_ref().unwrap_or(zone);
        let days = self.days.unwrap_or_else(|| zone.wall_clock(calendar::now()).0);
        zone.instant(days, self.nanos / NANOS_PER_MICRO)
    }

    /// The wall clock as a timestamp without a time zone, whatever zone the text has.
    #[inline]
    pub fn local(&self) -> Option<i64> {
        Zone::UTC.instant(self.days?, self.nanos / NANOS_PER_MICRO)
    }
}

#[inline]
pub fn parse_timestamp(text: &[u8], zone: &Zone) -> Option<i64> {
    TimestampText::parse(text)?.instant(zone)
}

#[inline]
pub fn parse_timestamp_ntz(text: &[u8]) -> Option<i64> {
    TimestampText::parse(text)?.local()
}

/// Reads the words that a literal may be: `epoch`, `now`, `today`, `tomorrow` and `yesterday`.
pub fn parse_special_date(text: &[u8], zone: &Zone) -> Option<i32> {
    let is = |word: &str| trim(text).eq_ignore_ascii_case(word.as_bytes());
    let words = [("now", 0), ("today", 0), ("tomorrow", 1), ("yesterday", -1)];
    match words.into_iter().find(|(word, _)| is(word)) {
        Some((_, ahead)) => Some(zone.wall_clock(calendar::now()).0 + ahead),
        None => is("epoch").then_some(0),
    }
}

/// As [`parse_special_date`], giving an instant.
pub fn parse_special_timestamp(text: &[u8], zone: &Zone) -> Option<i64> {
    match trim(text) {
        word if word.eq_ignore_ascii_case(b"epoch") => Some(0),
        word if word.eq_ignore_ascii_case(b"now") => Some(calendar::now()),
        word => zone.instant(parse_special_date(word, zone)?, 0),
    }
}

/// Writes `yyyy-mm-dd`, with a sign for a year outside 0 to 9999.
pub fn write_date(days: i32, out: &mut Vec<u8>) {
    let Date { year, month, day } = Date::of(days);
    if !(0..=9999).contains(&year) {
        out.push(if year < 0 { b'-' } else { b'+' });
    }
    write_padded(u64::from(year.unsigned_abs() / 100), 2, out);
    write_three_pairs([year.unsigned_abs() % 100, month as u32, day as u32], b'-', out);
}

/// Writes `hh:mm:ss`, and the fraction if there is one.
pub fn write_time(nanos: i64, out: &mut Vec<u8>) {
    write_clock(nanos, out);
    write_fraction((nanos % NANOS_PER_SECOND) as u64, out);
}

/// Writes `hh:mm:ss`.
#[inline]
pub(super) fn write_clock(nanos: i64, out: &mut Vec<u8>) {
    let seconds = (nanos / NANOS_PER_SECOND) as u32;
    write_three_pairs([seconds / 3600, seconds / 60 % 60, seconds % 60], b':', out);
}

pub fn write_timestamp(instant: i64, zone: &Zone, out: &mut Vec<u8>) {
    let (days, micros) = zone.wall_clock(instant);
    write_date(days, out);
    out.push(b' ');
    write_time(micros * NANOS_PER_MICRO, out);
}

pub fn write_timestamp_ntz(local: i64, out: &mut Vec<u8>) {
    write_timestamp(local, &Zone::UTC, out);
}
