//! A frame as the source of an RDD. Nothing runs until its rows or their partitions are needed.

use std::sync::Arc;

use firesteel_exec::{Partitions, planned_partitions};
use firesteel_types::Result;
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

impl FramePartitions {
    pub fn count(&self, interrupted: Interrupted<'_>) -> Result<u32> {
        match planned_partitions(&self.job.physical, &self.job.settings) {
            Some(count) => Ok(count),
            None => Ok(self.open(interrupted)?.count()),
        }
    }

    /// About how many rows there are in all, if the planner has a guess.
    pub fn rows(&self) -> Option<f64> {
        self.job.physical.rows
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
