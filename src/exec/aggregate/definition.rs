//! What an aggregation computes, and where in its input each aggregate finds its arguments.

use firesteel_functions::{Body, BoundAggregate};
use firesteel_plan::physical::PhysicalPlan;
use firesteel_plan::{AggregateCall, Expr};
use firesteel_types::{DataType, Result};
use firesteel_vector::Vector;
use foldhash::HashMap;

use crate::expression::{Program, bind};

/// The input has the keys, and then each distinct filter and argument.
pub(super) struct Definition {
    pub key_types: Vec<DataType>,
    pub aggregates: Vec<Aggregate>,
    /// The columns that several aggregates read, and so are gathered once for all.
    pub shared: Vec<usize>,
}

pub(super) struct Aggregate {
    pub bound: BoundAggregate,
    /// Behind a filter, these are what its program reads.
    pub arguments: Vec<Argument>,
    /// The filter's column, and the arguments to evaluate on the rows that pass.
    pub filter: Option<(usize, Program)>,
}

pub(super) enum Argument {
    Column(usize),
    Literal(Vector),
}

/// The expressions that make the input.
struct Columns {
    exprs: Vec<Expr>,
    positions: HashMap<Expr, usize>,
}

impl Definition {
    /// Also gives the expressions that make its input.
    pub(super) fn new(
        input: &PhysicalPlan,
        keys: &[Expr],
        calls: &[AggregateCall],
    ) -> Result<(Self, Vec<Expr>)> {
        let mut columns = Columns { exprs: keys.to_vec(), positions: HashMap::default() };
        let aggregates = calls.iter().map(|call| Aggregate::new(call, input, &mut columns));
        let aggregates: Vec<_> = aggregates.collect::<Result<_>>()?;
        let mut readers = vec![0; columns.exprs.len()];
        let unfiltered = aggregates.iter().filter(|aggregate| aggregate.filter.is_none());
        for argument in unfiltered.flat_map(|aggregate| &aggregate.arguments) {
            if let Argument::Column(column) = argument {
                readers[*column] += 1;
            }
        }
        let shared = (0..readers.len()).filter(|&column| readers[column] > 1).collect();
        let key_types = keys.iter().map(|key| key.data_type.clone()).collect();
        Ok((Self { key_types, aggregates, shared }, columns.exprs))
    }
}

impl Aggregate {
    fn new(call: &AggregateCall, input: &PhysicalPlan, columns: &mut Columns) -> Result<Self> {
        let bound =
            bind(&call.function, &call.arguments, &call.semantics, |body, site| match body {
                Body::Aggregate(bind) => Some(bind(site)),
                _ => None,
            })?;
        let Some(filter) = &call.filter else {
            let arguments = call.arguments.iter().map(|expr| match expr.as_literal() {
                Some(value) => Vector::constant(value, &expr.data_type, 1).map(Argument::Literal),
                None => Ok(Argument::Column(columns.add(expr))),
            });
            return Ok(Self { bound, arguments: arguments.collect::<Result<_>>()?, filter: None });
        };
        let mut read = Default::default();
        call.arguments.iter().for_each(|argument| argument.collect_columns(&mut read));
        let read =
            Vec::from_iter(input.output.iter().filter(|own| read.contains(&own.id)).cloned());
        let filter = Some((columns.add(filter), Program::new(&call.arguments, &read)?));
        let arguments = read.iter().map(|own| Argument::Column(columns.add(&Expr::column(own))));
        Ok(Self { bound, arguments: arguments.collect(), filter })
    }
}

impl Columns {
    fn add(&mut self, expr: &Expr) -> usize {
        let next = self.exprs.len();
        let position = match expr.is_deterministic() {
            true => *self.positions.entry(expr.clone()).or_insert(next),
            false => next,
        };
        self.exprs.extend((position == next).then(|| expr.clone()));
        position
    }
}
