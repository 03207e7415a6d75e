//! Finding one string in another.

use std::borrow::Cow;

use firesteel_types::DataType::{Binary, Boolean, Double, Integer, String};
use firesteel_types::{Condition, ErrorClass, Result, Value};
use firesteel_vector::Flat;
use memchr::memmem;

use super::characters::Unit;
use super::like::Pattern;
use super::occurrences::Occurrences;
use super::similarity::Positions;
use crate::adapters::{Call, Optional, nulls_of};
use crate::conditions::invalid_parameter;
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
        doc: "Where the second string occurs in the first, counted from 1, or else 0.",
        example: ("instr('firesteel', 'e', -1, 2)", "7"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, if arguments.len() == 3 { &["1"; 4] } else { &[] })
        }),
        ..Function::scalar(|site| {
            let signature = site.signature_from(2, &[String, String, Integer, Integer], Integer)?;
            if site.arguments.len() == 2 {
                return signature.kernel(first_occurrence);
            }
            signature.fallible_kernel(true, |call| {
                call.map(|(text, part, start, Optional(nth))| {
                    occurrence(text, part, start, nth.unwrap_or(1))
                })
            })
        })
    },
    Function {
        names: &["jaro_winkler_similarity"],
        python: &["jaro_winkler_similarity(left: ColumnOrName, right: ColumnOrName)"],
        doc: "How alike two strings are, from 0 to 1, with a bonus for a common start.",
        example: ("jaro_winkler_similarity('ab', 'ac')", "0.7"),
        ..Function::scalar(|site| {
            let signature = site.signature(&[String, String], Double)?;
            signature.always_nullable().kernel(|call| {
                let mut positions = Positions::default();
                call.map(|(left, right): (Cow<str>, Cow<str>)| {
                    positions.jaro_winkler(&left, &right)
                })
            })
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
                let mut positions = Positions::default();
                call.map(|(left, right, Optional(threshold)): (&[u8], &[u8], Optional<i32>)| {
                    if left.len() * right.len() > 1 << 14 {
                        firesteel_types::check_cancelled()?;
                    }
                    let distance = positions.edit_distance(left, right) as i32;
                    Result::Ok(if distance > threshold.unwrap_or(i32::MAX) { -1 } else { distance })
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
    let nullable = site.any_nullable() || text == Binary;
    let signature = site.signature(&[text.clone(), text], Boolean)?.with_nullable(nullable);
    match site.arguments[1].constant.as_ref().and_then(Value::as_bytes) {
        Some(part) => {
            let pattern = Pattern::of_pieces(&pattern(part));
            signature.kernel(move |call| call.result(pattern.rows(call.flat(0).strings()?)))
        }
        None => signature.kernel(move |call| call.map(|(text, part)| holds(text, part))),
    }
}

fn first_occurrence(call: Call) -> Result<Flat> {
    let found = Occurrences::of(call, 0, 1)?;
    call.map(|(text, part, row): (&[u8], &[u8], usize)| match found.in_row(row) {
        [] => i32::from(part.is_empty()),
        &[start, ..] => Unit::Character.count(&text[..start as usize]) as i32 + 1,
    })
}

/// The `nth` match from `start` on, or backwards if that counts from the end. Matches may overlap.
fn occurrence(text: &[u8], part: &[u8], start: i32, nth: i32) -> Result<i32> {
    if nth < 1 {
        let name = "INVALID_PARAMETER_VALUE.OCCURRENCE";
        let condition = Condition::new(ErrorClass::Runtime, name, "22023");
        let error = invalid_parameter(condition, "instr", "occurrence", "it must be positive");
        return Err(error.with("actual", nth));
    } else if part.is_empty() || start == 0 {
        return Ok(part.is_empty().into());
    }
    let (unit, skipped) = (Unit::Character, nth as usize - 1);
    let found = if start > 0 {
        let find = |from: usize| Some(from + memmem::find(&text[from..], part)?);
        let first = find(unit.offset(text, start as usize - 1));
        std::iter::successors(first, |at| find(at + 1)).nth(skipped)
    } else {
        let find =
            |latest: usize| memmem::rfind(&text[..text.len().min(latest + part.len())], part);
        let latest = unit.count(text).checked_sub(start.unsigned_abs() as usize);
        let first = latest.and_then(|latest| find(unit.offset(text, latest)));
        std::iter::successors(first, |at| find(at.checked_sub(1)?)).nth(skipped)
    };
    Ok(found.map_or(0, |at| unit.count(&text[..at]) as i32 + 1))
}

fn locate(part: &[u8], text: &[u8], start: i32) -> i32 {
    if start < 1 || part.is_empty() {
        return (start >= 1).into();
    }
    let skipped = Unit::Character.offset(text, start as usize - 1);
    let found = memmem::find(&text[skipped..], part);
    found.map_or(0, |at| Unit::Character.count(&text[..skipped + at]) as i32 + 1)
}
