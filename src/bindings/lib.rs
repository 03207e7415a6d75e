//! The Python extension module, `firesteel._native`.

mod allocator;
mod cache;
mod catalog;
mod errors;
mod expression;
mod files;
mod frame;
mod interchange;
mod notation;
mod observation;
mod orc;
mod python_tables;
mod rdd;
mod session;
mod tables;
mod udf;
mod watch;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    allocator::set_budget(usize::MAX);
    errors::silence_panics();
    firesteel_io::use_orc_library(&orc::PyArrow);
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<catalog::PyCatalog>()?;
    module.add_class::<expression::PyExpression>()?;
    module.add_class::<frame::PyFrame>()?;
    module.add_class::<observation::PyMetrics>()?;
    module.add_class::<session::PySession>()?;
    python_tables::register(module)?;
    cache::register(module)?;
    files::register(module)?;
    tables::register(module)?;
    udf::register(module)?;
    watch::register(module)?;
    rdd::register(module)?;
    interchange::register(module)
}
