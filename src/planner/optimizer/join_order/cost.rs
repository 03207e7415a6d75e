//! What a tree of joins costs, in units of about one row passing through one operator.

use std::rc::Rc;

use firesteel_plan::Attribute;
use firesteel_plan::logical::JoinKind;
use firesteel_types::DataType;

use super::graph::{Key, Set};
use crate::optimizer::estimate::{Estimate, FEW_ROWS};

/// Decoding one row of a relation.
const READ: f64 = 1.0;
/// Putting one row in a hash table, and storing one column of it.
const BUILD: f64 = 4.0;
const STORE_NUMBER: f64 = 0.5;
const STORE_OTHER: f64 = 1.5;
/// Looking one row up in a table that fits the cache, and in one that does not.
const PROBE: f64 = 1.0;
const PROBE_LARGE: f64 = 3.0;
const CACHED_ROWS: f64 = 100_000.0;
/// Putting one row of the result together.
const EMIT: f64 = 1.0;

#[derive(Clone)]
pub struct Cost {
    pub estimate: Rc<Estimate>,
    /// What no later join makes cheaper, such as the build sides.
    fixed: f64,
    /// The last pipeline, which a runtime filter on its source makes cheaper.
    streaming: f64,
    source: Set,
    /// Storing one row.
    width: f64,
}

impl Cost {
    /// `work` counts the rows of the relation's operators that a runtime filter would spare.
    pub fn of_relation(set: Set, columns: &[Attribute], estimate: Rc<Estimate>, work: f64) -> Self {
        let width = columns.iter().map(|column| match column.data_type() {
            DataType::String | DataType::Binary => STORE_OTHER,
            nested if nested.is_nested() => STORE_OTHER,
            _ => STORE_NUMBER,
        });
        Self { estimate, fixed: 0.0, streaming: READ * work, source: set, width: width.sum() }
    }

    pub fn total(&self) -> f64 {
        self.fixed + self.streaming
    }

    /// The cost of a join whose result has this `estimate`.
    pub fn join(kind: JoinKind, keys: &[Key], sides: [&Self; 2], estimate: Rc<Estimate>) -> Self {
        let swap = builds_left(kind, sides[0].estimate.rows, sides[1].estimate.rows);
        let (probe_at, build_at) = if swap { (1, 0) } else { (0, 1) };
        let (probe, build) = (sides[probe_at], sides[build_at]);
        let (probe_rows, build_rows) = (probe.estimate.rows, build.estimate.rows);

        // What the runtime filters leave of the probe side's rows, and of its pipeline's work.
        let (mut passing, mut read) = (1.0, 1.0);
        for key in keys.iter().filter(|_| swap || matches!(kind, JoinKind::Inner | JoinKind::Semi))
        {
            let (wanted, offered) = (key.sides[probe_at], key.sides[build_at]);
            let share = probe.estimate.share_found(wanted, &build.estimate, offered);
            passing *= share;
            read *= if key.reaches & probe.source == 0 { 1.0 } else { share };
        }
        // A plan that multiplies rows is too costly to bet that a later filter will spare it.
        let pairs = if keys.is_empty() { probe_rows * build_rows } else { 0.0 };
        let multiplied = pairs + EMIT * (estimate.rows - probe_rows).max(0.0);
        let look_up = if build_rows > CACHED_ROWS { PROBE_LARGE } else { PROBE };
        let probing = look_up * probe_rows * passing + EMIT * estimate.rows.min(probe_rows);
        let adds_columns = !matches!(kind, JoinKind::Semi | JoinKind::Anti | JoinKind::Mark);
        Self {
            estimate,
            fixed: probe.fixed + build.total() + (BUILD + build.width) * build_rows + multiplied,
            streaming: probe.streaming * read + probing,
            source: probe.source,
            width: sides[0].width + if adds_columns { sides[1].width } else { 0.0 },
        }
    }
}

/// Whether a join is better built on its left input. An inner join's sides are ordered already.
pub fn builds_left(kind: JoinKind, left_rows: f64, right_rows: f64) -> bool {
    matches!(kind, JoinKind::Left | JoinKind::Full | JoinKind::Semi | JoinKind::Anti)
        && right_rows > left_rows.max(FEW_ROWS)
}
