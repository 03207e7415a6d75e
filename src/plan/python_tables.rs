//! Relations that Python code makes, and what the planner must ask that code first.

use std::sync::OnceLock;

pub use firesteel_functions::Argument;
use firesteel_types::{DataType, Error, Fields, Result, Value};
use serde::{Deserialize, Serialize};

use crate::python::PythonFunction;
use crate::unresolved::{Expression, Name, Relation, SortItem};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum PythonRelation {
    /// `mapInPandas` and `mapInArrow`.
    Partitions { input: Box<Relation>, function: PythonFunction, output: Fields },
    /// `applyInPandas` and `applyInArrow`, over one input or two, each with as many keys.
    Groups { inputs: Vec<(Relation, Vec<Expression>)>, function: PythonFunction, output: Fields },
    /// A call of a table function that was not found by name.
    Call { function: PythonFunction, arguments: Vec<Expression> },
}

/// `TABLE (rows) PARTITION BY ... ORDER BY ...`
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TableArgument {
    pub rows: Relation,
    pub arrangement: Arrangement,
}

/// Which rows of a table go to one instance of a table function, and in which order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arrangement {
    /// Whether all do.
    pub single: bool,
    pub keys: Vec<Expression>,
    pub order: Vec<SortItem>,
}

impl Arrangement {
    pub fn is_partitioned(&self) -> bool {
        self.single || !self.keys.is_empty()
    }
}

/// A table function that knows how it is called.
pub struct BoundTableFunction {
    /// Maps a partition of rows of arguments.
    pub function: PythonFunction,
    pub output: Fields,
    /// What it asks of its table argument.
    pub arrangement: Arrangement,
    /// What it wants of that table's rows, if not all columns.
    pub selected: Vec<Expression>,
}

/// A test of one column against constants, which a data source may take over.
pub struct SourceFilter {
    /// The name of its class in Python.
    pub kind: &'static str,
    /// The column, and any fields below it.
    pub path: Vec<Name>,
    pub values: Vec<(Value, DataType)>,
    pub negated: bool,
}

pub struct PlannedRead {
    /// Maps a partition whose one row holds one of `partitions`.
    pub function: PythonFunction,
    pub partitions: Vec<Vec<u8>>,
    /// For each filter, whether the reader applies it.
    pub applied: Vec<bool>,
}

/// Runs the parts of table functions and data sources that decide a plan, on the caller's thread.
pub trait PythonPlanner: Sync {
    /// `keywords` name the last arguments. The one at `table` is partitioned by so many `keys`.
    fn bind(
        &self,
        function: &PythonFunction,
        arguments: &[Argument],
        keywords: &[Name],
        table: Option<usize>,
        keys: usize,
    ) -> Result<BoundTableFunction>;

    /// There are no `filters` if the session does not push them down.
    fn plan_read(
        &self,
        source: &PythonFunction,
        filters: Option<&[&SourceFilter]>,
    ) -> Result<PlannedRead>;
}

static PLANNER: OnceLock<&dyn PythonPlanner> = OnceLock::new();

pub fn use_python_planner(planner: &'static dyn PythonPlanner) {
    PLANNER.get_or_init(|| planner);
}

pub fn python_planner() -> Result<&'static dyn PythonPlanner> {
    PLANNER.get().copied().ok_or_else(|| Error::internal("This process cannot run Python code."))
}
