//! A hash of what a plan computes, to which the names and ids of its columns make no difference.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use firesteel_types::recurse;
use foldhash::HashMap;

use crate::logical::{LogicalPlan, Operator};
use crate::{ColumnId, Expr, ExprKind, Source};

pub fn fingerprint(plan: &LogicalPlan) -> u64 {
    let mut fingerprint = Fingerprint::default();
    fingerprint.plan(plan);
    fingerprint.hasher.finish()
}

/// Columns and shared subplans are numbered as they are met.
#[derive(Default)]
struct Fingerprint {
    hasher: DefaultHasher,
    columns: HashMap<ColumnId, usize>,
    subplans: HashMap<u64, usize>,
}

impl Fingerprint {
    fn plan(&mut self, plan: &LogicalPlan) {
        let known = self.subplans.len();
        let mut is_new = true;
        match &plan.operator {
            Operator::Shared { id } => {
                let number = *self.subplans.entry(*id).or_insert(known);
                number.hash(&mut self.hasher);
                is_new = number == known;
            }
            Operator::Scan { source, columns } => match &**source {
                Source::Files(_) | Source::Range(_) => {
                    (format!("{source:?}"), columns).hash(&mut self.hasher);
                }
                _ => (Arc::as_ptr(source), columns).hash(&mut self.hasher),
            },
            Operator::Replicate { times } => self.column(*times),
            operator => {
                let mut form = operator.clone();
                form.expressions_mut().into_iter().for_each(|expr| *expr = Expr::boolean(true));
                format!("{form:?}").hash(&mut self.hasher);
            }
        }
        plan.inputs.len().hash(&mut self.hasher);
        recurse(|| plan.inputs.iter().filter(|_| is_new).for_each(|input| self.plan(input)));
        plan.operator.expressions().into_iter().for_each(|expr| self.expr(expr));
        plan.output.iter().for_each(|column| self.column(column.id));
    }

    fn expr(&mut self, expr: &Expr) {
        expr.any(&mut |node| {
            (&node.data_type, node.arguments.len()).hash(&mut self.hasher);
            match &node.kind {
                ExprKind::Column(id) => self.column(*id),
                ExprKind::Subquery(subquery) => {
                    subquery.kind.hash(&mut self.hasher);
                    self.plan(&subquery.plan);
                }
                kind => kind.hash(&mut self.hasher),
            }
            false
        });
    }

    fn column(&mut self, id: ColumnId) {
        let next = self.columns.len();
        self.columns.entry(id).or_insert(next).hash(&mut self.hasher);
    }
}
