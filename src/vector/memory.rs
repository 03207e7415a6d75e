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
    threads: usize,
    /// The most that one thread holds before it spills, however much is free.
    largest_share: usize,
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
    /// For how many threads it holds memory.
    threads: usize,
}

impl MemoryPool {
    pub fn new(limit: usize) -> Arc<Self> {
        Self::shared_by(limit, 1, usize::MAX)
    }

    /// A pool for operators that each run on `threads` threads.
    pub fn shared_by(limit: usize, threads: usize, largest_share: usize) -> Arc<Self> {
        let (used, reclaimable) = Default::default();
        Arc::new(Self { limit, used, threads, largest_share, reclaimable })
    }

    /// What each thread of an operator that starts now may hold: together, half of what is free.
    pub fn share(&self) -> usize {
        self.share_of(self.limit.saturating_sub(self.used()) / 2)
    }

    /// One thread's part of `bytes`, but never so little that it would spill crumbs.
    fn share_of(&self, bytes: usize) -> usize {
        (bytes.max(self.limit / 16) / self.threads).min(self.largest_share)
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
        Reservation { pool: self.clone(), owner, bytes: 0, threads: 1 }
    }
}

impl Reservation {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Lets [`Self::try_grow`] take the shares of all threads, for what an operator holds once.
    pub fn for_all_threads(mut self) -> Self {
        self.threads = self.pool.threads;
        self
    }

    /// Takes `bytes` more if that is within a fair share, and otherwise tells the holder to spill.
    ///
    /// An operator's threads together may hold as much as they leave free, so each operator leaves
    /// room for the next. An eighth of the pool is only for [`Self::grow`].
    #[must_use]
    pub fn try_grow(&mut self, bytes: usize) -> bool {
        let pool = &self.pool;
        let fits = |used: usize| {
            let free = pool.limit.checked_sub(used.checked_add(bytes)?)?;
            let is_fair = self.bytes + bytes <= pool.share_of(free).saturating_mul(self.threads);
            (is_fair && free >= pool.limit / 8).then_some(used + bytes)
        };
        let is_granted = bytes == 0 || pool.used.fetch_update(Relaxed, Relaxed, fits).is_ok();
        self.bytes += if is_granted { bytes } else { 0 };
        is_granted
    }

    /// As [`Self::try_grow`], to `bytes` in all. Shrinking always succeeds.
    #[must_use]
    pub fn try_resize(&mut self, bytes: usize) -> bool {
        self.shrink(self.bytes.saturating_sub(bytes));
        self.try_grow(bytes - self.bytes)
    }

    /// Gives back `bytes`, or all that it holds if that is less.
    pub fn shrink(&mut self, bytes: usize) {
        let bytes = bytes.min(self.bytes);
        self.pool.used.fetch_sub(bytes, Relaxed);
        self.bytes -= bytes;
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
                 are in use, and this cannot go to disk. The limit is the setting \
                 spark.driver.memory, which the session's builder takes."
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
        self.shrink(self.bytes - bytes);
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.used.fetch_sub(self.bytes, Relaxed);
    }
}
