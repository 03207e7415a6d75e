//! Subqueries in expressions, which may read the columns of every query around them.

use std::sync::Arc;

use firesteel_functions::coercion::common_type;
use firesteel_plan::logical::{Operator, PlanRef};
use firesteel_plan::unresolved::{Expression, Name, Relation};
use firesteel_plan::{ColumnId, ColumnSet, Expr, ExprKind, Subquery, SubqueryKind};
use firesteel_types::{DataType, Result, recurse};

use super::Context;
use super::conditions::{
    IN_SUBQUERY_DATA_TYPE_MISMATCH, IN_SUBQUERY_LENGTH_MISMATCH,
    SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN,
};
use super::scope::Scope;
use crate::build;
use crate::optimizer::operators::visit;

impl Scope<'_> {
    pub fn scalar_subquery(&self, expression: &Expression, query: &Relation) -> Result<Expr> {
        let plan = self.subquery(expression, query)?;
        let [column] = &plan.output[..] else {
            let columns = plan.output.len();
            return Err(SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN
                .error(format!("A scalar subquery must return one column, not {columns}."))
                .with("number", columns));
        };
        let data_type = column.data_type().clone();
        let value = Expr::new(kind(SubqueryKind::Scalar, plan), Vec::new(), data_type, true);
        let mut notes = self.notes.borrow_mut();
        if notes.correlations.last().is_some_and(|(_, names)| !names.is_empty()) {
            notes.correlated_scalars.push(value.clone());
        }
        Ok(value)
    }

    pub fn exists(&self, expression: &Expression, query: &Relation) -> Result<Expr> {
        let plan = self.subquery(expression, query)?;
        Ok(Expr::new(kind(SubqueryKind::Exists, plan), Vec::new(), DataType::Boolean, false))
    }

    pub fn in_subquery(
        &self,
        expression: &Expression,
        written: &[Expression],
        query: &Relation,
    ) -> Result<Expr> {
        let (values, plan) = (self.resolve_all(written)?, self.subquery(expression, query)?);
        let (left, right) = (values.len(), plan.output.len());
        if left != right {
            let left_columns = listed(written.iter().map(|value| self.quoted(value)));
            let right_columns = listed(plan.output.iter().map(|own| format!("\"{}\"", own.name())));
            return Err(IN_SUBQUERY_LENGTH_MISMATCH
                .error(format!("IN compares {left} values with a subquery of {right} columns."))
                .with("leftLength", left)
                .with("leftColumns", left_columns)
                .with("rightLength", right)
                .with("rightColumns", right_columns));
        }
        let (values, plan) = build::collations::membership_keys(values, plan)?;
        let semantics = self.context.semantics();
        let types = values.iter().zip(&*plan.output).map(|(value, column)| {
            common_type(&[value.data_type.clone(), column.data_type().clone()], semantics.ansi)
                .filter(DataType::is_orderable)
        });
        let Some(types) = types.collect::<Option<Vec<_>>>() else {
            let left = listed(values.iter().map(|value| value.data_type.quoted()));
            let right = listed(plan.output.iter().map(|column| column.data_type().quoted()));
            return Err(IN_SUBQUERY_DATA_TYPE_MISMATCH
                .error(format!("IN cannot compare [{left}] with a subquery's [{right}]."))
                .with("leftType", left)
                .with("rightType", right));
        };
        let plan = self.context.widen(&plan, &types)?;
        let values =
            values.into_iter().zip(&types).map(|(own, to)| build::cast(own, to, semantics));
        let values = values.collect::<Result<Vec<_>>>()?;
        let nullable = values.iter().any(|value| value.nullable)
            || plan.output.iter().any(|column| column.nullable());
        Ok(Expr::new(kind(SubqueryKind::In, plan), values, DataType::Boolean, nullable))
    }

    fn subquery(&self, expression: &Expression, query: &Relation) -> Result<PlanRef> {
        let analyzed = Context { outer: Some(self), ..self.context }.relation(query)?;
        let mut notes = self.notes.borrow_mut();
        let uses = std::mem::take(&mut notes.correlated);
        if !uses.is_empty() {
            self.check_correlation(&analyzed.plan)?;
        }
        let names = in_plan_order(&analyzed.plan, uses);
        notes.correlations.push((Arc::as_ptr(&expression.syntax), names));
        Ok(analyzed.plan.clone())
    }
}

/// The names of the `uses` of outer columns, those of the topmost operator first.
fn in_plan_order(plan: &PlanRef, uses: Vec<(ColumnId, Name)>) -> Vec<Name> {
    let mut ordered = Vec::new();
    visit(plan, &mut |plan| {
        for expr in plan.operator.expressions() {
            expr.any(&mut |node| {
                let used = node.as_column().and_then(|id| uses.iter().find(|own| own.0 == id));
                ordered.extend(used.map(|(_, name)| name.clone()));
                false
            });
        }
        uses.len() > 1 && !matches!(plan.operator, Operator::Shared { .. })
    });
    // A rewrite may have repeated one.
    if ordered.len() == uses.len() { ordered } else { uses.into_iter().map(|own| own.1).collect() }
}

fn kind(kind: SubqueryKind, plan: PlanRef) -> ExprKind {
    ExprKind::Subquery(Subquery { kind, plan })
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// The columns that `expr` reads, itself or through the outer references of its subqueries.
pub fn columns_read(expr: &Expr) -> ColumnSet {
    let mut columns = ColumnSet::default();
    expr.any(&mut |node| {
        match &node.kind {
            ExprKind::Column(id) => columns.extend([*id]),
            ExprKind::Subquery(subquery) => columns.extend(outer_columns(&subquery.plan)),
            _ => {}
        }
        false
    });
    columns
}

/// The columns that `plan` reads and does not define.
pub fn outer_columns(plan: &PlanRef) -> ColumnSet {
    if matches!(plan.operator, Operator::Shared { .. }) {
        return ColumnSet::default();
    }
    let mut columns: ColumnSet =
        plan.operator.expressions().into_iter().flat_map(columns_read).collect();
    recurse(|| columns.extend(plan.inputs.iter().flat_map(outer_columns)));
    for column in plan.inputs.iter().flat_map(|input| input.output.iter()) {
        columns.remove(&column.id);
    }
    columns
}
