//! Strings and binaries as Arrow's 16-byte views.

use std::sync::{Arc, LazyLock};

use arrow_array::ArrayRef;
use arrow_buffer::{Buffer, ScalarBuffer};

use crate::simd;

/// A length and up to 12 bytes padded with zeros, or a length, a prefix, a block and an offset.
pub struct View;

impl View {
    /// The longest value that a view holds by itself.
    pub const INLINE: usize = 12;

    /// The view of `bytes`, which a long value expects to find at `offset` of `block`.
    #[inline(always)]
    pub fn of(bytes: &[u8], block: u32, offset: u32) -> u128 {
        let length = bytes.len();
        let word = |at: usize| {
            bytes[at..].first_chunk().map_or(0, |word| u128::from(u32::from_le_bytes(*word)))
        };
        // Overlapping loads, since a copy of varying length would be a call.
        let body = match length {
            0 => 0,
            1..4 => [0, length / 2, length - 1]
                .iter()
                .fold(0, |body, &at| body | u128::from(bytes[at]) << (8 * at)),
            4..=Self::INLINE => {
                let middle = (length - 4).min(4);
                word(0) | word(middle) << (8 * middle) | word(length - 4) << (8 * (length - 4))
            }
            _ => word(0) | u128::from(block) << 32 | u128::from(offset) << 64,
        };
        body << 32 | length as u128
    }

    #[inline(always)]
    pub fn length(view: u128) -> usize {
        view as u32 as usize
    }

    #[inline(always)]
    pub fn bytes<'a>(view: &'a u128, blocks: &'a [impl AsRef<[u8]>]) -> &'a [u8] {
        let length = Self::length(*view);
        if length <= Self::INLINE {
            &bytemuck::bytes_of(view)[4..4 + length]
        } else {
            &blocks[(view >> 64) as u32 as usize].as_ref()[(view >> 96) as usize..][..length]
        }
    }
}

/// Every view is sound, null rows' too. Text is not known to be valid UTF-8, as in Spark.
#[derive(Clone, Debug)]
pub struct Strings {
    views: ScalarBuffer<u128>,
    blocks: Arc<[Buffer]>,
    /// The Arrow array with offsets that these views were made from, to hand back without a copy.
    pub(crate) source: Option<ArrayRef>,
}

impl Strings {
    pub fn new(views: ScalarBuffer<u128>, blocks: Arc<[Buffer]>) -> Self {
        Self { views, blocks, source: None }
    }

    #[inline]
    pub fn views(&self) -> &ScalarBuffer<u128> {
        &self.views
    }

    #[inline]
    pub fn blocks(&self) -> &Arc<[Buffer]> {
        &self.blocks
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> &[u8] {
        View::bytes(&self.views[row], &self.blocks)
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.views.iter().map(|view| View::bytes(view, &self.blocks))
    }

    /// The view of `row` narrowed to `range` of its bytes, which points into the same blocks.
    #[inline(always)]
    pub fn narrow(&self, row: usize, range: std::ops::Range<usize>) -> u128 {
        let view = self.views[row];
        if View::length(view) <= View::INLINE {
            let kept = view >> (32 + 8 * range.start).min(127) & ((1 << (8 * range.len())) - 1);
            return kept << 32 | range.len() as u128;
        }
        let (block, start) = ((view >> 64) as u32, (view >> 96) as usize);
        View::within(&self.blocks[block as usize], start + range.start..start + range.end, block)
    }

    /// The rows of `parts`, one after the other, pointing into their blocks.
    pub fn chain(parts: &[Self]) -> Self {
        let (mut views, mut blocks) = (Vec::new(), Vec::new());
        for part in parts {
            let shift = (blocks.len() as u128) << 64;
            let moved = |&view: &u128| view + u128::from(View::length(view) > View::INLINE) * shift;
            views.extend(part.views.iter().map(moved));
            blocks.extend_from_slice(&part.blocks);
        }
        Self::new(views.into(), blocks.into())
    }

    /// The same values in blocks that hold nothing else.
    pub fn compact(&self) -> Self {
        let mut builder = StringsBuilder::default();
        builder.append(self);
        builder.finish()
    }

    pub fn take(&self, rows: &[u32]) -> Self {
        Self::new(simd::gather(&self.views, rows).into(), self.blocks.clone())
    }

    pub fn slice(&self, offset: usize, length: usize) -> Self {
        let source = self.source.as_ref().map(|array| array.slice(offset, length));
        Self { views: self.views.slice(offset, length), blocks: self.blocks.clone(), source }
    }
}

/// Copies values into blocks of its own, so that it keeps no larger buffer alive.
#[derive(Debug, Default)]
pub struct StringsBuilder {
    pub(crate) views: Vec<u128>,
    pub(crate) blocks: Vec<Vec<u8>>,
}

impl StringsBuilder {
    const FIRST_BLOCK: usize = 256;
    const LARGEST_BLOCK: usize = 4 << 20;

    pub fn with_capacity(rows: usize) -> Self {
        Self { views: Vec::with_capacity(rows), blocks: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) {
        let view = self.store(bytes);
        self.views.push(view);
    }

    pub fn append(&mut self, strings: &Strings) {
        let start = self.views.len();
        self.views.extend_from_slice(&strings.views);
        self.adopt(start, &strings.blocks);
    }

    /// Copies the long values of the views from `start` on, which still point into `blocks`.
    pub(crate) fn adopt(&mut self, start: usize, blocks: &[Buffer]) {
        if blocks.is_empty() {
            return;
        }
        for row in start..self.views.len() {
            let view = self.views[row];
            if View::length(view) > View::INLINE {
                self.views[row] = self.store(View::bytes(&view, blocks));
            }
        }
    }

    #[inline]
    fn store(&mut self, bytes: &[u8]) -> u128 {
        if bytes.len() <= View::INLINE {
            return View::of(bytes, 0, 0);
        }
        if self.blocks.last().is_none_or(|block| block.capacity() - block.len() < bytes.len()) {
            let doubled = self.blocks.last().map_or(Self::FIRST_BLOCK, |last| last.capacity() * 4);
            self.blocks.push(Vec::with_capacity(doubled.min(Self::LARGEST_BLOCK).max(bytes.len())));
        }
        let last = self.blocks.len() - 1;
        let view = View::of(bytes, last as u32, self.blocks[last].len() as u32);
        self.blocks[last].extend_from_slice(bytes);
        view
    }

    pub fn bytes(&self) -> usize {
        self.views.capacity() * 16 + self.blocks.iter().map(Vec::capacity).sum::<usize>()
    }

    pub fn finish(mut self) -> Strings {
        static NO_BLOCKS: LazyLock<Arc<[Buffer]>> = LazyLock::new(|| Arc::new([]));
        let Some(last) = self.blocks.last_mut() else {
            return Strings::new(self.views.into(), NO_BLOCKS.clone());
        };
        last.shrink_to_fit();
        Strings::new(self.views.into(), self.blocks.into_iter().map(Buffer::from_vec).collect())
    }
}

impl<B: AsRef<[u8]>> FromIterator<B> for Strings {
    fn from_iter<I: IntoIterator<Item = B>>(values: I) -> Self {
        let values = values.into_iter();
        let mut builder = StringsBuilder::with_capacity(values.size_hint().0);
        values.for_each(|value| builder.push(value.as_ref()));
        builder.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn views_are_laid_out_as_arrow_lays_them_out() {
        let text = b"abcdefghijklmnopqrst";
        for length in 0..text.len() {
            let expected = arrow_array::builder::make_view(&text[..length], 3, 70);
            assert_eq!(View::of(&text[..length], 3, 70), expected);
        }
    }
}
