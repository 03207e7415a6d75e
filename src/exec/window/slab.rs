//! Computing the functions of whole partitions. A function sees a slab of them at a time, so tiny
//! partitions cost no call each.

use std::ops::Range;
use std::sync::OnceLock;

use firesteel_functions::Body;
use firesteel_plan::Expr;
use firesteel_plan::window::{Edge, WindowCall, WindowFunction};
use firesteel_types::{DataType, Result, Semantics};
use firesteel_vector::{Batch, Flat, Selection, Vector, simd};

use super::aggregates::Aggregate;
use super::frames::Kept;
use super::{Definition, Sorted, extremes, picking, position};
use crate::expression::bind;
use crate::team::Team;

/// What a function holds for each row of its slab: frames, positions and gathered arguments.
pub(super) const WORKING_BYTES_PER_ROW: usize = 48;

/// The widest run of sorted rows that a row is the first of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lead {
    Nothing,
    Peers,
    Partition,
}

/// Whole partitions, in order. Row numbers count from its start.
pub(super) struct Slab<'a> {
    pub definition: &'a Definition,
    pub team: Team<'a>,
    columns: &'a [Vector],
    /// Where each row is in `columns`.
    order: Selection,
    /// The columns that a function has read, in order.
    gathered: Vec<OnceLock<Vector>>,
    /// Where each partition starts, and then the end.
    partitions: Vec<u32>,
    leads: &'a [Lead],
}

impl<'a> Slab<'a> {
    pub(super) fn new(
        definition: &'a Definition,
        sorted: &'a Sorted,
        span: Range<usize>,
        team: Team<'a>,
    ) -> Self {
        let order = sorted.order.slice(span.start, span.len());
        let (columns, leads) =
            (&sorted.table.columns[..definition.input.len()], &sorted.leads[span]);
        let mut partitions = simd::set_positions(&simd::mask(leads, |own| own == Lead::Partition));
        partitions.push(order.len() as u32);
        let gathered = vec![OnceLock::new(); columns.len()];
        Self { definition, team, columns, order, gathered, partitions, leads }
    }

    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    pub(super) fn partitions(&self) -> impl Iterator<Item = Range<u32>> {
        self.partitions.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// The runs of rows in `partition` that tie.
    pub(super) fn peers(&self, partition: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let leads = &self.leads[partition.start as usize..partition.end as usize];
        leads.chunk_by(|_, lead| *lead == Lead::Nothing).scan(partition.start, |next, run| {
            let start = std::mem::replace(next, *next + run.len() as u32);
            Some(start..*next)
        })
    }

    /// The values of a column or a literal, in order.
    pub(super) fn read(&self, expr: &Expr) -> Result<Vector> {
        if let Some(value) = expr.as_literal() {
            return Vector::constant(value, &expr.data_type, self.len());
        }
        let at = position(&self.definition.input, expr)?;
        Ok(self.gathered[at]
            .get_or_init(|| Vector::Flat(self.columns[at].select(&self.order).flatten()))
            .clone())
    }

    /// The input's columns, then the results.
    pub(super) fn output(&self) -> Result<Batch> {
        let calls = self.definition.window.calls.iter().zip(&self.definition.results);
        let results =
            self.team.map(calls, |(call, own)| self.compute(call, own.data_type(), &[]))?;
        Ok(self.beside(results))
    }

    pub(super) fn beside(&self, results: Vec<Vector>) -> Batch {
        let passed = self.columns.iter().zip(&self.gathered).map(|(column, gathered)| {
            gathered.get().cloned().unwrap_or_else(|| column.select(&self.order))
        });
        Batch::new(passed.chain(results).collect(), self.len())
    }

    /// The rows that `call` takes into account.
    pub(super) fn kept(&self, call: &WindowCall, ignore_nulls: bool) -> Result<Kept> {
        let passing = call.filter.as_ref().map(|filter| self.read(filter)?.true_rows());
        let values = call.arguments.first().filter(|_| ignore_nulls).map(|own| self.read(own));
        let valid = values.transpose()?.and_then(|values| values.validity());
        let masks = passing.transpose()?.into_iter().chain(valid.map(|valid| valid.into_inner()));
        Ok(Kept::new(masks.reduce(|left, right| &left & &right)))
    }

    /// `seed` is an aggregate's state of rows before the slab that are in every frame, if any.
    pub(super) fn compute(
        &self,
        call: &WindowCall,
        data_type: &DataType,
        seed: &[Flat],
    ) -> Result<Vector> {
        let mut working = self.definition.layout.reserve();
        working.grow(self.len() * WORKING_BYTES_PER_ROW)?;
        let argument = |at: usize| self.read(&call.arguments[at]);
        let or_null =
            |rows| picking::pick(&argument(0)?, rows, &Vector::nulls(data_type, 1), data_type);
        match &call.function {
            WindowFunction::Ranking(ranking) => Ok(self.rank(*ranking).into()),
            WindowFunction::Shift { offset, ignore_nulls } => {
                let rows = self.shifted(*offset, &self.kept(call, *ignore_nulls && *offset != 0)?);
                picking::pick(&argument(0)?, rows, &argument(1)?, data_type)
            }
            WindowFunction::Nth { position, ignore_nulls } => {
                let kept = self.kept(call, *ignore_nulls)?;
                or_null(picking::nth(&self.frames(&call.frame, &kept)?, *position, &kept))
            }
            WindowFunction::Aggregate { function, semantics } => {
                if let Some(order) = extremes::order(function)
                    && seed.is_empty()
                    && extremes::are_single_words(&argument(0)?)
                {
                    let kept = self.kept(call, true)?;
                    let (values, frames) =
                        (kept.select(&argument(0)?), self.frames(&call.frame, &kept)?);
                    let running = matches!(call.frame[0], Edge::Partition);
                    return or_null(extremes::rows(
                        &values, data_type, order, &frames, running, &kept,
                    ));
                }
                let kept = self.kept(call, false)?;
                let aggregate = self.aggregate(call, function, semantics, &kept, seed)?;
                aggregate.over(self.frames(&call.frame, &kept)?)
            }
        }
    }

    pub(super) fn aggregate<'s>(
        &'s self,
        call: &WindowCall,
        name: &'s str,
        semantics: &Semantics,
        kept: &Kept,
        seed: &'s [Flat],
    ) -> Result<Aggregate<'s>> {
        let bound = bind(name, &call.arguments, semantics, |body, site| {
            let Body::Aggregate(bind) = body else { return None };
            Some(bind(site))
        })?;
        let arguments =
            call.arguments.iter().map(|argument| Ok(kept.select(&self.read(argument)?)));
        let (arguments, count) =
            (arguments.collect::<Result<_>>()?, kept.before(self.len() as u32));
        Ok(Aggregate { slab: self, name, bound, arguments, count: count as usize, seed })
    }
}
