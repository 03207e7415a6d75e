//! The settings that firesteel knows, with Spark's defaults.
//!
//! Any other key is stored and not read. Those tune how Spark runs and leave its answers alone.

use firesteel_plan::FileFormat::{self, Avro, Binary, Csv, Json, Orc, Parquet};
use firesteel_types::DataType;

use super::uses::Use::{self, Call, Read, Write};

pub const ANSI: &str = "spark.sql.ansi.enabled";
pub const BATCH_RECORDS: &str = "spark.sql.execution.arrow.maxRecordsPerBatch";
pub const CASE_SENSITIVE: &str = "spark.sql.caseSensitive";
pub const CATALOG_IMPLEMENTATION: &str = "spark.sql.catalogImplementation";
pub const DEFAULT_FORMAT: &str = "spark.sql.sources.default";
pub const DEFAULT_PARALLELISM: &str = "spark.default.parallelism";
pub const DRIVER_MEMORY: &str = "spark.driver.memory";
pub const MAP_KEY_POLICY: &str = "spark.sql.mapKeyDedupPolicy";
pub const MAX_PARTITION_BYTES: &str = "spark.sql.files.maxPartitionBytes";
pub const READ_LIKE_SPARK: &str = "spark.firesteel.files.readLikeSpark";
pub const SHUFFLE_PARTITIONS: &str = "spark.sql.shuffle.partitions";
pub const SUBSTITUTE: &str = "spark.sql.variable.substitute";
pub const TIME_PARSER: &str = "spark.sql.legacy.timeParserPolicy";
pub const TIME_ZONE: &str = "spark.sql.session.timeZone";
pub const WAREHOUSE: &str = "spark.sql.warehouse.dir";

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
    /// The same, but another value is refused only when a query does one of these things.
    Affects(&'static [Use]),
    /// The default of an option of readers, of one format or of all.
    ReaderOption(&'static str, Option<FileFormat>),
    /// The same for writers.
    WriterOption(&'static str, Option<FileFormat>),
    /// The same for readers and writers of every format.
    FileOption(&'static str),
}

use Kind::{
    Affects, Boolean, Bytes, FileOption, Integer, Pinned, Positive, ReaderOption, Text, TimeZone, WriterOption,
};

const DECIMAL_ARITHMETIC: &[Use] = &[Call(
    &[
        "+",
        "-",
        "*",
        "/",
        "%",
        "mod",
        "pmod",
        "try_add",
        "try_subtract",
        "try_multiply",
        "try_divide",
        "try_mod",
    ],
    |arguments| arguments.iter().any(|operand| matches!(operand.data_type, DataType::Decimal(_))),
)];

const LEGACY_LAYOUTS: &[Use] = &[Write(Parquet, |column| {
    matches!(column, DataType::Decimal(_) | DataType::Array { .. } | DataType::Map { .. })
})];

const fn calls(names: &'static [&'static str]) -> Use {
    Call(names, |_| true)
}

fn is_dated(column: &DataType) -> bool {
    matches!(column, DataType::Date | DataType::Timestamp)
}

fn is_timestamp(column: &DataType) -> bool {
    *column == DataType::Timestamp
}

/// Each setting's key, default and kind.
#[rustfmt::skip]
pub const ENTRIES: &[(&str, &str, Kind)] = &[
    (ANSI, "true", Boolean),
    (CASE_SENSITIVE, "false", Boolean),
    (CATALOG_IMPLEMENTATION, "in-memory", Text),
    (DEFAULT_FORMAT, "parquet", Text),
    ("spark.sql.defaultCacheStorageLevel", "MEMORY_AND_DISK", Text),
    (MAP_KEY_POLICY, "EXCEPTION", Text),
    (MAX_PARTITION_BYTES, "134217728b", Bytes),
    (READ_LIKE_SPARK, "false", Boolean),
    (SHUFFLE_PARTITIONS, "200", Positive),
    (SUBSTITUTE, "true", Boolean),
    (TIME_ZONE, "UTC", TimeZone),
    ("spark.sql.cteRecursionLevelLimit", "100", Integer),
    ("spark.sql.cteRecursionRowLimit", "1000000", Integer),
    ("spark.sql.pivotMaxValues", "10000", Integer),
    ("spark.sql.transposeMaxValues", "500", Integer),
    ("spark.sql.execution.arrow.pyspark.enabled", "true", Boolean),
    ("spark.sql.execution.pythonUDTF.arrow.enabled", "true", Boolean),
    ("spark.sql.python.filterPushdown.enabled", "false", Boolean),
    ("spark.sql.repl.eagerEval.enabled", "false", Boolean),
    ("spark.sql.repl.eagerEval.maxNumRows", "20", Integer),
    ("spark.sql.repl.eagerEval.truncate", "20", Integer),

    ("spark.sql.columnNameOfCorruptRecord", "_corrupt_record", ReaderOption("columnnameofcorruptrecord", None)),
    ("spark.sql.files.ignoreCorruptFiles", "false", ReaderOption("ignorecorruptfiles", None)),
    ("spark.sql.files.ignoreMissingFiles", "false", ReaderOption("ignoremissingfiles", None)),
    ("spark.sql.avro.compression.codec", "snappy", WriterOption("compression", Some(Avro))),
    ("spark.sql.avro.datetimeRebaseModeInRead", "CORRECTED", Affects(&[Read(Avro, is_dated)])),
    ("spark.sql.avro.datetimeRebaseModeInWrite", "CORRECTED", Affects(&[Write(Avro, is_dated)])),
    ("spark.sql.orc.compression.codec", "zstd", WriterOption("orc.compress", Some(Orc))),
    ("spark.sql.orc.mergeSchema", "false", ReaderOption("mergeschema", Some(Orc))),
    ("spark.sql.sources.binaryFile.maxLength", "2147483647", ReaderOption("spark.sql.sources.binaryfile.maxlength", Some(Binary))),
    ("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED", ReaderOption("datetimerebasemode", Some(Parquet))),
    ("spark.sql.parquet.int96RebaseModeInRead", "CORRECTED", ReaderOption("int96rebasemode", Some(Parquet))),
    ("spark.sql.legacy.parquet.datetimeRebaseModeInRead", "CORRECTED", ReaderOption("datetimerebasemode", Some(Parquet))),
    ("spark.sql.legacy.parquet.int96RebaseModeInRead", "CORRECTED", ReaderOption("int96rebasemode", Some(Parquet))),
    ("spark.sql.parquet.mergeSchema", "false", ReaderOption("mergeschema", Some(Parquet))),
    ("spark.sql.files.maxRecordsPerFile", "0", WriterOption("maxrecordsperfile", None)),
    ("spark.sql.jsonGenerator.ignoreNullFields", "true", WriterOption("ignorenullfields", Some(Json))),
    ("spark.sql.parquet.compression.codec", "snappy", WriterOption("compression", Some(Parquet))),
    ("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS", WriterOption("outputtimestamptype", Some(Parquet))),
    ("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED", WriterOption("datetimerebasemodeinwrite", Some(Parquet))),
    ("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED", WriterOption("int96rebasemodeinwrite", Some(Parquet))),
    ("spark.sql.legacy.parquet.datetimeRebaseModeInWrite", "CORRECTED", WriterOption("datetimerebasemodeinwrite", Some(Parquet))),
    ("spark.sql.legacy.parquet.int96RebaseModeInWrite", "CORRECTED", WriterOption("int96rebasemodeinwrite", Some(Parquet))),
    ("spark.sql.sources.partitionOverwriteMode", "STATIC", WriterOption("partitionoverwritemode", None)),

    // Tuning that programs often read back.
    ("spark.sql.adaptive.coalescePartitions.enabled", "true", Boolean),
    ("spark.sql.adaptive.enabled", "true", Boolean),
    ("spark.sql.adaptive.skewJoin.enabled", "true", Boolean),
    ("spark.sql.autoBroadcastJoinThreshold", "10485760b", Text),
    ("spark.sql.broadcastTimeout", "300", Text),
    ("spark.sql.cbo.enabled", "false", Boolean),
    ("spark.sql.debug.maxToStringFields", "25", Integer),
    ("spark.sql.execution.pythonUDF.arrow.enabled", "true", Boolean),
    ("spark.sql.execution.pandas.convertToArrowArraySafely", "true", Boolean),
    ("spark.sql.execution.pythonUDF.pandas.intToDecimalCoercionEnabled", "false", Boolean),
    ("spark.sql.execution.pythonUDF.pandas.preferIntExtensionDtype", "false", Boolean),
    ("spark.sql.legacy.execution.pandas.groupedMap.assignColumnsByName", "true", Boolean),
    ("spark.sql.legacy.execution.pythonUDF.pandas.conversion.enabled", "false", Pinned),
    (BATCH_RECORDS, "10000", Integer),
    ("spark.sql.execution.arrow.pyspark.fallback.enabled", "true", Boolean),
    ("spark.sql.legacy.allowUntypedScalaUDF", "false", Boolean),
    ("spark.sql.legacy.charVarcharAsString", "false", Boolean),
    ("spark.sql.parquet.filterPushdown", "true", Boolean),

    ("spark.sql.timestampNanosTypes.enabled", "false", Pinned),
    ("spark.sql.variant.allowDuplicateKeys", "false", Affects(VARIANT_PARSING)),
    ("spark.sql.chunkBase64String.enabled", "true", Affects(&[calls(&["base64"])])),
    ("spark.sql.decimalOperations.allowPrecisionLoss", "true", Affects(DECIMAL_ARITHMETIC)),
    ("spark.sql.function.concatBinaryAsString", "false", Affects(&[calls(&["concat", "||"])])),
    ("spark.sql.function.eltOutputAsString", "false", Affects(&[calls(&["elt"])])),
    ("spark.sql.legacy.sizeOfNull", "true", Affects(&[calls(&["size", "cardinality"])])),
    (TIME_PARSER, "CORRECTED", FileOption(firesteel_codecs::temporal::POLICY)),
    ("spark.sql.parquet.binaryAsString", "false", Affects(&[Read(Parquet, |column| *column == DataType::Binary)])),
    ("spark.sql.parquet.fieldId.read.enabled", "false", Affects(&[Read(Parquet, |_| true)])),
    ("spark.sql.parquet.inferTimestampNTZ.enabled", "true", Affects(&[Read(Parquet, |column| *column == DataType::TimestampNtz)])),
    ("spark.sql.parquet.int96AsTimestamp", "true", Affects(&[Read(Parquet, is_timestamp)])),
    ("spark.sql.parquet.int96TimestampConversion", "false", Affects(&[Read(Parquet, is_timestamp)])),
    ("spark.sql.parquet.writeLegacyFormat", "false", Affects(LEGACY_LAYOUTS)),
    // It governs INSERT, which is refused by name.
    ("spark.sql.storeAssignmentPolicy", "ANSI", Affects(&[])),

    ("spark.remote", "", Pinned),
    ("spark.sql.ansi.doubleQuotedIdentifiers", "false", Pinned),
    ("spark.sql.ansi.enforceReservedKeywords", "false", Pinned),
    ("spark.sql.ansi.relationPrecedence", "false", Pinned),
    ("spark.sql.binaryOutputStyle", "HEX_DISCRETE", Pinned),
    ("spark.sql.charAsVarchar", "false", Pinned),
    ("spark.sql.crossJoin.enabled", "true", Pinned),
    ("spark.sql.execution.arrow.useLargeVarTypes", "false", Pinned),
    ("spark.sql.execution.pandas.inferPandasDictAsMap", "false", Pinned),
    ("spark.sql.execution.pandas.structHandlingMode", "legacy", Pinned),
    ("spark.sql.execution.pyspark.binaryAsBytes", "true", Pinned),
    ("spark.sql.extensions", "", Pinned),
    ("spark.sql.files.ignoreInvalidPartitionPaths", "false", Pinned),
    ("spark.sql.globalTempDatabase", "global_temp", Pinned),
    ("spark.sql.groupByAliases", "true", Pinned),
    ("spark.sql.groupByOrdinal", "true", Pinned),
    ("spark.sql.legacy.ctePrecedencePolicy", "CORRECTED", Pinned),
    ("spark.sql.orderByOrdinal", "true", Pinned),
    ("spark.sql.parser.escapedStringLiterals", "false", Pinned),
    ("spark.sql.parser.quotedRegexColumnNames", "false", Pinned),
    ("spark.sql.preserveCharVarcharTypeInfo", "false", Pinned),
    ("spark.sql.pyspark.inferNestedDictAsStruct.enabled", "false", Pinned),
    ("spark.sql.retainGroupColumns", "true", Pinned),
    ("spark.sql.sources.partitionColumnTypeInference.enabled", "true", Pinned),
    ("spark.sql.timestampType", "TIMESTAMP_LTZ", Pinned),
];

/// Settings outside Spark SQL that are fixed at the start. Each stands for the keys that begin so.
pub const FIXED: &[&str] = &[
    DEFAULT_PARALLELISM,
    "spark.driver.",
    "spark.dynamicAllocation.",
    "spark.executor.",
    "spark.firesteel.python.placement",
    "spark.jars",
    "spark.master",
    "spark.memory.",
    "spark.serializer",
    "spark.ui.",
];

/// The same for Spark SQL, which has another error for them.
pub const STATIC: &[&str] =
    &[CATALOG_IMPLEMENTATION, "spark.sql.extensions", "spark.sql.globalTempDatabase", WAREHOUSE];

pub fn entry(key: &str) -> Option<(&'static str, Kind)> {
    let known = ENTRIES.iter().find(|(name, ..)| *name == key);
    let legacy = || key.contains(".sql.legacy.") || key.contains(".pyspark.legacy.");
    known
        .map(|&(_, default, kind)| (default, kind))
        .or_else(|| legacy().then_some(("false", Pinned)))
}
