//! Quoted fields: where one ends, and what it holds.
//!
//! Spark writes a quote inside a field as `\"`, and RFC 4180 as `""`. Unless the user chose one, a
//! field is tried Spark's way first and then the other, and the way that closes it is taken. A
//! field that neither closes is read as Spark reads it: with its quotes, up to the next separator.

use firesteel_types::{Condition, Error, ErrorClass, Result};
use memchr::memchr2;

use super::dialect::{Dialect, LineBreaks};
use crate::options::{OptionReader, invalid_option};

const UNESCAPED_QUOTE: Condition = Condition::new(ErrorClass::Spark, "UNESCAPED_QUOTE", "22023");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Escaping {
    None,
    With(u8),
    Doubled,
}

/// `unescapedQuoteHandling`: what becomes of a quoted field that has a stray quote in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StrayQuotes {
    /// It ends at the next separator, and keeps all its quotes.
    KeepAll,
    /// It goes on to its closing quote.
    ReadOn,
    /// It ends at the next separator, and is null.
    Skip,
    Refuse,
}

impl StrayQuotes {
    pub(super) fn new(options: OptionReader) -> Result<Self> {
        const OPTION: &str = "unescapedQuoteHandling";
        match options.text(OPTION).map(str::to_uppercase).as_deref() {
            None | Some("STOP_AT_DELIMITER") => Ok(Self::KeepAll),
            Some("STOP_AT_CLOSING_QUOTE") => Ok(Self::ReadOn),
            Some("SKIP_VALUE") => Ok(Self::Skip),
            Some("RAISE_ERROR") => Ok(Self::Refuse),
            Some(known @ "BACK_TO_DELIMITER") => {
                Err(Error::not_implemented(format!("`{OPTION}` of {known}")))
            }
            Some(other) => Err(invalid_option(
                OPTION,
                other,
                "STOP_AT_DELIMITER, STOP_AT_CLOSING_QUOTE, SKIP_VALUE or RAISE_ERROR",
            )),
        }
    }
}

/// `charToEscapeQuoteEscaping`, where it changes anything.
pub(super) fn escape_guard(
    options: OptionReader,
    quote: Option<u8>,
    escape: Option<u8>,
) -> Result<Option<u8>> {
    let guard = options.character("charToEscapeQuoteEscaping", None)?;
    Ok(guard.filter(|_| escape.is_some() && escape != quote && escape != guard))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Closed,
    /// At a quote that is neither escaped nor the end of the field.
    Stray,
    Unclosed,
}

pub(super) struct Quoted {
    /// Where the quoted text stops, from which the separator is looked for.
    pub end: usize,
    ending: Ending,
    escaping: Escaping,
}

impl Dialect {
    /// The field whose opening quote is at `open`, or `None` if it takes more text to tell.
    #[inline]
    pub(super) fn quoted(&self, text: &[u8], open: usize, complete: bool) -> Option<Quoted> {
        let spans_lines = self.line_breaks != LineBreaks::Never;
        for escaping in [self.escaping, Escaping::Doubled].iter().take(1 + self.or_doubled as usize)
        {
            let field = self.scan(text, open, *escaping);
            let is_one_line = || self.line_ends.find(&text[..field.end], open) == field.end;
            match field.ending {
                Ending::Closed if spans_lines || is_one_line() => return Some(field),
                Ending::Unclosed if spans_lines && !complete => return None,
                _ => {}
            }
        }
        let limit = match self.line_breaks {
            LineBreaks::Always => text.len(),
            _ => self.line_ends.find(text, open),
        };
        Some(self.scan(&text[..limit], open, self.escaping))
    }

    #[inline]
    fn scan(&self, text: &[u8], open: usize, escaping: Escaping) -> Quoted {
        let quote = text[open];
        let escape = escaping.character(quote);
        let mut at = open + 1;
        while let Some(offset) = memchr2(quote, escape, &text[at..]) {
            at += offset;
            if self.is_guarded(&text[open..], at - open) {
                at += 1;
            } else if self.escapes(escaping, quote, &text[at..]) {
                at += 2;
            } else if text[at] != quote {
                at += 1;
            } else {
                let is_last = self.ends_field(text, self.skip_padding(text, at + 1));
                if !is_last && self.stray_quotes == StrayQuotes::ReadOn {
                    at += 1;
                    continue;
                }
                let ending = if is_last { Ending::Closed } else { Ending::Stray };
                return Quoted { end: at, ending, escaping };
            }
        }
        Quoted { end: text.len(), ending: Ending::Unclosed, escaping }
    }

    /// Whether `text` begins with an escape and the character that it protects.
    #[inline]
    fn escapes(&self, escaping: Escaping, quote: u8, text: &[u8]) -> bool {
        escaping.applies(quote, text) && (self.guard.is_none() || text[1] == quote)
    }

    /// Whether the byte `at` of a quoted field is an escape that its guard makes a plain character.
    #[inline]
    fn is_guarded(&self, field: &[u8], at: usize) -> bool {
        self.guard.is_some_and(|guard| {
            at > 1 && field[at - 1] == guard && self.escaping.applies(field[0], &field[at..])
        })
    }

    /// Refuses whole records that have a stray quote, if the options say so.
    pub fn check_quotes(&self, text: &[u8]) -> Result<()> {
        let mut start = 0;
        while self.stray_quotes == StrayQuotes::Refuse && start < text.len() {
            let (mut field, mut has_stray) = (start, false);
            let field_end = |end: usize| {
                let open = if self.trim_start { self.skip_padding(text, field) } else { field };
                has_stray |= open < end
                    && Some(text[open]) == self.quote
                    && self.scan(&text[..end], open, self.escaping).ending == Ending::Stray;
                field = end + self.separator.len();
            };
            let end = self.ignored_line(text, start);
            let end =
                end.or_else(|| self.record(text, start, true, self.marks_of(text), field_end));
            let end = end.unwrap_or(text.len());
            if has_stray {
                let record = String::from_utf8_lossy(&text[start..end.min(start + 1000)]);
                let message =
                    format!("Unescaped quote character inside a quoted value in: {record}");
                return Err(UNESCAPED_QUOTE.error(message));
            }
            start = end + 1;
        }
        Ok(())
    }

    /// What a field holds, or `None` if it is empty and not quoted.
    #[inline(always)]
    pub(super) fn content<'a>(
        &self,
        mut field: &'a [u8],
        scratch: &'a mut Vec<u8>,
    ) -> Option<&'a [u8]> {
        while self.trim_start
            && let [..=b' ', rest @ ..] = field
        {
            field = rest;
        }
        while self.trim_end
            && let [rest @ .., ..=b' '] = field
        {
            field = rest;
        }
        if Some(*field.first()?) == self.quote { self.unquote(field, scratch) } else { Some(field) }
    }

    fn unquote<'a>(&self, field: &'a [u8], scratch: &'a mut Vec<u8>) -> Option<&'a [u8]> {
        let quote = field[0];
        if let [_, inside @ .., last] = field
            && *last == quote
            && !self.shortens_line_breaks
            && memchr2(quote, self.escaping.character(quote), inside).is_none()
        {
            return Some(inside);
        }
        let Quoted { mut end, mut ending, escaping } = self.quoted(field, 0, true)?;
        // Spark keeps a quote that is alone, and lets the last of a run of quotes close a field.
        if field.len() == 1 {
            return Some(field);
        } else if ending == Ending::Stray && field[end..].iter().all(|&byte| byte == quote) {
            (end, ending) = (field.len() - 1, Ending::Closed);
        } else if ending == Ending::Stray && self.stray_quotes == StrayQuotes::Skip {
            return None;
        }
        scratch.clear();
        if ending == Ending::Stray {
            scratch.push(quote);
        }
        let mut inside = &field[1..end];
        while let Some(offset) = memchr::memchr(escaping.character(quote), inside) {
            let is_guarded = offset > 0 && self.is_guarded(field, end - inside.len() + offset);
            let escapes = !is_guarded && self.escapes(escaping, quote, &inside[offset..]);
            let kept = offset + usize::from(escapes);
            scratch.extend_from_slice(&inside[..offset - usize::from(is_guarded)]);
            scratch.push(inside[kept]);
            inside = &inside[kept + 1..];
        }
        scratch.extend_from_slice(inside);
        if ending == Ending::Stray {
            scratch.extend_from_slice(&field[end..]);
        }
        if self.shortens_line_breaks && scratch.contains(&b'\r') {
            scratch.dedup_by(|next, kept| {
                let is_pair = (*kept, *next) == (b'\r', b'\n');
                *kept = if is_pair { b'\n' } else { *kept };
                is_pair
            });
        }
        Some(scratch)
    }
}

impl Escaping {
    #[inline]
    pub(super) fn character(self, quote: u8) -> u8 {
        if let Self::With(escape) = self { escape } else { quote }
    }

    /// Whether `text` begins with an escape and the character that it protects.
    #[inline]
    fn applies(self, quote: u8, text: &[u8]) -> bool {
        let escape = self.character(quote);
        self != Self::None
            && matches!(*text, [first, next, ..] if first == escape && (next == quote || next == escape))
    }
}
