//! Calls of the engine that let go of the GIL, and that Ctrl-C or another thread can stop.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use firesteel_session::POLL_INTERVAL;
use firesteel_types::{Condition, Error, ErrorClass, watching};
use pyo3::exceptions::PySystemExit;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyType};

use crate::allocator;
use crate::errors::{guard, to_python};

const FORKED_DURING_QUERY: Condition =
    Condition::new(ErrorClass::Runtime, "FORKED_DURING_QUERY", "55000");

/// How long a fork waits for other threads to leave the engine.
const FORK_PATIENCE: Duration = Duration::from_millis(200);

/// The calls that are working without the GIL. Each may hold a lock or a half-made change.
static AT_WORK: AtomicUsize = AtomicUsize::new(0);
static FORKED_AT_WORK: AtomicBool = AtomicBool::new(false);

struct AtWork;

impl AtWork {
    fn begin() -> Self {
        AT_WORK.fetch_add(1, SeqCst);
        Self
    }
}

impl Drop for AtWork {
    fn drop(&mut self) {
        AT_WORK.fetch_sub(1, SeqCst);
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let hooks = [
        ("before", wrap_pyfunction!(before_fork, module)?),
        ("after_in_child", wrap_pyfunction!(after_fork, module)?),
    ];
    let py = module.py();
    py.import("os")?.call_method("register_at_fork", (), Some(&hooks.into_py_dict(py)?)).map(drop)
}

/// Keeps the GIL, so that no other call begins.
#[pyfunction]
fn before_fork() {
    let start = Instant::now();
    while AT_WORK.load(SeqCst) > 0 && start.elapsed() < FORK_PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[pyfunction]
fn after_fork() {
    FORKED_AT_WORK.fetch_or(AT_WORK.swap(0, SeqCst) > 0, SeqCst);
}

/// Fails in a process that has copies of locks whose holders it lacks.
pub fn check_process() -> Result<(), Error> {
    match FORKED_AT_WORK.load(SeqCst) {
        false => Ok(()),
        true => Err(FORKED_DURING_QUERY.error(
            "This process was forked while a query ran, so it cannot use firesteel. Fork between \
             queries, or use multiprocessing's start method 'spawn'.",
        )),
    }
}

/// Calls the engine while other Python threads run, until it ends or a signal's handler raises.
pub fn engine_detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    watched(py, None, work)
}

/// As [`engine_detached`], as an operation of the session with this id, that can also be cancelled.
pub fn engine_job<T: Send>(
    py: Python<'_>,
    session: u64,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    static OPERATION: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let class = OPERATION.import(py, "firesteel.core.operations", "Operation")?;
    let operation = class.call1((session,))?;
    let outcome = watched(py, Some(operation.clone().unbind()), work);
    operation.call_method0("finish").and(outcome)
}

fn watched<T: Send>(
    py: Python<'_>,
    operation: Option<Py<PyAny>>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    let call = || {
        let at_work = AtWork::begin();
        let (result, raised) = py.detach(|| {
            let _at_work = at_work;
            let raised = Rc::new(OnceCell::new());
            let (heard, polled) = (raised.clone(), Cell::new(Instant::now()));
            let is_cancelled = move || {
                if heard.get().is_none() && polled.get().elapsed() >= POLL_INTERVAL {
                    allocator::keep_within_budget();
                    poll(operation.as_ref()).err().map(|reason| heard.set(reason));
                    polled.set(Instant::now());
                }
                heard.get().is_some()
            };
            (watching(is_cancelled, work), Rc::into_inner(raised).and_then(OnceCell::into_inner))
        });
        raised.map_or_else(|| result.map_err(to_python), Err)
    };
    allocator::working(|| guard(call))
}

fn poll(operation: Option<&Py<PyAny>>) -> PyResult<()> {
    let ask = |py: Python<'_>| {
        py.check_signals()?;
        operation.map_or(Ok(()), |operation| operation.call_method0(py, "check").map(drop))
    };
    Python::try_attach(ask).unwrap_or_else(|| Err(PySystemExit::new_err(())))
}
