//! Settings' values, read from their text.

use firesteel_codecs::text::Zone;
use firesteel_types::{Condition, Error, Result, TimeParser};

use super::entries::{Kind, entry};
use crate::conditions::{CONF_REQUIREMENT, CONF_TIME_ZONE, CONF_TYPE_MISMATCH};

/// Refuses a value that Spark refuses, or whose meaning is not implemented.
pub fn validate(key: &str, value: &str) -> Result<()> {
    let Some((default, kind)) = entry(key) else { return Ok(()) };
    match kind {
        Kind::Boolean => boolean(key, value).map(drop),
        Kind::Integer => integer(key, value).map(drop),
        Kind::Positive => positive(key, value).map(drop),
        Kind::Bytes => bytes(key, value, 0).map(drop),
        Kind::TimeZone if Zone::find(value.as_bytes()).is_none() => {
            Err(invalid(CONF_TIME_ZONE, key, value, "There is no such time zone."))
        }
        Kind::Pinned if !value.trim().eq_ignore_ascii_case(default) => {
            Err(Error::not_implemented(format!("Setting {key} to '{value}'")))
        }
        _ => Ok(()),
    }
}

pub fn boolean(key: &str, value: &str) -> Result<bool> {
    value.trim().to_lowercase().parse().map_err(|_| mismatch(key, value, "boolean"))
}

pub fn integer(key: &str, value: &str) -> Result<i32> {
    value.trim().parse().map_err(|_| mismatch(key, value, "int"))
}

pub fn positive(key: &str, value: &str) -> Result<usize> {
    match integer(key, value)? {
        count @ 1.. => Ok(count as usize),
        _ => Err(not_positive(key, value)),
    }
}

/// A size such as `512m`. A bare number counts units of `1 << default_shift` bytes.
pub fn bytes(key: &str, value: &str, default_shift: u32) -> Result<u64> {
    let text = value.trim().to_lowercase();
    let digits = text.trim_end_matches(char::is_alphabetic);
    let shift = match &text[digits.len()..] {
        "" => Some(default_shift),
        "b" => Some(0),
        "k" | "kb" => Some(10),
        "m" | "mb" => Some(20),
        "g" | "gb" => Some(30),
        "t" | "tb" => Some(40),
        "p" | "pb" => Some(50),
        _ => None,
    };
    match shift.and_then(|shift| digits.parse::<u64>().ok()?.checked_mul(1 << shift)) {
        None => Err(mismatch(key, value, "bytes, such as 512m")),
        Some(0) => Err(not_positive(key, value)),
        Some(size) => Ok(size),
    }
}

fn not_positive(key: &str, value: &str) -> Error {
    let requirement = format!("The value of {key} must be positive");
    invalid(CONF_REQUIREMENT, key, value, &requirement).with("confRequirement", requirement)
}

fn mismatch(key: &str, value: &str, expected: &str) -> Error {
    let reason = format!("It must be of the type '{expected}'.");
    invalid(CONF_TYPE_MISMATCH, key, value, &reason).with("confType", expected)
}

fn invalid(condition: Condition, key: &str, value: &str, reason: &str) -> Error {
    condition
        .error(format!("The value '{value}' in the config \"{key}\" is invalid. {reason}"))
        .with("confName", key)
        .with("confValue", value)
}

pub fn time_parser(key: &str, value: &str) -> Result<TimeParser> {
    match value.trim().to_ascii_uppercase().as_str() {
        "CORRECTED" => Ok(TimeParser::Corrected),
        "LEGACY" => Ok(TimeParser::Legacy),
        "EXCEPTION" => Ok(TimeParser::Exception),
        _ => Err(crate::conditions::illegal_argument(format!(
            "{key} must be CORRECTED, LEGACY or EXCEPTION, not '{value}'."
        ))),
    }
}

/// Whether a policy for repeated map keys keeps the last value, rather than raising.
pub fn last_key_wins(key: &str, value: &str) -> Result<bool> {
    match value.trim().to_ascii_uppercase().as_str() {
        "LAST_WIN" => Ok(true),
        "EXCEPTION" => Ok(false),
        _ => Err(crate::conditions::illegal_argument(format!(
            "{key} must be EXCEPTION or LAST_WIN, not '{value}'."
        ))),
    }
}
