//! What reads and writes ORC's bytes: pyarrow, which the bindings bring.

use std::path::Path;
use std::sync::OnceLock;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use firesteel_types::{Error, Result};

/// Why a call failed, in the library's words.
pub type OrcResult<T> = Result<T, String>;

/// Its calls come from any thread, so whoever runs a query must not hold Python's lock.
pub trait OrcLibrary: Sync {
    /// Runs `work` while other threads can call this library.
    fn unlocked(&self, work: &mut (dyn FnMut() + Send));

    fn footer(&self, path: &Path) -> OrcResult<OrcFooter>;

    /// These columns of a stripe in the file's order, or all of them.
    fn stripe(
        &self,
        path: &Path,
        stripe: usize,
        columns: Option<&[&str]>,
    ) -> OrcResult<RecordBatch>;

    fn create(&self, path: &Path, compression: &str) -> OrcResult<Box<dyn OrcFile>>;
}

pub struct OrcFooter {
    pub schema: SchemaRef,
    pub stripes: usize,
    pub rows: usize,
}

pub trait OrcFile: Send {
    fn write(&mut self, schema: SchemaRef, batches: Vec<RecordBatch>) -> OrcResult<()>;

    fn close(&mut self) -> OrcResult<()>;
}

static LIBRARY: OnceLock<&'static dyn OrcLibrary> = OnceLock::new();

pub fn use_orc_library(library: &'static dyn OrcLibrary) {
    LIBRARY.get_or_init(|| library);
}

/// For a caller that may hold Python's lock, and whose `work` waits for threads that may need it.
pub fn without_python_lock<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let Some(library) = LIBRARY.get() else { return work() };
    let (mut work, mut result) = (Some(work), None);
    library.unlocked(&mut || result = work.take().map(|work| work()));
    result.unwrap_or_else(|| Err(Error::internal("Python is shutting down.")))
}

pub(crate) fn library() -> Result<&'static dyn OrcLibrary> {
    LIBRARY.get().copied().ok_or_else(|| Error::internal("This process has no library for ORC."))
}
