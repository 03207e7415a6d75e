//! One partition that is larger than memory, a piece at a time.
//!
//! ```text
//! │ dropped │ context │ ready to emit │ not yet complete │ still on disk
//!           └────────────── one slab ────────────────────┘
//! ```
//!
//! Each slab is computed as if it were the whole partition. It starts with as many emitted rows as
//! the frames reach back to, and its last rows wait for those that their frames reach ahead to.
//! What the dropped rows add to a rank or to a running aggregate is carried along.

use firesteel_plan::window::{Edge, Ranking, Window, WindowCall, WindowFunction};
use firesteel_types::{DataType, Error, Result};
use firesteel_vector::{Batch, Flat, Vector, simd};

use super::picking::{NO_ROW, pick};
use super::slab::{Lead, Slab};
use super::{Definition, Sorted};
use crate::pipeline::{Emit, Flow, emit_chunks};
use crate::sort::merge::{Cut, Merge};
use crate::sort::table::Table;

/// The aggregates whose states are small, and merge in any order.
const CARRIED: [&str; 16] = [
    "sum",
    "count",
    "avg",
    "count_if",
    "min",
    "max",
    "bool_and",
    "bool_or",
    "stddev",
    "stddev_samp",
    "stddev_pop",
    "variance",
    "var_samp",
    "var_pop",
    "mean",
    "std",
];

/// How far a window's functions look from a row, besides what is carried.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    back: usize,
    ahead: usize,
    to_peers: bool,
}

/// What a call knows of the dropped rows.
#[derive(Clone, Default)]
struct Carry {
    /// Its result for the slab's first row.
    first: Option<Vector>,
    /// A running aggregate's state.
    seed: Vec<Flat>,
}

impl Reach {
    /// `None` if a function needs the whole partition.
    pub(super) fn of(window: &Window) -> Option<Self> {
        use WindowFunction as F;
        let mut reach = Self::default();
        for call in &window.calls {
            match (&call.function, &call.frame) {
                (F::Ranking(Ranking::RowNumber | Ranking::Rank | Ranking::DenseRank), _) => {}
                (F::Shift { offset, ignore_nulls: false }, _) => {
                    reach.include(&Edge::Row(*offset))?
                }
                (F::Ranking(_) | F::Shift { .. }, _) => return None,
                (_, [start @ Edge::Row(_), end]) => reach.include(start).and(reach.include(end))?,
                (
                    F::Nth { position: 1 | -1, .. },
                    [Edge::Partition, end @ (Edge::Row(0) | Edge::Peers)],
                ) if call.filter.is_none() => reach.include(end)?,
                (F::Aggregate { function, .. }, [Edge::Partition, end])
                    if CARRIED.contains(&&**function) =>
                {
                    reach.include(end)?
                }
                _ => return None,
            }
        }
        Some(reach)
    }

    fn include(&mut self, edge: &Edge) -> Option<()> {
        match *edge {
            Edge::Row(rows @ ..0) => self.back = self.back.max(rows.unsigned_abs() as usize),
            Edge::Row(rows) => self.ahead = self.ahead.max(rows as usize),
            Edge::Peers => self.to_peers = true,
            _ => return None,
        }
        Some(())
    }

    /// How many of a slab's rows have their whole frames, if more rows follow it.
    fn complete(self, leads: &[Lead]) -> usize {
        let peers = leads.iter().rposition(|lead| !self.to_peers || *lead != Lead::Nothing);
        peers.unwrap_or(0).min(leads.len().saturating_sub(self.ahead))
    }
}

/// Emits the partition that `cuts` divide.
pub(super) fn emit(
    definition: &Definition,
    reach: Reach,
    merge: &Merge,
    cuts: &[Cut],
    emit: Emit,
) -> Result<Flow> {
    let (layout, team) = (merge.layout(), merge.layout().alone());
    let calls = || definition.window.calls.iter().zip(&definition.results);
    let mut carries = vec![Carry::default(); definition.results.len()];
    let (mut rest, mut emitted, mut dropped) = (Vec::<Batch>::new(), 0, 0);
    for (at, range) in cuts.windows(2).enumerate() {
        let mut reservation = layout.reserve();
        reservation.grow(rest.iter().map(Batch::bytes).sum())?;
        let read = merge.read([range[0], range[1]], &mut reservation)?;
        rest.push(Batch::new(read.columns, read.rows));
        let table = Table::concatenate(rest, &layout.types, team)?;
        let sorted: Sorted = definition.sort(table, &layout.keys, team)?;
        let (rows, is_last) = (sorted.table.rows, at + 2 == cuts.len());
        reservation.resize(sorted.table.bytes() + rows * size_of::<u64>())?;
        let slab = Slab::new(definition, &sorted, 0..rows, team);
        let complete = if is_last { rows } else { reach.complete(&sorted.leads).max(emitted) };
        // The next slab starts with an emitted row, whose results are final.
        let next = complete.saturating_sub(reach.back.max(1));
        let mut results = Vec::new();
        for ((call, result), carry) in calls().zip(&mut carries) {
            let own = slab.compute(call, result.data_type(), &carry.seed)?;
            let own = carry.correct(call, own, result.data_type(), dropped)?;
            if next > 0 {
                carry.advance(call, &slab, &own, next)?;
            }
            results.push(own);
        }
        let output = slab.beside(results).slice(emitted, complete - emitted);
        if emit_chunks(&output, emit)? == Flow::Enough {
            return Ok(Flow::Enough);
        }
        rest = vec![crate::spill::compact(
            sorted.table.select(&sorted.order.slice(next, rows - next)),
        )];
        (emitted, dropped) = (complete - next, dropped + next);
    }
    Ok(Flow::Continue)
}

impl Carry {
    /// The true results, from `own` of a slab that comes after `dropped` rows.
    fn correct(
        &self,
        call: &WindowCall,
        own: Vector,
        data_type: &DataType,
        dropped: usize,
    ) -> Result<Vector> {
        let Some(first) = &self.first else { return Ok(own) };
        match (&call.function, &call.frame[0]) {
            (WindowFunction::Ranking(ranking), _) => {
                let first = first.flatten().numbers::<i32>()?[0];
                let before = if matches!(ranking, Ranking::DenseRank) {
                    first as usize - 1
                } else {
                    dropped
                };
                let Ok(before) = i32::try_from(before + own.len()).map(|_| before as i32) else {
                    return Err(Error::not_implemented("A rank over 2,147,483,647"));
                };
                let rank = |own: i32| if own == 1 { first } else { own + before };
                Ok(Flat::new(simd::map(own.flatten().numbers()?, rank), None).into())
            }
            (&WindowFunction::Nth { position, ignore_nulls }, Edge::Partition) => {
                let is_null = |values: &Vector, row| values.entries().is_null(values.entry_of(row));
                let is_carried = |row: u32| match position {
                    1 => !ignore_nulls || !is_null(first, 0),
                    _ => ignore_nulls && is_null(&own, row as usize),
                };
                let rows =
                    (0..own.len() as u32).map(|row| if is_carried(row) { NO_ROW } else { row });
                let first = Vector::Constant { value: first.flatten(), rows: own.len() };
                pick(&own, rows.collect(), &first, data_type)
            }
            _ => Ok(own),
        }
    }

    /// Drops the rows of `slab` before `next`.
    fn advance(
        &mut self,
        call: &WindowCall,
        slab: &Slab,
        results: &Vector,
        next: usize,
    ) -> Result<()> {
        self.first = Some(results.slice(next, 1).flatten().take(&[0]).into());
        if let (WindowFunction::Aggregate { function, semantics }, Edge::Partition) =
            (&call.function, &call.frame[0])
        {
            let kept = slab.kept(call, false)?;
            let aggregate = slab.aggregate(call, function, semantics, &kept, &self.seed)?;
            self.seed = aggregate.state_of_first(kept.before(next as u32) as usize)?;
        }
        Ok(())
    }
}
