//! A column of a batch, in one of three forms.

use std::sync::Arc;

use firesteel_types::{DataType, Result, Value};

use crate::{BooleanBuffer, Builder, Flat, NullBuffer, Selection};

#[derive(Clone, Debug)]
pub enum Vector {
    Flat(Arc<Flat>),
    /// The one row of `value`, `rows` times.
    Constant {
        value: Arc<Flat>,
        rows: usize,
    },
    /// Row `i` is `entries[indices[i]]`; a null is an entry too. Entries may repeat or be unused.
    /// Batches that share the `Arc` of their entries can share work done on them.
    Dictionary {
        indices: Selection,
        entries: Arc<Flat>,
    },
}

impl From<Flat> for Vector {
    fn from(flat: Flat) -> Self {
        Self::Flat(Arc::new(flat))
    }
}

impl Vector {
    pub fn constant(value: &Value, data_type: &DataType, rows: usize) -> Result<Self> {
        Ok(Self::Constant { value: Arc::new(Flat::from_values(data_type, [value])?), rows })
    }

    pub fn nulls(data_type: &DataType, rows: usize) -> Self {
        let mut builder = Builder::new(data_type);
        builder.push_null();
        Self::Constant { value: Arc::new(builder.finish()), rows }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Flat(flat) => flat.len(),
            Self::Constant { rows, .. } => *rows,
            Self::Dictionary { indices, .. } => indices.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The stored values that the rows refer to.
    #[inline]
    pub fn entries(&self) -> &Arc<Flat> {
        match self {
            Self::Flat(entries)
            | Self::Constant { value: entries, .. }
            | Self::Dictionary { entries, .. } => entries,
        }
    }

    /// Where in [`Self::entries`] a row's value is.
    #[inline]
    pub fn entry_of(&self, row: usize) -> usize {
        match self {
            Self::Flat(_) => row,
            Self::Constant { .. } => 0,
            Self::Dictionary { indices, .. } => indices[row] as usize,
        }
    }

    /// One value for each row. This is free for a flat vector, and a gather otherwise.
    pub fn flatten(&self) -> Arc<Flat> {
        match self {
            Self::Flat(flat) | Self::Constant { value: flat, rows: 1 } => flat.clone(),
            Self::Constant { value, rows } => Arc::new(value.take(&vec![0; *rows])),
            Self::Dictionary { indices, entries } => Arc::new(entries.take(indices)),
        }
    }

    /// The validity bits of the rows, if any of them is null.
    pub fn validity(&self) -> Option<NullBuffer> {
        let valid = NullBuffer::new(self.spread_bits(self.entries().nulls()?.inner()));
        (valid.null_count() > 0).then_some(valid)
    }

    /// The rows of a boolean vector that are true, and so not null.
    pub fn true_rows(&self) -> Result<BooleanBuffer> {
        if self.entries().len() > 16 * self.len() && self.entries().nulls().is_some() {
            return self.flatten().true_rows();
        }
        Ok(self.spread_bits(&self.entries().true_rows()?))
    }

    /// From a bit for each entry, a bit for each row.
    fn spread_bits(&self, bits: &BooleanBuffer) -> BooleanBuffer {
        match self {
            Self::Flat(_) => bits.clone(),
            Self::Constant { rows, .. } if bits.value(0) => BooleanBuffer::new_set(*rows),
            Self::Constant { rows, .. } => BooleanBuffer::new_unset(*rows),
            Self::Dictionary { indices, .. } => crate::bits::take_bits(bits, indices),
        }
    }

    /// The given rows, without copying a value.
    pub fn select(&self, rows: &Selection) -> Self {
        match self {
            Self::Flat(flat) => Self::Dictionary { indices: rows.clone(), entries: flat.clone() },
            Self::Constant { value, .. } => {
                Self::Constant { value: value.clone(), rows: rows.len() }
            }
            Self::Dictionary { indices, entries } => {
                Self::Dictionary { indices: indices.take(rows), entries: entries.clone() }
            }
        }
    }

    pub fn slice(&self, offset: usize, length: usize) -> Self {
        match self {
            Self::Flat(flat) if length == flat.len() => self.clone(),
            Self::Flat(flat) => flat.slice(offset, length).into(),
            Self::Constant { value, .. } => Self::Constant { value: value.clone(), rows: length },
            Self::Dictionary { indices, entries } => {
                let indices = indices.slice(offset, length);
                Self::Dictionary { indices, entries: entries.clone() }
            }
        }
    }

    /// One row, boxed: for literals, bounds and tests, never for a loop over data.
    pub fn value(&self, row: usize, data_type: &DataType) -> Value {
        self.entries().value(self.entry_of(row), data_type)
    }
}
