//! The words and numbers by which the DataFrame API chooses a variant of an operation.

use firesteel_io::SaveMode;
use firesteel_plan::FileFormat;
use firesteel_plan::nearest::{self, Nearest};
use firesteel_plan::unresolved::{ExplainMode, Expression, JoinKind};
use firesteel_types::{Condition, Error, ErrorClass, Result};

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

/// A level by its name in Spark's `StorageLevel`, in any letter case.
pub fn storage_level(name: &str) -> Result<firesteel_rdd::StorageLevel> {
    let capitals = name.to_uppercase();
    let (rest, replication) = match capitals.rsplit_once('_') {
        Some((rest, "2")) if !matches!(rest, "NONE" | "OFF_HEAP") => (rest, 2),
        Some((rest @ "DISK_ONLY", "3")) => (rest, 3),
        _ => (capitals.as_str(), 1),
    };
    let (disk, memory, deserialized) = match rest {
        "NONE" => (false, false, false),
        "DISK_ONLY" => (true, false, false),
        "MEMORY_ONLY" => (false, true, true),
        "MEMORY_ONLY_SER" => (false, true, false),
        "MEMORY_AND_DISK" => (true, true, true),
        "MEMORY_AND_DISK_SER" | "OFF_HEAP" => (true, true, false),
        _ => return Err(illegal_argument(format!("Invalid StorageLevel: {capitals}"))),
    };
    let off_heap = rest == "OFF_HEAP";
    Ok(firesteel_rdd::StorageLevel { disk, memory, off_heap, deserialized, replication })
}

pub fn lateral_join_kind(word: &str) -> Result<JoinKind> {
    const SUPPORTED: &str = "'inner', 'leftouter', 'left', 'left_outer', 'cross'";
    let kind = join_kind(word).ok().filter(|kind| matches!(kind, JoinKind::Inner | JoinKind::Left));
    kind.ok_or_else(|| unsupported_join(word, SUPPORTED))
}

/// The kind and the ranking of `DataFrame.nearestByJoin`.
pub fn nearest_join(
    [how, mode, direction]: [&str; 3],
    ranking: Expression,
    results: i64,
) -> Result<(JoinKind, Nearest)> {
    let choose = |condition, name, word: &str, choices: [&str; 2]| {
        let condition = Condition::new(ErrorClass::Analysis, condition, "42604");
        let found = choices.iter().position(|choice| word.eq_ignore_ascii_case(choice));
        let supported = format!("'{}'", choices.join("', '"));
        found.ok_or_else(|| nearest::unsupported(condition, name, word, &supported))
    };
    choose("NEAREST_BY_JOIN.UNSUPPORTED_MODE", "mode", mode, ["approx", "exact"])?;
    let directions = ["distance", "similarity"];
    let chosen =
        choose("NEAREST_BY_JOIN.UNSUPPORTED_DIRECTION", "direction", direction, directions);
    let nearest = Nearest { ranking, results, greatest_first: chosen? == 1 };
    let kind = join_kind(how).ok().filter(|_| !how.eq_ignore_ascii_case("cross"));
    nearest.check(kind, how, ErrorClass::Analysis)?;
    Ok((kind.unwrap_or(JoinKind::Inner), nearest))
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
        "xml" => Ok(Some(FileFormat::Xml)),
        "orc" | "org.apache.spark.sql.hive.orc" => Ok(Some(FileFormat::Orc)),
        "avro" | "com.databricks.spark.avro" => Ok(Some(FileFormat::Avro)),
        "binaryfile" => Ok(Some(FileFormat::Binary)),
        "console" | "delta" | "hive" | "iceberg" | "image" | "jdbc" | "kafka" | "libsvm"
        | "noop" => Err(Error::not_implemented(format!("The format '{word}'"))),
        _ => Ok(None),
    }
}

pub fn file_format(word: &str) -> Result<FileFormat> {
    known_format(word)?.ok_or_else(|| {
        DATA_SOURCE_NOT_FOUND
            .error(format!(
                "There is no data source '{word}'. \
                 Choose parquet, orc, avro, csv, json, xml, text or binaryFile."
            ))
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
