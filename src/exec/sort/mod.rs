//! Sorting, which is stable. A full sort holds all rows; with a limit, each thread holds a few
//! times the limit, and drops rows that cannot beat its current last one.

pub(crate) mod order;

use std::sync::Arc;

use firesteel_plan::physical::PhysicalPlan;
use firesteel_plan::{Expr, SortKey, SortOrder};
use firesteel_types::{DataType, Result};
use firesteel_vector::{BATCH_ROWS, Batch, Builder, Flat, Selection, Vector, simd};
use order::{leading_words, sorted_rows};

use crate::expression::place_key;
use crate::materialize::{Chunk, Keep, Materialized};
use crate::pipeline::{Flow, Place, Stream, partitions_by_size};
use crate::runtime::Query;
use crate::scheduler::{INLINE_ROWS, Sink, Task};

/// A larger limit saves too little over a full sort.
const LARGEST_TOP: u64 = 1 << 20;

/// The input has the output's columns, then the keys that are none of them.
struct Definition {
    types: Vec<DataType>,
    keys: Vec<(usize, SortOrder)>,
}

/// The best rows that one thread has seen, with a last column that gives their order in the input.
struct Top<'a> {
    definition: &'a Definition,
    limit: usize,
    keep: Keep,
    rows: usize,
    position: i64,
    /// A row whose leading word is greater cannot make it.
    cutoff: Option<u64>,
}

pub(crate) fn stream(
    query: &Query,
    input: &PhysicalPlan,
    keys: &[SortKey],
    global: bool,
    limit: Option<u64>,
) -> Result<Stream> {
    let mut exprs: Vec<Expr> = input.output.iter().map(Expr::column).collect();
    let keys = keys.iter().map(|key| (place_key(&mut exprs, &key.expr), key.order)).collect();
    let mut definition =
        Definition { keys, types: exprs.iter().map(|expr| expr.data_type.clone()).collect() };
    let rows = query.project(input, &exprs)?;
    let kept = match limit {
        Some(0) => return Ok(Stream::default()),
        Some(limit @ ..=LARGEST_TOP) if global && !definition.keys.is_empty() => {
            definition.keys.push((definition.types.len(), SortOrder::ASCENDING));
            definition.types.push(DataType::Long);
            let (definition, limit) = (&definition, limit as usize);
            let keep = || Keep::new(query.reserve("a sort"));
            let new_sink =
                || Top { definition, limit, keep: keep(), rows: 0, position: 0, cutoff: None };
            Materialized::from_sinks(
                query.run(&rows, Task::Morsel, new_sink)?.into_iter().map(|top| top.keep),
            )
        }
        _ => Materialized::of(query, rows, "a sort")?,
    };

    // Each span of rows is sorted by itself.
    let spans =
        kept.chunks.chunk_by(|left, right| global || left.place.partition == right.place.partition);
    let spans = spans.map(|span| (span[0].place, span.iter().map(|chunk| chunk.batch.rows).sum()));
    let spans: Vec<(Place, usize)> = spans.collect();
    let mut reservation = query.reserve("a sort");
    let columns = kept.concatenate(query, &definition.types, false, &mut reservation)?;
    let (mut chunks, mut start) = (Vec::new(), 0);
    for (place, rows) in spans {
        reservation.grow(rows * order::BYTES_PER_ROW)?;
        let span: Vec<Flat> = columns.iter().map(|column| column.slice(start, rows)).collect();
        let mut order = match rows < INLINE_ROWS {
            true => sorted_rows(&span, &definition.keys, rows, false),
            false => {
                query.runtime.install(|| Ok(sorted_rows(&span, &definition.keys, rows, true)))?
            }
        };
        order.truncate(limit.map_or(rows, |limit| limit as usize));
        let output = span.into_iter().take(input.output.len()).map(Vector::from);
        let sorted = Batch::new(output.collect(), rows).select(&order.into());
        chunks.extend(sorted.chunks().map(|batch| Chunk { batch, place }));
        start += rows;
    }
    if global {
        let partitions = partitions_by_size(chunks.len(), reservation.bytes());
        chunks
            .iter_mut()
            .zip(partitions)
            .for_each(|(chunk, partition)| chunk.place.partition = partition);
    }
    Ok(Arc::new(Materialized { chunks, reservations: vec![reservation] }).stream())
}

impl Sink for Top<'_> {
    fn push(&mut self, mut batch: Batch, place: Place) -> Result<Flow> {
        let (first_key, order) = self.definition.keys[0];
        if let Some(cutoff) = self.cutoff {
            let words = leading_words(
                &batch.columns[first_key].flatten(),
                order,
                &self.definition.types[first_key],
            );
            batch = batch.select(&Selection::from_mask(&simd::mask(&words, |word| word <= cutoff)));
        }
        if batch.rows == 0 {
            return Ok(Flow::Continue);
        }
        let first = self.position.max(place.first_position() as i64);
        self.position = first + batch.rows as i64;
        batch.columns.push(Flat::new(Vec::from_iter(first..self.position), None).into());
        self.rows += batch.rows;
        self.keep.push(batch, place)?;
        if self.rows >= 2 * self.limit.max(BATCH_ROWS / 16) {
            self.shrink(place)?;
        }
        Ok(Flow::Continue)
    }
}

impl Top<'_> {
    fn shrink(&mut self, place: Place) -> Result<()> {
        let (Definition { types, keys }, chunks) =
            (self.definition, std::mem::take(&mut self.keep.chunks));
        let columns = types.iter().enumerate().map(|(column, data_type)| {
            Builder::concatenate(data_type, chunks.iter().map(|chunk| &chunk.batch.columns[column]))
        });
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let mut best = sorted_rows(&columns, keys, self.rows, false);
        best.truncate(self.limit);
        let (first_key, order) = keys[0];
        let last = columns[first_key].take(&best[self.limit - 1..]);
        self.cutoff = leading_words(&last, order, &types[first_key]).pop();
        let all = Batch::new(columns.into_iter().map(Vector::from).collect(), self.rows);
        self.rows = self.limit;
        self.keep.reservation.resize(0)?;
        self.keep.push(all.select(&best.into()), place).map(drop)
    }
}
