//! Streams of records, which pass from one Rust loop to the next without a tuple for each pair.

use firesteel_vector::simd::prefetch_address;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyIterator, PyList, PyString, PyTuple};

use super::codec::count_encoded;
use crate::interchange::PausedCollector;

pub type Object<'py> = Bound<'py, PyAny>;

const RECORDS_BETWEEN_SIGNAL_CHECKS: usize = 1 << 14;

pub enum Record {
    Whole(Py<PyAny>),
    /// A tuple of two that has not been made.
    Pair(Py<PyAny>, Py<PyAny>),
}

/// How an operation takes a record apart, which PySpark does in two ways.
#[derive(Clone, Copy)]
pub enum Split {
    /// As `key, value = record`.
    Unpack,
    /// As `record[0], record[1]`, which passes over further items.
    Index,
}

/// Records that Rust produces.
pub trait Stream: Send + Sync {
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<Record>>;

    /// Drops `count` records, and says whether there were that many.
    fn pass_over(&mut self, py: Python<'_>, count: usize) -> PyResult<bool> {
        for _ in 0..count {
            if self.next(py)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn runs_user_code(&self) -> bool {
        false
    }

    /// The encoding of all that remains, if it is at hand.
    fn encoded(&self) -> Option<&[u8]> {
        None
    }
}

/// A stream as a Python iterator.
#[pyclass(module = "firesteel._native")]
pub struct Records(pub Box<dyn Stream>);

/// What a loop reads.
pub enum Source<'py> {
    Native(Python<'py>, Box<dyn Stream>),
    Python(Bound<'py, PyIterator>),
}

impl Record {
    #[inline]
    pub fn pair(key: Object<'_>, value: Object<'_>) -> Self {
        Self::Pair(key.unbind(), value.unbind())
    }

    #[inline]
    pub fn into_object(self, py: Python<'_>) -> PyResult<Object<'_>> {
        match self {
            Self::Whole(record) => Ok(record.into_bound(py)),
            Self::Pair(key, value) => {
                let acyclic = is_atom(key.bind(py)) && is_atom(value.bind(py));
                let pair = (key, value).into_pyobject(py)?.into_any();
                if acyclic {
                    // SAFETY: the tuple is alive and tracked. The collector would untrack it too,
                    // but only after walking it.
                    unsafe { ffi::PyObject_GC_UnTrack(pair.as_ptr().cast()) };
                }
                Ok(pair)
            }
        }
    }

    /// Asks for the record's objects to be brought into the cache.
    #[inline]
    pub fn prefetch(&self) {
        match self {
            Self::Whole(record) => prefetch_address(record.as_ptr()),
            Self::Pair(key, value) => {
                [key, value].iter().for_each(|it| prefetch_address(it.as_ptr()))
            }
        }
    }

    #[inline]
    pub fn split(self, py: Python<'_>, split: Split) -> PyResult<(Object<'_>, Object<'_>)> {
        let record = match self {
            Self::Pair(key, value) => return Ok((key.into_bound(py), value.into_bound(py))),
            Self::Whole(record) => record.into_bound(py),
        };
        match (record.cast_exact::<PyTuple>(), split) {
            (Ok(pair), _) if pair.len() == 2 => Ok((pair.get_item(0)?, pair.get_item(1)?)),
            (_, Split::Index) => Ok((record.get_item(0)?, record.get_item(1)?)),
            (_, Split::Unpack) => unpack(&record),
        }
    }
}

/// Whether the value is immutable and refers to no other object.
#[inline]
pub fn is_atom(value: &Object<'_>) -> bool {
    value.is_exact_instance_of::<PyInt>()
        || value.is_exact_instance_of::<PyFloat>()
        || value.is_exact_instance_of::<PyString>()
        || value.is_none()
}

fn unpack<'py>(record: &Object<'py>) -> PyResult<(Object<'py>, Object<'py>)> {
    let Ok(items) = record.try_iter() else {
        let class = record.get_type().name()?;
        return Err(PyTypeError::new_err(format!("cannot unpack non-iterable {class} object")));
    };
    match <[_; 2]>::try_from(items.take(3).collect::<PyResult<Vec<_>>>()?) {
        Ok([key, value]) => Ok((key, value)),
        Err(items) => Err(PyValueError::new_err(match items.len() {
            3 => "too many values to unpack (expected 2)".to_string(),
            count => format!("not enough values to unpack (expected 2, got {count})"),
        })),
    }
}

impl<I: Iterator<Item = Record> + Send + Sync> Stream for I {
    fn next(&mut self, _: Python<'_>) -> PyResult<Option<Record>> {
        Ok(Iterator::next(self))
    }
}

impl Records {
    pub fn new(stream: impl Stream + 'static) -> Self {
        Self(Box::new(stream))
    }
}

#[pymethods]
impl Records {
    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        self.0.next(py)?.map(|record| record.into_object(py)).transpose()
    }
}

impl<'py> Source<'py> {
    pub fn of(records: &Object<'py>) -> PyResult<Self> {
        let Ok(native) = records.cast_exact::<Records>() else {
            return Ok(Self::Python(records.try_iter()?));
        };
        let spent = Box::new(std::iter::empty());
        Ok(Self::Native(records.py(), std::mem::replace(&mut native.try_borrow_mut()?.0, spent)))
    }

    pub fn py(&self) -> Python<'py> {
        match self {
            Self::Native(py, _) => *py,
            Self::Python(iterator) => iterator.py(),
        }
    }

    pub fn encoded(&self) -> Option<&[u8]> {
        if let Self::Native(_, stream) = self { stream.encoded() } else { None }
    }

    /// For a loop that keeps all it reads. The user's code may make garbage, so it gets no pause.
    pub fn pause_collector(&self) -> Option<PausedCollector<'py>> {
        matches!(self, Self::Native(_, stream) if !stream.runs_user_code())
            .then(|| PausedCollector::new(self.py()))
    }

    #[inline]
    pub fn for_each(mut self, mut visit: impl FnMut(Record) -> PyResult<()>) -> PyResult<()> {
        loop {
            for _ in 0..RECORDS_BETWEEN_SIGNAL_CHECKS {
                let record = match &mut self {
                    Self::Native(py, stream) => stream.next(*py)?,
                    Self::Python(iterator) => {
                        iterator.next().transpose()?.map(|record| Record::Whole(record.unbind()))
                    }
                };
                let Some(record) = record else { return Ok(()) };
                visit(record)?;
            }
            self.py().check_signals()?;
        }
    }
}

/// Calls a function with one or two arguments. The stable ABI's other calls allocate a tuple.
#[inline]
pub fn call<'py>(
    function: &Object<'py>,
    first: &Object<'py>,
    second: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    let end = std::ptr::null_mut::<ffi::PyObject>();
    let second = second.map_or(end, Bound::as_ptr);
    // SAFETY: the arguments are live objects up to a null, and the result is a new reference.
    unsafe {
        let result =
            ffi::PyObject_CallFunctionObjArgs(function.as_ptr(), first.as_ptr(), second, end);
        Bound::from_owned_ptr_or_err(function.py(), result)
    }
}

#[pyfunction]
pub fn count_records(records: &Object<'_>) -> PyResult<usize> {
    let (py, source, mut count) = (records.py(), Source::of(records)?, 0);
    if let Some(encoded) = source.encoded() {
        return count_encoded(py, encoded);
    }
    source.for_each(|record| {
        match record {
            Record::Whole(record) => record.drop_ref(py),
            Record::Pair(key, value) => [key, value].into_iter().for_each(|part| part.drop_ref(py)),
        }
        count += 1;
        Ok(())
    })?;
    Ok(count)
}

#[pyfunction]
pub fn append_records(list: &Bound<'_, PyList>, records: &Object<'_>) -> PyResult<()> {
    let source = Source::of(records)?;
    let _paused = source.pause_collector();
    source.for_each(|record| list.append(record.into_object(list.py())?))
}
