//! The block store, and the stages of a job for Python to run.

use std::sync::Arc;

use firesteel_rdd::{Input, Instruction, Job, MapOutput, Purpose, Stage, Store};
use firesteel_types::Result;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use super::lineage::{PyLineage, Work};
use crate::errors::{engine, guard};
use crate::session::PySession;
use crate::watch::engine_detached;

/// Moving fewer bytes than this is quicker than winning the interpreter back from another thread.
const WORTH_DETACHING: usize = 1 << 20;

/// A task's partition, size and program, whose instructions are tuples that start with a name.
type Plan = (usize, usize, Vec<Py<PyAny>>);

#[pyclass(name = "BlockStore", module = "firesteel._native", frozen)]
pub struct PyBlockStore(pub Arc<Store>);

#[pyclass(name = "Stages", module = "firesteel._native")]
struct PyStages(Job<Work>);

#[pyclass(name = "Stage", module = "firesteel._native", frozen)]
struct PyStage(Stage<Work>);

#[pyclass(name = "Input", module = "firesteel._native", frozen)]
struct PyInput(Input);

#[pyclass(name = "MapOutput", module = "firesteel._native", frozen)]
struct PyMapOutput(MapOutput);

#[pymethods]
impl PyInput {
    fn read<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        PyBytes::new_with(py, self.0.length(), |target| {
            moving(py, target.len(), || self.0.read(target))
        })
    }
}

#[pymethods]
impl PyBlockStore {
    #[new]
    fn new(session: &PySession) -> PyResult<Self> {
        engine(|| session.0.blocks()).map(Self)
    }

    fn stages(&self, node: &PyLineage, partitions: Vec<i64>) -> PyResult<PyStages> {
        engine(|| Job::new(self.0.clone(), node.0.clone(), &partitions)).map(PyStages)
    }
}

#[pymethods]
impl PyStages {
    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__(&mut self) -> PyResult<Option<PyStage>> {
        guard(|| Ok(self.0.next().map(PyStage)))
    }
}

#[pymethods]
impl PyStage {
    fn purpose(&self) -> &'static str {
        match self.0.purpose {
            Purpose::Result => "result",
            Purpose::Shuffle => "shuffle",
            Purpose::Checkpoint => "checkpoint",
            Purpose::Cache => "cache",
        }
    }

    fn tasks(&self, py: Python<'_>) -> PyResult<Vec<Plan>> {
        let mut tasks = Vec::new();
        for task in &self.0.tasks {
            let program = task.program.iter().map(|instruction| match instruction {
                &Instruction::Read { input } => ("read", input).into_py_any(py),
                Instruction::Source { work, partition } => {
                    ("source", &**work, partition).into_py_any(py)
                }
                Instruction::Apply { work, partition, streams } => {
                    ("apply", &**work, partition, streams).into_py_any(py)
                }
                Instruction::Concatenate { streams } => ("concatenate", streams).into_py_any(py),
                Instruction::Keep { slot } => ("keep", slot).into_py_any(py),
            });
            tasks.push((task.partition, task.size, program.collect::<PyResult<_>>()?));
        }
        Ok(tasks)
    }

    /// One of a task's inputs, in parts of about `bytes` at most.
    fn input(&self, task: usize, input: usize, bytes: usize) -> Vec<PyInput> {
        self.0.tasks[task].inputs[input].split(bytes).into_iter().map(PyInput).collect()
    }

    fn keep(&self, py: Python<'_>, task: usize, slot: usize, bytes: PyBackedBytes) -> PyResult<()> {
        moving(py, bytes.len(), || self.0.keep(task, slot, &bytes))
    }

    fn store(&self, py: Python<'_>, parts: Vec<(usize, PyBackedBytes)>) -> PyResult<PyMapOutput> {
        moving_parts(py, &parts, |parts| self.0.store(parts)).map(PyMapOutput)
    }

    fn finish(
        &self,
        py: Python<'_>,
        task: usize,
        earlier: Vec<Bound<'_, PyMapOutput>>,
        parts: Vec<(usize, PyBackedBytes)>,
    ) -> PyResult<()> {
        let earlier = earlier.iter().map(|output| output.get().0.clone()).collect();
        moving_parts(py, &parts, |parts| self.0.finish(task, earlier, parts))
    }
}

fn moving_parts<T: Send>(
    py: Python<'_>,
    parts: &[(usize, PyBackedBytes)],
    work: impl FnOnce(&[(usize, &[u8])]) -> Result<T> + Send,
) -> PyResult<T> {
    let parts: Vec<_> = parts.iter().map(|(bucket, part)| (*bucket, &**part)).collect();
    moving(py, parts.iter().map(|(_, part)| part.len()).sum(), || work(&parts))
}

fn moving<T: Send>(
    py: Python<'_>,
    bytes: usize,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    if bytes < WORTH_DETACHING { engine(work) } else { engine_detached(py, work) }
}
