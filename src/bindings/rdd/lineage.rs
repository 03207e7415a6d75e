//! A node of the lineage graph, whose work is a Python object.

use std::path::PathBuf;
use std::sync::Arc;

use firesteel_rdd::{Checkpoint, Node, Origin, Retention};
use pyo3::prelude::*;

use super::jobs::PyBlockStore;
use crate::cache::{Level, level_arguments, storage_level};
use crate::errors::engine;

pub type Work = Arc<Py<PyAny>>;

type Parents<'py> = Vec<Bound<'py, PyLineage>>;

#[pyclass(name = "Lineage", module = "firesteel._native", frozen)]
pub struct PyLineage(pub Arc<Node<Work>>);

impl PyLineage {
    fn new(label: String, origin: Origin<Work>, parents: &[Bound<'_, Self>]) -> PyResult<Self> {
        let parents = parents.iter().map(|parent| parent.get().0.clone()).collect();
        engine(|| Node::new(label, origin, parents)).map(Self)
    }
}

#[pymethods]
impl PyLineage {
    #[staticmethod]
    fn blocks(label: String, store: &PyBlockStore, encoded: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut blocks = Vec::new();
        for partition in encoded.try_iter()? {
            let partition = partition?;
            let bytes = partition.extract()?;
            blocks.push(engine(|| store.0.put(&[bytes], Retention::MemoryThenDisk))?);
        }
        Self::new(label, Origin::Blocks(blocks), &[])
    }

    #[staticmethod]
    fn source(label: String, work: Py<PyAny>, sizes: Vec<usize>) -> PyResult<Self> {
        Self::new(label, Origin::Source { work: work.into(), sizes }, &[])
    }

    #[staticmethod]
    fn narrow(label: String, parent: Bound<'_, Self>, work: Py<PyAny>) -> PyResult<Self> {
        Self::new(label, Origin::Narrow(work.into()), &[parent])
    }

    #[staticmethod]
    fn union(label: String, parents: Parents<'_>) -> PyResult<Self> {
        Self::new(label, Origin::Union, &parents)
    }

    #[staticmethod]
    fn reads(
        label: String,
        parents: Parents<'_>,
        reads: Vec<Vec<(usize, usize)>>,
        work: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        Self::new(label, Origin::Reads { reads, work: work.map(Arc::new) }, &parents)
    }

    #[staticmethod]
    fn shuffle(label: String, parent: Bound<'_, Self>, buckets: usize) -> PyResult<Self> {
        Self::new(label, Origin::Shuffle { buckets }, &[parent])
    }

    fn id(&self) -> u64 {
        self.0.id()
    }

    fn partitions(&self) -> usize {
        self.0.partitions()
    }

    fn set_name(&self, name: Option<String>) {
        self.0.set_name(name);
    }

    fn level(&self) -> Option<Level> {
        self.0.level().map(level_arguments)
    }

    fn set_level(&self, level: Option<Level>) {
        self.0.set_level(level.map(storage_level));
    }

    /// Without a folder, the checkpoint is local.
    fn request_checkpoint(&self, folder: Option<PathBuf>) {
        self.0.request_checkpoint(folder.map_or(Checkpoint::Local, Checkpoint::Reliable));
    }

    /// The requested checkpoint's folder, if it has one, and whether it has been made.
    fn checkpoint(&self) -> Option<(Option<PathBuf>, bool)> {
        self.0.checkpoint().map(|(checkpoint, is_made)| match checkpoint {
            Checkpoint::Local => (None, is_made),
            Checkpoint::Reliable(folder) => (Some(folder), is_made),
        })
    }

    fn forget_shuffles(&self) {
        self.0.forget_shuffles();
    }

    fn describe(&self) -> String {
        self.0.describe()
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}
