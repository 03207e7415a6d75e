//! Answers a task's requests from the engine's port, and hides from the engine that it was retried.

use std::thread::{self, ThreadId};

use firesteel_exec::python::{Port, PythonWork};
use firesteel_types::{Error, Result};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use super::wire::{decode, encode};
use crate::errors::{guard, to_python};

/// How much of a task's input is kept, to give it again if the worker dies.
const KEPT_BYTES: usize = 64 << 20;

pub struct Conversation<'a> {
    port: &'a mut dyn Port,
    work: &'a PythonWork,
    /// All input so far, unless that was too much.
    kept: Option<Vec<Vec<u8>>>,
    latest: Vec<u8>,
    bytes_read: usize,
    input_ended: bool,
    output_ended: bool,
    rows_written: usize,
    attempt: Progress,
}

#[derive(Default)]
struct Progress {
    batches_read: usize,
    rows_written: usize,
}

impl<'a> Conversation<'a> {
    pub fn new(port: &'a mut dyn Port, work: &'a PythonWork) -> Self {
        let (latest, bytes_read, input_ended, output_ended, rows_written, attempt) =
            Default::default();
        let kept = Some(Vec::new());
        Self {
            port,
            work,
            kept,
            latest,
            bytes_read,
            input_ended,
            output_ended,
            rows_written,
            attempt,
        }
    }

    fn start_attempt(&mut self) -> Result<()> {
        self.attempt = Progress::default();
        if self.kept.is_none() {
            self.input_ended = false;
            self.port.rewind()?;
        }
        Ok(())
    }

    /// Passes on the rows that no earlier attempt gave.
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let batch = decode(bytes, &self.work.output)?;
        let seen = (self.rows_written - self.attempt.rows_written).min(batch.rows);
        self.attempt.rows_written += batch.rows;
        if seen < batch.rows && !self.output_ended {
            self.output_ended = !self.port.write(batch.slice(seen, batch.rows - seen))?;
        }
        self.rows_written = self.rows_written.max(self.attempt.rows_written);
        Ok(())
    }

    /// Reads on, unless this attempt has yet to catch up. Says whether there is a batch.
    fn advance(&mut self) -> Result<bool> {
        if self.kept.as_ref().is_none_or(|kept| self.attempt.batches_read == kept.len()) {
            let is_full = self.bytes_read > KEPT_BYTES;
            self.input_ended |= is_full && self.work.is_stateless;
            let batch = if self.input_ended { None } else { self.port.read()? };
            let Some(batch) = batch else {
                self.input_ended = true;
                return Ok(false);
            };
            let bytes = encode(&batch, &self.work.input)?;
            self.bytes_read += bytes.len();
            self.kept.take_if(|_| is_full);
            match &mut self.kept {
                Some(kept) => kept.push(bytes),
                None => self.latest = bytes,
            }
        }
        self.attempt.batches_read += 1;
        Ok(true)
    }

    fn current(&self) -> &[u8] {
        self.kept.as_ref().map_or(&self.latest, |kept| &kept[self.attempt.batches_read - 1])
    }
}

/// A conversation on the stack of a thread that is waiting in Python.
struct Loan {
    thread: ThreadId,
    address: usize,
}

/// Lends a conversation to Python for the length of one task.
#[pyclass(module = "firesteel._native", frozen)]
pub struct Exchange(Mutex<Option<Loan>>);

impl Exchange {
    pub fn lend<T>(
        py: Python<'_>,
        conversation: &mut Conversation<'_>,
        task: impl FnOnce(&Bound<'_, Self>) -> PyResult<T>,
    ) -> PyResult<T> {
        let address = std::ptr::from_mut(conversation).expose_provenance();
        let loan = Loan { thread: thread::current().id(), address };
        let exchange = Bound::new(py, Self(Mutex::new(Some(loan))))?;
        let outcome = guard(|| task(&exchange));
        exchange.get().0.lock().take();
        outcome
    }

    /// Runs `work` while other Python threads do, and then `reply`.
    fn borrow<T: Send, Reply>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Conversation<'_>) -> Result<T> + Send,
        reply: impl FnOnce(T, &Conversation<'_>) -> Reply,
    ) -> PyResult<Reply> {
        let loan = self.0.lock().take_if(|loan| loan.thread == thread::current().id());
        let refusal = || Error::not_implemented("Reading a UDF's input from another thread");
        let loan = loan.ok_or_else(|| to_python(refusal()))?;
        let conversation = || {
            // SAFETY: this thread holds the only loan, and is the one that made it. So it is inside
            // `lend`, which borrows the conversation until it takes the loan back. The references
            // made here are used one after the other, and cannot leave this function.
            unsafe { &mut *std::ptr::with_exposed_provenance_mut::<Conversation<'_>>(loan.address) }
        };
        let outcome = guard(|| py.detach(|| work(conversation())).map_err(to_python));
        let outcome = outcome.map(|value| reply(value, conversation()));
        *self.0.lock() = Some(loan);
        outcome
    }
}

#[pymethods]
impl Exchange {
    fn start_attempt(&self, py: Python<'_>) -> PyResult<()> {
        self.borrow(py, |conversation| conversation.start_attempt(), |(), _| ())
    }

    /// Takes results, and whether input is wanted. Gives that input or else empty bytes, and `None`
    /// when there is no more input, or no use for more results.
    fn answer<'py>(
        &self,
        py: Python<'py>,
        request: (Vec<PyBackedBytes>, bool),
    ) -> PyResult<Option<Bound<'py, PyBytes>>> {
        let (results, wants_input) = request;
        let work = |conversation: &mut Conversation<'_>| {
            results.iter().try_for_each(|bytes| conversation.write(bytes))?;
            if wants_input { conversation.advance() } else { Ok(!conversation.output_ended) }
        };
        self.borrow(py, work, |goes_on, conversation| {
            goes_on
                .then(|| PyBytes::new(py, if wants_input { conversation.current() } else { &[] }))
        })
    }
}
