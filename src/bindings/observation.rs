//! What a Python `Observation` holds.

use firesteel_session::Metrics;
use pyo3::prelude::*;

use crate::errors::engine;
use crate::frame::PyFrame;

#[pyclass(name = "Metrics", module = "firesteel._native", frozen)]
pub struct PyMetrics(pub Metrics);

#[pymethods]
impl PyMetrics {
    fn frame(&self) -> PyResult<PyFrame> {
        engine(|| self.0.frame()).map(PyFrame)
    }
}
