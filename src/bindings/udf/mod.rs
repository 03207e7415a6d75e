//! Python functions in queries: how they get into plans, and how the engine runs them.

mod exchange;
mod job;
mod row_calls;
mod wire;
mod yielded_rows;

use std::sync::Arc;

use firesteel_plan::python::{PythonFunction, Udf, UdfKind};
use firesteel_plan::unresolved::Syntax;
use pyo3::prelude::*;

use crate::expression::PyExpression;
use crate::frame::named;
use crate::interchange::type_from_python;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    firesteel_exec::python::use_interpreter(job::start);
    module.add_class::<PyUdf>()?;
    module.add_function(wrap_pyfunction!(yielded_rows::encode_results, module)?)?;
    module.add_function(wrap_pyfunction!(row_calls::call_for_rows, module)?)
}

#[pyclass(name = "Udf", module = "firesteel._native", frozen)]
pub struct PyUdf(pub Arc<Udf>);

#[pymethods]
impl PyUdf {
    #[new]
    fn new(
        name: &str,
        pickled: &[u8],
        returns: &Bound<'_, PyAny>,
        kind: &str,
        convention: u16,
        deterministic: bool,
    ) -> PyResult<Self> {
        let kind = match kind {
            "row" => UdfKind::Row,
            "iterator" => UdfKind::Iterator,
            "aggregate" => UdfKind::Aggregate,
            _ => UdfKind::Batch,
        };
        let function = PythonFunction { name: name.into(), pickled: pickled.into() };
        let returns = type_from_python(returns)?;
        Ok(Self(Arc::new(Udf { function, returns, kind, convention, deterministic })))
    }

    fn call(
        &self,
        arguments: Vec<PyExpression>,
        keywords: Vec<(String, PyExpression)>,
    ) -> PyResult<PyExpression> {
        let mut arguments = PyExpression::values(&arguments)?;
        let keywords = named(keywords)?.into_iter();
        arguments.extend(keywords.map(|(name, value)| Syntax::Named { name, value }.into()));
        Ok(Syntax::Python { udf: self.0.clone(), arguments }.into())
    }
}
