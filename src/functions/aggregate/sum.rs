//! Sums and averages.

use arrow_buffer::i256;
use firesteel_types::{DataType, DecimalType, Error, Result};
use firesteel_vector::{Flat, NullBuffer, Values, Vector, simd};

use super::count::Count;
use super::totals::{DoubleTotals, ExactTotals, Totals};
use super::{Accumulator, BoundAggregate, Groups};
use crate::conditions::overflow;
use crate::{CallSite, CastMode, Function, Signature};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["sum"],
        python: &["sum(col: ColumnOrName)"],
        doc: "The sum of the values that are not null.",
        example: ("sum(1.5)", "1.5"),
        ..Function::aggregate(|site| bind(site, site.mode(), false))
    },
    Function {
        names: &["try_sum"],
        python: &["try_sum(col: ColumnOrName)"],
        doc: "Like `sum`, but null if the sum overflows.",
        example: ("try_sum(2)", "2"),
        ..Function::aggregate(|site| bind(site, CastMode::Try, false))
    },
    Function {
        names: &["avg", "mean"],
        python: &["avg(col: ColumnOrName)", "mean=avg(col: ColumnOrName)"],
        doc: "The mean of the values that are not null.",
        example: ("avg(1.5)", "1.50000"),
        ..Function::aggregate(|site| bind(site, site.mode(), true))
    },
    Function {
        names: &["try_avg"],
        python: &["try_avg(col: ColumnOrName)"],
        doc: "Like `avg`, but null if the sum overflows.",
        example: ("try_avg(2)", "2.0"),
        ..Function::aggregate(|site| bind(site, CastMode::Try, true))
    },
];

/// How totals become results.
#[derive(Clone)]
struct Outcome {
    sum_type: DataType,
    returns: DataType,
    mode: CastMode,
}

struct Sum<T> {
    totals: T,
    /// Present for an average.
    count: Option<Count>,
    outcome: Outcome,
}

fn bind(site: &CallSite, mode: CastMode, average: bool) -> Result<BoundAggregate> {
    use DataType as T;
    site.arity(1..=1)?;
    let widened = |decimal: &DecimalType, digits: u8, places: u8| {
        T::decimal((decimal.precision + digits).min(38), (decimal.scale + places).min(38))
    };
    let (sum_type, mean_type) = match site.data_type(0) {
        T::Decimal(decimal) => (widened(decimal, 10, 0), widened(decimal, 4, 4)),
        integer if integer.is_integral() && average => (T::decimal(38, 0), T::Double),
        integer if integer.is_integral() => (T::Long, T::Double),
        interval @ T::YearMonthInterval(..) => (interval.clone(), T::YEAR_TO_MONTH),
        interval @ T::DayTimeInterval(..) => (interval.clone(), T::DAY_TO_SECOND),
        T::Float | T::Double | T::String | T::Timestamp | T::Null => (T::Double, T::Double),
        _ => return Err(site.unexpected_type(0, "NUMERIC\" or \"ANSI INTERVAL")),
    };
    let doubles = sum_type == T::Double;
    let parameter = if doubles { T::Double } else { site.data_type(0).clone() };
    let returns = if average { mean_type } else { sum_type.clone() };
    let signature =
        Signature { parameters: vec![parameter], returns: returns.clone(), nullable: true };
    let outcome = Outcome { sum_type, returns, mode };
    Ok(match doubles {
        true => BoundAggregate::new(signature, move || Sum::<DoubleTotals>::new(&outcome, average)),
        false => BoundAggregate::new(signature, move || Sum::<ExactTotals>::new(&outcome, average)),
    })
}

impl<T: Totals> Sum<T> {
    fn new(outcome: &Outcome, average: bool) -> Self {
        Self { totals: T::default(), count: average.then(Count::default), outcome: outcome.clone() }
    }
}

impl<T: Totals> Accumulator for Sum<T> {
    fn resize(&mut self, groups: usize) {
        self.totals.resize(groups);
        self.count.iter_mut().for_each(|count| count.resize(groups));
    }

    fn update(&mut self, groups: Groups, arguments: &[Vector], position: u64) -> Result<()> {
        self.totals.add(groups, &arguments[0].flatten())?;
        self.count.iter_mut().try_for_each(|count| count.update(groups, arguments, position))
    }

    fn merge(&mut self, groups: &[u32], state: &[Flat]) -> Result<()> {
        self.totals.add(Groups::Each(groups), &state[0])?;
        self.count.iter_mut().try_for_each(|count| count.merge(groups, &state[1..]))
    }

    fn export(&mut self) -> Result<Vec<Flat>> {
        let count = self.count.as_mut().map(Count::finish).transpose()?;
        Ok([self.totals.take()].into_iter().chain(count).collect())
    }

    fn finish(&mut self) -> Result<Flat> {
        let outcome = &self.outcome;
        let sums = outcome.fit(self.totals.take(), &outcome.sum_type)?;
        match &mut self.count {
            Some(count) => outcome.divide(&sums, &std::mem::take(&mut count.counts)),
            None => Ok(sums),
        }
    }

    fn ignores_order(&self) -> bool {
        true
    }

    fn bytes(&self) -> usize {
        self.totals.bytes() + self.count.as_ref().map_or(0, Count::bytes)
    }
}

impl Outcome {
    /// Exact numbers, stored as `data_type` stores them.
    fn fit(&self, numbers: Flat, data_type: &DataType) -> Result<Flat> {
        let range = match data_type {
            DataType::Double => return Ok(numbers),
            DataType::Decimal(decimal) => -decimal.max_unscaled()..=decimal.max_unscaled(),
            DataType::YearMonthInterval(..) => i32::MIN.into()..=i32::MAX.into(),
            _ => i64::MIN.into()..=i64::MAX.into(),
        };
        if matches!(numbers.values(), Values::I64(_)) && range.contains(&i64::MAX.into()) {
            return Ok(numbers);
        }
        let wide = numbers.wide_decimals()?;
        let fitting = simd::mask(&wide, |number| range.contains(&number));
        let nulls = match (self.mode, data_type) {
            _ if !fitting.has_false() => numbers.nulls().cloned(),
            (CastMode::Legacy, DataType::Long) => numbers.nulls().cloned(),
            (CastMode::Try, _) | (CastMode::Legacy, DataType::Decimal(_)) => {
                NullBuffer::union(numbers.nulls(), Some(&fitting.into()))
            }
            _ => return Err(self.overflow()),
        };
        Ok(match data_type {
            DataType::Decimal(_) => Flat::decimals(wide.into_owned(), nulls),
            DataType::YearMonthInterval(..) => {
                Flat::new(simd::map(&wide, |number| number as i32), nulls)
            }
            _ => Flat::new(simd::map(&wide, |number| number as i64), nulls),
        })
    }

    fn overflow(&self) -> Error {
        let alternative = if self.returns == self.sum_type { "try_sum" } else { "try_avg" };
        overflow(&format!("Sum of {}", self.sum_type), Some(alternative))
    }

    fn divide(&self, sums: &Flat, counts: &[i64]) -> Result<Flat> {
        let nulls = sums.nulls().cloned();
        if let Values::F64(sums) = sums.values() {
            return Ok(Flat::new(simd::zip(sums, counts, |sum, count| sum / count as f64), nulls));
        }
        let sums = match sums.integers() {
            Some(narrow) => simd::map(&narrow, i128::from).into(),
            None => sums.wide_decimals()?,
        };
        let pairs = sums.iter().zip(counts).map(|(&sum, &count)| (sum, i128::from(count.max(1))));
        let shift = match (&self.returns, &self.sum_type) {
            (DataType::Double, _) => {
                let means: Vec<f64> = pairs.map(|(sum, count)| sum as f64 / count as f64).collect();
                return Ok(Flat::new(means, nulls));
            }
            (DataType::Decimal(mean), DataType::Decimal(sum)) => {
                10_i128.pow((mean.scale - sum.scale).into())
            }
            _ => 1,
        };
        // Twice the quotient, cut short, has the bit that says whether to round away from zero.
        let mean = |(sum, count): (i128, i128)| {
            let twice = match sum.checked_mul(2 * shift) {
                Some(scaled) => return (scaled / count + sum.signum()) / 2,
                None => i256::from(sum) * i256::from(2 * shift) / i256::from(count),
            };
            ((twice + i256::from(sum.signum())) / i256::from(2)).to_i128().unwrap_or(i128::MAX)
        };
        let live = pairs.enumerate().map(|(row, pair)| match &nulls {
            Some(nulls) if nulls.is_null(row) => 0,
            _ => mean(pair),
        });
        self.fit(Flat::decimals(live.collect(), nulls.clone()), &self.returns)
    }
}
