//! Strings end to end, as Arrow's offsets and whole-column loops need them.

use std::ops::Range;
use std::sync::Arc;

use arrow_buffer::Buffer;

use crate::{Strings, View};

/// A value of up to this length is copied at this length, which needs no call.
const PADDING: usize = 32;

impl View {
    /// The view of `range` of the block numbered `block`, with no branch on its length.
    #[inline(always)]
    pub fn within(bytes: &[u8], range: Range<usize>, block: u32) -> u128 {
        let (length, offset) = (range.len(), range.start as u32);
        let Some(head) = bytes[range.start..].first_chunk() else {
            return Self::of(&bytes[range], block, offset);
        };
        let head = u128::from_le_bytes(*head);
        let inline = head & ((1 << (8 * length.min(Self::INLINE))) - 1);
        let outside = u128::from(head as u32) | u128::from(block) << 32 | u128::from(offset) << 64;
        std::hint::select_unpredictable(length <= Self::INLINE, inline, outside) << 32
            | length as u128
    }
}

impl Strings {
    /// The values of these `lengths` that follow each other in `bytes`, which has under 4 GiB.
    #[inline]
    pub fn unpacked(bytes: Vec<u8>, lengths: impl Iterator<Item = usize>) -> Self {
        let (mut end, mut longest) = (0, 0);
        let views = Vec::from_iter(lengths.map(|length| {
            (end, longest) = (end + length, longest.max(length));
            View::within(&bytes, end - length..end, 0)
        }));
        let block = (longest > View::INLINE).then(|| {
            let mut block = Buffer::from_vec(bytes);
            if block.capacity() > block.len() + block.len() / 2 {
                block.shrink_to_fit();
            }
            block
        });
        Self::new(views.into(), Arc::from_iter(block))
    }

    #[inline]
    pub fn lengths(&self) -> impl ExactSizeIterator<Item = usize> {
        self.views().iter().map(|view| View::length(*view))
    }

    /// The bytes of every value, end to end.
    pub fn packed(&self) -> Vec<u8> {
        let (size, blocks) = (self.lengths().sum::<usize>(), &**self.blocks());
        let mut bytes = Vec::<u8>::with_capacity(size + PADDING);
        let (room, mut end) = (bytes.spare_capacity_mut(), 0);
        for &view in self.views() {
            let length = View::length(view);
            if length <= View::INLINE {
                room[end..end + 16].write_copy_of_slice(&(view >> 32).to_le_bytes());
            } else {
                let rest = &blocks[(view >> 64) as u32 as usize][(view >> 96) as usize..];
                match rest.first_chunk::<PADDING>().filter(|_| length <= PADDING) {
                    Some(padded) => room[end..end + PADDING].write_copy_of_slice(padded),
                    None => room[end..end + length].write_copy_of_slice(&rest[..length]),
                };
            }
            end += length;
        }
        // SAFETY: each value wrote at least its length of bytes, from where the last one ended.
        unsafe { bytes.set_len(end) };
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_and_narrowing_keep_every_value() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let (rows, longest) = (random.usize(..40), random.usize(..70));
            let value = |_| Vec::from_iter((0..random.usize(..=longest)).map(|_| random.u8(..)));
            let values = Vec::from_iter((0..rows).map(value));
            let strings = Strings::from_iter(&values);
            assert_eq!(strings.packed(), values.concat());
            let again = Strings::unpacked(strings.packed(), strings.lengths());
            assert!(again.iter().eq(&values));
            for (row, value) in values.iter().enumerate() {
                let end = random.usize(..=value.len());
                let range = random.usize(..=end)..end;
                let (view, part) = (again.narrow(row, range.clone()), &value[range]);
                assert_eq!(View::bytes(&view, again.blocks()), part);
                assert!(part.len() > View::INLINE || view == View::of(part, 0, 0));
            }
        }
    }
}
