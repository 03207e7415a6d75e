//! Tables, stored views and temporary views in one form, found by name or listed.

use std::sync::Arc;

use firesteel_plan::inspection::Listing;
use firesteel_plan::metadata::{self, COMMENT};
use firesteel_plan::unresolved::Name;
use firesteel_types::{Condition, Error, Result};

use super::{condition, matcher};
use crate::catalog::model::{Database, ObjectName, Table, TableKind, ViewDefinition};
use crate::catalog::{GLOBAL_DATABASE, View, quoted, view_name};
use crate::{Scope, Session};

const EXPECT_PERMANENT_VIEW: Condition = condition("EXPECT_PERMANENT_VIEW_NOT_TEMP", "42809");

pub struct TableEntry {
    /// A temporary view's database is empty, or `global_temp`.
    pub(super) table: Table,
    pub is_temporary: bool,
}

pub struct ColumnEntry {
    pub name: Name,
    pub comment: Option<String>,
    pub type_name: String,
    pub nullable: bool,
    pub is_partition: bool,
    pub is_bucket: bool,
    pub is_cluster: bool,
}

impl TableEntry {
    fn temporary(scope: Scope, name: &str, view: &View) -> Self {
        let database = if scope == Scope::Global { GLOBAL_DATABASE } else { "" };
        let name = ObjectName { database: database.into(), name: name.into() };
        let (schema, definition, comment) = match view {
            View::Frame(analyzed) => (analyzed.plan.schema(), ViewDefinition::default(), None),
            View::Query(own) => (own.columns.clone(), own.definition.clone(), own.comment.clone()),
        };
        let definition = ViewDefinition { schema_mode: "BINDING".into(), ..definition };
        let table = Table { comment, ..Table::new(name, TableKind::View(definition), schema) };
        Self { table, is_temporary: true }
    }

    pub fn name(&self) -> &str {
        &self.table.name.name
    }

    pub fn database(&self) -> &str {
        &self.table.name.database
    }

    pub fn comment(&self) -> Option<&str> {
        self.table.comment.as_deref()
    }

    pub fn is_view(&self) -> bool {
        self.table.storage().is_none()
    }

    pub fn kind(&self) -> &'static str {
        match self.table.kind {
            TableKind::Managed(_) => "MANAGED",
            TableKind::External(_) => "EXTERNAL",
            TableKind::View(_) => "VIEW",
        }
    }

    pub fn columns(&self) -> Vec<ColumnEntry> {
        let storage = self.table.storage();
        let entry = |field: &firesteel_types::Field| {
            let among = |names: &[String]| names.iter().any(|name| **name == *field.name);
            ColumnEntry {
                name: field.name.clone(),
                comment: metadata::get(field, COMMENT),
                type_name: field.data_type.to_string(),
                nullable: field.nullable,
                is_partition: storage.is_some_and(|own| among(&own.partition_columns)),
                is_bucket: storage
                    .and_then(|own| own.buckets.as_ref())
                    .is_some_and(|own| among(&own.columns)),
                is_cluster: storage.is_some_and(|own| {
                    own.clustering_columns.iter().any(|path| path.len() == 1 && among(path))
                }),
            }
        };
        self.table.schema.iter().map(entry).collect()
    }

    /// The stored table or view, which `operation` needs.
    pub(crate) fn into_stored(self, operation: &str) -> Result<Table> {
        if self.is_temporary { Err(self.not_permanent(operation)) } else { Ok(self.table) }
    }

    fn not_permanent(&self, operation: &str) -> Error {
        let name = quoted(&[self.name().into()]);
        EXPECT_PERMANENT_VIEW
            .error(format!("{operation} cannot be used on the temporary view {name}."))
            .with("viewName", name)
            .with("operation", operation)
    }
}

impl Session {
    pub fn find_entry(&self, name: &[Name]) -> Result<Option<TableEntry>> {
        if let (Some((scope, own)), Some(view)) = (view_name(name), self.view(name)) {
            return Ok(Some(TableEntry::temporary(scope, own, &view)));
        }
        Ok(self.find_table(name)?.map(|table| TableEntry { table, is_temporary: false }))
    }

    pub fn entry(&self, name: &[Name]) -> Result<TableEntry> {
        self.find_entry(name)?.ok_or_else(|| crate::catalog::names::table_not_found(quoted(name)))
    }

    /// The database's tables and views, then the session's temporary views.
    pub fn entries(&self, listing: &Listing) -> Result<Vec<TableEntry>> {
        let temporary = |scope| {
            let entry =
                move |(name, view): (Name, Arc<View>)| TableEntry::temporary(scope, &name, &view);
            self.temporary_views(scope).into_iter().map(entry)
        };
        let database = self.listed_database(listing.database.as_deref())?;
        let mut entries: Vec<_> = if database.eq_ignore_ascii_case(GLOBAL_DATABASE) {
            temporary(Scope::Global).collect()
        } else {
            let tables = self.store().read(|records| {
                records.existing_database(&database)?;
                records.tables(&database)
            })?;
            tables.into_iter().map(|table| TableEntry { table, is_temporary: false }).collect()
        };
        entries.extend(temporary(Scope::Session));
        let matches = matcher(listing.pattern.as_deref());
        entries.retain(|entry| matches(entry.name()));
        Ok(entries)
    }

    /// The named database or the current one, which need not exist.
    pub(super) fn listed_database(&self, name: Option<&[Name]>) -> Result<String> {
        name.map_or_else(|| Ok(self.current_database()), |name| self.database_name(name))
    }

    pub fn databases(&self, pattern: Option<&str>) -> Result<Vec<Database>> {
        let (mut databases, matches) =
            (self.store().read(|records| records.databases())?, matcher(pattern));
        databases.retain(|database| matches(&database.name));
        Ok(databases)
    }

    pub fn has_database(&self, name: &[Name]) -> Result<bool> {
        let Ok(name) = self.database_name(name) else { return Ok(false) };
        self.store().read(|records| Ok(records.database(&name)?.is_some()))
    }

    pub fn catalogs(&self, pattern: Option<&str>) -> Vec<&'static str> {
        Vec::from_iter(Some(crate::catalog::model::CATALOG).filter(|name| matcher(pattern)(name)))
    }
}
