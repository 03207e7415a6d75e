//! Finds the rows of a file: the outermost elements that have the row tag.
//!
//! Only tags are looked at, so a row that is not well formed spoils no other.

use std::ops::Range;

use firesteel_types::Result;
use memchr::{memchr, memchr3, memmem};

use super::required_row_tag;
use crate::options::OptionReader;

#[derive(Clone)]
pub struct Framing {
    row_tag: Box<[u8]>,
    ignores_namespaces: bool,
    /// What ends each document, in a file that is not one.
    line_end: Option<Box<[u8]>>,
    /// The element around the rows, which a whole file closes.
    root_tag: Option<Box<[u8]>>,
    is_markup: bool,
}

/// The rows in some text.
pub struct Records<'a> {
    framing: &'a Framing,
    text: Vec<u8>,
    at: usize,
    /// Whether the file ends with this text, and its end has not been checked yet.
    ends_file: bool,
}

enum Markup {
    RowStart,
    RowEnd,
    EmptyRow,
    Other,
}

/// The text ends inside a piece of markup or a row that starts here.
struct Unfinished(usize);

fn tag_name(after_bracket: &[u8]) -> Option<&[u8]> {
    let is_end = |byte: &u8| matches!(byte, 0..=b' ' | b'>' | b'/');
    after_bracket.iter().position(is_end).map(|end| &after_bracket[..end])
}

/// Where a tag ends, given that a quoted value may hold a `>`.
fn tag_end(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr3(b'>', b'"', b'\'', &text[at..])? + 1;
        if text[at - 1] == b'>' {
            return Some(at);
        }
        at += memchr(text[at - 1], &text[at..])? + 1;
    }
}

impl Framing {
    pub fn new(options: OptionReader) -> Result<Self> {
        let is_by_line = options.flag("multiLine")? == Some(false);
        let line_end = options.text("lineSep").filter(|it| !it.is_empty()).unwrap_or("\n");
        Ok(Self {
            line_end: is_by_line.then(|| line_end.as_bytes().into()),
            row_tag: required_row_tag(options)?.as_bytes().into(),
            ignores_namespaces: options.flag("ignoreNamespace")?.unwrap_or(false),
            root_tag: None,
            is_markup: true,
        })
    }

    /// The framing of a file that begins with `head`, or `None` if it takes more text to tell.
    pub fn settle(&self, head: &[u8], complete: bool) -> Option<Self> {
        if self.line_end.is_some() {
            return Some(self.clone());
        }
        if head.trim_ascii_start().first().is_some_and(|&first| first != b'<') {
            return Some(Self { is_markup: false, ..self.clone() });
        }
        let mut at = 0;
        while let Ok(Some((markup, span))) = self.next_markup(head, at) {
            if !matches!(head[span.start + 1], b'!' | b'?') {
                let is_empty = head[..tag_end(head, span.start).unwrap_or(0)].ends_with(b"/>");
                let name = tag_name(&head[span.start + 1..]);
                let root = name.filter(|_| matches!(markup, Markup::Other) && !is_empty);
                return Some(Self { root_tag: root.map(Box::from), ..self.clone() });
            }
            at = span.end;
        }
        complete.then(|| self.clone())
    }

    /// Whether the file begins as XML does.
    pub fn is_markup(&self) -> bool {
        self.is_markup
    }

    /// Whether rows can be found in bytes that agree with the text on ASCII only.
    pub fn cuts_raw_bytes(&self) -> bool {
        self.row_tag.is_ascii() && self.is_markup
    }

    #[inline]
    fn is_row_tag(&self, name: &[u8]) -> bool {
        name.len() >= self.row_tag.len()
            && name.last() == self.row_tag.last()
            && name.strip_suffix(&*self.row_tag).is_some_and(|prefix| {
                prefix.is_empty() || self.ignores_namespaces && prefix.ends_with(b":")
            })
    }

    /// The first markup from `at` on. Of a tag that is not a row's, the span has only the name.
    #[inline]
    fn next_markup(
        &self,
        text: &[u8],
        at: usize,
    ) -> Result<Option<(Markup, Range<usize>)>, Unfinished> {
        let Some(start) = memchr(b'<', &text[at..]).map(|found| at + found) else {
            return Ok(None);
        };
        let rest = &text[start + 1..];
        let through = |closer: &[u8]| {
            Some((Markup::Other, start + 1 + memmem::find(rest, closer)? + closer.len()))
        };
        let tag = |is_end: bool| {
            let name = tag_name(&rest[usize::from(is_end)..])?;
            if !self.is_row_tag(name) {
                return Some((Markup::Other, start + 1 + name.len()));
            }
            let end = tag_end(text, start)?;
            let opener = if text[end - 2] == b'/' { Markup::EmptyRow } else { Markup::RowStart };
            Some((if is_end { Markup::RowEnd } else { opener }, end))
        };
        let found = match rest {
            [b'!', b'-', b'-', ..] => through(b"-->"),
            [b'!', b'[', ..] => through(b"]]>"),
            [b'?', ..] => through(b"?>"),
            _ => tag(rest.first() == Some(&b'/')),
        };
        found.map(|(markup, end)| Some((markup, start..end))).ok_or(Unfinished(start))
    }

    /// The next row or other markup from `at` on, and whether it is a row.
    fn next_item(
        &self,
        text: &[u8],
        at: usize,
    ) -> Result<Option<(bool, Range<usize>)>, Unfinished> {
        if let Some(line_end) = &self.line_end {
            let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) else {
                return Ok(None);
            };
            let length = memmem::find(rest, line_end).ok_or(Unfinished(at))?;
            let is_row = !rest[..length].trim_ascii().is_empty();
            return Ok(Some((
                is_row,
                at..at + if is_row { length } else { length + line_end.len() },
            )));
        }
        let mut row = match self.next_markup(text, at)? {
            Some((Markup::RowStart, span)) => span,
            other => return Ok(other.map(|(it, span)| (matches!(it, Markup::EmptyRow), span))),
        };
        let mut depth = 1_usize;
        while depth > 0 {
            let next = self.next_markup(text, row.end).ok().flatten();
            let (markup, span) = next.ok_or(Unfinished(row.start))?;
            match markup {
                Markup::RowStart => depth += 1,
                Markup::RowEnd => depth -= 1,
                Markup::EmptyRow | Markup::Other => {}
            }
            row.end = span.end;
        }
        Ok(Some((true, row)))
    }

    /// The first place from `cut` on where something starts outside the rows, in text that begins
    /// outside them. `None` if that takes more text.
    pub fn boundary(&self, text: &[u8], cut: usize, complete: bool) -> Option<usize> {
        let mut at = 0;
        while let Ok(Some((_, span))) = self.next_item(text, at) {
            // Never at a comment, so that the last piece of a file has its last end tag.
            if span.start >= cut && !matches!(text.get(span.start + 1), Some(b'!' | b'?')) {
                return Some(span.start);
            }
            at = span.end;
        }
        complete.then_some(text.len())
    }

    pub fn records(&self, text: Vec<u8>, ends_file: bool) -> Records<'_> {
        Records { framing: self, text, at: 0, ends_file }
    }
}

impl Records<'_> {
    /// The text of the next row. What is left of a file that is cut short comes as one more.
    pub(super) fn next(&mut self) -> Option<&[u8]> {
        let (framing, start) = (self.framing, self.at);
        let rest = loop {
            match framing.next_item(&self.text, self.at) {
                _ if !framing.is_markup => break (start < self.text.len()).then_some(start),
                Ok(Some((true, row))) => {
                    self.at = row.end;
                    return Some(&self.text[row]);
                }
                Ok(Some((false, other))) => self.at = other.end,
                Ok(None) => break self.lacks_end_tag(start).then_some(start),
                Err(Unfinished(start)) => {
                    break Some(start).filter(|&it| !self.text[it..].trim_ascii().is_empty());
                }
            }
        };
        (self.at, self.ends_file) = (self.text.len(), false);
        rest.map(|start| &self.text[start..])
    }

    fn lacks_end_tag(&self, from: usize) -> bool {
        let root = self.framing.root_tag.as_deref().filter(|_| self.ends_file);
        root.is_some_and(|root| memmem::find(&self.text[from..], &[b"</", root].concat()).is_none())
    }
}
