//! Single values, for literals, statistics and bounds. Columns of data are vectors, never these.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A stored value. The [`DataType`](crate::DataType) beside it says what it means.
///
/// `==` is identity, as plans need it: NaN equals NaN, and 0.0 differs from -0.0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Value {
    Null,
    Boolean(bool),
    /// An integer of any width, a date, a time, a timestamp or an ANSI interval.
    Integer(i64),
    /// A float or a double.
    Float(f64),
    /// An unscaled decimal.
    Decimal(i128),
    /// A string as UTF-8, or a binary.
    Bytes(Arc<[u8]>),
    Interval(CalendarInterval),
    /// An array's elements, or a map's entries as structs of key and value.
    List(Arc<[Value]>),
    Struct(Arc<[Value]>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CalendarInterval {
    pub months: i32,
    pub days: i32,
    pub microseconds: i64,
}

impl CalendarInterval {
    /// The form in which a vector stores it.
    pub fn pack(self) -> i128 {
        i128::from(self.months) << 96
            | i128::from(self.days as u32) << 64
            | i128::from(self.microseconds as u64)
    }

    pub fn unpack(bits: i128) -> Self {
        Self { months: (bits >> 96) as i32, days: (bits >> 64) as i32, microseconds: bits as i64 }
    }
}

impl Value {
    pub fn string(text: &str) -> Self {
        Self::Bytes(text.as_bytes().into())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_boolean(&self) -> Option<bool> {
        if let Self::Boolean(value) = self { Some(*value) } else { None }
    }

    pub fn as_integer(&self) -> Option<i64> {
        if let Self::Integer(value) = self { Some(*value) } else { None }
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        std::str::from_utf8(self.as_bytes()?).ok()
    }

    /// Orders two plain values of one type. Nulls, NaN and nested values give `None`.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Boolean(left), Self::Boolean(right)) => Some(left.cmp(right)),
            (Self::Integer(left), Self::Integer(right)) => Some(left.cmp(right)),
            (Self::Float(left), Self::Float(right)) => left.partial_cmp(right),
            (Self::Decimal(left), Self::Decimal(right)) => Some(left.cmp(right)),
            (Self::Bytes(left), Self::Bytes(right)) => Some(left.cmp(right)),
            _ => None,
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Float(left), Self::Float(right)) => left.to_bits() == right.to_bits(),
            (Self::Interval(left), Self::Interval(right)) => left == right,
            (Self::List(left), Self::List(right)) | (Self::Struct(left), Self::Struct(right)) => {
                left == right
            }
            _ => self.compare(other) == Some(Ordering::Equal),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Null => {}
            Self::Boolean(value) => value.hash(state),
            Self::Integer(value) => value.hash(state),
            Self::Float(value) => value.to_bits().hash(state),
            Self::Decimal(value) => value.hash(state),
            Self::Bytes(value) => value.hash(state),
            Self::Interval(value) => value.hash(state),
            Self::List(values) | Self::Struct(values) => values.hash(state),
        }
    }
}
