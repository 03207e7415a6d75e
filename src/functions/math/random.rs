//! Random values, without a seed.

use std::f64::consts::TAU;

use firesteel_types::{DataType, Error, Result};
use firesteel_vector::{Flat, Strings, Values};

use crate::{BoundScalar, CallSite, Function};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["rand", "random"],
        python: &["rand(seed: int | None = None)", "random(seed: int | None = None)"],
        doc: "A random number from 0 up to 1, all equally likely.",
        example: ("rand() < 1", "true"),
        deterministic: false,
        ..Function::scalar(|site| {
            bind(site, DataType::Double, |rows| {
                Vec::from_iter((0..rows).map(|_| fastrand::f64())).into()
            })
        })
    },
    Function {
        names: &["randn"],
        python: &["randn(seed: int | None = None)"],
        doc: "A random number from the standard normal distribution.",
        example: ("abs(randn()) < 10", "true"),
        deterministic: false,
        ..Function::scalar(|site| {
            bind(site, DataType::Double, |rows| Vec::from_iter((0..rows).map(|_| normal())).into())
        })
    },
    Function {
        names: &["uuid"],
        python: &["uuid(seed: Column | int | None = None)"],
        doc: "A random identifier in the form of a version 4 UUID, which is not fit for secrets.",
        example: ("length(uuid())", "36"),
        deterministic: false,
        ..Function::scalar(|site| {
            bind(site, DataType::String, |rows| {
                Strings::from_iter((0..rows).map(|_| uuid())).into()
            })
        })
    },
];

fn bind(site: &CallSite, returns: DataType, draw: fn(usize) -> Values) -> Result<BoundScalar> {
    site.arity(0..=1)?;
    if !site.arguments.is_empty() {
        return Err(Error::not_implemented(format!("{} with a seed", site.quoted_name())));
    }
    Ok(BoundScalar {
        signature: site.signature(&[], returns)?,
        can_fail: false,
        kernel: Box::new(move |_, rows| Ok(Flat::new(draw(rows.count), None).into())),
    })
}

/// By the Box-Muller transform.
fn normal() -> f64 {
    (-2.0 * (1.0 - fastrand::f64()).ln()).sqrt() * (TAU * fastrand::f64()).cos()
}

fn uuid() -> String {
    let (fixed, version_and_variant) = (0xf << 76 | 0x3 << 62, 0x4 << 76 | 0x2 << 62);
    let mut text = format!("{:032x}", fastrand::u128(..) & !fixed | version_and_variant);
    [8, 13, 18, 23].into_iter().for_each(|position| text.insert(position, '-'));
    text
}
