//! `DataFrame.zip`: two chains of projections over the same rows become one.

use std::sync::Arc;

use firesteel_plan::Attribute;
use firesteel_plan::fingerprint::fingerprint;
use firesteel_plan::logical::{Operator, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Derivation};
use firesteel_types::{Condition, ErrorClass, Result};

use super::Renumbering;
use super::select::{Item, pass_through, project};
use crate::optimizer::expressions::ids;
use crate::optimizer::operators::{extend, paired};

const ZIP_PLANS_NOT_MERGEABLE: Condition =
    Condition::new(ErrorClass::Analysis, "ZIP_PLANS_NOT_MERGEABLE", "42K03");

pub fn zip(left: &Arc<Analyzed>, right: &Arc<Analyzed>) -> Result<Analyzed> {
    let (mut left_chain, mut right_chain) = (chain(&left.plan), chain(&right.plan));
    let bases = left_chain.pop().zip(right_chain.pop());
    let Some((base, copy)) = bases.filter(|(base, copy)| fingerprint(base) == fingerprint(copy))
    else {
        let message = "zip needs two DataFrames that only select from the same rows.";
        return Err(ZIP_PLANS_NOT_MERGEABLE.error(message));
    };
    let pairs = copy.output.iter().zip(&*base.output);
    let mut to_base = Renumbering::of(pairs.map(|(copy, original)| (copy.id, original.id)));
    let mut plan = base.clone();
    for step in left_chain.into_iter().rev().chain(right_chain.into_iter().rev()) {
        let Operator::Project(exprs) = &step.operator else { continue };
        let known = ids(&step.inputs[0].output);
        let computed = paired(exprs, &step.output).filter(|(_, own)| !known.contains(&own.id));
        let computed = computed.map(|(expr, column)| Ok((to_base.expr(&expr)?, column)));
        plan = extend(plan, computed.collect::<Result<Vec<_>>>()?);
    }
    let mut items = pass_through(left);
    for item in pass_through(right) {
        let expr = to_base.expr(&item.expr)?;
        let id = expr.as_column().unwrap_or(item.attribute.id);
        items.push(Item { expr, attribute: Attribute { id, ..item.attribute }, label: item.label });
    }
    Ok(project(plan, items, Derivation::Opaque, vec![left.clone(), right.clone()]))
}

/// The projections at the top of `plan`, and then the operator under them.
fn chain<'a>(plan: &'a PlanRef) -> Vec<&'a PlanRef> {
    let below = |plan: &&'a PlanRef| {
        plan.inputs.first().filter(|_| matches!(plan.operator, Operator::Project(_)))
    };
    std::iter::successors(Some(plan), below).collect()
}
