//! Casts, and scalar and aggregate functions, each declared once beside its kernel.

pub mod adapters;
pub mod aggregate;
mod blending;
mod call_site;
pub mod cast;
pub mod coercion;
mod conditional;
pub mod conditions;
mod constants;
mod conversion;
mod counters;
pub mod datetime;
mod encryption;
mod environment;
mod formats;
mod function;
mod generators;
mod hashing;
mod json_tuple;
mod math;
mod nested;
mod operators;
mod registry;
mod size;
mod sketches;
mod spatial;
mod strings;
mod user_types;
mod variant;

pub use aggregate::{Accumulator, BoundAggregate, Groups};
pub use blending::blend;
pub use function::{
    Argument, Body, BoundScalar, CallSite, CastMode, Function, Kernel, Notation, Rows, Signature,
    Template,
};
pub use generators::{BoundGenerator, Part};
pub use math::{first_bucket, new_seed};
pub use nested::has_map;
pub use registry::{families, functions, lookup};
pub use size::{FUNCTION_RESULT_TOO_LARGE, check_copies, check_size, limit_results};
pub use variant::encode_variant;
