//! What `spark.catalog` holds. Each method builds the command that SQL would, or lists records.

use std::sync::Arc;

use firesteel_plan::inspection::{Analysis, Inspection, Listing};
use firesteel_plan::tables::{Properties, TableChange, TableCommand, TableDefinition, TableModel};
use firesteel_plan::unresolved::Name;
use firesteel_session::{Bindings, Database, FunctionEntry, Session, TableEntry};
use firesteel_sql::parse_table_name;
use firesteel_types::{DataType, Result};
use pyo3::prelude::*;

use crate::cache::{Level, storage_level};
use crate::errors::{engine, guard};
use crate::interchange::type_from_python;
use crate::session::{PySession, scope};
use crate::watch::{engine_detached, engine_job};

/// The fields of the named tuples in `firesteel.sql.catalog` that the engine knows.
type DatabaseRow = (String, String, String);
type TableRow = (String, String, Option<String>, &'static str, bool);
type ColumnRow = (String, Option<String>, String, bool, bool, bool, bool);
type FunctionRow = (String, Option<String>, &'static str);

#[pyclass(name = "Catalog", module = "firesteel._native", frozen)]
pub struct PyCatalog(Arc<Session>);

fn database_row(database: Database) -> DatabaseRow {
    (database.name, database.comment, format!("file:{}", database.location.display()))
}

fn table_row(table: TableEntry) -> TableRow {
    let comment = table.comment().map(String::from);
    (table.name().into(), table.database().into(), comment, table.kind(), table.is_temporary)
}

fn function_row(function: FunctionEntry) -> FunctionRow {
    let description = function.description();
    (function.name, function.database, description)
}

/// With a separate `database`, neither name is parsed.
fn name_in(name: &str, database: Option<&str>) -> Result<Vec<Name>> {
    database
        .map_or_else(|| parse_table_name(name), |database| Ok(vec![database.into(), name.into()]))
}

fn listing(database: Option<&str>, pattern: Option<String>) -> Result<Listing> {
    Ok(Listing { database: database.map(parse_table_name).transpose()?, pattern })
}

impl PyCatalog {
    /// The store may be in use by a thread that needs the interpreter, so this lets go of that.
    fn named<T: Send>(
        &self,
        py: Python<'_>,
        name: &str,
        work: impl FnOnce(&Arc<Session>, &[Name]) -> Result<T> + Send,
    ) -> PyResult<T> {
        engine_detached(py, || work(&self.0, &parse_table_name(name)?))
    }

    fn run(
        &self,
        py: Python<'_>,
        name: &str,
        command: impl FnOnce(Vec<Name>) -> TableCommand + Send,
    ) -> PyResult<()> {
        engine_job(py, self.0.id, || {
            let command = command(parse_table_name(name)?);
            self.0.run_table_command(command, &Bindings::default())
        })
    }
}

#[pymethods]
impl PyCatalog {
    #[new]
    fn new(session: &PySession) -> Self {
        Self(session.0.clone())
    }

    fn catalogs(&self, pattern: Option<&str>) -> Vec<&'static str> {
        self.0.catalogs(pattern)
    }

    fn use_catalog(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.run(py, name, |name| TableCommand::SetCatalog(name.join(".").into()))
    }

    fn current_database(&self) -> String {
        self.0.current_database()
    }

    fn use_database(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.run(py, name, TableCommand::Use)
    }

    fn databases(&self, py: Python<'_>, pattern: Option<&str>) -> PyResult<Vec<DatabaseRow>> {
        engine_detached(py, || {
            Ok(self.0.databases(pattern)?.into_iter().map(database_row).collect())
        })
    }

    fn database(&self, py: Python<'_>, name: &str) -> PyResult<DatabaseRow> {
        self.named(py, name, |session, name| session.database(name).map(database_row))
    }

    fn has_database(&self, py: Python<'_>, name: &str) -> PyResult<bool> {
        self.named(py, name, |session, name| session.has_database(name))
    }

    fn create_database(
        &self,
        py: Python<'_>,
        name: &str,
        if_not_exists: bool,
        mut properties: Properties,
    ) -> PyResult<()> {
        let (comment, location) = (None, properties.remove("location"));
        self.run(py, name, |name| TableCommand::CreateDatabase {
            name,
            if_not_exists,
            comment,
            location,
            properties,
        })
    }

    fn drop_database(
        &self,
        py: Python<'_>,
        name: &str,
        if_exists: bool,
        cascade: bool,
    ) -> PyResult<()> {
        self.run(py, name, |name| TableCommand::DropDatabase { name, if_exists, cascade })
    }

    fn tables(
        &self,
        py: Python<'_>,
        database: Option<&str>,
        pattern: Option<String>,
    ) -> PyResult<Vec<TableRow>> {
        engine_detached(py, || {
            Ok(self.0.entries(&listing(database, pattern)?)?.into_iter().map(table_row).collect())
        })
    }

    fn table(&self, py: Python<'_>, name: &str) -> PyResult<TableRow> {
        self.named(py, name, |session, name| session.entry(name).map(table_row))
    }

    fn has_table(&self, py: Python<'_>, name: &str, database: Option<&str>) -> PyResult<bool> {
        engine_detached(py, || Ok(self.0.find_entry(&name_in(name, database)?)?.is_some()))
    }

    fn columns(
        &self,
        py: Python<'_>,
        name: &str,
        database: Option<&str>,
    ) -> PyResult<Vec<ColumnRow>> {
        let table = engine_detached(py, || self.0.entry(&name_in(name, database)?))?;
        let rows = table.columns().into_iter().map(|own| {
            let name = own.name.to_string();
            (
                name,
                own.comment,
                own.type_name,
                own.nullable,
                own.is_partition,
                own.is_bucket,
                own.is_cluster,
            )
        });
        Ok(rows.collect())
    }

    fn partitions(&self, py: Python<'_>, name: &str) -> PyResult<Vec<String>> {
        self.named(py, name, |session, name| session.partition_names(name, &Vec::new()))
    }

    fn properties(&self, py: Python<'_>, name: &str) -> PyResult<Properties> {
        self.named(py, name, |session, name| session.table_properties(name))
    }

    fn create_statement(&self, py: Python<'_>, name: &str, as_serde: bool) -> PyResult<String> {
        self.named(py, name, |session, name| session.create_statement(name, as_serde))
    }

    fn create_table(
        &self,
        py: Python<'_>,
        name: &str,
        provider: String,
        schema: Option<Bound<'_, PyAny>>,
        comment: Option<String>,
        mut options: Properties,
    ) -> PyResult<()> {
        let columns = match guard(|| schema.as_ref().map(type_from_python).transpose())? {
            Some(DataType::Struct(fields)) => fields.to_vec(),
            _ => Vec::new(),
        };
        let (provider, location) = (Some(provider), options.remove("path"));
        let definition =
            TableDefinition { columns, provider, options, location, comment, ..Default::default() };
        self.run(py, name, |name| TableCommand::CreateTable {
            definition: TableDefinition { name, ..definition },
            if_not_exists: false,
            model: TableModel::Columns,
        })
    }

    fn drop_table(&self, py: Python<'_>, name: &str, if_exists: bool) -> PyResult<()> {
        self.run(py, name, |name| TableCommand::DropTable { name, if_exists })
    }

    fn truncate(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.run(py, name, |name| TableCommand::AlterTable(name, TableChange::Truncate(Vec::new())))
    }

    fn recover_partitions(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        let repair = TableChange::Repair { add: true, drop: false };
        self.run(py, name, |name| TableCommand::AlterTable(name, repair))
    }

    fn analyze(&self, py: Python<'_>, name: &str, no_scan: bool) -> PyResult<()> {
        let (partition, depth) =
            (Vec::new(), if no_scan { Analysis::Size } else { Analysis::Rows });
        engine_job(py, self.0.id, || {
            let command = Inspection::Analyze { name: parse_table_name(name)?, partition, depth };
            self.0.inspect(command, &Bindings::default()).map(drop)
        })
    }

    fn drop_view(&self, py: Python<'_>, name: &str, if_exists: bool) -> PyResult<()> {
        self.named(py, name, |session, name| session.drop_any_view(name, if_exists))
    }

    fn drop_temporary_view(&self, py: Python<'_>, name: &str, is_global: bool) -> PyResult<bool> {
        engine_detached(py, || Ok(self.0.drop_view(scope(is_global), name)))
    }

    fn functions(
        &self,
        py: Python<'_>,
        database: Option<&str>,
        pattern: Option<String>,
    ) -> PyResult<Vec<FunctionRow>> {
        engine_detached(py, || {
            Ok(self
                .0
                .functions(&listing(database, pattern)?)?
                .into_iter()
                .map(function_row)
                .collect())
        })
    }

    fn function(&self, py: Python<'_>, name: &str) -> PyResult<FunctionRow> {
        self.named(py, name, |session, name| session.function(name).map(function_row))
    }

    fn has_function(&self, py: Python<'_>, name: &str, database: Option<&str>) -> PyResult<bool> {
        engine_detached(py, || Ok(self.0.find_function(&name_in(name, database)?)?.is_some()))
    }

    fn is_cached(&self, py: Python<'_>, name: &str) -> PyResult<bool> {
        self.named(py, name, |session, name| session.is_cached(name))
    }

    fn cache(&self, py: Python<'_>, name: &str, level: Option<Level>) -> PyResult<()> {
        self.named(py, name, |session, name| {
            session.cache_table(name, level.map(storage_level)).map(drop)
        })
    }

    fn uncache(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.named(py, name, |session, name| session.uncache_table(name))
    }

    fn clear_cache(&self) {
        self.0.clear_cache();
    }

    fn refresh_table(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.run(py, name, TableCommand::RefreshTable)
    }

    fn refresh_path(&self, path: &str) -> PyResult<()> {
        engine(|| self.0.refresh_path(path))
    }
}
