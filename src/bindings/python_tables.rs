//! Frames that Python functions make, and the planner's calls of those functions.

use firesteel_plan::python::PythonFunction;
use firesteel_plan::python_tables::{
    Argument, Arrangement, BoundTableFunction, PlannedRead, PythonPlanner, PythonRelation,
    SourceFilter, use_python_planner,
};
use firesteel_plan::unresolved::{Name, Relation};
use firesteel_session::illegal_argument;
use firesteel_types::{Condition, Error, ErrorClass, Result};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::errors::{engine, guard, to_python};
use crate::expression::PyExpression;
use crate::frame::PyFrame;
use crate::interchange::{fields_from_python, type_from_python, type_to_python, value_to_python};
use crate::session::PySession;
use crate::watch::engine_detached;

const FAILED_TO_ANALYZE: Condition = Condition::new(
    ErrorClass::Analysis,
    "TABLE_VALUED_FUNCTION_FAILED_TO_ANALYZE_IN_PYTHON",
    "38000",
);
const DATA_SOURCE_ERROR: Condition =
    Condition::new(ErrorClass::Analysis, "PYTHON_DATA_SOURCE_ERROR", "38000");

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    use_python_planner(&Planner);
    module.add_function(wrap_pyfunction!(map_partitions, module)?)?;
    module.add_function(wrap_pyfunction!(map_groups, module)?)?;
    module.add_function(wrap_pyfunction!(register_table_function, module)?)?;
    module.add_function(wrap_pyfunction!(call_table_function, module)?)?;
    module.add_function(wrap_pyfunction!(register_data_source, module)?)?;
    module.add_function(wrap_pyfunction!(find_data_source, module)?)?;
    module.add_function(wrap_pyfunction!(read_data_source, module)?)
}

/// A name, and the bytes of a closure.
#[derive(FromPyObject)]
struct Pickled(String, PyBackedBytes);

impl From<Pickled> for PythonFunction {
    fn from(Pickled(name, bytes): Pickled) -> Self {
        Self { name: name.into(), pickled: (*bytes).into() }
    }
}

#[pyfunction]
fn map_partitions(
    frame: &PyFrame,
    function: Pickled,
    schema: &Bound<'_, PyAny>,
) -> PyResult<PyFrame> {
    let (function, output) = (function.into(), guard(|| fields_from_python(schema))?);
    let node = |input| Relation::Python(PythonRelation::Partitions { input, function, output });
    engine(|| frame.0.then(node)).map(PyFrame)
}

/// Maps the groups of `frame` by `keys`, together with those of any `other` frame by its keys.
#[pyfunction]
fn map_groups(
    frame: &PyFrame,
    keys: Vec<PyExpression>,
    other: Option<(Bound<'_, PyFrame>, Vec<PyExpression>)>,
    function: Pickled,
    schema: &Bound<'_, PyAny>,
) -> PyResult<PyFrame> {
    let mut inputs = vec![(*frame.0.input(), PyExpression::values(&keys)?)];
    if let Some((other, other_keys)) = other {
        if keys.len() != other_keys.len() {
            let (left, right) = (keys.len(), other_keys.len());
            let message = format!("Cogroup keys must have same size: {left} != {right}");
            return Err(to_python(illegal_argument(message)));
        }
        inputs.push((*other.get().0.input(), PyExpression::values(&other_keys)?));
    }
    let (function, output) = (function.into(), guard(|| fields_from_python(schema))?);
    let node = Relation::Python(PythonRelation::Groups { inputs, function, output });
    engine(|| frame.0.then(|_| node)).map(PyFrame)
}

#[pyfunction]
fn register_table_function(session: &PySession, function: Pickled) {
    session.0.register_table_function(function.into());
}

#[pyfunction]
fn call_table_function(
    py: Python<'_>,
    session: &PySession,
    function: Pickled,
    arguments: Vec<PyExpression>,
) -> PyResult<PyFrame> {
    let (function, arguments) = (function.into(), PyExpression::values(&arguments)?);
    engine_detached(py, || session.0.call_table_function(function, arguments)).map(PyFrame)
}

#[pyfunction]
fn register_data_source(session: &PySession, source: Pickled) -> PyResult<()> {
    engine(|| session.0.register_data_source(source.into()))
}

#[pyfunction]
fn find_data_source<'py>(
    py: Python<'py>,
    session: &PySession,
    name: &str,
) -> Option<Bound<'py, PyBytes>> {
    session.0.data_source(name).map(|class| PyBytes::new(py, &class.pickled))
}

#[pyfunction]
fn read_data_source(
    session: &PySession,
    source: Pickled,
    schema: &Bound<'_, PyAny>,
) -> PyResult<PyFrame> {
    let schema = guard(|| type_from_python(schema))?;
    engine(|| session.0.read_python(source.into(), schema)).map(PyFrame)
}

pub fn arrangement(
    single: bool,
    keys: Vec<PyExpression>,
    order: Vec<PyExpression>,
) -> PyResult<Arrangement> {
    let order = order.into_iter().map(PyExpression::sort_item).collect();
    Ok(Arrangement { single, keys: PyExpression::values(&keys)?, order })
}

struct Planner;

impl PythonPlanner for Planner {
    fn bind(
        &self,
        function: &PythonFunction,
        arguments: &[Argument],
        keywords: &[Name],
        table: Option<usize>,
        keys: usize,
    ) -> Result<BoundTableFunction> {
        let bind = |py: Python<'_>| {
            let describe = |Argument { data_type, constant, .. }: &Argument| {
                let value = constant.as_ref().map(|value| value_to_python(py, value, data_type));
                Ok((type_to_python(py, data_type)?, constant.is_some(), value.transpose()?))
            };
            let arguments = arguments.iter().map(describe).collect::<PyResult<Vec<_>>>()?;
            let keywords: Vec<&str> = keywords.iter().map(|name| &**name).collect();
            let call = (arguments, keywords, table, keys);
            let bound = load(py, function)?.call_method1("bind", call)?;
            let (pickled, schema, (single, keys, order), selected): (
                Pickled,
                Bound<'_, PyAny>,
                _,
                Vec<_>,
            ) = bound.extract()?;
            Ok(BoundTableFunction {
                function: pickled.into(),
                output: fields_from_python(&schema)?,
                arrangement: arrangement(single, keys, order)?,
                selected: PyExpression::values(&selected)?,
            })
        };
        let action = "analyze the Python user defined table function";
        Python::attach(|py| bind(py).map_err(|error| failure(py, FAILED_TO_ANALYZE, action, error)))
    }

    fn plan_read(
        &self,
        source: &PythonFunction,
        filters: Option<&[&SourceFilter]>,
    ) -> Result<PlannedRead> {
        let plan = |py: Python<'_>| {
            let describe = |filter: &&SourceFilter| {
                let path: Vec<_> = filter.path.iter().map(Name::to_string).collect();
                let values = filter.values.iter().map(|(value, of)| value_to_python(py, value, of));
                Ok((filter.kind, path, values.collect::<PyResult<Vec<_>>>()?, filter.negated))
            };
            let filters = filters.map(|all| all.iter().map(describe).collect::<PyResult<Vec<_>>>());
            let planned = load(py, source)?.call_method1("plan", (filters.transpose()?,))?;
            let (pickled, partitions, applied): (Pickled, _, _) = planned.extract()?;
            Ok(PlannedRead { function: pickled.into(), partitions, applied })
        };
        let action = "initialize Python data source reader";
        Python::attach(|py| plan(py).map_err(|error| failure(py, DATA_SOURCE_ERROR, action, error)))
    }
}

fn load<'py>(py: Python<'py>, function: &PythonFunction) -> PyResult<Bound<'py, PyAny>> {
    py.import("firesteel._tasks")?.call_method1("loads", (PyBytes::new(py, &function.pickled),))
}

fn failure(py: Python<'_>, condition: Condition, action: &str, error: PyErr) -> Error {
    let summary = error.to_string();
    let failures = py.import("firesteel._tasks.failures");
    let traceback = failures.and_then(|it| it.call_method1("describe", (error.into_value(py),)));
    let traceback = traceback.map_or(summary, |text| text.to_string());
    condition.error(format!("Failed to {action}: {traceback}")).with("msg", traceback)
}
