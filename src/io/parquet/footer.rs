//! Footers, kept between queries for as long as their file stays the same.

use std::fs::{File, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::SystemTime;

use firesteel_plan::TableStatistics;
use firesteel_types::{Condition, ErrorClass, Fields, Result};
use foldhash::HashMap;
use parking_lot::Mutex;
use parquet::arrow::arrow_reader::ArrowReaderMetadata;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};

use super::storage::Storage;
use super::{Decoded, corrupt, reading, schema};
use crate::conditions::unreadable;

const CANNOT_READ_FILE_FOOTER: Condition =
    Condition::new(ErrorClass::Spark, "FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER", "KD001");

/// The cache starts afresh when it holds more than this.
const CACHED_BYTES: usize = 64 << 20;

pub(super) struct Footer {
    pub path: Arc<Path>,
    version: Version,
    pub arrow: ArrowReaderMetadata,
    /// The file's top-level columns.
    pub fields: Fields,
    /// For each of them, its leaf if it is one flat column.
    pub leaves: Vec<Option<usize>>,
    pub statistics: OnceLock<TableStatistics>,
}

#[derive(PartialEq)]
struct Version {
    length: u64,
    modified: Option<SystemTime>,
    /// Catches a file that was replaced by one of the same length and time.
    identity: (u64, i64, i64),
}

#[derive(Default)]
struct Cache {
    footers: HashMap<Arc<Path>, Arc<Footer>>,
    bytes: usize,
}

impl From<Metadata> for Version {
    fn from(metadata: Metadata) -> Self {
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            identity: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

fn open(path: &Path) -> std::io::Result<(Storage, Version)> {
    let file = File::open(path)?;
    let version = Version::from(file.metadata()?);
    Ok((Storage::new(file, version.length), version))
}

impl Footer {
    pub(super) fn of(path: &Arc<Path>) -> Result<Arc<Self>> {
        static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
        let (storage, version) = open(path).map_err(|cause| unreadable(path, cause))?;
        if let Some(footer) = CACHE.lock().footers.get(path).filter(|old| old.version == version) {
            return Ok(footer.clone());
        }
        firesteel_types::check_cancelled()?;
        let parsed = reading(path, || Ok(ParquetMetaDataReader::new().parse_and_finish(&storage)))?;
        let metadata = parsed.map_err(|cause| {
            let path = path.display();
            let message = format!(
                "Encountered error while reading file {path}. It is not a Parquet file, or it is \
                 damaged or cut short: {cause}"
            );
            CANNOT_READ_FILE_FOOTER.error(message).with("path", path)
        })?;
        let bytes = metadata.memory_size();
        let (arrow, fields) = reading(path, || schema::of_file(Arc::new(metadata)))?;
        let descriptor = arrow.parquet_schema();
        let mut leaves = vec![None; fields.len()];
        for (leaf, column) in descriptor.columns().iter().enumerate() {
            if column.path().parts().len() == 1 && column.max_rep_level() == 0 {
                leaves[descriptor.get_column_root_idx(leaf)] = Some(leaf);
            }
        }
        let (path, statistics) = (path.clone(), OnceLock::new());
        let footer = Arc::new(Self { path, version, arrow, fields, leaves, statistics });
        let mut cache = CACHE.lock();
        if cache.bytes > CACHED_BYTES {
            *cache = Cache::default();
        }
        cache.bytes += bytes;
        cache.footers.insert(footer.path.clone(), footer.clone());
        Ok(footer)
    }

    pub(super) fn metadata(&self) -> &ParquetMetaData {
        self.arrow.metadata()
    }

    /// Opens the file, which must still be the one that this footer describes.
    pub(super) fn storage(&self) -> Decoded<Storage> {
        let (storage, version) = open(&self.path)?;
        // A new link to it, as an append makes, changes only the time in its identity.
        let content = |it: &Version| (it.length, it.modified, it.identity.0);
        if content(&version) != content(&self.version) {
            return Err(corrupt("the file changed while the query ran"));
        }
        Ok(storage)
    }
}
