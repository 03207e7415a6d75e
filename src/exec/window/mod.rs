//! Window functions. The rows are sorted once by partition and order, in memory or through disk.
//!
//! The sorted rows are cut, between partitions, into [slabs](slab) of at least a batch, and each is a
//! morsel. A slab that is too large to leave to one thread is computed ahead by all. From disk, rows
//! come in ranges of whole partitions, and a partition that is larger than a range comes in
//! [pieces]. Two shapes avoid most of the sort: see [`contenders`] and [`whole_partitions`].

mod aggregates;
mod contenders;
mod differences;
mod extremes;
mod frames;
mod picking;
mod pieces;
mod ranking;
mod slab;
mod tree;
mod whole_partitions;

use std::ops::Range;
use std::sync::Arc;

use contenders::Contenders;
use firesteel_plan::physical::{Operator, PhysicalPlan};
use firesteel_plan::window::Window;
use firesteel_plan::{Attribute, Expr, SortOrder};
use firesteel_types::{Error, Result};
use firesteel_vector::{BATCH_ROWS, Batch, Reservation, Selection};
use slab::{Lead, Slab, WORKING_BYTES_PER_ROW};

use crate::pipeline::{Emit, Flow, Stream, emit_chunks, partitions_by_size};
use crate::runtime::Query;
use crate::scheduler::{INLINE_ROWS, Task};
use crate::sort::collect::{Collected, Collector, Layout};
use crate::sort::merge::{Cut, Merge};
use crate::sort::order::{BYTES_PER_ROW, Key};
use crate::sort::stream_of;
use crate::sort::table::Table;
use crate::team::Team;

struct Definition {
    window: Window,
    input: Arc<[Attribute]>,
    results: Vec<Attribute>,
    layout: Layout,
    /// How many of the layout's keys partition. The others order.
    partition_keys: usize,
    is_small: bool,
}

struct Sorted {
    table: Table,
    order: Selection,
    leads: Vec<Lead>,
}

pub(crate) fn stream(query: &Query, window: &Window, plan: &PhysicalPlan) -> Result<Stream> {
    if whole_partitions::suffice(window) {
        return whole_partitions::stream(query, window, plan);
    }
    sorted_stream(query, window, plan, query.lower(&plan.inputs[0])?, None)
}

/// The stream of `plan`, for a filter by `condition`. A window may leave out or misrank rows that
/// the filter is sure to drop.
pub(crate) fn under_filter(query: &Query, plan: &PhysicalPlan, condition: &Expr) -> Result<Stream> {
    if let Operator::Window(window) = &plan.operator
        && let Some(bound) = contenders::Bound::of(window, plan, condition)
    {
        return sorted_stream(query, window, plan, query.lower(&plan.inputs[0])?, Some(bound));
    }
    query.lower(plan)
}

fn sorted_stream(
    query: &Query,
    window: &Window,
    plan: &PhysicalPlan,
    rows: Stream,
    bound: Option<contenders::Bound>,
) -> Result<Stream> {
    let mut definition = Definition::new(query, window, plan)?;
    let (layout, is_ordered) = (&definition.layout, !definition.order_keys().is_empty());
    let sinks = match bound.filter(|_| is_ordered && rows.rows() >= INLINE_ROWS) {
        Some(bound) => Contenders::collect(query, &definition, &rows, bound)?,
        None => query.run(&rows, Task::Morsel, || Collector::new(query, layout))?,
    };
    drop(rows);
    match Collected::of(query, layout, sinks)? {
        Collected::Memory(mut tables, reservations) => {
            let Some((_, table)) = tables.pop() else { return Ok(Stream::default()) };
            definition.is_small = table.rows < INLINE_ROWS;
            definition.stream_table(query, table, reservations)
        }
        Collected::Disk(mut merges) => {
            merges.pop().map_or(Ok(Stream::default()), |(_, merge)| definition.stream_merge(merge))
        }
    }
}

fn position(input: &[Attribute], expr: &Expr) -> Result<usize> {
    let found = input.iter().position(|column| expr.as_column() == Some(column.id));
    found.ok_or_else(|| Error::internal("A window reads what is not a column of its input."))
}

impl Definition {
    fn new(query: &Query, window: &Window, plan: &PhysicalPlan) -> Result<Self> {
        let input = plan.inputs[0].output.clone();
        let varies = |key: &Expr| key.as_literal().is_none();
        let partition = window.partition.iter().map(|key| (key, SortOrder::ASCENDING));
        let keys = partition.chain(window.order.iter().map(|key| (&key.expr, key.order)));
        let keys = keys.filter(|(key, _)| varies(key));
        let keys = keys.map(|(key, order)| Ok((position(&input, key)?, order)));
        let types = input.iter().map(|column| column.data_type().clone()).collect();
        let working = BYTES_PER_ROW + WORKING_BYTES_PER_ROW;
        Ok(Self {
            layout: Layout::new(query, types, keys.collect::<Result<_>>()?, working, "a window"),
            window: window.clone(),
            results: window.results(&plan.output).to_vec(),
            partition_keys: window.partition.iter().filter(|key| varies(key)).count(),
            is_small: false,
            input,
        })
    }

    fn order_keys(&self) -> &[Key] {
        &self.layout.keys[self.partition_keys..]
    }

    /// Sorts by `keys`, which start with the window's.
    fn sort(&self, table: Table, keys: &[Key], team: Team) -> Result<Sorted> {
        let lead = |shared: usize| match shared {
            _ if shared < self.partition_keys => Lead::Partition,
            _ if shared < self.layout.keys.len() => Lead::Peers,
            _ => Lead::Nothing,
        };
        let (order, mut leads) = table.sort(keys, team, lead)?;
        leads.iter_mut().take(1).for_each(|first| *first = Lead::Partition);
        Ok(Sorted { table, order: order.into(), leads })
    }

    fn partitions(&self, morsels: usize, bytes: usize) -> Vec<u32> {
        partitions_by_size(morsels, if self.window.partition.is_empty() { 0 } else { bytes })
    }

    fn stream_table(self, query: &Query, table: Table, held: Vec<Reservation>) -> Result<Stream> {
        let (rows, threads) = (table.rows, query.runtime.threads());
        let team = Team::for_rows(query, rows);
        let sorted = self.sort(table, &self.layout.keys, team)?;
        drop(held);
        let slabs = team.map(sorted.slabs(), |span| {
            let is_large = threads > 1 && span.len() > INLINE_ROWS.max(rows / threads / 2);
            let ahead = is_large.then(|| Slab::new(&self, &sorted, span.clone(), team).output());
            Ok((span, ahead.transpose()?))
        })?;
        let (mut morsels, mut reservation) = (Vec::new(), self.layout.reserve());
        reservation.grow(sorted.table.bytes() + rows * (size_of::<u32>() + size_of::<Lead>()))?;
        for (span, ahead) in slabs {
            let Some(batch) = ahead else {
                morsels.push(Morsel::Slab(span));
                continue;
            };
            let results = self.window.results(&batch.columns).iter();
            reservation.grow(results.map(|result| result.entries().bytes()).sum())?;
            morsels.extend(batch.chunks().map(Morsel::Computed));
        }
        let partitions = self.partitions(morsels.len(), reservation.bytes());
        let read = move |morsel: &Morsel, emit: Emit| match morsel {
            Morsel::Slab(span) => self.emit(&sorted, span.clone(), emit),
            Morsel::Computed(batch) => emit(batch.clone()),
        };
        Ok(stream_of(partitions.into_iter().zip(morsels), rows, vec![reservation], read))
    }

    fn stream_merge(self, merge: Merge) -> Result<Stream> {
        let (stretches, rows) = (merge.stretches(self.partition_keys)?, merge.rows());
        let partitions = self.partitions(stretches.len(), merge.bytes());
        let read = move |cuts: &Vec<Cut>, emit: Emit| {
            let is_large = cuts.len() > 2;
            if is_large && let Some(reach) = pieces::Reach::of(&self.window) {
                return pieces::emit(&self, reach, &merge, cuts, emit);
            }
            let mut reservation = match is_large {
                true => self
                    .layout
                    .memory
                    .reservation("a window partition whose functions need all of its rows at once"),
                false => self.layout.reserve(),
            };
            let table = merge.read([cuts[0], cuts[cuts.len() - 1]], &mut reservation)?;
            let sorted = self.sort(table, &merge.layout().keys, self.layout.alone())?;
            reservation.resize(sorted.table.bytes() + sorted.table.rows * size_of::<u64>())?;
            for span in sorted.slabs() {
                if self.emit(&sorted, span, emit)? == Flow::Enough {
                    return Ok(Flow::Enough);
                }
            }
            Ok(Flow::Continue)
        };
        Ok(stream_of(partitions.into_iter().zip(stretches), rows, Vec::new(), read))
    }

    fn emit(&self, sorted: &Sorted, span: Range<usize>, emit: Emit) -> Result<Flow> {
        emit_chunks(&Slab::new(self, sorted, span, self.layout.alone()).output()?, emit)
    }
}

enum Morsel {
    Slab(Range<usize>),
    Computed(Batch),
}

impl Sorted {
    fn slabs(&self) -> Vec<Range<usize>> {
        let (mut spans, mut start, rows) = (Vec::new(), 0, self.table.rows);
        while start < rows {
            let least = rows.min(start + BATCH_ROWS - BATCH_ROWS / 8);
            let more = self.leads[least..].iter().take_while(|lead| **lead != Lead::Partition);
            let end = least + more.count();
            spans.push(start..end);
            start = end;
        }
        spans
    }
}
