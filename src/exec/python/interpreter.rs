//! The one way from the engine to Python.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use firesteel_plan::python::{PythonCall, PythonFunction};
use firesteel_types::{Error, Fields, Result, Settings};
use firesteel_vector::Batch;

/// Runs the Python tasks of one query. After one has failed, all others end with its error.
pub trait PythonJob: Send + Sync {
    /// Runs a task to its end, blocking this thread, which also serves the `port`.
    fn run(&self, task: PythonTask<'_>, port: &mut dyn Port) -> Result<()>;

    /// Fails if the job has failed or was cancelled, or the user pressed Ctrl-C. It is cheap.
    fn check(&self) -> Result<()>;

    /// Ends the running tasks with `error`, unless they are ending with another.
    fn fail(&self, error: &Error);
}

#[derive(Clone, Copy)]
pub struct PythonTask<'a> {
    pub work: &'a Arc<PythonWork>,
    pub partition: u32,
    /// Whether it is worth a worker process.
    pub large: bool,
}

/// What all tasks of one operator do.
pub struct PythonWork {
    pub code: PythonCode,
    pub input: Fields,
    pub output: Fields,
    pub settings: Settings,
    /// Whether the job may end a task's input early, leaving the rest to another task.
    pub is_stateless: bool,
}

pub enum PythonCode {
    /// One for each column of the output.
    Calls(Vec<Chain>),
    Map(PythonFunction),
}

/// Functions of which the first gets some columns of the input, and each other the last's result.
pub struct Chain {
    pub calls: Vec<PythonCall>,
    pub arguments: Range<usize>,
}

/// The engine's end of a running task.
pub trait Port {
    fn read(&mut self) -> Result<Option<Batch>>;

    /// Says whether more rows are wanted.
    fn write(&mut self, batch: Batch) -> Result<bool>;

    /// Starts the input again, for the retry of a task that had read more than the job keeps.
    fn rewind(&mut self) -> Result<()>;
}

type StartJob = fn() -> Result<Arc<dyn PythonJob>>;

static START_JOB: OnceLock<StartJob> = OnceLock::new();

/// Says how this process starts a job, which happens on the thread that runs the query.
pub fn use_interpreter(start_job: StartJob) {
    START_JOB.get_or_init(|| start_job);
}

pub(crate) fn start_job() -> Result<Arc<dyn PythonJob>> {
    START_JOB.get().ok_or_else(|| Error::internal("This process cannot run Python code."))?()
}
