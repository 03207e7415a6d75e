//! The hash table for keys of any type.
//!
//! Slots hold a full 64-bit hash and a key's number, with linear probing; the keys themselves are
//! stored by column. A batch is first matched by hash alone, with prefetching, and then checked
//! column by column. The rare row that fails the check is hashed again and retried. One narrow
//! column hashes one to one, and needs no check. A key takes 32 to 64 bytes besides its own.

use firesteel_types::{DataType, Result};
use firesteel_vector::hash::{hash_rows, is_exact, mix};
use firesteel_vector::{Batch, Builder, Flat, Selection, Vector, simd};

use super::ABSENT;

const PREFETCH_DISTANCE: usize = 16;

#[derive(Clone, Copy)]
struct Slot {
    hash: u64,
    number: u32,
}

const EMPTY: Slot = Slot { hash: 0, number: ABSENT };

/// Nulls are keys like any other.
pub(crate) struct KeyTable {
    types: Vec<DataType>,
    keys: Vec<Builder>,
    slots: Vec<Slot>,
    count: usize,
    exact: bool,
}

impl KeyTable {
    pub(crate) fn new(types: &[DataType]) -> Self {
        let keys = types.iter().map(Builder::new).collect();
        Self { types: types.to_vec(), keys, slots: vec![EMPTY; 2], count: 0, exact: true }
    }

    pub(crate) fn len(&self) -> usize {
        self.count
    }

    pub(crate) fn bytes(&self) -> usize {
        self.slots.len() * size_of::<Slot>() + self.keys.iter().map(Builder::bytes).sum::<usize>()
    }

    /// The keys in the order of their numbers. The table is left empty, at its present size.
    pub(crate) fn drain(&mut self) -> Vec<Flat> {
        self.slots.fill(EMPTY);
        (self.count, self.exact) = (0, true);
        let keys = std::mem::replace(&mut self.keys, self.types.iter().map(Builder::new).collect());
        keys.into_iter().map(Builder::finish).collect()
    }

    /// Makes room for `more` new keys.
    pub(crate) fn reserve(&mut self, more: usize) {
        let size = (2 * (self.count + more)).next_power_of_two();
        if size <= self.slots.len() {
            return;
        }
        for slot in std::mem::replace(&mut self.slots, vec![EMPTY; size]) {
            if slot.number != ABSENT {
                let position = probe(&self.slots, slot.hash);
                self.slots[position] = slot;
            }
        }
    }

    /// The number of each row's key. New keys get the next numbers.
    pub(crate) fn insert(&mut self, keys: &Batch) -> Result<Vec<u32>> {
        let keys = flatten_large(keys);
        self.exact &= is_exact(&keys.columns);
        self.insert_hashed(&keys, &hash_rows(&keys.columns, keys.rows))
    }

    fn insert_hashed(&mut self, keys: &Batch, hashes: &[u64]) -> Result<Vec<u32>> {
        self.reserve(hashes.len());
        let (slots, first_new) = (&mut self.slots[..], self.count as u32);
        let mut new_rows = Vec::with_capacity(hashes.len());
        let numbers = hashes.iter().enumerate().map(|(row, &hash)| {
            prefetch(slots, hashes, row);
            let slot = &mut slots[probe(slots, hash)];
            if slot.number == ABSENT {
                *slot = Slot { hash, number: first_new + new_rows.len() as u32 };
                new_rows.push(row as u32);
            }
            slot.number
        });
        let mut numbers: Vec<u32> = numbers.collect();
        let all_new = new_rows.len() == keys.rows;
        if !new_rows.is_empty() {
            self.count += new_rows.len();
            let new = if all_new { keys.clone() } else { keys.select(&new_rows.into()) };
            self.keys.iter_mut().zip(&new.columns).try_for_each(|(own, new)| own.append(new))?;
        }
        if !self.exact
            && !all_new
            && let Some(collided) = self.collisions(keys, &numbers)
        {
            let retried =
                self.insert_hashed(&keys.select(&collided), &rehash(hashes, &collided))?;
            collided.iter().zip(retried).for_each(|(&row, number)| numbers[row as usize] = number);
        }
        Ok(numbers)
    }

    /// The number of each row's key, or [`ABSENT`].
    pub(crate) fn find(&self, keys: &Batch) -> Vec<u32> {
        let keys = flatten_large(keys);
        self.find_hashed(&keys, &hash_rows(&keys.columns, keys.rows))
    }

    fn find_hashed(&self, keys: &Batch, hashes: &[u64]) -> Vec<u32> {
        let numbers = hashes.iter().enumerate().map(|(row, &hash)| {
            prefetch(&self.slots, hashes, row);
            self.slots[probe(&self.slots, hash)].number
        });
        let mut numbers: Vec<u32> = numbers.collect();
        if self.exact && is_exact(&keys.columns) {
            return numbers;
        }
        let found = Selection::from_mask(&simd::mask(&numbers, |number| number != ABSENT));
        let collided = if found.len() == keys.rows {
            self.collisions(keys, &numbers)
        } else {
            let collided = self.collisions(&keys.select(&found), &simd::gather(&numbers, &found));
            collided.map(|collided| found.take(&collided))
        };
        if let Some(collided) = collided {
            let retried = self.find_hashed(&keys.select(&collided), &rehash(hashes, &collided));
            collided.iter().zip(retried).for_each(|(&row, number)| numbers[row as usize] = number);
        }
        numbers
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

/// The slot that holds `hash`, or the empty one where it belongs.
#[inline(always)]
fn probe(slots: &[Slot], hash: u64) -> usize {
    let mask = slots.len() - 1;
    let mut position = hash as usize & mask;
    while (slots[position].hash != hash) & (slots[position].number != ABSENT) {
        position = (position + 1) & mask;
    }
    position
}

#[inline(always)]
fn prefetch(slots: &[Slot], hashes: &[u64], row: usize) {
    if let Some(&ahead) = hashes.get(row + PREFETCH_DISTANCE) {
        simd::prefetch(slots, ahead as usize & (slots.len() - 1));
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
        assert_eq!(table.find(&pairs(&[9, 5, 7, 8])), [2, ABSENT, 0, 1]);
    }
}
