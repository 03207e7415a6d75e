//! What a query computes, with every name resolved and every type known.

use std::sync::Arc;

use firesteel_types::{Fields, Result, recurse};
use serde::{Deserialize, Serialize};

use crate::generator::Generator;
use crate::observation::Observation;
use crate::python::PythonOperator;
use crate::recursion::Recursion;
use crate::window::Window;
use crate::{AggregateCall, Attribute, ColumnId, Expr, SortKey, Source};

pub type PlanRef = Arc<LogicalPlan>;

/// No column id is defined twice in one plan, except under copies of a `Shared` operator. An
/// output may list an id twice, as `SELECT a, a` does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogicalPlan {
    pub operator: Operator,
    pub inputs: Vec<PlanRef>,
    pub output: Arc<[Attribute]>,
}

/// Each comment says how the operator's output is made. Where it does not, that is the input's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Operator {
    /// Output `i` is column `columns[i]` of the source.
    Scan {
        source: Arc<Source>,
        columns: Vec<usize>,
    },
    /// Rows of expressions that read no column. `SELECT 1` reads one row of no columns.
    Values(Vec<Vec<Expr>>),
    /// Output `i` is expression `i`. A column that is passed on keeps its id.
    Project(Vec<Expr>),
    Filter(Expr),
    /// The output is the keys, then the aggregates. A key that is a column may keep its id.
    Aggregate {
        keys: Vec<Expr>,
        aggregates: Vec<AggregateCall>,
    },
    /// Each input row becomes one row for each list of expressions.
    Expand(Vec<Vec<Expr>>),
    Generate(Generator),
    /// The output is the left input's, then what the kind adds.
    Join {
        kind: JoinKind,
        condition: Option<Expr>,
    },
    /// An inner or a left join whose right input reads the left one's columns. The optimizer
    /// rewrites it.
    LateralJoin {
        kind: JoinKind,
        condition: Option<Expr>,
    },
    /// With `global` off, each partition is sorted by itself.
    Sort {
        keys: Vec<SortKey>,
        global: bool,
    },
    Limit {
        offset: u64,
        count: Option<u64>,
    },
    /// All rows of all inputs, matched by position, under new ids.
    Union,
    /// Two inputs, matched by position, under new ids.
    Intersect {
        all: bool,
    },
    Except {
        all: bool,
    },
    /// Each row as many times as its BIGINT column `times` says.
    Replicate {
        times: ColumnId,
    },
    /// The output is the input's, then the result of each call. The rows come out sorted.
    Window(Window),
    Repartition(Partitioning),
    Observe(Observation),
    Python(PythonOperator),
    /// A recursive common table expression, or its step's reference to it.
    Recursion(Recursion),
    /// One use of a subplan, such as a CTE. Uses with the same `id` have the same input, and each
    /// gives its columns new ids by position. The optimizer computes it once or inlines it.
    Shared {
        id: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JoinKind {
    Inner,
    Left,
    Right,
    Full,
    /// Adds no columns.
    Semi,
    /// Adds no columns.
    Anti,
    /// Adds one boolean: whether any right row matches.
    Mark,
    /// A left join that raises if a row has two matches, as a scalar subquery must.
    Single,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Partitioning {
    RoundRobin(usize),
    /// By Spark's `hash` of the keys, which the expression computes.
    Hash {
        hash: Expr,
        partitions: usize,
    },
    /// As `Hash`, into as many partitions as there turn out to be rows for.
    Adaptive {
        hash: Expr,
    },
    /// Joins neighbouring partitions until there are at most this many.
    Coalesce(usize),
}

impl LogicalPlan {
    pub fn new(
        operator: Operator,
        inputs: Vec<PlanRef>,
        output: impl Into<Arc<[Attribute]>>,
    ) -> PlanRef {
        Arc::new(Self { operator, inputs, output: output.into() })
    }

    /// An operator whose output is its one input's.
    pub fn over(input: PlanRef, operator: Operator) -> PlanRef {
        let output = input.output.clone();
        Self::new(operator, vec![input], output)
    }

    /// Every column of `source`, under new ids.
    pub fn scan(source: Arc<Source>) -> PlanRef {
        let output: Vec<_> = source.schema().iter().cloned().map(Attribute::fresh).collect();
        Self::new(
            Operator::Scan { source, columns: (0..output.len()).collect() },
            Vec::new(),
            output,
        )
    }

    pub fn schema(&self) -> Fields {
        self.output.iter().map(|attribute| attribute.field.as_ref().clone()).collect()
    }

    /// This operator over rewritten inputs, shared with the original if none changed. The rewrite
    /// must keep each input's columns.
    pub fn map_inputs(
        self: &Arc<Self>,
        rewrite: impl FnMut(&PlanRef) -> Result<PlanRef>,
    ) -> Result<PlanRef> {
        let inputs = recurse(|| self.inputs.iter().map(rewrite).collect::<Result<Vec<_>>>())?;
        if inputs.iter().zip(&self.inputs).all(|(new, old)| Arc::ptr_eq(new, old)) {
            return Ok(self.clone());
        }
        Ok(Self::new(self.operator.clone(), inputs, self.output.clone()))
    }
}

/// Frees a deep plan without overflowing the stack.
impl Drop for LogicalPlan {
    fn drop(&mut self) {
        if !self.inputs.is_empty() {
            recurse(|| self.inputs.clear());
        }
    }
}

/// The operator's expressions by `$iterate` and `$borrow`, which are shared or mutable.
macro_rules! expressions {
    (@calls $calls:expr, $iterate:ident, $($borrow:tt)+) => {
        $calls.$iterate().flat_map(|call| call.arguments.$iterate().chain($($borrow)+ call.filter))
    };
    ($operator:expr, $iterate:ident, $nested:ident, $($borrow:tt)+) => {
        match $operator {
            Operator::Values(rows) | Operator::Expand(rows) => rows.$iterate().flatten().collect(),
            Operator::Project(exprs)
            | Operator::Python(PythonOperator::Calls(exprs))
            | Operator::Python(PythonOperator::Map { arguments: exprs, .. }) => exprs.$iterate().collect(),
            Operator::Filter(expr)
            | Operator::Repartition(Partitioning::Hash { hash: expr, .. } | Partitioning::Adaptive { hash: expr }) => vec![expr],
            Operator::Aggregate { keys, aggregates } => {
                keys.$iterate().chain(expressions!(@calls aggregates, $iterate, $($borrow)+)).collect()
            }
            Operator::Observe(Observation { aggregates, .. }) => {
                expressions!(@calls aggregates, $iterate, $($borrow)+).collect()
            }
            Operator::Generate(Generator { collection, .. }) => vec![collection],
            Operator::Join { condition, .. }
            | Operator::LateralJoin { condition, .. } => condition.$iterate().collect(),
            Operator::Window(window) => window.$nested(),
            Operator::Sort { keys, .. } => keys.$iterate().map(|key| $($borrow)+ key.expr).collect(),
            _ => Vec::new(),
        }
    };
}

impl Operator {
    pub fn expressions(&self) -> Vec<&Expr> {
        expressions!(self, iter, expressions, &)
    }

    pub fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        expressions!(self, iter_mut, expressions_mut, &mut)
    }
}
