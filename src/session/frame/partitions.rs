//! A frame as the source of an RDD. Nothing runs until its rows or their partitions are needed.

use std::sync::{Arc, OnceLock};

use firesteel_exec::{Partitions, planned_partitions};
use firesteel_plan::physical::{Operator, PhysicalPlan};
use firesteel_types::{Result, recurse};
use firesteel_vector::Batch;
use parking_lot::Mutex;

use super::job::Job;
use super::{Frame, Interrupted};

pub struct FramePartitions {
    draft: Job,
    /// The frame, if the draft lacks cached rows, and the job that has them.
    unplanned: Option<(Frame, OnceLock<Job>)>,
    opened: Mutex<Option<Arc<Partitions>>>,
}

impl Frame {
    pub fn partitions(&self) -> Result<FramePartitions> {
        let (draft, is_provisional) = self.draft_job()?;
        let unplanned = is_provisional.then(|| (self.clone(), OnceLock::new()));
        Ok(FramePartitions { draft, unplanned, opened: Mutex::default() })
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
    fn job(&self, interrupted: Interrupted<'_>) -> Result<&Job> {
        let Some((frame, job)) = &self.unplanned else { return Ok(&self.draft) };
        let Some(planned) = job.get() else {
            let planned = frame.job(interrupted)?;
            return Ok(job.get_or_init(|| planned));
        };
        Ok(planned)
    }

    pub fn count(&self, interrupted: Interrupted<'_>) -> Result<u32> {
        let job = self.job(interrupted)?;
        match planned_partitions(&job.physical, &job.settings) {
            Some(count) => Ok(count),
            None => Ok(self.open(interrupted)?.count()),
        }
    }

    /// About how many rows there are in all.
    pub fn rows(&self) -> Result<f64> {
        let planned = self.unplanned.as_ref().and_then(|(_, job)| job.get());
        estimated_rows(&planned.unwrap_or(&self.draft).physical)
    }

    pub fn read(&self, partition: u32, interrupted: Interrupted<'_>) -> Result<Vec<Batch>> {
        let (job, partitions) = (self.job(interrupted)?, self.open(interrupted)?);
        job.run(interrupted, |stop| partitions.read(&job.runtime, partition, &job.settings, stop))
    }

    fn open(&self, interrupted: Interrupted<'_>) -> Result<Arc<Partitions>> {
        let (job, mut opened) = (self.job(interrupted)?, self.opened.lock());
        let open = |stop: &_| Partitions::open(&job.runtime, &job.physical, &job.settings, stop);
        let partitions = match opened.take() {
            Some(partitions) => partitions,
            None => Arc::new(job.run(interrupted, open)?),
        };
        Ok(opened.insert(partitions).clone())
    }
}
