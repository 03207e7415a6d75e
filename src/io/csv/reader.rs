//! Scans CSV: only the columns that are asked for, at the rows that are still wanted.
//!
//! When a malformed record has consequences beyond a null, a window's columns are converted ahead
//! to find those records. As in Spark, only the scanned columns can make a record malformed, and
//! its number of fields counts only if all are scanned.

use std::path::Path;
use std::sync::Arc;

use firesteel_codecs::csv::{Layout, Tokenizer};
use firesteel_codecs::options::{OptionReader, ParseMode, corrupt_record_column, malformed_record};
use firesteel_plan::{FileFormat, FileSource, Options};
use firesteel_types::{DataType, Field, Result, Settings};
use firesteel_vector::{Builder, Flat, Selection, Vector};

use super::Csv;
use crate::conditions::{unreadable, unsupported_column};
use crate::files::{Split, stored_columns};
use crate::text::{self, Chunk, Decoding, TextFormat, TextScan};
use crate::{Morsel, MorselReader};

struct Scan {
    csv: Csv,
    /// The names of a record's fields.
    names: Vec<Arc<str>>,
    /// For each scanned column, its field and type, or `None` for the corrupt-record column.
    columns: Vec<Option<(usize, DataType)>>,
    mode: ParseMode,
    /// With `enforceSchema` off, the settings under which headers must match the names.
    header_check: Option<Settings>,
}

/// Raises now what a scan with these columns and options would raise.
pub(crate) fn check(stored: &[Field], options: &Options, settings: &Settings) -> Result<()> {
    if let Some(column) = stored.iter().find(|column| column.data_type == DataType::Null) {
        return Err(unsupported_column(FileFormat::Csv, column));
    }
    Scan::new(stored, &[], options, settings).map(drop)
}

pub(crate) fn morsels(
    source: &FileSource,
    splits: &[Split],
    columns: &[usize],
    settings: &Settings,
) -> Result<Vec<Vec<Box<dyn Morsel>>>> {
    let scan = Scan::new(stored_columns(source), columns, &source.options, settings)?;
    Ok(text::morsels(scan, &source.files, splits))
}

impl Scan {
    fn new(stored: &[Field], read: &[usize], options: &Options, of: &Settings) -> Result<Self> {
        let options = OptionReader::new(options);
        let corrupt = corrupt_record_column(stored, options)?;
        text::check_scanned(read, corrupt)?;
        let fields = stored.iter().enumerate().filter(|(position, _)| Some(*position) != corrupt);
        let names: Vec<_> = fields.map(|(_, field)| field.name.clone()).collect();
        let column = |&position: &usize| {
            let field = position - usize::from(corrupt.is_some_and(|corrupt| corrupt < position));
            (Some(position) != corrupt).then(|| (field, stored[position].data_type.clone()))
        };
        let csv = Csv::new(options, of)?;
        Ok(Self {
            csv: Csv {
                is_one_column: names.len() == 1 && !csv.conversion.reads_whole_records,
                ..csv
            },
            names,
            columns: read.iter().map(column).collect(),
            mode: options.mode(),
            header_check: (options.flag("enforceSchema")? == Some(false)).then(|| of.clone()),
        })
    }
}

impl TextFormat for Scan {
    type Framing = Layout;

    fn decoding(&self) -> Decoding {
        self.csv.decoding
    }

    fn framing(&self, path: &Path, head: &[u8], complete: bool) -> Result<Option<Layout>> {
        let layout = self.csv.framing(path, head, complete)?;
        if let (Some(settings), Some(Layout { header: Some(_), first_fields, .. })) =
            (&self.header_check, &layout)
        {
            let matches = |&(field, _): &(usize, DataType)| {
                let found = first_fields.get(field);
                found.is_some_and(|found| settings.same_name(found, &self.names[field]))
            };
            let scans_all = self.columns.iter().flatten().count() == self.names.len();
            if !self.columns.iter().flatten().all(matches)
                || scans_all && first_fields.len() != self.names.len()
            {
                let (header, schema) = (first_fields.join(", "), self.names.join(", "));
                let cause = format!(
                    "CSV header does not conform to the schema. Header: {header}. Schema: {schema}."
                );
                return Err(unreadable(path, cause));
            }
        }
        Ok(layout)
    }
}

impl TextScan for Scan {
    fn reader<'a>(&'a self, layout: &'a Layout, chunk: Chunk) -> Box<dyn MorselReader + 'a> {
        let whole_records = self.csv.conversion.reads_whole_records;
        let width = if whole_records { layout.first_fields.len() } else { self.names.len() };
        let window = Tokenizer::new(&layout.dialect, width, chunk.text, chunk.start);
        Box::new(Reader { scan: self, layout, window, rows: Vec::new(), converted: None })
    }
}

struct Reader<'a> {
    scan: &'a Scan,
    layout: &'a Layout,
    window: Tokenizer<'a>,
    /// Every row of the window.
    rows: Vec<u32>,
    converted: Option<Vec<Vector>>,
}

impl MorselReader for Reader<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        while let count @ 1.. = self.window.advance() {
            self.rows.clear();
            self.rows.extend(0..count as u32);
            if self.scan.mode == ParseMode::Permissive && !self.scan.columns.contains(&None) {
                return Ok(Some(count));
            }
            if let kept @ 1.. = self.convert_ahead()? {
                return Ok(Some(kept));
            }
        }
        Ok(None)
    }

    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector> {
        if let Some(converted) = &self.converted {
            return Ok(text::selected(&converted[column], rows));
        }
        let rows = rows.map_or(&*self.rows, |rows| rows);
        self.convert(column, rows, &mut Vec::new()).map(Vector::from)
    }
}

impl Reader<'_> {
    /// A column at `rows`. The corrupt-record column holds the text of the rows in `malformed`,
    /// which is in order, and any other adds its own to them.
    fn convert(&self, column: usize, rows: &[u32], malformed: &mut Vec<u32>) -> Result<Flat> {
        if let Some((field, data_type)) = &self.scan.columns[column] {
            let conversion = &self.scan.csv.conversion;
            let field = (*field, data_type);
            return conversion.convert(self.layout, &self.window, field, rows, malformed);
        }
        let mut records = Builder::new(&DataType::String);
        for row in rows {
            match malformed.binary_search(row) {
                Ok(_) => records.push_bytes(self.window.record(*row as usize))?,
                Err(_) => records.push_null(),
            }
        }
        Ok(records.finish())
    }

    /// Converts the whole window, applies the mode, and gives the number of rows that are left.
    fn convert_ahead(&mut self) -> Result<usize> {
        let (scan, rows) = (self.scan, &self.rows);
        let mut malformed = Vec::new();
        let has_any_width = scan.csv.conversion.reads_whole_records && self.layout.header.is_none();
        if scan.columns.iter().flatten().count() == scan.names.len() && !has_any_width {
            malformed.extend(rows.iter().filter(|&&row| !self.window.is_whole(row as usize)));
        }
        let corrupt = scan.columns.iter().position(Option::is_none);
        let fields = (0..scan.columns.len()).filter(|&column| Some(column) != corrupt);
        let converted = fields.map(|column| self.convert(column, rows, &mut malformed));
        let mut columns = converted.collect::<Result<Vec<_>>>()?;
        malformed.sort_unstable();
        if let Some(column) = corrupt {
            columns.insert(column, self.convert(column, rows, &mut malformed)?);
        }
        let mut kept = rows.clone();
        match (scan.mode, malformed.first()) {
            (ParseMode::FailFast, Some(&row)) => {
                return Err(malformed_record(self.window.record(row as usize)));
            }
            (ParseMode::DropMalformed, Some(_)) => {
                kept.retain(|row| malformed.binary_search(row).is_err());
                columns.iter_mut().for_each(|column| *column = column.take(&kept));
            }
            _ => {}
        }
        self.converted = Some(columns.into_iter().map(Vector::from).collect());
        Ok(kept.len())
    }
}
