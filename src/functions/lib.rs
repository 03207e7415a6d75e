//! Casts, and scalar and aggregate functions, each declared once beside its kernel.

pub mod aggregate;
mod function;
mod registry;

pub use aggregate::{Accumulator, BoundAggregate, Groups};
pub use function::{
    Argument, Body, BoundScalar, CallSite, CastMode, Function, Kernel, Notation, Rows, Signature,
    Template,
};
pub use registry::{functions, lookup};
