//! CREATE and ALTER DATABASE.

use std::fs;

use firesteel_plan::tables::{DatabaseChange, Properties};
use firesteel_plan::unresolved::Name;
use firesteel_types::{Condition, Result};

use super::conditions::{analysis, folder_failed};
use super::location_under;
use crate::Session;
use crate::catalog::model::Database;
use crate::catalog::names::check_new_name;

const RESERVED_DATABASE_NAME: Condition = analysis("RESERVED_DATABASE_NAME", "42939");
const SCHEMA_ALREADY_EXISTS: Condition = analysis("SCHEMA_ALREADY_EXISTS", "42P06");

impl Session {
    pub(super) fn create_database(
        &self,
        name: &[Name],
        if_not_exists: bool,
        comment: Option<String>,
        location: Option<String>,
        mut properties: Properties,
    ) -> Result<()> {
        let name = self.database_name(name)?;
        check_new_name(&name)?;
        if name == "global_temp" {
            let message = "The name `global_temp` is reserved for global temporary views.";
            return Err(RESERVED_DATABASE_NAME.error(message).with("database", "`global_temp`"));
        }
        let location = location.unwrap_or_else(|| format!("{name}.db"));
        let location = location_under(self.store().warehouse(), &location)?;
        let comment = comment.or(properties.remove("comment")).unwrap_or_default();
        let database = Database { name, location, comment, owner: whoami::username(), properties };
        self.store().write(|records| {
            let Database { name, location, .. } = &database;
            match records.database(name)? {
                Some(_) if if_not_exists => Ok(()),
                Some(_) => Err(SCHEMA_ALREADY_EXISTS
                    .error(format!("Cannot create the schema `{name}`: it already exists."))
                    .with("schemaName", format!("`{name}`"))),
                None => {
                    fs::create_dir_all(location).map_err(|cause| folder_failed(location, cause))?;
                    records.put_database(&database)
                }
            }
        })
    }

    pub(super) fn alter_database(&self, name: &[Name], change: DatabaseChange) -> Result<()> {
        let name = self.database_name(name)?;
        self.store().write(|records| {
            let mut database = records.existing_database(&name)?;
            match change {
                DatabaseChange::SetProperties(mut properties) => {
                    database.comment = properties.remove("comment").unwrap_or(database.comment);
                    database.properties.extend(properties);
                }
                DatabaseChange::UnsetProperties(keys) => {
                    database.properties.retain(|key, _| !keys.contains(key));
                }
                DatabaseChange::Location(location) => {
                    database.location = location_under(self.store().warehouse(), &location)?;
                }
                DatabaseChange::Comment(comment) => database.comment = comment.unwrap_or_default(),
            }
            records.put_database(&database)
        })
    }
}
