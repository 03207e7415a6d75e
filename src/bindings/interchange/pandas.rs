//! A query's result as the columns of a pandas frame.
//!
//! Numbers and timestamps are gathered once, into memory that NumPy then owns, unless they still
//! lie in their source's buffer and may be shared. Other types go to pyarrow, which knows pandas.

use std::sync::Arc;

use arrow_array::{ArrayRef, UInt8Array};
use firesteel_codecs::text::Zone;
use firesteel_types::{DataType, Field, Result};
use firesteel_vector::arrow::{Layout, arrow_type, rejoin, to_array};
use firesteel_vector::{Batch, Native, Vector};
use numpy::{Element, IntoPyArray};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3_arrow::PyChunkedArray;

use super::zones::{shift, with_timestamps};
use crate::frame::PyFrame;
use crate::watch::engine_job;

/// NumPy's NaT.
const NOT_A_TIME: i64 = i64::MIN;

/// A column on its way to Python, which is not yet attached.
type Pending = Box<dyn FnOnce(Python<'_>) -> PyResult<Py<PyAny>> + Send>;

/// The number of rows, and for each column a writable NumPy array or an Arrow chunked array.
///
/// A column of numbers or timestamps that fills `smallest_shared` bytes of its source's buffer comes
/// as one Arrow chunk of those bytes. Timestamps are microseconds on the session's wall clock.
#[pyfunction]
pub fn pandas_columns(
    frame: &Bound<'_, PyFrame>,
    smallest_shared: Option<usize>,
) -> PyResult<(usize, Vec<Py<PyAny>>)> {
    let (py, frame) = (frame.py(), frame.get());
    let (settings, fields) = (frame.settings(), frame.0.schema());
    let local = |field: &Field| with_timestamps(&field.data_type, &DataType::TimestampNtz);
    let types = Vec::from_iter(fields.iter().map(local));
    let targets = Vec::from_iter(types.iter().map(arrow_target));
    let (rows, pending) = engine_job(py, frame.0.session().id, || {
        let zone = Zone::parse(&settings.semantics.time_zone)?;
        let convert = |batch: Batch| {
            let part = |(at, mut values): (usize, Vector)| {
                if types[at] != fields[at].data_type {
                    values =
                        shift(&values.flatten(), &fields[at].data_type, &types[at], &zone).into();
                }
                Ok(match &targets[at] {
                    Some(target) => Part::Arrow(to_array(&values, target)?),
                    None => Part::Numbers(Vector::Flat(values.flatten())),
                })
            };
            let parts =
                batch.columns.into_iter().enumerate().map(part).collect::<Result<Vec<_>>>()?;
            let bytes = parts.iter().map(Part::bytes).sum();
            Ok(((batch.rows, parts), bytes))
        };
        let (mut rows, mut columns) = (0, vec![(Vec::new(), Vec::new()); fields.len()]);
        for (count, parts) in frame.0.collect_as(&convert)? {
            rows += count;
            for ((numbers, arrays), part) in columns.iter_mut().zip(parts) {
                match part {
                    Part::Numbers(values) => numbers.push(values),
                    Part::Arrow(array) => arrays.push(array),
                }
            }
        }
        let columns = columns.into_iter().enumerate().collect();
        let pending =
            frame.0.convert_each(rows, columns, |(at, (parts, arrays))| match &targets[at] {
                Some(target) => Ok(chunked(arrays, target.clone())),
                None => Numbers { parts, smallest_shared }.column(&types[at]),
            })?;
        Ok((rows, pending))
    })?;
    Ok((rows, pending.into_iter().map(|column| column(py)).collect::<PyResult<_>>()?))
}

/// One batch of a column.
enum Part {
    Numbers(Vector),
    Arrow(ArrayRef),
}

impl Part {
    fn bytes(&self) -> usize {
        match self {
            Self::Numbers(values) => values.entries().bytes(),
            Self::Arrow(array) => super::arrow::bytes_of(array),
        }
    }
}

/// The Arrow type of a column that NumPy does not hold.
fn arrow_target(data_type: &DataType) -> Option<arrow_schema::DataType> {
    let is_time = matches!(data_type, DataType::TimestampNtz | DataType::DayTimeInterval(..));
    let is_number = is_time || data_type.is_integral() || data_type.is_floating();
    (!is_number).then(|| arrow_type(&data_type.as_nullable(), Layout::LargeOffsets))
}

fn chunked(chunks: Vec<ArrayRef>, data_type: arrow_schema::DataType) -> Pending {
    let field = Arc::new(arrow_schema::Field::new("", data_type, true));
    Box::new(move |py| PyChunkedArray::try_new(chunks, field)?.into_py_any(py))
}

struct Numbers {
    parts: Vec<Vector>,
    smallest_shared: Option<usize>,
}

impl Numbers {
    fn column(self, data_type: &DataType) -> Result<Pending> {
        match data_type {
            DataType::Byte => self.integers(|number: i8| number.into()),
            DataType::Short => self.integers(|number: i16| number.into()),
            DataType::Integer => self.integers(|number: i32| number.into()),
            DataType::Long => self.integers(|number: i64| number as f64),
            DataType::Float => self.unchanged(f32::NAN),
            DataType::Double => self.unchanged(f64::NAN),
            _ => self.unchanged(NOT_A_TIME),
        }
    }

    /// NumPy's integers have no null, so a column with one becomes floating point.
    fn integers<T: Native + Element>(self, widen: impl Fn(T) -> f64) -> Result<Pending> {
        match self.parts.iter().any(|part| part.entries().nulls().is_some()) {
            true => self.gather(widen, f64::NAN),
            false => self.unchanged(T::default()),
        }
    }

    fn unchanged<T: Native + Element>(self, missing: T) -> Result<Pending> {
        let shared = self
            .smallest_shared
            .and_then(|smallest| rejoin(&self.parts).filter(|buffer| buffer.len() >= smallest));
        let Some(buffer) = shared else { return self.gather(|number: T| number, missing) };
        let bytes = Arc::new(UInt8Array::new(buffer.into(), None));
        Ok(chunked(vec![bytes], arrow_schema::DataType::UInt8))
    }

    fn gather<T: Native, Out: Element + Copy + 'static>(
        self,
        convert: impl Fn(T) -> Out,
        missing: Out,
    ) -> Result<Pending> {
        let mut values = Vec::with_capacity(self.parts.iter().map(Vector::len).sum());
        for part in self.parts {
            let (flat, start) = (part.flatten(), values.len());
            values.extend(flat.numbers()?.iter().map(|&number| convert(number)));
            if let Some(nulls) = flat.nulls() {
                (!nulls.inner()).set_indices().for_each(|row| values[start + row] = missing);
            }
        }
        Ok(Box::new(move |py| values.into_pyarray(py).into_py_any(py)))
    }
}
