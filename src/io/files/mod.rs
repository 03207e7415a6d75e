//! From the paths that a user names to a source: its files, its schema and its splits.

mod changes;
pub(crate) mod folders;
mod inputs;
pub(crate) mod known;
mod listing;
pub(crate) mod paths;
mod splits;
mod tolerance;

pub(crate) use changes::Version;
use firesteel_codecs::options::OptionReader;
use firesteel_codecs::variant;
use firesteel_plan::{DataFile, FileFormat, FileSource, Options};
use firesteel_types::{DataType, Field, Fields, Result, Settings, recurse};
pub use folders::{convert as partition_values, partition_folder, partition_key};
pub use inputs::{is_splittable, list_inputs};
pub use listing::exists;
pub use paths::local as local_path;
pub use splits::Split;
pub(crate) use splits::splits;
pub(crate) use tolerance::Tolerance;

use crate::conditions::{check_distinct_names, unable_to_infer_schema, unsupported_column};

/// Lists the files under `paths`, and infers their schema unless one is given.
pub fn open_files(
    format: FileFormat,
    paths: &[String],
    schema: Option<Fields>,
    options: Options,
    settings: &Settings,
) -> Result<FileSource> {
    let listing = listing::list(paths, &options, settings)?;
    let given = schema.as_deref().unwrap_or_default();
    let (files, from_folders) =
        folders::discover(listing, given, OptionReader::new(&options), settings)?;
    let is_stored = |field: &&Field| {
        !from_folders.iter().any(|other| settings.same_name(&field.name, &other.name))
    };
    let tolerance = Tolerance::of(format, &options)?;
    let infer = |files: &[DataFile]| infer_schema(format, files, &options, settings);
    let stored: Fields = match (&schema, tolerance) {
        (Some(given), _) => given.iter().filter(is_stored).cloned().collect(),
        (None, None) => infer(&files)?,
        (None, Some(it)) => infer(&files).or_else(|_| infer(&it.sound_files(&files, infer)))?,
    };
    check_columns(format, &stored, settings)?;
    if matches!(format, FileFormat::Csv | FileFormat::Json | FileFormat::Xml) {
        variant::check_record_column(&stored, OptionReader::new(&options))?;
    }
    let plain = Vec::from_iter(stored.iter().map(Field::uncollated));
    match format {
        FileFormat::Parquet | FileFormat::Orc => {}
        FileFormat::Csv => crate::csv::check(&plain, &options, settings)?,
        FileFormat::Json => crate::json::check(&plain, &options, settings)?,
        FileFormat::Text => crate::lines::check(&plain, &options, settings)?,
        FileFormat::Xml => crate::xml::check(&plain, &options, settings)?,
        FileFormat::Avro => firesteel_codecs::avro::check_options(OptionReader::new(&options))?,
        FileFormat::Binary => crate::binary::check(&plain)?,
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
    Ok(FileSource {
        format,
        options,
        schema,
        partition_columns,
        folder_columns,
        files,
        provenance,
        defaults: Vec::new(),
    })
}

fn infer_schema(
    format: FileFormat,
    files: &[DataFile],
    options: &Options,
    settings: &Settings,
) -> Result<Fields> {
    Ok(match format {
        FileFormat::Text => crate::lines::schema(),
        FileFormat::Binary => crate::binary::schema(),
        FileFormat::Avro => crate::avro::infer_schema(files, options)?,
        _ if files.is_empty() => return Err(unable_to_infer_schema(format)),
        FileFormat::Csv | FileFormat::Json | FileFormat::Xml
            if let Some(column) = variant::record_column(OptionReader::new(options)) =>
        {
            [column].into()
        }
        FileFormat::Parquet => crate::parquet::infer_schema(files, options, settings)?,
        FileFormat::Csv => crate::csv::infer_schema(files, options, settings)?,
        FileFormat::Json => crate::json::infer_schema(files, options, settings)?,
        FileFormat::Xml => crate::xml::infer_schema(files, options, settings)?,
        FileFormat::Orc => crate::orc::infer_schema(files, options, settings)?,
    })
}

/// The `paths` of a reader or a writer, as the cache compares them.
pub fn provenance(paths: &[String]) -> Result<firesteel_plan::Provenance> {
    let paths = paths.iter().map(|path| paths::local(path)).collect::<Result<_>>()?;
    Ok(firesteel_plan::Provenance { paths, ..Default::default() })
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
        if !holds(format, &column.data_type.uncollated(), settings)? {
            return Err(unsupported_column(format, column));
        }
    }
    Ok(())
}

fn holds(format: FileFormat, data_type: &DataType, settings: &Settings) -> Result<bool> {
    recurse(|| match data_type {
        DataType::CalendarInterval => Ok(false),
        DataType::Null if format == FileFormat::Orc => Ok(false),
        DataType::User(user)
            if matches!(format, FileFormat::Orc | FileFormat::Avro | FileFormat::Xml) =>
        {
            holds(format, &user.storage, settings)
        }
        DataType::Spatial(spatial) => Ok(format == FileFormat::Parquet && spatial.srid.is_some()),
        DataType::Variant | DataType::User(_)
            if matches!(format, FileFormat::Parquet | FileFormat::Json | FileFormat::Xml) =>
        {
            holds(format, data_type.storage(), settings)
        }
        DataType::Variant | DataType::User(_) => {
            Ok(format == FileFormat::Csv && *data_type == DataType::Variant)
        }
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
