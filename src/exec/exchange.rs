//! Moving rows between partitions. A shuffle holds all of its rows; `coalesce` holds none.

use std::sync::Arc;

use firesteel_plan::Expr;
use firesteel_plan::logical::Partitioning;
use firesteel_plan::physical::PhysicalPlan;
use firesteel_types::Result;
use firesteel_vector::{Batch, Selection, simd};

use crate::keys::Buckets;
use crate::materialize::{Keep, Materialized};
use crate::pipeline::{Flow, Place, Stream};
use crate::runtime::Query;
use crate::scheduler::{Sink, Task};

/// The most partitions of an adaptive shuffle, and the rows that it takes to earn one.
const ADAPTIVE_PARTITIONS: usize = 64;
const ADAPTIVE_ROWS: usize = 10_000;

struct Shuffle {
    keep: Keep,
    partitions: u32,
    /// Whether the last column is the hash. Otherwise rows are dealt out in turn.
    hashed: bool,
    /// The input partition being read, and the turn of its next row.
    turn: Option<(u32, u32)>,
}

impl Sink for Shuffle {
    fn push(&mut self, mut batch: Batch, place: Place) -> Result<Flow> {
        let targets = if let Some(hash) = batch.columns.pop_if(|_| self.hashed) {
            let partitions = self.partitions as i32;
            simd::map(hash.flatten().numbers::<i32>()?, |hash| hash.rem_euclid(partitions) as u32)
        } else {
            self.turn.take_if(|(partition, _)| *partition != place.partition);
            let (_, turn) = self.turn.get_or_insert((place.partition, place.partition));
            let deal = |_| {
                *turn = (*turn + 1) % self.partitions;
                *turn
            };
            (0..batch.rows).map(deal).collect()
        };
        let buckets = Buckets::new(&targets, self.partitions as usize);
        for partition in 0..self.partitions {
            let rows = buckets.get(partition);
            if !rows.is_empty() {
                let rows = Selection::from(rows.to_vec());
                self.keep.push(batch.select(&rows), Place { partition, ..place })?;
            }
        }
        Ok(Flow::Continue)
    }
}

pub(crate) fn stream(
    query: &Query,
    input: &PhysicalPlan,
    partitioning: &Partitioning,
) -> Result<Stream> {
    let (rows, partitions, hashed) = match partitioning {
        Partitioning::Coalesce(most) => {
            let (rows, before) = query.lower_counted(input)?;
            let (before, most) = (u64::from(before), *most as u64);
            return Ok(rows.relabel(|old| (u64::from(old) * most.min(before) / before) as u32));
        }
        Partitioning::Adaptive { hash } => {
            let partitions = ADAPTIVE_PARTITIONS;
            let rows =
                stream(query, input, &Partitioning::Hash { hash: hash.clone(), partitions })?;
            let merged = rows.rows().div_ceil(ADAPTIVE_ROWS).min(partitions);
            return Ok(rows.relabel(|old| (old as usize * merged / partitions) as u32));
        }
        Partitioning::RoundRobin(partitions) => (query.lower(input)?, partitions, false),
        Partitioning::Hash { hash, partitions } => {
            let exprs: Vec<_> =
                input.output.iter().map(Expr::column).chain([hash.clone()]).collect();
            (query.project(input, &exprs)?, partitions, true)
        }
    };
    let partitions = (*partitions).clamp(1, i32::MAX as usize) as u32;
    let new_sink =
        || Shuffle { keep: Keep::new(query.reserve("a shuffle")), partitions, hashed, turn: None };
    let sinks = query.run(&rows, if hashed { Task::Morsel } else { Task::Partition }, new_sink)?;
    Ok(Arc::new(Materialized::from_sinks(sinks.into_iter().map(|sink| sink.keep))).stream())
}
