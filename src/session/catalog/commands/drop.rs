//! DROP TABLE and DROP DATABASE. They delete the folders of managed tables, and nothing else.

use std::fs;

use firesteel_plan::unresolved::Name;
use firesteel_types::{Condition, Result};

use super::conditions::analysis;
use crate::Session;
use crate::catalog::model::{DEFAULT_DATABASE, Table, TableKind};
use crate::catalog::names::{Changed, table_not_found};
use crate::catalog::store::FolderChanges;
use crate::catalog::view_name;

const DROP_DEFAULT: Condition = analysis("UNSUPPORTED_FEATURE.DROP_DATABASE", "0A000");
const SCHEMA_NOT_EMPTY: Condition = analysis("SCHEMA_NOT_EMPTY", "2BP01");

impl Session {
    pub(super) fn drop_table(&self, name: &[Name], if_exists: bool) -> Result<()> {
        if view_name(name).is_some_and(|(scope, name)| self.drop_view(scope, name)) {
            return Ok(());
        }
        let Some(Table { name, .. }) = self.find_table(name)? else {
            return if if_exists { Ok(()) } else { Err(table_not_found(self.object_name(name)?)) };
        };
        self.store().write(|records| {
            records.change_folders(self.deletion_of(records.table(&name)?.as_slice())?)?;
            match records.remove_table(&name)? || if_exists {
                true => Ok(()),
                false => Err(table_not_found(&name)),
            }
        })?;
        self.changed(Changed::Gone(&name));
        Ok(())
    }

    pub(super) fn deletion_of(&self, tables: &[Table]) -> Result<FolderChanges> {
        let mut changes = FolderChanges::default();
        for table in tables {
            if let TableKind::Managed(storage) = &table.kind {
                self.check_deletable(&storage.location)?;
                changes.delete(&storage.location);
            }
        }
        Ok(changes)
    }

    pub(super) fn drop_database(
        &self,
        name: &[Name],
        if_exists: bool,
        cascade: bool,
    ) -> Result<()> {
        let name = self.database_name(name)?;
        if name == DEFAULT_DATABASE {
            let message = "The default database cannot be dropped.";
            return Err(DROP_DEFAULT.error(message).with("database", "`default`"));
        }
        if if_exists && self.store().read(|records| records.database(&name))?.is_none() {
            return Ok(());
        }
        let (database, tables) = self.store().write(|records| {
            let (database, tables) = (records.existing_database(&name)?, records.tables(&name)?);
            if !(cascade || tables.is_empty() && records.functions(&name)?.is_empty()) {
                return Err(SCHEMA_NOT_EMPTY
                    .error(format!("The schema `{name}` is not empty. Drop it with CASCADE."))
                    .with("schemaName", format!("`{name}`")));
            }
            records.change_folders(self.deletion_of(&tables)?)?;
            records.remove_database(&name)?;
            Ok((database, tables))
        })?;
        tables.iter().for_each(|table| self.changed(Changed::Gone(&table.name)));
        if self.check_deletable(&database.location).is_ok() {
            // This fails, as it should, for a folder that holds anything else.
            let _ = fs::remove_dir(&database.location);
        }
        Ok(())
    }
}
