//! Counting the characters of UTF-8 without decoding it.

use firesteel_types::{DataType, Error, Result};

const ONES: u64 = u64::MAX / 255;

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
        let (mut skipped, mut count) = (0, count);
        for word in text.as_chunks::<8>().0 {
            let word = u64::from_le_bytes(*word);
            // Each byte of `running` counts the characters that start up to it.
            let running = ((!word >> 7 | word >> 6) & ONES).wrapping_mul(ONES);
            if (running >> 56) as usize > count {
                let beyond = (running + ONES * (127 - count as u64)) & (ONES << 7);
                return skipped + beyond.trailing_zeros() as usize / 8;
            }
            (skipped, count) = (skipped + 8, count - (running >> 56) as usize);
        }
        let mut starts = (skipped..text.len()).filter(|&at| starts_character(text[at]));
        starts.nth(count).unwrap_or(text.len())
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

/// Refuses to make a string longer than a view, or Spark, or memory can hold.
pub fn check_length(bytes: usize) -> Result<()> {
    let fits = i32::try_from(bytes).is_ok();
    if fits {
        crate::check_size(bytes)
    } else {
        Err(Error::not_implemented("A string of over 2,147,483,647 bytes"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_are_those_of_decoded_characters() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let letters =
                (0..random.usize(..30)).map(|_| ['a', 'b', 'é', '東', '😀'][random.usize(..5)]);
            let text = String::from_iter(letters);
            for count in 0..32 {
                let expected = text.char_indices().nth(count).map_or(text.len(), |(at, _)| at);
                assert_eq!(Unit::Character.offset(text.as_bytes(), count), expected);
            }
        }
    }
}
