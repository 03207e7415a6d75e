//! Keeping small integers and short strings in fewer bytes while they wait in partitions, where
//! new memory and the disk cost more than the conversions do.

use std::sync::Arc;

use firesteel_types::Result;
use firesteel_vector::{Flat, Strings, Values, Vector, View, simd};

/// How a column is kept. Of those that suit a type, a later one holds all that an earlier one does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Width {
    /// Integers of 64 bits in 8.
    Byte,
    /// Integers of 64 bits in 32.
    Half,
    /// Strings of up to seven bytes in a word, with their length in its lowest byte.
    Word,
    Full,
}

impl Width {
    /// The narrowest that holds `column`, from `self` on.
    pub(super) fn widened_for(self, column: &Flat) -> Self {
        let any_bits = |words: Vec<u64>| words.into_iter().fold(0, |bits, word| bits | word);
        self.max(match column.values() {
            _ if self == Self::Full => self,
            Values::I64(numbers) => match simd::bounds(numbers) {
                None | Some((-0x80.., ..0x80)) => Self::Byte,
                Some((-0x8000_0000.., ..0x8000_0000)) => Self::Half,
                Some(_) => Self::Full,
            },
            Values::Strings(text)
                if any_bits(simd::map(text.views(), |view| View::length(view) as u64)) < 8 =>
            {
                Self::Word
            }
            _ => Self::Full,
        })
    }

    pub(super) fn narrow(self, column: Arc<Flat>) -> Arc<Flat> {
        let values: Values = match (self, column.values()) {
            (Self::Byte, Values::I64(numbers)) => simd::map(numbers, |own| own as i8).into(),
            (Self::Half, Values::I64(numbers)) => simd::map(numbers, |own| own as i32).into(),
            (Self::Word, Values::Strings(text)) => {
                simd::map(text.views(), |view| (view >> 24) as i64 | view as i64 & 0xff).into()
            }
            _ => return column,
        };
        Arc::new(Flat::new(values, column.nulls().cloned()))
    }

    pub(super) fn restore(self, column: Vector) -> Result<Vector> {
        let flat = column.entries();
        let values: Values = match self {
            Self::Byte => simd::map(flat.numbers::<i8>()?, i64::from).into(),
            Self::Half => simd::map(flat.numbers::<i32>()?, i64::from).into(),
            Self::Word => {
                let view = |word: i64| u128::from(word as u64 >> 8) << 32 | u128::from(word as u8);
                Strings::new(simd::map(flat.numbers()?, view).into(), Arc::new([])).into()
            }
            Self::Full => return Ok(column),
        };
        Ok(Flat::new(values, flat.nulls().cloned()).into())
    }
}
