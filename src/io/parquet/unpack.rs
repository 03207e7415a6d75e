//! Unpacking numbers of a few bits each, packed from the lowest bit up.

use std::ops::Range;

/// The eight bytes from `offset`. Those past the end of `bytes` read as zero.
#[inline(always)]
pub(super) fn word_at(bytes: &[u8], offset: usize) -> u64 {
    let rest = bytes.get(offset..).unwrap_or_default();
    match rest.first_chunk() {
        Some(word) => u64::from_le_bytes(*word),
        None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// The number at `index`.
#[inline(always)]
pub(super) fn extract(bytes: &[u8], width: usize, index: usize) -> u32 {
    let bit = index * width;
    (word_at(bytes, bit / 8) >> (bit % 8) & ((1 << width) - 1)) as u32
}

/// For numbers of one width, which is at most 32.
pub(super) struct Unpacker {
    width: usize,
    /// If AVX2 serves: for each of eight lanes, the bytes that it takes and the bits to drop.
    #[cfg(target_arch = "x86_64")]
    lanes: Option<[[u32; 8]; 2]>,
}

impl Unpacker {
    pub(super) fn new(width: usize) -> Self {
        Self {
            width,
            #[cfg(target_arch = "x86_64")]
            lanes: (width <= 25
                && firesteel_vector::simd::is_enabled()
                && is_x86_feature_detected!("avx2"))
            .then(|| {
                // Each half of a register loads 16 bytes of its own.
                let first_bit = |lane: usize| (lane * width - lane / 4 * (width / 2) * 8) as u32;
                let shuffle =
                    std::array::from_fn(|lane| first_bit(lane) / 8 * 0x0101_0101 + 0x0302_0100);
                [shuffle, std::array::from_fn(|lane| first_bit(lane) % 8)]
            }),
        }
    }

    /// Writes the numbers at `indices` to the first `slots`, and anything to the seven after them.
    #[inline(always)]
    pub(super) fn unpack(&self, bytes: &[u8], indices: Range<usize>, slots: &mut [u32]) {
        let (width, mut next) = (self.width, indices.start);
        let one_by_one = |span: Range<usize>, slots: &mut [u32]| {
            span.for_each(|index| slots[index - indices.start] = extract(bytes, width, index));
        };
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = &self.lanes {
            let aligned = next.next_multiple_of(8).min(indices.end);
            one_by_one(next..aligned, slots);
            let rest = bytes.get(aligned / 8 * width..).unwrap_or_default();
            let groups = slots[aligned - next..].as_chunks_mut().0;
            let groups = &mut groups[..(indices.end - aligned).div_ceil(8)];
            // SAFETY: there are lanes only if the processor has AVX2.
            next = aligned + 8 * unsafe { unpack_avx2(rest, width, lanes, groups) };
        }
        one_by_one(next..indices.end, slots);
    }
}

/// Fills the groups that do not lie too near the end of `bytes`, and says how many those are.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn unpack_avx2(
    bytes: &[u8],
    width: usize,
    lanes: &[[u32; 8]; 2],
    groups: &mut [[u32; 8]],
) -> usize {
    use std::arch::x86_64::*;

    let upper = width / 2;
    let Some(slack) = bytes.len().checked_sub(upper + 16) else { return 0 };
    let count = if groups.len() * width <= slack { groups.len() } else { slack / width };
    let mask = _mm256_set1_epi32((1 << width) - 1);
    // SAFETY: each group starts at most `slack` bytes in, so both of its loads end within `bytes`.
    // The other loads and the stores are of whole arrays.
    unsafe {
        let [shuffle, shifts] = std::mem::transmute::<[[u32; 8]; 2], [__m256i; 2]>(*lanes);
        for (at, group) in groups[..count].iter_mut().enumerate() {
            let source = bytes.as_ptr().add(at * width);
            let packed = _mm256_loadu2_m128i(source.add(upper).cast(), source.cast());
            let numbers = _mm256_srlv_epi32(_mm256_shuffle_epi8(packed, shuffle), shifts);
            _mm256_storeu_si256(group.as_mut_ptr().cast(), _mm256_and_si256(numbers, mask));
        }
    }
    count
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
            let mut output = vec![0; count - start + 7];
            Unpacker::new(width).unpack(&bytes, start..count, &mut output);
            output.truncate(count - start);
            assert_eq!(output, (start..count).map(number).collect::<Vec<u32>>());
        }
    }
}
