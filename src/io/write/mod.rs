//! Writing a table as a folder of files, in Spark's layout and all or nothing.

mod annotations;
mod avro;
mod charset;
mod commit;
mod encoder;
mod orc;
mod parquet;
mod partition;
mod parts;
mod timestamps;
mod xml;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use commit::{Existing, Staging};
pub(crate) use commit::{RECORD, Turn, is_staging};
pub use commit::{check_removable, exchange};
use encoder::Encoding;
use firesteel_codecs::options::{OptionReader, invalid_option};
use firesteel_plan::{FileFormat, Options};
use firesteel_types::{DataType, Field, Fields, Result, Settings, Value, recurse};
use firesteel_vector::Vector;
use parking_lot::Mutex;
pub use parquet::schema_json;
use partition::Task;
pub use parts::{PartFile, PartFolder};

use crate::conditions::{
    ALL_PARTITION_COLUMNS_NOT_ALLOWED, EMPTY_SCHEMA, INVALID_PARTITION_COLUMN_DATA_TYPE,
    PARTITION_COLUMN_NOT_FOUND, check_distinct_names, format_name, path_already_exists, unwritable,
};
use crate::files::folders::folder_name;
use crate::files::{check_columns, paths};
use crate::{PartitionWriter, TableWriter};

/// What a write does when its target exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveMode {
    Append,
    Overwrite,
    ErrorIfExists,
    Ignore,
}

/// How rows are divided among folders and files.
#[derive(Clone, Copy, Default)]
pub struct Arrangement<'a> {
    pub partition_by: &'a [String],
    /// What every row has in the first of those columns. An overwrite replaces only that partition.
    pub static_partition: &'a [Value],
    /// Whether batches end with one more column than the schema: each row's bucket, as an INT.
    pub bucketed: bool,
}

/// A write in progress. Nothing of it is visible until [`Self::commit`], or left if it is dropped.
pub struct Write {
    staging: Staging,
    existing: Existing,
    /// Whether to replace the partitions that are written, rather than follow `existing`.
    dynamic: bool,
    /// The partition folders that have been made, relative to the table.
    written: Mutex<BTreeSet<PathBuf>>,
    bucketed: bool,
    /// Makes the names of this write's files unlike any other's.
    id: String,
    encoding: Encoding,
    schema: Fields,
    /// The columns of `schema` that name folders, and those that the files hold.
    keys: Vec<usize>,
    stored: Vec<usize>,
    rows_per_file: usize,
    time_zone: String,
}

impl Write {
    /// `None` if the target exists and the mode is to ignore that.
    pub fn begin(
        format: FileFormat,
        path: &str,
        mode: SaveMode,
        schema: Fields,
        arrangement: Arrangement,
        options: Options,
        settings: &Settings,
    ) -> Result<Option<Self>> {
        let (target, options) = (paths::local(path)?, OptionReader::new(&options));
        check_distinct_names(&schema, settings)?;
        let keys = key_columns(&schema, arrangement.partition_by, settings)?;
        let stored: Vec<usize> = (0..schema.len()).filter(|it| !keys.contains(it)).collect();
        let columns: Fields = stored.iter().map(|&column| schema[column].clone()).collect();
        if has_empty_struct(&DataType::Struct(columns.clone())) {
            let format = format_name(format);
            let message =
                format!("The {format} format cannot hold a schema or struct of no fields.");
            return Err(EMPTY_SCHEMA.error(message).with("format", format));
        }
        check_columns(format, &columns, settings)?;
        let variant = columns.iter().find(|column| column.data_type == DataType::Variant);
        if let (FileFormat::Csv, Some(column)) = (format, variant) {
            return Err(crate::conditions::unsupported_column(format, column));
        }
        let encoding = Encoding::new(format, columns, options, settings)?;
        let rows_per_file = options.number::<i64>("maxRecordsPerFile")?.filter(|&rows| rows > 0);
        let time_zone = options.text("timeZone").unwrap_or(&settings.semantics.time_zone);
        let fixed = arrangement.static_partition;
        let prefix = static_folder(&schema, &keys, fixed, time_zone)?;
        let existing = match (mode, target.exists()) {
            (SaveMode::Ignore, true) => return Ok(None),
            (SaveMode::ErrorIfExists, true) => return Err(path_already_exists(&target)),
            (SaveMode::Ignore | SaveMode::ErrorIfExists, false) => Existing::Refuse,
            (SaveMode::Append, _) => Existing::Keep,
            (SaveMode::Overwrite, _) if fixed.is_empty() => Existing::Replace,
            (SaveMode::Overwrite, _) => Existing::ReplaceFolders(vec![prefix.clone()]),
        };
        let overwrites = mode == SaveMode::Overwrite;
        if overwrites {
            check_removable(&target)?;
        }
        let write = Self {
            dynamic: overwrites && overwrites_dynamically(options)? && fixed.len() < keys.len(),
            staging: Staging::create(&target)?,
            existing,
            written: Mutex::default(),
            bucketed: arrangement.bucketed,
            id: uuid::Uuid::new_v4().to_string(),
            encoding,
            schema,
            keys,
            stored,
            rows_per_file: rows_per_file.map_or(usize::MAX, |rows| rows as usize),
            time_zone: time_zone.into(),
        };
        // A partition that is named in full exists afterwards, even with no rows.
        if fixed.len() == write.keys.len() {
            write.make_folder(prefix)?;
        }
        Ok(Some(write))
    }

    /// The partition folders that have been written so far.
    pub fn partitions(&self) -> Vec<PathBuf> {
        self.written.lock().iter().cloned().collect()
    }

    /// Whether it replaces those folders and no others.
    pub fn is_dynamic(&self) -> bool {
        self.dynamic
    }

    /// Gives the partition folders that were written, such as `a=1/b=x`, in order of name.
    pub fn commit(self) -> Result<Vec<PathBuf>> {
        let folder = &self.staging.folder;
        let failed = |cause| unwritable(&self.staging.target, cause);
        // With no rows, one file still records the schema.
        if self.is_plain() && fs::read_dir(folder).map_err(failed)?.next().is_none() {
            self.encoding.create(folder.join(self.file_name(0, None, 0)))?.close()?;
        }
        let written = Vec::from_iter(self.written.into_inner());
        let replaced = self.dynamic.then(|| Existing::ReplaceFolders(written.clone()));
        self.staging.publish(&replaced.unwrap_or(self.existing))?;
        Ok(written)
    }

    fn is_plain(&self) -> bool {
        self.keys.is_empty() && !self.bucketed
    }

    fn make_folder(&self, relative: PathBuf) -> Result<PathBuf> {
        let path = self.staging.folder.join(&relative);
        if !self.keys.is_empty() {
            fs::create_dir_all(&path).map_err(|cause| {
                unwritable(&self.staging.target, format!("{cause}: {}", relative.display()))
            })?;
            self.written.lock().insert(relative);
        }
        Ok(path)
    }

    fn file_name(&self, partition: u32, bucket: Option<i32>, number: usize) -> String {
        let bucket = bucket.map_or(String::new(), |bucket| format!("_{bucket:05}"));
        let (joint, extension) =
            (if self.is_plain() { '-' } else { '.' }, self.encoding.extension());
        format!("part-{partition:05}-{}{bucket}{joint}c{number:03}{extension}", self.id)
    }
}

impl TableWriter for Write {
    fn open(&self, partition: u32, share: usize) -> Result<Box<dyn PartitionWriter + '_>> {
        Ok(Box::new(Task::new(self, partition, share)))
    }
}

/// The folder of the rows whose first keys are `values`.
fn static_folder(schema: &Fields, keys: &[usize], values: &[Value], zone: &str) -> Result<PathBuf> {
    let name = |(&key, value): (&usize, &Value)| {
        let Field { name, data_type, .. } = &schema[key];
        let texts = partition::key_texts(&Vector::constant(value, data_type, 1)?, data_type, zone)?;
        Ok(folder_name(name, if texts.is_null(0) { b"" } else { texts.strings()?.get(0) }))
    };
    keys.iter().zip(values).map(name).collect()
}

fn overwrites_dynamically(options: OptionReader) -> Result<bool> {
    const OPTION: &str = "partitionOverwriteMode";
    match options.text(OPTION).unwrap_or("static").to_lowercase().as_str() {
        "static" => Ok(false),
        "dynamic" => Ok(true),
        other => Err(invalid_option(OPTION, other, "static or dynamic")),
    }
}

/// The positions of the partition columns, which must be able to name folders.
pub fn key_columns(schema: &Fields, names: &[String], settings: &Settings) -> Result<Vec<usize>> {
    let find = |name: &String| {
        let found = schema.iter().position(|field| settings.same_name(&field.name, name));
        let position = found.ok_or_else(|| {
            let schema = DataType::Struct(schema.clone());
            PARTITION_COLUMN_NOT_FOUND
                .error(format!("Partition column `{name}` not found in schema {schema}."))
                .with("column", name)
                .with("schema", schema)
        })?;
        let data_type = &schema[position].data_type;
        if data_type.is_nested()
            || data_type.is_opaque()
            || *data_type == DataType::CalendarInterval
        {
            return Err(INVALID_PARTITION_COLUMN_DATA_TYPE
                .error(format!("Cannot use {} for partition column.", data_type.quoted()))
                .with("type", data_type.quoted()));
        }
        Ok(position)
    };
    let keys = names.iter().map(find).collect::<Result<Vec<_>>>()?;
    let fields: Vec<Field> = keys.iter().map(|&key| schema[key].clone()).collect();
    check_distinct_names(&fields, settings)?;
    if !keys.is_empty() && keys.len() == schema.len() {
        let message = "Cannot use all columns for partition columns.";
        return Err(ALL_PARTITION_COLUMNS_NOT_ALLOWED.error(message));
    }
    Ok(keys)
}

fn has_empty_struct(data_type: &DataType) -> bool {
    recurse(|| match data_type {
        DataType::Struct(fields) => {
            fields.is_empty() || fields.iter().any(|field| has_empty_struct(&field.data_type))
        }
        _ => data_type.list_item().is_some_and(|item| has_empty_struct(&item)),
    })
}
