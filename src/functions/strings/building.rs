//! Making new strings: joining, padding, repeating and replacing.

use firesteel_types::DataType::{self, Binary, Integer, String};
use firesteel_types::Result;
use firesteel_vector::{Flat, Strings, Values};

use super::characters::{Unit, characters, check_length};
use super::occurrences::Occurrences;
use super::slicing::substring;
use super::text_type;
use crate::adapters::{Call, List, Optional};
use crate::{BoundScalar, CallSite, Function, Notation, nested};

const PADDED: Notation = Notation::Custom(|name, arguments| {
    let binary = arguments.first().is_some_and(|text| text.starts_with("X'"));
    Notation::call(name, arguments, &["", "", if binary { "X'00'" } else { " " }])
});

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["concat"],
        python: &["concat(*cols: ColumnOrName)"],
        doc: "Strings, binaries or arrays joined end to end.",
        example: ("concat('fire', 'steel')", "firesteel"),
        ..Function::scalar(concat)
    },
    Function {
        names: &["concat_ws"],
        python: &["concat_ws(sep: str, *cols: ColumnOrName)"],
        doc: "Strings and arrays of strings joined by a separator, leaving out nulls.",
        example: ("concat_ws('-', 'a', NULL, array('b', 'c'))", "a-b-c"),
        strict: false,
        ..Function::scalar(concat_with_separator)
    },
    Function {
        names: &["array_join"],
        python: &[
            "array_join(col: ColumnOrName, delimiter: str, null_replacement: str | None = None)",
        ],
        doc: "An array's elements joined by a delimiter. Nulls are left out or replaced.",
        example: ("array_join(array('a', NULL), ',', '?')", "a,?"),
        ..Function::scalar(|site| {
            let parameters = [DataType::array(String, true), String, String];
            site.signature_from(2, &parameters, String)?.kernel(|call| {
                let items = List::parts(call.flat(0))?.1;
                let strings = items.strings()?;
                call.append(|(List(span), delimiter, Optional(replacement)), out| {
                    let part = |item| {
                        if items.is_null(item) { replacement } else { Some(strings.get(item)) }
                    };
                    join(span.filter_map(part), delimiter, out)
                })
            })
        })
    },
    Function {
        names: &["lpad"],
        python: &["lpad(col: ColumnOrName, len: Column | int, pad: Column | str)"],
        doc: "A string padded at its start to a length, or cut to it.",
        example: ("lpad('7', 3, '0')", "007"),
        notation: PADDED,
        ..Function::scalar(|site| pad(site, true))
    },
    Function {
        names: &["rpad"],
        python: &["rpad(col: ColumnOrName, len: Column | int, pad: Column | str)"],
        doc: "A string padded at its end to a length, or cut to it.",
        example: ("rpad('a', 4, 'xy')", "axyx"),
        notation: PADDED,
        ..Function::scalar(|site| pad(site, false))
    },
    Function {
        names: &["repeat"],
        python: &["repeat(col: ColumnOrName, n: ColumnOrName | int)"],
        doc: "A string several times over.",
        example: ("repeat('ab', 2)", "abab"),
        ..Function::scalar(|site| {
            site.signature(&[String, Integer], String)?.fallible_kernel(true, |call| {
                call.write(|(text, times), out| repeat(text, times, out))
            })
        })
    },
    Function {
        names: &["space"],
        doc: "A string of spaces.",
        example: ("concat('a', space(2), 'b')", "a  b"),
        ..Function::scalar(|site| {
            site.signature(&[Integer], String)?
                .kernel(|call| call.write(|times, out| repeat(b" ", times, out)))
        })
    },
    Function {
        names: &["reverse"],
        python: &["reverse(col: ColumnOrName)"],
        doc: "A string or an array, back to front.",
        example: ("reverse('stressed')", "desserts"),
        ..Function::scalar(reverse)
    },
    Function {
        names: &["replace"],
        python: &[
            "replace(src: ColumnOrName, search: ColumnOrName, replace: ColumnOrName | None = None)",
        ],
        doc: "A string with each occurrence of another replaced or removed.",
        example: ("replace('a-b-c', '-', '+')", "a+b+c"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, &["", "", ""])
        }),
        ..Function::scalar(|site| {
            site.signature_from(2, &[String, String, String], String)?.kernel(replace)
        })
    },
    Function {
        names: &["translate"],
        python: &["translate(srcCol: ColumnOrName, matching: str, replace: str)"],
        doc: "A string with characters of one list swapped for those of another, or removed.",
        example: ("translate('abc', 'ab', 'x')", "xc"),
        ..Function::scalar(|site| {
            site.signature(&[String, String, String], String)?.kernel(translate)
        })
    },
    Function {
        names: &["overlay"],
        python: &["overlay(src: ColumnOrName, replace: ColumnOrName, pos: ColumnOrName | int, \
                   len: ColumnOrName | int = -1)"],
        doc: "A string with the characters at a position replaced.",
        example: ("overlay('abcd', 'X', 2, 2)", "aXd"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, &["", "", "", "-1"])
        }),
        ..Function::scalar(overlay)
    },
];

fn concat(site: &CallSite) -> Result<BoundScalar> {
    let types = site.data_types();
    if types.iter().any(DataType::is_nested) {
        site.array(types.iter().position(DataType::is_nested).unwrap_or(0))?;
        return nested::concatenate(site);
    }
    let binary = !types.is_empty() && types.iter().all(|data_type| *data_type == Binary);
    let text = if binary { Binary } else { String };
    site.casting_to(vec![text.clone(); types.len()], text).kernel(|call| {
        let parts = (0..call.arguments.len()).map(|index| call.flat(index).strings());
        let parts = parts.collect::<Result<Vec<_>>>()?;
        call.append(|row: usize, out| {
            for (strings, argument) in parts.iter().zip(call.arguments) {
                out.extend_from_slice(strings.get(argument.entry_of(row)));
            }
        })
    })
}

fn concat_with_separator(site: &CallSite) -> Result<BoundScalar> {
    site.arity(1..)?;
    let parameter = |index| match site.data_type(index) {
        DataType::Array { .. } if index > 0 => DataType::array(String, true),
        _ => String,
    };
    let parameters = Vec::from_iter((0..site.arguments.len()).map(parameter));
    site.signature(&parameters, String)?.with_nullable(site.arguments[0].nullable).kernel(|call| {
        let sources = (1..call.arguments.len()).map(|index| Pieces::of(call.flat(index)));
        let (sources, separators) = (sources.collect::<Result<Vec<_>>>()?, call.flat(0).strings()?);
        call.leading(1).append(|row: usize, out| {
            let sources = sources.iter().zip(&call.arguments[1..]);
            let pieces = sources.flat_map(|(pieces, argument)| pieces.at(argument.entry_of(row)));
            join(pieces, separators.get(call.arguments[0].entry_of(row)), out)
        })
    })
}

/// A vector of strings, or of arrays of strings.
struct Pieces<'a> {
    rows: &'a Flat,
    offsets: Option<&'a [i32]>,
    items: &'a Flat,
    strings: &'a Strings,
}

impl<'a> Pieces<'a> {
    fn of(rows: &'a Flat) -> Result<Self> {
        let (offsets, items) = match rows.values() {
            Values::List { offsets, items } => (Some(&offsets[..]), &**items),
            _ => (None, rows),
        };
        Ok(Self { rows, offsets, items, strings: items.strings()? })
    }

    /// A row's strings that are not null.
    fn at(&self, row: usize) -> impl Iterator<Item = &[u8]> {
        let span = match self.offsets {
            _ if self.rows.is_null(row) => 0..0,
            Some(offsets) => offsets[row] as usize..offsets[row + 1] as usize,
            None => row..row + 1,
        };
        span.filter(|&item| !self.items.is_null(item)).map(|item| self.strings.get(item))
    }
}

fn join<'a>(
    mut parts: impl Iterator<Item = &'a [u8]>,
    separator: &[u8],
    out: &mut Vec<u8>,
) -> Result<()> {
    let mut before = &[][..];
    parts.try_for_each(|part| {
        match std::mem::replace(&mut before, separator) {
            [] => {}
            &[byte] => out.push(byte),
            separator => out.extend_from_slice(separator),
        }
        out.extend_from_slice(part);
        crate::check_size(out.len())
    })
}

fn repeat(text: &[u8], times: i32, out: &mut Vec<u8>) -> Result<()> {
    let length = text.len() * times.max(0) as usize;
    check_length(length)?;
    match text {
        [] => {}
        &[byte] => out.resize(out.len() + length, byte),
        _ => (0..times).for_each(|_| out.extend_from_slice(text)),
    }
    Ok(())
}

fn pad(site: &CallSite, at_start: bool) -> Result<BoundScalar> {
    let padded_with_text = site.arguments.get(2).is_some_and(|pad| pad.data_type != Binary);
    let text = if padded_with_text { String } else { text_type(site) };
    let (unit, blank) = (Unit::of(&text), if text == Binary { b"\0" } else { b" " });
    site.signature_from(2, &[text.clone(), Integer, text.clone()], text)?.kernel(move |call| {
        call.append(|(text, length, Optional(pad)): (&[u8], i32, Optional<&[u8]>), out| {
            let (length, pad) = (length.max(0) as usize, pad.unwrap_or(blank));
            let text = &text[..unit.offset(text, length)];
            let (missing, width) =
                (length.saturating_sub(unit.count(text)), unit.count(pad).max(1));
            if !at_start {
                out.extend_from_slice(text);
            }
            repeat(pad, (missing / width) as i32, out)?;
            if width > 1 {
                out.extend_from_slice(&pad[..unit.offset(pad, missing % width)]);
            }
            if at_start {
                out.extend_from_slice(text);
            }
            Ok::<_, firesteel_types::Error>(())
        })
    })
}

fn reverse(site: &CallSite) -> Result<BoundScalar> {
    site.arity(1..=1)?;
    match site.data_type(0) {
        DataType::Array { .. } => nested::reverse(site),
        Binary => site
            .signature(&[Binary], Binary)?
            .kernel(|call| call.write(|bytes: &[u8], out| out.extend(bytes.iter().rev()))),
        _ => site.signature(&[String], String)?.kernel(|call| {
            call.append(|text: &[u8], out| match text.is_ascii() {
                true => out.extend(text.iter().rev()),
                false => {
                    characters(text).rev().for_each(|character| out.extend_from_slice(character))
                }
            })
        }),
    }
}

fn replace(call: Call) -> Result<Flat> {
    let found = Occurrences::of(call, 0, 1)?;
    call.append(
        |(text, search, Optional(new), row): (&[u8], &[u8], Optional<&[u8]>, usize), out| {
            let (starts, new, mut copied) = (found.in_row(row), new.unwrap_or_default(), 0);
            check_length(text.len() + starts.len() * new.len() - starts.len() * search.len())?;
            for &start in starts {
                out.extend_from_slice(&text[copied..start as usize]);
                out.extend_from_slice(new);
                copied = start as usize + search.len();
            }
            out.extend_from_slice(&text[copied..]);
            Ok(())
        },
    )
}

fn translate(call: Call) -> Result<Flat> {
    const REMOVED: u16 = 256;
    let ascii = |index| {
        call.constant(index)?.strings().ok().map(|own| own.get(0)).filter(|own| own.is_ascii())
    };
    if let (Some(from), Some(to)) = (ascii(1), ascii(2)) {
        let mut table: [u16; 256] = std::array::from_fn(|byte| byte as u16);
        for (at, &byte) in from.iter().enumerate().rev() {
            table[usize::from(byte)] = to.get(at).map_or(REMOVED, |&new| new.into());
        }
        return call.append(|text: &[u8], out| {
            let swapped = text.iter().map(|&byte| table[usize::from(byte)]);
            match to.len() < from.len() {
                true => out.extend(swapped.filter_map(|new| u8::try_from(new).ok())),
                false => out.extend(swapped.map(|new| new as u8)),
            }
        });
    }
    call.append(|(text, from, to): (&[u8], &[u8], &[u8]), out| {
        for character in characters(text) {
            let position = characters(from).position(|listed| listed == character);
            let swapped = position.map(|at| characters(to).nth(at).unwrap_or_default());
            out.extend_from_slice(swapped.unwrap_or(character));
        }
    })
}

fn overlay(site: &CallSite) -> Result<BoundScalar> {
    let (text, unit) = (text_type(site), Unit::of(&text_type(site)));
    let parameters = [text.clone(), text.clone(), Integer, Integer];
    site.signature_from(3, &parameters, text)?.kernel(move |call| {
        call.write(|(text, patch, position, Optional(length)): (&[u8], &[u8], i32, _), out| {
            let length = length.filter(|&length: &i32| length >= 0);
            let resume = position.wrapping_add(length.unwrap_or(unit.count(patch) as i32));
            out.extend_from_slice(&text[substring(text, 1, position.wrapping_sub(1), unit)]);
            out.extend_from_slice(patch);
            out.extend_from_slice(&text[substring(text, resume, i32::MAX, unit)]);
        })
    })
}
