//! Computes each grouping set from the groups of a finer one, when the finest has many.
//!
//! ```text
//! Aggregate [sum(x)] by [k, l, id]                 Union
//! +- Expand [[a, b, 0, x], [a, null, 1, x]]   =>   :- Project [a, b, 0, x]
//!    +- Aggregate [... AS x] by [a, b]             :  +- Shared 1
//!                                                  :     +- Aggregate [... AS x] by [a, b]
//!                                                  +- Project [a, null, 1, sum]
//!                                                     +- Aggregate [sum(x)] by [a]
//!                                                        +- Shared 1
//! ```

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{AggregateCall, Attribute, ColumnSet, Expr};
use firesteel_types::Result;

use super::estimate::{Estimator, FEW_ROWS};
use super::expressions::{attribute_for, ids, references, renaming, substitute_all};
use super::operators::{aggregate, input, passed_on, project, twin};
use super::partial_aggregates::{call_like, merges_itself};
use super::shared::Uses;
use super::uniqueness::{is_grouped_exactly, is_unique};
use crate::build;

/// Finding the finer sets takes time in the square of their number.
const MOST_SETS: usize = 64;

/// The groups of one set: some of the finest's keys, and a value for each aggregate.
struct Level {
    keys: Vec<Attribute>,
    groups: f64,
    /// The level that it is computed from.
    parent: Option<usize>,
}

pub fn rewrite(plan: &PlanRef, estimator: &mut Estimator) -> Result<Option<PlanRef>> {
    let Operator::Aggregate { keys, aggregates } = &plan.operator else { return Ok(None) };
    let expand = input(plan)?;
    let Operator::Expand(rows) = &expand.operator else { return Ok(None) };
    let finest = input(expand)?;
    let Some((sets, values)) = sets_and_values(keys, aggregates, expand, rows) else {
        return Ok(None);
    };
    let mut read = ColumnSet::default();
    sets.iter().flatten().for_each(|key| key.collect_columns(&mut read));
    let estimate = estimator.of(finest)?;
    if estimate.rows <= FEW_ROWS || !is_unique(finest, read.clone()) {
        return Ok(None);
    }

    // The first level is the finest, and each other follows all those that have more keys.
    let keys_of = |mut read: ColumnSet| {
        Vec::from_iter(finest.output.iter().filter(|own| read.remove(&own.id)).cloned())
    };
    let mut levels = vec![Level { keys: keys_of(read), groups: estimate.rows, parent: None }];
    let own_keys = |set: &Vec<Expr>| keys_of(set.iter().filter_map(Expr::as_column).collect());
    let mut ordered = Vec::from_iter(sets.iter().map(own_keys).enumerate());
    ordered.sort_by_key(|(_, keys)| std::cmp::Reverse(keys.len()));
    let mut level_of_set = vec![0; sets.len()];
    for (set, keys) in ordered {
        let wanted = ids(&keys);
        let finer = levels.iter().enumerate().filter(|(_, own)| wanted.is_subset(&ids(&own.keys)));
        let (parent, level) =
            finer.rev().min_by(|a, b| a.1.groups.total_cmp(&b.1.groups)).unwrap_or((0, &levels[0]));
        level_of_set[set] = parent;
        if level.keys.len() > keys.len() {
            let groups = estimate.groups(&references(&keys)).min(level.groups);
            level_of_set[set] = levels.len();
            levels.push(Level { keys, groups, parent: Some(parent) });
        }
    }

    let results = &plan.output[keys.len()..];
    let mut computed: Vec<Uses> = Vec::new();
    for (index, level) in levels.iter().enumerate() {
        let rows = match level.parent {
            None => widened(finest, &level.keys, &values, aggregates, results)?,
            Some(parent) => {
                coarser(computed[parent].another(), &levels[parent], level, aggregates)?
            }
        };
        let readers = levels.iter().filter(|other| other.parent == Some(index)).count()
            + level_of_set.iter().filter(|own| **own == index).count();
        computed.push(Uses::of(rows, readers));
    }
    let branches = sets.iter().zip(level_of_set).map(|(set, level)| {
        let rows = computed[level].another();
        let mut exprs = substitute_all(set, &renaming(&levels[level].keys, &rows.output))?;
        exprs.extend(references(&rows.output[rows.output.len() - results.len()..]));
        Ok(project(rows, exprs, Vec::from_iter(plan.output.iter().map(twin))))
    });
    let branches = branches.collect::<Result<_>>()?;
    Ok(Some(LogicalPlan::new(Operator::Union, branches, plan.output.clone())))
}

/// The keys of each set and the argument of each aggregate, over the input of `expand`, if the
/// aggregates merge earlier results and no two sets have a group in common.
fn sets_and_values(
    keys: &[Expr],
    calls: &[AggregateCall],
    expand: &LogicalPlan,
    rows: &[Vec<Expr>],
) -> Option<(Vec<Vec<Expr>>, Vec<Expr>)> {
    let position =
        |expr: &Expr| expand.output.iter().position(|own| expr.as_column() == Some(own.id));
    let value = |call: &AggregateCall| {
        let [argument] = call.arguments.as_slice() else { return None };
        let at = position(argument)?;
        let value = &rows.first()?[at];
        let is_plain = call.filter.is_none() && value.as_column().is_some();
        (merges_itself(&call.function) && is_plain && rows.iter().all(|row| row[at] == *value))
            .then(|| value.clone())
    };
    if rows.len() > MOST_SETS {
        return None;
    }
    let values = calls.iter().map(value).collect::<Option<_>>()?;
    let positions = keys.iter().map(position).collect::<Option<Vec<_>>>()?;
    let sets = rows.iter().map(|row| Vec::from_iter(positions.iter().map(|at| row[*at].clone())));
    let sets = Vec::from_iter(sets);
    let is_plain = |key: &Expr| key.as_column().is_some() || key.as_literal().is_some();
    let differ = |(a, b): (&Expr, &Expr)| {
        a.data_type.is_integral() && a.as_literal().zip(b.as_literal()).is_some_and(|(a, b)| a != b)
    };
    let is_apart = |(index, set): (usize, &Vec<Expr>)| {
        sets[..index].iter().all(|other| set.iter().zip(other).any(differ))
    };
    let fits = sets.iter().flatten().all(is_plain)
        && sets.iter().enumerate().all(is_apart)
        && is_grouped_exactly(keys);
    fits.then_some((sets, values))
}

/// The finest level, with each value as the type of its aggregate's result.
fn widened(
    finest: &PlanRef,
    keys: &[Attribute],
    values: &[Expr],
    calls: &[AggregateCall],
    results: &[Attribute],
) -> Result<PlanRef> {
    let (mut exprs, mut output) = (references(keys), keys.to_vec());
    for ((value, call), result) in values.iter().zip(calls).zip(results) {
        exprs.push(build::cast(value.clone(), result.data_type(), &call.semantics)?);
        output.push(twin(result));
    }
    Ok(project(finest.clone(), exprs, output))
}

/// The groups of `level`, from the `rows` of its `parent`.
fn coarser(
    rows: PlanRef,
    parent: &Level,
    level: &Level,
    calls: &[AggregateCall],
) -> Result<PlanRef> {
    let wanted = ids(&level.keys);
    let kept =
        parent.keys.iter().zip(rows.output.iter()).filter(|(key, _)| wanted.contains(&key.id));
    let mut keys = Vec::from_iter(passed_on(&Vec::from_iter(kept.map(|(_, own)| own.clone()))));
    if keys.is_empty() {
        // An aggregation without keys would give a row even for no input.
        keys.push((Expr::boolean(true), attribute_for("all", &Expr::boolean(true))));
    }
    let values = &rows.output[rows.output.len() - calls.len()..];
    let (mut merges, mut results) = (Vec::new(), Vec::new());
    for (call, value) in calls.iter().zip(values) {
        let (merge, merged) = call_like(call, &call.function, vec![Expr::column(value)])?;
        results.push(build::cast(Expr::column(&merged), value.data_type(), &call.semantics)?);
        merges.push((merge, merged));
    }
    let output = Vec::from_iter(keys.iter().map(|(_, key)| key.clone()));
    let exprs = [references(&output), results].concat();
    let output = Vec::from_iter(output.into_iter().chain(values.iter().map(twin)));
    Ok(project(aggregate(rows, keys, merges), exprs, output))
}
