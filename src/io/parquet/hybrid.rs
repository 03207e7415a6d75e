//! Parquet's mix of repeated and bit-packed runs, with random access.

use std::ops::Range;

use arrow_buffer::BooleanBufferBuilder;
use bytes::Bytes;
use firesteel_vector::BooleanBuffer;

use super::unpack::{extract, unpack};
use super::{Decoded, corrupt};

pub(super) struct Hybrid {
    bytes: Bytes,
    width: usize,
    runs: Vec<Run>,
}

struct Run {
    indices: Range<usize>,
    content: Content,
}

#[derive(Clone, Copy)]
enum Content {
    Repeated(u32),
    /// The offset of the first byte.
    Packed(usize),
}

impl Hybrid {
    /// Finds the runs of the first `count` numbers, without unpacking any.
    pub(super) fn new(bytes: Bytes, width: usize, count: usize) -> Decoded<Self> {
        let damaged = || corrupt("a page holds fewer values than its header says");
        if width > 32 {
            return Err(corrupt("a page has an impossible bit width"));
        }
        let (mut runs, mut offset, mut start) = (Vec::new(), 0, 0);
        while start < count {
            let mut header = 0_u64;
            for shift in (0..35).step_by(7) {
                let byte = *bytes.get(offset).ok_or_else(damaged)?;
                (header, offset) = (header | u64::from(byte & 0x7f) << shift, offset + 1);
                if byte < 0x80 {
                    break;
                }
            }
            let (size, first) = ((header >> 1) as usize, offset);
            let (length, content) = if header & 1 == 1 {
                offset += size * width;
                (size * 8, Content::Packed(first))
            } else {
                offset += width.div_ceil(8);
                let value = bytes.get(first..offset).ok_or_else(damaged)?;
                (size, Content::Repeated(extract(value, width, 0)))
            };
            let end = count.min(start + length);
            if header & 1 == 1 && first + ((end - start) * width).div_ceil(8) > bytes.len() {
                return Err(damaged());
            }
            runs.push(Run { indices: start..end, content });
            start = end;
        }
        Ok(Self { bytes, width, runs })
    }

    fn runs_from(&self, index: usize) -> &[Run] {
        &self.runs[self.runs.partition_point(|run| run.indices.end <= index)..]
    }

    /// Appends the numbers at `indices`.
    pub(super) fn decode(&self, indices: Range<usize>, output: &mut Vec<u32>) {
        output.reserve(indices.len());
        for run in self.runs_from(indices.start) {
            let Range { start, end } = run.indices;
            if start >= indices.end {
                break;
            }
            let within = indices.start.max(start) - start..indices.end.min(end) - start;
            match run.content {
                Content::Repeated(number) => output.resize(output.len() + within.len(), number),
                Content::Packed(at) => unpack(&self.bytes[at..], self.width, within, output),
            }
        }
    }

    /// Appends the numbers at the ascending `indices`, touching no others.
    pub(super) fn pick(&self, indices: impl Iterator<Item = usize>, output: &mut Vec<u32>) {
        let mut indices = indices.peekable();
        let mut runs = self.runs_from(indices.peek().copied().unwrap_or_default());
        let bytes: &[u8] = &self.bytes;
        output.extend(indices.map(|index| {
            while runs[0].indices.end <= index {
                runs = &runs[1..];
            }
            match runs[0].content {
                Content::Repeated(number) => number,
                Content::Packed(at) => {
                    extract(&bytes[at..], self.width, index - runs[0].indices.start)
                }
            }
        }));
    }

    /// One-bit numbers as a bitmap, or `None` if all are set.
    pub(super) fn validity(&self) -> Option<BooleanBuffer> {
        if self.runs.iter().all(|run| matches!(run.content, Content::Repeated(1))) {
            return None;
        }
        let mut bits = BooleanBufferBuilder::new(self.runs.last()?.indices.end);
        for Run { indices, content } in &self.runs {
            match *content {
                Content::Repeated(bit) => bits.append_n(indices.len(), bit == 1),
                Content::Packed(at) => {
                    bits.append_packed_range(0..indices.len(), &self.bytes[at..])
                }
            }
        }
        Some(bits.finish()).filter(BooleanBuffer::has_false)
    }
}
