//! Avro records to vectors and back, on `arrow-avro`, under Spark's mapping of types.

mod reader;
mod schema;
mod writer;

pub use reader::{Decoder, MessageParser, Reading};
pub use schema::{Schema, check_options};
pub use writer::Writer;
