//! The words and numbers by which the DataFrame API chooses a variant of an operation.

use firesteel_io::SaveMode;
use firesteel_plan::FileFormat;
use firesteel_plan::unresolved::{ExplainMode, JoinKind};
use firesteel_types::{Error, Result};

use crate::conditions::{
    DATA_SOURCE_NOT_FOUND, INVALID_SAVE_MODE, UNSUPPORTED_JOIN_TYPE, illegal_argument,
};

pub fn join_kind(word: &str) -> Result<JoinKind> {
    const SUPPORTED: &str = "'inner', 'outer', 'full', 'fullouter', 'full_outer', 'leftouter', \
        'left', 'left_outer', 'rightouter', 'right', 'right_outer', 'leftsemi', 'left_semi', \
        'semi', 'leftanti', 'left_anti', 'anti', 'cross'";
    match word.to_lowercase().replace('_', "").as_str() {
        "inner" | "cross" => Ok(JoinKind::Inner),
        "outer" | "full" | "fullouter" => Ok(JoinKind::Full),
        "left" | "leftouter" => Ok(JoinKind::Left),
        "right" | "rightouter" => Ok(JoinKind::Right),
        "semi" | "leftsemi" => Ok(JoinKind::Semi),
        "anti" | "leftanti" => Ok(JoinKind::Anti),
        _ => Err(unsupported_join(word, SUPPORTED)),
    }
}

pub fn lateral_join_kind(word: &str) -> Result<JoinKind> {
    const SUPPORTED: &str = "'inner', 'leftouter', 'left', 'left_outer', 'cross'";
    let kind = join_kind(word).ok().filter(|kind| matches!(kind, JoinKind::Inner | JoinKind::Left));
    kind.ok_or_else(|| unsupported_join(word, SUPPORTED))
}

fn unsupported_join(word: &str, supported: &str) -> Error {
    UNSUPPORTED_JOIN_TYPE
        .error(format!("Unsupported join type '{word}'. Choose one of {supported}."))
        .with("typ", word)
        .with("supported", supported)
}

pub fn explain_mode(word: &str) -> Result<ExplainMode> {
    match word.to_lowercase().as_str() {
        "simple" => Ok(ExplainMode::Simple),
        "extended" => Ok(ExplainMode::Extended),
        "cost" => Ok(ExplainMode::Cost),
        "formatted" => Ok(ExplainMode::Formatted),
        "codegen" => Err(Error::not_implemented("The explain mode 'codegen'")),
        _ => Err(illegal_argument(format!(
            "Unknown explain mode: {word}. Choose 'simple', 'extended', 'cost' or 'formatted'."
        ))),
    }
}

pub fn save_mode(word: &str) -> Result<SaveMode> {
    match word.to_lowercase().as_str() {
        "append" => Ok(SaveMode::Append),
        "overwrite" => Ok(SaveMode::Overwrite),
        "ignore" => Ok(SaveMode::Ignore),
        "error" | "errorifexists" | "default" => Ok(SaveMode::ErrorIfExists),
        _ => Err(INVALID_SAVE_MODE
            .error(format!(
                "The save mode \"{word}\" is invalid. \
                 Choose \"append\", \"overwrite\", \"ignore\" or \"error\"."
            ))
            .with("mode", format!("\"{word}\""))),
    }
}

/// The format of this name, or `None` if no Spark program would know it either.
pub fn known_format(word: &str) -> Result<Option<FileFormat>> {
    match word.to_lowercase().as_str() {
        "parquet" | "org.apache.spark.sql.parquet" => Ok(Some(FileFormat::Parquet)),
        "csv" | "com.databricks.spark.csv" => Ok(Some(FileFormat::Csv)),
        "json" | "org.apache.spark.sql.json" => Ok(Some(FileFormat::Json)),
        "text" => Ok(Some(FileFormat::Text)),
        "avro" | "binaryfile" | "console" | "delta" | "hive" | "iceberg" | "image" | "jdbc"
        | "kafka" | "libsvm" | "noop" | "orc" | "xml" => {
            Err(Error::not_implemented(format!("The format '{word}'")))
        }
        _ => Ok(None),
    }
}

pub fn file_format(word: &str) -> Result<FileFormat> {
    known_format(word)?.ok_or_else(|| {
        DATA_SOURCE_NOT_FOUND
            .error(format!("There is no data source '{word}'. Choose parquet, csv, json or text."))
            .with("provider", word)
    })
}

pub fn partition_count(count: i64) -> Result<usize> {
    match i32::try_from(count) {
        Ok(1..) => Ok(count as usize),
        _ => Err(illegal_argument(format!(
            "Number of partitions ({count}) must be positive, and at most {}.",
            i32::MAX
        ))),
    }
}
