//! Tells Python's values apart, by the classes that PySpark knows.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyDate, PyDateTime, PyDelta, PyDict, PyFloat, PyInt, PyList,
    PyString, PyTime, PyTuple, PyType,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    None,
    Bool,
    Int,
    Float,
    Str,
    Bytes,
    ByteArray,
    Decimal,
    Date,
    Time,
    DateTime,
    Delta,
    List,
    Tuple,
    Dict,
    /// The standard library's `array.array`.
    TypedArray,
    Other,
}

impl Class {
    /// Subclasses of numbers, NumPy's among them, are `Other`, since PySpark refuses them.
    #[inline]
    pub fn of(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(match value {
            _ if value.is_exact_instance_of::<PyInt>() => Self::Int,
            _ if value.is_exact_instance_of::<PyString>() => Self::Str,
            _ if value.is_exact_instance_of::<PyFloat>() => Self::Float,
            _ if value.is_none() => Self::None,
            _ if value.is_instance_of::<PyBool>() => Self::Bool,
            _ if value.is_instance_of::<PyTuple>() => Self::Tuple,
            _ if value.is_instance_of::<PyList>() => Self::List,
            _ if value.is_instance_of::<PyDict>() => Self::Dict,
            _ => return Self::of_rarer(value),
        })
    }

    fn of_rarer(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        static TYPED_ARRAY: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let py = value.py();
        Ok(match value {
            _ if value.is_instance_of::<PyBytes>() => Self::Bytes,
            _ if value.is_exact_instance_of::<PyDate>() => Self::Date,
            _ if value.is_instance_of::<PyDateTime>() => Self::DateTime,
            _ if value.is_instance(decimal_class(py)?)? => Self::Decimal,
            _ if value.is_instance_of::<PyDate>() => Self::Date,
            _ if value.is_instance_of::<PyDelta>() => Self::Delta,
            _ if value.is_instance_of::<PyTime>() => Self::Time,
            _ if value.is_instance_of::<PyString>() => Self::Str,
            _ if value.is_instance_of::<PyByteArray>() => Self::ByteArray,
            _ if value.is_instance(TYPED_ARRAY.import(py, "array", "array")?)? => Self::TypedArray,
            _ => Self::Other,
        })
    }
}

pub fn decimal_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static DECIMAL: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    DECIMAL.import(py, "decimal", "Decimal")
}

/// A dict itself, or the attributes of any other object that has some.
pub fn members<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyDict>>> {
    if let Ok(dict) = value.cast::<PyDict>() {
        return Ok(Some(dict.clone()));
    }
    let attributes = value.getattr_opt(pyo3::intern!(value.py(), "__dict__"))?;
    Ok(attributes.and_then(|attributes| attributes.cast_into().ok()))
}
