//! Making new strings: joining, padding, repeating and replacing.

use firesteel_types::DataType::{self, Binary, Integer, String};
use firesteel_types::Result;
use firesteel_vector::{Flat, Strings, Values};
use memchr::memmem;

use super::characters::{Unit, characters, check_length};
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
                call.write(|(List(span), delimiter, Optional(replacement)), out| {
                    let part = |item| {
                        if items.is_null(item) { replacement } else { Some(strings.get(item)) }
                    };
                    join(span.filter_map(part), delimiter, out);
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
            site.signature(&[String, String, String], String)?.kernel(|call| {
                call.write(|(text, from, to): (&[u8], &[u8], &[u8]), out| {
                    for character in characters(text) {
                        let position = characters(from).position(|listed| listed == character);
                        let swapped = position.map(|at| characters(to).nth(at).unwrap_or_default());
                        out.extend_from_slice(swapped.unwrap_or(character));
                    }
                })
            })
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
        call.write(|row: usize, out| {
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
        call.leading(1).write(|row: usize, out| {
            let sources = sources.iter().zip(&call.arguments[1..]);
            let pieces = sources.flat_map(|(pieces, argument)| pieces.at(argument.entry_of(row)));
            join(pieces, separators.get(call.arguments[0].entry_of(row)), out);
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

fn join<'a>(parts: impl Iterator<Item = &'a [u8]>, separator: &[u8], out: &mut Vec<u8>) {
    for (position, part) in parts.enumerate() {
        if position > 0 {
            out.extend_from_slice(separator);
        }
        out.extend_from_slice(part);
    }
}

fn repeat(text: &[u8], times: i32, out: &mut Vec<u8>) -> Result<()> {
    let length = text.len() * times.max(0) as usize;
    check_length(length)?;
    out.extend(text.iter().cycle().take(length));
    Ok(())
}

fn pad(site: &CallSite, at_start: bool) -> Result<BoundScalar> {
    let padded_with_text = site.arguments.get(2).is_some_and(|pad| pad.data_type != Binary);
    let text = if padded_with_text { String } else { text_type(site) };
    let (unit, blank) = (Unit::of(&text), if text == Binary { b"\0" } else { b" " });
    site.signature_from(2, &[text.clone(), Integer, text.clone()], text)?.kernel(move |call| {
        call.write(|(text, length, Optional(pad)): (&[u8], i32, Optional<&[u8]>), out| {
            let (length, pad) = (length.max(0) as usize, pad.unwrap_or(blank));
            let text = &text[..unit.offset(text, length)];
            let (missing, width) =
                (length.saturating_sub(unit.count(text)), unit.count(pad).max(1));
            out.extend_from_slice(if at_start { &[] } else { text });
            repeat(pad, (missing / width) as i32, out)?;
            out.extend_from_slice(&pad[..unit.offset(pad, missing % width)]);
            out.extend_from_slice(if at_start { text } else { &[] });
            check_length(out.len())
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
            call.write(|text: &[u8], out| out.extend(characters(text).rev().flatten()))
        }),
    }
}

fn replace(call: Call) -> Result<Flat> {
    let mut finder = memmem::Finder::new(b"");
    call.write(|(text, search, Optional(replacement)): (&[u8], &[u8], Optional<&[u8]>), out| {
        if finder.needle() != search {
            finder = memmem::Finder::new(search);
        }
        let mut copied = 0;
        for found in finder.find_iter(text).take_while(|_| !search.is_empty()) {
            out.extend_from_slice(&text[copied..found]);
            out.extend_from_slice(replacement.unwrap_or_default());
            check_length(out.len())?;
            copied = found + search.len();
        }
        out.extend_from_slice(&text[copied..]);
        Ok(())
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
