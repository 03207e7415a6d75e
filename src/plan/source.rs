//! Where rows come from, and what is known about them beforehand.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrow_array::RecordBatch;
use firesteel_types::{DataType, Field, Fields, Result, Value};
use serde::{Deserialize, Serialize};

/// A reader's or a writer's options, with keys in lower case.
pub type Options = BTreeMap<String, String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Source {
    Files(FileSource),
    Memory(MemorySource),
    Range(RangeSource),
    /// It lives in the driver, so a plan that reads it cannot be shipped.
    #[serde(skip)]
    Rdd(RddSource),
    #[serde(skip)]
    Cached(crate::CachedSource),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileFormat {
    Parquet,
    Csv,
    Json,
    Text,
    Xml,
    Orc,
    Avro,
    Binary,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileSource {
    pub format: FileFormat,
    pub options: Options,
    /// The columns stored in the files, then those given by `key=value` folders.
    pub schema: Fields,
    /// How many of the last columns come from folders.
    pub partition_columns: usize,
    /// The column of each of a file's partition values. One that the files hold too is not among
    /// the last, and still has the folder's value.
    pub folder_columns: Vec<usize>,
    pub files: Vec<DataFile>,
    pub provenance: Provenance,
    /// What columns hold, by name, in the Parquet files that lack them. Any other holds null.
    pub defaults: Vec<(Arc<str>, Value)>,
}

/// What was asked for, so that the cache can tell a source again and list its files anew.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Provenance {
    /// Absolute, and perhaps patterns.
    pub paths: Vec<std::path::PathBuf>,
    /// The database and the name of a table of the catalog.
    pub table: Option<[Arc<str>; 2]>,
    /// What a reader of that table adds to its options.
    pub options: Options,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DataFile {
    pub path: Arc<std::path::Path>,
    pub bytes: u64,
    /// With the length, what tells that the file has changed since it was listed.
    pub modified: Option<std::time::SystemTime>,
    pub partition_values: Vec<Value>,
}

/// Rows that the user handed over, in buffers that nothing changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MemorySource {
    pub schema: Fields,
    /// In any Arrow types that convert to the schema's.
    #[serde(with = "arrow_stream")]
    pub batches: Vec<RecordBatch>,
    /// How many slices the rows are cut into.
    pub partitions: usize,
    /// Whether Spark holds these rows in its plan, as it does a pandas frame's, and not in an RDD.
    pub local: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RangeSource {
    pub start: i64,
    pub end: i64,
    pub step: i64,
    pub partitions: usize,
}

/// The rows of an RDD, which each query computes anew.
#[derive(Clone, Debug)]
pub struct RddSource {
    pub schema: Fields,
    pub partitions: u32,
    pub rows: Arc<dyn RddRows>,
    /// How many of the first rows are enough.
    pub limit: Option<u64>,
}

pub trait RddRows: std::fmt::Debug + Send + Sync {
    /// Runs a job. With a `limit`, any rows after that many may be left out.
    fn compute(&self, limit: Option<u64>) -> Result<Vec<Vec<RecordBatch>>>;
}

#[derive(Clone, Debug, Default)]
pub struct TableStatistics {
    /// Exact where the source records it, and estimated otherwise.
    pub rows: f64,
    /// One for each column of the source's schema, or none at all.
    pub columns: Vec<ColumnStatistics>,
}

/// Estimates for choosing a plan. No answer may depend on them.
#[derive(Clone, Debug, Default)]
pub struct ColumnStatistics {
    pub bounds: Option<(Value, Value)>,
    pub distinct: Option<f64>,
    pub nulls: Option<f64>,
}

/// How the optimizer learns about sources without knowing how they are read.
pub trait Statistics {
    fn of(&self, source: &Source) -> Result<Arc<TableStatistics>>;
}

impl Source {
    pub fn schema(&self) -> Fields {
        match self {
            Self::Files(files) => files.schema.clone(),
            Self::Memory(memory) => memory.schema.clone(),
            Self::Rdd(rdd) => rdd.schema.clone(),
            Self::Cached(cached) => cached.schema.clone(),
            Self::Range(_) => Arc::new([Field::new("id", DataType::Long, false)]),
        }
    }
}

impl MemorySource {
    pub fn rows(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }
}

impl RangeSource {
    pub fn rows(&self) -> u64 {
        let (span, step) = (i128::from(self.end) - i128::from(self.start), i128::from(self.step));
        if span.signum() != step.signum() || step == 0 {
            return 0;
        }
        span.unsigned_abs().div_ceil(step.unsigned_abs()) as u64
    }
}

/// Record batches as the bytes of an Arrow IPC stream.
mod arrow_stream {
    use arrow_array::RecordBatch;
    use arrow_ipc::reader::StreamReader;
    use arrow_ipc::writer::StreamWriter;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

    pub fn serialize<S: Serializer>(batches: &[RecordBatch], out: S) -> Result<S::Ok, S::Error> {
        let write = |first: &RecordBatch| {
            let mut writer = StreamWriter::try_new(Vec::new(), first.schema_ref())?;
            batches.iter().try_for_each(|batch| writer.write(batch))?;
            writer.into_inner()
        };
        batches.first().map(write).transpose().map_err(ser::Error::custom)?.serialize(out)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(input: D) -> Result<Vec<RecordBatch>, D::Error> {
        let Some(bytes) = Option::<Vec<u8>>::deserialize(input)? else { return Ok(Vec::new()) };
        StreamReader::try_new(&bytes[..], None)
            .and_then(Iterator::collect)
            .map_err(de::Error::custom)
    }
}
