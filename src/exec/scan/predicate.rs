//! A scan's predicates, and what each thread has learnt about them.

use std::sync::Arc;
use std::time::Instant;

use firesteel_plan::{Attribute, ColumnSet, Expr};
use firesteel_types::Result;
use firesteel_vector::{Batch, BooleanBuffer, Selection};

use crate::expression::{Evaluator, Program};
use crate::keys::{ByEntry, KeyFilter};
use crate::sort::top::Cutoff;

/// What reading a column at one more row costs, roughly, in nanoseconds.
const READ_COST: f64 = 1.0;
/// A runtime filter that passes more than this share of a window rests for the morsel.
const USELESS_SHARE: f64 = 0.85;

pub(super) struct Predicate {
    columns: Vec<usize>,
    test: Test<Program>,
    movable: bool,
}

enum Test<Condition> {
    Condition(Condition),
    Keys(Arc<KeyFilter>),
    Cutoff(Arc<Cutoff>),
}

pub(super) struct Trial<'a> {
    predicate: &'a Predicate,
    test: Test<Evaluator<'a>>,
    known: ByEntry<BooleanBuffer>,
    rows: f64,
    rejected: f64,
    nanoseconds: f64,
    paused: bool,
}

impl Predicate {
    /// Harmless conditions on the same one column become one predicate, which a dictionary then
    /// answers at once.
    pub(super) fn of_conditions(conditions: &[Expr], input: &[Attribute]) -> Result<Vec<Self>> {
        let mut predicates: Vec<(Self, Vec<Expr>)> = Vec::new();
        for condition in conditions {
            let predicate = Self::of_condition(condition, input)?;
            let joinable = |other: &Self| {
                predicate.movable
                    && other.movable
                    && other.columns.len() == 1
                    && other.columns == predicate.columns
            };
            match predicates.iter_mut().find(|(other, _)| joinable(other)) {
                Some((_, terms)) => terms.push(condition.clone()),
                None => predicates.push((predicate, vec![condition.clone()])),
            }
        }
        let joined = |(first, terms): (Self, Vec<Expr>)| match Expr::all(terms.clone()) {
            Some(all) if terms.len() > 1 => Self::of_condition(&all, input),
            _ => Ok(first),
        };
        predicates.into_iter().map(joined).collect()
    }

    fn of_condition(condition: &Expr, input: &[Attribute]) -> Result<Self> {
        let mut read = ColumnSet::default();
        condition.collect_columns(&mut read);
        let columns =
            input.iter().cloned().enumerate().filter(|(_, column)| read.contains(&column.id));
        let (columns, attributes): (Vec<_>, Vec<_>) = columns.unzip();
        let program = Program::new(std::slice::from_ref(condition), &attributes)?;
        Ok(Self { columns, movable: program.is_movable(), test: Test::Condition(program) })
    }

    pub(super) fn of_keys(filter: Arc<KeyFilter>, column: usize) -> Self {
        Self { columns: vec![column], test: Test::Keys(filter), movable: true }
    }

    pub(super) fn of_cutoff(cutoff: Arc<Cutoff>, column: usize) -> Self {
        Self { columns: vec![column], test: Test::Cutoff(cutoff), movable: true }
    }

    pub(super) fn trial(&self) -> Trial<'_> {
        let test = match &self.test {
            Test::Condition(program) => Test::Condition(program.evaluator()),
            Test::Keys(filter) => Test::Keys(filter.clone()),
            Test::Cutoff(cutoff) => Test::Cutoff(cutoff.clone()),
        };
        let (known, rows, rejected, nanoseconds, paused) = Default::default();
        Trial { predicate: self, test, known, rows, rejected, nanoseconds, paused }
    }
}

impl Trial<'_> {
    pub(super) fn columns(&self) -> &[usize] {
        &self.predicate.columns
    }

    /// The cost of rejecting one row. A stable sort by it leaves immovable predicates last.
    pub(super) fn rank(&self) -> f64 {
        if !self.predicate.movable {
            return f64::INFINITY;
        }
        (self.nanoseconds + self.rows * READ_COST * self.columns().len() as f64)
            / (self.rejected + 1.0)
    }

    pub(super) fn is_paused(&self) -> bool {
        self.paused
    }

    pub(super) fn resume(&mut self) {
        self.paused = false;
    }

    /// The rows of `input`, which holds [`Self::columns`], that pass; or `None` if all do.
    pub(super) fn select(&mut self, input: &Batch, partition: u32) -> Result<Option<Selection>> {
        let (started, rows) = (Instant::now(), input.rows as f64);
        let passing = match &mut self.test {
            Test::Condition(evaluator) => evaluator.select(input, partition)?,
            Test::Cutoff(cutoff) => {
                let mask = cutoff.test(&input.columns[0]);
                (mask.count_set_bits() < input.rows).then(|| Selection::from_mask(&mask))
            }
            Test::Keys(filter) => {
                let mask = filter.test(&input.columns[0], &mut self.known);
                self.paused = mask.count_set_bits() as f64 > USELESS_SHARE * rows + 8.0;
                (!self.paused).then(|| Selection::from_mask(&mask))
            }
        };
        self.rows += rows;
        self.rejected += passing.as_ref().map_or(0.0, |passing| rows - passing.len() as f64);
        self.nanoseconds += started.elapsed().as_nanos() as f64;
        Ok(passing)
    }
}
