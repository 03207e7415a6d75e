//! Mathematical functions.

mod elementary;
mod rounding;

use crate::Function;

pub(crate) const FAMILIES: &[&[Function]] = &[elementary::FUNCTIONS, rounding::FUNCTIONS];
