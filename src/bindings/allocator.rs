//! The allocator, and when it gives freed memory back to the system.
//!
//! New pages cost a fault and their zeroing, so freed ones are kept for the next operator or query.
//! They go back at once if they are a large part of the budget, while the allocator holds nearly
//! all of it, and when the engine has been idle for a moment.

use std::ffi::c_long;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{process, thread};

use mimalloc::{MiMalloc, sys};

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

/// A call that is quicker than this has not touched much memory.
const HEAVY_WORK: Duration = Duration::from_millis(10);
const IDLE_TIME: Duration = Duration::from_secs(2);
/// mimalloc's own default, in milliseconds.
const PURGE_DELAY: c_long = 1000;
const LARGEST_KEPT_BLOCK: usize = 256 << 20;
const WORTH_RETURNING: usize = 128 << 20;

static BUDGET: AtomicUsize = AtomicUsize::new(usize::MAX);
static RUNNING_CALLS: AtomicUsize = AtomicUsize::new(0);
static HAS_WORKED: AtomicBool = AtomicBool::new(false);
static IS_IDLE: AtomicBool = AtomicBool::new(false);
/// The process whose thread waits for idleness, if any. A forked child has no such thread.
static WATCHER: AtomicU32 = AtomicU32::new(0);

fn set(option: sys::mi_option_t, value: c_long) {
    // SAFETY: options are atomic, and any thread may set them at any time.
    unsafe { sys::mi_option_set(option, value) }
}

fn return_freed_memory() {
    // SAFETY: it touches only ranges that are free, and any thread may call it.
    unsafe { sys::mi_arenas_purge() }
}

fn held_bytes() -> usize {
    let (mut committed, no) = (0, null_mut());
    // SAFETY: it fills in only the figures whose pointers are not null.
    unsafe { sys::mi_process_info(no, no, no, no, no, &raw mut committed, no, no) };
    committed
}

pub fn set_budget(bytes: usize) {
    BUDGET.store(bytes, Relaxed);
    let kibibytes = (bytes / 16).min(LARGEST_KEPT_BLOCK) >> 10;
    set(sys::mi_option_arena_purge_immediate_size, kibibytes.max(2048) as c_long);
}

/// For a long query to call every so often.
pub fn keep_within_budget() {
    if held_bytes() > BUDGET.load(Relaxed) / 8 * 7 {
        return_freed_memory();
    }
}

/// Runs a call of the engine, and sees to it that the memory which it frees is returned later.
pub fn working<T>(work: impl FnOnce() -> T) -> T {
    if IS_IDLE.swap(false, Relaxed) {
        set(sys::mi_option_purge_delay, PURGE_DELAY);
    }
    RUNNING_CALLS.fetch_add(1, Relaxed);
    let (start, result) = (Instant::now(), work());
    RUNNING_CALLS.fetch_sub(1, Relaxed);
    if start.elapsed() >= HEAVY_WORK && held_bytes() >= WORTH_RETURNING {
        HAS_WORKED.store(true, Relaxed);
        let is_watched = WATCHER.swap(process::id(), Relaxed) == process::id();
        let watcher = thread::Builder::new().name("firesteel-idle".into());
        if !is_watched && watcher.spawn(await_idleness).is_err() {
            WATCHER.store(0, Relaxed);
        }
    }
    result
}

fn await_idleness() {
    while HAS_WORKED.swap(false, Relaxed) || RUNNING_CALLS.load(Relaxed) > 0 {
        thread::sleep(IDLE_TIME);
    }
    // Results that Python drops from now on go back at once.
    set(sys::mi_option_purge_delay, 0);
    IS_IDLE.store(true, Relaxed);
    WATCHER.store(0, Relaxed);
    return_freed_memory();
}
