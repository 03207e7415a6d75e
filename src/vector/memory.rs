//! Accounting for the memory that operators hold.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

use firesteel_types::{Condition, ErrorClass, Result};

const UNABLE_TO_ACQUIRE_MEMORY: Condition =
    Condition::new(ErrorClass::Spark, "UNABLE_TO_ACQUIRE_MEMORY", "53200");

/// A budget that a session's queries share.
#[derive(Debug)]
pub struct MemoryPool {
    limit: usize,
    used: AtomicUsize,
    reclaimable: OnceLock<Weak<dyn Reclaim>>,
}

/// A holder of memory that gives way to queries.
pub trait Reclaim: Send + Sync {
    /// Gives some memory back to the pool, and tells whether there was any to give.
    fn reclaim(&self) -> Result<bool>;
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
        Arc::new(Self { limit, used: AtomicUsize::new(0), reclaimable: OnceLock::new() })
    }

    /// Names the holder to ask for memory before a reservation fails. Only the first is asked.
    pub fn reclaim_from(&self, holder: Weak<dyn Reclaim>) {
        self.reclaimable.get_or_init(|| holder);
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
        while self.grow_if_free(bytes).is_err() {
            let holder = self.pool.reclaimable.get().and_then(Weak::upgrade);
            if !holder.map_or(Ok(false), |holder| holder.reclaim())? {
                return self.grow_if_free(bytes);
            }
        }
        Ok(())
    }

    /// As [`Self::grow`], without asking anyone to make room.
    pub fn grow_if_free(&mut self, bytes: usize) -> Result<()> {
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
