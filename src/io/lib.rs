//! Storage, file formats and the commit protocol.

mod contract;

pub use contract::{Morsel, MorselReader, PartitionWriter, TableWriter};
