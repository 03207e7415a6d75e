//! Lists the morsels of any source, and adds the columns that folders give.

use std::sync::Arc;

use firesteel_plan::{ColumnStatistics, FileFormat, FileSource, Source, TableStatistics};
use firesteel_types::{DataType, Result, Settings, Value};
use firesteel_vector::{Selection, Vector};
use rayon::prelude::*;

use crate::files::{Split, splits};
use crate::{Morsel, MorselReader, csv, json, lines, memory, parquet, range, text};

/// A guess, since the rows of an RDD are counted only by computing them.
const RDD_ROWS: f64 = 100_000.0;

/// The morsels of `source` in row order, which give the `columns` of its schema.
pub fn morsels(
    source: &Arc<Source>,
    columns: &[usize],
    settings: &Settings,
) -> Result<Vec<Box<dyn Morsel>>> {
    match &**source {
        Source::Memory(rows) => Ok(memory::morsels(rows, columns)),
        Source::Range(numbers) => Ok(range::morsels(numbers)),
        Source::Rdd(rdd) => memory::rdd_morsels(rdd, columns),
        Source::Cached(rows) => Ok(crate::cached::morsels(rows, columns)),
        Source::Files(files) => file_morsels(files, columns, settings),
    }
}

pub fn statistics(source: &Source) -> Result<Arc<TableStatistics>> {
    let counted = |rows| TableStatistics { rows, columns: Vec::new() };
    Ok(Arc::new(match source {
        Source::Memory(memory) => counted(memory.rows() as f64),
        Source::Range(range) => counted(range.rows() as f64),
        Source::Rdd(_) => counted(RDD_ROWS),
        Source::Cached(cached) => return Ok(cached.statistics.clone()),
        Source::Files(files) if files.format == FileFormat::Parquet => {
            let mut statistics = parquet::statistics(files)?;
            if !statistics.columns.is_empty() {
                statistics.columns.resize(files.schema.len(), ColumnStatistics::default());
                for &column in &files.folder_columns {
                    statistics.columns[column] = ColumnStatistics::default();
                }
            }
            statistics
        }
        Source::Files(files) => counted(text::estimate_rows(files)),
    }))
}

/// How many Spark partitions `source` has, those without a row among them.
pub fn partition_count(source: &Source, settings: &Settings) -> Result<u32> {
    Ok(match source {
        Source::Memory(memory) => memory.partitions as u32,
        Source::Rdd(rdd) => rdd.partitions,
        Source::Cached(cached) => cached.partitions,
        Source::Range(range) if range.rows() == 0 => 0,
        Source::Range(range) => range.partitions as u32,
        Source::Files(files) => {
            file_splits(files, settings)?.last().map_or(0, |last| last.partition + 1)
        }
    })
}

fn file_splits(files: &FileSource, settings: &Settings) -> Result<Vec<Split>> {
    let is_whole = files.format == FileFormat::Text && lines::is_whole(&files.options)?;
    let can_cut = |file: &_| {
        files.format == FileFormat::Parquet || !is_whole && text::can_cut(file, &files.options)
    };
    Ok(splits(&files.files, can_cut, settings))
}

fn file_morsels(
    files: &FileSource,
    columns: &[usize],
    settings: &Settings,
) -> Result<Vec<Box<dyn Morsel>>> {
    let key_of = |column: &usize| files.folder_columns.iter().position(|key| key == column);
    let stored: Vec<usize> = columns.iter().copied().filter(|it| key_of(it).is_none()).collect();
    let splits = file_splits(files, settings)?;
    let by_split = match files.format {
        FileFormat::Parquet => {
            let list = |split| parquet::morsels(files, split, &stored, settings);
            splits.par_iter().with_min_len(8).map(list).collect::<Result<_>>()?
        }
        FileFormat::Csv => csv::morsels(files, &splits, &stored, settings)?,
        FileFormat::Json => json::morsels(files, &splits, &stored, settings)?,
        FileFormat::Text => lines::morsels(files, &splits, settings)?,
        FileFormat::Xml | FileFormat::Orc | FileFormat::Avro | FileFormat::Binary => return Err(firesteel_types::Error::not_implemented("This format")),
    };
    if stored.len() == columns.len() {
        return Ok(by_split.into_iter().flatten().collect());
    }
    let with_folders = |(split, morsels): (&Split, Vec<Box<dyn Morsel>>)| {
        let values = &files.files[split.file].partition_values;
        let mut next_stored = 0..;
        let origin = |&column: &usize| match key_of(&column) {
            Some(key) => {
                Origin::Folder(values[key].clone(), files.schema[column].data_type.clone())
            }
            None => Origin::Stored(next_stored.next().unwrap_or_default()),
        };
        let origins: Arc<[Origin]> = columns.iter().map(origin).collect();
        morsels.into_iter().map(move |stored| {
            Box::new(PartitionedMorsel { stored, origins: origins.clone() }) as Box<dyn Morsel>
        })
    };
    Ok(splits.iter().zip(by_split).flat_map(with_folders).collect())
}

/// Where a column of the scan comes from.
enum Origin {
    Stored(usize),
    Folder(Value, DataType),
}

struct PartitionedMorsel {
    stored: Box<dyn Morsel>,
    origins: Arc<[Origin]>,
}

struct PartitionedReader<'a> {
    stored: Box<dyn MorselReader + 'a>,
    origins: &'a [Origin],
    window: usize,
}

impl Morsel for PartitionedMorsel {
    fn partition(&self) -> u32 {
        self.stored.partition()
    }

    fn rows(&self) -> usize {
        self.stored.rows()
    }

    fn bounds(&self, column: usize) -> Option<(Value, Value)> {
        match &self.origins[column] {
            Origin::Stored(column) => self.stored.bounds(*column),
            Origin::Folder(Value::Null, _) => None,
            Origin::Folder(value, _) => Some((value.clone(), value.clone())),
        }
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>> {
        let stored = self.stored.open()?;
        Ok(Box::new(PartitionedReader { stored, origins: &self.origins, window: 0 }))
    }
}

impl MorselReader for PartitionedReader<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        let window = self.stored.advance()?;
        self.window = window.unwrap_or(0);
        Ok(window)
    }

    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector> {
        match &self.origins[column] {
            Origin::Stored(column) => self.stored.read(*column, rows),
            Origin::Folder(value, data_type) => {
                Vector::constant(value, data_type, rows.map_or(self.window, |rows| rows.len()))
            }
        }
    }
}
