//! A join's build side: its columns, each in one piece, and an index from keys to rows.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use firesteel_plan::physical::{JoinKind, RuntimeFilterId};
use firesteel_types::{Error, Result};
use firesteel_vector::{BATCH_ROWS, Batch, NullBuffer, Reservation, Selection, Vector};

use super::columns::concatenate;
use super::index::{Index, Keys};
use super::matches::Matches;
use super::ranges::Ranges;
use super::{Join, Origin};
use crate::keys::KeyFilter;
use crate::team::Team;

/// Row numbers have 32 bits, and a few of them are set aside.
pub(super) const MOST_ROWS: usize = u32::MAX as usize - BATCH_ROWS;

pub(super) struct BuildSide {
    pub rows: usize,
    /// If the join pads probe rows, each column has one more row, which is null.
    pub columns: Vec<Vector>,
    pub index: Index,
    pub matches: Matches,
    pub ranges: Option<Ranges>,
    /// For each row, whether it has met a match; empty if the kind does not care.
    pub matched: Vec<AtomicBool>,
    pub filters: Vec<(RuntimeFilterId, KeyFilter)>,
    _memory: Reservation,
}

impl BuildSide {
    /// `memory` is what [`Join::cost`] foresaw for the `chunks`, and is then set to what they take.
    pub(super) fn new(
        join: &Join,
        team: Team,
        chunks: Vec<Batch>,
        mut memory: Reservation,
        makes_filters: bool,
    ) -> Result<Self> {
        let rows = chunks.iter().map(|chunk| chunk.rows).sum();
        if rows > MOST_ROWS {
            let what = "Holding four billion rows of a join's build side in memory";
            return Err(Error::not_implemented(what));
        }
        let mut columns = whole_columns(join, team, chunks)?;

        // A row with a null key matches nothing, so the index leaves it out.
        let keys: Vec<Vector> =
            join.build_keys.iter().map(|&at| columns[at].slice(0, rows)).collect();
        let valid = join.valid_rows(&keys).map(|valid| Selection::from_mask(valid.inner()));
        let keys = match &valid {
            Some(valid) => {
                let columns = keys.into_iter().map(|key| key.entries().take(valid).into());
                Batch::new(columns.collect(), valid.len())
            }
            None => Batch::new(keys, rows),
        };
        columns.truncate(join.payload);

        let keys = Keys::new(team, &join.keys, keys)?;
        let needs_rows = join.residual.is_some() || !join.kind.asks_whether();
        let (index, numbers) = keys.index(needs_rows, &mut memory)?;
        let filters = if makes_filters { keys.filters(&index, &mut memory)? } else { Vec::new() };
        drop(keys);
        let (count, lists_all) = (index.count(), join.comparisons.is_some());
        let (numbers, valid) =
            if needs_rows { (numbers, valid.as_deref()) } else { (Vec::new(), None) };
        let mut matches = Matches::new(team, numbers, count, valid, rows as u32, lists_all)?;
        let ranges = match (&join.comparisons, &mut matches) {
            (Some(comparisons), Matches::Many(lists)) => {
                let unpadded = columns.iter().map(|column| column.slice(0, rows)).collect();
                comparisons.index(team, &Batch::new(unpadded, rows), lists)?
            }
            _ => None,
        };
        let tracked = if join.keeps_build_rows() { rows + 1 } else { 0 };
        let matched = (0..tracked).map(|_| AtomicBool::new(false)).collect();

        let column_bytes = |column: &Vector| match column {
            Vector::Dictionary { indices, entries } => 4 * indices.len() + entries.bytes(),
            _ => column.entries().bytes(),
        };
        let held = (columns.iter().map(column_bytes))
            .chain(filters.iter().map(|(_, filter)| filter.bytes()))
            .chain(ranges.iter().map(Ranges::bytes))
            .chain([index.bytes(), matches.bytes(), tracked]);
        // What is counted twice here, such as a key that is also a column, must not fail the query.
        memory.shrink(memory.bytes().saturating_sub(held.sum()));
        Ok(Self { rows, columns, index, matches, ranges, matched, filters, _memory: memory })
    }

    pub(super) fn column(&self, column: usize, rows: &Selection) -> Vector {
        match self.columns[column].entries() {
            only if only.len() == 1 => Vector::Constant { value: only.clone(), rows: rows.len() },
            _ => self.columns[column].select(rows),
        }
    }

    pub(super) fn mark(&self, rows: &[u32]) {
        for &row in rows {
            // Reading first leaves the cache line shared between threads.
            if !self.matched[row as usize].load(Relaxed) {
                self.matched[row as usize].store(true, Relaxed);
            }
        }
    }

    /// How many batches of rows the kind may emit once the whole probe side has passed.
    pub(super) fn leftover_batches(&self) -> usize {
        self.matched.len().saturating_sub(1).div_ceil(BATCH_ROWS)
    }

    pub(super) fn leftovers(&self, join: &Join, batch: usize) -> Batch {
        let (start, wanted) = (batch * BATCH_ROWS, join.kind == JoinKind::BuildSemi);
        let marks = &self.matched[start..self.rows.min(start + BATCH_ROWS)];
        let (mut rows, mut count) = (vec![0; marks.len()], 0);
        for (row, mark) in (start as u32..).zip(marks) {
            rows[count] = row;
            count += usize::from(mark.load(Relaxed) == wanted);
        }
        rows.truncate(count);
        let rows = Selection::from(rows);
        let columns = join.output.iter().zip(&join.output_types).map(|pair| match pair {
            (Origin::Build(column), _) => self.column(*column, &rows),
            (_, data_type) => Vector::nulls(data_type, count),
        });
        Batch::new(columns.collect(), count)
    }
}

fn whole_columns(join: &Join, team: Team, chunks: Vec<Batch>) -> Result<Vec<Vector>> {
    let mut columns = vec![Vec::with_capacity(chunks.len() + 1); join.build_types.len()];
    for chunk in chunks {
        columns.iter_mut().zip(chunk.columns).for_each(|(parts, part)| parts.push(part));
    }
    let columns = columns.into_iter().zip(&join.build_types).enumerate();
    Result::from_iter(columns.map(|(column, (mut parts, data_type))| {
        if join.kind.pads_probe_rows() && column < join.payload {
            parts.push(Vector::nulls(data_type, 1));
        }
        concatenate(team, parts, data_type, !join.build_keys.contains(&column))
    }))
}

impl Join {
    /// The rows whose `keys` have no null that keeps them from matching, unless that is all.
    pub(super) fn valid_rows(&self, keys: &[Vector]) -> Option<NullBuffer> {
        let strict = keys.iter().zip(&self.keys).filter(|(_, key)| !key.null_safe);
        strict.fold(None, |all, (key, _)| NullBuffer::union(all.as_ref(), key.validity().as_ref()))
    }

    /// About the most memory that building on `rows` rows of `bytes` takes.
    pub(super) fn cost(&self, rows: usize, bytes: usize) -> usize {
        bytes + rows * if self.comparisons.is_some() { 64 } else { 32 }
    }
}
