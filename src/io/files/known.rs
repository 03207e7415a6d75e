//! Adds to a file's rows the columns that need no reading: its folders' values and facts about it.

use std::fs;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use firesteel_plan::file_facts::{FileFact, uri_path};
use firesteel_plan::{DataFile, FileSource};
use firesteel_types::{DataType, Result, Value};
use firesteel_vector::{Flat, Selection, Vector};

use super::Split;
use crate::conditions::unreadable;
use crate::{Morsel, MorselReader};

/// Whether the files themselves hold this column of a scan.
pub(crate) fn is_stored(source: &FileSource, column: usize) -> bool {
    column < source.schema.len() && !source.folder_columns.contains(&column)
}

/// Morsels with all of `columns`, from each split's morsels with the stored ones.
pub(crate) fn complete(
    source: &FileSource,
    columns: &[usize],
    splits: &[Split],
    by_split: Vec<Vec<Box<dyn Morsel>>>,
) -> Vec<Box<dyn Morsel>> {
    let first_rows = first_rows(source, splits, &by_split);
    let mut complete: Vec<Box<dyn Morsel>> = Vec::new();
    for ((split, morsels), mut first_row) in splits.iter().zip(by_split).zip(first_rows) {
        let (file, mut next_stored) = (&source.files[split.file], 0..);
        let origin = |&column: &usize| {
            let key = source.folder_columns.iter().position(|&key| key == column);
            match (key, source.fact_at(column)) {
                (Some(key), _) => {
                    let data_type = source.schema[column].data_type.clone();
                    Origin::Constant(Ok(file.partition_values[key].clone()), data_type)
                }
                (_, Some(fact)) => origin_of(fact, file, split),
                _ => Origin::Stored(next_stored.next().unwrap_or_default()),
            }
        };
        let origins: Arc<[Origin]> = columns.iter().map(origin).collect();
        for stored in morsels {
            let rows = stored.rows();
            complete.push(Box::new(Completed { stored, origins: origins.clone(), first_row }));
            first_row += rows;
        }
    }
    complete
}

/// How many rows of its file come before each split, in a format whose morsels know their rows.
fn first_rows(
    source: &FileSource,
    splits: &[Split],
    morsels: &[Vec<Box<dyn Morsel>>],
) -> Vec<usize> {
    let mut in_file_order: Vec<usize> = (0..splits.len()).collect();
    in_file_order.sort_by_key(|&split| splits[split].range.start);
    let (mut seen, mut first) = (vec![0; source.files.len()], vec![0; splits.len()]);
    for split in in_file_order {
        first[split] = seen[splits[split].file];
        seen[splits[split].file] += morsels[split].iter().map(|it| it.rows()).sum::<usize>();
    }
    first
}

fn origin_of(fact: FileFact, file: &DataFile, split: &Split) -> Origin {
    let number = |number: u64| Ok(Value::Integer(number as i64));
    let text = |text: String| Ok(Value::string(&text));
    let value = match fact {
        FileFact::RowIndex => return Origin::RowIndex,
        FileFact::Path => text(format!("file:{}", uri_path(&file.path))),
        FileFact::Uri => text(format!("file://{}", uri_path(&file.path))),
        FileFact::Name => text(uri_path(file.path.file_name().unwrap_or_default().as_ref())),
        FileFact::Size => number(file.bytes),
        FileFact::BlockStart => number(split.range.start),
        FileFact::BlockLength => number(split.range.end - split.range.start),
        FileFact::Modified => fs::metadata(&file.path)
            .map(|metadata| Value::Integer(modified_micros(&metadata)))
            .map_err(|cause| unreadable(&file.path, cause)),
    };
    Origin::Constant(value, fact.field().data_type)
}

/// When a file was changed, cut to milliseconds as in Hadoop.
pub(crate) fn modified_micros(metadata: &fs::Metadata) -> i64 {
    let since = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since.map_or(0, |since| (since.as_millis() as i64).saturating_mul(1000))
}

/// Where a column of the scan comes from.
enum Origin {
    Stored(usize),
    /// An error waits until a row needs the value.
    Constant(Result<Value>, DataType),
    RowIndex,
}

struct Completed {
    stored: Box<dyn Morsel>,
    origins: Arc<[Origin]>,
    first_row: usize,
}

struct CompletedReader<'a> {
    stored: Box<dyn MorselReader + 'a>,
    origins: &'a [Origin],
    window: std::ops::Range<usize>,
}

impl Morsel for Completed {
    fn partition(&self) -> u32 {
        self.stored.partition()
    }

    fn rows(&self) -> usize {
        self.stored.rows()
    }

    fn bounds(&self, column: usize) -> Option<(Value, Value)> {
        let index = |row: usize| Value::Integer(row as i64);
        match &self.origins[column] {
            Origin::Stored(column) => self.stored.bounds(*column),
            Origin::Constant(Ok(Value::Null) | Err(_), _) => None,
            Origin::Constant(Ok(value), _) => Some((value.clone(), value.clone())),
            Origin::RowIndex => Some((index(self.first_row), index(self.first_row + self.rows()))),
        }
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>> {
        let (stored, window) = (self.stored.open()?, self.first_row..self.first_row);
        Ok(Box::new(CompletedReader { stored, origins: &self.origins, window }))
    }
}

impl MorselReader for CompletedReader<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        let rows = self.stored.advance()?;
        self.window = self.window.end..self.window.end + rows.unwrap_or(0);
        Ok(rows)
    }

    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector> {
        match &self.origins[column] {
            Origin::Stored(column) => self.stored.read(*column, rows),
            Origin::Constant(value, data_type) => {
                let count = rows.map_or(self.window.len(), |rows| rows.len());
                Vector::constant(value.as_ref().map_err(Clone::clone)?, data_type, count)
            }
            Origin::RowIndex => {
                let all = self.window.start as i64..self.window.end as i64;
                let all = Vector::from(Flat::new(Vec::from_iter(all), None));
                Ok(rows.map(|rows| all.select(rows)).unwrap_or(all))
            }
        }
    }
}
