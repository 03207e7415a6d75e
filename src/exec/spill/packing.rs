//! Lays vectors out as bytes, and makes vectors that point into those bytes.
//!
//! ```text
//! buffer  buffer  ...  description  its length
//! ```
//!
//! The buffers are the vectors' own. The description is a list of words that gives each vector's
//! form, its kind of values and the lengths of its buffers, in the order of the buffers.

use std::ops::Range;
use std::sync::Arc;

use firesteel_types::{Error, Result, recurse};
use firesteel_vector::{
    BooleanBuffer, Buffer, Flat, OffsetBuffer, ScalarBuffer, Strings, Values, Vector,
};

/// That of the widest values: decimals and the views of strings.
const ALIGNMENT: usize = 16;

const FLAT: usize = 0;
const CONSTANT: usize = 1;
const DICTIONARY: usize = 2;

const BOOLEAN: usize = 0;
const I8: usize = 1;
const I16: usize = 2;
const I32: usize = 3;
const I64: usize = 4;
const I128: usize = 5;
const F32: usize = 6;
const F64: usize = 7;
const STRINGS: usize = 8;
const LIST: usize = 9;
const STRUCT: usize = 10;

/// The pieces of a block, each of which starts at a multiple of [`ALIGNMENT`].
#[derive(Default)]
pub struct Packer {
    buffers: Vec<Buffer>,
    length: usize,
    words: Vec<u64>,
}

impl Packer {
    /// Adds `columns`, and gives the range of the block that [`unpack`] makes them from.
    pub fn add(&mut self, columns: &[Vector]) -> Range<usize> {
        let start = self.length;
        self.word(columns.len());
        for column in columns {
            self.flat(column.entries());
            match column {
                Vector::Flat(_) => self.word(FLAT),
                Vector::Constant { rows, .. } => self.words.extend([CONSTANT as u64, *rows as u64]),
                Vector::Dictionary { indices, .. } => self.tagged(DICTIONARY, indices.buffer()),
            }
        }
        // An even count of words needs no padding, so the last one ends the range.
        self.words.resize(self.words.len() | 1, 0);
        self.word(self.words.len() + 1);
        let description = Buffer::from_vec(std::mem::take(&mut self.words));
        self.length += description.len();
        self.buffers.push(description);
        start..self.length
    }

    pub fn parts(&self) -> Vec<&[u8]> {
        let padding =
            |length: usize| &[0; ALIGNMENT][..length.next_multiple_of(ALIGNMENT) - length];
        let parts = self.buffers.iter().flat_map(|it| [it.as_slice(), padding(it.len())]);
        parts.filter(|part| !part.is_empty()).collect()
    }

    fn word(&mut self, word: usize) {
        self.words.push(word as u64);
    }

    fn buffer(&mut self, buffer: &Buffer) {
        self.word(buffer.len());
        self.length += buffer.len().next_multiple_of(ALIGNMENT);
        self.buffers.push(buffer.clone());
    }

    fn tagged(&mut self, tag: usize, buffer: &Buffer) {
        self.word(tag);
        self.buffer(buffer);
    }

    fn flat(&mut self, flat: &Flat) {
        self.word(flat.len());
        self.buffer(&flat.nulls().map(|nulls| nulls.inner().sliced()).unwrap_or_default());
        match flat.values() {
            Values::Boolean(bits) => self.tagged(BOOLEAN, &bits.sliced()),
            Values::I8(numbers) => self.tagged(I8, numbers.inner()),
            Values::I16(numbers) => self.tagged(I16, numbers.inner()),
            Values::I32(numbers) => self.tagged(I32, numbers.inner()),
            Values::I64(numbers) => self.tagged(I64, numbers.inner()),
            Values::I128(numbers) => self.tagged(I128, numbers.inner()),
            Values::F32(numbers) => self.tagged(F32, numbers.inner()),
            Values::F64(numbers) => self.tagged(F64, numbers.inner()),
            Values::Strings(strings) => {
                self.tagged(STRINGS, strings.views().inner());
                self.word(strings.blocks().len());
                strings.blocks().iter().for_each(|block| self.buffer(block));
            }
            Values::List { offsets, items } => {
                self.tagged(LIST, offsets.inner().inner());
                recurse(|| self.flat(items));
            }
            Values::Struct { fields, .. } => {
                self.words.extend([STRUCT as u64, fields.len() as u64]);
                recurse(|| fields.iter().for_each(|field| self.flat(field)));
            }
        }
    }
}

/// The columns that [`Packer::add`] laid out as `bytes`, which are aligned as its parts were.
pub fn unpack(bytes: &Buffer) -> Result<Vec<Vector>> {
    let words: &[u64] = bytes.typed_data();
    let start = words.last().and_then(|&count| words.len().checked_sub(count as usize));
    let words = words[start.ok_or_else(damaged)?..].iter();
    let mut unpacker = Unpacker { bytes, position: 0, words };
    (0..unpacker.word()?).map(|_| unpacker.vector()).collect()
}

struct Unpacker<'a> {
    bytes: &'a Buffer,
    position: usize,
    words: std::slice::Iter<'a, u64>,
}

fn damaged() -> Error {
    Error::internal("Stored rows are damaged.")
}

impl Unpacker<'_> {
    fn word(&mut self) -> Result<usize> {
        self.words.next().map(|&word| word as usize).ok_or_else(damaged)
    }

    fn buffer(&mut self) -> Result<Buffer> {
        let (start, length) = (self.position, self.word()?);
        self.bytes.get(start..start.saturating_add(length)).ok_or_else(damaged)?;
        self.position += length.next_multiple_of(ALIGNMENT);
        Ok(self.bytes.slice_with_length(start, length))
    }

    fn vector(&mut self) -> Result<Vector> {
        let entries = Arc::new(self.flat()?);
        Ok(match self.word()? {
            FLAT => Vector::Flat(entries),
            CONSTANT => Vector::Constant { value: entries, rows: self.word()? },
            DICTIONARY => {
                Vector::Dictionary { indices: ScalarBuffer::from(self.buffer()?).into(), entries }
            }
            _ => return Err(damaged()),
        })
    }

    fn flat(&mut self) -> Result<Flat> {
        let (rows, nulls) = (self.word()?, self.buffer()?);
        let bits = |buffer| BooleanBuffer::new(buffer, 0, rows);
        let values = match self.word()? {
            BOOLEAN => bits(self.buffer()?).into(),
            I8 => Values::I8(self.buffer()?.into()),
            I16 => Values::I16(self.buffer()?.into()),
            I32 => Values::I32(self.buffer()?.into()),
            I64 => Values::I64(self.buffer()?.into()),
            I128 => Values::I128(self.buffer()?.into()),
            F32 => Values::F32(self.buffer()?.into()),
            F64 => Values::F64(self.buffer()?.into()),
            STRINGS => {
                let views = self.buffer()?.into();
                let blocks = (0..self.word()?).map(|_| self.buffer()).collect::<Result<_>>()?;
                Strings::new(views, blocks).into()
            }
            LIST => Values::List {
                offsets: OffsetBuffer::new(self.buffer()?.into()),
                items: Arc::new(recurse(|| self.flat())?),
            },
            STRUCT => {
                let fields = (0..self.word()?).map(|_| recurse(|| self.flat()));
                Values::Struct { fields: fields.collect::<Result<_>>()?, rows }
            }
            _ => return Err(damaged()),
        };
        Ok(Flat::new(values, (!nulls.is_empty()).then(|| bits(nulls).into())))
    }
}
