//! `LIKE`, compiled to a prefix, a suffix and the pieces to search for in between.

use std::ops::Range;

use arrow_buffer::BooleanBufferBuilder;
use firesteel_types::DataType::{self, Boolean};
use firesteel_types::{Condition, Error, ErrorClass, Result, Value};
use firesteel_vector::{BooleanBuffer, Buffer, Strings, View, simd};
use memchr::memmem::Finder;

use super::characters::{Unit, characters};
use crate::{BoundScalar, CallSite, Function, Notation, Template};

const ESC_AT_THE_END: Condition =
    Condition::new(ErrorClass::Analysis, "INVALID_FORMAT.ESC_AT_THE_END", "42601");
const ESC_IN_THE_MIDDLE: Condition =
    Condition::new(ErrorClass::Analysis, "INVALID_FORMAT.ESC_IN_THE_MIDDLE", "42601");
const INVALID_ESCAPE_CHAR: Condition =
    Condition::new(ErrorClass::Analysis, "INVALID_ESCAPE_CHAR", "42604");

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["like"],
        python: &[
            "like(str: ColumnOrName, pattern: ColumnOrName, escapeChar: Column | None = None)",
        ],
        doc: "Whether a string fits a pattern, where `_` is any character and `%` any run of them.",
        example: ("'firesteel' LIKE 'f_re%'", "true"),
        notation: Notation::Custom(|_, arguments| match arguments {
            [text, pattern, escape] if escape != "\\" => {
                format!("{text} LIKE {pattern} ESCAPE '{escape}'")
            }
            _ => arguments[..arguments.len().min(2)].join(" LIKE "),
        }),
        ..Function::scalar(bind)
    },
    Function {
        names: &["ilike"],
        python: &[
            "ilike(str: ColumnOrName, pattern: ColumnOrName, escapeChar: Column | None = None)",
        ],
        doc: "As `like`, ignoring case.",
        example: ("'Fire' ILIKE 'fI%'", "true"),
        notation: Notation::Custom(|name, arguments| {
            Notation::call(name, &arguments[..arguments.len().min(2)], &[])
        }),
        ..Function::rewrite(|site| {
            site.signature_from(
                2,
                &[DataType::String, DataType::String, DataType::String],
                Boolean,
            )?;
            let lowered = [0, 1].map(|index| Template::call_on("lower", [index])).into_iter();
            let escape = (2..site.arguments.len()).map(Template::Argument);
            Ok(Template::Call("like", lowered.chain(escape).collect()))
        })
    },
];

fn bind(site: &CallSite) -> Result<BoundScalar> {
    let signature =
        site.signature_from(2, &[DataType::String, DataType::String, DataType::String], Boolean)?;
    let escape = match site.arguments.get(2).map(|escape| escape.constant.as_ref()) {
        None => b"\\".to_vec(),
        Some(Some(Value::Bytes(escape))) if Unit::Character.count(escape) == 1 => escape.to_vec(),
        Some(_) => {
            return Err(INVALID_ESCAPE_CHAR.error("The escape must be one constant character."));
        }
    };
    let constant = site.arguments[1].constant.as_ref().and_then(Value::as_bytes);
    if let Some(Ok(pattern)) = constant.map(|pattern| Pattern::parse(pattern, &escape)) {
        return signature.kernel(move |call| call.result(pattern.rows(call.flat(0).strings()?)));
    }
    signature.fallible_kernel(true, move |call| {
        call.map(|(text, pattern)| Ok(matches_tokens(text, &tokens(pattern, &escape)?)))
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Byte(u8),
    /// `_`
    One,
    /// `%`
    Any,
}

pub(super) enum Pattern {
    Pieces {
        prefix: Vec<u8>,
        middle: Vec<Finder<'static>>,
        suffix: Vec<u8>,
    },
    Exact(Vec<u8>),
    /// A pattern with `_`.
    Tokens(Vec<Token>),
}

fn tokens(pattern: &[u8], escape: &[u8]) -> Result<Vec<Token>> {
    let (mut tokens, mut rest) = (Vec::with_capacity(pattern.len()), characters(pattern));
    while let Some(character) = rest.next() {
        let literal = match character {
            _ if character == escape => match rest.next() {
                Some(next) if next == b"_" || next == b"%" || next == escape => next,
                next => return Err(misplaced_escape(pattern, next)),
            },
            b"_" | b"%" => {
                tokens.push(if character == b"_" { Token::One } else { Token::Any });
                continue;
            }
            _ => character,
        };
        tokens.extend(literal.iter().copied().map(Token::Byte));
    }
    Ok(tokens)
}

#[cold]
fn misplaced_escape(pattern: &[u8], next: Option<&[u8]>) -> Error {
    let quoted = |text| format!("'{}'", String::from_utf8_lossy(text));
    let format = quoted(pattern);
    match next.map(quoted) {
        None => ESC_AT_THE_END.error(format!("The pattern {format} ends with its escape.")),
        Some(next) => ESC_IN_THE_MIDDLE
            .error(format!("In the pattern {format}, the escape cannot come before {next}."))
            .with("char", next),
    }
    .with("format", format)
}

/// On a mismatch, only the last `%` needs to take one more character.
fn matches_tokens(text: &[u8], tokens: &[Token]) -> bool {
    let after_character = |at: usize| at + Unit::Character.offset(&text[at..], 1);
    let (mut at, mut token, mut retry) = (0, 0, None);
    while at < text.len() {
        (at, token) = match (tokens.get(token), retry) {
            (Some(Token::Any), _) => *retry.insert((at, token + 1)),
            (Some(Token::One), _) => (after_character(at), token + 1),
            (Some(&Token::Byte(byte)), _) if byte == text[at] => (at + 1, token + 1),
            (_, Some((start, token))) => *retry.insert((after_character(start), token)),
            (_, None) => return false,
        };
    }
    tokens[token..].iter().all(|&token| token == Token::Any)
}

impl Pattern {
    fn parse(pattern: &[u8], escape: &[u8]) -> Result<Self> {
        let tokens = tokens(pattern, escape)?;
        let byte = |token: &Token| if let Token::Byte(byte) = token { Some(*byte) } else { None };
        let pieces = tokens.split(|&token| token == Token::Any);
        let pieces: Option<Vec<Vec<u8>>> =
            pieces.map(|piece| piece.iter().map(byte).collect()).collect();
        Ok(pieces.map_or(Self::Tokens(tokens), |pieces| Self::of_pieces(&pieces)))
    }

    /// The pattern with a `%` between each two `pieces`.
    pub(super) fn of_pieces(pieces: &[impl AsRef<[u8]>]) -> Self {
        let [prefix, middle @ .., suffix] = pieces else {
            return Self::Exact(pieces.iter().flat_map(AsRef::as_ref).copied().collect());
        };
        let middle = middle.iter().map(AsRef::as_ref).filter(|piece| !piece.is_empty());
        Self::Pieces {
            prefix: prefix.as_ref().to_vec(),
            middle: middle.map(|piece| Finder::new(piece).into_owned()).collect(),
            suffix: suffix.as_ref().to_vec(),
        }
    }

    #[inline]
    fn matches(&self, text: &[u8]) -> bool {
        match self {
            Self::Exact(whole) => text == whole,
            Self::Tokens(tokens) => matches_tokens(text, tokens),
            Self::Pieces { prefix, middle, suffix } => {
                let inner = || {
                    let text = if prefix.is_empty() { text } else { text.strip_prefix(&**prefix)? };
                    if suffix.is_empty() { Some(text) } else { text.strip_suffix(&**suffix) }
                };
                inner().is_some_and(|inner| has_in_order(inner, middle))
            }
        }
    }

    /// The rows that match.
    pub(super) fn rows(&self, strings: &Strings) -> BooleanBuffer {
        let (views, blocks) = (&**strings.views(), &**strings.blocks());
        match self {
            Self::Pieces { prefix, middle, suffix } if !prefix.is_empty() => {
                // A view holds the first four bytes, which rule out most rows.
                let head = &prefix[..prefix.len().min(4)];
                let wanted = (View::of(head, 0, 0) >> 32) as u32;
                let mask = u32::MAX >> (32 - 8 * head.len());
                let length = prefix.len() + suffix.len();
                let candidates = simd::mask(views, move |view| {
                    ((view >> 32) as u32 & mask == wanted) & (View::length(view) >= length)
                });
                if length == head.len() && suffix.is_empty() && middle.is_empty() {
                    return candidates;
                }
                let mut matching = BooleanBufferBuilder::new(views.len());
                matching.append_n(views.len(), false);
                let found = candidates.set_indices().filter(|&row| self.matches(strings.get(row)));
                found.for_each(|row| matching.set_bit(row, true));
                matching.finish()
            }
            Self::Pieces { middle, suffix, .. } if suffix.is_empty() && !middle.is_empty() => {
                let mut scan = Scan::default();
                BooleanBuffer::collect_bool(views.len(), |row| {
                    let view = &views[row];
                    if View::length(*view) <= View::INLINE {
                        return has_in_order(View::bytes(view, blocks), middle);
                    }
                    let rest = scan.after_first(&middle[0], *view, blocks);
                    rest.is_some_and(|rest| has_in_order(rest, &middle[1..]))
                })
            }
            _ => BooleanBuffer::collect_bool(views.len(), |row| self.matches(strings.get(row))),
        }
    }
}

#[inline]
fn has_in_order(text: &[u8], pieces: &[Finder]) -> bool {
    let after = |text, piece: &Finder| {
        piece.find(text).map(|at| -> &[u8] { &text[at + piece.needle().len()..] })
    };
    pieces.iter().try_fold(text, after).is_some()
}

/// Searches a block rather than each of the short strings in it.
///
/// Strings that were read from a file lie one after another. One long vectorised search then clears
/// all the rows before its first hit, where a search of each would be mostly overhead.
#[derive(Default)]
struct Scan {
    block: usize,
    /// No occurrence starts in this part of the block.
    clear: Range<usize>,
    previous_end: usize,
}

impl Scan {
    /// How far a search runs on past its row.
    const AHEAD: usize = 4096;
    /// A row that starts further than this past the last is no sign that the next will be close.
    const GAP: usize = 128;

    /// What follows the first occurrence of `piece` in the string of a long `view`.
    #[inline]
    fn after_first<'a>(
        &mut self,
        piece: &Finder,
        view: u128,
        blocks: &'a [Buffer],
    ) -> Option<&'a [u8]> {
        let (block, start) = ((view >> 64) as u32 as usize, (view >> 96) as usize);
        let (end, width) = (start + View::length(view), piece.needle().len());
        let adjacent =
            start.wrapping_sub(std::mem::replace(&mut self.previous_end, end)) <= Self::GAP;
        let known = block == self.block && (self.clear.start..=self.clear.end).contains(&start);
        if known && self.clear.end + width > end {
            return None;
        }
        let bytes = &*blocks[block];
        let from = if known { self.clear.end } else { start };
        if known && bytes[from..].starts_with(piece.needle()) {
            return Some(&bytes[from + width..end]);
        }
        let limit = if adjacent { bytes.len().min(end + Self::AHEAD) } else { end };
        let found = piece.find(&bytes[from..limit]).map(|at| from + at);
        (self.block, self.clear) =
            (block, start..found.unwrap_or((limit + 1).saturating_sub(width)));
        bytes.get(found? + width..end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plainly(text: &[char], pattern: &[char]) -> bool {
        match pattern {
            [] => text.is_empty(),
            ['%', rest @ ..] => (0..=text.len()).any(|skip| plainly(&text[skip..], rest)),
            [first, rest @ ..] => {
                text.first().is_some_and(|own| own == first || *first == '_')
                    && plainly(&text[1..], rest)
            }
        }
    }

    #[test]
    fn compiled_patterns_agree_with_plain_matching_in_any_row_order() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut word = |letters: &[char], most: usize| -> Vec<char> {
            (0..random.usize(..=most)).map(|_| letters[random.usize(..letters.len())]).collect()
        };
        let utf8 = |letters: &Vec<char>| String::from_iter(letters);
        let texts = Vec::from_iter((0..400).map(|_| word(&['a', 'b', 'é'], 30)));
        let strings = Strings::from_iter(texts.iter().map(utf8));
        for round in 0..300 {
            let mut pattern = word(&['a', 'a', 'b', 'b', 'é', 'é', '%', '_'][..7 + round % 2], 7);
            if round % 3 > 0 {
                pattern = [&['%'][..], &pattern, &['%']].concat();
            }
            let compiled = Pattern::parse(utf8(&pattern).as_bytes(), b"\\").unwrap();
            let stride = [1, 2, 399, 37][round / 6 % 4];
            let rows = Vec::from_iter((0..400).map(|row| row * stride % 400));
            let expected = rows.iter().map(|&row| plainly(&texts[row as usize], &pattern));
            let found = compiled.rows(&strings.take(&rows));
            assert!(found.iter().eq(expected), "{}", utf8(&pattern));
        }
    }
}
