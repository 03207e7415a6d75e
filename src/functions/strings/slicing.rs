//! Measuring strings, and taking parts of them without a copy.

use std::ops::Range;

use firesteel_types::DataType::{Integer, String};
use firesteel_types::Result;
use firesteel_vector::Flat;

use super::characters::{Unit, characters};
use super::occurrences::Occurrences;
use super::text_type;
use crate::adapters::{Call, Optional};
use crate::conditions::index_of_zero;
use crate::{BoundScalar, CallSite, Function, Notation, Template};

const TRIM: Notation = Notation::Custom(|name, arguments| match (name, arguments) {
    ("ltrim", [set, text]) => format!("TRIM(LEADING {set} FROM {text})"),
    ("rtrim", [set, text]) => format!("TRIM(TRAILING {set} FROM {text})"),
    (_, [set, text]) => format!("TRIM(BOTH {set} FROM {text})"),
    _ => Notation::call(name, arguments, &[]),
});

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["length", "len", "char_length", "character_length"],
        python: &[
            "length(col: ColumnOrName)",
            "char_length(str: ColumnOrName)",
            "character_length(str: ColumnOrName)",
        ],
        doc: "How many characters a string has, or how many bytes a binary has.",
        example: ("length('été')", "3"),
        ..Function::scalar(|site| length(site, Unit::of(&text_type(site)), 1))
    },
    Function {
        names: &["octet_length"],
        python: &["octet_length(col: ColumnOrName)"],
        doc: "How many bytes a string or a binary has.",
        example: ("octet_length('été')", "5"),
        ..Function::scalar(|site| length(site, Unit::Byte, 1))
    },
    Function {
        names: &["bit_length"],
        python: &["bit_length(col: ColumnOrName)"],
        doc: "How many bits a string or a binary has.",
        example: ("bit_length('ab')", "16"),
        ..Function::scalar(|site| length(site, Unit::Byte, 8))
    },
    Function {
        names: &["substring", "substr"],
        python: &[
            "substring(str: ColumnOrName, pos: ColumnOrName | int, len: ColumnOrName | int)",
            "substr(str: ColumnOrName, pos: ColumnOrName, len: ColumnOrName | None = None)",
        ],
        doc: "Some characters of a string, from a position counted from 1 or back from -1.",
        example: ("substring('firesteel', 5, 3)", "ste"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, &["", "", "2147483647"])
        }),
        ..Function::scalar(|site| {
            let (text, unit) = (text_type(site), Unit::of(&text_type(site)));
            site.signature_from(2, &[text.clone(), Integer, Integer], text)?.kernel(move |call| {
                call.narrow(0, |(text, position, Optional(length))| {
                    substring(text, position, length.unwrap_or(i32::MAX), unit)
                })
            })
        })
    },
    Function {
        names: &["left"],
        python: &["left(str: ColumnOrName, len: ColumnOrName)"],
        doc: "The first characters of a string.",
        example: ("left('firesteel', 4)", "fire"),
        ..Function::scalar(|site| {
            let (text, unit) = (text_type(site), Unit::of(&text_type(site)));
            site.signature(&[text.clone(), Integer], text)?.kernel(move |call| {
                call.narrow(0, |(text, length)| substring(text, 1, length, unit))
            })
        })
    },
    Function {
        names: &["right"],
        python: &["right(str: ColumnOrName, len: ColumnOrName)"],
        doc: "The last characters of a string.",
        example: ("right('firesteel', 5)", "steel"),
        ..Function::scalar(|site| {
            site.signature(&[String, Integer], String)?.always_nullable().kernel(|call| {
                call.narrow(0, |(text, length): (_, i32)| {
                    substring(text, -length.max(0), length, Unit::Character)
                })
            })
        })
    },
    Function {
        names: &["trim"],
        python: &["trim(col: ColumnOrName, trim: ColumnOrName | None = None) => trim, col"],
        doc: "A string without spaces, or other given characters, at either end.",
        example: ("trim('  a b ')", "a b"),
        notation: TRIM,
        ..Function::scalar(|site| trim(site, true, true))
    },
    Function {
        names: &["ltrim"],
        python: &["ltrim(col: ColumnOrName, trim: ColumnOrName | None = None) => trim, col"],
        doc: "A string without spaces, or other given characters, at its start.",
        example: ("ltrim('0', '0070')", "70"),
        notation: TRIM,
        ..Function::scalar(|site| trim(site, true, false))
    },
    Function {
        names: &["rtrim"],
        python: &["rtrim(col: ColumnOrName, trim: ColumnOrName | None = None) => trim, col"],
        doc: "A string without spaces, or other given characters, at its end.",
        example: ("rtrim('0', '0070')", "007"),
        notation: TRIM,
        ..Function::scalar(|site| trim(site, false, true))
    },
    Function {
        names: &["btrim"],
        python: &["btrim(str: ColumnOrName, trim: ColumnOrName | None = None)"],
        doc: "As `trim`, with the string before the characters.",
        example: ("btrim('0070', '0')", "7"),
        ..Function::rewrite(|site| {
            site.arity(1..=2).map(|()| Template::call_on("trim", (0..site.arguments.len()).rev()))
        })
    },
    Function {
        names: &["substring_index"],
        python: &["substring_index(str: ColumnOrName, delim: str, count: int)"],
        doc: "A string up to a delimiter's nth occurrence, or after it when counting from the end.",
        example: ("substring_index('a.b.c', '.', -2)", "b.c"),
        ..Function::scalar(|site| {
            site.signature(&[String, String, Integer], String)?.kernel(|call| {
                call.narrow(0, |(text, delimiter, count)| substring_index(text, delimiter, count))
            })
        })
    },
    Function {
        names: &["split_part"],
        python: &["split_part(src: ColumnOrName, delimiter: ColumnOrName, partNum: ColumnOrName)"],
        doc: "One of the parts between delimiters, counted from 1 or back from -1.",
        example: ("split_part('a,b,c', ',', 2)", "b"),
        ..Function::scalar(|site| {
            let signature = site.signature(&[String, String, Integer], String)?.always_nullable();
            signature.fallible_kernel(true, split_part)
        })
    },
];

fn length(site: &CallSite, unit: Unit, factor: i32) -> Result<BoundScalar> {
    site.signature(&[text_type(site)], Integer)?
        .kernel(move |call| call.map(|text: &[u8]| (unit.count(text) as i32).wrapping_mul(factor)))
}

/// Position 0 counts as 1. A position before the start uses up some of the length.
#[inline(always)]
pub(super) fn substring(text: &[u8], position: i32, length: i32, unit: Unit) -> Range<usize> {
    let start = match i64::from(position) {
        position @ 0.. => (position - 1).max(0),
        position => unit.count(text) as i64 + position,
    };
    let count = (start.min(0) + i64::from(length)).max(0) as usize;
    let start = unit.offset(text, start.max(0) as usize);
    start..start + unit.offset(&text[start..], count)
}

fn trim(site: &CallSite, start: bool, end: bool) -> Result<BoundScalar> {
    let signature = site.signature_from(1, &[String, String], String)?;
    let kept = move |text: &[u8], set: &[u8]| {
        let unwanted = |character: &&[u8]| characters(set).any(|member| member == *character);
        let leading = characters(text).take_while(|character| start && unwanted(character));
        let first: usize = leading.map(<[u8]>::len).sum();
        let trailing = characters(&text[first..]).rev();
        let trailing = trailing.take_while(|character| end && unwanted(character));
        first..text.len() - trailing.map(<[u8]>::len).sum::<usize>()
    };
    signature.kernel(move |call| match call.arguments.len() {
        1 => call.narrow(0, |text: &[u8]| {
            let first = text.iter().take_while(|&&byte| start && byte == b' ').count();
            first
                ..text.len()
                    - text[first..].iter().rev().take_while(|&&byte| end && byte == b' ').count()
        }),
        _ => call.narrow(1, |(set, text)| kept(text, set)),
    })
}

/// Occurrences of the delimiter may overlap.
fn substring_index(text: &[u8], delimiter: &[u8], count: i32) -> Range<usize> {
    if delimiter.is_empty() || count == 0 {
        return 0..0;
    }
    let windows = text.windows(delimiter.len()).enumerate();
    let mut found = windows.filter(|(_, window)| window[0] == delimiter[0] && *window == delimiter);
    let skipped = count.unsigned_abs() as usize - 1;
    if count > 0 {
        0..found.nth(skipped).map_or(text.len(), |(at, _)| at)
    } else {
        found.nth_back(skipped).map_or(0, |(at, _)| at + delimiter.len())..text.len()
    }
}

fn split_part(call: Call) -> Result<Flat> {
    let (found, mut has_zero) = (Occurrences::of(call, 0, 1)?, false);
    let parts = call.narrow(0, |(text, delimiter, number, row): (&[u8], &[u8], i32, usize)| {
        let (gaps, distance) = (found.in_row(row), number.unsigned_abs() as usize);
        has_zero |= number == 0;
        if !(1..=gaps.len() + 1).contains(&distance) {
            return 0..0;
        }
        let part = if number > 0 { distance - 1 } else { gaps.len() + 1 - distance };
        let start = part.checked_sub(1).map_or(0, |gap| gaps[gap] as usize + delimiter.len());
        start..gaps.get(part).map_or(text.len(), |&end| end as usize)
    });
    if has_zero { Err(index_of_zero()) } else { parts }
}
