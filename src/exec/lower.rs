//! From a physical plan to pipelines.

use std::sync::Arc;

use firesteel_plan::physical::{Operator, PhysicalPlan};
use firesteel_plan::{Attribute, Expr};
use firesteel_types::{Result, recurse};
use firesteel_vector::{Batch, Builder};

use crate::expression::Program;
use crate::generate::Generate;
use crate::interleave::Interleave;
use crate::pipeline::Stream;
use crate::runtime::Query;
use crate::spool::Spool;
use crate::steps::{Expand, Filter, Replicate};
use crate::{aggregate, exchange, join, limit, python, recursion, scan, sort};

impl Query<'_> {
    /// The stream of `plan`'s rows. Whatever must end before its first row exists is run here.
    pub(crate) fn lower(&self, plan: &PhysicalPlan) -> Result<Stream> {
        recurse(|| self.lower_operator(plan))
    }

    fn lower_operator(&self, plan: &PhysicalPlan) -> Result<Stream> {
        let input = || &*plan.inputs[0];
        match &plan.operator {
            Operator::Scan(definition) => scan::stream(self, definition, &plan.output),
            Operator::Values(rows) => {
                let batch = values(rows, &plan.output)?;
                Ok(Spool::from_batch(batch, self.reserve("inline values"))?.stream())
            }
            Operator::Project(exprs) => self.project(input(), exprs),
            Operator::Filter(condition) => {
                let step = Filter(Program::new(&condition.conjuncts(), &input().output)?);
                Ok(crate::window::under_filter(self, input(), condition)?.then(Arc::new(step)))
            }
            Operator::Expand(lists) => {
                let programs = lists.iter().map(|exprs| Program::new(exprs, &input().output));
                let step = Interleave::new(Expand(programs.collect::<Result<_>>()?), &plan.output);
                Ok(self.lower(input())?.then(Arc::new(step)))
            }
            Operator::Generate(generator) => {
                let step = Generate::new(generator, &input().output, &plan.output)?;
                Ok(self.lower(input())?.then(Arc::new(step)))
            }
            Operator::Replicate { times } => {
                let step = Replicate::new(*times, &input().output, &plan.output)?;
                Ok(self.lower(input())?.then(Arc::new(step)))
            }
            Operator::Aggregate { keys, aggregates } => {
                aggregate::stream(self, input(), keys, aggregates)
            }
            Operator::Join(definition) => join::stream(self, definition, plan),
            Operator::Sort { keys, global, limit } => {
                sort::stream(self, input(), keys, *global, *limit)
            }
            Operator::Limit { offset, count: None }
                if matches!(input().operator, Operator::Sort { .. }) =>
            {
                limit::skip_sorted(self, self.lower(input())?, *offset)
            }
            Operator::Limit { offset, count } => {
                let rows = count.map(|count| offset.saturating_add(count));
                let shortened = rows.and_then(|rows| limit::over_rdd(input(), rows));
                let input = self.lower(shortened.as_ref().unwrap_or(input()))?;
                limit::stream(self, input, *offset, *count)
            }
            Operator::Union => {
                let (mut union, mut first) = (Stream::default(), 0);
                for input in &plan.inputs {
                    let (rows, partitions) = self.lower_counted(input)?;
                    union.pipelines.extend(rows.relabel(|partition| first + partition).pipelines);
                    first += partitions;
                }
                Ok(union)
            }
            Operator::Repartition(partitioning) => exchange::stream(self, input(), partitioning),
            Operator::Observe(own) => aggregate::observe::stream(self, input(), own),
            Operator::Window(window) => crate::window::stream(self, window, plan),
            Operator::Python(definition) => python::stream(self, definition, plan),
            Operator::Recursion(own) => recursion::stream(self, *own, plan),
            Operator::Shared { id } => {
                if let Some(rows) = self.shared.lock().get(id) {
                    return Ok(rows.clone().stream());
                }
                let rows = Spool::of(self, self.lower(input())?)?;
                Ok(self.shared.lock().entry(*id).or_insert(Arc::new(rows)).clone().stream())
            }
        }
    }

    /// As [`Self::project`], for a reader to which the order of an `Expand`'s rows is nothing.
    pub(crate) fn project_loosely(&self, input: &PhysicalPlan, exprs: &[Expr]) -> Result<Stream> {
        let (Operator::Expand(lists), [rows]) = (&input.operator, &input.inputs[..]) else {
            return self.project(input, exprs);
        };
        let programs = lists.iter().map(|exprs| Program::new(exprs, &rows.output));
        let expand = Expand(programs.collect::<Result<_>>()?);
        let project = Expand(vec![Program::new(exprs, &input.output)?]);
        Ok(self.lower(rows)?.then(Arc::new(expand)).then(Arc::new(project)))
    }

    /// The stream of `exprs` over the rows of `input`.
    pub(crate) fn project(&self, input: &PhysicalPlan, exprs: &[Expr]) -> Result<Stream> {
        let ids = input.output.iter().map(|attribute| Some(attribute.id));
        if exprs.iter().map(Expr::as_column).eq(ids) {
            return self.lower(input);
        }
        let step = Expand(vec![Program::new(exprs, &input.output)?]);
        Ok(self.lower(input)?.then(Arc::new(step)))
    }
}

fn values(rows: &[Vec<Expr>], output: &[Attribute]) -> Result<Batch> {
    let mut builders: Vec<_> =
        output.iter().map(|column| Builder::new(column.data_type())).collect();
    for (expr, column) in rows.iter().flat_map(|row| row.iter().zip(0..)) {
        match expr.as_literal() {
            Some(value) => builders[column].push_value(value)?,
            None => {
                let program = Program::new(std::slice::from_ref(expr), &[])?;
                let row = program.evaluator().evaluate(&Batch::new(Vec::new(), 1), 0)?;
                builders[column].append(&row.columns[0])?;
            }
        }
    }
    Ok(Batch::new(builders.into_iter().map(|column| column.finish().into()).collect(), rows.len()))
}
