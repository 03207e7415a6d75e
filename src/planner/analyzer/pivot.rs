//! PIVOT: an aggregation with a column for each value and aggregate.
//!
//! Where the results are numbers or booleans, Spark gives null for a value that a group lacks, even
//! for `count`. Those are aggregated by the keys and the pivot column, and then put in their places,
//! so the work for each row does not grow with the number of values. Otherwise each value has its
//! own filtered copy of each aggregate.

use std::sync::Arc;

use firesteel_plan::logical::PlanRef;
use firesteel_plan::reshaping::Pivot;
use firesteel_plan::unresolved::{Analyzed, Derivation, Expression, Name, Syntax};
use firesteel_plan::{ColumnSet, Expr, ExprKind};
use firesteel_types::{DataType, Result, Value, recurse};

use super::Context;
use super::aggregation::Aggregation;
use super::calls::is_aggregate;
use super::conditions::{
    INCOMPARABLE_PIVOT_COLUMN, NON_LITERAL_PIVOT_VALUES, PIVOT_VALUE_DATA_TYPE_MISMATCH,
    PIVOT_WITHOUT_AGGREGATE,
};
use super::scope::{Clause, Scope};
use super::select::{Item, pass_through, project};
use crate::build;
use crate::optimizer::expressions::{all_of, predicate};

/// The columns of `input` that none of `exprs` reads.
pub fn unread_columns<'e>(input: &Analyzed, exprs: impl Iterator<Item = &'e Expr>) -> Vec<Item> {
    let mut read = ColumnSet::default();
    exprs.for_each(|expr| expr.collect_columns(&mut read));
    pass_through(input).into_iter().filter(|item| !read.contains(&item.attribute.id)).collect()
}

impl Context<'_> {
    pub(super) fn pivot(self, input: &Arc<Analyzed>, pivot: &Pivot) -> Result<Analyzed> {
        let mut scope = Scope::new(self, input, Clause::Select);
        let mut column = scope.resolve(&pivot.column)?;
        if !column.data_type.is_orderable() {
            let name = scope.quoted(&pivot.column);
            return Err(INCOMPARABLE_PIVOT_COLUMN
                .error(format!("The values of the pivot column {name} cannot be compared."))
                .with("columnName", name));
        }
        let values = pivot.values.iter().map(|value| scope.pivot_value(value, &column.data_type));
        let values = values.collect::<Result<Vec<_>>>()?;
        let mut results = scope.separate_items(&pivot.aggregates)?;
        if let Some(item) = results.iter().find(|item| reads_rows(&item.expr)) {
            let name = item.attribute.name();
            return Err(PIVOT_WITHOUT_AGGREGATE
                .error(format!("A pivot needs aggregates, and '{name}' is not one."))
                .with("sql", name));
        }
        let mut items = match &pivot.keys {
            Some(keys) => scope.separate_items(keys)?,
            None => unread_columns(input, results.iter().map(|own| &own.expr).chain([&column])),
        };
        let mut plan = scope.supply_columns(&mut [])?;
        let call = |name, arguments| build::call(name, arguments, self.semantics());
        let keys = |items: &[Item]| Vec::from_iter(items.iter().map(|item| item.expr.clone()));
        let is_scalar = |own: &DataType| own.is_numeric() || *own == DataType::Boolean;
        let in_two_steps = results.iter().all(|item| is_scalar(&item.expr.data_type));
        if in_two_steps {
            let finer = [keys(&items), vec![column.clone()]].concat();
            let exprs = items.iter_mut().chain(&mut results).map(|item| &mut item.expr);
            plan = self.lifted(plan, finer, exprs.chain([&mut column]))?;
            let wanted = values.iter().map(|(_, value)| build::evaluate(value));
            let wanted = Value::List(wanted.collect::<Result<_>>()?);
            let wanted = Expr::literal(wanted, DataType::array(column.data_type.clone(), true));
            for item in &mut results {
                let name = |text| Expr::literal(Value::string(text), DataType::String);
                let pair = vec![name("value"), column.clone(), name("result"), item.expr.clone()];
                item.expr = call("pivot_cells", vec![call("named_struct", pair)?, wanted.clone()])?;
            }
            let coarser = keys(&items);
            let exprs = items.iter_mut().chain(&mut results).map(|item| &mut item.expr);
            plan = self.lifted(plan, coarser, exprs)?;
        }

        let keys = keys(&items);
        for ((name, value), position) in values.into_iter().zip(0..) {
            let matches = call("<=>", vec![column.clone(), value])?;
            let position = Expr::literal(Value::Integer(position), DataType::Integer);
            for Item { expr, attribute, .. } in &results {
                let cell = match in_two_steps {
                    true => call("get", vec![expr.clone(), position.clone()])?,
                    false => expr.transform(&mut |node| Ok(restricted(node, &matches)))?,
                };
                let name = match results.len() {
                    1 => name.clone(),
                    _ => format!("{name}_{}", attribute.name()).into(),
                };
                items.push(Item::computed(cell, name, None));
            }
        }
        if !in_two_steps {
            plan = self.lifted(plan, keys, items.iter_mut().map(|item| &mut item.expr))?;
        }
        Ok(project(plan, items, Derivation::Opaque, vec![input.clone()]))
    }

    /// `plan` grouped by `keys`, over which `exprs` then stand.
    fn lifted<'e>(
        self,
        plan: PlanRef,
        keys: Vec<Expr>,
        exprs: impl Iterator<Item = &'e mut Expr>,
    ) -> Result<PlanRef> {
        let mut aggregation = Aggregation::new(self, plan, keys)?;
        for expr in exprs {
            *expr = aggregation.lift(expr)?;
        }
        Ok(aggregation.finish())
    }
}

impl Scope<'_> {
    /// As a select list whose items cannot use each other's aliases.
    pub fn separate_items(&mut self, list: &[Expression]) -> Result<Vec<Item>> {
        let mut items = Vec::with_capacity(list.len());
        for expression in list {
            items.extend(self.items(std::slice::from_ref(expression))?);
            self.aliases.clear();
        }
        Ok(items)
    }

    /// The name that a value gives its columns, and the value as the pivot column's type.
    fn pivot_value(&self, written: &Expression, target: &DataType) -> Result<(Name, Expr)> {
        let (value, semantics) = (self.resolve(written)?, self.context.semantics());
        if !build::is_constant(&value) {
            let spelled = self.quoted(written);
            return Err(NON_LITERAL_PIVOT_VALUES
                .error(format!("The pivot value {spelled} must be a constant."))
                .with("expression", spelled));
        }
        let converted = build::cast(value.clone(), target, semantics).map_err(|_| {
            let (spelled, actual) = (self.spell(written), &value.data_type);
            PIVOT_VALUE_DATA_TYPE_MISMATCH
                .error(format!("The pivot value {spelled} is a {actual}, and not a {target}."))
                .with("value", spelled)
                .with("valueType", actual)
                .with("pivotType", target)
        })?;
        if let Syntax::Alias { name, .. } = &*written.syntax {
            return Ok((name.clone(), converted));
        }
        let text = build::evaluate(&build::cast(value, &DataType::String, semantics)?)?;
        Ok((Value::as_str(&text).unwrap_or("null").into(), converted))
    }
}

/// Whether `expr` reads a column outside any aggregate.
fn reads_rows(expr: &Expr) -> bool {
    expr.as_column().is_some()
        || !is_aggregate(expr) && recurse(|| expr.arguments.iter().any(reads_rows))
}

/// An aggregate over only the rows that pass `condition`. Spark's `first` and `last` skip nulls here.
fn restricted(expr: Expr, condition: &Expr) -> Expr {
    let Some(call) = build::as_aggregate(&expr) else { return expr };
    let skips_nulls = matches!(&*call.function, "first" | "last");
    let value = call.arguments.first().filter(|_| skips_nulls);
    let present = value.map(|value| predicate("isnotnull", [value.clone()]));
    let filter =
        all_of([condition.clone()].into_iter().chain(call.filter).chain(present).collect());
    let (function, semantics, distinct) = (call.function, call.semantics, call.distinct);
    let kind = ExprKind::Aggregate { function, semantics, distinct, filtered: true };
    let arguments = call.arguments.into_iter().chain([filter]).collect();
    Expr::new(kind, arguments, expr.data_type.clone(), expr.nullable)
}
