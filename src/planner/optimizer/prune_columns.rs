//! Removes the columns that nothing reads, and the work that computes them.
//!
//! ```text
//! Project [a]                                      Aggregate [] by [a]
//! +- Aggregate [sum(b) AS total] by [a]      =>    +- Scan [a]
//!    +- Scan [a, b, c]
//! ```

use firesteel_plan::generator::Generator;
use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::python::{MapUnit, PythonOperator};
use firesteel_plan::{Attribute, ColumnSet, Expr};
use firesteel_types::{Result, recurse};

use super::collapse_projections::{collapse, project_unless_trivial};
use super::expressions::{ids, references};
use super::operators::{aggregate, input, map_inputs, one_row, paired};
use super::shared::Subplans;
use super::uniqueness::is_idle_join;
use crate::build::python::passing;

pub fn rewrite(plan: &PlanRef, subplans: &mut Subplans) -> Result<PlanRef> {
    Pruner { needed: ids(&plan.output), subplans }.prune(plan)
}

struct Pruner<'a> {
    /// What the operators visited so far read. Ids are unique, so one set serves every branch.
    needed: ColumnSet,
    subplans: &'a mut Subplans,
}

impl Pruner<'_> {
    fn prune(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        recurse(|| self.operator(plan))
    }

    fn operator(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        let output = &*plan.output;
        let operator = match &plan.operator {
            Operator::Scan { source, columns } => {
                Operator::Scan { source: source.clone(), columns: self.keep(columns, output) }
            }
            Operator::Values(rows) => Operator::Values(self.keep_of_each(rows, output)),
            Operator::Expand(rows) => Operator::Expand(self.keep_of_each(rows, output)),
            Operator::Project(exprs) => {
                return self.project(
                    input(plan)?,
                    self.keep(exprs, output),
                    self.keep(output, output),
                );
            }
            Operator::Aggregate { keys, aggregates } => {
                let results = &output[keys.len()..];
                let calls = self.keep(aggregates, results);
                if keys.is_empty() && calls.is_empty() {
                    return Ok(one_row());
                }
                let calls = calls.into_iter().zip(self.keep(results, results));
                return self.inputs(&aggregate(input(plan)?.clone(), paired(keys, output), calls));
            }
            Operator::Generate(generator) => {
                let made = generator.split(output).1;
                let parts = self.keep(&generator.parts, made);
                let pruned = Generator { parts, ..generator.clone() };
                return self.inputs(&pruned.over(input(plan)?.clone(), &self.keep(made, made)));
            }
            Operator::Window(window) => {
                let (mut window, results) = (window.clone(), window.results(output));
                window.calls = self.keep(&window.calls, results);
                let results = self.keep(results, results);
                if results.is_empty() {
                    return self.prune(input(plan)?);
                }
                self.need(window.expressions());
                return Ok(super::windows::merged(self.prune(input(plan)?)?, window, &results));
            }
            Operator::Python(PythonOperator::Map { unit: MapUnit::Call { .. }, .. }) => {
                let pruned =
                    passing(plan, input(plan)?.clone(), |passed| self.keep(passed, passed));
                return self.inputs(pruned.as_ref().unwrap_or(plan));
            }
            Operator::Join { .. } if is_idle_join(plan, &self.needed) => {
                return self.prune(input(plan)?);
            }
            Operator::Union => return self.union(plan),
            Operator::Shared { id } => {
                self.subplans.ask_for_columns(*id, output, &self.needed)?;
                return Ok(plan.clone());
            }
            Operator::Recursion(_) => {
                self.needed.extend(plan.inputs.iter().flat_map(|input| ids(&input.output)));
                return self.inputs(plan);
            }
            Operator::Replicate { times } => {
                self.needed.insert(*times);
                return self.inputs(plan);
            }
            _ => return self.inputs(plan),
        };
        self.inputs(&LogicalPlan::new(operator, plan.inputs.clone(), self.keep(output, output)))
    }

    fn inputs(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        self.need(plan.operator.expressions());
        map_inputs(plan, |input| self.prune(input))
    }

    fn project(
        &mut self,
        input: &PlanRef,
        exprs: Vec<Expr>,
        output: Vec<Attribute>,
    ) -> Result<PlanRef> {
        let (exprs, input) = collapse(exprs, input)?;
        self.need(&exprs);
        Ok(project_unless_trivial(self.prune(input)?, exprs, output))
    }

    fn union(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        let output = self.keep(&plan.output, &plan.output);
        let kept = plan.inputs.iter().map(|input| self.keep(&input.output, &plan.output));
        let kept: Vec<Vec<Attribute>> = kept.collect();
        let mut inputs = Vec::new();
        for (input, columns) in plan.inputs.iter().zip(kept) {
            let input = self.project(input, references(&columns), columns)?;
            match input.operator {
                Operator::Union => inputs.extend_from_slice(&input.inputs),
                _ => inputs.push(input),
            }
        }
        Ok(LogicalPlan::new(Operator::Union, inputs, output))
    }

    fn need<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| expr.collect_columns(&mut self.needed));
    }

    /// The items at the positions of the needed `columns`.
    fn keep<T: Clone>(&self, items: &[T], columns: &[Attribute]) -> Vec<T> {
        let needed =
            items.iter().zip(columns).filter(|(_, column)| self.needed.contains(&column.id));
        needed.map(|(item, _)| item.clone()).collect()
    }

    fn keep_of_each(&self, rows: &[Vec<Expr>], columns: &[Attribute]) -> Vec<Vec<Expr>> {
        rows.iter().map(|row| self.keep(row, columns)).collect()
    }
}
