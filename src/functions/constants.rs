//! Reading the arguments that must be constants, and the errors for those that will not do.

use std::fmt::Display;

use firesteel_types::{DataType, Error, Result, Value};
use firesteel_vector::Vector;

use crate::conditions::mismatch;
use crate::{CallSite, Rows, cast};

impl CallSite<'_> {
    /// The value of a constant argument, once it is cast to the parameter's type.
    pub(crate) fn constant_as(&self, index: usize, name: &str, to: &DataType) -> Result<Value> {
        self.implicit(index, to)?;
        let (value, from) = (self.constant(index, name)?, self.data_type(index));
        if from == to {
            return Ok(value.clone());
        }
        let cast = cast::bind(from, to, self.mode(), &self.semantics.time_zone)?.kernel;
        Ok(cast(&[Vector::constant(value, from, 1)?], Rows { count: 1, partition: 0 })?
            .value(0, to))
    }

    /// A constant integer that is not null.
    pub(crate) fn constant_integer(&self, index: usize, name: &str) -> Result<i64> {
        let value = self.constant_as(index, name, &DataType::Long)?;
        value.as_integer().ok_or_else(|| unexpected_null(name))
    }
}

#[cold]
pub(crate) fn unexpected_null(name: &str) -> Error {
    mismatch("DATATYPE_MISMATCH.UNEXPECTED_NULL")
        .error(format!("The {name} must not be null."))
        .with("exprName", name)
}

#[cold]
pub(crate) fn out_of_range(name: &str, range: &str, value: impl Display) -> Error {
    mismatch("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE")
        .error(format!("The {name} must be within {range}, and is {value}."))
        .with("exprName", name)
        .with("valueRange", range)
        .with("currentValue", value)
}

/// A failed check that Spark has no closer condition for.
#[cold]
pub(crate) fn failed_check(message: &str) -> Error {
    mismatch("DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT")
        .error(message)
        .with("msg", message)
        .with("hint", "")
}
