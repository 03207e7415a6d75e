//! Turns batches into the bytes of one file, in any format.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use firesteel_codecs::options::OptionReader;
use firesteel_codecs::{csv, json};
use firesteel_plan::FileFormat;
use firesteel_types::{Fields, Result, Settings};
use firesteel_vector::Batch;

use super::avro::AvroEncoding;
use super::charset::Charset;
use super::orc::OrcEncoding;
use super::parquet::ParquetEncoding;
use super::xml::XmlEncoding;
use crate::compression::{Codec, Compressor};
use crate::conditions::{BINARY_WRITE, unwritable};
use crate::lines;

const BUFFER_BYTES: usize = 1 << 20;

/// A format with its options, from which the files of a write are made.
pub(super) enum Encoding {
    Parquet(Box<ParquetEncoding>),
    Text { writer: TextWriter, codec: Codec, charset: Option<Charset> },
    Other(Box<dyn FileEncoding>),
}

pub(super) trait FileEncoding: Send + Sync {
    fn extension(&self) -> String;

    fn create(&self, output: Output) -> Result<Box<dyn Encoder + '_>>;
}

pub(super) enum TextWriter {
    Csv(Box<csv::Writer>),
    Json(Box<json::Writer>),
    Lines(lines::Writer),
}

pub(super) trait Encoder: Send {
    fn write(&mut self, batch: &Batch) -> Result<()>;

    /// The memory taken by what is not in the file yet.
    fn held_bytes(&self) -> usize;

    fn close(self: Box<Self>) -> Result<()>;
}

impl Encoding {
    pub fn new(
        format: FileFormat,
        columns: Fields,
        options: OptionReader,
        settings: &Settings,
    ) -> Result<Self> {
        let zone = &settings.semantics.time_zone;
        let writer = match format {
            FileFormat::Parquet => {
                return Ok(Self::Parquet(ParquetEncoding::new(&columns, options)?.into()));
            }
            FileFormat::Csv => TextWriter::Csv(csv::Writer::new(columns, options, zone)?.into()),
            FileFormat::Json => TextWriter::Json(json::Writer::new(columns, options, zone)?.into()),
            FileFormat::Text => TextWriter::Lines(lines::Writer::new(&columns, options)?),
            FileFormat::Xml => {
                return Ok(Self::Other(Box::new(XmlEncoding::new(columns, options, zone)?)));
            }
            FileFormat::Orc => {
                return Ok(Self::Other(Box::new(OrcEncoding::new(columns, options)?)));
            }
            FileFormat::Avro => {
                return Ok(Self::Other(Box::new(AvroEncoding::new(columns, options)?)));
            }
            FileFormat::Binary => {
                return Err(BINARY_WRITE.error("The format binaryFile is for reading only."));
            }
        };
        options.refuse(&["extension"])?;
        let codec = options.text("compression").or(options.text("codec")).unwrap_or("none");
        Ok(Self::Text { writer, codec: Codec::named(codec)?, charset: Charset::of(options)? })
    }

    pub fn extension(&self) -> String {
        match self {
            Self::Other(other) => other.extension(),
            Self::Parquet(parquet) => format!("{}.parquet", parquet.codec_extension),
            Self::Text { writer, codec, .. } => {
                let format = match writer {
                    TextWriter::Csv(_) => ".csv",
                    TextWriter::Json(_) => ".json",
                    TextWriter::Lines(_) => ".txt",
                };
                format!("{format}{}", codec.extension())
            }
        }
    }

    pub fn create(&self, path: PathBuf) -> Result<Box<dyn Encoder + '_>> {
        File::create_new(&path).map_err(|cause| unwritable(&path, cause))?;
        let output = Output { path, buffer: Vec::new() };
        match self {
            Self::Other(other) => other.create(output),
            Self::Parquet(parquet) => parquet.create(output),
            Self::Text { writer, codec, charset } => {
                let mut text = Vec::new();
                if let TextWriter::Csv(csv) = writer {
                    csv.header(&mut text);
                }
                let path = output.path.clone();
                let failed = |cause| unwritable(&path, cause);
                let mut output = codec.compressor(output).map_err(failed)?;
                output.write_all(charset.map_or(&[], Charset::mark)).map_err(failed)?;
                Ok(Box::new(TextEncoder { writer, charset: *charset, text, path, output }))
            }
        }
    }
}

/// A file that is open only while a buffer is added to it, since a write may have thousands.
pub(super) struct Output {
    pub path: PathBuf,
    buffer: Vec<u8>,
}

impl Output {
    pub fn held_bytes(&self) -> usize {
        self.buffer.capacity()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= BUFFER_BYTES {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.buffer.is_empty() {
            OpenOptions::new().append(true).open(&self.path)?.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }
}

struct TextEncoder<'a> {
    writer: &'a TextWriter,
    charset: Option<Charset>,
    text: Vec<u8>,
    path: PathBuf,
    output: Compressor<Output>,
}

impl TextEncoder<'_> {
    fn pass_on(&mut self) -> Result<()> {
        if let Some(charset) = self.charset {
            self.text = charset.encode(&self.text);
        }
        self.output.write_all(&self.text).map_err(|cause| unwritable(&self.path, cause))?;
        self.text.clear();
        Ok(())
    }
}

impl Encoder for TextEncoder<'_> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        match self.writer {
            TextWriter::Csv(csv) => csv.write(batch, &mut self.text),
            TextWriter::Json(json) => json.write(batch, &mut self.text)?,
            TextWriter::Lines(lines) => lines.write(batch, &mut self.text)?,
        }
        self.pass_on()
    }

    fn held_bytes(&self) -> usize {
        self.text.capacity() + self.output.output().held_bytes()
    }

    fn close(mut self: Box<Self>) -> Result<()> {
        self.pass_on()?;
        self.output.finish().map_err(|cause| unwritable(&self.path, cause))
    }
}
