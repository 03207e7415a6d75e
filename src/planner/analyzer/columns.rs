//! Relations that add, rename, drop or qualify columns and keep every row.

use std::sync::Arc;

use firesteel_plan::ColumnSet;
use firesteel_plan::unresolved::{Analyzed, Derivation, Expression, Label, Name, Syntax};
use firesteel_types::Result;
use foldhash::{HashMap, HashSet};

use super::Context;
use super::conditions::{ASSIGNMENT_ARITY_MISMATCH, COLUMN_ALREADY_EXISTS, quote};
use super::lookup::{Reference, identity_in, lookup_identity};
use super::scope::{Clause, Scope};
use super::select::{pass_through, project_rows};

/// `input AS name(columns)`. With only `columns` it is `toDF`, which later filters see through.
pub fn alias(input: &Arc<Analyzed>, name: Option<&Name>, columns: &[Name]) -> Result<Analyzed> {
    if columns.is_empty() && name.is_some() {
        return Ok(qualified(input.clone(), name));
    }
    let (expected, actual) = (input.plan.output.len(), columns.len());
    if expected != actual {
        return Err(ASSIGNMENT_ARITY_MISMATCH
            .error(format!("There are {expected} columns, but {actual} names for them."))
            .with("numTarget", expected)
            .with("numExpr", actual));
    }
    let items = pass_through(input).into_iter().zip(columns);
    let items = items.map(|(item, name)| item.renamed(name.clone())).collect();
    let renamed = project_rows(input, input.plan.clone(), items);
    Ok(if name.is_some() { qualified(Arc::new(renamed), name) } else { renamed })
}

/// The same rows as a table called `qualifier`, which shows nothing but its output.
pub fn qualified(input: Arc<Analyzed>, qualifier: Option<&Name>) -> Analyzed {
    in_database(input, None, qualifier)
}

/// The same for a table that `database` holds.
pub fn in_database(input: Arc<Analyzed>, database: Option<Name>, table: Option<&Name>) -> Analyzed {
    let relabel = |(_, label): (_, &Label)| Label {
        qualifier: table.cloned(),
        database: database.clone(),
        ..label.clone()
    };
    let labels = input.columns().map(relabel).collect();
    Analyzed::derived(input.plan.clone(), labels, Derivation::Opaque, vec![input])
}

impl Context<'_> {
    pub(super) fn with_columns(
        self,
        input: &Arc<Analyzed>,
        columns: &[(Name, Expression)],
    ) -> Result<Analyzed> {
        self.check_unique(columns.iter().map(|(name, _)| name))?;
        let named = |(name, input): &(Name, Expression)| {
            // Only an alias's own metadata carries over to the new column.
            let metadata = match &*input.syntax {
                Syntax::Alias { metadata, .. } => metadata.clone(),
                _ => None,
            };
            Syntax::Alias { input: input.clone(), name: name.clone(), metadata }.into()
        };
        let mut scope = Scope::new(self, input, Clause::Select);
        let mut items = pass_through(input);
        for item in scope.items(&columns.iter().map(named).collect::<Vec<_>>())? {
            match self.positions_named(input, item.attribute.name()).split_first() {
                None => items.push(item),
                Some((first, others)) => {
                    for position in others {
                        items[*position] = item.clone().renamed(item.attribute.name().clone());
                    }
                    items[*first] = item;
                }
            }
        }
        scope.finish_select(input, items)
    }

    /// Each renaming sees the names that the earlier ones gave.
    pub(super) fn rename(self, input: &Arc<Analyzed>, renames: &[(Name, Name)]) -> Analyzed {
        let mut items = pass_through(input);
        // The positions of the columns renamed so far, by the name that they have now.
        let mut renamed: HashMap<String, Vec<usize>> = HashMap::default();
        for (old, new) in renames {
            let mut positions = self.positions_named(input, old);
            positions.retain(|at| items[*at].attribute.id == input.plan.output[*at].id);
            positions.extend(renamed.remove(&self.name_key(old)).unwrap_or_default());
            for &position in &positions {
                items[position] = items[position].clone().renamed(new.clone());
            }
            renamed.entry(self.name_key(new)).or_default().extend(positions);
        }
        project_rows(input, input.plan.clone(), items)
    }

    /// What matches no column is ignored.
    pub(super) fn drop_columns(
        self,
        input: &Arc<Analyzed>,
        names: &[Name],
        columns: &[Expression],
    ) -> Result<Analyzed> {
        let named = names.iter().flat_map(|name| self.positions_named(input, name));
        let mut dropped: ColumnSet = named.map(|position| input.plan.output[position].id).collect();
        for column in columns {
            let found = match &*column.syntax {
                Syntax::Name(parts) => {
                    let found = self.lookup(input, Reference::Name(parts))?;
                    found.filter(|found| found.parts == parts.len())
                }
                Syntax::Attribute { attribute, frame } => {
                    lookup_identity(input, identity_in(frame, attribute))
                }
                _ => None,
            };
            dropped.extend(found.map(|found| found.attribute.id));
        }
        let mut items = pass_through(input);
        items.retain(|item| !dropped.contains(&item.attribute.id));
        Ok(project_rows(input, input.plan.clone(), items))
    }

    /// What all spellings of a name have in common.
    pub(super) fn name_key(self, name: &str) -> String {
        if self.analyzer.settings.case_sensitive { name.into() } else { name.to_lowercase() }
    }

    pub(super) fn check_unique<'n>(self, names: impl Iterator<Item = &'n Name>) -> Result<()> {
        let mut names = names.map(|name| self.name_key(name));
        let mut seen = HashSet::default();
        let Some(repeated) = names.find_map(|name| seen.replace(name)) else { return Ok(()) };
        let name = quote([repeated]);
        Err(COLUMN_ALREADY_EXISTS
            .error(format!("The column {name} already exists. Choose another name."))
            .with("columnName", name))
    }
}
