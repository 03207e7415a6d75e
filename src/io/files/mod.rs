//! From the paths that a user names to a source: its files, its schema and its splits.

pub(crate) mod folders;
mod listing;
pub(crate) mod paths;
mod splits;

use firesteel_plan::{FileFormat, FileSource, Options};
use firesteel_types::{DataType, Field, Fields, Result, Settings, recurse};
pub use splits::Split;
pub(crate) use splits::splits;

use crate::conditions::{check_distinct_names, unable_to_infer_schema, unsupported_column};

/// Lists the files under `paths`, and infers their schema unless one is given.
pub fn open_files(
    format: FileFormat,
    paths: &[String],
    schema: Option<Fields>,
    options: Options,
    settings: &Settings,
) -> Result<FileSource> {
    let listing = listing::list(paths, &options)?;
    let given = schema.as_deref().unwrap_or_default();
    let (mut files, mut from_folders) = folders::discover(listing, given, settings)?;
    let is_among = |field: &Field, fields: &[Field]| {
        fields.iter().any(|other| settings.same_name(&field.name, &other.name))
    };
    let stored: Fields = match (&schema, format) {
        (Some(given), _) => {
            given.iter().filter(|field| !is_among(field, &from_folders)).cloned().collect()
        }
        (None, _) if files.is_empty() => return Err(unable_to_infer_schema(format)),
        (None, FileFormat::Parquet) => crate::parquet::infer_schema(&files, &options, settings)?,
        (None, FileFormat::Csv) => crate::csv::infer_schema(&files, &options, settings)?,
        (None, FileFormat::Json) => crate::json::infer_schema(&files, &options, settings)?,
    };
    check_columns(format, &stored, settings)?;
    match format {
        FileFormat::Parquet => {}
        FileFormat::Csv => crate::csv::check(&stored, &options, settings)?,
        FileFormat::Json => crate::json::check(&stored, &options, settings)?,
    }
    // Other writers store a partition column in the files too, and it keeps its place there.
    for position in (0..from_folders.len()).rev() {
        if is_among(&from_folders[position], &stored) {
            from_folders.remove(position);
            files.iter_mut().for_each(|file| drop(file.partition_values.remove(position)));
        }
    }
    let schema = stored.iter().chain(&from_folders).map(Field::as_nullable).collect();
    Ok(FileSource { format, options, schema, partition_columns: from_folders.len(), files })
}

/// The columns that the files themselves hold.
pub(crate) fn stored_columns(source: &FileSource) -> &[Field] {
    &source.schema[..source.schema.len() - source.partition_columns]
}

/// Refuses columns that files of `format` cannot hold.
pub(crate) fn check_columns(
    format: FileFormat,
    columns: &[Field],
    settings: &Settings,
) -> Result<()> {
    check_distinct_names(columns, settings)?;
    for column in columns {
        if !holds(format, &column.data_type, settings)? {
            return Err(unsupported_column(format, column));
        }
    }
    Ok(())
}

fn holds(format: FileFormat, data_type: &DataType, settings: &Settings) -> Result<bool> {
    recurse(|| match data_type {
        DataType::CalendarInterval => Ok(false),
        _ if format == FileFormat::Csv => Ok(!data_type.is_nested()),
        DataType::Struct(fields) => {
            check_distinct_names(fields, settings)?;
            let all = |all, field: &Field| Ok(all && holds(format, &field.data_type, settings)?);
            fields.iter().try_fold(true, all)
        }
        _ => data_type.list_item().map_or(Ok(true), |item| holds(format, &item, settings)),
    })
}
