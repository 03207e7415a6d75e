//! A lambda as a program of its own, whose rows are the items of its caller's rows.
//!
//! Its columns are its parameters and then whatever it reads from outside, which is repeated for
//! each item by selection. So nothing is shared across a lambda's edge, where rows change meaning.

use std::collections::hash_map::Entry;

use firesteel_functions::check_size;
use firesteel_plan::{Expr, ExprKind};
use firesteel_types::{DataType, Error, Result, recurse};
use firesteel_vector::{BATCH_ROWS, Batch, Builder, Selection, Vector};

use super::evaluate::{Evaluator, Frame};
use super::{Compiler, Input, Program, Reads};

pub(super) struct Lambda {
    program: Program,
    parameters: usize,
    /// The caller's columns that the body reads.
    captured: Vec<usize>,
    returns: DataType,
}

/// A lambda, ready to be applied to the items of one frame.
pub(super) struct Closure<'a> {
    lambda: &'a Lambda,
    evaluator: Evaluator<'a>,
    captured: Batch,
    partition: u32,
}

impl Compiler<'_> {
    pub(super) fn lambda(&self, lambda: &Expr) -> Result<Lambda> {
        let (&ExprKind::Lambda { parameters }, [body]) = (&lambda.kind, &lambda.arguments[..])
        else {
            return Err(Error::internal("A higher-order function lacks its lambda."));
        };
        let mut inner = Compiler::default();
        inner.columns.extend((0..parameters).rev().map(Input::Variable).zip(0..));
        let mut free = Vec::new();
        find_free(lambda, 0, &mut free);
        let mut captured = Vec::new();
        for outside in free {
            let inside = match outside {
                Input::Variable(distance) => Input::Variable(distance + parameters),
                column => column,
            };
            if let Entry::Vacant(slot) = inner.columns.entry(inside) {
                slot.insert(parameters + captured.len());
                captured.push(self.column(outside)?);
            }
        }
        let roots = vec![recurse(|| inner.add(body))?];
        let program = Program { nodes: inner.nodes, roots };
        Ok(Lambda { program, parameters, captured, returns: body.data_type.clone() })
    }
}

/// Adds what `expr` reads, other than the `bound` innermost variables.
fn find_free(expr: &Expr, mut bound: usize, free: &mut Vec<Input>) {
    match expr.kind {
        ExprKind::Column(id) => free.push(Input::Column(id)),
        ExprKind::Variable(distance) => {
            free.extend(distance.checked_sub(bound).map(Input::Variable));
        }
        ExprKind::Lambda { parameters } => bound += parameters,
        _ => {}
    }
    recurse(|| expr.arguments.iter().for_each(|argument| find_free(argument, bound, free)));
}

impl Lambda {
    /// What it depends on, in its caller's terms.
    pub(super) fn reads(&self) -> Reads {
        match self.captured[..] {
            _ if self.program.is_sequential() => Reads::Circumstances,
            [] => Reads::Nothing,
            [column] => Reads::OneColumn(column),
            _ => Reads::ManyColumns,
        }
    }

    pub(super) fn can_fail(&self) -> bool {
        self.program.nodes.iter().any(|node| node.can_fail)
    }

    pub(super) fn close_over(&self, frame: &Frame) -> Closure<'_> {
        let columns = self.captured.iter().map(|&column| frame.column(column)).collect();
        Closure {
            lambda: self,
            evaluator: self.program.evaluator(),
            captured: Batch::new(columns, frame.rows.count),
            partition: frame.rows.partition,
        }
    }
}

impl Closure<'_> {
    pub(super) fn parameters(&self) -> usize {
        self.lambda.parameters
    }

    pub(super) fn returns(&self) -> &DataType {
        &self.lambda.returns
    }

    /// The body's value for each row of `arguments`. `owners` says whose item each of those is.
    pub(super) fn apply(&mut self, arguments: Vec<Vector>, owners: &Selection) -> Result<Vector> {
        let mut items = self.captured.select(owners);
        items.columns.splice(..0, arguments);
        let is_nested = self.lambda.returns.is_nested();
        let mut evaluate = |items: &Batch| {
            let results = self.evaluator.evaluate(items, self.partition)?.columns.pop();
            if let (Some(Vector::Constant { value, rows }), true) = (&results, is_nested) {
                // The caller makes a copy for each item.
                check_size(value.bytes().saturating_mul(*rows))?;
            }
            results.ok_or_else(|| Error::internal("A lambda has no body."))
        };
        if (1..=BATCH_ROWS).contains(&items.rows) {
            return evaluate(&items);
        }
        let mut results = Builder::new(&self.lambda.returns);
        results.reserve(items.rows);
        for chunk in items.chunks() {
            results.append(&evaluate(&chunk)?)?;
            check_size(results.bytes())?;
        }
        Ok(results.finish().into())
    }
}
