//! Storage, file formats and the commit protocol.

mod cached;
mod compression;
mod conditions;
mod contract;
mod csv;
pub mod files;
mod json;
mod lines;
mod memory;
mod parquet;
mod range;
mod scan;
mod text;
mod write;

pub use compression::Codec;
pub use contract::{Morsel, MorselReader, PartitionWriter, TableWriter};
pub use files::open_files;
pub use lines::LineReader;
pub use scan::{morsels, partition_count, statistics};
pub use write::{Arrangement, PartFile, PartFolder, SaveMode, Write, check_removable, schema_json};
