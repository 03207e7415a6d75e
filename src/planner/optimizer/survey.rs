//! Looks a plan over once, to see which rules can apply and which subplans repeat.

use std::hash::BuildHasher;
use std::mem::discriminant;
use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::python::PythonOperator;
use firesteel_plan::{AggregateCall, ColumnSet, Expr, Source};
use firesteel_types::recurse;
use foldhash::HashMap;

use super::expressions::{Substitution, has_subquery, renaming, substitute};
use super::operators::visit;
use super::subqueries::negation::note_negated;

/// How many of the latest aggregations of its outline a new one is compared with.
const MOST_COMPARISONS: usize = 64;

#[derive(Default)]
pub struct Survey {
    pub filters: bool,
    pub sorts: bool,
    pub limits: bool,
    pub expands: bool,
    pub aggregations: usize,
    pub distinct_aggregates: bool,
    pub subqueries: bool,
    pub python: bool,
    pub python_sources: bool,
    pub partitioned_files: bool,
    /// Also those that other operators will become.
    pub joins: bool,
    /// The columns that some operator negates.
    pub negated: ColumnSet,
    uses: HashMap<Identity, usize>,
    /// One aggregation of each identity, under its outline.
    originals: HashMap<u64, Vec<(PlanRef, Identity)>>,
    outlines: HashMap<*const LogicalPlan, u64>,
    identities: HashMap<*const LogicalPlan, Identity>,
}

/// What the subplans that give the same rows have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity {
    Shared(u64),
    /// A view or a DataFrame that is used twice comes as two copies. Those that end in an
    /// aggregation have few rows for their work, and so are worth finding.
    Aggregation(usize),
}

impl Survey {
    pub fn of(plan: &PlanRef) -> Self {
        let mut survey = Self::default();
        visit(plan, &mut |plan| survey.note(plan));
        survey.joins |= survey.subqueries;
        survey
    }

    /// The identity of a subplan that is used more than once.
    pub fn repeated(&self, plan: &PlanRef) -> Option<Identity> {
        let identity = match plan.operator {
            Operator::Shared { id } => Identity::Shared(id),
            Operator::Aggregate { .. } => *self.identities.get(&Arc::as_ptr(plan))?,
            _ => return None,
        };
        self.uses.get(&identity).is_some_and(|uses| *uses > 1).then_some(identity)
    }

    /// Says whether what is below the operator is new.
    fn note(&mut self, plan: &PlanRef) -> bool {
        note_negated(plan, &mut self.negated);
        for expr in plan.operator.expressions() {
            self.subqueries |= has_subquery(expr);
            self.python |= expr.calls_python();
        }
        match &plan.operator {
            Operator::Filter(_) => self.filters = true,
            Operator::Scan { source, .. } if let Source::Files(files) = &**source => {
                self.partitioned_files |= !files.folder_columns.is_empty();
            }
            Operator::Python(PythonOperator::Read(_)) => self.python_sources = true,
            Operator::LateralJoin { .. } => self.subqueries = true,
            Operator::Sort { .. } => self.sorts = true,
            Operator::Expand(_) => self.expands = true,
            Operator::Limit { .. } => self.limits = true,
            Operator::Join { .. } | Operator::Intersect { .. } | Operator::Except { .. } => {
                self.joins = true;
            }
            Operator::Aggregate { aggregates, .. } => {
                self.aggregations += 1;
                self.distinct_aggregates |= aggregates.iter().any(|call| call.distinct);
                let identity = self.identify(plan);
                return self.count_use(identity);
            }
            Operator::Shared { id } => return self.count_use(Identity::Shared(*id)),
            _ => {}
        }
        true
    }

    fn identify(&mut self, plan: &PlanRef) -> Identity {
        let outline = self.outline(plan);
        let originals = self.originals.entry(outline).or_default();
        let mut latest = originals.iter().rev().take(MOST_COMPARISONS);
        let found =
            latest.find(|(original, _)| is_copy(plan, original, &mut Substitution::default()));
        let identity = found.map(|(_, identity)| *identity).unwrap_or_else(|| {
            let identity = Identity::Aggregation(self.identities.len());
            originals.push((plan.clone(), identity));
            identity
        });
        *self.identities.entry(Arc::as_ptr(plan)).or_insert(identity)
    }

    /// A hash of the tree of operators. It spares most comparisons of plans that are not copies.
    fn outline(&mut self, plan: &PlanRef) -> u64 {
        if let Some(known) = self.outlines.get(&Arc::as_ptr(plan)) {
            return *known;
        }
        let inputs: Vec<u64> =
            recurse(|| plan.inputs.iter().map(|own| self.outline(own)).collect());
        let parts = (discriminant(&plan.operator), plan.output.len(), inputs);
        let outline = self.outlines.hasher().hash_one(parts);
        *self.outlines.entry(Arc::as_ptr(plan)).or_insert(outline)
    }

    /// Says whether it is the first.
    fn count_use(&mut self, identity: Identity) -> bool {
        let uses = self.uses.entry(identity).or_default();
        *uses += 1;
        *uses == 1
    }
}

/// Whether the two differ only in the ids of their columns, which `renamed` collects.
fn is_copy(plan: &LogicalPlan, original: &LogicalPlan, renamed: &mut Substitution) -> bool {
    let (exprs, originals) = (plan.operator.expressions(), original.operator.expressions());
    let is_shared = matches!(plan.operator, Operator::Shared { .. });
    let mut inputs = plan.inputs.iter().zip(&original.inputs).filter(|_| !is_shared);
    let is_renamed = |expr: &Expr, original: &Expr, renamed: &Substitution| {
        expr.is_deterministic() && substitute(expr, renamed).is_ok_and(|expr| expr == *original)
    };
    let alike = plan.output.len() == original.output.len()
        && plan.inputs.len() == original.inputs.len()
        && exprs.len() == originals.len()
        && has_same_form(&plan.operator, &original.operator)
        && recurse(|| inputs.all(|(input, original)| is_copy(input, original, renamed)))
        && exprs.iter().zip(originals).all(|(expr, original)| is_renamed(expr, original, renamed));
    if alike {
        renamed.extend(renaming(&plan.output, &original.output));
    }
    alike
}

/// Whether two operators are equal but for their expressions.
fn has_same_form(left: &Operator, right: &Operator) -> bool {
    use Operator::{Aggregate, Filter, Join, Project, Scan, Shared, Union};
    let same_call = |(a, b): (&AggregateCall, &AggregateCall)| {
        (&a.function, &a.semantics, a.distinct, a.arguments.len(), a.filter.is_some())
            == (&b.function, &b.semantics, b.distinct, b.arguments.len(), b.filter.is_some())
    };
    match (left, right) {
        (Scan { source, columns }, Scan { source: other, columns: others }) => {
            Arc::ptr_eq(source, other) && columns == others
        }
        (Aggregate { aggregates, .. }, Aggregate { aggregates: others, .. }) => {
            aggregates.len() == others.len() && aggregates.iter().zip(others).all(same_call)
        }
        (Join { kind, .. }, Join { kind: other, .. }) => kind == other,
        (Shared { id }, Shared { id: other }) => id == other,
        (Project(_) | Filter(_) | Union, _) => discriminant(left) == discriminant(right),
        _ => false,
    }
}
