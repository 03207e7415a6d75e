//! Functions and arithmetic of dates, times, timestamps and intervals.

mod arguments;
mod arithmetic;
mod buckets;
mod clock;
mod conditions;
mod construction;
mod distance;
mod epoch;
mod fields;
mod formatting;
mod scaling;
mod shifting;
mod spelling;
mod times;
mod truncation;
mod unit;
mod windows;

pub(crate) use arithmetic::bind_arithmetic;
pub use clock::current_instant;
pub(crate) use shifting::shift;
pub use spelling::spell_arithmetic;

pub(crate) use arguments::Compiled;

use crate::Function;

pub(crate) const FAMILIES: &[&[Function]] = &[
    buckets::FUNCTIONS,
    clock::FUNCTIONS,
    construction::FUNCTIONS,
    distance::FUNCTIONS,
    epoch::FUNCTIONS,
    fields::FUNCTIONS,
    formatting::FUNCTIONS,
    shifting::FUNCTIONS,
    times::FUNCTIONS,
    truncation::FUNCTIONS,
    windows::FUNCTIONS,
];
