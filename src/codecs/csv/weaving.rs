//! Writes a batch as CSV a column at a time, and then weaves the columns into records.
//!
//! A column's values are first spelled as they are. One SIMD pass then finds the few that need
//! quotes or trimming. A dictionary's entries are spelled once each.

use std::ops::Range;

use firesteel_types::DataType;
use firesteel_vector::{Batch, Flat, Values, Vector, View, simd};

use super::{Writer, slots};
use crate::text::append_span;

/// A field of up to this length is copied at this length, which needs no call.
const PADDING: usize = 32;

/// The fields of one column as the file holds them.
struct Fields {
    text: Vec<u8>,
    spans: Vec<Range<usize>>,
}

impl Writer {
    pub fn write(&self, batch: &Batch, out: &mut Vec<u8>) {
        let fields = |(position, column): (usize, &Vector)| match column {
            Vector::Flat(_) => self.fields(position, column.entries()),
            _ if column.entries().len() > batch.rows => self.fields(position, &column.flatten()),
            _ => {
                let Fields { text, spans } = self.fields(position, column.entries());
                let span = |row| spans[column.entry_of(row)].clone();
                Fields { text, spans: (0..batch.rows).map(span).collect() }
            }
        };
        let columns = Vec::from_iter(batch.columns.iter().enumerate().map(fields));
        let marks = |position| match position + 1 == columns.len() {
            true => &*self.line_end,
            false => &*self.separator,
        };
        let sizes = columns.iter().enumerate().map(|(position, column)| {
            column.spans.iter().map(Range::len).sum::<usize>() + marks(position).len() * batch.rows
        });
        let (mut at, size) = (out.len(), sizes.sum::<usize>());
        out.resize(at + size + PADDING, 0);
        let parts = columns.iter().enumerate();
        let parts = Vec::from_iter(parts.map(|(at, it)| (&*it.text, &*it.spans, marks(at))));
        let records = out.as_mut_slice();
        for row in 0..batch.rows {
            for &(text, spans, mark) in &parts {
                let (span, length) = (spans[row].clone(), spans[row].end - spans[row].start);
                match text.get(span.start..span.start + PADDING) {
                    Some(padded) if length <= PADDING => {
                        records[at..at + PADDING].copy_from_slice(padded);
                    }
                    _ => records[at..at + length].copy_from_slice(&text[span]),
                }
                at += length;
                match *mark {
                    [byte] => records[at] = byte,
                    _ => records[at..at + mark.len()].copy_from_slice(mark),
                }
                at += mark.len();
            }
        }
        out.truncate(at);
    }

    fn fields(&self, position: usize, column: &Flat) -> Fields {
        let data_type = &self.columns[position].data_type;
        let [a, b, c, d, e] = self.special_bytes;
        let is_special =
            move |byte| (byte == a) | (byte == b) | (byte == c) | (byte == d) | (byte == e);
        let could_matter = |byte: &u8| is_special(*byte) || *byte == self.comment;
        if !self.quotes_all
            && !b"0123456789-.ENaInfity".iter().any(could_matter)
            && (column.nulls().is_none() || self.columns.len() > 1)
            && let Some(fields) = self.numbers(position, column)
        {
            return fields;
        }
        let Fields { mut text, mut spans } = self.spelled(column, data_type);
        let special = simd::mask(&text, is_special);
        let mut special = special.set_indices();
        let (mut next_special, mut value) = (special.next().unwrap_or(usize::MAX), Vec::new());
        for (row, span) in spans.iter_mut().enumerate() {
            let spelled = &text[span.clone()];
            let is_ordinary = |edge: &u8| *edge > b' ' && *edge != self.comment;
            if next_special >= span.end
                && spelled.first().is_some_and(is_ordinary)
                && spelled.last().is_some_and(is_ordinary)
                && !self.quotes_all
            {
                continue;
            }
            while next_special < span.end {
                next_special = special.next().unwrap_or(usize::MAX);
            }
            value.clear();
            append_span(&text, span.clone(), &mut value);
            span.start = text.len();
            self.field(position, (!column.is_null(row)).then_some(&value), &mut text);
            // Readers pass over an empty line, so a lone null is written as an empty field.
            if text.len() == span.start && self.columns.len() == 1 {
                text.extend(self.quote.iter().flat_map(|&quote| [quote; 2]));
            }
            span.end = text.len();
        }
        Fields { text, spans }
    }

    /// The fields of a column of numbers that need no quotes, if slots suit its type.
    fn numbers(&self, position: usize, column: &Flat) -> Option<Fields> {
        let data_type = &self.columns[position].data_type;
        let (mut text, mut spans) = slots::spell(column, data_type)?;
        if let Some(valid) = column.nulls() {
            let start = text.len();
            self.field(position, None, &mut text);
            (!valid.inner()).set_indices().for_each(|row| spans[row] = start..text.len());
        }
        for (row, span) in spans.iter_mut().enumerate() {
            if span.start == span.end && !column.is_null(row) {
                span.start = text.len();
                self.value(column, data_type, row, &mut text);
                span.end = text.len();
            }
        }
        Some(Fields { text, spans })
    }

    /// The values with no quoting, and nothing for a null.
    fn spelled(&self, column: &Flat, data_type: &DataType) -> Fields {
        match (column.values(), data_type) {
            (Values::Strings(strings), DataType::String) => each(column, |row, out| {
                let view = strings.views()[row];
                match View::length(view) {
                    length @ ..=View::INLINE => {
                        let end = out.len() + length;
                        out.extend_from_slice(&(view >> 32).to_le_bytes());
                        out.truncate(end);
                    }
                    length => {
                        let (block, start) = ((view >> 64) as u32 as usize, (view >> 96) as usize);
                        append_span(&strings.blocks()[block], start..start + length, out);
                    }
                }
            }),
            _ => each(column, |row, out| self.value(column, data_type, row, out)),
        }
    }
}

fn each(column: &Flat, spell: impl Fn(usize, &mut Vec<u8>)) -> Fields {
    let (mut text, mut spans) = (Vec::with_capacity(16 * column.len()), Vec::new());
    spans.reserve_exact(column.len());
    for row in 0..column.len() {
        let start = text.len();
        if !column.is_null(row) {
            spell(row, &mut text);
        }
        spans.push(start..text.len());
    }
    Fields { text, spans }
}
