//! A page stores no value for a null. This finds a row's value, and puts values back at their rows.

use firesteel_vector::{BooleanBuffer, simd};

/// Which rows of a page have a value.
pub(super) struct Validity {
    pub bits: BooleanBuffer,
    /// For each 64 rows: their bits, and how many values come before them.
    blocks: Vec<(u64, usize)>,
}

impl Validity {
    pub(super) fn new(bits: BooleanBuffer) -> Self {
        let (mut blocks, mut before) = (Vec::with_capacity(bits.len() / 64 + 1), 0);
        simd::dispatch(
            #[inline(always)]
            || {
                for word in bits.bit_chunks().iter_padded() {
                    blocks.push((word, before));
                    before += word.count_ones() as usize;
                }
            },
        );
        Self { bits, blocks }
    }

    /// How many of the rows before `row`, which may be the page's end, have a value.
    #[inline(always)]
    pub(super) fn values_before(&self, row: usize) -> usize {
        let (word, before) = self.blocks[row / 64];
        before + (word & ((1 << (row % 64)) - 1)).count_ones() as usize
    }

    /// The position of the row's value, if it has one.
    #[inline(always)]
    pub(super) fn value_of(&self, row: usize) -> Option<usize> {
        (self.blocks[row / 64].0 >> (row % 64) & 1 == 1).then(|| self.values_before(row))
    }
}

/// Puts `values` at the valid rows, and `filler` at the others.
pub(super) fn spread<T: Copy>(values: &[T], validity: &BooleanBuffer, filler: T) -> Vec<T> {
    let mut spread = vec![filler; validity.len()];
    for (&row, &value) in simd::set_positions(validity).iter().zip(values) {
        spread[row as usize] = value;
    }
    spread
}

/// As [`spread`], for dictionary indices.
pub(super) fn spread_indices(indices: Vec<u32>, validity: &BooleanBuffer, filler: u32) -> Vec<u32> {
    #[cfg(target_arch = "x86_64")]
    if simd::is_enabled() && is_x86_feature_detected!("avx512f") {
        // SAFETY: the processor has AVX-512, which implies POPCNT.
        return unsafe { spread_avx512(indices, validity, filler) };
    }
    spread(&indices, validity, filler)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,popcnt")]
fn spread_avx512(mut indices: Vec<u32>, validity: &BooleanBuffer, filler: u32) -> Vec<u32> {
    use std::arch::x86_64::*;

    indices.extend([0; 16]);
    let (mut output, mut used) = (Vec::with_capacity(validity.len() + 64), 0);
    for word in validity.bit_chunks().iter_padded() {
        for valid in [0, 16, 32, 48].map(|shift| (word >> shift) as u16) {
            // SAFETY: the load is of a slice of 16 numbers, and both types are 64 plain bytes.
            output.extend_from_slice(&unsafe {
                let next = _mm512_loadu_epi32(indices[used..used + 16].as_ptr().cast());
                let placed =
                    _mm512_mask_expand_epi32(_mm512_set1_epi32(filler as i32), valid, next);
                std::mem::transmute::<__m512i, [u32; 16]>(placed)
            });
            used += valid.count_ones() as usize;
        }
    }
    output.truncate(validity.len());
    output
}
