//! The map side of a shuffle: records into encoded buckets, each in the records' order.

use std::num::NonZero;

use firesteel_functions::first_bucket;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::codec::{Encoder, integer};
use super::hashing::portable_hash;
use super::records::{Object, Record, Source, Split, call};

/// How many records wait for one call that hashes the keys that Rust cannot.
const MOST_WAITING: usize = 1 << 16;
/// PySpark deals batches of ten records, not single ones.
const RECORDS_PER_TURN: usize = 10;

struct Buckets<'py>(Vec<Encoder<'py>>);

/// Records from the first whose hash is unknown. Those behind it wait too, to keep their order.
#[derive(Default)]
struct Waiting<'py> {
    records: Vec<(Option<i64>, Record)>,
    unhashed: Vec<Object<'py>>,
}

impl<'py> Buckets<'py> {
    fn new(py: Python<'py>, count: NonZero<usize>) -> Self {
        Self((0..count.get()).map(|_| Encoder::new(py)).collect())
    }

    #[inline]
    fn push(&mut self, hash: i64, record: Record) -> PyResult<()> {
        let bucket = hash.rem_euclid(self.0.len() as i64);
        self.0[bucket as usize].push(record)
    }

    fn finish(self) -> PyResult<Vec<Bound<'py, PyBytes>>> {
        self.0.into_iter().map(Encoder::finish).collect()
    }
}

impl<'py> Waiting<'py> {
    fn release(&mut self, hash_keys: &Object<'py>, buckets: &mut Buckets<'py>) -> PyResult<()> {
        if self.records.is_empty() {
            return Ok(());
        }
        let hashes: Vec<i64> = hash_keys.call1((std::mem::take(&mut self.unhashed),))?.extract()?;
        let mut hashes = hashes.into_iter();
        self.records.drain(..).try_for_each(|(hash, record)| {
            buckets.push(hash.or_else(|| hashes.next()).unwrap_or_default(), record)
        })
    }
}

/// Puts each pair in the bucket that `choose` gives for its key, or else its portable hash.
/// `hash_keys` hashes a list of the keys that are not built in.
#[pyfunction]
pub fn partition_by_key<'py>(
    records: &Object<'py>,
    count: NonZero<usize>,
    choose: Option<&Object<'py>>,
    hash_keys: &Object<'py>,
    by_index: bool,
) -> PyResult<Vec<Bound<'py, PyBytes>>> {
    let py = records.py();
    let split = if by_index { Split::Index } else { Split::Unpack };
    let (mut buckets, mut waiting) = (Buckets::new(py, count), Waiting::default());
    Source::of(records)?.for_each(|record| {
        let (key, value) = record.split(py, split)?;
        let hash = match choose {
            Some(choose) => {
                let choice = call(choose, &key, None)?;
                Some(integer(&choice).map_or_else(|| choice.rem(count.get())?.extract(), Ok)?)
            }
            None => portable_hash(&key, None)?,
        };
        match hash {
            Some(hash) if waiting.records.is_empty() => {
                return buckets.push(hash, Record::pair(key, value));
            }
            Some(_) => {}
            None => waiting.unhashed.push(key.clone()),
        }
        waiting.records.push((hash, Record::pair(key, value)));
        if waiting.records.len() == MOST_WAITING {
            waiting.release(hash_keys, &mut buckets)?;
        }
        Ok(())
    })?;
    waiting.release(hash_keys, &mut buckets)?;
    buckets.finish()
}

/// Deals the records of a partition to the buckets in turn, as Spark's `repartition` does.
#[pyfunction]
pub fn partition_in_turn<'py>(
    records: &Object<'py>,
    count: NonZero<usize>,
    partition: i64,
) -> PyResult<Vec<Bound<'py, PyBytes>>> {
    let mut buckets = Buckets::new(records.py(), count);
    let mut position = first_bucket(partition, count.get()) * RECORDS_PER_TURN;
    Source::of(records)?.for_each(|record| {
        position += 1;
        buckets.push(((position - 1) / RECORDS_PER_TURN) as i64, record)
    })?;
    buckets.finish()
}
