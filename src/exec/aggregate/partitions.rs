//! Spreading rows and exported groups over partitions by their keys' hash, in memory or on disk.
//!
//! Each partition fills a piece of its own, so a value is copied once, a piece is written to disk
//! in one go, and a partition's memory is free as soon as it is merged.

use std::sync::Arc;

use firesteel_types::Result;
use firesteel_vector::hash::hash_rows;
use firesteel_vector::{Batch, Builder, Flat, Vector, simd};

use super::narrow::Width;
use crate::keys::Buckets;
use crate::spill::{Disk, Stored};

const PIECE_ROWS: usize = 4096;
const PIECE_BYTES: usize = 512 << 10;

/// Partitions take the hash's highest bits, and each split the next ones. Tables take the low half.
const FIRST_BITS: u32 = 7;
const SPLIT_BITS: u32 = 5;
pub(super) const DEEPEST_LEVEL: u32 = (32 - FIRST_BITS) / SPLIT_BITS;

#[derive(Clone, Copy)]
pub(super) enum Form {
    /// Exported groups.
    States,
    /// Rows of the input.
    Rows,
}

pub(super) struct Piece {
    pub form: Form,
    pub rows: Stored,
    widths: Arc<[Width]>,
}

pub(super) struct Partitions {
    keys: usize,
    /// How many times these keys have been partitioned before.
    level: u32,
    piece_bytes: usize,
    /// How the columns of each form are kept in the pieces that are being filled.
    widths: [Arc<[Width]>; 2],
    /// Empty until there are rows.
    partitions: Vec<Partition>,
    /// Present once memory has run short. Pieces then go there as they fill.
    disk: Option<Disk>,
    bytes: usize,
}

#[derive(Default)]
struct Partition {
    pieces: Vec<Piece>,
    /// The piece of each form that is being filled.
    open: [OpenPiece; 2],
}

#[derive(Default)]
struct OpenPiece {
    columns: Vec<Builder>,
    bytes: usize,
    /// How many rows fit, judging by the last piece. The first one grows as it fills.
    capacity: Option<usize>,
}

impl Piece {
    pub(super) fn of_states(states: Batch) -> Self {
        let widths = vec![Width::Full; states.columns.len()].into();
        Self { form: Form::States, rows: Stored::Memory(states), widths }
    }

    pub(super) fn into_batch(self) -> Result<Batch> {
        let Batch { columns, rows } = self.rows.into_batch()?;
        let columns = self.widths.iter().zip(columns).map(|(width, column)| width.restore(column));
        Ok(Batch::new(columns.collect::<Result<_>>()?, rows))
    }

    /// The memory that it holds now.
    pub(super) fn held(&self) -> usize {
        if self.rows.is_spilled() { 0 } else { self.rows.bytes() }
    }
}

impl Partitions {
    /// The pieces that are being filled take a quarter of `share` or less.
    pub(super) fn new(keys: usize, level: u32, share: usize) -> Self {
        let piece_bytes = (share >> (bits(level) + 2)).min(PIECE_BYTES);
        let (widths, partitions) = Default::default();
        Self { keys, level, piece_bytes, widths, partitions, disk: None, bytes: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.partitions.is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn add(&mut self, batch: &Batch, form: Form) -> Result<()> {
        let bits = bits(self.level);
        let shift = 64 - FIRST_BITS - self.level * SPLIT_BITS;
        for batch in batch.chunks() {
            self.partitions.resize_with(1 << bits, Partition::default);
            let columns = Vec::from_iter(batch.columns.iter().map(Vector::flatten));
            let keys = Vec::from_iter(columns[..self.keys].iter().cloned().map(Vector::Flat));
            let hashes = hash_rows(&keys, batch.rows);
            let targets = simd::map(&hashes, |hash| (hash >> shift) as u32 & ((1 << bits) - 1));
            let buckets = Buckets::new(&targets, 1 << bits);
            let columns = self.narrow(columns, form)?;
            for target in 0..1 << bits {
                let rows = buckets.get(target as u32);
                if rows.is_empty() {
                    continue;
                }
                let open = &self.partitions[target].open[form as usize];
                let filled = open.columns.first().map_or(0, Builder::len);
                if filled + rows.len() > open.capacity.unwrap_or(PIECE_ROWS)
                    || open.bytes > self.piece_bytes
                {
                    self.seal(target, form)?;
                }
                let open = &mut self.partitions[target].open[form as usize];
                if open.columns.is_empty() {
                    open.columns.extend(columns.iter().map(|column| Builder::like(column)));
                    let capacity = open.capacity.unwrap_or(0);
                    open.columns.iter_mut().for_each(|column| column.reserve(capacity));
                }
                let mut bytes = 0;
                for (own, column) in open.columns.iter_mut().zip(&columns) {
                    own.append_rows(column, rows)?;
                    bytes += own.bytes();
                }
                self.bytes = self.bytes + bytes - std::mem::replace(&mut open.bytes, bytes);
            }
        }
        Ok(())
    }

    fn narrow(&mut self, columns: Vec<Arc<Flat>>, form: Form) -> Result<Vec<Arc<Flat>>> {
        let old = self.widths[form as usize].iter().copied().chain(std::iter::repeat(Width::Byte));
        let widths: Arc<[_]> = old.zip(&columns).map(|(old, own)| old.widened_for(own)).collect();
        if widths != self.widths[form as usize] {
            (0..self.partitions.len()).try_for_each(|partition| self.seal(partition, form))?;
            self.widths[form as usize] = widths.clone();
        }
        Ok(widths.iter().zip(columns).map(|(width, column)| width.narrow(column)).collect())
    }

    /// Ends the piece that a partition is filling, if any.
    fn seal(&mut self, partition: usize, form: Form) -> Result<()> {
        let partition = &mut self.partitions[partition];
        let OpenPiece { columns, bytes, .. } = std::mem::take(&mut partition.open[form as usize]);
        let Some(rows) = columns.first().map(Builder::len) else { return Ok(()) };
        let batch = Batch::new(columns.into_iter().map(|own| own.finish().into()).collect(), rows);
        let fitting = self.piece_bytes * rows / (batch.bytes() + rows);
        partition.open[form as usize].capacity = Some(fitting.min(PIECE_ROWS));
        let widths = self.widths[form as usize].clone();
        let mut piece = Piece { form, rows: Stored::Memory(batch), widths };
        self.disk.iter().try_for_each(|disk| piece.rows.spill(disk))?;
        self.bytes = self.bytes - bytes + piece.held();
        partition.pieces.push(piece);
        Ok(())
    }

    fn seal_all(&mut self) -> Result<()> {
        (0..self.partitions.len()).try_for_each(|partition| {
            self.seal(partition, Form::States)?;
            self.seal(partition, Form::Rows)
        })
    }

    /// Moves the full pieces to `disk`, where later ones will go too. The second time, which means
    /// that this was not enough, it moves the others as well.
    pub(super) fn spill(&mut self, disk: &Disk) -> Result<()> {
        if self.disk.replace(disk.clone()).is_some() {
            return self.seal_all();
        }
        for piece in self.partitions.iter_mut().flat_map(|partition| &mut partition.pieces) {
            self.bytes -= piece.held();
            piece.rows.spill(disk)?;
        }
        Ok(())
    }

    /// Each partition's pieces.
    pub(super) fn finish(mut self) -> Result<Vec<Vec<Piece>>> {
        self.seal_all()?;
        Ok(self.partitions.into_iter().map(|partition| partition.pieces).collect())
    }
}

fn bits(level: u32) -> u32 {
    if level == 0 { FIRST_BITS } else { SPLIT_BITS }
}
