//! Finding one string in another.

use firesteel_types::DataType::{Binary, Boolean, Integer, String};
use firesteel_types::{Error, Result, Value};
use firesteel_vector::Flat;
use memchr::memmem;

use super::characters::{Unit, characters};
use super::like::Pattern;
use crate::adapters::{Optional, nulls_of};
use crate::{BoundScalar, CallSite, Function, Notation};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["contains"],
        python: &["contains(left: ColumnOrName, right: ColumnOrName)"],
        doc: "Whether the second string occurs in the first.",
        example: ("contains('firesteel', 'rest')", "true"),
        ..Function::scalar(|site| {
            test(
                site,
                |part| [b"", part, b""].into(),
                |text, part| memmem::find(text, part).is_some(),
            )
        })
    },
    Function {
        names: &["startswith"],
        python: &["startswith(str: ColumnOrName, prefix: ColumnOrName)"],
        doc: "Whether the first string starts with the second.",
        example: ("startswith('firesteel', 'fire')", "true"),
        ..Function::scalar(|site| test(site, |part| [part, b""].into(), <[u8]>::starts_with))
    },
    Function {
        names: &["endswith"],
        python: &["endswith(str: ColumnOrName, suffix: ColumnOrName)"],
        doc: "Whether the first string ends with the second.",
        example: ("endswith('firesteel', 'fire')", "false"),
        ..Function::scalar(|site| test(site, |part| [b"", part].into(), <[u8]>::ends_with))
    },
    Function {
        names: &["instr"],
        python: &["instr(str: ColumnOrName, substr: Column | str, \
                   start: Column | int | None = None, occurrence: Column | int | None = None)"],
        doc: "Where the second string first occurs in the first, counted from 1, or else 0.",
        example: ("instr('firesteel', 'e')", "4"),
        ..Function::scalar(|site| {
            if (3..=4).contains(&site.arguments.len()) {
                return Err(Error::not_implemented("`instr` with a start or an occurrence"));
            }
            site.signature(&[String, String], Integer)?
                .kernel(|call| call.map(|(text, part)| locate(part, text, 1)))
        })
    },
    Function {
        names: &["locate", "position"],
        python: &[
            "locate(substr: str, str: ColumnOrName, pos: int = 1)",
            "position(substr: ColumnOrName, str: ColumnOrName, start: ColumnOrName | None = None)",
        ],
        doc: "Where the first string next occurs in the second, counted from 1, or else 0.",
        example: ("locate('e', 'firesteel', 5)", "7"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, &["", "", "1"])
        }),
        strict: false,
        ..Function::scalar(|site| {
            let signature = site.signature_from(2, &[String, String, Integer], Integer)?;
            let nullable = site.arguments[..2].iter().any(|argument| argument.nullable);
            signature.with_nullable(nullable).kernel(|call| {
                let found = call
                    .map(|(part, text, Optional(start))| locate(part, text, start.unwrap_or(1)))?;
                // A null start gives 0, which is what lies under the nulls.
                let no_start = call.arguments.get(2).and_then(nulls_of);
                let nulls = call.leading(2).nulls().map(|nulls| match &no_start {
                    Some(start) => (nulls.inner() | &!start.inner()).into(),
                    None => nulls,
                });
                Ok(Flat::new(found.into_parts().0, nulls))
            })
        })
    },
    Function {
        names: &["find_in_set"],
        python: &["find_in_set(str: ColumnOrName, str_array: ColumnOrName)"],
        doc: "Which item of a comma-separated list a string is, counted from 1, or else 0.",
        example: ("find_in_set('b', 'a,b,c')", "2"),
        ..Function::scalar(|site| {
            site.signature(&[String, String], Integer)?.kernel(|call| {
                call.map(|(wanted, list): (&[u8], &[u8])| {
                    let found = list.split(|&byte| byte == b',').position(|item| item == wanted);
                    found.map_or(0, |position| position as i32 + 1)
                })
            })
        })
    },
    Function {
        names: &["levenshtein"],
        python: &[
            "levenshtein(left: ColumnOrName, right: ColumnOrName, threshold: int | None = None)",
        ],
        doc: "How many edits turn one string into another, or -1 if more than a threshold.",
        example: ("levenshtein('kitten', 'sitting')", "3"),
        ..Function::scalar(|site| {
            site.signature_from(2, &[String, String, Integer], Integer)?.kernel(|call| {
                call.map(|(left, right, Optional(threshold)): (_, _, Optional<i32>)| {
                    let [left, right] = [left, right].map(|text| Vec::from_iter(characters(text)));
                    let distance = strsim::generic_levenshtein(&left, &right) as i32;
                    if distance > threshold.unwrap_or(i32::MAX) { -1 } else { distance }
                })
            })
        })
    },
];

/// A constant second argument makes a `LIKE` pattern, of the pieces that `pattern` gives.
fn test(
    site: &CallSite,
    pattern: fn(&[u8]) -> Vec<&[u8]>,
    holds: fn(&[u8], &[u8]) -> bool,
) -> Result<BoundScalar> {
    let text = if site.data_types() == [Binary, Binary] { Binary } else { String };
    let signature = site.signature(&[text.clone(), text], Boolean)?;
    match site.arguments[1].constant.as_ref().and_then(Value::as_bytes) {
        Some(part) => {
            let pattern = Pattern::of_pieces(&pattern(part));
            signature.kernel(move |call| call.result(pattern.rows(call.flat(0).strings()?)))
        }
        None => signature.kernel(move |call| call.map(|(text, part)| holds(text, part))),
    }
}

fn locate(part: &[u8], text: &[u8], start: i32) -> i32 {
    if start < 1 || part.is_empty() {
        return (start >= 1).into();
    }
    let skipped = Unit::Character.offset(text, start as usize - 1);
    let found = memmem::find(&text[skipped..], part);
    found.map_or(0, |at| Unit::Character.count(&text[..skipped + at]) as i32 + 1)
}
