//! Merging each partition's pieces into finished groups, as the morsels of the next pipeline.
//!
//! A partition whose table would outgrow the cache or the thread's share of memory is split by
//! further bits of the hash, and its parts are merged in turn.

use std::sync::Arc;

use firesteel_types::{Error, Result};
use firesteel_vector::{Batch, Reservation};
use parking_lot::Mutex;

use super::allowance::Allowance;
use super::definition::Definition;
use super::groups::GroupTable;
use super::in_hash_order;
use super::partitions::{DEEPEST_LEVEL, Form, Partitions, Piece};
use crate::pipeline::{Emit, Flow, Reader, Source, Stream, emit_chunks, partitions_by_size};
use crate::runtime::Cancellation;

/// Splitting costs less than the cache misses of a larger table.
const MOST_GROUPS: usize = 1 << 18;
/// A smaller table is not split, and smaller partitions are merged together.
const LEAST_BYTES: usize = 128 << 10;

/// The order of the groups.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Any,
    ByHash,
    /// That of the one key, in which the pieces already are.
    Ascending,
}

pub(super) struct Merge {
    pub definition: Definition,
    pub allowance: Allowance,
    pub cancellation: Cancellation,
    pub order: Order,
    /// What the pieces in memory hold.
    pub reservations: Mutex<Vec<Reservation>>,
}

/// Each morsel is taken when it is read.
struct Morsels(Merge, Vec<Mutex<Option<Vec<Piece>>>>);

/// One thread's instance.
struct Merger<'a> {
    merge: &'a Merge,
    /// How many groups a row made in the last table. The hash makes partitions alike in that.
    groups_per_row: f64,
}

impl Merge {
    /// No key may be in two of `partitions`.
    pub(super) fn stream(self, partitions: Vec<Vec<Piece>>) -> Stream {
        let (mut morsels, mut rows, mut bytes) = (Vec::<Vec<Piece>>::new(), 0, 0);
        let mut last_bytes = 0;
        for pieces in partitions {
            let own_bytes: usize = pieces.iter().map(|piece| piece.rows.bytes()).sum();
            (rows, bytes) = (rows + rows_of(&pieces), bytes + own_bytes);
            match morsels.last_mut() {
                Some(last) if last_bytes < LEAST_BYTES => last.extend(pieces),
                _ => {
                    morsels.push(pieces);
                    last_bytes = 0;
                }
            }
            last_bytes += own_bytes;
        }
        let partitions = partitions_by_size(morsels.len(), bytes);
        let morsels = morsels.into_iter().map(|pieces| Mutex::new(Some(pieces)));
        Stream::new(Arc::new(Morsels(self, morsels.collect())), partitions, rows)
    }

    fn release(&self, mut bytes: usize) {
        for reservation in self.reservations.lock().iter_mut() {
            let part = bytes.min(reservation.bytes());
            reservation.shrink(part);
            bytes -= part;
        }
    }
}

impl Source for Morsels {
    fn start(&self) -> Reader<'_> {
        let mut merger = Merger { merge: &self.0, groups_per_row: 0.0 };
        Box::new(move |morsel, _, emit| {
            let pieces = self.1[morsel].lock().take();
            let pieces = pieces.ok_or_else(|| Error::internal("Groups were read twice."))?;
            merger.merge(pieces, 0, emit)
        })
    }
}

impl Merger<'_> {
    fn merge(&mut self, pieces: Vec<Piece>, level: u32, emit: Emit) -> Result<Flow> {
        let Merge { definition, allowance, order, .. } = self.merge;
        let rows = rows_of(&pieces);
        let expected = (rows as f64 * self.groups_per_row) as usize;
        let mut pieces = pieces.into_iter();
        if expected > MOST_GROUPS && level == 0 {
            return self.split(None, pieces, level, emit);
        }
        let mut table = match order {
            Order::Ascending => GroupTable::ascending(definition),
            _ => GroupTable::new(definition),
        };
        // A wrong guess must not be what makes the table too large.
        table.reserve((expected + expected / 32).min(MOST_GROUPS).min(allowance.share / 512));
        let mut reservation = allowance.reservation();
        while let Some(piece) = pieces.next() {
            match self.read(piece, level)? {
                (states, Form::States) => table.merge(&states)?,
                (rows, Form::Rows) => {
                    let groups = table.assign(&rows, None)?;
                    table.update(&rows, groups.as_deref(), 0, 0)?;
                }
            }
            // Growing, exporting and finishing all copy the table.
            let bytes = 2 * table.bytes();
            let reserved = reservation.resize(bytes);
            let is_large = reserved.is_err()
                || bytes > allowance.share.max(LEAST_BYTES)
                || table.len() > 2 * MOST_GROUPS;
            if is_large && table.len() > 1 && level < DEEPEST_LEVEL {
                let states = table.export()?;
                drop((table, reservation));
                return self.split(Some(states), pieces, level, emit);
            }
            reserved?;
        }
        self.groups_per_row = table.len() as f64 / rows.max(1) as f64;
        let mut groups = table.finish()?;
        if *order == Order::ByHash {
            groups = in_hash_order(&groups, definition.key_types.len());
        }
        reservation.shrink(reservation.bytes() / 2);
        emit_chunks(&groups, emit)
    }

    fn split(
        &mut self,
        merged: Option<Batch>,
        pieces: impl Iterator<Item = Piece>,
        level: u32,
        emit: Emit,
    ) -> Result<Flow> {
        let Merge { definition, allowance, .. } = self.merge;
        let mut parts = Partitions::new(definition.key_types.len(), level + 1, allowance.share);
        let mut reservation = allowance.reservation();
        let merged = merged.map(|states| Ok((states, Form::States)));
        for read in merged.into_iter().chain(pieces.map(|piece| self.read(piece, level))) {
            let (batch, form) = read?;
            parts.add(&batch, form)?;
            allowance.hold(&mut reservation, &mut parts)?;
        }
        for pieces in parts.finish()?.into_iter().filter(|pieces| !pieces.is_empty()) {
            reservation.shrink(pieces.iter().map(Piece::held).sum());
            if self.merge(pieces, level + 1, emit)? == Flow::Enough {
                return Ok(Flow::Enough);
            }
        }
        Ok(Flow::Continue)
    }

    fn read(&self, piece: Piece, level: u32) -> Result<(Batch, Form)> {
        self.merge.cancellation.check()?;
        if level == 0 {
            self.merge.release(piece.held());
        }
        let form = piece.form;
        Ok((piece.into_batch()?, form))
    }
}

fn rows_of(pieces: &[Piece]) -> usize {
    pieces.iter().map(|piece| piece.rows.rows()).sum()
}

/// Exports of ascending keys as partitions, if they overlap at their ends at most.
pub(super) fn chain<'a>(runs: impl Iterator<Item = &'a Batch>) -> Option<Vec<Vec<Piece>>> {
    let key = |run: &Batch, row| Some(run.columns[0].entries().slice(row, 1).integers()?[0]);
    let runs = runs.map(|run| Some((key(run, 0)?, key(run, run.rows - 1)?, run)));
    let mut runs: Vec<_> = runs.collect::<Option<_>>()?;
    runs.sort_by_key(|&(first, last, _)| (first, last));
    let (mut partitions, mut end) = (Vec::<Vec<Piece>>::new(), None);
    for (first, last, run) in runs {
        if end > Some(first) {
            return None;
        }
        let shared = usize::from(end.replace(last) == Some(first));
        if shared > 0 {
            partitions.last_mut()?.push(Piece::of_states(run.slice(0, 1)));
        }
        if shared < run.rows {
            partitions.push(vec![Piece::of_states(run.slice(shared, run.rows - shared))]);
        }
    }
    Some(partitions)
}
