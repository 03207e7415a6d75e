//! What the sessions of one application share: threads, memory and global views.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use firesteel_exec::Runtime;
use firesteel_rdd::Store as Blocks;
use firesteel_types::{Error, Result};
use firesteel_vector::MemoryPool;
use parking_lot::Mutex;
use sysinfo::{MemoryRefreshKind, System};

use crate::cache::Cache;
use crate::catalog::Views;
use crate::catalog::store::Store;
use crate::conditions::{SESSION_STOPPED, illegal_argument};
use crate::configuration::Configuration;

pub struct Application {
    /// What each new session starts with.
    pub configuration: Configuration,
    pub global_views: Views,
    pub store: Store,
    /// Until then, no plan needs searching for tables.
    pub has_read_table: AtomicBool,
    pub cache: Cache,
    blocks: Mutex<Option<Arc<Blocks>>>,
    /// Made by the first query.
    runtime: Mutex<Option<Arc<Runtime>>>,
    stopped: AtomicBool,
}

impl Application {
    pub fn new(configuration: Configuration) -> Self {
        let (global_views, cache, blocks, runtime, stopped) = Default::default();
        let store =
            Store::new(configuration.warehouse().into(), configuration.has_lasting_catalog());
        Self {
            store,
            has_read_table: AtomicBool::new(false),
            configuration,
            global_views,
            cache,
            blocks,
            runtime,
            stopped,
        }
    }

    pub fn runtime(&self) -> Result<Arc<Runtime>> {
        let mut current = self.runtime.lock();
        if self.stopped.load(Ordering::Relaxed) {
            return Err(SESSION_STOPPED.error("This SparkSession has been stopped."));
        }
        if let Some(runtime) = &*current {
            return Ok(runtime.clone());
        }
        let threads = threads_of(&self.configuration.get("spark.master")?)?;
        let memory = self.configuration.memory_limit()?.map_or_else(most_memory, Ok)?;
        let largest_share = self.configuration.spill_threshold()?.unwrap_or(u64::MAX);
        let memory = MemoryPool::shared_by(memory as usize, threads, largest_share as usize);
        let mut runtime = Runtime::new(threads, memory, self.local_folder()?.into());
        runtime.largest_result = self.configuration.largest_result()?;
        Ok(current.insert(runtime.into()).clone())
    }

    /// Where RDDs and cached rows are kept. It may take half of the memory.
    pub fn blocks(&self) -> Result<Arc<Blocks>> {
        let runtime = self.runtime()?;
        let pool = runtime.memory();
        let new = || Blocks::new(pool.clone(), pool.limit() / 2, runtime.disk());
        Ok(self.blocks.lock().get_or_insert_with(new).clone())
    }

    /// The tasks that run at once get a quarter of the memory, since their sizes are estimates.
    pub fn task_room(&self) -> Result<(usize, PathBuf)> {
        let threads = threads_of(&self.configuration.get("spark.master")?)?;
        let share = self.runtime()?.memory().limit() / 4 / threads;
        let bytes = self.configuration.python_task_memory()?.map_or(share, |bytes| bytes as usize);
        Ok((bytes, self.local_folder()?))
    }

    fn local_folder(&self) -> Result<PathBuf> {
        let folders = self.configuration.get_if_set("spark.local.dir").unwrap_or_default();
        let first = folders.split(',').next().filter(|folder| !folder.is_empty());
        let folder = first.map_or_else(std::env::temp_dir, PathBuf::from);
        std::path::absolute(folder).map_err(Error::internal)
    }

    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
        self.runtime.lock().take();
        self.global_views.clear();
        self.cache.clear();
    }
}

/// The N of `local[N]` or of `local[N, failures]`.
pub fn threads_of(master: &str) -> Result<usize> {
    if master == "local" {
        return Ok(1);
    }
    let Some(inside) = master.strip_prefix("local[").and_then(|rest| rest.strip_suffix(']')) else {
        return Err(Error::not_implemented(format!("The master '{master}', or any but local[N],")));
    };
    match inside.split(',').next().unwrap_or_default().trim() {
        "*" => Ok(std::thread::available_parallelism().map_or(1, NonZero::get)),
        count => count.parse::<NonZero<u16>>().map(|count| count.get().into()).map_err(|_| {
            illegal_argument(format!("The master '{master}' needs a positive number of threads."))
        }),
    }
}

/// Four fifths of what the machine or the container has, which leaves room for Python's objects.
fn most_memory() -> Result<u64> {
    let mut system = System::new().map_err(Error::internal)?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    Ok(system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory) / 5 * 4)
}
