//! Parquet's mix of repeated and bit-packed runs, read forward.

use std::hint::select_unpredictable;
use std::ops::Range;

use arrow_buffer::Buffer;
use bytes::Bytes;
use firesteel_vector::{BooleanBuffer, simd};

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
        let is_full =
            |run: Run| run.end == self.count && matches!(run.content, Content::Repeated(1));
        if self.after(self.run).is_some_and(is_full) {
            return Ok(None);
        }
        let mut words = vec![0; self.count / 64 + 2];
        simd::dispatch(
            #[inline(always)]
            || self.fill(&mut words),
        )
        .ok_or_else(damaged)?;
        let bits = BooleanBuffer::new(Buffer::from_vec(words), 0, self.count);
        Ok(Some(bits).filter(BooleanBuffer::has_false))
    }

    #[inline(always)]
    fn fill(&self, words: &mut [u64]) -> Option<()> {
        let (bytes, mut next) = (&self.bytes[..], 0);
        let mut bitmap = Bitmap { words, length: 0, last: 0 };
        while bitmap.length < self.count {
            // Around scattered nulls the runs are short, and a branch on their kind would miss.
            let header = word_at(bytes, next);
            let (is_packed, size) = (header & 1 == 1, (header as u8 >> 1) as usize);
            let length = select_unpredictable(is_packed, 8 * size, size);
            if length < 64 && next + 8 <= bytes.len() {
                let repeated = (header >> 8 & 1).wrapping_neg();
                bitmap.push(select_unpredictable(is_packed, header >> 8, repeated), length);
                next += 1 + select_unpredictable(is_packed, size, 1);
                continue;
            }
            let run = self.after(Run { end: bitmap.length, next, ..self.run })?;
            for start in (run.start..run.end).step_by(56) {
                let bits = match run.content {
                    Content::Repeated(bit) => u64::from(bit).wrapping_neg(),
                    Content::Packed(at) => word_at(bytes, at + (start - run.start) / 8),
                };
                bitmap.push(bits, (run.end - start).min(56));
            }
            next = run.next;
        }
        bitmap.push(0, 0);
        Some(())
    }
}

struct Bitmap<'a> {
    words: &'a mut [u64],
    length: usize,
    /// The bits since the last whole word.
    last: u64,
}

impl Bitmap<'_> {
    /// Appends the lowest `count` bits, which are fewer than 64.
    #[inline(always)]
    fn push(&mut self, bits: u64, count: usize) {
        let (bits, used) = (bits & ((1 << count) - 1), self.length % 64);
        let word = self.last | bits << used;
        self.words[self.length / 64] = word.to_le();
        self.last = select_unpredictable(used + count < 64, word, bits >> 1 >> (63 - used));
        self.length += count;
    }
}

#[cold]
fn damaged() -> parquet::errors::ParquetError {
    corrupt("a page holds fewer values than its header says")
}
