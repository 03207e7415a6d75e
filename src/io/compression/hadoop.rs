//! Hadoop's framing of LZ4 and Snappy, which is neither format's own.
//!
//! A file is a run of blocks. Each is its plain length, then compressed chunks that add up to that,
//! each after its own length. Lengths are 32 bits, big-endian.

use std::io::{self, BufRead, ErrorKind, Read, Write};

/// Well within the 256 KB that Hadoop's reader takes by default, also when it does not compress.
const BLOCK_BYTES: usize = 128 << 10;
/// Neither format expands a chunk more than this.
const GREATEST_RATIO: usize = 255;

#[derive(Clone, Copy)]
pub(crate) enum Chunks {
    Lz4,
    Snappy,
}

pub(crate) struct BlockWriter<W> {
    pub out: W,
    chunks: Chunks,
    waiting: Vec<u8>,
}

impl<W: Write> BlockWriter<W> {
    pub fn new(out: W, chunks: Chunks) -> Self {
        Self { out, chunks, waiting: Vec::new() }
    }

    pub fn write_all(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let (taken, rest) = bytes.split_at(bytes.len().min(BLOCK_BYTES - self.waiting.len()));
            self.waiting.extend_from_slice(taken);
            if self.waiting.len() == BLOCK_BYTES {
                self.write_block()?;
            }
            bytes = rest;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        if !self.waiting.is_empty() {
            self.write_block()?;
        }
        Ok(self.out)
    }

    fn write_block(&mut self) -> io::Result<()> {
        let chunk = match self.chunks {
            Chunks::Lz4 => lz4_flex::block::compress(&self.waiting),
            Chunks::Snappy => snap::raw::Encoder::new().compress_vec(&self.waiting)?,
        };
        for length in [self.waiting.len(), chunk.len()] {
            self.out.write_all(&(length as u32).to_be_bytes())?;
        }
        self.waiting.clear();
        self.out.write_all(&chunk)
    }
}

pub(super) struct BlockReader<R> {
    input: R,
    chunks: Chunks,
    /// How many plain bytes the current block has yet to give.
    remaining: usize,
    plain: io::Cursor<Vec<u8>>,
}

impl<R: BufRead> BlockReader<R> {
    pub fn new(input: R, chunks: Chunks) -> Self {
        Self { input, chunks, remaining: 0, plain: io::Cursor::default() }
    }

    fn length(&mut self) -> io::Result<usize> {
        let mut length = [0; 4];
        self.input.read_exact(&mut length).map(|()| u32::from_be_bytes(length) as usize)
    }

    fn read_chunk(&mut self) -> io::Result<()> {
        let (length, mut chunk) = (self.length()?, Vec::new());
        if self.input.by_ref().take(length as u64).read_to_end(&mut chunk)? < length {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let mut plain = vec![0; self.remaining.min(length * GREATEST_RATIO)];
        let count = match self.chunks {
            Chunks::Lz4 => {
                lz4_flex::block::decompress_into(&chunk, &mut plain).map_err(io::Error::other)?
            }
            Chunks::Snappy => snap::raw::Decoder::new().decompress(&chunk, &mut plain)?,
        };
        plain.truncate(count);
        (self.plain, self.remaining) = (io::Cursor::new(plain), self.remaining - count);
        Ok(())
    }
}

impl<R: BufRead> Read for BlockReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.plain.fill_buf()?.is_empty() {
            match self.remaining {
                0 if self.input.fill_buf()?.is_empty() => return Ok(0),
                0 => self.remaining = self.length()?,
                _ => self.read_chunk()?,
            }
        }
        self.plain.read(buffer)
    }
}
