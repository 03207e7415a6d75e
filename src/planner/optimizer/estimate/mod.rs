//! Estimates how many rows each operator gives. Only the choice of plan depends on these numbers.
//!
//! Values are taken to be spread evenly between their bounds, columns to be independent, and a
//! join to follow a foreign key.

mod joins;
mod selectivity;

use std::rc::Rc;
use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{AggregateCall, Attribute, ColumnId, Expr, ExprKind, Source, Statistics};
use firesteel_types::{DataType, Result, Value, recurse};
use foldhash::HashMap;

use super::expressions::sole_column;

/// A guess, since no source counts the elements of its arrays and maps.
const ELEMENTS_PER_ROW: f64 = 4.0;

/// Work on fewer rows than this is not worth planning for.
pub const FEW_ROWS: f64 = 4096.0;

/// How many rows share a value of a column that nothing is known about.
const ROWS_PER_UNKNOWN_VALUE: f64 = 10.0;

#[derive(Clone, Default)]
pub struct Estimate {
    pub rows: f64,
    /// The rows that this and all the operators below it give.
    pub work: f64,
    columns: HashMap<ColumnId, Column>,
}

#[derive(Clone, Copy, Default)]
pub struct Column {
    /// How many values the rows are drawn from. Predicates on other columns leave it as it is.
    pub distinct: Option<f64>,
    /// The most values that are left, where a join has matched the column with few rows.
    matched: Option<f64>,
    bounds: Option<(f64, f64)>,
    /// The fraction of rows.
    nulls: Option<f64>,
    table: Table,
}

/// Where a column comes from. Columns of one table have no more combinations than it has rows.
#[derive(Clone, Copy, Default, PartialEq)]
struct Table {
    first_column: Option<ColumnId>,
    rows: f64,
}

pub struct Estimator<'a> {
    statistics: &'a dyn Statistics,
    /// Holds on to each plan, so that no other gets its address.
    known: HashMap<*const LogicalPlan, (PlanRef, Rc<Estimate>)>,
}

impl<'a> Estimator<'a> {
    pub fn new(statistics: &'a dyn Statistics) -> Self {
        Self { statistics, known: HashMap::default() }
    }

    /// The estimate, if one was made already.
    pub fn known(&self, plan: &PlanRef) -> Option<Rc<Estimate>> {
        self.known.get(&Arc::as_ptr(plan)).map(|(_, estimate)| estimate.clone())
    }

    pub fn of(&mut self, plan: &PlanRef) -> Result<Rc<Estimate>> {
        if let Some(estimate) = self.known(plan) {
            return Ok(estimate);
        }
        let inputs = plan.inputs.iter().map(|input| self.of(input));
        let inputs = recurse(|| inputs.collect::<Result<Vec<_>>>())?;
        let mut estimate = self.operator(plan, &inputs)?;
        estimate.rows = estimate.rows.clamp(1.0, 1e100);
        estimate.work = estimate.rows + inputs.iter().map(|input| input.work).sum::<f64>();
        let estimate = Rc::new(estimate);
        self.remember(plan, estimate.clone());
        Ok(estimate)
    }

    /// Gives `plan` the estimate of another plan with the same rows.
    pub fn remember(&mut self, plan: &PlanRef, estimate: Rc<Estimate>) {
        self.known.insert(Arc::as_ptr(plan), (plan.clone(), estimate));
    }

    fn operator(&self, plan: &LogicalPlan, inputs: &[Rc<Estimate>]) -> Result<Estimate> {
        let output = &*plan.output;
        Ok(match (&plan.operator, inputs) {
            (Operator::Scan { source, columns }, _) => self.scan(source, columns, output)?,
            (Operator::Values(rows), _) => Estimate::new(rows.len() as f64, output, []),
            (Operator::Project(exprs), [input]) => {
                Estimate::new(input.rows, output, exprs.iter().map(|expr| input.column(expr)))
            }
            (Operator::Filter(condition), [input]) => {
                let mut estimate = Estimate::clone(input);
                estimate.rows *= estimate.narrow(condition);
                estimate
            }
            (Operator::Aggregate { keys, aggregates }, [input]) => {
                let groups = input.groups(keys);
                let results = aggregates.iter().map(|call| input.result(call, groups));
                Estimate::new(
                    groups,
                    output,
                    keys.iter().map(|key| input.column(key)).chain(results),
                )
            }
            (Operator::Expand(rows), [input]) => input.with_rows(input.rows * rows.len() as f64),
            (Operator::Generate(_), [input]) => input.with_rows(input.rows * ELEMENTS_PER_ROW),
            (Operator::Limit { count: Some(count), .. }, [input]) => {
                input.with_rows(input.rows.min(*count as f64))
            }
            (Operator::Join { kind, condition }, [left, right]) => {
                joins::estimate(plan, *kind, condition, left, right)?
            }
            (Operator::Recursion(_), _) => Estimate::new(FEW_ROWS, output, []),
            (Operator::Union | Operator::Shared { .. }, _) => by_position(plan, inputs),
            _ => inputs.first().map(|input| Estimate::clone(input)).unwrap_or_default(),
        })
    }

    fn scan(&self, source: &Source, columns: &[usize], output: &[Attribute]) -> Result<Estimate> {
        let statistics = self.statistics.of(source)?;
        let rows = statistics.rows.max(1.0);
        let table = Table { first_column: output.first().map(|column| column.id), rows };
        let described = columns.iter().zip(output).map(|(position, attribute)| {
            let known = statistics.columns.get(*position).cloned().unwrap_or_default();
            let number = |value| number(value, attribute.data_type());
            Column {
                distinct: known.distinct.map(|distinct| distinct.clamp(1.0, rows)),
                bounds: known.bounds.as_ref().and_then(|(low, high)| number(low).zip(number(high))),
                matched: None,
                nulls: known.nulls.map(|nulls| (nulls / rows).min(1.0)),
                table,
            }
        });
        Ok(Estimate::new(rows, output, described))
    }
}

impl Estimate {
    fn new(rows: f64, output: &[Attribute], columns: impl IntoIterator<Item = Column>) -> Self {
        let columns = output.iter().map(|attribute| attribute.id).zip(columns).collect();
        Self { rows, work: 0.0, columns }
    }

    fn with_rows(&self, rows: f64) -> Self {
        Self { rows, ..self.clone() }
    }

    /// What is known of the values of `expr`.
    pub fn column(&self, expr: &Expr) -> Column {
        let unknown = Column::unknown(self.rows);
        let source = sole_column(expr).and_then(|id| self.columns.get(&id)).unwrap_or(&unknown);
        match (&expr.kind, expr.arguments.as_slice()) {
            (ExprKind::Column(_), _) => *source,
            (ExprKind::Literal(_), _) => Column { distinct: Some(1.0), ..unknown },
            (ExprKind::Cast { .. }, [input])
                if input.data_type.is_numeric() && expr.data_type.is_numeric() =>
            {
                recurse(|| self.column(input))
            }
            _ if expr.data_type == DataType::Boolean => Column { distinct: Some(2.0), ..unknown },
            (ExprKind::Call { function, .. }, [date])
                if &**function == "year"
                    && date.as_column().is_some()
                    && date.data_type == DataType::Date =>
            {
                let year = |days: f64| (1970.0 + days / 365.2425).floor();
                let bounds = source.bounds.map(|(low, high)| (year(low), year(high)));
                Column { distinct: bounds.map(|(low, high)| high - low + 1.0), bounds, ..*source }
            }
            _ => Column { bounds: None, nulls: None, ..*source },
        }
    }

    /// This estimate, with so many `values` in `column` unless it knows better.
    pub fn assuming_values(&self, column: &Expr, values: f64) -> Self {
        let mut estimate = self.clone();
        if let Some(id) = column.as_column() {
            let known = self.column(column);
            estimate
                .columns
                .insert(id, Column { distinct: known.distinct.or(Some(values)), ..known });
        }
        estimate
    }

    /// As [`groups`](Self::groups), if that takes no guess.
    pub fn known_groups(&self, keys: &[Expr]) -> Option<f64> {
        keys.iter().all(|key| self.column(key).distinct.is_some()).then(|| self.groups(keys))
    }

    /// How many different combinations of `keys` there are.
    pub fn groups(&self, keys: &[Expr]) -> f64 {
        let values = keys.iter().map(|key| self.column(key)).map(|column| {
            let guess = (column.table.rows / ROWS_PER_UNKNOWN_VALUE).max(1.0);
            (column.table, column.table.rows, column.distinct.unwrap_or(guess))
        });
        combinations(values).min(self.rows)
    }

    fn result(&self, call: &AggregateCall, groups: f64) -> Column {
        let group_size = self.rows / groups;
        let argument = call.arguments.first().and_then(|argument| self.column(argument).bounds);
        let bounds = match &*call.function {
            "count" => Some((0.0, 2.0 * group_size)),
            "sum" => argument.map(|(low, high)| (low * group_size, high * group_size)),
            "min" | "max" | "avg" => argument,
            _ => None,
        };
        Column { bounds, ..Column::unknown(groups) }
    }
}

impl Column {
    /// The number of distinct values or, where that is unknown, the most that there can be.
    pub fn values(&self) -> f64 {
        self.distinct.unwrap_or(self.table.rows)
    }

    fn unknown(rows: f64) -> Self {
        Self { table: Table { first_column: None, rows }, ..Self::default() }
    }
}

/// Multiplies counts of values. Each comes with its origin and with the most that the counts of
/// that origin can give together.
fn combinations<Origin: PartialEq>(counts: impl Iterator<Item = (Origin, f64, f64)>) -> f64 {
    let mut products: Vec<(Origin, f64)> = Vec::new();
    for (origin, most, count) in counts {
        match products.iter_mut().find(|(other, _)| *other == origin) {
            Some((_, product)) => *product = (*product * count).min(most).max(*product).max(count),
            None => products.push((origin, count)),
        }
    }
    products.iter().map(|(_, product)| product).product()
}

/// All the rows of the inputs, whose columns are matched by position.
fn by_position(plan: &LogicalPlan, inputs: &[Rc<Estimate>]) -> Estimate {
    let column = |position: usize| {
        let parts = plan.inputs.iter().zip(inputs).filter_map(|(input, estimate)| {
            Some(estimate.column(&Expr::column(input.output.get(position)?)))
        });
        let merged = parts.reduce(|first, second| Column {
            distinct: first.distinct.zip(second.distinct).map(|(a, b)| a.max(b)),
            bounds: first.bounds.zip(second.bounds).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))),
            matched: None,
            nulls: None,
            table: Table { rows: first.table.rows + second.table.rows, ..first.table },
        });
        merged.unwrap_or_default()
    };
    let rows = inputs.iter().map(|input| input.rows).sum();
    Estimate::new(rows, &plan.output, (0..plan.output.len()).map(column))
}

/// Where a value lies on a line, for the types that have one.
fn number(value: &Value, data_type: &DataType) -> Option<f64> {
    match (value, data_type) {
        (Value::Integer(value), _) => Some(*value as f64),
        (Value::Float(value), _) => value.is_finite().then_some(*value),
        (Value::Decimal(unscaled), DataType::Decimal(decimal)) => {
            Some(*unscaled as f64 / 10_f64.powi(decimal.scale.into()))
        }
        _ => None,
    }
}
