//! Probing a join's build side with a batch.

use std::sync::atomic::Ordering::Relaxed;

use firesteel_plan::physical::JoinKind;
use firesteel_types::{Condition, ErrorClass, Result};
use firesteel_vector::{BATCH_ROWS, Batch, BooleanBuffer, Flat, Selection, Vector, simd};

use super::build::Matches;
use super::{Join, Origin};
use crate::expression::{Evaluator, Program};
use crate::keys::ABSENT;
use crate::pipeline::{Emit, Flow, Stage, Step};

const TOO_MANY_ROWS: Condition =
    Condition::new(ErrorClass::Spark, "SCALAR_SUBQUERY_TOO_MANY_ROWS", "21000");

struct Probe<'a> {
    join: &'a Join,
    keys: Evaluator<'a>,
    residual: Option<(Evaluator<'a>, &'a [Origin])>,
}

/// Rows of the batch, never falling, each beside a row of the build side.
struct Pairs {
    probe: Selection,
    build: Selection,
}

/// The pairs with equal keys, about a batch of them at a time however many there are.
struct Candidates<'a> {
    matches: &'a Matches,
    /// The probe rows whose key was found, and those keys' numbers.
    rows: Selection,
    numbers: Selection,
    /// How many of those are done, and how many matches of the next one.
    done: (usize, usize),
}

impl Step for Join {
    fn start(&self) -> Stage<'_> {
        let residual = self.residual.as_ref();
        let residual =
            residual.map(|(program, origins)| (Program::evaluator(program), &origins[..]));
        let mut probe = Probe { join: self, keys: self.probe_keys.evaluator(), residual };
        Box::new(move |batch, place, emit| probe.push(&batch, place.partition, emit))
    }
}

impl Probe<'_> {
    fn push(&mut self, batch: &Batch, partition: u32, emit: Emit) -> Result<Flow> {
        use JoinKind as K;
        let join = self.join;
        let numbers = join.build.find(&self.keys.evaluate(batch, partition)?);
        let found = simd::mask(&numbers, |number| number != ABSENT);
        let asks_whether = join.kind.asks_whether();
        if asks_whether && self.residual.is_none() {
            return emit(join.by_presence(batch, found));
        }
        let rows = Selection::from_mask(&found);
        let numbers =
            if rows.len() == batch.rows { numbers } else { simd::gather(&numbers, &rows) };
        if let (K::BuildSemi | K::BuildAnti, None, Matches::Many(buckets)) =
            (join.kind, &self.residual, &join.build.matches)
        {
            // Each key's rows are marked once, however often it is probed.
            let fresh = |rows: &&[u32]| !join.matched[rows[0] as usize].load(Relaxed);
            let buckets = numbers.iter().map(|&number| buckets.get(number));
            buckets.filter(fresh).for_each(|rows| join.mark(rows));
            return Ok(Flow::Continue);
        }

        let pads = join.kind.pads_probe_rows();
        let mut present = vec![false; if asks_whether { batch.rows } else { 0 }];
        let mut unseen = 0;
        let matches = &join.build.matches;
        let mut candidates = Candidates { matches, rows, numbers: numbers.into(), done: (0, 0) };
        loop {
            let mut pairs = self.check_residual(batch, candidates.next(), partition)?;
            let last = candidates.done.0 == candidates.rows.len();
            if !join.matched.is_empty() {
                join.mark(&pairs.build);
            }
            if pads {
                pairs = join.pad(&pairs, &mut unseen, last.then_some(batch.rows as u32))?;
            }
            let output = match join.kind {
                _ if asks_whether => {
                    pairs.probe.iter().for_each(|&row| present[row as usize] = true);
                    Batch::default()
                }
                K::BuildSemi | K::BuildAnti => Batch::default(),
                _ => join.assemble(&join.output, batch, &pairs),
            };
            let flow = emit(output)?;
            if last && asks_whether {
                return emit(join.by_presence(batch, simd::mask(&present, |present| present)));
            } else if last || flow == Flow::Enough {
                return Ok(flow);
            }
        }
    }

    fn check_residual(&mut self, batch: &Batch, pairs: Pairs, partition: u32) -> Result<Pairs> {
        let Some((residual, origins)) = self.residual.as_mut().filter(|_| !pairs.probe.is_empty())
        else {
            return Ok(pairs);
        };
        Ok(match residual.select(&self.join.assemble(origins, batch, &pairs), partition)? {
            Some(passing) => {
                Pairs { probe: pairs.probe.take(&passing), build: pairs.build.take(&passing) }
            }
            None => pairs,
        })
    }
}

impl Candidates<'_> {
    fn next(&mut self) -> Pairs {
        let buckets = match self.matches {
            Matches::Many(buckets) => buckets,
            Matches::One(row_of) => return self.all(simd::gather(row_of, &self.numbers).into()),
            Matches::Same => return self.all(self.numbers.clone()),
        };
        let capacity = BATCH_ROWS.min(4 * self.rows.len());
        let (mut probe, mut build) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        let (mut position, mut used) = self.done;
        while position < self.rows.len() && build.len() < BATCH_ROWS {
            let rest = &buckets.get(self.numbers[position])[used..];
            let taken = rest.len().min(BATCH_ROWS - build.len());
            build.extend(rest[..taken].iter().copied());
            probe.resize(build.len(), self.rows[position]);
            (position, used) =
                if taken == rest.len() { (position + 1, 0) } else { (position, used + taken) };
        }
        self.done = (position, used);
        Pairs { probe: probe.into(), build: build.into() }
    }

    fn all(&mut self, build: Selection) -> Pairs {
        self.done = (self.rows.len(), 0);
        Pairs { probe: self.rows.clone(), build }
    }
}

impl Join {
    fn mark(&self, build_rows: &[u32]) {
        for &row in build_rows {
            // Reading first leaves the cache line shared between threads.
            if !self.matched[row as usize].load(Relaxed) {
                self.matched[row as usize].store(true, Relaxed);
            }
        }
    }

    /// Pairs each probe row that had no match with the null row, from `unseen` up to the last pair
    /// or to `end`.
    fn pad(&self, pairs: &Pairs, unseen: &mut u32, end: Option<u32>) -> Result<Pairs> {
        let (mut probe, mut build) = (Vec::new(), Vec::new());
        let null_row = self.build.rows as u32;
        for (&row, &partner) in pairs.probe.iter().zip(pairs.build.iter()) {
            if row < *unseen && self.kind == JoinKind::ProbeSingle {
                let message = "More than one row returned by a subquery used as an expression.";
                return Err(TOO_MANY_ROWS.error(message));
            }
            probe.extend(*unseen..row);
            build.resize(probe.len(), null_row);
            probe.push(row);
            build.push(partner);
            *unseen = row + 1;
        }
        probe.extend(*unseen..end.unwrap_or(0));
        build.resize(probe.len(), null_row);
        Ok(Pairs { probe: probe.into(), build: build.into() })
    }

    fn assemble(&self, origins: &[Origin], batch: &Batch, pairs: &Pairs) -> Batch {
        let from_probe = origins.iter().filter_map(|origin| match origin {
            Origin::Probe(column) => Some(&batch.columns[*column]),
            _ => None,
        });
        let untouched = pairs.probe.len() == batch.rows && pairs.probe.is_sorted_by(|a, b| a < b);
        let mut from_probe = match untouched {
            true => from_probe.cloned().collect(),
            false => Batch::select_columns(from_probe, &pairs.probe).columns,
        }
        .into_iter();
        let columns = origins.iter().filter_map(|origin| match origin {
            Origin::Build(column) => Some(self.build.column(*column, &pairs.build)),
            _ => from_probe.next(),
        });
        Batch::new(columns.collect(), pairs.probe.len())
    }

    /// The output of a kind that only asks whether each probe row has a match.
    fn by_presence(&self, batch: &Batch, present: BooleanBuffer) -> Batch {
        let columns = self.output.iter().map(|origin| match origin {
            Origin::Probe(column) => batch.columns[*column].clone(),
            _ => Vector::from(Flat::new(present.clone(), None)),
        });
        let all = Batch::new(columns.collect(), batch.rows);
        let kept = match self.kind {
            JoinKind::ProbeSemi => present,
            JoinKind::ProbeAnti => !&present,
            _ => return all,
        };
        if kept.has_false() { all.select(&Selection::from_mask(&kept)) } else { all }
    }
}
