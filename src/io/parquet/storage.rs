//! A file as the `parquet` crate reads it: a page at a time, so that skipped pages cost nothing.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use bytes::Bytes;
use parquet::file::reader::{ChunkReader, Length};
use rustix::buffer::spare_capacity;
use rustix::io::{pread, retry_on_intr};

use super::{Decoded, corrupt};

/// Enough for a page header with short statistics.
const HEADER_BYTES: usize = 256;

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
        let count = self.file.read_at(buffer, self.position)?;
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
        let short = || corrupt("the file ends in the middle of its data");
        if start.saturating_add(length as u64) > self.length {
            return Err(short());
        }
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            let position = start + bytes.len() as u64;
            let read = retry_on_intr(|| pread(&self.file, spare_capacity(&mut bytes), position));
            if read.map_err(io::Error::from)? == 0 {
                return Err(short());
            }
        }
        bytes.truncate(length);
        Ok(bytes.into())
    }
}
