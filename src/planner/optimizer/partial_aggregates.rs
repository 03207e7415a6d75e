//! Computes an aggregation in two steps, of which the upper merges the results of finer groups.

use firesteel_plan::logical::PlanRef;
use firesteel_plan::{AggregateCall, Attribute, Expr};
use firesteel_types::{DataType, Field, Result};

use super::expressions::or_result_of_no_rows;
use super::operators::{aggregate, project, twin};
use crate::build;

/// A decimal sum has ten more digits than its argument, if that is no wider than this.
const WIDEST_SUMMAND: u8 = 28;

#[derive(Default)]
pub struct TwoSteps {
    pub lower: Vec<(AggregateCall, Attribute)>,
    pub upper: Vec<(AggregateCall, Attribute)>,
    /// Each original aggregate, from the results of the upper step.
    pub results: Vec<Expr>,
}

/// The aggregate that gives `call`'s result from its results for parts of the rows.
fn merging_function(call: &AggregateCall) -> Option<&str> {
    match (&*call.function, call.arguments.first().map(|argument| &argument.data_type)) {
        ("sum", Some(DataType::Decimal(decimal))) if decimal.precision > WIDEST_SUMMAND => None,
        ("count" | "count_if" | "sum", _) => Some("sum"),
        (function @ ("min" | "max" | "bool_and" | "bool_or"), _) => Some(function),
        _ => None,
    }
}

pub fn is_mergeable(call: &AggregateCall) -> bool {
    merging_function(call).is_some()
}

impl TwoSteps {
    /// Adds an aggregate that only the upper step computes.
    pub fn add_upper(&mut self, call: AggregateCall, result: Attribute) {
        self.results.push(Expr::column(&result));
        self.upper.push((call, result));
    }

    /// Adds a [mergeable](is_mergeable) aggregate. The upper step gets the lower's result by `read`.
    pub fn add_merged(
        &mut self,
        call: AggregateCall,
        result: &Attribute,
        read: impl FnOnce(&Attribute) -> Expr,
    ) -> Result<()> {
        let partial = twin(result);
        let function = merging_function(&call).unwrap_or(&call.function);
        let (merge, data_type, nullable) =
            build::aggregate(function, vec![read(&partial)], &call.semantics)?;
        let merged = Attribute::fresh(Field::new(function, data_type, nullable));
        let value = build::cast(Expr::column(&merged), result.data_type(), &call.semantics)?;
        self.results.push(or_result_of_no_rows(value, &call, result)?);
        self.upper.push((merge, merged));
        self.lower.push((call, partial));
        Ok(())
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
