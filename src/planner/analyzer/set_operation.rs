//! UNION, INTERSECT and EXCEPT, by position or by name, with their columns widened to one type.

use std::sync::Arc;

use firesteel_functions::coercion::common_type;
use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Derivation, SetOperator};
use firesteel_plan::{Attribute, Expr};
use firesteel_types::{DataType, Field, Result, Value, recurse};

use super::Context;
use super::conditions::{INCOMPATIBLE_COLUMN_TYPE, NUM_COLUMNS_MISMATCH, ordinal};
use super::renumber::keeping_identity;
use super::rows::{check_comparable, not_among};
use super::select::{Item, pass_through, project, read_all};
use crate::build;

impl Context<'_> {
    pub(super) fn set_operation(
        self,
        left: &Arc<Analyzed>,
        right: &Arc<Analyzed>,
        operator: SetOperator,
        all: bool,
    ) -> Result<Analyzed> {
        let (name, logical) = match (operator, all) {
            (SetOperator::Union, _) => ("UNION", Operator::Union),
            (SetOperator::Intersect, false) => ("INTERSECT", Operator::Intersect { all }),
            (SetOperator::Intersect, true) => ("INTERSECT ALL", Operator::Intersect { all }),
            (SetOperator::Except, false) => ("EXCEPT", Operator::Except { all }),
            (SetOperator::Except, true) => ("EXCEPT ALL", Operator::Except { all }),
        };
        let types = self.common_types(name, &left.plan.output, &right.plan.output)?;
        let (first, second) = (self.widen(&left.plan, &types)?, self.widen(&right.plan, &types)?);
        let column = |(first, second): (&Attribute, &Attribute)| {
            let nullable = match operator {
                SetOperator::Union => first.nullable() || second.nullable(),
                SetOperator::Intersect => first.nullable() && second.nullable(),
                SetOperator::Except => first.nullable(),
            };
            Attribute::fresh(Field { nullable, ..Field::clone(&first.field) })
        };
        let output: Vec<_> = first.output.iter().zip(&*second.output).map(column).collect();
        let is_distinct_union = operator == SetOperator::Union && !all;
        let first = if is_distinct_union { with_duplicates(&first).clone() } else { first };
        let mut inputs = match (&logical, &first.operator) {
            (Operator::Union, Operator::Union) => first.inputs.clone(),
            (Operator::Union, _) => vec![first],
            _ => check_comparable(&output).map(|()| vec![first])?,
        };
        inputs.push(second);
        let labels = left.columns().map(keeping_identity).collect();
        let (plan, sides) =
            (LogicalPlan::new(logical, inputs, output), vec![left.clone(), right.clone()]);
        let combined = Analyzed::derived(plan, labels, Derivation::Opaque, sides);
        if is_distinct_union {
            return self.distinct(&Arc::new(combined), None, false);
        }
        Ok(combined)
    }

    /// With `allow_missing`, a column or a field that one side lacks is null there.
    pub(super) fn union_by_name(
        self,
        left: &Arc<Analyzed>,
        right: &Arc<Analyzed>,
        allow_missing: bool,
    ) -> Result<Analyzed> {
        for side in [left, right] {
            self.check_unique(side.plan.output.iter().map(Attribute::name))?;
        }
        let right = self.arranged_like(right, left, allow_missing)?;
        let left =
            if allow_missing { self.arranged_like(left, &right, true)? } else { left.clone() };
        self.set_operation(&left, &right, SetOperator::Union, true)
    }

    /// `relation` with the columns of `model` first, in that order.
    fn arranged_like(
        self,
        relation: &Arc<Analyzed>,
        model: &Analyzed,
        allow_missing: bool,
    ) -> Result<Arc<Analyzed>> {
        let output = &relation.plan.output;
        let find = |name: &str| match self.positions_named(relation, name).first() {
            None if !allow_missing => Err(not_among(name, output)),
            position => Ok(position.copied()),
        };
        let items =
            self.arrange(pass_through(relation), &model.plan.schema(), find, allow_missing)?;
        if items.iter().map(|item| item.attribute.id).eq(output.iter().map(|own| own.id)) {
            return Ok(relation.clone());
        }
        let inputs = vec![relation.clone()];
        Ok(Arc::new(project(relation.plan.clone(), items, Derivation::Opaque, inputs)))
    }

    /// For each field of `model`, the item that `find` points at or else a null; then the others.
    fn arrange(
        self,
        items: Vec<Item>,
        model: &[Field],
        find: impl Fn(&str) -> Result<Option<usize>>,
        allow_missing: bool,
    ) -> Result<Vec<Item>> {
        let mut items: Vec<_> = items.into_iter().map(Some).collect();
        let mut arranged = Vec::with_capacity(model.len());
        for Field { name, data_type, .. } in model {
            arranged.push(match find(name)?.and_then(|position| items[position].take()) {
                Some(item) => recurse(|| self.arrange_fields(item, data_type, allow_missing))?,
                None => Item::computed(
                    Expr::literal(Value::Null, data_type.clone()),
                    name.clone(),
                    None,
                ),
            });
        }
        arranged.extend(items.into_iter().flatten());
        Ok(arranged)
    }

    fn arrange_fields(self, item: Item, model: &DataType, allow_missing: bool) -> Result<Item> {
        let (DataType::Struct(own), DataType::Struct(model)) = (&item.expr.data_type, model) else {
            return Ok(item);
        };
        if own == model {
            return Ok(item);
        }
        let find = |name: &str| match self.field_position(own, name) {
            Err(_) if allow_missing => Ok(None),
            position => position.map(Some),
        };
        let fields = self.arrange(self.field_items(&item.expr)?, model, find, allow_missing)?;
        self.rebuilt_struct(&item, fields)
    }

    fn common_types(
        self,
        operator: &str,
        left: &[Attribute],
        right: &[Attribute],
    ) -> Result<Vec<DataType>> {
        let (first, second) = (left.len(), right.len());
        if first != second {
            return Err(NUM_COLUMNS_MISMATCH
                .error(format!(
                    "{operator} needs inputs with the same number of columns, but the first has \
                     {first} and the second has {second}."
                ))
                .with("operator", operator)
                .with("firstNumColumns", first)
                .with("invalidOrdinalNum", "second")
                .with("invalidNumColumns", second));
        }
        let widest = |(position, (left, right)): (usize, (&Attribute, &Attribute))| {
            let (left, right) = (left.data_type(), right.data_type());
            // Structs that differ only in their fields' names take the first side's.
            let renamed = build::named_like(right, left);
            let is_alike = renamed.as_nullable() == left.as_nullable();
            let types = [left.clone(), if is_alike { renamed } else { right.clone() }];
            common_type(&types, self.semantics().ansi).ok_or_else(|| {
                let (column, [first, second]) = (ordinal(position), types.map(|own| own.quoted()));
                INCOMPATIBLE_COLUMN_TYPE
                    .error(format!(
                        "{operator} needs compatible column types, but the {column} column is \
                         {first} in the first table and {second} in the second."
                    ))
                    .with("operator", operator)
                    .with("columnOrdinalNumber", column)
                    .with("tableOrdinalNumber", "second")
                    .with("dataType1", second)
                    .with("dataType2", first)
                    .with("hint", "")
            })
        };
        left.iter().zip(right).enumerate().map(widest).collect()
    }

    /// `plan` with its columns cast to `types`.
    pub(super) fn widen(self, plan: &PlanRef, types: &[DataType]) -> Result<PlanRef> {
        if plan.output.iter().map(Attribute::data_type).eq(types) {
            return Ok(plan.clone());
        }
        let mut items = Vec::with_capacity(types.len());
        for ((expr, column), target) in read_all(plan).zip(&*plan.output).zip(types) {
            let metadata = column.field.metadata.clone().filter(|_| column.data_type() == target);
            let expr = build::cast(expr, target, self.semantics())?;
            items.push(Item::computed(expr, column.name().clone(), metadata));
        }
        Ok(project(plan.clone(), items, Derivation::Opaque, Vec::new()).plan.clone())
    }
}

/// What is below a DISTINCT, so that a chain of UNIONs removes its duplicates only once.
fn with_duplicates(mut plan: &PlanRef) -> &PlanRef {
    loop {
        let items = match &plan.operator {
            Operator::Project(items) => items,
            Operator::Aggregate { keys, aggregates } if aggregates.is_empty() => keys,
            _ => return plan,
        };
        let input = &plan.inputs[0];
        if !items.iter().map(Expr::as_column).eq(input.output.iter().map(|own| Some(own.id))) {
            return plan;
        }
        plan = input;
    }
}
