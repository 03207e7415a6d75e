//! Mathematical functions.

mod elementary;
mod exponentials;
mod generators;
mod logarithms;
mod random;
mod rounding;
mod scales;

pub use generators::first_bucket;
pub(crate) use generators::{JavaRandom, below};
pub use random::new_seed;
pub(crate) use random::twister;
pub(crate) use rounding::{Rounding, round_double};

use crate::Function;

pub(crate) const FAMILIES: &[&[Function]] =
    &[elementary::FUNCTIONS, random::FUNCTIONS, rounding::FUNCTIONS, scales::FUNCTIONS];
