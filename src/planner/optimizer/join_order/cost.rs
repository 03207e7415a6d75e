//! What a tree of joins costs, in units of about one row passing through one operator.

use firesteel_plan::logical::JoinKind;

use super::graph::{Link, Set};
use crate::optimizer::estimate::FEW_ROWS;

/// Decoding one row of a relation.
const READ: f64 = 1.0;
/// Storing one row and putting it in a hash table.
const BUILD: f64 = 6.0;
/// Looking one row up in a table that fits the cache, and in one that does not.
const PROBE: f64 = 1.0;
const PROBE_LARGE: f64 = 3.0;
const CACHED_ROWS: f64 = 100_000.0;
/// Putting one row of the result together.
const EMIT: f64 = 1.0;

#[derive(Clone, Copy)]
pub struct Cost {
    pub rows: f64,
    /// What no later join makes cheaper, such as the build sides.
    fixed: f64,
    /// The last pipeline, which a runtime filter on its source makes cheaper.
    streaming: f64,
    source: Set,
}

impl Cost {
    /// `work` counts the rows of the relation's operators that a runtime filter would spare.
    pub fn of_relation(set: Set, rows: f64, work: f64) -> Self {
        Self { rows, fixed: 0.0, streaming: READ * work, source: set }
    }

    pub fn total(&self) -> f64 {
        self.fixed + self.streaming
    }

    /// The cost of a join that gives `rows`.
    pub fn join(kind: JoinKind, link: Link, left: &Self, right: &Self, rows: f64) -> Self {
        let Link::Keys(keyed) = link else {
            let pairs = left.rows * right.rows;
            return left.probing(right, 1.0, 1.0, pairs, rows);
        };
        let (probe, build, matching) = match kind {
            _ if builds_left(kind, left.rows, right.rows) => (right, left, left.rows),
            JoinKind::Inner | JoinKind::Semi => (left, right, rows),
            _ => (left, right, left.rows),
        };
        let passing = (matching / probe.rows).min(1.0);
        let read = if keyed & probe.source != 0 { passing } else { 1.0 };
        probe.probing(build, read, passing, 0.0, rows)
    }

    /// Runtime filters leave the fractions `read` of this pipeline and `passing` of its rows.
    fn probing(&self, build: &Self, read: f64, passing: f64, pairs: f64, rows: f64) -> Self {
        let probe = if build.rows > CACHED_ROWS { PROBE_LARGE } else { PROBE };
        // A plan that multiplies rows is too costly to bet that a later filter will spare it.
        let multiplied = pairs + EMIT * (rows - self.rows).max(0.0);
        Self {
            rows,
            fixed: self.fixed + build.total() + BUILD * build.rows + multiplied,
            streaming: self.streaming * read
                + probe * self.rows * passing
                + EMIT * rows.min(self.rows),
            source: self.source,
        }
    }
}

/// Whether a join is better built on its left input. An inner join's sides are ordered already.
pub fn builds_left(kind: JoinKind, left_rows: f64, right_rows: f64) -> bool {
    matches!(kind, JoinKind::Left | JoinKind::Full | JoinKind::Semi | JoinKind::Anti)
        && right_rows > left_rows.max(FEW_ROWS)
}
