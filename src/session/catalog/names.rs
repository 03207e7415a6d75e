//! Finds the database or the table that a name means.

use firesteel_plan::unresolved::Name;
use firesteel_types::{Condition, Error, ErrorClass::Analysis, Result};

use super::model::{CATALOG, Database, ObjectName, Partition, Table};
use super::quoted;
use super::store::{Records, Store};
use crate::Session;
use crate::conditions::TABLE_OR_VIEW_NOT_FOUND;

const EXPECT_TABLE_NOT_VIEW: Condition =
    Condition::new(Analysis, "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "42809");
const INVALID_NAME: Condition =
    Condition::new(Analysis, "INVALID_SCHEMA_OR_RELATION_NAME", "42602");
const REQUIRES_SINGLE_PART_NAMESPACE: Condition =
    Condition::new(Analysis, "REQUIRES_SINGLE_PART_NAMESPACE", "42K05");
const SCHEMA_NOT_FOUND: Condition = Condition::new(Analysis, "SCHEMA_NOT_FOUND", "42704");
const TABLE_ALREADY_EXISTS: Condition =
    Condition::new(Analysis, "TABLE_OR_VIEW_ALREADY_EXISTS", "42P07");

/// Whose rows or definition a statement has changed.
#[derive(Clone, Copy, Debug)]
pub enum Changed<'a> {
    Table(&'a ObjectName),
    /// It was dropped or renamed, or has other columns.
    Gone(&'a ObjectName),
}

pub fn table_not_found(name: impl std::fmt::Display) -> Error {
    TABLE_OR_VIEW_NOT_FOUND
        .error(format!("The table or view {name} cannot be found."))
        .with("relationName", name)
}

pub fn expected_table(view: impl std::fmt::Display) -> Error {
    EXPECT_TABLE_NOT_VIEW
        .error(format!("The statement needs a table, and {view} is a view."))
        .with("viewName", view)
}

pub fn table_exists(name: impl std::fmt::Display) -> Error {
    TABLE_ALREADY_EXISTS
        .error(format!("Cannot create the table or view {name}: it already exists."))
        .with("relationName", name)
}

fn database_not_found(parts: &[Name]) -> Error {
    let name = quoted(&[&[CATALOG.into()], parts].concat());
    SCHEMA_NOT_FOUND.error(format!("The schema {name} cannot be found.")).with("schemaName", name)
}

/// The name of a new table or database becomes a folder's, so it holds no dot or separator.
pub fn check_new_name(name: &str) -> Result<()> {
    if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return Ok(());
    }
    let name = quoted(&[name.into()]);
    let message = format!("{name} is no name for a table or a schema: use letters, digits and _.");
    Err(INVALID_NAME.error(message).with("name", name))
}

fn without_catalog(name: &[Name]) -> &[Name] {
    match name {
        [first, rest @ ..] if !rest.is_empty() && first.eq_ignore_ascii_case(CATALOG) => rest,
        _ => name,
    }
}

impl Records<'_> {
    pub fn existing_database(&self, name: &str) -> Result<Database> {
        self.database(name)?.ok_or_else(|| database_not_found(&[name.into()]))
    }

    pub fn existing_table(&self, name: &ObjectName) -> Result<Table> {
        self.table(name)?.ok_or_else(|| table_not_found(name))
    }
}

impl Session {
    pub(crate) fn store(&self) -> &Store {
        &self.application.store
    }

    pub fn current_database(&self) -> String {
        self.current_database.read().clone()
    }

    pub fn use_database(&self, name: &[Name]) -> Result<()> {
        *self.current_database.write() = self.database(name)?.name;
        Ok(())
    }

    /// How the store spells the database `db` or `spark_catalog.db`, which need not exist.
    pub(crate) fn database_name(&self, name: &[Name]) -> Result<String> {
        match without_catalog(name) {
            [name] => Ok(self.view_key(name)),
            parts => Err(database_not_found(parts)),
        }
    }

    pub fn database(&self, name: &[Name]) -> Result<Database> {
        let name = self.database_name(name)?;
        self.store().read(|records| records.existing_database(&name))
    }

    /// The full name of `t`, `db.t` or `spark_catalog.db.t`, which need not exist.
    pub(crate) fn object_name(&self, name: &[Name]) -> Result<ObjectName> {
        self.object_name_in(&self.current_database(), name)
    }

    pub(crate) fn object_name_in(&self, current: &str, name: &[Name]) -> Result<ObjectName> {
        let (database, own) = match if name.len() > 2 { without_catalog(name) } else { name } {
            [own] => (current.into(), own),
            [database, own] => (self.view_key(database), own),
            _ => {
                let name = quoted(name);
                return Err(REQUIRES_SINGLE_PART_NAMESPACE
                    .error(format!("A schema's name in {CATALOG} has one part, unlike in {name}."))
                    .with("sessionCatalog", CATALOG)
                    .with("identifier", name));
            }
        };
        Ok(ObjectName { database, name: self.view_key(own) })
    }

    /// The stored table or view of this name. A temporary view that hides it is not looked for.
    pub(crate) fn find_table(&self, name: &[Name]) -> Result<Option<Table>> {
        let name = self.object_name(name)?;
        self.store().read(|records| records.table(&name))
    }

    pub(crate) fn stored_table(&self, name: &[Name]) -> Result<Table> {
        self.find_table(name)?.ok_or_else(|| table_not_found(quoted(name)))
    }

    pub(crate) fn partitions(&self, table: &Table) -> Result<Vec<Partition>> {
        self.store().read(|records| records.partitions(&table.name))
    }

    /// Edits the table as it is now, so that no other statement's change to it is lost.
    pub(crate) fn update_table(
        &self,
        name: &ObjectName,
        edit: impl FnOnce(&mut Table) -> Result<()>,
    ) -> Result<()> {
        self.store().write(|records| {
            let mut table = records.existing_table(name)?;
            edit(&mut table)?;
            records.put_table(&table)
        })
    }

    /// Every statement that changes a table calls this afterwards.
    pub(crate) fn changed(&self, what: Changed) {
        let cache = &self.application.cache;
        match what {
            Changed::Table(table) => cache.renew_table(&table.database, &table.name),
            Changed::Gone(table) => cache.remove_table(&table.database, &table.name),
        }
    }
}
