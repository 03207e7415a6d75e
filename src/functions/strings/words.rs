//! Picking, checking, quoting, masking and sounding out words.

use std::borrow::Cow;

use firesteel_types::DataType::{Binary, Boolean, Integer, String};
use firesteel_types::Result;

use crate::conditions::{INVALID_ARRAY_INDEX, mismatch};
use crate::{BoundScalar, CallSite, Function, Notation};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["elt"],
        python: &["elt(*inputs: ColumnOrName)"],
        doc: "The argument that the first one counts to, from 1.",
        example: ("elt(2, 'a', 'b')", "b"),
        strict: false,
        ..Function::scalar(elt)
    },
    Function {
        names: &["luhn_check"],
        doc: "Whether a string is digits that end in their Luhn check digit.",
        example: ("luhn_check('79927398713')", "true"),
        ..Function::scalar(|site| {
            site.signature(&[String], Boolean)?.always_nullable().kernel(|call| {
                call.map(|digits: &[u8]| {
                    let weighted = digits.iter().rev().zip([1, 2].into_iter().cycle());
                    let terms = weighted.map(|(&digit, weight)| {
                        char::from(digit)
                            .to_digit(10)
                            .map(|digit| u64::from(digit * weight % 10 + digit * weight / 10))
                    });
                    !digits.is_empty()
                        && terms.sum::<Option<u64>>().is_some_and(|sum| sum % 10 == 0)
                })
            })
        })
    },
    Function {
        names: &["mask"],
        doc: "A string with its capitals, small letters, digits and other characters replaced.",
        example: ("mask('Ab-1')", "Xx-n"),
        notation: Notation::Custom(|name, given| {
            Notation::call(name, given, &["", "X", "x", "n", "NULL"])
        }),
        strict: false,
        ..Function::scalar(mask)
    },
    Function {
        names: &["quote"],
        python: &["quote(col: ColumnOrName)"],
        doc: "A string in single quotes, with a backslash before each of its own.",
        example: ("quote('a')", "'a'"),
        ..Function::scalar(|site| {
            site.signature(&[String], String)?.always_nullable().kernel(|call| {
                call.map(|text: Cow<str>| format!("'{}'", text.replace('\'', "\\'")))
            })
        })
    },
    Function {
        names: &["soundex"],
        python: &["soundex(col: ColumnOrName)"],
        doc: "The Soundex code of a name, or the string itself if it starts with no letter.",
        example: ("soundex('Robert')", "R163"),
        ..Function::scalar(|site| {
            site.exact_signature(1, &[String], String)?.kernel(|call| call.write(soundex))
        })
    },
];

fn elt(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..)?;
    let (ansi, choices) = (site.semantics.ansi, site.arguments.len() - 1);
    let text =
        if site.data_types()[1..].iter().all(|choice| *choice == Binary) { Binary } else { String };
    let parameters = [vec![Integer], vec![text.clone(); choices]].concat();
    site.signature(&parameters, text)?.always_nullable().fallible_kernel(ansi, move |call| {
        call.leading(1).map(|(index, row): (i32, usize)| {
            if !(1..=choices).contains(&(index as usize)) {
                let error = || {
                    INVALID_ARRAY_INDEX.error(format!(
                        "The index {index} is out of bounds. `elt` has {choices} choices."
                    ))
                };
                return if ansi {
                    Err(error().with("indexValue", index).with("arraySize", choices))
                } else {
                    Ok(None)
                };
            }
            let (choice, entry) =
                (call.flat(index as usize), call.arguments[index as usize].entry_of(row));
            Ok(Some(choice.strings()?.get(entry)).filter(|_| !choice.is_null(entry)))
        })
    })
}

fn mask(site: &CallSite) -> Result<BoundScalar> {
    let signature = site.signature_from(1, &[const { String }; 5], String)?;
    for index in 0..site.arguments.len() {
        if !matches!(site.data_type(index), String | firesteel_types::DataType::Null) {
            return Err(site.unexpected_type(index, "STRING"));
        }
    }
    let mut masks = [Some('X'), Some('x'), Some('n'), None];
    for (index, name) in
        (1..site.arguments.len()).zip(["upperChar", "lowerChar", "digitChar", "otherChar"])
    {
        let given = site.constant(index, name)?.as_str();
        if given.is_some_and(|text| text.chars().count() != 1) {
            return Err(mismatch("DATATYPE_MISMATCH.INPUT_SIZE_NOT_ONE")
                .error(format!("`{name}` must be one character."))
                .with("exprName", name));
        }
        masks[index - 1] = given.and_then(|text| text.chars().next());
    }
    signature.always_nullable().kernel(move |call| {
        let masked = |own: char| {
            let class = [own.is_uppercase(), own.is_lowercase(), own.is_numeric()]
                .iter()
                .position(|&is| is);
            masks[class.unwrap_or(3)].unwrap_or(own)
        };
        call.leading(1)
            .map(|text: Cow<str>| std::string::String::from_iter(text.chars().map(masked)))
    })
}

fn soundex(name: &[u8], out: &mut Vec<u8>) {
    /// For each letter. Vowels are 0, and part two letters of one code, which H and W do not.
    const CODES: &[u8; 26] = b"0123012-02245501262301-202";
    let code = |letter: &u8| {
        *CODES.get(usize::from(letter.to_ascii_uppercase().wrapping_sub(b'A'))).unwrap_or(&b'0')
    };
    let Some(first) = name.first().filter(|first| first.is_ascii_alphabetic()) else {
        return out.extend_from_slice(name);
    };
    out.push(first.to_ascii_uppercase());
    let mut last = code(first);
    for next in name[1..].iter().map(code).filter(|&next| next != b'-') {
        out.extend((next != b'0' && next != last).then_some(next));
        last = next;
    }
    out.resize(4, b'0');
}
