//! Adds columns to a table, and changes their comments and defaults.

use std::sync::Arc;

use firesteel_plan::metadata::{self, COMMENT, CURRENT_DEFAULT};
use firesteel_plan::tables::ColumnChange;
use firesteel_plan::unresolved::Name;
use firesteel_types::{Condition, Error, Field, Result};

use super::conditions::{analysis, no_such_column, unsupported};
use crate::Session;
use crate::catalog::model::Table;
use crate::catalog::quoted;

const ADDED_NOT_NULL: Condition = analysis("_LEGACY_ERROR_TEMP_1052", "42000");
const CANNOT_ALTER_PARTITION_COLUMN: Condition = analysis("CANNOT_ALTER_PARTITION_COLUMN", "428FR");
const NOT_SUPPORTED_CHANGE_COLUMN: Condition = analysis("NOT_SUPPORTED_CHANGE_COLUMN", "0A000");

impl Session {
    pub(super) fn add_columns(
        self: &Arc<Self>,
        table: &mut Table,
        columns: &[(Vec<Name>, Field)],
    ) -> Result<()> {
        if columns.iter().any(|(parents, _)| !parents.is_empty()) {
            return Err(unsupported(&table.name, "ADD COLUMN with qualified column"));
        }
        if columns.iter().any(|(_, column)| !column.nullable) {
            return Err(ADDED_NOT_NULL.error("A column that is added cannot be NOT NULL."));
        }
        let added: Vec<_> = columns.iter().map(|(_, column)| column.clone()).collect();
        let schema = [table.data_columns(), &added, table.partition_columns()].concat();
        let has_default =
            added.iter().any(|column| metadata::get(column, CURRENT_DEFAULT).is_some());
        if has_default {
            self.check_fills_defaults(table)?;
        }
        self.check_distinct(schema.iter().map(|column| &column.name))?;
        let added = self.checked_columns(&added)?;
        table.schema = [table.data_columns(), &added, table.partition_columns()].concat().into();
        Ok(())
    }

    /// Only Parquet's reader gives a default for a column that a file lacks.
    fn check_fills_defaults(&self, table: &Table) -> Result<()> {
        let source = self.table_source(&table.name)?;
        if source.format == firesteel_plan::FileFormat::Parquet || source.files.is_empty() {
            return Ok(());
        }
        let format = firesteel_io::format_name(source.format);
        Err(Error::not_implemented(format!("Adding a column with a DEFAULT to {format} files")))
    }

    pub(super) fn alter_column(
        self: &Arc<Self>,
        table: &mut Table,
        name: &[Name],
        change: &ColumnChange,
    ) -> Result<()> {
        let found = name.first().and_then(|name| self.position_named(&table.schema, name));
        let position = found.ok_or_else(|| no_such_column(&quoted(name), &table.schema))?;
        if name.len() > 1 {
            return Err(unsupported(&table.name, "ALTER COLUMN with qualified column"));
        }
        if position >= table.data_columns().len() {
            return Err(CANNOT_ALTER_PARTITION_COLUMN
                .error(format!("The partition column {} cannot be altered.", quoted(name)))
                .with("tableName", &table.name)
                .with("columnName", quoted(name)));
        }
        let column = &mut Arc::make_mut(&mut table.schema)[position];
        match change {
            ColumnChange::Comment(comment) => metadata::set(column, COMMENT, Some(comment)),
            ColumnChange::Default(text) => {
                metadata::set(column, CURRENT_DEFAULT, text.as_deref());
                self.default_as_literal(column)?;
            }
            ColumnChange::Type(new) => {
                let (old, new) = (metadata::declared_type(column), metadata::declared_type(new));
                if old != new {
                    return Err(NOT_SUPPORTED_CHANGE_COLUMN
                        .error(format!(
                            "The column {} cannot change from {old} to {new}.",
                            quoted(name)
                        ))
                        .with("table", &table.name)
                        .with("originName", quoted(name))
                        .with("originType", format!("\"{}\"", old.to_uppercase()))
                        .with("newName", quoted(name))
                        .with("newType", format!("\"{}\"", new.to_uppercase())));
                }
            }
        }
        Ok(())
    }
}
