//! Describes logical and physical operators, one on each line.

use std::fmt;

use firesteel_types::recurse;

use super::spelling::Spelling;
use super::{Node, list};
use crate::generator::Generator;
use crate::logical::{self, LogicalPlan, Partitioning};
use crate::physical::{self, Join, JoinKind, PhysicalPlan, Scan};
use crate::python::{MapUnit, PythonOperator};
use crate::{AggregateCall, Attribute, Expr, ExprKind, SortKey, Source};

impl fmt::Display for LogicalPlan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::default().logical(self).fmt(out)
    }
}

/// The alternate form, `{:#}`, adds the planner's estimates.
impl fmt::Display for PhysicalPlan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::default().physical(self, out.alternate()).fmt(out)
    }
}

#[derive(Default)]
struct Printer {
    spelling: Spelling,
    /// The shared subplans shown so far. Each is shown under its first use only.
    shared: Vec<u64>,
}

impl Printer {
    fn logical(&mut self, plan: &LogicalPlan) -> Node {
        use logical::Operator;
        let shown = matches!(plan.operator, Operator::Shared { id } if !self.is_first_use(id));
        let inputs = plan.inputs.iter().filter(|_| !shown);
        let mut children: Vec<_> = recurse(|| inputs.map(|input| self.logical(input)).collect());
        for expr in plan.operator.expressions() {
            expr.any(&mut |expr| {
                if let ExprKind::Subquery(subquery) = &expr.kind {
                    let label = format!("{:?}Subquery", subquery.kind);
                    children.push(Node { label, children: vec![self.logical(&subquery.plan)] });
                }
                false
            });
        }
        self.spelling.define(&*plan.output);
        let (spelling, output) = (&self.spelling, &*plan.output);
        let label = match &plan.operator {
            Operator::Scan { source, .. } => self.source(source, output),
            Operator::Values(rows) => self.values(rows, output),
            Operator::Project(exprs) => format!("Project {}", spelling.projection(exprs, output)),
            Operator::Filter(condition) => format!("Filter {}", spelling.expr(condition)),
            Operator::Aggregate { keys, aggregates } => self.aggregate(keys, aggregates, output),
            Operator::Expand(rows) => self.expand(rows, output),
            Operator::Generate(generator) => self.generate(generator, output),
            Operator::Join { kind, condition: None } => format!("Join {kind:?}"),
            Operator::Join { kind, condition: Some(condition) } => {
                format!("Join {kind:?} on {}", spelling.expr(condition))
            }
            Operator::LateralJoin { kind, condition } => {
                let on = condition.iter().map(|own| format!(" on {}", spelling.expr(own)));
                format!("LateralJoin {kind:?}{}", String::from_iter(on))
            }
            Operator::Sort { keys, global } => self.sort(keys, *global),
            Operator::Limit { offset, count } => limit(*offset, *count),
            Operator::Union => format!("Union {}", spelling.columns(output)),
            Operator::Intersect { all } => format!("Intersect{}", if *all { " all" } else { "" }),
            Operator::Except { all } => format!("Except{}", if *all { " all" } else { "" }),
            Operator::Replicate { times } => format!("Replicate {}", spelling.column(*times)),
            Operator::Window(window) => spelling.window(window, output),
            Operator::Repartition(partitioning) => self.repartition(partitioning),
            Operator::Observe(_) => "Observe".into(),
            Operator::Python(python) => self.python(python, output),
            Operator::Recursion(own) => format!("{} {}", own.name(), spelling.columns(output)),
            Operator::Shared { id } => self.shared(*id, output),
        };
        Node { label, children }
    }

    fn physical(&mut self, plan: &PhysicalPlan, estimates: bool) -> Node {
        use physical::Operator;
        let shown = matches!(plan.operator, Operator::Shared { id } if !self.is_first_use(id));
        let inputs = plan.inputs.iter().filter(|_| !shown);
        let children = recurse(|| inputs.map(|input| self.physical(input, estimates)).collect());
        if let Operator::Scan(scan) = &plan.operator {
            self.spelling.define(scan.columns.iter().map(|(_, attribute)| attribute));
        }
        self.spelling.define(&*plan.output);
        let (spelling, output) = (&self.spelling, &*plan.output);
        let mut label = match &plan.operator {
            Operator::Scan(scan) => self.scan(scan, output),
            Operator::Values(rows) => self.values(rows, output),
            Operator::Project(exprs) => format!("Project {}", spelling.projection(exprs, output)),
            Operator::Filter(condition) => format!("Filter {}", spelling.expr(condition)),
            Operator::Aggregate { keys, aggregates } => self.aggregate(keys, aggregates, output),
            Operator::Expand(rows) => self.expand(rows, output),
            Operator::Generate(generator) => self.generate(generator, output),
            Operator::Join(join) => self.join(join, output),
            Operator::Sort { keys, global, limit: None } => self.sort(keys, *global),
            Operator::Sort { keys, global, limit: Some(limit) } => {
                format!("{} top {limit}", self.sort(keys, *global))
            }
            Operator::Limit { offset, count } => limit(*offset, *count),
            Operator::Union => format!("Union {}", spelling.columns(output)),
            Operator::Replicate { times } => format!("Replicate {}", spelling.column(*times)),
            Operator::Window(window) => spelling.window(window, output),
            Operator::Repartition(partitioning) => self.repartition(partitioning),
            Operator::Observe(_) => "Observe".into(),
            Operator::Python(python) => self.python(python, output),
            Operator::Recursion(own) => format!("{} {}", own.name(), spelling.columns(output)),
            Operator::Shared { id } => self.shared(*id, output),
        };
        if let Some(rows) = plan.rows.filter(|_| estimates) {
            label += &format!(" ~{rows:.0} rows");
        }
        Node { label, children }
    }

    fn generate(&self, generator: &Generator, output: &[Attribute]) -> String {
        let columns = self.spelling.columns(generator.split(output).1);
        let outer = if generator.outer { " outer" } else { "" };
        format!("Generate{outer} {columns} of {}", self.spelling.expr(&generator.collection))
    }

    fn is_first_use(&mut self, id: u64) -> bool {
        let first = !self.shared.contains(&id);
        self.shared.extend(first.then_some(id));
        first
    }

    fn shared(&self, id: u64, output: &[Attribute]) -> String {
        let number = self.shared.iter().take_while(|&&other| other != id).count() + 1;
        format!("Shared {number} {}", self.spelling.columns(output))
    }

    fn source(&self, source: &Source, output: &[Attribute]) -> String {
        let name = match source {
            Source::Memory(_) => "memory".into(),
            Source::Rdd(_) => "ExistingRDD".into(),
            Source::Cached(cached) => cached.title.to_string(),
            Source::Range(range) => {
                format!("range({}, {}, {})", range.start, range.end, range.step)
            }
            Source::Files(source) => match source.files.as_slice() {
                [file] => format!("{:?} {}", source.format, file.path.display()),
                files => format!("{:?} ({} files)", source.format, files.len()),
            },
        };
        format!("Scan {name} {}", self.spelling.columns(output))
    }

    fn scan(&self, scan: &Scan, output: &[Attribute]) -> String {
        let filters = self.spelling.all(&scan.filters).into_iter();
        let runtime_filters = (scan.runtime_filters.iter())
            .map(|(id, column)| format!("{} in filter {}", self.spelling.column(*column), id.0));
        let conditions: Vec<_> = filters.chain(runtime_filters).collect();
        let source = self.source(&scan.source, output);
        if conditions.is_empty() { source } else { format!("{source} where {}", list(conditions)) }
    }

    fn values(&self, rows: &[Vec<Expr>], output: &[Attribute]) -> String {
        let plural = if rows.len() == 1 { "" } else { "s" };
        format!("Values {} ({} row{plural})", self.spelling.columns(output), rows.len())
    }

    fn aggregate(&self, keys: &[Expr], calls: &[AggregateCall], output: &[Attribute]) -> String {
        let calls = self.spelling.aggregates(calls, output.get(keys.len()..).unwrap_or_default());
        match keys {
            [] => format!("Aggregate {calls}"),
            _ => format!("Aggregate {calls} by {}", self.spelling.projection(keys, output)),
        }
    }

    fn expand(&self, rows: &[Vec<Expr>], output: &[Attribute]) -> String {
        let rows = list(rows.iter().map(|row| list(self.spelling.all(row))));
        format!("Expand {rows} AS {}", self.spelling.columns(output))
    }

    fn join(&self, join: &Join, output: &[Attribute]) -> String {
        let kind = match join.kind {
            JoinKind::ProbeMark(_) => "ProbeMark".into(),
            kind => format!("{kind:?}"),
        };
        let keys = list(join.keys.iter().map(|key| {
            let (probe, build) = (self.spelling.expr(&key.probe), self.spelling.expr(&key.build));
            let operator = if key.null_safe { "<=>" } else { "=" };
            let filter = key.runtime_filter.map(|id| format!(" as filter {}", id.0));
            format!("{probe} {operator} {build}{}", filter.unwrap_or_default())
        }));
        let output = self.spelling.columns(output);
        let label = match join.keys.as_slice() {
            [] => format!("NestedLoopJoin {kind} {output}"),
            _ => format!("HashJoin {kind} {output} on {keys}"),
        };
        match &join.residual {
            Some(residual) => format!("{label} where {}", self.spelling.expr(residual)),
            None => label,
        }
    }

    fn sort(&self, keys: &[SortKey], global: bool) -> String {
        let scope = if global { "" } else { " within partitions" };
        format!("Sort {}{scope}", self.spelling.sort_keys(keys))
    }

    fn python(&self, operator: &PythonOperator, output: &[Attribute]) -> String {
        match operator {
            PythonOperator::Calls(calls) => {
                let results = &output[output.len() - calls.len()..];
                format!("CallPython {}", self.spelling.projection(calls, results))
            }
            PythonOperator::Read(source) => {
                format!("ReadPython {} {}", source.name, self.spelling.columns(output))
            }
            PythonOperator::Map { function, arguments, unit, .. } => {
                let unit = match unit {
                    MapUnit::Partition => "Partitions",
                    MapUnit::Call { .. } => "Calls",
                    MapUnit::Group { .. } => "Groups",
                };
                let (arguments, output) =
                    (self.spelling.all(arguments).join(", "), self.spelling.columns(output));
                format!("Map{unit}InPython {}({arguments}) AS {output}", function.name)
            }
        }
    }

    fn repartition(&self, partitioning: &Partitioning) -> String {
        match partitioning {
            Partitioning::RoundRobin(partitions) => format!("Repartition {partitions}"),
            Partitioning::Adaptive { hash } => {
                format!("Repartition by {}", self.spelling.expr(hash))
            }
            Partitioning::Hash { hash, partitions } => {
                format!("Repartition {partitions} by {}", self.spelling.expr(hash))
            }
            Partitioning::Coalesce(partitions) => format!("Coalesce {partitions}"),
        }
    }
}

fn limit(offset: u64, count: Option<u64>) -> String {
    match (offset, count) {
        (0, Some(count)) => format!("Limit {count}"),
        (_, Some(count)) => format!("Limit {count} offset {offset}"),
        (_, None) => format!("Offset {offset}"),
    }
}
