//! LIMIT and OFFSET, which keep the input's order and stop reading early.
//!
//! Morsels are claimed in order. So once those that were claimed have given enough rows, no later
//! one can matter. Each thread holds at most about as many rows as are wanted, and spills those
//! that do not fit.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use firesteel_plan::physical::{Operator, PhysicalPlan, Scan};
use firesteel_plan::{RddSource, Source};
use firesteel_types::{Result, recurse};
use firesteel_vector::Batch;

use crate::pipeline::{Emit, Flow, Place, Stream};
use crate::runtime::Query;
use crate::scheduler::{Sink, Task};
use crate::sort::stream_of;
use crate::spill::Stored;
use crate::spool::{Spool, Spooler};

struct FirstRows<'a> {
    keep: Spooler,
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
    let new_sink = || FirstRows { keep: Spooler::new(query), wanted, own: 0, total: &total };
    let sinks = query.run(&input, Task::Morsel, new_sink)?;
    let mut rows = Spool::from_sinks(sinks.into_iter().map(|sink| sink.keep));
    let mut seen = 0;
    for (chunk, place) in std::mem::take(&mut rows.chunks) {
        let (first, length) = (seen, chunk.rows());
        seen += length as u64;
        let [start, end] =
            [offset, wanted].map(|row| row.saturating_sub(first).min(length as u64) as usize);
        if end - start == length {
            rows.chunks.push((chunk, place));
        } else if start < end {
            rows.chunks
                .push((Stored::Memory(chunk.into_batch()?.slice(start, end - start)), place));
        }
    }
    Ok(Arc::new(rows).stream().relabel(|_| 0))
}

/// Counts each morsel's rows, until the morsels that were claimed have more than `offset`.
struct Counter<'a> {
    counts: &'a [AtomicU64],
    total: &'a AtomicU64,
    offset: u64,
}

impl Sink for Counter<'_> {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow> {
        self.counts[place.sequence as usize].fetch_add(batch.rows as u64, Relaxed);
        self.total.fetch_add(batch.rows as u64, Relaxed);
        Ok(Flow::Continue)
    }

    fn end_task(&mut self) -> Result<Flow> {
        Ok(if self.total.load(Relaxed) > self.offset { Flow::Enough } else { Flow::Continue })
    }
}

/// All but the first `offset` rows of a sort, whose morsels can be read twice. It holds no rows.
pub(crate) fn skip_sorted(query: &Query, sorted: Stream, mut offset: u64) -> Result<Stream> {
    let [pipeline] = &sorted.pipelines[..] else { return Ok(sorted) };
    let counts: Vec<_> = pipeline.partitions.iter().map(|_| AtomicU64::new(0)).collect();
    let total = AtomicU64::new(0);
    query.run(&sorted, Task::Morsel, || Counter { counts: &counts, total: &total, offset })?;
    let (source, rows) = (pipeline.source.clone(), pipeline.rows.saturating_sub(offset as usize));
    let mut morsels = Vec::new();
    for (morsel, count) in counts.into_iter().map(AtomicU64::into_inner).enumerate() {
        if offset < count || offset == 0 {
            morsels.push((0, (morsel, offset as usize)));
        }
        offset = offset.saturating_sub(count);
    }
    let read = move |&(morsel, mut skipped): &(usize, usize), emit: Emit| {
        source.start()(morsel, Place { sequence: 0, partition: 0 }, &mut |batch| {
            let start = skipped.min(batch.rows);
            skipped -= start;
            emit(batch.slice(start, batch.rows - start))
        })
    };
    Ok(stream_of(morsels, rows, Vec::new(), read))
}
