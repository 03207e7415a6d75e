//! Rewrites a logical plan to a cheaper one with the same result. Each rule has a file, and runs
//! once, in the order that [`optimize`] gives.
//!
//! No rule evaluates an expression that can fail on a row that an earlier filter or join removed,
//! except that a key like `a + 1` goes down to the join of its tables, as it does in Spark.

mod anti_joins;
mod collapse_projections;
mod collations;
pub(crate) mod current_time;
mod distinct_aggregates;
mod eager_aggregation;
pub(crate) mod estimate;
pub(crate) mod expressions;
mod grouping_sets;
mod implied_predicates;
pub(crate) mod join_order;
mod local_rows;
pub(crate) mod operators;
mod outer_joins;
mod partial_aggregates;
mod prune_columns;
pub(crate) mod prune_partitions;
mod push_filters;
mod push_limits;
mod python_calls;
mod python_sources;
mod remove_sorts;
mod required;
mod rollups;
mod set_operations;
pub(crate) mod shared;
mod shared_keys;
mod shared_unions;
mod similar_aggregates;
mod simplify;
mod subqueries;
mod survey;
#[cfg(test)]
mod tests;
mod uniqueness;
mod unwrap_casts;
pub(crate) mod windows;

use firesteel_plan::Statistics;
use firesteel_plan::logical::{LogicalPlan, PlanRef};
use firesteel_types::{Result, Settings};

use operators::{select, transform};
use shared::Subplans;
use survey::Survey;

/// About how many rows an optimized plan gives.
pub fn estimated_rows(plan: &PlanRef, statistics: &dyn Statistics) -> Result<f64> {
    Ok(estimate::Estimator::new(statistics).of(plan)?.rows)
}

/// The result has no subquery, DISTINCT aggregate, `Intersect`, `Except` or right join, and the
/// right input of an inner join is the one to build on. Its output is `plan`'s.
pub fn optimize(
    plan: &PlanRef,
    statistics: &dyn Statistics,
    settings: &Settings,
) -> Result<PlanRef> {
    if !settings.optimizes {
        return required::rewrite(plan, settings);
    }
    let survey = Survey::of(plan);
    let now = firesteel_functions::datetime::current_instant();
    let mut subplans = Subplans::default();
    let mut root = subplans.detach(plan, &survey, &mut |plan, subplans| {
        let plan = current_time::rewrite(&collations::rewrite(plan)?, &now)?;
        let mut plan = local_rows::rewrite(simplify::operator(&plan)?)?;
        if survey.sorts {
            plan = remove_sorts::rewrite(plan)?;
        }
        plan = uniqueness::rewrite(outer_joins::mirror(set_operations::rewrite(plan)?)?)?;
        if survey.subqueries {
            subqueries::rewrite(plan, &survey.negated, subplans)
        } else {
            Ok(plan)
        }
    })?;
    let streamline = |mut plan: PlanRef, subplans: &mut Subplans| {
        if survey.expands {
            plan = transform(&plan, &mut |plan| grouping_sets::rewrite(plan, statistics))?;
        }
        if survey.joins {
            plan = outer_joins::strengthen(&plan)?;
        }
        if survey.filters || survey.joins {
            plan = push_filters::rewrite(&plan, subplans)?;
        }
        if survey.partitioned_files {
            plan = transform(&plan, &mut prune_partitions::rewrite)?;
        }
        if survey.python_sources {
            plan = python_sources::rewrite(&plan, settings)?;
        }
        if survey.distinct_aggregates {
            plan = transform(&plan, &mut distinct_aggregates::rewrite)?;
        }
        if survey.limits {
            plan = transform(&plan, &mut push_limits::rewrite)?;
        }
        prune_columns::rewrite(&plan, subplans)
    };
    if survey.aggregations > 1 {
        root = similar_aggregates::rewrite(&root, statistics, &mut subplans)?;
    }
    root = streamline(select(root, &plan.output), &mut subplans)?;
    let shares = !subplans.is_empty();
    root = subplans.attach(root, streamline)?;
    if survey.joins || survey.expands {
        root = join_order::rewrite(&root, statistics)?;
    }
    if survey.joins && shares {
        root = shared_keys::rewrite(root, &mut estimate::Estimator::new(statistics))?;
    }
    if survey.python {
        root = python_calls::rewrite(&root)?;
    }
    let root = select(root, &plan.output);
    Ok(LogicalPlan::new(root.operator.clone(), root.inputs.clone(), plan.output.clone()))
}
