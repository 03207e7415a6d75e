//! What CSV, JSON and lines share: files of text, read by all threads in chunks of whole records.
//!
//! A format says how a file is laid out and reads one chunk. This module makes morsels of that.

mod decoding;
mod file;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub(crate) use decoding::{Decoding, encoding_named};
pub(crate) use file::SplitText;
use file::{Chunks, Piece};
use firesteel_codecs::options::OptionReader;
use firesteel_plan::{DataFile, FileSource, Options};
use firesteel_types::{Condition, Error, Result, Settings};
use firesteel_vector::{Selection, Vector};
use rayon::prelude::*;

use crate::compression;
use crate::conditions::{ONLY_CORRUPT_RECORD_COLUMN, unreadable};
use crate::files::{Split, splits};
use crate::{Morsel, MorselReader};

/// A guess at the size of a record, on the small side since text is slow to read.
const RECORD_BYTES: u64 = 32;

/// How much text is read to find where a record ends.
pub(crate) struct Lookahead {
    pub bytes: usize,
    /// Why a file that needs more is refused.
    pub refusal: &'static str,
}

impl Lookahead {
    pub const LONGEST_RECORD: Self =
        Self { bytes: 1 << 30, refusal: "A record is longer than the limit of 1 GB." };
}

/// How the records of one file are told apart.
pub(crate) trait Framing: Send + Sync {
    /// How many bytes of text come before the first record.
    fn preamble(&self) -> usize {
        0
    }

    /// Whether every line is a record, so that one can be found without reading what is before it.
    fn is_line_by_line(&self) -> bool;

    /// Whether [`Self::boundary`] can divide a file, given bytes that only agree with it on ASCII.
    fn cuts_raw_bytes(&self) -> bool;

    fn lookahead(&self) -> Lookahead {
        Lookahead::LONGEST_RECORD
    }

    /// The first place from `cut` on that follows a record, in text that begins with one. `None`
    /// if that takes more text, which there is unless it is `complete`.
    fn boundary(&self, text: &[u8], cut: usize, complete: bool) -> Option<usize>;

    /// Refuses whole records that the options forbid in any mode.
    fn check(&self, _records: &[u8]) -> Result<()> {
        Ok(())
    }
}

pub(crate) trait TextFormat: Send + Sync + 'static {
    type Framing: Framing;

    fn decoding(&self) -> Decoding;

    /// The framing of a file that begins with `head`, or `None` if it takes more text to tell,
    /// which there is unless `head` is `complete`.
    fn framing(&self, path: &Path, head: &[u8], complete: bool) -> Result<Option<Self::Framing>>;
}

/// A format, with the columns that a scan wants of it.
pub(crate) trait TextScan: TextFormat {
    fn reader<'a>(&'a self, framing: &'a Self::Framing, chunk: Chunk)
    -> Box<dyn MorselReader + 'a>;
}

/// Whole records as UTF-8, in `text[start..]`.
pub(crate) struct Chunk {
    pub text: Vec<u8>,
    pub start: usize,
    /// Whether nothing follows it in the file.
    pub ends_file: bool,
}

/// Whether Spark would cut this file into several splits.
pub(crate) fn can_cut(file: &DataFile, options: &Options) -> bool {
    !compression::is_compressed(&file.path)
        && !matches!(OptionReader::new(options).flag("multiLine"), Ok(Some(true)))
}

/// The morsels of each split.
pub(crate) fn morsels<F: TextScan>(
    format: F,
    files: &[DataFile],
    splits: &[Split],
) -> Vec<Vec<Box<dyn Morsel>>> {
    let by_split = file::pieces(format, files, splits).into_iter().zip(splits);
    let morsels = |(pieces, split): (Vec<Piece<F>>, &Split)| {
        let morsel = |piece| Box::new(TextMorsel { piece, partition: split.partition }) as _;
        pieces.into_iter().map(morsel).collect()
    };
    by_split.map(morsels).collect()
}

/// Folds every chunk of `files` on all threads, and gives the partial results in row order.
pub(crate) fn fold<F: TextFormat, T: Send>(
    format: F,
    (files, options, settings): (&[DataFile], &Options, &Settings),
    empty: impl Fn() -> T + Sync,
    observe: impl Fn(&mut T, &F, &F::Framing, Chunk) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let splits = splits(files, |file| can_cut(file, options), settings);
    let pieces: Vec<_> = file::pieces(format, files, &splits).into_iter().flatten().collect();
    let fold = |(position, piece): (usize, &Piece<F>)| {
        let mut state = empty();
        let mut read = || {
            let mut chunks = piece.chunks()?;
            while let Some(chunk) = chunks.next()? {
                firesteel_types::check_cancelled()?;
                observe(&mut state, piece.format(), chunks.framing, chunk)?;
            }
            Ok(())
        };
        read().map_err(|cause: Error| naming(piece.path(), cause))?;
        Ok((position, state))
    };
    // A bridge hands out the pieces in order, so that each finds its start already known.
    let mut states: Vec<_> = match pieces.len() {
        1 => pieces.iter().enumerate().map(fold).collect::<Result<_>>()?,
        _ => pieces.iter().enumerate().par_bridge().map(fold).collect::<Result<_>>()?,
    };
    states.sort_unstable_by_key(|(position, _)| *position);
    Ok(states.into_iter().map(|(_, state)| state).collect())
}

/// The framing of one file.
pub(crate) fn framing_of<F: TextFormat>(format: &F, file: &DataFile) -> Result<F::Framing> {
    file::read_head(format, &file.path).map(|head| head.framing).map_err(|e| naming(&file.path, e))
}

/// Names the file in an error that does not, and that is about the file.
fn naming(path: &Path, cause: Error) -> Error {
    let condition = cause.condition();
    if condition.name.starts_with("FAILED_READ_FILE")
        || [Condition::NOT_IMPLEMENTED, Condition::JOB_CANCELLED].contains(&condition)
    {
        return cause;
    }
    unreadable(path, cause)
}

/// About how many lines there are, going by the start of the largest file.
pub(crate) fn estimate_rows(source: &FileSource) -> f64 {
    const COMPRESSION_RATIO: u64 = 4;
    let size = |file: &DataFile| match compression::is_compressed(&file.path) {
        true => file.bytes * COMPRESSION_RATIO,
        false => file.bytes,
    };
    let mut head = Vec::new();
    // An estimate needs no error: the scan reports a file that cannot be read.
    let largest = source.files.iter().max_by_key(|file| size(file));
    if let Some(Ok(bytes)) = largest.map(|file| compression::open(&file.path)) {
        let _ = bytes.take(16 << 10).read_to_end(&mut head);
    }
    let total = source.files.iter().map(size).sum::<u64>() as f64;
    match memchr::memchr_iter(b'\n', &head).count() {
        0 => (total / RECORD_BYTES as f64).ceil(),
        lines => total * lines as f64 / head.len() as f64,
    }
}

/// Refuses to scan the corrupt-record column alone: with no other, no record would be corrupt.
pub(crate) fn check_scanned(columns: &[usize], corrupt_record_column: Option<usize>) -> Result<()> {
    match columns {
        [only] if Some(*only) == corrupt_record_column => Err(ONLY_CORRUPT_RECORD_COLUMN.error(
            "A query of a CSV or JSON file cannot use the corrupt-record column alone. Use another \
             column too, or cache the rows first. If it is the only column, no record was valid.",
        )),
        _ => Ok(()),
    }
}

struct TextMorsel<F: TextFormat> {
    piece: Piece<F>,
    partition: u32,
}

struct TextReader<'a, F: TextFormat> {
    piece: &'a Piece<F>,
    chunks: Chunks<'a, F::Framing>,
    current: Option<Box<dyn MorselReader + 'a>>,
}

impl<F: TextScan> Morsel for TextMorsel<F> {
    fn partition(&self) -> u32 {
        self.partition
    }

    fn rows(&self) -> usize {
        self.piece.bytes().div_ceil(RECORD_BYTES) as usize
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>> {
        let chunks = self.piece.chunks().map_err(|cause| naming(self.piece.path(), cause))?;
        Ok(Box::new(TextReader { piece: &self.piece, chunks, current: None }))
    }
}

impl<F: TextScan> TextReader<'_, F> {
    fn next_window(&mut self) -> Result<Option<usize>> {
        loop {
            if let Some(reader) = &mut self.current
                && let Some(rows) = reader.advance()?
            {
                return Ok(Some(rows));
            }
            self.current = None;
            let Some(chunk) = self.chunks.next()? else { return Ok(None) };
            self.current = Some(self.piece.format().reader(self.chunks.framing, chunk));
        }
    }
}

impl<F: TextScan> MorselReader for TextReader<'_, F> {
    fn advance(&mut self) -> Result<Option<usize>> {
        self.next_window().map_err(|cause| naming(self.piece.path(), cause))
    }

    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector> {
        let no_window = || Error::internal("A column is read outside a window.");
        let reader = self.current.as_mut().ok_or_else(no_window)?;
        reader.read(column, rows).map_err(|cause| naming(self.piece.path(), cause))
    }
}

/// A column that was converted ahead, at the rows that are wanted of it.
pub(crate) fn selected(column: &Vector, rows: Option<&Selection>) -> Vector {
    rows.map_or_else(|| column.clone(), |rows| Vector::Flat(Arc::new(column.entries().take(rows))))
}
