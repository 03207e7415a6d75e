//! A query's rows a Spark partition at a time, for the RDD of a DataFrame.
//!
//! A query that only scans, filters and projects computes a partition whenever it is read, and holds
//! nothing. Any other runs once, and its result is held in a [`Spool`].

use std::sync::Arc;

use firesteel_plan::logical::Partitioning;
use firesteel_plan::physical::{Operator, PhysicalPlan};
use firesteel_types::{Result, Settings, recurse};

use crate::cursor::Cursor;
use crate::pipeline::{Pipeline, Stream};
use crate::runtime::{Cancellation, Query, Runtime};
use crate::spool::Spool;

pub struct Partitions {
    rows: Stream,
    count: u32,
    /// The plan, if reading `rows` uses up their random numbers, so that each read needs its own.
    sequential: Option<PhysicalPlan>,
}

/// How many partitions `plan` has, empty ones included, unless that depends on its rows.
pub fn planned_partitions(plan: &PhysicalPlan, settings: &Settings) -> Option<u32> {
    let mut inputs =
        plan.inputs.iter().map(|input| recurse(|| planned_partitions(input, settings)));
    match &plan.operator {
        Operator::Scan(scan) => firesteel_io::partition_count(&scan.source, settings).ok(),
        Operator::Project(_)
        | Operator::Filter(_)
        | Operator::Expand(_)
        | Operator::Generate(_)
        | Operator::Python(_)
        | Operator::Observe(_)
        | Operator::Replicate { .. }
        | Operator::Sort { global: false, .. } => inputs.next()?,
        Operator::Union => inputs.try_fold(0_u32, |sum, next| sum.checked_add(next?)),
        Operator::Limit { count, .. } => Some((*count != Some(0)).into()),
        Operator::Repartition(Partitioning::Coalesce(most)) => {
            Some(inputs.next()??.min(*most as u32))
        }
        Operator::Repartition(Partitioning::RoundRobin(partitions)) => Some(*partitions as u32),
        Operator::Repartition(Partitioning::Hash { partitions, .. }) => Some(*partitions as u32),
        _ => None,
    }
}

fn only_streams(plan: &PhysicalPlan) -> bool {
    use Operator::{Filter, Project, Scan, Union};
    matches!(plan.operator, Scan(_) | Project(_) | Filter(_) | Union)
        && plan.inputs.iter().all(|input| recurse(|| only_streams(input)))
}

impl Query<'_> {
    /// The stream of `plan`, and how many partitions it has, with any empty ones at the end.
    pub(crate) fn lower_counted(&self, plan: &PhysicalPlan) -> Result<(Stream, u32)> {
        let rows = self.lower(plan)?;
        let count =
            planned_partitions(plan, self.settings).unwrap_or(0).max(rows.partition_count());
        Ok((rows, count))
    }
}

impl Partitions {
    pub fn open(
        runtime: &Runtime,
        plan: &PhysicalPlan,
        settings: &Settings,
        cancellation: &Cancellation,
    ) -> Result<Self> {
        let query = runtime.query(settings, cancellation);
        let (mut rows, count) = query.lower_counted(plan)?;
        if !only_streams(plan) {
            rows = Arc::new(Spool::of(&query, rows)?).stream();
            query.publish_observations()?;
        }
        let sequential = rows.pipelines.iter().any(Pipeline::is_sequential).then(|| plan.clone());
        Ok(Self { rows, count, sequential })
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn read(
        &self,
        runtime: &Runtime,
        partition: u32,
        settings: &Settings,
        cancellation: &Cancellation,
    ) -> Result<Cursor> {
        let narrow = |pipeline: &Pipeline| {
            let first = pipeline.partitions.partition_point(|&other| other < partition);
            let end = pipeline.partitions.partition_point(|&other| other <= partition);
            pipeline.narrow(first..end)
        };
        let query = runtime.query(settings, cancellation);
        let fresh = self.sequential.as_ref().map(|plan| query.lower(plan)).transpose()?;
        let pipelines = fresh.as_ref().unwrap_or(&self.rows).pipelines.iter().map(narrow);
        Ok(Cursor::over(Stream { pipelines: pipelines.collect() }))
    }
}
