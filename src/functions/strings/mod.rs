//! Functions on strings and binaries.

mod base32;
mod building;
mod case;
mod characters;
mod charsets;
mod collation;
mod decimal_format;
mod encoding;
mod formatting;
mod java_regex;
mod like;
mod occurrences;
mod pictures;
mod regexp;
mod searching;
mod sentences;
mod short_regex;
mod similarity;
mod slicing;
mod storing;
mod urls;
mod words;

pub(crate) use characters::check_length;
pub(crate) use encoding::write_hexadecimal;
use firesteel_types::DataType;

use crate::{CallSite, Function};

pub(crate) const FAMILIES: &[&[Function]] = &[
    base32::FUNCTIONS,
    building::FUNCTIONS,
    case::FUNCTIONS,
    charsets::FUNCTIONS,
    collation::FUNCTIONS,
    encoding::FUNCTIONS,
    formatting::FUNCTIONS,
    like::FUNCTIONS,
    pictures::FUNCTIONS,
    regexp::FUNCTIONS,
    searching::FUNCTIONS,
    sentences::FUNCTIONS,
    slicing::FUNCTIONS,
    storing::FUNCTIONS,
    urls::FUNCTIONS,
    words::FUNCTIONS,
];

/// Binary if the first argument is, and otherwise string.
fn text_type(site: &CallSite) -> DataType {
    match site.arguments.first().map(|argument| &argument.data_type) {
        Some(DataType::Binary) => DataType::Binary,
        _ => DataType::String,
    }
}
