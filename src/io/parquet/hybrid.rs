//! Parquet's mix of repeated and bit-packed runs, read forward.

use std::ops::Range;

use arrow_buffer::Buffer;
use bytes::Bytes;
use firesteel_vector::BooleanBuffer;

use super::unpack::{Unpacker, extract, word_at};
use super::{Decoded, corrupt};

/// A run is written in whole groups, whose excess the next run overwrites.
const GROUP: usize = 16;

pub(super) struct Hybrid {
    bytes: Bytes,
    width: usize,
    count: usize,
    run: Run,
}

#[derive(Clone, Copy)]
struct Run {
    /// The indices of its first number, and of the next run's.
    start: usize,
    end: usize,
    content: Content,
    /// The offset of the next run's header.
    next: usize,
}

#[derive(Clone, Copy)]
enum Content {
    Repeated(u32),
    /// The offset of the first byte.
    Packed(usize),
}

impl Hybrid {
    pub(super) fn new(bytes: Bytes, width: usize, count: usize) -> Decoded<Self> {
        if width > 32 {
            return Err(corrupt("a page has an impossible bit width"));
        }
        let run = Run { start: 0, end: 0, content: Content::Repeated(0), next: 0 };
        Ok(Self { bytes, width, count, run })
    }

    /// The run that holds `index`, which is `run` or a later one.
    #[inline(always)]
    fn run_at(&self, mut run: Run, index: usize) -> Decoded<Run> {
        while run.end <= index {
            run = self.after(run).ok_or_else(damaged)?;
        }
        Ok(run)
    }

    #[inline(always)]
    fn after(&self, Run { end: start, next, .. }: Run) -> Option<Run> {
        let (bytes, mut header, mut first) = (&self.bytes[..], 0, next);
        for shift in (0..35).step_by(7) {
            let byte = *bytes.get(first)?;
            (header, first) = (header | usize::from(byte & 0x7f) << shift, first + 1);
            if byte < 0x80 {
                break;
            }
        }
        let (size, left) = (header >> 1, self.count.checked_sub(start + 1)? + 1);
        let (length, needed, next, content) = if header & 1 == 1 {
            // The last run may lack the bytes of the numbers that only pad it.
            let length = left.min(size * 8);
            (length, (length * self.width).div_ceil(8), size * self.width, Content::Packed(first))
        } else {
            let (number, used) = (extract(&bytes[first..], self.width, 0), self.width.div_ceil(8));
            (left.min(size), used, used, Content::Repeated(number))
        };
        let run = Run { start, end: start + length, content, next: first + next };
        (first + needed <= bytes.len()).then_some(run)
    }

    /// Appends the numbers at `indices`, which come after any that were read before.
    pub(super) fn decode(&mut self, indices: Range<usize>, output: &mut Vec<u32>) -> Decoded<()> {
        let (known, unpacker) = (output.len(), Unpacker::new(self.width));
        output.resize(known + indices.len() + GROUP, 0);
        let (mut index, mut run) = (indices.start, self.run);
        while index < indices.end {
            run = self.run_at(run, index)?;
            let (end, slots) =
                (run.end.min(indices.end), &mut output[known + index - indices.start..]);
            match run.content {
                Content::Repeated(number) => {
                    let groups = slots.as_chunks_mut::<GROUP>().0;
                    groups[..(end - index).div_ceil(GROUP)].fill([number; GROUP]);
                }
                Content::Packed(at) => {
                    unpacker.unpack(&self.bytes[at..], index - run.start..end - run.start, slots);
                }
            }
            index = end;
        }
        output.truncate(known + indices.len());
        self.run = run;
        Ok(())
    }

    /// Appends the numbers at the ascending `indices`, touching no others. `None` gives `filler`.
    #[inline(always)]
    pub(super) fn pick(
        &mut self,
        indices: impl ExactSizeIterator<Item = Option<usize>>,
        filler: u32,
        output: &mut Vec<u32>,
    ) -> Decoded<()> {
        let (known, mut run) = (output.len(), self.run);
        output.resize(known + indices.len(), filler);
        for (slot, index) in output[known..].iter_mut().zip(indices) {
            let Some(index) = index else { continue };
            run = self.run_at(run, index)?;
            *slot = match run.content {
                Content::Repeated(number) => number,
                Content::Packed(at) => extract(&self.bytes[at..], self.width, index - run.start),
            };
        }
        self.run = run;
        Ok(())
    }

    /// One-bit numbers as a bitmap, or `None` if all are set.
    pub(super) fn validity(self) -> Decoded<Option<BooleanBuffer>> {
        let (mut words, mut run) = (Vec::<u64>::new(), self.run);
        while run.end < self.count {
            run = self.run_at(run, run.end)?;
            if matches!(run, Run { start: 0, content: Content::Repeated(1), .. })
                && run.end == self.count
            {
                return Ok(None);
            }
            words.resize(self.count / 64 + 2, 0);
            for start in (run.start..run.end).step_by(64) {
                let bits = match run.content {
                    Content::Repeated(bit) => u64::from(bit).wrapping_neg(),
                    Content::Packed(at) => word_at(&self.bytes, at + (start - run.start) / 8),
                };
                let bits = bits & u64::MAX >> 64_usize.saturating_sub(run.end - start);
                let shifted = u128::from(bits) << (start % 64);
                words[start / 64] |= shifted as u64;
                words[start / 64 + 1] = (shifted >> 64) as u64;
            }
        }
        words.iter_mut().for_each(|word| *word = word.to_le());
        let bits = BooleanBuffer::new(Buffer::from_vec(words), 0, self.count);
        Ok(Some(bits).filter(BooleanBuffer::has_false))
    }
}

#[cold]
fn damaged() -> parquet::errors::ParquetError {
    corrupt("a page holds fewer values than its header says")
}
