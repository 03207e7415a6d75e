//! From the paths that a user names to a source: its files, its schema and its splits.

pub(crate) mod folders;
mod inputs;
mod listing;
pub(crate) mod paths;
mod splits;

use firesteel_plan::{FileFormat, FileSource, Options};
use firesteel_types::{DataType, Field, Fields, Result, Settings, recurse};
pub use folders::partition_folder;
pub use inputs::{is_splittable, list_inputs};
pub use paths::local as local_path;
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
    let (files, from_folders) = folders::discover(listing, given, settings)?;
    let is_stored = |field: &&Field| {
        !from_folders.iter().any(|other| settings.same_name(&field.name, &other.name))
    };
    let stored: Fields = match (&schema, format) {
        (Some(given), _) => given.iter().filter(is_stored).cloned().collect(),
        (None, FileFormat::Text) => crate::lines::schema(),
        (None, _) if files.is_empty() => return Err(unable_to_infer_schema(format)),
        (None, FileFormat::Parquet) => crate::parquet::infer_schema(&files, &options, settings)?,
        (None, FileFormat::Csv) => crate::csv::infer_schema(&files, &options, settings)?,
        (None, FileFormat::Json) => crate::json::infer_schema(&files, &options, settings)?,
        (None, FileFormat::Xml | FileFormat::Orc | FileFormat::Avro | FileFormat::Binary) => return Err(firesteel_types::Error::not_implemented("This format")),
    };
    check_columns(format, &stored, settings)?;
    match format {
        FileFormat::Parquet => {}
        FileFormat::Csv => crate::csv::check(&stored, &options, settings)?,
        FileFormat::Json => crate::json::check(&stored, &options, settings)?,
        FileFormat::Text => crate::lines::check(&stored, &options, settings)?,
        FileFormat::Xml | FileFormat::Orc | FileFormat::Avro | FileFormat::Binary => return Err(firesteel_types::Error::not_implemented("This format")),
    }
    let mut schema: Vec<_> = stored.iter().map(Field::as_nullable).collect();
    let place = |column: &Field| {
        // Some writers store a partition column in the files too, and it keeps its place there.
        let known = stored.iter().position(|field| settings.same_name(&field.name, &column.name));
        let position = known.unwrap_or(schema.len());
        schema.splice(position..known.map_or(position, |it| it + 1), [column.as_nullable()]);
        position
    };
    let folder_columns = from_folders.iter().map(place).collect();
    let (partition_columns, schema) = (schema.len() - stored.len(), schema.into());
    let provenance = provenance(paths)?;
    Ok(FileSource { format, options, schema, partition_columns, folder_columns, files, provenance })
}

/// The `paths` of a reader or a writer, as the cache compares them.
pub fn provenance(paths: &[String]) -> Result<firesteel_plan::Provenance> {
    let paths = paths.iter().map(|path| paths::local(path)).collect::<Result<_>>()?;
    Ok(firesteel_plan::Provenance { paths, table: None })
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
        _ if format == FileFormat::Text => Ok(*data_type == DataType::String),
        _ if format == FileFormat::Csv => Ok(!data_type.is_nested()),
        DataType::Struct(fields) => {
            check_distinct_names(fields, settings)?;
            let all = |all, field: &Field| Ok(all && holds(format, &field.data_type, settings)?);
            fields.iter().try_fold(true, all)
        }
        _ => data_type.list_item().map_or(Ok(true), |item| holds(format, &item, settings)),
    })
}
