//! Integer keys that lie close together, as a bitmap with ranks.
//!
//! A key's number is how many keys are smaller. A look-up is one load, without hashing, probing or
//! comparing, and clustered keys are read in order. It takes two bits for each value in the range.

use firesteel_vector::simd;

use super::ABSENT;

pub(crate) struct DenseKeys {
    least: i64,
    /// For 32 values each: which are keys in the low half, and the keys before them in the high
    /// half. The last block is empty, and stands for all values out of range.
    blocks: Vec<u64>,
}

/// The least key and the size of the range, if a bitmap of that range is worth its memory.
pub(super) fn compact_range(keys: &[i64]) -> Option<(i64, usize)> {
    let (least, greatest) = simd::bounds(keys)?;
    let allowed = (keys.len() as u64 * 4096).min(1 << 23).max(keys.len() as u64 * 256).min(1 << 31);
    let span = greatest.abs_diff(least);
    (span < allowed).then(|| (least, span as usize + 1))
}

impl DenseKeys {
    pub(crate) fn new(keys: &[i64]) -> Option<Self> {
        let (least, range) = compact_range(keys)?;
        let mut blocks = vec![0_u64; range.div_ceil(32) + 1];
        for key in keys {
            let offset = key.wrapping_sub(least) as usize;
            blocks[offset / 32] |= 1 << (offset % 32);
        }
        simd::dispatch(
            #[inline(always)]
            || {
                let mut before = 0;
                for block in &mut blocks {
                    (*block, before) =
                        (*block | before << 32, before + u64::from(block.count_ones()));
                }
            },
        );
        Some(Self { least, blocks })
    }

    pub(crate) fn len(&self) -> usize {
        self.blocks.last().map_or(0, |last| (last >> 32) as usize)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.blocks.len() * 8
    }

    pub(crate) fn find(&self, keys: &[i64]) -> Vec<u32> {
        let (least, blocks) = (self.least, &self.blocks[..]);
        let Some(last) = blocks.len().checked_sub(1) else { return vec![ABSENT; keys.len()] };
        simd::map(keys, move |key| {
            let offset = key.wrapping_sub(least) as u64;
            let block = blocks[(offset / 32).min(last as u64) as usize];
            let up_to_key = (block as u32) << (31 - offset % 32);
            let number =
                ((block >> 32) as u32).wrapping_add(up_to_key.count_ones()).wrapping_sub(1);
            number | (!up_to_key as i32 >> 31) as u32
        })
    }
}
