//! Dates and timestamps as counts since the start of 1970.

use firesteel_codecs::text::calendar::MICROS_PER_SECOND;
use firesteel_types::DataType::{
    Date, Decimal, Double, Float, Integer, Long, Timestamp, TimestampNtz,
};
use firesteel_types::{DataType, Error, Result};

use super::conditions::datetime_overflow;
use crate::adapters::Unscaled;
use crate::{BoundScalar, CallSite, Function};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["timestamp_seconds"],
        python: &["timestamp_seconds(col: ColumnOrName)"],
        doc: "The timestamp that is some seconds after the start of 1970 in UTC.",
        example: ("timestamp_seconds(90.5)", "1970-01-01 00:01:30.5"),
        ..Function::scalar(from_seconds)
    },
    Function {
        names: &["timestamp_millis"],
        python: &["timestamp_millis(col: ColumnOrName)"],
        doc: "The timestamp that is some milliseconds after the start of 1970 in UTC.",
        example: ("timestamp_millis(1500)", "1970-01-01 00:00:01.5"),
        ..Function::scalar(from_count::<1000>)
    },
    Function {
        names: &["timestamp_micros"],
        python: &["timestamp_micros(col: ColumnOrName)"],
        doc: "The timestamp that is some microseconds after the start of 1970 in UTC.",
        example: ("timestamp_micros(1500)", "1970-01-01 00:00:00.0015"),
        ..Function::scalar(from_count::<1>)
    },
    Function {
        names: &["unix_seconds"],
        python: &["unix_seconds(col: ColumnOrName)"],
        doc: "The whole seconds from the start of 1970 in UTC to a timestamp.",
        example: ("unix_seconds(TIMESTAMP '1970-01-01 00:01:30.5')", "90"),
        ..Function::scalar(to_count::<MICROS_PER_SECOND>)
    },
    Function {
        names: &["unix_millis"],
        python: &["unix_millis(col: ColumnOrName)"],
        doc: "The whole milliseconds from the start of 1970 in UTC to a timestamp.",
        example: ("unix_millis(TIMESTAMP '1970-01-01 00:00:01.5')", "1500"),
        ..Function::scalar(to_count::<1000>)
    },
    Function {
        names: &["unix_micros"],
        python: &["unix_micros(col: ColumnOrName)"],
        doc: "The microseconds from the start of 1970 in UTC to a timestamp.",
        example: ("unix_micros(TIMESTAMP '1970-01-01 00:00:01.5')", "1500000"),
        ..Function::scalar(to_count::<1>)
    },
    Function {
        names: &["unix_date"],
        python: &["unix_date(col: ColumnOrName)"],
        doc: "The days from the start of 1970 to a date.",
        example: ("unix_date(DATE '1970-02-01')", "31"),
        ..Function::scalar(|site| {
            site.require(0, "DATE", |given| *given == Date)?;
            site.signature(&[Date], Integer)?.kernel(|call| Ok(call.flat(0).clone()))
        })
    },
    Function {
        names: &["date_from_unix_date"],
        python: &["date_from_unix_date(days: ColumnOrName)"],
        doc: "The date that is some days after the start of 1970.",
        example: ("date_from_unix_date(31)", "1970-02-01"),
        ..Function::scalar(|site| {
            site.signature(&[Integer], Date)?.kernel(|call| Ok(call.flat(0).clone()))
        })
    },
];

pub(super) fn out_of_range() -> Error {
    datetime_overflow("create a TIMESTAMP from a count since the epoch")
}

fn from_count<const MICROS: i64>(site: &CallSite) -> Result<BoundScalar> {
    site.require(0, "INTEGRAL", DataType::is_integral)?;
    site.signature(&[Long], Timestamp)?.fallible_kernel(MICROS > 1, |call| {
        call.map(|count: i64| count.checked_mul(MICROS).ok_or_else(out_of_range))
    })
}

fn to_count<const MICROS: i64>(site: &CallSite) -> Result<BoundScalar> {
    site.require(0, "TIMESTAMP", |given| matches!(given, Timestamp | TimestampNtz))?;
    site.signature(&[site.timestamp(0)?.0], Long)?
        .kernel(|call| call.map_numbers(|instant: i64| instant.div_euclid(MICROS)))
}

fn from_seconds(site: &CallSite) -> Result<BoundScalar> {
    site.arity(1..=1)?;
    site.require(0, "NUMERIC", DataType::is_numeric)?;
    match *site.data_type(0) {
        Float | Double => site.signature(&[Double], Timestamp)?.always_nullable().kernel(|call| {
            call.map(|seconds: f64| seconds.is_finite().then_some((seconds * 1e6) as i64))
        }),
        Decimal(decimal) => {
            let [up, down] = [6_u8.saturating_sub(decimal.scale), decimal.scale.saturating_sub(6)]
                .map(|exponent| 10_i128.pow(exponent.into()));
            site.signature(&[Decimal(decimal)], Timestamp)?.fallible_kernel(true, move |call| {
                call.map(|Unscaled(seconds)| {
                    if seconds % down != 0 {
                        return Err(datetime_overflow(
                            "create a TIMESTAMP finer than a microsecond",
                        ));
                    }
                    i64::try_from((seconds / down).saturating_mul(up)).map_err(|_| out_of_range())
                })
            })
        }
        _ => from_count::<MICROS_PER_SECOND>(site),
    }
}
