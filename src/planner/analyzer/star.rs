//! Expands `*`, `t.*`, `s.*`, `* EXCEPT (...)` and `df["*"]`.

use std::sync::Arc;

use firesteel_plan::ColumnId;
use firesteel_plan::unresolved::{Analyzed, Derivation, Expression, Label, Name, Syntax};
use firesteel_types::{DataType, Result};
use foldhash::HashMap;

use super::conditions::{
    CANNOT_RESOLVE_STAR_EXPAND, EXCEPT_NESTED_COLUMN_INVALID_TYPE, EXCEPT_OVERLAPPING_COLUMNS,
    STAR_OF_NON_STRUCT, quote,
};
use super::lookup::{Reference, lookup_identity, not_found};
use super::scope::Scope;
use super::select::{self, Item};

pub fn is_star(expression: &Expression) -> bool {
    matches!(*expression.syntax, Syntax::Star { .. } | Syntax::FrameStar(_))
}

impl Scope<'_> {
    pub fn expand_star(&self, star: &Expression) -> Result<Vec<Item>> {
        self.notes.borrow_mut().local_uses += 1;
        let items = match &*star.syntax {
            Syntax::Star { qualifier, except } => {
                self.columns_under(qualifier).and_then(|items| self.except(items, except))
            }
            Syntax::FrameStar(frame) => self.columns_of(frame),
            _ => Ok(Vec::new()),
        };
        items.map_err(|error| error.at(star.origin.as_ref()))
    }

    /// Whether `qualifier.*` means a table's columns rather than a struct's fields.
    pub fn names_table(&self, qualifier: &[Name]) -> bool {
        let mut columns = self.input.columns().chain(self.input.hidden_columns());
        columns.any(|(_, label)| self.context.is_qualified_by(label, qualifier))
    }

    fn columns_under(&self, qualifier: &[Name]) -> Result<Vec<Item>> {
        let mut items = select::pass_through(self.input);
        match qualifier {
            [] => Ok(items),
            _ if self.names_table(qualifier) => {
                let hidden = self.input.hidden_columns();
                let hidden = hidden.filter(|own| self.input.position_of(own.0.id).is_none());
                items.splice(..0, hidden.map(|(attribute, label)| Item::passed(attribute, label)));
                items.retain(|item| self.context.is_qualified_by(&item.label, qualifier));
                self.notes.borrow_mut().missing.extend(self.hidden_among(&items));
                Ok(items)
            }
            _ => match self.context.outer {
                Some(outer) if outer.names_table(qualifier) => {
                    self.notes.borrow_mut().outer_uses += 1;
                    let copy = |item: Item| item.clone().renamed(item.attribute.name().clone());
                    Ok(outer.columns_under(qualifier)?.into_iter().map(copy).collect())
                }
                _ => self.fields_of(qualifier),
            },
        }
    }

    fn hidden_among(&self, items: &[Item]) -> Vec<ColumnId> {
        let hidden = self.input.hidden_columns().map(|(attribute, _)| attribute.id);
        hidden.filter(|id| items.iter().any(|item| item.attribute.id == *id)).collect()
    }

    fn columns_of(&self, frame: &Arc<Analyzed>) -> Result<Vec<Item>> {
        let find = |(attribute, label): (_, &Label)| {
            let found = lookup_identity(self.input, label.identity_of(attribute));
            let found =
                found.ok_or_else(|| not_found(self.input, Reference::Frame(attribute, frame)))?;
            Ok(Item::passed(found.attribute, found.label))
        };
        let items = frame.columns().map(find).collect::<Result<Vec<_>>>()?;
        self.notes.borrow_mut().missing.extend(self.hidden_among(&items));
        Ok(items)
    }

    fn fields_of(&self, name: &[Name]) -> Result<Vec<Item>> {
        let (reference, target) = (Reference::Name(name), quote(name));
        let Some(found) = self.use_column(reference)? else {
            let columns = self.input.plan.output.iter().map(|column| quote([column.name()]));
            let columns = columns.collect::<Vec<_>>().join(", ");
            return Err(CANNOT_RESOLVE_STAR_EXPAND
                .error(format!("Cannot resolve {target}.* given input columns {columns}."))
                .with("targetString", target)
                .with("columns", columns));
        };
        let parent = self.read(&found.column, reference)?;
        if !matches!(parent.data_type, DataType::Struct(_)) {
            return Err(STAR_OF_NON_STRUCT
                .error(format!("Only a struct can be expanded with `*`, and {target} is not one."))
                .with("attributes", target));
        }
        self.context.field_items(&parent)
    }

    /// `items` without the columns, or the fields of columns, that `names` pick.
    fn except(&self, items: Vec<Item>, names: &[Vec<Name>]) -> Result<Vec<Item>> {
        if names.is_empty() {
            return Ok(items);
        }
        let candidates =
            select::project(self.input.plan.clone(), items.clone(), Derivation::Opaque, Vec::new());
        let mut paths: HashMap<ColumnId, Vec<&[Name]>> = HashMap::default();
        for name in names {
            let reference = Reference::Name(name);
            let found = self.context.lookup(&candidates, reference)?;
            let found = found.ok_or_else(|| not_found(&candidates, reference))?;
            paths.entry(found.attribute.id).or_default().push(found.fields(reference));
        }
        let trim = |item: Item| match paths.get(&item.attribute.id) {
            Some(paths) => self.without_fields(item, paths).transpose(),
            None => Some(Ok(item)),
        };
        items.into_iter().filter_map(trim).collect()
    }

    /// `item` without the fields at `paths`, or nothing if a path is the whole of it.
    fn without_fields(&self, item: Item, paths: &[&[Name]]) -> Result<Option<Item>> {
        let name = quote([item.attribute.name()]);
        let fields = match (paths, &item.expr.data_type) {
            ([], _) => return Ok(Some(item)),
            ([[]], _) => return Ok(None),
            _ if paths.iter().any(|path| path.is_empty()) => {
                return Err(EXCEPT_OVERLAPPING_COLUMNS
                    .error(format!("An EXCEPT list names {name} or a part of it twice."))
                    .with("columns", name));
            }
            (_, DataType::Struct(fields)) => fields,
            (_, other) => {
                return Err(EXCEPT_NESTED_COLUMN_INVALID_TYPE
                    .error(format!("EXCEPT cannot remove a field of {name}, a {}.", other.quoted()))
                    .with("columnName", name)
                    .with("dataType", other.quoted()));
            }
        };
        let mut below = vec![Vec::new(); fields.len()];
        for (first, rest) in paths.iter().filter_map(|path| path.split_first()) {
            below[self.context.field_position(fields, first)?].push(rest);
        }
        let mut kept = Vec::new();
        for (field, paths) in self.context.field_items(&item.expr)?.into_iter().zip(&below) {
            kept.extend(self.without_fields(field, paths)?);
        }
        // As in Spark, a null struct becomes one of nulls.
        let rebuilt = self.context.named_struct(kept)?;
        Ok(Some(Item::computed(rebuilt, item.attribute.name().clone(), None)))
    }
}
