//! Snappy decompression, which is the largest cost of most scans of Parquet.

#[cfg(target_arch = "x86_64")]
mod avx512;

use bytes::Bytes;

use super::{Decoded, corrupt};

/// Three bytes of input make at most 64 of output.
const MOST_GROWTH: usize = 22;

pub(super) fn decompress(compressed: &Bytes) -> Decoded<Bytes> {
    let length = snap::raw::decompress_len(compressed).map_err(corrupt)?;
    if length / MOST_GROWTH > compressed.len() {
        return Err(corrupt("a page is shorter than its header says"));
    }
    if let Some(start) = sole_literal(compressed, length) {
        return Ok(compressed.slice(start..));
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(bytes) = avx512::decompress(compressed, length) {
        return Ok(bytes.into());
    }
    snap::raw::Decoder::new().decompress_vec(compressed).map(Bytes::from).map_err(corrupt)
}

/// Where the bytes start, if they did not compress at all, as packed indices seldom do.
fn sole_literal(compressed: &[u8], length: usize) -> Option<usize> {
    let tag = compressed.iter().position(|&byte| byte < 0x80)? + 1;
    let [low, high] = u16::try_from(length.checked_sub(1)?).ok()?.to_le_bytes();
    let rest = compressed[tag..].strip_prefix(&[61 << 2, low, high])?;
    (rest.len() == length).then_some(tag + 3)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Stretches of noise, of numbers, of words and of short patterns.
    fn sample(random: &mut Rng) -> Vec<u8> {
        let mut bytes = Vec::new();
        for _ in 0..random.usize(..6) {
            let (count, start) = (1 << random.usize(..13), random.u64(..) >> random.u32(..64));
            match random.usize(..5) {
                0 => bytes.extend((0..count).map(|_| random.u8(..))),
                1 => bytes.extend((0..count).flat_map(|_| random.u64(..=start).to_le_bytes())),
                2 => bytes.extend((0..count).flat_map(|at| (start / 2 + at).to_le_bytes())),
                3 => {
                    let pattern: Vec<u8> =
                        (0..random.usize(1..70)).map(|_| random.u8(..)).collect();
                    bytes.extend(pattern.iter().cycle().take(count as usize));
                }
                _ => (0..count).for_each(|_| {
                    let end = random.usize(..=bytes.len());
                    bytes.extend_from_within(end.saturating_sub(random.usize(..80))..end);
                    bytes.push(random.u8(..4));
                }),
            }
        }
        bytes
    }

    #[test]
    fn whole_and_damaged_input_decodes_as_in_the_reference_decoder() {
        let mut random = Rng::with_seed(11);
        for _ in 0..200 {
            let original = sample(&mut random);
            let mut packed = snap::raw::Encoder::new().compress_vec(&original).unwrap();
            assert!(decompress(&packed.clone().into()).unwrap() == original);
            #[cfg(target_arch = "x86_64")]
            assert_eq!(
                avx512::decompress(&packed, original.len()).is_some(),
                avx512::is_available()
            );
            for _ in 0..3 {
                let at = random.usize(packed.len().min(5) - 1..packed.len());
                packed[at] = random.u8(..);
                let expected = snap::raw::Decoder::new().decompress_vec(&packed);
                assert!(decompress(&packed.clone().into()).ok() == expected.ok().map(Bytes::from));
            }
        }
    }
}
