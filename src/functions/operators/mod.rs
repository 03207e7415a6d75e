//! The operators: arithmetic, comparisons, membership and bits.

mod arithmetic;
mod bitwise;
mod comparison;
mod decimal;
mod membership;
mod operands;
mod sign;
#[cfg(test)]
mod tests;

pub(crate) use comparison::{bind_equality, compare};
pub(crate) use decimal::{divide_half_up, out_of_range, power_of_ten};
use firesteel_types::{DataType, Error};

use crate::conditions::{BINARY_OP_DIFF_TYPES, BINARY_OP_WRONG_TYPE};
use crate::{CallSite, Function};

pub(crate) const FAMILIES: &[&[Function]] = &[
    arithmetic::FUNCTIONS,
    bitwise::FUNCTIONS,
    comparison::FUNCTIONS,
    membership::FUNCTIONS,
    sign::FUNCTIONS,
];

pub(crate) fn different_operands(site: &CallSite) -> Error {
    let (left, right) = (site.data_type(0).quoted(), site.data_type(1).quoted());
    let name = site.quoted_name();
    BINARY_OP_DIFF_TYPES
        .error(format!("The operands of {name} have incompatible types ({left} and {right})."))
        .with("left", left)
        .with("right", right)
}

pub(crate) fn wrong_operands(site: &CallSite, required: &str, actual: &DataType) -> Error {
    let (name, actual) = (site.quoted_name(), actual.quoted());
    BINARY_OP_WRONG_TYPE
        .error(format!("The operator {name} requires the type \"{required}\", not {actual}."))
        .with("inputType", format!("\"{required}\""))
        .with("actualDataType", actual)
}
