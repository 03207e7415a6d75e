//! Joins an EXISTS or IN subquery to the outer rows. EXISTS is IN with nothing to compare.
//!
//! IN is unknown where nothing is equal but a null might be. For one uncorrelated column, two
//! counts tell that, so the join stays a hash join on the plain key:
//!
//! ```text
//! Filter not(InSubquery(a))       Filter ((rows = 0) OR (isnotnull(a) AND (rows = known)))
//! :- outer [a]              =>    +- Join Inner
//! +- inner [b]                       :- Join Anti on (a = b)
//!                                    :  :- outer [a]
//!                                    :  +- Shared 1 [b]
//!                                    +- Aggregate [count(*) AS rows, count(b) AS known]
//!                                       +- Shared 1 [b]
//! ```

use firesteel_plan::Expr;
use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_types::{DataType, Result};

use super::{Decorrelated, decorrelate};
use crate::optimizer::expressions::{
    aggregate_call, all_of, any_of, coalesce, long, null, predicate, references, renaming,
    substitute, substitute_all,
};
use crate::optimizer::operators::{aggregate, copy, filter, join, mark_join};
use crate::optimizer::shared::Subplans;
use crate::optimizer::simplify::simplify;

/// The outer rows for which the test is true or, if that is what is `wanted`, false.
pub fn keep(
    outer: PlanRef,
    values: &[Expr],
    subquery: &PlanRef,
    wanted: bool,
    subplans: &mut Subplans,
) -> Result<PlanRef> {
    let mut test = Test::new(outer, values, subquery, subplans)?;
    let mut decided = Vec::new();
    let mut comparisons = test.comparisons.clone();
    if !wanted && test.can_be_unknown() {
        match test.unknown_by_counts(subplans)? {
            Some(unknown) => decided.push(simplify(&predicate("not", [unknown]))?),
            None => comparisons = test.possible_matches(),
        }
    }
    let kind = if wanted { JoinKind::Semi } else { JoinKind::Anti };
    let Decorrelated { outer, inner, condition } = test.subquery;
    Ok(filter(join(kind, outer, inner, [condition, comparisons].concat()), decided))
}

/// The outer rows with the subquery joined to them, and the test's value there.
pub fn add(
    outer: PlanRef,
    values: &[Expr],
    subquery: &PlanRef,
    subplans: &mut Subplans,
) -> Result<(PlanRef, Expr)> {
    let mut test = Test::new(outer, values, subquery, subplans)?;
    let unknown = match test.can_be_unknown() {
        false => None,
        true => Some(match test.unknown_by_counts(subplans)? {
            Some(unknown) => unknown,
            None => test.unknown_by_join(subplans)?,
        }),
    };
    let Decorrelated { outer, inner, condition } = test.subquery;
    let (joined, found) = mark_join(outer, inner, [condition, test.comparisons].concat());
    let Some(unknown) = unknown else { return Ok((joined, found)) };
    Ok((joined, any_of(vec![found, all_of(vec![unknown, null(&DataType::Boolean)])])))
}

struct Test {
    subquery: Decorrelated,
    /// Each value equals its column of the subquery.
    comparisons: Vec<Expr>,
}

impl Test {
    fn new(
        outer: PlanRef,
        values: &[Expr],
        plan: &PlanRef,
        subplans: &mut Subplans,
    ) -> Result<Self> {
        let pairs = values.iter().cloned().zip(references(&plan.output));
        let comparisons: Vec<_> = pairs.map(|pair| predicate("=", <[_; 2]>::from(pair))).collect();
        let plan = if values.is_empty() { what_has_rows(plan) } else { plan };
        let mut subquery = decorrelate(outer, plan, subplans)?;
        if comparisons.is_empty() && subquery.condition.is_empty() {
            let first_row = Operator::Limit { offset: 0, count: Some(1) };
            subquery.inner = LogicalPlan::over(subquery.inner, first_row);
        }
        Ok(Self { subquery, comparisons })
    }

    fn can_be_unknown(&self) -> bool {
        self.comparisons.iter().any(|comparison| comparison.nullable)
    }

    /// What holds of a pair of rows that is equal, or might be but for a null.
    fn possible_matches(&self) -> Vec<Expr> {
        let possible = |comparison: &Expr| match comparison.nullable {
            true => coalesce(comparison.clone(), Expr::boolean(true)),
            false => comparison.clone(),
        };
        self.comparisons.iter().map(possible).collect()
    }

    /// Whether the test is unknown for a row that has no match, if counting can tell.
    fn unknown_by_counts(&mut self, subplans: &mut Subplans) -> Result<Option<Expr>> {
        let Decorrelated { outer, inner, condition } = &mut self.subquery;
        let ([], [comparison]) = (condition.as_slice(), self.comparisons.as_slice()) else {
            return Ok(None);
        };
        let [value, column] = comparison.arguments.as_slice() else { return Ok(None) };
        *inner = subplans.share(inner.clone());
        let counted = copy(inner)?;
        let column = substitute(column, &renaming(&inner.output, &counted.output))?;
        let calls = [aggregate_call("count", vec![])?, aggregate_call("count", vec![column])?];
        let [rows, known] = calls.each_ref().map(|(_, result)| Expr::column(result));
        *outer = join(JoinKind::Inner, outer.clone(), aggregate(counted, [], calls), Vec::new());
        let meets_null =
            [predicate("isnull", [value.clone()]), predicate("<", [known, rows.clone()])];
        Ok(Some(all_of(vec![predicate(">", [rows, long(0)]), any_of(meets_null.into())])))
    }

    fn unknown_by_join(&mut self, subplans: &mut Subplans) -> Result<Expr> {
        let possible = [self.subquery.condition.clone(), self.possible_matches()].concat();
        let Decorrelated { outer, inner, .. } = &mut self.subquery;
        *inner = subplans.share(inner.clone());
        let again = copy(inner)?;
        let possible = substitute_all(&possible, &renaming(&inner.output, &again.output))?;
        let (joined, unknown) = mark_join(outer.clone(), again, possible);
        *outer = joined;
        Ok(unknown)
    }
}

/// `plan` without the top operators that have a row exactly when their input has one.
fn what_has_rows(mut plan: &PlanRef) -> &PlanRef {
    while let [input] = plan.inputs.as_slice() {
        match &plan.operator {
            Operator::Project(_) | Operator::Sort { .. } => {}
            Operator::Limit { offset: 0, count } if *count != Some(0) => {}
            Operator::Aggregate { keys, .. } if !keys.is_empty() => {}
            _ => break,
        }
        plan = input;
    }
    plan
}
