//! The least-squares line of `y` on `x`, over the rows where neither is null.

use std::sync::Arc;

use firesteel_types::{DataType, Error, Result};

use super::moments::paired;
use super::{BoundAggregate, count};
use crate::{Body, CallSite, Function, lookup};

macro_rules! regression {
    ($name:literal, $bind:expr, $doc:literal, $result:literal) => {
        Function {
            names: &[$name],
            python: &[concat!($name, "(y: ColumnOrName, x: ColumnOrName)")],
            doc: $doc,
            example: (concat!($name, "(1, 2)"), $result),
            ..Function::aggregate($bind)
        }
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    regression!("regr_count", pairs, "The number of pairs without a null.", "1"),
    regression!("regr_avgy", |site| mean(site, 0), "The mean of `y` in the pairs.", "1.0"),
    regression!("regr_avgx", |site| mean(site, 1), "The mean of `x` in the pairs.", "2.0"),
    regression!(
        "regr_sxy",
        |site| paired(site, |[.., both, _, _]| Some(both)),
        "The sum of the products of the deviations of `y` and `x`.",
        "0.0"
    ),
    regression!(
        "regr_syy",
        |site| paired(site, |[.., y2, _]| Some(y2)),
        "The sum of the squared deviations of `y`.",
        "0.0"
    ),
    regression!(
        "regr_sxx",
        |site| paired(site, |[.., x2]| Some(x2)),
        "The sum of the squared deviations of `x`.",
        "0.0"
    ),
    regression!(
        "regr_slope",
        |site| paired(site, slope),
        "The slope of the line, which is null if `x` is constant.",
        "NULL"
    ),
    regression!(
        "regr_intercept",
        |site| paired(site, intercept),
        "The line's `y` where `x` is zero.",
        "NULL"
    ),
    regression!(
        "regr_r2",
        |site| paired(site, determination),
        "The share of the variance of `y` that the line explains.",
        "NULL"
    ),
];

fn slope([.., both, _, x2]: [f64; 6]) -> Option<f64> {
    (x2 != 0.0).then(|| both / x2)
}

fn intercept(state @ [_, mean_y, mean_x, ..]: [f64; 6]) -> Option<f64> {
    slope(state).map(|slope| mean_y - slope * mean_x)
}

fn determination([.., both, y2, x2]: [f64; 6]) -> Option<f64> {
    (x2 != 0.0).then(|| if y2 == 0.0 { 1.0 } else { both * both / (x2 * y2) })
}

fn numbers(site: &CallSite) -> Result<Vec<DataType>> {
    site.arity(2..=2)?;
    Ok(vec![site.numeric(0)?, site.numeric(1)?])
}

fn pairs(site: &CallSite) -> Result<BoundAggregate> {
    Ok(count::bind(numbers(site)?, false))
}

fn mean(site: &CallSite, side: usize) -> Result<BoundAggregate> {
    let mut parameters = numbers(site)?;
    let Some(Body::Aggregate(average)) = lookup("avg").map(|function| &function.body) else {
        return Err(Error::internal("`avg` is no aggregate."));
    };
    let average =
        average(&CallSite { name: "avg", arguments: &site.arguments[side..=side], ..*site })?;
    parameters[side] = average.signature.parameters[0].clone();
    Ok(average.prepared(parameters, move |arguments| {
        let values = Arc::unwrap_or_clone(arguments[side].flatten());
        Ok(values.with_more_nulls(arguments[1 - side].validity().as_ref()))
    }))
}
