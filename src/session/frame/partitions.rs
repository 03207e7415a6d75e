//! A frame as the source of an RDD. Nothing runs until its rows or their partitions are needed.

use std::sync::Arc;

use firesteel_exec::{Partitions, planned_partitions};
use firesteel_plan::physical::{Operator, PhysicalPlan};
use firesteel_types::{Result, recurse};
use firesteel_vector::Batch;
use parking_lot::Mutex;

use super::job::Job;
use super::{Frame, Interrupted};

pub struct FramePartitions {
    job: Job,
    opened: Mutex<Option<Arc<Partitions>>>,
}

impl Frame {
    pub fn partitions(&self) -> Result<FramePartitions> {
        Ok(FramePartitions { job: self.job()?, opened: Mutex::default() })
    }
}

fn estimated_rows(plan: &PhysicalPlan) -> Result<f64> {
    match (plan.rows, &plan.operator) {
        (Some(rows), _) => Ok(rows),
        (None, Operator::Scan(scan)) if !plan.calls_python() => {
            Ok(firesteel_io::statistics(&scan.source)?.rows)
        }
        (None, Operator::Limit { count: Some(count), .. }) => Ok(*count as f64),
        // An RDD's size is unknown, and a shared input would be walked once for each use.
        (None, Operator::Shared { .. }) => Ok(0.0),
        (None, _) => plan.inputs.iter().map(|input| recurse(|| estimated_rows(input))).sum(),
    }
}

impl FramePartitions {
    pub fn count(&self, interrupted: Interrupted<'_>) -> Result<u32> {
        match planned_partitions(&self.job.physical, &self.job.settings) {
            Some(count) => Ok(count),
            None => Ok(self.open(interrupted)?.count()),
        }
    }

    /// About how many rows there are in all.
    pub fn rows(&self) -> Result<f64> {
        estimated_rows(&self.job.physical)
    }

    pub fn read(&self, partition: u32, interrupted: Interrupted<'_>) -> Result<Vec<Batch>> {
        let (job, partitions) = (&self.job, self.open(interrupted)?);
        job.run(interrupted, |stop| partitions.read(&job.runtime, partition, &job.settings, stop))
    }

    fn open(&self, interrupted: Interrupted<'_>) -> Result<Arc<Partitions>> {
        let (job, mut opened) = (&self.job, self.opened.lock());
        let open = |stop: &_| Partitions::open(&job.runtime, &job.physical, &job.settings, stop);
        let partitions = match opened.take() {
            Some(partitions) => partitions,
            None => Arc::new(job.run(interrupted, open)?),
        };
        Ok(opened.insert(partitions).clone())
    }
}
