//! Makes logical operators, and walks and rewrites trees of them.
//!
//! Operators read their inputs by column id, so a rule may reorder a plan's columns or add some.
//! [`with_inputs`] keeps the operators above it right.

use std::sync::Arc;

use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_plan::{AggregateCall, Attribute, ColumnId, Expr, ExprKind, Subquery};
use firesteel_types::{DataType, Error, Field, Result, recurse};

use super::expressions::{has_subquery, references};
use crate::analyzer::Renumbering;

pub fn no_rows(output: &Arc<[Attribute]>) -> PlanRef {
    LogicalPlan::new(Operator::Values(Vec::new()), Vec::new(), output.clone())
}

pub fn one_row() -> PlanRef {
    LogicalPlan::new(Operator::Values(vec![Vec::new()]), Vec::new(), [])
}

pub fn filter(input: PlanRef, predicates: Vec<Expr>) -> PlanRef {
    match Expr::all(predicates) {
        Some(condition) => LogicalPlan::over(input, Operator::Filter(condition)),
        None => input,
    }
}

pub fn project(input: PlanRef, exprs: Vec<Expr>, output: impl Into<Arc<[Attribute]>>) -> PlanRef {
    LogicalPlan::new(Operator::Project(exprs), vec![input], output)
}

/// `input` with more columns after its own.
pub fn extend(input: PlanRef, added: impl IntoIterator<Item = (Expr, Attribute)>) -> PlanRef {
    let (mut exprs, mut output) = (references(&input.output), input.output.to_vec());
    for (expr, attribute) in added {
        exprs.push(expr);
        output.push(attribute);
    }
    project(input, exprs, output)
}

/// Just these of the plan's columns, in this order.
pub fn select(plan: PlanRef, columns: &[Attribute]) -> PlanRef {
    if same_columns(&plan.output, columns) {
        return plan;
    }
    project(plan, references(columns), columns)
}

pub fn same_columns(left: &[Attribute], right: &[Attribute]) -> bool {
    left.iter().map(|column| column.id).eq(right.iter().map(|column| column.id))
}

pub fn aggregate(
    input: PlanRef,
    keys: impl IntoIterator<Item = (Expr, Attribute)>,
    calls: impl IntoIterator<Item = (AggregateCall, Attribute)>,
) -> PlanRef {
    let (keys, mut output): (Vec<_>, Vec<_>) = keys.into_iter().unzip();
    let (aggregates, results): (Vec<_>, Vec<_>) = calls.into_iter().unzip();
    output.extend(results);
    LogicalPlan::new(Operator::Aggregate { keys, aggregates }, vec![input], output)
}

/// Pairs columns with references to themselves, to pass them through an operator.
pub fn passed_on(columns: &[Attribute]) -> impl Iterator<Item = (Expr, Attribute)> {
    columns.iter().map(|column| (Expr::column(column), column.clone()))
}

/// Pairs what an operator computes with the columns that hold it.
pub fn paired<T: Clone>(
    items: &[T],
    columns: &[Attribute],
) -> impl Iterator<Item = (T, Attribute)> {
    items.iter().cloned().zip(columns.iter().cloned())
}

/// A column like `attribute`, under a new id.
pub fn twin(attribute: &Attribute) -> Attribute {
    Attribute { id: ColumnId::fresh(), field: attribute.field.clone() }
}

/// A join of any kind but `Mark`.
pub fn join(kind: JoinKind, left: PlanRef, right: PlanRef, condition: Vec<Expr>) -> PlanRef {
    join_with_mark(kind, left, right, condition, None)
}

/// Also gives the column that says whether a row has a match.
pub fn mark_join(left: PlanRef, right: PlanRef, condition: Vec<Expr>) -> (PlanRef, Expr) {
    let mark = Attribute::fresh(Field::new("exists", DataType::Boolean, false));
    (join_with_mark(JoinKind::Mark, left, right, condition, Some(&mark)), Expr::column(&mark))
}

/// A join of the same kind as `model`, and with the same mark if it has one.
pub fn join_like(model: &LogicalPlan, left: PlanRef, right: PlanRef, on: Vec<Expr>) -> PlanRef {
    let kind =
        if let Operator::Join { kind, .. } = model.operator { kind } else { JoinKind::Inner };
    join_with_mark(kind, left, right, on, model.output.last())
}

fn join_with_mark(
    kind: JoinKind,
    left: PlanRef,
    right: PlanRef,
    condition: Vec<Expr>,
    mark: Option<&Attribute>,
) -> PlanRef {
    let mut output = Vec::with_capacity(left.output.len() + right.output.len());
    let mut add = |side: &PlanRef, padded: bool| {
        output.extend(side.output.iter().map(|column| match padded && !column.nullable() {
            true => column.as_nullable(),
            false => column.clone(),
        }));
    };
    add(&left, matches!(kind, JoinKind::Right | JoinKind::Full));
    match kind {
        JoinKind::Inner | JoinKind::Right => add(&right, false),
        JoinKind::Left | JoinKind::Full | JoinKind::Single => add(&right, true),
        JoinKind::Mark => output.extend(mark.cloned()),
        JoinKind::Semi | JoinKind::Anti => {}
    }
    let operator = Operator::Join { kind, condition: Expr::all(condition) };
    LogicalPlan::new(operator, vec![left, right], output)
}

/// Whether the operator's own expressions give the same values whichever rows they see.
pub fn is_deterministic(plan: &LogicalPlan) -> bool {
    plan.operator.expressions().into_iter().all(Expr::is_deterministic)
}

pub fn input(plan: &LogicalPlan) -> Result<&PlanRef> {
    plan.inputs.first().ok_or_else(|| Error::internal("an operator lacks its input"))
}

pub fn sides(plan: &LogicalPlan) -> Result<&[PlanRef; 2]> {
    plan.inputs.first_chunk().ok_or_else(|| Error::internal("an operator lacks one of its sides"))
}

/// `plan`'s operator over other inputs, which have at least the columns that it reads.
pub fn with_inputs(plan: &PlanRef, inputs: Vec<PlanRef>) -> PlanRef {
    if inputs.iter().map(Arc::as_ptr).eq(plan.inputs.iter().map(Arc::as_ptr)) {
        return plan.clone();
    }
    with_operator(plan, plan.operator.clone(), inputs)
}

/// As [`with_inputs`], for a copy of `plan`'s operator that has other expressions.
pub fn with_operator(plan: &PlanRef, operator: Operator, inputs: Vec<PlanRef>) -> PlanRef {
    match (&operator, inputs.as_slice()) {
        (Operator::Join { condition, .. }, [left, right]) => {
            join_like(plan, left.clone(), right.clone(), condition.iter().cloned().collect())
        }
        (Operator::Generate(generator), [input]) => {
            generator.clone().over(input.clone(), &plan.output)
        }
        (Operator::Window(window), [input]) => {
            super::windows::over(input.clone(), window.clone(), window.results(&plan.output))
        }
        (
            Operator::Filter(_)
            | Operator::Sort { .. }
            | Operator::Limit { .. }
            | Operator::Replicate { .. }
            | Operator::Observe(_)
            | Operator::Repartition(_),
            [input],
        ) => LogicalPlan::over(input.clone(), operator),
        (
            Operator::Union
            | Operator::Intersect { .. }
            | Operator::Except { .. }
            | Operator::Recursion(_)
            | Operator::Shared { .. },
            _,
        ) => {
            let by_position = inputs.into_iter().zip(&plan.inputs);
            let inputs = by_position.map(|(new, old)| select(new, &old.output)).collect();
            LogicalPlan::new(operator, inputs, plan.output.clone())
        }
        _ => LogicalPlan::new(operator, inputs, plan.output.clone()),
    }
}

pub fn map_inputs(
    plan: &PlanRef,
    rewrite: impl FnMut(&PlanRef) -> Result<PlanRef>,
) -> Result<PlanRef> {
    Ok(with_inputs(plan, recurse(|| plan.inputs.iter().map(rewrite).collect::<Result<_>>())?))
}

/// `plan` with its own expressions rewritten, shared with the original if none changed.
pub fn map_expressions(
    plan: &PlanRef,
    mut rewrite: impl FnMut(&Expr) -> Result<Expr>,
) -> Result<PlanRef> {
    let mut changes = Vec::new();
    for (position, expr) in plan.operator.expressions().into_iter().enumerate() {
        let rewritten = rewrite(expr)?;
        if !rewritten.is(expr) {
            changes.push((position, rewritten));
        }
    }
    if changes.is_empty() {
        return Ok(plan.clone());
    }
    let mut operator = plan.operator.clone();
    let mut slots = operator.expressions_mut();
    for (position, expr) in changes {
        *slots[position] = expr;
    }
    Ok(LogicalPlan::new(operator, plan.inputs.clone(), plan.output.clone()))
}

/// `expr` with the plans of its subqueries rewritten.
fn map_subqueries(
    expr: &Expr,
    rewrite: &mut dyn FnMut(&PlanRef) -> Result<PlanRef>,
) -> Result<Expr> {
    if !has_subquery(expr) {
        return Ok(expr.clone());
    }
    expr.transform(&mut |expr| {
        let ExprKind::Subquery(Subquery { kind, plan }) = &expr.kind else { return Ok(expr) };
        let plan = select(rewrite(plan)?, &plan.output);
        let kind = ExprKind::Subquery(Subquery { kind: *kind, plan });
        Ok(Expr::new(kind, expr.arguments.clone(), expr.data_type.clone(), expr.nullable))
    })
}

/// `plan` with its inputs and its subqueries rewritten.
pub fn map_children(
    plan: &PlanRef,
    rewrite: &mut dyn FnMut(&PlanRef) -> Result<PlanRef>,
) -> Result<PlanRef> {
    let plan = map_inputs(plan, &mut *rewrite)?;
    map_expressions(&plan, |expr| map_subqueries(expr, rewrite))
}

/// Rewrites every operator, children first.
pub fn transform(
    plan: &PlanRef,
    rule: &mut dyn FnMut(PlanRef) -> Result<PlanRef>,
) -> Result<PlanRef> {
    let plan = map_children(plan, &mut |child| transform(child, rule))?;
    rule(plan)
}

/// Visits operators, parents first and subqueries included, but not below one that gives `false`.
pub fn visit(plan: &PlanRef, enter: &mut dyn FnMut(&PlanRef) -> bool) {
    if !enter(plan) {
        return;
    }
    recurse(|| plan.inputs.iter().for_each(|input| visit(input, enter)));
    for expr in plan.operator.expressions() {
        expr.any(&mut |node| {
            if let ExprKind::Subquery(subquery) = &node.kind {
                visit(&subquery.plan, enter);
            }
            false
        });
    }
}

/// The same plan with a new id for every column that it defines, so that both can be in one query.
pub fn copy(plan: &PlanRef) -> Result<PlanRef> {
    Renumbering::default().plan(plan)
}
