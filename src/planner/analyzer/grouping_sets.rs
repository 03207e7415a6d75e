//! Grouping sets: each row is repeated for each set, with the keys outside that set made null.
//!
//! ```text
//!                                Aggregate by k, id; sum(b)
//! SELECT a + 1, sum(b)     =>    └ Expand [b, x, 0], [b, null, 1] as [b, k, id]
//! FROM t                           └ Project b, a + 1 as x
//! GROUP BY ROLLUP (a + 1)            └ t
//! ```
//!
//! The id has a bit for each key that the set lacks. Above those, it counts the set's repeats.

use std::sync::Arc;

use firesteel_plan::grouping_sets::GroupingSets;
use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Expression};
use firesteel_plan::{Attribute, Expr, ExprKind};
use firesteel_types::{DataType, Error, Field, Result, Semantics, Value};
use foldhash::HashMap;

use super::aggregation::same_value;
use super::conditions::{
    GROUPING_COLUMN_MISMATCH, GROUPING_ID_COLUMN_MISMATCH, GROUPING_SIZE_LIMIT_EXCEEDED,
    UNSUPPORTED_GROUPING_EXPRESSION,
};
use super::scope::Scope;
use super::select::{Item, project_rows};
use crate::build;
use crate::optimizer::expressions::{attribute_for, long, null, references};
use crate::optimizer::operators::{extend, paired, twin};

const ID_COLUMN: &str = "spark_grouping_id";

pub fn is_grouping_function(name: &str) -> bool {
    matches!(name, "grouping" | "grouping_id")
}

/// `input` with every column nullable, as any may be once it is a key of only some sets.
pub fn with_nullable_columns(input: &Arc<Analyzed>) -> Arc<Analyzed> {
    let items = input.columns().map(|(column, label)| Item::passed(&column.as_nullable(), label));
    let hidden = input.hidden_columns().map(|(own, label)| (own.as_nullable(), label.clone()));
    Arc::new(project_rows(input, input.plan.clone(), items.collect()).with_hidden(hidden.collect()))
}

/// The rows of `input` once for each set, and the columns to group them by.
pub fn expand(
    input: PlanRef,
    written: &[Expr],
    sets: &GroupingSets,
) -> Result<(PlanRef, Vec<Expr>)> {
    let mut keys: Vec<Expr> = Vec::new();
    let mut position_of = |key: &Expr| {
        keys.iter().position(|known| same_value(known, key)).unwrap_or_else(|| {
            keys.push(key.clone());
            keys.len() - 1
        })
    };
    let positions: Vec<usize> = written.iter().map(&mut position_of).collect();
    let too_many = || {
        let error = GROUPING_SIZE_LIMIT_EXCEEDED.error("Grouping sets can have at most 64 keys.");
        error.with("maxSize", 64)
    };
    if keys.len() > 64 {
        return Err(too_many());
    }
    let values: Vec<_> = keys.iter().map(|key| attribute_for("key", key)).collect();
    let mut repeats: HashMap<u64, u128> = HashMap::default();
    let mut rows = Vec::with_capacity(sets.0.len());
    for set in &sets.0 {
        let (mut row, mut bits) = (references(&input.output), 0);
        for (position, value) in values.iter().enumerate() {
            let is_member = set.iter().any(|member| positions[*member] == position);
            row.push(if is_member { Expr::column(value) } else { null(value.data_type()) });
            bits = bits << 1 | u64::from(!is_member);
        }
        let earlier = repeats.entry(bits).or_default();
        let id = u64::try_from(*earlier << keys.len()).map_err(|_| too_many())? | bits;
        *earlier += 1;
        row.push(long(id as i64));
        rows.push(row);
    }
    let id = Attribute::fresh(Field::new(ID_COLUMN, DataType::Long, false));
    let added = Vec::from_iter(values.iter().map(|value| twin(value).as_nullable()).chain([id]));
    let output = [&input.output, added.as_slice()].concat();
    let inputs = vec![extend(input, paired(&keys, &values))];
    Ok((LogicalPlan::new(Operator::Expand(rows), inputs, output), references(&added)))
}

/// The keys as they were written, if an aggregation by `columns` keys stands on [`expand`]'s plan.
pub fn written_keys(input: &LogicalPlan, columns: usize) -> Option<&[Expr]> {
    let (Operator::Expand(_), [values]) = (&input.operator, &input.inputs[..]) else { return None };
    let Operator::Project(exprs) = &values.operator else { return None };
    input
        .output
        .last()
        .filter(|id| &**id.name() == ID_COLUMN && *id.data_type() == DataType::Long)?;
    exprs.get(exprs.len().checked_sub(columns.checked_sub(1)?)?..)
}

pub fn without_grouping_sets() -> Error {
    UNSUPPORTED_GROUPING_EXPRESSION
        .error("`grouping` and `grouping_id` need ROLLUP, CUBE or GROUPING SETS.")
}

/// What a `call` of `grouping` or `grouping_id` is, given the column that holds the `id`.
pub fn from_id(call: &Expr, keys: &[Expr], id: Expr, semantics: &Semantics) -> Result<Expr> {
    let position_of = |argument| keys.iter().position(|key| same_value(key, argument));
    let positions: Vec<_> = call.arguments.iter().map(position_of).collect();
    if call.data_type == DataType::Long {
        if !positions.is_empty() && !positions.into_iter().eq((0..keys.len()).map(Some)) {
            return Err(GROUPING_ID_COLUMN_MISMATCH
                .error("`grouping_id` takes no arguments, or all grouping columns in order."));
        }
        let mask = ((1_u128 << keys.len()) - 1) as i64;
        return build::call("&", vec![id, long(mask)], semantics);
    }
    let [Some(position)] = positions[..] else {
        return Err(GROUPING_COLUMN_MISMATCH.error("`grouping` takes one grouping column."));
    };
    let shift =
        Expr::literal(Value::Integer((keys.len() - 1 - position) as i64), DataType::Integer);
    let shifted = build::call("shiftright", vec![id, shift], semantics)?;
    build::cast(build::call("&", vec![shifted, long(1)], semantics)?, &DataType::Byte, semantics)
}

impl Scope<'_> {
    /// `grouping` or `grouping_id`, which stands as an aggregate until it is lifted.
    pub fn grouping_call(
        &self,
        call: &Expression,
        name: &str,
        arguments: &[Expression],
    ) -> Result<Expr> {
        let outside = self.in_aggregate.replace(true);
        let arguments = self.arguments(arguments);
        self.in_aggregate.set(outside);
        if outside {
            return Err(without_grouping_sets());
        }
        self.notes.borrow_mut().aggregate.get_or_insert_with(|| call.clone());
        let (function, semantics) = (name.into(), self.context.semantics().clone());
        let kind = ExprKind::Aggregate { function, semantics, distinct: false, filtered: false };
        let data_type = if name == "grouping" { DataType::Byte } else { DataType::Long };
        Ok(Expr::new(kind, arguments?, data_type, false))
    }
}
