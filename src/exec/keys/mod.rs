//! Finding rows by their keys, for joins and aggregations alike.
//!
//! Each structure here gives distinct keys the numbers 0, 1, 2, ..., and [`ABSENT`] to others.

mod ascending;
mod buckets;
mod dense;
mod entries;
mod filter;
mod shortcut;
mod slots;
mod table;

pub(crate) use ascending::AscendingKeys;
pub(crate) use buckets::Buckets;
pub(crate) use dense::{Bitmap, DenseKeys, Extent};
pub(crate) use entries::ByEntry;
pub(crate) use filter::KeyFilter;
use firesteel_types::DataType;
pub(crate) use shortcut::Shortcut;
pub(crate) use table::KeyTable;

pub(crate) const ABSENT: u32 = u32::MAX;

/// Whether every vector of this type stores integers of at most 64 bits.
pub(crate) fn is_integer(data_type: &DataType) -> bool {
    use DataType as T;
    data_type.is_integral() || matches!(data_type, T::Date | T::Timestamp | T::TimestampNtz)
}
