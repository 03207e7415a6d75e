//! Numbers keys in the order that they first appear, with a dict's idea of which are the same.
//!
//! A lookup's time goes to cache misses, and Python's objects lie far apart. So the table is small,
//! and integers and short strings are compared by copies that lie side by side.

use std::hash::BuildHasher;
use std::num::NonZero;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;

use super::codec::{integer, text};
use super::records::Object;

#[derive(Default)]
pub struct KeyTable<'py> {
    slots: HashTable<Slot>,
    keys: Vec<Object<'py>>,
    unboxed: Vec<Option<Unboxed>>,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    number: u32,
}

/// An integer or a string of up to 15 bytes, under a byte that says which and how long.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Unboxed(NonZero<u128>);

impl Unboxed {
    #[inline]
    fn of(key: &Object<'_>) -> Option<Self> {
        let (tag, bits) = match integer(key) {
            Some(integer) => (u8::MAX, u128::from(integer.cast_unsigned())),
            None => {
                let text = text(key).filter(|text| text.len() < size_of::<u128>())?;
                (text.len() as u8 + 1, pack(text))
            }
        };
        NonZero::new(u128::from(tag) << 120 | bits).map(Self)
    }
}

/// Up to 15 bytes as a number, by two loads that may overlap.
#[inline]
fn pack(bytes: &[u8]) -> u128 {
    if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let [first, last] = [*first, *last].map(|word| u128::from(u64::from_le_bytes(word)));
        first | last << (8 * (bytes.len() - 8))
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u128::from(u32::from_le_bytes(*first)) | u128::from(u32::from_le_bytes(*last)) << 32
    } else {
        bytes.iter().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
    }
}

/// The table reads both ends of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'py> KeyTable<'py> {
    /// The key's number, if it has one.
    #[inline]
    pub fn find(&self, key: &Object<'py>) -> PyResult<Option<usize>> {
        self.probe(key, hash(key)?, Unboxed::of(key))
    }

    /// The key's number, which is the count of keys so far if it is new.
    #[inline]
    pub fn number(&mut self, key: Object<'py>) -> PyResult<usize> {
        let (hash, unboxed) = (hash(&key)?, Unboxed::of(&key));
        if let Some(number) = self.probe(&key, hash, unboxed)? {
            return Ok(number);
        }
        let number = u32::try_from(self.keys.len())
            .map_err(|_| PyOverflowError::new_err("A partition has over 4 billion keys."))?;
        self.slots.insert_unique(widen(hash), Slot { hash, number }, |slot| widen(slot.hash));
        self.keys.push(key);
        self.unboxed.push(unboxed);
        Ok(number as usize)
    }

    pub fn into_keys(self) -> Vec<Py<PyAny>> {
        self.keys.into_iter().map(Bound::unbind).collect()
    }

    #[inline]
    fn probe(
        &self,
        key: &Object<'py>,
        hash: u32,
        unboxed: Option<Unboxed>,
    ) -> PyResult<Option<usize>> {
        let mut failure = None;
        let found = self.slots.find(widen(hash), |slot| {
            let number = slot.number as usize;
            slot.hash == hash
                && match unboxed.zip(self.unboxed[number]) {
                    Some((ours, known)) => ours == known,
                    None => {
                        let known = &self.keys[number];
                        // An error ends the search as a match does.
                        known.is(key)
                            || known.eq(key).map_err(|error| failure = Some(error)) != Ok(false)
                    }
                }
        });
        failure.map_or(Ok(found.map(|slot| slot.number as usize)), Err)
    }
}

/// Python's hash of a small integer is the integer, so it is mixed.
#[inline]
fn hash(key: &Object<'_>) -> PyResult<u32> {
    Ok(FixedState::default().hash_one(key.hash()?) as u32)
}
