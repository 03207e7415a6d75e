//! The files that the tasks of an RDD read and write.

use std::path::PathBuf;

use firesteel_io::files::{is_splittable, list_inputs};
use firesteel_io::{Codec, LineReader, PartFile, PartFolder};
use firesteel_plan::DataFile;
use firesteel_types::Error;
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};

use crate::errors::{engine, guard};
use crate::watch::engine_detached;

/// Few enough that the strings are still in the cache when the next step takes them.
const LINES_AT_A_TIME: usize = 512;
const BUFFER_BYTES: usize = 256 << 10;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Lines>()?;
    module.add_class::<OutputFolder>()?;
    module.add_function(wrap_pyfunction!(input_files, module)?)?;
    module.add_function(wrap_pyfunction!(write_part, module)?)
}

/// Each file's path and size, and whether it may be cut into splits.
#[pyfunction]
fn input_files(py: Python<'_>, paths: &str, skips_folders: bool) -> PyResult<Vec<InputFile>> {
    let files = engine_detached(py, || list_inputs(paths, skips_folders))?;
    let describe =
        |file: DataFile| (file.path.as_os_str().into(), file.bytes, is_splittable(&file.path));
    Ok(files.into_iter().map(describe).collect())
}

type InputFile = (std::ffi::OsString, u64, bool);

/// An iterator over lists of the lines that begin in a range of a file.
#[pyclass(module = "firesteel._native")]
struct Lines {
    /// Never contended: the lock only makes the reader `Sync`.
    reader: Mutex<LineReader>,
    as_text: bool,
}

#[pymethods]
impl Lines {
    #[new]
    fn new(
        path: PathBuf,
        bytes: u64,
        start: u64,
        end: u64,
        whole: bool,
        as_text: bool,
        read_like_spark: bool,
    ) -> Self {
        let file =
            DataFile { path: path.into(), bytes, modified: None, partition_values: Vec::new() };
        Self { reader: LineReader::open(&file, start..end, whole, read_like_spark).into(), as_text }
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyList>>> {
        let reader = self.reader.get_mut();
        if !engine(|| reader.fill())? {
            return Ok(None);
        }
        let mut lines = Vec::with_capacity(LINES_AT_A_TIME);
        while lines.len() < LINES_AT_A_TIME
            && let Some(line) = reader.next_line()
        {
            lines.push(match self.as_text {
                true => PyString::from_bytes(py, line)?.into_any(),
                false => PyBytes::new(py, line).into_any(),
            });
        }
        PyList::new(py, lines).map(Some)
    }
}

/// A folder that appears with all of its parts, or not at all.
#[pyclass(module = "firesteel._native")]
struct OutputFolder {
    folder: Option<PartFolder>,
    /// Where the tasks write.
    #[pyo3(get)]
    staged: PathBuf,
}

#[pymethods]
impl OutputFolder {
    /// `codec` is checked here, so that a wrong one costs no job.
    #[new]
    fn new(path: &str, codec: &str) -> PyResult<Self> {
        let folder = engine(|| Codec::named(codec).and_then(|_| PartFolder::begin(path)))?;
        Ok(Self { staged: folder.staged().to_owned(), folder: Some(folder) })
    }

    fn commit(&mut self, py: Python<'_>) -> PyResult<()> {
        let folder = self.folder.take();
        engine_detached(py, || {
            folder.ok_or_else(|| Error::internal("A write has ended."))?.commit()
        })
    }

    /// Removes what was not committed.
    fn close(&mut self) {
        self.folder = None;
    }
}

/// Writes each of `records`, as it is if it is `bytes` and otherwise as text, and then `ending`.
#[pyfunction]
fn write_part(
    staged: PathBuf,
    partition: u32,
    codec: &str,
    records: &Bound<'_, PyAny>,
    ending: &[u8],
) -> PyResult<()> {
    guard(|| {
        let mut file = engine(|| PartFile::create(&staged, partition, Codec::named(codec)?))?;
        let mut buffer = Vec::new();
        for record in records.try_iter()? {
            let record = record?;
            if let Ok(text) = record.cast::<PyString>() {
                buffer.extend_from_slice(text.to_str()?.as_bytes());
            } else if let Ok(bytes) = record.cast::<PyBytes>() {
                buffer.extend_from_slice(bytes.as_bytes());
            } else {
                buffer.extend_from_slice(record.str()?.to_str()?.as_bytes());
            }
            buffer.extend_from_slice(ending);
            if buffer.len() >= BUFFER_BYTES {
                engine_detached(records.py(), || file.write(&buffer))?;
                buffer.clear();
            }
        }
        engine(|| file.write(&buffer).and_then(|()| file.close()))
    })
}
