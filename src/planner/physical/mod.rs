//! Turns an optimized logical plan into the operators that the executor runs.
//!
//! Filters move into the scans below them, a sort under a limit becomes a top-N, and each
//! operator gives only the columns that are read above it.

mod joins;
mod runtime_filters;
mod shared_scans;

use std::sync::Arc;

use firesteel_plan::logical::{self, PlanRef};
use firesteel_plan::physical::{Operator, PhysicalPlan, RuntimeFilterId, Scan};
use firesteel_plan::python::PythonOperator;
use firesteel_plan::{Attribute, ColumnSet, Expr, Statistics};
use firesteel_types::{Error, Result, Settings, recurse};
use foldhash::{HashMap, HashSet};

use crate::optimizer::estimate::Estimator;
use crate::optimizer::expressions::{ids, references};
use crate::optimizer::operators::{input, paired, same_columns};
use runtime_filters::RuntimeFilters;

type Physical = Arc<PhysicalPlan>;

/// `plan` must come from [`optimize`](crate::optimize).
pub fn plan_physically(
    plan: &PlanRef,
    statistics: &dyn Statistics,
    settings: &Settings,
) -> Result<Physical> {
    let mut planner = Planner {
        estimator: Estimator::new(statistics),
        needed: ColumnSet::default(),
        shared: HashMap::default(),
        optimizes: settings.optimizes,
        filters_made: 0,
        filters_used: HashSet::default(),
    };
    let mut root = planner.plan_exactly(plan, RuntimeFilters::default())?;
    if !planner.filters_used.is_empty() {
        root = shared_scans::rewrite(root, statistics)?;
    }
    Arc::make_mut(&mut root).output = plan.output.clone();
    Ok(root)
}

struct Planner<'a> {
    estimator: Estimator<'a>,
    /// What the operators visited so far read. Ids are unique, so one set serves every branch.
    needed: ColumnSet,
    shared: HashMap<u64, Physical>,
    /// Whether scans take runtime filters, and sorts their limits.
    optimizes: bool,
    filters_made: u32,
    /// The runtime filters that reached a scan.
    filters_used: HashSet<RuntimeFilterId>,
}

impl Planner<'_> {
    /// For an operator that reads its input by position.
    fn plan_exactly(&mut self, plan: &PlanRef, filters: RuntimeFilters) -> Result<Physical> {
        self.needed.extend(plan.output.iter().map(|column| column.id));
        Ok(select(self.plan(plan, filters)?, &plan.output))
    }

    /// For an operator that stores its input's rows, and so should get no other columns.
    fn plan_narrowly(&mut self, plan: &PlanRef, filters: RuntimeFilters) -> Result<Physical> {
        let columns = self.needed_of(&plan.output);
        let planned = self.plan(plan, filters)?;
        Ok(if planned.output.len() > columns.len() { select(planned, &columns) } else { planned })
    }

    fn plan(&mut self, plan: &PlanRef, filters: RuntimeFilters) -> Result<Physical> {
        recurse(|| self.operator(plan, filters))
    }

    fn operator(&mut self, plan: &PlanRef, filters: RuntimeFilters) -> Result<Physical> {
        use logical::Operator as Logical;
        let (mut terms, mut below) = (Vec::new(), plan);
        while let (Logical::Filter(condition), [input]) = (&below.operator, below.inputs.as_slice())
            && condition.is_deterministic()
        {
            terms.splice(..0, condition.conjuncts());
            below = input;
        }
        match &below.operator {
            Logical::Scan { .. } => return self.scan(plan, below, terms, filters),
            Logical::Join { kind, condition } if terms.is_empty() => {
                return self.join(plan, *kind, condition, filters);
            }
            _ => {}
        }
        let filters = filters.below(plan);
        let output = plan.output.clone();
        let (operator, inputs, output) = match &plan.operator {
            Logical::Values(rows) => (Operator::Values(rows.clone()), Vec::new(), output),
            Logical::Project(exprs) => return self.project(plan, exprs, filters),
            Logical::Generate(generator) => {
                let (passed, made) = generator.split(&output);
                let output = [&self.needed_of(passed), made].concat().into();
                self.need([&generator.collection]);
                let input = self.plan(input(plan)?, filters)?;
                (Operator::Generate(generator.clone()), vec![input], output)
            }
            Logical::Union => {
                let inputs = plan.inputs.iter().map(|input| {
                    self.plan_exactly(input, filters.by_position(&plan.output, &input.output))
                });
                (Operator::Union, inputs.collect::<Result<_>>()?, output)
            }
            Logical::Recursion(recursion) => {
                let inputs = plan.inputs.iter();
                let inputs =
                    inputs.map(|input| self.plan_exactly(input, RuntimeFilters::default()));
                (Operator::Recursion(*recursion), inputs.collect::<Result<_>>()?, output)
            }
            Logical::Shared { id } => {
                let input = match self.shared.get(id) {
                    Some(input) => input.clone(),
                    None => self.plan_exactly(input(plan)?, filters)?,
                };
                self.shared.insert(*id, input.clone());
                (Operator::Shared { id: *id }, vec![input], output)
            }
            _ => return self.unary(plan, None, filters),
        };
        Ok(node(operator, inputs, output))
    }

    /// `limit` is how many of the first rows are read.
    fn unary(
        &mut self,
        plan: &PlanRef,
        limit: Option<u64>,
        filters: RuntimeFilters,
    ) -> Result<Physical> {
        use logical::Operator as Logical;
        self.need(plan.operator.expressions());
        let source = input(plan)?;
        let operator = match plan.operator.clone() {
            Logical::Filter(condition) => Operator::Filter(condition),
            Logical::Aggregate { keys, aggregates } => {
                let keys =
                    keys.into_iter().map(crate::build::grouping_key).collect::<Result<_>>()?;
                Operator::Aggregate { keys, aggregates }
            }
            Logical::Expand(rows) => Operator::Expand(rows),
            Logical::Sort { keys, global } => Operator::Sort { keys, global, limit },
            Logical::Limit { offset, count } => Operator::Limit { offset, count },
            Logical::Repartition(partitioning) => Operator::Repartition(partitioning),
            Logical::Observe(observation) => Operator::Observe(observation),
            Logical::Window(window) => Operator::Window(window),
            Logical::Python(python) => Operator::Python(python),
            Logical::Replicate { times } => {
                self.needed.insert(times);
                Operator::Replicate { times }
            }
            _ => return Err(Error::internal("a plan must be optimized before it is run")),
        };
        let input = match (&operator, &source.operator) {
            (
                &Operator::Limit { offset, count: Some(count) },
                Logical::Sort { global: true, .. },
            ) if self.optimizes => {
                let top = self.unary(source, Some(count.saturating_add(offset)), filters)?;
                if offset == 0 {
                    return Ok(top);
                }
                top
            }
            (Operator::Sort { .. } | Operator::Repartition(_) | Operator::Window(_), _) => {
                self.plan_narrowly(source, filters)?
            }
            _ => self.plan(source, filters)?,
        };
        let output = match operator {
            Operator::Python(PythonOperator::Calls(_)) | Operator::Window(_) => {
                [&input.output, &plan.output[source.output.len()..]].concat().into()
            }
            Operator::Aggregate { .. } | Operator::Expand(_) | Operator::Python(_) => {
                plan.output.clone()
            }
            _ => input.output.clone(),
        };
        Ok(node(operator, vec![input], output))
    }

    fn project(
        &mut self,
        plan: &PlanRef,
        exprs: &[Expr],
        filters: RuntimeFilters,
    ) -> Result<Physical> {
        let needed =
            paired(exprs, &plan.output).filter(|(_, column)| self.needed.contains(&column.id));
        let (exprs, output): (Vec<_>, Vec<_>) = needed.unzip();
        self.need(&exprs);
        let input = self.plan(input(plan)?, filters)?;
        if exprs.iter().zip(&output).all(|(expr, column)| expr.as_column() == Some(column.id)) {
            return Ok(select(input, &output));
        }
        Ok(node(Operator::Project(exprs), vec![input], output.into()))
    }

    /// `filtered` is `plan` with the `filters` above it.
    fn scan(
        &mut self,
        filtered: &PlanRef,
        plan: &PlanRef,
        filters: Vec<Expr>,
        runtime_filters: RuntimeFilters,
    ) -> Result<Physical> {
        let logical::Operator::Scan { source, columns } = &plan.operator else {
            return Err(Error::internal("only a scan reads a source"));
        };
        let runtime_filters = if self.optimizes { runtime_filters } else { Default::default() };
        let runtime_filters = runtime_filters.into_scan(plan, &mut self.estimator)?;
        self.filters_used.extend(runtime_filters.iter().map(|(id, _)| *id));
        let columns = paired(columns, &plan.output).collect();
        let scan = Scan { source: source.clone(), columns, filters, runtime_filters };
        Ok(Arc::new(PhysicalPlan {
            operator: Operator::Scan(scan),
            inputs: Vec::new(),
            output: self.needed_of(&plan.output),
            rows: self.estimator.known(filtered).map(|estimate| estimate.rows),
        }))
    }

    fn need<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| expr.collect_columns(&mut self.needed));
    }

    /// Each of them once.
    fn needed_of(&self, columns: &[Attribute]) -> Arc<[Attribute]> {
        let mut seen = ColumnSet::default();
        let is_needed =
            |column: &&Attribute| self.needed.contains(&column.id) && seen.insert(column.id);
        columns.iter().filter(is_needed).cloned().collect()
    }
}

fn node(operator: Operator, inputs: Vec<Physical>, output: Arc<[Attribute]>) -> Physical {
    Arc::new(PhysicalPlan { operator, inputs, output, rows: None })
}

/// Just these of the plan's columns, in this order.
fn select(mut plan: Physical, columns: &[Attribute]) -> Physical {
    if same_columns(&plan.output, columns) {
        return plan;
    }
    let repeats = ids(columns).len() < columns.len();
    if matches!(plan.operator, Operator::Scan(_) | Operator::Join(_)) && !repeats {
        Arc::make_mut(&mut plan).output = columns.into();
        return plan;
    }
    node(Operator::Project(references(columns)), vec![plan], columns.into())
}
