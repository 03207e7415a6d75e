//! Reads chunks of typed columns back as records, a chunk at a time.

use std::vec;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyList, PyString, PyTuple};

use super::{KINDS, Kind, MIXED, PICKLING, group_class};
use crate::interchange::{PausedCollector, RowMaker};
use crate::rdd::records::{Object, Record, Stream, call};

pub struct Decoder {
    bytes: PyBackedBytes,
    position: usize,
    records: vec::IntoIter<Record>,
}

struct Chunk<'a, 'py> {
    py: Python<'py>,
    rest: &'a [u8],
    pickled: vec::IntoIter<Object<'py>>,
}

fn damaged() -> PyErr {
    PyValueError::new_err("The stored records of an RDD are damaged.")
}

/// Counts records without decoding them.
pub fn count_encoded(py: Python<'_>, rest: &[u8]) -> PyResult<usize> {
    let (mut chunks, mut count) = (Chunk::new(py, rest), 0);
    while !chunks.rest.is_empty() {
        count += chunks.parts()?.0;
    }
    Ok(count)
}

impl Decoder {
    pub fn new(bytes: PyBackedBytes) -> Self {
        Self { bytes, position: 0, records: vec::IntoIter::default() }
    }

    fn read_chunk(&mut self, py: Python<'_>) -> PyResult<()> {
        let mut chunk = Chunk::new(py, &self.bytes[self.position..]);
        let (count, pickle, columns) = chunk.parts()?;
        self.position = self.bytes.len() - chunk.rest.len();
        chunk.rest = columns;
        if !pickle.is_empty() {
            let values = py.import(PICKLING)?.call_method1("loads", (pickle,))?;
            chunk.pickled = values.extract::<Vec<_>>()?.into_iter();
        }
        let _paused = PausedCollector::new(py);
        let records: Vec<_> = if let Some(fields) = columns.strip_prefix(&[Kind::Pair as u8]) {
            chunk.rest = fields;
            let pairs = chunk.column(count)?.into_iter().zip(chunk.column(count)?);
            pairs.map(|(key, value)| Record::pair(key, value)).collect()
        } else {
            chunk.column(count)?.into_iter().map(|record| Record::Whole(record.unbind())).collect()
        };
        self.records = records.into_iter();
        Ok(())
    }
}

impl Stream for Decoder {
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        if self.records.len() == 0 && self.position < self.bytes.len() {
            self.read_chunk(py)?;
        }
        Ok(Iterator::next(&mut self.records))
    }

    /// Chunks that are passed over whole are never decoded.
    fn pass_over(&mut self, py: Python<'_>, mut count: usize) -> PyResult<bool> {
        loop {
            count -= self.records.by_ref().take(count).count();
            if count == 0 || self.position == self.bytes.len() {
                return Ok(count == 0);
            }
            let mut chunk = Chunk::new(py, &self.bytes[self.position..]);
            match count.checked_sub(chunk.parts()?.0) {
                Some(left) => (count, self.position) = (left, self.bytes.len() - chunk.rest.len()),
                None => self.read_chunk(py)?,
            }
        }
    }

    fn encoded(&self) -> Option<&[u8]> {
        (self.records.len() == 0).then(|| &self.bytes[self.position..])
    }
}

impl<'a, 'py> Chunk<'a, 'py> {
    fn new(py: Python<'py>, rest: &'a [u8]) -> Self {
        Self { py, rest, pickled: vec::IntoIter::default() }
    }

    fn take(&mut self, length: usize) -> PyResult<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(damaged)
    }

    /// Passes over a chunk, and gives its count, its pickle and its columns.
    fn parts(&mut self) -> PyResult<(usize, &'a [u8], &'a [u8])> {
        let [count, pickle, columns] = self.lengths(3)?[..] else { return Err(damaged()) };
        Ok((count, self.take(pickle)?, self.take(columns)?))
    }

    fn words<const WIDTH: usize>(&mut self, count: usize) -> PyResult<&'a [[u8; WIDTH]]> {
        Ok(self.take(count.saturating_mul(WIDTH))?.as_chunks().0)
    }

    fn integers<T>(&mut self, count: usize, make: impl Fn(i64) -> T) -> PyResult<Vec<T>> {
        Ok(match self.take(1)? {
            [1] => self.take(count)?.iter().map(|&byte| make((byte as i8).into())).collect(),
            [4] => {
                self.words(count)?.iter().map(|&it| make(i32::from_le_bytes(it).into())).collect()
            }
            _ => self.words(count)?.iter().map(|&word| make(i64::from_le_bytes(word))).collect(),
        })
    }

    fn lengths(&mut self, count: usize) -> PyResult<Vec<usize>> {
        self.integers(count, |length| length as usize)
    }

    fn check_count(&self, count: usize) -> PyResult<()> {
        if count <= self.rest.len() + self.pickled.len() { Ok(()) } else { Err(damaged()) }
    }

    /// The items of lists or tuples of these lengths.
    fn items(&mut self, lengths: &[usize]) -> PyResult<Vec<Object<'py>>> {
        self.column(lengths.iter().fold(0, |total, &length| length.saturating_add(total)))
    }

    fn column(&mut self, count: usize) -> PyResult<Vec<Object<'py>>> {
        self.check_count(count)?;
        let tag = self.take(1)?[0];
        if tag != MIXED {
            return self.payload(*KINDS.get(usize::from(tag)).ok_or_else(damaged)?, count);
        }
        let tags = self.take(count)?;
        let mut by_kind = Vec::new();
        for kind in KINDS {
            let count = tags.iter().filter(|&&tag| tag == kind as u8).count();
            let values = if count == 0 { Vec::new() } else { self.payload(kind, count)? };
            by_kind.push(values.into_iter());
        }
        let values = tags.iter().map(|&tag| by_kind.get_mut(usize::from(tag))?.next());
        values.collect::<Option<_>>().ok_or_else(damaged)
    }

    fn payload(&mut self, kind: Kind, count: usize) -> PyResult<Vec<Object<'py>>> {
        let py = self.py;
        match kind {
            Kind::None => Ok(vec![py.None().into_bound(py); self.take(count)?.len()]),
            Kind::Boolean => {
                let boolean = |&byte: &u8| PyBool::new(py, byte != 0).to_owned().into_any();
                Ok(self.take(count)?.iter().map(boolean).collect())
            }
            Kind::Integer => self.integers(count, |integer| PyInt::new(py, integer).into_any()),
            Kind::Float => {
                let float = |&word| PyFloat::new(py, f64::from_le_bytes(word)).into_any();
                Ok(self.words(count)?.iter().map(float).collect())
            }
            Kind::Text => make_each(self.lengths(count)?, |length| {
                Ok(PyString::from_bytes(py, self.take(length)?)?.into_any())
            }),
            Kind::Bytes => make_each(self.lengths(count)?, |length| {
                Ok(PyBytes::new(py, self.take(length)?).into_any())
            }),
            Kind::Pair => {
                let pairs = self.column(count)?.into_iter().zip(self.column(count)?);
                make_each(pairs, |pair| Ok(pair.into_pyobject(py)?.into_any()))
            }
            Kind::Tuple => self.tuples(count),
            Kind::List => {
                let lengths = self.lengths(count)?;
                let mut items = self.items(&lengths)?.into_iter();
                make_each(lengths, |length| {
                    Ok(PyList::new(py, items.by_ref().take(length))?.into_any())
                })
            }
            Kind::Group => {
                let class = group_class(py)?;
                make_each(self.column(count)?, |values| call(class, &values, None))
            }
            Kind::Row => self.rows(count),
            Kind::Pickled => make_each(0..count, |_| self.pickled.next().ok_or_else(damaged)),
        }
    }

    fn rows(&mut self, count: usize) -> PyResult<Vec<Object<'py>>> {
        let runs = self.lengths(1)?[0];
        let runs = make_each(self.lengths(runs)?, |length| {
            Ok((RowMaker::named(&self.pickled.next().ok_or_else(damaged)?)?, length))
        })?;
        let makers = runs.iter().flat_map(|(maker, length)| std::iter::repeat_n(maker, *length));
        let rows = self.tuples(count)?.into_iter().zip(makers);
        let rows = make_each(rows, |(row, maker)| maker.of_tuple(row))?;
        if rows.len() == count { Ok(rows) } else { Err(damaged()) }
    }

    fn tuples(&mut self, count: usize) -> PyResult<Vec<Object<'py>>> {
        let (py, lengths) = (self.py, self.lengths(count)?);
        let width = *lengths.first().ok_or_else(damaged)?;
        if lengths.iter().all(|&length| length == width) {
            self.check_count(width)?;
            let fields = make_each(0..width, |_| self.column(count))?;
            return make_each(0..count, |row| {
                Ok(PyTuple::new(py, fields.iter().map(|field| &field[row]))?.into_any())
            });
        }
        let mut items = self.items(&lengths)?.into_iter();
        make_each(lengths, |length| Ok(PyTuple::new(py, items.by_ref().take(length))?.into_any()))
    }
}

/// Collects results into a vector of the right capacity, which `collect` cannot know.
#[inline]
fn make_each<T, U>(
    inputs: impl IntoIterator<Item = T>,
    mut make: impl FnMut(T) -> PyResult<U>,
) -> PyResult<Vec<U>> {
    let inputs = inputs.into_iter();
    let mut made = Vec::with_capacity(inputs.size_hint().0);
    for input in inputs {
        made.push(make(input)?);
    }
    Ok(made)
}
