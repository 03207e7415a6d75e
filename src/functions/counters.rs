//! The step from one reading of a cumulative counter to the next, for `counter_diff`.

use std::borrow::Cow;

use firesteel_types::DataType::{self, Integer, Null, String};
use firesteel_types::{Condition, Error, ErrorClass, Result, Value};

use crate::Template::{And, Argument, Call, Case, Cast, Literal, Or};
use crate::adapters::Optional;
use crate::{CallSite, CastMode, Function, Template};

pub(crate) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["counter step"],
        doc: "The increase of a counter, from its value and start and those of the reading before.",
        example: ("`counter step`(7, NULL, 5, NULL)", "2"),
        ..Function::rewrite(step)
    },
    Function {
        names: &["counter failure"],
        doc: "Fails the query for a negative value, or for two starts that go back in time.",
        example: ("if(true, 1, `counter failure`('-1'))", "1"),
        ..Function::scalar(|site| {
            let signature = site.signature_from(1, &[String, String], Null)?.always_nullable();
            signature.fallible_kernel(true, |call| {
                call.map(|(first, Optional(second))| -> Result<bool> {
                    Err(failure(first, second))
                })
            })
        })
    },
];

fn step(site: &CallSite) -> Result<Template> {
    let site = &CallSite { name: "counter_diff", ..*site };
    site.arity(4..=4)?;
    site.require(0, "NUMERIC", DataType::is_numeric)?;
    site.require(1, "(TIMESTAMP or TIMESTAMP_NTZ)", |start| {
        matches!(start, DataType::Timestamp | DataType::TimestampNtz)
    })?;
    let [value, start, earlier, earlier_start] = [0, 1, 2, 3];
    let cast = |input, to| Cast(Box::new(input), to, CastMode::Legacy);
    let text = |index| cast(Argument(index), String);
    let less = |left, right| Template::call_on("<", [left, right]);
    Ok(Case(vec![
        Call("<", vec![Argument(value), Literal(Value::Integer(0), Integer)]),
        Call("counter failure", vec![text(value)]),
        And(vec![Template::call_on("isnotnull", [value]), less(start, earlier_start)]),
        Call("counter failure", vec![text(earlier_start), text(start)]),
        Or(vec![less(value, earlier), less(earlier_start, start)]),
        Literal(Value::Null, Null),
        cast(Template::call_on("-", [value, earlier]), site.numeric(0)?),
    ]))
}

#[cold]
fn failure(first: Cow<str>, second: Option<Cow<str>>) -> Error {
    let error = match second {
        None => Condition::new(ErrorClass::Runtime, "COUNTER_DIFF_NEGATIVE_COUNTER_VALUE", "22003")
            .error(format!("A counter of `counter_diff` has the negative value {first}."))
            .with("value", first),
        Some(second) => {
            Condition::new(ErrorClass::Runtime, "COUNTER_DIFF_START_TIME_DECREASED", "22023")
                .error(format!("The start of a counter goes back from {first} to {second}."))
                .with("previousStartTime", first)
                .with("currentStartTime", second)
        }
    };
    error.with("function", "`counter_diff`")
}
