//! DESCRIBE of a table, a column, a query or a database.

use std::sync::Arc;

use firesteel_plan::inspection::Describe;
use firesteel_plan::metadata::{self, COMMENT, CURRENT_DEFAULT, declared_type};
use firesteel_plan::tables::PartitionSpec;
use firesteel_plan::unresolved::Name;
use firesteel_types::{Condition, DataType, Error, Field, Result, Value};

use super::super::partitions::not_found;
use super::details::{Details, location};
use super::statistics::COLUMN_STATISTICS;
use super::{TableEntry, condition, json, redacted, text_column};
use crate::catalog::model::{CATALOG, Partition, Table, TableKind};
use crate::catalog::quoted;
use crate::{Bindings, Frame, Session};

const COLUMN_NOT_FOUND: Condition = condition("COLUMN_NOT_FOUND", "42703");
const FORBIDDEN_OPERATION: Condition = condition("FORBIDDEN_OPERATION", "42809");
const NESTED_COLUMN: Condition = condition("_LEGACY_ERROR_TEMP_1060", "42000");
const NOT_PARTITIONED: Condition = condition("_LEGACY_ERROR_TEMP_1251", "42000");

/// The rows of `col_name`, `data_type` and `comment`.
#[derive(Default)]
struct Description(Vec<[Value; 3]>);

impl Description {
    fn text(&mut self, cells: [&str; 3]) {
        self.0.push(cells.map(Value::string));
    }

    fn column(&mut self, name: &str, type_name: &str, remark: Option<String>) {
        let remark = remark.as_deref().map_or(Value::Null, Value::string);
        self.0.push([Value::string(name), Value::string(type_name), remark]);
    }

    fn columns<'a>(&mut self, fields: impl IntoIterator<Item = &'a Field>) {
        for field in fields {
            self.column(&field.name, &declared_type(field), metadata::get(field, COMMENT));
        }
    }

    fn key_columns(&mut self, title: &str, fields: &[Field]) {
        if !fields.is_empty() {
            self.text([title, "", ""]);
            self.text(["# col_name", "data_type", "comment"]);
            self.columns(fields);
        }
    }

    fn section(&mut self, title: &str, fill: impl FnOnce(&mut Details)) {
        let mut details = Details::default();
        fill(&mut details);
        self.text(["", "", ""]);
        self.text([title, "", ""]);
        details.0.iter().for_each(|detail| self.text([detail.label, &detail.text, ""]));
    }

    fn frame(self, session: &Arc<Session>) -> Frame {
        let columns = [("col_name", false), ("data_type", false), ("comment", true)];
        session.report(columns.map(|(name, nullable)| text_column(name, nullable)), self.0)
    }
}

impl Session {
    pub(super) fn describe(self: &Arc<Self>, what: Describe, bindings: &Bindings) -> Result<Frame> {
        match what {
            Describe::Table { name, extended, partition, json } => {
                let entry = self.entry(&name)?;
                let partition = self.described_partition(&entry, &partition)?;
                Ok(match json {
                    true => self.column_report("json_metadata", [self.as_json(&entry, partition)]),
                    false => self.as_rows(&entry, partition, extended).frame(self),
                })
            }
            Describe::Column { table, column, extended } => {
                self.describe_column(&self.entry(&table)?.table, &column, extended)
            }
            Describe::Query(query) => {
                let mut rows = Description::default();
                for field in self.analyze(query, bindings)?.resolved()?.schema().iter() {
                    let type_name = field.data_type.to_string();
                    rows.column(&field.name, &type_name, metadata::get(field, COMMENT));
                }
                Ok(rows.frame(self))
            }
            Describe::Database { name, extended } => self.describe_database(&name, extended),
            Describe::Function { name, extended } => {
                Ok(self.column_report("function_desc", self.describe_function(&name, extended)?))
            }
        }
    }

    fn described_partition(
        self: &Arc<Self>,
        entry: &TableEntry,
        wanted: &PartitionSpec,
    ) -> Result<Option<Partition>> {
        if wanted.is_empty() {
            return Ok(None);
        }
        let name = quoted(&[entry.name().into()]);
        if entry.is_view() {
            return Err(FORBIDDEN_OPERATION
                .error(format!("{name} is a view, and has no partition to describe."))
                .with("statement", "DESC PARTITION")
                .with("objectType", if entry.is_temporary { "TEMPORARY VIEW" } else { "VIEW" })
                .with("objectName", name));
        }
        self.named_partition(&entry.table, wanted).map(Some)
    }

    pub(super) fn named_partition(
        self: &Arc<Self>,
        table: &Table,
        spec: &PartitionSpec,
    ) -> Result<Partition> {
        if table.files()?.partition_columns.is_empty() {
            let error = NOT_PARTITIONED.error(format!("{} is not partitioned.", table.name));
            return Err(error.with("action", "PARTITION").with("tableName", &table.name.name));
        }
        let (selector, _) = self.whole_partition(table, spec, None)?;
        let found = self.matching(table, self.partitions(table)?, &selector)?.pop();
        found.ok_or_else(|| not_found(table, &selector))
    }

    fn as_rows(
        &self,
        entry: &TableEntry,
        partition: Option<Partition>,
        extended: bool,
    ) -> Description {
        let (table, mut rows) = (&entry.table, Description::default());
        rows.columns(table.schema.iter());
        if entry.is_temporary {
            return rows;
        }
        rows.key_columns("# Partition Information", table.partition_columns());
        rows.key_columns("# Clustering Information", &clustering_fields(table));
        match partition.zip(table.storage()) {
            _ if !extended => {}
            Some((partition, storage)) => {
                rows.section("# Detailed Partition Information", |details| {
                    details.add("Database", entry.database());
                    details.add("Table", entry.name());
                    details.partition(table, &partition);
                });
                rows.section("# Storage Information", |details| {
                    details.buckets(storage);
                    details.storage(storage, &storage.location);
                });
            }
            None => rows.section("# Detailed Table Information", |details| {
                details.name(entry);
                details.table(entry, self.store().is_lasting());
            }),
        }
        let default = |field| Some((field, metadata::get(field, CURRENT_DEFAULT)?));
        let defaults = Vec::from_iter(table.schema.iter().filter_map(default));
        if !defaults.is_empty() {
            rows.section("# Column Default Values", |_| {});
        }
        for (field, default) in defaults {
            rows.column(&field.name, &declared_type(field), Some(default));
        }
        rows
    }

    fn as_json(&self, entry: &TableEntry, partition: Option<Partition>) -> String {
        let (table, mut details) = (&entry.table, Details::default());
        let (catalog, database) = match entry.database() {
            "" => ("system", "session"),
            database => (CATALOG, database),
        };
        if let Some(storage) = table.storage() {
            let paths = Vec::from_iter(storage.clustering_columns.iter().map(|own| own.join(".")));
            if !paths.is_empty() {
                details.names("Clustering Columns", &paths);
            }
            match &partition {
                Some(partition) => details.partition(table, partition),
                None => {
                    details.buckets(storage);
                    details.storage(storage, &storage.location);
                }
            }
        }
        details.table(entry, self.store().is_lasting());
        details.partition_columns(table);
        if let TableKind::View(view) = &table.kind {
            details.properties("View Creation Spark Configuration", &view.settings);
        }
        details.add("Collation", "UTF8_BINARY");
        let mut members = vec![
            ("table_name".to_owned(), json::string(entry.name())),
            ("catalog_name".into(), json::string(catalog)),
            ("namespace".into(), json::array([json::string(database)])),
            ("schema_name".into(), json::string(database)),
            ("columns".into(), json::columns(&table.schema)),
        ];
        for detail in details.0 {
            let key = detail.label.to_lowercase().replace(' ', "_");
            if members.iter().all(|(known, _)| *known != key) {
                members.push((key, detail.json));
            }
        }
        json::object(members)
    }

    pub(super) fn column_of<'a>(&self, table: &'a Table, name: &Name) -> Result<&'a Field> {
        let settings = self.settings();
        let found = table.schema.iter().find(|field| settings.same_name(&field.name, name));
        found.ok_or_else(|| column_not_found(std::slice::from_ref(name)))
    }

    fn describe_column(
        self: &Arc<Self>,
        table: &Table,
        path: &[Name],
        extended: bool,
    ) -> Result<Frame> {
        let full_name = [CATALOG, &table.name.database, &table.name.name];
        let is_qualifier = |length: &usize| {
            let parts = full_name[3 - length..].iter().zip(path);
            *length < path.len()
                && parts.into_iter().all(|(own, part)| part.eq_ignore_ascii_case(own))
        };
        let (first, nested) = (path[(1..=3).rfind(is_qualifier).unwrap_or(0)..].split_first())
            .ok_or_else(|| column_not_found(path))?;
        let field = self.column_of(table, first).map_err(|_| column_not_found(path))?;
        if !nested.is_empty() {
            let error = NESTED_COLUMN.error("A field inside a column cannot be described.");
            return Err(error.with("command", "DESC TABLE COLUMN").with("column", path.join(".")));
        }
        let mut rows = vec![
            ("col_name", Some(first.to_string())),
            ("data_type", Some(declared_type(field))),
            ("comment", metadata::get(field, COMMENT)),
        ];
        if extended {
            let known = table.statistics.as_ref().and_then(|own| own.columns.get(&*field.name));
            let keys = COLUMN_STATISTICS.into_iter().chain(["histogram"]);
            rows.extend(keys.map(|key| (key, known.and_then(|own| own.get(key).cloned()))));
        }
        let rows = rows.iter().map(|(key, value)| [*key, value.as_deref().unwrap_or("NULL")]);
        Ok(self.text_report(["info_name", "info_value"], rows))
    }

    fn describe_database(self: &Arc<Self>, name: &[Name], extended: bool) -> Result<Frame> {
        let database = self.database(name)?;
        let mut rows = vec![
            ("Catalog Name", CATALOG.into()),
            ("Namespace Name", database.name),
            ("Comment", database.comment),
            ("Location", location(&database.location)),
            ("Owner", database.owner),
        ];
        if extended {
            let pair =
                |(key, value): (&String, &String)| format!("({key},{})", redacted(key, value));
            let pairs = Vec::from_iter(database.properties.iter().map(pair)).join(", ");
            rows.push(("Properties", if pairs.is_empty() { pairs } else { format!("({pairs})") }));
        }
        let rows = rows.iter().map(|(key, value)| [Value::string(key), Value::string(value)]);
        Ok(self.report([text_column("info_name", false), text_column("info_value", true)], rows))
    }
}

fn column_not_found(path: &[Name]) -> Error {
    COLUMN_NOT_FOUND
        .error(format!("The column {} cannot be found.", quoted(path)))
        .with("colName", quoted(path))
        .with("caseSensitiveConfig", "\"spark.sql.caseSensitive\"")
}

/// Each under its dotted path.
fn clustering_fields(table: &Table) -> Vec<Field> {
    let find = |path: &Vec<String>| {
        let row = Field::new("", DataType::Struct(table.schema.clone()), false);
        let field = path.iter().try_fold(&row, |parent, name| {
            let DataType::Struct(fields) = &parent.data_type else { return None };
            fields.iter().find(|field| field.name.eq_ignore_ascii_case(name))
        })?;
        Some(Field { name: path.join(".").into(), ..field.clone() })
    };
    table.storage().iter().flat_map(|own| &own.clustering_columns).filter_map(find).collect()
}
