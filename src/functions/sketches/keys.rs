//! The values that distinct-counting sketches count, as the bytes that DataSketches hashes.

use std::hash::{Hash, Hasher};

use firesteel_types::{Error, Result};
use firesteel_vector::{Flat, NullBuffer, Values};

use crate::aggregate::{GroupedRows, Summarizer};

pub(super) struct Key<'a>(&'a [u8]);

impl Hash for Key<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(self.0);
    }
}

/// Visits the key of each valid row. Empty strings and arrays are not counted.
pub(super) fn each_key<S: Summarizer>(
    rows: GroupedRows<S>,
    keys: &Flat,
    valid: Option<&NullBuffer>,
    mut add: impl FnMut(&mut S::State, Key, usize),
) -> Result<()> {
    let mut add = |state: &mut S::State, key: &[u8], row| {
        if !key.is_empty() {
            add(state, Key(key), row);
        }
        Ok(())
    };
    if let Ok(strings) = keys.strings() {
        rows.each(valid, |state, row| add(state, strings.get(row), row))
    } else if let Some(integers) = keys.integers() {
        rows.each(valid, |state, row| add(state, &integers[row].to_le_bytes(), row))
    } else if let Values::List { offsets, items } = keys.values() {
        let width = if items.numbers::<i32>().is_ok() { 4 } else { 8 };
        let numbers = items.integers().ok_or_else(|| Error::internal("A key is no integers."))?;
        let mut key = Vec::new();
        rows.each(valid, |state, row| {
            key.clear();
            for item in offsets[row] as usize..offsets[row + 1] as usize {
                let number = if items.is_null(item) { 0 } else { numbers[item] };
                key.extend_from_slice(&number.to_le_bytes()[..width]);
            }
            add(state, &key, row)
        })
    } else {
        let doubles = keys.numbers::<f64>()?;
        rows.each(valid, |state, row| {
            // Adding zero makes -0.0 positive.
            let canonical = if doubles[row].is_nan() { f64::NAN } else { doubles[row] + 0.0 };
            add(state, &canonical.to_le_bytes(), row)
        })
    }
}
