//! Dates and timestamps to and from strings, by a pattern.

use firesteel_codecs::text::calendar::MICROS_PER_SECOND;
use firesteel_codecs::text::{DatetimePattern, Zone};
use firesteel_types::DataType as T;
use firesteel_types::{Condition, Error, ErrorClass, Result, TimeParser};
use firesteel_vector::Flat;

use super::arguments::Compiled;
use super::conditions::CANNOT_PARSE_TIMESTAMP;
use super::epoch::out_of_range;
use crate::adapters::{Call, Optional, Output};
use crate::cast::{self, Cast};
use crate::{BoundScalar, CallSite, CastMode, Function, Notation, Signature};

const DEFAULT_PATTERN: &str = "yyyy-MM-dd HH:mm:ss";
const WITH_DEFAULT_PATTERN: Notation = Notation::Custom(|name, arguments| {
    Notation::call(name, arguments, &["current_timestamp()", DEFAULT_PATTERN])
});

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["date_format"],
        python: &["date_format(date: ColumnOrName, format: str)"],
        doc: "A date, a time or a timestamp written by a pattern.",
        example: ("date_format('2024-03-09', 'EEE, d MMM yyyy')", "Sat, 9 Mar 2024"),
        ..Function::scalar(date_format)
    },
    Function {
        names: &["from_unixtime"],
        python: &["from_unixtime(timestamp: ColumnOrName, format: str = \"yyyy-MM-dd HH:mm:ss\")"],
        doc: "The seconds since the start of 1970 in UTC, written as a timestamp by a pattern.",
        example: ("from_unixtime(86400)", "1970-01-02 00:00:00"),
        notation: WITH_DEFAULT_PATTERN,
        ..Function::scalar(from_unixtime)
    },
    Function {
        names: &["to_date"],
        python: &["to_date(col: ColumnOrName, format: str | None = None)"],
        doc: "A value as a date, read by a pattern if one is given.",
        example: ("to_date('09/03/2024', 'dd/MM/yyyy')", "2024-03-09"),
        ..Function::scalar(|site| convert(site, T::Date, site.mode()))
    },
    Function {
        names: &["try_to_date"],
        python: &["try_to_date(col: ColumnOrName, format: str | None = None)"],
        doc: "As `to_date`, but null for a string that cannot be read.",
        example: ("try_to_date('2024-02-30')", "NULL"),
        ..Function::scalar(|site| convert(site, T::Date, CastMode::Legacy))
    },
    Function {
        names: &["to_timestamp", "to_timestamp_ltz"],
        python: &[
            "to_timestamp(col: ColumnOrName, format: str | None = None)",
            "to_timestamp_ltz(timestamp: ColumnOrName, format: ColumnOrName | None = None)",
        ],
        doc: "A value as a timestamp, read by a pattern if one is given.",
        example: ("to_timestamp('9 Mar 2024 5:30 PM', 'd MMM yyyy h:mm a')", "2024-03-09 17:30:00"),
        ..Function::scalar(|site| convert(site, T::Timestamp, site.mode()))
    },
    Function {
        names: &["to_timestamp_ntz"],
        python: &["to_timestamp_ntz(timestamp: ColumnOrName, format: ColumnOrName | None = None)"],
        doc: "A value as a timestamp without a time zone, read by a pattern if one is given.",
        example: ("to_timestamp_ntz('2024-03-09T17:30:00+02:00')", "2024-03-09 17:30:00"),
        ..Function::scalar(|site| convert(site, T::TimestampNtz, site.mode()))
    },
    Function {
        names: &["try_to_timestamp"],
        python: &["try_to_timestamp(col: ColumnOrName, format: ColumnOrName | None = None)"],
        doc: "As `to_timestamp`, but null for a string that cannot be read.",
        example: ("try_to_timestamp('soon')", "NULL"),
        ..Function::scalar(|site| convert(site, T::Timestamp, CastMode::Legacy))
    },
    Function {
        names: &["to_unix_timestamp"],
        python: &["to_unix_timestamp(timestamp: ColumnOrName, format: ColumnOrName | None = None)"],
        doc: "The seconds from the start of 1970 in UTC to a date, a timestamp or a string.",
        example: ("to_unix_timestamp('1970-01-02', 'yyyy-MM-dd')", "86400"),
        notation: WITH_DEFAULT_PATTERN,
        ..Function::scalar(to_unix_timestamp)
    },
    Function {
        names: &["unix_timestamp"],
        doc: "As `to_unix_timestamp`, of the start of the query if it is given no timestamp.",
        example: ("unix_timestamp('1970-01-01 00:01:00')", "60"),
        notation: WITH_DEFAULT_PATTERN,
        ..Function::rewrite(|site| {
            use crate::Template::{Argument, Call};
            site.arity(0..=2)?;
            let arguments = match site.arguments.len() {
                0 => vec![Call("current_timestamp", Vec::new())],
                count => (0..count).map(Argument).collect(),
            };
            Ok(Call("to_unix_timestamp", arguments))
        })
    },
];

fn writer(site: &CallSite) -> fn(&str) -> Result<DatetimePattern> {
    match site.semantics.time_parser {
        TimeParser::Legacy => DatetimePattern::legacy_for_writing::<false>,
        _ => DatetimePattern::for_writing,
    }
}

fn date_format(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    let (zone, is_time) = (site.zone()?, matches!(site.data_type(0), T::Time(_)));
    let source = if is_time { site.data_type(0).clone() } else { T::Timestamp };
    let compile = if is_time { DatetimePattern::for_writing } else { writer(site) };
    let can_fail = !site.always_compiles(1, compile);
    site.signature(&[source, T::String], T::String)?.fallible_kernel(can_fail, move |call| {
        let mut patterns = Compiled::new(compile);
        call.write(|(value, pattern), out| {
            patterns.get(pattern).map(|pattern| match is_time {
                true => pattern.write_time(value, out),
                false => pattern.write_timestamp(value, &zone, out),
            })
        })
    })
}

fn from_unixtime(site: &CallSite) -> Result<BoundScalar> {
    let (zone, compile) = (site.zone()?, writer(site));
    let signature = site.signature_from(1, &[T::Long, T::String], T::String)?;
    signature.always_nullable().fallible_kernel(true, move |call| {
        let mut patterns = Compiled::new(compile);
        call.write(|(seconds, Optional(pattern)): (i64, _), out| {
            let instant = seconds.checked_mul(MICROS_PER_SECOND).ok_or_else(out_of_range)?;
            let pattern = patterns.get(pattern.unwrap_or(DEFAULT_PATTERN.as_bytes()));
            pattern.map(|pattern| pattern.write_timestamp(instant, &zone, out))
        })
    })
}

/// Without a pattern, or of anything but a string, this is a cast.
fn convert(site: &CallSite, to: T, mode: CastMode) -> Result<BoundScalar> {
    site.arity(1..=2)?;
    let has_pattern = site.arguments.len() == 2;
    let from = match site.data_type(0) {
        datetime @ (T::Date | T::Timestamp | T::TimestampNtz) => datetime.clone(),
        number if number.is_numeric() && to == T::Timestamp && !has_pattern => number.clone(),
        _ => T::String,
    };
    let signature = site.signature_from(1, &[from.clone(), T::String], to.clone())?;
    if has_pattern && from == T::String {
        return match to {
            T::Date => parse(site, signature, mode, |instant, zone| zone.wall_clock(instant).0),
            _ => parse(site, signature, mode, |instant, _| instant),
        };
    }
    let (bound, zone) = (cast::bind(&from, &to, mode, &site.semantics.time_zone)?, site.zone()?);
    let nullable = site.any_nullable() || bound.signature.nullable;
    signature.with_nullable(nullable).fallible_kernel(bound.can_fail, move |call| {
        let input =
            Flat::clone(&call.arguments[0].flatten()).with_more_nulls(call.nulls().as_ref());
        Cast { from: &from, to: &to, mode, zone: &zone }.apply(&input)
    })
}

fn to_unix_timestamp(site: &CallSite) -> Result<BoundScalar> {
    site.arity(1..=2)?;
    let seconds = |instant: i64| instant / MICROS_PER_SECOND;
    if !matches!(site.data_type(0), T::Date | T::Timestamp | T::TimestampNtz) {
        let signature = site.exact_signature(1, &[T::String, T::String], T::Long)?;
        return parse(site, signature, site.mode(), move |instant, _| seconds(instant));
    }
    let (timestamp, _) = site.timestamp(0)?;
    let signature = site.signature_from(1, &[timestamp, T::String], T::Long)?;
    let nullable = site.any_nullable() || !site.semantics.ansi;
    signature.with_nullable(nullable).kernel(move |call| call.map(seconds))
}

/// Reads the first argument by the pattern in the second, and gives `finish` of the instant.
fn parse<R: Output>(
    site: &CallSite,
    signature: Signature,
    mode: CastMode,
    finish: impl Fn(i64, &Zone) -> R + Send + Sync + 'static,
) -> Result<BoundScalar> {
    let (zone, raises) = (site.zone()?, mode == CastMode::Ansi);
    let local = signature.returns == T::TimestampNtz;
    let alternative = if signature.returns == T::Date { "try_to_date" } else { "try_to_timestamp" };
    let (policy, legacy) =
        (site.semantics.time_parser, DatetimePattern::legacy_for_reading::<false>);
    let compile =
        if policy == TimeParser::Legacy && !local { legacy } else { DatetimePattern::for_reading };
    let can_fail = raises || policy == TimeParser::Exception || !site.always_compiles(1, compile);
    let kernel = move |call: Call| {
        let (mut patterns, mut legacy_patterns) = (Compiled::new(compile), Compiled::new(legacy));
        call.map(|(text, Optional(pattern))| {
            let pattern = pattern.unwrap_or(DEFAULT_PATTERN.as_bytes());
            let read = |by: &DatetimePattern| match local {
                true => by.parse_timestamp_ntz(text),
                false => by.parse_timestamp(text, &zone),
            };
            match read(patterns.get(pattern)?) {
                None if policy == TimeParser::Exception
                    && legacy_patterns.get(pattern).ok().and_then(read).is_some() =>
                {
                    Err(once_parsed(text))
                }
                None if raises => Err(cannot_parse(text, pattern, alternative)),
                instant => Ok(instant.map(|instant| finish(instant, &zone))),
            }
        })
    };
    signature.with_nullable(site.any_nullable() || !raises).fallible_kernel(can_fail, kernel)
}

#[cold]
fn once_parsed(text: &[u8]) -> Error {
    let text = format!("'{}'", String::from_utf8_lossy(text));
    let setting = "\"spark.sql.legacy.timeParserPolicy\"";
    let name = "INCONSISTENT_BEHAVIOR_CROSS_VERSION.PARSE_DATETIME_BY_NEW_PARSER";
    Condition::new(ErrorClass::Upgrade, name, "42K0B")
        .error(format!(
            "Only the parser of Spark before 3.0 reads {text}. \
             Set {setting} to LEGACY to read it, or to CORRECTED to take it as invalid."
        ))
        .with("datetime", text)
        .with("config", setting)
}

#[cold]
fn cannot_parse(text: &[u8], pattern: &[u8], alternative: &str) -> Error {
    let [text, pattern] = [text, pattern].map(String::from_utf8_lossy);
    let message = format!("Text '{text}' could not be parsed by the pattern '{pattern}'");
    CANNOT_PARSE_TIMESTAMP
        .error(format!("{message}. Use `{alternative}` to get NULL instead."))
        .with("message", message)
        .with("func", format!("`{alternative}`"))
}
