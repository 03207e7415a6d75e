//! Aggregates below joins, where that leaves fewer rows to join or to group by wide keys.
//!
//! ```text
//! Aggregate [count(x)] by [name]           Aggregate [sum(coalesce(count, 0))] by [name]
//! +- Join Left on (a = b)                  +- Join Left on (a = b)
//!    :- left [a, name]               =>       :- left [a, name]
//!    +- right [b, x]                          +- Aggregate [count(x) AS count] by [b]
//!                                                +- right [b, x]
//! ```
//!
//! It goes down through the joins towards the aggregated columns, and takes the cheapest place.
//! A condition on other columns, as in `sum(CASE WHEN name = 'a' THEN x END)`, stays above.

use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_plan::{AggregateCall, Attribute, ColumnSet, Expr, ExprKind};
use firesteel_types::{DataType, Result, Value};

use super::collapse_projections::collapse;
use super::estimate::{Estimator, FEW_ROWS};
use super::expressions::{conjuncts, equated_columns, ids, is_movable, reads_only, references};
use super::operators::{
    aggregate, input, is_deterministic, join_like, paired, passed_on, sides, with_inputs,
};
use super::partial_aggregates::{TwoSteps, counts_rows, is_mergeable};
use super::uniqueness::is_grouped_exactly;

/// What a row costs: to be joined, to be grouped by each number or other key, and to be added to
/// each aggregate. A table that outgrows the cache costs more.
const PROBE: f64 = 2.0;
const BUILD: f64 = 6.0;
const NUMBER_KEY: f64 = 1.0;
const OTHER_KEY: f64 = 3.0;
const CALL: f64 = 0.5;
const CONDITION: f64 = 1.0;
const LARGE_TABLE: f64 = 3.0;
const CACHED_ROWS: f64 = 100_000.0;

/// A join changes its build side if that has this many rows for each group.
const TURNING: f64 = 16.0;

/// Estimates are rough, so the new plan must seem to cost no more than this share of the old.
const MARGIN: f64 = 0.8;

/// A place for the early aggregation.
struct Cut<'a> {
    cost: f64,
    /// How many of the path's operators are above it.
    depth: usize,
    side: &'a PlanRef,
    keys: Vec<Attribute>,
    calls: Vec<SplitCall>,
    is_padded: bool,
}

/// An aggregate, and what the upper step asks of the groups that it merges.
type SplitCall = (AggregateCall, Option<Expr>);

pub fn rewrite(plan: &PlanRef, estimator: &mut Estimator) -> Result<Option<PlanRef>> {
    let Operator::Aggregate { aggregates, .. } = &plan.operator else { return Ok(None) };
    if !aggregates.iter().all(is_mergeable) {
        return Ok(None);
    }
    let plan = &without_projections(plan)?;
    let Operator::Aggregate { keys, aggregates } = &plan.operator else { return Ok(None) };
    let mut node = input(plan)?;
    if next_side(node, aggregates, estimator)?.is_none() || !is_deterministic(plan) {
        return Ok(None);
    }
    let joined = estimator.of(node)?;
    let late = grouping_cost(keys, aggregates.iter(), joined.groups(keys));
    let (mut above, mut read) = (joined.rows * late, ColumnSet::default());
    keys.iter().for_each(|key| key.collect_columns(&mut read));

    // `share` is what the runtime filters of the joins above leave of a side's rows.
    let (mut path, mut best, mut share, mut is_padded) = (Vec::new(), None::<Cut>, 1.0, false);
    while let Some(at) = next_side(node, aggregates, estimator)? {
        let Operator::Join { kind, condition } = &node.operator else { break };
        let (side, other) = (&node.inputs[at], &node.inputs[1 - at]);
        let estimate = estimator.of(side)?;
        let has_plain_keys = conjuncts(condition).iter().all(|x| equated_columns(x).is_some());
        match (kind, at) {
            (JoinKind::Inner | JoinKind::Semi, 0) if has_plain_keys => {
                share *= (estimator.of(node)?.rows / estimate.rows).min(1.0);
            }
            _ => share = 1.0,
        }
        is_padded |= (*kind, at) == (JoinKind::Left, 1);
        let probe = PROBE + table_cost(estimator.of(other)?.rows);
        above += estimate.rows * share * if at == 0 { probe } else { BUILD };
        condition.iter().for_each(|expr| expr.collect_columns(&mut read));
        path.push((node, at));
        node = side;

        let Some(calls) = split(aggregates, &ids(&side.output), is_padded) else { break };
        let mut read = read.clone();
        calls.iter().flat_map(|(_, kept)| kept).for_each(|kept| kept.collect_columns(&mut read));
        let early = Vec::from_iter(side.output.iter().filter(|own| read.remove(&own.id)).cloned());
        let (exprs, rows) = (references(&early), estimate.rows * share);
        let Some(groups) = estimate.known_groups(&exprs) else { continue };
        // A join that drops most rows is better run first, with the runtime filter that it may get.
        let is_dropped = 2.0 * joined.rows < rows;
        if is_dropped || rows <= FEW_ROWS || exprs.is_empty() || !is_grouped_exactly(&exprs) {
            continue;
        }
        let mut lower = Vec::from_iter(calls.iter().map(|(call, _)| call));
        lower.dedup();
        let cost = rows * grouping_cost(&exprs, lower.into_iter(), groups * share)
            + above * groups / estimate.rows;
        // What is left of the cost with the joins above this place is compared among places.
        if cost < MARGIN * above && best.as_ref().is_none_or(|best| cost - above < best.cost) {
            let (cost, depth) = (cost - above, path.len());
            best = Some(Cut { cost, depth, side, keys: early, calls, is_padded });
        }
    }
    let Some(cut) = best else { return Ok(None) };

    let mut steps = TwoSteps { is_padded: cut.is_padded, ..TwoSteps::default() };
    for ((call, kept), result) in paired(&cut.calls, &plan.output[keys.len()..]) {
        steps.add_merged(call, &result, kept)?;
    }
    let lower = std::mem::take(&mut steps.lower);
    let mut rebuilt = aggregate(cut.side.clone(), passed_on(&cut.keys), lower);
    for (node, at) in path[..cut.depth].iter().rev() {
        rebuilt = with_side(node, *at, rebuilt, estimator)?;
    }
    Ok(Some(steps.finish(rebuilt, paired(keys, &plan.output), plan)))
}

/// As [`rewrite`], for rows of which only the different values of the columns in `read` matter.
pub fn without_duplicates(
    plan: PlanRef,
    read: &ColumnSet,
    estimator: &mut Estimator,
) -> Result<PlanRef> {
    let mut read = read.clone();
    let keys = Vec::from_iter(plan.output.iter().filter(|own| read.remove(&own.id)).cloned());
    if keys.is_empty() || !is_grouped_exactly(&references(&keys)) {
        return Ok(plan);
    }
    Ok(rewrite(&aggregate(plan.clone(), passed_on(&keys), []), estimator)?.unwrap_or(plan))
}

/// The aggregation with the projections below it taken into its expressions.
fn without_projections(plan: &PlanRef) -> Result<PlanRef> {
    let below = input(plan)?;
    if !matches!(below.operator, Operator::Project(_)) {
        return Ok(plan.clone());
    }
    let mut operator = plan.operator.clone();
    let (exprs, below) = collapse(operator.expressions().into_iter().cloned().collect(), below)?;
    operator.expressions_mut().into_iter().zip(exprs).for_each(|(slot, expr)| *slot = expr);
    Ok(LogicalPlan::new(operator, vec![below.clone()], plan.output.clone()))
}

/// The input of `node` whose rows can be aggregated first, if it treats equal rows alike.
fn next_side(
    node: &PlanRef,
    calls: &[AggregateCall],
    estimator: &mut Estimator,
) -> Result<Option<usize>> {
    Ok(match node.operator {
        _ if !is_deterministic(node) => None,
        Operator::Join { kind: JoinKind::Semi | JoinKind::Anti, .. } => Some(0),
        Operator::Join { kind: JoinKind::Inner | JoinKind::Left, .. } => {
            let [left, right] = sides(node)?;
            let larger = usize::from(estimator.of(left)?.rows < estimator.of(right)?.rows);
            let has_values = |at: &usize| {
                let columns = ids(&node.inputs[*at].output);
                calls.iter().all(|call| split_call(call, &columns).is_some())
            };
            [larger, 1 - larger].into_iter().find(has_values)
        }
        _ => None,
    })
}

/// A join with another input `at` one side, which has fewer rows than the old.
fn with_side(
    join: &PlanRef,
    at: usize,
    side: PlanRef,
    estimator: &mut Estimator,
) -> Result<PlanRef> {
    let mut inputs = sides(join)?.clone();
    inputs[at] = side;
    let [left, right] = inputs;
    // The build side stays if it drops rows or is not much larger, for the sake of runtime filters.
    let filters = at == 0 && 2.0 * estimator.of(join)?.rows < estimator.of(input(join)?)?.rows;
    let is_turned = !filters && TURNING * estimator.of(&left)?.rows < estimator.of(&right)?.rows;
    Ok(match &join.operator {
        Operator::Join { kind: JoinKind::Inner, condition } if is_turned => {
            join_like(join, right, left, conjuncts(condition))
        }
        _ => with_inputs(join, vec![left, right]),
    })
}

fn grouping_cost<'a>(
    keys: &[Expr],
    calls: impl Iterator<Item = &'a AggregateCall>,
    groups: f64,
) -> f64 {
    let keys = keys.iter().map(|key| match key.data_type.storage() {
        DataType::String | DataType::Binary => OTHER_KEY,
        _ => NUMBER_KEY,
    });
    let calls = calls.map(|call| {
        let branches = call.arguments.iter().any(|argument| argument.kind == ExprKind::Case);
        CALL + if branches || call.filter.is_some() { CONDITION } else { 0.0 }
    });
    1.0 + keys.chain(calls).sum::<f64>() + table_cost(groups)
}

fn table_cost(rows: f64) -> f64 {
    if rows > CACHED_ROWS { LARGE_TABLE } else { 0.0 }
}

/// The aggregates, if all can be computed from `columns` alone, even for rows that a join drops.
fn split(calls: &[AggregateCall], columns: &ColumnSet, is_padded: bool) -> Option<Vec<SplitCall>> {
    let can_go_first = |(call, _): &SplitCall| {
        let can_overflow = &*call.function == "sum"
            && call.arguments.iter().any(|summand| {
                let is_widened = matches!(&summand.kind, ExprKind::Cast { .. })
                    && summand.arguments.iter().all(|narrow| narrow.data_type.is_integral());
                !summand.data_type.is_numeric()
                    || summand.data_type == DataType::Long && !is_widened
            });
        // A padded row must add nothing, or else one to a count of rows.
        let ignores_padding = call.filter.is_none()
            && (counts_rows(call) || call.arguments.iter().all(|x| x.as_column().is_some()));
        !can_overflow
            && (!is_padded || ignores_padding)
            && call.arguments.iter().chain(&call.filter).all(is_movable)
    };
    calls.iter().map(|call| split_call(call, columns).filter(can_go_first)).collect()
}

/// `call` as one that reads only `columns`, and the conditions on other columns.
fn split_call(call: &AggregateCall, columns: &ColumnSet) -> Option<SplitCall> {
    let mut call = call.clone();
    let mut kept = Vec::from_iter(call.filter.take_if(|filter| !reads_only(filter, columns)));
    // Every mergeable aggregate skips nulls.
    if let [argument] = call.arguments.as_mut_slice()
        && let (ExprKind::Case, [condition, value, other]) = (&argument.kind, &*argument.arguments)
        && other.as_literal() == Some(&Value::Null)
        && !reads_only(condition, columns)
        && call.filter.is_none()
    {
        kept.push(condition.clone());
        *argument = value.clone();
    }
    let is_local = call.arguments.iter().all(|argument| reads_only(argument, columns));
    is_local.then(|| (call, Expr::all(kept)))
}
