//! `NEAREST BY`: a join that pairs each left row with the right rows that rank best for it.

use firesteel_types::{Condition, Error, ErrorClass, Result};
use serde::{Deserialize, Serialize};

use crate::unresolved::{Expression, JoinKind};

const MOST_RESULTS: i64 = 100_000;

/// APPROX allows an inexact answer, and gets the exact one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Nearest {
    pub ranking: Expression,
    pub results: i64,
    /// SIMILARITY rather than DISTANCE.
    pub greatest_first: bool,
}

impl Nearest {
    /// Refuses what no such join can be. `written` is how the user named the kind.
    pub fn check(&self, kind: Option<JoinKind>, written: &str, class: ErrorClass) -> Result<()> {
        if !matches!(kind, Some(JoinKind::Inner | JoinKind::Left)) {
            let supported = "'INNER', 'LEFT OUTER'";
            let condition = Condition::new(class, "NEAREST_BY_JOIN.UNSUPPORTED_JOIN_TYPE", "42604");
            return Err(unsupported(condition, "joinType", written, supported));
        }
        if (1..=MOST_RESULTS).contains(&self.results) {
            return Ok(());
        }
        let message = format!(
            "A nearest-by join keeps from 1 to {MOST_RESULTS} rows for each, not {}.",
            self.results
        );
        let condition = Condition::new(class, "NEAREST_BY_JOIN.NUM_RESULTS_OUT_OF_RANGE", "42604");
        let error = condition.error(message).with("numResults", self.results);
        Err(error.with("min", 1).with("max", MOST_RESULTS))
    }
}

/// The error for a `word` that is none of those `supported` for the parameter `name`.
pub fn unsupported(condition: Condition, name: &'static str, word: &str, supported: &str) -> Error {
    let message = format!("A nearest-by join takes one of {supported}, not '{word}'.");
    condition.error(message).with(name, word).with("supported", supported)
}
