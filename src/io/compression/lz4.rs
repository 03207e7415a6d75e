//! Reads `.lz4` files: those of Hadoop, and the standard frames that the `lz4` command writes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use lz4_flex::frame::FrameDecoder;

use super::hadoop::{BlockReader, Chunks};

const FRAME_MAGIC: [u8; 4] = [0x04, 0x22, 0x4D, 0x18];

pub(super) fn open(file: File) -> io::Result<Box<dyn Read + Send>> {
    let mut input = BufReader::new(file);
    Ok(match input.fill_buf()?.starts_with(&FRAME_MAGIC) {
        true => {
            Box::new(Frames { decoder: FrameDecoder::new(WithinFrame(input)), has_ended: false })
        }
        false => Box::new(BlockReader::new(input, Chunks::Lz4)),
    })
}

/// The decoder stops after each frame, though a file may have several.
struct Frames {
    decoder: FrameDecoder<WithinFrame>,
    has_ended: bool,
}

/// The decoder would take the end of the file between two blocks for the end of their frame.
struct WithinFrame(BufReader<File>);

impl Read for Frames {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.has_ended && !buffer.is_empty() {
            match self.decoder.read(buffer)? {
                0 => self.has_ended = self.decoder.get_mut().0.fill_buf()?.is_empty(),
                count => return Ok(count),
            }
        }
        Ok(0)
    }
}

impl Read for WithinFrame {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() => Err(io::Error::other("the file ends within an LZ4 frame")),
            count => Ok(count),
        }
    }
}
