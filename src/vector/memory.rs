//! Accounting for the memory that operators hold.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use firesteel_types::{Condition, ErrorClass, Result};

const UNABLE_TO_ACQUIRE_MEMORY: Condition =
    Condition::new(ErrorClass::Spark, "UNABLE_TO_ACQUIRE_MEMORY", "53200");

/// A budget that a session's queries share.
#[derive(Debug)]
pub struct MemoryPool {
    limit: usize,
    used: AtomicUsize,
}

/// A share of a pool, given back on drop.
#[derive(Debug)]
pub struct Reservation {
    pool: Arc<MemoryPool>,
    owner: &'static str,
    bytes: usize,
}

impl MemoryPool {
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, used: AtomicUsize::new(0) })
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// An empty reservation. `owner` names it in errors, as in "a sort".
    pub fn reservation(self: &Arc<Self>, owner: &'static str) -> Reservation {
        Reservation { pool: self.clone(), owner, bytes: 0 }
    }
}

impl Reservation {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Takes `bytes` more, or fails and changes nothing.
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        let (limit, owner) = (self.pool.limit, self.owner);
        let fits = |used: usize| used.checked_add(bytes).filter(|&total| total <= limit);
        self.pool.used.fetch_update(Relaxed, Relaxed, fits).map_err(|used| {
            let message = format!(
                "Unable to acquire {bytes} bytes of memory for {owner}: {used} of {limit} bytes \
                 are in use, and spilling to disk is not implemented in firesteel. The limit is \
                 the setting spark.driver.memory, which the session's builder takes."
            );
            let error = UNABLE_TO_ACQUIRE_MEMORY.error(message);
            error.with("requestedBytes", bytes).with("receivedBytes", 0)
        })?;
        self.bytes += bytes;
        Ok(())
    }

    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.bytes {
            return self.grow(bytes - self.bytes);
        }
        self.pool.used.fetch_sub(self.bytes - bytes, Relaxed);
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.used.fetch_sub(self.bytes, Relaxed);
    }
}
