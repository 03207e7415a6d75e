//! Variance, skewness, kurtosis, covariance and correlation, from central moments that are updated
//! a value at a time (Welford) and merged pairwise (Chan, Pébay), which keeps them stable.

use firesteel_types::{DataType, Result};
use firesteel_vector::{Flat, NullBuffer, Vector};

use super::{Accumulator, BoundAggregate, Groups};
use crate::{CallSite, Function, Signature};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["stddev_samp", "stddev", "std"],
        python: &[
            "stddev_samp(col: ColumnOrName)",
            "stddev(col: ColumnOrName)",
            "std(col: ColumnOrName)",
        ],
        doc: "The standard deviation of a sample, which is null for one value.",
        example: ("stddev_samp(1) IS NULL", "true"),
        ..Function::aggregate(|site| {
            spread(site, |[n, _, m2]| (n > 1.0).then(|| (m2 / (n - 1.0)).sqrt()))
        })
    },
    Function {
        names: &["stddev_pop"],
        python: &["stddev_pop(col: ColumnOrName)"],
        doc: "The standard deviation of a population.",
        example: ("stddev_pop(1)", "0.0"),
        ..Function::aggregate(|site| spread(site, |[n, _, m2]| Some((m2 / n).sqrt())))
    },
    Function {
        names: &["var_samp", "variance"],
        python: &["var_samp(col: ColumnOrName)", "variance(col: ColumnOrName)"],
        doc: "The variance of a sample, which is null for one value.",
        example: ("var_samp(1) IS NULL", "true"),
        ..Function::aggregate(|site| spread(site, |[n, _, m2]| (n > 1.0).then(|| m2 / (n - 1.0))))
    },
    Function {
        names: &["var_pop"],
        python: &["var_pop(col: ColumnOrName)"],
        doc: "The variance of a population.",
        example: ("var_pop(1)", "0.0"),
        ..Function::aggregate(|site| spread(site, |[n, _, m2]| Some(m2 / n)))
    },
    Function {
        names: &["skewness"],
        python: &["skewness(col: ColumnOrName)"],
        doc: "The skewness of a population, which is null if all values are equal.",
        example: ("skewness(1) IS NULL", "true"),
        ..Function::aggregate(|site| {
            shape(site, |[n, _, m2, m3, _]| {
                (m2 != 0.0).then(|| n.sqrt() * m3 / (m2 * m2 * m2).sqrt())
            })
        })
    },
    Function {
        names: &["kurtosis"],
        python: &["kurtosis(col: ColumnOrName)"],
        doc: "The excess kurtosis of a population, which is null if all values are equal.",
        example: ("kurtosis(1) IS NULL", "true"),
        ..Function::aggregate(|site| {
            shape(site, |[n, _, m2, _, m4]| (m2 != 0.0).then(|| n * m4 / (m2 * m2) - 3.0))
        })
    },
    Function {
        names: &["covar_pop"],
        python: &["covar_pop(col1: ColumnOrName, col2: ColumnOrName)"],
        doc: "The covariance of a population of pairs.",
        example: ("covar_pop(1, 2)", "0.0"),
        ..Function::aggregate(|site| paired(site, |[n, _, _, both, ..]| Some(both / n)))
    },
    Function {
        names: &["covar_samp"],
        python: &["covar_samp(col1: ColumnOrName, col2: ColumnOrName)"],
        doc: "The covariance of a sample of pairs, which is null for one pair.",
        example: ("covar_samp(1, 2) IS NULL", "true"),
        ..Function::aggregate(|site| {
            paired(site, |[n, _, _, both, ..]| (n > 1.0).then(|| both / (n - 1.0)))
        })
    },
    Function {
        names: &["corr"],
        python: &["corr(col1: ColumnOrName, col2: ColumnOrName)"],
        doc: "Pearson's correlation of pairs, which is null if either side is constant.",
        example: ("corr(1, 2) IS NULL", "true"),
        ..Function::aggregate(|site| {
            paired(site, |[_, _, _, both, x2, y2]| {
                (x2 * y2 != 0.0).then(|| both / (x2 * y2).sqrt())
            })
        })
    },
];

/// From a group's state, which has seen a row, to its result.
type Finish<const N: usize> = fn([f64; N]) -> Option<f64>;

/// A state starts with the count. `add` takes a row's one or two values.
struct Moments<const N: usize, Add> {
    states: Vec<[f64; N]>,
    add: Add,
    combine: fn([f64; N], [f64; N]) -> [f64; N],
    finish: Finish<N>,
}

fn bind<const N: usize>(
    site: &CallSite,
    arguments: usize,
    add: impl Fn([f64; N], f64, f64) -> [f64; N] + Copy + Send + Sync + 'static,
    combine: fn([f64; N], [f64; N]) -> [f64; N],
    finish: Finish<N>,
) -> Result<BoundAggregate> {
    let signature = site.signature(&vec![DataType::Double; arguments], DataType::Double)?;
    let create = move || Moments { states: Vec::new(), add, combine, finish };
    Ok(BoundAggregate::new(Signature { nullable: true, ..signature }, create))
}

/// The count, the mean and the second moment.
fn spread(site: &CallSite, finish: Finish<3>) -> Result<BoundAggregate> {
    let widen = |[n, mean, m2]: [f64; 3]| [n, mean, m2, 0.0, 0.0];
    let add = move |state, x, _| {
        let [n, mean, m2, ..] = add_value(widen(state), x);
        [n, mean, m2]
    };
    let combine = |[n, mean, m2]: [f64; 3], [other_n, other_mean, other_m2]: [f64; 3]| {
        let [n, mean, m2, ..] =
            combine_values([n, mean, m2, 0.0, 0.0], [other_n, other_mean, other_m2, 0.0, 0.0]);
        [n, mean, m2]
    };
    bind(site, 1, add, combine, finish)
}

/// The count, the mean and the second to fourth moments.
fn shape(site: &CallSite, finish: Finish<5>) -> Result<BoundAggregate> {
    bind(site, 1, |state, x, _| add_value(state, x), combine_values, finish)
}

/// The count, both means, the joint moment and both second moments.
pub(super) fn paired(site: &CallSite, finish: Finish<6>) -> Result<BoundAggregate> {
    let add = |[n, mean_x, mean_y, both, x2, y2]: [f64; 6], x: f64, y: f64| {
        let (n, dx, dy) = (n + 1.0, x - mean_x, y - mean_y);
        let (mean_x, mean_y) = (mean_x + dx / n, mean_y + dy / n);
        [
            n,
            mean_x,
            mean_y,
            both + dx * (y - mean_y),
            x2 + dx * (x - mean_x),
            y2 + dy * (y - mean_y),
        ]
    };
    let combine = |[a, mean_x, mean_y, both, x2, y2]: [f64; 6], other: [f64; 6]| {
        let (b, dx, dy) = (other[0], other[1] - mean_x, other[2] - mean_y);
        let (step_x, step_y) = (dx / (a + b), dy / (a + b));
        [
            a + b,
            mean_x + step_x * b,
            mean_y + step_y * b,
            both + other[3] + dx * step_y * a * b,
            x2 + other[4] + dx * step_x * a * b,
            y2 + other[5] + dy * step_y * a * b,
        ]
    };
    bind(site, 2, add, combine, finish)
}

#[inline(always)]
fn add_value([n, mean, m2, m3, m4]: [f64; 5], x: f64) -> [f64; 5] {
    let (n, delta) = (n + 1.0, x - mean);
    let step = delta / n;
    let (delta2, step2) = (delta * delta, step * step);
    let m2 = m2 + delta * (delta - step);
    let m3 = m3 - 3.0 * step * m2 + delta * (delta2 - step2);
    let m4 = m4 - 4.0 * step * m3 - 6.0 * step2 * m2 + delta * (delta * delta2 - step * step2);
    [n, mean + step, m2, m3, m4]
}

fn combine_values(
    [a, mean, a2, a3, a4]: [f64; 5],
    [b, other_mean, b2, b3, b4]: [f64; 5],
) -> [f64; 5] {
    let delta = other_mean - mean;
    let step = delta / (a + b);
    let between = delta * step * a * b;
    [
        a + b,
        mean + step * b,
        a2 + b2 + between,
        a3 + b3 + between * step * (a - b) + 3.0 * step * (a * b2 - b * a2),
        a4 + b4
            + between * step * step * (a * a - a * b + b * b)
            + 6.0 * step * step * (a * a * b2 + b * b * a2)
            + 4.0 * step * (a * b3 - b * a3),
    ]
}

impl<const N: usize, Add: Fn([f64; N], f64, f64) -> [f64; N] + Send> Accumulator
    for Moments<N, Add>
{
    fn resize(&mut self, groups: usize) {
        self.states.resize(groups, [0.0; N]);
    }

    fn update(&mut self, groups: Groups, arguments: &[Vector], _position: u64) -> Result<()> {
        let first = arguments[0].flatten();
        let second = arguments.get(1).map_or_else(|| first.clone(), Vector::flatten);
        let (xs, ys) = (first.numbers::<f64>()?, second.numbers::<f64>()?);
        groups.visit(NullBuffer::union(first.nulls(), second.nulls()).as_ref(), |group, row| {
            self.states[group] = (self.add)(self.states[group], xs[row], ys[row]);
        });
        Ok(())
    }

    fn merge(&mut self, groups: &[u32], state: &[Flat]) -> Result<()> {
        let columns = state.iter().map(Flat::numbers::<f64>).collect::<Result<Vec<_>>>()?;
        for (row, &group) in groups.iter().enumerate().filter(|(row, _)| columns[0][*row] > 0.0) {
            let (own, other) =
                (&mut self.states[group as usize], std::array::from_fn(|at| columns[at][row]));
            *own = if own[0] == 0.0 { other } else { (self.combine)(*own, other) };
        }
        Ok(())
    }

    fn export(&mut self) -> Result<Vec<Flat>> {
        let states = std::mem::take(&mut self.states);
        let column =
            |at: usize| Flat::new(Vec::from_iter(states.iter().map(|state| state[at])), None);
        Ok((0..N).map(column).collect())
    }

    fn finish(&mut self) -> Result<Flat> {
        let results =
            self.states.drain(..).map(|state| (self.finish)(state).filter(|_| state[0] > 0.0));
        let (values, valid): (Vec<f64>, Vec<bool>) =
            results.map(|result| (result.unwrap_or_default(), result.is_some())).unzip();
        Ok(Flat::new(values, Some(valid.into())))
    }

    fn ignores_order(&self) -> bool {
        true
    }

    fn bytes(&self) -> usize {
        self.states.capacity() * size_of::<[f64; N]>()
    }
}
