//! Functions that build and take apart structs, arrays and maps.
//!
//! Their kernels work out positions among the items of a vector and then gather those in one go, so
//! they are written once for every element type.

mod arranging;
mod arrays;
mod combining;
mod embeddings;
mod entries;
mod extraction;
mod maps;
mod positions;
mod ranges;
mod structs;

pub(crate) use embeddings::dimension_mismatch;
use firesteel_types::{DataType, Result, recurse};
pub(crate) use positions::{Pool, extreme, lists, take_or_null};

use crate::{CallSite, Function};

pub(crate) const FAMILIES: &[&[Function]] = &[
    arranging::FUNCTIONS,
    arrays::FUNCTIONS,
    combining::FUNCTIONS,
    embeddings::FUNCTIONS,
    entries::FUNCTIONS,
    extraction::FUNCTIONS,
    maps::FUNCTIONS,
    ranges::FUNCTIONS,
    structs::FUNCTIONS,
];

pub(crate) use arrays::{concatenate, reverse};

pub fn has_map(data_type: &DataType) -> bool {
    recurse(|| match data_type {
        DataType::Array { element, .. } => has_map(element),
        DataType::Struct(fields) => fields.iter().any(|field| has_map(&field.data_type)),
        other => matches!(other, DataType::Map { .. }),
    })
}

impl CallSite<'_> {
    /// The element type of an argument that must be an array, and whether it may hold nulls.
    pub(crate) fn array(&self, index: usize) -> Result<(DataType, bool)> {
        match self.data_type(index) {
            DataType::Array { element, contains_null } => {
                Ok((DataType::clone(element), *contains_null))
            }
            DataType::Null => Ok((DataType::Null, true)),
            _ => Err(self.unexpected_type(index, "ARRAY")),
        }
    }

    /// The key and value types of an argument that must be a map, and whether values may be null.
    fn map(&self, index: usize) -> Result<(DataType, DataType, bool)> {
        match self.data_type(index) {
            DataType::Map { key, value, value_contains_null } => {
                Ok((DataType::clone(key), DataType::clone(value), *value_contains_null))
            }
            _ => Err(self.unexpected_type(index, "MAP")),
        }
    }

    /// Checks that the arguments come in pairs.
    fn pairs(&self) -> Result<()> {
        let paired = self.arguments.len().is_multiple_of(2);
        if paired { Ok(()) } else { Err(self.wrong_arity("2n (n > 0)")) }
    }
}
