//! Counting the characters of UTF-8 without decoding it.

use firesteel_types::{DataType, Error, Result};

/// What positions and lengths count: a string's characters or a binary's bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Character,
    Byte,
}

impl Unit {
    pub fn of(data_type: &DataType) -> Self {
        if *data_type == DataType::Binary { Self::Byte } else { Self::Character }
    }

    #[inline]
    pub fn count(self, text: &[u8]) -> usize {
        if self == Self::Byte || text.is_ascii() {
            return text.len();
        }
        text.iter().filter(|&&byte| starts_character(byte)).count()
    }

    /// The length in bytes of the first `count` units, or of all if there are fewer.
    #[inline]
    pub fn offset(self, text: &[u8], count: usize) -> usize {
        let count = count.min(text.len());
        if self == Self::Byte || text[..count].is_ascii() {
            return count;
        }
        let mut starts = text.iter().enumerate().filter(|(_, byte)| starts_character(**byte));
        starts.nth(count).map_or(text.len(), |(offset, _)| offset)
    }
}

#[inline]
pub fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

/// The bytes of each character.
pub fn characters(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.chunk_by(|_, &next| !starts_character(next))
}

/// Refuses to make a string longer than a view, or Spark, can hold.
pub fn check_length(bytes: usize) -> Result<()> {
    let fits = i32::try_from(bytes).is_ok();
    if fits { Ok(()) } else { Err(Error::not_implemented("A string of over 2,147,483,647 bytes")) }
}
