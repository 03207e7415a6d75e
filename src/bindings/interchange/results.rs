//! What a UDF returns, as a column. Values that are not plainly of its type go through Python first.

use firesteel_types::{DataType, recurse};
use firesteel_vector::{Builder, Flat};
use pyo3::prelude::*;

use super::classes::Class;
use super::clock::NaiveZone;
use super::rows::{Column, Loader, Place};
use super::types::type_to_python;

pub struct ResultLoader<'a, 'py> {
    loader: Loader,
    column: Column<'a, 'py>,
    builder: Builder,
}

impl<'a, 'py> ResultLoader<'a, 'py> {
    /// `adapters` gives, for a `DataType`, the function that makes a value of it from any other.
    pub fn new(
        adapters: &Bound<'py, PyAny>,
        data_type: &'a DataType,
        rows: usize,
    ) -> PyResult<Self> {
        let mut column = Column::new(adapters.py(), data_type, true, Place::Row);
        adapt(&mut column, adapters)?;
        let mut builder = Builder::new(data_type);
        builder.reserve(rows);
        Ok(Self { loader: Loader { verify: true, zone: NaiveZone::of_process() }, column, builder })
    }

    #[inline]
    pub fn push(&mut self, value: &Bound<'_, PyAny>) -> PyResult<()> {
        self.loader.push(&mut self.builder, &self.column, value)
    }

    pub fn finish(self) -> Flat {
        self.builder.finish()
    }
}

fn adapt<'py>(column: &mut Column<'_, 'py>, adapters: &Bound<'py, PyAny>) -> PyResult<()> {
    column.adapter = Some(adapters.call1((type_to_python(adapters.py(), column.data_type)?,))?);
    recurse(|| column.children.iter_mut().try_for_each(|child| adapt(child, adapters)))
}

/// Whether every way of returning `value` gives it the meaning that `createDataFrame` does.
#[inline]
pub(super) fn is_plainly(data_type: &DataType, class: Class, value: &Bound<'_, PyAny>) -> bool {
    use DataType as T;
    let fits = |bits: u32| value.extract::<i64>().is_ok_and(|n| matches!(n >> (bits - 1), 0 | -1));
    match (data_type, class) {
        (T::Long, Class::Int) => fits(64),
        (T::Integer, Class::Int) => fits(32),
        (T::Short, Class::Int) => fits(16),
        (T::Byte, Class::Int) => fits(8),
        (_, Class::None)
        | (T::Variant | T::Spatial(_) | T::User(_), _)
        | (T::Double | T::Float, Class::Float)
        | (T::String | T::Collated(_), Class::Str | Class::Int | Class::Bool)
        | (T::Boolean, Class::Bool)
        | (T::Binary, Class::Bytes | Class::ByteArray)
        | (T::Date, Class::Date | Class::DateTime)
        | (T::Time(_), Class::Time)
        | (T::Timestamp | T::TimestampNtz, Class::DateTime)
        | (T::DayTimeInterval(..), Class::Delta)
        | (T::Array { .. }, Class::List)
        | (T::Map { .. }, Class::Dict)
        | (T::Struct(_), Class::Tuple | Class::Dict) => true,
        _ => false,
    }
}
