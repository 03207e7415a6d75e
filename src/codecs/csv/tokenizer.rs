//! Finds the fields of CSV text, a window of records at a time.
//!
//! SIMD passes list the separators and line ends. A record with just the expected marks is copied
//! from that list, and any other is cut by walking it and passing over the marks inside quotes.
//! No text is copied or unquoted until a column is asked for.

use std::ops::Range;

use firesteel_vector::BATCH_ROWS;

use super::Dialect;
use super::marks::{Marks, Quoting};

/// A window ends after this much text or this many fields, so that it stays in the cache while
/// its columns are converted one after the other.
const WINDOW_BYTES: usize = 512 << 10;
const WINDOW_FIELDS: usize = 256 << 10;

pub struct Tokenizer<'a> {
    pub(super) dialect: &'a Dialect,
    pub(super) width: usize,
    keeps_blank_lines: bool,
    pub(super) text: Vec<u8>,
    marks: Marks,
    next_mark: usize,
    next_line_end: usize,
    position: usize,
    /// For each record, the start of its first `width + 1` fields. A missing field has no room
    /// even for the separator after it.
    starts: Vec<u32>,
    /// For each record, its end and how many fields it has.
    records: Vec<(u32, u32)>,
}

impl<'a> Tokenizer<'a> {
    /// Reads the first `width` fields of the records in `text[start..]`, which is below 4 GB.
    pub fn new(dialect: &'a Dialect, width: usize, mut text: Vec<u8>, start: usize) -> Self {
        // A quote before the first record must not count.
        text[..start].fill(dialect.line_ends.bytes()[0]);
        let marks = Marks::of(dialect, &text);
        let (starts, records) = (Vec::new(), Vec::new());
        Self {
            dialect,
            width,
            keeps_blank_lines: false,
            text,
            marks,
            next_mark: 0,
            next_line_end: 0,
            position: start,
            starts,
            records,
        }
    }

    /// Makes every line a record.
    pub(super) fn keeping_blank_lines(self) -> Self {
        Self { keeps_blank_lines: true, ..self }
    }

    /// Moves to the next window, and gives its number of records, which is zero at the end.
    pub fn advance(&mut self) -> usize {
        let Self { dialect, width, text, marks, starts, records, .. } = self;
        let Marks { all: marks, line_ends, .. } = &*marks;
        starts.clear();
        records.clear();
        let (mut position, mut mark) = (self.position, self.next_mark);
        let mut line_end = self.next_line_end;
        let stop = text.len().min(position + WINDOW_BYTES);
        let most = (WINDOW_FIELDS / (*width + 1)).clamp(1, BATCH_ROWS);
        let gap = dialect.separator.len();
        while position < stop && records.len() < most {
            if (text[position] <= b' ' || Some(text[position]) == dialect.comment)
                && let Some(end) = dialect.ignored_line(text, position)
                && !self.keeps_blank_lines
            {
                position = end + 1;
                continue;
            }
            let first = starts.len();
            starts.push(position as u32);
            while line_ends.get(line_end).is_some_and(|&end| (end as usize) < position) {
                line_end += 1;
            }
            while (marks[mark] as usize) < position {
                mark += 1;
            }
            if let Some(ends @ [.., end]) = marks.get(mark..mark + *width)
                && line_ends.get(line_end) == Some(end)
            {
                // Fixed lengths make these copies a few instructions.
                for offset in (mark..mark + *width).step_by(8) {
                    match marks[offset..].first_chunk::<8>() {
                        Some(ends) => starts.extend_from_slice(&ends.map(|end| end + 1)),
                        None => starts.extend(ends[offset - mark..].iter().map(|end| end + 1)),
                    }
                }
                starts.truncate(first + *width + 1);
                records.push((*end, *width as u32));
                (position, mark, line_end) = (*end as usize + 1, mark + *width, line_end + 1);
                continue;
            }
            let next_mark = |from| {
                while (marks[mark] as usize) < from {
                    mark += 1;
                }
                marks[mark] as usize
            };
            let field_end = |end| starts.push((end + gap) as u32);
            let end = dialect.record(text, position, true, next_mark, field_end);
            let end = end.unwrap_or(text.len());
            records.push((end as u32, (starts.len() - first - 1) as u32));
            starts.resize(first + *width + 1, (end + gap) as u32);
            position = end + 1;
        }
        (self.position, self.next_mark, self.next_line_end) = (position, mark, line_end);
        self.records.len()
    }

    /// The text of a whole record of the window.
    #[inline]
    pub fn record(&self, row: usize) -> &[u8] {
        &self.text[self.starts[row * (self.width + 1)] as usize..self.records[row].0 as usize]
    }

    /// Whether a record has just the expected number of fields.
    pub fn is_whole(&self, row: usize) -> bool {
        self.field_count(row) == self.width
    }

    pub(super) fn field_count(&self, row: usize) -> usize {
        self.records[row].1 as usize
    }

    /// Where in the text each row's field of a column is. One that a record lacks is empty.
    #[inline(always)]
    pub(super) fn spans(&self, column: usize) -> impl Fn(u32) -> Range<usize> {
        let (starts, stride, gap) = (&*self.starts, self.width + 1, self.dialect.separator.len());
        #[inline(always)]
        move |row| {
            let at = row as usize * stride + column;
            starts[at] as usize..starts[at + 1] as usize - gap
        }
    }

    /// As [`Self::spans`], without the quotes around a field where that loses nothing. It never
    /// does for a reader of `digits`, which refuses a field that has an escape in it.
    #[inline(always)]
    pub(super) fn inner_spans(&self, column: usize, digits: bool) -> impl Fn(u32) -> Range<usize> {
        let (span_of, text, quoting) = (self.spans(column), &*self.text, self.marks.quoting);
        let strips = quoting == Quoting::Enclosing || digits && quoting == Quoting::Any;
        let quote = self.dialect.quote.filter(|_| strips);
        #[inline(always)]
        move |row| {
            let span = span_of(row);
            match (quote, quote.and_then(|_| text.get(span.clone()))) {
                (Some(quote), Some(&[first, .., last])) if first == quote && last == quote => {
                    span.start + 1..span.end - 1
                }
                _ => span,
            }
        }
    }

    /// A field as it was written.
    #[inline(always)]
    pub(super) fn field(&self, row: usize, column: usize) -> &[u8] {
        self.text.get(self.spans(column)(row as u32)).unwrap_or_default()
    }
}
