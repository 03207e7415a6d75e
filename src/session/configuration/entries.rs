//! The settings that firesteel knows, with Spark's defaults.
//!
//! Any other key is stored and not read. Those tune how Spark runs and leave its answers alone.

use firesteel_plan::FileFormat::{self, Json, Parquet};

pub const ANSI: &str = "spark.sql.ansi.enabled";
pub const CASE_SENSITIVE: &str = "spark.sql.caseSensitive";
pub const DEFAULT_FORMAT: &str = "spark.sql.sources.default";
pub const DEFAULT_PARALLELISM: &str = "spark.default.parallelism";
pub const DRIVER_MEMORY: &str = "spark.driver.memory";
pub const MAX_PARTITION_BYTES: &str = "spark.sql.files.maxPartitionBytes";
pub const READ_LIKE_SPARK: &str = "spark.firesteel.files.readLikeSpark";
pub const SHUFFLE_PARTITIONS: &str = "spark.sql.shuffle.partitions";
pub const TIME_ZONE: &str = "spark.sql.session.timeZone";

/// Which values a setting takes.
#[derive(Clone, Copy)]
pub enum Kind {
    Boolean,
    Integer,
    Positive,
    Bytes,
    TimeZone,
    Text,
    /// Only the default: any other value would change results in a way that is not implemented.
    Pinned,
    /// The default of an option of readers, of one format or of all.
    ReaderOption(&'static str, Option<FileFormat>),
    /// The same for writers.
    WriterOption(&'static str, Option<FileFormat>),
}

use Kind::{Boolean, Bytes, Integer, Pinned, Positive, ReaderOption, Text, TimeZone, WriterOption};

/// Each setting's key, default and kind.
#[rustfmt::skip]
pub const ENTRIES: &[(&str, &str, Kind)] = &[
    (ANSI, "true", Boolean),
    (CASE_SENSITIVE, "false", Boolean),
    (DEFAULT_FORMAT, "parquet", Text),
    (MAX_PARTITION_BYTES, "134217728b", Bytes),
    (READ_LIKE_SPARK, "false", Boolean),
    (SHUFFLE_PARTITIONS, "200", Positive),
    (TIME_ZONE, "UTC", TimeZone),
    ("spark.sql.repl.eagerEval.enabled", "false", Boolean),
    ("spark.sql.repl.eagerEval.maxNumRows", "20", Integer),
    ("spark.sql.repl.eagerEval.truncate", "20", Integer),

    ("spark.sql.columnNameOfCorruptRecord", "_corrupt_record", ReaderOption("columnnameofcorruptrecord", None)),
    ("spark.sql.files.ignoreCorruptFiles", "false", ReaderOption("ignorecorruptfiles", None)),
    ("spark.sql.files.ignoreMissingFiles", "false", ReaderOption("ignoremissingfiles", None)),
    ("spark.sql.parquet.mergeSchema", "false", ReaderOption("mergeschema", Some(Parquet))),
    ("spark.sql.files.maxRecordsPerFile", "0", WriterOption("maxrecordsperfile", None)),
    ("spark.sql.jsonGenerator.ignoreNullFields", "true", WriterOption("ignorenullfields", Some(Json))),
    ("spark.sql.parquet.compression.codec", "snappy", WriterOption("compression", Some(Parquet))),
    ("spark.sql.sources.partitionOverwriteMode", "STATIC", WriterOption("partitionoverwritemode", None)),

    // Tuning that programs often read back.
    ("spark.sql.adaptive.coalescePartitions.enabled", "true", Boolean),
    ("spark.sql.adaptive.enabled", "true", Boolean),
    ("spark.sql.adaptive.skewJoin.enabled", "true", Boolean),
    ("spark.sql.autoBroadcastJoinThreshold", "10485760b", Text),
    ("spark.sql.broadcastTimeout", "300", Text),
    ("spark.sql.cbo.enabled", "false", Boolean),
    ("spark.sql.debug.maxToStringFields", "25", Integer),
    ("spark.sql.execution.arrow.maxRecordsPerBatch", "10000", Integer),
    ("spark.sql.execution.arrow.pyspark.fallback.enabled", "true", Boolean),
    ("spark.sql.parquet.filterPushdown", "true", Boolean),

    ("spark.remote", "", Pinned),
    ("spark.sql.ansi.doubleQuotedIdentifiers", "false", Pinned),
    ("spark.sql.ansi.enforceReservedKeywords", "false", Pinned),
    ("spark.sql.ansi.relationPrecedence", "false", Pinned),
    ("spark.sql.binaryOutputStyle", "HEX_DISCRETE", Pinned),
    ("spark.sql.charAsVarchar", "false", Pinned),
    ("spark.sql.chunkBase64String.enabled", "true", Pinned),
    ("spark.sql.crossJoin.enabled", "true", Pinned),
    ("spark.sql.decimalOperations.allowPrecisionLoss", "true", Pinned),
    ("spark.sql.execution.arrow.pyspark.enabled", "true", Pinned),
    ("spark.sql.execution.arrow.useLargeVarTypes", "false", Pinned),
    ("spark.sql.execution.pandas.inferPandasDictAsMap", "false", Pinned),
    ("spark.sql.execution.pandas.structHandlingMode", "legacy", Pinned),
    ("spark.sql.execution.pyspark.binaryAsBytes", "true", Pinned),
    ("spark.sql.extensions", "", Pinned),
    ("spark.sql.files.ignoreInvalidPartitionPaths", "false", Pinned),
    ("spark.sql.function.concatBinaryAsString", "false", Pinned),
    ("spark.sql.function.eltOutputAsString", "false", Pinned),
    ("spark.sql.globalTempDatabase", "global_temp", Pinned),
    ("spark.sql.groupByAliases", "true", Pinned),
    ("spark.sql.groupByOrdinal", "true", Pinned),
    ("spark.sql.legacy.sizeOfNull", "true", Pinned),
    ("spark.sql.legacy.timeParserPolicy", "CORRECTED", Pinned),
    ("spark.sql.mapKeyDedupPolicy", "EXCEPTION", Pinned),
    ("spark.sql.orderByOrdinal", "true", Pinned),
    ("spark.sql.parquet.binaryAsString", "false", Pinned),
    ("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED", Pinned),
    ("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED", Pinned),
    ("spark.sql.parquet.fieldId.read.enabled", "false", Pinned),
    ("spark.sql.parquet.inferTimestampNTZ.enabled", "true", Pinned),
    ("spark.sql.parquet.int96AsTimestamp", "true", Pinned),
    ("spark.sql.parquet.int96RebaseModeInRead", "CORRECTED", Pinned),
    ("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED", Pinned),
    ("spark.sql.parquet.int96TimestampConversion", "false", Pinned),
    ("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS", Pinned),
    ("spark.sql.parquet.writeLegacyFormat", "false", Pinned),
    ("spark.sql.parser.escapedStringLiterals", "false", Pinned),
    ("spark.sql.parser.quotedRegexColumnNames", "false", Pinned),
    ("spark.sql.preserveCharVarcharTypeInfo", "false", Pinned),
    ("spark.sql.pyspark.inferNestedDictAsStruct.enabled", "false", Pinned),
    ("spark.sql.retainGroupColumns", "true", Pinned),
    ("spark.sql.sources.partitionColumnTypeInference.enabled", "true", Pinned),
    ("spark.sql.storeAssignmentPolicy", "ANSI", Pinned),
    ("spark.sql.timestampType", "TIMESTAMP_LTZ", Pinned),
];

/// Spark's own settings that are fixed when it starts. Each stands for the keys that begin so.
pub const FIXED: &[&str] = &[
    DEFAULT_PARALLELISM,
    "spark.driver.",
    "spark.dynamicAllocation.",
    "spark.executor.",
    "spark.jars",
    "spark.master",
    "spark.memory.",
    "spark.serializer",
    "spark.ui.",
];

/// The same for Spark SQL, which has another error for them.
pub const STATIC: &[&str] = &[
    "spark.sql.catalogImplementation",
    "spark.sql.extensions",
    "spark.sql.globalTempDatabase",
    "spark.sql.warehouse.dir",
];

pub fn entry(key: &str) -> Option<(&'static str, Kind)> {
    let known = ENTRIES.iter().find(|(name, ..)| *name == key);
    let legacy = || key.contains(".sql.legacy.") || key.contains(".pyspark.legacy.");
    known
        .map(|&(_, default, kind)| (default, kind))
        .or_else(|| legacy().then_some(("false", Pinned)))
}
