//! Mathematical functions.

mod elementary;
mod random;
mod rounding;

pub(crate) use rounding::{Rounding, round_double};

use crate::Function;

pub(crate) const FAMILIES: &[&[Function]] =
    &[elementary::FUNCTIONS, random::FUNCTIONS, rounding::FUNCTIONS];
