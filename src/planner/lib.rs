//! The analyzer, the optimizer and physical planning.

pub mod analyzer;
pub mod build;
mod optimizer;
mod physical;

pub use optimizer::current_time::at_time;
pub use optimizer::operators::{map_children, visit};
pub use optimizer::prune_partitions::PartitionTest;
pub use optimizer::{estimated_rows, optimize};
pub use physical::plan_physically;
