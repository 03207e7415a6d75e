//! Functions that take a regular expression.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use firesteel_types::DataType::{self, Boolean, Integer};
use firesteel_types::ErrorClass::Runtime;
use firesteel_types::{Condition, Error, Result};
use firesteel_vector::{Flat, Strings};

use super::characters::{Unit, characters, check_length};
use super::java_regex::{Found, JavaRegex};
use super::occurrences::Occurrences;
use crate::adapters::{Call, Optional, Row};
use crate::conditions::{invalid_parameter, mismatch};
use crate::nested::lists;
use crate::{BoundScalar, CallSite, Function, Notation, Signature};

const REGEX_GROUP_INDEX: Condition =
    Condition::new(Runtime, "INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX", "22023");
const INVALID_REGEXP_REPLACE: Condition =
    Condition::new(Runtime, "INVALID_REGEXP_REPLACE", "22023");

/// The bytes that do not stand for themselves in a pattern.
const SPECIAL: &[u8] = br".$|()[{^?*+\";

const TEXT: DataType = DataType::String;
const FIRST_GROUP: Notation =
    Notation::Custom(|name, arguments| Notation::call(name, arguments, &["", "", "1"]));

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["rlike", "regexp", "regexp_like"],
        python: &[
            "rlike(str: ColumnOrName, regexp: ColumnOrName)",
            "regexp(str: ColumnOrName, regexp: ColumnOrName)",
            "regexp_like(str: ColumnOrName, regexp: ColumnOrName)",
        ],
        doc: "Whether a regular expression matches anywhere in a string.",
        example: ("'room 12' RLIKE '[0-9]+$'", "true"),
        notation: Notation::CAPITALS,
        ..Function::scalar(|site| {
            bind(site.signature(&[TEXT, TEXT], Boolean)?, "rlike", |call, regexes| {
                call.map(|(text, pattern): (Cow<str>, _)| regexes.get(pattern)?.is_match(&text))
            })
        })
    },
    Function {
        names: &["regexp_count"],
        python: &["regexp_count(str: ColumnOrName, regexp: ColumnOrName)"],
        doc: "How many times a regular expression matches in a string.",
        example: ("regexp_count('a1b22', '[0-9]+')", "2"),
        ..Function::scalar(|site| {
            bind(site.signature(&[TEXT, TEXT], Integer)?, "regexp_count", |call, regexes| {
                call.map(|(text, pattern): (Cow<str>, _)| {
                    let mut matches = regexes.get(pattern)?.matches(&text);
                    matches.try_fold(0, |count: i32, found| found.map(|_| count + 1))
                })
            })
        })
    },
    Function {
        names: &["regexp_substr"],
        python: &["regexp_substr(str: ColumnOrName, regexp: ColumnOrName)"],
        doc: "The first match of a regular expression in a string, or null.",
        example: ("regexp_substr('a1b22', '[0-9]{2}')", "22"),
        ..Function::scalar(|site| {
            let signature = site.signature(&[TEXT, TEXT], TEXT)?.always_nullable();
            bind(signature, "regexp_substr", |call, regexes| {
                call.write(|(text, pattern): (Cow<str>, _), out| {
                    let found = regexes.get(pattern)?.matches(&text).next().transpose()?;
                    let found = found.filter(|found| !found.is_empty());
                    Ok(found.map(|found| out.extend(text[found].bytes())))
                })
            })
        })
    },
    Function {
        names: &["regexp_instr"],
        python: &[
            "regexp_instr(str: ColumnOrName, regexp: ColumnOrName, idx: Column | int | None = None)",
        ],
        doc: "Where a regular expression first matches in a string, counted from 1, or else 0.",
        example: ("regexp_instr('a1b22', '[0-9]{2}')", "4"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, &["", "", "0"])
        }),
        ..Function::scalar(|site| {
            let signature = site.signature_from(2, &[TEXT, TEXT, Integer], Integer)?;
            bind(signature, "regexp_instr", |call, regexes| {
                call.map(|(text, pattern): (Cow<str>, _)| {
                    let found = regexes.get(pattern)?.matches(&text).next().transpose()?;
                    Ok(found
                        .map_or(0, |found| text[..found.start].encode_utf16().count() as i32 + 1))
                })
            })
        })
    },
    Function {
        names: &["regexp_extract"],
        python: &["regexp_extract(str: ColumnOrName, pattern: str, idx: int)"],
        doc: "A group of a regular expression's first match, or an empty string.",
        example: ("regexp_extract('id=42', '([a-z]+)=([0-9]+)', 2)", "42"),
        notation: FIRST_GROUP,
        ..Function::scalar(|site| {
            let signature = site.signature_from(2, &[TEXT, TEXT, Integer], TEXT)?;
            bind(signature, "regexp_extract", |call, regexes| {
                call.append(|(text, pattern, Optional(index)): (Cow<str>, _, _), out| {
                    let regex = regexes.get(pattern)?;
                    if let Some(found) = regex.search(&text, true).next() {
                        let range = group(regex, &found?, index, "regexp_extract")?;
                        out.extend_from_slice(&text.as_bytes()[range]);
                    }
                    Ok(())
                })
            })
        })
    },
    Function {
        names: &["regexp_extract_all"],
        python: &["regexp_extract_all(str: ColumnOrName, regexp: ColumnOrName, \
                   idx: Column | int | None = None)"],
        doc: "A group of each match of a regular expression, as an array.",
        example: ("regexp_extract_all('a1b22', '([0-9]+)')", "[1, 22]"),
        notation: FIRST_GROUP,
        ..Function::scalar(|site| {
            let returns = DataType::array(TEXT, true);
            let signature = site.signature_from(2, &[TEXT, TEXT, Integer], returns)?;
            bind(signature, "regexp_extract_all", extract_all)
        })
    },
    Function {
        names: &["regexp_replace"],
        python: &["regexp_replace(string: ColumnOrName, pattern: Column | str, \
                   replacement: Column | str, position: Column | int | None = None)"],
        doc: "A string with each match of a regular expression replaced. `$1` is the first group.",
        example: ("regexp_replace('a1b22', '([0-9]+)', '<$1>')", "a<1>b<22>"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, &["", "", "", "1"])
        }),
        ..Function::scalar(|site| {
            let signature = site.signature_from(3, &[TEXT, TEXT, TEXT, Integer], TEXT)?;
            check_position(site)?;
            bind(signature, "regexp_replace", replace)
        })
    },
    Function {
        names: &["split"],
        python: &[
            "split(str: ColumnOrName, pattern: Column | str, limit: ColumnOrName | int = -1)",
        ],
        doc: "The parts of a string between the matches of a regular expression, up to a limit.",
        example: ("split('a, b,c', ', *')", "[a, b, c]"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, arguments, &["", "", "-1"])
        }),
        ..Function::scalar(|site| {
            let returns = DataType::array(TEXT, false);
            bind(site.signature_from(2, &[TEXT, TEXT, Integer], returns)?, "split", split)
        })
    },
];

/// Compiles the first pattern once for the whole query, and any other when it changes.
struct Regexes<'a> {
    function: &'static str,
    first: &'a OnceLock<JavaRegex>,
    latest: Option<JavaRegex>,
    /// The compiled pattern, once a row has shown that it is this batch's constant.
    constant: Option<&'a JavaRegex>,
    is_constant: bool,
}

impl Regexes<'_> {
    #[inline]
    fn get(&mut self, pattern: &[u8]) -> Result<&JavaRegex> {
        self.constant.map_or_else(|| self.look_up(pattern), Ok)
    }

    fn look_up(&mut self, pattern: &[u8]) -> Result<&JavaRegex> {
        let fits = |regex: &JavaRegex| regex.source.as_bytes() == pattern;
        if let Some(first) = self.first.get().filter(|first| fits(first)) {
            self.constant = self.is_constant.then_some(first);
            return Ok(first);
        }
        let regex = match self.latest.take() {
            Some(latest) if fits(&latest) => latest,
            _ => JavaRegex::new(&String::from_utf8_lossy(pattern), self.function)?,
        };
        match self.first.set(regex) {
            Err(regex) => Ok(self.latest.insert(regex)),
            Ok(()) => self.first.get().ok_or_else(|| Error::internal("A regex was not kept.")),
        }
    }
}

fn bind(
    signature: Signature,
    function: &'static str,
    body: fn(Call, &mut Regexes) -> Result<Flat>,
) -> Result<BoundScalar> {
    let first = OnceLock::new();
    signature.fallible_kernel(true, move |call| {
        let (first, is_constant) = (&first, call.constant(1).is_some());
        body(call, &mut Regexes { function, first, latest: None, constant: None, is_constant })
    })
}

/// Where a group of a match is. It is empty if it took no part.
#[inline]
fn group(
    regex: &JavaRegex,
    found: &Found,
    index: Option<i32>,
    function: &str,
) -> Result<Range<usize>> {
    let (index, groups) = (index.unwrap_or(1), regex.groups());
    match usize::try_from(index) {
        Ok(index) if index <= groups => Ok(found.group(index).unwrap_or_default()),
        _ => {
            let problem = format!("the pattern has groups 0 to {groups}, not {index}");
            Err(invalid_parameter(REGEX_GROUP_INDEX, function, "idx", &problem)
                .with("groupCount", groups)
                .with("groupIndex", index))
        }
    }
}

fn extract_all(call: Call, regexes: &mut Regexes) -> Result<Flat> {
    let fill = |(text, pattern, Optional(index)): (Cow<str>, _, _), out: &mut Vec<String>| {
        let regex = regexes.get(pattern)?;
        regex.search(&text, true).try_for_each(|found| {
            out.push(text[group(regex, &found?, index, "regexp_extract_all")?].to_owned());
            Ok(())
        })
    };
    lists(call, fill, |groups| Flat::new(Strings::from_iter(groups), None))
}

fn split(call: Call, regexes: &mut Regexes) -> Result<Flat> {
    let strings = call.flat(0).strings()?;
    let is_plain = |byte: &u8| byte.is_ascii() && !SPECIAL.contains(byte);
    let plain = call.constant(1).map(Flat::strings).transpose()?.map(|pattern| pattern.get(0));
    let plain = plain.filter(|pattern| !pattern.is_empty() && pattern.iter().all(is_plain));
    let gaps = plain.map(|_| Occurrences::of(call, 0, 1)).transpose()?;
    let fill = |(Row(row), pattern, Optional(limit), number): (_, &[u8], Optional<i32>, usize),
                out: &mut Vec<u128>| {
        let text = strings.get(row);
        let most = limit.filter(|&limit| limit > 0).map_or(usize::MAX, |limit| limit as usize - 1);
        let mut start = 0;
        let mut cut = |gap: Range<usize>| {
            out.push(strings.narrow(row, std::mem::replace(&mut start, gap.end)..gap.start));
        };
        if let Some(gaps) = &gaps {
            for &gap in gaps.in_row(number).iter().take(most) {
                cut(gap as usize..gap as usize + pattern.len());
            }
        } else if pattern.is_empty() {
            let ends = characters(text).scan(0, |end, character| {
                *end += character.len();
                Some(*end)
            });
            ends.filter(|&end| end < text.len()).take(most).for_each(|end| cut(end..end));
        } else if let Some(delimiter) = single_byte(pattern) {
            memchr::memchr_iter(delimiter, text).take(most).for_each(|at| cut(at..at + 1));
        } else {
            let text = str::from_utf8(text)
                .map_err(|_| Error::not_implemented("Splitting invalid UTF-8 by a regex"))?;
            // An empty match at the very start makes no part.
            let matches = regexes.get(pattern)?.matches(text);
            let gaps = matches.filter(|gap| !gap.as_ref().is_ok_and(|gap| gap.end == 0));
            gaps.take(most).try_for_each(|gap| gap.map(&mut cut))?;
        }
        cut(text.len()..text.len());
        Ok(())
    };
    lists(call, fill, |views| Flat::new(Strings::new(views.into(), strings.blocks().clone()), None))
}

/// The byte that a pattern such as `,` or `\|` stands for.
fn single_byte(pattern: &[u8]) -> Option<u8> {
    match *pattern {
        [byte] if !SPECIAL.contains(&byte) => Some(byte),
        [b'\\', byte] if byte.is_ascii_punctuation() => Some(byte),
        _ => None,
    }
}

fn check_position(site: &CallSite) -> Result<()> {
    if site.arguments.len() == 4
        && site.constant(3, "position")?.as_integer().is_some_and(|at| at < 1)
    {
        return Err(mismatch("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE")
            .error("The position of `regexp_replace` must be positive."));
    }
    Ok(())
}

fn replace(call: Call, regexes: &mut Regexes) -> Result<Flat> {
    call.append(
        |(text, pattern, replacement, Optional(position)): (
            Cow<str>,
            _,
            Cow<str>,
            Optional<i32>,
        ),
         out| {
            let skipped = position.map_or(0, |position| position.max(1) as usize - 1);
            let (head, tail) = text.split_at(Unit::Character.offset(text.as_bytes(), skipped));
            let start = out.len();
            out.extend_from_slice(head.as_bytes());
            if skipped > 0 && tail.is_empty() {
                return Ok(());
            }
            let (regex, mut copied) = (regexes.get(pattern)?, 0);
            for found in regex.search(tail, replacement.bytes().any(|byte| byte == b'$')) {
                let found = found?;
                out.extend_from_slice(&tail.as_bytes()[copied..found.range().start]);
                if expand(&replacement, regex, tail, &found, out).is_none() {
                    return Err(INVALID_REGEXP_REPLACE.error(format!(
                        "The replacement \"{replacement}\" is not valid for the pattern \"{}\".",
                        regex.source
                    )));
                }
                check_length(out.len() - start)?;
                copied = found.range().end;
            }
            out.extend_from_slice(&tail.as_bytes()[copied..]);
            Ok(())
        },
    )
}

/// Writes the replacement for a match, or gives `None` if it is malformed. `\` quotes a character,
/// and `$1` and `${name}` are groups.
#[inline]
fn expand(
    replacement: &str,
    regex: &JavaRegex,
    text: &str,
    found: &Found,
    out: &mut Vec<u8>,
) -> Option<()> {
    let mut rest = replacement.as_bytes();
    while let Some(&byte) = rest.split_off_first() {
        match byte {
            b'\\' => out.push(*rest.split_off_first()?),
            b'$' => {
                let group = found.group(take_group(&mut rest, regex)?);
                out.extend_from_slice(&text.as_bytes()[group.unwrap_or_default()]);
            }
            _ => out.push(byte),
        }
    }
    Some(())
}

/// A number takes as many digits as still name a group.
fn take_group(rest: &mut &[u8], regex: &JavaRegex) -> Option<usize> {
    if let Some(named) = rest.strip_prefix(b"{") {
        let length = memchr::memchr(b'}', named)?;
        *rest = &named[length + 1..];
        return regex.group_named(str::from_utf8(&named[..length]).ok()?);
    }
    let mut group = None;
    while let [digit @ b'0'..=b'9', after @ ..] = *rest {
        let longer = group.unwrap_or(0) * 10 + usize::from(digit - b'0');
        if longer > regex.groups() {
            break;
        }
        (group, *rest) = (Some(longer), after);
    }
    group
}
