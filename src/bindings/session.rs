//! What a Python `SparkSession` holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use firesteel_plan::{MemorySource, Options, Source};
use firesteel_session::{Bindings, Scope, Session};
use firesteel_sql::parse_schema;
use firesteel_types::Settings;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{engine, guard, to_python};
use crate::expression::PyExpression;
use crate::frame::{PyFrame, named};
use crate::interchange::type_from_python;
use crate::udf::PyUdf;
use crate::watch::engine_job;

#[pyclass(name = "Session", module = "firesteel._native", frozen)]
pub struct PySession(pub Arc<Session>);

impl PySession {
    pub fn frame_of(&self, rows: MemorySource) -> PyResult<PyFrame> {
        Ok(self.scan(Source::Memory(rows)))
    }

    pub fn scan(&self, source: Source) -> PyFrame {
        PyFrame(self.0.scan(source))
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.0.settings()
    }
}

pub fn scope(is_global: bool) -> Scope {
    if is_global { Scope::Global } else { Scope::Session }
}

#[pymethods]
impl PySession {
    #[new]
    fn new(options: BTreeMap<String, String>) -> PyResult<Self> {
        let session = engine(|| Session::start(options))?;
        if let Some(budget) = engine(|| session.configuration().memory_limit())? {
            crate::allocator::set_budget(budget as usize);
        }
        Ok(Self(session))
    }

    fn sibling(&self) -> Self {
        Self(self.0.sibling())
    }

    fn id(&self) -> u64 {
        self.0.id
    }

    fn stop(&self) {
        firesteel_types::recurse(|| self.0.stop());
        crate::allocator::set_budget(usize::MAX);
    }

    fn task_room(&self) -> PyResult<(usize, std::ffi::OsString)> {
        engine(|| self.0.task_room()).map(|(bytes, folder)| (bytes, folder.into()))
    }

    fn parallelism(&self) -> usize {
        self.settings().parallelism
    }

    fn get(&self, key: &str) -> PyResult<String> {
        engine(|| self.0.configuration().get(key))
    }

    fn get_if_set(&self, key: &str) -> Option<String> {
        self.0.configuration().get_if_set(key).map(String::from)
    }

    fn get_all(&self) -> BTreeMap<String, String> {
        self.0.configuration().all().clone()
    }

    fn set(&self, key: &str, value: &str) -> PyResult<()> {
        engine(|| self.0.configure(key, Some(value)))
    }

    fn unset(&self, key: &str) -> PyResult<()> {
        engine(|| self.0.configure(key, None))
    }

    fn is_modifiable(&self, key: &str) -> bool {
        firesteel_session::is_modifiable(key)
    }

    fn is_fixed(&self, key: &str) -> bool {
        firesteel_session::is_fixed(key)
    }

    fn substitute(&self, text: &str) -> PyResult<String> {
        engine(|| self.0.configuration().substitute(text)).map(String::from)
    }

    fn range(&self, start: i64, end: i64, step: i64, partitions: Option<i64>) -> PyResult<PyFrame> {
        engine(|| self.0.range(start, end, step, partitions)).map(PyFrame)
    }

    fn table_function(&self, name: &str, arguments: Vec<PyExpression>) -> PyResult<PyFrame> {
        let arguments = PyExpression::values(&arguments)?;
        engine(|| self.0.table_function(name, arguments)).map(PyFrame)
    }

    fn table(&self, py: Python<'_>, name: &str) -> PyResult<PyFrame> {
        engine_job(py, self.0.id, || self.0.table(name)).map(PyFrame)
    }

    fn read_table(&self, py: Python<'_>, name: &str, options: Options) -> PyResult<PyFrame> {
        engine_job(py, self.0.id, || self.0.read_table(name, options)).map(PyFrame)
    }

    fn sql(
        &self,
        py: Python<'_>,
        text: &str,
        parameters: Vec<(String, PyExpression)>,
        frames: Vec<(String, Bound<'_, PyFrame>)>,
    ) -> PyResult<PyFrame> {
        let tables =
            frames.iter().map(|(name, frame)| (name.as_str().into(), frame.get().0.analyzed()));
        let bindings = Bindings {
            parameters: named(parameters)?,
            tables: tables.collect(),
            locals: Vec::new(),
        };
        engine_job(py, self.0.id, || self.0.sql(text, bindings)).map(PyFrame)
    }

    fn read(
        &self,
        py: Python<'_>,
        format: Option<&str>,
        paths: Vec<String>,
        schema: Option<Bound<'_, PyAny>>,
        options: Options,
    ) -> PyResult<PyFrame> {
        let convert = |schema: Bound<'_, PyAny>| match schema.cast::<PyString>() {
            Ok(text) => parse_schema(text.to_str()?).map_err(to_python),
            Err(_) => type_from_python(&schema),
        };
        let schema = guard(|| schema.map(convert).transpose())?;
        engine_job(py, self.0.id, || self.0.read(format, paths, schema, options)).map(PyFrame)
    }

    fn register_udf(&self, udf: &PyUdf) {
        self.0.register_udf(udf.0.clone());
    }
}
