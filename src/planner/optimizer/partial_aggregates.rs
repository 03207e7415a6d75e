//! Computes an aggregation in two steps, of which the upper merges the results of finer groups.

use firesteel_plan::logical::PlanRef;
use firesteel_plan::{AggregateCall, Attribute, Expr};
use firesteel_types::{DataType, Field, Result};

use super::expressions::{SEMANTICS, coalesce, long, only_if, or_result_of_no_rows, predicate};
use super::operators::{aggregate, project, twin};
use crate::build;

/// A decimal sum has ten more digits than its argument, if that is no wider than this.
const WIDEST_SUMMAND: u8 = 28;

/// Up to this precision, a sum over a count has twelve more places than the mean, so that rounding
/// it again changes no mean of under a trillion values.
const WIDEST_AVERAGED: u8 = 12;

#[derive(Default)]
pub struct TwoSteps {
    pub lower: Vec<(AggregateCall, Attribute)>,
    pub upper: Vec<(AggregateCall, Attribute)>,
    /// Each original aggregate, from the results of the upper step.
    pub results: Vec<Expr>,
    /// Whether an outer join between the steps adds rows that have nulls for the lower's results.
    pub is_padded: bool,
}

/// Whether `call`'s result follows from results for parts of the rows.
pub fn is_mergeable(call: &AggregateCall) -> bool {
    match (&*call.function, call.arguments.first().map(|argument| &argument.data_type)) {
        ("sum", Some(DataType::Decimal(decimal))) => decimal.precision <= WIDEST_SUMMAND,
        ("avg", Some(DataType::Decimal(decimal))) => decimal.precision <= WIDEST_AVERAGED,
        // A sum of bigints can overflow where their mean does not.
        ("avg", Some(averaged)) => averaged.is_numeric() && *averaged != DataType::Long,
        (function, _) => matches!(function, "count" | "count_if") || merges_itself(function),
    }
}

/// Whether the function of its own results for parts of the rows is its result for all of them.
pub fn merges_itself(function: &str) -> bool {
    matches!(function, "sum" | "min" | "max" | "bool_and" | "bool_or")
}

pub fn counts_rows(call: &AggregateCall) -> bool {
    let is_present = |value: &Expr| value.as_literal().is_some_and(|value| !value.is_null());
    &*call.function == "count" && call.arguments.iter().all(is_present)
}

impl TwoSteps {
    /// Adds an aggregate that only the upper step computes.
    pub fn add_upper(&mut self, call: AggregateCall, result: Attribute) {
        self.results.push(Expr::column(&result));
        self.upper.push((call, result));
    }

    /// Adds a [mergeable](is_mergeable) aggregate, over the finer groups that pass `filter`.
    pub fn add_merged(
        &mut self,
        call: AggregateCall,
        result: &Attribute,
        filter: Option<Expr>,
    ) -> Result<()> {
        let value = match &*call.function {
            "avg" => self.mean(&call, result.data_type(), &filter)?,
            _ => self.merged(call, result, &filter)?,
        };
        self.results.push(value);
        Ok(())
    }

    fn merged(
        &mut self,
        call: AggregateCall,
        result: &Attribute,
        filter: &Option<Expr>,
    ) -> Result<Expr> {
        let partial = column_of(&mut self.lower, call.clone(), twin(result));
        let partial = match (self.is_padded, &*call.function) {
            (false, _) => Expr::column(&partial),
            (true, "count") => {
                coalesce(Expr::column(&partial.as_nullable()), long(counts_rows(&call).into()))
            }
            (true, _) => Expr::column(&partial.as_nullable()),
        };
        let function = if merges_itself(&call.function) { &call.function } else { "sum" };
        let (merge, merged) = call_like(&call, function, vec![partial])?;
        let merge = AggregateCall { filter: filter.clone(), ..merge };
        let merged = Expr::column(&column_of(&mut self.upper, merge, merged));
        let value = build::cast(merged, result.data_type(), &call.semantics)?;
        or_result_of_no_rows(value, &call, result)
    }

    fn mean(&mut self, call: &AggregateCall, of: &DataType, filter: &Option<Expr>) -> Result<Expr> {
        let mut part = |function| {
            let (part, result) = call_like(call, function, call.arguments.clone())?;
            self.merged(AggregateCall { filter: call.filter.clone(), ..part }, &result, filter)
        };
        let (sum, count) = (part("sum")?, part("count")?);
        let has_values = predicate("isnotnull", [sum.clone()]);
        let quotient = build::call("/", vec![sum, count], &SEMANTICS)?;
        Ok(only_if(has_values, build::cast(quotient, of, &call.semantics)?))
    }

    /// The upper step over `input`, with the output of the `original` aggregation.
    pub fn finish(
        self,
        input: PlanRef,
        keys: impl Iterator<Item = (Expr, Attribute)>,
        original: &PlanRef,
    ) -> PlanRef {
        let keys: Vec<_> = keys.collect();
        let exprs = keys.iter().map(|(_, key)| Expr::column(key)).chain(self.results).collect();
        project(aggregate(input, keys, self.upper), exprs, original.output.clone())
    }
}

/// A call under the settings of `model`, and a new column for its result.
pub fn call_like(
    model: &AggregateCall,
    function: &str,
    arguments: Vec<Expr>,
) -> Result<(AggregateCall, Attribute)> {
    let (call, data_type, nullable) = build::aggregate(function, arguments, &model.semantics)?;
    Ok((call, Attribute::fresh(Field::new(function, data_type, nullable))))
}

/// The column in which one of `calls` gives the result of `call`. It is added if it is new.
pub fn column_of(
    calls: &mut Vec<(AggregateCall, Attribute)>,
    call: AggregateCall,
    result: Attribute,
) -> Attribute {
    /// Looking through more would take time in the square of a wide aggregation.
    const LATEST: usize = 64;
    let repeats = call.arguments.iter().chain(&call.filter).all(Expr::is_deterministic);
    let found = calls.iter().rev().take(LATEST).find(|(other, _)| repeats && *other == call);
    found.map(|(_, column)| column.clone()).unwrap_or_else(|| {
        calls.push((call, result.clone()));
        result
    })
}
