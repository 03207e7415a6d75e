//! The frequent-items sketch of DataSketches with a count of nulls, and its bytes in Spark.
//!
//! The library's sketch holds each item as the bytes that Spark writes for it.

use arrow_buffer::ToByteSlice;
use datasketches::codec::{BytesReader, BytesWriter, Value};
use datasketches::frequencies::{ErrorType, FrequentItemsSketch};
use firesteel_types::{DataType as T, Error, Result};
use firesteel_vector::{Builder, Flat, Values, match_numbers};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Item(Vec<u8>);

impl Value for Item {
    fn encode(&self, writer: &mut BytesWriter) {
        writer.write_u32_le(self.0.len() as u32);
        writer.write_slice(&self.0);
    }

    fn decode(reader: &mut BytesReader) -> std::result::Result<Self, datasketches::error::Error> {
        let length = reader.read_u32_le()?;
        Ok(Self(reader.read_slice(length as usize)?.to_vec()))
    }
}

/// How Spark writes the items of a type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// A bit each.
    Boolean,
    /// This many little-endian bytes, after a tag for the type if there is one.
    Fixed(usize, Option<u8>),
    /// A length and that many bytes.
    Text,
    /// The same, of a big-endian number.
    WideDecimal,
}

impl Layout {
    pub fn of(data_type: &T) -> Option<Self> {
        Some(match data_type {
            T::Boolean => Self::Boolean,
            T::Byte => Self::Fixed(1, Some(2)),
            T::Short => Self::Fixed(2, Some(3)),
            T::Float => Self::Fixed(4, Some(6)),
            T::Integer | T::Date => Self::Fixed(4, Some(9)),
            T::Long | T::Double | T::Timestamp | T::TimestampNtz => Self::Fixed(8, None),
            T::Decimal(decimal) => match decimal.precision {
                ..=9 => Self::Fixed(4, Some(9)),
                10..=18 => Self::Fixed(8, None),
                _ => Self::WideDecimal,
            },
            T::String => Self::Text,
            _ => return None,
        })
    }

    /// Sets `item` to the bytes of a row.
    #[inline]
    pub fn encode(self, column: &Flat, row: usize, item: &mut Item) -> Result<()> {
        let out = &mut item.0;
        out.clear();
        match self {
            Self::Boolean => out.push(column.booleans()?.value(row).into()),
            Self::Text => out.extend_from_slice(column.strings()?.get(row)),
            Self::Fixed(width, _) => match_numbers!(Values, column.values(),
                numbers => out.extend_from_slice(&numbers[row].to_byte_slice()[..width]),
                _ => return Err(Error::internal("An item is no number.")),
            ),
            Self::WideDecimal => {
                let unscaled = column.slice(row, 1).wide_decimals()?[0];
                let redundant = (unscaled ^ unscaled >> 127).leading_zeros() as usize - 1;
                out.extend_from_slice(&unscaled.to_be_bytes()[redundant / 8..]);
            }
        }
        Ok(())
    }

    /// The integer that an item's bytes spell.
    fn integer(self, item: &[u8]) -> i128 {
        let mut bytes = item.to_vec();
        if self != Self::WideDecimal {
            bytes.reverse();
        }
        let sign = bytes.first().map_or(0, |&first| i128::from(first as i8) >> 8);
        bytes.iter().fold(sign, |number, &byte| number << 8 | i128::from(byte))
    }

    pub fn decode(self, item: &[u8], data_type: &T, column: &mut Builder) -> Result<()> {
        let bits = self.integer(item);
        match (data_type, item.len()) {
            (T::String, _) => column.push_bytes(item),
            (T::Boolean, _) => column.push_boolean(bits != 0),
            (T::Decimal(_), _) => column.push_decimal(bits),
            (T::Float, _) => column.push(f32::from_bits(bits as u32)),
            (T::Double, _) => column.push(f64::from_bits(bits as u64)),
            (_, 1) => column.push(bits as i8),
            (_, 2) => column.push(bits as i16),
            (_, 4) => column.push(bits as i32),
            _ => column.push(bits as i64),
        }
    }

    /// Java's `hashCode` of an item.
    fn hash_code(self, item: &[u8]) -> i32 {
        let bits = self.integer(item) as i64;
        match self {
            Self::Boolean => [1237, 1231][usize::from(bits != 0)],
            Self::Text => String::from_utf8_lossy(item)
                .encode_utf16()
                .fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into())),
            Self::Fixed(8, _) => (bits ^ bits >> 32) as i32,
            _ => bits as i32,
        }
    }
}

pub(super) struct Frequencies {
    sketch: FrequentItemsSketch<Item>,
    pub nulls: i64,
}

fn slots_for(items: usize) -> usize {
    (items * 4).div_ceil(3).next_power_of_two().max(8)
}

/// Where the items of a sketch's bytes start, and how many there are.
fn item_section(bytes: &[u8]) -> Option<(usize, usize)> {
    if bytes.first()? & 0x3f == 1 {
        return Some((8, 0));
    }
    let count = u32::from_le_bytes(*bytes.get(8..)?.first_chunk()?) as usize;
    Some((32 + 8 * count, count))
}

impl Frequencies {
    /// A sketch that counts exactly up to `tracked` different items.
    pub fn new(tracked: i64) -> Result<Self> {
        let sketch = FrequentItemsSketch::new(slots_for(tracked as usize));
        Ok(Self { sketch: sketch.map_err(Error::internal)?, nulls: 0 })
    }

    #[inline]
    pub fn add(&mut self, item: &Item) {
        self.sketch.update_ref(item);
    }

    /// None if the counts would overflow.
    pub fn absorb(&mut self, other: &Self) -> Option<()> {
        i64::try_from(self.sketch.total_weight().checked_add(other.sketch.total_weight())?).ok()?;
        self.nulls = self.nulls.checked_add(other.nulls)?;
        self.sketch.merge(&other.sketch);
        Some(())
    }

    pub fn bytes(&self) -> usize {
        self.sketch.estimated_size() + self.sketch.num_retained() * 16
    }

    /// The `count` commonest items with their counts, where None stands for null.
    pub fn commonest(&self, layout: Layout, count: usize) -> Vec<(Option<Vec<u8>>, i64)> {
        let mut rows = self.sketch.frequent_items(ErrorType::NoFalseNegatives);
        rows.sort_by(|left, right| left.item().0.cmp(&right.item().0));
        // Ties come in the order in which Spark walks its hash table.
        let mut slots = vec![None; slots_for(rows.len())];
        let mask = slots.len() - 1;
        for row in &rows {
            let hash = i64::from(layout.hash_code(&row.item().0)) as u64;
            let hash = (hash ^ hash >> 33).wrapping_mul(0xff51_afd7_ed55_8ccd);
            let hash = (hash ^ hash >> 33).wrapping_mul(0xc4ce_b9fe_1a85_ec53);
            let mut slot = (hash ^ hash >> 33) as usize & mask;
            while slots[slot].is_some() {
                slot = (slot + 1) & mask;
            }
            slots[slot] = Some(row);
        }
        let stride = (slots.len() as f64 * 0.618_033_988_749_894_9) as usize | 1;
        let walked = (0..slots.len()).filter_map(|step| slots[step.wrapping_mul(stride) & mask]);
        let certain = walked.filter(|row| row.lower_bound() >= self.sketch.maximum_error());
        let mut items =
            Vec::from_iter(certain.map(|row| (Some(row.item().0.clone()), row.estimate() as i64)));
        items.extend((self.nulls > 0).then_some((None, self.nulls)));
        items.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        items.truncate(count);
        items
    }

    pub fn write(&self, layout: Layout) -> Vec<u8> {
        let mut bytes = self.sketch.serialize();
        let (start, count) = item_section(&bytes).unwrap_or((bytes.len(), 0));
        match layout {
            Layout::Text | Layout::WideDecimal => {}
            Layout::Boolean => {
                let items = bytes.split_off(start);
                let bits = items.chunks(5).rev().fold(0, |bits, item| bits << 1 | item[4]);
                bytes.extend((count > 0).then_some(bits));
            }
            Layout::Fixed(width, tag) => {
                for item in bytes.split_off(start).chunks(4 + width) {
                    bytes.extend(tag.iter().chain(&item[4..]));
                }
            }
        }
        bytes.extend(self.nulls.to_be_bytes());
        bytes
    }

    pub fn read(layout: Layout, bytes: &[u8]) -> Option<Self> {
        let (bytes, nulls) = bytes.split_last_chunk()?;
        let (start, count) = item_section(bytes)?;
        let (head, items) = bytes.split_at_checked(start)?;
        let mut framed = BytesWriter::new();
        framed.write_slice(head);
        match layout {
            Layout::Text | Layout::WideDecimal => framed.write_slice(items),
            Layout::Boolean => {
                for position in 0..count {
                    Item(vec![items.get(position / 8)? >> (position % 8) & 1]).encode(&mut framed);
                }
            }
            Layout::Fixed(width, tag) => {
                for item in items.chunks(width + tag.as_slice().len()) {
                    framed.write_u32_le(width as u32);
                    framed.write_slice(item.strip_prefix(tag.as_slice())?);
                }
            }
        }
        let sketch = FrequentItemsSketch::deserialize(framed.as_slice()).ok()?;
        Some(Self { sketch, nulls: i64::from_be_bytes(*nulls) })
    }
}
