//! Storage, file formats and the commit protocol.

mod conditions;
mod contract;
mod csv;
pub mod files;
mod json;
mod memory;
mod parquet;
mod range;
mod scan;
mod text;
mod write;

pub use contract::{Morsel, MorselReader, PartitionWriter, TableWriter};
pub use files::open_files;
pub use scan::{morsels, statistics};
pub use write::{SaveMode, Write};
