//! What a value goes through on its way into a table's column, or out of a CHAR(n) column.

use firesteel_types::DataType::{Integer, String};
use firesteel_types::{Condition, ErrorClass, Result};

use super::characters::Unit;
use crate::{BoundScalar, CallSite, CastMode, Function, cast};

const CAST_OVERFLOW_IN_TABLE_INSERT: Condition =
    Condition::new(ErrorClass::Arithmetic, "CAST_OVERFLOW_IN_TABLE_INSERT", "22003");
const EXCEED_LIMIT_LENGTH: Condition =
    Condition::new(ErrorClass::Runtime, "EXCEED_LIMIT_LENGTH", "54006");

pub(crate) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["stored number"],
        doc: "A number in the type of the column that stores it.",
        example: ("`stored number`(1.5, 0, 'a')", "1"),
        strict: false,
        ..Function::scalar(stored_number)
    },
    Function {
        names: &["stored varchar"],
        doc: "A string without the spaces past a length, which nothing else may pass.",
        example: ("`stored varchar`('ab  ', 2)", "ab"),
        ..Function::scalar(|site| {
            site.signature(&[String, Integer], String)?.fallible_kernel(true, |call| {
                call.write(|(text, length): (&[u8], i32), out| {
                    limited(text, length as usize).map(|text| out.extend_from_slice(text))
                })
            })
        })
    },
    Function {
        names: &["padded char"],
        doc: "A string with spaces up to a length.",
        example: ("length(`padded char`('a', 3))", "3"),
        ..Function::scalar(|site| {
            site.signature(&[String, Integer], String)?.kernel(|call| {
                call.write(|(text, length): (&[u8], i32), out| {
                    let missing = (length as usize).saturating_sub(Unit::Character.count(text));
                    out.extend_from_slice(text);
                    out.extend(std::iter::repeat_n(b' ', missing));
                })
            })
        })
    },
];

/// Only spaces may be cut off.
fn limited(text: &[u8], length: usize) -> Result<&[u8]> {
    let (kept, cut) = text.split_at(Unit::Character.offset(text, length));
    if cut.iter().all(|&byte| byte == b' ') {
        return Ok(kept);
    }
    Err(EXCEED_LIMIT_LENGTH
        .error(format!("A value exceeds the char/varchar type length limitation: {length}."))
        .with("limit", length))
}

/// Takes a number, a null of the column's type, and the column's name.
fn stored_number(site: &CallSite) -> Result<BoundScalar> {
    site.arity(3..=3)?;
    let (from, to) = (site.data_type(0).clone(), site.data_type(1).clone());
    let name = site.arguments[2].constant.as_ref().and_then(|name| name.as_str());
    let name = name.unwrap_or_default().to_owned();
    let bound = cast::bind(&from, &to, CastMode::Ansi, &site.semantics.time_zone)?;
    let signature = site.casting_to(site.data_types(), to.clone());
    let overflow = move |_| {
        let (from, to) = (from.quoted(), to.quoted());
        CAST_OVERFLOW_IN_TABLE_INSERT
            .error(format!("A {from} value overflows the {to} column {name}."))
            .with("sourceType", from)
            .with("targetType", to)
            .with("columnName", &name)
    };
    let kernel = Box::new(move |arguments: &[_], rows| {
        (bound.kernel)(&arguments[..1], rows).map_err(&overflow)
    });
    Ok(BoundScalar { signature, can_fail: bound.can_fail, kernel })
}
