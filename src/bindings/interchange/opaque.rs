//! Python's variants, spatial values and user-defined types.

use std::sync::Arc;

use firesteel_codecs::json::parse_variant;
use firesteel_codecs::text::{Zone, written};
use firesteel_codecs::variant::{Encoder, Node, Variant};
use firesteel_codecs::wkb;
use firesteel_types::{Condition, DataType, ErrorClass, SpatialType, UserType, recurse};
use firesteel_vector::Builder;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict, PyList, PyString};
use pyo3::{IntoPyObjectExt, intern};

use super::classes::decimal_class;
use super::types::{type_from_python, type_to_python, types_module};
use super::{clock, python_error};
use crate::errors::{engine, guard, to_python};

const SRID_MISMATCH: Condition =
    Condition::new(ErrorClass::Runtime, "GEO_ENCODER_SRID_MISMATCH_ERROR", "42K09");

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(variant_from_json, module)?)?;
    module.add_function(wrap_pyfunction!(variant_to_python, module)?)
}

/// The value and the metadata.
#[pyfunction]
fn variant_from_json(text: &str) -> PyResult<(Vec<u8>, Vec<u8>)> {
    let mut encoder = Encoder::default();
    engine(|| {
        parse_variant(text.as_bytes(), &mut encoder)?;
        encoder.finish().map(|variant| (variant.value.into(), variant.metadata.into()))
    })
}

#[pyfunction]
fn variant_to_python(
    py: Python<'_>,
    value: PyBackedBytes,
    metadata: PyBackedBytes,
) -> PyResult<Bound<'_, PyAny>> {
    let variant = Variant { value: &value, metadata: &metadata };
    if !variant.is_valid() {
        return Err(python_error(py, "PySparkValueError", "MALFORMED_VARIANT", &[]));
    }
    guard(|| unpack(py, variant))
}

fn unpack<'py>(py: Python<'py>, variant: Variant) -> PyResult<Bound<'py, PyAny>> {
    let text = |bytes| PyString::new(py, &String::from_utf8_lossy(bytes));
    let node = variant.node().map_err(to_python)?;
    let spelled = || (written(|out| node.write_scalar(&Zone::UTC, out)),);
    match node {
        Node::Null => Ok(py.None().into_bound(py)),
        Node::Boolean(value) => value.into_bound_py_any(py),
        Node::Integer(value) => value.into_bound_py_any(py),
        Node::Float(value) => value.into_bound_py_any(py),
        Node::Double(value) => value.into_bound_py_any(py),
        Node::Decimal(..) => decimal_class(py)?.call1(spelled()),
        Node::Date(days) => clock::date(py, days),
        Node::Timestamp(_) => {
            py.import("datetime")?.getattr("datetime")?.call_method1("fromisoformat", spelled())
        }
        Node::TimestampNtz(micros) => clock::naive_datetime(py, micros),
        Node::String(bytes) => Ok(text(bytes).into_any()),
        Node::Binary(bytes) => Ok(PyBytes::new(py, bytes).into_any()),
        Node::Uuid(_) => py.import("uuid")?.call_method1("UUID", spelled()),
        Node::Object(members) => {
            let object = PyDict::new(py);
            for member in members.iter() {
                let (name, value) = member.map_err(to_python)?;
                object.set_item(text(name), recurse(|| unpack(py, value))?)?;
            }
            Ok(object.into_any())
        }
        Node::Array(members) => {
            let items = members.iter().map(|own| recurse(|| unpack(py, own.map_err(to_python)?.1)));
            Ok(PyList::new(py, items.collect::<PyResult<Vec<_>>>()?)?.into_any())
        }
    }
}

/// The class of a variant's or a spatial type's values.
pub(super) fn value_class<'py>(py: Python<'py>, of: &DataType) -> PyResult<Bound<'py, PyAny>> {
    types_module(py)?.getattr(match of {
        DataType::Spatial(spatial) if spatial.is_geography => intern!(py, "Geography"),
        DataType::Spatial(_) => intern!(py, "Geometry"),
        _ => intern!(py, "VariantVal"),
    })
}

/// The type of a value that is a variant, is spatial or has a `__UDT__`.
pub(super) fn type_of(value: &Bound<'_, PyAny>) -> PyResult<Option<DataType>> {
    if let Some(user) = value.getattr_opt(intern!(value.py(), "__UDT__"))? {
        return type_from_python(&user).map(Some);
    }
    let spatial = |is_geography| DataType::Spatial(SpatialType { is_geography, srid: None });
    for candidate in [DataType::Variant, spatial(false), spatial(true)] {
        if value.is_instance(&value_class(value.py(), &candidate)?)? {
            return Ok(Some(candidate));
        }
    }
    Ok(None)
}

/// Adds an instance of [`value_class`] to a column.
pub(super) fn push(value: &Bound<'_, PyAny>, of: &DataType, column: &mut Builder) -> PyResult<()> {
    let py = value.py();
    let bytes = |name| PyResult::Ok(value.getattr(name)?.extract::<PyBackedBytes>()?);
    let DataType::Spatial(spatial) = of else {
        let (value, metadata) = (bytes(intern!(py, "value"))?, bytes(intern!(py, "metadata"))?);
        return Variant { value: &value, metadata: &metadata }.push_to(column).map_err(to_python);
    };
    let (given, srid) =
        (bytes(intern!(py, "wkb"))?, value.getattr(intern!(py, "srid"))?.extract()?);
    engine(|| {
        SpatialType::new(spatial.is_geography, Some(srid))?;
        if let Some(wanted) = spatial.srid.filter(|wanted| *wanted != srid) {
            return Err(SRID_MISMATCH
                .error(format!("A value with the SRID {srid} is not of the type {}.", of.quoted()))
                .with("type", spatial.kind().to_uppercase())
                .with("valueSrid", srid)
                .with("typeSrid", wanted));
        }
        let mut checked = Vec::with_capacity(given.len());
        wkb::rewrite(&given, spatial.is_geography, false, &mut checked)?;
        column.children()[0].push::<i32>(srid)?;
        column.children()[1].push_bytes(&checked)?;
        column.end_nested()
    })
}

pub(super) fn user_type_from_python(object: &Bound<'_, PyAny>) -> PyResult<DataType> {
    let (storage, python_class, scala_class, serialized_class): (Bound<'_, PyAny>, _, _, _) =
        object.call_method0("_identity")?.extract()?;
    let storage = recurse(|| type_from_python(&storage))?;
    Ok(DataType::User(Arc::new(UserType { storage, python_class, scala_class, serialized_class })))
}

pub(super) fn user_type_to_python<'py>(
    class: &Bound<'py, PyAny>,
    user: &UserType,
) -> PyResult<Bound<'py, PyAny>> {
    let storage = recurse(|| type_to_python(class.py(), &user.storage))?;
    let identity = (storage, &user.python_class, &user.scala_class, &user.serialized_class);
    class.call_method1("_identified_by", identity)
}
