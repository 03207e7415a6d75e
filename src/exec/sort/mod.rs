//! Sorting, which is stable. It holds its rows while they fit its share of memory, and otherwise
//! [merges](merge) sorted runs from disk. With a small limit it holds only [contenders](top).

pub(crate) mod collect;
pub(crate) mod merge;
pub(crate) mod order;
mod radix;
mod runs;
pub(crate) mod table;
pub(crate) mod top;
pub(crate) mod words;

use std::sync::Arc;

use collect::{Collected, Collector, Layout};
use firesteel_plan::physical::PhysicalPlan;
use firesteel_plan::{Expr, SortKey};
use firesteel_types::Result;
use firesteel_vector::{BATCH_ROWS, Reservation};
use merge::Merge;
use table::Table;

use crate::expression::place_key;
use crate::pipeline::{Emit, Flow, Reader, Source, Stream, emit_chunks, partitions_by_size};
use crate::runtime::Query;
use crate::scheduler::Task;
use crate::team::Team;

/// A larger limit saves too little over a full sort.
const LARGEST_TOP: usize = 1 << 20;

/// A source that reads each morsel by one function, and holds memory until it is dropped.
struct Morsels<M, Read> {
    morsels: Vec<M>,
    read: Read,
    _reservations: Vec<Reservation>,
}

impl<M: Send + Sync, Read: Fn(&M, Emit) -> Result<Flow> + Send + Sync> Source for Morsels<M, Read> {
    fn start(&self) -> Reader<'_> {
        Box::new(|morsel, _, emit| (self.read)(&self.morsels[morsel], emit))
    }
}

/// A stream of about `rows` rows, whose morsels come with their partitions.
pub(crate) fn stream_of<M: Send + Sync + 'static>(
    morsels: impl IntoIterator<Item = (u32, M)>,
    rows: usize,
    reservations: Vec<Reservation>,
    read: impl Fn(&M, Emit) -> Result<Flow> + Send + Sync + 'static,
) -> Stream {
    let (partitions, morsels) = morsels.into_iter().unzip();
    Stream::new(Arc::new(Morsels { morsels, read, _reservations: reservations }), partitions, rows)
}

pub(crate) fn stream(
    query: &Query,
    input: &PhysicalPlan,
    keys: &[SortKey],
    global: bool,
    limit: Option<u64>,
) -> Result<Stream> {
    // The rows have the output's columns, then the keys that are none of them.
    let mut exprs: Vec<Expr> = input.output.iter().map(Expr::column).collect();
    let keys = keys.iter().map(|key| (place_key(&mut exprs, &key.expr), key.order)).collect();
    let types = exprs.iter().map(|expr| expr.data_type.clone()).collect();
    let mut layout = Layout::new(query, types, keys, order::BYTES_PER_ROW, "a sort");
    (layout.global, layout.limit) = (global, limit.map_or(usize::MAX, |limit| limit as usize));
    let (layout, collected) = match layout.limit {
        0 => return Ok(Stream::default()),
        ..=LARGEST_TOP if global && !layout.keys.is_empty() => {
            top::collect(query, input, &exprs, &layout)?
        }
        _ => {
            let rows = query.project(input, &exprs)?;
            // What the input holds is known only now.
            layout.sizes = runs::Sizes::within(query.share());
            let sinks = query.run(&rows, Task::Morsel, || Collector::new(query, &layout))?;
            drop(rows);
            let collected = Collected::of(query, &layout, sinks)?;
            (layout, collected)
        }
    };
    let width = input.output.len();
    match (collected, limit) {
        (Collected::Memory(tables, held), _) => from_memory(query, &layout, tables, held, width),
        (Collected::Disk(merges), None) => from_disk(merges, global, width),
        (Collected::Disk(merges), limit) => {
            crate::limit::stream(query, from_disk(merges, global, width)?, 0, limit)
        }
    }
}

/// Spreads the morsels of a global sort over as many partitions as their `bytes` deserve.
fn spread<M>(morsels: &mut [(u32, M)], bytes: usize) {
    let partitions = partitions_by_size(morsels.len(), bytes);
    morsels.iter_mut().zip(partitions).for_each(|(morsel, partition)| morsel.0 = partition);
}

fn from_memory(
    query: &Query,
    layout: &Layout,
    tables: Vec<(u32, Table)>,
    held: Vec<Reservation>,
    width: usize,
) -> Result<Stream> {
    let rows: usize = tables.iter().map(|(_, table)| table.rows).sum();
    let bytes = tables.iter().map(|(_, table)| table.bytes()).sum::<usize>() + 4 * rows;
    let team = Team::for_rows(query, rows);
    let sorted = team.map(tables, |(partition, mut table)| {
        let order = layout.sort(&table, team)?;
        table.columns.truncate(width);
        Ok((partition, Arc::new(table), order))
    })?;
    drop(held);
    let mut reservation = layout.reserve();
    reservation.grow(bytes)?;
    let (mut morsels, mut wanted) = (Vec::new(), 0);
    for (partition, table, order) in sorted {
        wanted += order.len();
        for start in (0..order.len()).step_by(BATCH_ROWS) {
            let own = order.slice(start, BATCH_ROWS.min(order.len() - start));
            morsels.push((partition, (table.clone(), own)));
        }
    }
    if layout.global {
        spread(&mut morsels, bytes + rows * order::BYTES_PER_ROW);
    }
    Ok(stream_of(morsels, wanted, vec![reservation], |(table, own), emit| emit(table.select(own))))
}

fn from_disk(merges: Vec<(u32, Merge)>, global: bool, width: usize) -> Result<Stream> {
    let (mut ranges, mut rows, mut bytes) = (Vec::new(), 0, 0);
    for (partition, merge) in merges {
        (rows, bytes) = (rows + merge.rows(), bytes + merge.bytes());
        let merge = Arc::new(merge);
        ranges.extend(merge.ranges()?.into_iter().map(|own| (partition, (merge.clone(), own))));
    }
    if global {
        spread(&mut ranges, bytes);
    }
    Ok(stream_of(ranges, rows, Vec::new(), move |(merge, range), emit| {
        let (layout, mut reservation) = (merge.layout(), merge.layout().reserve());
        let mut table = merge.read(*range, &mut reservation)?;
        let order = layout.sort(&table, layout.alone())?;
        table.columns.truncate(width);
        emit_chunks(&table.select(&order), emit)
    }))
}
