//! Reading JSON files: their schema, and their rows.

use std::path::Path;

use firesteel_codecs::json::{self, Inference, InferenceRules, Parser, Records, RowsBuilder};
use firesteel_codecs::options::{OptionReader, corrupt_record_column};
use firesteel_plan::{DataFile, FileSource, Options};
use firesteel_types::{Field, Fields, Result, Settings};
use firesteel_vector::{BATCH_ROWS, Batch, Selection, Vector};

use crate::files::{Split, stored_columns};
use crate::text::{self, Chunk, Decoding, Framing, Lookahead, TextFormat, TextScan};
use crate::{Morsel, MorselReader};

/// The options of a read, and what it makes of records.
struct Json<T> {
    decoding: Decoding,
    framing: json::Framing,
    purpose: T,
}

pub(crate) fn infer_schema(
    files: &[DataFile],
    options: &Options,
    settings: &Settings,
) -> Result<Fields> {
    let reader = OptionReader::new(options);
    let rules = InferenceRules::new(reader, &settings.semantics.time_zone)?;
    let observe = |seen: &mut Inference, _: &_, framing: &json::Framing, chunk: Chunk| {
        seen.observe(&rules, framing.records(chunk.text))
    };
    let (format, mut all) = (Json::new((), reader, settings)?, Inference::default());
    for seen in text::fold(format, (files, options, settings), Inference::default, observe)? {
        all.merge(seen);
    }
    Ok(all.finish(&rules))
}

/// Raises now what a scan with these columns and options would raise.
pub(crate) fn check(stored: &[Field], options: &Options, settings: &Settings) -> Result<()> {
    corrupt_record_column(stored, OptionReader::new(options))?;
    scan(stored, options, settings).map(drop)
}

pub(crate) fn morsels(
    source: &FileSource,
    splits: &[Split],
    columns: &[usize],
    settings: &Settings,
) -> Result<Vec<Vec<Box<dyn Morsel>>>> {
    let (stored, options) = (stored_columns(source), OptionReader::new(&source.options));
    text::check_scanned(columns, corrupt_record_column(stored, options)?)?;
    let fields: Vec<_> = columns.iter().map(|&column| stored[column].clone()).collect();
    Ok(text::morsels(scan(&fields, &source.options, settings)?, &source.files, splits))
}

fn scan(columns: &[Field], options: &Options, settings: &Settings) -> Result<Json<Parser>> {
    let options = OptionReader::new(options);
    Json::new(Parser::new(columns, options, &settings.semantics.time_zone)?, options, settings)
}

impl<T> Json<T> {
    fn new(purpose: T, options: OptionReader, settings: &Settings) -> Result<Self> {
        let framing = json::Framing::new(options, settings.read_like_spark)?;
        Ok(Self { decoding: Decoding::new(options, settings)?, framing, purpose })
    }
}

impl<T: Send + Sync + 'static> TextFormat for Json<T> {
    type Framing = json::Framing;

    fn decoding(&self) -> Decoding {
        self.decoding
    }

    fn framing(&self, _: &Path, head: &[u8], complete: bool) -> Result<Option<json::Framing>> {
        Ok(Some(self.framing.settle(head, complete)))
    }
}

impl Framing for json::Framing {
    fn preamble(&self) -> usize {
        0
    }

    fn is_line_by_line(&self) -> bool {
        Self::is_line_by_line(self)
    }

    fn cuts_raw_bytes(&self) -> bool {
        !self.is_one_record()
    }

    fn lookahead(&self) -> Lookahead {
        Lookahead::LONGEST_RECORD
    }

    fn boundary(&self, text: &[u8], cut: usize, complete: bool) -> Option<usize> {
        Self::boundary(self, text, cut, complete)
    }
}

impl TextScan for Json<Parser> {
    fn reader<'a>(&'a self, of: &'a json::Framing, chunk: Chunk) -> Box<dyn MorselReader + 'a> {
        let (records, builder) = (of.records(chunk.text), self.purpose.builder());
        Box::new(Reader { records, builder, parsed: Batch::default(), window: 0..0 })
    }
}

struct Reader<'a> {
    records: Records,
    builder: RowsBuilder<'a>,
    /// One record may be an array of many rows, so this may be several windows.
    parsed: Batch,
    window: std::ops::Range<usize>,
}

impl MorselReader for Reader<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        let mut start = self.window.end;
        if start == self.parsed.rows {
            let rows = self.builder.fill(&mut self.records, BATCH_ROWS)?;
            let columns = self.builder.take().into_iter().map(Vector::from).collect();
            (self.parsed, start) = (Batch::new(columns, rows), 0);
        }
        self.window = start..self.parsed.rows.min(start + BATCH_ROWS);
        Ok(Some(self.window.len()).filter(|&rows| rows > 0))
    }

    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector> {
        let column = self.parsed.columns[column].slice(self.window.start, self.window.len());
        Ok(text::selected(&column, rows))
    }
}
