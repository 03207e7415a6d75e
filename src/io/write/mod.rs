//! Writing a table as a folder of files, in Spark's layout and all or nothing.

mod commit;
mod encoder;
mod parquet;
mod partition;
mod parts;

use std::fs;

pub(crate) use commit::finish_interrupted_commit;
use commit::{Existing, Staging};
use encoder::Encoding;
use firesteel_codecs::options::{OptionReader, invalid_option};
use firesteel_plan::{FileFormat, Options};
use firesteel_types::{DataType, Field, Fields, Result, Settings, recurse};
pub use parquet::schema_json;
use partition::Task;
pub use parts::{PartFile, PartFolder};

use crate::conditions::{
    ALL_PARTITION_COLUMNS_NOT_ALLOWED, EMPTY_SCHEMA, INVALID_PARTITION_COLUMN_DATA_TYPE,
    PARTITION_COLUMN_NOT_FOUND, check_distinct_names, format_name, path_already_exists, unwritable,
};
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

/// A write in progress. Nothing of it is visible until [`Self::commit`], or left if it is dropped.
pub struct Write {
    staging: Staging,
    existing: Existing,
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
        partition_by: &[String],
        options: Options,
        settings: &Settings,
    ) -> Result<Option<Self>> {
        let (target, options) = (paths::local(path)?, OptionReader::new(&options));
        check_distinct_names(&schema, settings)?;
        let keys = key_columns(&schema, partition_by, settings)?;
        let stored: Vec<usize> = (0..schema.len()).filter(|it| !keys.contains(it)).collect();
        let columns: Fields = stored.iter().map(|&column| schema[column].clone()).collect();
        if has_empty_struct(&DataType::Struct(columns.clone())) {
            let format = format_name(format);
            let message =
                format!("The {format} format cannot hold a schema or struct of no fields.");
            return Err(EMPTY_SCHEMA.error(message).with("format", format));
        }
        check_columns(format, &columns, settings)?;
        let encoding = Encoding::new(format, columns, options, settings)?;
        let rows_per_file = options.number::<i64>("maxRecordsPerFile")?.filter(|&rows| rows > 0);
        finish_interrupted_commit(&target)?;
        let existing = match (mode, target.exists()) {
            (SaveMode::Ignore, true) => return Ok(None),
            (SaveMode::ErrorIfExists, true) => return Err(path_already_exists(&target)),
            (SaveMode::Ignore | SaveMode::ErrorIfExists, false) => Existing::Refuse,
            (SaveMode::Append, _) => Existing::Keep,
            (SaveMode::Overwrite, _) if overwrites_dynamically(options)? && !keys.is_empty() => {
                Existing::ReplacePartitions(keys.len())
            }
            (SaveMode::Overwrite, _) => Existing::Replace,
        };
        let id = uuid::Uuid::new_v4().to_string();
        Ok(Some(Self {
            staging: Staging::create(target, &id)?,
            existing,
            id,
            encoding,
            schema,
            keys,
            stored,
            rows_per_file: rows_per_file.map_or(usize::MAX, |rows| rows as usize),
            time_zone: options.text("timeZone").unwrap_or(&settings.semantics.time_zone).into(),
        }))
    }

    pub fn commit(self) -> Result<()> {
        let folder = &self.staging.folder;
        let failed = |cause| unwritable(&self.staging.target, cause);
        // With no rows, one file still records the schema.
        if self.keys.is_empty() && fs::read_dir(folder).map_err(failed)?.next().is_none() {
            self.encoding.create(folder.join(self.file_name(0, 0)))?.close()?;
        }
        self.staging.mark_success()?;
        self.staging.publish(self.existing)
    }

    fn file_name(&self, partition: u32, number: usize) -> String {
        let joint = if self.keys.is_empty() { '-' } else { '.' };
        format!("part-{partition:05}-{}{joint}c{number:03}{}", self.id, self.encoding.extension())
    }
}

impl TableWriter for Write {
    fn open(&self, partition: u32) -> Result<Box<dyn PartitionWriter + '_>> {
        Ok(Box::new(Task::new(self, partition)))
    }
}

fn overwrites_dynamically(options: OptionReader) -> Result<bool> {
    const OPTION: &str = "partitionOverwriteMode";
    match options.text(OPTION).unwrap_or("static").to_lowercase().as_str() {
        "static" => Ok(false),
        "dynamic" => Ok(true),
        other => Err(invalid_option(OPTION, other, "static or dynamic")),
    }
}

fn key_columns(schema: &Fields, names: &[String], settings: &Settings) -> Result<Vec<usize>> {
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
        if data_type.is_nested() || *data_type == DataType::CalendarInterval {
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
