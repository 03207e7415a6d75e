//! The session's configuration, typed, as planning and execution read it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The settings that change what an expression means. A call keeps those it was analyzed under.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Semantics {
    /// `spark.sql.ansi.enabled`
    pub ansi: bool,
    /// `spark.sql.session.timeZone`
    pub time_zone: Arc<str>,
    /// Whether `spark.sql.mapKeyDedupPolicy` is `LAST_WIN`.
    pub last_key_wins: bool,
    /// `spark.sql.legacy.timeParserPolicy`
    pub time_parser: TimeParser,
}

/// Whose rules datetime patterns follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TimeParser {
    /// Those of Java's `DateTimeFormatter`.
    #[default]
    Corrected,
    /// Those of Java's `SimpleDateFormat`, as before Spark 3.0.
    Legacy,
    /// As `Corrected`, but text that only `Legacy` reads is an error, also where it would be null.
    Exception,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub semantics: Semantics,
    /// `spark.sql.caseSensitive`
    pub case_sensitive: bool,
    /// The N of `local[N]`: how many partitions a range or a local collection has.
    pub parallelism: usize,
    /// `spark.sql.shuffle.partitions`
    pub shuffle_partitions: usize,
    /// `spark.sql.files.maxPartitionBytes`
    pub max_partition_bytes: u64,
    /// `spark.firesteel.files.readLikeSpark`: take reader options at their defaults literally,
    /// even where a file plainly says otherwise.
    pub read_like_spark: bool,
    /// `spark.firesteel.optimizer.enabled`: rewrite plans for speed, not only so that they run.
    pub optimizes: bool,
    /// `spark.sql.execution.arrow.maxRecordsPerBatch`
    pub python_batch_rows: usize,
    /// The settings of `spark.sql.execution` and its legacy twin that were given a value.
    pub python_options: Vec<(String, String)>,
}

impl Default for Semantics {
    fn default() -> Self {
        Self {
            ansi: true,
            time_zone: "UTC".into(),
            last_key_wins: false,
            time_parser: TimeParser::default(),
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            semantics: Semantics::default(),
            case_sensitive: false,
            parallelism: 1,
            shuffle_partitions: 200,
            max_partition_bytes: 128 << 20,
            read_like_spark: false,
            optimizes: true,
            python_batch_rows: 10_000,
            python_options: Vec::new(),
        }
    }
}

impl Settings {
    /// Whether two identifiers name the same thing.
    pub fn same_name(&self, left: &str, right: &str) -> bool {
        if self.case_sensitive {
            left == right
        } else if left.is_ascii() && right.is_ascii() {
            left.eq_ignore_ascii_case(right)
        } else {
            left.to_lowercase() == right.to_lowercase()
        }
    }
}
