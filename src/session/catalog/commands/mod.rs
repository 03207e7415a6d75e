//! Runs the statements that change databases and tables.

mod alter;
mod columns;
mod conditions;
mod create;
mod databases;
mod defaults;
mod definition;
mod drop;
mod file_views;
mod insert;
mod inspection;
mod load;
mod partitions;
mod views;
mod write;
mod writer;

use std::path::Path;
use std::sync::Arc;

use firesteel_io::SaveMode;
use firesteel_plan::tables::{TableCommand, TableModel};
use firesteel_plan::unresolved::{Expression, Name, Relation, Syntax};
use firesteel_types::{Error, Result, Value};

use self::conditions::{HOLDS_WAREHOUSE, unsupported};
pub use self::inspection::{ColumnEntry, FunctionEntry, TableEntry};
pub(crate) use self::inspection::{redacted, text_column};
use super::model::{CATALOG, Table};
use super::names::expected_table;
use super::{Bindings, quoted};
use crate::Session;

impl Session {
    pub fn run_table_command(
        self: &Arc<Self>,
        mut command: TableCommand,
        bindings: &Bindings,
    ) -> Result<()> {
        for (_, value) in command.partition_specs().into_iter().flatten() {
            if let Some(Syntax::Parameter(name)) = value.as_ref().map(|value| &*value.syntax)
                && let Some((_, bound)) = bindings.parameters.iter().find(|(own, _)| own == name)
            {
                *value = Some(bound.clone());
            }
        }
        match command {
            TableCommand::CreateDatabase { name, if_not_exists, comment, location, properties } => {
                self.create_database(&name, if_not_exists, comment, location, properties)
            }
            TableCommand::AlterDatabase(name, change) => self.alter_database(&name, change),
            TableCommand::DropDatabase { name, if_exists, cascade } => {
                self.drop_database(&name, if_exists, cascade)
            }
            TableCommand::Use(name) if is_catalog(&name) => Ok(()),
            TableCommand::Use(name) => self.use_database(&name),
            TableCommand::SetCatalog(name) if is_catalog(std::slice::from_ref(&name)) => Ok(()),
            TableCommand::SetCatalog(name) => Err(conditions::CATALOG_NOT_FOUND
                .error(format!("There is no catalog `{name}`, only {CATALOG}."))
                .with("catalogName", format!("`{name}`"))),
            TableCommand::CreateTable { definition, if_not_exists, model } => {
                let mode = if if_not_exists { SaveMode::Ignore } else { SaveMode::ErrorIfExists };
                match model {
                    TableModel::Columns => self.create_table(definition, mode),
                    TableModel::Like(source) => {
                        self.create_table(self.like(definition, &source)?, mode)
                    }
                    TableModel::Query(query) => {
                        self.analyze(query, bindings)?.create_table(definition, mode)
                    }
                }
            }
            TableCommand::CreateFileView { definition, replace } => {
                self.create_file_view(definition, replace)
            }
            TableCommand::Insert(inserts) => self.insert_all(inserts, bindings),
            TableCommand::Load { path, local, insertion } => self.load(&path, local, &insertion),
            TableCommand::AlterTable(name, change) => self.alter_table(&name, change),
            TableCommand::DropTable { name, if_exists } => self.drop_table(&name, if_exists),
            TableCommand::RefreshTable(name) => self.refresh_named(name),
            TableCommand::RefreshPath(path) => self.refresh_path(&path),
            TableCommand::Unsupported { table, operation } => {
                Err(unsupported(&self.object_name(&table)?, &operation))
            }
        }
    }

    fn refresh_named(self: &Arc<Self>, name: Vec<Name>) -> Result<()> {
        let frame = self.named_frame(&name)?;
        self.application.cache.renew(&frame.analyzed().plan);
        Ok(())
    }

    /// The table of this name, which must not be a view.
    fn table_to_change(&self, name: &[Name]) -> Result<Table> {
        if self.view(name).is_some() {
            return Err(expected_table(quoted(name)));
        }
        let table = self.stored_table(name)?;
        table.files()?;
        Ok(table)
    }

    /// Refuses to let a statement delete or replace what cannot be one table's own.
    fn check_deletable(&self, folder: &Path) -> Result<()> {
        firesteel_io::check_removable(folder)?;
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        if !real(self.store().warehouse()).starts_with(real(folder)) {
            return Ok(());
        }
        let path = folder.display();
        let message = format!("Refusing to replace or remove {path}, which holds the warehouse.");
        Err(HOLDS_WAREHOUSE.error(message).with("path", path))
    }

    /// The value of an expression that reads nothing.
    fn evaluate(self: &Arc<Self>, expression: Expression) -> Result<Value> {
        let query = Relation::Project { input: Relation::OneRow.into(), items: vec![expression] };
        let frame = self.analyze(query, &Bindings::default())?;
        let batches = frame.collect()?;
        let row = batches.iter().find(|batch| batch.rows > 0);
        let value = row.map(|row| row.columns[0].value(0, frame.output()[0].data_type()));
        value.ok_or_else(|| Error::internal("A constant gave no row."))
    }
}

fn is_catalog(name: &[Name]) -> bool {
    matches!(name, [name] if name.eq_ignore_ascii_case(CATALOG))
}

/// A location as an absolute path. A relative one starts from `base`.
fn location_under(base: &Path, location: &str) -> Result<std::path::PathBuf> {
    let is_relative =
        !location.is_empty() && !location.starts_with('/') && !location.contains(":/");
    let joined = if is_relative { base.join(location) } else { location.into() };
    firesteel_io::files::local_path(&joined.to_string_lossy())
}
