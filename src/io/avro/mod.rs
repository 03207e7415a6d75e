//! Reading Avro files, whose blocks are shared among the threads.

pub(crate) mod container;

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use container::{Blocks, Header};
use firesteel_codecs::avro::{Decoder, Reading, Schema, check_options};
use firesteel_codecs::options::OptionReader;
use firesteel_plan::{DataFile, FileFormat, FileSource, Options};
use firesteel_types::{Fields, Result, Settings};
use firesteel_vector::Batch;

use crate::batches::{self, Projection};
use crate::conditions::{unable_to_infer_schema, unreadable};
use crate::files::{Split, stored_columns};
use crate::{Morsel, MorselReader};

const PIECE_BYTES: u64 = 2 << 20;
/// A batch ends early once its records take this much.
const BATCH_BYTES: usize = 32 << 20;
/// A guess at the size of a record in a file.
pub(crate) const RECORD_BYTES: u64 = 32;

fn is_read(file: &DataFile, options: OptionReader) -> Result<bool> {
    let has_extension = file.path.extension().is_some_and(|it| it == "avro");
    Ok(file.bytes > 0 && (has_extension || options.flag("ignoreExtension")?.unwrap_or(true)))
}

fn open(path: &Path, wanted: Option<Schema>) -> Result<(Header, Reading)> {
    let header = Header::read(path).map_err(|cause| unreadable(path, cause))?;
    let reading = Schema::parse(&header.schema).and_then(|written| Reading::new(written, wanted));
    Ok((header, reading.map_err(|cause| unreadable(path, cause))?))
}

/// The columns of the option `avroSchema`, or else of the first file.
pub(crate) fn infer_schema(files: &[DataFile], options: &Options) -> Result<Fields> {
    let options = OptionReader::new(options);
    check_options(options)?;
    if let Some(given) = Schema::given(options)? {
        return Ok(Reading::new(given, None)?.fields);
    }
    for file in files {
        if is_read(file, options)? {
            return Ok(open(&file.path, None)?.1.fields);
        }
    }
    Err(unable_to_infer_schema(FileFormat::Avro))
}

pub(crate) fn morsels(
    source: &FileSource,
    splits: &[Split],
    columns: &[usize],
    settings: &Settings,
) -> Result<Vec<Vec<Box<dyn Morsel>>>> {
    let options = OptionReader::new(&source.options);
    let columns = columns.iter().map(|&column| stored_columns(source)[column].clone()).collect();
    let scan =
        Arc::new(Scan { columns, schema: Schema::given(options)?, settings: settings.clone() });
    let morsels = |split: &Split| {
        let (file, Range { start, end }) = (&source.files[split.file], split.range.clone());
        let end = if is_read(file, options)? { end } else { start };
        let file = Arc::new(AvroFile {
            scan: scan.clone(),
            path: file.path.clone(),
            opened: OnceLock::new(),
        });
        let piece = |start: u64| {
            let range = start..end.min(start + PIECE_BYTES);
            Box::new(Piece { file: file.clone(), range, partition: split.partition }) as _
        };
        Ok((start..end).step_by(PIECE_BYTES as usize).map(piece).collect())
    };
    splits.iter().map(morsels).collect()
}

struct Scan {
    columns: Fields,
    schema: Option<Schema>,
    settings: Settings,
}

struct AvroFile {
    scan: Arc<Scan>,
    path: Arc<Path>,
    opened: OnceLock<Result<(Header, Reading, Projection)>>,
}

struct Piece {
    file: Arc<AvroFile>,
    range: Range<u64>,
    partition: u32,
}

impl Morsel for Piece {
    fn partition(&self) -> u32 {
        self.partition
    }

    fn rows(&self) -> usize {
        (self.range.end - self.range.start).div_ceil(RECORD_BYTES) as usize
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>> {
        let AvroFile { scan, path, opened } = &*self.file;
        let opened = opened.get_or_init(|| {
            let (header, reading) = open(path, scan.schema.clone())?;
            let projection =
                Projection::new((&reading.fields, &scan.columns), |_, _| false, &scan.settings);
            Ok((header, reading, projection.map_err(|cause| unreadable(path, cause))?))
        });
        let (header, reading, projection) = opened.as_ref().map_err(Clone::clone)?;
        let blocks = header.blocks(path, &self.range).map_err(|cause| unreadable(path, cause))?;
        let decoder = (!projection.stored.is_empty()).then(|| reading.decoder(&projection.stored));
        let mut records = Records {
            header,
            blocks,
            decoder: decoder.transpose()?,
            block: Vec::new(),
            at: 0,
            left: 0,
        };
        Ok(batches::reader(move || {
            let batch = records.next().map_err(|cause| unreadable(path, cause))?;
            batch.map(|batch| projection.apply(&batch)).transpose()
        }))
    }
}

struct Records<'a> {
    header: &'a Header,
    blocks: Blocks<'a>,
    /// There is none if only the number of rows matters.
    decoder: Option<Decoder>,
    block: Vec<u8>,
    /// Where the block's next record starts, and how many it has left.
    at: usize,
    left: usize,
}

impl Records<'_> {
    fn next(&mut self) -> Result<Option<Batch>, Box<dyn std::error::Error>> {
        let Some(decoder) = &mut self.decoder else {
            return Ok(self.blocks.next()?.map(|(count, _)| Batch::new(Vec::new(), count)));
        };
        let mut bytes = 0;
        while !decoder.is_full() && bytes < BATCH_BYTES {
            if self.left > 0 {
                let length = decoder.push(&self.block[self.at..])?;
                (self.at, self.left, bytes) = (self.at + length, self.left - 1, bytes + length);
            } else if self.at < self.block.len() {
                return Err("A block has more bytes than its records take.".into());
            } else if let Some((count, stored)) = self.blocks.next()? {
                (self.block, self.at, self.left) =
                    (self.header.compression.decompress(stored)?, 0, count);
            } else {
                break;
            }
        }
        Ok(decoder.take()?)
    }
}
