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

#[derive(Default)]
#[repr(align(64))]
struct Line<Slot>([Slot; SLOTS]);

/// Its slots are atomic while it is filled, and plain afterwards.
pub(super) struct Table<Slot = u64> {
    lines: Vec<Line<Slot>>,
    row_bits: u32,
}

/// How many bits of a word a table of `rows` rows keeps.
pub(super) fn tag_bits(rows: usize) -> u32 {
    (rows as u64 | 1).leading_zeros()
}

impl<Slot> Table<Slot> {
    pub(super) fn bytes(&self) -> usize {
        self.lines.len() * size_of::<Line<Slot>>()
    }

    /// For each word, the row in the slot that `settle` gives. That is shown the word's position
    /// and tag and the first slot that has the tag or is empty, and may ask to be shown again.
    #[inline(always)]
    fn visit(
        &self,
        words: &[u64],
        load: impl Fn(&Slot) -> u64,
        settle: impl Fn(usize, u64, &Slot) -> Option<u64>,
    ) -> Vec<u32> {
        let (lines, row_bits) = (&self.lines[..], self.row_bits);
        let (count, row_mask) = (lines.len() as u64, (1_u64 << row_bits) - 1);
        let homes = simd::map(words, move |word| (((mix(word) >> 32) * count) >> 32) as u32);
        let mut rows = vec![0; words.len()];
        simd::dispatch(
            #[inline(always)]
            || {
                for (position, (row, (word, &home))) in
                    rows.iter_mut().zip(words.iter().zip(&homes)).enumerate()
                {
                    if let Some(&ahead) = homes.get(position + PREFETCH_DISTANCE) {
                        simd::prefetch(lines, ahead as usize);
                    }
                    let (tag, mut at) = (word << row_bits, home as usize);
                    *row = loop {
                        let (line, mut stops) = (&lines[at].0, 0_u8);
                        for (lane, slot) in line.iter().enumerate() {
                            let slot = load(slot);
                            stops |= u8::from((slot & !row_mask == tag) | (slot == 0)) << lane;
                        }
                        match line.get(stops.trailing_zeros() as usize) {
                            None => at = if at + 1 == lines.len() { 0 } else { at + 1 },
                            Some(slot) => {
                                if let Some(slot) = settle(position, tag, slot) {
                                    break ((slot & row_mask) as u32).wrapping_sub(1);
                                }
                            }
                        }
                    };
                }
            },
        );
        rows
    }
}

impl Table<AtomicU64> {
    pub(super) fn new(rows: usize) -> Self {
        // A table that fits the cache can afford to have fewer full lines.
        let lines = rows / if rows < 1 << 14 { 2 } else { 4 } + 1;
        let lines = (0..lines).map(|_| Line::default()).collect();
        Self { lines, row_bits: u64::BITS - tag_bits(rows) }
    }

    /// For each word, the row that holds its tag: its own among `rows`, unless one came before it.
    pub(super) fn insert(&self, words: &[u64], rows: &[u32]) -> Vec<u32> {
        let row_bits = self.row_bits;
        let claim = |position: usize, tag: u64, slot: &AtomicU64| {
            let (own, mut held) = (tag | (u64::from(rows[position]) + 1), slot.load(Relaxed));
            if held == 0 {
                held = slot.compare_exchange(0, own, Relaxed, Relaxed).err().unwrap_or(own);
            }
            ((held ^ tag) >> row_bits == 0).then_some(held)
        };
        self.visit(words, |slot| slot.load(Relaxed), claim)
    }

    pub(super) fn finish(self) -> Table {
        let lines = self.lines.into_iter().map(|line| Line(line.0.map(AtomicU64::into_inner)));
        Table { lines: lines.collect(), row_bits: self.row_bits }
    }
}

impl Table {
    /// For each word, the row that holds its tag, or `ABSENT`.
    pub(super) fn find(&self, words: &[u64]) -> Vec<u32> {
        self.visit(words, |slot| *slot, |_, _, slot| Some(*slot))
    }
}
