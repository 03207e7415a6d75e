//! Where the fields and records of CSV text end.

use firesteel_types::Result;
use memchr::{memchr3, memrchr};

use super::quoting::{Escaping, StrayQuotes, escape_guard};
use crate::lines::LineEnds;
use crate::options::{OptionReader, invalid_option};

/// Whether a quoted field may hold a line break.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineBreaks {
    Never,
    /// Only if its closing quote ends the field, so that a stray quote swallows no rows.
    WellQuoted,
    Always,
}

#[derive(Clone, Debug)]
pub struct Dialect {
    /// Never empty.
    pub(super) separator: Vec<u8>,
    pub(super) quote: Option<u8>,
    pub(super) escaping: Escaping,
    /// What makes an escape stand for itself, if that is not another escape.
    pub(super) guard: Option<u8>,
    pub(super) stray_quotes: StrayQuotes,
    /// Whether a field that `escaping` cannot close may have doubled quotes instead.
    pub(super) or_doubled: bool,
    pub(super) line_breaks: LineBreaks,
    pub(super) line_ends: LineEnds,
    /// Whether `\r\n` inside quotes is read as `\n`.
    pub(super) shortens_line_breaks: bool,
    pub(super) comment: Option<u8>,
    pub(super) trim_start: bool,
    pub(super) trim_end: bool,
}

impl Dialect {
    /// With `literal`, an option that is not set has Spark's default whatever the text looks like.
    pub fn new(options: OptionReader, literal: bool) -> Result<Self> {
        let quote = options.character("quote", Some(b'"'))?;
        let escape = options.character("escape", Some(b'\\'))?;
        let (stray_quotes, guard) =
            (StrayQuotes::new(options)?, escape_guard(options, quote, escape)?);
        // Whoever says what a stray quote means has asked for Spark's view of quotes.
        let literal = literal || stray_quotes != StrayQuotes::KeepAll || guard.is_some();
        Ok(Self {
            separator: separator(options)?.unwrap_or_else(|| b",".to_vec()),
            quote,
            guard,
            stray_quotes,
            escaping: match escape {
                escape if escape == quote => Escaping::Doubled,
                Some(escape) => Escaping::With(escape),
                None => Escaping::None,
            },
            or_doubled: !literal && options.text("escape").is_none(),
            line_breaks: match options.flag("multiLine")? {
                Some(true) => LineBreaks::Always,
                None if !literal => LineBreaks::WellQuoted,
                _ => LineBreaks::Never,
            },
            line_ends: LineEnds::new(options)?,
            shortens_line_breaks: false,
            comment: options.character("comment", None)?,
            trim_start: options.flag("ignoreLeadingWhiteSpace")?.unwrap_or(false),
            trim_end: options.flag("ignoreTrailingWhiteSpace")?.unwrap_or(false),
        })
    }

    /// Whether every line is a record, so that one can be found without reading what is before it.
    pub fn is_line_by_line(&self) -> bool {
        self.quote.is_none() || self.line_breaks == LineBreaks::Never
    }

    /// Whether a quote that is never closed is taken as a stray one, and not as a long field.
    pub fn doubts_open_quotes(&self) -> bool {
        !self.is_line_by_line() && self.line_breaks == LineBreaks::WellQuoted
    }

    pub fn is_ascii(&self) -> bool {
        self.separator.is_ascii()
    }

    /// The first place from `cut` on that follows a record, in text that begins with one. `None`
    /// if that takes more text, which there is unless it is `complete`.
    pub fn boundary(&self, text: &[u8], cut: usize, complete: bool) -> Option<usize> {
        let Some(quote) = self.quote.filter(|_| !self.is_line_by_line()) else {
            return self.line_ends.boundary(text, cut, complete);
        };
        let mut at = self.last_sure_start(&text[..cut.min(text.len())], quote);
        while at < cut.min(text.len()) {
            // Lines without a quote are records, and are passed over together.
            let before = &text[at..cut.min(text.len())];
            let plain = memchr::memchr(quote, before).unwrap_or(before.len());
            if let Some(end) = self.line_ends.rfind(&before[..plain]) {
                at += end + 1;
                continue;
            }
            let end = match self.ignored_line(text, at) {
                Some(end) => end,
                None => self.record(text, at, complete, self.marks_of(text), |_| {})?,
            };
            at = end + 1;
        }
        if at < cut || at > text.len() { complete.then_some(text.len()) } else { Some(at) }
    }

    /// The start of a late line of `text` that surely begins a record.
    ///
    /// A quote after an ordinary character opens no field and is not escaped. If it is also the
    /// last on its line, that line ends outside of quotes, whatever came before.
    fn last_sure_start(&self, text: &[u8], quote: u8) -> usize {
        let mut end = self.line_ends.rfind(text).unwrap_or(0);
        while let Some(last) = memrchr(quote, &text[..end]).filter(|&last| last > 0) {
            let before = text[last - 1];
            let is_ordinary = before > b' '
                && before != quote
                && self.escaping != Escaping::With(before)
                && !self.separator.contains(&before)
                && !self.line_ends.holds(before);
            if is_ordinary && self.stray_quotes != StrayQuotes::ReadOn {
                return self.line_ends.find(text, last) + 1;
            }
            end = self.line_ends.rfind(&text[..last]).unwrap_or(0);
        }
        0
    }

    /// The end of the line at `start`, if it is blank or a comment.
    #[inline]
    pub(super) fn ignored_line(&self, text: &[u8], start: usize) -> Option<usize> {
        if Some(text[start]) == self.comment {
            return Some(self.line_ends.find(text, start));
        }
        let is_blank = |byte: &&u8| **byte <= b' ' && !self.line_ends.holds(**byte);
        let end = start + text[start..].iter().take_while(is_blank).count();
        text.get(end).is_none_or(|&byte| self.line_ends.holds(byte)).then_some(end)
    }

    /// Finds the next mark, which is a line end or a separator's first byte, without an index.
    pub(super) fn marks_of<'a>(&'a self, text: &'a [u8]) -> impl FnMut(usize) -> usize + 'a {
        let [first, second] = self.line_ends.bytes();
        move |from| {
            let found = memchr3(self.separator[0], first, second, &text[from..]);
            found.map_or(text.len(), |offset| from + offset)
        }
    }

    /// Gives the end of each field of the record at `start` to `field_end`, and returns the last.
    /// `None` if a quote is still open at the end of text that is not `complete`.
    #[inline(always)]
    pub(super) fn record(
        &self,
        text: &[u8],
        mut start: usize,
        complete: bool,
        mut next_mark: impl FnMut(usize) -> usize,
        mut field_end: impl FnMut(usize),
    ) -> Option<usize> {
        let (separator, length) = (self.separator[0], self.separator.len());
        loop {
            if self.trim_start {
                start = self.skip_padding(text, start);
            }
            if self.quote.is_some_and(|quote| text.get(start) == Some(&quote)) {
                start = self.quoted(text, start, complete)?.end;
            }
            let mut end = next_mark(start);
            while length > 1
                && text.get(end) == Some(&separator)
                && !text[end..].starts_with(&self.separator)
            {
                end = next_mark(end + 1);
            }
            field_end(end);
            if text.get(end) != Some(&separator) {
                return Some(end);
            }
            start = end + length;
        }
    }

    #[inline]
    pub(super) fn skip_padding(&self, text: &[u8], mut at: usize) -> usize {
        while text.get(at).is_some_and(|&byte| byte <= b' ') && !self.ends_field(text, at) {
            at += 1;
        }
        at
    }

    #[inline]
    pub(super) fn ends_field(&self, text: &[u8], at: usize) -> bool {
        text.get(at).is_none_or(|&byte| {
            self.line_ends.holds(byte)
                || byte == self.separator[0]
                    && (self.separator.len() == 1 || text[at..].starts_with(&self.separator))
        })
    }
}

/// The separator that the options set, in which `\t` and the like stand for one character.
pub(super) fn separator(options: OptionReader) -> Result<Option<Vec<u8>>> {
    let Some(text) = options.text("sep").or(options.text("delimiter")) else { return Ok(None) };
    let invalid = || invalid_option("sep", text, "one or more characters, with no line break");
    let (mut separator, mut rest) = (Vec::new(), text.as_bytes());
    while let Some(&first) = rest.first() {
        let (byte, length) = match rest {
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'f', ..] => (0x0c, 2),
            [b'\\', b'b', ..] => (0x08, 2),
            [b'\\', byte @ (b'\\' | b'"' | b'\''), ..] => (*byte, 2),
            _ if rest.starts_with(b"\\u0000") => (0, 6),
            [b'\\' | b'\n' | b'\r', ..] => return Err(invalid()),
            _ => (first, 1),
        };
        separator.push(byte);
        rest = &rest[length..];
    }
    if separator.is_empty() { Err(invalid()) } else { Ok(Some(separator)) }
}
