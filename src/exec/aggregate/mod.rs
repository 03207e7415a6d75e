//! Hash aggregation.
//!
//! Each thread aggregates into a table of its own. While the keys keep coming back, that table
//! grows. When they do not, it is kept small enough for the cache, and its states are exported
//! into partitions by the keys' hash whenever it fills. The partitions are then merged one at a
//! time, as the morsels of the next pipeline. Memory is that of the exported states, which is at
//! most one for each input row, plus a table for each thread.
//!
//! Doubles of a small input are aggregated partition by partition and then merged, as in Spark, so
//! that the results have Spark's last digits.

mod groups;
pub(crate) mod observe;
mod partitions;

use std::sync::Arc;

use firesteel_functions::{Body, BoundAggregate};
use firesteel_plan::physical::PhysicalPlan;
use firesteel_plan::{AggregateCall, Expr};
use firesteel_types::{DataType, Result};
use firesteel_vector::hash::hash_rows;
use firesteel_vector::{Batch, Reservation};
use groups::GroupTable;
use partitions::{Partitioned, Run};

use crate::expression::{Program, bind};
use crate::keys::Shortcut;
use crate::materialize::Materialized;
use crate::pipeline::{Flow, Place, Stream};
use crate::runtime::Query;
use crate::scheduler::{INLINE_ROWS, Sink, Task};

/// A table of this many groups still fits a core's cache.
const CACHED_GROUPS: usize = 1 << 15;
/// A thread's table grows past the cache only if it is likely to stay below this.
const MOST_GROUPS: usize = 1 << 21;

/// The input has the keys, then each aggregate's filter and arguments.
struct Definition {
    key_types: Vec<DataType>,
    aggregates: Vec<Aggregate>,
}

struct Aggregate {
    bound: BoundAggregate,
    filter: Option<usize>,
    /// Positions in the input or, behind a filter, expressions to evaluate on the rows that pass.
    arguments: std::ops::Range<usize>,
    guarded: Option<Program>,
}

struct Partial<'a> {
    table: GroupTable<'a>,
    shortcut: Shortcut,
    runs: Vec<Run>,
    run_bytes: usize,
    reservation: Reservation,
    /// Orders the next row among all input: its morsel above, its row within that below.
    position: u64,
    /// The partition that `table` is of, if partitions are aggregated apart.
    partition: Option<u32>,
    /// The groups of the partitions before that one.
    earlier: Option<GroupTable<'a>>,
}

pub(crate) fn stream(
    query: &Query,
    input: &PhysicalPlan,
    keys: &[Expr],
    calls: &[AggregateCall],
) -> Result<Stream> {
    let (definition, exprs) = Definition::new(input, keys, calls)?;
    let rows = query.project_loosely(input, &exprs)?;
    let mut arguments = calls.iter().flat_map(|call| &call.arguments);
    let apart = arguments.any(|argument| argument.data_type == DataType::Double)
        && rows.rows() < INLINE_ROWS;
    let new_sink = || Partial {
        table: GroupTable::new(&definition),
        shortcut: Shortcut::default(),
        runs: Vec::new(),
        run_bytes: 0,
        reservation: query.reserve("an aggregation"),
        position: 0,
        partition: apart.then_some(0),
        earlier: None,
    };
    let mut partials = query.run(&rows, Task::Morsel, new_sink)?;
    drop(rows);
    partials.iter_mut().try_for_each(Partial::join_partitions)?;

    let groups: usize = partials.iter().map(|partial| partial.table.len()).sum();
    let exported = partials.iter().any(|partial| !partial.runs.is_empty());
    if !exported && (partials.len() == 1 || groups <= CACHED_GROUPS) {
        let batch = merge_small(partials)?;
        return Ok(Materialized::from_batch(batch, query.reserve("an aggregation"))?.stream());
    }
    use rayon::prelude::*;
    query.runtime.install(|| partials.par_iter_mut().try_for_each(Partial::export))?;
    let (runs, reservations): (Vec<_>, _) =
        partials.into_iter().map(|each| (each.runs, each.reservation)).unzip();
    Ok(Arc::new(Partitioned::new(definition, runs.into_iter().flatten().collect(), reservations))
        .stream())
}

fn merge_small(partials: Vec<Partial>) -> Result<Batch> {
    let threads = partials.len();
    let mut tables = partials.into_iter().map(|partial| partial.table);
    let Some(mut merged) = tables.next() else { return Ok(Batch::default()) };
    for mut table in tables {
        merged.merge(&table.export()?)?;
    }
    let keys = merged.definition.key_types.len();
    let batch = merged.finish()?;
    if threads == 1 {
        return Ok(batch);
    }
    // Which thread saw a group first is chance, and the same query should give the same order.
    let hashes = hash_rows(&batch.columns[..keys], batch.rows);
    let mut order: Vec<u32> = (0..batch.rows as u32).collect();
    order.sort_unstable_by_key(|&row| hashes[row as usize]);
    Ok(batch.select(&order.into()))
}

impl Definition {
    /// Also gives the expressions that make its input.
    fn new(
        input: &PhysicalPlan,
        keys: &[Expr],
        calls: &[AggregateCall],
    ) -> Result<(Self, Vec<Expr>)> {
        let mut exprs = keys.to_vec();
        let aggregates = calls.iter().map(|call| Aggregate::new(call, input, &mut exprs));
        let aggregates = aggregates.collect::<Result<_>>()?;
        let key_types = keys.iter().map(|key| key.data_type.clone()).collect();
        Ok((Self { key_types, aggregates }, exprs))
    }
}

impl Aggregate {
    /// Adds what the call needs to `exprs`.
    fn new(call: &AggregateCall, input: &PhysicalPlan, exprs: &mut Vec<Expr>) -> Result<Self> {
        let bound =
            bind(&call.function, &call.arguments, &call.semantics, |body, site| match body {
                Body::Aggregate(bind) => Some(bind(site)),
                _ => None,
            })?;
        let filter = call.filter.as_ref().map(|_| exprs.len());
        exprs.extend(call.filter.clone());
        let first = exprs.len();
        let guarded = filter.map(|_| Program::new(&call.arguments, &input.output)).transpose()?;
        match guarded {
            Some(_) => exprs.extend(input.output.iter().map(Expr::column)),
            None => exprs.extend(call.arguments.iter().cloned()),
        }
        Ok(Self { bound, filter, arguments: first..exprs.len(), guarded })
    }
}

impl Partial<'_> {
    /// Merges the partition that has ended into the earlier ones, and starts an empty table.
    fn end_partition(&mut self) -> Result<()> {
        self.join_partitions()?;
        let empty = GroupTable::new(self.table.definition);
        self.earlier = Some(std::mem::replace(&mut self.table, empty));
        self.shortcut.clear();
        Ok(())
    }

    fn join_partitions(&mut self) -> Result<()> {
        if let Some(mut earlier) = self.earlier.take() {
            earlier.merge(&self.table.export()?)?;
            self.table = earlier;
        }
        Ok(())
    }

    fn export(&mut self) -> Result<()> {
        let run = Run::new(self.table.export()?);
        self.shortcut.clear();
        self.run_bytes += run.bytes();
        self.runs.push(run);
        Ok(())
    }
}

impl Sink for Partial<'_> {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow> {
        if self.partition.is_some_and(|partition| partition != place.partition) {
            self.partition = Some(place.partition);
            self.end_partition()?;
        }
        self.position = self.position.max(place.first_position());
        let before = self.table.len();
        let groups = self.table.assign(&batch, &mut self.shortcut)?;
        self.table.update(&batch, groups.as_deref(), self.position, place.partition)?;
        self.position += batch.rows as u64;
        if let Some(groups) = groups.filter(|_| before >= CACHED_GROUPS) {
            // The share of rows that met a known group estimates the share of groups known.
            let known = groups.iter().filter(|&&group| (group as usize) < before).count();
            if known.saturating_sub(8) * MOST_GROUPS < before * batch.rows.saturating_sub(8) {
                self.export()?;
            }
        }
        let tables = self.table.bytes() + self.earlier.as_ref().map_or(0, GroupTable::bytes);
        self.reservation.resize(tables + self.shortcut.bytes() + self.run_bytes)?;
        Ok(Flow::Continue)
    }
}
