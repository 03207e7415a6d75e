//! Numbers keys in the order that they first appear, with a dict's idea of which are the same.
//!
//! A lookup's time goes to cache misses, and Python's objects lie far apart. So the table is small,
//! and integers and short strings are compared by copies that lie side by side.

use std::hash::{BuildHasher, Hash};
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
    /// Integers and strings have a quicker hash than Python's, until a key of another class comes,
    /// which might equal one of them.
    hashes_as_python: bool,
}

/// A key that is ready to be looked up.
pub struct Key<'py> {
    object: Object<'py>,
    unboxed: Option<Unboxed>,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    number: u32,
}

/// An integer or a string of up to 15 bytes, under a byte that says which and how long.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

/// Python's hash of a small integer is the integer, so that is mixed too.
#[inline]
fn mix(value: impl Hash) -> u32 {
    FixedState::default().hash_one(value) as u32
}

impl<'py> Key<'py> {
    #[inline]
    pub fn new(object: Object<'py>) -> Self {
        Self { unboxed: Unboxed::of(&object), object }
    }
}

impl<'py> KeyTable<'py> {
    /// The key's number, if it has one.
    #[inline]
    pub fn find(&mut self, key: &Key<'py>) -> PyResult<Option<usize>> {
        let hash = self.hash(key)?;
        self.probe(key, hash)
    }

    /// The key's number, which is the count of keys so far if it is new.
    #[inline]
    pub fn number(&mut self, key: Key<'py>) -> PyResult<usize> {
        let hash = self.hash(&key)?;
        match self.probe(&key, hash)? {
            Some(number) => Ok(number),
            None => self.insert(key, hash),
        }
    }

    pub fn into_keys(self) -> Vec<Py<PyAny>> {
        self.keys.into_iter().map(Bound::unbind).collect()
    }

    #[inline]
    fn hash(&mut self, key: &Key<'py>) -> PyResult<u32> {
        if !self.hashes_as_python {
            if let Some(plain) = key.unboxed.map(mix).or_else(|| text(&key.object).map(mix)) {
                return Ok(plain);
            }
            self.rehash_as_python()?;
        }
        Ok(mix(key.object.hash()?))
    }

    #[cold]
    fn rehash_as_python(&mut self) -> PyResult<()> {
        self.hashes_as_python = true;
        self.slots.clear();
        for (key, number) in self.keys.iter().zip(0..) {
            Slot { hash: mix(key.hash()?), number }.enter(&mut self.slots);
        }
        Ok(())
    }

    #[inline]
    fn probe(&self, key: &Key<'py>, hash: u32) -> PyResult<Option<usize>> {
        if key.unboxed.is_some() {
            let is_same = |slot: &Slot| {
                slot.hash == hash && self.unboxed[slot.number as usize] == key.unboxed
            };
            let found = self.slots.find(widen(hash), is_same);
            if found.is_some() || !self.hashes_as_python {
                return Ok(found.map(|slot| slot.number as usize));
            }
        }
        self.probe_by_equality(&key.object, hash)
    }

    fn probe_by_equality(&self, key: &Object<'py>, hash: u32) -> PyResult<Option<usize>> {
        for slot in self.slots.iter_hash(widen(hash)).filter(|slot| slot.hash == hash) {
            let known = &self.keys[slot.number as usize];
            if known.is(key) || known.eq(key)? {
                return Ok(Some(slot.number as usize));
            }
        }
        Ok(None)
    }

    fn insert(&mut self, key: Key<'py>, hash: u32) -> PyResult<usize> {
        let number = u32::try_from(self.keys.len())
            .map_err(|_| PyOverflowError::new_err("A partition has over 4 billion keys."))?;
        Slot { hash, number }.enter(&mut self.slots);
        self.keys.push(key.object);
        self.unboxed.push(key.unboxed);
        Ok(number as usize)
    }
}

impl Slot {
    fn enter(self, slots: &mut HashTable<Self>) {
        slots.insert_unique(widen(self.hash), self, |slot| widen(slot.hash));
    }
}
