//! The loop of a row UDF: from columns to Python objects, through the function, into a builder.

use firesteel_vector::Batch;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use super::wire::{decode, encode};
use crate::errors::{engine, guard};
use crate::interchange::{ResultLoader, fields_from_python, objects_of};

/// A function, the columns that it gets, and what makes adapters for its results.
type Call<'py> = (Bound<'py, PyAny>, Vec<usize>, Bound<'py, PyAny>);

/// The encoded results of the `calls` for each row of an encoded batch.
#[pyfunction]
pub fn call_for_rows<'py>(
    batch: &[u8],
    input: &Bound<'py, PyAny>,
    output: &Bound<'py, PyAny>,
    calls: Vec<Call<'py>>,
) -> PyResult<Bound<'py, PyBytes>> {
    guard(|| {
        let py = input.py();
        let (input, output) = (fields_from_python(input)?, fields_from_python(output)?);
        let batch = engine(|| decode(batch, &input))?;
        let mut results = Vec::new();
        for ((function, columns, adapters), field) in calls.into_iter().zip(output.iter()) {
            let objects = |at: usize| objects_of(py, &batch.columns[at], &input[at].data_type);
            let arguments = columns.into_iter().map(objects).collect::<PyResult<Vec<_>>>()?;
            let mut loader = ResultLoader::new(&adapters, &field.data_type, batch.rows)?;
            (0..batch.rows).try_for_each(|row| loader.push(&call(&function, &arguments, row)?))?;
            results.push(loader.finish().into());
        }
        Ok(PyBytes::new(py, &engine(|| encode(&Batch::new(results, batch.rows), &output))?))
    })
}

/// Makes no tuple for a few arguments. This is vectorcall, as the stable ABI of 3.11 offers it.
#[inline]
fn call<'py>(
    function: &Bound<'py, PyAny>,
    arguments: &[Vec<Bound<'py, PyAny>>],
    row: usize,
) -> PyResult<Bound<'py, PyAny>> {
    let py = function.py();
    if arguments.len() > 4 {
        return function.call1(PyTuple::new(py, arguments.iter().map(|column| &column[row]))?);
    }
    let end = std::ptr::null_mut::<ffi::PyObject>();
    let at = |position: usize| arguments.get(position).map_or(end, |column| column[row].as_ptr());
    // SAFETY: the arguments are live objects up to the first null, which ends the list, and the
    // call gives a new reference or null with an exception set.
    unsafe {
        let result =
            ffi::PyObject_CallFunctionObjArgs(function.as_ptr(), at(0), at(1), at(2), at(3), end);
        Bound::from_owned_ptr_or_err(py, result)
    }
}
