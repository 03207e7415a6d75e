//! The sets that ROLLUP, CUBE and GROUPING SETS stand for.

use firesteel_types::{Error, Result};
use serde::{Deserialize, Serialize};

const MOST_SETS: usize = 1 << 16;

/// Each set is positions in a list of keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupingSets(pub Vec<Vec<usize>>);

impl GroupingSets {
    pub fn one(set: Vec<usize>) -> Self {
        Self(vec![set])
    }

    /// All the parts, then all but the last, and so on down to none.
    pub fn rollup(parts: impl IntoIterator<Item = Vec<usize>>) -> Result<Self> {
        let parts = Vec::from_iter(parts);
        Self::of((0..=parts.len()).rev().map(|length| parts[..length].concat()))
    }

    /// Every choice among the parts.
    pub fn cube(parts: impl IntoIterator<Item = Vec<usize>>) -> Result<Self> {
        Self::product(parts.into_iter().map(|part| Self(vec![part, Vec::new()])))
    }

    pub fn sum(terms: Vec<Self>) -> Result<Self> {
        Self::of(terms.into_iter().flat_map(|term| term.0))
    }

    /// The union of each way to take one set from every factor.
    pub fn product(factors: impl IntoIterator<Item = Self>) -> Result<Self> {
        factors.into_iter().try_fold(Self::one(Vec::new()), |Self(lefts), Self(rights)| {
            let pairs = lefts.iter().flat_map(|left| rights.iter().map(move |right| [left, right]));
            Self::of(pairs.map(|pair| pair.map(Vec::as_slice).concat()))
        })
    }

    fn of(sets: impl Iterator<Item = Vec<usize>>) -> Result<Self> {
        let sets = Vec::from_iter(sets.take(MOST_SETS + 1));
        if sets.len() > MOST_SETS {
            return Err(Error::not_implemented(format!("More than {MOST_SETS} grouping sets")));
        }
        Ok(Self(sets))
    }
}
