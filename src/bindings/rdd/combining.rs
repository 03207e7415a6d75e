//! Folds the values of each key into one, on either side of a shuffle.

use pyo3::prelude::*;

use super::keys::{Key, KeyTable};
use super::records::{Object, Record, Records, Source, Split, call, is_atom};

/// Pairs are looked up so many at a time, so that their cache misses overlap.
const BATCH: usize = 64;

struct Combiner<'a, 'py> {
    create: Option<&'a Object<'py>>,
    merge: Option<&'a Object<'py>>,
    /// `merge` is `operator.add`, which needs no call.
    adds: bool,
    table: KeyTable<'py>,
    folds: Vec<Object<'py>>,
    keys: Vec<Key<'py>>,
    values: Vec<Object<'py>>,
}

impl Combiner<'_, '_> {
    fn fold_batch(&mut self) -> PyResult<()> {
        let mut numbers = [0; BATCH];
        let numbers = &mut numbers[..self.keys.len()];
        for (number, key) in numbers.iter_mut().zip(self.keys.drain(..)) {
            *number = self.table.number(key)?;
        }
        for &number in &*numbers {
            // Reading the class brings the fold into the cache.
            std::hint::black_box(self.folds.get(number).map(|fold| fold.get_type_ptr()));
        }
        for (&number, value) in numbers.iter().zip(self.values.drain(..)) {
            match (self.folds.get_mut(number), self.create, self.merge) {
                (Some(fold), ..) if self.adds => *fold = fold.add(value)?,
                (Some(fold), _, Some(merge)) => *fold = call(merge, fold, Some(&value))?,
                (Some(_), _, None) => {}
                (None, Some(create), _) => self.folds.push(call(create, &value, None)?),
                (None, None, _) => self.folds.push(value),
            }
        }
        Ok(())
    }
}

/// A pair for each key, in the order of first appearance. Without `create` a key's first value
/// starts its fold, and without `merge` the later ones are dropped.
#[pyfunction]
pub fn combine_by_key<'py>(
    records: &Object<'py>,
    create: Option<&Object<'py>>,
    merge: Option<&Object<'py>>,
) -> PyResult<Records> {
    let (table, folds, keys, values) = Default::default();
    let add = records.py().import("operator")?.getattr("add")?;
    let adds = merge.is_some_and(|merge| merge.is(add));
    let mut combiner = Combiner { create, merge, adds, table, folds, keys, values };
    Source::of(records)?.for_each(|record| {
        let (key, value) = record.split(records.py(), Split::Unpack)?;
        // Other values may be iterators or buffers, which making the next record would change.
        let ends_batch = combiner.keys.len() + 1 == BATCH || !is_atom(&value);
        combiner.keys.push(Key::new(key));
        combiner.values.push(value);
        if ends_batch { combiner.fold_batch() } else { Ok(()) }
    })?;
    combiner.fold_batch()?;
    let folds: Vec<_> = combiner.folds.into_iter().map(Bound::unbind).collect();
    let pairs = combiner.table.into_keys().into_iter().zip(folds);
    Ok(Records::new(pairs.map(|(key, fold)| Record::Pair(key, fold))))
}
