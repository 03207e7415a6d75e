//! Joins a scalar subquery to the outer rows.
//!
//! ```text
//! Project [ScalarSubquery()]               Project [coalesce(count, 0)]
//! :- outer [a]                             +- Join Left on (a = key)
//! +- Aggregate [count(*)]            =>       :- outer [a]
//!    +- Filter (b = a)                        +- Aggregate [count(*)] by [b AS key]
//!       +- inner [b]                             +- inner [b]
//! ```

use firesteel_plan::Expr;
use firesteel_plan::logical::{JoinKind, Operator, PlanRef};
use firesteel_types::{Error, Result, recurse};

use super::pull_up::pull_up_total;
use super::{Decorrelated, decorrelate, is_correlated};
use crate::optimizer::expressions::{Substitution, ids, only_if, or_result_of_no_rows, substitute};
use crate::optimizer::operators::{input, join, one_row};
use crate::optimizer::shared::Subplans;
use crate::optimizer::uniqueness::matches_once;

/// The outer rows with the subquery joined to them, and its value there.
pub fn add(outer: PlanRef, subquery: &PlanRef, subplans: &mut Subplans) -> Result<(PlanRef, Expr)> {
    let [column] = &*subquery.output else {
        return Err(Error::internal("a scalar subquery must have one column"));
    };
    let value = Expr::column(&column.as_nullable());
    if !is_correlated(subquery, &ids(&outer.output)) {
        let row = match is_one_row(subquery) {
            true => subquery.clone(),
            false => join(JoinKind::Single, one_row(), subquery.clone(), Vec::new()),
        };
        return Ok((join(JoinKind::Inner, outer, row, Vec::new()), value));
    }
    if let Some(row) = Row::of(&outer, subquery)? {
        let value = substitute(&value, &row.values)?;
        let guarded = Expr::all(row.conditions).map(|holds| only_if(holds, value.clone()));
        return Ok((row.joined, guarded.unwrap_or(value)));
    }
    let Decorrelated { outer, inner, condition } = decorrelate(outer, subquery, subplans)?;
    let is_single = matches_once(&outer, &inner, condition.clone());
    let kind = if is_single { JoinKind::Left } else { JoinKind::Single };
    Ok((join(kind, outer, inner, condition), value))
}

/// The row of a subquery that computes from at most one, as expressions over the outer row.
struct Row {
    joined: PlanRef,
    values: Substitution,
    /// What must hold for there to be a row.
    conditions: Vec<Expr>,
}

impl Row {
    fn of(outer: &PlanRef, plan: &PlanRef) -> Result<Option<Self>> {
        let mut row = match &plan.operator {
            Operator::Project(_) | Operator::Filter(_) => {
                let Some(row) = recurse(|| Self::of(outer, input(plan)?))? else { return Ok(None) };
                row
            }
            Operator::Values(rows) if rows.len() == 1 => Self::over(outer.clone()),
            Operator::Aggregate { keys, .. } if keys.is_empty() => {
                let Some((inner, condition)) = pull_up_total(plan, &ids(&outer.output))? else {
                    return Ok(None);
                };
                Self::over(join(JoinKind::Left, outer.clone(), inner, condition))
            }
            _ => return Ok(None),
        };
        match &plan.operator {
            Operator::Filter(condition) => row.conditions.push(substitute(condition, &row.values)?),
            Operator::Aggregate { aggregates, .. } => {
                for (call, result) in aggregates.iter().zip(plan.output.iter()) {
                    let found = Expr::column(&result.as_nullable());
                    row.values.insert(result.id, or_result_of_no_rows(found, call, result)?);
                }
            }
            operator => {
                let define = |expr| substitute(expr, &row.values);
                let values = operator.expressions().into_iter().map(define);
                let values = values.collect::<Result<Vec<_>>>()?;
                row.values = plan.output.iter().map(|column| column.id).zip(values).collect();
            }
        }
        Ok(Some(row))
    }

    fn over(joined: PlanRef) -> Self {
        Self { joined, values: Substitution::default(), conditions: Vec::new() }
    }
}

fn is_one_row(mut plan: &PlanRef) -> bool {
    while let (Operator::Project(_), [input]) = (&plan.operator, plan.inputs.as_slice()) {
        plan = input;
    }
    match &plan.operator {
        Operator::Aggregate { keys, .. } => keys.is_empty(),
        Operator::Values(rows) => rows.len() == 1,
        _ => false,
    }
}
