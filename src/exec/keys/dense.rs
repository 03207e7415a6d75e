//! Integer keys that lie close together, as a bitmap with ranks.
//!
//! A key's number is how many keys are smaller. A look-up needs no hashing, probing or comparing,
//! and clustered keys are read in order. It takes two bits for each value in the range, and keys
//! without gaps need only a subtraction.

use std::ops::{BitOrAssign, Range};
use std::sync::Arc;

use firesteel_types::Result;
use firesteel_vector::{BooleanBuffer, Flat, Values, simd};

use super::ABSENT;
use crate::team::Team;

/// The least and the greatest of some integers.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub least: i64,
    pub greatest: i64,
}

pub(crate) struct Bitmap {
    least: i64,
    range: usize,
    count: usize,
    /// The last word is empty, and stands for all values out of range.
    words: Vec<u32>,
}

pub(crate) struct DenseKeys {
    pub bitmap: Arc<Bitmap>,
    /// How many keys come before each word. Empty if the keys have no gaps.
    ranks: Vec<u32>,
}

/// Evaluates `$body` with the integers of a `Flat`, widening only the narrowest.
macro_rules! with_integers {
    ($flat:expr, $integers:ident => $body:expr) => {
        if let Values::I32($integers) = $flat.values() {
            $body
        } else {
            let $integers = &$flat.integers().unwrap_or_default();
            $body
        }
    };
}

#[inline(always)]
fn offset(key: impl Into<i64>, least: i64) -> u64 {
    key.into().wrapping_sub(least) as u64
}

impl Extent {
    /// `None` if there are no keys.
    pub(crate) fn of(team: Team, keys: &Flat) -> Result<Option<Self>> {
        fn of_slice<T: Copy + Ord + Into<i64>>(keys: &[T]) -> Option<[i64; 2]> {
            simd::bounds(keys).map(|(least, greatest)| [least.into(), greatest.into()])
        }
        let parts = team.split(keys.len(), team.size(), |rows| {
            let keys = keys.slice(rows.start, rows.len());
            with_integers!(keys, keys => of_slice(keys))
        })?;
        let ends: Vec<i64> = parts.into_iter().flatten().flatten().collect();
        Ok(simd::bounds(&ends).map(|(least, greatest)| Self { least, greatest }))
    }

    /// How many values it covers.
    pub(crate) fn range(self) -> u128 {
        u128::from(self.greatest.abs_diff(self.least)) + 1
    }

    /// The bytes of a bitmap with ranks, if `rows` keys deserve one.
    pub(crate) fn dense_bytes(self, rows: usize) -> Option<usize> {
        // The less of it fits the cache, the fewer bits a key deserves.
        let bits = [(4096, 1 << 23), (256, 1 << 27), (64, 1 << 31)];
        let allowed =
            bits.iter().fold(0, |all, (each, most)| (rows as u128 * each).min(*most).max(all));
        (self.range() <= allowed).then(|| self.range() as usize / 4)
    }
}

/// `length` words in which `set` has set the bits for `rows` rows. Threads that shared the words
/// would fight over cache lines, so each has a copy, as far as that takes little beside the rows.
pub(super) fn set_bits<Word: Copy + Default + Send + BitOrAssign>(
    team: Team,
    rows: usize,
    length: usize,
    set: impl Fn(&mut [Word], Range<usize>) + Sync,
) -> Result<Vec<Word>> {
    let copies = team.size().min(rows * 8 / (length * size_of::<Word>()));
    let mut copies = team.split(rows, copies, |rows| {
        let mut words = vec![Word::default(); length];
        team.batches(rows).for_each(|rows| set(&mut words, rows));
        words
    })?;
    let mut words = copies.pop().unwrap_or_else(|| vec![Word::default(); length]);
    for copy in copies {
        words.iter_mut().zip(copy).for_each(|(word, other)| *word |= other);
    }
    Ok(words)
}

impl Bitmap {
    pub(crate) fn new(team: Team, keys: &Flat, extent: Extent) -> Result<Arc<Self>> {
        let (least, range) = (extent.least, extent.range() as usize);
        let words =
            set_bits(team, keys.len(), range.div_ceil(32) + 1, |words: &mut [u32], rows| {
                let keys = keys.slice(rows.start, rows.len());
                with_integers!(keys, keys => for &key in keys.iter() {
                    let offset = offset(key, least) as usize;
                    words[offset / 32] |= 1 << (offset % 32);
                })
            })?;
        Ok(Self::around(least, range, words))
    }

    /// Those of `numbers` that stand anywhere but at their own position. Each is a position.
    pub(crate) fn of_displaced(team: Team, numbers: &[u32]) -> Result<Arc<Self>> {
        let range = numbers.len();
        let words = set_bits(team, range, range.div_ceil(32) + 1, |words: &mut [u32], rows| {
            for (&number, row) in numbers[rows.clone()].iter().zip(rows.start as u32..) {
                words[number as usize / 32] |= u32::from(number != row) << (number % 32);
            }
        })?;
        Ok(Self::around(0, range, words))
    }

    fn around(least: i64, range: usize, words: Vec<u32>) -> Arc<Self> {
        let count = simd::dispatch(
            #[inline(always)]
            || words.iter().map(|word| word.count_ones() as usize).sum(),
        );
        Arc::new(Self { least, range, count, words })
    }

    pub(crate) fn len(&self) -> usize {
        self.count
    }

    pub(crate) fn bytes(&self) -> usize {
        self.words.len() * 4
    }

    /// How far each value is above the least key, or [`ABSENT`] if it is out of range.
    pub(crate) fn offsets(&self, values: &Flat) -> Vec<u32> {
        with_integers!(values, values => self.offset_of_each(values))
    }

    fn offset_of_each<T: Copy + Into<i64>>(&self, values: &[T]) -> Vec<u32> {
        let (least, range) = (self.least, self.range as u64);
        simd::map(values, move |value| {
            let offset = offset(value, least);
            if offset < range { offset as u32 } else { ABSENT }
        })
    }

    /// Which values are keys. What it says of nulls is arbitrary.
    pub(crate) fn contains(&self, values: &Flat) -> BooleanBuffer {
        with_integers!(values, values => self.contains_each(values))
    }

    fn contains_each<T: Copy + Into<i64>>(&self, values: &[T]) -> BooleanBuffer {
        let (least, range, words) = (self.least, self.range as u64, &self.words[..]);
        match words.len().checked_sub(1) {
            Some(last) if self.count < self.range => simd::mask(values, move |value| {
                let offset = offset(value, least);
                words[(offset / 32).min(last as u64) as usize] >> (offset % 32) & 1 != 0
            }),
            _ => simd::mask(values, move |value| offset(value, least) < range),
        }
    }
}

impl DenseKeys {
    pub(crate) fn new(bitmap: Arc<Bitmap>) -> Self {
        let mut before = 0;
        let words = if bitmap.count < bitmap.range { &bitmap.words[..] } else { &[] };
        let ranks = simd::map(words, move |word| {
            before += word.count_ones();
            before - word.count_ones()
        });
        Self { bitmap, ranks }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bitmap.bytes() + self.ranks.len() * 4
    }

    /// The number of each key, or [`ABSENT`]. What it says of nulls is arbitrary.
    pub(crate) fn find(&self, keys: &Flat) -> Vec<u32> {
        with_integers!(keys, keys => self.find_each(keys))
    }

    pub(crate) fn find_each<T: Copy + Into<i64>>(&self, keys: &[T]) -> Vec<u32> {
        let (least, ranks) = (self.bitmap.least, &self.ranks[..]);
        let words = &self.bitmap.words[..ranks.len()];
        let Some(last) = ranks.len().checked_sub(1) else {
            return self.bitmap.offset_of_each(keys);
        };
        simd::map(keys, move |key| {
            let offset = offset(key, least);
            let word = (offset / 32).min(last as u64) as usize;
            let up_to_key = words[word] << (31 - offset % 32);
            let number = ranks[word].wrapping_add(up_to_key.count_ones()).wrapping_sub(1);
            number | (!up_to_key as i32 >> 31) as u32
        })
    }
}
