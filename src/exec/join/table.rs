//! The join's hash table, from a word to a row that has it.
//!
//! ```text
//! a line of the cache:  [ tag | row + 1 ] [ tag | row + 1 ] [ 0 ] [ 0 ] [ 0 ] [ 0 ] [ 0 ] [ 0 ]
//! ```
//!
//! A tag is as many of a word's low bits as the row leaves free. A look-up compares a line's eight
//! slots at once, and goes on to the next line only if this one is full. Threads insert together,
//! by compare-and-swap. The table never grows, and takes 16 bytes for each row.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use firesteel_vector::hash::mix;
use firesteel_vector::simd;

const SLOTS: usize = 8;
const PREFETCH_DISTANCE: usize = 24;

pub(super) struct Table {
    /// Has a line to spare, so that the lines can start where the cache's do.
    slots: Vec<u64>,
    row_bits: u32,
}

/// A table's slots: atomic while it is filled, and plain afterwards.
pub(super) struct Lines<'a, Slot> {
    lines: &'a [[Slot; SLOTS]],
    row_bits: u32,
}

/// How many bits of a word a table of `rows` rows keeps.
pub(super) fn tag_bits(rows: usize) -> u32 {
    (rows as u64 | 1).leading_zeros()
}

impl Table {
    pub(super) fn new(rows: usize) -> Self {
        // A table that fits the cache can afford to have fewer full lines.
        let lines = rows / if rows < 1 << 14 { 2 } else { 4 } + 1;
        Self { slots: vec![0; (lines + 1) * SLOTS - 1], row_bits: u64::BITS - tag_bits(rows) }
    }

    pub(super) fn bytes(&self) -> usize {
        self.slots.len() * 8
    }

    pub(super) fn open(&mut self) -> Lines<'_, AtomicU64> {
        const { assert!(align_of::<AtomicU64>() == align_of::<u64>()) };
        let slots: *mut [u64] = &mut self.slots[..];
        // SAFETY: the two types are laid out alike, and the borrow keeps any other access away.
        Lines::new(unsafe { &*(slots as *const [AtomicU64]) }, self.row_bits)
    }

    /// For each word, the row that holds its tag, or `ABSENT`.
    pub(super) fn find(&self, words: &[u64]) -> Vec<u32> {
        let row_mask = (1 << self.row_bits) - 1;
        Lines::new(&self.slots, self.row_bits).visit(
            words,
            #[inline(always)]
            move |_, tag, line| {
                let held = holder(line, tag, row_mask);
                (held | u64::from(line[SLOTS - 1] == 0) != 0).then_some(held)
            },
        )
    }
}

impl<'a, Slot> Lines<'a, Slot> {
    fn new(slots: &'a [Slot], row_bits: u32) -> Self {
        let skipped = (slots.as_ptr().addr() / size_of::<Slot>()).wrapping_neg() % SLOTS;
        Self { lines: slots[skipped..].as_chunks().0, row_bits }
    }

    /// A row for each word. `settle` is shown the word's position, its tag, and each line from its
    /// own on, until it answers with the row plus one.
    #[inline(always)]
    fn visit(
        &self,
        words: &[u64],
        settle: impl Fn(usize, u64, &[Slot; SLOTS]) -> Option<u64>,
    ) -> Vec<u32> {
        let (lines, row_bits, count) = (self.lines, self.row_bits, self.lines.len() as u64);
        let homes = simd::map(words, move |word| (((mix(word) >> 32) * count) >> 32) as u32);
        simd::dispatch(
            #[inline(always)]
            move || {
                let mut rows = vec![0; words.len()];
                let each = rows.iter_mut().zip(words.iter().zip(&homes));
                for (position, (row, (word, &home))) in each.enumerate() {
                    if let Some(&ahead) = homes.get(position + PREFETCH_DISTANCE) {
                        simd::prefetch(lines, ahead as usize);
                    }
                    let (tag, mut at) = (word << row_bits, home as usize);
                    *row = loop {
                        if let Some(held) = settle(position, tag, &lines[at]) {
                            break (held as u32).wrapping_sub(1);
                        }
                        at = if at + 1 == lines.len() { 0 } else { at + 1 };
                    };
                }
                rows
            },
        )
    }
}

impl Lines<'_, AtomicU64> {
    /// For each word, the row that holds its tag: its own among `rows`, unless one came before it.
    pub(super) fn insert(&self, words: &[u64], rows: &[u32]) -> Vec<u32> {
        let row_mask = (1 << self.row_bits) - 1;
        self.visit(
            words,
            #[inline(always)]
            move |position, tag, line| loop {
                let slots: [u64; SLOTS] = std::array::from_fn(|slot| line[slot].load(Relaxed));
                let (held, own) = (holder(&slots, tag, row_mask), u64::from(rows[position]) + 1);
                if held != 0 {
                    return Some(held);
                }
                // Slots fill in order, so if the copy has missed one, this one is taken too.
                let free = line.get(slots.iter().filter(|slot| **slot != 0).count())?;
                if free.compare_exchange(0, tag | own, Relaxed, Relaxed).is_ok() {
                    return Some(own);
                }
            },
        )
    }
}

/// The row plus one of the slot that has `tag`, or zero. A line never has a tag twice.
#[inline(always)]
fn holder(line: &[u64; SLOTS], tag: u64, row_mask: u64) -> u64 {
    line.iter().fold(0, |held, &slot| held | if slot & !row_mask == tag { slot } else { 0 })
        & row_mask
}
