//! Variants in Spark's binary encoding: a value, and metadata that lists the names in it.
//!
//! A value's first byte has its basic type in the low two bits. An object or an array goes on with
//! its size, the ids of an object's names in their order, an offset for each member, and the members.

mod decoder;
mod encoder;
mod path;
mod records;
#[cfg(test)]
mod tests;
mod text;

pub use decoder::{Members, Node, Variant, Variants};
pub use encoder::Encoder;
pub use path::{Path, Step};
pub use records::{check_record_column, record_column};

/// The basic types.
const PRIMITIVE: u8 = 0;
const SHORT_STRING: u8 = 1;
const OBJECT: u8 = 2;
const ARRAY: u8 = 3;

/// The primitive types.
const NULL: u8 = 0;
const TRUE: u8 = 1;
const FALSE: u8 = 2;
const INT8: u8 = 3;
const INT64: u8 = 6;
const DOUBLE: u8 = 7;
const DECIMAL32: u8 = 8;
const DECIMAL128: u8 = 10;
const DATE: u8 = 11;
const TIMESTAMP: u8 = 12;
const TIMESTAMP_NTZ: u8 = 13;
const FLOAT: u8 = 14;
const BINARY: u8 = 15;
const LONG_STRING: u8 = 16;
const UUID: u8 = 20;

const VERSION: u8 = 1;
