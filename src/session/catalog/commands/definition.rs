//! Checks a table's definition, and makes the catalog's record of it.

use std::collections::HashSet;
use std::sync::Arc;

use firesteel_plan::metadata::{self, DECLARED_TYPE};
use firesteel_plan::tables::{Bucketing, TableDefinition};
use firesteel_plan::unresolved::{Expression, Name, Syntax};
use firesteel_planner::analyzer::spell;
use firesteel_types::{Condition, DataType, Error, ErrorClass, Field, Result, Value};

use super::conditions::{analysis, listed};
use super::location_under;
use crate::Session;
use crate::catalog::formats::HIVE;
use crate::catalog::model::{Buckets, ObjectName, Storage, Table, TableKind};
use crate::catalog::names::check_new_name;
use crate::catalog::quoted;
use crate::conditions::COLUMN_ALREADY_EXISTS;
use crate::configuration::DEFAULT_FORMAT;
use crate::keywords::file_format;

const MOST_BUCKETS: u32 = 100_000;

const BUCKETED_BY_PARTITION_COLUMN: Condition = analysis("_LEGACY_ERROR_TEMP_1166", "42000");
const CLUSTER_WITH_BUCKETS: Condition =
    analysis("SPECIFY_CLUSTER_BY_WITH_BUCKETING_IS_NOT_ALLOWED", "42908");
const CLUSTER_WITH_PARTITIONS: Condition =
    analysis("SPECIFY_CLUSTER_BY_WITH_PARTITIONED_BY_IS_NOT_ALLOWED", "42908");
const COLUMN_NOT_DEFINED: Condition = analysis("COLUMN_NOT_DEFINED_IN_TABLE", "42703");
const INVALID_BUCKET_COUNT: Condition = analysis("INVALID_BUCKET_COUNT", "22003");
const NO_CLUSTERING_COLUMN: Condition = analysis("_LEGACY_ERROR_TEMP_3060", "42703");
const UNSUPPORTED_TRANSFORM: Condition =
    Condition::new(ErrorClass::UnsupportedOperation, "UNSUPPORTED_PARTITION_TRANSFORM", "0A000");
const WITHOUT_HIVE_SUPPORT: Condition =
    analysis("NOT_SUPPORTED_COMMAND_WITHOUT_HIVE_SUPPORT", "0A000");

impl Session {
    /// Nothing is stored or written yet.
    pub(super) fn define(self: &Arc<Self>, mut definition: TableDefinition) -> Result<Table> {
        let name = self.object_name(&definition.name)?;
        let database = self.store().read(|records| records.existing_database(&name.database))?;
        check_new_name(&name.name)?;
        let is_external = definition.location.is_some();
        let location = definition.location.take().unwrap_or_else(|| name.name.clone());
        let mut storage =
            self.storage_at(location_under(&database.location, &location)?, &definition)?;
        let (mut keys, bucketing) = layout(&definition)?;
        if definition.columns.is_empty() {
            (definition.columns, keys) = self.inferred_columns(&storage, is_external)?;
        }
        let columns = self.checked_columns(&definition.columns)?;
        let own_names = |role, names: &[Name]| self.own_names(&name, &columns, role, names);
        storage.partition_columns = own_names("partition", &keys)?;
        if let Some(Bucketing { count, columns, sort_columns }) = bucketing {
            let (columns, sort_columns) =
                (own_names("bucket", &columns)?, own_names("sort", &sort_columns)?);
            storage.buckets = Some(Buckets { count: bucket_count(count)?, columns, sort_columns });
        }
        storage.clustering_columns = self.clustering_columns(&columns, &definition.clustering)?;
        check_layout(&storage)?;
        let keys = firesteel_io::key_columns(
            &columns.clone().into(),
            &storage.partition_columns,
            &self.settings(),
        )?;
        let order =
            (0..columns.len()).filter(|position| !keys.contains(position)).chain(keys.clone());
        let schema = order.map(|position| columns[position].clone()).collect();
        let kind =
            if is_external { TableKind::External(storage) } else { TableKind::Managed(storage) };
        let mut properties = definition.properties;
        let comment = definition.comment.or(properties.remove("comment"));
        let table = Table { comment, properties, ..Table::new(name, kind, schema) };
        self.unlisted_source(&table)?;
        Ok(table)
    }

    /// Files in the definition's format, without partitions or buckets.
    pub(super) fn storage_at(
        &self,
        location: std::path::PathBuf,
        definition: &TableDefinition,
    ) -> Result<Storage> {
        let provider = match (&definition.provider, &definition.stored_as) {
            (Some(provider), _) => provider.clone(),
            (None, Some(_)) => HIVE.into(),
            (None, None) => self.configuration().get(DEFAULT_FORMAT)?,
        };
        let options = definition.options.clone();
        let mut storage = Storage { provider, location, options, ..Storage::default() };
        if !storage.is_hive() {
            return Ok(storage);
        }
        if !self.store().is_lasting() {
            let message = "Hive's formats need `enableHiveSupport()`. Or give a format with USING.";
            return Err(WITHOUT_HIVE_SUPPORT
                .error(message)
                .with("cmd", "CREATE Hive TABLE (AS SELECT)"));
        }
        let option = storage.options.iter().find(|(key, _)| key.eq_ignore_ascii_case("fileFormat"));
        let format = definition.stored_as.as_ref().or(option.map(|(_, format)| format));
        storage.stored_as = Some(format.map_or("textfile".into(), |format| format.to_lowercase()));
        Ok(storage)
    }

    /// The columns of the files, and the names of those that folders give.
    fn inferred_columns(
        &self,
        storage: &Storage,
        has_files: bool,
    ) -> Result<(Vec<Field>, Vec<Name>)> {
        let (format, options) = storage.format()?;
        let paths = Vec::from_iter(has_files.then(|| storage.location.to_string_lossy().into()));
        let files = self.open(file_format(&format)?, &paths, None, options)?;
        let keys = files.folder_columns.iter().map(|&key| files.schema[key].name.clone());
        Ok((files.schema.to_vec(), keys.collect()))
    }

    /// As in Spark, a table of files takes nulls everywhere, whatever it declares.
    pub(super) fn checked_columns(self: &Arc<Self>, columns: &[Field]) -> Result<Vec<Field>> {
        self.check_distinct(columns.iter().map(|column| &column.name))?;
        let as_string = self.configuration().get("spark.sql.legacy.charVarcharAsString")?;
        let checked = |column: &Field| {
            let mut column = column.as_nullable();
            if as_string.eq_ignore_ascii_case("true") {
                metadata::set(&mut column, DECLARED_TYPE, None);
            }
            self.settle_default(&mut column).map(|()| column)
        };
        columns.iter().map(checked).collect()
    }

    pub(crate) fn check_distinct<'a>(
        &self,
        mut names: impl Iterator<Item = &'a Name>,
    ) -> Result<()> {
        let mut seen = HashSet::new();
        let Some(name) = names.find(|name| !seen.insert(self.view_key(name))) else {
            return Ok(());
        };
        let name = listed([name]);
        Err(COLUMN_ALREADY_EXISTS
            .error(format!("The column {name} is named twice."))
            .with("columnName", name))
    }

    pub(super) fn position_named(&self, columns: &[Field], name: &str) -> Option<usize> {
        let settings = self.settings();
        columns.iter().position(|column| settings.same_name(&column.name, name))
    }

    /// `names` as `columns` spells them.
    fn own_names(
        &self,
        table: &ObjectName,
        columns: &[Field],
        role: &str,
        names: &[Name],
    ) -> Result<Vec<String>> {
        self.check_distinct(names.iter())?;
        let own_name = |name: &Name| {
            let found = self.position_named(columns, name).ok_or_else(|| {
                let (name, known) = (listed([name]), listed(columns.iter().map(|it| &it.name)));
                COLUMN_NOT_DEFINED
                    .error(format!(
                        "The {role} column {name} is not among those of {table}: {known}."
                    ))
                    .with("colType", role)
                    .with("colName", name)
                    .with("tableName", table)
                    .with("tableCols", known)
            });
            Ok(columns[found?].name.to_string())
        };
        names.iter().map(own_name).collect()
    }

    pub(super) fn clustering_columns(
        &self,
        columns: &[Field],
        paths: &[Vec<Name>],
    ) -> Result<Vec<Vec<String>>> {
        let own_path = |path: &Vec<Name>| {
            let mut fields = columns;
            let step = |name: &Name| {
                let field = &fields[self.position_named(fields, name)?];
                fields = if let DataType::Struct(inner) = &field.data_type { inner } else { &[] };
                Some(field.name.to_string())
            };
            path.iter().map(step).collect::<Option<_>>().ok_or_else(|| {
                NO_CLUSTERING_COLUMN
                    .error(format!("There is no column {} to cluster by.", quoted(path)))
            })
        };
        paths.iter().map(own_path).collect()
    }
}

/// The partition columns and the buckets, which `bucket(4, id)` among the former also gives.
pub(super) fn layout(definition: &TableDefinition) -> Result<(Vec<Name>, Option<Bucketing>)> {
    let column = |expression: &Expression| match &*expression.syntax {
        Syntax::Name(parts) if parts.len() == 1 => Some(parts[0].clone()),
        Syntax::Attribute { attribute, .. } => Some(attribute.name().clone()),
        _ => None,
    };
    let as_buckets = |expression: &Expression| {
        let Syntax::Call { name, arguments, .. } = &*expression.syntax else { return None };
        let (count, columns) = arguments.split_first().filter(|_| &**name == "bucket")?;
        let Syntax::Literal(Value::Integer(count), _) = *count.syntax else { return None };
        let columns = columns.iter().map(column).collect::<Option<_>>()?;
        Some(Bucketing { count, columns, sort_columns: Vec::new() })
    };
    let (mut keys, mut buckets) = (Vec::new(), definition.buckets.clone());
    for expression in &definition.partitioning {
        match (column(expression), as_buckets(expression)) {
            (Some(name), _) => keys.push(name),
            (_, Some(own)) if buckets.is_none() => buckets = Some(own),
            _ => return Err(unsupported_transform(&spell(expression))),
        }
    }
    Ok((keys, buckets))
}

fn unsupported_transform(transform: &str) -> Error {
    UNSUPPORTED_TRANSFORM
        .error(format!("A table is partitioned by columns, and not by {transform}."))
        .with("transform", transform)
}

fn bucket_count(count: i64) -> Result<u32> {
    u32::try_from(count).ok().filter(|count| (1..=MOST_BUCKETS).contains(count)).ok_or_else(|| {
        INVALID_BUCKET_COUNT
            .error(format!("A table has 1 to {MOST_BUCKETS} buckets, not {count}."))
            .with("bucketingMaxBuckets", MOST_BUCKETS)
            .with("numBuckets", count)
    })
}

fn check_layout(storage: &Storage) -> Result<()> {
    let Storage { partition_columns: keys, buckets, clustering_columns, .. } = storage;
    if !clustering_columns.is_empty() && !keys.is_empty() {
        return Err(
            CLUSTER_WITH_PARTITIONS.error("Cannot have both CLUSTER BY and PARTITIONED BY.")
        );
    }
    let Some(Buckets { columns, sort_columns, .. }) = buckets else { return Ok(()) };
    if !clustering_columns.is_empty() {
        return Err(CLUSTER_WITH_BUCKETS.error("Cannot have both CLUSTER BY and buckets."));
    }
    match columns.iter().chain(sort_columns).find(|name| keys.contains(name)) {
        Some(name) => Err(BUCKETED_BY_PARTITION_COLUMN
            .error(format!("The partition column `{name}` cannot choose or sort buckets."))),
        None => Ok(()),
    }
}
