//! What footers say about values: sure bounds for pruning, and estimates for the optimizer.

use firesteel_plan::{ColumnStatistics, FileSource, TableStatistics};
use firesteel_types::{DataType, Result, Settings, Value};
use parquet::basic::{Compression, Encoding};
use parquet::column::page::PageReader;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::file::statistics::Statistics;

use super::evolution::find;
use super::footer::Footer;
use super::plain::{Plain, big_endian};
use super::reading;

/// How many files' footers an estimate reads, spread evenly from the first to the last.
const SAMPLED_FILES: usize = 8;

/// Bounds on a row group's values. Floats have none, since writers leave NaN out of theirs.
pub(super) fn bounds(footer: &Footer, group: usize, root: usize) -> Option<(Value, Value)> {
    let chunk = footer.metadata().row_group(group).column(footer.leaves[root]?);
    let (stored, statistics) = (&footer.fields[root].data_type, chunk.statistics()?);
    let number = |value: i64| match stored {
        DataType::Decimal(_) => Value::Decimal(value.into()),
        _ => Value::Integer(value),
    };
    // Old writers ordered bytes as if they were signed.
    let bytes = || {
        let trusted = !statistics.is_min_max_deprecated();
        statistics.min_bytes_opt().zip(statistics.max_bytes_opt()).filter(|_| trusted)
    };
    match (statistics, Plain::of(chunk.column_descr(), stored)?) {
        (Statistics::Int32(values), _) => {
            Some((number((*values.min_opt()?).into()), number((*values.max_opt()?).into())))
        }
        (Statistics::Int64(values), _) => {
            Some((number(*values.min_opt()?), number(*values.max_opt()?)))
        }
        (_, Plain::Strings) => {
            bytes().map(|(least, most)| (Value::Bytes(least.into()), Value::Bytes(most.into())))
        }
        (_, Plain::Decimal(width)) => {
            let (least, most) = bytes().filter(|(a, b)| a.len() == width && b.len() == width)?;
            Some((Value::Decimal(big_endian(least)), Value::Decimal(big_endian(most))))
        }
        _ => None,
    }
}

pub(crate) fn statistics(source: &FileSource) -> Result<TableStatistics> {
    let (files, count) = (&source.files, source.files.len().min(SAMPLED_FILES));
    let sample = (0..count).map(|at| &files[at * (files.len() - 1) / (count - 1).max(1)]);
    let footers = sample.clone().map(|file| Footer::of(&file.path)).collect::<Result<Vec<_>>>()?;
    let known: Vec<_> =
        footers.iter().map(|footer| footer.statistics.get_or_init(|| of_file(footer))).collect();
    let all_bytes: u64 = files.iter().map(|file| file.bytes).sum();
    let scale = all_bytes as f64 / sample.map(|file| file.bytes).sum::<u64>().max(1) as f64;
    let rows = known.iter().map(|file| file.rows).sum::<f64>() * scale;
    let columns = source.schema.iter().map(|field| {
        let parts = footers.iter().zip(&known).filter_map(|(footer, file)| {
            let root = find(&footer.fields, &field.name, &Settings::default())?;
            let same = footer.fields[root].data_type == field.data_type;
            same.then(|| (file.rows, file.columns[root].clone()))
        });
        combine(&parts.collect::<Vec<_>>(), rows)
    });
    Ok(TableStatistics { rows, columns: columns.collect() })
}

fn of_file(footer: &Footer) -> TableStatistics {
    let groups = footer.metadata().row_groups();
    let rows = groups.iter().map(|group| group.num_rows() as f64).sum();
    let column = |root: usize| {
        let Some(leaf) = footer.leaves[root] else { return ColumnStatistics::default() };
        let parts = groups.iter().enumerate().map(|(index, group)| {
            let chunk = group.column(leaf);
            let nulls = chunk.statistics().and_then(Statistics::null_count_opt);
            let statistics = ColumnStatistics {
                bounds: bounds(footer, index, root),
                distinct: (index == 0).then(|| dictionary_size(footer, chunk)).flatten(),
                nulls: nulls.map(|nulls| nulls as f64),
            };
            (group.num_rows() as f64, statistics)
        });
        combine(&parts.collect::<Vec<_>>(), rows)
    };
    TableStatistics { rows, columns: (0..footer.fields.len()).map(column).collect() }
}

/// How many distinct values a chunk has, if it is all in one dictionary.
fn dictionary_size(footer: &Footer, chunk: &ColumnChunkMetaData) -> Option<f64> {
    if chunk.page_encoding_stats_mask().is_some_and(|pages| pages.is_set(Encoding::PLAIN)) {
        return None;
    }
    let page = reading(&footer.path, || {
        // Only the header matters, so the page is left compressed.
        let raw =
            chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        SerializedPageReader::new(footer.storage()?.into(), &raw, 0, None)?.get_next_page()
    });
    let page = page.ok()??;
    page.is_dictionary_page().then(|| page.num_values().into())
}

/// How many values lie within bounds on whole numbers.
fn width(bounds: &Option<(Value, Value)>) -> Option<f64> {
    match bounds.as_ref()? {
        (Value::Integer(least), Value::Integer(most)) => Some(*most as f64 - *least as f64 + 1.0),
        (Value::Decimal(least), Value::Decimal(most)) => Some(*most as f64 - *least as f64 + 1.0),
        _ => None,
    }
}

/// Statistics for `rows` rows, from those of some parts of them, each beside its own row count.
fn combine(parts: &[(f64, ColumnStatistics)], rows: f64) -> ColumnStatistics {
    let known = parts.iter().filter_map(|(_, part)| part.bounds.clone());
    let bounds = known.reduce(|(least, most), (low, high)| {
        let lower = low.compare(&least).is_some_and(std::cmp::Ordering::is_lt);
        let higher = high.compare(&most).is_some_and(std::cmp::Ordering::is_gt);
        (if lower { low } else { least }, if higher { high } else { most })
    });
    let seen: f64 = parts.iter().map(|(rows, _)| rows).sum();
    let nulls: Option<f64> = parts.iter().map(|(_, part)| part.nulls).sum();
    let extrapolated = parts.iter().find_map(|(part_rows, part)| {
        let distinct = part.distinct.filter(|_| *part_rows > 0.0)?;
        // A part that spans little of the range shares few of its values with the others.
        let clustered = width(&part.bounds).zip(width(&bounds)).is_some_and(|(a, b)| a <= b * 0.6);
        Some(if clustered {
            distinct * rows / part_rows
        } else {
            population(distinct, *part_rows, rows)
        })
    });
    let distinct = [extrapolated, width(&bounds)].into_iter().flatten().reduce(f64::min);
    ColumnStatistics {
        bounds,
        distinct: distinct.map(|distinct| distinct.min(rows)),
        nulls: nulls.filter(|_| seen > 0.0).map(|nulls| nulls * rows / seen),
    }
}

/// How many distinct values `rows` draws have, if `draws` even draws had `distinct`.
fn population(distinct: f64, draws: f64, rows: f64) -> f64 {
    let expected = |values: f64, draws: f64| -values * (-draws / values).exp_m1();
    let (mut low, mut high) = (distinct.max(1.0), rows.max(1.0) * 1e3);
    for _ in 0..24 {
        let middle = (low * high).sqrt();
        if expected(middle, draws) < distinct { low = middle } else { high = middle }
    }
    expected(low, rows)
}
