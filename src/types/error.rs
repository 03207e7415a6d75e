//! The one error type, which carries what PySpark's exceptions expose.
//!
//! A crate declares the [`Condition`]s that it raises as constants, then writes
//! `CONDITION.error("What went wrong.").with("parameter", value)`.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The class in `pyspark.errors` that an error becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorClass {
    Analysis,
    Parse,
    Arithmetic,
    ArrayIndexOutOfBounds,
    DateTime,
    IllegalArgument,
    NoSuchElement,
    NumberFormat,
    Runtime,
    UnsupportedOperation,
    Upgrade,
    /// A failed job, which PySpark reports as a `Py4JJavaError` around a `SparkException`.
    Spark,
}

/// A kind of error, under Spark's name for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    pub class: ErrorClass,
    pub name: &'static str,
    pub sql_state: &'static str,
}

/// A stretch of SQL text, in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub text: Arc<str>,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    condition: Condition,
    message: String,
    parameters: Vec<(&'static str, String)>,
    origin: Option<Origin>,
    cause: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Condition {
    pub const INTERNAL_ERROR: Self = Self::new(ErrorClass::Spark, "INTERNAL_ERROR", "XX000");
    pub const NOT_IMPLEMENTED: Self =
        Self::new(ErrorClass::UnsupportedOperation, "NOT_IMPLEMENTED", "0A000");

    pub const fn new(class: ErrorClass, name: &'static str, sql_state: &'static str) -> Self {
        Self { class, name, sql_state }
    }

    #[cold]
    pub fn error(self, message: impl Into<String>) -> Error {
        let (message, parameters) = (message.into(), Vec::new());
        Error(Box::new(Details { condition: self, message, parameters, origin: None, cause: None }))
    }
}

impl Origin {
    /// The line, counted from one, and the characters before the start on that line.
    pub fn line_and_position(&self) -> (usize, usize) {
        let before = self.text.get(..self.start).unwrap_or(&self.text);
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, last_line.chars().count())
    }
}

impl Error {
    /// Something that Spark does and firesteel does not.
    pub fn not_implemented(feature: impl fmt::Display) -> Self {
        Condition::NOT_IMPLEMENTED
            .error(format!("{feature} is not implemented in firesteel."))
            .with("feature", feature)
    }

    /// A broken invariant: a bug of ours.
    pub fn internal(message: impl fmt::Display) -> Self {
        Condition::INTERNAL_ERROR.error(message.to_string()).with("message", message)
    }

    /// Adds one of Spark's message parameters.
    pub fn with(mut self, name: &'static str, value: impl fmt::Display) -> Self {
        self.0.parameters.push((name, value.to_string()));
        self
    }

    /// Points the error at SQL text, unless it already points somewhere.
    pub fn at(mut self, origin: Option<&Origin>) -> Self {
        self.0.origin = self.0.origin.or_else(|| origin.cloned());
        self
    }

    /// Keeps a foreign error, such as a Python exception, on its way through the engine.
    pub fn caused_by(mut self, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.cause = Some(Arc::new(cause));
        self
    }

    pub fn condition(&self) -> Condition {
        self.0.condition
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn parameters(&self) -> &[(&'static str, String)] {
        &self.0.parameters
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.0.origin.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { condition, message, origin, .. } = &*self.0;
        write!(out, "[{}] {message} SQLSTATE: {}", condition.name, condition.sql_state)?;
        let Some(origin) = origin else { return Ok(()) };
        let (line, position) = origin.line_and_position();
        let text = origin.text.lines().nth(line - 1).unwrap_or_default();
        // Of a long line, only what surrounds the position.
        const CONTEXT: usize = 120;
        let skipped = position.saturating_sub(CONTEXT);
        let mut rest = text.chars().skip(skipped);
        let excerpt: String = rest.by_ref().take(2 * CONTEXT).collect();
        let [before, after] =
            [skipped > 0, rest.next().is_some()].map(|cut| if cut { "..." } else { "" });
        let marker = "-".repeat(before.len() + position - skipped);
        write!(out, " (line {line}, pos {position})\n\n== SQL ==\n")?;
        write!(out, "{before}{excerpt}{after}\n{marker}^^^")
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.cause.as_deref().map(|cause| cause as _)
    }
}
