//! The memory that each thread of an aggregation may hold, and where the rest goes.

use std::sync::Arc;

use firesteel_types::Result;
use firesteel_vector::{MemoryPool, Reservation};

use super::partitions::Partitions;
use crate::runtime::Query;
use crate::spill::Disk;

pub(super) struct Allowance {
    pool: Arc<MemoryPool>,
    pub disk: Disk,
    /// One thread's share when the aggregation started.
    pub share: usize,
}

impl Allowance {
    pub(super) fn new(query: &Query) -> Self {
        let pool = query.runtime.memory().clone();
        Self { pool, disk: query.disk.clone(), share: query.share() }
    }

    /// Everything but a single group can be split and spilled, so errors are about that.
    pub(super) fn reservation(&self) -> Reservation {
        self.pool.reservation("a single group of an aggregation")
    }

    /// Reserves `bytes` in all if that is fair, or if they are too few to be worth spilling.
    pub(super) fn fits(&self, reservation: &mut Reservation, bytes: usize) -> bool {
        reservation.try_resize(bytes)
            || bytes <= self.share / 4 && reservation.resize(bytes).is_ok()
    }

    /// Reserves the memory of `partitions`, after spilling what does not fit.
    pub(super) fn hold(
        &self,
        reservation: &mut Reservation,
        partitions: &mut Partitions,
    ) -> Result<()> {
        while !self.fits(reservation, partitions.bytes()) {
            partitions.spill(&self.disk)?;
        }
        Ok(())
    }
}
