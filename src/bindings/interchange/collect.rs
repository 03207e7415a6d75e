//! A query's result as a list of `Row`s, made one column of a batch at a time.

use std::ops::Range;

use firesteel_codecs::text::write_decimal;
use firesteel_types::{DataType, Field, recurse};
use firesteel_vector::{Batch, Flat, Values, Vector};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, ffi, intern};

use super::classes::decimal_class;
use super::clock::{self, DailyOffsets};
use super::not_implemented;
use super::opaque::value_class;
use super::types::{class_name, type_to_python, types_module};
use crate::errors::guard;
use crate::frame::PyFrame;

type Objects<'py> = Vec<Bound<'py, PyAny>>;

#[pyfunction]
pub fn collect_rows<'py>(frame: &Bound<'py, PyFrame>) -> PyResult<Bound<'py, PyList>> {
    let (fields, batches) = frame.get().batches(frame.py())?;
    row_list(frame.py(), &fields, batches)
}

pub(super) fn row_list<'py>(
    py: Python<'py>,
    fields: &[Field],
    batches: Vec<Batch>,
) -> PyResult<Bound<'py, PyList>> {
    guard(|| {
        let _paused = PausedCollector::new(py);
        let mut boxer = Boxer { py, offsets: DailyOffsets::default() };
        let (maker, rows) = (RowMaker::new(py, fields)?, PyList::empty(py));
        for batch in batches {
            let columns = batch.columns.iter().zip(fields.iter());
            let columns = columns.map(|(column, field)| boxer.vector(column, &field.data_type));
            let columns = columns.collect::<PyResult<Vec<_>>>()?;
            (0..batch.rows).try_for_each(|row| rows.append(maker.row(&columns, row)?))?;
            py.check_signals()?;
        }
        Ok(rows)
    })
}

pub fn value_to_python<'py>(
    py: Python<'py>,
    value: &firesteel_types::Value,
    data_type: &DataType,
) -> PyResult<Bound<'py, PyAny>> {
    let one = Vector::constant(value, data_type, 1).map_err(crate::errors::to_python)?;
    let object = objects_of(py, &one, data_type)?.pop();
    Ok(object.unwrap_or_else(|| py.None().into_bound(py)))
}

pub fn objects_of<'py>(py: Python<'py>, vector: &Vector, of: &DataType) -> PyResult<Objects<'py>> {
    Boxer { py, offsets: DailyOffsets::default() }.vector(vector, of)
}

/// Holds off the cycle collector, which would walk the growing list again and again to no purpose.
pub struct PausedCollector<'py> {
    _attached: Python<'py>,
    was_enabled: bool,
}

impl<'py> PausedCollector<'py> {
    pub fn new(py: Python<'py>) -> Self {
        // SAFETY: `py` proves that this thread is attached to the interpreter.
        Self { _attached: py, was_enabled: unsafe { ffi::PyGC_Disable() } == 1 }
    }
}

impl Drop for PausedCollector<'_> {
    fn drop(&mut self) {
        if self.was_enabled {
            // SAFETY: as in `new`.
            unsafe { ffi::PyGC_Enable() };
        }
    }
}

/// Makes `Row`s without running Python code. They share one `__dict__`, which holds their names.
pub struct RowMaker<'py> {
    class: Bound<'py, PyAny>,
    new_tuple: Bound<'py, PyAny>,
    attributes: Bound<'py, PyDict>,
}

impl<'py> RowMaker<'py> {
    fn new(py: Python<'py>, fields: &[Field]) -> PyResult<Self> {
        Self::named(PyList::new(py, fields.iter().map(|field| &*field.name))?.as_any())
    }

    pub fn named(names: &Bound<'py, PyAny>) -> PyResult<Self> {
        let (py, attributes) = (names.py(), PyDict::new(names.py()));
        attributes.set_item(intern!(py, "__fields__"), names)?;
        let class = types_module(py)?.getattr(intern!(py, "Row"))?;
        let new_tuple = py.get_type::<PyTuple>().getattr(intern!(py, "__new__"))?;
        Ok(Self { class, new_tuple, attributes })
    }

    fn row(&self, columns: &[Objects<'py>], row: usize) -> PyResult<Bound<'py, PyAny>> {
        let values = PyTuple::new(self.class.py(), columns.iter().map(|column| &column[row]))?;
        self.of_tuple(values.into_any())
    }

    pub fn of_tuple(&self, values: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let row = self.new_tuple.call1((&self.class, values))?;
        let (object, attributes) = (row.as_ptr(), self.attributes.as_ptr());
        // SAFETY: both are live objects, and the call takes a reference of its own to the dict.
        match unsafe { ffi::PyObject_GenericSetDict(object, attributes, std::ptr::null_mut()) } {
            0 => Ok(row),
            _ => Err(PyErr::fetch(row.py())),
        }
    }
}

/// Turns stored values into Python objects.
struct Boxer<'py> {
    py: Python<'py>,
    offsets: DailyOffsets,
}

impl<'py> Boxer<'py> {
    fn vector(&mut self, vector: &Vector, data_type: &DataType) -> PyResult<Objects<'py>> {
        // Rows that share an entry share its string too.
        if *data_type == DataType::String && vector.entries().len() < vector.len() {
            let entries = self.flat(vector.entries(), data_type)?;
            return Ok((0..vector.len())
                .map(|row| entries[vector.entry_of(row)].clone())
                .collect());
        }
        self.flat(&vector.flatten(), data_type)
    }

    fn flat(&mut self, flat: &Flat, data_type: &DataType) -> PyResult<Objects<'py>> {
        use DataType as T;
        let py = self.py;
        match (flat.values(), data_type) {
            (_, T::Null) => each(py, flat, |_| Ok(py.None().into_bound(py))),
            (_, T::User(user)) => {
                let deserialize = type_to_python(py, data_type)?.getattr("deserialize")?;
                let stored = recurse(|| self.flat(flat, &user.storage))?;
                each(py, flat, |row| deserialize.call1((&stored[row],)))
            }
            (_, T::Variant | T::Spatial(_)) => {
                let class = value_class(py, data_type)?;
                let parts = self.members(flat, data_type.storage())?;
                // A spatial value's class takes the SRID last.
                let first = usize::from(*data_type != T::Variant);
                each(py, flat, |row| class.call1((&parts[first][row], &parts[1 - first][row])))
            }
            (_, T::YearMonthInterval(..) | T::CalendarInterval) => each(py, flat, |_| {
                Err(not_implemented(py, format!("A Python value for {}", class_name(data_type))))
            }),
            (Values::I64(n), T::Decimal(of)) => decimals(py, flat, of.scale, |row| n[row].into()),
            (Values::I128(n), T::Decimal(of)) => decimals(py, flat, of.scale, |row| n[row]),
            (Values::I32(days), T::Date) => each(py, flat, |row| clock::date(py, days[row])),
            (Values::I64(nanos), T::Time(_)) => each(py, flat, |row| clock::time(py, nanos[row])),
            (Values::I64(instants), T::Timestamp) => {
                each(py, flat, |row| self.offsets.datetime(py, instants[row]))
            }
            (Values::I64(clocks), T::TimestampNtz) => {
                each(py, flat, |row| clock::naive_datetime(py, clocks[row]))
            }
            (Values::I64(micros), T::DayTimeInterval(..)) => {
                each(py, flat, |row| clock::delta(py, micros[row]))
            }
            (Values::Strings(bytes), T::Binary) => {
                each(py, flat, |row| Ok(PyBytes::new(py, bytes.get(row)).into_any()))
            }
            (Values::Strings(text), _) => each(py, flat, |row| {
                Ok(PyString::new(py, &String::from_utf8_lossy(text.get(row))).into_any())
            }),
            (Values::Boolean(bits), _) => {
                each(py, flat, |row| bits.value(row).into_bound_py_any(py))
            }
            (Values::I8(numbers), _) => plain(py, flat, numbers),
            (Values::I16(numbers), _) => plain(py, flat, numbers),
            (Values::I32(numbers), _) => plain(py, flat, numbers),
            (Values::I64(numbers), _) => plain(py, flat, numbers),
            (Values::I128(numbers), _) => plain(py, flat, numbers),
            (Values::F32(numbers), _) => plain(py, flat, numbers),
            (Values::F64(numbers), _) => plain(py, flat, numbers),
            (Values::List { offsets, items }, _) => {
                let first = offsets.first();
                let items = items.slice(first as usize, (offsets.last() - first) as usize);
                let span = |row: usize| {
                    (offsets[row] - first) as usize..(offsets[row + 1] - first) as usize
                };
                recurse(|| self.lists(flat, &items, data_type, span))
            }
            (Values::Struct { .. }, _) => {
                let fields = if let T::Struct(fields) = data_type { &**fields } else { &[] };
                let (maker, columns) = (RowMaker::new(py, fields)?, self.members(flat, data_type)?);
                each(py, flat, |row| maker.row(&columns, row))
            }
        }
    }

    fn lists(
        &mut self,
        lists: &Flat,
        items: &Flat,
        data_type: &DataType,
        span: impl Fn(usize) -> Range<usize>,
    ) -> PyResult<Objects<'py>> {
        let (py, item_type) = (self.py, data_type.list_item().unwrap_or(DataType::Null));
        if let DataType::Array { .. } = data_type {
            let items = self.flat(items, &item_type)?;
            return each(py, lists, |row| Ok(PyList::new(py, &items[span(row)])?.into_any()));
        }
        let parts = self.members(items, &item_type)?;
        each(py, lists, |row| {
            let map = PyDict::new(py);
            span(row).try_for_each(|entry| map.set_item(&parts[0][entry], &parts[1][entry]))?;
            Ok(map.into_any())
        })
    }

    fn members(&mut self, structs: &Flat, data_type: &DataType) -> PyResult<Vec<Objects<'py>>> {
        let (Values::Struct { fields: members, .. }, DataType::Struct(fields)) =
            (structs.values(), data_type)
        else {
            return Ok(Vec::new());
        };
        let convert = |(member, field): (&Flat, &Field)| {
            // What lies under a null struct is arbitrary, and may not convert.
            let member = member.clone().with_more_nulls(structs.nulls());
            recurse(|| self.flat(&member, &field.data_type))
        };
        members.iter().zip(fields.iter()).map(convert).collect()
    }
}

#[inline]
fn each<'py>(
    py: Python<'py>,
    flat: &Flat,
    mut object: impl FnMut(usize) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Objects<'py>> {
    let mut objects = Vec::with_capacity(flat.len());
    for row in 0..flat.len() {
        objects.push(if flat.is_null(row) { py.None().into_bound(py) } else { object(row)? });
    }
    Ok(objects)
}

fn plain<'py, T>(py: Python<'py>, flat: &Flat, numbers: &[T]) -> PyResult<Objects<'py>>
where
    T: Copy + IntoPyObject<'py>,
{
    each(py, flat, |row| numbers[row].into_bound_py_any(py))
}

fn decimals<'py>(
    py: Python<'py>,
    flat: &Flat,
    scale: u8,
    unscaled: impl Fn(usize) -> i128,
) -> PyResult<Objects<'py>> {
    let (class, mut text) = (decimal_class(py)?, Vec::new());
    each(py, flat, |row| {
        text.clear();
        write_decimal(unscaled(row), scale, &mut text);
        class.call1((String::from_utf8_lossy(&text),))
    })
}
