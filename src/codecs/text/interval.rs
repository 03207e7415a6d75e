//! Intervals as text: `1-2`, `INTERVAL '3 04:05' DAY TO MINUTE` and `1 year 2 days`.

use firesteel_types::{
    CalendarInterval, Condition, DataType, DayTimeField, Error, ErrorClass, Result, YearMonthField,
};

use super::calendar::{
    MICROS_PER_DAY, MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND, NANOS_PER_MICRO,
};
use super::decimal::write_decimal;
use super::integer::{parse_integer, write_fraction, write_integer, write_padded};
use super::scanner::{Scanner, nanos_of, trim};

/// A field of an ANSI interval.
struct Unit {
    name: &'static str,
    /// In months or microseconds.
    size: i64,
    /// What comes between the field before and this one.
    separator: u8,
    /// The least number of digits that it is written with.
    width: usize,
}

const YEAR_MONTH: [Unit; 2] = [
    Unit { name: "YEAR", size: 12, separator: b' ', width: 1 },
    Unit { name: "MONTH", size: 1, separator: b'-', width: 1 },
];

const DAY_TIME: [Unit; 4] = [
    Unit { name: "DAY", size: MICROS_PER_DAY, separator: b' ', width: 1 },
    Unit { name: "HOUR", size: MICROS_PER_HOUR, separator: b' ', width: 2 },
    Unit { name: "MINUTE", size: MICROS_PER_MINUTE, separator: b':', width: 2 },
    Unit { name: "SECOND", size: MICROS_PER_SECOND, separator: b':', width: 2 },
];

macro_rules! invalid_format {
    ($kind:literal) => {{
        let name = concat!("INVALID_INTERVAL_FORMAT.", $kind);
        Condition::new(ErrorClass::IllegalArgument, name, "22006")
    }};
}

fn refusal(condition: Condition, text: &[u8], reason: &str) -> Error {
    let input = String::from_utf8_lossy(text);
    condition.error(format!("Error parsing '{input}' to interval. {reason}")).with("input", input)
}

pub fn micros_per(field: DayTimeField) -> i64 {
    DAY_TIME[field as usize].size
}

/// Reads the fields from `first` to `last`, bare or as a whole literal, as months.
pub fn parse_year_month_interval(
    text: &[u8],
    first: YearMonthField,
    last: YearMonthField,
) -> Result<i32> {
    let units = &YEAR_MONTH[first as usize..=last as usize];
    parse_ansi(text, units, &DataType::YearMonthInterval(first, last))
}

/// Reads the fields from `first` to `last`, bare or as a whole literal, as microseconds.
pub fn parse_day_time_interval(
    text: &[u8],
    first: DayTimeField,
    last: DayTimeField,
) -> Result<i64> {
    let units = &DAY_TIME[first as usize..=last as usize];
    parse_ansi(text, units, &DataType::DayTimeInterval(first, last))
}

fn parse_ansi<T: TryFrom<i128>>(text: &[u8], units: &[Unit], target: &DataType) -> Result<T> {
    let Some((total, in_range)) = scan_ansi(trim(text), units) else {
        let condition = match target {
            DataType::YearMonthInterval(..) => invalid_format!("UNMATCHED_FORMAT_STRING"),
            _ => invalid_format!("UNMATCHED_FORMAT_STRING_WITH_NOTICE"),
        };
        let reason = format!("It does not have the format of {}.", target.quoted());
        return Err(refusal(condition, text, &reason).with("typeName", target));
    };
    T::try_from(total).ok().filter(|_| in_range).ok_or_else(|| {
        refusal(invalid_format!("INTERVAL_PARSING"), text, "A field is out of its range.")
    })
}

/// The total, and whether each field after the first is less than one of the field before.
fn scan_ansi(text: &[u8], units: &[Unit]) -> Option<(i128, bool)> {
    let mut scanner = Scanner(text);
    let literal = scanner.eat_word("INTERVAL");
    let mut negative = false;
    if literal {
        scanner.eat_spaces().then_some(())?;
        negative = scanner.eat_sign();
        scanner.require(b'\'')?;
    }
    negative ^= scanner.eat_sign();
    let (first, last) = (units.first()?, units.last()?);
    let mut total = i128::from(parse_integer(scanner.digits())?) * i128::from(first.size);
    let mut in_range = true;
    for (larger, unit) in units.iter().zip(&units[1..]) {
        scanner.require(unit.separator)?;
        let amount = scanner.number(1, if unit.size == 1 { 18 } else { 2 })? * unit.size;
        in_range &= amount < larger.size;
        total += i128::from(amount);
    }
    if last.size == MICROS_PER_SECOND && scanner.eat(b'.') {
        let fraction = Some(scanner.digits()).filter(|digits| (1..=9).contains(&digits.len()))?;
        total += i128::from(nanos_of(fraction) / NANOS_PER_MICRO);
    }
    if literal {
        scanner.require(b'\'')?;
        let words = [first.name, "TO", last.name];
        for word in &words[..if units.len() > 1 { 3 } else { 1 }] {
            (scanner.eat_spaces() && scanner.eat_word(word)).then_some(())?;
        }
    }
    scanner.is_done().then_some((if negative { -total } else { total }, in_range))
}

/// Reads amounts with their units, such as `interval 1 year -2.5 seconds`.
pub fn parse_calendar_interval(text: &[u8]) -> Result<CalendarInterval> {
    /// Each unit with the total that it adds to (months, days or microseconds), and its size there.
    const UNITS: [(&str, usize, i64); 9] = [
        ("year", 0, 12),
        ("month", 0, 1),
        ("week", 1, 7),
        ("day", 1, 1),
        ("hour", 2, MICROS_PER_HOUR),
        ("minute", 2, MICROS_PER_MINUTE),
        ("second", 2, MICROS_PER_SECOND),
        ("millisecond", 2, 1000),
        ("microsecond", 2, 1),
    ];
    let refuse = |condition, reason| refusal(condition, text, reason);
    let overflow = || refuse(invalid_format!("ARITHMETIC_EXCEPTION"), "It is out of range.");
    let mut scanner = Scanner(trim(text));
    if scanner.eat_word("interval") && !scanner.eat_spaces() && !scanner.is_done() {
        return Err(refuse(invalid_format!("INVALID_PREFIX"), "Its prefix is not `interval`."));
    }
    if scanner.is_done() {
        return Err(refuse(invalid_format!("INPUT_IS_EMPTY"), "It is empty."));
    }
    let mut totals = [0_i128; 3];
    while !scanner.is_done() {
        if !matches!(scanner.0[0], b'0'..=b'9' | b'+' | b'-' | b'.') {
            return Err(refuse(invalid_format!("UNRECOGNIZED_NUMBER"), "A unit has no number."));
        }
        let sign = if scanner.eat_sign() { -1 } else { 1 };
        scanner.eat_spaces();
        let whole = scanner.digits();
        let fraction = scanner.eat(b'.').then(|| scanner.digits());
        let digits = whole.len() + fraction.map_or(0, <[u8]>::len);
        if scanner.is_done() && digits == 0 {
            return Err(refuse(invalid_format!("MISSING_NUMBER"), "A sign has no number."));
        } else if scanner.is_done() {
            return Err(refuse(invalid_format!("MISSING_UNIT"), "A number has no unit."));
        } else if digits == 0 || !scanner.eat_spaces() {
            return Err(refuse(invalid_format!("INVALID_VALUE"), "A number is malformed."));
        } else if fraction.is_some_and(|digits| digits.len() > 9) {
            return Err(refuse(invalid_format!("INVALID_PRECISION"), "A fraction is too fine."));
        }
        let unit = UNITS.iter().find(|(name, ..)| scanner.eat_word(name));
        scanner.eat_word("s");
        let Some(&(name, total, size)) = unit.filter(|_| scanner.eat_spaces() || scanner.is_done())
        else {
            return Err(refuse(invalid_format!("INVALID_UNIT"), "A unit is unknown."));
        };
        if fraction.is_some() && name != "second" {
            return Err(refuse(
                invalid_format!("INVALID_FRACTION"),
                "Only seconds have fractions.",
            ));
        }
        let whole = if whole.is_empty() { 0 } else { parse_integer(whole).ok_or_else(overflow)? };
        let micros = fraction.map_or(0, nanos_of) / NANOS_PER_MICRO;
        totals[total] += sign * (i128::from(whole) * i128::from(size) + i128::from(micros));
    }
    Ok(CalendarInterval {
        months: totals[0].try_into().map_err(|_| overflow())?,
        days: totals[1].try_into().map_err(|_| overflow())?,
        microseconds: totals[2].try_into().map_err(|_| overflow())?,
    })
}

/// Writes a literal, such as `INTERVAL '1-2' YEAR TO MONTH`.
pub fn write_year_month_interval(
    months: i32,
    first: YearMonthField,
    last: YearMonthField,
    out: &mut Vec<u8>,
) {
    write_ansi(months.into(), &YEAR_MONTH[first as usize..=last as usize], out);
}

/// Writes a literal, such as `INTERVAL '1 02:03' DAY TO MINUTE`.
pub fn write_day_time_interval(
    micros: i64,
    first: DayTimeField,
    last: DayTimeField,
    out: &mut Vec<u8>,
) {
    write_ansi(micros, &DAY_TIME[first as usize..=last as usize], out);
}

fn write_ansi(total: i64, units: &[Unit], out: &mut Vec<u8>) {
    out.extend_from_slice(if total < 0 { b"INTERVAL '-" } else { b"INTERVAL '" });
    let mut rest = total.unsigned_abs();
    for (position, unit) in units.iter().enumerate() {
        out.extend((position > 0).then_some(unit.separator));
        write_padded(rest / unit.size as u64, unit.width, out);
        rest %= unit.size as u64;
        if unit.size == MICROS_PER_SECOND {
            write_fraction(rest * NANOS_PER_MICRO as u64, out);
        }
    }
    out.extend_from_slice(b"' ");
    out.extend_from_slice(units[0].name.as_bytes());
    if let [_, .., last] = units {
        out.extend_from_slice(b" TO ");
        out.extend_from_slice(last.name.as_bytes());
    }
}

/// Writes the units that are not zero, such as `1 years 2 days 0.5 seconds`.
pub fn write_calendar_interval(interval: CalendarInterval, out: &mut Vec<u8>) {
    let (months, micros) = (i64::from(interval.months), interval.microseconds);
    let amounts = [
        (months / 12, " years "),
        (months % 12, " months "),
        (interval.days.into(), " days "),
        (micros / MICROS_PER_HOUR, " hours "),
        (micros % MICROS_PER_HOUR / MICROS_PER_MINUTE, " minutes "),
    ];
    for (amount, unit) in amounts.into_iter().filter(|(amount, _)| *amount != 0) {
        write_integer(amount, out);
        out.extend_from_slice(unit.as_bytes());
    }
    if micros % MICROS_PER_MINUTE != 0 || interval == CalendarInterval::default() {
        write_decimal((micros % MICROS_PER_MINUTE).into(), 6, out);
        while out.pop_if(|digit| *digit == b'0').is_some() {}
        out.pop_if(|point| *point == b'.');
        out.extend_from_slice(b" seconds ");
    }
    out.pop();
}
