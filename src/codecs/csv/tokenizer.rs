//! Finds the fields of CSV text, a window of records at a time.
//!
//! One SIMD pass lists every separator and line end. Records are then cut by walking that list,
//! passing over the marks inside quotes. Nothing is copied or unquoted until a column is asked for.

use firesteel_vector::{BATCH_ROWS, simd};

use super::Dialect;

/// A window ends after this much text or this many fields, so that it stays in the cache while
/// its columns are converted one after the other.
const WINDOW_BYTES: usize = 512 << 10;
const WINDOW_FIELDS: usize = 256 << 10;

pub struct Tokenizer<'a> {
    pub(super) dialect: &'a Dialect,
    width: usize,
    keeps_blank_lines: bool,
    text: Vec<u8>,
    /// The offsets of separators and line ends, and then the length of the text.
    marks: Vec<u32>,
    next_mark: usize,
    position: usize,
    /// For each record, the start of its first `width + 1` fields. A missing field has no room
    /// even for the separator after it.
    starts: Vec<u32>,
    /// For each record, its end and how many fields it has.
    records: Vec<(u32, u32)>,
}

impl<'a> Tokenizer<'a> {
    /// Reads the first `width` fields of the records in `text[start..]`, which is below 4 GB.
    pub fn new(dialect: &'a Dialect, width: usize, text: Vec<u8>, start: usize) -> Self {
        let (separator, line_ends) = (dialect.separator[0], dialect.line_ends);
        let mask = simd::mask(&text, move |byte| (byte == separator) | line_ends.holds(byte));
        let mut marks = simd::set_positions(&mask);
        marks.push(text.len() as u32);
        let (starts, records) = (Vec::new(), Vec::new());
        Self {
            dialect,
            width,
            keeps_blank_lines: false,
            text,
            marks,
            next_mark: 0,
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
        starts.clear();
        records.clear();
        let (mut position, mut mark) = (self.position, self.next_mark);
        let stop = text.len().min(position + WINDOW_BYTES);
        let most = (WINDOW_FIELDS / (*width + 1)).clamp(1, BATCH_ROWS);
        let gap = dialect.separator.len();
        while position < stop && records.len() < most {
            if let Some(end) = dialect.ignored_line(text, position)
                && !self.keeps_blank_lines
            {
                position = end + 1;
                continue;
            }
            let first = starts.len();
            starts.push(position as u32);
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
        (self.position, self.next_mark) = (position, mark);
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

    /// A field as it was written. One that the record lacks is empty.
    #[inline(always)]
    pub(super) fn field(&self, row: usize, column: usize) -> &[u8] {
        let at = row * (self.width + 1) + column;
        let (start, next) = (self.starts[at] as usize, self.starts[at + 1] as usize);
        self.text.get(start..next - self.dialect.separator.len()).unwrap_or_default()
    }
}
