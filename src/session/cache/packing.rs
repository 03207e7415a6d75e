//! Lays vectors out as bytes for the block store, and makes vectors that point into those bytes.

use std::ops::Range;
use std::sync::Arc;

use firesteel_types::{Result, recurse};
use firesteel_vector::{
    BooleanBuffer, Buffer, Flat, Native, OffsetBuffer, ScalarBuffer, Selection, Strings, Values,
    Vector, match_numbers,
};

/// That of the widest values: decimals and the views of strings.
const ALIGNMENT: usize = 16;

/// Where a buffer is among the bytes of its column.
type Span = Range<usize>;

/// The pieces of a block, each of which starts at a multiple of [`ALIGNMENT`].
#[derive(Default)]
pub struct Packer {
    buffers: Vec<Buffer>,
    length: usize,
    column_start: usize,
}

/// What it takes to make a vector again of its bytes.
pub struct PackedColumn {
    /// Where the column is in its block.
    range: Range<usize>,
    entries: PackedFlat,
    indices: Option<Span>,
}

struct PackedFlat {
    rows: usize,
    nulls: Option<Span>,
    values: PackedValues,
}

enum PackedValues {
    Boolean(Span),
    Numbers(Span, fn(Buffer) -> Values),
    Strings { views: Span, blocks: Vec<Span> },
    List { offsets: Span, items: Box<PackedFlat> },
    Struct(Vec<PackedFlat>),
}

impl Packer {
    /// Adds a column whose rows are `entries` or, with `indices`, those of them.
    pub fn column(&mut self, entries: &Flat, indices: Option<Vec<u32>>) -> PackedColumn {
        self.column_start = self.length;
        let entries = self.flat(entries);
        let indices = indices.map(|indices| self.add(Buffer::from_vec(indices)));
        PackedColumn { range: self.column_start..self.length, entries, indices }
    }

    pub fn parts(&self) -> Vec<&[u8]> {
        let padding =
            |length: usize| &[0; ALIGNMENT][..length.next_multiple_of(ALIGNMENT) - length];
        self.buffers.iter().flat_map(|buffer| [buffer.as_slice(), padding(buffer.len())]).collect()
    }

    fn add(&mut self, buffer: Buffer) -> Span {
        let (start, length) = (self.length - self.column_start, buffer.len());
        self.length += length.next_multiple_of(ALIGNMENT);
        self.buffers.push(buffer);
        start..start + length
    }

    fn numbers<T: Native>(&mut self, numbers: &ScalarBuffer<T>) -> PackedValues {
        PackedValues::Numbers(self.add(numbers.inner().clone()), |bytes| T::wrap(bytes.into()))
    }

    fn flat(&mut self, flat: &Flat) -> PackedFlat {
        let nulls = flat.nulls().map(|nulls| self.add(nulls.inner().sliced()));
        let values = match_numbers!(Values, flat.values(), numbers => self.numbers(numbers),
            Values::Boolean(bits) => PackedValues::Boolean(self.add(bits.sliced())),
            Values::Strings(strings) => PackedValues::Strings {
                views: self.add(strings.views().inner().clone()),
                blocks: strings.blocks().iter().map(|block| self.add(block.clone())).collect(),
            },
            Values::List { offsets, items } => PackedValues::List {
                offsets: self.add(offsets.inner().inner().clone()),
                items: Box::new(recurse(|| self.flat(items))),
            },
            Values::Struct { fields, .. } => {
                PackedValues::Struct(recurse(|| fields.iter().map(|it| self.flat(it)).collect()))
            }
        );
        PackedFlat { rows: flat.len(), nulls, values }
    }
}

fn slice(bytes: &Buffer, span: &Span) -> Buffer {
    bytes.slice_with_length(span.start, span.len())
}

impl PackedColumn {
    /// The column, from what `fetch` gives for its range.
    pub fn unpack(&self, fetch: impl FnOnce(Range<usize>) -> Result<Buffer>) -> Result<Vector> {
        let bytes = fetch(self.range.clone())?;
        let entries = Arc::new(self.entries.unpack(&bytes));
        let Some(indices) = &self.indices else { return Ok(Vector::Flat(entries)) };
        let indices = Selection::from(ScalarBuffer::from(slice(&bytes, indices)));
        Ok(Vector::Dictionary { indices, entries })
    }
}

impl PackedFlat {
    fn unpack(&self, bytes: &Buffer) -> Flat {
        let bits = |span| BooleanBuffer::new(slice(bytes, span), 0, self.rows);
        let values = match &self.values {
            PackedValues::Boolean(span) => bits(span).into(),
            PackedValues::Numbers(span, wrap) => wrap(slice(bytes, span)),
            PackedValues::Strings { views, blocks } => {
                let blocks = blocks.iter().map(|block| slice(bytes, block)).collect();
                Strings::new(slice(bytes, views).into(), blocks).into()
            }
            PackedValues::List { offsets, items } => Values::List {
                offsets: OffsetBuffer::new(slice(bytes, offsets).into()),
                items: Arc::new(recurse(|| items.unpack(bytes))),
            },
            PackedValues::Struct(fields) => Values::Struct {
                fields: recurse(|| fields.iter().map(|field| field.unpack(bytes)).collect()),
                rows: self.rows,
            },
        };
        Flat::new(values, self.nulls.as_ref().map(|span| bits(span).into()))
    }
}
