//! A query as the user wrote it, in SQL or with DataFrames, before any name is looked up.

use std::mem;
use std::sync::{Arc, LazyLock};

use firesteel_types::{DataType, Origin, Value, recurse};
use serde::{Deserialize, Serialize};

pub use crate::analyzed::{Analyzed, Derivation, Label};
use crate::grouping_sets::GroupingSets;
use crate::python::Udf;
use crate::python_tables::{PythonRelation, TableArgument};
use crate::reshaping::Reshaping;
use crate::routines::{FunctionStatement, VariableStatement};
use crate::scripts::Block;
use crate::window::{Over, Specification};
use crate::{Attribute, SortOrder};

pub type Name = Arc<str>;

/// The function that `(a, b)` calls: `struct`, but for its column's name.
pub const ROW_VALUE: &str = "row value";
/// The function of [`Expression::spelled_as`].
pub const SPELLED_AS: &str = "spelled as";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Statement {
    Query(Relation),
    Table(Box<crate::tables::TableCommand>),
    Variable(VariableStatement),
    Function(FunctionStatement),
    Script(Box<Block>),
    Explain {
        query: Relation,
        mode: ExplainMode,
    },
    View(crate::views::ViewCommand),
    Inspection(crate::inspection::Inspection),
    /// `SET key=value` or, without a value, `SET key`.
    Set {
        key: String,
        value: Option<String>,
    },
    /// Without a zone, the machine's.
    SetTimeZone(Option<String>),
    Reset {
        key: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExplainMode {
    Simple,
    Extended,
    Cost,
    Formatted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Relation {
    Analyzed(Arc<Analyzed>),
    /// A view or a CTE or, as in ``parquet.`/path` ``, files.
    Table {
        name: Vec<Name>,
        origin: Option<Origin>,
    },
    /// `range(10)`
    TableFunction {
        name: Name,
        arguments: Vec<Expression>,
        origin: Option<Origin>,
    },
    /// What a SELECT without FROM reads.
    OneRow,
    Values(Vec<Vec<Expression>>),
    /// `AS name(columns)`. With no name, it only renames columns, as `toDF` does.
    Alias {
        input: Box<Relation>,
        name: Option<Name>,
        columns: Vec<Name>,
    },
    With {
        definitions: Vec<(Name, Relation)>,
        body: Box<Relation>,
    },
    /// A definition of WITH RECURSIVE, whose `query` may read `name`.
    Recursive {
        name: Name,
        columns: Vec<Name>,
        query: Box<Relation>,
        /// MAX RECURSION LEVEL
        levels: Option<u64>,
    },
    /// `input |> step`
    Pipe {
        input: Box<Relation>,
        step: PipeStep,
    },
    Reshape {
        input: Box<Relation>,
        reshaping: Box<Reshaping>,
    },
    /// A select list. If it holds an aggregate, all rows are one group.
    Project {
        input: Box<Relation>,
        items: Vec<Expression>,
    },
    /// WHERE, or a DataFrame's `filter`.
    Filter {
        input: Box<Relation>,
        condition: Expression,
    },
    /// `items` is the whole select list. Only SQL has `Ordinal` keys, and keys that name its items.
    Aggregate {
        input: Box<Relation>,
        grouping: Grouping,
        items: Vec<Expression>,
        having: Option<Expression>,
    },
    Join {
        left: Box<Relation>,
        right: Box<Relation>,
        kind: JoinKind,
        criteria: JoinCriteria,
    },
    /// An inner or a left join whose right side can read the left one's columns.
    LateralJoin {
        left: Box<Relation>,
        right: Box<Relation>,
        kind: JoinKind,
        condition: Option<Expression>,
    },
    NearestJoin {
        left: Box<Relation>,
        right: Box<Relation>,
        kind: JoinKind,
        nearest: crate::nearest::Nearest,
    },
    /// The columns of two projections of the same rows.
    Zip {
        left: Box<Relation>,
        right: Box<Relation>,
    },
    /// `input LATERAL VIEW OUTER function(arguments) name AS columns`
    LateralView {
        input: Box<Relation>,
        function: Name,
        arguments: Vec<Expression>,
        outer: bool,
        name: Name,
        columns: Vec<Name>,
    },
    Sort {
        input: Box<Relation>,
        keys: Vec<SortItem>,
        global: bool,
    },
    Limit {
        input: Box<Relation>,
        offset: Option<Expression>,
        count: Option<Expression>,
    },
    /// One row for each value of `columns`, or of all columns.
    Distinct {
        input: Box<Relation>,
        columns: Option<Vec<Name>>,
    },
    SetOperation {
        left: Box<Relation>,
        right: Box<Relation>,
        operator: SetOperator,
        all: bool,
    },
    UnionByName {
        left: Box<Relation>,
        right: Box<Relation>,
        allow_missing: bool,
    },
    /// Replaces the columns of these names, and appends the others.
    WithColumns {
        input: Box<Relation>,
        columns: Vec<(Name, Expression)>,
    },
    RenameColumns {
        input: Box<Relation>,
        renames: Vec<(Name, Name)>,
    },
    /// `names` are whole names, where a dot is no separator.
    DropColumns {
        input: Box<Relation>,
        names: Vec<Name>,
        columns: Vec<Expression>,
    },
    /// By the hash of `keys`, or evenly without them.
    Repartition {
        input: Box<Relation>,
        partitions: Option<usize>,
        keys: Vec<Expression>,
    },
    /// To the partition that the INT `id` numbers, modulo `partitions`.
    RepartitionById {
        input: Box<Relation>,
        partitions: usize,
        id: Expression,
    },
    Coalesce {
        input: Box<Relation>,
        partitions: usize,
    },
    Sample {
        input: Box<Relation>,
        method: Sampling,
        /// Without one, the analyzer picks it.
        seed: Option<i64>,
    },
    /// `input` with its WINDOW and QUALIFY clauses.
    Windows {
        input: Box<Relation>,
        definitions: Vec<(Name, Arc<Specification>)>,
        qualify: Option<Expression>,
    },
    Python(PythonRelation),
    /// `summary` and `describe`. With no `columns`, every numeric and string column.
    Summary {
        input: Box<Relation>,
        statistics: Vec<Name>,
        columns: Vec<Name>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum PipeStep {
    /// Hides from the next operator the columns that earlier ones dropped.
    Boundary,
    Extend(Vec<Expression>),
    Set(Name, Expression),
    Drop(Vec<Vec<Name>>),
    Aggregate {
        keys: Vec<Expression>,
        items: Vec<Expression>,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Sampling {
    /// The rows whose random number is at least `lower` and less than `upper`.
    Bernoulli { lower: f64, upper: f64 },
    /// With replacement: each row this many times on average.
    Poisson { mean: f64 },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Grouping {
    Keys(Vec<Expression>),
    /// ROLLUP, CUBE and GROUPING SETS. A key may be listed more than once.
    Sets {
        keys: Vec<Expression>,
        sets: GroupingSets,
    },
    /// GROUP BY ALL
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JoinKind {
    Inner,
    Left,
    Right,
    Full,
    Semi,
    Anti,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum JoinCriteria {
    None,
    On(Expression),
    Using(Vec<Name>),
    Natural,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SetOperator {
    Union,
    Intersect,
    Except,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SortItem {
    pub expression: Expression,
    pub order: SortOrder,
}

/// A shared tree, so that a Python `Column` is cheap to build on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expression {
    pub syntax: Arc<Syntax>,
    pub origin: Option<Origin>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Syntax {
    Literal(Value, DataType),
    /// `TIMESTAMP '2024-01-31 10:00'` or `DATE 'today'`: text that is read in the session's zone.
    ZonedLiteral(Name, DataType),
    /// `a`, `t.a` or `t.a.field`.
    Name(Vec<Name>),
    /// `df["a"]`: a column of one particular DataFrame.
    Attribute {
        attribute: Attribute,
        frame: Arc<Analyzed>,
    },
    /// `*`, `t.*` or `s.*`; also the argument of `count(*)`.
    Star {
        qualifier: Vec<Name>,
        except: Vec<Vec<Name>>,
    },
    /// `df["*"]`
    FrameStar(Arc<Analyzed>),
    /// A position in the select list, from one, as a whole key of GROUP BY or ORDER BY.
    Ordinal(i64),
    /// `:name`, or `?` under its number from zero.
    Parameter(Name),
    /// A function or an operator, under the name that the user wrote, in lower case.
    Call {
        name: Name,
        arguments: Vec<Expression>,
        distinct: bool,
        filter: Option<Expression>,
    },
    /// A call of a Python function that is at hand, and needs no looking up.
    Python {
        udf: Arc<Udf>,
        arguments: Vec<Expression>,
    },
    /// `(x, y) -> body`, as an argument of a higher-order function.
    Lambda {
        parameters: Vec<Name>,
        body: Expression,
    },
    Over {
        function: Expression,
        window: Over,
    },
    /// `name => value`, as an argument.
    Named {
        name: Name,
        value: Expression,
    },
    Cast {
        input: Expression,
        target: DataType,
        try_cast: bool,
    },
    And(Expression, Expression),
    Or(Expression, Expression),
    Case {
        branches: Vec<(Expression, Expression)>,
        otherwise: Option<Expression>,
    },
    /// `base[key]` or `base.key`: an array's element, a map's value or a struct's field.
    Extract {
        base: Expression,
        key: Expression,
    },
    /// `metadata` is a JSON object.
    Alias {
        input: Expression,
        name: Name,
        metadata: Option<Arc<str>>,
    },
    /// `explode(m) AS (k, v)`
    Aliases {
        input: Expression,
        names: Vec<Name>,
    },
    /// `Column.outer()`: a column that may be of a query that is yet to enclose this one.
    Outer(Expression),
    /// An argument of a table function.
    Table(Box<TableArgument>),
    ScalarSubquery(Relation),
    Exists(Relation),
    InSubquery {
        values: Vec<Expression>,
        query: Relation,
    },
}

/// Frees a deep tree, such as a loop of `a = a | b` builds, without overflowing the stack.
impl Drop for Syntax {
    fn drop(&mut self) {
        static LEAF: LazyLock<Expression> = LazyLock::new(|| Syntax::Ordinal(0).into());
        let free = |part: &mut Expression| recurse(|| drop(mem::replace(part, LEAF.clone())));
        match self {
            Self::Call { arguments, .. } | Self::Python { arguments, .. } => {
                recurse(|| arguments.clear())
            }
            Self::Case { branches, otherwise } => {
                recurse(|| drop((mem::take(branches), otherwise.take())))
            }
            Self::And(left, right) | Self::Or(left, right) => {
                [left, right].into_iter().for_each(free)
            }
            Self::Cast { input, .. }
            | Self::Over { function: input, .. }
            | Self::Alias { input, .. }
            | Self::Lambda { body: input, .. }
            | Self::Extract { base: input, .. } => free(input),
            _ => {}
        }
    }
}

impl From<Syntax> for Expression {
    fn from(syntax: Syntax) -> Self {
        Self { syntax: Arc::new(syntax), origin: None }
    }
}

impl Expression {
    /// A plain call, without DISTINCT or FILTER.
    pub fn call(name: &str, arguments: Vec<Expression>) -> Self {
        Syntax::Call { name: name.into(), arguments, distinct: false, filter: None }.into()
    }

    /// `self`, under the column name that `model` would have.
    pub fn spelled_as(self, model: Self) -> Self {
        Self { origin: self.origin.clone(), ..Self::call(SPELLED_AS, vec![self, model]) }
    }

    pub fn literal(value: Value, data_type: DataType) -> Self {
        Syntax::Literal(value, data_type).into()
    }
}
