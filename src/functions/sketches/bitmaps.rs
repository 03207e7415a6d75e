//! Bitmaps of 32,768 bits, which count distinct integers exactly, a bucket at a time.

use arrow_buffer::bit_chunk_iterator::UnalignedBitChunk;
use firesteel_types::DataType::{Binary, Long};
use firesteel_types::{Condition, Error, ErrorClass, Result};
use firesteel_vector::Vector;

use crate::aggregate::{GroupedRows, Summarizer};
use crate::{BoundAggregate, CallSite, Function};

const BYTES: usize = 4096;
const BITS: i64 = BYTES as i64 * 8;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["bitmap_bucket_number"],
        python: &["bitmap_bucket_number(col: ColumnOrName)"],
        doc: "Which bitmap holds the bit of an integer.",
        example: ("bitmap_bucket_number(40000)", "2"),
        ..Function::scalar(|site| {
            site.signature(&[Long], Long)?.kernel(|call| {
                call.map_numbers(|n: i64| if n > 0 { 1 + (n - 1) / BITS } else { n / BITS })
            })
        })
    },
    Function {
        names: &["bitmap_bit_position"],
        python: &["bitmap_bit_position(col: ColumnOrName)"],
        doc: "Which bit of its bitmap stands for an integer.",
        example: ("bitmap_bit_position(40000)", "7231"),
        ..Function::scalar(|site| {
            site.signature(&[Long], Long)?.kernel(|call| {
                call.map_numbers(|n: i64| if n > 0 { (n - 1) % BITS } else { -(n % BITS) })
            })
        })
    },
    Function {
        names: &["bitmap_count"],
        python: &["bitmap_count(col: ColumnOrName)"],
        doc: "How many bits of a bitmap are set.",
        example: ("bitmap_count(X'0F01')", "5"),
        ..Function::scalar(|site| {
            site.exact_signature(1, &[Binary], Long)?.kernel(|call| {
                call.map(|bitmap: &[u8]| {
                    UnalignedBitChunk::new(bitmap, 0, bitmap.len() * 8).count_ones() as i64
                })
            })
        })
    },
    Function {
        names: &["bitmap_construct_agg"],
        python: &["bitmap_construct_agg(col: ColumnOrName)"],
        doc: "The bitmap in which the bits at the given positions are set.",
        example: ("bitmap_count(bitmap_construct_agg(7))", "1"),
        ..Function::aggregate(|site| {
            Bitmaps::Construct.bind(site.signature(&[Long], Binary)?.with_nullable(false))
        })
    },
    Function {
        names: &["bitmap_or_agg"],
        python: &["bitmap_or_agg(col: ColumnOrName)"],
        doc: "The bitmap of the bits that are set in any of the bitmaps.",
        example: ("bitmap_count(bitmap_or_agg(X'03'))", "2"),
        ..Function::aggregate(|site| combine(site, Bitmaps::Or))
    },
    Function {
        names: &["bitmap_and_agg"],
        python: &["bitmap_and_agg(col: ColumnOrName)"],
        doc: "The bitmap of the bits that are set in all of the bitmaps.",
        example: ("bitmap_count(bitmap_and_agg(X'03'))", "2"),
        ..Function::aggregate(|site| combine(site, Bitmaps::And))
    },
];

#[derive(PartialEq)]
enum Bitmaps {
    Construct,
    Or,
    And,
}

fn combine(site: &CallSite, operation: Bitmaps) -> Result<BoundAggregate> {
    operation.bind(site.exact_signature(1, &[Binary], Binary)?.with_nullable(false))
}

impl Summarizer for Bitmaps {
    type State = Vec<u8>;

    fn start(&self) -> Result<Vec<u8>> {
        Ok(vec![if *self == Self::And { u8::MAX } else { 0 }; BYTES])
    }

    fn update(&self, rows: GroupedRows<Self>, arguments: &[Vector]) -> Result<()> {
        let column = arguments[0].flatten();
        if *self != Self::Construct {
            return rows.each_bytes(&column, |bitmap, other| self.merge(bitmap, other));
        }
        let positions = column.numbers::<i64>()?;
        rows.each(column.nulls(), |bitmap, row| match positions[row] {
            position @ 0..BITS => {
                bitmap[position as usize / 8] |= 1 << (position % 8);
                Ok(())
            }
            position => Err(invalid_position(position)),
        })
    }

    fn merge(&self, bitmap: &mut Vec<u8>, other: &[u8]) -> Result<()> {
        if *self == Self::And {
            bitmap.iter_mut().zip(other).for_each(|(own, other)| *own &= other);
            bitmap[other.len().min(BYTES)..].fill(0);
        } else {
            bitmap.iter_mut().zip(other).for_each(|(own, other)| *own |= other);
        }
        Ok(())
    }

    fn export(&self, bitmap: Vec<u8>) -> Result<Vec<u8>> {
        Ok(bitmap)
    }

    fn bytes(_: &Vec<u8>) -> usize {
        BYTES
    }
}

#[cold]
fn invalid_position(position: i64) -> Error {
    Condition::new(ErrorClass::ArrayIndexOutOfBounds, "INVALID_BITMAP_POSITION", "22003")
        .error(format!("The position {position} is outside a bitmap of {BITS} bits."))
        .with("bitPosition", position)
        .with("bitmapNumBytes", BYTES)
        .with("bitmapNumBits", BITS)
}
