//! The engine's errors and panics as PySpark's exceptions.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use firesteel_types::{Error, Origin, recurse};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use crate::watch::check_process;

/// Where the latest panic was, on whichever thread.
static PANIC_LOCATION: Mutex<String> = Mutex::new(String::new());

pub fn to_python(error: Error) -> PyErr {
    let raised = std::error::Error::source(&error).and_then(|cause| cause.downcast_ref::<PyErr>());
    Python::attach(|py| match raised {
        Some(raised) => raised.clone_ref(py),
        None => exception(py, &error).map_or_else(|failure| failure, PyErr::from_value),
    })
}

/// Carries a Python exception through the engine, for [`to_python`] to raise again.
pub fn from_python(raised: PyErr) -> Error {
    Error::internal("Python code has failed.").caused_by(raised)
}

fn exception<'py>(py: Python<'py>, error: &Error) -> PyResult<Bound<'py, PyAny>> {
    let condition = error.condition();
    let class = format!("{:?}", condition.class);
    let parameters = error.parameters().into_py_dict(py)?;
    let place = error.origin().map(|Origin { text, start, end }| {
        let characters = |bytes: usize| text.get(..bytes).unwrap_or(text).chars().count();
        (&**text, characters(*start), characters(*end))
    });
    let arguments =
        (class, condition.name, condition.sql_state, error.to_string(), parameters, place);
    py.import("firesteel.errors")?.call_method1("from_engine", arguments)
}

/// Keeps panics off standard error, since [`guard`] reports them.
pub fn silence_panics() {
    panic::set_hook(Box::new(|panic| {
        if let (Ok(mut latest), Some(location)) = (PANIC_LOCATION.lock(), panic.location()) {
            *latest = location.to_string();
        }
    }));
}

/// Runs `work`, and makes an `INTERNAL_ERROR` of a panic.
pub fn guard<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    check_process().map_err(to_python)?;
    // A Python thread may have a small stack.
    panic::catch_unwind(AssertUnwindSafe(|| recurse(work))).unwrap_or_else(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let reason = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("A panic");
        let location = PANIC_LOCATION.lock().map(|latest| latest.clone()).unwrap_or_default();
        Err(to_python(Error::internal(format!("{reason}, at {location}."))))
    })
}

/// Calls the engine for something quick, such as analyzing one plan node.
pub fn engine<T>(work: impl FnOnce() -> Result<T, Error>) -> PyResult<T> {
    guard(|| work().map_err(to_python))
}
