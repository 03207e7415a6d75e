//! Writes records as chunks of typed columns.

use foldhash::HashSet;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use super::{KINDS, Kind, MIXED, PICKLING, group_class};
use crate::rdd::records::{Object, Record, Split};

const CHUNK_RECORDS: usize = 1024;
/// Containers below this depth are pickled.
const DEEPEST: usize = 6;
/// From these lengths, an immutable value is not worth writing twice.
const LONG_TEXT: usize = 128;
const LONG_TUPLE: usize = 32;

pub struct Encoder<'py> {
    py: Python<'py>,
    pending: Vec<Record>,
    bytes: Vec<u8>,
}

struct Chunk<'py> {
    group_class: Object<'py>,
    row_class: Option<Object<'py>>,
    columns: Vec<u8>,
    pickled: Vec<Object<'py>>,
    /// The addresses of the lists and the long values.
    seen: HashSet<usize>,
    /// One of those occurs twice, or inside itself, which only pickle can express.
    is_shared: bool,
}

impl<'py> Encoder<'py> {
    pub fn new(py: Python<'py>) -> Self {
        Self { py, pending: Vec::new(), bytes: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, record: Record) -> PyResult<()> {
        self.pending.push(record);
        if self.pending.len() == CHUNK_RECORDS { self.flush() } else { Ok(()) }
    }

    pub fn finish(mut self) -> PyResult<Bound<'py, PyBytes>> {
        if !self.pending.is_empty() {
            self.flush()?;
        }
        Ok(PyBytes::new(self.py, &self.bytes))
    }

    fn flush(&mut self) -> PyResult<()> {
        let (py, count) = (self.py, self.pending.len());
        let (columns, pickled, seen, is_shared) = Default::default();
        let group_class = group_class(py)?.clone().into_any();
        let mut chunk =
            Chunk { group_class, row_class: row_class(py), columns, pickled, seen, is_shared };
        if self.pending.iter().all(|record| matches!(record, Record::Pair(..))) {
            let pairs = self.pending.drain(..).map(|record| record.split(py, Split::Unpack));
            let (keys, values): (Vec<_>, Vec<_>) = pairs.collect::<PyResult<_>>()?;
            chunk.columns.push(Kind::Pair as u8);
            chunk.column(&keys, 1)?;
            chunk.column(&values, 1)?;
            let pairs = keys.into_iter().zip(values);
            chunk.pickle_if_shared(pairs.map(|(key, value)| Record::pair(key, value)))?;
        } else {
            let records = self.pending.drain(..).map(|record| record.into_object(py));
            let records = records.collect::<PyResult<Vec<_>>>()?;
            chunk.column(&records, 0)?;
            chunk.pickle_if_shared(records.into_iter().map(|it| Record::Whole(it.unbind())))?;
        }
        let pickle = if chunk.pickled.is_empty() {
            PyBytes::new(py, &[])
        } else {
            py.import(PICKLING)?.call_method1("dumps", (chunk.pickled,))?.cast_into()?
        };
        let parts = [pickle.as_bytes(), &chunk.columns];
        write_integers(&mut self.bytes, &[count, parts[0].len(), parts[1].len()].map(|n| n as i64));
        parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
        Ok(())
    }
}

/// There is no `Row` until its module is imported, which takes a worker some time.
fn row_class(py: Python<'_>) -> Option<Object<'_>> {
    let modules = py.import(intern!(py, "sys")).ok()?.getattr(intern!(py, "modules")).ok()?;
    let types = modules.cast::<PyDict>().ok()?.get_item(intern!(py, "firesteel.sql.types"));
    types.ok()??.getattr(intern!(py, "Row")).ok()
}

fn names<'py>(row: &Object<'py>) -> PyResult<Object<'py>> {
    row.getattr(intern!(row.py(), "__fields__"))
}

impl<'py> Chunk<'py> {
    fn pickle_if_shared(&mut self, records: impl Iterator<Item = Record>) -> PyResult<()> {
        if self.is_shared {
            let py = self.group_class.py();
            self.columns = vec![Kind::Pickled as u8];
            self.pickled = records.map(|record| record.into_object(py)).collect::<PyResult<_>>()?;
        }
        Ok(())
    }

    fn column(&mut self, values: &[Object<'py>], depth: usize) -> PyResult<()> {
        if self.is_shared || self.plain_column(values) {
            return Ok(());
        }
        let kinds: Vec<Kind> = values.iter().map(|value| self.kind(value, depth)).collect();
        let first = kinds.first().copied().unwrap_or(Kind::None);
        if kinds.iter().all(|&kind| kind == first) {
            self.columns.push(first as u8);
            return self.payload(first, values, depth);
        }
        self.columns.push(MIXED);
        self.columns.extend(kinds.iter().map(|&kind| kind as u8));
        for kind in KINDS.into_iter().filter(|kind| kinds.contains(kind)) {
            let alike = values.iter().zip(&kinds).filter(|(_, its)| **its == kind);
            self.payload(kind, &alike.map(|(value, _)| value.clone()).collect::<Vec<_>>(), depth)?;
        }
        Ok(())
    }

    /// Writes a column of nothing but integers, or of short strings, without listing kinds.
    fn plain_column(&mut self, values: &[Object<'py>]) -> bool {
        // After a sort the objects lie far apart, and a first loop without calls fetches them best.
        if values.iter().all(|value| value.is_exact_instance_of::<PyInt>())
            && let Some(integers) = values.iter().map(integer).collect::<Option<Vec<_>>>()
        {
            self.columns.push(Kind::Integer as u8);
            write_integers(&mut self.columns, &integers);
            return true;
        }
        let short = values.iter().map(|value| text(value).filter(|text| text.len() < LONG_TEXT));
        let Some(texts) = short.collect::<Option<Vec<_>>>() else { return false };
        self.columns.push(Kind::Text as u8);
        write_slices(&mut self.columns, &texts);
        true
    }

    #[inline]
    fn kind(&mut self, value: &Object<'py>, depth: usize) -> Kind {
        let (kind, is_unique) = if value.is_exact_instance_of::<PyFloat>() {
            (Kind::Float, false)
        } else if value.is_none() {
            (Kind::None, false)
        } else if integer(value).is_some() {
            (Kind::Integer, false)
        } else if let Some(text) = text(value) {
            (Kind::Text, text.len() >= LONG_TEXT)
        } else if value.is_exact_instance_of::<PyBool>() {
            (Kind::Boolean, false)
        } else if let Ok(bytes) = value.cast_exact::<PyBytes>() {
            (Kind::Bytes, bytes.as_bytes().len() >= LONG_TEXT)
        } else if depth == DEEPEST {
            (Kind::Pickled, false)
        } else if let Ok(tuple) = value.cast_exact::<PyTuple>() {
            (if tuple.len() == 2 { Kind::Pair } else { Kind::Tuple }, tuple.len() >= LONG_TUPLE)
        } else if value.is_exact_instance_of::<PyList>() {
            (Kind::List, true)
        } else if value.get_type_ptr().cast() == self.group_class.as_ptr() {
            (Kind::Group, true)
        } else if self.row_class.as_ref().is_some_and(|class| value.get_type().is(class))
            && names(value).is_ok()
        {
            (Kind::Row, false)
        } else {
            (Kind::Pickled, false)
        };
        self.is_shared |= is_unique && !self.seen.insert(value.as_ptr().addr());
        kind
    }

    fn payload(&mut self, kind: Kind, values: &[Object<'py>], depth: usize) -> PyResult<()> {
        let out = &mut self.columns;
        match kind {
            _ if self.is_shared => {}
            Kind::None => out.resize(out.len() + values.len(), 0),
            Kind::Boolean => {
                let truth = PyBool::new(self.group_class.py(), true);
                out.extend(values.iter().map(|value| u8::from(value.is(truth))));
            }
            Kind::Integer => {
                write_integers(out, &Vec::from_iter(values.iter().filter_map(integer)))
            }
            Kind::Float => {
                for value in values {
                    out.extend_from_slice(&value.cast_exact::<PyFloat>()?.value().to_le_bytes());
                }
            }
            Kind::Text => write_slices(out, &Vec::from_iter(values.iter().filter_map(text))),
            Kind::Bytes => {
                let slices = values.iter().map(|value| Ok(value.cast::<PyBytes>()?.as_bytes()));
                write_slices(out, &slices.collect::<PyResult<Vec<_>>>()?);
            }
            Kind::Pair => self.fields(values, 2, depth)?,
            Kind::Tuple => {
                let lengths = write_lengths(out, values)?;
                match lengths.split_first() {
                    Some((&width, rest)) if rest.iter().all(|&length| length == width) => {
                        self.fields(values, width as usize, depth)?;
                    }
                    _ => self.items(values, depth)?,
                }
            }
            Kind::List => {
                write_lengths(out, values)?;
                self.items(values, depth)?;
            }
            Kind::Group => {
                let lists = values.iter().map(|group| group.getattr(intern!(group.py(), "data")));
                self.column(&lists.collect::<PyResult<Vec<_>>>()?, depth + 1)?;
            }
            Kind::Row => {
                let mut runs = Vec::new();
                for row in values {
                    let names = names(row)?;
                    match (runs.last_mut(), self.pickled.last()) {
                        (Some(run), Some(last)) if last.is(&names) || last.eq(&names)? => *run += 1,
                        _ => {
                            runs.push(1);
                            self.pickled.push(names);
                        }
                    }
                }
                write_integers(out, &[runs.len() as i64]);
                write_integers(out, &runs);
                self.payload(Kind::Tuple, values, depth)?;
            }
            Kind::Pickled => self.pickled.extend_from_slice(values),
        }
        Ok(())
    }

    fn fields(&mut self, tuples: &[Object<'py>], width: usize, depth: usize) -> PyResult<()> {
        let mut field = Vec::with_capacity(tuples.len());
        for index in 0..width {
            field.clear();
            for tuple in tuples {
                field.push(tuple.cast::<PyTuple>()?.get_item(index)?);
            }
            self.column(&field, depth + 1)?;
        }
        Ok(())
    }

    fn items(&mut self, sequences: &[Object<'py>], depth: usize) -> PyResult<()> {
        let mut items = Vec::new();
        for sequence in sequences {
            match sequence.cast_exact::<PyList>() {
                Ok(list) => items.extend(list),
                Err(_) => items.extend(sequence.cast::<PyTuple>()?),
            }
        }
        self.column(&items, depth + 1)
    }
}

#[inline]
pub fn integer(value: &Object<'_>) -> Option<i64> {
    value.cast_exact::<PyInt>().ok()?.extract().ok()
}

/// A string's UTF-8, which it lacks if it holds a lone surrogate.
#[inline]
pub fn text<'a>(value: &'a Object<'_>) -> Option<&'a [u8]> {
    Some(value.cast_exact::<PyString>().ok()?.to_str().ok()?.as_bytes())
}

/// Writes a width of 1, 4 or 8 bytes, and each integer in it.
fn write_integers(out: &mut Vec<u8>, integers: &[i64]) {
    let magnitudes = integers.iter().fold(0, |bits, &integer| bits | (integer ^ integer >> 63));
    if magnitudes <= i8::MAX.into() {
        out.push(1);
        out.extend(integers.iter().map(|&integer| integer as u8));
    } else if magnitudes <= i32::MAX.into() {
        out.push(4);
        out.extend(integers.iter().flat_map(|&integer| (integer as i32).to_le_bytes()));
    } else {
        out.push(8);
        out.extend(integers.iter().flat_map(|integer| integer.to_le_bytes()));
    }
}

fn write_lengths(out: &mut Vec<u8>, sequences: &[Object<'_>]) -> PyResult<Vec<i64>> {
    let lengths = sequences.iter().map(|sequence| Ok(sequence.len()? as i64));
    let lengths = lengths.collect::<PyResult<Vec<_>>>()?;
    write_integers(out, &lengths);
    Ok(lengths)
}

fn write_slices(out: &mut Vec<u8>, slices: &[&[u8]]) {
    write_integers(out, &Vec::from_iter(slices.iter().map(|slice| slice.len() as i64)));
    slices.iter().for_each(|slice| out.extend_from_slice(slice));
}
