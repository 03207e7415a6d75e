//! Gives a plan new column ids, so that it can be in one query twice.

use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::unresolved::{Analyzed, Derivation, Label};
use firesteel_plan::{Attribute, ColumnId, Expr, ExprKind, Subquery};
use firesteel_types::{Result, recurse};
use foldhash::HashMap;

use crate::build::limits::too_complex;

/// A loop that uses a query twice in each turn doubles it each time.
const MOST_OPERATORS: usize = 50_000;

/// A copy of `original` under new ids, whose columns keep their identities.
pub fn renumbered(original: &Arc<Analyzed>) -> Result<Analyzed> {
    let mut renumbering = Renumbering::default();
    let plan = renumbering.plan(&original.plan)?;
    let labels = original.columns().map(keeping_identity).collect();
    let hidden = original.hidden_columns();
    let hidden = hidden.map(|own| (renumbering.attribute(own.0), keeping_identity(own)));
    let copy = Analyzed::derived(plan, labels, Derivation::Opaque, vec![original.clone()]);
    Ok(copy.with_hidden(hidden.collect()))
}

/// The label for a column with a new id that is still this one to the user.
pub fn keeping_identity((attribute, label): (&Attribute, &Label)) -> Label {
    Label { identity: Some(label.identity_of(attribute)), ..label.clone() }
}

#[derive(Default)]
pub struct Renumbering {
    ids: HashMap<ColumnId, ColumnId>,
    operators: usize,
    /// The last expression made for each column, which a chain of projections goes on sharing.
    reads: HashMap<ColumnId, Expr>,
    /// So that two uses of one subquery stay equal.
    subqueries: HashMap<*const LogicalPlan, PlanRef>,
}

impl Renumbering {
    /// One that also replaces these columns, which are defined elsewhere.
    pub fn of(ids: impl IntoIterator<Item = (ColumnId, ColumnId)>) -> Self {
        Self { ids: ids.into_iter().collect(), ..Self::default() }
    }

    pub fn plan(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        self.operators += 1;
        if self.operators > MOST_OPERATORS {
            return Err(too_complex(format!(
                "A query of over {MOST_OPERATORS} operators cannot be used twice in another. If a \
                 loop builds it, call `localCheckpoint` every few turns."
            )));
        }
        let inputs = match plan.operator {
            Operator::Shared { .. } => plan.inputs.clone(),
            _ => recurse(|| plan.inputs.iter().map(|own| self.plan(own)).collect::<Result<_>>())?,
        };
        let mut operator = plan.operator.clone();
        for expr in operator.expressions_mut() {
            *expr = self.expr(expr)?;
        }
        if let Operator::Replicate { times } = &mut operator {
            *times = self.ids.get(times).copied().unwrap_or(*times);
        }
        let output: Arc<[_]> = plan.output.iter().map(|own| self.attribute(own)).collect();
        Ok(LogicalPlan::new(operator, inputs, output))
    }

    pub fn expr(&mut self, expr: &Expr) -> Result<Expr> {
        let kind = match &expr.kind {
            ExprKind::Column(old) => return Ok(self.read(*old, expr)),
            ExprKind::Subquery(Subquery { kind, plan }) => {
                ExprKind::Subquery(Subquery { kind: *kind, plan: self.subquery(plan)? })
            }
            _ => return expr.map_arguments(|argument| self.expr(argument)),
        };
        let arguments = expr.arguments.iter().map(|own| self.expr(own)).collect::<Result<_>>()?;
        Ok(Expr::new(kind, arguments, expr.data_type.clone(), expr.nullable))
    }

    fn read(&mut self, old: ColumnId, expr: &Expr) -> Expr {
        if let Some(read) = self.reads.get(&old).filter(|read| read.nullable == expr.nullable) {
            return read.clone();
        }
        let Some(&new) = self.ids.get(&old) else { return expr.clone() };
        let data_type = expr.data_type.clone();
        let read = Expr::new(ExprKind::Column(new), Vec::new(), data_type, expr.nullable);
        self.reads.insert(old, read.clone());
        read
    }

    fn subquery(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        if let Some(known) = self.subqueries.get(&Arc::as_ptr(plan)) {
            return Ok(known.clone());
        }
        let renumbered = self.plan(plan)?;
        self.subqueries.insert(Arc::as_ptr(plan), renumbered.clone());
        Ok(renumbered)
    }

    fn attribute(&mut self, attribute: &Attribute) -> Attribute {
        let id = *self.ids.entry(attribute.id).or_insert_with(ColumnId::fresh);
        Attribute { id, field: attribute.field.clone() }
    }
}
