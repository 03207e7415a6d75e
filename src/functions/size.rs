//! Keeps one call of a function from making more than memory holds.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use firesteel_types::{Condition, ErrorClass, Result, check_cancelled};
use firesteel_vector::{Values, Vector};

/// Fewer rows at a time may succeed.
pub const FUNCTION_RESULT_TOO_LARGE: Condition =
    Condition::new(ErrorClass::Runtime, "FUNCTION_RESULT_TOO_LARGE", "54000");

/// Less than this is made too quickly to be worth a check.
const SMALL: usize = 4 << 20;
const ALWAYS_ALLOWED: usize = 256 << 20;

/// Kernels belong to no session, and a process has one application at a time.
static LIMIT: AtomicUsize = AtomicUsize::new(ALWAYS_ALLOWED);

/// A result is copied as it grows and when it is done, so it gets a quarter of a thread's memory.
pub fn limit_results(memory_of_a_thread: usize) {
    LIMIT.store(ALWAYS_ALLOWED.max(memory_of_a_thread / 4), Relaxed);
}

/// For a kernel whose result has grown, or is about to grow, to so many bytes.
#[inline]
pub fn check_size(bytes: usize) -> Result<()> {
    if bytes < SMALL { Ok(()) } else { check_large(bytes) }
}

/// For a vector that is about to get a copy of an array for each row that shares it.
pub fn check_copies(vector: &Vector) -> Result<()> {
    match (vector, vector.entries().values()) {
        (Vector::Constant { .. } | Vector::Dictionary { .. }, Values::List { offsets, .. })
            if vector.len() > 1 =>
        {
            let entries = offsets.len() - 1;
            let length = (offsets[entries] - offsets[0]) as usize / entries.max(1);
            check_size(length * vector.len() * size_of::<u64>())
        }
        _ => Ok(()),
    }
}

#[cold]
fn check_large(bytes: usize) -> Result<()> {
    let limit = LIMIT.load(Relaxed);
    if bytes <= limit {
        return check_cancelled();
    }
    Err(FUNCTION_RESULT_TOO_LARGE.error(format!(
        "A function would make at least {bytes} bytes at once, and the limit is {limit}. That \
         grows with the setting spark.driver.memory."
    )))
}
