//! Lifts the predicates that read the outer row to the top of a subquery.
//!
//! ```text
//! Aggregate [max(c)] by [k]              where (key = a)
//! +- Filter (b = a)                =>    Aggregate [max(c)] by [k, b AS key]
//!    +- inner [b, c, k]                  +- inner [b, c, k]
//! ```

use firesteel_plan::logical::{JoinKind, Operator, PlanRef};
use firesteel_plan::{ColumnSet, Expr};
use firesteel_types::{Result, recurse};

use super::{is_correlated, operator_reads};
use crate::optimizer::expressions::{
    Equality, attribute_for, conjuncts, ids, predicate, reads_any, reads_only,
};
use crate::optimizer::operators::{
    aggregate, filter, input, join, paired, passed_on, project, sides, with_inputs,
};

/// A plan that does not read the outer row, and the predicates taken out of it.
type Pulled = (PlanRef, Vec<Expr>);

/// Gives `None` if an operator is in the way.
pub fn pull_up(plan: &PlanRef, outer: &ColumnSet) -> Result<Option<Pulled>> {
    if !is_correlated(plan, outer) {
        return Ok(Some((plan.clone(), Vec::new())));
    }
    let Some(first) = plan.inputs.first() else { return Ok(None) };
    let Some((below, mut pulled)) = recurse(|| pull_up(first, outer))? else { return Ok(None) };
    let lift = |terms: Vec<Expr>, pulled: &mut Vec<Expr>| {
        let (lifted, kept): (Vec<_>, _) =
            terms.into_iter().partition(|term| reads_any(term, outer));
        pulled.extend(lifted);
        kept
    };
    let rewritten = match &plan.operator {
        Operator::Filter(condition) => filter(below, lift(condition.conjuncts(), &mut pulled)),
        Operator::Join { kind: JoinKind::Inner, condition } => {
            let [_, right] = sides(plan)?;
            let Some((right, more)) = recurse(|| pull_up(right, outer))? else { return Ok(None) };
            pulled.extend(more);
            join(JoinKind::Inner, below, right, lift(conjuncts(condition), &mut pulled))
        }
        _ if operator_reads(plan, outer) => return Ok(None),
        Operator::Join { kind, .. } => {
            let [_, right] = sides(plan)?;
            if *kind == JoinKind::Full || is_correlated(right, outer) {
                return Ok(None);
            }
            with_inputs(plan, vec![below, right.clone()])
        }
        Operator::Project(exprs) => {
            let present = ids(&plan.output);
            let hidden =
                passed_on(&below.output).filter(|(_, column)| !present.contains(&column.id));
            let (exprs, output): (_, Vec<_>) = paired(exprs, &plan.output).chain(hidden).unzip();
            project(below, exprs, output)
        }
        Operator::Aggregate { keys, .. } if !keys.is_empty() => {
            return Ok(through_aggregate(plan, (below, pulled), outer));
        }
        Operator::Sort { .. } | Operator::Repartition(_) | Operator::Generate(_) => {
            with_inputs(plan, vec![below])
        }
        _ => return Ok(None),
    };
    Ok(Some((rewritten, pulled)))
}

/// As [`pull_up`] for an aggregation without keys, except that an outer row for which it has no
/// input gets no row.
pub fn pull_up_total(plan: &PlanRef, outer: &ColumnSet) -> Result<Option<Pulled>> {
    if operator_reads(plan, outer) {
        return Ok(None);
    }
    Ok(pull_up(input(plan)?, outer)?.and_then(|below| through_aggregate(plan, below, outer)))
}

/// Groups by whatever the predicates equate with the outer row.
fn through_aggregate(plan: &PlanRef, (below, pulled): Pulled, outer: &ColumnSet) -> Option<Pulled> {
    let Operator::Aggregate { keys, aggregates } = &plan.operator else { return None };
    let calls = paired(aggregates, &plan.output[keys.len()..]);
    let mut keys: Vec<_> = paired(keys, &plan.output).collect();
    let mut lifted = Vec::new();
    for term in pulled {
        if reads_only(&term, outer) {
            lifted.push(term);
            continue;
        }
        let Equality { left, right, null_safe } = Equality::of(&term, outer)?;
        let key = attribute_for("key", &right);
        lifted.push(predicate(if null_safe { "<=>" } else { "=" }, [left, Expr::column(&key)]));
        keys.push((right, key));
    }
    Some((aggregate(below, keys, calls), lifted))
}
