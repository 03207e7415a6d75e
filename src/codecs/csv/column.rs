//! Loops over one column of a window, which read a field in the cheapest way that suits it.

use firesteel_vector::{Buffer, Flat, NullBuffer, Strings, View, simd};

use super::lanes::Lane;
use super::{Conversion, Tokenizer};
use crate::text::append_span;
use crate::text::digits::{ShortNumber, word_at};

/// How many fields are gathered for the SIMD lanes at a time.
const BLOCK_ROWS: usize = 64;

pub(super) struct Column<'a> {
    conversion: &'a Conversion,
    window: &'a Tokenizer<'a>,
    column: usize,
    scratch: Vec<u8>,
}

impl<'a> Column<'a> {
    pub fn new(conversion: &'a Conversion, window: &'a Tokenizer, column: usize) -> Self {
        Self { conversion, window, column, scratch: Vec::new() }
    }

    /// A field's text, or `None` for a null.
    #[inline(always)]
    pub fn get(&mut self, row: u32) -> Option<&[u8]> {
        let field = self.window.field(row as usize, self.column);
        let content = self.window.dialect.content(field, &mut self.scratch)?;
        let content = if content.is_empty() { &self.conversion.empty_value } else { content };
        (!self.conversion.is_null(content)).then_some(content)
    }

    /// What `read` makes of each field in a lane, and the positions at which that is not its value.
    #[inline(never)]
    pub fn in_lanes<T: Copy + Default>(
        &self,
        rows: &[u32],
        read: impl Fn(Lane) -> (T, bool),
    ) -> (Vec<T>, Vec<u32>) {
        let (text, span_of) = (&*self.window.text, self.window.inner_spans(self.column, true));
        let (mut values, mut others) = (Vec::with_capacity(rows.len()), Vec::new());
        let applies = self.conversion.digits_are_numbers;
        simd::dispatch(
            #[inline(always)]
            || {
                let (mut words, mut lengths) = ([0; BLOCK_ROWS], [0; BLOCK_ROWS]);
                let (mut block, mut is_read) = ([T::default(); BLOCK_ROWS], [false; BLOCK_ROWS]);
                for rows in rows.chunks(BLOCK_ROWS) {
                    for ((word, length), &row) in words.iter_mut().zip(&mut lengths).zip(rows) {
                        let span = span_of(row);
                        *word = word_at(text, span.start);
                        *length = span.end.wrapping_sub(span.start) as u32;
                    }
                    for at in 0..BLOCK_ROWS {
                        (block[at], is_read[at]) = read(Lane::new(words[at], lengths[at]));
                    }
                    if !is_read.iter().fold(applies, |all, is_read| all & is_read) {
                        let unread = (0..rows.len()).filter(|&at| !(is_read[at] && applies));
                        others.extend(unread.map(|at| (values.len() + at) as u32));
                    }
                    values.extend_from_slice(&block[..rows.len()]);
                }
            },
        );
        (values, others)
    }

    /// The field of a row, if it is nothing but a short number.
    #[inline(always)]
    pub fn short_number(&self, row: u32) -> Option<ShortNumber> {
        let span = self.window.inner_spans(self.column, true)(row);
        let number = ShortNumber::at(&self.window.text, span.start)?;
        (number.end == span.end && self.conversion.digits_are_numbers).then_some(number)
    }

    /// Fields are tried in lanes, then as `short` numbers, and what is left goes to `parse`.
    #[inline(always)]
    pub fn numbers<T: Copy + Default>(
        &mut self,
        (rows, malformed): (&[u32], &mut Vec<u32>),
        lane: impl Fn(Lane) -> (T, bool),
        short: impl Fn(ShortNumber) -> Option<T>,
        parse: impl FnMut(&[u8]) -> Option<T>,
    ) -> (Vec<T>, Option<NullBuffer>) {
        let (values, others) = self.in_lanes(rows, lane);
        let positions = others.into_iter().map(|position| position as usize);
        let in_place = |column: &Self, row| short(column.short_number(row)?);
        self.complete(values, positions, (rows, malformed), in_place, parse)
    }

    /// `raw` may read a field that is made of digits, and `parse` gets the content of all others.
    #[inline(always)]
    pub fn values<T: Copy + Default>(
        &mut self,
        (rows, malformed): (&[u32], &mut Vec<u32>),
        raw: impl Fn(&[u8]) -> Option<T>,
        parse: impl FnMut(&[u8]) -> Option<T>,
    ) -> (Vec<T>, Option<NullBuffer>) {
        let (text, span_of) = (&*self.window.text, self.window.inner_spans(self.column, true));
        let in_place = |_: &Self, row| raw(text.get(span_of(row))?);
        let values = vec![T::default(); rows.len()];
        self.complete(values, 0..rows.len(), (rows, malformed), in_place, parse)
    }

    #[inline(never)]
    fn complete<T: Default>(
        &mut self,
        mut values: Vec<T>,
        positions: impl Iterator<Item = usize>,
        (rows, malformed): (&[u32], &mut Vec<u32>),
        in_place: impl Fn(&Self, u32) -> Option<T>,
        mut parse: impl FnMut(&[u8]) -> Option<T>,
    ) -> (Vec<T>, Option<NullBuffer>) {
        let mut nulls = Nulls::new(rows.len());
        for position in positions {
            let row = rows[position];
            values[position] = match in_place(self, row) {
                Some(value) => value,
                None => match self.get(row).map(&mut parse) {
                    Some(Some(value)) => value,
                    failed => {
                        malformed.extend(failed.map(|_| row));
                        nulls.mark(position);
                        T::default()
                    }
                },
            };
        }
        (values, nulls.finish())
    }

    #[inline(never)]
    pub fn strings(&mut self, rows: &[u32]) -> Flat {
        let (window, null_length) = (self.window, self.conversion.null_value.len());
        let (text, span_of, dialect) =
            (&*window.text, window.inner_spans(self.column, false), window.dialect);
        let is_trimmed = dialect.trim_start || dialect.trim_end;
        let (mut views, mut nulls) = (vec![0; rows.len()], Nulls::new(rows.len()));
        // The first rows tell about how much room the long values need.
        let lengths = rows.iter().take(BLOCK_ROWS).map(|&row| span_of(row).len());
        let sampled: usize = lengths.filter(|&length| length > View::INLINE).sum();
        let mut block =
            Vec::with_capacity(text.len().min(sampled * rows.len().div_ceil(BLOCK_ROWS * 7 / 8)));
        for (position, (view, &row)) in views.iter_mut().zip(rows).enumerate() {
            let (span, offset) = (span_of(row), block.len() as u32);
            let length = span.len();
            if let Some(head) = text.get(span.start..).and_then(<[u8]>::first_chunk::<16>)
                && length > 0
                && length != null_length
                && Some(head[0]) != dialect.quote
                && !is_trimmed
            {
                let head = u128::from_le_bytes(*head);
                *view = if length <= View::INLINE {
                    (head & !(u128::MAX << (8 * length))) << 32 | length as u128
                } else {
                    append_span(text, span, &mut block);
                    u128::from(offset) << 96 | u128::from(head as u32) << 32 | length as u128
                };
            } else if let Some(content) = self.get(row) {
                *view = View::of(content, 0, offset);
                if content.len() > View::INLINE {
                    block.extend_from_slice(content);
                }
            } else {
                nulls.mark(position);
            }
        }
        let blocks = Some(block).filter(|block| !block.is_empty()).map(Buffer::from_vec);
        Flat::new(Strings::new(views.into(), blocks.into_iter().collect()), nulls.finish())
    }
}

/// Validity bits that cost nothing for the rows that are valid.
struct Nulls {
    bits: Vec<u8>,
    rows: usize,
}

impl Nulls {
    fn new(rows: usize) -> Self {
        Self { bits: vec![u8::MAX; rows.div_ceil(8)], rows }
    }

    #[inline]
    fn mark(&mut self, row: usize) {
        self.bits[row / 8] &= !(1 << (row % 8));
    }

    fn finish(self) -> Option<NullBuffer> {
        NullBuffer::from_unsliced_buffer(self.bits, self.rows)
    }
}
