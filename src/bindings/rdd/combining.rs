//! Folds the values of each key into one, on either side of a shuffle.

use pyo3::prelude::*;

use super::keys::KeyTable;
use super::records::{Object, Record, Records, Source, Split, call};

/// A pair for each key, in the order of first appearance. Without `create` a key's first value
/// starts its fold, and without `merge` the later ones are dropped.
#[pyfunction]
pub fn combine_by_key<'py>(
    records: &Object<'py>,
    create: Option<&Object<'py>>,
    merge: Option<&Object<'py>>,
) -> PyResult<Records> {
    let (mut keys, mut folds) = (KeyTable::default(), Vec::<Object<'py>>::new());
    Source::of(records)?.for_each(|record| {
        let (key, value) = record.split(records.py(), Split::Unpack)?;
        match (folds.get_mut(keys.number(key)?), create, merge) {
            (Some(fold), _, Some(merge)) => *fold = call(merge, fold, Some(&value))?,
            (Some(_), _, None) => {}
            (None, Some(create), _) => folds.push(call(create, &value, None)?),
            (None, None, _) => folds.push(value),
        }
        Ok(())
    })?;
    let folds: Vec<_> = folds.into_iter().map(Bound::unbind).collect();
    let pairs = keys.into_keys().into_iter().zip(folds);
    Ok(Records::new(pairs.map(|(key, fold)| Record::Pair(key, fold))))
}
