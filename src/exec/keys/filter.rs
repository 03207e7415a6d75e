//! Runtime filters: the keys of a join's build side, in a form that a scan can test quickly.

use std::sync::Arc;

use firesteel_types::{DataType, Value};
use firesteel_vector::hash::hash_rows;
use firesteel_vector::{BooleanBuffer, Flat, Vector, simd};

use super::dense::compact_range;
use super::is_integer;

/// It may let other values pass, but never rejects one of its keys.
pub(crate) struct KeyFilter {
    pub bounds: Option<(Value, Value)>,
    members: Members,
}

enum Members {
    /// Exact. The last word is empty, and stands for all values out of range.
    Bitmap { least: i64, words: Vec<u32> },
    /// Each key sets four bits of one word, so that a test is one load.
    Bloom(Vec<u64>),
}

const BLOOM_KEYS_PER_WORD: usize = 4;

#[inline(always)]
fn bloom_bits(hash: u64) -> u64 {
    1 << (hash >> 58) | 1 << (hash >> 52 & 63) | 1 << (hash >> 46 & 63) | 1 << (hash >> 40 & 63)
}

impl KeyFilter {
    /// `keys` has no nulls.
    pub(crate) fn new(keys: &Arc<Flat>, data_type: &DataType) -> Self {
        let integers = keys.integers().filter(|_| is_integer(data_type));
        let bounds = integers.as_deref().and_then(simd::bounds);
        let bounds = bounds.map(|(least, most)| (Value::Integer(least), Value::Integer(most)));
        if let Some(integers) = &integers
            && let Some((least, range)) = compact_range(integers)
        {
            let mut words = vec![0; range.div_ceil(32) + 1];
            for key in integers.iter() {
                let offset = key.wrapping_sub(least) as usize;
                words[offset / 32] |= 1 << (offset % 32);
            }
            return Self { bounds, members: Members::Bitmap { least, words } };
        }
        let size = keys.len().div_ceil(BLOOM_KEYS_PER_WORD).max(64).next_power_of_two();
        let mut words = vec![0; size];
        for hash in hash_rows(&[Vector::Flat(keys.clone())], keys.len()) {
            words[hash as usize & (size - 1)] |= bloom_bits(hash);
        }
        Self { bounds, members: Members::Bloom(words) }
    }

    pub(crate) fn bytes(&self) -> usize {
        match &self.members {
            Members::Bitmap { words, .. } => words.len() * 4,
            Members::Bloom(words) => words.len() * 8,
        }
    }

    /// Which values may be keys. What it says of nulls is arbitrary.
    pub(crate) fn test(&self, values: &Vector) -> BooleanBuffer {
        match &self.members {
            Members::Bitmap { least, words } => {
                let (flat, least, words) = (values.flatten(), *least, &words[..]);
                let (Some(values), Some(last)) = (flat.integers(), words.len().checked_sub(1))
                else {
                    return BooleanBuffer::new_set(flat.len());
                };
                simd::mask(&values, move |value| {
                    let offset = value.wrapping_sub(least) as u64;
                    words[(offset / 32).min(last as u64) as usize] >> (offset % 32) & 1 != 0
                })
            }
            Members::Bloom(words) => {
                let words = &words[..];
                simd::mask(&hash_rows(std::slice::from_ref(values), values.len()), move |hash| {
                    !words[hash as usize & (words.len() - 1)] & bloom_bits(hash) == 0
                })
            }
        }
    }
}
