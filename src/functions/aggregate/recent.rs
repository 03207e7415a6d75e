//! A cache of the values that groups had lately, which spares `collect_set` sorting most repeats.

use firesteel_vector::{Flat, View};

const BITS: u32 = 15;
/// Fewer rows do not repay the cache's allocation.
const LEAST_ROWS: usize = 2048;

/// Each slot has a value's bits and its group.
#[derive(Default)]
pub(super) struct Recent(Vec<(u128, u32)>);

impl Recent {
    /// Tells, for a group and a row of `values`, whether that is certainly a repeat.
    pub fn repeats<'a>(&'a mut self, values: &'a Flat) -> impl FnMut(usize, usize) -> bool + 'a {
        if values.len() >= LEAST_ROWS {
            self.0.resize(1 << BITS, (0, u32::MAX));
        }
        let (integers, strings) = (values.integers(), values.strings().ok());
        move |group, row| {
            let bits = match (&integers, strings) {
                _ if self.0.is_empty() || values.is_null(row) => return false,
                (Some(integers), _) => u128::from(integers[row] as u64),
                (_, Some(strings)) if View::length(strings.views()[row]) <= View::INLINE => {
                    strings.views()[row]
                }
                _ => return false,
            };
            let mix = |word: u64| word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let hash = mix(bits as u64 ^ mix((bits >> 64) as u64 ^ group as u64).rotate_left(32));
            let entry = (bits, group as u32);
            std::mem::replace(&mut self.0[(hash >> (64 - BITS)) as usize], entry) == entry
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
