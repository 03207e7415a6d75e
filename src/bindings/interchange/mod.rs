//! Data between Python and the engine: types, literals, rows, Arrow tables and pandas columns.

mod arrow;
mod classes;
mod clock;
mod collect;
mod inference;
mod literal;
mod opaque;
mod pandas;
mod partitions;
mod results;
mod rows;
mod types;
mod zones;

pub use collect::{PausedCollector, RowMaker};
pub use collect::{objects_of, value_to_python};
pub use literal::literal_from_python;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
pub use results::ResultLoader;
pub use types::{fields_from_python, type_from_python, type_to_python};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    opaque::register(module)?;
    partitions::register(module)?;
    module.add_function(wrap_pyfunction!(types::parse_ddl, module)?)?;
    module.add_function(wrap_pyfunction!(types::column_ddl, module)?)?;
    module.add_function(wrap_pyfunction!(rows::frame_from_rows, module)?)?;
    module.add_function(wrap_pyfunction!(collect::collect_rows, module)?)?;
    module.add_function(wrap_pyfunction!(arrow::frame_from_arrow, module)?)?;
    module.add_function(wrap_pyfunction!(arrow::arrow_schema_of, module)?)?;
    module.add_function(wrap_pyfunction!(arrow::arrow_field_of, module)?)?;
    module.add_function(wrap_pyfunction!(arrow::retimed, module)?)?;
    module.add_function(wrap_pyfunction!(arrow::arrow_table, module)?)?;
    module.add_function(wrap_pyfunction!(pandas::pandas_columns, module)?)
}

/// An error that PySpark raises in Python: `class` and the message are `firesteel.errors`'s.
#[cold]
fn python_error(
    py: Python<'_>,
    class: &str,
    condition: &str,
    parameters: &[(&str, String)],
) -> PyErr {
    let build = || {
        let arguments = (py.None(), condition, parameters.into_py_dict(py)?);
        py.import("firesteel.errors")?.call_method1(class, arguments)
    };
    build().map_or_else(|failure| failure, PyErr::from_value)
}

fn not_implemented(py: Python<'_>, feature: String) -> PyErr {
    python_error(py, "PySparkNotImplementedError", "NOT_IMPLEMENTED", &[("feature", feature)])
}
