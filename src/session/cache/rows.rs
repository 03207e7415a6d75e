//! A query's rows as blocks of the store: the writer that cuts them into chunks, and the source
//! that reads them back.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use firesteel_exec::spill::{Packer, unpack};
use firesteel_io::{PartitionWriter, TableWriter};
use firesteel_plan::{CachedChunk, CachedSource, TableStatistics};
use firesteel_rdd::{Block, Retention, Store};
use firesteel_types::{DataType, Error, Fields, Result, Value};
use firesteel_vector::{BATCH_ROWS, Batch, Builder, Flat, Values, Vector};
use parking_lot::Mutex;

use super::summary::{Bounds, Summary};
use crate::frame::Job;

/// A chunk ends at whichever of these it reaches first.
const CHUNK_ROWS: usize = 8 * BATCH_ROWS;
const CHUNK_BYTES: usize = 16 << 20;

/// Where rows are to be kept.
pub enum Home {
    Store(Retention),
    /// In files of this folder, which stay.
    Folder(PathBuf),
}

pub struct Rows {
    schema: Fields,
    partitions: u32,
    statistics: Arc<TableStatistics>,
    chunks: Vec<Chunk>,
}

struct Chunk {
    block: Arc<Block>,
    partition: u32,
    rows: usize,
    /// Where each column is in the block.
    columns: Arc<[(Range<usize>, Bounds)]>,
}

struct Writer<'a> {
    store: &'a Arc<Store>,
    home: &'a Home,
    schema: &'a Fields,
    /// Each chunk with a second hold on its block, so that later ones do not push it out.
    written: Mutex<Vec<(Chunk, Arc<Block>)>>,
    summaries: Mutex<Vec<Summary>>,
    is_out_of_room: AtomicBool,
}

struct Partition<'a> {
    writer: &'a Writer<'a>,
    number: u32,
    chunks: usize,
    batches: Vec<Batch>,
    rows: usize,
    bytes: usize,
}

impl Rows {
    /// Runs `job`. Gives nothing if the rows may only be in memory, and do not fit there.
    pub fn compute(job: &Job, store: &Arc<Store>, home: &Home) -> Result<Option<Self>> {
        let schema = job.optimized.schema();
        let summaries = Mutex::new(vec![Summary::default(); schema.len()]);
        let (written, is_out_of_room) = Default::default();
        let writer = Writer { store, home, schema: &schema, written, summaries, is_out_of_room };
        let outcome = job.write(&writer);
        if writer.is_out_of_room.into_inner() {
            return Ok(None);
        }
        outcome?;
        let mut chunks: Vec<_> = writer.written.into_inner().into_iter().map(|it| it.0).collect();
        chunks.sort_by_key(|chunk| chunk.partition);
        let rows = chunks.iter().map(|chunk| chunk.rows).sum::<usize>() as f64;
        let columns = writer.summaries.into_inner().into_iter().map(|it| it.statistics(rows));
        let statistics = Arc::new(TableStatistics { rows, columns: columns.collect() });
        let planned = firesteel_exec::planned_partitions(&job.physical, &job.settings);
        let partitions = chunks.last().map(|last| last.partition + 1).max(planned).unwrap_or(1);
        Ok(Some(Self { schema, partitions, statistics, chunks }))
    }

    /// A source that keeps the rows from being lost, unless some already are.
    pub fn source(&self, title: Arc<str>) -> Option<CachedSource> {
        let pin = |chunk: &Chunk| {
            let (block, columns) = (chunk.block.pin()?, chunk.columns.clone());
            Some(Arc::new(Chunk { block, columns, ..*chunk }) as Arc<dyn CachedChunk>)
        };
        Some(CachedSource {
            title,
            schema: self.schema.clone(),
            partitions: self.partitions,
            statistics: self.statistics.clone(),
            chunks: self.chunks.iter().map(pin).collect::<Option<_>>()?,
        })
    }
}

impl TableWriter for Writer<'_> {
    fn open(&self, number: u32, _: usize) -> Result<Box<dyn PartitionWriter + '_>> {
        let batches = Vec::new();
        Ok(Box::new(Partition { writer: self, number, chunks: 0, batches, rows: 0, bytes: 0 }))
    }
}

impl PartitionWriter for Partition<'_> {
    fn write(&mut self, batch: &Batch) -> Result<()> {
        let width = |column: &Vector| column.entries().bytes() / column.entries().len().max(1);
        self.bytes += batch.columns.iter().map(width).sum::<usize>() * batch.rows;
        self.rows += batch.rows;
        self.batches.push(batch.clone());
        // Small batches would otherwise keep alive all that they were selected from.
        let is_full = self.rows >= CHUNK_ROWS || self.bytes >= CHUNK_BYTES;
        if is_full || self.batches.len() >= 64 { self.end_chunk() } else { Ok(()) }
    }

    fn close(mut self: Box<Self>) -> Result<()> {
        self.end_chunk()
    }
}

impl Partition<'_> {
    fn end_chunk(&mut self) -> Result<()> {
        let (batches, rows) = (std::mem::take(&mut self.batches), std::mem::take(&mut self.rows));
        self.bytes = 0;
        if rows == 0 {
            return Ok(());
        }
        let Writer { store, home, schema, written, summaries, is_out_of_room } = self.writer;
        let (mut packer, mut columns) = (Packer::default(), Vec::new());
        for (position, field) in schema.iter().enumerate() {
            let parts: Vec<_> = batches.iter().map(|batch| &batch.columns[position]).collect();
            let (entries, indices) = join(&parts, &field.data_type)?;
            let summary = Summary::of(&entries, indices.as_deref(), &field.data_type);
            summaries.lock()[position].absorb(&summary);
            let column = match indices {
                Some(indices) => Vector::Dictionary { indices: indices.into(), entries },
                None => Vector::Flat(entries),
            };
            columns.push((packer.add(&[column]), summary.bounds));
        }
        let block = match home {
            Home::Store(retention) => store.put(&packer.parts(), *retention)?,
            Home::Folder(folder) => {
                let name = format!("part-{:05}-{}", self.number, self.chunks);
                store.save(&packer.parts(), folder, &name)?
            }
        };
        self.chunks += 1;
        let Some(hold) = block.pin() else {
            is_out_of_room.store(true, Relaxed);
            return Err(Error::internal("The rows to cache do not fit in memory."));
        };
        let chunk = Chunk { block, partition: self.number, rows, columns: columns.into() };
        written.lock().push((chunk, hold));
        Ok(())
    }
}

/// The rows of `parts` in buffers of their own: as entries and indices where strings or nested
/// values came in small dictionaries, and otherwise flat.
fn join(parts: &[&Vector], data_type: &DataType) -> Result<(Arc<Flat>, Option<Vec<u32>>)> {
    let rows: usize = parts.iter().map(|part| part.len()).sum();
    let runs = parts.chunk_by(|left, right| Arc::ptr_eq(left.entries(), right.entries()));
    let entry_count: usize = runs.clone().map(|run| run[0].entries().len()).sum();
    let is_wide = |part: &&Vector| {
        let values = part.entries().values();
        matches!(values, Values::Strings(_) | Values::List { .. } | Values::Struct { .. })
    };
    if entry_count > rows / 2 || !parts.iter().all(is_wide) {
        return Ok((Arc::new(Builder::concatenate(data_type, parts.iter().copied())?), None));
    }
    let (mut entries, mut indices) = (Builder::new(data_type), Vec::with_capacity(rows));
    for run in runs {
        let first = entries.len() as u32;
        entries.append_flat(run[0].entries())?;
        for part in run {
            match part {
                Vector::Dictionary { indices: own, .. } => {
                    indices.extend(own.iter().map(|entry| first + entry));
                }
                _ => indices.extend((0..part.len()).map(|row| first + part.entry_of(row) as u32)),
            }
        }
    }
    Ok((Arc::new(entries.finish()), Some(indices)))
}

impl CachedChunk for Chunk {
    fn partition(&self) -> u32 {
        self.partition
    }

    fn rows(&self) -> usize {
        self.rows
    }

    fn bounds(&self, column: usize) -> Option<(Value, Value)> {
        self.columns[column].1.clone()
    }

    fn column(&self, column: usize) -> Result<Vector> {
        let bytes = self.block.share(self.columns[column].0.clone())?;
        unpack(&bytes)?.pop().ok_or_else(|| Error::internal("A cached column is missing."))
    }
}

impl fmt::Debug for Chunk {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} rows of partition {}", self.rows, self.partition)
    }
}
