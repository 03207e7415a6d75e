//! Python code in a plan, as pickled bytes, and the operator that runs it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use firesteel_types::{DataType, Fields};
use serde::{Deserialize, Serialize};

use crate::unresolved::Name;
use crate::{Expr, ExprKind};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PythonFunction {
    /// For column names and `explain`.
    pub name: Name,
    /// The bytes of a `firesteel._tasks.Closure`.
    pub pickled: Arc<[u8]>,
}

/// A function that expressions can call.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Udf {
    pub function: PythonFunction,
    pub returns: DataType,
    pub kind: UdfKind,
    /// PySpark's `evalType`. A result goes straight into another function of the same one.
    pub convention: u16,
    pub deterministic: bool,
}

/// What one call of the Python function is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum UdfKind {
    Row,
    Batch,
    /// All batches of a partition.
    Iterator,
    /// A group. Once analyzed, the call has one argument: the group's rows as an array of structs.
    Aggregate,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PythonCall {
    pub udf: Arc<Udf>,
    /// The names under which the last arguments are passed.
    pub keywords: Arc<[Name]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum PythonOperator {
    /// Made by the optimizer: the input's columns, then the result of each call. The calls are of
    /// one kind, and only a call's sole argument may be another call.
    Calls(Vec<Expr>),
    /// The rows of a data source. The optimizer asks it for partitions, and makes a `Map` of it.
    Read(PythonFunction),
    /// Batches of `arguments` go to `function`, and the output is whatever rows it gives back.
    Map {
        function: PythonFunction,
        arguments: Vec<Expr>,
        /// The arguments as the function sees them.
        fields: Fields,
        unit: MapUnit,
    },
}

/// What a mapping function must see all of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MapUnit {
    /// One task reads each partition, lazily.
    Partition,
    /// As `Partition`, where each row is a call of a table function. The last `passed` arguments
    /// are columns that it repeats, under their own ids, after each row that the call yields.
    Call { passed: usize },
    /// Each row is a group: its keys, then for each of `inputs` an array of structs. Any task may
    /// get any batch, and gives all of that batch's results before it asks for the next.
    Group { inputs: usize },
}

/// The bytes may be many, and functions of one name and size are few.
impl Hash for PythonFunction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, self.pickled.len()).hash(state);
    }
}

impl Expr {
    pub fn as_python(&self) -> Option<&PythonCall> {
        if let ExprKind::Python(call) = &self.kind { Some(call) } else { None }
    }

    pub fn calls_python(&self) -> bool {
        self.any(&mut |node| node.as_python().is_some())
    }
}
