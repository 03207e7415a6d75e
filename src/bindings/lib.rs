//! The Python extension module, `firesteel._native`.

mod cache;
mod errors;
mod expression;
mod files;
mod frame;
mod interchange;
mod notation;
mod observation;
mod python_tables;
mod rdd;
mod session;
mod udf;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    errors::silence_panics();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<expression::PyExpression>()?;
    module.add_class::<frame::PyFrame>()?;
    module.add_class::<observation::PyMetrics>()?;
    module.add_class::<session::PySession>()?;
    python_tables::register(module)?;
    cache::register(module)?;
    files::register(module)?;
    udf::register(module)?;
    rdd::register(module)?;
    interchange::register(module)
}
