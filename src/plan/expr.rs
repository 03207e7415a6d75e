//! Resolved, typed expressions.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use firesteel_functions::{Argument, CastMode};
use firesteel_types::{DataType, Result, Semantics, Value, recurse};
use serde::{Deserialize, Serialize};

use crate::logical::PlanRef;
use crate::python::PythonCall;
use crate::{Attribute, ColumnId, ColumnSet};

/// A shared, immutable tree. Arguments already have the types that their parent needs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Expr(Arc<ExprNode>);

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExprNode {
    pub kind: ExprKind,
    pub arguments: Vec<Expr>,
    pub data_type: DataType,
    pub nullable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ExprKind {
    /// A column of the operator's input or, inside a subquery, of an enclosing query.
    Column(ColumnId),
    Literal(Value),
    /// A scalar function, by the first of its names. Operators are functions too.
    Call {
        function: Arc<str>,
        semantics: Semantics,
    },
    /// The one argument, as this expression's type.
    Cast {
        mode: CastMode,
        time_zone: Arc<str>,
    },
    /// Each argument sees only the rows that the earlier ones left undecided.
    And,
    Or,
    /// Condition, result, condition, result, ..., and last the result for all other rows.
    Case,
    /// The first argument that is not null. Each sees only the rows that still need it.
    Coalesce,
    /// An aggregate function, which the analyzer lifts into an `Aggregate` operator. When it is
    /// `filtered`, the last argument is the condition of its FILTER clause.
    Aggregate {
        function: Arc<str>,
        semantics: Semantics,
        distinct: bool,
        filtered: bool,
    },
    /// Logical plans only: the optimizer turns it into a join.
    Subquery(Subquery),
    /// A UDF, which the optimizer moves into a `Python` operator.
    Python(PythonCall),
    /// A loop over the items of the first argument, an array or a map. Its lambdas come last, and
    /// take an item whole or, `by_fields`, as a parameter for each of its fields.
    HigherOrder {
        iteration: Iteration,
        by_fields: bool,
    },
    /// The one argument, as a function of some variables.
    Lambda {
        parameters: usize,
    },
    /// A parameter of an enclosing lambda, counted outwards from the innermost one's last. It is no
    /// column and has no name, so equal lambdas are equal trees and substitution captures nothing.
    Variable(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Iteration {
    Transform,
    /// Gives a map from each item's first field to the lambda's result.
    TransformValues,
    Filter,
    Exists,
    /// The arguments are the array, the first state, and lambdas that merge and that finish.
    Fold,
    Sort,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subquery {
    pub kind: SubqueryKind,
    pub plan: PlanRef,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SubqueryKind {
    Scalar,
    Exists,
    /// The expression's arguments are compared with the plan's columns, which have their types.
    In,
}

/// An aggregate as an `Aggregate` operator computes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AggregateCall {
    pub function: Arc<str>,
    pub semantics: Semantics,
    pub arguments: Vec<Expr>,
    /// Logical plans only: the optimizer turns it into two aggregations.
    pub distinct: bool,
    pub filter: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SortOrder {
    pub descending: bool,
    pub nulls_first: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SortKey {
    pub expr: Expr,
    pub order: SortOrder,
}

impl SortOrder {
    pub const ASCENDING: Self = Self { descending: false, nulls_first: true };
}

impl PartialEq for Subquery {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && Arc::ptr_eq(&self.plan, &other.plan)
    }
}

impl Eq for Subquery {}

impl Hash for Subquery {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.plan).hash(state);
    }
}

/// Frees a deep tree without overflowing the stack.
impl Drop for ExprNode {
    fn drop(&mut self) {
        if !self.arguments.is_empty() {
            recurse(|| self.arguments.clear());
        }
    }
}

impl Deref for Expr {
    type Target = ExprNode;

    fn deref(&self) -> &ExprNode {
        &self.0
    }
}

impl Expr {
    pub fn new(kind: ExprKind, arguments: Vec<Expr>, data_type: DataType, nullable: bool) -> Self {
        Self(Arc::new(ExprNode { kind, arguments, data_type, nullable }))
    }

    pub fn column(attribute: &Attribute) -> Self {
        let data_type = attribute.data_type().clone();
        Self::new(ExprKind::Column(attribute.id), Vec::new(), data_type, attribute.nullable())
    }

    pub fn literal(value: Value, data_type: DataType) -> Self {
        let nullable = value.is_null();
        Self::new(ExprKind::Literal(value), Vec::new(), data_type, nullable)
    }

    pub fn boolean(value: bool) -> Self {
        Self::literal(Value::Boolean(value), DataType::Boolean)
    }

    /// The conjunction of `terms`, or `None` if there are none.
    pub fn all(mut terms: Vec<Expr>) -> Option<Self> {
        if terms.len() < 2 {
            return terms.pop();
        }
        let nullable = terms.iter().any(|term| term.nullable);
        Some(Self::new(ExprKind::And, terms, DataType::Boolean, nullable))
    }

    /// The terms that must all hold for this to hold, in order.
    pub fn conjuncts(&self) -> Vec<Expr> {
        match self.kind {
            ExprKind::And => recurse(|| self.arguments.iter().flat_map(Self::conjuncts).collect()),
            _ => vec![self.clone()],
        }
    }

    pub fn as_column(&self) -> Option<ColumnId> {
        if let ExprKind::Column(id) = self.kind { Some(id) } else { None }
    }

    pub fn as_literal(&self) -> Option<&Value> {
        if let ExprKind::Literal(value) = &self.kind { Some(value) } else { None }
    }

    /// The name and the arguments, if this is a call of a scalar function.
    pub fn as_call(&self) -> Option<(&str, &[Expr])> {
        let ExprKind::Call { function, .. } = &self.kind else { return None };
        Some((function, &self.arguments))
    }

    /// This expression as a function's binding sees it.
    pub fn as_argument(&self) -> Argument {
        let (data_type, constant) = (self.data_type.clone(), self.as_literal().cloned());
        Argument { data_type, nullable: self.nullable, constant }
    }

    /// Whether the two are one allocation, as after a rewrite that changed nothing.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// What tells this allocation from every other.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Whether this or any expression below it passes `test`. It does not enter subqueries.
    pub fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self) || recurse(|| self.arguments.iter().any(|argument| argument.any(test)))
    }

    /// Adds the columns that this reads, leaving out those read inside subqueries.
    pub fn collect_columns(&self, columns: &mut ColumnSet) {
        self.any(&mut |expr| {
            columns.extend(expr.as_column());
            false
        });
    }

    pub fn is_deterministic(&self) -> bool {
        let varies =
            |name: &str| firesteel_functions::lookup(name).is_some_and(|f| !f.deterministic);
        !self.any(&mut |expr| match &expr.kind {
            ExprKind::Call { function, .. } => varies(function),
            ExprKind::Python(call) => !call.udf.deterministic,
            _ => false,
        })
    }

    /// This node over rewritten arguments, shared with the original if none changed.
    pub fn map_arguments(&self, rewrite: impl FnMut(&Expr) -> Result<Expr>) -> Result<Expr> {
        if self.arguments.is_empty() {
            return Ok(self.clone());
        }
        let arguments = recurse(|| self.arguments.iter().map(rewrite).collect::<Result<Vec<_>>>())?;
        if arguments.iter().zip(&self.arguments).all(|(new, old)| new.is(old)) {
            return Ok(self.clone());
        }
        Ok(Self::new(self.kind.clone(), arguments, self.data_type.clone(), self.nullable))
    }

    /// Rewrites every node, arguments first.
    pub fn transform(&self, rule: &mut impl FnMut(Expr) -> Result<Expr>) -> Result<Expr> {
        let rewritten = self.map_arguments(|argument| argument.transform(rule))?;
        rule(rewritten)
    }
}
