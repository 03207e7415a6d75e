//! The errors of reading and writing files, under Spark's names.

use std::fmt::Display;
use std::path::Path;

use firesteel_plan::FileFormat;
use firesteel_types::{Condition, Error, ErrorClass, Field, Result, Settings};

const fn analysis(name: &'static str, sql_state: &'static str) -> Condition {
    Condition::new(ErrorClass::Analysis, name, sql_state)
}

pub(crate) const ALL_PARTITION_COLUMNS_NOT_ALLOWED: Condition =
    analysis("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "KD005");
pub(crate) const BINARY_WRITE: Condition = Condition::new(
    ErrorClass::UnsupportedOperation,
    "UNSUPPORTED_FEATURE.WRITE_FOR_BINARY_SOURCE",
    "0A000",
);
pub(crate) const CONFLICTING_DIRECTORY_STRUCTURES: Condition =
    Condition::new(ErrorClass::Runtime, "CONFLICTING_DIRECTORY_STRUCTURES", "KD009");
pub(crate) const CONFLICTING_PARTITION_COLUMN_NAMES: Condition =
    Condition::new(ErrorClass::Runtime, "CONFLICTING_PARTITION_COLUMN_NAMES", "KD009");
pub(crate) const EMPTY_PARTITION_COLUMN_VALUE: Condition =
    Condition::new(ErrorClass::Runtime, "EMPTY_PARTITION_COLUMN_VALUE", "KD009");
pub(crate) const EMPTY_SCHEMA: Condition =
    analysis("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", "0A000");
pub(crate) const INVALID_PARTITION_COLUMN_DATA_TYPE: Condition =
    analysis("INVALID_PARTITION_COLUMN_DATA_TYPE", "0A000");
pub(crate) const INVALID_PARTITION_VALUE: Condition =
    Condition::new(ErrorClass::Runtime, "INVALID_PARTITION_VALUE", "42846");
pub(crate) const ONLY_CORRUPT_RECORD_COLUMN: Condition =
    analysis("UNSUPPORTED_FEATURE.QUERY_ONLY_CORRUPT_RECORD_COLUMN", "0A000");
pub(crate) const PARTITION_COLUMN_NOT_FOUND: Condition =
    analysis("PARTITION_COLUMN_NOT_FOUND_IN_SCHEMA", "42000");
pub(crate) const SEVERAL_TEXT_COLUMNS: Condition = analysis("_LEGACY_ERROR_TEMP_1290", "0A000");

/// A path as Spark's messages write it.
pub(crate) fn url(path: &Path) -> String {
    format!("file:{}", path.display())
}

/// A file that is there and cannot be read, or that has gone since it was listed.
pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Error {
    let (name, advice) = match path.try_exists() {
        Ok(false) => (
            "FAILED_READ_FILE.FILE_NOT_EXIST",
            " The file is gone: read the path again to see the files that it has now.",
        ),
        _ => ("FAILED_READ_FILE.NO_HINT", ""),
    };
    let path = format!("file://{}", path.display());
    Condition::new(ErrorClass::Spark, name, "KD001")
        .error(format!("Encountered error while reading file {path}.{advice} Cause: {cause}"))
        .with("path", path)
}

pub(crate) fn changed(path: &Path) -> Error {
    let path = format!("file://{}", path.display());
    Condition::new(ErrorClass::Spark, "FAILED_READ_FILE.FILE_CHANGED", "KD001")
        .error(format!(
            "The file {path} has changed since it was listed. Read the path again, or refresh the \
             view, to see what it has now."
        ))
        .with("path", path)
}

pub(crate) fn unwritable(path: &Path, cause: impl Display) -> Error {
    Condition::new(ErrorClass::Spark, "TASK_WRITE_FAILED", "58030")
        .error(format!("Task failed while writing rows to {}. Cause: {cause}", url(path)))
        .with("path", url(path))
}

pub(crate) fn path_not_found(path: &Path) -> Error {
    analysis("PATH_NOT_FOUND", "42K03")
        .error(format!("Path does not exist: {}.", url(path)))
        .with("path", url(path))
}

pub(crate) fn invalid_time(option: &str, text: &str) -> Error {
    analysis("INVALID_OPTION_VALUE", "22023")
        .error(format!(
            "The timestamp of `{option}` is '{text}', and must be like 2024-01-31T13:00:00."
        ))
        .with("option", option)
}

pub(crate) fn path_already_exists(path: &Path) -> Error {
    let path = url(path);
    analysis("PATH_ALREADY_EXISTS", "42K04")
        .error(format!("Path {path} already exists. Set mode as \"overwrite\" to replace it."))
        .with("outputPath", path)
}

/// An RDD's files fail as a job does, in Hadoop's words, which programs look for.
pub(crate) fn input_not_found(path: &str) -> Error {
    Condition::new(ErrorClass::Spark, "PATH_NOT_FOUND", "42K03")
        .error(format!("InvalidInputException: Input path does not exist: {path}"))
        .with("path", path)
}

pub(crate) fn output_exists(path: &Path) -> Error {
    let path = url(path);
    Condition::new(ErrorClass::Spark, "PATH_ALREADY_EXISTS", "42K04")
        .error(format!("FileAlreadyExistsException: Output directory {path} already exists"))
        .with("outputPath", path)
}

pub(crate) fn nested_input(path: &Path) -> Error {
    unreadable(path, "It is a directory. End the path in `/*` to read the folders of a folder.")
}

pub fn format_name(format: FileFormat) -> &'static str {
    match format {
        FileFormat::Parquet => "Parquet",
        FileFormat::Csv => "CSV",
        FileFormat::Json => "JSON",
        FileFormat::Text => "Text",
        FileFormat::Xml => "XML",
        FileFormat::Orc => "ORC",
        FileFormat::Avro => "Avro",
        FileFormat::Binary => "binaryFile",
    }
}

pub(crate) fn unable_to_infer_schema(format: FileFormat) -> Error {
    let format = format_name(format);
    analysis("UNABLE_TO_INFER_SCHEMA", "42KD9")
        .error(format!("Unable to infer schema for {format}. It must be specified manually."))
        .with("format", format)
}

pub(crate) fn unsupported_column(format: FileFormat, column: &Field) -> Error {
    let (format, name) = (format_name(format), format!("`{}`", column.name));
    let data_type = column.data_type.quoted();
    analysis("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "0A000")
        .error(format!("The {format} format cannot hold the column {name} of type {data_type}."))
        .with("columnName", name)
        .with("columnType", data_type)
        .with("format", format)
}

pub(crate) fn unknown_codec(name: &str, available: &str) -> Error {
    let condition = "CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION";
    Condition::new(ErrorClass::IllegalArgument, condition, "56038")
        .error(format!("The codec {name} is not available. Available codecs are {available}."))
        .with("codecName", name)
        .with("availableCodecs", available)
}

/// The form of a name under which the session takes two names to be the same.
pub(crate) fn folded(name: &str, settings: &Settings) -> String {
    if settings.case_sensitive { name.to_owned() } else { name.to_lowercase() }
}

/// Refuses two columns of one name, which no file can tell apart.
pub(crate) fn check_distinct_names(fields: &[Field], settings: &Settings) -> Result<()> {
    let mut names: Vec<_> = fields.iter().map(|field| folded(&field.name, settings)).collect();
    names.sort_unstable();
    let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) else { return Ok(()) };
    let name = format!("`{}`", pair[0]);
    Err(analysis("COLUMN_ALREADY_EXISTS", "42711")
        .error(format!("The column {name} already exists. Rename one of the two."))
        .with("columnName", name))
}
