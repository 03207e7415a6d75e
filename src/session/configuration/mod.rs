//! A session's configuration: text under Spark's keys, and the [`Settings`] that it amounts to.

mod entries;
mod uses;
mod values;
mod variables;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use firesteel_plan::recursion::RecursionLimits;
use firesteel_plan::{FileFormat, Options};
use firesteel_types::{Result, Semantics, Settings};

pub use self::entries::ANY_SUBQUERY;
use self::entries::{
    ANSI, BATCH_RECORDS, CASE_SENSITIVE, CATALOG_IMPLEMENTATION, DEFAULT_PARALLELISM,
    DRIVER_MEMORY, ENTRIES, FIXED, Kind, MAP_KEY_POLICY, MAX_PARTITION_BYTES, READ_LIKE_SPARK,
    SHUFFLE_PARTITIONS, STATIC, TIME_ZONE, WAREHOUSE, entry,
};
pub use self::entries::{DEFAULT_FORMAT, VIEW_GENERATED_NAMES, VIEW_SCHEMA_MODES};
use crate::application::threads_of;
use crate::conditions::{CANNOT_MODIFY_CONFIG, CANNOT_MODIFY_STATIC_CONFIG, SQL_CONF_NOT_FOUND};

#[derive(Clone)]
pub struct Configuration {
    values: BTreeMap<String, String>,
    local_zone: Arc<str>,
    warehouse: Arc<Path>,
    settings: Arc<Settings>,
    unmet: Vec<uses::Unmet>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

/// Whether a setting can only be given when the application starts.
pub fn is_fixed(key: &str) -> bool {
    check_changeable(key).is_err()
}

/// Whether this is a known setting that a running session can change.
pub fn is_modifiable(key: &str) -> bool {
    entry(key).is_some() && !is_fixed(key)
}

fn check_changeable(key: &str) -> Result<()> {
    let among = |keys: &[&str]| keys.iter().any(|start| key.starts_with(start));
    let condition = match (among(FIXED), among(STATIC)) {
        (true, _) => CANNOT_MODIFY_CONFIG,
        (_, true) => CANNOT_MODIFY_STATIC_CONFIG,
        _ => return Ok(()),
    };
    let message = format!("Cannot modify \"{key}\" in a running session. Give it to the builder.");
    Err(condition.error(message).with("key", format!("\"{key}\"")))
}

impl Configuration {
    pub(crate) fn new(mut values: BTreeMap<String, String>) -> Result<Self> {
        values.iter().try_for_each(|(key, value)| values::validate(key, value))?;
        let threads = threads_of(values.entry("spark.master".into()).or_insert("local[*]".into()))?;
        let parallelism = values
            .get(DEFAULT_PARALLELISM)
            .map_or(Ok(threads), |count| values::positive(DEFAULT_PARALLELISM, count))?;
        let local_zone = jiff::tz::TimeZone::system().iana_name().unwrap_or("UTC").into();
        let settings = Arc::new(Settings { parallelism, ..Settings::default() });
        let warehouse = values.get(WAREHOUSE).map_or("spark-warehouse", String::as_str);
        let warehouse = firesteel_io::files::local_path(warehouse)?.into();
        let mut configuration = Self { warehouse, values, local_zone, settings, unmet: Vec::new() };
        configuration.memory_limit()?;
        configuration.refresh()?;
        Ok(configuration)
    }

    /// The settings that were given a value.
    pub fn all(&self) -> &BTreeMap<String, String> {
        &self.values
    }

    pub fn get_if_set(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(String::as_str)
    }

    pub fn get(&self, key: &str) -> Result<String> {
        if key == WAREHOUSE {
            return Ok(format!("file:{}", self.warehouse.display()));
        }
        let default = || match key {
            TIME_ZONE => Some(&*self.local_zone),
            _ => entry(key).map(|(default, _)| default),
        };
        self.get_if_set(key).or_else(default).map(String::from).ok_or_else(|| {
            SQL_CONF_NOT_FOUND
                .error(format!("The SQL config \"{key}\" cannot be found."))
                .with("sqlConf", format!("\"{key}\""))
        })
    }

    /// Sets `key` or, without a value, gives it its default again.
    pub(crate) fn set(&mut self, key: &str, value: Option<&str>) -> Result<()> {
        check_changeable(key)?;
        match value {
            Some(value) => {
                values::validate(key, value)?;
                self.values.insert(key.into(), value.into())
            }
            None => self.values.remove(key),
        };
        self.refresh()
    }

    pub(crate) fn is_on(&self, key: &str) -> bool {
        self.get(key).and_then(|value| values::boolean(key, &value)).unwrap_or(false)
    }

    pub(crate) fn default_schema_mode(&self) -> &'static str {
        if self.is_on(entries::VIEW_SCHEMA_COMPENSATION) { "COMPENSATION" } else { "BINDING" }
    }

    /// Every setting that a session can change, with its value.
    pub(crate) fn known(&self) -> Result<BTreeMap<String, String>> {
        let keys = ENTRIES.iter().map(|(key, ..)| *key).filter(|key| is_modifiable(key));
        keys.map(|key| Ok((key.to_owned(), self.get(key)?))).collect()
    }

    /// What a stored view or function keeps from its creation: the settings that analysis reads.
    pub(crate) fn kept(&self) -> BTreeMap<String, String> {
        let keys =
            [ANSI, CASE_SENSITIVE, MAP_KEY_POLICY, entries::TIME_PARSER, TIME_ZONE].into_iter();
        keys.filter_map(|key| Some((key.to_owned(), self.get(key).ok()?))).collect()
    }

    pub(crate) fn settings(&self) -> &Arc<Settings> {
        &self.settings
    }

    pub(crate) fn warehouse(&self) -> &Path {
        &self.warehouse
    }

    pub(crate) fn has_lasting_catalog(&self) -> bool {
        self.get_if_set(CATALOG_IMPLEMENTATION) == Some("hive")
    }

    pub(crate) fn recursion_limits(&self) -> Result<RecursionLimits> {
        // A negative number is no limit.
        let limit = |key| Ok(u64::try_from(values::integer(key, &self.get(key)?)?).ok());
        Ok(RecursionLimits {
            levels: limit("spark.sql.cteRecursionLevelLimit")?,
            rows: limit("spark.sql.cteRecursionRowLimit")?,
        })
    }

    pub fn memory_limit(&self) -> Result<Option<u64>> {
        const MEBIBYTES: u32 = 20;
        let size = self.get_if_set(DRIVER_MEMORY);
        size.map(|size| values::bytes(DRIVER_MEMORY, size, MEBIBYTES)).transpose()
    }

    /// The most bytes that an action may collect.
    pub(crate) fn largest_result(&self) -> Result<usize> {
        const KEY: &str = "spark.driver.maxResultSize";
        let bytes = self.get_if_set(KEY).map(|size| values::bytes(KEY, size, 0)).transpose()?;
        Ok(bytes.filter(|&bytes| bytes > 0).map_or(usize::MAX, |bytes| bytes as usize))
    }

    /// The most bytes of objects that a Python task holds before it spills, if that is set.
    pub(crate) fn python_task_memory(&self) -> Result<Option<u64>> {
        const KEY: &str = "spark.python.worker.memory";
        self.get_if_set(KEY).map(|size| values::bytes(KEY, size, 0)).transpose()
    }

    /// The most bytes that a thread of an operator holds before it spills.
    pub(crate) fn spill_threshold(&self) -> Result<Option<u64>> {
        const KEY: &str = "spark.shuffle.spill.maxSizeInBytesForSpillThreshold";
        self.get_if_set(KEY).map(|size| values::bytes(KEY, size, 0)).transpose()
    }

    /// Adds the options that settings imply, where the reader or writer was not given them.
    pub(crate) fn complete(&self, options: &mut Options, format: FileFormat, direction: Direction) {
        for &(key, default, kind) in ENTRIES {
            let (option, only) = match (kind, direction) {
                (Kind::ReaderOption(option, only), Direction::Read)
                | (Kind::WriterOption(option, only), Direction::Write) => (option, only),
                (Kind::FileOption(option), _) => (option, None),
                _ => continue,
            };
            if let Some(value) = self.get_if_set(key)
                && !value.eq_ignore_ascii_case(default)
                && only.is_none_or(|only| only == format)
            {
                options.entry(option.into()).or_insert_with(|| value.into());
            }
        }
    }

    fn refresh(&mut self) -> Result<()> {
        self.unmet = self.unmet_settings();
        let boolean = |key| values::boolean(key, &self.get(key)?);
        let partition_bytes = self.get(MAX_PARTITION_BYTES)?;
        self.settings = Arc::new(Settings {
            semantics: Semantics {
                ansi: boolean(ANSI)?,
                time_zone: self.get(TIME_ZONE)?.into(),
                last_key_wins: values::last_key_wins(MAP_KEY_POLICY, &self.get(MAP_KEY_POLICY)?)?,
                time_parser: values::time_parser(
                    entries::TIME_PARSER,
                    &self.get(entries::TIME_PARSER)?,
                )?,
            },
            case_sensitive: boolean(CASE_SENSITIVE)?,
            parallelism: self.settings.parallelism,
            shuffle_partitions: values::positive(
                SHUFFLE_PARTITIONS,
                &self.get(SHUFFLE_PARTITIONS)?,
            )?,
            max_partition_bytes: values::bytes(MAX_PARTITION_BYTES, &partition_bytes, 0)?,
            read_like_spark: boolean(READ_LIKE_SPARK)?,
            optimizes: boolean(entries::OPTIMIZER)?,
            python_batch_rows: match values::integer(BATCH_RECORDS, &self.get(BATCH_RECORDS)?)? {
                rows @ 1.. => rows as usize,
                _ => usize::MAX,
            },
            python_options: (self.values.iter())
                .filter(|(key, _)| key.contains(".execution.") || key.contains(".sql.python."))
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
        });
        Ok(())
    }
}
