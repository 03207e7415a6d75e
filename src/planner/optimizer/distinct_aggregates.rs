//! Computes DISTINCT aggregates by two aggregations, of which the first removes the duplicates.
//!
//! ```text
//! Aggregate [count(DISTINCT a)] by [k]     =>    Aggregate [count(a)] by [k]
//!                                                +- Aggregate [] by [k, a]
//! ```
//!
//! Where the aggregates differ in what must be distinct, each row is first repeated for each such
//! branch, and once more for the plain aggregates whose results cannot be merged.
//!
//! ```text
//! Aggregate [count(DISTINCT a), std(b)]    =>    Aggregate [count(a) FILTER (branch = 1),
//!                                                           first(std) FILTER (branch = 0)]
//!                                                +- Aggregate [std(b) FILTER (branch = 0)]
//!                                                   |         by [a, branch]
//!                                                   +- Expand [[b, null, 0], [b, a, 1]]
//! ```

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{AggregateCall, Attribute, Expr};
use firesteel_types::Result;

use super::expressions::{
    aggregate_call, attribute_for, long, null, only_if, or_result_of_no_rows, predicate, references,
};
use super::operators::{aggregate, input, paired, passed_on, twin};
use super::partial_aggregates::{TwoSteps, is_mergeable};

/// The aggregates whose result duplicates cannot change.
const IDEMPOTENT: &[&str] = &["min", "max", "bool_and", "bool_or", "collect_set"];

pub fn rewrite(plan: PlanRef) -> Result<PlanRef> {
    let Operator::Aggregate { keys, aggregates } = &plan.operator else { return Ok(plan) };
    if !aggregates.iter().any(|call| call.distinct) {
        return Ok(plan);
    }
    let (key_columns, results) = plan.output.split_at(keys.len());
    let mut calls: Vec<_> = paired(aggregates, results).collect();
    let mut branches: Vec<Branch> = Vec::new();
    for (call, _) in &mut calls {
        call.distinct &= !IDEMPOTENT.contains(&&*call.function);
        if call.distinct && !branches.iter().any(|branch| branch.serves(call)) {
            branches.push(Branch::of(call));
        }
    }
    let source = input(&plan)?.clone();
    let keys: Vec<_> = paired(keys, key_columns).collect();
    match branches.as_slice() {
        [] => Ok(aggregate(source, keys, calls)),
        [branch] if calls.iter().all(|(call, _)| call.distinct || is_mergeable(call)) => {
            let mut steps = TwoSteps::default();
            for (call, result) in calls {
                match call.distinct {
                    true => steps.add_upper(branch.finish(&call, None), result),
                    false => steps.add_merged(call, &result, None)?,
                }
            }
            let keys = keys.into_iter().chain(branch.values.clone());
            let distinct = aggregate(source, keys, std::mem::take(&mut steps.lower));
            Ok(steps.finish(distinct, passed_on(key_columns), &plan))
        }
        _ => by_branches(&plan, source, keys, &branches, calls),
    }
}

fn by_branches(
    plan: &PlanRef,
    source: PlanRef,
    keys: Vec<(Expr, Attribute)>,
    branches: &[Branch],
    calls: Vec<(AggregateCall, Attribute)>,
) -> Result<PlanRef> {
    let number = attribute_for("branch", &long(0));
    let is_branch = |index: usize| predicate("=", [Expr::column(&number), long(index as i64)]);
    let values = branches.iter().flat_map(|branch| &branch.values);
    let added: Vec<_> = values.map(|(_, column)| column.clone()).chain([number.clone()]).collect();
    let row = |index: usize| {
        let mut row = references(&source.output);
        for (branch, own) in branches.iter().zip(1..) {
            row.extend(branch.values.iter().map(|(value, _)| match own == index {
                true => value.clone(),
                false => null(&value.data_type),
            }));
        }
        row.push(long(index as i64));
        row
    };
    let first = usize::from(calls.iter().all(|(call, _)| call.distinct));
    let expand = Operator::Expand((first..=branches.len()).map(row).collect());
    let expanded =
        LogicalPlan::new(expand, vec![source.clone()], [&source.output, &*added].concat());

    let key_columns = &plan.output[..keys.len()];
    let mut steps = TwoSteps::default();
    for (call, result) in calls {
        let own =
            branches.iter().zip(1..).find(|(branch, _)| call.distinct && branch.serves(&call));
        if let Some((branch, index)) = own {
            steps.add_upper(branch.finish(&call, Some(is_branch(index))), result);
            continue;
        }
        let partial = twin(&result);
        let (pick, picked) = aggregate_call("first", vec![Expr::column(&partial)])?;
        steps.results.push(or_result_of_no_rows(Expr::column(&picked), &call, &result)?);
        steps.upper.push((AggregateCall { filter: Some(is_branch(0)), ..pick }, picked));
        let filter = Expr::all([is_branch(0)].into_iter().chain(call.filter.clone()).collect());
        steps.lower.push((AggregateCall { filter, ..call }, partial));
    }
    let keys = keys.into_iter().chain(passed_on(&added));
    let distinct = aggregate(expanded, keys, std::mem::take(&mut steps.lower));
    Ok(steps.finish(distinct, passed_on(key_columns), plan))
}

/// The DISTINCT aggregates that have the same arguments and filter.
struct Branch {
    arguments: Vec<Expr>,
    filter: Option<Expr>,
    /// What must be distinct: the arguments that are not literals, and then the filter.
    values: Vec<(Expr, Attribute)>,
}

impl Branch {
    fn of(call: &AggregateCall) -> Self {
        let varying = call.arguments.iter().filter(|argument| argument.as_literal().is_none());
        let guarded = varying.map(|argument| match &call.filter {
            Some(filter) => only_if(filter.clone(), argument.clone()),
            None => argument.clone(),
        });
        let mut values: Vec<_> = guarded.chain(call.filter.clone()).collect();
        if values.is_empty() {
            // An aggregation without keys would give a row even for no input.
            values.push(Expr::boolean(true));
        }
        let values = values.into_iter().map(|value| {
            let column = attribute_for("distinct", &value).as_nullable();
            (value, column)
        });
        Self {
            values: values.collect(),
            arguments: call.arguments.clone(),
            filter: call.filter.clone(),
        }
    }

    fn serves(&self, call: &AggregateCall) -> bool {
        self.arguments == call.arguments && self.filter == call.filter
    }

    /// `call` over the distinct values, among the rows that pass `own_rows`.
    fn finish(&self, call: &AggregateCall, own_rows: Option<Expr>) -> AggregateCall {
        let mut columns = self.values.iter().map(|(_, column)| Expr::column(column));
        let arguments = call.arguments.iter().filter_map(|argument| match argument.as_literal() {
            Some(_) => Some(argument.clone()),
            None => columns.next(),
        });
        let arguments = arguments.collect();
        let filter = Expr::all(own_rows.into_iter().chain(columns).collect());
        AggregateCall { arguments, filter, distinct: false, ..call.clone() }
    }
}
