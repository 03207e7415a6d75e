//! A recursive common table expression: runs its step on the last level's rows until none come.
//!
//! It holds the rows of every level, in memory or on disk.

use std::sync::Arc;

use firesteel_plan::physical::PhysicalPlan;
use firesteel_plan::recursion::{Recursion, RecursionLimits};
use firesteel_types::{Condition, Error, ErrorClass, Result};

use crate::pipeline::Stream;
use crate::runtime::Query;
use crate::spool::Spool;

const TOO_MANY_LEVELS: Condition =
    Condition::new(ErrorClass::Spark, "RECURSION_LEVEL_LIMIT_EXCEEDED", "42836");
const TOO_MANY_ROWS: Condition =
    Condition::new(ErrorClass::Spark, "RECURSION_ROW_LIMIT_EXCEEDED", "42836");

pub(crate) fn stream(query: &Query, recursion: Recursion, plan: &PhysicalPlan) -> Result<Stream> {
    let (id, limits, wanted) = match recursion {
        Recursion::Loop { id, limits, wanted } => (id, limits, wanted),
        Recursion::Previous { id } => {
            let rows = query.previous_levels.get(&id).cloned();
            return Ok(rows.ok_or_else(|| Error::internal("a step is outside its loop"))?.stream());
        }
    };
    let mut level = Arc::new(Spool::of(query, query.lower(&plan.inputs[0])?)?);
    let (mut all, mut levels, mut rows) = (Stream::default(), 0, 0);
    while level.rows() > 0 {
        query.cancellation.check()?;
        (levels, rows) = (levels + 1, rows + level.rows() as u64);
        let is_enough = wanted.is_some_and(|wanted| rows >= wanted);
        check(limits, levels, if is_enough { 0 } else { rows })?;
        all.pipelines.extend(level.clone().stream().relabel(|_| 0).pipelines);
        if is_enough {
            break;
        }
        // The runtime filters and shared rows of one level do not hold for the next.
        let mut next = query.runtime.query(query.settings, query.cancellation);
        next.disk = query.disk.clone();
        next.previous_levels.clone_from(&query.previous_levels);
        next.previous_levels.insert(id, level);
        level = Arc::new(Spool::of(&next, next.lower(&plan.inputs[1])?)?);
    }
    Ok(all)
}

fn check(limits: RecursionLimits, levels: u64, rows: u64) -> Result<()> {
    if let Some(most) = limits.levels.filter(|most| levels > *most) {
        let setting = "spark.sql.cteRecursionLevelLimit";
        let message = format!("The recursion goes on past {most} levels. Raise '{setting}'.");
        return Err(TOO_MANY_LEVELS.error(message).with("levelLimit", most));
    }
    if let Some(most) = limits.rows.filter(|most| rows > *most) {
        let setting = "spark.sql.cteRecursionRowLimit";
        let message = format!("The recursion gives more than {most} rows. Raise '{setting}'.");
        return Err(TOO_MANY_ROWS.error(message).with("rowLimit", most));
    }
    Ok(())
}
