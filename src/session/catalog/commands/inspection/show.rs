//! SHOW, and SET without a key.

use std::sync::Arc;

use firesteel_plan::inspection::{Listing, Show};
use firesteel_plan::tables::PartitionSpec;
use firesteel_plan::unresolved::{Expression, Name, Relation, Syntax};
use firesteel_types::{Condition, DataType, Field, Result, Value};

use super::details::{Details, properties, schema_tree};
use super::{TableEntry, choices, condition, json, redacted, text_column};
use crate::catalog::model::{CATALOG, Properties};
use crate::catalog::names::expected_table;
use crate::catalog::quoted;
use crate::{Frame, Session};

const CONFLICTING_DATABASES: Condition = condition("SHOW_COLUMNS_WITH_CONFLICT_NAMESPACE", "42K05");
const NOT_PARTITIONED: Condition =
    condition("INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY", "42601");

impl Session {
    pub(super) fn show(self: &Arc<Self>, show: Show) -> Result<Frame> {
        Ok(match show {
            Show::Catalogs(pattern) => {
                self.column_report("catalog", self.catalogs(pattern.as_deref()))
            }
            Show::Collations(pattern) => self.show_collations(pattern.as_deref())?,
            Show::Current => {
                self.text_report(["catalog", "namespace"], [[CATALOG, &self.current_database()]])
            }
            Show::Databases(Listing { database, pattern }) => {
                let mut found = self.databases(pattern.as_deref())?;
                if let Some(parent) =
                    database.filter(|own| !own.join(".").eq_ignore_ascii_case(CATALOG))
                {
                    self.database(&parent)?;
                    found.clear();
                }
                self.column_report("namespace", found.iter().map(|database| &database.name))
            }
            Show::Tables { listing, extended, json: true, .. } => {
                let tables =
                    self.entries(&listing)?.into_iter().map(|own| table_json(&own, extended));
                self.column_report(
                    "json_metadata",
                    [json::object([("tables", json::array(tables))])],
                )
            }
            Show::Tables { listing, extended: true, partition, .. } => {
                self.show_extended(listing, &partition)?
            }
            Show::Tables { listing, .. } => {
                let entries = self.entries(&listing)?;
                self.report(
                    entry_columns("tableName"),
                    entries.iter().map(|own| self.entry_row(own)),
                )
            }
            Show::Views(listing) => {
                let views = self.entries(&listing)?.into_iter().filter(TableEntry::is_view);
                self.report(entry_columns("viewName"), views.map(|own| self.entry_row(&own)))
            }
            Show::Functions { listing, system, user } => {
                let mut functions = self.functions(&listing)?;
                functions.retain(|own| if own.is_built_in { system } else { user });
                self.column_report("function", functions.iter().map(|own| own.full_name()))
            }
            Show::Columns { table, database } => {
                let entry = self.entry(&self.name_in(table, database)?)?;
                self.column_report("col_name", entry.table.schema.iter().map(|field| &field.name))
            }
            Show::Partitions { table, partition, json } => {
                let names = self.partition_names(&table, &partition)?;
                if !json {
                    return Ok(self.column_report("partition", names));
                }
                let partitions = json::array(names.iter().map(|name| {
                    let pairs = name.split('/').filter_map(|folder| folder.split_once('='));
                    json::object(pairs.map(|(key, value)| (key, json::string(value))))
                }));
                self.column_report("json_metadata", [json::object([("partitions", partitions)])])
            }
            Show::Properties { table, key } => {
                let (entry, mut shown) = (self.entry(&table)?, self.table_properties(&table)?);
                if let Some(key) = key.filter(|_| !entry.is_temporary) {
                    let name = format!("{CATALOG}.{}.{}", entry.database(), entry.name());
                    let absent = || format!("Table {name} does not have property: {key}");
                    let value = shown.remove(&key).unwrap_or_else(absent);
                    shown = Properties::from([(key, value)]);
                }
                self.text_report(["key", "value"], shown.into_iter().map(<[String; 2]>::from))
            }
            Show::CreateTable { table, as_serde } => {
                self.column_report("createtab_stmt", [self.create_statement(&table, as_serde)?])
            }
            Show::Settings { verbose } => self.show_settings(verbose)?,
        })
    }

    pub(super) fn column_report(
        self: &Arc<Self>,
        name: &str,
        cells: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Frame {
        self.text_report([name], cells.into_iter().map(|cell| [cell]))
    }

    fn entry_row(&self, entry: &TableEntry) -> [Value; 3] {
        let name =
            if entry.is_temporary { self.view_key(entry.name()) } else { entry.name().into() };
        [Value::string(entry.database()), Value::string(&name), Value::Boolean(entry.is_temporary)]
    }

    fn show_extended(
        self: &Arc<Self>,
        listing: Listing,
        partition: &PartitionSpec,
    ) -> Result<Frame> {
        let row = |entry: &TableEntry, information: String| {
            let [database, name, is_temporary] = self.entry_row(entry);
            [database, name, is_temporary, Value::string(&information)]
        };
        let whole = |entry: &TableEntry| {
            let mut details = Details::default();
            details.name(entry);
            details.table(entry, self.store().is_lasting());
            details.partition_columns(&entry.table);
            row(entry, format!("{}Schema: {}\n", details.lines(), schema_tree(&entry.table.schema)))
        };
        let rows = if partition.is_empty() {
            self.entries(&listing)?.iter().map(whole).collect()
        } else {
            let mut name = listing.database.unwrap_or_default();
            name.extend(listing.pattern.map(Name::from));
            let (entry, mut details) = (self.entry(&name)?, Details::default());
            details.partition(&entry.table, &self.named_partition(&entry.table, partition)?);
            vec![row(&entry, details.lines())]
        };
        let [database, name, is_temporary] = entry_columns("tableName");
        Ok(self.report([database, name, is_temporary, text_column("information", false)], rows))
    }

    fn name_in(&self, table: Vec<Name>, database: Option<Vec<Name>>) -> Result<Vec<Name>> {
        let Some(database) = database else { return Ok(table) };
        let Some((_, own @ [_, ..])) = table.split_last() else {
            return Ok([database, table].concat());
        };
        if self.database_name(own)? == self.database_name(&database)? {
            return Ok(table);
        }
        let (database, own) = (quoted(&database), quoted(own));
        Err(CONFLICTING_DATABASES
            .error(format!("SHOW COLUMNS names two databases: {database} and {own}."))
            .with("namespaceA", database)
            .with("namespaceB", own))
    }

    /// The sorted names of the partitions that have the values in `wanted`.
    pub fn partition_names(
        self: &Arc<Self>,
        name: &[Name],
        wanted: &PartitionSpec,
    ) -> Result<Vec<String>> {
        let entry = self.entry(name)?;
        let table = &entry.table;
        if entry.is_view() {
            let name = if entry.is_temporary { quoted(name) } else { table.name.to_string() };
            return Err(expected_table(name).with("operation", "SHOW PARTITIONS"));
        }
        if table.partition_columns().is_empty() {
            let message = format!("The table {} is not partitioned.", table.name);
            return Err(NOT_PARTITIONED.error(message).with("name", &table.name));
        }
        let found =
            self.matching(table, self.partitions(table)?, &self.spec_values(table, wanted)?)?;
        let mut names = Vec::from_iter(found.iter().map(|own| table.partition_name(&own.values)));
        names.sort();
        Ok(names)
    }

    /// With the table's options, under `option.`, and with credentials hidden.
    pub fn table_properties(&self, name: &[Name]) -> Result<Properties> {
        let table = self.entry(name)?.table;
        let options = table.storage().into_iter().flat_map(|storage| &storage.options);
        let options = options.map(|(key, value)| (format!("option.{key}"), value.clone()));
        let hide = |(key, value): (String, String)| {
            let value = redacted(&key, &value).to_owned();
            (key, value)
        };
        Ok(properties(&table).into_iter().chain(options).map(hide).collect())
    }

    fn show_collations(self: &Arc<Self>, pattern: Option<&str>) -> Result<Frame> {
        let choices = choices(pattern.unwrap_or("*"));
        let any = Vec::from_iter(choices.iter().map(|own| own.as_str()).chain(["^$"])).join("|");
        let any = Expression::literal(Value::string(&any), DataType::String);
        let condition =
            Expression::call("rlike", vec![Syntax::Name(vec!["NAME".into()]).into(), any]);
        let (names, columns) = (vec!["CATALOG".into(), "SCHEMA".into()], Vec::new());
        self.table_function("collations", Vec::new())?
            .then(|input| Relation::Filter { input, condition })?
            .then(|input| Relation::DropColumns { input, names, columns })
    }

    fn show_settings(self: &Arc<Self>, verbose: bool) -> Result<Frame> {
        let configuration = self.configuration().clone();
        if !verbose {
            let set = configuration.all().iter().map(|(key, value)| [key, redacted(key, value)]);
            return Ok(self.text_report(["key", "value"], set));
        }
        let known = configuration.known()?;
        let rows = known.iter().map(|(key, value)| [key, redacted(key, value), "", ""]);
        Ok(self.text_report(["key", "value", "meaning", "Since version"], rows))
    }
}

fn entry_columns(name: &str) -> [Field; 3] {
    let is_temporary = Field::new("isTemporary", DataType::Boolean, false);
    [text_column("namespace", false), text_column(name, false), is_temporary]
}

fn table_json(entry: &TableEntry, extended: bool) -> String {
    let namespace = Some(entry.database()).filter(|database| !database.is_empty());
    let catalog = if entry.is_temporary { "system" } else { CATALOG };
    let members = [
        Some(("name", json::string(entry.name()))),
        extended.then(|| ("catalog", json::string(catalog))),
        Some(("namespace", json::array(namespace.map(json::string)))),
        extended.then(|| ("type", json::string(entry.kind()))),
        Some(("isTemporary", entry.is_temporary.to_string())),
    ];
    json::object(members.into_iter().flatten())
}
