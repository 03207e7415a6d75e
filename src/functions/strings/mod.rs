//! Functions on strings and binaries.

mod building;
mod case;
mod characters;
mod encoding;
mod formatting;
mod java_regex;
mod like;
mod regexp;
mod searching;
mod slicing;

pub(crate) use encoding::write_hexadecimal;
use firesteel_types::DataType;

use crate::{CallSite, Function};

pub(crate) const FAMILIES: &[&[Function]] = &[
    building::FUNCTIONS,
    case::FUNCTIONS,
    encoding::FUNCTIONS,
    formatting::FUNCTIONS,
    like::FUNCTIONS,
    regexp::FUNCTIONS,
    searching::FUNCTIONS,
    slicing::FUNCTIONS,
];

/// Binary if the first argument is, and otherwise string.
fn text_type(site: &CallSite) -> DataType {
    match site.arguments.first().map(|argument| &argument.data_type) {
        Some(DataType::Binary) => DataType::Binary,
        _ => DataType::String,
    }
}
