//! Runtime filters: the keys of a join's build side, in a form that a scan can test quickly.

use std::sync::Arc;

use firesteel_types::{Result, Value};
use firesteel_vector::bits::take_bits;
use firesteel_vector::hash::hash_rows;
use firesteel_vector::{BooleanBuffer, Flat, Vector, simd};

use super::dense::set_bits;
use super::{Bitmap, ByEntry, Extent};
use crate::team::Team;

/// It may let other values pass, but never rejects one of its keys.
pub(crate) struct KeyFilter {
    pub bounds: Option<(Value, Value)>,
    members: Members,
}

enum Members {
    Exact(Arc<Bitmap>),
    /// Each key sets four bits of one word, so that a test is one load.
    Bloom(Vec<u64>),
}

const BLOOM_KEYS_PER_WORD: usize = 4;

#[inline(always)]
fn bloom_bits(hash: u64) -> u64 {
    1 << (hash >> 58) | 1 << (hash >> 52 & 63) | 1 << (hash >> 46 & 63) | 1 << (hash >> 40 & 63)
}

impl KeyFilter {
    /// `keys` has no nulls. Integers come with their extent, and close ones with their bitmap.
    pub(crate) fn new(
        team: Team,
        keys: &Flat,
        extent: Option<Extent>,
        bitmap: Option<Arc<Bitmap>>,
    ) -> Result<Self> {
        let bounds = extent.map(|own| (Value::Integer(own.least), Value::Integer(own.greatest)));
        if let Some(bitmap) = bitmap {
            return Ok(Self { bounds, members: Members::Exact(bitmap) });
        }
        let size = keys.len().div_ceil(BLOOM_KEYS_PER_WORD).max(64).next_power_of_two();
        let words = set_bits(team, keys.len(), size, |words, rows| {
            for hash in hash_rows(&[keys.slice(rows.start, rows.len()).into()], rows.len()) {
                words[hash as usize & (size - 1)] |= bloom_bits(hash);
            }
        })?;
        Ok(Self { bounds, members: Members::Bloom(words) })
    }

    pub(crate) fn bytes(&self) -> usize {
        match &self.members {
            Members::Exact(bitmap) => bitmap.bytes(),
            Members::Bloom(words) => words.len() * 8,
        }
    }

    /// Which values may be keys. What it says of nulls is arbitrary.
    pub(crate) fn test(
        &self,
        values: &Vector,
        known: &mut ByEntry<BooleanBuffer>,
    ) -> BooleanBuffer {
        match known.get(values, |entries| self.test_rows(&entries)) {
            Some((passes, indices)) => take_bits(passes, indices),
            None => self.test_rows(values),
        }
    }

    fn test_rows(&self, values: &Vector) -> BooleanBuffer {
        match &self.members {
            Members::Exact(bitmap) => bitmap.contains(&values.flatten()),
            Members::Bloom(words) => {
                let words = &words[..];
                simd::mask(&hash_rows(std::slice::from_ref(values), values.len()), move |hash| {
                    !words[hash as usize & (words.len() - 1)] & bloom_bits(hash) == 0
                })
            }
        }
    }
}
