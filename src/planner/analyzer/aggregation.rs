//! Builds an `Aggregate` operator by lifting keys and aggregates out of the expressions above it.
//!
//! ```text
//!                                         Project k, s / c
//! SELECT a + 1, sum(b) / count(*)    =>   └ Aggregate k = a + 1; s = sum(b), c = count()
//! FROM t GROUP BY a + 1                     └ t
//! ```

use std::iter::successors;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::unresolved::Analyzed;
use firesteel_plan::{AggregateCall, Attribute, ColumnId, Expr, ExprKind};
use firesteel_types::{Condition, DataType, Error, ErrorClass, Result, recurse};
use foldhash::HashMap;

use super::Context;
use super::grouping_sets::{from_id, is_grouping_function, without_grouping_sets, written_keys};
use super::select::Item;
use super::subquery::{columns_read, outer_columns};
use crate::build;
use crate::optimizer::expressions::attribute_for;

/// The topmost aggregation, under operators of one input each.
pub fn aggregation_under(plan: &PlanRef) -> Option<&PlanRef> {
    successors(Some(plan), |plan| plan.inputs.first())
        .find(|plan| matches!(plan.operator, Operator::Aggregate { .. }))
}

pub fn with_aggregation(plan: &PlanRef, aggregation: &PlanRef) -> Result<PlanRef> {
    match plan.operator {
        Operator::Aggregate { .. } => Ok(aggregation.clone()),
        _ => plan.map_inputs(|input| with_aggregation(input, aggregation)),
    }
}

/// Whether the aggregation under `plan` groups by the column `id`.
pub fn is_key(plan: &PlanRef, id: ColumnId) -> bool {
    let Some(groups) = aggregation_under(plan) else { return false };
    let set_keys = match (&groups.operator, &groups.inputs[..]) {
        (Operator::Aggregate { keys, .. }, [input]) => written_keys(input, keys.len()),
        _ => None,
    };
    groups.output.iter().any(|own| own.id == id)
        || set_keys.into_iter().flatten().any(|key| key.as_column() == Some(id))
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
pub struct Aggregation<'a> {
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
    pub used: Vec<ColumnId>,
    /// The first column of the input that a lifted expression still reads.
    pub ungrouped: Option<Attribute>,
}

impl<'a> Aggregation<'a> {
    pub(super) fn new(context: Context<'a>, input: PlanRef, keys: Vec<Expr>) -> Result<Self> {
        let mut aggregation = Self::over(context, input);
        for key in keys {
            if key.data_type.has_variant() {
                let (name, data_type) =
                    ("GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE", key.data_type.quoted());
                return Err(Condition::new(ErrorClass::Analysis, name, "42822")
                    .error(format!("Rows cannot be grouped by a value of the type {data_type}."))
                    .with("dataType", data_type));
            }
            if !aggregation.keys.contains(&key) {
                let column = key.as_column().and_then(|id| aggregation.input_column(id));
                aggregation
                    .output
                    .push(column.cloned().unwrap_or_else(|| attribute_for("key", &key)));
                aggregation.keys.push(key);
            }
        }
        Ok(aggregation)
    }

    /// The operator `groups` over `rows`, ready to take more aggregates.
    pub(super) fn reopen(
        context: Context<'a>,
        groups: &LogicalPlan,
        rows: &Analyzed,
    ) -> Result<Self> {
        let (Operator::Aggregate { keys, aggregates }, [input]) =
            (groups.operator.clone(), &groups.inputs[..])
        else {
            return Err(Error::internal("groups must come from an aggregation of one input"));
        };
        let known = aggregates.iter().cloned().zip(keys.len()..).collect();
        let empty = Self::over(context, context.with_hidden_columns(input, rows)?);
        Ok(Self { keys, aggregates, known, output: groups.output.to_vec(), ..empty })
    }

    fn over(context: Context<'a>, input: PlanRef) -> Self {
        let positions = input.output.iter().map(|column| column.id).zip(0..).collect();
        let (keys, aggregates, output, known, used, ungrouped) = Default::default();
        Self { context, input, positions, keys, aggregates, output, known, used, ungrouped }
    }

    pub fn finish(self) -> PlanRef {
        let operator = Operator::Aggregate { keys: self.keys, aggregates: self.aggregates };
        LogicalPlan::new(operator, vec![self.input], self.output)
    }

    fn input_column(&self, id: ColumnId) -> Option<&Attribute> {
        self.positions.get(&id).map(|position| &self.input.output[*position])
    }

    /// `expr` over this operator's output instead of its input.
    pub fn lift(&mut self, expr: &Expr) -> Result<Expr> {
        if expr.as_literal().is_some() {
            return Ok(expr.clone());
        }
        let set_keys = written_keys(&self.input, self.keys.len());
        let keys = set_keys.unwrap_or(&self.keys);
        if let Some(position) = keys.iter().position(|key| same_value(key, expr)) {
            return Ok(self.read(position));
        }
        if matches!(&expr.kind, ExprKind::Aggregate { function, .. } if is_grouping_function(function))
        {
            let keys = set_keys.ok_or_else(without_grouping_sets)?.to_vec();
            return from_id(expr, &keys, self.read(keys.len()), self.context.semantics());
        }
        if let Some(call) = build::as_aggregate(expr) {
            let position = self.known.get(&call).copied().unwrap_or_else(|| {
                let column = attribute_for(&call.function, expr);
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
        let lifted = expr.map_arguments(|argument| self.lift(argument))?;
        // A key that cannot be null still is in the grouping sets that lack it.
        let mut pairs = lifted.arguments.iter().zip(&expr.arguments);
        if pairs.any(|(new, old)| new.nullable && !old.nullable) {
            let (kind, arguments) = (lifted.kind.clone(), lifted.arguments.clone());
            return Ok(Expr::new(kind, arguments, lifted.data_type.clone(), true));
        }
        Ok(lifted)
    }

    /// As `lift`, for a whole item of a select list over grouping sets, where a constant can be a key.
    pub fn lift_item_of_sets(&mut self, item: &mut Item) -> Result<()> {
        let is_passed = item.expr.as_column() == Some(item.attribute.id);
        let keys = written_keys(&self.input, self.keys.len()).unwrap_or_default();
        item.expr = match keys.iter().position(|key| *key == item.expr) {
            Some(position) => self.read(position),
            None => self.lift(&item.expr)?,
        };
        if item.expr.nullable {
            item.attribute = item.attribute.as_nullable();
        }
        // A key is a new column, since it is null in some of the sets.
        if let Some(id) = item.expr.as_column().filter(|_| is_passed) {
            item.label.identity = Some(item.label.identity_of(&item.attribute));
            item.attribute.id = id;
        }
        Ok(())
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

/// Whether two expressions are equal, or differ only in the order of operands that commute.
pub fn same_value(left: &Expr, right: &Expr) -> bool {
    let (lefts, rights) = (&left.arguments, &right.arguments);
    let commutes = matches!(left.kind, ExprKind::And | ExprKind::Or)
        || matches!(left.as_call(), Some(("+" | "*" | "=" | "<=>", _)));
    let same = |(left, right)| recurse(|| same_value(left, right));
    left.kind == right.kind
        && left.data_type == right.data_type
        && lefts.len() == rights.len()
        && (lefts.iter().zip(rights).all(same)
            || commutes && lefts.iter().zip(rights.iter().rev()).all(same))
}
