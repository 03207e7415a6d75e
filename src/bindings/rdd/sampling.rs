//! Samples stored records, passing over the others without making objects of them.

use std::ops::Range;
use std::vec;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::records::{Object, Record, Records, Source, Stream};

/// Lots are drawn for so many records at a time.
const DRAWS: usize = 1 << 14;

struct Sample {
    records: Box<dyn Stream>,
    accepted: Range<f64>,
    random_bytes: Py<PyAny>,
    /// Whether each of the next records is in the sample.
    lots: vec::IntoIter<bool>,
}

/// The records for which `random()` would lie in `low..high`, if `records` is a native stream.
/// `random_bytes` is the same generator's `randbytes`.
#[pyfunction]
pub fn sample_records(
    records: &Object<'_>,
    low: f64,
    high: f64,
    random_bytes: Py<PyAny>,
) -> PyResult<Option<Records>> {
    let Source::Native(_, records) = Source::of(records)? else { return Ok(None) };
    let lots = vec::IntoIter::default();
    Ok(Some(Records::new(Sample { records, accepted: low..high, random_bytes, lots })))
}

/// What `random()` makes of the generator's next two words.
fn uniform(bytes: [u8; 8]) -> f64 {
    let words = u64::from_le_bytes(bytes);
    (u64::from(words as u32 >> 5) << 26 | words >> 38) as f64 / (1_u64 << 53) as f64
}

impl Stream for Sample {
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        loop {
            let drawn = self.lots.len();
            let chosen = self.lots.position(|chosen| chosen);
            if !self.records.pass_over(py, chosen.unwrap_or(drawn))? {
                return Ok(None);
            }
            if chosen.is_some() {
                return self.records.next(py);
            }
            let bytes: PyBackedBytes = self.random_bytes.call1(py, (8 * DRAWS,))?.extract(py)?;
            let lots = bytes.as_chunks().0.iter().map(|&it| self.accepted.contains(&uniform(it)));
            self.lots = lots.collect::<Vec<_>>().into_iter();
        }
    }
}
