//! Window functions. All rows are held, and sorted once by partition and order.
//!
//! The sorted rows are cut, between partitions, into slabs of at least a batch. A function sees a
//! whole slab at a time, so tiny partitions cost no call each. Threads share out the slabs, the
//! functions of a slab, and the frames of a large one.

mod aggregates;
mod differences;
mod frames;
mod picking;
mod ranking;
mod tree;

use std::ops::Range;
use std::sync::Arc;

use firesteel_functions::{Body, BoundAggregate};
use firesteel_plan::physical::PhysicalPlan;
use firesteel_plan::window::{Window, WindowCall, WindowFunction};
use firesteel_plan::{Attribute, Expr, SortOrder};
use firesteel_types::{Error, Result};
use firesteel_vector::{BATCH_ROWS, Batch, Flat, Selection, Vector};
use frames::Kept;
use rayon::prelude::*;

use crate::expression::bind;
use crate::materialize::{Chunk, Materialized};
use crate::pipeline::{Place, Stream, partitions_by_size};
use crate::runtime::Query;
use crate::scheduler::INLINE_ROWS;
use crate::sort::order::{BYTES_PER_ROW, sorted_rows};

/// What a function holds for each row of its slab: frames, positions and gathered arguments.
const WORKING_BYTES_PER_ROW: usize = 48;

/// The operator's input, as it came.
struct Rows<'a> {
    query: &'a Query<'a>,
    window: &'a Window,
    attributes: &'a [Attribute],
    columns: Vec<Arc<Flat>>,
    parallel: bool,
}

/// Whole partitions, in order. Row numbers count from its start.
struct Slab<'a> {
    rows: &'a Rows<'a>,
    /// Where each row is in the input.
    order: Selection,
    /// Where each partition starts, and then the end.
    partitions: Vec<u32>,
    /// Whether each row differs from the one before it in a partition or sort key.
    leads_peers: &'a [bool],
}

pub(crate) fn stream(query: &Query, window: &Window, plan: &PhysicalPlan) -> Result<Stream> {
    let input = &*plan.inputs[0];
    let kept = Materialized::of(query, query.lower(input)?, "a window")?;
    let count = kept.rows();
    if count == 0 {
        return Ok(Stream::default());
    }
    let mut reservation = query.reserve("a window");
    let types: Vec<_> = input.output.iter().map(|column| column.data_type().clone()).collect();
    let columns = kept.concatenate(query, &types, false, &mut reservation)?;
    let parallel = count >= INLINE_ROWS;
    let rows = Rows { query, window, attributes: &input.output, columns, parallel };
    reservation.grow(count * BYTES_PER_ROW)?;
    let compute = || rows.compute(count, window.results(&plan.output));
    let slabs = if parallel { query.runtime.install(compute)? } else { compute()? };

    let results = slabs.iter().flat_map(|slab| window.results(&slab.columns));
    reservation.grow(results.map(|result| result.entries().bytes()).sum())?;
    let batches: Vec<Batch> = slabs.iter().flat_map(Batch::chunks).collect();
    let bytes = if window.partition.is_empty() { 0 } else { reservation.bytes() };
    let places = partitions_by_size(batches.len(), bytes).into_iter();
    let places = places.map(|partition| Place { sequence: 0, partition });
    let chunks = batches.into_iter().zip(places).map(|(batch, place)| Chunk { batch, place });
    Ok(Arc::new(Materialized { chunks: chunks.collect(), reservations: vec![reservation] })
        .stream())
}

impl Rows<'_> {
    /// The output, a batch for each slab.
    fn compute(&self, count: usize, results: &[Attribute]) -> Result<Vec<Batch>> {
        let partition = self.window.partition.iter().map(|key| (key, SortOrder::ASCENDING));
        let order = self.window.order.iter().map(|key| (&key.expr, key.order));
        let (partition, order) = (self.varying(partition)?, self.varying(order)?);
        let columns: Vec<Flat> = self.columns.iter().map(|column| Flat::clone(column)).collect();
        let keys = [&*partition, &*order].concat();
        let sorted = Selection::from(sorted_rows(&columns, &keys, count, self.parallel));
        let leads_partition = self.changes(&sorted, &partition, None)?;
        let compares_peers = self.window.calls.iter().any(frames::compares_peers);
        let order = if compares_peers { &order[..] } else { &[] };
        let leads_peers = self.changes(&sorted, order, Some(&leads_partition))?;

        let (mut spans, mut start) = (Vec::new(), 0);
        while start < count {
            let least = count.min(start + BATCH_ROWS - BATCH_ROWS / 8);
            let more = leads_partition[least..].iter().take_while(|leads| !**leads).count();
            spans.push(start..least + more);
            start = least + more;
        }
        self.each(spans, |span: Range<usize>| {
            let leads = leads_partition[span.clone()].iter().chain([&true]);
            let partitions = leads.zip(0..).filter(|(leads, _)| **leads).map(|(_, row)| row);
            let (order, partitions) = (sorted.slice(span.start, span.len()), partitions.collect());
            let slab = Slab { rows: self, order, partitions, leads_peers: &leads_peers[span] };
            let passed =
                self.columns.iter().map(|own| Vector::Flat(own.clone()).select(&slab.order));
            let calls = self.window.calls.iter().zip(results).collect();
            let computed = self.each(calls, |(call, result)| slab.compute(call, result))?;
            Ok(Batch::new(passed.chain(computed).collect(), slab.len()))
        })
    }

    /// The keys that are no constants, by the positions of their columns.
    fn varying<'e>(
        &self,
        keys: impl Iterator<Item = (&'e Expr, SortOrder)>,
    ) -> Result<Vec<(usize, SortOrder)>> {
        let keys = keys.filter(|(key, _)| key.as_literal().is_none());
        keys.map(|(key, order)| Ok((self.position(key)?, order))).collect()
    }

    fn position(&self, expr: &Expr) -> Result<usize> {
        let found = self.attributes.iter().position(|column| expr.as_column() == Some(column.id));
        found.ok_or_else(|| Error::internal("A window reads what is not a column of its input."))
    }

    /// Whether each sorted row differs in `keys` from the one before it, or is `known` to.
    fn changes(
        &self,
        sorted: &[u32],
        keys: &[(usize, SortOrder)],
        known: Option<&[bool]>,
    ) -> Result<Vec<bool>> {
        let mut changes = known.map_or_else(|| vec![false; sorted.len()], <[bool]>::to_vec);
        changes[0] = true;
        let parts = changes[1..].chunks_mut(BATCH_ROWS).zip((0..).step_by(BATCH_ROWS)).collect();
        let previous = Vec::from_iter(0..BATCH_ROWS.min(sorted.len()) as u32);
        self.each(parts, |(changes, first): (&mut [bool], usize)| {
            let rows = changes.len();
            for (column, _) in keys {
                let values = self.columns[*column].take(&sorted[first..=first + rows]);
                let later = values.slice(1, rows);
                values.cells().mark_differences(&previous[..rows], &later.cells(), changes);
            }
            Ok(())
        })?;
        Ok(changes)
    }

    /// Does `work` for each task, on all threads if the input is large.
    fn each<T: Send, R: Send>(
        &self,
        tasks: Vec<T>,
        work: impl Fn(T) -> Result<R> + Send + Sync,
    ) -> Result<Vec<R>> {
        let work = |task| self.query.cancellation.check().and_then(|()| work(task));
        match self.parallel && tasks.len() > 1 {
            true => tasks.into_par_iter().map(work).collect(),
            false => tasks.into_iter().map(work).collect(),
        }
    }
}

impl Slab<'_> {
    fn len(&self) -> usize {
        self.order.len()
    }

    fn partitions(&self) -> impl Iterator<Item = Range<u32>> {
        self.partitions.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// The runs of rows in `partition` that tie.
    fn peers(&self, partition: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let leads = &self.leads_peers[partition.start as usize..partition.end as usize];
        leads.chunk_by(|_, leads| !leads).scan(partition.start, |next, run| {
            let start = std::mem::replace(next, *next + run.len() as u32);
            Some(start..*next)
        })
    }

    /// The values of a column or a literal, in order.
    fn read(&self, expr: &Expr) -> Result<Vector> {
        match expr.as_literal() {
            Some(value) => Vector::constant(value, &expr.data_type, self.len()),
            None => Ok(self.rows.columns[self.rows.position(expr)?].take(&self.order).into()),
        }
    }

    fn compute(&self, call: &WindowCall, result: &Attribute) -> Result<Vector> {
        let mut working = self.rows.query.reserve("a window");
        working.grow(self.len() * WORKING_BYTES_PER_ROW)?;
        let arguments = call.arguments.iter().map(|argument| self.read(argument));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let passing = call.filter.as_ref().map(|filter| self.read(filter)?.true_rows());
        let (passing, data_type) = (passing.transpose()?, result.data_type());
        let kept = |ignore_nulls: bool| {
            let valid = arguments.first().filter(|_| ignore_nulls).and_then(Vector::validity);
            let masks = passing.iter().cloned().chain(valid.map(|valid| valid.into_inner()));
            Kept::new(masks.reduce(|left, right| &left & &right))
        };
        match &call.function {
            WindowFunction::Ranking(ranking) => Ok(self.rank(*ranking).into()),
            WindowFunction::Shift { offset, ignore_nulls } => {
                let rows = self.shifted(*offset, &kept(*ignore_nulls && *offset != 0));
                picking::pick(&arguments[0], rows, &arguments[1], data_type)
            }
            WindowFunction::Nth { position, ignore_nulls } => {
                let kept = kept(*ignore_nulls);
                let rows = picking::nth(&self.frames(&call.frame, &kept)?, *position, &kept);
                picking::pick(&arguments[0], rows, &Vector::nulls(data_type, 1), data_type)
            }
            WindowFunction::Aggregate { function, semantics } => {
                let bound: BoundAggregate =
                    bind(function, &call.arguments, semantics, |body, site| {
                        let Body::Aggregate(bind) = body else { return None };
                        Some(bind(site))
                    })?;
                let kept = kept(false);
                let aggregate = aggregates::Aggregate {
                    rows: self.rows,
                    name: function,
                    bound,
                    arguments: arguments.iter().map(|argument| kept.select(argument)).collect(),
                    count: kept.before(self.len() as u32) as usize,
                };
                aggregate.over(self.frames(&call.frame, &kept)?)
            }
        }
    }
}
