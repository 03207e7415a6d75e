//! The first rows of a sort. Each thread holds a few times the limit, and the last row that it
//! keeps rules out later ones: for all threads, and in the scan where the key is read from one.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use firesteel_plan::physical::{Operator, PhysicalPlan};
use firesteel_plan::{Expr, SortOrder};
use firesteel_types::{DataType, Result, recurse};
use firesteel_vector::{Batch, BooleanBuffer, Flat, Selection, Vector, simd};

use super::collect::{Collected, Collector, Layout, Positions, number};
use super::order::compare_rows;
use super::words::leading_words;
use crate::expression::{Program, position};
use crate::pipeline::{Flow, Place, Stream};
use crate::runtime::Query;
use crate::scheduler::{Sink, Task};
use crate::steps::Expand;

/// So few rows are sorted again whenever one joins them, which spares the scan the most pages.
const SMALL_LIMIT: usize = 256;

/// A bound on the first key, which tightens as the sort goes on.
pub(crate) struct Cutoff {
    /// A row whose leading word is greater cannot make it.
    word: AtomicU64,
    order: SortOrder,
    data_type: DataType,
}

struct Top<'a> {
    /// Rows carry their positions, since those that are kept have left their batches.
    layout: &'a Layout,
    rows: Collector<'a>,
    positions: Positions,
    cutoff: &'a Cutoff,
    /// The leading word and the keys of the last row that this thread kept.
    last: Option<(u64, Vec<Arc<Flat>>)>,
}

impl Cutoff {
    /// Which of the first key's `values` may still make it.
    pub(crate) fn test(&self, values: &Vector) -> BooleanBuffer {
        self.admits(&self.words(values))
    }

    fn words(&self, values: &Vector) -> Vec<u64> {
        leading_words(values, self.order, &self.data_type)
    }

    fn admits(&self, words: &[u64]) -> BooleanBuffer {
        let cutoff = self.word.load(Relaxed);
        simd::mask(words, move |word| word <= cutoff)
    }
}

/// Collects those rows of `exprs` over `input` that may be among the first. The layout that comes
/// back is theirs.
pub(super) fn collect(
    query: &Query,
    input: &PhysicalPlan,
    exprs: &[Expr],
    layout: &Layout,
) -> Result<(Layout, Collected)> {
    let (layout, (first_key, order)) = (layout.numbered(), layout.keys[0]);
    let data_type = layout.types[first_key].clone();
    let cutoff = Arc::new(Cutoff { word: AtomicU64::new(u64::MAX), order, data_type });
    let rows = project_within(query, input, exprs, first_key, &cutoff)?;
    let new_sink = || {
        let (rows, positions) = (Collector::new(query, &layout), Positions::default());
        Top { layout: &layout, rows, positions, cutoff: &cutoff, last: None }
    };
    let sinks = query.run(&rows, Task::Morsel, new_sink)?;
    let collected = Collected::of(query, &layout, sinks.into_iter().map(|top| top.rows).collect())?;
    Ok((layout, collected))
}

/// As `Query::project`, with `cutoff` in the scan if the expression at `key` is read from one.
fn project_within(
    query: &Query,
    input: &PhysicalPlan,
    exprs: &[Expr],
    key: usize,
    cutoff: &Arc<Cutoff>,
) -> Result<Stream> {
    let rows = match (&input.operator, exprs[key].as_column()) {
        _ if !exprs.iter().all(Expr::is_deterministic) => query.lower(input)?,
        (Operator::Scan(scan), Some(column)) => {
            crate::scan::stream_within(query, scan, &input.output, Some((column, cutoff.clone())))?
        }
        (Operator::Project(below), Some(column)) => {
            let key = position(&input.output, column)?;
            recurse(|| project_within(query, &input.inputs[0], below, key, cutoff))?
        }
        _ => query.lower(input)?,
    };
    Ok(rows.then(Arc::new(Expand(vec![Program::new(exprs, &input.output)?]))))
}

impl Sink for Top<'_> {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow> {
        let (keys, limit) = (&self.layout.keys[..self.layout.keys.len() - 1], self.layout.limit);
        let words = self.cutoff.words(&batch.columns[keys[0].0]);
        let mut rows = simd::set_positions(&self.cutoff.admits(&words));
        if rows.len() > 2 * limit {
            let mut best = simd::gather(&words, &rows);
            let last = *best.select_nth_unstable(limit - 1).1;
            self.cutoff.word.fetch_min(last, Relaxed);
            rows = simd::set_positions(&self.cutoff.admits(&words));
        }
        if let Some((word, last)) = &self.last
            && rows.iter().any(|&row| words[row as usize] == *word)
        {
            let own = Batch::select_columns(
                keys.iter().map(|key| &batch.columns[key.0]),
                &rows.clone().into(),
            );
            let own: Vec<_> = own.columns.iter().map(Vector::flatten).collect();
            let own: Vec<_> = own.iter().map(|column| column.cells()).collect();
            let last: Vec<_> = last.iter().map(|column| column.cells()).collect();
            let better = |&at: &usize| compare_rows(keys, (&own, at), (&last, 0)).is_lt();
            rows = (0..rows.len()).filter(better).map(|at| rows[at]).collect();
        }
        if rows.is_empty() {
            return Ok(Flow::Continue);
        }
        let first = self.positions.take(rows.len(), place);
        let batch =
            if rows.len() < batch.rows { batch.select(&Selection::from(rows)) } else { batch };
        self.rows.push(number(batch, first), place)?;
        if self.rows.rows() > if limit <= SMALL_LIMIT { limit } else { 2 * limit } {
            self.shrink(place)?;
        }
        Ok(Flow::Continue)
    }
}

impl Top<'_> {
    fn shrink(&mut self, place: Place) -> Result<()> {
        let table = self.rows.take()?;
        let best = self.layout.sort(&table, self.layout.alone())?;
        let row = table.select(&best.slice(best.len() - 1, 1));
        let last: Vec<_> =
            self.layout.keys.iter().map(|key| row.columns[key.0].flatten()).collect();
        let word = self.cutoff.words(&Vector::Flat(last[0].clone()))[0];
        self.cutoff.word.fetch_min(word, Relaxed);
        self.last = Some((word, last));
        self.rows.push(table.select(&best), place).map(drop)
    }
}
