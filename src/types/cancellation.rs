//! How any long loop learns that its job is to stop.
//!
//! Whoever gives a thread work sets a watch on it, so that no signature need carry one.

use std::cell::RefCell;
use std::rc::Rc;

use crate::{Condition, ErrorClass, Result};

type Watch = Option<Rc<dyn Fn() -> bool>>;

thread_local! {
    static WATCH: RefCell<Watch> = const { RefCell::new(None) };
}

impl Condition {
    pub const JOB_CANCELLED: Self = Self::new(ErrorClass::Spark, "SPARK_JOB_CANCELLED", "HY008");
}

/// Fails if this thread's job is to stop. It costs about as much as reading the clock.
pub fn check_cancelled() -> Result<()> {
    // A copy, since the watch may run Python code that starts a job of its own.
    match WATCH.with_borrow(Watch::clone) {
        Some(is_cancelled) if is_cancelled() => {
            Err(Condition::JOB_CANCELLED.error("The job was cancelled."))
        }
        _ => Ok(()),
    }
}

/// Runs `work` under a watch. Once that has said yes it must keep to it, for an error can be caught.
pub fn watching<R>(is_cancelled: impl Fn() -> bool + 'static, work: impl FnOnce() -> R) -> R {
    struct Outer(Watch);

    impl Drop for Outer {
        fn drop(&mut self) {
            WATCH.replace(self.0.take());
        }
    }

    let _outer = Outer(WATCH.replace(Some(Rc::new(is_cancelled))));
    work()
}
