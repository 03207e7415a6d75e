//! A frame's rows, computed as they are asked for.

use std::sync::Arc;

use firesteel_exec::Cursor;
use firesteel_types::Result;
use firesteel_vector::Batch;

use super::Frame;
use super::job::Job;

pub struct FrameCursor {
    pub(super) job: Arc<Job>,
    pub(super) rows: Cursor,
}

impl Frame {
    pub fn cursor(&self) -> Result<FrameCursor> {
        let job = Arc::new(self.job()?);
        let open = |stop: &_| Cursor::open(&job.runtime, &job.physical, &job.settings, stop);
        Ok(FrameCursor { rows: job.run(open)?, job })
    }
}

impl FrameCursor {
    /// The next few batches, or none at the end.
    pub fn fetch(&mut self) -> Result<Vec<Batch>> {
        let Self { job, rows } = self;
        if rows.is_behind() {
            job.run(|stop| rows.advance(&job.runtime, &job.settings, stop))?;
        }
        rows.take()
    }
}
