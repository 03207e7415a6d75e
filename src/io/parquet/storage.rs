//! A file as the `parquet` crate reads it: a page at a time, so that skipped pages cost nothing.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

use bytes::Bytes;
use parquet::file::reader::{ChunkReader, Length};

use super::{Decoded, corrupt};

/// Enough for a page header with short statistics.
const HEADER_BYTES: usize = 256;

/// Clones share a file position, so they belong to one thread.
#[derive(Clone)]
pub(super) struct Storage {
    file: Arc<File>,
    length: u64,
}

pub(super) struct Cursor {
    file: Arc<File>,
    position: u64,
}

impl Storage {
    pub(super) fn new(file: File, length: u64) -> Self {
        Self { file: Arc::new(file), length }
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.position))?;
        let count = self.file.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Length for Storage {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for Storage {
    type T = BufReader<Cursor>;

    fn get_read(&self, position: u64) -> Decoded<Self::T> {
        Ok(BufReader::with_capacity(HEADER_BYTES, Cursor { file: self.file.clone(), position }))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Decoded<Bytes> {
        let mut file = &*self.file;
        let mut bytes = Vec::with_capacity(length.min(self.length as usize));
        file.seek(SeekFrom::Start(start))?;
        file.take(length as u64).read_to_end(&mut bytes)?;
        if bytes.len() < length {
            return Err(corrupt("the file ends in the middle of its data"));
        }
        Ok(bytes.into())
    }
}
