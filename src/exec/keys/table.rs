//! The hash table for keys of any type.
//!
//! [`Slots`] hold part of each key's hash and its number; the keys themselves are stored by column.
//! A batch is first matched by hash alone, and then checked column by column. The rare row that
//! fails the check is hashed again and retried.

use firesteel_types::{DataType, Result};
use firesteel_vector::hash::{hash_rows, mix};
use firesteel_vector::{Batch, Builder, Flat, Selection, Vector, simd};

use super::slots::Slots;

/// Nulls are keys like any other.
pub(crate) struct KeyTable {
    types: Vec<DataType>,
    keys: Vec<Builder>,
    slots: Slots,
}

impl KeyTable {
    pub(crate) fn new(types: &[DataType]) -> Self {
        let keys = types.iter().map(Builder::new).collect();
        Self { types: types.to_vec(), keys, slots: Slots::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.slots.bytes() + self.keys.iter().map(Builder::bytes).sum::<usize>()
    }

    /// The keys in the order of their numbers. The table is left empty.
    pub(crate) fn drain(&mut self) -> Vec<Flat> {
        let Self { keys, .. } = std::mem::replace(self, Self::new(&self.types));
        keys.into_iter().map(Builder::finish).collect()
    }

    /// Makes room for `more` new keys.
    pub(crate) fn reserve(&mut self, more: usize) {
        self.slots.reserve(more);
        self.keys.iter_mut().for_each(|column| column.reserve(more));
    }

    /// The number of each row's key. New keys get the next numbers.
    pub(crate) fn insert(&mut self, keys: &Batch) -> Result<Vec<u32>> {
        let keys = flatten_large(keys);
        self.insert_hashed(&keys, &hash_rows(&keys.columns, keys.rows))
    }

    fn insert_hashed(&mut self, keys: &Batch, hashes: &[u64]) -> Result<Vec<u32>> {
        let (mut numbers, new_rows) = self.slots.claim(hashes);
        let all_new = new_rows.len() == keys.rows;
        if !new_rows.is_empty() {
            let new = if all_new { keys.clone() } else { keys.select(&new_rows.into()) };
            self.keys.iter_mut().zip(&new.columns).try_for_each(|(own, new)| own.append(new))?;
        }
        if !all_new && let Some(collided) = self.collisions(keys, &numbers) {
            let retried =
                self.insert_hashed(&keys.select(&collided), &rehash(hashes, &collided))?;
            collided.iter().zip(retried).for_each(|(&row, number)| numbers[row as usize] = number);
        }
        Ok(numbers)
    }

    /// The rows that differ from the key whose number they were given, if there are any.
    fn collisions(&self, keys: &Batch, numbers: &[u32]) -> Option<Selection> {
        let mut differs = vec![false; numbers.len()];
        for (own, column) in self.keys.iter().zip(&keys.columns) {
            own.cells().mark_differences(numbers, &column.flatten().cells(), &mut differs);
        }
        Some(Selection::from_mask(&simd::mask(&differs, |differs| differs)))
            .filter(|rows| !rows.is_empty())
    }
}

fn rehash(hashes: &[u64], rows: &[u32]) -> Vec<u64> {
    rows.iter().map(|&row| mix(hashes[row as usize].wrapping_add(1))).collect()
}

/// Gathers once what hashing and checking would otherwise each gather.
fn flatten_large(keys: &Batch) -> Batch {
    let flatten = |column: &Vector| match column {
        Vector::Dictionary { entries, .. } if entries.len() > keys.rows => {
            Vector::Flat(column.flatten())
        }
        _ => column.clone(),
    };
    Batch::new(keys.columns.iter().map(flatten).collect(), keys.rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_whose_hashes_collide_stay_apart() {
        // The second column cancels the first, so that every pair has the same hash.
        let pairs = |firsts: &[i64]| {
            let seconds: Vec<i64> = firsts.iter().map(|&first| mix(first as u64) as i64).collect();
            let columns = [firsts.to_vec(), seconds].map(|column| Flat::new(column, None).into());
            Batch::new(columns.into(), firsts.len())
        };
        let mut table = KeyTable::new(&[DataType::Long, DataType::Long]);
        assert_eq!(table.insert(&pairs(&[7, 8, 7, 9, 8])).unwrap(), [0, 1, 0, 2, 1]);
        assert_eq!(table.insert(&pairs(&[9, 5, 7, 8])).unwrap(), [2, 3, 0, 1]);
    }
}
