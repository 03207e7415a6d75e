//! Turns a left join of which only the unmatched rows are kept into an anti join.
//!
//! ```text
//! Filter isnull(b)                   Project [a, NULL AS b]
//! +- Join Left on (a = b)      =>    +- Join Anti on (a = b)
//! ```

use firesteel_plan::logical::{JoinKind, Operator, PlanRef};
use firesteel_plan::{ColumnSet, Expr};
use firesteel_types::Result;

use super::expressions::{conjuncts, ids, null, references, renaming, substitute_all};
use super::operators::{copy, join, project, sides};
use super::outer_joins::add_rejected;

/// The rows of `plan` that pass one of `predicates`, which is taken out, if it has that form.
pub fn rewrite(plan: &PlanRef, predicates: &mut Vec<Expr>) -> Result<Option<PlanRef>> {
    let Operator::Join { kind: JoinKind::Left, condition: condition @ Some(on) } = &plan.operator
    else {
        return Ok(None);
    };
    let [left, right] = sides(plan)?;
    let is_null_in_padding_alone = |value: &Expr| {
        let mut rejected = ColumnSet::default();
        add_rejected(on, &mut rejected);
        value
            .as_column()
            .is_some_and(|id| rejected.contains(&id) && ids(&right.output).contains(&id))
    };
    let asks_for_padding = |term: &Expr| matches!(term.as_call(), Some(("isnull", [value])) if is_null_in_padding_alone(value));
    let Some(position) = predicates.iter().position(asks_for_padding) else { return Ok(None) };
    predicates.remove(position);
    // The projection takes over the ids of the right side's columns.
    let copied = copy(right)?;
    let on = substitute_all(&conjuncts(condition), &renaming(&right.output, &copied.output))?;
    let mut exprs = references(&left.output);
    exprs.extend(right.output.iter().map(|column| null(column.data_type())));
    Ok(Some(project(join(JoinKind::Anti, left.clone(), copied, on), exprs, plan.output.clone())))
}
