//! Storage, file formats and the commit protocol.

mod avro;
mod batches;
mod binary;
mod cached;
mod compression;
mod conditions;
mod contract;
mod csv;
pub mod files;
mod json;
mod lines;
mod memory;
mod orc;
mod parquet;
mod range;
mod scan;
mod text;
mod write;
mod xml;

pub use compression::Codec;
pub use conditions::format_name;
pub use contract::{Morsel, MorselReader, PartitionWriter, TableWriter};
pub use files::open_files;
pub use lines::LineReader;
pub use orc::library::{
    OrcFile, OrcFooter, OrcLibrary, OrcResult, use_orc_library, without_python_lock,
};
pub use scan::{morsels, partition_count, statistics};
pub use write::{
    Arrangement, PartFile, PartFolder, SaveMode, Write, check_removable, exchange, key_columns,
    schema_json,
};
