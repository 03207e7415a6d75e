//! pyarrow's ORC reader and writer, for the engine. They let go of the GIL while they work.

use std::path::Path;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use firesteel_io::{OrcFile, OrcFooter, OrcLibrary, OrcResult};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use pyo3_arrow::{PyRecordBatch, PySchema, PyTable};

pub struct PyArrow;

struct Writer(Py<PyAny>);

fn attached<T>(work: impl FnOnce(Python) -> PyResult<T>) -> OrcResult<T> {
    let result = Python::try_attach(|py| work(py).map_err(|raised| raised.to_string()));
    result.unwrap_or_else(|| Err("Python is shutting down.".into()))
}

/// Not a map of the file, which would end the process if the file shrank.
fn reading<T>(path: &Path, work: impl FnOnce(Bound<PyAny>) -> PyResult<T>) -> OrcResult<T> {
    attached(|py| {
        let file = py.import("pyarrow")?.call_method1("OSFile", (path.as_os_str(),))?;
        work(py.import("pyarrow.orc")?.call_method1("ORCFile", (file,))?)
    })
}

impl OrcLibrary for PyArrow {
    fn unlocked(&self, work: &mut (dyn FnMut() + Send)) {
        Python::try_attach(|py| py.detach(work));
    }

    fn footer(&self, path: &Path) -> OrcResult<OrcFooter> {
        reading(path, |file| {
            Ok(OrcFooter {
                schema: file.getattr("schema")?.extract::<PySchema>()?.into_inner(),
                stripes: file.getattr("nstripes")?.extract()?,
                rows: file.getattr("nrows")?.extract()?,
            })
        })
    }

    fn stripe(
        &self,
        path: &Path,
        stripe: usize,
        columns: Option<&[&str]>,
    ) -> OrcResult<RecordBatch> {
        reading(path, |file| {
            let rows = file.call_method1("read_stripe", (stripe, columns))?;
            Ok(rows.extract::<PyRecordBatch>()?.into_inner())
        })
    }

    fn create(&self, path: &Path, compression: &str) -> OrcResult<Box<dyn OrcFile>> {
        attached(|py| {
            let options = [("compression", compression)].into_py_dict(py)?;
            let class = py.import("pyarrow.orc")?.getattr("ORCWriter")?;
            Ok(Box::new(Writer(class.call((path.as_os_str(),), Some(&options))?.unbind())) as _)
        })
    }
}

impl OrcFile for Writer {
    fn write(&mut self, schema: SchemaRef, batches: Vec<RecordBatch>) -> OrcResult<()> {
        attached(|py| {
            let table = PyTable::try_new(batches, schema)?.into_pyarrow(py)?;
            self.0.call_method1(py, "write", (table,)).map(drop)
        })
    }

    fn close(&mut self) -> OrcResult<()> {
        attached(|py| self.0.call_method0(py, "close").map(drop))
    }
}
