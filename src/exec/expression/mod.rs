//! Compiling expressions into a graph of bound kernels, in which equal subexpressions are one node.

mod conditional;
mod evaluate;
mod higher_order;
mod lambda;

use std::sync::Arc;

pub(crate) use evaluate::Evaluator;
use firesteel_functions::{Argument, Body, BoundScalar, CallSite, Kernel, cast, lookup};
use firesteel_plan::{Attribute, ColumnId, Expr, ExprKind, Iteration};
use firesteel_types::{DataType, Error, Result, recurse};
use firesteel_vector::Flat;
use foldhash::HashMap;
use higher_order::Loop;

type NodeId = usize;

/// A node's kind, type, arguments and lambdas.
type Content<'a> = (&'a ExprKind, &'a DataType, Vec<NodeId>, &'a [Expr]);

/// Expressions over the columns of one input.
pub(crate) struct Program {
    nodes: Vec<Node>,
    roots: Vec<NodeId>,
}

struct Node {
    operation: Operation,
    arguments: Vec<NodeId>,
    data_type: DataType,
    reads: Reads,
    /// Whether it or anything below it can raise.
    can_fail: bool,
    /// Whether it only works on numbers, so that a few rows too many cost less than avoiding them.
    is_light: bool,
    /// Whether several parents need it, so that its result is worth keeping.
    shared: bool,
}

enum Operation {
    Column(usize),
    Literal(Arc<Flat>),
    Call {
        kernel: Kernel,
        /// Whether the first argument may stay a dictionary.
        in_place: bool,
    },
    /// A function that is not deterministic.
    Draw(Kernel),
    /// AND is decided by a false argument, and OR by a true one.
    Logic {
        decisive: bool,
    },
    Case,
    Coalesce,
    Loop(Loop),
}

/// What a node's value depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reads {
    Nothing,
    OneColumn(usize),
    ManyColumns,
    /// Something besides columns, such as the partition.
    Circumstances,
}

impl Reads {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, other) | (other, Self::Nothing) => other,
            (left, right) if left == right => left,
            (Self::Circumstances, _) | (_, Self::Circumstances) => Self::Circumstances,
            _ => Self::ManyColumns,
        }
    }
}

/// What a column of a program holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Input {
    Column(ColumnId),
    Variable(usize),
}

#[derive(Default)]
struct Compiler<'a> {
    columns: HashMap<Input, usize>,
    nodes: Vec<Node>,
    by_content: HashMap<Content<'a>, NodeId>,
    /// Two equal calls of `rand` draw separately, but one that a rewrite uses twice draws once.
    by_address: HashMap<usize, NodeId>,
}

/// Where the column `id` is among `columns`.
pub(crate) fn position(columns: &[Attribute], id: ColumnId) -> Result<usize> {
    columns.iter().position(|column| column.id == id).ok_or_else(|| missing(id))
}

pub(crate) fn missing(id: ColumnId) -> Error {
    Error::internal(format!("The plan reads the column {id}, which its input does not have."))
}

/// Where `key` is among `exprs`, to which it is added unless it is a column that they pass on.
pub(crate) fn place_key(exprs: &mut Vec<Expr>, key: &Expr) -> usize {
    let passes = |id| exprs.iter().position(|expr| expr.as_column() == Some(id));
    key.as_column().and_then(passes).unwrap_or_else(|| {
        exprs.push(key.clone());
        exprs.len() - 1
    })
}

/// Binds a call whose arguments the analyzer has already cast.
pub(crate) fn bind<T>(
    name: &str,
    arguments: &[Expr],
    semantics: &firesteel_types::Semantics,
    bind: impl FnOnce(&Body, &CallSite) -> Option<Result<T>>,
) -> Result<T> {
    let arguments: Vec<Argument> = arguments.iter().map(Expr::as_argument).collect();
    let site = CallSite { name, arguments: &arguments, semantics };
    let bound = lookup(name).and_then(|function| bind(&function.body, &site));
    bound
        .unwrap_or_else(|| Err(Error::internal(format!("The plan misuses the function `{name}`."))))
}

impl Program {
    pub(crate) fn new(exprs: &[Expr], input: &[Attribute]) -> Result<Self> {
        let columns = input.iter().map(|column| Input::Column(column.id)).zip(0..).collect();
        let mut compiler = Compiler { columns, ..Compiler::default() };
        let roots = exprs.iter().map(|expr| compiler.add(expr)).collect::<Result<_>>()?;
        Ok(Self { nodes: compiler.nodes, roots })
    }

    /// Whether its values depend on the rows' partition, or on their order in it.
    pub(crate) fn is_sequential(&self) -> bool {
        self.nodes.iter().any(|node| node.reads == Reads::Circumstances)
    }

    /// Whether it may see rows that it otherwise would not, or miss some, and nobody can tell.
    pub(crate) fn is_movable(&self) -> bool {
        self.nodes.iter().all(|node| !node.can_fail && node.reads != Reads::Circumstances)
    }
}

impl<'a> Compiler<'a> {
    fn column(&self, input: Input) -> Result<usize> {
        self.columns.get(&input).copied().ok_or_else(|| match input {
            Input::Column(id) => missing(id),
            Input::Variable(_) => Error::internal("A variable is read outside its lambda."),
        })
    }

    fn add(&mut self, expr: &'a Expr) -> Result<NodeId> {
        let is_value = |argument: &Expr| !matches!(argument.kind, ExprKind::Lambda { .. });
        let (values, lambdas) = expr.arguments.split_at(expr.arguments.partition_point(is_value));
        let arguments =
            recurse(|| values.iter().map(|each| self.add(each)).collect::<Result<Vec<_>>>())?;
        let content = (&expr.kind, &expr.data_type, arguments, lambdas);
        let known = self.by_content.get(&content).or_else(|| self.by_address.get(&expr.address()));
        if let Some(&id) = known {
            self.nodes[id].shared = true;
            return Ok(id);
        }
        let call = |BoundScalar { kernel, can_fail, .. }, in_place| {
            (Operation::Call { kernel, in_place }, Reads::Nothing, can_fail)
        };
        let plain = |operation| (operation, Reads::Nothing, false);
        let read = |column| (Operation::Column(column), Reads::OneColumn(column), false);
        let (operation, mut reads, mut can_fail) = match &expr.kind {
            ExprKind::Column(id) => read(self.column(Input::Column(*id))?),
            ExprKind::Variable(distance) => read(self.column(Input::Variable(*distance))?),
            &ExprKind::HigherOrder { iteration, by_fields } => {
                let lambdas = lambdas.iter().map(|lambda| self.lambda(lambda));
                let lambdas = lambdas.collect::<Result<Vec<_>>>()?;
                let reads = lambdas.iter().fold(Reads::Nothing, |all, own| all.and(own.reads()));
                let fails = iteration == Iteration::Sort || lambdas.iter().any(|f| f.can_fail());
                (Operation::Loop(Loop { iteration, by_fields, lambdas }), reads, fails)
            }
            ExprKind::Lambda { .. } => return Err(Error::internal("A lambda has no caller.")),
            ExprKind::Literal(value) => {
                plain(Operation::Literal(Arc::new(Flat::from_values(&expr.data_type, [value])?)))
            }
            ExprKind::Call { function, semantics } => {
                let bound = bind(function, &expr.arguments, semantics, |body, site| match body {
                    Body::Scalar(bind) => Some(bind(site)),
                    _ => None,
                })?;
                match lookup(function).filter(|found| found.deterministic) {
                    Some(found) => call(bound, found.reads_in_place),
                    None => (Operation::Draw(bound.kernel), Reads::Circumstances, false),
                }
            }
            ExprKind::Cast { mode, time_zone } => {
                let from = &expr.arguments[0].data_type;
                call(cast::bind(from, &expr.data_type, *mode, time_zone)?, false)
            }
            ExprKind::And => plain(Operation::Logic { decisive: false }),
            ExprKind::Or => plain(Operation::Logic { decisive: true }),
            ExprKind::Case => plain(Operation::Case),
            ExprKind::Coalesce => plain(Operation::Coalesce),
            ExprKind::Aggregate { .. } | ExprKind::Subquery(_) | ExprKind::Python(_) => {
                return Err(Error::internal(
                    "An aggregate, a subquery or a UDF was left in an expression.",
                ));
            }
        };
        let mut is_light = expr.data_type.is_numeric() || expr.data_type == DataType::Boolean;
        for argument in content.2.iter().map(|&id| &self.nodes[id]) {
            is_light &= argument.is_light;
            can_fail |= argument.can_fail;
            reads = reads.and(argument.reads);
        }
        let (id, arguments, data_type) =
            (self.nodes.len(), content.2.clone(), expr.data_type.clone());
        self.nodes.push(Node {
            operation,
            arguments,
            data_type,
            reads,
            can_fail,
            is_light,
            shared: false,
        });
        if reads == Reads::Circumstances {
            self.by_address.insert(expr.address(), id);
        } else {
            self.by_content.insert(content, id);
        }
        Ok(id)
    }
}
