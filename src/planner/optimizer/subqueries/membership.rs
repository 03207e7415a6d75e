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
use firesteel_types::Result;

use super::{Decorrelated, decorrelate};
use crate::optimizer::expressions::{
    aggregate_call, all_of, any_of, coalesce, long, predicate, references, renaming, substitute,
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
    let (comparisons, unknown) = test.comparisons_for(!wanted, subplans)?;
    let decided = unknown.map(|unknown| simplify(&predicate("not", [unknown]))).transpose()?;
    let kind = if wanted { JoinKind::Semi } else { JoinKind::Anti };
    let Decorrelated { outer, inner, condition } = test.subquery;
    Ok(filter(join(kind, outer, inner, [condition, comparisons].concat()), Vec::from_iter(decided)))
}

/// The outer rows with the subquery joined to them, and the test's value there.
///
/// As in Spark, that is never null: an unknown test is false, or true if it is `negated`, which
/// makes its negation false.
pub fn add(
    outer: PlanRef,
    values: &[Expr],
    subquery: &PlanRef,
    negated: bool,
    subplans: &mut Subplans,
) -> Result<(PlanRef, Expr)> {
    let mut test = Test::new(outer, values, subquery, subplans)?;
    let (comparisons, unknown) = test.comparisons_for(negated, subplans)?;
    let Decorrelated { outer, inner, condition } = test.subquery;
    let (joined, found) = mark_join(outer, inner, [condition, comparisons].concat());
    Ok((joined, any_of([found].into_iter().chain(unknown).collect())))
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

    /// What the join compares. If a row counts as found `when_unknown` too, and counting can tell
    /// that, also what then holds.
    fn comparisons_for(
        &mut self,
        when_unknown: bool,
        subplans: &mut Subplans,
    ) -> Result<(Vec<Expr>, Option<Expr>)> {
        if !when_unknown || !self.comparisons.iter().any(|comparison| comparison.nullable) {
            return Ok((self.comparisons.clone(), None));
        }
        Ok(match self.unknown_by_counts(subplans)? {
            None => (self.possible_matches(), None),
            unknown => (self.comparisons.clone(), unknown),
        })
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
