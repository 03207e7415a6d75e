//! Rows between DataFrames and RDDs. They travel as Arrow, and are Python objects only in tasks.

use std::io::Cursor;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use firesteel_codecs::json;
use firesteel_codecs::options::OptionReader;
use firesteel_plan::{Options, RddRows, RddSource, Source};
use firesteel_session::{FrameCursor, FramePartitions};
use firesteel_types::{DataType, Error, Field, Fields, Result};
use firesteel_vector::Batch;
use firesteel_vector::arrow::{Layout, arrow_schema, from_array, to_record_batch};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyList};

use super::collect::row_list;
use super::inference::infer_schema;
use super::rows::{batch_of_rows, renamed};
use super::types::{fields_from_python, type_from_python, type_to_python};
use crate::errors::{engine, from_python, guard};
use crate::frame::PyFrame;
use crate::session::PySession;
use crate::watch::{engine_detached, engine_job};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyPartitions>()?;
    module.add_class::<PyCursor>()?;
    module.add_function(wrap_pyfunction!(decode_rows, module)?)?;
    module.add_function(wrap_pyfunction!(json_lines, module)?)?;
    module.add_function(wrap_pyfunction!(encode_rows, module)?)?;
    module.add_function(wrap_pyfunction!(infer_row_type, module)?)?;
    module.add_function(wrap_pyfunction!(frame_from_rdd, module)?)
}

/// Strings get offsets, so that a batch takes along no text but its own.
fn encode(fields: &[Field], batch: &Batch) -> Result<Vec<u8>> {
    let schema = Arc::new(arrow_schema(fields, Layout::LargeOffsets));
    let mut writer = StreamWriter::try_new(Vec::new(), &schema).map_err(Error::internal)?;
    writer.write(&to_record_batch(batch, &schema)?).map_err(Error::internal)?;
    writer.into_inner().map_err(Error::internal)
}

fn decode(bytes: &[u8]) -> Result<RecordBatch> {
    let mut reader = StreamReader::try_new(Cursor::new(bytes), None).map_err(Error::internal)?;
    reader.next().ok_or_else(|| Error::internal("A batch is missing."))?.map_err(Error::internal)
}

fn decode_columns(fields: &[Field], bytes: &[u8]) -> Result<Batch> {
    let arrays = decode(bytes)?;
    let columns = arrays.columns().iter().zip(fields);
    let columns = columns.map(|(array, field)| from_array(array, &field.data_type));
    Ok(Batch::new(columns.collect::<Result<_>>()?, arrays.num_rows()))
}

/// A frame's partitions, each as a cursor.
#[pyclass(name = "Partitions", module = "firesteel._native", frozen)]
struct PyPartitions {
    partitions: FramePartitions,
    fields: Fields,
    session: u64,
}

#[pymethods]
impl PyPartitions {
    #[new]
    fn new(frame: &Bound<'_, PyFrame>) -> PyResult<Self> {
        let (py, frame) = (frame.py(), &frame.get().0);
        Ok(Self {
            partitions: engine_detached(py, || frame.partitions())?,
            fields: frame.schema(),
            session: frame.session().id,
        })
    }

    fn rows(&self) -> PyResult<f64> {
        engine(|| self.partitions.rows())
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(engine_job(py, self.session, || self.partitions.count())? as usize)
    }

    fn __getitem__(&self, py: Python<'_>, partition: u32) -> PyResult<PyCursor> {
        let rows = engine_job(py, self.session, || self.partitions.read(partition))?;
        Ok(PyCursor { rows: rows.into(), fields: self.fields.clone(), session: self.session })
    }
}

/// Rows that are computed as they are read. It is an iterator of lists of encoded batches.
#[pyclass(name = "Cursor", module = "firesteel._native", frozen)]
struct PyCursor {
    rows: Mutex<FrameCursor>,
    fields: Fields,
    session: u64,
}

#[pymethods]
impl PyCursor {
    #[new]
    fn new(frame: &Bound<'_, PyFrame>) -> PyResult<Self> {
        let (py, frame) = (frame.py(), &frame.get().0);
        let rows = engine_job(py, frame.session().id, || frame.cursor())?;
        Ok(Self { rows: rows.into(), fields: frame.schema(), session: frame.session().id })
    }

    /// The next rows, or none at the end.
    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let batches = engine_job(py, self.session, || self.rows.lock().fetch())?;
        row_list(py, &self.fields, batches)
    }

    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Vec<Vec<u8>>>> {
        let encoded: Vec<_> = engine_job(py, self.session, || {
            let batches = self.rows.lock().fetch()?;
            batches.into_iter().map(|batch| encode(&self.fields, &batch)).collect()
        })?;
        Ok((!encoded.is_empty()).then_some(encoded))
    }
}

#[pyfunction]
fn decode_rows<'py>(schema: &Bound<'py, PyAny>, batch: &[u8]) -> PyResult<Bound<'py, PyList>> {
    let fields = fields_from_python(schema)?;
    row_list(schema.py(), &fields, vec![engine(|| decode_columns(&fields, batch))?])
}

/// Each row as a line of JSON.
#[pyfunction]
fn json_lines(
    schema: &Bound<'_, PyAny>,
    options: Options,
    time_zone: &str,
    batch: &[u8],
) -> PyResult<Vec<u8>> {
    let (fields, mut text) = (fields_from_python(schema)?, Vec::new());
    engine(|| {
        let writer = json::Writer::new(fields.clone(), OptionReader::new(&options), time_zone)?;
        writer.write(&decode_columns(&fields, batch)?, &mut text)
    })?;
    Ok(text)
}

/// Without `verify`, a value of the wrong class is null.
#[pyfunction]
fn encode_rows<'py>(
    row_type: &Bound<'py, PyAny>,
    verify: bool,
    rows: &Bound<'py, PyList>,
) -> PyResult<Bound<'py, PyBytes>> {
    let (fields, batch) = guard(|| batch_of_rows(rows, &type_from_python(row_type)?, verify))?;
    Ok(PyBytes::new(rows.py(), &engine(|| encode(&fields, &batch))?))
}

#[pyfunction]
fn infer_row_type<'py>(rows: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    guard(|| type_to_python(rows.py(), &DataType::Struct(infer_schema(rows)?)))
}

/// A Python function from a limit to each partition's encoded batches.
#[derive(Debug)]
struct Compute(Py<PyAny>);

impl RddRows for Compute {
    fn compute(&self, limit: Option<u64>) -> Result<Vec<Vec<RecordBatch>>> {
        let call = |py: Python<'_>| self.0.bind(py).call1((limit,))?.extract();
        let partitions: Vec<Vec<PyBackedBytes>> = Python::attach(call).map_err(from_python)?;
        let decode_all =
            |batches: Vec<PyBackedBytes>| batches.iter().map(|it| decode(it)).collect();
        partitions.into_iter().map(decode_all).collect()
    }
}

#[pyfunction]
fn frame_from_rdd(
    session: &Bound<'_, PySession>,
    schema: &Bound<'_, PyAny>,
    names: Vec<String>,
    partitions: u32,
    compute: Py<PyAny>,
) -> PyResult<PyFrame> {
    let schema = renamed(session.py(), fields_from_python(schema)?, names)?;
    let source = RddSource { schema, partitions, rows: Arc::new(Compute(compute)), limit: None };
    Ok(session.get().scan(Source::Rdd(source)))
}
