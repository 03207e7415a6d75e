//! Quoted fields: where one ends, and what it holds.
//!
//! Spark writes a quote inside a field as `\"`, and RFC 4180 as `""`. Unless the user chose one, a
//! field is tried Spark's way first and then the other, and the way that closes it is taken. A
//! field that neither closes is read as Spark reads it: with its quotes, up to the next separator.

use memchr::memchr2;

use super::dialect::{Dialect, LineBreaks};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Escaping {
    None,
    With(u8),
    Doubled,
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
            if escaping.applies(quote, &text[at..]) {
                at += 2;
            } else if text[at] != quote {
                at += 1;
            } else {
                let is_last = self.ends_field(text, self.skip_padding(text, at + 1));
                let ending = if is_last { Ending::Closed } else { Ending::Stray };
                return Quoted { end: at, ending, escaping };
            }
        }
        Quoted { end: text.len(), ending: Ending::Unclosed, escaping }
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
        }
        scratch.clear();
        if ending == Ending::Stray {
            scratch.push(quote);
        }
        let mut inside = &field[1..end];
        while let Some(offset) = memchr::memchr(escaping.character(quote), inside) {
            let kept = offset + usize::from(escaping.applies(quote, &inside[offset..]));
            scratch.extend_from_slice(&inside[..offset]);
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
