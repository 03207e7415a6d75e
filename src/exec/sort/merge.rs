//! Merging runs by cutting all of them at the same keys.
//!
//! ```text
//! run 1   [ a ·· │ ·· ][ f ···· ][ m │ ····· ]
//! run 2   [ b ][ │ d ······ ][ h ··· │ ][ r ··· ]
//!        range 0 │      range 1      │  range 2
//! ```
//!
//! The blocks' first rows, sorted, are an even sample of all rows, so cuts at every so many of them
//! give ranges that fit in memory. No two rows tie, so that holds however skewed the keys are. Each
//! range is read and sorted by itself, on any thread. Too many runs are first merged into fewer.

use std::ops::Range;
use std::sync::Arc;

use firesteel_types::{Error, Result};
use firesteel_vector::{Builder, Cells, Flat, Reservation};

use super::collect::Layout;
use super::order::{Key, compare_rows, sorted_and_marked};
use super::runs::Run;
use super::table::Table;
use crate::spill::Spilled;
use crate::team::Team;

pub(crate) struct Merge {
    layout: Arc<Layout>,
    blocks: Vec<Spilled>,
    /// The blocks of each run.
    runs: Vec<Range<usize>>,
    /// The key columns of each block's first row.
    firsts: Vec<Arc<Flat>>,
    _reservations: Vec<Reservation>,
}

/// A place in the order: just before or after the rows that share `keys` leading keys with the
/// first row of `block`.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    block: usize,
    keys: usize,
    after: bool,
}

impl Cut {
    const START: Self = Self { block: 0, keys: 0, after: false };
    const END: Self = Self { block: 0, keys: 0, after: true };
}

impl Merge {
    pub(super) fn of(layout: &Arc<Layout>, mut runs: Vec<Run>, team: Team) -> Result<Self> {
        let fan_in = layout.sizes.fan_in;
        while runs.len() > fan_in {
            let (groups, mut rest) = (runs.len().div_ceil(fan_in), runs.into_iter());
            let groups = (0..groups).map(|_| rest.by_ref().take(fan_in).collect());
            runs = team.map(groups, |group| Self::new(layout, group)?.into_run())?;
        }
        Self::new(layout, runs)
    }

    fn new(layout: &Arc<Layout>, all: Vec<Run>) -> Result<Self> {
        let Run { mut blocks, mut firsts, .. } = Run::new(layout);
        let (mut runs, mut reservations) = (Vec::new(), Vec::new());
        for run in all {
            runs.push(blocks.len()..blocks.len() + run.blocks.len());
            blocks.extend(run.blocks);
            reservations.push(run.reservation);
            for (all, own) in firsts.iter_mut().zip(run.firsts) {
                all.append_flat(&own.finish())?;
            }
        }
        let firsts = firsts.into_iter().map(|column| Arc::new(column.finish())).collect();
        Ok(Self { layout: layout.clone(), blocks, runs, firsts, _reservations: reservations })
    }

    fn into_run(self) -> Result<Run> {
        let (layout, mut run) = (&*self.layout, Run::new(&self.layout));
        for range in self.ranges()? {
            let table = self.read(range, &mut layout.reserve())?;
            run.append(layout, &table, &layout.sort(&table, layout.alone())?)?;
        }
        Ok(run)
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn rows(&self) -> usize {
        self.blocks.iter().map(Spilled::rows).sum()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.blocks.iter().map(Spilled::bytes).sum()
    }

    /// Ranges that each fit in memory, in order.
    pub(super) fn ranges(&self) -> Result<Vec<[Cut; 2]>> {
        let stretches = self.stretches(self.layout.keys.len())?;
        Ok(stretches.iter().map(|cuts| [cuts[0], cuts[cuts.len() - 1]]).collect())
    }

    /// Stretches of the order, in order, that never part rows with the same `leading` keys. Each is
    /// given by its cuts: two if it fits in memory, and more if it is one such group that does not.
    pub(crate) fn stretches(&self, leading: usize) -> Result<Vec<Vec<Cut>>> {
        let (layout, step) = (&*self.layout, self.layout.sizes.range_blocks);
        let keys: Vec<Key> = layout.keys.iter().map(|key| key.1).enumerate().collect();
        let follows = |shared| shared >= leading;
        let (blocks, follows) =
            sorted_and_marked(&self.firsts, &keys, self.blocks.len(), layout.alone(), follows)?;
        let cut = |at: usize, keys, after| Cut { block: blocks[at] as usize, keys, after };
        let (mut stretches, mut open, mut size, mut first) = (Vec::new(), Cut::START, 0, 0);
        for length in follows.chunk_by(|_, follows| *follows).map(<[bool]>::len) {
            let before = cut(first, leading, false);
            if size + length > step {
                stretches.push(vec![open, before]);
                (open, size) = (before, 0);
            }
            size += length;
            if length > step {
                (open, size) = (cut(first, leading, true), 0);
                let within = (first..first + length).step_by(step).skip(1);
                let within = within.map(|at| cut(at, keys.len(), false));
                stretches.push([before].into_iter().chain(within).chain([open]).collect());
            }
            first += length;
        }
        stretches.push(vec![open, Cut::END]);
        Ok(stretches)
    }

    /// The rows between two cuts, not yet in order. `reservation` grows by what they need.
    pub(crate) fn read(&self, range: [Cut; 2], reservation: &mut Reservation) -> Result<Table> {
        let layout = &*self.layout;
        let firsts: Vec<Cells> = self.firsts.iter().map(|column| column.cells()).collect();
        let split = |cells: &[Cells], rows: Range<usize>, cut: Cut| {
            partition_point(rows, |row| {
                let keys = &layout.keys[..cut.keys];
                let ordering = compare_rows(keys, (cells, row), (&firsts, cut.block));
                ordering.is_lt() || ordering.is_eq() && cut.after
            })
        };
        let overlapping = |run: &Range<usize>| {
            let [start, end] = range.map(|cut| split(&firsts, run.clone(), cut));
            &self.blocks[start.saturating_sub(1).max(run.start)..end]
        };
        let spans: Vec<&[Spilled]> = self.runs.iter().map(overlapping).collect();
        let blocks = || spans.iter().copied().flatten();
        let most_rows: usize = blocks().map(Spilled::rows).sum();
        if most_rows > i32::MAX as usize {
            return Err(Error::not_implemented("Holding over 2,147,483,647 rows of one partition"));
        }
        let bytes: usize = blocks().map(Spilled::bytes).sum();
        reservation.grow(bytes + most_rows * layout.working_bytes)?;
        let mut builders: Vec<Builder> = layout.types.iter().map(Builder::new).collect();
        builders.iter_mut().for_each(|builder| builder.reserve(most_rows));
        for (span, at) in spans.iter().flat_map(|span| (0..span.len()).map(move |at| (span, at))) {
            layout.cancellation.check()?;
            let mut batch = span[at].read()?;
            if at == 0 || at + 1 == span.len() {
                let keys = layout.keys.iter().map(|&(column, _)| batch.columns[column].flatten());
                let keys: Vec<_> = keys.collect();
                let cells: Vec<Cells> = keys.iter().map(|column| column.cells()).collect();
                let [start, end] = range.map(|cut| split(&cells, 0..batch.rows, cut));
                batch = batch.slice(start, end - start);
            }
            builders.iter_mut().zip(&batch.columns).try_for_each(|(own, new)| own.append(new))?;
        }
        let rows = builders.last().map_or(0, Builder::len);
        Ok(Table { columns: builders.into_iter().map(|own| own.finish().into()).collect(), rows })
    }
}

/// The first of `rows` that fails `test`, which holds for all before it.
fn partition_point(mut rows: Range<usize>, test: impl Fn(usize) -> bool) -> usize {
    while !rows.is_empty() {
        let middle = rows.start.midpoint(rows.end);
        if test(middle) { rows.start = middle + 1 } else { rows.end = middle }
    }
    rows.start
}
