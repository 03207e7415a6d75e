//! Reads a table. Its files are listed each time that a query runs, and not when it is analyzed, so
//! a DataFrame or a view that is kept follows the table.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use firesteel_io::files::{exists, partition_values};
use firesteel_plan::logical::LogicalPlan;
use firesteel_plan::metadata::{self, DECLARED_TYPE, EXISTS_DEFAULT};
use firesteel_plan::unresolved::{Analyzed, Relation, Syntax};
use firesteel_plan::{DataFile, FileSource, Options, Provenance, Source};
use firesteel_sql::{parse_expression, parse_table_name};
use firesteel_types::{Condition, ErrorClass, Field, Result, Value};

use super::assignment::{cast, columns_of, padded};
use super::model::{ObjectName, Partition, Table};
use super::{Bindings, Lookup};
use crate::{Frame, Session};

const TABLE_CHANGED: Condition = Condition::new(
    ErrorClass::Analysis,
    "INCOMPATIBLE_TABLE_CHANGE_AFTER_ANALYSIS.COLUMNS_MISMATCH",
    "51024",
);
const TIME_TRAVEL: Condition =
    Condition::new(ErrorClass::Analysis, "UNSUPPORTED_FEATURE.TIME_TRAVEL", "0A000");

type IsNeeded<'a> = &'a dyn Fn(&[Field], &[Value]) -> bool;

pub fn table_changed(name: &ObjectName) -> firesteel_types::Error {
    TABLE_CHANGED
        .error(format!("The table {name} has changed since the query was analyzed."))
        .with("tableName", name)
}

impl Session {
    /// `spark.read.options(...).table(name)`. Options mean nothing to a view.
    pub fn read_table(self: &Arc<Self>, name: &str, options: Options) -> Result<Frame> {
        let (plain, parts) = (self.table(name)?, parse_table_name(name)?);
        if options.contains_key("versionasof") || options.contains_key("timestampasof") {
            return Err(TIME_TRAVEL
                .error("A table keeps no earlier versions.")
                .with("relationId", name));
        }
        if options.is_empty() || self.view(&parts).is_some() {
            return Ok(plain);
        }
        let Some(table) = self.find_table(&parts)?.filter(|table| table.storage().is_some()) else {
            return Ok(plain);
        };
        let input = Relation::Analyzed(self.scan_table(&table, options)?).into();
        let named = Relation::Alias { input, name: parts.last().cloned(), columns: Vec::new() };
        self.analyze(named, &Bindings::default())
    }

    pub(crate) fn scan_table(&self, table: &Table, options: Options) -> Result<Arc<Analyzed>> {
        let mut source = self.unlisted_source(table)?;
        source.provenance.options = options;
        self.application.has_read_table.store(true, Ordering::Relaxed);
        let scan = Arc::new(Analyzed::new(LogicalPlan::scan(Arc::new(Source::Files(source)))));
        let has_char = |column: &Field| {
            let declared = metadata::get(column, DECLARED_TYPE);
            declared.is_some_and(|name| name.replace("varchar(", "").contains("char("))
        };
        if !table.schema.iter().any(has_char) {
            return Ok(scan);
        }
        // Other programs' files may hold values that were never padded.
        let item = |(value, column): (_, &Field)| {
            let (name, metadata) = (column.name.clone(), column.metadata.clone());
            Ok(Syntax::Alias { input: padded(value, column)?, name, metadata }.into())
        };
        let items = columns_of(&scan).zip(&*table.schema).map(item).collect::<Result<_>>()?;
        let input = Relation::Analyzed(scan.clone()).into();
        Lookup::new(self, &Bindings::default()).analyze(&Relation::Project { input, items })
    }

    /// Also refuses columns and options that the table's format cannot have.
    pub(super) fn unlisted_source(&self, table: &Table) -> Result<FileSource> {
        let mut source = self.open_folders(table, &[])?;
        let ObjectName { database, name } = &table.name;
        let (paths, stored) = (vec![table.files()?.location.clone()], table.data_columns().len());
        source.provenance = Provenance {
            paths,
            table: Some([&**database, name].map(Into::into)),
            options: Options::new(),
        };
        source.schema = table.schema.clone();
        source.partition_columns = table.schema.len() - stored;
        source.folder_columns = (stored..table.schema.len()).collect();
        Ok(source)
    }

    fn open_folders(&self, table: &Table, folders: &[&Path]) -> Result<FileSource> {
        let (format, options) = table.files()?.format()?;
        let mut paths = Vec::new();
        for folder in folders {
            paths.extend(exists(folder)?.then(|| folder.to_string_lossy().into_owned()));
        }
        self.open(
            crate::keywords::file_format(&format)?,
            &paths,
            Some(table.data_columns().into()),
            options,
        )
    }

    /// The table with the files that it has now.
    pub(crate) fn table_source(&self, name: &ObjectName) -> Result<FileSource> {
        self.needed_files(name, &Options::new(), &|_, _| true)
    }

    /// The same, with only the partitions whose columns and values pass a test.
    pub(super) fn needed_files(
        &self,
        name: &ObjectName,
        options: &Options,
        is_needed: IsNeeded,
    ) -> Result<FileSource> {
        // No statement's commit can come between the records and the listing.
        let listed = self.store().read(|records| {
            let mut table = records.existing_table(name)?;
            if let Some(storage) = table.storage_mut() {
                storage.options.retain(|key, _| !options.contains_key(&key.to_lowercase()));
                storage.options.extend(options.clone());
            }
            let mut source = self.unlisted_source(&table)?;
            if table.partition_columns().is_empty() {
                let listed = self.open_folders(&table, &[&table.files()?.location])?;
                return Ok(FileSource { provenance: source.provenance, ..listed });
            }
            source.files = self.partition_files(&table, &records.partitions(name)?, is_needed)?;
            Ok(source)
        })?;
        let mut defaults = Vec::new();
        for column in listed.schema.iter() {
            let Some(text) = metadata::get(column, EXISTS_DEFAULT) else { continue };
            let default = cast(parse_expression(&text)?, &column.data_type);
            let value = self.constant(&default, &Bindings::default())?;
            defaults.extend(value.map(|(value, _)| (column.name.clone(), value)));
        }
        Ok(FileSource { defaults, ..listed })
    }

    fn partition_files(
        &self,
        table: &Table,
        partitions: &[Partition],
        is_needed: IsNeeded,
    ) -> Result<Vec<DataFile>> {
        let needed = partitions.iter().zip(self.typed_values(table, partitions)?);
        let needed = needed.filter(|(_, values)| is_needed(table.partition_columns(), values));
        let (locations, values): (Vec<_>, Vec<_>) =
            needed.map(|(partition, values)| (table.partition_location(partition), values)).unzip();
        let mut owners: HashMap<&Path, Vec<Vec<Value>>> = HashMap::new();
        let mut folders = Vec::new();
        for (location, values) in locations.iter().zip(values) {
            let sharing = owners.entry(location).or_default();
            folders.extend(sharing.is_empty().then_some(PathBuf::as_path(location)));
            sharing.push(values);
        }
        let mut files = Vec::new();
        for file in self.open_folders(table, &folders)?.files {
            let owners = file.path.ancestors().find_map(|folder| owners.get(folder));
            let copy =
                |values: &Vec<_>| DataFile { partition_values: values.clone(), ..file.clone() };
            files.extend(owners.into_iter().flatten().map(copy));
        }
        Ok(files)
    }

    /// Each partition's values, in their columns' types.
    pub(super) fn typed_values(
        &self,
        table: &Table,
        partitions: &[Partition],
    ) -> Result<Vec<Vec<Value>>> {
        let mut rows = vec![Vec::new(); partitions.len()];
        for (position, column) in table.partition_columns().iter().enumerate() {
            let texts =
                partitions.iter().map(|it| Some(it.values.get(position)?.as_ref()?.as_bytes()));
            let values = partition_values(&Vec::from_iter(texts), column, &self.settings())?;
            rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
        }
        Ok(rows)
    }
}
