//! GROUP BY, and the lifting of keys and aggregate functions out of the expressions above it.
//!
//! ```text
//!                                                  Project k, s / c
//! SELECT a + 1, sum(b) / count(*)           =>     └ Aggregate k = a + 1; s = sum(b), c = count()
//! FROM t GROUP BY a + 1                              └ t
//! ```

use std::iter::successors;
use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Derivation, Expression, Grouping, Name, Syntax};
use firesteel_plan::{AggregateCall, Attribute, ColumnId, Expr, ExprKind};
use firesteel_types::{DataType, Error, Field, Result};
use foldhash::HashMap;

use super::Context;
use super::calls::has_aggregate;
use super::conditions::{
    GROUP_BY_AGGREGATE, GROUP_BY_POS_AGGREGATE, GROUP_BY_POS_OUT_OF_RANGE,
    LATERAL_COLUMN_ALIAS_IN_GROUP_BY, MISSING_AGGREGATION, MISSING_GROUP_BY,
    UNRESOLVED_ALL_IN_GROUP_BY,
};
use super::lookup::{Reference, not_found};
use super::scope::{Clause, Scope};
use super::select::{Item, project};
use super::subquery::{columns_read, outer_columns};
use crate::build;

impl Context<'_> {
    pub(super) fn aggregate(
        self,
        input: &Arc<Analyzed>,
        grouping: &Grouping,
        list: &[Expression],
        having: Option<&Expression>,
    ) -> Result<Analyzed> {
        let mut scope = Scope::new(self, input, Clause::Select);
        let items = scope.items(list)?;
        let aliases = std::mem::take(&mut scope.aliases);
        let keys = match grouping {
            Grouping::Keys(keys) => {
                keys.iter().map(|key| scope.key(key, &items, &aliases)).collect::<Result<_>>()?
            }
            Grouping::All if self.positions_named(input, "all").is_empty() => {
                let is_key = |expr: &&Expr| !has_aggregate(expr) && !scope.uses_alias(expr);
                items.iter().map(|item| &item.expr).filter(is_key).cloned().collect()
            }
            Grouping::All => vec![scope.resolve(&Syntax::Name(vec!["all".into()]).into())?],
        };
        let groups = scope.group(input, keys, items).map_err(|error| match grouping {
            Grouping::All if error.condition() == MISSING_GROUP_BY => UNRESOLVED_ALL_IN_GROUP_BY
                .error("GROUP BY ALL finds no grouping columns in the select list. Name them."),
            _ => error,
        })?;
        match having {
            Some(condition) => self.filter(&Arc::new(groups), condition, Clause::Having),
            None => Ok(groups),
        }
    }
}

impl Scope<'_> {
    /// The relation that computes `items` for each value of `keys`.
    pub fn group(
        self,
        input: &Arc<Analyzed>,
        keys: Vec<Expr>,
        mut items: Vec<Item>,
    ) -> Result<Analyzed> {
        let mut aggregation = Aggregation::new(self.context, self.supply_columns(&mut [])?, keys)?;
        for item in &mut items {
            item.expr = aggregation.lift(&item.expr)?;
        }
        if let Some(column) = aggregation.ungrouped {
            return Err(not_grouped(&column, aggregation.keys.is_empty()));
        }
        let plan = self.compute_used_aliases(aggregation.finish(), &mut items);
        Ok(project(plan, items, Derivation::Groups, vec![input.clone()]))
    }

    /// For a filter or a sort over groups: the input's plan, with the aggregates that `exprs` hold
    /// added to its aggregation. `exprs` then read those, and the keys, as missing columns.
    pub fn lift_into_input(&self, exprs: &mut [Expr]) -> Result<PlanRef> {
        let plan = &self.input.plan;
        let mut notes = self.notes.borrow_mut();
        let lifts = self.clause != Clause::Select && (notes.ungrouped || notes.aggregate.is_some());
        let Some(mut aggregation) = lifts.then(|| Aggregation::under(self.context, plan)).flatten()
        else {
            return Ok(plan.clone());
        };
        for expr in exprs {
            *expr = aggregation.lift(expr)?;
        }
        if let Some(column) = aggregation.ungrouped {
            return Err(not_found(self.input, Reference::Name(&[column.name().clone()])));
        }
        notes.missing.append(&mut aggregation.used);
        with_aggregation(plan, &aggregation.finish())
    }

    /// A key is a position in the select list, an expression over the input, or an item's alias.
    fn key(&self, key: &Expression, items: &[Item], aliases: &[Item]) -> Result<Expr> {
        let resolve = || {
            let expr = match &*key.syntax {
                Syntax::Ordinal(position) => item_at(items, *position)?,
                Syntax::Name(parts)
                    if self.context.lookup(self.input, Reference::Name(parts))?.is_none() =>
                {
                    match self.aliased(parts, aliases) {
                        Some(expr) => expr,
                        None => self.resolve(key)?,
                    }
                }
                _ => self.resolve(key)?,
            };
            if has_aggregate(&expr) {
                let spelled = self.quoted(key);
                return Err(GROUP_BY_AGGREGATE
                    .error(format!(
                        "GROUP BY cannot hold an aggregate function, as {spelled} does."
                    ))
                    .with("sqlExpr", spelled));
            }
            if self.uses_alias(&expr) {
                return Err(LATERAL_COLUMN_ALIAS_IN_GROUP_BY
                    .error("GROUP BY cannot name an item that uses a lateral column alias."));
            }
            Ok(expr)
        };
        resolve().map_err(|error| error.at(key.origin.as_ref()))
    }

    fn aliased(&self, parts: &[Name], aliases: &[Item]) -> Option<Expr> {
        let [name] = parts else { return None };
        let item = aliases.iter().find(|item| self.context.same_name(item.attribute.name(), name));
        item.map(|item| item.expr.clone())
    }

    fn uses_alias(&self, expr: &Expr) -> bool {
        let aliases = &self.notes.borrow().used_aliases;
        !aliases.is_empty() && {
            let read = columns_read(expr);
            aliases.iter().any(|alias| read.contains(&alias.id))
        }
    }
}

fn item_at(items: &[Item], position: i64) -> Result<Expr> {
    let index = usize::try_from(position).ok().and_then(|position| position.checked_sub(1));
    let Some(item) = index.and_then(|index| items.get(index)) else {
        let size = items.len();
        return Err(GROUP_BY_POS_OUT_OF_RANGE
            .error(format!("GROUP BY position {position} is not in the select list of {size}."))
            .with("index", position)
            .with("size", size));
    };
    if has_aggregate(&item.expr) {
        let name = item.attribute.name();
        return Err(GROUP_BY_POS_AGGREGATE
            .error(format!("GROUP BY {position} refers to {name}, which holds an aggregate."))
            .with("index", position)
            .with("aggExpr", name));
    }
    Ok(item.expr.clone())
}

fn not_grouped(column: &Attribute, without_keys: bool) -> Error {
    let name = column.name();
    if without_keys {
        return MISSING_GROUP_BY
            .error(format!("The query has no GROUP BY, so \"{name}\" must be aggregated too."));
    }
    MISSING_AGGREGATION
        .error(format!(
            "\"{name}\" is neither grouped by nor aggregated. Add it to the GROUP BY, aggregate \
             it, or use \"any_value({name})\" if any of a group's values will do."
        ))
        .with("expression", format!("\"{name}\""))
        .with("expressionAnyValue", format!("\"any_value({name})\""))
}

/// The topmost aggregation, under operators of one input each.
fn aggregation_under(plan: &PlanRef) -> Option<&PlanRef> {
    successors(Some(plan), |plan| plan.inputs.first())
        .find(|plan| matches!(plan.operator, Operator::Aggregate { .. }))
}

fn with_aggregation(plan: &PlanRef, aggregation: &PlanRef) -> Result<PlanRef> {
    match plan.operator {
        Operator::Aggregate { .. } => Ok(aggregation.clone()),
        _ => plan.map_inputs(|input| with_aggregation(input, aggregation)),
    }
}

/// Whether the aggregation under `plan` groups by the column `id`.
pub fn is_key(plan: &PlanRef, id: ColumnId) -> bool {
    aggregation_under(plan).is_some_and(|groups| groups.output.iter().any(|own| own.id == id))
}

pub fn holds_map(data_type: &DataType) -> bool {
    match data_type {
        DataType::Map { .. } => true,
        DataType::Array { element, .. } => holds_map(element),
        DataType::Struct(fields) => fields.iter().any(|field| holds_map(&field.data_type)),
        _ => false,
    }
}

/// An `Aggregate` operator in the making.
struct Aggregation<'a> {
    context: Context<'a>,
    input: PlanRef,
    /// The position of each of the input's columns.
    positions: HashMap<ColumnId, usize>,
    keys: Vec<Expr>,
    aggregates: Vec<AggregateCall>,
    output: Vec<Attribute>,
    /// The position in the output of each aggregate.
    known: HashMap<AggregateCall, usize>,
    /// The columns of the output that lifted expressions read.
    used: Vec<ColumnId>,
    /// The first column of the input that a lifted expression still reads.
    ungrouped: Option<Attribute>,
}

impl<'a> Aggregation<'a> {
    fn new(context: Context<'a>, input: PlanRef, keys: Vec<Expr>) -> Result<Self> {
        let mut aggregation = Self::over(context, input);
        for key in keys {
            if holds_map(&key.data_type) {
                return Err(Error::not_implemented("Grouping by a map"));
            }
            if !aggregation.keys.contains(&key) {
                let column = key.as_column().and_then(|id| aggregation.input_column(id));
                aggregation.output.push(column.cloned().unwrap_or_else(|| new_column("key", &key)));
                aggregation.keys.push(key);
            }
        }
        Ok(aggregation)
    }

    fn under(context: Context<'a>, plan: &PlanRef) -> Option<Self> {
        let groups = aggregation_under(plan)?;
        let Operator::Aggregate { keys, aggregates } = groups.operator.clone() else { return None };
        let known = aggregates.iter().cloned().zip(keys.len()..).collect();
        let empty = Self::over(context, groups.inputs.first()?.clone());
        Some(Self { keys, aggregates, known, output: groups.output.to_vec(), ..empty })
    }

    fn over(context: Context<'a>, input: PlanRef) -> Self {
        let positions = input.output.iter().map(|column| column.id).zip(0..).collect();
        let (keys, aggregates, output, known, used, ungrouped) = Default::default();
        Self { context, input, positions, keys, aggregates, output, known, used, ungrouped }
    }

    fn finish(self) -> PlanRef {
        let operator = Operator::Aggregate { keys: self.keys, aggregates: self.aggregates };
        LogicalPlan::new(operator, vec![self.input], self.output)
    }

    fn input_column(&self, id: ColumnId) -> Option<&Attribute> {
        self.positions.get(&id).map(|position| &self.input.output[*position])
    }

    /// `expr` over this operator's output instead of its input.
    fn lift(&mut self, expr: &Expr) -> Result<Expr> {
        if expr.as_literal().is_some() {
            return Ok(expr.clone());
        }
        if let Some(position) = self.keys.iter().position(|key| key == expr) {
            return Ok(self.read(position));
        }
        if let Some(call) = build::as_aggregate(expr) {
            let position = self.known.get(&call).copied().unwrap_or_else(|| {
                let column = new_column(&call.function, expr);
                self.add(call, column)
            });
            return Ok(self.read(position));
        }
        match &expr.kind {
            ExprKind::Column(id) => self.require(*id),
            ExprKind::Subquery(subquery) => {
                outer_columns(&subquery.plan).into_iter().for_each(|id| self.require(id));
            }
            _ => {}
        }
        expr.map_arguments(|argument| self.lift(argument))
    }

    /// Sees to it that the column `id`, which is read as it is, is at hand above this operator.
    fn require(&mut self, id: ColumnId) {
        let outer = self.context.progress.outer_aggregates.borrow();
        if self.output.iter().any(|column| column.id == id) {
            self.used.push(id);
        } else if let Some(column) = self.input_column(id).cloned() {
            self.ungrouped.get_or_insert(column);
        } else if let Some((column, aggregate)) = outer.iter().find(|(own, _)| own.id == id)
            && columns_read(aggregate).iter().all(|id| self.positions.contains_key(id))
            && let Some(call) = build::as_aggregate(aggregate)
        {
            self.add(call, column.clone());
            self.used.push(id);
        }
    }

    fn add(&mut self, call: AggregateCall, column: Attribute) -> usize {
        self.known.insert(call.clone(), self.output.len());
        self.aggregates.push(call);
        self.output.push(column);
        self.output.len() - 1
    }

    fn read(&mut self, position: usize) -> Expr {
        self.used.push(self.output[position].id);
        Expr::column(&self.output[position])
    }
}

fn new_column(name: &str, expr: &Expr) -> Attribute {
    Attribute::fresh(Field::new(name, expr.data_type.clone(), expr.nullable))
}
