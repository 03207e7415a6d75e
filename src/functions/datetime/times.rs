//! Functions of the time of day.

use std::borrow::Cow;

use firesteel_codecs::text::calendar::{
    MICROS_PER_DAY, MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND, NANOS_PER_MICRO,
    time_of_day,
};
use firesteel_codecs::text::{self, DatetimePattern};
use firesteel_types::{Condition, DataType as T, ErrorClass, Result, Value};

use super::arguments::Compiled;
use super::construction::out_of_bounds;
use crate::adapters::{Optional, Unscaled};
use crate::conditions::invalid_parameter;
use crate::{BoundScalar, CallSite, Function, Notation, Template};

const CANNOT_PARSE_TIME: Condition =
    Condition::new(ErrorClass::DateTime, "CANNOT_PARSE_TIME", "22010");
const TIME_UNIT: Condition =
    Condition::new(ErrorClass::IllegalArgument, "INVALID_PARAMETER_VALUE.TIME_UNIT", "22023");

macro_rules! counting {
    ($name:literal, $bind:expr, $doc:literal, $argument:literal, $result:literal) => {
        Function {
            names: &[$name],
            python: &[concat!($name, "(col: ColumnOrName)")],
            doc: $doc,
            example: (concat!($name, "(", $argument, ")"), $result),
            ..Function::scalar($bind)
        }
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["make_time"],
        python: &["make_time(hour: ColumnOrName, minute: ColumnOrName, second: ColumnOrName)"],
        doc: "The time with an hour, a minute and a second.",
        example: ("make_time(17, 45, 30.5)", "17:45:30.5"),
        ..Function::scalar(|site| {
            site.signature(&[T::Integer, T::Integer, T::decimal(16, 6)], T::TIME)?
                .always_nullable()
                .fallible_kernel(true, |call| {
                    call.map(|(hour, minute, Unscaled(micros)): (i32, i32, _)| {
                        let (micros, start) =
                            (micros as i64, time_of_day(hour.into(), minute.into(), 0, 0));
                        let start = start.filter(|_| (0..MICROS_PER_MINUTE).contains(&micros));
                        start.map(|nanos| nanos + micros * NANOS_PER_MICRO).ok_or_else(|| {
                            out_of_bounds(format!(
                                "Invalid time: hour {hour}, minute {minute}, second {}",
                                micros as f64 / 1e6
                            ))
                        })
                    })
                })
        })
    },
    Function {
        names: &["to_time"],
        python: &["to_time(str: ColumnOrName, format: ColumnOrName | None = None)"],
        doc: "The time that a string spells, by a pattern if there is one.",
        example: ("to_time('17.45', 'HH.mm')", "17:45:00"),
        ..Function::scalar(|site| to_time(site, true))
    },
    Function {
        names: &["try_to_time"],
        python: &["try_to_time(str: ColumnOrName, format: ColumnOrName | None = None)"],
        doc: "As `to_time`, but null for a string that is no time.",
        example: ("try_to_time('noon')", "NULL"),
        notation: Notation::Custom(|name, arguments| {
            format!("{name}(to_time({}))", arguments.join(", "))
        }),
        ..Function::scalar(|site| to_time(site, false))
    },
    Function {
        names: &["current_time", "localtime"],
        python: &["current_time(precision: int | None = None)"],
        doc: "The time of day at which the query started, with some digits of the second.",
        example: ("typeof(current_time(3))", "time(3)"),
        notation: Notation::Custom(|_, given| Notation::call("current_time", given, &["6"])),
        ..Function::rewrite(current_time)
    },
    Function {
        names: &["time_diff"],
        python: &["time_diff(unit: ColumnOrName, start: ColumnOrName, end: ColumnOrName)"],
        doc: "The whole units, from hours to microseconds, from one time to another.",
        example: ("time_diff('HOUR', TIME '01:30', TIME '04:00')", "2"),
        ..Function::scalar(|site| {
            site.signature(&[T::String, time_type(site, 1), time_type(site, 2)], T::Long)?
                .always_nullable()
                .fallible_kernel(true, |call| {
                    let mut units = Compiled::new(|unit| nanos_per(unit, "time_diff"));
                    call.map(|(unit, start, end): (_, i64, i64)| {
                        units.get(unit).map(|nanos| (end - start) / nanos)
                    })
                })
        })
    },
    Function {
        names: &["time_trunc"],
        python: &["time_trunc(unit: ColumnOrName, time: ColumnOrName)"],
        doc: "A time rounded down to a unit, from hours to microseconds.",
        example: ("time_trunc('HOUR', TIME '01:30')", "01:00:00"),
        ..Function::scalar(|site| {
            site.signature(&[T::String, time_type(site, 1)], time_type(site, 1))?
                .always_nullable()
                .fallible_kernel(true, |call| {
                    let mut units = Compiled::new(|unit| nanos_per(unit, "time_trunc"));
                    call.map(|(unit, time): (_, i64)| {
                        units.get(unit).map(|nanos| time - time % nanos)
                    })
                })
        })
    },
    counting!(
        "time_to_seconds",
        |site| count(site, 1, T::decimal(14, 6)),
        "The seconds since midnight, as a decimal.",
        "TIME '00:01'",
        "60.000000"
    ),
    counting!(
        "time_to_millis",
        |site| count(site, 1000, T::Long),
        "The milliseconds since midnight.",
        "TIME '00:01'",
        "60000"
    ),
    counting!(
        "time_to_micros",
        |site| count(site, 1, T::Long),
        "The microseconds since midnight.",
        "TIME '00:01'",
        "60000000"
    ),
    counting!(
        "time_from_seconds",
        from_seconds,
        "The time some seconds after midnight.",
        "61.5",
        "00:01:01.5"
    ),
    counting!(
        "time_from_millis",
        |site| from_count(site, 1000),
        "The time some milliseconds after midnight.",
        "1500",
        "00:00:01.5"
    ),
    counting!(
        "time_from_micros",
        |site| from_count(site, 1),
        "The time some microseconds after midnight.",
        "1500",
        "00:00:00.0015"
    ),
];

fn time_type(site: &CallSite, index: usize) -> T {
    match site.arguments.get(index).map(|argument| &argument.data_type) {
        Some(&T::Time(digits)) => T::Time(digits),
        _ => T::TIME,
    }
}

fn nanos_per(unit: &str, function: &str) -> Result<i64> {
    let micros = match &*unit.to_uppercase() {
        "HOUR" => MICROS_PER_HOUR,
        "MINUTE" => MICROS_PER_MINUTE,
        "SECOND" => MICROS_PER_SECOND,
        "MILLISECOND" => 1000,
        "MICROSECOND" => 1,
        _ => {
            let problem = "it must be HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND";
            return Err(invalid_parameter(TIME_UNIT, function, "unit", problem)
                .with("invalidValue", format!("'{unit}'")));
        }
    };
    Ok(micros * NANOS_PER_MICRO)
}

fn to_time(site: &CallSite, raises: bool) -> Result<BoundScalar> {
    site.exact_signature(1, &[T::String, T::String], T::TIME)?.always_nullable().fallible_kernel(
        true,
        move |call| {
            let mut patterns = Compiled::new(DatetimePattern::for_reading);
            call.map(|(input, Optional(pattern)): (Cow<str>, _)| {
                let nanos = match pattern {
                    Some(pattern) => {
                        patterns.get(pattern)?.parse(input.as_bytes()).map(|parts| parts.nanos)
                    }
                    None => text::parse_time(input.as_bytes()),
                };
                if nanos.is_none() && raises {
                    let error = CANNOT_PARSE_TIME
                        .error(format!("The string '{input}' is not a time of the expected form."));
                    return Err(error.with("input", format!("'{input}'")));
                }
                Ok(nanos.map(|nanos| nanos - nanos % NANOS_PER_MICRO))
            })
        },
    )
}

fn current_time(site: &CallSite) -> Result<Template> {
    site.arity(0..=1)?;
    let digits = if site.arguments.is_empty() {
        Some(6)
    } else {
        site.constant(0, "precision")?.as_integer()
    };
    let digits = digits.filter(|digits| (0..=6).contains(digits)).ok_or_else(|| {
        crate::conditions::mismatch("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE")
            .error("The precision must be from 0 to 6.")
    })?;
    let pattern = Template::Literal(Value::string("HH:mm:ss.SSSSSS"), T::String);
    let shown = Template::Call("date_format", vec![Template::Call("now", Vec::new()), pattern]);
    Ok(Template::Cast(shown.into(), T::Time(digits as u8), crate::CastMode::Ansi))
}

fn count(site: &CallSite, micros: i64, returns: T) -> Result<BoundScalar> {
    site.exact_signature(1, &[time_type(site, 0)], returns)?
        .always_nullable()
        .kernel(move |call| call.map(|nanos: i64| nanos / NANOS_PER_MICRO / micros))
}

fn after_midnight(micros: i128) -> Result<i64> {
    match (0..MICROS_PER_DAY.into()).contains(&micros) {
        true => Ok(micros as i64 * NANOS_PER_MICRO),
        false => Err(out_of_bounds(format!("Invalid time: {micros} microseconds after midnight"))),
    }
}

fn from_count(site: &CallSite, micros: i64) -> Result<BoundScalar> {
    site.require(0, "INTEGRAL", T::is_integral)?;
    site.signature(&[T::Long], T::TIME)?.always_nullable().fallible_kernel(true, move |call| {
        call.map(|count: i64| after_midnight(i128::from(count) * i128::from(micros)))
    })
}

fn from_seconds(site: &CallSite) -> Result<BoundScalar> {
    site.require(0, "NUMERIC", T::is_numeric)?;
    site.signature(&[T::decimal(38, 12)], T::TIME)?
        .always_nullable()
        .fallible_kernel(true, |call| {
            call.map(|Unscaled(picos)| after_midnight(picos.div_euclid(1_000_000)))
        })
}
