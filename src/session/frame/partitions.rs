//! A frame as the source of an RDD. Nothing runs until its rows or their partitions are needed.

use std::sync::{Arc, OnceLock};

use firesteel_exec::{Partitions, planned_partitions};
use firesteel_plan::physical::{Operator, PhysicalPlan};
use firesteel_types::{Result, recurse};
use parking_lot::Mutex;

use super::job::{Job, lock_unless_cancelled};
use super::{Frame, FrameCursor};

pub struct FramePartitions {
    draft: Arc<Job>,
    /// The frame, if the draft lacks cached rows, and the job that has them.
    unplanned: Option<(Frame, OnceLock<Arc<Job>>)>,
    opened: Mutex<Option<Arc<Partitions>>>,
}

impl Frame {
    pub fn partitions(&self) -> Result<FramePartitions> {
        let (draft, is_provisional) = self.draft_job()?;
        let unplanned = is_provisional.then(|| (self.clone(), OnceLock::new()));
        Ok(FramePartitions { draft: draft.into(), unplanned, opened: Mutex::default() })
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
    fn job(&self) -> Result<&Arc<Job>> {
        let Some((frame, job)) = &self.unplanned else { return Ok(&self.draft) };
        let Some(planned) = job.get() else {
            let planned = frame.job()?;
            return Ok(job.get_or_init(|| planned.into()));
        };
        Ok(planned)
    }

    pub fn count(&self) -> Result<u32> {
        let job = self.job()?;
        match planned_partitions(&job.physical, &job.settings) {
            Some(count) => Ok(count),
            None => Ok(self.open()?.count()),
        }
    }

    /// About how many rows there are in all.
    pub fn rows(&self) -> Result<f64> {
        let planned = self.unplanned.as_ref().and_then(|(_, job)| job.get());
        estimated_rows(&planned.unwrap_or(&self.draft).physical)
    }

    pub fn read(&self, partition: u32) -> Result<FrameCursor> {
        let (job, partitions) = (self.job()?, self.open()?);
        let read = |stop: &_| partitions.read(&job.runtime, partition, &job.settings, stop);
        Ok(FrameCursor { rows: job.run(read)?, job: job.clone() })
    }

    fn open(&self) -> Result<Arc<Partitions>> {
        let (job, mut opened) = (self.job()?, lock_unless_cancelled(&self.opened)?);
        let open = |stop: &_| Partitions::open(&job.runtime, &job.physical, &job.settings, stop);
        let partitions = match opened.take() {
            Some(partitions) => partitions,
            None => Arc::new(job.run(open)?),
        };
        Ok(opened.insert(partitions).clone())
    }
}
