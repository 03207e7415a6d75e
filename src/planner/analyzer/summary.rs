//! `summary` and `describe`: one aggregation of every statistic, then a row for each.

use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator};
use firesteel_plan::unresolved::{Analyzed, Expression, Grouping, Name, Syntax};
use firesteel_plan::{Attribute, Expr};
use firesteel_types::{DataType, Field, Result, Value};

use super::Context;
use super::conditions::UNRECOGNIZED_STATISTIC;
use super::select::read_all;

const DEFAULT_STATISTICS: &[&str] = &["count", "mean", "stddev", "min", "25%", "50%", "75%", "max"];

impl Context<'_> {
    pub(super) fn summary(
        self,
        input: &Arc<Analyzed>,
        statistics: &[Name],
        columns: &[Name],
    ) -> Result<Analyzed> {
        let statistics: Vec<&str> = match statistics {
            [] => DEFAULT_STATISTICS.to_vec(),
            given => given.iter().map(|statistic| &**statistic).collect(),
        };
        let chosen = columns.iter().map(|name| firesteel_sql::parse_column_name(name));
        let frame = match &chosen.collect::<Result<Vec<_>>>()?[..] {
            [] => input.clone(),
            chosen => Arc::new(self.select(input, chosen)?),
        };
        let is_described = |column: &&Attribute| {
            column.data_type().is_numeric() || *column.data_type().storage() == DataType::String
        };
        let columns: Vec<_> = frame.plan.output.iter().filter(is_described).collect();
        let fractions: Vec<_> = statistics.iter().filter_map(|own| fraction(own)).collect();

        let mut cells = Vec::with_capacity(statistics.len() * (columns.len() + 1));
        for statistic in &statistics {
            let compute = statistic_of(statistic, &fractions)?;
            cells.push(Expression::literal(Value::string(statistic), DataType::String));
            for &attribute in &columns {
                let column =
                    Syntax::Attribute { attribute: attribute.clone(), frame: frame.clone() };
                let value = compute(column.into(), attribute.data_type());
                cells.push(cast(value, DataType::String, false));
            }
        }
        let cells = self.aggregate(&frame, &Grouping::Keys(Vec::new()), &cells, None)?;

        let values: Vec<Expr> = read_all(&cells.plan).collect();
        let rows = values.chunks(columns.len() + 1).map(<[_]>::to_vec).collect();
        let names = ["summary"].into_iter().chain(columns.iter().map(|column| &**column.name()));
        let output = names.map(|name| Attribute::fresh(Field::new(name, DataType::String, true)));
        let (inputs, output) = (vec![cells.plan.clone()], Vec::from_iter(output));
        Ok(Analyzed::new(LogicalPlan::new(Operator::Expand(rows), inputs, output)))
    }
}

/// The 0.25 of `25%`.
fn fraction(statistic: &str) -> Option<f64> {
    let percent: f64 = statistic.strip_suffix('%')?.trim().parse().ok()?;
    (0.0..=100.0).contains(&percent).then_some(percent / 100.0)
}

fn cast(input: Expression, target: DataType, try_cast: bool) -> Expression {
    Syntax::Cast { input, target, try_cast }.into()
}

/// How `statistic` is computed from a column of a type. All `fractions` come from one sketch.
fn statistic_of(
    statistic: &str,
    fractions: &[f64],
) -> Result<impl Fn(Expression, &DataType) -> Expression> {
    let percentile = fraction(statistic).and_then(|own| fractions.iter().position(|at| *at == own));
    let (name, of_numbers, distinct) = match statistic.to_lowercase().as_str() {
        _ if percentile.is_some() => ("percentile_approx", true, false),
        "count" => ("count", false, false),
        "count_distinct" => ("count", false, true),
        "approx_count_distinct" => ("approx_count_distinct", false, false),
        "mean" => ("avg", true, false),
        "stddev" => ("stddev", true, false),
        "min" => ("min", false, false),
        "max" => ("max", false, false),
        _ => {
            return Err(UNRECOGNIZED_STATISTIC
                .error(format!(
                    "The statistic '{statistic}' is none of count, count_distinct, \
                     approx_count_distinct, mean, stddev, min, max and a percentile such as 25%."
                ))
                .with("stats", format!("'{statistic}'")));
        }
    };
    let fractions = Value::List(fractions.iter().copied().map(Value::Float).collect());
    let fractions = Expression::literal(fractions, DataType::array(DataType::Double, false));
    Ok(move |column, data_type: &DataType| {
        let parsed = of_numbers && *data_type.storage() == DataType::String;
        let mut arguments =
            vec![if parsed { cast(column, DataType::Double, true) } else { column }];
        arguments.extend(percentile.map(|_| fractions.clone()));
        let base = Syntax::Call { name: name.into(), arguments, distinct, filter: None }.into();
        let Some(position) = percentile else { return base };
        let key = Expression::literal(Value::Integer(position as i64), DataType::Integer);
        Syntax::Extract { base, key }.into()
    })
}
