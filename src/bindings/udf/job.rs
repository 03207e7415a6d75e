//! Runs the engine's Python tasks as a job of `firesteel._tasks`.

use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use firesteel_exec::python::{Chain, Port, PythonCode, PythonJob, PythonTask, PythonWork};
use firesteel_types::{DataType, Error, Result};
use parking_lot::Mutex;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyTuple};

use super::exchange::{Conversation, Exchange};
use crate::errors::{from_python, to_python};
use crate::interchange::type_to_python;

const POLL_INTERVAL: Duration = Duration::from_millis(40);

struct Job {
    /// A `QueryJob`.
    handle: Py<PyAny>,
    failure: OnceLock<Error>,
    /// The user's thread, which alone looks for signals.
    caller: ThreadId,
    polled: Mutex<Instant>,
}

pub fn start() -> Result<Arc<dyn PythonJob>> {
    let handle = Python::attach(|py| {
        let module = py.import("firesteel.sql.evaluation.operator")?;
        module.call_method0("QueryJob").map(Bound::unbind)
    });
    let (caller, polled) = (thread::current().id(), Mutex::new(Instant::now()));
    Ok(Arc::new(Job {
        handle: handle.map_err(from_python)?,
        failure: OnceLock::new(),
        caller,
        polled,
    }))
}

impl Job {
    /// The job's first failure, once `outcome` is known.
    fn settle(&self, outcome: PyResult<()>) -> Result<()> {
        if let Err(exception) = outcome {
            self.fail(&from_python(exception));
        }
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}

impl PythonJob for Job {
    fn run(&self, task: PythonTask<'_>, port: &mut dyn Port) -> Result<()> {
        self.settle(Ok(()))?;
        let mut conversation = Conversation::new(port, task.work);
        self.settle(Python::attach(|py| {
            let operator = describe(py, task.work)?;
            Exchange::lend(py, &mut conversation, |exchange| {
                let arguments = (operator, task.partition, task.large, exchange);
                self.handle.call_method1(py, "run", arguments).map(drop)
            })
        }))
    }

    fn check(&self) -> Result<()> {
        if thread::current().id() != self.caller || self.polled.lock().elapsed() < POLL_INTERVAL {
            return self.settle(Ok(()));
        }
        let outcome = Python::attach(|py| {
            py.check_signals()?;
            self.handle.call_method0(py, "check").map(drop)
        });
        *self.polled.lock() = Instant::now();
        self.settle(outcome)
    }

    fn fail(&self, error: &Error) {
        if self.failure.set(error.clone()).is_ok() {
            let exception = to_python(error.clone());
            Python::attach(|py| self.handle.call_method1(py, "fail", (exception,)).ok());
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let failed = self.failure.get().is_some();
        Python::attach(|py| self.handle.call_method1(py, "finish", (failed,)).ok());
    }
}

/// The fields of an `Operator`.
fn describe<'py>(py: Python<'py>, work: &PythonWork) -> PyResult<Bound<'py, PyTuple>> {
    let chain = |Chain { calls, arguments }: &Chain| {
        let functions = calls.iter().map(|call| PyBytes::new(py, &call.udf.function.pickled));
        let keywords =
            calls.iter().flat_map(|call| call.keywords.iter().map(|name| name.to_string()));
        let convention = calls.first().map(|call| call.udf.convention);
        (
            Vec::from_iter(functions),
            convention,
            Vec::from_iter(arguments.clone()),
            Vec::from_iter(keywords),
        )
    };
    let code = match &work.code {
        PythonCode::Calls(chains) => {
            Vec::from_iter(chains.iter().map(chain)).into_bound_py_any(py)?
        }
        PythonCode::Map(function) => PyBytes::new(py, &function.pickled).into_any(),
    };
    let [input, output] =
        [&work.input, &work.output].map(|of| type_to_python(py, &DataType::Struct(of.clone())));
    let settings = &work.settings;
    let (zone, options) =
        (&*settings.semantics.time_zone, settings.python_options.clone().into_py_dict(py)?);
    (code, input?, output?, zone, settings.python_batch_rows, options, work.is_stateless)
        .into_pyobject(py)
}
