//! A query's result as the columns of a pandas frame.
//!
//! Numbers and timestamps are gathered once, into memory that NumPy then owns, unless they still
//! lie in their source's buffer and may be shared. Other types go to pyarrow, which knows pandas.

use std::sync::Arc;

use arrow_array::{ArrayRef, UInt8Array};
use firesteel_codecs::text::Zone;
use firesteel_types::{DataType, Result};
use firesteel_vector::arrow::{Layout, arrow_type, rejoin, to_array};
use firesteel_vector::{Native, Vector};
use numpy::{Element, IntoPyArray};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3_arrow::PyChunkedArray;

use super::zones::{shift, with_timestamps};
use crate::frame::PyFrame;
use crate::watch::engine_detached;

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
    let (settings, (fields, batches)) = (frame.settings(), frame.batches(py)?);
    let rows = batches.iter().map(|batch| batch.rows).sum();
    let mut columns = vec![Vec::new(); fields.len()];
    for batch in batches {
        columns.iter_mut().zip(batch.columns).for_each(|(parts, part)| parts.push(part));
    }
    let pending: Vec<Pending> = engine_detached(py, || {
        let zone = Zone::parse(&settings.semantics.time_zone)?;
        let columns = columns.into_iter().zip(fields.iter()).collect();
        frame.0.convert_each(rows, columns, |(parts, field)| {
            column(parts, &field.data_type, &zone, smallest_shared)
        })
    })?;
    Ok((rows, pending.into_iter().map(|column| column(py)).collect::<PyResult<_>>()?))
}

fn column(
    mut parts: Vec<Vector>,
    data_type: &DataType,
    zone: &Zone,
    smallest_shared: Option<usize>,
) -> Result<Pending> {
    let on_wall_clock = with_timestamps(data_type, &DataType::TimestampNtz);
    if on_wall_clock != *data_type {
        for part in &mut parts {
            *part = shift(&part.flatten(), data_type, &on_wall_clock, zone).into();
        }
    }
    let numbers = Numbers { parts, smallest_shared };
    match on_wall_clock {
        DataType::Byte => numbers.integers(|number: i8| number.into()),
        DataType::Short => numbers.integers(|number: i16| number.into()),
        DataType::Integer => numbers.integers(|number: i32| number.into()),
        DataType::Long => numbers.integers(|number: i64| number as f64),
        DataType::Float => numbers.unchanged(f32::NAN),
        DataType::Double => numbers.unchanged(f64::NAN),
        DataType::TimestampNtz | DataType::DayTimeInterval(..) => numbers.unchanged(NOT_A_TIME),
        other => {
            let target = arrow_type(&other.as_nullable(), Layout::LargeOffsets);
            let chunks = numbers.parts.into_iter().map(|part| to_array(&part, &target));
            Ok(chunked(chunks.collect::<Result<_>>()?, target))
        }
    }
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
    /// NumPy's integers have no null, so a column with one becomes floating point.
    fn integers<T: Native + Element>(self, widen: impl Fn(T) -> f64) -> Result<Pending> {
        let has_null =
            |part: &Vector| part.entries().nulls().is_some() && part.flatten().nulls().is_some();
        match self.parts.iter().any(has_null) {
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
