//! Records as bytes, for the cache, the shuffle and the way between processes.
//!
//! An encoding is any number of chunks end to end, so two encodings concatenate into one.
//!
//! ```text
//! chunk  = count, pickle's length, columns' length, pickle, column
//! column = a kind for all values, or one for each; then, for each kind, its values' payload
//! ```
//!
//! The payload of tuples is a column for each field, and that of lists is their lengths and one
//! column of all their items. A value of any other class, subclasses included, is in the chunk's
//! pickle, which is one list. Every other value takes at least a byte, even `None`, so a damaged
//! count is caught before memory is allocated for it.

mod decoder;
mod encoder;

use decoder::Decoder;
pub use decoder::count_encoded;
pub use encoder::{Encoder, integer, text};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyType};

use super::records::{Object, Records, Source};

/// Where `dumps` and `loads` are.
const PICKLING: &str = "firesteel._tasks.pickling";

/// In the place of a column's kind: a kind for each value follows.
const MIXED: u8 = u8::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    None,
    Boolean,
    Integer,
    Float,
    Text,
    Bytes,
    /// A tuple of two.
    Pair,
    Tuple,
    List,
    /// The values of one key, from `groupByKey`.
    Group,
    /// A `Row` with names. Each run of rows with the same names has those in the pickle.
    Row,
    Pickled,
}

const KINDS: [Kind; 12] = [
    Kind::None,
    Kind::Boolean,
    Kind::Integer,
    Kind::Float,
    Kind::Text,
    Kind::Bytes,
    Kind::Pair,
    Kind::Tuple,
    Kind::List,
    Kind::Group,
    Kind::Row,
    Kind::Pickled,
];

pub fn group_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, "firesteel.resultiterable", "ResultIterable")
}

#[pyfunction]
pub fn encode_records<'py>(records: &Object<'py>) -> PyResult<Bound<'py, PyBytes>> {
    let source = Source::of(records)?;
    if let Some(encoded) = source.encoded() {
        return Ok(PyBytes::new(records.py(), encoded));
    }
    let mut encoder = Encoder::new(records.py());
    source.for_each(|record| encoder.push(record))?;
    encoder.finish()
}

#[pyfunction]
pub fn decode_records(encoded: PyBackedBytes) -> Records {
    Records::new(Decoder::new(encoded))
}
