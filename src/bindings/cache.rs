//! Caching and checkpointing of DataFrames.

use std::path::PathBuf;

use firesteel_rdd::StorageLevel;
use pyo3::prelude::*;

use crate::errors::{engine, guard};
use crate::frame::PyFrame;
use crate::watch::engine_job;

/// The arguments of Python's `StorageLevel`.
pub type Level = (bool, bool, bool, bool, u32);

pub fn storage_level((disk, memory, off_heap, deserialized, replication): Level) -> StorageLevel {
    StorageLevel { disk, memory, off_heap, deserialized, replication }
}

pub fn level_arguments(level: StorageLevel) -> Level {
    (level.disk, level.memory, level.off_heap, level.deserialized, level.replication)
}

#[pyfunction]
fn persist(frame: &PyFrame, level: Option<Level>) -> PyResult<()> {
    engine(|| frame.0.persist(level.map(storage_level)))
}

#[pyfunction]
fn unpersist(frame: &PyFrame) -> PyResult<()> {
    guard(|| {
        frame.0.unpersist();
        Ok(())
    })
}

#[pyfunction]
fn persisted_level(frame: &PyFrame) -> PyResult<Option<Level>> {
    guard(|| Ok(frame.0.storage_level().map(level_arguments)))
}

#[pyfunction]
fn checkpoint(
    py: Python<'_>,
    frame: &PyFrame,
    folder: Option<PathBuf>,
    level: Option<Level>,
) -> PyResult<PyFrame> {
    let level = level.map(storage_level);
    engine_job(py, frame.0.session().id, || frame.0.checkpoint(folder, level)).map(PyFrame)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(persist, module)?)?;
    module.add_function(wrap_pyfunction!(unpersist, module)?)?;
    module.add_function(wrap_pyfunction!(persisted_level, module)?)?;
    module.add_function(wrap_pyfunction!(checkpoint, module)?)
}
