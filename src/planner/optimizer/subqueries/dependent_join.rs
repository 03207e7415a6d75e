//! Evaluates any subquery for all the distinct outer values at once, as in Neumann and Kemper's
//! "Unnesting Arbitrary Queries".
//!
//! ```text
//! Aggregate [max(c)] by [k]            where (a <=> d)
//! +- Filter (b < a)              =>    Aggregate [max(c)] by [k, d]
//!    +- inner [b, c, k]                +- Filter (b < d)
//!                                         +- Join Inner
//!                                            :- inner [b, c, k]
//!                                            +- Aggregate [] by [a AS d]
//!                                               +- Shared 1 (the outer rows)
//! ```

use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_plan::window::Window;
use firesteel_plan::{Attribute, ColumnSet, Expr};
use firesteel_types::{Error, Result, recurse};

use super::{Decorrelated, is_correlated, limits};
use crate::analyzer::outer_columns;
use crate::build::python::passing;
use crate::optimizer::expressions::{
    aggregate_call, attribute_for, coalesce, conjuncts, ids, or_result_of_no_rows, references,
    renaming, same, substitute, substitute_all,
};
use crate::optimizer::operators::{
    aggregate, copy, extend, input, join, join_like, map_expressions, paired, passed_on, project,
    select, sides, twin, with_inputs,
};
use crate::optimizer::shared::Subplans;
use crate::optimizer::windows;

pub fn rewrite(
    outer: PlanRef,
    subquery: &PlanRef,
    subplans: &mut Subplans,
) -> Result<Decorrelated> {
    let mut read = outer_columns(subquery);
    let columns: Vec<_> = outer.output.iter().filter(|c| read.remove(&c.id)).cloned().collect();
    let outer = subplans.share(outer);
    let distinct = aggregate(outer.clone(), passed_on(&columns), []);
    let domain = Domain { distinct, ids: ids(&columns), columns };
    let (inner, carried) = domain.push(subquery)?;
    Ok(Decorrelated { outer, inner, condition: all_same(&domain.columns, &carried) })
}

/// The distinct values of the outer columns that the subquery reads.
struct Domain {
    distinct: PlanRef,
    columns: Vec<Attribute>,
    ids: ColumnSet,
}

/// A plan's rows for every value of the domain, and the columns that say for which.
type Pushed = (PlanRef, Vec<Attribute>);

impl Domain {
    fn values(&self) -> Result<Pushed> {
        let values = copy(&self.distinct)?;
        let carried = values.output.to_vec();
        Ok((values, carried))
    }

    fn push(&self, plan: &PlanRef) -> Result<Pushed> {
        if !is_correlated(plan, &self.ids) {
            let (values, carried) = self.values()?;
            return Ok((join(JoinKind::Inner, plan.clone(), values, Vec::new()), carried));
        }
        recurse(|| match &plan.operator {
            Operator::Join { kind, condition } => self.join(plan, *kind, condition),
            Operator::Union => self.union(plan),
            Operator::Recursion(_) => {
                Err(Error::not_implemented("An outer column in a recursive CTE"))
            }
            Operator::Values(_) => Err(Error::not_implemented("An outer column in VALUES")),
            _ => self.unary(plan),
        })
    }

    fn unary(&self, plan: &PlanRef) -> Result<Pushed> {
        let (below, carried) = self.push(input(plan)?)?;
        let renaming = renaming(&self.columns, &carried);
        let plan = map_expressions(plan, |expr| substitute(expr, &renaming))?;
        let widen = |exprs: &Vec<Expr>| [exprs.clone(), references(&carried)].concat();
        let output = [&plan.output, carried.as_slice()].concat();
        let pushed = match &plan.operator {
            Operator::Project(exprs) => project(below, widen(exprs), output),
            Operator::Expand(rows) => {
                let expand = Operator::Expand(rows.iter().map(widen).collect());
                LogicalPlan::new(expand, vec![below], output)
            }
            Operator::Window(window) => {
                let partition = widen(&window.partition);
                let results = window.results(&plan.output);
                windows::over(below, Window { partition, ..window.clone() }, results)
            }
            Operator::Aggregate { keys, aggregates } if !keys.is_empty() => {
                let calls = paired(aggregates, &plan.output[keys.len()..]);
                aggregate(below, paired(keys, &plan.output).chain(passed_on(&carried)), calls)
            }
            Operator::Aggregate { aggregates, .. } => {
                // There is a row even for a value that has no input.
                let found: Vec<_> = plan.output.iter().map(twin).collect();
                let totals = aggregate(below, passed_on(&carried), paired(aggregates, &found));
                let (values, all) = self.values()?;
                let padded = join(JoinKind::Left, values, totals, all_same(&all, &carried));
                let results = aggregates.iter().zip(&found).map(|(call, found)| {
                    or_result_of_no_rows(Expr::column(&found.as_nullable()), call, found)
                });
                let results = results.collect::<Result<Vec<_>>>()?;
                return Ok((extend(padded, paired(&results, &plan.output)), all));
            }
            Operator::Limit { offset: 0, count: Some(1) } => {
                let first = |column| aggregate_call("first", vec![Expr::column(column)]);
                let calls = plan.output.iter().map(first).collect::<Result<Vec<_>>>()?;
                let firsts: Vec<_> = calls.iter().map(|(_, first)| Expr::column(first)).collect();
                project(aggregate(below, passed_on(&carried), calls), widen(&firsts), output)
            }
            Operator::Limit { offset, count } => {
                limits::for_each_key(&below, &carried, *offset, *count)?
            }
            Operator::Python(_) => passing(&plan, below, |passed| [passed, &carried].concat())
                .ok_or_else(|| Error::not_implemented("An outer column below a Python mapping"))?,
            _ => with_inputs(&plan, vec![below]),
        };
        Ok((pushed, carried))
    }

    fn join(&self, plan: &PlanRef, kind: JoinKind, condition: &Option<Expr>) -> Result<Pushed> {
        let [left, right] = sides(plan)?;
        let on = |carried: &[Attribute]| {
            substitute_all(&conjuncts(condition), &renaming(&self.columns, carried))
        };
        if kind == JoinKind::Inner && !is_correlated(left, &self.ids) {
            let (right, carried) = self.push(right)?;
            return Ok((join(kind, left.clone(), right, on(&carried)?), carried));
        }
        let (left, carried) = self.push(left)?;
        if kind != JoinKind::Full && !is_correlated(right, &self.ids) {
            return Ok((join_like(plan, left, right.clone(), on(&carried)?), carried));
        }
        let (right, also) = self.push(right)?;
        let joined =
            join_like(plan, left, right, [all_same(&carried, &also), on(&carried)?].concat());
        if kind != JoinKind::Full {
            return Ok((joined, carried));
        }
        let padded = |column: &Attribute| Expr::column(&column.as_nullable());
        let either: Vec<_> =
            carried.iter().zip(&also).map(|(a, b)| coalesce(padded(a), padded(b))).collect();
        let carried: Vec<_> = either.iter().map(|value| attribute_for("outer", value)).collect();
        Ok((extend(joined, paired(&either, &carried)), carried))
    }

    fn union(&self, plan: &PlanRef) -> Result<Pushed> {
        let inputs = plan.inputs.iter().map(|input| {
            let (pushed, carried) = self.push(input)?;
            Ok(select(pushed, &[&input.output, carried.as_slice()].concat()))
        });
        let carried: Vec<_> = self.columns.iter().map(twin).collect();
        let output = [&plan.output, carried.as_slice()].concat();
        Ok((LogicalPlan::new(Operator::Union, inputs.collect::<Result<_>>()?, output), carried))
    }
}

fn all_same(left: &[Attribute], right: &[Attribute]) -> Vec<Expr> {
    left.iter().zip(right).map(|(a, b)| same(Expr::column(a), Expr::column(b))).collect()
}
