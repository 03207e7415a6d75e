//! Expresses INTERSECT and EXCEPT by joins and aggregates.
//!
//! ```text
//! Except             =>    Aggregate [] by [a]
//! :- left [a]              +- Join Anti on (a <=> b)
//! +- right [b]                :- left
//!                             +- right
//!
//! Except all         =>    Replicate times
//! :- left [a]              +- Project [c, (lefts - rights) AS times]
//! +- right [b]                +- Aggregate [count_if(left) AS lefts, ... AS rights] by [c]
//!                                +- Union [c, left]
//!                                   :- Project [a, true]
//!                                   +- Project [b, false]
//! ```

use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_plan::{Attribute, Expr};
use firesteel_types::Result;

use super::collations;
use super::expressions::{SEMANTICS, aggregate_call, attribute_for, predicate, references, same};
use super::operators::{aggregate, extend, join, paired, passed_on, select, sides};
use crate::build;
use crate::build::collations::key;

pub fn rewrite(plan: PlanRef) -> Result<PlanRef> {
    match plan.operator {
        Operator::Intersect { all: false } => by_join(&plan, JoinKind::Semi),
        Operator::Except { all: false } => by_join(&plan, JoinKind::Anti),
        Operator::Intersect { all: true } => by_counts(&plan, "least"),
        Operator::Except { all: true } => by_counts(&plan, "-"),
        _ => Ok(plan),
    }
}

fn by_join(plan: &LogicalPlan, kind: JoinKind) -> Result<PlanRef> {
    let [left, right] = sides(plan)?;
    let columns = references(&left.output);
    let pairs = columns.iter().cloned().zip(references(&right.output));
    let condition =
        pairs.map(|(left, right)| Ok(same(key(left)?, key(right)?))).collect::<Result<_>>()?;
    let kept = join(kind, left.clone(), right.clone(), condition);
    collations::rewrite(aggregate(kept, paired(&columns, &plan.output), []))
}

/// `combine` gives how often a row is in the result from how often it is on each side.
fn by_counts(plan: &LogicalPlan, combine: &str) -> Result<PlanRef> {
    let tag = |is_left| (Expr::boolean(is_left), attribute_for("left", &Expr::boolean(is_left)));
    let tagged = sides(plan)?.iter().zip([true, false]);
    let inputs = tagged.map(|(side, is_left)| extend(side.clone(), [tag(is_left)])).collect();
    // A row that is not in the result may have a null where the result has none.
    let columns: Vec<_> = plan.output.iter().map(Attribute::as_nullable).collect();
    let (_, is_left) = tag(true);
    let output: Vec<_> = columns.iter().chain([&is_left]).cloned().collect();
    let both = LogicalPlan::new(Operator::Union, inputs, output);

    let lefts = aggregate_call("count_if", vec![Expr::column(&is_left)])?;
    let rights = aggregate_call("count_if", vec![predicate("not", [Expr::column(&is_left)])])?;
    let counts = vec![Expr::column(&lefts.1), Expr::column(&rights.1)];
    let copies = build::call(combine, counts, &SEMANTICS)?;
    let times = attribute_for("times", &copies);
    let replicate = Operator::Replicate { times: times.id };
    let counted = collations::rewrite(aggregate(both, passed_on(&columns), [lefts, rights]))?;
    let counted = extend(counted, [(copies, times)]);
    Ok(select(LogicalPlan::over(counted, replicate), &plan.output))
}
