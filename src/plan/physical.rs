//! How a query is computed: what the planner hands to the executor.

use std::sync::Arc;

use firesteel_types::recurse;
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::generator::Generator;
use crate::logical::Partitioning;
use crate::observation::Observation;
use crate::python::PythonOperator;
use crate::recursion::Recursion;
use crate::window::Window;
use crate::{AggregateCall, Attribute, ColumnId, Expr, SortKey, Source};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PhysicalPlan {
    pub operator: Operator,
    pub inputs: Vec<Arc<PhysicalPlan>>,
    pub output: Arc<[Attribute]>,
    /// The planner's estimate, where it made one.
    pub rows: Option<f64>,
}

/// Outputs are made as by the [logical operator](crate::logical::Operator) of the same name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Operator {
    Scan(Scan),
    Values(Vec<Vec<Expr>>),
    Project(Vec<Expr>),
    Filter(Expr),
    /// No aggregate is `distinct`.
    Aggregate {
        keys: Vec<Expr>,
        aggregates: Vec<AggregateCall>,
    },
    Expand(Vec<Vec<Expr>>),
    Generate(Generator),
    /// The inputs are the probe side, then the build side.
    Join(Join),
    /// With a `limit`, only that many first rows are kept.
    Sort {
        keys: Vec<SortKey>,
        global: bool,
        limit: Option<u64>,
    },
    Limit {
        offset: u64,
        count: Option<u64>,
    },
    Union,
    /// Emits each row as many times as its BIGINT column `times` says, and not at all below one.
    /// The output is any of the input's columns.
    Replicate {
        times: ColumnId,
    },
    Window(Window),
    Repartition(Partitioning),
    Observe(Observation),
    Python(PythonOperator),
    Recursion(Recursion),
    /// Operators with the same `id` have the same input, which runs once, when it is first needed.
    Shared {
        id: u64,
    },
}

impl PhysicalPlan {
    pub fn calls_python(&self) -> bool {
        let (mut pending, mut shared) = (vec![self], HashSet::default());
        while let Some(plan) = pending.pop() {
            match &plan.operator {
                Operator::Python(_) => return true,
                Operator::Scan(scan) if matches!(*scan.source, Source::Rdd(_)) => return true,
                Operator::Shared { id } if !shared.insert(*id) => {}
                _ => pending.extend(plan.inputs.iter().map(Arc::as_ref)),
            }
        }
        false
    }
}

/// Frees a deep plan without overflowing the stack.
impl Drop for PhysicalPlan {
    fn drop(&mut self) {
        if !self.inputs.is_empty() {
            recurse(|| self.inputs.clear());
        }
    }
}

/// Reads a source and filters it while decoding. The output is any of `columns`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scan {
    pub source: Arc<Source>,
    /// What the output and the filters need, each with its position in the source's schema.
    pub columns: Vec<(usize, Attribute)>,
    /// All must hold. The executor reorders them, but never so that one raises where it would not.
    pub filters: Vec<Expr>,
    /// Each drops rows whose column is null or is not among the keys of a join's build side.
    pub runtime_filters: Vec<(RuntimeFilterId, ColumnId)>,
}

/// A hash join or, without keys, a nested loop.
///
/// The output is any of the columns that the kind provides, in any order. The whole build side
/// runs before anything of the probe side does, so a runtime filter may go to any scan below the
/// probe side, also one that feeds another join's build side or an aggregation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Join {
    pub kind: JoinKind,
    pub keys: Vec<JoinKey>,
    /// What must hold for a pair of rows besides equal keys.
    pub residual: Option<Expr>,
}

/// Two expressions of one type. Decimals need only have the same scale.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JoinKey {
    pub probe: Expr,
    pub build: Expr,
    /// Whether null matches null, as with `<=>`.
    pub null_safe: bool,
    /// Where to publish the build side's values of this key. Never set if `null_safe` is.
    pub runtime_filter: Option<RuntimeFilterId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RuntimeFilterId(pub u32);

/// A kind names the side whose rows it keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JoinKind {
    Inner,
    ProbeOuter,
    BuildOuter,
    FullOuter,
    ProbeSemi,
    BuildSemi,
    ProbeAnti,
    BuildAnti,
    /// Every probe row, with a column that says whether it has a match.
    ProbeMark(ColumnId),
    /// `ProbeOuter`, raising if a row has two matches.
    ProbeSingle,
}

impl JoinKind {
    /// Whether a probe row without a match is kept, beside nulls.
    pub fn pads_probe_rows(self) -> bool {
        matches!(self, Self::ProbeOuter | Self::FullOuter | Self::ProbeSingle)
    }

    /// Whether it only asks if each probe row has a match.
    pub fn asks_whether(self) -> bool {
        matches!(self, Self::ProbeSemi | Self::ProbeAnti | Self::ProbeMark(_))
    }
}
