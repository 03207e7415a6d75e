//! PySpark's `portable_hash` for built-in keys, as CPython computes it with `PYTHONHASHSEED=0`.

use firesteel_types::recurse;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyString, PyTuple};
use siphasher::sip::SipHasher13;

use super::codec::text;
use super::records::Object;

/// The key's hash, unless it holds a value of some other class and there is no `hash_other`.
#[pyfunction]
#[pyo3(signature = (key, hash_other=None))]
pub fn portable_hash(key: &Object<'_>, hash_other: Option<&Object<'_>>) -> PyResult<Option<i64>> {
    // The hash of a number has no seed.
    if key.is_exact_instance_of::<PyInt>() || key.is_exact_instance_of::<PyBool>() {
        Ok(Some(key.hash()? as i64))
    } else if let Some(ascii) = text(key).filter(|text| text.is_ascii()) {
        Ok(Some(hash_bytes(ascii)))
    } else if key.is_exact_instance_of::<PyString>() {
        hash_wide_text(key).map(Some)
    } else if let Ok(tuple) = key.cast::<PyTuple>() {
        recurse(|| hash_tuple(tuple, hash_other))
    } else if key.is_none() {
        Ok(Some(0))
    } else if let Ok(float) = key.cast_exact::<PyFloat>() {
        // CPython hashes a NaN by its address.
        Ok(Some(if float.value().is_nan() { 0 } else { key.hash()? as i64 }))
    } else if let Ok(bytes) = key.cast_exact::<PyBytes>() {
        Ok(Some(hash_bytes(bytes.as_bytes())))
    } else {
        hash_other.map(|hash| hash.call1((key,))?.extract()).transpose()
    }
}

fn hash_tuple(tuple: &Bound<PyTuple>, hash_other: Option<&Object<'_>>) -> PyResult<Option<i64>> {
    let mut hash: i64 = 0x34_5678;
    for item in tuple.iter_borrowed() {
        let Some(item) = portable_hash(&item, hash_other)? else { return Ok(None) };
        hash = (hash ^ item).wrapping_mul(1_000_003) & i64::MAX;
    }
    Ok(Some(hash ^ tuple.len() as i64))
}

fn hash_bytes(bytes: &[u8]) -> i64 {
    match SipHasher13::new().hash(bytes).cast_signed() {
        _ if bytes.is_empty() => 0,
        -1 => -2,
        hash => hash,
    }
}

/// CPython hashes a string's code points, in the fewest of 1, 2 or 4 bytes that hold each.
fn hash_wide_text(key: &Object<'_>) -> PyResult<i64> {
    let points: Vec<u32> = match key.cast::<PyString>()?.to_str() {
        Ok(text) => text.chars().map(u32::from).collect(),
        Err(_) => {
            let encoded = key.call_method1("encode", ("utf-32-le", "surrogatepass"))?;
            let words = encoded.cast::<PyBytes>()?.as_bytes().as_chunks().0;
            words.iter().copied().map(u32::from_le_bytes).collect()
        }
    };
    let width = match points.iter().max() {
        None | Some(..=0xff) => 1,
        Some(..=0xffff) => 2,
        Some(_) => 4,
    };
    let units = points.iter().flat_map(|point| point.to_le_bytes().into_iter().take(width));
    Ok(hash_bytes(&units.collect::<Vec<_>>()))
}
