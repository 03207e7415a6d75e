//! Writes rows as CSV text, as Spark does.

use firesteel_types::{DataType, Fields, Result, recurse};
use firesteel_vector::{Flat, Values};
use memchr::{memchr2, memchr3_iter};

use super::dialect::separator;
use super::quoting::escape_guard;
use crate::options::OptionReader;
use crate::spelling::{hexadecimal, spell};
use crate::temporal::TemporalPatterns;

pub struct Writer {
    pub(super) columns: Fields,
    has_header: bool,
    pub(super) separator: Vec<u8>,
    pub(super) line_end: Vec<u8>,
    pub(super) quote: Option<u8>,
    escape: Option<u8>,
    /// What is written before an escape that is part of a value.
    guard: Option<u8>,
    pub(super) comment: u8,
    /// The bytes that may call for quotes around a field.
    pub(super) special_bytes: [u8; 5],
    pub(super) quotes_all: bool,
    trim_start: bool,
    trim_end: bool,
    null_value: Vec<u8>,
    empty_value: Vec<u8>,
    patterns: TemporalPatterns,
}

impl Writer {
    pub fn new(columns: Fields, options: OptionReader, time_zone: &str) -> Result<Self> {
        let escape = options.character("escape", Some(b'\\'))?;
        let word = |name, default: &str| options.text(name).unwrap_or(default).as_bytes().to_vec();
        let separator = separator(options)?.unwrap_or_else(|| b",".to_vec());
        let (quote, line_end) = (options.character("quote", Some(b'"'))?, word("lineSep", "\n"));
        let escapes_quotes = options.flag("escapeQuotes")?.unwrap_or(true);
        let or_newline = |byte: Option<u8>| byte.unwrap_or(b'\n');
        let escaped = or_newline(quote.filter(|_| escapes_quotes));
        let special_bytes =
            [b'\n', b'\r', separator[0], or_newline(line_end.first().copied()), escaped];
        Ok(Self {
            columns,
            has_header: options.flag("header")?.unwrap_or(false),
            separator,
            line_end,
            quote,
            escape,
            guard: escape_guard(options, quote, escape)?.or(escape),
            comment: options.character("comment", None)?.unwrap_or(b'#'),
            special_bytes,
            quotes_all: options.flag("quoteAll")?.unwrap_or(false),
            trim_start: options.flag("ignoreLeadingWhiteSpace")?.unwrap_or(true),
            trim_end: options.flag("ignoreTrailingWhiteSpace")?.unwrap_or(true),
            null_value: word("nullValue", ""),
            empty_value: word("emptyValue", "\"\""),
            patterns: TemporalPatterns::for_writing(options, time_zone)?,
        })
    }

    /// Appends what a file begins with.
    pub fn header(&self, out: &mut Vec<u8>) {
        if self.has_header {
            for (position, column) in self.columns.iter().enumerate() {
                self.separate(position, out);
                self.field(position, Some(column.name.as_bytes()), out);
            }
            out.extend_from_slice(&self.line_end);
        }
    }

    /// Appends the fields of one row, without a line end.
    #[inline]
    pub fn record<'a>(
        &self,
        columns: impl Iterator<Item = &'a Flat>,
        row: usize,
        scratch: &mut Vec<u8>,
        out: &mut Vec<u8>,
    ) {
        for (position, (column, field)) in columns.zip(&*self.columns).enumerate() {
            scratch.clear();
            let text = match (column.values(), &field.data_type) {
                _ if column.is_null(row) => None,
                (Values::Strings(strings), DataType::String) => Some(strings.get(row)),
                (_, data_type) => {
                    self.value(column, data_type, row, scratch);
                    Some(&**scratch)
                }
            };
            self.separate(position, out);
            self.field(position, text, out);
        }
    }

    pub(super) fn value(&self, column: &Flat, of: &DataType, row: usize, out: &mut Vec<u8>) {
        match (column.values(), of) {
            (Values::Strings(bytes), DataType::Binary) => bracketed(bytes.get(row), out),
            (Values::Struct { fields, .. }, DataType::Struct(members)) => {
                out.push(b'{');
                for (position, (field, member)) in fields.iter().zip(&**members).enumerate() {
                    self.member(
                        if position > 0 { "," } else { "" },
                        field,
                        &member.data_type,
                        row,
                        out,
                    );
                }
                out.push(b'}');
            }
            (Values::List { offsets, items }, _) => {
                let brackets = if matches!(of, DataType::Map { .. }) { b"{}" } else { b"[]" };
                out.push(brackets[0]);
                for (position, item) in
                    (offsets[row] as usize..offsets[row + 1] as usize).enumerate()
                {
                    let comma = if position > 0 { "," } else { "" };
                    match (items.values(), of) {
                        (_, DataType::Array { element, .. }) => {
                            self.member(comma, items, element, item, out)
                        }
                        (Values::Struct { fields, .. }, DataType::Map { key, value, .. }) => {
                            self.member(comma, &fields[0], key, item, out);
                            self.member(" ->", &fields[1], value, item, out);
                        }
                        _ => {}
                    }
                }
                out.push(brackets[1]);
            }
            _ => spell((column, of), row, &self.patterns, out),
        }
    }

    /// A part of a nested value after its punctuation.
    fn member(&self, mark: &str, column: &Flat, of: &DataType, row: usize, out: &mut Vec<u8>) {
        out.extend(mark.bytes());
        let shows = !column.is_null(row) || !self.null_value.is_empty();
        out.extend((shows && !mark.is_empty()).then_some(b' '));
        match column.is_null(row) {
            true => out.extend_from_slice(&self.null_value),
            false => recurse(|| self.value(column, of, row, out)),
        }
    }

    #[inline]
    fn separate(&self, position: usize, out: &mut Vec<u8>) {
        if position > 0 {
            out.extend_from_slice(&self.separator);
        }
    }

    #[inline]
    pub(super) fn field(&self, position: usize, value: Option<&[u8]>, out: &mut Vec<u8>) {
        let mut text = value.unwrap_or(&self.null_value);
        while self.trim_start
            && let [..=b' ', rest @ ..] = text
        {
            text = rest;
        }
        while self.trim_end
            && let [rest @ .., ..=b' '] = text
        {
            text = rest;
        }
        if text.is_empty() && value.is_some() {
            if !self.quotes_all || self.empty_value == b"\"\"" {
                return out.extend_from_slice(&self.empty_value);
            }
            text = &self.empty_value;
        }
        let [newline, carriage_return, separator, line_end, quote] = self.special_bytes;
        let is_special =
            |at: usize| text[at] != separator || text[at..].starts_with(&self.separator);
        let needs_quotes = self.quotes_all
            || memchr3_iter(separator, line_end, quote, text).any(is_special)
            || memchr2(newline, carriage_return, text).is_some()
            || text.first().is_some_and(|&first| position == 0 && first == self.comment);
        let Some(quote) = self.quote.filter(|_| needs_quotes) else {
            return out.extend_from_slice(text);
        };
        out.push(quote);
        while let Some(escape) = self.escape
            && let Some(at) = memchr2(quote, escape, text)
        {
            out.extend_from_slice(&text[..at]);
            out.extend(if text[at] == quote { self.escape } else { self.guard });
            out.push(text[at]);
            text = &text[at + 1..];
        }
        out.extend_from_slice(text);
        out.push(quote);
    }
}

/// A binary as `[68 69]`.
fn bracketed(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(b'[');
    for (position, &byte) in bytes.iter().enumerate() {
        out.extend((position > 0).then_some(b' '));
        out.extend(hexadecimal(byte));
    }
    out.push(b']');
}
