//! Aggregates one side of a join before it is joined, where that leaves far fewer rows to join.
//!
//! ```text
//! Aggregate [count(x)] by [name]           Aggregate [sum(coalesce(count, 0))] by [name]
//! +- Join Left on (a = b)                  +- Join Left on (a = b)
//!    :- left [a, name]               =>       :- left [a, name]
//!    +- right [b, x]                          +- Aggregate [count(x) AS count] by [b]
//!                                                +- right [b, x]
//! ```

use firesteel_plan::logical::{JoinKind, Operator, PlanRef};
use firesteel_plan::{AggregateCall, ColumnSet, Expr, ExprKind};
use firesteel_types::{DataType, Result};

use super::estimate::{Estimator, FEW_ROWS};
use super::expressions::{coalesce, conjuncts, ids, is_movable, long, reads_only, references};
use super::operators::{aggregate, input, join, paired, passed_on, sides};
use super::partial_aggregates::{TwoSteps, is_mergeable};

/// How many joined rows there must be for each row that is left after the early aggregation.
const LEAST_REDUCTION: f64 = 8.0;

pub fn rewrite(plan: &PlanRef, estimator: &mut Estimator) -> Result<Option<PlanRef>> {
    let Operator::Aggregate { keys, aggregates } = &plan.operator else { return Ok(None) };
    let mut joined = input(plan)?;
    while let Operator::Project(exprs) = &joined.operator
        && exprs
            .iter()
            .zip(joined.output.iter())
            .all(|(expr, out)| expr.as_column() == Some(out.id))
    {
        joined = input(joined)?;
    }
    let Operator::Join { kind: kind @ (JoinKind::Inner | JoinKind::Left), condition } =
        &joined.operator
    else {
        return Ok(None);
    };
    let [left, right] = sides(joined)?;
    let (left_rows, right_rows) = (estimator.of(left)?.rows, estimator.of(right)?.rows);
    let is_left = left_rows >= right_rows;
    let (side, rows) = if is_left { (left, left_rows) } else { (right, right_rows) };
    let is_padded = *kind == JoinKind::Left && !is_left;
    // A join that drops most rows has them dropped by a runtime filter, which beats aggregating.
    let joined_rows = estimator.of(joined)?.rows;
    if joined_rows <= FEW_ROWS || 2.0 * joined_rows < rows {
        return Ok(None);
    }
    let columns = ids(&side.output);
    let is_deterministic = keys.iter().chain(condition).all(Expr::is_deterministic);
    if !is_deterministic || !aggregates.iter().all(|call| can_go_first(call, &columns, is_padded)) {
        return Ok(None);
    }
    let mut read = ColumnSet::default();
    keys.iter().chain(condition).for_each(|expr| expr.collect_columns(&mut read));
    let early_keys: Vec<_> = side.output.iter().filter(|c| read.remove(&c.id)).cloned().collect();
    let groups = estimator.of(side)?.known_groups(&references(&early_keys));
    // Grouping would make one value of 0.0 and -0.0, and cannot take a map.
    let is_exact = |data_type: &DataType| {
        !data_type.storage().is_floating() && !data_type.storage().is_nested()
    };
    let pays = groups.is_some_and(|groups| groups * LEAST_REDUCTION <= rows.min(joined_rows));
    if !pays || early_keys.is_empty() || !early_keys.iter().all(|key| is_exact(key.data_type())) {
        return Ok(None);
    }

    let mut steps = TwoSteps::default();
    for (call, result) in paired(aggregates, &plan.output[keys.len()..]) {
        let of_padding =
            (is_padded && &*call.function == "count").then(|| long(counts_rows(&call).into()));
        steps.add_merged(call, &result, |partial| {
            let partial = Expr::column(&partial.as_nullable());
            of_padding.into_iter().fold(partial, coalesce)
        })?;
    }
    let early = aggregate(side.clone(), passed_on(&early_keys), std::mem::take(&mut steps.lower));
    let (mut left, mut right) =
        if is_left { (early, right.clone()) } else { (left.clone(), early) };
    if *kind == JoinKind::Inner && estimator.of(&left)?.rows < estimator.of(&right)?.rows {
        std::mem::swap(&mut left, &mut right);
    }
    let joined = join(*kind, left, right, conjuncts(condition));
    Ok(Some(steps.finish(joined, paired(keys, &plan.output), plan)))
}

/// Whether `call` can be computed from `columns` alone, even for rows that the join drops.
fn can_go_first(call: &AggregateCall, columns: &ColumnSet, is_padded: bool) -> bool {
    let can_overflow = &*call.function == "sum"
        && call.arguments.iter().any(|summand| {
            let is_widened = matches!(summand.kind, ExprKind::Cast { .. });
            !summand.data_type.is_numeric() || summand.data_type == DataType::Long && !is_widened
        });
    // A padded row must add nothing, or else one to a count of rows.
    let ignores_padding = call.filter.is_none()
        && (counts_rows(call) || call.arguments.iter().all(|value| value.as_column().is_some()));
    is_mergeable(call)
        && !can_overflow
        && (!is_padded || ignores_padding)
        && call
            .arguments
            .iter()
            .chain(&call.filter)
            .all(|x| reads_only(x, columns) && is_movable(x))
}

fn counts_rows(call: &AggregateCall) -> bool {
    let is_present = |value: &Expr| value.as_literal().is_some_and(|value| !value.is_null());
    &*call.function == "count" && call.arguments.iter().all(is_present)
}
