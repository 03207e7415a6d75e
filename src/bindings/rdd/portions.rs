//! Cuts a stream of records into portions that fit in memory, and keeps bytes on disk for tasks.

use std::path::PathBuf;
use std::sync::Arc;

use firesteel_exec::spill;
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator};

use super::codec::count_encoded;
use super::records::{Object, Record, Records, Source, Stream};
use crate::errors::engine;

/// What an operation adds to a record's objects: references, a slot in a table, a sort key.
const RECORD_OVERHEAD: usize = 48;
/// A guess at the objects of a decoded record, beyond three times its encoding.
const DECODED_OVERHEAD: usize = 192;
/// At least one of this many records is weighed, and stands for the others.
const LONGEST_STRIDE: usize = 1024;

enum Input {
    Native(Box<dyn Stream>),
    Python(Py<PyIterator>),
}

/// The records that no portion has given, unless one is being read or there are none.
type Rest = Arc<Mutex<Option<Input>>>;

/// An iterator of streams. Each must be read to its end before the next is asked for.
#[pyclass(module = "firesteel._native", frozen)]
pub struct Portions {
    rest: Rest,
    bytes: usize,
    weigh: Py<PyAny>,
}

struct Portion {
    input: Option<Input>,
    rest: Rest,
    weigh: Py<PyAny>,
    room: usize,
    /// How many bytes may go by between two records that are weighed.
    precision: usize,
    stride: usize,
    until_weighing: usize,
}

#[pymethods]
impl Portions {
    /// `weigh` gives the bytes of a record.
    #[new]
    fn new(records: &Object<'_>, bytes: usize, weigh: Py<PyAny>) -> PyResult<Self> {
        let input = match Source::of(records)? {
            Source::Native(_, stream) => Input::Native(stream),
            Source::Python(iterator) => Input::Python(iterator.unbind()),
        };
        Ok(Self { rest: Arc::new(Mutex::new(Some(input))), bytes, weigh })
    }

    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Records>> {
        let input = self.rest.lock().take();
        Ok(match input {
            Some(Input::Native(stream)) if self.fits_whole(py, &*stream)? => Some(Records(stream)),
            None => None,
            input => Some(Records::new(Portion {
                input,
                rest: self.rest.clone(),
                weigh: self.weigh.clone_ref(py),
                room: self.bytes,
                precision: self.bytes / 64,
                stride: 2,
                until_weighing: 2,
            })),
        })
    }

    /// The next portion, read already, so that [`Self::has_more`] can tell whether it is the last.
    fn held(&self, py: Python<'_>) -> PyResult<Records> {
        let Some(Records(stream)) = self.__next__(py)? else {
            return Ok(Records::new(std::iter::empty()));
        };
        if stream.encoded().is_some() {
            return Ok(Records(stream));
        }
        let (source, mut records) = (Source::Native(py, stream), Vec::new());
        let _paused = source.pause_collector();
        source.for_each(|record| {
            records.push(record);
            Ok(())
        })?;
        Ok(Records::new(records.into_iter()))
    }

    /// Whether the last portion ended for lack of room.
    fn has_more(&self) -> bool {
        self.rest.lock().is_some()
    }
}

impl Portions {
    fn fits_whole(&self, py: Python<'_>, stream: &dyn Stream) -> PyResult<bool> {
        let Some(encoded) = stream.encoded() else { return Ok(false) };
        Ok(3 * encoded.len() + DECODED_OVERHEAD * count_encoded(py, encoded)? <= self.bytes)
    }
}

impl Portion {
    #[cold]
    fn weigh(&mut self, py: Python<'_>, record: &Record) -> PyResult<()> {
        let weight = match record {
            Record::Whole(record) => self.weigh.call1(py, (record,)),
            Record::Pair(key, value) => self.weigh.call1(py, (key, value)),
        };
        let bytes = weight?.extract::<usize>(py)? + RECORD_OVERHEAD;
        self.room = self.room.saturating_sub(bytes.saturating_mul(self.stride));
        // The stride grows slowly, since the first records say little about the rest.
        self.stride = (self.precision / bytes).clamp(1, LONGEST_STRIDE.min(4 * self.stride));
        self.until_weighing = self.stride;
        if self.room == 0 {
            *self.rest.lock() = self.input.take();
        }
        Ok(())
    }
}

impl Stream for Portion {
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        let record = match &mut self.input {
            Some(Input::Native(stream)) => stream.next(py)?,
            Some(Input::Python(iterator)) => {
                iterator.bind(py).clone().next().transpose()?.map(|it| Record::Whole(it.unbind()))
            }
            None => None,
        };
        let Some(record) = record else { return Ok(None) };
        self.until_weighing -= 1;
        if self.until_weighing == 0 {
            self.weigh(py, &record)?;
        }
        Ok(Some(record))
    }

    fn runs_user_code(&self) -> bool {
        !matches!(&self.input, Some(Input::Native(stream)) if !stream.runs_user_code())
    }
}

#[pyclass(module = "firesteel._native", frozen)]
pub struct Disk(spill::Disk);

#[pyclass(module = "firesteel._native", frozen)]
pub struct Extent(spill::Extent);

#[pymethods]
impl Disk {
    #[new]
    fn new(folder: PathBuf) -> Self {
        Self(spill::Disk::new(folder.into()))
    }

    fn write(&self, bytes: &[u8]) -> PyResult<Extent> {
        engine(|| self.0.write(&[bytes])).map(Extent)
    }
}

#[pymethods]
impl Extent {
    fn read<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        PyBytes::new_with(py, self.0.length(), |target| engine(|| self.0.read(0, target)))
    }
}
