//! The hash join, which without keys is a range join or a nested loop.
//!
//! ```text
//! build rows ──▶ BuildSide ──▶ runtime filters ──▶ scans below the probe side
//!                    │
//! probe rows ──▶   Probe   ──▶ pairs, in the probe side's order
//!                    └───────▶ afterwards, the build rows that were matched or were not
//! ```
//!
//! The build side is held once, for all threads. Its columns leave as dictionaries over the whole
//! side, so a value is fetched only if something reads it. One that outgrows its share of the
//! memory is joined from disk: see [`grace`].

mod build;
mod collect;
pub(crate) mod columns;
mod grace;
mod index;
mod matches;
mod probe;
mod ranges;
mod scatter;
mod spread;
mod table;

use std::sync::Arc;

use build::BuildSide;
use collect::Collected;
use firesteel_plan::physical::{self, JoinKey, JoinKind, PhysicalPlan};
use firesteel_plan::{Attribute, ColumnSet, Expr};
use firesteel_types::{DataType, Result};
use probe::Probe;
use ranges::Comparisons;

use crate::expression::{Program, place_key, position};
use crate::pipeline::{Reader, Source, Stage, Step, Stream};
use crate::runtime::Query;
use crate::team::Team;

/// What a join is to do, whatever its rows.
struct Join {
    kind: JoinKind,
    keys: Vec<JoinKey>,
    /// The build side's columns: first the `payload` that pairs need, and then any other keys.
    build_types: Vec<DataType>,
    payload: usize,
    build_keys: Vec<usize>,
    residual: Option<(Program, Vec<Origin>)>,
    comparisons: Option<Comparisons>,
    output: Vec<Origin>,
    output_types: Vec<DataType>,
}

/// Where a column of a pair comes from.
#[derive(Clone, Copy)]
enum Origin {
    Probe(usize),
    Build(usize),
    Mark,
}

/// A step for the probe side, and then the source of the build rows that the kind emits.
struct InMemory {
    join: Join,
    probe_keys: Program,
    build: BuildSide,
}

pub(crate) fn stream(query: &Query, join: &physical::Join, plan: &PhysicalPlan) -> Result<Stream> {
    let (probe, build) = (&plan.inputs[0], &plan.inputs[1]);
    let (join, columns) = Join::new(join, plan)?;
    let (chunks, memory) =
        match collect::run(query, &join, query.project(build, &columns)?, build.rows)? {
            Collected::Memory(chunks, memory) => (chunks, memory),
            Collected::Disk(partitions) => return grace::stream(query, join, partitions, probe),
        };
    let rows = chunks.iter().map(|chunk| chunk.rows).sum();
    if rows == 0 && !join.keeps_probe_rows() {
        return Ok(Stream::default());
    }
    let mut build = BuildSide::new(&join, Team::for_rows(query, rows), chunks, memory, true)?;
    let filters = build.filters.drain(..).map(|(id, filter)| (id, Arc::new(filter)));
    query.runtime_filters.lock().extend(filters);

    let probe_keys: Vec<Expr> = join.keys.iter().map(|key| key.probe.clone()).collect();
    let (probe_keys, batches) =
        (Program::new(&probe_keys, &probe.output)?, build.leftover_batches());
    let join = Arc::new(InMemory { join, probe_keys, build });
    let matches = join.build.matches.for_each_key();
    let pairs = spread::spread(query, query.lower(probe)?, matches)?.then(join.clone());
    if !join.join.keeps_build_rows() {
        return Ok(pairs);
    }
    let mut leftovers = Stream::new(join, vec![0; batches], rows);
    leftovers.pipelines[0].waits = true;
    Ok(pairs.chain(leftovers))
}

impl Join {
    /// Also gives the expressions of the build side's columns.
    fn new(join: &physical::Join, plan: &PhysicalPlan) -> Result<(Self, Vec<Expr>)> {
        let (probe, build, kind) = (&plan.inputs[0].output, &plan.inputs[1].output, join.kind);
        let mut tested = ColumnSet::default();
        join.residual.iter().for_each(|residual| residual.collect_columns(&mut tested));
        let wanted: ColumnSet = plan.output.iter().map(|column| column.id).collect();
        let needed = |own: &&Attribute| wanted.contains(&own.id) || tested.contains(&own.id);
        let payload: Vec<Attribute> = build.iter().filter(needed).cloned().collect();
        let mut columns: Vec<Expr> = payload.iter().map(Expr::column).collect();
        let build_keys = join.keys.iter().map(|key| place_key(&mut columns, &key.build)).collect();

        let origin = |column: &Attribute| match position(&payload, column.id) {
            Ok(at) => Ok(Origin::Build(at)),
            Err(_) if kind == JoinKind::ProbeMark(column.id) => Ok(Origin::Mark),
            Err(_) => position(probe, column.id).map(Origin::Probe),
        };
        let origins = |own: &[Attribute]| own.iter().map(origin).collect::<Result<Vec<_>>>();
        let terms = join.residual.as_ref().map(Expr::conjuncts).unwrap_or_default();
        let residual = (!terms.is_empty()).then(|| {
            let read = probe.iter().chain(&payload).filter(|each| tested.contains(&each.id));
            let read: Vec<_> = read.cloned().collect();
            Ok((Program::new(&terms, &read)?, origins(&read)?))
        });
        let join = Self {
            kind,
            keys: join.keys.clone(),
            build_types: columns.iter().map(|column| column.data_type.clone()).collect(),
            payload: payload.len(),
            build_keys,
            residual: residual.transpose()?,
            comparisons: Comparisons::new(&terms, probe, &payload)?,
            output: origins(&plan.output)?,
            output_types: plan.output.iter().map(|column| column.data_type().clone()).collect(),
        };
        Ok((join, columns))
    }

    /// Whether a probe row without a match has a part in the output.
    fn keeps_probe_rows(&self) -> bool {
        self.kind.pads_probe_rows()
            || matches!(self.kind, JoinKind::ProbeAnti | JoinKind::ProbeMark(_))
    }

    /// Whether build rows are emitted by whether they had a match.
    fn keeps_build_rows(&self) -> bool {
        use JoinKind as K;
        matches!(self.kind, K::BuildOuter | K::FullOuter | K::BuildSemi | K::BuildAnti)
    }
}

impl Step for InMemory {
    fn start(&self) -> Stage<'_> {
        let (mut probe, mut keys) =
            (Probe::new(&self.join, &self.build), self.probe_keys.evaluator());
        Box::new(move |batch, place, emit| {
            probe.push(&batch, &keys.evaluate(&batch, place.partition)?, place.partition, emit)
        })
    }
}

impl Source for InMemory {
    fn start(&self) -> Reader<'_> {
        Box::new(|morsel, _, emit| emit(self.build.leftovers(&self.join, morsel)))
    }
}
