//! Reading XML files: their schema, and their rows.

use std::path::Path;

use firesteel_codecs::options::{OptionReader, corrupt_record_column};
use firesteel_codecs::xml::{self, Inference, InferenceRules, Parser};
use firesteel_plan::{DataFile, FileSource, Options};
use firesteel_types::{Field, Fields, Result, Settings};
use firesteel_vector::BATCH_ROWS;

use crate::conditions::unreadable;
use crate::files::{Split, stored_columns};
use crate::text::{self, Chunk, Decoding, Framing, TextFormat, TextScan};
use crate::{Morsel, MorselReader, batches};

/// The options of a read, and what it makes of records.
struct Xml<T> {
    decoding: Decoding,
    framing: xml::Framing,
    /// Whether a file of another format is an error, and not one malformed record.
    wants_markup: bool,
    purpose: T,
}

pub(crate) fn infer_schema(
    files: &[DataFile],
    options: &Options,
    settings: &Settings,
) -> Result<Fields> {
    let reader = OptionReader::new(options);
    let rules =
        InferenceRules::new(reader, &settings.semantics.time_zone, settings.case_sensitive)?;
    let observe = |seen: &mut Inference, _: &_, framing: &xml::Framing, chunk: Chunk| {
        seen.observe(&rules, framing.records(chunk.text, chunk.ends_file))
    };
    let format = Xml::new((), reader, settings)?;
    let parts = text::fold(format, (files, options, settings), Inference::default, observe)?;
    Ok(rules.fields_of(parts))
}

/// Raises now what a scan with these columns and options would raise.
pub(crate) fn check(stored: &[Field], options: &Options, settings: &Settings) -> Result<()> {
    let options = OptionReader::new(options);
    corrupt_record_column(stored, options)
        .and_then(|_| scan((stored, &[]), options, settings))
        .map(drop)
}

pub(crate) fn morsels(
    source: &FileSource,
    splits: &[Split],
    columns: &[usize],
    settings: &Settings,
) -> Result<Vec<Vec<Box<dyn Morsel>>>> {
    let (all, options) = (stored_columns(source), OptionReader::new(&source.options));
    text::check_scanned(columns, corrupt_record_column(all, options)?)?;
    let read = Vec::from_iter(columns.iter().map(|&column| all[column].clone()));
    let unread = (0..all.len()).filter(|it| !columns.contains(it)).map(|it| all[it].clone());
    let format = scan((&read, &Vec::from_iter(unread)), options, settings)?;
    Ok(text::morsels(format, &source.files, splits))
}

fn scan(
    columns: (&[Field], &[Field]),
    options: OptionReader,
    settings: &Settings,
) -> Result<Xml<Parser>> {
    let parser =
        Parser::new(columns, options, &settings.semantics.time_zone, settings.case_sensitive)?;
    Xml::new(parser, options, settings)
}

impl<T> Xml<T> {
    fn new(purpose: T, options: OptionReader, settings: &Settings) -> Result<Self> {
        Ok(Self {
            framing: xml::Framing::new(options)?,
            decoding: Decoding::new(options, settings)?,
            wants_markup: options.text("mode").is_none() && !settings.read_like_spark,
            purpose,
        })
    }
}

impl<T: Send + Sync + 'static> TextFormat for Xml<T> {
    type Framing = xml::Framing;

    fn decoding(&self) -> Decoding {
        self.decoding
    }

    fn framing(&self, path: &Path, head: &[u8], complete: bool) -> Result<Option<xml::Framing>> {
        match self.framing.settle(head, complete) {
            Some(framing) if self.wants_markup && !framing.is_markup() => Err(unreadable(
                path,
                "It is not XML, which begins with `<`. The option `mode` can drop or keep it.",
            )),
            settled => Ok(settled),
        }
    }
}

impl Framing for xml::Framing {
    fn is_line_by_line(&self) -> bool {
        false
    }

    fn cuts_raw_bytes(&self) -> bool {
        Self::cuts_raw_bytes(self)
    }

    fn boundary(&self, text: &[u8], cut: usize, complete: bool) -> Option<usize> {
        Self::boundary(self, text, cut, complete)
    }
}

impl TextScan for Xml<Parser> {
    fn reader<'a>(&'a self, of: &'a xml::Framing, chunk: Chunk) -> Box<dyn MorselReader + 'a> {
        let (mut records, mut builder) =
            (of.records(chunk.text, chunk.ends_file), self.purpose.builder());
        batches::reader(move || {
            Ok(batches::of(builder.fill(&mut records, BATCH_ROWS)?, builder.take()))
        })
    }
}
