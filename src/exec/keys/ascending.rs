//! Numbers for integer keys that never fall, which need no table: each run of them is the next key.

use firesteel_types::{DataType, Result};
use firesteel_vector::{Builder, Flat, Vector, simd};

pub(crate) struct AscendingKeys {
    keys: Builder,
    last: Option<i64>,
}

impl AscendingKeys {
    pub(crate) fn new(data_type: &DataType) -> Self {
        Self { keys: Builder::new(data_type), last: None }
    }

    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.keys.bytes()
    }

    /// The keys in the order of their numbers.
    pub(crate) fn finish(self) -> Flat {
        self.keys.finish()
    }

    /// The number of each row's key. If one falls or is null, none, and nothing changes.
    pub(crate) fn insert(&mut self, column: &Vector) -> Result<Option<Vec<u32>>> {
        let flat = column.flatten();
        let Some(keys) = flat.integers().filter(|_| flat.nulls().is_none()) else {
            return Ok(None);
        };
        let ([first, later @ ..], [earlier @ .., last]) = (&keys[..], &keys[..]) else {
            return Ok(Some(Vec::new()));
        };
        if self.last > Some(*first) || simd::mask_pairs(earlier, later, |a, b| a > b).has_true() {
            return Ok(None);
        }
        let goes_on = self.last.replace(*last) == Some(*first);
        let mut number = self.len() as u32 - u32::from(goes_on);
        let mut numbers = vec![number];
        simd::extend(
            &mut numbers,
            earlier.iter().zip(later).map(|(earlier, later)| {
                number += u32::from(earlier != later);
                number
            }),
        );
        if !goes_on {
            self.keys.append_rows(&flat, &[0])?;
        }
        let ends = simd::set_positions(&simd::mask_pairs(earlier, later, |a, b| a != b));
        self.keys.append_rows(&flat.slice(1, later.len()), &ends)?;
        Ok(Some(numbers))
    }
}
