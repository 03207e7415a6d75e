//! Unpacking numbers of a few bits each, packed from the lowest bit up.

use std::ops::Range;

/// The number at `index`. Bits past the end of `bytes` read as zero.
#[inline(always)]
pub(super) fn extract(bytes: &[u8], width: usize, index: usize) -> u32 {
    let bit = index * width;
    let rest = bytes.get(bit / 8..).unwrap_or_default();
    let word = match rest.first_chunk() {
        Some(word) => u64::from_le_bytes(*word),
        None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    (word >> (bit % 8) & ((1 << width) - 1)) as u32
}

/// Appends the numbers at `indices`. `width` is at most 32.
pub(super) fn unpack(bytes: &[u8], width: usize, indices: Range<usize>, output: &mut Vec<u32>) {
    let mut next = indices.start;
    #[cfg(target_arch = "x86_64")]
    if width <= 25 && is_x86_feature_detected!("avx2") {
        let aligned = next.next_multiple_of(8).min(indices.end);
        output.extend((next..aligned).map(|index| extract(bytes, width, index)));
        let rest = bytes.get(aligned / 8 * width..).unwrap_or_default();
        // SAFETY: the processor has AVX2.
        next =
            aligned + 8 * unsafe { unpack_avx2(rest, width, (indices.end - aligned) / 8, output) };
    }
    output.extend((next..indices.end).map(|index| extract(bytes, width, index)));
}

/// Appends up to `groups` groups of eight numbers of at most 25 bits, and says how many it did.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn unpack_avx2(bytes: &[u8], width: usize, groups: usize, output: &mut Vec<u32>) -> usize {
    use std::arch::x86_64::*;

    // Each half of a register loads 16 bytes, and moves four of them to each of its lanes.
    let upper = width / 2;
    let Some(slack) = bytes.len().checked_sub(upper + 16) else { return 0 };
    let groups = groups.min(slack / width.max(1) + 1);
    let first_bits = _mm256_sub_epi32(
        _mm256_mullo_epi32(
            _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7),
            _mm256_set1_epi32(width as i32),
        ),
        _mm256_set_m128i(_mm_set1_epi32(upper as i32 * 8), _mm_setzero_si128()),
    );
    let shuffle = _mm256_add_epi32(
        _mm256_mullo_epi32(_mm256_srli_epi32::<3>(first_bits), _mm256_set1_epi32(0x0101_0101)),
        _mm256_set1_epi32(0x0302_0100),
    );
    let shifts = _mm256_and_si256(first_bits, _mm256_set1_epi32(7));
    let mask = _mm256_set1_epi32((1 << width) - 1);
    output.reserve(groups * 8);
    // SAFETY: the last group starts at most `slack` bytes in, so both of its loads end within
    // `bytes`. The stores fill exactly the slots that were just reserved.
    unsafe {
        let target = output.as_mut_ptr().add(output.len());
        for group in 0..groups {
            let source = bytes.as_ptr().add(group * width);
            let packed = _mm256_loadu2_m128i(source.add(upper).cast(), source.cast());
            let numbers = _mm256_srlv_epi32(_mm256_shuffle_epi8(packed, shuffle), shifts);
            _mm256_storeu_si256(target.add(group * 8).cast(), _mm256_and_si256(numbers, mask));
        }
        output.set_len(output.len() + groups * 8);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unpacking_agrees_with_reading_bit_by_bit() {
        let mut random = fastrand::Rng::with_seed(2);
        for width in (0..=32).cycle().take(660) {
            let count = random.usize(..200);
            let bytes: Vec<u8> = (0..(count * width).div_ceil(8)).map(|_| random.u8(..)).collect();
            let bit = |at: usize| u32::from(bytes[at / 8] >> (at % 8) & 1);
            let number = |index: usize| (0..width).map(|at| bit(index * width + at) << at).sum();
            let start = random.usize(..=count);
            let mut output = Vec::new();
            unpack(&bytes, width, start..count, &mut output);
            assert_eq!(output, (start..count).map(number).collect::<Vec<u32>>());
        }
    }
}
