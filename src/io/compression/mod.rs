//! The codecs of whole files, which Spark knows by a file's extension.

mod bzip2;
mod hadoop;
mod lz4;

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use ::bzip2::write::BzEncoder;
use firesteel_types::Result;
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use flate2::write::{GzEncoder, ZlibEncoder};
use hadoop::{BlockReader, BlockWriter, Chunks};

use crate::conditions::{unknown_codec, unreadable};

const EXTENSIONS: [&str; 8] = ["gz", "gzip", "bz2", "deflate", "lz4", "snappy", "zst", "zstd"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Plain,
    Bzip2,
    Deflate,
    Gzip,
    Lz4,
    Snappy,
    Zstd,
}

impl Codec {
    /// The codec of a short name, or of the name of Hadoop's class for it.
    pub fn named(name: &str) -> Result<Self> {
        let lower = name.to_lowercase();
        let class = lower.strip_prefix("org.apache.hadoop.io.compress.");
        match class.and_then(|class| class.strip_suffix("codec")).unwrap_or(&lower) {
            "none" | "uncompressed" => Ok(Self::Plain),
            "bzip2" => Ok(Self::Bzip2),
            "deflate" | "default" => Ok(Self::Deflate),
            "gzip" => Ok(Self::Gzip),
            "zstd" | "zstandard" => Ok(Self::Zstd),
            "lz4" => Ok(Self::Lz4),
            "snappy" => Ok(Self::Snappy),
            _ => Err(unknown_codec(
                name,
                "none, uncompressed, bzip2, deflate, gzip, lz4, snappy, zstd",
            )),
        }
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Bzip2 => ".bz2",
            Self::Deflate => ".deflate",
            Self::Gzip => ".gz",
            Self::Lz4 => ".lz4",
            Self::Snappy => ".snappy",
            Self::Zstd => ".zst",
        }
    }

    pub(crate) fn compressor<W: Write>(self, out: W) -> io::Result<Compressor<W>> {
        Ok(match self {
            Self::Plain => Compressor::Plain(out),
            Self::Bzip2 => Compressor::Bzip2(BzEncoder::new(out, ::bzip2::Compression::best())),
            Self::Deflate => Compressor::Deflate(ZlibEncoder::new(out, Default::default())),
            Self::Gzip => Compressor::Gzip(GzEncoder::new(out, Default::default())),
            Self::Lz4 => Compressor::Blocks(BlockWriter::new(out, Chunks::Lz4)),
            Self::Snappy => Compressor::Blocks(BlockWriter::new(out, Chunks::Snappy)),
            Self::Zstd => Compressor::Zstd(zstd::Encoder::new(out, 0)?),
        })
    }
}

pub(crate) enum Compressor<W: Write> {
    Plain(W),
    Blocks(BlockWriter<W>),
    Bzip2(BzEncoder<W>),
    Deflate(ZlibEncoder<W>),
    Gzip(GzEncoder<W>),
    Zstd(zstd::Encoder<'static, W>),
}

impl<W: Write> Compressor<W> {
    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Plain(out) => out.write_all(bytes),
            Self::Blocks(out) => out.write_all(bytes),
            Self::Bzip2(out) => out.write_all(bytes),
            Self::Deflate(out) => out.write_all(bytes),
            Self::Gzip(out) => out.write_all(bytes),
            Self::Zstd(out) => out.write_all(bytes),
        }
    }

    pub fn output(&self) -> &W {
        match self {
            Self::Plain(out) => out,
            Self::Blocks(blocks) => &blocks.out,
            Self::Bzip2(out) => out.get_ref(),
            Self::Deflate(out) => out.get_ref(),
            Self::Gzip(out) => out.get_ref(),
            Self::Zstd(out) => out.get_ref(),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        let mut out = match self {
            Self::Plain(out) => out,
            Self::Blocks(out) => out.finish()?,
            Self::Bzip2(out) => out.finish()?,
            Self::Deflate(out) => out.finish()?,
            Self::Gzip(out) => out.finish()?,
            Self::Zstd(out) => out.finish()?,
        };
        out.flush()
    }
}

pub(crate) fn compression(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    EXTENSIONS.into_iter().find(|known| extension.eq_ignore_ascii_case(known))
}

pub(crate) fn is_compressed(path: &Path) -> bool {
    compression(path).is_some()
}

/// A file's bytes, decompressed.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    let failed = |cause| unreadable(path, cause);
    let file = File::open(path).map_err(failed)?;
    match compression(path) {
        Some("bz2") => Ok(Box::new(bzip2::Reader::new(file))),
        Some("deflate") => Ok(Box::new(ZlibDecoder::new(file))),
        Some("gz" | "gzip") => Ok(Box::new(MultiGzDecoder::new(file))),
        Some("zst" | "zstd") => Ok(Box::new(zstd::Decoder::new(file).map_err(failed)?)),
        Some("lz4") => lz4::open(file).map_err(failed),
        Some("snappy") => Ok(Box::new(BlockReader::new(BufReader::new(file), Chunks::Snappy))),
        _ => Ok(Box::new(file)),
    }
}
