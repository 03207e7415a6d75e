//! Makes operators group and sort collated strings by their keys, and scans read them as plain.
//!
//! ```text
//! Aggregate [count(*)] by [name]    =>    Aggregate [first(name), count(*)] by [key(name)]
//! Sort [name]                       =>    Sort [key(name)]
//! ```

use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{AggregateCall, Expr, FileSource, Source};
use firesteel_types::{Error, Field, Result};

use super::expressions::{aggregate_call, attribute_for, renaming, substitute};
use super::operators::{aggregate, copy, extend, input, paired, select};
use crate::build::collations::key;

pub fn rewrite(plan: PlanRef) -> Result<PlanRef> {
    let is_collated = |expr: &Expr| expr.data_type.is_collated();
    let mut operator = match &plan.operator {
        Operator::Scan { source, columns }
            if let Source::Files(files) = &**source
                && files.schema.iter().any(|field| field.data_type.is_collated()) =>
        {
            let schema = files.schema.iter().map(Field::uncollated).collect();
            let source = Arc::new(Source::Files(FileSource { schema, ..files.clone() }));
            Operator::Scan { source, columns: columns.clone() }
        }
        Operator::Aggregate { keys, aggregates }
            if keys.iter().any(is_collated)
                || aggregates
                    .iter()
                    .any(|call| call.distinct && call.arguments.iter().any(is_collated)) =>
        {
            return group_by_keys(&plan);
        }
        Operator::Sort { keys, .. } if keys.iter().any(|key| is_collated(&key.expr)) => {
            plan.operator.clone()
        }
        Operator::Window(window)
            if window
                .partition
                .iter()
                .chain(window.order.iter().map(|key| &key.expr))
                .any(is_collated) =>
        {
            // A window reads only columns.
            let (mut window, mut added) = (window.clone(), Vec::new());
            let order = window.order.iter_mut().map(|key| &mut key.expr);
            for value in window.partition.iter_mut().chain(order).filter(|own| is_collated(own)) {
                let key = key(value.clone())?;
                let column = attribute_for("key", &key);
                *value = Expr::column(&column);
                added.push((key, column));
            }
            let rows = extend(input(&plan)?.clone(), added);
            let output = [&rows.output, window.results(&plan.output)].concat();
            return Ok(select(
                LogicalPlan::new(Operator::Window(window), vec![rows], output),
                &plan.output,
            ));
        }
        _ => return Ok(plan),
    };
    for value in operator.expressions_mut() {
        *value = key(value.clone())?;
    }
    Ok(LogicalPlan::new(operator, plan.inputs.clone(), plan.output.clone()))
}

fn group_by_keys(plan: &PlanRef) -> Result<PlanRef> {
    // A key may have its input's id, which the aggregate that replaces it must not.
    let (original, mut operator) = (input(plan)?, plan.operator.clone());
    let rows = copy(original)?;
    let renamed = renaming(&original.output, &rows.output);
    for expr in operator.expressions_mut() {
        *expr = substitute(expr, &renamed)?;
    }
    let Operator::Aggregate { keys, aggregates } = operator else { return Ok(plan.clone()) };
    let aggregates = aggregates.into_iter().map(with_distinct_keys).collect::<Result<Vec<_>>>()?;
    let mut calls = Vec::from_iter(paired(&aggregates, &plan.output[keys.len()..]));
    let mut grouping = Vec::new();
    for (value, column) in paired(&keys, &plan.output) {
        if value.data_type.is_collated() {
            let key = key(value.clone())?;
            grouping.push((key.clone(), attribute_for("key", &key)));
            calls.push((aggregate_call("first", vec![value])?.0, column));
        } else {
            grouping.push((value, column));
        }
    }
    Ok(select(aggregate(rows, grouping, calls), &plan.output))
}

fn with_distinct_keys(mut call: AggregateCall) -> Result<AggregateCall> {
    if call.distinct && call.arguments.iter().any(|own| own.data_type.is_collated()) {
        if &*call.function != "count" {
            let name = &call.function;
            return Err(Error::not_implemented(format!("`{name}` of DISTINCT collated strings")));
        }
        call.arguments = call.arguments.into_iter().map(key).collect::<Result<_>>()?;
    }
    Ok(call)
}
