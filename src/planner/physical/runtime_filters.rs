//! Carries the keys of a join's build side down to every scan whose rows must match them.
//!
//! ```text
//! HashJoin Inner on [a = k as filter 1]
//! :- Aggregate [avg(x)] by [a]
//! :  +- HashJoin Inner on [a = b]
//! :     :- Scan [a, x] where [a in filter 1]
//! :     +- Scan [b] where [b in filter 1]
//! +- Scan [k] where [...]
//! ```
//!
//! A filter says that the join above drops each row whose column is null or not among its keys.
//! That also holds below a join of any kind: a row that loses its partner to the filter is at most
//! padded with a null in that column.

use firesteel_plan::logical::{Operator, PlanRef};
use firesteel_plan::physical::{self, JoinKey, JoinKind, PhysicalPlan, RuntimeFilterId};
use firesteel_plan::python::PythonOperator;
use firesteel_plan::{Attribute, ColumnId};
use firesteel_types::{Result, recurse};

use crate::optimizer::estimate::{Estimator, FEW_ROWS};
use crate::optimizer::operators::is_deterministic;

/// The filters on an operator's output.
#[derive(Clone, Default)]
pub struct RuntimeFilters(Vec<(RuntimeFilterId, ColumnId)>);

impl RuntimeFilters {
    pub fn add(&mut self, id: RuntimeFilterId, column: ColumnId) {
        if !self.0.contains(&(id, column)) {
            self.0.push((id, column));
        }
    }

    /// Those that hold for the input of `plan`, which is not a join.
    pub fn below(self, plan: &PlanRef) -> Self {
        match &plan.operator {
            _ if self.0.is_empty() || !is_deterministic(plan) => Self::default(),
            Operator::Project(exprs) | Operator::Aggregate { keys: exprs, .. } => {
                self.moved(&plan.output, |position| exprs.get(position)?.as_column())
            }
            Operator::Python(PythonOperator::Calls(_)) | Operator::Generate(_) => {
                self.within(&plan.inputs[0])
            }
            Operator::Window(window) => self.moved(&plan.output, |position| {
                let column = Some(plan.output[position].id);
                column.filter(|_| window.partition.iter().any(|key| key.as_column() == column))
            }),
            Operator::Filter(_) | Operator::Sort { .. } | Operator::Union => self,
            _ => Self::default(),
        }
    }

    pub fn by_position(&self, output: &[Attribute], input: &[Attribute]) -> Self {
        self.moved(output, |position| Some(input.get(position)?.id))
    }

    fn moved(&self, output: &[Attribute], source: impl Fn(usize) -> Option<ColumnId>) -> Self {
        let moved = self.0.iter().filter_map(|(id, column)| {
            Some((*id, source(output.iter().position(|attribute| attribute.id == *column)?)?))
        });
        Self(moved.collect())
    }

    /// Also on the columns that a join's `keys` make equal to the filtered ones.
    pub fn across(mut self, keys: &[JoinKey]) -> Self {
        let pairs = keys.iter().filter_map(|key| key.probe.as_column().zip(key.build.as_column()));
        for (id, column) in self.0.clone() {
            for (from, to) in pairs.clone().flat_map(|(a, b)| [(a, b), (b, a)]) {
                if from == column {
                    self.add(id, to);
                }
            }
        }
        self
    }

    /// Those on the columns of `plan`.
    pub fn within(&self, plan: &PlanRef) -> Self {
        self.by_position(&plan.output, &plan.output)
    }

    pub fn into_scan(
        self,
        scan: &PlanRef,
        estimator: &mut Estimator,
    ) -> Result<Vec<(RuntimeFilterId, ColumnId)>> {
        let pays = !self.0.is_empty() && estimator.of(scan)?.rows > FEW_ROWS;
        Ok(if pays { self.0 } else { Vec::new() })
    }
}

/// Whether some key of the tables below may be missing from `plan`'s rows.
pub fn drops_rows(plan: &PhysicalPlan) -> bool {
    let drops = match &plan.operator {
        physical::Operator::Scan(scan) => {
            !scan.filters.is_empty() || !scan.runtime_filters.is_empty()
        }
        physical::Operator::Join(join) => join.kind != JoinKind::Inner || join.residual.is_some(),
        physical::Operator::Project(_)
        | physical::Operator::Aggregate { .. }
        | physical::Operator::Union => false,
        _ => true,
    };
    drops || recurse(|| plan.inputs.iter().any(|input| drops_rows(input)))
}
