//! Reads a column of strings as one CSV record each, as `from_csv` does.

use firesteel_types::{DataType, Error, Field, Fields, Result};
use firesteel_vector::{Builder, Flat};

use super::{Conversion, Guess, Layout, Tokenizer};
use crate::lines::LineEnds;
use crate::options::{OptionReader, ParseMode, corrupt_record_column, malformed_record};

pub struct RecordParser {
    layout: Layout,
    conversion: Conversion,
    fields: Fields,
    corrupt_record_column: Option<usize>,
    mode: ParseMode,
}

impl RecordParser {
    pub fn new(fields: Fields, options: OptionReader, time_zone: &str) -> Result<Self> {
        crate::variant::check_record_column(&fields, options)?;
        Ok(Self {
            layout: Layout::of_values(options)?,
            conversion: Conversion::new(options, time_zone)?,
            corrupt_record_column: corrupt_record_column(&fields, options)?,
            fields,
            mode: options.mode(),
        })
    }

    /// A column for each field.
    pub fn parse(&self, records: &Flat) -> Result<Vec<Flat>> {
        let (texts, corrupt) = (records.strings()?, self.corrupt_record_column);
        let width = self.fields.len() - usize::from(corrupt.is_some());
        let record = |row| if records.is_null(row) { &[][..] } else { texts.get(row) };
        let mut window = self.tokenizer((0..records.len()).map(record), width)?;
        let mut columns =
            Vec::from_iter(self.fields.iter().map(|field| Builder::new(&field.data_type)));
        let (mut malformed, mut first) = (Vec::new(), 0);
        while let count @ 1.. = window.advance() {
            let rows = Vec::from_iter(0..count as u32);
            let is_broken = |&row: &u32| {
                !(window.is_whole(row as usize) || self.conversion.reads_whole_records)
                    || window.record(row as usize).is_empty()
            };
            let mut broken = Vec::from_iter(rows.iter().copied().filter(is_broken));
            for (field, column) in (0..columns.len()).filter(|&at| Some(at) != corrupt).enumerate()
            {
                let field = (field, &self.fields[column].data_type);
                let values =
                    self.conversion.convert(&self.layout, &window, field, &rows, &mut broken)?;
                columns[column].append_flat(&values)?;
            }
            malformed.extend(
                broken.iter().map(|&row| first + row as usize).filter(|&row| !records.is_null(row)),
            );
            first += count;
        }
        malformed.sort_unstable();
        if let (ParseMode::FailFast, Some(&row)) = (self.mode, malformed.first()) {
            return Err(malformed_record(record(row)));
        }
        if let Some(column) = corrupt {
            for row in 0..records.len() {
                match malformed.binary_search(&row) {
                    Ok(_) if !record(row).is_empty() => columns[column].push_bytes(record(row))?,
                    _ => columns[column].push_null(),
                }
            }
        }
        Ok(columns.into_iter().map(Builder::finish).collect())
    }

    /// The struct that a record looks like.
    pub fn infer(&self, record: &[u8]) -> Result<DataType> {
        let mut window = self.tokenizer([record], record.len() + 1)?;
        window.advance();
        let field = |column| {
            let mut guess = Guess::default();
            guess.observe(&self.conversion, &self.layout, &window, column, &[0]);
            Field::new(format!("_c{column}"), guess.data_type(), true)
        };
        Ok(DataType::Struct((0..window.field_count(0)).map(field).collect()))
    }

    fn tokenizer<'a>(
        &self,
        records: impl IntoIterator<Item = &'a [u8]>,
        width: usize,
    ) -> Result<Tokenizer<'_>> {
        let (dialect, mut text) = (&self.layout.dialect, Vec::new());
        for record in records {
            if record.first() != dialect.comment.as_ref() {
                text.extend_from_slice(String::from_utf8_lossy(record).as_bytes());
            }
            text.push(LineEnds::OUTSIDE_UTF8.bytes()[0]);
        }
        if i32::try_from(text.len()).is_err() {
            return Err(Error::not_implemented("Parsing over 2 GB of CSV in one batch"));
        }
        dialect.check_quotes(&text)?;
        Ok(Tokenizer::new(dialect, width, text, 0).keeping_blank_lines())
    }
}
