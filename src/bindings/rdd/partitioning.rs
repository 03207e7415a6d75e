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

/// The buckets that have records, each with its number.
type Encoded<'py> = Vec<(usize, Bound<'py, PyBytes>)>;

struct Buckets<'py> {
    py: Python<'py>,
    /// For each bucket, its place in `filled` counted from one, or zero while it is empty.
    places: Vec<u32>,
    filled: Vec<(usize, Encoder<'py>)>,
}

/// Records from the first whose hash is unknown. Those behind it wait too, to keep their order.
#[derive(Default)]
struct Waiting<'py> {
    records: Vec<(Option<i64>, Record)>,
    unhashed: Vec<Object<'py>>,
}

impl<'py> Buckets<'py> {
    fn new(py: Python<'py>, count: NonZero<usize>) -> Self {
        Self { py, places: vec![0; count.get()], filled: Vec::new() }
    }

    #[inline]
    fn push(&mut self, hash: i64, record: Record) -> PyResult<()> {
        let bucket = hash.rem_euclid(self.places.len() as i64) as usize;
        let place = &mut self.places[bucket];
        if *place == 0 {
            self.filled.push((bucket, Encoder::new(self.py)));
            *place = self.filled.len() as u32;
        }
        self.filled[*place as usize - 1].1.push(record)
    }

    fn finish(self) -> PyResult<Encoded<'py>> {
        self.filled.into_iter().map(|(bucket, encoder)| Ok((bucket, encoder.finish()?))).collect()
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
) -> PyResult<Encoded<'py>> {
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
/// `dealt` of its records came before these.
#[pyfunction]
pub fn partition_in_turn<'py>(
    records: &Object<'py>,
    count: NonZero<usize>,
    partition: i64,
    dealt: usize,
) -> PyResult<Encoded<'py>> {
    let mut buckets = Buckets::new(records.py(), count);
    let mut position = first_bucket(partition, count.get()) * RECORDS_PER_TURN + dealt;
    Source::of(records)?.for_each(|record| {
        position += 1;
        buckets.push(((position - 1) / RECORDS_PER_TURN) as i64, record)
    })?;
    buckets.finish()
}
