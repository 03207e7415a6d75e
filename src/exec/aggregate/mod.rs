//! Hash aggregation.
//!
//! ```text
//!            ┌─ keys recur ────────── a table for each thread ─ exports ─┐
//! batches ───┼─ keys do not recur ─────────── rows ──────────────────────┼─ partitions ─ merge
//!            └─ one key ascends ───── runs ─────────────────────────────────────────────┘
//! ```
//!
//! While the keys keep coming back, a thread's table grows. When they do not, it is kept small
//! enough for the cache and exported into partitions by the keys' hash whenever it fills, and if it
//! hardly reduces the rows, they go to the partitions as they are. The partitions are then merged
//! one at a time, as the morsels of the next pipeline. A thread holds at most its share of memory,
//! past which the partitions go to disk. Only a single group must fit in memory.
//!
//! Doubles of a small input are aggregated partition by partition and then merged, as in Spark, so
//! that the results have Spark's last digits.

mod allowance;
mod definition;
mod groups;
mod merge;
mod narrow;
pub(crate) mod observe;
mod partial;
mod partitions;

use allowance::Allowance;
use definition::Definition;
use firesteel_plan::physical::PhysicalPlan;
use firesteel_plan::{AggregateCall, Expr};
use firesteel_types::{DataType, Result};
use firesteel_vector::hash::hash_rows;
use firesteel_vector::{Batch, Reservation};
use merge::{Merge, Order};
use partial::{CACHED_GROUPS, Partial};
use partitions::Piece;
use rayon::prelude::*;

use crate::pipeline::Stream;
use crate::runtime::Query;
use crate::scheduler::{INLINE_ROWS, Task};
use crate::spool::Spool;

/// Larger tables are merged and finished by all threads.
const SMALL_BYTES: usize = 4 << 20;
/// Groups are put in a repeatable order if each is worth at least this many rows of the input.
const ROWS_PER_ORDERED_GROUP: usize = 32;

pub(crate) fn stream(
    query: &Query,
    input: &PhysicalPlan,
    keys: &[Expr],
    calls: &[AggregateCall],
) -> Result<Stream> {
    let (definition, exprs) = Definition::new(input, keys, calls)?;
    let rows = query.project_loosely(input, &exprs)?;
    let (allowance, is_small) = (Allowance::new(query), rows.rows() < INLINE_ROWS);
    let mut arguments = calls.iter().flat_map(|call| &call.arguments);
    let apart = is_small && arguments.any(|argument| argument.data_type == DataType::Double);
    let rows_each = rows.rows() / query.runtime.threads();
    let new_sink =
        || Partial::new(&definition, &allowance, (!is_small).then_some(rows_each), apart);
    let mut partials = query.run(&rows, Task::Morsel, new_sink)?;
    drop(rows);
    partials.iter_mut().try_for_each(Partial::end_input)?;

    let total = |measure: fn(&Partial) -> usize| partials.iter().map(measure).sum::<usize>();
    let (rows, groups) = (total(|each| each.input_rows), total(|each| each.groups()));
    let exported = partials.iter().any(|partial| !partial.partitions.is_empty());
    let are_small = groups <= CACHED_GROUPS && total(|each| each.bytes()) <= 2 * SMALL_BYTES;
    let is_alone = partials.len() == 1 && partials[0].runs.is_empty();
    if keys.is_empty() || !exported && (is_alone || are_small) {
        let batch = merge_small(partials)?;
        return Ok(Spool::from_batch(batch, query.reserve("an aggregation"))?.stream());
    }
    let ascends = partials.iter().all(|partial| partial.table.is_ascending());
    let chained = ascends.then(|| merge::chain(partials.iter().flat_map(|each| &each.runs)));
    let (order, (partitions, reservations)) = match chained.flatten() {
        Some(partitions) => {
            let reservations = partials.into_iter().map(|each| each.reservation).collect();
            (Order::Ascending, (partitions, reservations))
        }
        None => {
            let (partitions, reservations) = partition(query, partials)?;
            let states: usize = partitions.iter().flatten().map(|piece| piece.rows.rows()).sum();
            let is_cheap = states * ROWS_PER_ORDERED_GROUP <= rows;
            (if is_cheap { Order::ByHash } else { Order::Any }, (partitions, reservations))
        }
    };
    let (cancellation, reservations) = (query.cancellation.clone(), reservations.into());
    Ok(Merge { definition, allowance, cancellation, order, reservations }.stream(partitions))
}

/// The pieces of each partition from all threads, and the memory that they hold.
fn partition(query: &Query, partials: Vec<Partial>) -> Result<(Vec<Vec<Piece>>, Vec<Reservation>)> {
    let finish = || partials.into_par_iter().map(Partial::finish).collect::<Result<Vec<_>>>();
    let (mut all, mut reservations) = (Vec::<Vec<Piece>>::new(), Vec::new());
    for (partitions, reservation) in query.runtime.install(finish)? {
        all.resize_with(all.len().max(partitions.len()), Vec::new);
        all.iter_mut().zip(partitions).for_each(|(all, own)| all.extend(own));
        reservations.push(reservation);
    }
    Ok((all, reservations))
}

fn merge_small(mut partials: Vec<Partial>) -> Result<Batch> {
    let threads = partials.len();
    partials.iter_mut().try_for_each(Partial::mix_runs)?;
    let (tables, _reservations): (Vec<_>, Vec<_>) =
        partials.into_iter().map(|partial| (partial.table, partial.reservation)).unzip();
    let mut tables = tables.into_iter();
    let Some(mut merged) = tables.next() else { return Ok(Batch::default()) };
    for mut table in tables {
        merged.merge(&table.export()?)?;
    }
    let keys = merged.definition.key_types.len();
    let batch = merged.finish()?;
    Ok(if threads == 1 { batch } else { in_hash_order(&batch, keys) })
}

/// Which thread saw a group first is chance, and the same query should give the same order.
fn in_hash_order(groups: &Batch, keys: usize) -> Batch {
    let hashes = hash_rows(&groups.columns[..keys], groups.rows);
    let row_bits = groups.rows.next_power_of_two() as u64 - 1;
    let mut order =
        Vec::from_iter(hashes.iter().zip(0..).map(|(hash, row)| hash & !row_bits | row));
    order.sort_unstable();
    groups.select(&order.iter().map(|word| (word & row_bits) as u32).collect())
}
