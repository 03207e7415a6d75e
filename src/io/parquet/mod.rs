//! Reading Parquet.
//!
//! The `parquet` crate parses footers and page headers, and decompresses. Flat columns in the usual
//! encodings are then decoded here, straight into vectors and only at the rows that a scan still
//! wants; dictionaries stay dictionaries. Everything else goes through the crate's Arrow reader.

pub(crate) mod calendar;
mod column;
mod declared;
pub(crate) mod evolution;
mod footer;
mod hybrid;
mod indices;
mod nulls;
mod pages;
mod plain;
mod row_group;
mod schema;
mod shredding;
mod snappy;
mod statistics;
mod storage;
#[cfg(test)]
mod tests;
mod unpack;

use parquet::errors::ParquetError;
pub(crate) use row_group::morsels;
pub(crate) use schema::infer_schema;
pub(crate) use statistics::statistics;

/// A result whose error does not name the file yet.
type Decoded<T> = Result<T, ParquetError>;

fn corrupt(what: impl ToString) -> ParquetError {
    ParquetError::General(what.to_string())
}

/// Names the file in whatever goes wrong while reading it, a panic of the decoders included.
fn reading<T>(
    path: &std::path::Path,
    read: impl FnOnce() -> Decoded<T>,
) -> firesteel_types::Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(corrupt("the file is damaged")))
        .map_err(|cause| crate::conditions::unreadable(path, cause))
}
