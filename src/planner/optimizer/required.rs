//! Applies only the rewrites without which a plan cannot run, for a session whose optimizer is off.
//!
//! Its answers are what the other rules are tested against, so no rule that merely saves time
//! belongs here.

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_types::{Result, Settings};

use super::expressions::ids;
use super::operators::{select, transform};
use super::shared::Subplans;
use super::survey::Survey;
use super::{
    collations, current_time, distinct_aggregates, local_rows, outer_joins, python_calls,
    python_sources, set_operations, subqueries,
};

pub fn rewrite(plan: &PlanRef, settings: &Settings) -> Result<PlanRef> {
    let survey = Survey::of(plan);
    let now = firesteel_functions::datetime::current_instant();
    let mut subplans = Subplans::default();
    let root = subplans.detach(plan, &survey, &mut |plan, subplans| {
        let plan = local_rows::rewrite(current_time::rewrite(&collations::rewrite(plan)?, &now)?)?;
        let plan = outer_joins::mirror(set_operations::rewrite(plan)?)?;
        subqueries::rewrite(plan, &survey.negated, subplans)
    })?;
    let finish = |plan: PlanRef, subplans: &mut Subplans| {
        transform(&python_sources::rewrite(&plan, settings)?, &mut |plan| {
            if let Operator::Shared { id } = plan.operator {
                subplans.ask_for_columns(id, &plan.output, &ids(&plan.output))?;
            }
            distinct_aggregates::rewrite(plan)
        })
    };
    let root = finish(root, &mut subplans)?;
    let root = select(python_calls::rewrite(&subplans.attach(root, finish)?)?, &plan.output);
    Ok(LogicalPlan::new(root.operator.clone(), root.inputs.clone(), plan.output.clone()))
}
