//! The rows that a table function or a data source yields, as a batch.

use firesteel_vector::Batch;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyTuple};

use super::wire::encode;
use crate::errors::{engine, guard};
use crate::interchange::{ResultLoader, fields_from_python};

/// Encodes tuples of the schema's length. Each value is converted as a UDF's result is.
#[pyfunction]
pub fn encode_results<'py>(
    rows: &Bound<'py, PyList>,
    schema: &Bound<'py, PyAny>,
    adapters: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyBytes>> {
    guard(|| {
        // Nulls are checked when the engine reads the batch.
        let fields: Vec<_> = fields_from_python(schema)?.iter().map(|f| f.as_nullable()).collect();
        let loaders = fields.iter().map(|f| ResultLoader::new(adapters, &f.data_type, rows.len()));
        let mut loaders = loaders.collect::<PyResult<Vec<_>>>()?;
        for row in rows {
            for (loader, value) in loaders.iter_mut().zip(row.cast::<PyTuple>()?.iter_borrowed()) {
                loader.push(&value)?;
            }
        }
        let columns = loaders.into_iter().map(|loader| loader.finish().into()).collect();
        let bytes = engine(|| encode(&Batch::new(columns, rows.len()), &fields))?;
        Ok(PyBytes::new(rows.py(), &bytes))
    })
}
