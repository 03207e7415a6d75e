//! Text files as lines: for the `text` format, and for the tasks of an RDD.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use arrow_buffer::Buffer;
use firesteel_codecs::options::{OptionReader, invalid_option};
use firesteel_plan::{DataFile, FileSource, Options};
use firesteel_types::{DataType, Field, Fields, Result, Settings};
use firesteel_vector::{BATCH_ROWS, Batch, Flat, Selection, Strings, Values, Vector, View};
use memchr::{memchr2, memmem};

use crate::conditions::SEVERAL_TEXT_COLUMNS;
use crate::files::Split;
use crate::text::{self, Chunk, Decoding, Framing, Lookahead, SplitText, TextFormat, TextScan};
use crate::{Morsel, MorselReader};

/// What ends a line.
#[derive(Clone)]
enum Separator {
    /// `\n`, `\r` or `\r\n`.
    Newline,
    Given(Arc<memmem::Finder<'static>>),
    /// The file is one line.
    Nothing,
}

impl Separator {
    /// The first separator from `from` on.
    #[inline]
    fn find(&self, text: &[u8], from: usize) -> Option<Range<usize>> {
        match self {
            Self::Newline => memchr2(b'\n', b'\r', &text[from..]).map(|offset| {
                let at = from + offset;
                at..at + 1 + usize::from(text[at..].starts_with(b"\r\n"))
            }),
            Self::Given(finder) => {
                finder.find(&text[from..]).map(|at| from + at..from + at + finder.needle().len())
            }
            Self::Nothing => None,
        }
    }

    /// The line that starts `at`, which then moves to the next.
    #[inline]
    fn next_line(&self, text: &[u8], at: &mut usize) -> Option<Range<usize>> {
        (*at < text.len()).then(|| {
            let separator = self.find(text, *at).unwrap_or(text.len()..text.len());
            std::mem::replace(at, separator.end)..separator.start
        })
    }
}

impl Framing for Separator {
    fn preamble(&self) -> usize {
        0
    }

    /// A longer separator may overlap itself, so it is found only by reading from a line's start.
    fn is_line_by_line(&self) -> bool {
        !matches!(self, Self::Given(finder) if finder.needle().len() > 1)
    }

    fn cuts_raw_bytes(&self) -> bool {
        match self {
            Self::Newline => true,
            Self::Given(finder) => finder.needle().is_ascii(),
            Self::Nothing => false,
        }
    }

    fn lookahead(&self) -> Lookahead {
        Lookahead::LONGEST_RECORD
    }

    fn boundary(&self, text: &[u8], cut: usize, complete: bool) -> Option<usize> {
        let skipped = if self.is_line_by_line() { cut.saturating_sub(1) } else { 0 };
        let mut at = skipped.min(text.len());
        while let Some(separator) = self.find(text, at) {
            at = separator.end;
            // A `\r` that ends the text may be half of a separator.
            if at >= cut && at < text.len() {
                return Some(at);
            }
        }
        complete.then_some(text.len())
    }
}

struct Lines {
    decoding: Decoding,
    separator: Separator,
}

impl Lines {
    fn new(options: &Options, settings: &Settings) -> Result<Self> {
        let separator = match separator_option(OptionReader::new(options))? {
            _ if is_whole(options)? => Separator::Nothing,
            Some(given) => Separator::Given(memmem::Finder::new(given).into_owned().into()),
            None => Separator::Newline,
        };
        let decoding = Decoding::new(OptionReader::new(options), settings)?.replacing();
        Ok(Self { decoding, separator })
    }
}

impl TextFormat for Lines {
    type Framing = Separator;

    fn decoding(&self) -> Decoding {
        self.decoding
    }

    fn framing(&self, _: &Path, _: &[u8], _: bool) -> Result<Option<Separator>> {
        Ok(Some(self.separator.clone()))
    }
}

/// The lines that begin in a range of one file, in memory for a few megabytes at a time.
pub struct LineReader {
    chunks: SplitText<Lines>,
    separator: Separator,
    text: Vec<u8>,
    at: usize,
}

impl LineReader {
    /// If `whole`, the file is one line, or none if it is empty.
    pub fn open(file: &DataFile, range: Range<u64>, whole: bool, read_like_spark: bool) -> Self {
        let separator = if whole { Separator::Nothing } else { Separator::Newline };
        let decoding = Decoding::by_default(read_like_spark).replacing();
        let format = Lines { decoding, separator: separator.clone() };
        Self { chunks: SplitText::new(format, file, range), separator, text: Vec::new(), at: 0 }
    }

    /// Reads on if no line is left in memory, and says whether there is one then.
    pub fn fill(&mut self) -> Result<bool> {
        if self.at == self.text.len() {
            (self.text, self.at) = (self.chunks.next()?.unwrap_or_default(), 0);
        }
        Ok(!self.text.is_empty())
    }

    /// The next line of those in memory, as UTF-8.
    #[inline]
    pub fn next_line(&mut self) -> Option<&[u8]> {
        self.separator.next_line(&self.text, &mut self.at).map(|line| &self.text[line])
    }
}

pub(crate) fn is_whole(options: &Options) -> Result<bool> {
    Ok(OptionReader::new(options).flag("wholetext")?.unwrap_or(false))
}

fn separator_option(options: OptionReader<'_>) -> Result<Option<&str>> {
    match options.text("lineSep") {
        Some("") => Err(invalid_option("lineSep", "", "at least one character")),
        given => Ok(given),
    }
}

fn check_one_column(columns: &[Field]) -> Result<()> {
    if let [_] = columns {
        return Ok(());
    }
    let count = columns.len();
    let message =
        format!("Text data source supports only a single column, and you have {count} columns.");
    Err(SEVERAL_TEXT_COLUMNS.error(message).with("schemaSize", count))
}

pub(crate) fn schema() -> Fields {
    Arc::new([Field::new("value", DataType::String, true)])
}

/// Raises now what a scan with these columns and options would raise.
pub(crate) fn check(stored: &[Field], options: &Options, settings: &Settings) -> Result<()> {
    check_one_column(stored)?;
    Lines::new(options, settings).map(drop)
}

pub(crate) fn morsels(
    source: &FileSource,
    splits: &[Split],
    settings: &Settings,
) -> Result<Vec<Vec<Box<dyn Morsel>>>> {
    Ok(text::morsels(Lines::new(&source.options, settings)?, &source.files, splits))
}

impl TextScan for Lines {
    fn reader<'a>(&'a self, separator: &'a Separator, chunk: Chunk) -> Box<dyn MorselReader + 'a> {
        let text = Arc::new([Buffer::from_vec(chunk.text)]);
        Box::new(Reader { separator, text, at: chunk.start, window: Vec::new() })
    }
}

/// Gives lines as views of the chunk, which is not copied.
struct Reader<'a> {
    separator: &'a Separator,
    text: Arc<[Buffer; 1]>,
    at: usize,
    window: Vec<Range<usize>>,
}

impl MorselReader for Reader<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        let lines = std::iter::from_fn(|| self.separator.next_line(&self.text[0], &mut self.at));
        self.window.clear();
        self.window.extend(lines.take(BATCH_ROWS));
        Ok(Some(self.window.len()).filter(|&rows| rows > 0))
    }

    fn read(&mut self, _: usize, rows: Option<&Selection>) -> Result<Vector> {
        let text: &[u8] = &self.text[0];
        let view = |line: &Range<usize>| View::of(&text[line.clone()], 0, line.start as u32);
        let strings = Strings::new(self.window.iter().map(view).collect(), self.text.clone());
        Ok(text::selected(&Vector::from(Flat::new(Values::Strings(strings), None)), rows))
    }
}

/// Writes a column of strings as lines. A null is an empty line.
pub(crate) struct Writer {
    separator: String,
}

impl Writer {
    pub fn new(columns: &[Field], options: OptionReader) -> Result<Self> {
        check_one_column(columns)?;
        Ok(Self { separator: separator_option(options)?.unwrap_or("\n").into() })
    }

    pub fn write(&self, batch: &Batch, out: &mut Vec<u8>) -> Result<()> {
        let column = batch.columns[0].flatten();
        for (row, line) in column.strings()?.iter().enumerate() {
            if !column.is_null(row) {
                out.extend_from_slice(line);
            }
            out.extend_from_slice(self.separator.as_bytes());
        }
        Ok(())
    }
}
