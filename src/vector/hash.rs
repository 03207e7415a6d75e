//! Hashing rows for the engine's own tables. These are not Spark's `hash` values.
//!
//! Rows that [`Cells`](crate::Cells) finds equal hash alike.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hasher};

use crate::{Flat, Native, Strings, Values, Vector, View, match_numbers, simd};

const MULTIPLIER: u64 = 0xd6e8_feb8_6659_fd93;
const NULL_WORD: u64 = 0x9e37_79b9_7f4a_7c15;

/// Spreads a word over all 64 bits, one to one. Zero stays zero.
#[inline(always)]
pub fn mix(mut word: u64) -> u64 {
    for _ in 0..2 {
        word = (word ^ word >> 32).wrapping_mul(MULTIPLIER);
    }
    word ^ word >> 32
}

/// The hash of each of the `rows` rows of `columns`.
pub fn hash_rows(columns: &[Vector], rows: usize) -> Vec<u64> {
    let mut hashes = vec![0; rows];
    for column in columns {
        match column {
            Vector::Constant { value, .. } => absorb(&mut hashes, &vec![words(value)[0]; rows]),
            Vector::Dictionary { indices, entries } if entries.len() <= rows => {
                absorb(&mut hashes, &simd::gather(&words(entries), indices));
            }
            _ => absorb(&mut hashes, &words(&column.flatten())),
        }
    }
    hashes
}

fn absorb(hashes: &mut [u64], words: &[u64]) {
    simd::dispatch(
        #[inline(always)]
        || {
            for (hash, word) in hashes.iter_mut().zip(words) {
                *hash = mix(*hash ^ word);
            }
        },
    );
}

fn string_words(text: &Strings) -> Vec<u64> {
    let mut words = simd::map(text.views(), |view| mix(view as u64) ^ (view >> 64) as u64);
    if !text.blocks().is_empty() {
        for (word, view) in words.iter_mut().zip(text.views()) {
            if View::length(*view) > View::INLINE {
                let mut hasher = foldhash::fast::FixedState::default().build_hasher();
                hasher.write(View::bytes(view, text.blocks()));
                *word = hasher.finish();
            }
        }
    }
    words
}

/// A word for each row that equal values share.
fn words(flat: &Flat) -> Cow<'_, [u64]> {
    if let (Values::I64(numbers), None) = (flat.values(), flat.nulls()) {
        return Cow::Borrowed(bytemuck::cast_slice(numbers));
    }
    let mut output: Vec<u64> = match_numbers!(Values, flat.values(),
        numbers => simd::map(numbers, Native::word),
        Values::Boolean(bits) => bits.iter().map(u64::from).collect(),
        Values::Strings(text) => string_words(text),
        Values::List { offsets, items } => {
            let first = offsets.first() as usize;
            let items = items.slice(first, offsets.last() as usize - first);
            let items = words(&items);
            offsets.windows(2).map(|span| {
                let items = &items[span[0] as usize - first..span[1] as usize - first];
                items.iter().fold(items.len() as u64, |hash, word| mix(hash) ^ word)
            }).collect()
        }
        Values::Struct { fields, rows } => {
            let mut hashes = vec![0; *rows];
            fields.iter().for_each(|field| absorb(&mut hashes, &words(field)));
            hashes
        }
    );
    if let Some(nulls) = flat.nulls() {
        (!nulls.inner()).set_indices().for_each(|row| output[row] = NULL_WORD);
    }
    output.into()
}
