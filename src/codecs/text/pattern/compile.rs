//! From a pattern's letters to its tokens.

use firesteel_types::{Condition, Error, ErrorClass, Result};

use super::{Field, Number, Offset, Token};
use crate::text::calendar::{MONTH_ABBREVIATIONS, MONTHS, WEEKDAY_ABBREVIATIONS, WEEKDAYS};

const UNRECOGNIZED: Condition =
    Condition::new(ErrorClass::Runtime, "INVALID_DATETIME_PATTERN.WITH_SUGGESTION", "22007");
const ILLEGAL_CHARACTER: Condition = Condition::new(
    ErrorClass::IllegalArgument,
    "INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER",
    "22007",
);
const TOO_LONG: Condition =
    Condition::new(ErrorClass::IllegalArgument, "INVALID_DATETIME_PATTERN.LENGTH", "22007");
const WEEK_BASED: Condition = Condition::new(
    ErrorClass::IllegalArgument,
    "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN",
    "42K0B",
);
const NO_LONGER_RECOGNIZED: Condition = Condition::new(
    ErrorClass::Upgrade,
    "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION",
    "42K0B",
);

const QUARTERS: &[&str] = &["1st quarter", "2nd quarter", "3rd quarter", "4th quarter"];
/// The width of a number that may be as long as it likes.
pub(super) const UNLIMITED: usize = 18;

pub(super) fn unrecognized(pattern: &str, why: &str) -> Error {
    let message = format!("Unrecognized datetime pattern: '{pattern}'. {why}");
    UNRECOGNIZED.error(message).with("pattern", format!("'{pattern}'"))
}

pub(super) fn tokens(pattern: &str, reading: bool) -> Result<Vec<Token>> {
    let unrecognized = |why| unrecognized(pattern, why);
    let has_era = pattern.split('\'').step_by(2).any(|unquoted| unquoted.contains('G'));
    let (mut tokens, mut sections, mut quoted) = (Vec::new(), Vec::new(), false);
    let mut rest = pattern.as_bytes();
    while let [first, ..] = *rest {
        let mut length = 1;
        match first {
            b'\'' if rest.starts_with(b"''") => {
                tokens.push(Token::Literal(first));
                length = 2;
            }
            b'\'' => quoted = !quoted,
            _ if quoted => tokens.push(Token::Literal(first)),
            b'[' => {
                sections.push(tokens.len());
                tokens.push(Token::Optional(0));
            }
            b']' => {
                let start = sections.pop().ok_or_else(|| unrecognized("A ] has no [."))?;
                tokens[start] = Token::Optional(tokens.len() - start - 1);
            }
            b'{' | b'}' | b'#' => return Err(unrecognized("Put quotes around {, } and #.")),
            letter if letter.is_ascii_alphabetic() => {
                length = rest.iter().take_while(|&&next| next == letter).count();
                let token = token(letter, length, has_era)
                    .filter(|_| !(reading && b"EFqQ".contains(&letter)));
                tokens.push(token.ok_or_else(|| refusal(pattern, letter, length, reading))?);
            }
            other => tokens.push(Token::Literal(other)),
        }
        rest = &rest[length..];
    }
    if quoted {
        return Err(unrecognized("A quote is not closed."));
    }
    for start in sections {
        tokens[start] = Token::Optional(tokens.len() - start - 1);
    }
    reserve_digits(&mut tokens);
    Ok(tokens)
}

/// What a run of one letter stands for.
fn token(letter: u8, count: usize, has_era: bool) -> Option<Token> {
    let digits = |field, most_digits| {
        Token::Number(Number { field, least_digits: count, most_digits, reserved: 0 })
    };
    let number = |field| digits(field, if count == 1 { UNLIMITED } else { count });
    let offset = |zulu, count: usize| {
        let (least_parts, most_parts) = (count.min(2), if count > 3 { 3 } else { 2 });
        Token::Offset(Offset { zulu, colons: matches!(count, 3 | 5), least_parts, most_parts })
    };
    Some(match (letter, count) {
        (b'G', 1..=3) => Token::Word(Field::Era, &["BC", "AD"]),
        (b'G', 4) => Token::Word(Field::Era, &["Before Christ", "Anno Domini"]),
        (b'y', 2) => number(Field::YearOfCentury),
        (b'y', 1..=6) => digits(if has_era { Field::YearOfEra } else { Field::Year }, UNLIMITED),
        (b'Q' | b'q', 1..=2) => number(Field::Quarter),
        (b'Q' | b'q', 3) => Token::Word(Field::Quarter, &["Q1", "Q2", "Q3", "Q4"]),
        (b'Q' | b'q', 4) => Token::Word(Field::Quarter, QUARTERS),
        (b'M' | b'L', 1..=2) => number(Field::Month),
        (b'M' | b'L', 3) => Token::Word(Field::Month, MONTH_ABBREVIATIONS),
        (b'M' | b'L', 4) => Token::Word(Field::Month, MONTHS),
        (b'd', 1..=2) => number(Field::Day),
        (b'D', 1..=3) => digits(Field::DayOfYear, if count == 1 { UNLIMITED } else { 3 }),
        (b'E', 1..=3) => Token::Word(Field::Weekday, WEEKDAY_ABBREVIATIONS),
        (b'E', 4) => Token::Word(Field::Weekday, WEEKDAYS),
        (b'F', 1) => number(Field::DayOfAlignedWeek),
        (b'a', 1) => Token::Word(Field::HalfDay, &["AM", "PM"]),
        (b'H', 1..=2) => number(Field::Hour),
        (b'k', 1..=2) => number(Field::HourFromOne),
        (b'K', 1..=2) => number(Field::HourOfHalfDay),
        (b'h', 1..=2) => number(Field::HourOfHalfDayFromOne),
        (b'm', 1..=2) => number(Field::Minute),
        (b's', 1..=2) => number(Field::Second),
        (b'S', 1..=9) => Token::Fraction(count),
        (b'V', 2) => Token::ZoneId,
        (b'z', 1..=4) => Token::ZoneAbbreviation,
        (b'O', 1) => Token::GmtOffset { full: false },
        (b'O' | b'Z', 4) => Token::GmtOffset { full: true },
        (b'X', 1..=5) | (b'Z', 5) => offset(true, count),
        (b'x', 1..=5) => offset(false, count),
        (b'Z', 1..=3) => offset(false, 2),
        _ => return None,
    })
}

fn reserve_digits(tokens: &mut [Token]) {
    let mut following = 0;
    for token in tokens.iter_mut().rev() {
        following = match token {
            Token::Fraction(1) => following + 1,
            Token::Number(fixed) if fixed.least_digits == fixed.most_digits => {
                following + fixed.most_digits
            }
            Token::Number(number) => {
                number.reserved = following;
                0
            }
            _ => 0,
        };
    }
}

/// Spark tells apart the patterns that its versions before 3.0 took.
fn refusal(pattern: &str, letter: u8, count: usize, reading: bool) -> Error {
    let mut unquoted = pattern.split('\'').step_by(2).flat_map(str::chars);
    let once_valid = !pattern.contains("XXXX")
        && unquoted.all(|c| !c.is_ascii_alphabetic() || "GyYMLwWDdFEuaHkKhmsSzZX".contains(c));
    let run = char::from(letter).to_string().repeat(count);
    let (condition, why) = match letter {
        b'Y' | b'W' | b'w' | b'u' | b'e' | b'c' => {
            (WEEK_BASED, "is based on weeks: write 'y' for a year, or use `extract`")
        }
        b'E' | b'F' | b'q' | b'Q' if reading => (ILLEGAL_CHARACTER, "cannot be parsed"),
        b'A' | b'B' | b'n' | b'N' | b'p' => (ILLEGAL_CHARACTER, "is not allowed"),
        b'G' | b'y' | b'M' | b'L' | b'E' | b'Q' | b'q' => (TOO_LONG, "has too many letters"),
        _ => (UNRECOGNIZED, "means nothing: put quotes around plain text"),
    };
    let condition = if once_valid { NO_LONGER_RECOGNIZED } else { condition };
    let message = format!("Unrecognized datetime pattern: '{pattern}'. '{run}' {why}.");
    condition.error(message).with("pattern", format!("'{pattern}'")).with("c", char::from(letter))
}
