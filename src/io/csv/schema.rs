//! The schema of CSV files: names from the first record, and types from all of them.

use firesteel_codecs::csv::{Guess, Layout, Tokenizer};
use firesteel_codecs::options::OptionReader;
use firesteel_plan::{DataFile, Options};
use firesteel_types::{DataType, Field, Fields, Result, Settings};
use foldhash::HashMap;

use super::Csv;
use crate::conditions::{folded, unreadable};
use crate::text::{self, Chunk};

pub(crate) fn infer_schema(
    files: &[DataFile],
    options: &Options,
    settings: &Settings,
) -> Result<Fields> {
    let reader = OptionReader::new(options);
    let mut csv = Csv::new(reader, settings)?;
    // Spark takes the first record of the first split, which is the largest file's.
    let mut by_size: Vec<_> = files.iter().collect();
    by_size.sort_by_key(|file| std::cmp::Reverse(file.bytes));
    let mut layouts = by_size.iter().map(|file| text::framing_of(&csv, file));
    let first = layouts.find(|layout| !layout.as_ref().is_ok_and(|it| it.first_fields.is_empty()));
    let Some(first) = first.transpose()? else { return Ok(Fields::default()) };
    let names = csv.column_names(&first.first_fields, settings);
    csv.is_one_column = names.len() == 1;
    let mut types = vec![DataType::String; names.len()];
    if reader.flag("inferSchema")?.unwrap_or(false) {
        let conversion = Csv::new(reader, settings)?.conversion;
        let empty = || vec![Guess::default(); names.len()];
        let mut guesses = empty();
        for seen in text::fold(csv, (files, options, settings), empty, observe)? {
            guesses.iter_mut().zip(seen).for_each(|(guess, seen)| guess.merge(&conversion, seen));
        }
        if let Some(ambiguity) = guesses.iter().find_map(|guess| guess.ambiguity.as_ref()) {
            return Err(unreadable(&by_size[0].path, ambiguity));
        }
        types = guesses.iter().map(Guess::data_type).collect();
    }
    Ok(names.into_iter().zip(types).map(|(name, of)| Field::new(name, of, true)).collect())
}

#[expect(clippy::ptr_arg, reason = "the fold's state is a vector")]
fn observe(guesses: &mut Vec<Guess>, csv: &Csv, layout: &Layout, chunk: Chunk) -> Result<()> {
    let mut window = Tokenizer::new(&layout.dialect, guesses.len(), chunk.text, chunk.start);
    while let count @ 1.. = window.advance() {
        // A header that comes again, as in files that were joined, says nothing about types.
        let is_data = |&row: &u32| layout.header.as_deref() != Some(window.record(row as usize));
        let rows: Vec<u32> = (0..count as u32).filter(is_data).collect();
        for (column, guess) in guesses.iter_mut().enumerate() {
            guess.observe(&csv.conversion, layout, &window, column, &rows);
        }
    }
    Ok(())
}

impl Csv {
    /// Spark's names: `_c3` where the header has none, and `name3` where one is repeated.
    fn column_names(&self, first: &[String], settings: &Settings) -> Vec<String> {
        let mut uses = HashMap::<String, usize>::default();
        first.iter().for_each(|name| *uses.entry(folded(name, settings)).or_default() += 1);
        let name = |(position, name): (usize, &String)| {
            if !self.rules.has_header || name.is_empty() || self.conversion.is_null(name.as_bytes())
            {
                format!("_c{position}")
            } else if uses[&folded(name, settings)] > 1 {
                format!("{name}{position}")
            } else {
                name.clone()
            }
        };
        first.iter().enumerate().map(name).collect()
    }
}
