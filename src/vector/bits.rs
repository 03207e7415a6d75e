//! Gathering bits: a dictionary's answers to a predicate, or the validity of chosen rows.

use arrow_buffer::BooleanBuffer;

use crate::simd;

/// The bits at `rows`, each of which must exist.
pub fn take_bits(bits: &BooleanBuffer, rows: &[u32]) -> BooleanBuffer {
    #[cfg(target_arch = "x86_64")]
    if bits.len() <= 4096 && simd::is_enabled() && is_x86_feature_detected!("avx512f") {
        // SAFETY: the processor has the feature.
        return unsafe { from_registers(bits, rows) };
    }
    let (bytes, first) = (&bits.values()[bits.offset() / 8..], bits.offset() as u32 % 8);
    // Fetching is scalar, and apart from it the shifts vectorise.
    let held: Vec<u8> =
        rows.iter().map(|&row| bytes[(first as usize + row as usize) / 8]).collect();
    simd::mask_pairs(&held, rows, move |byte, row| {
        u32::from(byte) >> (first.wrapping_add(row) % 8) & 1 != 0
    })
}

/// For at most 4,096 bits, which eight registers hold.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f")]
fn from_registers(bits: &BooleanBuffer, rows: &[u32]) -> BooleanBuffer {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    let mut words = [0_u64; 64];
    words.iter_mut().zip(bits.bit_chunks().iter_padded()).for_each(|(slot, word)| *slot = word);
    // SAFETY: both types are 512 plain bytes.
    let table = unsafe { transmute::<[u64; 64], [[__m512i; 2]; 4]>(words) };
    let test = |rows: &[u32; 16]| {
        // SAFETY: both types are 64 plain bytes.
        let rows = unsafe { transmute::<[u32; 16], __m512i>(*rows) };
        let has = |values, bit| _mm512_test_epi32_mask(values, _mm512_set1_epi32(bit));
        let word = _mm512_srli_epi32::<5>(rows);
        let quarter = |at: usize| _mm512_permutex2var_epi32(table[at][0], word, table[at][1]);
        let half = |at| _mm512_mask_mov_epi32(quarter(at), has(rows, 1024), quarter(at + 1));
        has(_mm512_rorv_epi32(_mm512_mask_mov_epi32(half(0), has(rows, 2048), half(2)), rows), 1)
    };
    let ((whole, rest), mut last) = (rows.as_chunks(), [0; 16]);
    last[..rest.len()].copy_from_slice(rest);
    let mut masks = vec![0_u16; whole.len() + 1];
    for (mask, rows) in masks.iter_mut().zip(whole) {
        *mask = test(rows);
    }
    masks[whole.len()] = test(&last);
    BooleanBuffer::new(masks.into(), 0, rows.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taken_bits_are_those_at_the_rows() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let (length, skipped) = (random.usize(1..6000), random.usize(..70));
            let bits = BooleanBuffer::collect_bool(skipped + length, |_| random.bool());
            let bits = bits.slice(skipped, length);
            let rows: Vec<_> = (0..random.u8(..)).map(|_| random.u32(..length as u32)).collect();
            let expected: BooleanBuffer =
                rows.iter().map(|&row| bits.value(row as usize)).collect();
            assert_eq!(take_bits(&bits, &rows), expected);
        }
    }
}
