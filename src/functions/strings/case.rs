//! Changing the case of letters.

use firesteel_types::{DataType, Result};

use crate::{BoundScalar, CallSite, Function};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["upper", "ucase"],
        python: &["upper(col: ColumnOrName)", "ucase(str: ColumnOrName)"],
        doc: "A string in upper case.",
        example: ("upper('straße')", "STRASSE"),
        ..Function::scalar(|site| convert(site, <[u8]>::make_ascii_uppercase, str::to_uppercase))
    },
    Function {
        names: &["lower", "lcase"],
        python: &["lower(col: ColumnOrName)", "lcase(str: ColumnOrName)"],
        doc: "A string in lower case.",
        example: ("lower('ÉTÉ')", "été"),
        ..Function::scalar(|site| convert(site, <[u8]>::make_ascii_lowercase, str::to_lowercase))
    },
    Function {
        names: &["initcap"],
        python: &["initcap(col: ColumnOrName)"],
        doc: "A string in lower case, with a capital at the start and after each space.",
        example: ("initcap('new YORK')", "New York"),
        ..Function::scalar(|site| convert(site, capitalize_ascii, capitalize))
    },
];

fn convert(
    site: &CallSite,
    ascii: fn(&mut [u8]),
    unicode: fn(&str) -> String,
) -> Result<BoundScalar> {
    site.signature(&[DataType::String], DataType::String)?.kernel(move |call| {
        call.write(|text: &[u8], out| {
            if text.is_ascii() {
                out.extend_from_slice(text);
                ascii(out);
            } else {
                out.extend(unicode(&String::from_utf8_lossy(text)).bytes());
            }
        })
    })
}

fn capitalize_ascii(text: &mut [u8]) {
    text.make_ascii_lowercase();
    let initials = text.split_mut(|&byte| byte == b' ').filter_map(<[u8]>::first_mut);
    initials.for_each(u8::make_ascii_uppercase);
}

fn capitalize(text: &str) -> String {
    let mut capitalized = String::with_capacity(text.len());
    for word in text.to_lowercase().split_inclusive(' ') {
        let mut letters = word.chars();
        // A letter such as `ß` has a capital of several letters, of which only the first stays one.
        let mut capital = letters.next().into_iter().flat_map(char::to_uppercase);
        capitalized.extend(capital.next());
        capitalized.extend(capital.flat_map(char::to_lowercase).chain(letters));
    }
    capitalized
}
