//! Avro's container file: a header with the schema, then compressed blocks of records.
//!
//! ```text
//! Obj 1 | metadata | sync | count size records | sync | count size records | sync
//! ```
//!
//! `arrow-avro` has one too, but it reads a file that is cut short as whole, cannot start in the
//! middle, and writes a schema of its own making.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

const MAGIC: &[u8; 4] = b"Obj\x01";
const SYNC_BYTES: usize = 16;
const LARGEST_BLOCK: usize = 1 << 30;

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    None,
    Deflate,
    Snappy,
    Bzip2,
    Xz,
    Zstandard,
}

pub(crate) struct Header {
    pub schema: Vec<u8>,
    pub compression: Compression,
    pub sync: [u8; SYNC_BYTES],
}

/// The blocks whose preceding sync marker starts in a range of a file.
pub(super) struct Blocks<'a> {
    header: &'a Header,
    file: BufReader<File>,
    /// Blocks start before this.
    end: u64,
}

fn damaged(reason: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason.into())
}

fn read_bytes(from: &mut impl Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(4 << 20) as usize);
    match from.take(length).read_to_end(&mut bytes)? as u64 == length {
        true => Ok(bytes),
        false => Err(damaged("The Avro file is cut short.")),
    }
}

fn read_long(from: &mut impl Read) -> io::Result<i64> {
    let mut zigzag = 0_u64;
    for shift in (0..64).step_by(7) {
        let byte = read_bytes(from, 1)?[0];
        zigzag |= u64::from(byte & 127) << shift;
        if byte < 128 {
            return Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64));
        }
    }
    Err(damaged("A number in the Avro file does not end."))
}

fn read_sized(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let length = read_long(from)?;
    read_bytes(from, length as u64)
}

fn write_length(length: usize, out: &mut Vec<u8>) {
    let mut zigzag = length << 1;
    while zigzag >= 128 {
        out.push(zigzag as u8 | 128);
        zigzag >>= 7;
    }
    out.push(zigzag as u8);
}

impl Compression {
    const ALL: [Self; 6] =
        [Self::None, Self::Deflate, Self::Snappy, Self::Bzip2, Self::Xz, Self::Zstandard];

    pub fn named(name: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name().as_bytes() == name)
    }

    pub fn name(self) -> &'static str {
        ["null", "deflate", "snappy", "bzip2", "xz", "zstandard"][self as usize]
    }

    fn compress(self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        use {bzip2::read::BzEncoder, flate2::read::DeflateEncoder, liblzma::read::XzEncoder};
        match self {
            Self::None => Ok(bytes.into()),
            Self::Deflate => drained(DeflateEncoder::new(bytes, Default::default())),
            Self::Bzip2 => drained(BzEncoder::new(bytes, bzip2::Compression::best())),
            Self::Xz => drained(XzEncoder::new(bytes, 6)),
            Self::Zstandard => zstd::bulk::compress(bytes, 0),
            Self::Snappy => {
                let mut packed = snap::raw::Encoder::new().compress_vec(bytes)?;
                packed.extend(crc32fast::hash(bytes).to_be_bytes());
                Ok(packed)
            }
        }
    }

    pub(super) fn decompress(self, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
        match self {
            Self::None => Ok(bytes),
            Self::Deflate => drained(flate2::bufread::DeflateDecoder::new(&bytes[..])),
            Self::Bzip2 => drained(bzip2::bufread::BzDecoder::new(&bytes[..])),
            Self::Xz => drained(liblzma::bufread::XzDecoder::new(&bytes[..])),
            Self::Zstandard => drained(zstd::Decoder::with_buffer(&bytes[..])?),
            Self::Snappy => {
                let (packed, checksum) = bytes.split_at(bytes.len().saturating_sub(4));
                check_size(snap::raw::decompress_len(packed)?)?;
                let plain = snap::raw::Decoder::new().decompress_vec(packed)?;
                let is_intact = crc32fast::hash(&plain).to_be_bytes() == checksum;
                is_intact.then_some(plain).ok_or_else(|| damaged("A block fails its checksum."))
            }
        }
    }
}

fn check_size(bytes: usize) -> io::Result<()> {
    (bytes <= LARGEST_BLOCK)
        .then_some(())
        .ok_or_else(|| damaged("A block is larger than the limit of 1 GB."))
}

fn drained(from: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    check_size(from.take(LARGEST_BLOCK as u64 + 1).read_to_end(&mut bytes)?).map(|()| bytes)
}

impl Header {
    pub(super) fn read(path: &Path) -> io::Result<Self> {
        let file = &mut BufReader::new(File::open(path)?);
        if !read_bytes(file, 4).is_ok_and(|magic| magic == MAGIC) {
            return Err(damaged("Not an Avro data file."));
        }
        let mut header = Self { schema: Vec::new(), compression: Compression::None, sync: [0; _] };
        while let count @ (..=-1 | 1..) = read_long(file)? {
            if count < 0 {
                // The size of the entries, for a reader that skips them.
                read_long(file)?;
            }
            for _ in 0..count.unsigned_abs() {
                match (&read_sized(file)?[..], read_sized(file)?) {
                    (b"avro.schema", schema) => header.schema = schema,
                    (b"avro.codec", name) => {
                        let unknown = || damaged(format!("Unknown codec {}.", name.escape_ascii()));
                        header.compression = Compression::named(&name).ok_or_else(unknown)?;
                    }
                    _ => {}
                }
            }
        }
        header.sync.copy_from_slice(&read_bytes(file, SYNC_BYTES as u64)?);
        Ok(header)
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        // The version tells Spark that dates are of the proleptic Gregorian calendar.
        let entries: [[&[u8]; 2]; 3] = [
            [b"avro.schema", &self.schema],
            [b"avro.codec", self.compression.name().as_bytes()],
            [b"org.apache.spark.version", b"4.3.0"],
        ];
        let mut bytes = MAGIC.to_vec();
        write_length(entries.len(), &mut bytes);
        for text in entries.as_flattened() {
            write_length(text.len(), &mut bytes);
            bytes.extend_from_slice(text);
        }
        [&bytes[..], &[0], &self.sync].iter().try_for_each(|part| out.write_all(part))
    }

    pub fn write_block(
        &self,
        count: usize,
        records: &[u8],
        out: &mut impl Write,
    ) -> io::Result<()> {
        let (packed, mut lengths) = (self.compression.compress(records)?, Vec::new());
        write_length(count, &mut lengths);
        write_length(packed.len(), &mut lengths);
        [&lengths[..], &packed, &self.sync].iter().try_for_each(|part| out.write_all(part))
    }

    pub(super) fn blocks(&self, path: &Path, range: &Range<u64>) -> io::Result<Blocks<'_>> {
        let mut file = BufReader::new(File::open(path)?);
        let end = file.get_ref().metadata()?.len().min(range.end + SYNC_BYTES as u64);
        file.seek(SeekFrom::Start(range.start))?;
        let (mut seen, mut searched) = (Vec::new(), 0);
        let first = loop {
            let wanted = end.saturating_sub(range.start + seen.len() as u64).min(64 << 10);
            seen.extend(read_bytes(&mut file, wanted)?);
            match memchr::memmem::find(&seen[searched..], &self.sync) {
                Some(at) => break range.start + (searched + at + SYNC_BYTES) as u64,
                None if wanted == 0 => break end,
                None => searched = seen.len().saturating_sub(SYNC_BYTES),
            }
        };
        file.seek(SeekFrom::Start(first))?;
        Ok(Blocks { header: self, file, end })
    }
}

impl Blocks<'_> {
    /// How many records the next block has, and its bytes as they are stored.
    pub fn next(&mut self) -> io::Result<Option<(usize, Vec<u8>)>> {
        if self.file.stream_position()? >= self.end {
            return Ok(None);
        }
        let (count, bytes) = (read_long(&mut self.file)?, read_sized(&mut self.file)?);
        let is_whole = read_bytes(&mut self.file, SYNC_BYTES as u64)? == self.header.sync;
        let count = u32::try_from(count).ok().filter(|_| is_whole);
        Ok(Some((
            count.ok_or_else(|| damaged("A block of the Avro file is damaged."))? as usize,
            bytes,
        )))
    }
}
