//! Aggregates by all the keys of some grouping sets first, so that groups are repeated for each
//! set, and not rows.
//!
//! ```text
//! Aggregate [count(*)] by [k, id]          Aggregate [sum(count)] by [k, id]
//! +- Expand [[a, 0], [null, 1]]      =>    +- Expand [[a, 0, count], [null, 1, count]]
//!    +- Scan [a]                              +- Aggregate [count(*) AS count] by [a]
//!                                                +- Scan [a]
//! ```

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{AggregateCall, ColumnSet, Expr, Statistics};
use firesteel_types::Result;

use super::estimate::{Estimator, FEW_ROWS};
use super::expressions::{ids, reads_only, references};
use super::operators::{aggregate, input, paired, passed_on, visit};
use super::partial_aggregates::{TwoSteps, is_mergeable};

pub fn rewrite(plan: PlanRef, statistics: &dyn Statistics) -> Result<PlanRef> {
    let Operator::Aggregate { keys, aggregates } = &plan.operator else { return Ok(plan) };
    let expand = input(&plan)?;
    let Operator::Expand(rows) = &expand.operator else { return Ok(plan) };
    let source = input(expand)?;
    let position =
        |key: &Expr| expand.output.iter().position(|own| key.as_column() == Some(own.id));
    let Some(positions) = keys.iter().map(position).collect::<Option<Vec<_>>>() else {
        return Ok(plan);
    };
    let keys_of = |row: &Vec<Expr>| Vec::from_iter(positions.iter().map(|at| row[*at].clone()));
    let mut rows = Vec::from_iter(rows.iter().map(keys_of));
    let mut read = ColumnSet::default();
    rows.iter().flatten().for_each(|key| key.collect_columns(&mut read));
    let finest = Vec::from_iter(source.output.iter().filter(|own| read.remove(&own.id)).cloned());
    let columns = ids(&source.output);
    let goes_first = |call: &AggregateCall| {
        let mut exprs = call.arguments.iter().chain(&call.filter);
        is_mergeable(call)
            && !call.distinct
            && exprs.all(|expr| reads_only(expr, &columns) && expr.is_deterministic())
    };
    if finest.is_empty() || !aggregates.iter().all(goes_first) {
        return Ok(plan);
    }
    // A few doubles are added in Spark's order, to give its last digits.
    let is_inexact =
        |call: &AggregateCall| call.arguments.iter().any(|x| x.data_type.is_floating());
    if aggregates.iter().any(is_inexact) && is_small(source, statistics)? {
        return Ok(plan);
    }

    let mut steps = TwoSteps::default();
    for (call, result) in paired(aggregates, &plan.output[keys.len()..]) {
        steps.add_merged(call, &result, None)?;
    }
    let partials = Vec::from_iter(steps.lower.iter().map(|(_, partial)| partial.clone()));
    rows.iter_mut().for_each(|row| row.extend(references(&partials)));
    let output =
        Vec::from_iter(positions.iter().map(|at| expand.output[*at].clone()).chain(partials));
    let groups = aggregate(source.clone(), passed_on(&finest), std::mem::take(&mut steps.lower));
    let expanded = LogicalPlan::new(Operator::Expand(rows), vec![groups], output);
    Ok(steps.finish(expanded, paired(keys, &plan.output), &plan))
}

fn is_small(plan: &PlanRef, statistics: &dyn Statistics) -> Result<bool> {
    // A shared subplan is detached, so its size is not known.
    let mut is_known = true;
    visit(plan, &mut |plan| {
        is_known &= !matches!(plan.operator, Operator::Shared { .. });
        is_known
    });
    Ok(is_known && Estimator::new(statistics).of(plan)?.rows <= FEW_ROWS)
}
