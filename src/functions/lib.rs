//! Casts, and scalar and aggregate functions, each declared once beside its kernel.

pub mod adapters;
pub mod aggregate;
mod call_site;
pub mod cast;
pub mod coercion;
pub mod conditions;
mod function;
mod operators;
mod registry;

pub use aggregate::{Accumulator, BoundAggregate, Groups};
pub use function::{
    Argument, Body, BoundScalar, CallSite, CastMode, Function, Kernel, Notation, Rows, Signature,
    Template,
};
pub use registry::{functions, lookup};
