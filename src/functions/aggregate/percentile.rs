//! Exact percentiles.

use std::sync::Arc;

use firesteel_types::{Condition, DataType, Error, ErrorClass, Field, Result, Value};
use firesteel_vector::{Flat, Native, NullBuffer, OffsetBuffer, Values, Vector, simd};

use super::BoundAggregate;
use super::collection::{Arrangement, collect, list};
use super::prepared::zipped;
use super::ranks::Ranks;
use crate::{CallSite, Function, Notation, Signature};

const OUT_OF_RANGE: Condition =
    Condition::new(ErrorClass::Analysis, "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "42K09");
const NEGATIVE_FREQUENCY: Condition =
    Condition::new(ErrorClass::IllegalArgument, "NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "22003");

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["percentile"],
        python: &["percentile(col: ColumnOrName, percentage: Column | float | Sequence[float], \
                   frequency: Column | int = 1)"],
        doc: "The value at a fraction of the way through the sorted values, interpolated.",
        example: ("percentile(4, array(0.25, 0.5))", "[4.0, 4.0]"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, &["", "", "1"])
        }),
        ..Function::aggregate(bind_exact)
    },
    Function {
        names: &["median"],
        python: &["median(col: ColumnOrName)"],
        doc: "The middle value, or the mean of the middle two.",
        example: ("median(4)", "4.0"),
        ..Function::aggregate(|site| {
            site.arity(1..=1)?;
            exact(site, Fractions { values: vec![0.5], listed: false }, Method::default())
        })
    },
    Function {
        names: &["percentile_cont"],
        doc: "As `percentile`, of the sort key of `WITHIN GROUP`.",
        example: ("percentile_cont(0.5) WITHIN GROUP (ORDER BY 4.0)", "4.0"),
        notation: WITHIN_GROUP,
        ..Function::aggregate(|site| bind_within_group(site, false))
    },
    Function {
        names: &["percentile_disc"],
        doc: "The first sort key of `WITHIN GROUP` by which a fraction of the rows have come.",
        example: ("percentile_disc(0.5) WITHIN GROUP (ORDER BY 4.0)", "4.0"),
        notation: WITHIN_GROUP,
        ..Function::aggregate(|site| bind_within_group(site, true))
    },
];

pub(crate) struct Fractions {
    pub values: Vec<f64>,
    /// Whether they were given, and are answered, as an array.
    pub listed: bool,
}

impl Fractions {
    pub fn of(site: &CallSite) -> Result<Self> {
        site.arity(2..=3)?;
        let (values, data_type) = match (site.constant(1, "percentage")?, site.data_type(1)) {
            (Value::List(values), DataType::Array { element, .. }) => (&values[..], &**element),
            (value, data_type) => (std::slice::from_ref(value), data_type),
        };
        let fraction = |value: &Value| {
            let fraction = match (value, data_type) {
                (Value::Float(fraction), _) => *fraction,
                (Value::Integer(whole), _) if data_type.is_integral() => *whole as f64,
                (Value::Decimal(unscaled), DataType::Decimal(decimal)) => {
                    *unscaled as f64 / 10_f64.powi(decimal.scale.into())
                }
                _ => return Err(site.unexpected_type(1, "DOUBLE")),
            };
            if !(0.0..=1.0).contains(&fraction) {
                let error = OUT_OF_RANGE
                    .error(format!("The percentage {fraction} is not within [0.0, 1.0]."));
                let error = error.with("exprName", "percentage").with("valueRange", "[0.0, 1.0]");
                return Err(error.with("currentValue", fraction));
            }
            Ok(fraction)
        };
        let values = values.iter().map(fraction).collect::<Result<_>>()?;
        Ok(Self { values, listed: site.data_type(1).is_nested() })
    }

    /// `pick` gets the values and, for each result, its group's span and its fraction.
    fn bind(
        self,
        parameters: Vec<DataType>,
        value: DataType,
        pick: impl Fn(Flat, &[(usize, usize, f64)]) -> Result<Flat> + Send + Sync + 'static,
    ) -> BoundAggregate {
        let returns =
            if self.listed { DataType::array(value.clone(), false) } else { value.clone() };
        let summary = move |offsets: OffsetBuffer<i32>, values: Flat| {
            let values = sort_weighted(&offsets, values)?;
            let spans = offsets.iter().zip(offsets.lengths()).filter(|(_, length)| *length > 0);
            let wanted = spans.flat_map(|(&start, length)| {
                self.values.iter().map(move |&at| (start as usize, length, at))
            });
            let results = pick(values, &wanted.collect::<Vec<_>>())?;
            let filled: NullBuffer = offsets.lengths().map(|length| length > 0).collect();
            let spans = OffsetBuffer::from_lengths(
                filled.iter().map(|filled| usize::from(filled) * self.values.len()),
            );
            let results = match results.len() {
                _ if self.listed => list(spans, results),
                0 => return Ok(Flat::clone(&Vector::nulls(&value, filled.len()).flatten())),
                count => results.take(&Vec::from_iter(
                    spans[..filled.len()].iter().map(|&at| (at as u32).min(count as u32 - 1)),
                )),
            };
            Ok(results.with_more_nulls(Some(&filled)))
        };
        collect(
            Signature { parameters, returns, nullable: true },
            Arrangement::Any,
            Arc::new(summary),
        )
    }
}

/// Sorts each group's values if they have frequencies, which become running totals.
fn sort_weighted(offsets: &[i32], values: Flat) -> Result<Flat> {
    let Values::Struct { fields, .. } = values.values() else { return Ok(values) };
    let (numbers, frequencies) = (fields[0].numbers::<f64>()?, fields[1].numbers::<i64>()?);
    let mut pairs = Vec::from_iter(numbers.iter().copied().zip(frequencies.iter().copied()));
    for span in offsets.windows(2) {
        let group = &mut pairs[span[0] as usize..span[1] as usize];
        group.sort_unstable_by(|a, b| a.0.order(b.0));
        (1..group.len()).for_each(|at| group[at].1 = group[at].1.saturating_add(group[at - 1].1));
    }
    let (numbers, totals): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    Ok(zipped(vec![Flat::new(numbers, None), Flat::new(totals, None)], None))
}

/// How a fraction becomes a value.
#[derive(Clone, Copy, Default)]
struct Method {
    /// Whether the second argument after the values says how often each occurs.
    is_weighted: bool,
    is_discrete: bool,
    descends: bool,
}

fn bind_exact(site: &CallSite) -> Result<BoundAggregate> {
    let (fractions, once) = (Fractions::of(site)?, Some(Value::Integer(1)));
    let is_weighted = site.arguments.get(2).is_some_and(|frequency| frequency.constant != once);
    exact(site, fractions, Method { is_weighted, ..Method::default() })
}

/// The parser passes the sort key, the fraction, and whether the key descends.
fn bind_within_group(site: &CallSite, is_discrete: bool) -> Result<BoundAggregate> {
    site.arity(3..=3)?;
    let descends = site.constant(2, "direction")?.as_boolean() == Some(true);
    exact(site, Fractions::of(site)?, Method { is_weighted: false, is_discrete, descends })
}

const WITHIN_GROUP: Notation = Notation::Custom(|name, arguments| match arguments {
    [key, fraction, descends] => {
        let direction = if descends == "true" { " DESC" } else { "" };
        format!("{name}({fraction}) WITHIN GROUP (ORDER BY {key}{direction})")
    }
    _ => Notation::call(name, arguments, &[]),
});

/// As in Spark, intervals are interpolated as doubles.
fn exact(site: &CallSite, fractions: Fractions, method: Method) -> Result<BoundAggregate> {
    let mut parameters = site.data_types();
    let returns = match parameters[0] {
        DataType::YearMonthInterval(..) => DataType::YEAR_TO_MONTH,
        DataType::DayTimeInterval(..) => DataType::DAY_TO_SECOND,
        _ => site.numeric(0).map(|_| DataType::Double)?,
    };
    let mut kept = DataType::Double;
    if returns == DataType::Double {
        parameters[0] = DataType::Double;
    }
    if method.is_weighted {
        if !parameters[2].is_integral() {
            return Err(site.unexpected_type(2, "INTEGRAL"));
        }
        parameters[2] = DataType::Long;
        kept =
            DataType::Struct([kept, DataType::Long].map(|part| Field::new("", part, true)).into());
    }
    let bound = fractions.bind(vec![kept], returns.clone(), move |values, wanted| {
        let wanted = wanted.iter().map(|&(start, length, at)| (start..start + length, at));
        let results: Vec<f64> = if let Values::Struct { fields, .. } = values.values() {
            let (sorted, totals) = (fields[0].numbers::<f64>()?, fields[1].numbers::<i64>()?);
            Vec::from_iter(wanted.map(|(span, fraction)| {
                let (sorted, totals) = (&sorted[span.clone()], &totals[span]);
                let last = sorted.len() - 1;
                method.pick(totals[last] as f64, fraction, |rank| {
                    sorted[totals.partition_point(|&total| total <= rank as i64).min(last)]
                })
            }))
        } else {
            let (Values::F64(numbers), _) = values.into_parts() else {
                return Err(Error::internal("A percentile was given no doubles."));
            };
            let mut ranks = Ranks::new(numbers);
            Vec::from_iter(wanted.map(|(span, fraction)| {
                method.pick(span.len() as f64, fraction, |rank| {
                    ranks.nth(span.clone(), rank as usize)
                })
            }))
        };
        Ok(match returns {
            DataType::Double => Flat::new(results, None),
            DataType::YearMonthInterval(..) => {
                Flat::new(simd::map(&results, |months| months as i32), None)
            }
            _ => Flat::new(simd::map(&results, |micros| micros as i64), None),
        })
    });
    Ok(bound.prepared(parameters, move |arguments| {
        let mut values = Arc::unwrap_or_clone(arguments[0].flatten());
        if let Some(units) = values.integers() {
            values = Flat::new(
                Vec::from_iter(units.iter().map(|&units| units as f64)),
                values.nulls().cloned(),
            );
        }
        if method.is_weighted {
            with_frequencies(values, &arguments[2].flatten())
        } else {
            Ok(values)
        }
    }))
}

/// Pairs of value and frequency, which are null where the value does not count.
fn with_frequencies(values: Flat, frequencies: &Flat) -> Result<Flat> {
    let numbers = frequencies.numbers::<i64>()?;
    let counts = |row| match numbers[row] {
        _ if values.is_null(row) || frequencies.is_null(row) => Ok(false),
        negative @ ..0 => Err(NEGATIVE_FREQUENCY
            .error(format!("The frequency {negative} is negative."))
            .with("negativeValue", format!("{negative}L"))),
        frequency => Ok(frequency > 0),
    };
    let counted = (0..values.len()).map(counts).collect::<Result<Vec<_>>>()?;
    Ok(zipped(vec![values, frequencies.clone()], Some(counted.into())))
}

impl Method {
    /// `ascending` gives the value of a rank among the `count` values.
    fn pick(self, count: f64, fraction: f64, mut ascending: impl FnMut(f64) -> f64) -> f64 {
        let mut nth = |rank: f64| ascending(if self.descends { count - 1.0 - rank } else { rank });
        if self.is_discrete {
            return nth((count * fraction).ceil().max(1.0) - 1.0);
        }
        let position = (count - 1.0) * fraction;
        let (below, above) = (position.floor(), position.ceil());
        let (low, high) = (nth(below), nth(above));
        if low == high { low } else { (above - position) * low + (position - below) * high }
    }
}
