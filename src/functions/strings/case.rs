//! Changing the case of letters.

use std::sync::LazyLock;

use firesteel_types::{DataType, Result};
use firesteel_vector::{Strings, simd};

use crate::{BoundScalar, CallSite, Function};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["upper", "ucase"],
        python: &["upper(col: ColumnOrName)", "ucase(str: ColumnOrName)"],
        doc: "A string in upper case.",
        example: ("upper('straße')", "STRASSE"),
        ..Function::scalar(change_case::<true>)
    },
    Function {
        names: &["lower", "lcase"],
        python: &["lower(col: ColumnOrName)", "lcase(str: ColumnOrName)"],
        doc: "A string in lower case.",
        example: ("lower('ÉTÉ')", "été"),
        ..Function::scalar(change_case::<false>)
    },
    Function {
        names: &["initcap"],
        python: &["initcap(col: ColumnOrName)"],
        doc: "A string in lower case, with a capital at the start and after each space.",
        example: ("initcap('new YORK')", "New York"),
        ..Function::scalar(|site| {
            site.signature(&[DataType::String], DataType::String)?.kernel(|call| {
                call.write(|text: &[u8], out| {
                    if text.is_ascii() {
                        out.extend_from_slice(text);
                        capitalize_ascii(out);
                    } else {
                        out.extend(capitalize(&String::from_utf8_lossy(text)).bytes());
                    }
                })
            })
        })
    },
];

/// Changes the ASCII letters of all rows in one pass, and then the other letters of each.
fn change_case<const UPPER: bool>(site: &CallSite) -> Result<BoundScalar> {
    site.signature(&[DataType::String], DataType::String)?.kernel(|call| {
        let strings = call.flat(0).strings()?;
        let mut bytes = strings.packed();
        simd::dispatch(
            #[inline(always)]
            || if UPPER { bytes.make_ascii_uppercase() } else { bytes.make_ascii_lowercase() },
        );
        if bytes.len() <= i32::MAX as usize && bytes.is_ascii() {
            return call.result(Strings::unpacked(bytes, strings.lengths()));
        }
        let (mut rest, mut changed) = (&mut bytes[..], Vec::with_capacity(call.rows));
        changed.extend(strings.lengths().map(|length| rest.split_off_mut(..length)));
        call.append(|(text, row): (&[u8], usize), out| {
            if let Some(own) = changed[row].take()
                && (own.is_ascii() || change_in_place::<UPPER>(own).is_some())
            {
                return out.extend_from_slice(own);
            }
            let text = String::from_utf8_lossy(text);
            let general = if UPPER { text.to_uppercase() } else { text.to_lowercase() };
            out.extend_from_slice(general.as_bytes());
        })
    })
}

/// Changes the letters beyond ASCII, or gives `None` at one that needs more than a swap of bytes.
fn change_in_place<const UPPER: bool>(mut text: &mut [u8]) -> Option<()> {
    /// The lower and upper case of each character of two bytes, or zeros.
    static PAIRS: LazyLock<Vec<[[u8; 2]; 2]>> = LazyLock::new(|| {
        let pair = |changed: String| changed.as_bytes().try_into().unwrap_or([0; 2]);
        let cases = |letter: char| match letter {
            // Its lower case depends on its place in the word.
            'Σ' => [[0; 2], pair(letter.into())],
            _ => [letter.to_lowercase().collect(), letter.to_uppercase().collect()].map(pair),
        };
        ('\0'..'\u{800}').map(cases).collect()
    });
    let pairs = &**PAIRS;
    loop {
        text = match text {
            [] => return Some(()),
            [..0x80, rest @ ..] => rest,
            [first @ 0xc2..0xe0, second @ 0x80..0xc0, rest @ ..] => {
                let code = usize::from(*first & 0x1f) << 6 | usize::from(*second & 0x3f);
                [*first, *second] =
                    Some(pairs[code][usize::from(UPPER)]).filter(|new| new[0] != 0)?;
                rest
            }
            // U+3000 to U+9FFF and U+B000 to U+D7FF, which have no case.
            [0xe3..=0xe9 | 0xeb | 0xec, 0x80..0xc0, 0x80..0xc0, rest @ ..]
            | [0xed, 0x80..0xa0, 0x80..0xc0, rest @ ..] => rest,
            _ => return None,
        };
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn swapping_bytes_agrees_with_the_standard_library() {
        for letter in '\0'..='\u{ffff}' {
            let text = format!("a{letter}");
            let (mut upper, mut lower) =
                (text.to_ascii_uppercase().into_bytes(), text.to_ascii_lowercase().into_bytes());
            if change_in_place::<true>(&mut upper).is_some() {
                assert_eq!(upper, text.to_uppercase().as_bytes());
            }
            if change_in_place::<false>(&mut lower).is_some() {
                assert_eq!(lower, text.to_lowercase().as_bytes());
            }
        }
    }
}
