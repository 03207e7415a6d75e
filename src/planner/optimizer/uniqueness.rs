//! Proves that rows differ in some columns, and removes a DISTINCT of rows that do.
//!
//! ```text
//! Aggregate [] by [a]                      Project [a]
//! +- Join Semi on (a = b)            =>    +- Join Semi on (a = b)
//!    :- Aggregate [] by [a]                   :- Aggregate [] by [a]
//!    +- right [b]                             +- right [b]
//! ```
//!
//! Files declare no keys, so only an aggregation proves anything.

use firesteel_plan::logical::{JoinKind, Operator, PlanRef};
use firesteel_plan::{ColumnSet, Expr};
use firesteel_types::Result;

use super::expressions::{Equality, conjuncts};
use super::operators::{input, project};

pub fn rewrite(plan: PlanRef) -> Result<PlanRef> {
    let Operator::Aggregate { keys, aggregates } = &plan.operator else { return Ok(plan) };
    let columns = keys.iter().map(Expr::as_column).collect::<Option<ColumnSet>>();
    let is_redundant = aggregates.is_empty()
        && !keys.is_empty()
        && is_grouped_exactly(keys)
        && columns.is_some_and(|columns| is_unique(&plan.inputs[0], columns));
    Ok(match is_redundant {
        true => project(input(&plan)?.clone(), keys.clone(), plan.output.clone()),
        false => plan,
    })
}

/// Whether `plan` is a left join that repeats no row and adds none of the `needed` columns.
pub fn is_idle_join(plan: &PlanRef, needed: &ColumnSet) -> bool {
    let (Operator::Join { kind: JoinKind::Left, condition }, [left, right]) =
        (&plan.operator, plan.inputs.as_slice())
    else {
        return false;
    };
    right.output.iter().all(|column| !needed.contains(&column.id))
        && matches_once(left, right, conjuncts(condition))
}

/// Whether `condition` pairs no row of `left` with two of `right`.
pub fn matches_once(left: &PlanRef, right: &PlanRef, condition: Vec<Expr>) -> bool {
    let (keys, _) = Equality::split(condition, &left.output);
    is_unique(right, keys.iter().filter_map(|key| key.right.as_column()).collect())
}

/// Whether grouping keeps the values of `keys`. It makes one of 0.0 and -0.0, and sorts maps.
pub fn is_grouped_exactly(keys: &[Expr]) -> bool {
    let mut types = keys.iter().map(|key| key.data_type.storage());
    types.all(|data_type| !data_type.is_floating() && !data_type.is_nested())
}

/// Whether no two rows of `plan` agree in all of `columns`.
pub fn is_unique(mut plan: &PlanRef, mut columns: ColumnSet) -> bool {
    loop {
        match &plan.operator {
            Operator::Aggregate { keys, .. } => {
                return plan.output[..keys.len()].iter().all(|key| columns.contains(&key.id));
            }
            Operator::Project(exprs) => {
                let items = exprs.iter().zip(plan.output.iter());
                let known = items.filter(|(_, column)| columns.contains(&column.id));
                columns = known.filter_map(|(expr, _)| expr.as_column()).collect();
            }
            Operator::Filter(_)
            | Operator::Sort { .. }
            | Operator::Join { kind: JoinKind::Semi | JoinKind::Anti, .. } => {}
            _ => return false,
        }
        let Some(input) = plan.inputs.first() else { return false };
        plan = input;
    }
}
