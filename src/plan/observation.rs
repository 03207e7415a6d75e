//! The operator that aggregates the rows that pass through it, for `DataFrame.observe`.

use std::fmt;
use std::sync::{Arc, OnceLock};

use firesteel_types::Value;
use serde::{Deserialize, Serialize};

use crate::AggregateCall;

/// Its output is its input. No rule moves a filter or a limit below it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Observation {
    pub aggregates: Vec<AggregateCall>,
    #[serde(skip)]
    pub results: Observed,
}

/// Where the first query that succeeds leaves the value of each aggregate.
#[derive(Clone, Default)]
pub struct Observed(pub Arc<OnceLock<Vec<Value>>>);

/// By identity, so that a plan's fingerprint does not change when the values arrive.
impl fmt::Debug for Observed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:p}", self.0)
    }
}
