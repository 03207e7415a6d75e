//! Percentiles. The approximate one is exact too, which is within any accuracy that is asked for.

use std::sync::Arc;

use firesteel_types::{Condition, DataType, Error, ErrorClass, Result, Value};
use firesteel_vector::{Flat, Native, NullBuffer, OffsetBuffer, Values, Vector, match_numbers};

use super::BoundAggregate;
use super::collection::{Arrangement, collect, list};
use crate::{CallSite, Function, Notation, Signature};

const OUT_OF_RANGE: Condition =
    Condition::new(ErrorClass::Analysis, "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "42K09");

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["percentile"],
        python: &["percentile(col: ColumnOrName, percentage: Column | float | Sequence[float], \
                   frequency: Column | int = 1)"],
        doc: "The value at a fraction of the way through the sorted values, interpolated.",
        example: ("percentile(4, array(0.25, 0.5))", "[4.0, 4.0]"),
        notation: Notation::Custom(|name, arguments| with_default(name, arguments, "1")),
        ..Function::aggregate(bind_exact)
    },
    Function {
        names: &["median"],
        python: &["median(col: ColumnOrName)"],
        doc: "The middle value, or the mean of the middle two.",
        example: ("median(4)", "4.0"),
        ..Function::aggregate(|site| {
            site.arity(1..=1)?;
            interpolated(site, Vec::new(), Fractions { values: vec![0.5], listed: false })
        })
    },
    Function {
        names: &["percentile_approx", "approx_percentile"],
        python: &[
            "percentile_approx(col: ColumnOrName, percentage: Column | float | Sequence[float], \
             accuracy: Column | int = 10000)",
            "approx_percentile(col: ColumnOrName, percentage: Column | float | Sequence[float], \
             accuracy: Column | int = 10000)",
        ],
        doc: "The least value that at least the given fraction of the values do not exceed.",
        example: ("percentile_approx(4, 0.5)", "4"),
        notation: Notation::Custom(|name, arguments| with_default(name, arguments, "10000")),
        ..Function::aggregate(bind_nearest)
    },
];

fn with_default(name: &str, arguments: &[String], third: &str) -> String {
    let rest = if arguments.len() == 2 { format!(", {third}") } else { String::new() };
    format!("{name}({}{rest})", arguments.join(", "))
}

struct Fractions {
    values: Vec<f64>,
    /// Whether they were given, and are answered, as an array.
    listed: bool,
}

impl Fractions {
    fn of(site: &CallSite) -> Result<Self> {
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

    /// `pick` gets the sorted values and, for each result, its group's span and its fraction.
    fn bind(
        self,
        parameters: Vec<DataType>,
        pick: impl Fn(&Flat, &[(usize, usize, f64)]) -> Result<Flat> + Send + Sync + 'static,
    ) -> BoundAggregate {
        let value = parameters[0].clone();
        let returns =
            if self.listed { DataType::array(value.clone(), false) } else { value.clone() };
        let summary = move |offsets: OffsetBuffer<i32>, values: Flat| {
            let sorted = sort_each(&offsets, &values)?;
            let spans = offsets.iter().zip(offsets.lengths()).filter(|(_, length)| *length > 0);
            let wanted = spans.flat_map(|(&start, length)| {
                self.values.iter().map(move |&at| (start as usize, length, at))
            });
            let results = pick(&sorted, &wanted.collect::<Vec<_>>())?;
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

/// `values` with each group's span sorted.
fn sort_each(offsets: &[i32], values: &Flat) -> Result<Flat> {
    fn sorted<T: Native>(offsets: &[i32], numbers: &[T]) -> Flat {
        let mut numbers = numbers.to_vec();
        for span in offsets.windows(2) {
            numbers[span[0] as usize..span[1] as usize].sort_unstable_by(|a, b| a.order(*b));
        }
        Flat::new(numbers, None)
    }
    match_numbers!(Values, values.values(), numbers => Ok(sorted(offsets, numbers)),
        _ => Err(Error::internal("A percentile was given no numbers.")),
    )
}

fn bind_exact(site: &CallSite) -> Result<BoundAggregate> {
    let fractions = Fractions::of(site)?;
    if site.arguments.get(2).is_some_and(|frequency| frequency.constant != Some(Value::Integer(1)))
    {
        return Err(Error::not_implemented("A `frequency` other than 1 in `percentile`"));
    }
    interpolated(site, site.data_types().split_off(1), fractions)
}

fn interpolated(
    site: &CallSite,
    others: Vec<DataType>,
    fractions: Fractions,
) -> Result<BoundAggregate> {
    if matches!(site.data_type(0), DataType::YearMonthInterval(..) | DataType::DayTimeInterval(..))
    {
        return Err(Error::not_implemented(format!("{} of intervals", site.quoted_name())));
    }
    site.numeric(0)?;
    Ok(fractions.bind([vec![DataType::Double], others].concat(), |sorted, wanted| {
        let sorted = sorted.numbers::<f64>()?;
        let results = wanted.iter().map(|&(start, length, fraction)| {
            let position = (length - 1) as f64 * fraction;
            let (below, above) = (position.floor(), position.ceil());
            let (low, high) = (sorted[start + below as usize], sorted[start + above as usize]);
            if low == high { low } else { (above - position) * low + (position - below) * high }
        });
        Ok(Flat::new(results.collect::<Vec<f64>>(), None))
    }))
}

fn bind_nearest(site: &CallSite) -> Result<BoundAggregate> {
    use DataType as T;
    let (fractions, mut parameters) = (Fractions::of(site)?, site.data_types());
    let temporal = matches!(parameters[0], T::Date | T::Timestamp | T::TimestampNtz);
    if !temporal && !matches!(parameters[0], T::YearMonthInterval(..) | T::DayTimeInterval(..)) {
        parameters[0] = site.numeric(0)?;
    }
    if site.arguments.len() == 3 && site.constant(2, "accuracy")?.as_integer().is_none_or(|n| n < 1)
    {
        let error = OUT_OF_RANGE.error("The accuracy must be a positive integer.");
        return Err(error.with("exprName", "accuracy").with("valueRange", "(0, 2147483647]"));
    }
    Ok(fractions.bind(parameters, |sorted, wanted| {
        let rows = wanted.iter().map(|&(start, length, fraction)| {
            (start + ((fraction * length as f64).ceil() as usize).max(1) - 1) as u32
        });
        Ok(sorted.take(&rows.collect::<Vec<_>>()))
    }))
}
