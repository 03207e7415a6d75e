//! Probing a join's build side with a batch.

use std::sync::atomic::Ordering::Relaxed;

use firesteel_plan::physical::JoinKind;
use firesteel_types::{Condition, Error, ErrorClass, Result};
use firesteel_vector::{Batch, BooleanBuffer, Flat, Selection, Vector, simd};

use super::build::BuildSide;
use super::matches::{Candidates, Lists, Matches, Pairs, Span, is_run};
use super::{Join, Origin};
use crate::expression::Evaluator;
use crate::keys::{ABSENT, ByEntry};
use crate::pipeline::{Emit, Flow};

const TOO_MANY_ROWS: Condition =
    Condition::new(ErrorClass::Spark, "SCALAR_SUBQUERY_TOO_MANY_ROWS", "21000");

/// One thread's use of a build side.
pub(super) struct Probe<'a> {
    join: &'a Join,
    build: &'a BuildSide,
    known: ByEntry<Vec<u32>>,
    residual: Option<(Evaluator<'a>, &'a [Origin])>,
    bounds: Option<Evaluator<'a>>,
}

/// A batch on its way through.
struct Pass<'a> {
    batch: &'a Batch,
    partition: u32,
    /// Which rows have had a match, if the caller deals with those that have not.
    seen: Option<&'a mut [bool]>,
    /// The first row that may yet need the null row, if rows without a match get it here.
    unpadded: Option<u32>,
}

fn too_many_rows() -> Error {
    TOO_MANY_ROWS.error("More than one row returned by a subquery used as an expression.")
}

impl<'a> Probe<'a> {
    pub(super) fn new(join: &'a Join, build: &'a BuildSide) -> Self {
        let residual = join.residual.as_ref();
        let residual = residual.map(|(program, origins)| (program.evaluator(), &origins[..]));
        let bounds = join.comparisons.as_ref().map(|own| own.probe.evaluator());
        Self { join, build, known: ByEntry::default(), residual, bounds }
    }

    /// Emits all that the kind makes of `batch`.
    pub(super) fn push(
        &mut self,
        batch: &Batch,
        keys: &Batch,
        partition: u32,
        emit: Emit,
    ) -> Result<Flow> {
        let (join, build) = (self.join, self.build);
        if join.kind.asks_whether() {
            let present = if self.residual.is_none() {
                simd::mask(&self.find(keys), |number| number != ABSENT)
            } else {
                let mut seen = vec![false; batch.rows];
                self.push_matches(batch, keys, partition, &mut seen, emit)?;
                simd::mask(&seen, |seen| seen)
            };
            return emit(join.by_presence(batch, present));
        }
        let (mut numbers, mut pads) = (self.find(keys), join.kind.pads_probe_rows());
        let may_raise =
            join.kind == JoinKind::ProbeSingle && matches!(build.matches, Matches::Many(_));
        if pads && self.residual.is_none() && !may_raise {
            let null_number = build.matches.null_number(build.rows as u32);
            (numbers, pads) = (simd::map(&numbers, move |number| number.min(null_number)), false);
        }
        self.pair(numbers, Pass { batch, partition, seen: None, unpadded: pads.then_some(0) }, emit)
    }

    /// Emits only the pairs that match, if the kind wants them, and notes their rows in `seen`.
    pub(super) fn push_matches(
        &mut self,
        batch: &Batch,
        keys: &Batch,
        partition: u32,
        seen: &mut [bool],
        emit: Emit,
    ) -> Result<Flow> {
        let numbers = self.find(keys);
        if self.join.kind.asks_whether() && self.residual.is_none() {
            seen.iter_mut().zip(numbers).for_each(|(seen, number)| *seen |= number != ABSENT);
            return Ok(Flow::Continue);
        }
        self.pair(numbers, Pass { batch, partition, seen: Some(seen), unpadded: None }, emit)
    }

    fn find(&mut self, keys: &Batch) -> Vec<u32> {
        let find = |keys: &Batch| self.build.index.find(keys, &self.join.keys);
        let of_entries = |entries: Vector| find(&Batch::new(vec![entries.clone()], entries.len()));
        if let [key] = &keys.columns[..]
            && let Some((numbers, entries)) = self.known.get(key, of_entries)
        {
            return simd::gather(numbers, entries);
        }
        find(keys)
    }

    fn pair(&mut self, numbers: Vec<u32>, mut pass: Pass, emit: Emit) -> Result<Flow> {
        let found = simd::mask(&numbers, |number| number != ABSENT);
        let probe = found.has_false().then(|| Selection::from_mask(&found));
        let numbers = probe.as_ref().map(|rows| simd::gather(&numbers, rows)).unwrap_or(numbers);
        let build = match &self.build.matches {
            Matches::Same => numbers,
            Matches::One(row_of) => simd::gather(row_of, &numbers),
            Matches::Many(lists) => {
                let found = Pairs { probe, build: numbers.into() };
                let spans = lists.spans(&found.probe_rows(), &found.build);
                return self.expand(lists, spans, pass, emit);
            }
        };
        emit(self.settle(Pairs { probe, build: build.into() }, &mut pass, true)?)
    }

    fn expand(
        &mut self,
        lists: &Lists,
        mut spans: Vec<Span>,
        mut pass: Pass,
        emit: Emit,
    ) -> Result<Flow> {
        let (join, build) = (self.join, self.build);
        if matches!(join.kind, JoinKind::BuildSemi | JoinKind::BuildAnti) && self.residual.is_none()
        {
            // Each key's rows are marked once, however often it is probed.
            let lists = spans.iter().map(|span| lists.get(span));
            let fresh = lists.filter(|rows| !build.matched[rows[0] as usize].load(Relaxed));
            fresh.for_each(|rows| build.mark(rows));
            return Ok(Flow::Continue);
        }
        let sieve = match (&build.ranges, &join.comparisons, &mut self.bounds) {
            (Some(ranges), Some(own), Some(bounds)) => {
                ranges.narrow(own, bounds, pass.batch, &mut spans)
            }
            _ => None,
        };
        let mut candidates = Candidates::new(lists, spans, sieve);
        // Where one match is enough, rows are tried a few candidates at a time.
        let mut quota = if join.kind.asks_whether() { 2 } else { usize::MAX };
        loop {
            let pairs = candidates.next(quota);
            let flow = emit(self.settle(pairs, &mut pass, candidates.is_done())?)?;
            if let Some(seen) = pass.seen.as_ref().filter(|_| candidates.is_done()) {
                candidates.rewind(seen);
                quota = quota.saturating_mul(4);
            }
            if candidates.is_done() || flow == Flow::Enough {
                return Ok(flow);
            }
        }
    }

    /// The output for some pairs with equal keys, which may be the `last` of their batch.
    fn settle(&mut self, mut pairs: Pairs, pass: &mut Pass, last: bool) -> Result<Batch> {
        let (join, build) = (self.join, self.build);
        if let Some((residual, origins)) =
            self.residual.as_mut().filter(|_| !pairs.build.is_empty())
            && let Some(passing) =
                residual.select(&assemble(origins, pass.batch, build, &pairs), pass.partition)?
        {
            pairs = pairs.take(passing);
        }
        if join.keeps_build_rows() {
            build.mark(&pairs.build);
        }
        let is_single = join.kind == JoinKind::ProbeSingle;
        if let Some(seen) = &mut pass.seen {
            for &row in pairs.probe_rows().iter() {
                if std::mem::replace(&mut seen[row as usize], true) & is_single {
                    return Err(too_many_rows());
                }
            }
        }
        if let (Some(unpadded), Some(rows)) = (&mut pass.unpadded, &pairs.probe) {
            let repeats = || {
                rows.first().is_some_and(|row| row < unpadded) || !rows.is_sorted_by(|a, b| a < b)
            };
            if is_single && repeats() {
                return Err(too_many_rows());
            }
            let end = if last {
                pass.batch.rows as u32
            } else {
                rows.last().map_or(*unpadded, |row| row + 1)
            };
            pairs =
                pad(rows, &pairs.build, std::mem::replace(unpadded, end)..end, build.rows as u32);
        }
        let is_silent = matches!(join.kind, JoinKind::BuildSemi | JoinKind::BuildAnti);
        if is_silent || join.kind.asks_whether() {
            return Ok(Batch::default());
        }
        // A long list mostly has one row that passes, and then the batch goes on as it is.
        let rows = pass.batch.rows;
        pairs.probe.take_if(|own| own.len() == rows && is_run(own, 0));
        Ok(assemble(&join.output, pass.batch, build, &pairs))
    }
}

/// The pairs, and the null row for each probe row of `rows` that has none.
fn pad(probe: &[u32], build: &[u32], rows: std::ops::Range<u32>, null_row: u32) -> Pairs {
    // Each pair moves along by the rows before it that had none. The gaps are then filled.
    let mut partners = vec![null_row; probe.len() + rows.len()];
    let mut steps = vec![1; partners.len()];
    let (mut next_row, mut filled) = (rows.start, 0);
    for (&row, &partner) in probe.iter().zip(build) {
        let is_new = row >= next_row;
        filled += row.saturating_sub(next_row) as usize;
        (partners[filled], steps[filled]) = (partner, u32::from(is_new));
        (next_row, filled) = (row + 1, filled + 1);
    }
    filled += (rows.end - next_row) as usize;
    partners.truncate(filled);
    steps.truncate(filled);
    let mut row = rows.start.wrapping_sub(1);
    for step in &mut steps {
        row = row.wrapping_add(*step);
        *step = row;
    }
    Pairs { probe: Some(steps.into()), build: partners.into() }
}

fn assemble(origins: &[Origin], batch: &Batch, build: &BuildSide, pairs: &Pairs) -> Batch {
    if let Some((row, first)) = pairs.as_run() {
        let rows = pairs.build.len();
        let columns = origins.iter().filter_map(|origin| match *origin {
            Origin::Probe(column) => {
                let value = batch.columns[column].slice(row as usize, 1).flatten();
                Some(Vector::Constant { value, rows })
            }
            Origin::Build(column) => Some(build.columns[column].slice(first as usize, rows)),
            Origin::Mark => None,
        });
        return Batch::new(columns.collect(), rows);
    }
    let from_probe = origins.iter().filter_map(|origin| match origin {
        Origin::Probe(column) => Some(&batch.columns[*column]),
        _ => None,
    });
    let mut from_probe = match &pairs.probe {
        Some(rows) => Batch::select_columns(from_probe, rows).columns.into_iter(),
        None => Vec::from_iter(from_probe.cloned()).into_iter(),
    };
    let columns = origins.iter().filter_map(|origin| match origin {
        Origin::Build(column) => Some(build.column(*column, &pairs.build)),
        _ => from_probe.next(),
    });
    Batch::new(columns.collect(), pairs.build.len())
}

impl Join {
    /// What the kind emits of `batch` besides pairs, given which of its rows have a match.
    pub(super) fn by_presence(&self, batch: &Batch, present: BooleanBuffer) -> Batch {
        let columns = self.output.iter().zip(&self.output_types).map(|pair| match pair {
            (Origin::Probe(column), _) => batch.columns[*column].clone(),
            (Origin::Build(_), data_type) => Vector::nulls(data_type, batch.rows),
            (Origin::Mark, _) => Vector::from(Flat::new(present.clone(), None)),
        });
        let all = Batch::new(columns.collect(), batch.rows);
        let kept = match self.kind {
            JoinKind::ProbeMark(_) => return all,
            JoinKind::ProbeSemi => present,
            _ => !&present,
        };
        if kept.has_false() { all.select(&Selection::from_mask(&kept)) } else { all }
    }
}
