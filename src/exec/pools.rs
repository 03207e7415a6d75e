//! Lends each running job a thread pool of its own.
//!
//! In a shared pool a small query would wait until a large one let go of a thread, and a thread that
//! waits would take up another query's work and be deaf to its own. With a pool each, the system
//! shares out the cores. A program that runs one query at a time only ever has one pool.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{mem, process, thread};

use firesteel_types::{Condition, Error, ErrorClass, Result, check_cancelled, watching};
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

const CANNOT_START_THREAD: Condition =
    Condition::new(ErrorClass::Spark, "CANNOT_START_THREAD", "53000");

/// How often a thread that waits asks whether its job was cancelled.
pub const POLL_INTERVAL: Duration = Duration::from_millis(30);

/// So many pools have all the threads and are kept. Further ones are ever smaller.
const FULL_POOLS: usize = 4;

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

pub(crate) struct Pools {
    threads: usize,
    stock: Mutex<Stock>,
}

#[derive(Default)]
struct Stock {
    idle: Vec<Pool>,
    lent: usize,
    /// The process that has the threads.
    process: u32,
}

struct Pool {
    threads: ThreadPool,
    cancelled: Arc<AtomicBool>,
}

/// Gives the pool back, after a panic too.
struct Loan<'a> {
    pools: &'a Pools,
    pool: Option<Pool>,
}

impl Pools {
    pub(crate) fn new(threads: usize) -> Self {
        Self { threads, stock: Mutex::default() }
    }

    /// Runs `work` in this thread's pool, or else in a borrowed one while this thread keeps watch.
    pub(crate) fn install<R: Send>(&self, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        if rayon::current_thread_index().is_some() {
            return work();
        }
        let (pool, size) = self.lend();
        let mut loan = Loan { pools: self, pool: None };
        loan.pool.insert(pool.map_or_else(|| Pool::start(size), Ok)?).run(work)
    }

    /// An idle pool, and the size of one to start if there is none.
    fn lend(&self) -> (Option<Pool>, usize) {
        let mut stock = self.stock.lock();
        let process = process::id();
        if stock.process != process {
            // A forked process inherits pools without their threads, to be neither used nor ended.
            mem::forget(mem::replace(&mut *stock, Stock { process, ..Stock::default() }));
        }
        stock.lent += 1;
        (stock.idle.pop(), (self.threads * FULL_POOLS).div_ceil(stock.lent.max(FULL_POOLS)))
    }
}

impl Drop for Pools {
    fn drop(&mut self) {
        let stock = self.stock.get_mut();
        if stock.process != process::id() {
            mem::forget(mem::take(stock));
        }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut stock = self.pools.stock.lock();
        stock.lent = stock.lent.saturating_sub(1);
        if stock.idle.len() < FULL_POOLS {
            let is_full =
                |pool: &mut Pool| pool.threads.current_num_threads() == self.pools.threads;
            stock.idle.extend(self.pool.take_if(is_full));
        }
    }
}

impl Pool {
    fn start(size: usize) -> Result<Self> {
        let cancelled = Arc::new(AtomicBool::new(false));
        let builder = ThreadPoolBuilder::new().num_threads(size).spawn_handler(|worker| {
            let cancelled = cancelled.clone();
            let named = thread::Builder::new().name(format!("firesteel-{}", worker.index()));
            let named = named.stack_size(STACK_BYTES);
            named.spawn(|| watching(move || cancelled.load(Relaxed), || worker.run())).map(drop)
        });
        let threads = builder.build().map_err(|cause| {
            CANNOT_START_THREAD.error(format!("The system gives no more threads: {cause}"))
        })?;
        Ok(Self { threads, cancelled })
    }

    fn run<R: Send>(&self, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        self.cancelled.store(false, Relaxed);
        let (sender, outcome) = mpsc::sync_channel(1);
        self.threads.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work())));
            loop {
                match outcome.recv_timeout(POLL_INTERVAL) {
                    Ok(result) => return result,
                    Err(RecvTimeoutError::Timeout) => {
                        self.cancelled.store(check_cancelled().is_err(), Relaxed);
                    }
                    // The work panicked, and the scope passes that on in place of this.
                    Err(ended) => return Err(Error::internal(ended)),
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endless() -> Result<()> {
        loop {
            check_cancelled()?;
            thread::yield_now();
        }
    }

    #[test]
    fn work_hears_its_callers_watch_and_the_next_job_does_not() {
        let pools = Pools::new(2);
        let both = || {
            let (left, right) = rayon::join(endless, endless);
            left.and(right)
        };
        let error = watching(|| true, || pools.install(both)).unwrap_err();
        assert_eq!(error.condition(), Condition::JOB_CANCELLED);
        assert!(pools.install(check_cancelled).is_ok());
    }

    #[test]
    fn many_jobs_run_at_once_and_few_pools_are_kept() {
        let (pools, meeting) = (Pools::new(1), std::sync::Barrier::new(10));
        thread::scope(|scope| {
            for _ in 0..10 {
                scope.spawn(|| pools.install(|| Ok(meeting.wait())).unwrap());
            }
        });
        assert_eq!(pools.stock.lock().idle.len(), FULL_POOLS);
    }
}
