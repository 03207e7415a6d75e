//! Reading JSON files: their schema, and their rows.

use std::path::Path;

use firesteel_codecs::json::{self, Inference, InferenceRules, Parser};
use firesteel_codecs::options::{OptionReader, corrupt_record_column};
use firesteel_plan::{DataFile, FileSource, Options};
use firesteel_types::{Field, Fields, Result, Settings};
use firesteel_vector::BATCH_ROWS;

use crate::files::{Split, stored_columns};
use crate::text::{self, Chunk, Decoding, Framing, TextFormat, TextScan};
use crate::{Morsel, MorselReader, batches};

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
    fn is_line_by_line(&self) -> bool {
        Self::is_line_by_line(self)
    }

    fn cuts_raw_bytes(&self) -> bool {
        !self.is_one_record()
    }

    fn boundary(&self, text: &[u8], cut: usize, complete: bool) -> Option<usize> {
        Self::boundary(self, text, cut, complete)
    }
}

impl TextScan for Json<Parser> {
    fn reader<'a>(&'a self, of: &'a json::Framing, chunk: Chunk) -> Box<dyn MorselReader + 'a> {
        let (mut records, mut builder) = (of.records(chunk.text), self.purpose.builder());
        batches::reader(move || {
            Ok(batches::of(builder.fill(&mut records, BATCH_ROWS)?, builder.take()))
        })
    }
}
