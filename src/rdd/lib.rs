//! RDDs, for records that are only bytes here and work that is only a value `W`.
//!
//! A [`Node`] says how an RDD's partitions come about. A [`Job`] cuts that graph into [`Stage`]s
//! at its shuffles, and gives each task a flat program of [`Instruction`]s. Whoever runs the tasks
//! reads their inputs from the stage and hands their outputs back to it, and the [`Store`] holds
//! those in memory or on disk. Nothing here recurses, so a lineage may be of any depth.

mod describe;
mod job;
mod lineage;
mod program;
mod stage;
mod store;
#[cfg(test)]
mod tests;

pub use job::Job;
pub use lineage::{Checkpoint, MapOutput, Node, Origin, StorageLevel};
pub use program::{Input, Instruction};
pub use stage::{Purpose, Stage, Task};
pub use store::{Block, Retention, Store};
