//! Lists of rows.

use std::ops::Deref;

use arrow_buffer::{BooleanBuffer, Buffer, ScalarBuffer};

use crate::simd;

/// Row numbers, shared by the columns that were selected together. They may repeat.
#[derive(Clone, Debug)]
pub struct Selection(ScalarBuffer<u32>);

impl Selection {
    pub fn from_mask(mask: &BooleanBuffer) -> Self {
        simd::set_positions(mask).into()
    }

    /// The entries of this selection at `rows`: first this selection, then that one.
    pub fn take(&self, rows: &[u32]) -> Self {
        simd::gather(self, rows).into()
    }

    pub fn slice(&self, offset: usize, length: usize) -> Self {
        Self(self.0.slice(offset, length))
    }

    pub fn buffer(&self) -> &Buffer {
        self.0.inner()
    }

    /// Whether the two share their storage.
    pub fn is(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl Deref for Selection {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        &self.0
    }
}

impl From<Vec<u32>> for Selection {
    fn from(rows: Vec<u32>) -> Self {
        Self(rows.into())
    }
}

impl From<ScalarBuffer<u32>> for Selection {
    fn from(rows: ScalarBuffer<u32>) -> Self {
        Self(rows)
    }
}

impl FromIterator<u32> for Selection {
    fn from_iter<I: IntoIterator<Item = u32>>(rows: I) -> Self {
        Vec::from_iter(rows).into()
    }
}
