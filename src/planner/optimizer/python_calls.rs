//! Pulls calls of Python functions out of expressions, into operators of their own.
//!
//! ```text
//! Project [(f(a) + g(h(b))) AS c]         Project [(f + g) AS c]
//! +- Filter (p(a) AND (b > 1))      =>    +- CallPython [f(a) AS f, g(h(b)) AS g]
//!                                            +- Filter p
//!                                               +- CallPython [p(a) AS p]
//!                                                  +- Filter (b > 1)
//! ```
//!
//! It runs last, so that the other rules prune, merge and move calls like any expression that can
//! fail. As in Spark, a call in a branch of a CASE is made for every row.

use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_plan::python::{PythonOperator, UdfKind};
use firesteel_plan::{Attribute, ColumnSet, Expr};
use firesteel_types::{Condition, ErrorClass, Result, recurse};
use foldhash::HashMap;

use super::expressions::{
    Equality, SEMANTICS, attribute_for, conjuncts, ids, is_movable, long, reads_only, references,
};
use super::operators::{
    filter, input, join_like, map_expressions, map_inputs, one_row, project, select, sides, twin,
    with_inputs,
};
use crate::build;

const PYTHON_UDF_IN_ON_CLAUSE: Condition =
    Condition::new(ErrorClass::Analysis, "UNSUPPORTED_FEATURE.PYTHON_UDF_IN_ON_CLAUSE", "0A000");

pub fn rewrite(plan: &PlanRef) -> Result<PlanRef> {
    rewrite_below(plan, &mut HashMap::default())
}

fn rewrite_below(plan: &PlanRef, shared: &mut HashMap<u64, PlanRef>) -> Result<PlanRef> {
    if let Operator::Shared { id } = plan.operator {
        let rows = match shared.get(&id) {
            Some(rows) => rows.clone(),
            None => rewrite_below(input(plan)?, shared)?,
        };
        shared.insert(id, rows.clone());
        return Ok(with_inputs(plan, vec![rows]));
    }
    let mut plan = map_inputs(plan, |input| rewrite_below(input, shared))?;
    if !plan.operator.expressions().into_iter().any(Expr::calls_python) {
        return Ok(plan);
    }
    let aggregates =
        |node: &Expr| node.as_python().is_some_and(|c| c.udf.kind == UdfKind::Aggregate);
    if plan.operator.expressions().into_iter().any(|expr| expr.any(&mut &aggregates)) {
        plan = map_inputs(&plan, as_groups_of_udfs)?;
    }
    let rewritten = match &plan.operator {
        Operator::Filter(condition) => filtered(input(&plan)?.clone(), condition.conjuncts())?,
        Operator::Join { kind, condition } => joined(&plan, *kind, conjuncts(condition))?,
        Operator::Values(rows) => {
            let rows = rows.iter().map(|row| {
                let columns: Vec<_> = plan.output.iter().map(twin).collect();
                rewrite(&project(one_row(), row.clone(), columns))
            });
            LogicalPlan::new(Operator::Union, rows.collect::<Result<_>>()?, plan.output.clone())
        }
        _ => {
            let mut trips = Trips::over(input(&plan)?.clone());
            let exprs = plan.operator.expressions().into_iter().cloned().collect();
            let mut exprs = trips.extract(exprs)?.into_iter();
            let plain = map_expressions(&plan, |old| Ok(exprs.next().unwrap_or(old.clone())))?;
            with_inputs(&plain, vec![trips.plan])
        }
    };
    Ok(select(rewritten, &plan.output))
}

/// Spark gives aggregate UDFs their groups in the order of the keys, and no group of no rows.
fn as_groups_of_udfs(plan: &PlanRef) -> Result<PlanRef> {
    let Operator::Aggregate { keys, aggregates } = &plan.operator else { return Ok(plan.clone()) };
    if aggregates.is_empty() || aggregates.iter().any(|call| &*call.function != "collect_list") {
        return Ok(plan.clone());
    }
    if keys.is_empty() {
        let size = build::call("size", references(&plan.output[..1]), &SEMANTICS)?;
        let has_rows = build::call(">", vec![size, long(0)], &SEMANTICS)?;
        return Ok(filter(plan.clone(), vec![has_rows]));
    }
    Ok(build::python::in_order_of(&plan.output[..keys.len()], plan.clone()))
}

/// Python sees only the rows that pass the earlier terms, and any later one that may go first.
fn filtered(rows: PlanRef, mut terms: Vec<Expr>) -> Result<PlanRef> {
    let leading = terms.iter().take_while(|term| !term.calls_python()).count();
    let mut first: Vec<_> = terms.drain(..leading).collect();
    let reorders = terms.iter().all(Expr::is_deterministic);
    first.extend(terms.extract_if(.., |term| reorders && is_movable(term)));
    let mut trips = Trips::over(filter(rows, first));
    for term in terms {
        let term = trips.extract(vec![term])?;
        trips.plan = filter(trips.plan, term);
    }
    Ok(trips.plan)
}

/// A key is computed on its side. An inner join tests the other calls afterwards.
fn joined(plan: &PlanRef, kind: JoinKind, mut terms: Vec<Expr>) -> Result<PlanRef> {
    let [left, right] = sides(plan)?;
    let left_columns = ids(&left.output);
    let comes_after = |term: &mut Expr| {
        kind == JoinKind::Inner
            && term.calls_python()
            && Equality::of(term, &left_columns).is_none()
    };
    let after: Vec<_> = terms.extract_if(.., comes_after).collect();
    let (mut left, mut right) = (Trips::over(left.clone()), Trips::over(right.clone()));
    let terms = right.extract(left.extract(terms)?)?;
    if terms.iter().any(Expr::calls_python) {
        let name = match kind {
            JoinKind::Semi | JoinKind::Mark => "LEFT SEMI",
            JoinKind::Anti => "LEFT ANTI",
            JoinKind::Full => "FULL OUTER",
            _ => "LEFT OUTER",
        };
        let message = format!("A Python UDF cannot read both sides of a {name} JOIN in its ON.");
        return Err(PYTHON_UDF_IN_ON_CLAUSE.error(message).with("joinType", name));
    }
    filtered(join_like(plan, left.plan, right.plan, terms), after)
}

/// A plan, and the calls whose results it has.
struct Trips {
    plan: PlanRef,
    known: HashMap<Expr, Expr>,
}

/// The calls of one operator in the making.
struct Trip<'a> {
    known: &'a mut HashMap<Expr, Expr>,
    /// The columns that were there before it.
    columns: ColumnSet,
    uses: HashMap<Expr, usize>,
    calls: Vec<(Expr, Attribute)>,
}

impl Trips {
    fn over(plan: PlanRef) -> Self {
        Self { plan, known: HashMap::default() }
    }

    /// `exprs` with a column in the place of each call that the plan has the arguments for.
    fn extract(&mut self, mut exprs: Vec<Expr>) -> Result<Vec<Expr>> {
        loop {
            let mut uses = HashMap::default();
            exprs.iter().for_each(|expr| count_uses(expr, &mut uses));
            let columns = ids(&self.plan.output);
            let mut trip = Trip { known: &mut self.known, columns, uses, calls: Vec::new() };
            let rewritten = exprs.iter().map(|expr| trip.take(expr)).collect::<Result<Vec<_>>>()?;
            if rewritten.iter().zip(&exprs).all(|(new, old)| new.is(old)) {
                return Ok(exprs);
            }
            exprs = rewritten;
            let (calls, results): (Vec<_>, Vec<_>) = trip.calls.into_iter().unzip();
            if !calls.is_empty() {
                let output = [&self.plan.output, &*results].concat();
                let operator = Operator::Python(PythonOperator::Calls(calls));
                self.plan = LogicalPlan::new(operator, vec![self.plan.clone()], output);
            }
        }
    }
}

/// A repeated call's arguments count once, as they are computed once.
fn count_uses(expr: &Expr, uses: &mut HashMap<Expr, usize>) {
    if expr.as_python().is_some() {
        let count = uses.entry(expr.clone()).or_default();
        *count += 1;
        if *count > 1 {
            return;
        }
    }
    recurse(|| expr.arguments.iter().for_each(|each| count_uses(each, uses)));
}

impl Trip<'_> {
    fn take(&mut self, expr: &Expr) -> Result<Expr> {
        let Some(call) = expr.as_python() else {
            return expr.map_arguments(|argument| self.take(argument));
        };
        if let Some(column) = self.known.get(expr) {
            return Ok(column.clone());
        }
        // A rewrite may use its argument twice, which must not draw two values.
        if let Some((_, result)) = self.calls.iter().find(|(earlier, _)| earlier.is(expr)) {
            return Ok(Expr::column(result));
        }
        if !self.is_ready(expr) {
            return expr.map_arguments(|argument| self.take(argument));
        }
        let kind = call.udf.kind;
        let first = self.calls.first().and_then(|(first, _)| first.as_python());
        if first.is_some_and(|first| first.udf.kind != kind || kind == UdfKind::Iterator) {
            return Ok(expr.clone());
        }
        let result = attribute_for(&call.udf.function.name, expr);
        if expr.is_deterministic() {
            self.known.insert(expr.clone(), Expr::column(&result));
        }
        self.calls.push((expr.clone(), result.clone()));
        Ok(Expr::column(&result))
    }

    /// Whether the call needs no trip before this one.
    fn is_ready(&self, mut call: &Expr) -> bool {
        while let (Some(outer), [argument]) = (call.as_python(), call.arguments.as_slice())
            && let Some(inner) = argument.as_python()
            && inner.udf.convention == outer.udf.convention
            && outer.keywords.is_empty()
            && self.uses.get(argument) == Some(&1)
            && !self.known.contains_key(argument)
        {
            call = argument;
        }
        call.arguments.iter().all(|each| !each.calls_python() && reads_only(each, &self.columns))
    }
}
