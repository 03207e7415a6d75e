//! Sorts the records of one partition by key, stably, as `sorted` would.
//!
//! Keys that are all integers, all floats or all strings are sorted as 64-bit words beside their
//! positions. Any others are left to Python's own sort, which alone knows what `<` means for them.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyFloat, PyList};

use super::codec::{integer, text};
use super::records::{Object, Record, Records, Source, call};

const SIGN: u64 = 1 << 63;
const PREFETCH_DISTANCE: usize = 16;

#[pyfunction]
pub fn sort_by_key<'py>(
    records: &Object<'py>,
    key_function: Option<&Object<'py>>,
    ascending: bool,
) -> PyResult<Records> {
    let (py, source) = (records.py(), Source::of(records)?);
    let _paused = key_function.is_none().then(|| source.pause_collector());
    let (mut keys, mut unsorted) = (Vec::new(), Vec::new());
    source.for_each(|record| {
        let key = match &record {
            Record::Pair(key, _) => key.bind(py).clone(),
            Record::Whole(record) => record.bind(py).get_item(0)?,
        };
        keys.push(match key_function {
            Some(function) => call(function, &key, None)?,
            None => key,
        });
        unsorted.push(Some(record));
        Ok(())
    })?;
    let order = match plain_order(&keys, ascending) {
        Some(order) => order,
        None => python_order(PyList::new(py, keys)?, ascending)?,
    };
    let sorted: Vec<_> = order.into_iter().filter_map(|at| unsorted[at].take()).collect();
    // The objects lie in memory in their old order, so each would otherwise be a cache miss.
    let mut sorted = sorted.into_iter();
    Ok(Records::new(std::iter::from_fn(move || {
        sorted.as_slice().get(PREFETCH_DISTANCE).inspect(|ahead| ahead.prefetch());
        sorted.next()
    })))
}

fn plain_order(keys: &[Object<'_>], ascending: bool) -> Option<Vec<usize>> {
    let flip = if ascending { 0 } else { u64::MAX };
    let sorted = |word: &dyn Fn(&Object<'_>) -> Option<u64>| {
        let entries = keys.iter().enumerate().map(|(at, key)| Some((word(key)? ^ flip, at)));
        let mut entries = entries.collect::<Option<Vec<_>>>()?;
        entries.sort_unstable_by_key(|&(word, at)| u128::from(word) << 64 | at as u128);
        Some(entries)
    };
    let entries = sorted(&|key| Some(integer(key)?.cast_unsigned() ^ SIGN))
        .or_else(|| sorted(&float_word))
        .or_else(|| {
            // UTF-8 orders as code points do.
            let texts = keys.iter().map(text).collect::<Option<Vec<_>>>()?;
            let mut entries = sorted(&|key| text(key).map(first_word))?;
            for ties in entries.chunk_by_mut(|a, b| a.0 == b.0) {
                ties.sort_by(|a, b| {
                    let order = texts[a.1].cmp(texts[b.1]);
                    if ascending { order } else { order.reverse() }
                });
            }
            Some(entries)
        })?;
    Some(entries.into_iter().map(|(_, at)| at).collect())
}

fn float_word(key: &Object<'_>) -> Option<u64> {
    let float = key.cast_exact::<PyFloat>().ok()?.value();
    (!float.is_nan()).then(|| firesteel_exec::float_word(float))
}

fn first_word(text: &[u8]) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| text.get(at).copied().unwrap_or(0)))
}

fn python_order(keys: Bound<'_, PyList>, ascending: bool) -> PyResult<Vec<usize>> {
    let (py, order) = (keys.py(), PyList::new(keys.py(), 0..keys.len())?);
    let options = [("key", keys.getattr("__getitem__")?)].into_py_dict(py)?;
    options.set_item("reverse", !ascending)?;
    order.call_method("sort", (), Some(&options))?;
    order.extract()
}
