//! Numbers keys in the order that they first appear, with a dict's idea of which are the same.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;

use super::codec::integer;
use super::records::Object;

/// Python's hash of a whole number below this is the number.
const HASH_MODULUS: i64 = (1 << 61) - 1;

#[derive(Default)]
pub struct KeyTable<'py> {
    slots: HashTable<Slot>,
    keys: Vec<Object<'py>>,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: i64,
    number: u32,
    /// The key is an `int` that equals its hash, so another such is compared without reading it.
    is_own_hash: bool,
}

fn spread(hash: i64) -> u64 {
    FixedState::default().hash_one(hash)
}

impl<'py> KeyTable<'py> {
    /// The key's number, if it has one.
    #[inline]
    pub fn find(&self, key: &Object<'py>) -> PyResult<Option<usize>> {
        Ok(self.probe(key)?.ok())
    }

    /// The key's number, which is the count of keys so far if it is new.
    #[inline]
    pub fn number(&mut self, key: Object<'py>) -> PyResult<usize> {
        self.probe(&key)?.or_else(|slot| {
            if slot.number == u32::MAX {
                return Err(PyOverflowError::new_err("A partition has over 4 billion keys."));
            }
            self.slots.insert_unique(spread(slot.hash), slot, |slot| spread(slot.hash));
            self.keys.push(key);
            Ok(slot.number as usize)
        })
    }

    pub fn into_keys(self) -> Vec<Py<PyAny>> {
        self.keys.into_iter().map(Bound::unbind).collect()
    }

    /// The key's number, or else the slot that it would have.
    #[inline]
    fn probe(&self, key: &Object<'py>) -> PyResult<Result<usize, Slot>> {
        let (hash, is_own_hash) = match integer(key) {
            Some(whole @ 0..HASH_MODULUS) => (whole, true),
            _ => (key.hash()? as i64, false),
        };
        for slot in self.slots.iter_hash(spread(hash)).filter(|slot| slot.hash == hash) {
            let (number, known) = (slot.number as usize, &self.keys[slot.number as usize]);
            if is_own_hash && slot.is_own_hash || known.is(key) || known.eq(key)? {
                return Ok(Ok(number));
            }
        }
        Ok(Err(Slot { hash, number: self.keys.len() as u32, is_own_hash }))
    }
}
