//! Puts arguments that are given as `name => value` in their parameters' places.

use std::borrow::Cow;

use firesteel_plan::unresolved::{Expression, Syntax};
use firesteel_types::{Condition, Error, ErrorClass, Result};

use super::conditions::{most_similar, quote};
use super::udf_calls::split_keywords;

const fn misuse(name: &'static str) -> Condition {
    Condition::new(ErrorClass::Analysis, name, "4274K")
}

const GIVEN_TWICE: Condition =
    misuse("DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.BOTH_POSITIONAL_AND_NAMED");
const MISSING: Condition = misuse("REQUIRED_PARAMETER_NOT_FOUND");
const NOT_SUPPORTED: Condition = misuse("NAMED_PARAMETERS_NOT_SUPPORTED");
const UNRECOGNIZED: Condition = misuse("UNRECOGNIZED_PARAMETER_NAME");

/// The built-in functions whose parameters have names, and those, with their defaults in SQL.
const SIGNATURES: &[(&str, &str)] = &[
    ("count_min_sketch", "column epsilon confidence seed"),
    ("counter_diff", "value start_time=NULL"),
    ("explode explode_outer posexplode posexplode_outer", "collection"),
    ("inline inline_outer variant_explode variant_explode_outer", "input"),
    ("mask", "str upperChar='X' lowerChar='x' digitChar='n' otherChar=NULL"),
    ("tuple_sketch_agg_double tuple_sketch_agg_integer", "key summary lgNomEntries=12 mode='sum'"),
    ("tuple_union_agg_double tuple_union_agg_integer", "child lgNomEntries=12 mode='sum'"),
    ("tuple_union_double tuple_union_integer", "first second lgNomEntries=12 mode='sum'"),
    (
        "tuple_union_theta_double tuple_union_theta_integer",
        "first second lgNomEntries=12 mode='sum'",
    ),
    ("variant_set try_variant_set", "v path val create_if_missing=true"),
    ("variant_strip_nulls", "v include_arrays=true"),
];

pub fn has_names(arguments: &[Expression]) -> bool {
    arguments.iter().any(|argument| matches!(*argument.syntax, Syntax::Named { .. }))
}

/// The arguments of the built-in `function`, all by position.
pub fn positional<'a>(function: &str, given: &'a [Expression]) -> Result<Cow<'a, [Expression]>> {
    if !has_names(given) {
        return Ok(given.into());
    }
    let signature = SIGNATURES.iter().find(|own| own.0.split(' ').any(|name| name == function));
    let Some((_, signature)) = signature else {
        let function = quote([function]);
        let error = NOT_SUPPORTED.error(format!("{function} takes its arguments by position."));
        return Err(error.with("functionName", function));
    };
    let parameter = |written: &'static str| match written.split_once('=') {
        Some((name, default)) => Ok((name, Some(firesteel_sql::parse_expression(default)?))),
        None => Ok((written, None)),
    };
    let parameters = signature.split(' ').map(parameter).collect::<Result<Vec<_>>>()?;
    arranged(function, &parameters, given).map(Cow::from)
}

/// A value for each of `parameters`, which are names with their defaults.
pub fn arranged(
    routine: &str,
    parameters: &[(&str, Option<Expression>)],
    given: &[Expression],
) -> Result<Vec<Expression>> {
    let (values, keywords) = split_keywords(routine, given)?;
    let (unnamed, named) = values.split_at(values.len() - keywords.len());
    let mut slots = Vec::from_iter(unnamed.iter().cloned().map(Some));
    slots.resize(slots.len().max(parameters.len()), None);
    let invalid = |condition: Condition, name: &str, problem: &str| -> Error {
        let (routine, name) = (quote([routine]), quote([name]));
        let error = condition.error(format!("The parameter {name} of {routine} {problem}."));
        let key = if condition == UNRECOGNIZED { "argumentName" } else { "parameterName" };
        error.with("routineName", routine).with(key, name)
    };
    for (keyword, value) in keywords.iter().zip(named) {
        let Some(at) = parameters.iter().position(|own| own.0.eq_ignore_ascii_case(keyword)) else {
            let names = parameters.iter().map(|own| quote([own.0])).collect();
            let proposal = most_similar(&quote([keyword]), names).join(" ");
            let problem = format!("does not exist. It has: {proposal}");
            return Err(invalid(UNRECOGNIZED, keyword, &problem).with("proposal", proposal));
        };
        if slots[at].replace(value.clone()).is_some() {
            return Err(invalid(GIVEN_TWICE, keyword, "is given both by position and by name"));
        }
    }
    let fill = |(at, slot): (usize, Option<Expression>)| {
        let value = slot.or_else(|| parameters[at].1.clone());
        value.ok_or_else(|| invalid(MISSING, parameters[at].0, "has no value").with("index", at))
    };
    slots.into_iter().enumerate().map(fill).collect()
}
