//! Small summaries of many values. Those that queries can see are binaries in Spark's formats.

mod bitmaps;
mod count_min;
mod frequent_items;
mod histogram;
mod hyperloglog;
mod keys;
mod kll;
mod quantiles;
mod scale;
mod theta;
mod theta_formats;
mod theta_functions;
mod top_k;

use std::ops::RangeInclusive;

use firesteel_types::{Condition, Error, ErrorClass, Result};

use crate::{CallSite, Function};

pub(crate) const FAMILIES: &[&[Function]] = &[
    bitmaps::FUNCTIONS,
    count_min::FUNCTIONS,
    histogram::FUNCTIONS,
    hyperloglog::FUNCTIONS,
    kll::BIGINT,
    kll::DOUBLE,
    kll::FLOAT,
    quantiles::FUNCTIONS,
    theta_functions::THETA,
    theta_functions::TUPLE_DOUBLE,
    theta_functions::TUPLE_INTEGER,
    top_k::FUNCTIONS,
];

const fn runtime(name: &'static str, sql_state: &'static str) -> Condition {
    Condition::new(ErrorClass::Runtime, name, sql_state)
}

/// The quoted name of the function that was called, to raise its errors with.
#[derive(Clone)]
struct Caller(String);

impl Caller {
    fn of(site: &CallSite) -> Self {
        Self(site.quoted_name())
    }

    #[cold]
    fn error(&self, condition: Condition, problem: &str) -> Error {
        condition.error(format!("Invalid call to {}: {problem}.", self.0)).with("function", &self.0)
    }

    #[cold]
    fn invalid_sketch(&self, condition: Condition, source: &str) -> Error {
        self.error(condition, &format!("its input is not a sketch such as `{source}` gives"))
    }

    /// Checks the base 2 logarithm of a sketch's size.
    fn size(
        &self,
        condition: Condition,
        name: &str,
        allowed: RangeInclusive<i64>,
        value: i64,
    ) -> Result<u8> {
        if allowed.contains(&value) {
            return Ok(value as u8);
        }
        let (least, most) = allowed.into_inner();
        let error = self.error(condition, &format!("`{name}` is {value}, not {least} to {most}"));
        Err(error.with("min", least).with("max", most).with("value", value))
    }

    /// The second argument, which sets a sketch's size. As in Spark, null counts as zero.
    fn constant_size(&self, site: &CallSite, varies: Condition, default: i64) -> Result<i64> {
        let Some(argument) = site.arguments.get(1) else { return Ok(default) };
        let size = argument.constant.as_ref().map(|size| size.as_integer().unwrap_or(0));
        size.ok_or_else(|| self.error(varies, "the size of the sketch must be a constant"))
    }
}
