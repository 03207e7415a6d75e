//! The hash join, which without keys is a nested loop.
//!
//! ```text
//! build rows ──▶ BuildSide ──▶ runtime filters ──▶ scans below the probe side
//!                    │
//! probe rows ──▶   Probe   ──▶ pairs, in the probe side's order
//!                    └───────▶ afterwards, the build rows that were matched or were not
//! ```
//!
//! The build side is held once, for all threads. Its columns leave as dictionaries over the whole
//! side, so a value is fetched only if something reads it.

mod build;
mod probe;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use build::BuildSide;
use firesteel_plan::physical::{self, JoinKind, PhysicalPlan};
use firesteel_plan::{Attribute, ColumnSet, Expr};
use firesteel_types::{DataType, Result};
use firesteel_vector::{BATCH_ROWS, Batch, Selection, Vector};

use crate::expression::{Program, position};
use crate::pipeline::{Reader, Source, Stream};
use crate::runtime::Query;

struct Join {
    kind: JoinKind,
    build: BuildSide,
    probe_keys: Program,
    residual: Option<(Program, Vec<Origin>)>,
    output: Vec<Origin>,
    output_types: Vec<DataType>,
    /// For each build row, whether it has met a match; empty if the kind does not care.
    matched: Vec<AtomicBool>,
}

/// Where a column of a pair comes from.
#[derive(Clone, Copy)]
enum Origin {
    Probe(usize),
    Build(usize),
    Mark,
}

pub(crate) fn stream(query: &Query, join: &physical::Join, plan: &PhysicalPlan) -> Result<Stream> {
    use JoinKind as K;
    let (probe, build, kind) = (&plan.inputs[0], &plan.inputs[1], join.kind);
    let mut tested = ColumnSet::default();
    join.residual.iter().for_each(|residual| residual.collect_columns(&mut tested));
    let wanted: ColumnSet = plan.output.iter().map(|column| column.id).collect();
    let needed = |column: &&Attribute| wanted.contains(&column.id) || tested.contains(&column.id);
    let payload: Vec<Attribute> = build.output.iter().filter(needed).cloned().collect();
    let build = BuildSide::new(query, join, build, &payload)?;
    if build.rows == 0
        && matches!(kind, K::Inner | K::ProbeSemi | K::BuildOuter | K::BuildSemi | K::BuildAnti)
    {
        return Ok(Stream::default());
    }

    let origin = |column: &Attribute| match position(&payload, column.id) {
        Ok(at) => Ok(Origin::Build(at)),
        Err(_) if kind == K::ProbeMark(column.id) => Ok(Origin::Mark),
        Err(_) => position(&probe.output, column.id).map(Origin::Probe),
    };
    let origins = |columns: &[Attribute]| columns.iter().map(origin).collect::<Result<Vec<_>>>();
    let residual = join.residual.as_ref().map(|residual| {
        let columns = probe.output.iter().chain(&payload).filter(|each| tested.contains(&each.id));
        let columns: Vec<_> = columns.cloned().collect();
        Ok((Program::new(&residual.conjuncts(), &columns)?, origins(&columns)?))
    });
    let probe_keys: Vec<Expr> = join.keys.iter().map(|key| key.probe.clone()).collect();
    let tracks = matches!(kind, K::BuildOuter | K::FullOuter | K::BuildSemi | K::BuildAnti);
    let tracked = if tracks { build.rows } else { 0 };
    let join = Arc::new(Join {
        kind,
        probe_keys: Program::new(&probe_keys, &probe.output)?,
        residual: residual.transpose()?,
        output: origins(&plan.output)?,
        output_types: plan.output.iter().map(|column| column.data_type().clone()).collect(),
        matched: (0..tracked).map(|_| AtomicBool::new(false)).collect(),
        build,
    });
    let pairs = query.lower(probe)?.then(join.clone());
    if !tracks {
        return Ok(pairs);
    }
    let mut leftovers = Stream::new(join, vec![0; tracked.div_ceil(BATCH_ROWS)], tracked);
    leftovers.pipelines[0].waits = true;
    Ok(pairs.chain(leftovers))
}

/// The build rows that a kind emits once the whole probe side has passed.
impl Source for Join {
    fn start(&self) -> Reader<'_> {
        Box::new(|morsel, _, emit| {
            let wanted = self.kind == JoinKind::BuildSemi;
            let span = morsel * BATCH_ROWS..self.build.rows.min((morsel + 1) * BATCH_ROWS);
            let rows = span.filter(|&row| self.matched[row].load(Relaxed) == wanted);
            let rows: Selection = rows.map(|row| row as u32).collect();
            let columns = self.output.iter().zip(&self.output_types).map(|pair| match pair {
                (Origin::Build(column), _) => self.build.column(*column, &rows),
                (_, data_type) => Vector::nulls(data_type, rows.len()),
            });
            emit(Batch::new(columns.collect(), rows.len()))
        })
    }
}
