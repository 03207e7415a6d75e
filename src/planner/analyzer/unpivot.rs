//! UNPIVOT: an `Expand` with a row for each group of columns.

use std::iter::repeat_with;
use std::sync::Arc;

use firesteel_functions::coercion::common_type_without_strings;
use firesteel_plan::logical::{LogicalPlan, Operator};
use firesteel_plan::reshaping::Unpivot;
use firesteel_plan::unresolved::{Analyzed, Derivation, Label, Name};
use firesteel_plan::{Attribute, Expr};
use firesteel_types::{DataType, Field, Result, Value};

use super::Context;
use super::conditions::{
    UNPIVOT_REQUIRES_ATTRIBUTES, UNPIVOT_REQUIRES_VALUE_COLUMNS, UNPIVOT_VALUE_DATA_TYPE_MISMATCH,
    UNPIVOT_VALUE_SIZE_MISMATCH, quote,
};
use super::pivot::unread_columns;
use super::scope::{Clause, Scope};
use super::select::{Item, project};
use crate::build;
use crate::optimizer::expressions::{any_of, predicate};
use crate::optimizer::operators::filter;

/// The columns of one output row, and their alias.
type Group = (Vec<Item>, Option<Name>);

impl Context<'_> {
    pub(super) fn unpivot(self, input: &Arc<Analyzed>, unpivot: &Unpivot) -> Result<Analyzed> {
        let mut scope = Scope::new(self, input, Clause::Select);
        let (items, groups) = scope.unpivot_columns(unpivot)?;
        scope.forbid_aggregates("Unpivot")?;
        let values = unpivot.value_columns.iter().enumerate();
        let values = values.map(|(position, name)| self.value_column(name, &groups, position));
        let values = values.collect::<Result<Vec<_>>>()?;

        let mut rows = Vec::with_capacity(groups.len());
        for (columns, alias) in &groups {
            let names = Vec::from_iter(columns.iter().map(|item| &**item.attribute.name()));
            let name = Value::string(alias.as_deref().unwrap_or(&names.join("_")));
            let mut row = Vec::from_iter(items.iter().map(|item| item.expr.clone()));
            row.push(Expr::literal(name, DataType::String));
            for (item, column) in columns.iter().zip(&values) {
                row.push(build::cast(item.expr.clone(), column.data_type(), self.semantics())?);
            }
            rows.push(row);
        }
        let name = Attribute::fresh(Field::new(&*unpivot.name_column, DataType::String, false));
        let kept = items.iter().map(|item| item.attribute.clone());
        let output = Vec::from_iter(kept.chain([name]).chain(values.iter().cloned()));
        let inputs = vec![scope.supply_columns(&mut [])?];
        let mut plan = LogicalPlan::new(Operator::Expand(rows), inputs, output.clone());
        if !unpivot.include_nulls {
            let present = values.iter().map(|value| predicate("isnotnull", [Expr::column(value)]));
            plan = filter(plan, vec![any_of(present.collect())]);
        }
        let labels = items.into_iter().map(|item| item.label).chain(repeat_with(Label::default));
        let items = output.iter().zip(labels).map(|(column, label)| Item::passed(column, &label));
        Ok(project(plan, items.collect(), Derivation::Opaque, vec![input.clone()]))
    }

    /// The column that holds the values at `position` of every group.
    fn value_column(self, name: &str, groups: &[Group], position: usize) -> Result<Attribute> {
        let columns = groups.iter().map(|(columns, _)| &columns[position].attribute);
        let types = Vec::from_iter(columns.clone().map(|column| column.data_type().clone()));
        let Some(data_type) = common_type_without_strings(&types, self.semantics().ansi) else {
            let spell =
                |own: &Attribute| format!("{} ({})", own.data_type().quoted(), quote([own.name()]));
            let types = Vec::from_iter(columns.map(spell)).join(", ");
            return Err(UNPIVOT_VALUE_DATA_TYPE_MISMATCH
                .error(format!("The columns to unpivot have no common type: [{types}]."))
                .with("types", types));
        };
        Ok(Attribute::fresh(Field::new(name, data_type, columns.clone().any(Attribute::nullable))))
    }
}

impl Scope<'_> {
    /// The columns to keep, and those to turn into rows.
    fn unpivot_columns(&mut self, unpivot: &Unpivot) -> Result<(Vec<Item>, Vec<Group>)> {
        let (width, mut groups) = (unpivot.value_columns.len(), Vec::new());
        for (columns, alias) in unpivot.groups.iter().flatten() {
            let items = self.separate_items(columns)?;
            if columns.len() != width || width > 1 && items.len() != width {
                return Err(UNPIVOT_VALUE_SIZE_MISMATCH
                    .error(format!("Each group of columns to unpivot must have {width}."))
                    .with("names", width));
            }
            groups.extend(items.chunks(width).map(|group| (group.to_vec(), alias.clone())));
        }
        let kept = match &unpivot.kept {
            Some(kept) => self.separate_items(kept)?,
            None => self.other_columns(groups.iter().flat_map(|own| &own.0), ["value", "id"])?,
        };
        if unpivot.groups.is_none() {
            let others = self.other_columns(kept.iter(), ["id", "value"])?;
            groups.extend(others.into_iter().map(|item| (vec![item], None)));
        }
        if groups.is_empty() {
            return Err(UNPIVOT_REQUIRES_VALUE_COLUMNS.error("There is no column to unpivot."));
        }
        Ok((kept, groups))
    }

    fn other_columns<'i>(
        &self,
        items: impl Iterator<Item = &'i Item> + Clone,
        [given, empty]: [&str; 2],
    ) -> Result<Vec<Item>> {
        let Some(computed) = items.clone().find(|item| item.expr.as_column().is_none()) else {
            return Ok(unread_columns(self.input, items.map(|item| &item.expr)));
        };
        let name = format!("\"{}\"", computed.attribute.name());
        Err(UNPIVOT_REQUIRES_ATTRIBUTES
            .error(format!("Without {empty} columns, the {given} {name} must be a plain column."))
            .with("given", given)
            .with("empty", empty)
            .with("expressions", name))
    }
}
