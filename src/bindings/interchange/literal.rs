//! A Python value as a literal, with the type that `lit` gives it.

use firesteel_codecs::text::DecimalText;
use firesteel_types::{Condition, DataType, ErrorClass, Value};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};

use super::classes::Class;
use super::clock::NaiveZone;
use super::rows::value_of;
use super::types::decimal;
use crate::errors::to_python;

const LITERAL_TYPE: Condition =
    Condition::new(ErrorClass::Runtime, "UNSUPPORTED_FEATURE.LITERAL_TYPE", "0A000");

pub fn literal_from_python(object: &Bound<'_, PyAny>) -> PyResult<(Value, DataType)> {
    let data_type = match Class::of(object)? {
        Class::None => return Ok((Value::Null, DataType::Null)),
        Class::Bool => return Ok((Value::Boolean(object.extract()?), DataType::Boolean)),
        Class::Float => return Ok((Value::Float(object.extract()?), DataType::Double)),
        Class::Str => return Ok((Value::string(object.extract()?), DataType::String)),
        Class::Int => return integer(object),
        Class::Bytes | Class::ByteArray => Some(DataType::Binary),
        Class::Date => Some(DataType::Date),
        Class::Time => Some(DataType::TIME),
        Class::DateTime => Some(DataType::Timestamp),
        Class::Delta => Some(DataType::DAY_TO_SECOND),
        Class::Decimal => DecimalText::parse(object.str()?.to_str()?.as_bytes()).and_then(|text| {
            let (scale, zeros) = (text.scale().max(0), (-text.scale()).max(0));
            decimal((text.precision() + zeros).max(scale), scale)
        }),
        Class::Other if object.hasattr("dtype")? && object.hasattr("tolist")? => {
            return from_numpy(object);
        }
        Class::Other if object.is_instance_of::<PyInt>() => return integer(object),
        Class::Other if object.is_instance_of::<PyFloat>() => {
            return Ok((Value::Float(object.extract()?), DataType::Double));
        }
        _ => None,
    };
    typed(object, data_type.ok_or_else(|| unsupported(object))?)
}

fn typed(object: &Bound<'_, PyAny>, data_type: DataType) -> PyResult<(Value, DataType)> {
    Ok((value_of(object, &data_type, NaiveZone::of_process())?, data_type))
}

fn integer(object: &Bound<'_, PyAny>) -> PyResult<(Value, DataType)> {
    let number: i64 = object.extract().map_err(|_| unsupported(object))?;
    let data_type = if i32::try_from(number).is_ok() { DataType::Integer } else { DataType::Long };
    Ok((Value::Integer(number), data_type))
}

/// A NumPy scalar or a one-dimensional array, which keeps its width.
fn from_numpy(object: &Bound<'_, PyAny>) -> PyResult<(Value, DataType)> {
    let dtype = object.getattr("dtype")?;
    let element = match (dtype.getattr("kind")?.extract()?, dtype.getattr("itemsize")?.extract()?) {
        ('b', _) => Some(DataType::Boolean),
        ('i', 1_usize) => Some(DataType::Byte),
        ('i', 2) => Some(DataType::Short),
        ('i', 4) => Some(DataType::Integer),
        ('i', 8) => Some(DataType::Long),
        ('f', 4) => Some(DataType::Float),
        ('f', 8) => Some(DataType::Double),
        ('U', _) => Some(DataType::String),
        ('M', _) => return from_datetime64(object),
        _ => None,
    };
    let plain = object.call_method0("tolist")?;
    match (object.getattr("ndim")?.extract()?, element) {
        (0_usize, Some(element)) => typed(&plain, element),
        (0, None) if Class::of(&plain)? != Class::Other => literal_from_python(&plain),
        (1, Some(element)) => typed(&plain, DataType::array(element, false)),
        _ => Err(unsupported(object)),
    }
}

/// NumPy turns nanoseconds into a bare `int`, so those are rounded down to microseconds first.
fn from_datetime64(object: &Bound<'_, PyAny>) -> PyResult<(Value, DataType)> {
    let plain = object.call_method0("tolist")?;
    if Class::of(&plain)? != Class::Int {
        return literal_from_python(&plain);
    }
    literal_from_python(&object.call_method1("astype", ("datetime64[us]",))?.call_method0("item")?)
}

fn unsupported(object: &Bound<'_, PyAny>) -> PyErr {
    let class = object.get_type();
    let error = LITERAL_TYPE.error(format!("No Spark literal can hold {object:?}, of {class}."));
    to_python(error.with("value", object).with("type", class))
}
