//! The operators of a recursive common table expression.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Recursion {
    /// The rows of the first input, then those of the second, again and again until it has none.
    /// Both are matched by position, under new ids.
    Loop {
        id: u64,
        limits: RecursionLimits,
        /// How many of the first rows are enough.
        wanted: Option<u64>,
    },
    /// The rows that the enclosing loop of this `id` gave last. It has no input.
    Previous { id: u64 },
}

/// What a recursion must not exceed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RecursionLimits {
    pub levels: Option<u64>,
    pub rows: Option<u64>,
}

impl Recursion {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Loop { .. } => "Recursion",
            Self::Previous { .. } => "PreviousLevel",
        }
    }
}
