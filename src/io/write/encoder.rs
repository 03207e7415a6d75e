//! Turns batches into the bytes of one file, in any format.

use std::collections::VecDeque;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use firesteel_codecs::options::OptionReader;
use firesteel_codecs::{csv, json};
use firesteel_plan::FileFormat;
use firesteel_types::{Error, Field, Fields, Result, Settings};
use firesteel_vector::{BATCH_ROWS, Batch};
use rayon::Yield;
use rayon::prelude::*;

use super::avro::AvroEncoding;
use super::charset::Charset;
use super::orc::OrcEncoding;
use super::parquet::ParquetEncoding;
use super::xml::XmlEncoding;
use crate::compression::{Codec, Compressor};
use crate::conditions::{BINARY_WRITE, unwritable};
use crate::lines;

const BUFFER_BYTES: usize = 256 << 10;
/// Fewer rows than this are not worth handing to another thread.
const LEAST_SHARED_ROWS: usize = BATCH_ROWS / 8;
/// How many batches of one file may be on their way to text.
const MOST_BEGUN: usize = 12;

/// A format with its options, from which the files of a write are made.
pub(super) enum Encoding {
    Parquet(Box<ParquetEncoding>),
    Text { writer: Arc<TextWriter>, codec: Codec, charset: Option<Charset> },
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

    /// Writes out what it can of that.
    fn release(&mut self) -> Result<()> {
        Ok(())
    }

    fn close(self: Box<Self>) -> Result<()>;
}

/// How many threads may work on one file: all of the pool that the write runs in, if any.
fn spare_threads() -> usize {
    rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
}

pub(super) fn map_on_spare_threads<T: Send, R: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    match spare_threads() {
        1 => items.into_iter().map(work).collect(),
        _ => items.into_par_iter().with_max_len(1).map(work).collect(),
    }
}

impl Encoding {
    pub fn new(
        format: FileFormat,
        columns: Fields,
        options: OptionReader,
        settings: &Settings,
    ) -> Result<Self> {
        let zone = &settings.semantics.time_zone;
        // Only Parquet records collations.
        let columns: Fields = match format {
            FileFormat::Parquet => columns,
            _ => columns.iter().map(Field::uncollated).collect(),
        };
        let writer = match format {
            FileFormat::Parquet => {
                return Ok(Self::Parquet(ParquetEncoding::new(&columns, options, zone)?.into()));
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
        Ok(Self::Text {
            writer: writer.into(),
            codec: Codec::named(codec)?,
            charset: Charset::of(options)?,
        })
    }

    pub fn extension(&self) -> String {
        match self {
            Self::Other(other) => other.extension(),
            Self::Parquet(parquet) => format!("{}.parquet", parquet.codec_extension),
            Self::Text { writer, codec, .. } => {
                let format = match **writer {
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
                if let TextWriter::Csv(csv) = &**writer {
                    csv.header(&mut text);
                }
                let path = output.path.clone();
                let failed = |cause| unwritable(&path, cause);
                let mut output = codec.compressor(output).map_err(failed)?;
                output.write_all(charset.map_or(&[], Charset::mark)).map_err(failed)?;
                let (charset, begun) = (*charset, VecDeque::new());
                let mut encoder =
                    TextEncoder { writer, charset, begun, last_size: 0, path, output };
                encoder.pass_on(&text)?;
                Ok(Box::new(encoder))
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

    /// Adds the buffer and then `more` to the file.
    fn append(&mut self, more: &[u8]) -> io::Result<()> {
        let mut file = OpenOptions::new().append(true).open(&self.path)?;
        file.write_all(&self.buffer)?;
        self.buffer.clear();
        file.write_all(more)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.buffer.len() + bytes.len() < BUFFER_BYTES {
            true => self.buffer.extend_from_slice(bytes),
            false => self.append(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.buffer.is_empty() { Ok(()) } else { self.append(&[]) }
    }
}

/// Other threads make the text of the latest batches, while this one reads rows and writes bytes.
struct TextEncoder<'a> {
    writer: &'a Arc<TextWriter>,
    charset: Option<Charset>,
    /// The texts that are being made, oldest first.
    begun: VecDeque<Receiver<thread::Result<Result<Vec<u8>>>>>,
    last_size: usize,
    path: PathBuf,
    output: Compressor<Output>,
}

impl TextEncoder<'_> {
    fn pass_on(&mut self, text: &[u8]) -> Result<()> {
        self.last_size = text.len();
        let written = match self.charset {
            Some(charset) => self.output.write_all(&charset.encode(text)),
            None => self.output.write_all(text),
        };
        written.map_err(|cause| unwritable(&self.path, cause))
    }

    /// Writes all but the `kept` latest texts, and helps to make them rather than wait.
    fn catch_up(&mut self, kept: usize) -> Result<()> {
        while self.begun.len() > kept
            && let Some(oldest) = self.begun.pop_front()
        {
            let made = loop {
                match oldest.try_recv() {
                    Ok(made) => break made,
                    Err(_) if rayon::yield_local() == Some(Yield::Executed) => {}
                    Err(_) => break oldest.recv().map_err(Error::internal)?,
                }
            };
            self.pass_on(&made.unwrap_or_else(|panic| resume_unwind(panic))?)?;
        }
        Ok(())
    }
}

impl TextWriter {
    fn text_of(&self, batch: &Batch) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        match self {
            Self::Csv(csv) => csv.write(batch, &mut text),
            Self::Json(json) => json.write(batch, &mut text)?,
            Self::Lines(lines) => lines.write(batch, &mut text)?,
        }
        Ok(text)
    }
}

impl Encoder for TextEncoder<'_> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        if spare_threads() == 1 || batch.rows < LEAST_SHARED_ROWS {
            self.catch_up(0)?;
            return self.pass_on(&self.writer.text_of(batch)?);
        }
        let (writer, batch, (sender, made)) = (self.writer.clone(), batch.clone(), mpsc::channel());
        let make = AssertUnwindSafe(move || writer.text_of(&batch));
        rayon::spawn_fifo(move || drop(sender.send(catch_unwind(make))));
        self.begun.push_back(made);
        self.catch_up((spare_threads() + 1).min(MOST_BEGUN))
    }

    fn held_bytes(&self) -> usize {
        self.begun.len() * self.last_size + self.output.output().held_bytes()
    }

    fn release(&mut self) -> Result<()> {
        self.catch_up(0)
    }

    fn close(mut self: Box<Self>) -> Result<()> {
        self.catch_up(0)?;
        self.output.finish().map_err(|cause| unwritable(&self.path, cause))
    }
}
