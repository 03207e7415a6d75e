//! LIMIT and OFFSET, which keep the input's order and stop reading early.
//!
//! Morsels are claimed in order. So once those that were claimed have given enough rows, no later
//! one can matter. Each thread holds at most about as many rows as are wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use firesteel_plan::physical::{Operator, PhysicalPlan, Scan};
use firesteel_plan::{RddSource, Source};
use firesteel_types::{Result, recurse};
use firesteel_vector::Batch;

use crate::materialize::{Keep, Materialized};
use crate::pipeline::{Flow, Place, Stream};
use crate::runtime::Query;
use crate::scheduler::{Sink, Task};

struct FirstRows<'a> {
    keep: Keep,
    wanted: u64,
    /// This thread's rows, which all come before any that it reads later.
    own: u64,
    total: &'a AtomicU64,
}

impl Sink for FirstRows<'_> {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow> {
        let rows = (batch.rows as u64).min(self.wanted - self.own);
        self.keep.push(batch.slice(0, rows as usize), place)?;
        self.own += rows;
        self.total.fetch_add(rows, Relaxed);
        Ok(if self.own == self.wanted { Flow::Enough } else { Flow::Continue })
    }

    fn end_task(&mut self) -> Result<Flow> {
        Ok(if self.total.load(Relaxed) >= self.wanted { Flow::Enough } else { Flow::Continue })
    }
}

/// If `plan` only projects an RDD, a plan that computes no more of it than its first `rows`.
pub(crate) fn over_rdd(plan: &PhysicalPlan, rows: u64) -> Option<PhysicalPlan> {
    let (operator, inputs) = match &plan.operator {
        Operator::Project(_) => {
            let input = recurse(|| over_rdd(&plan.inputs[0], rows))?;
            (plan.operator.clone(), vec![Arc::new(input)])
        }
        Operator::Scan(scan) if scan.filters.is_empty() && scan.runtime_filters.is_empty() => {
            let Source::Rdd(rdd) = &*scan.source else { return None };
            let source = Arc::new(Source::Rdd(RddSource { limit: Some(rows), ..rdd.clone() }));
            (Operator::Scan(Scan { source, ..scan.clone() }), Vec::new())
        }
        _ => return None,
    };
    Some(PhysicalPlan { operator, inputs, output: plan.output.clone(), rows: plan.rows })
}

pub(crate) fn stream(
    query: &Query,
    input: Stream,
    offset: u64,
    count: Option<u64>,
) -> Result<Stream> {
    let wanted = offset.saturating_add(count.unwrap_or(u64::MAX));
    if count == Some(0) {
        return Ok(Stream::default());
    }
    let total = AtomicU64::new(0);
    let new_sink =
        || FirstRows { keep: Keep::new(query.reserve("a limit")), wanted, own: 0, total: &total };
    let sinks = query.run(&input, Task::Morsel, new_sink)?;
    let mut rows = Materialized::from_sinks(sinks.into_iter().map(|sink| sink.keep));
    let mut seen = 0;
    rows.chunks.retain_mut(|chunk| {
        let (first, length) = (seen, chunk.batch.rows as u64);
        seen += length;
        let [start, end] =
            [offset, wanted].map(|row| row.saturating_sub(first).min(length) as usize);
        chunk.batch = chunk.batch.slice(start, end - start);
        start < end
    });
    Ok(Arc::new(rows).stream().relabel(|_| 0))
}
