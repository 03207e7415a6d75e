//! The operator that runs Python code.
//!
//! ```text
//!                 ┌── arguments ──▶ task ── results ──┐
//! input ── rebatch┤                                   ├──▶ output
//!                 └──────── the other columns ────────┘
//! ```
//!
//! It is a source that reads the input's morsels itself, since Python pulls where the engine
//! pushes. Code that keeps state between batches gets one task for each [`partition`]. Other code
//! has its batches dealt out to [`lanes`], one for each core.

mod batches;
mod interpreter;
mod lanes;
mod partition;

use std::sync::Arc;
use std::time::Instant;

use firesteel_plan::Expr;
use firesteel_plan::physical::PhysicalPlan;
use firesteel_plan::python::{MapUnit, PythonOperator, UdfKind};
use firesteel_types::{Error, Field, Fields, Result};
use firesteel_vector::BATCH_ROWS;
pub(crate) use interpreter::start_job;
pub use interpreter::{
    Chain, Port, PythonCode, PythonJob, PythonTask, PythonWork, use_interpreter,
};

use crate::partitions::planned_partitions;
use crate::pipeline::{Flow, Pipeline, Place, Source, Stream};
use crate::runtime::{Cancellation, Query};
use crate::scheduler::PATIENCE;
use crate::spool::Spool;
use batches::{Batcher, Batching, Deliver, Waiting};

/// Small morsels of one partition are read together, up to about this many rows.
const SPAN_ROWS: usize = 8 * BATCH_ROWS;

/// What the operator's tasks share. A batch of `input` has the arguments, then the passed columns.
struct Operator {
    input: Stream,
    job: Arc<dyn PythonJob>,
    work: Arc<PythonWork>,
    batching: Batching,
    cancellation: Cancellation,
    started: Instant,
}

/// The morsels of the input that make one of the output, each as its pipeline and its number there.
struct Span {
    partition: u32,
    morsels: Vec<(usize, usize)>,
}

pub(crate) fn stream(
    query: &Query,
    definition: &PythonOperator,
    plan: &PhysicalPlan,
) -> Result<Stream> {
    let source = &*plan.inputs[0];
    let batch_rows = query.settings.python_batch_rows;
    let (code, mut exprs, fields, passed, batching, is_stateless) = match definition {
        PythonOperator::Map { function, arguments, fields, unit } => {
            let batching = match *unit {
                MapUnit::Partition | MapUnit::Call { .. } => Batching::Rows(batch_rows),
                MapUnit::Group { inputs } => Batching::Groups(fields.len() - inputs..fields.len()),
            };
            let (code, is_stateless) =
                (PythonCode::Map(function.clone()), matches!(unit, MapUnit::Group { .. }));
            (code, arguments.clone(), fields.clone(), &[][..], batching, is_stateless)
        }
        PythonOperator::Read(_) => {
            return Err(Error::internal("A data source was not planned."));
        }
        PythonOperator::Calls(calls) => {
            let mut arguments = Vec::new();
            let chains: Vec<_> = calls.iter().map(|call| chain(call, &mut arguments)).collect();
            let mut udfs = chains.iter().flat_map(|chain| &chain.calls).map(|call| &call.udf);
            let batching = match udfs.clone().next().map(|udf| udf.kind) {
                Some(UdfKind::Row) => Batching::Rows(BATCH_ROWS),
                Some(UdfKind::Aggregate) => Batching::Groups(0..arguments.len()),
                _ => Batching::Rows(batch_rows),
            };
            let is_stateless = udfs.all(|udf| udf.deterministic && udf.kind != UdfKind::Iterator);
            let field =
                |(at, expr): (_, &Expr)| Field::new(format!("_{at}"), expr.data_type.clone(), true);
            let fields: Fields = arguments.iter().enumerate().map(field).collect();
            (PythonCode::Calls(chains), arguments, fields, &*source.output, batching, is_stateless)
        }
    };
    exprs.extend(passed.iter().map(Expr::column));
    let output = plan.output[passed.len()..].iter().map(|column| Field::clone(&column.field));
    let (output, settings) = (output.collect(), query.settings.clone());
    let work = Arc::new(PythonWork { code, input: fields, output, settings, is_stateless });

    let job = query.cancellation.python_job()?;
    let mut input = query.project(source, &exprs)?;
    if input.pipelines.iter().any(|pipeline| pipeline.waits) {
        input = Arc::new(Spool::of(query, input)?).stream();
    }
    let spans = match definition {
        _ if is_stateless => spans(&input, SPAN_ROWS),
        PythonOperator::Calls(_) => spans(&input, usize::MAX),
        _ => partitions(&input, planned_partitions(source, query.settings).unwrap_or(0)),
    };
    let rows = input.rows();
    let partitions = spans.iter().map(|span| span.partition).collect();
    let (cancellation, started) = (query.cancellation.clone(), Instant::now());
    let operator = Operator { input, job, work, batching, cancellation, started };
    let source: Arc<dyn Source> = match is_stateless {
        true => Arc::new(lanes::Lanes::new(operator, spans, query.runtime.threads())),
        false => Arc::new(partition::Partitions { operator, spans }),
    };
    Ok(Stream::new(source, partitions, rows))
}

/// Adds what the innermost call is given to `arguments`.
fn chain(mut expr: &Expr, arguments: &mut Vec<Expr>) -> Chain {
    let mut calls = Vec::from_iter(expr.as_python().cloned());
    while let [argument] = expr.arguments.as_slice()
        && let Some(call) = argument.as_python()
    {
        calls.insert(0, call.clone());
        expr = argument;
    }
    let first = arguments.len();
    arguments.extend_from_slice(&expr.arguments);
    Chain { calls, arguments: first..arguments.len() }
}

/// The runs of morsels that have one partition and about `most_rows` rows at most.
fn spans(input: &Stream, most_rows: usize) -> Vec<Span> {
    let (mut spans, mut rows) = (Vec::<Span>::new(), 0_usize);
    for (number, pipeline) in input.pipelines.iter().enumerate() {
        for (index, &partition) in pipeline.partitions.iter().enumerate() {
            match spans.last_mut() {
                Some(span) if span.partition == partition && rows <= most_rows => {
                    span.morsels.push((number, index));
                }
                _ => {
                    spans.push(Span { partition, morsels: vec![(number, index)] });
                    rows = 0;
                }
            }
            rows = rows.saturating_add(pipeline.rows / pipeline.partitions.len());
        }
    }
    spans
}

/// One span for each of at least `count` partitions, since Spark maps the empty ones too.
fn partitions(input: &Stream, count: u32) -> Vec<Span> {
    let mut filled = spans(input, usize::MAX).into_iter().peekable();
    let span = |partition| {
        let found = filled.next_if(|span| span.partition == partition);
        found.unwrap_or(Span { partition, morsels: Vec::new() })
    };
    (0..count.max(input.partition_count())).map(span).collect()
}

impl Operator {
    fn read(&self, span: &Span, deliver: Deliver) -> Result<Flow> {
        let mut batcher = Batcher::new(&self.batching, &self.work.input);
        let place = Place { sequence: 0, partition: span.partition };
        for morsels in span.morsels.chunk_by(|left, right| left.0 == right.0) {
            let mut reader = self.input.pipelines[morsels[0].0].start(&self.cancellation);
            for &(_, index) in morsels {
                if reader(index, place, &mut |batch| batcher.push(&batch, deliver))? == Flow::Enough
                {
                    return Ok(Flow::Enough);
                }
            }
        }
        batcher.flush(deliver)
    }

    fn run(&self, partition: u32, large: bool, port: &mut dyn Port) -> Result<()> {
        let large = large || self.started.elapsed() >= PATIENCE;
        self.job.run(PythonTask { work: &self.work, partition, large }, port)
    }

    fn waiting(&self) -> Waiting {
        Waiting::new(matches!(self.work.code, PythonCode::Calls(_)))
    }

    fn is_sequential(&self) -> bool {
        self.input.pipelines.iter().any(Pipeline::is_sequential)
    }
}
