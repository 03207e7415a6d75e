//! Lists the morsels of any source.

use std::sync::Arc;

use firesteel_plan::{ColumnStatistics, FileFormat, FileSource, Source, TableStatistics};
use firesteel_types::{Result, Settings};
use rayon::prelude::*;

use crate::files::{Split, Tolerance, Version, known, splits};
use crate::{Morsel, avro, binary, csv, json, lines, memory, orc, parquet, range, text, xml};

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
            // An estimate needs no error: the scan reports a file that cannot be read.
            let mut statistics = parquet::statistics(files).unwrap_or_default();
            if !statistics.columns.is_empty() {
                statistics.columns.resize(files.schema.len(), ColumnStatistics::default());
                for &column in &files.folder_columns {
                    statistics.columns[column] = ColumnStatistics::default();
                }
            }
            statistics
        }
        Source::Files(files) => counted(match files.format {
            FileFormat::Binary => files.files.len() as f64,
            FileFormat::Orc | FileFormat::Avro => {
                files.files.iter().map(|file| file.bytes.div_ceil(avro::RECORD_BYTES) as f64).sum()
            }
            _ => text::estimate_rows(files),
        }),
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
    let can_cut = |file: &_| match files.format {
        FileFormat::Parquet | FileFormat::Orc | FileFormat::Avro => true,
        FileFormat::Xml | FileFormat::Binary => false,
        _ => !is_whole && text::can_cut(file, &files.options),
    };
    Ok(splits(&files.files, can_cut, settings))
}

fn file_morsels(
    files: &FileSource,
    columns: &[usize],
    settings: &Settings,
) -> Result<Vec<Box<dyn Morsel>>> {
    let stored = columns.iter().copied().filter(|&column| known::is_stored(files, column));
    let (stored, splits) = (Vec::from_iter(stored), file_splits(files, settings)?);
    let list = |splits: &[Split]| stored_morsels(files, splits, &stored, settings);
    let by_split = match Tolerance::of(files.format, &files.options)? {
        None => list(&splits),
        Some(tolerance) => tolerance.morsels(&files.files, &splits, stored.len(), list),
    };
    // A change can also leave a file without morsels, or make them fail to be listed.
    let versions = Vec::from_iter(files.files.iter().map(Version::of));
    versions.par_iter().with_min_len(64).try_for_each(Version::check)?;
    let guarded = |(morsels, split): (Vec<_>, &Split)| {
        Vec::from_iter(morsels.into_iter().map(|morsel| versions[split.file].guard(morsel)))
    };
    let by_split = Vec::from_iter(by_split?.into_iter().zip(&splits).map(guarded));
    Ok(match stored.len() == columns.len() {
        true => by_split.into_iter().flatten().collect(),
        false => known::complete(files, columns, &splits, by_split),
    })
}

/// Each split's morsels, with columns that the files hold.
fn stored_morsels(
    files: &FileSource,
    splits: &[Split],
    stored: &[usize],
    settings: &Settings,
) -> Result<Vec<Vec<Box<dyn Morsel>>>> {
    Ok(match files.format {
        FileFormat::Parquet => {
            let list = |split| parquet::morsels(files, split, stored, settings);
            splits.par_iter().with_min_len(8).map(list).collect::<Result<_>>()?
        }
        FileFormat::Csv => csv::morsels(files, splits, stored, settings)?,
        FileFormat::Json => json::morsels(files, splits, stored, settings)?,
        FileFormat::Text => lines::morsels(files, splits, settings)?,
        FileFormat::Xml => xml::morsels(files, splits, stored, settings)?,
        FileFormat::Orc => orc::morsels(files, splits, stored, settings)?,
        FileFormat::Avro => avro::morsels(files, splits, stored, settings)?,
        FileFormat::Binary => binary::morsels(files, splits, stored)?,
    })
}
