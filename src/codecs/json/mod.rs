//! JSON text to vectors and back.
//!
//! The tokenizer is our own because Spark's JSON is wider than the standard's: it has single
//! quotes and NaN by default, and comments and bare names on request.

mod cursor;
mod framing;
mod inference;
mod names;
mod parser;
mod path;
mod variant;
mod writer;

pub use cursor::Syntax;
pub use framing::{Framing, Records};
pub use inference::{Inference, InferenceRules};
pub use parser::{DocumentParser, Parser, RowsBuilder};
pub use path::{Path, array_length, object_members, object_names};
pub(crate) use variant::exact_decimal;
pub use variant::parse_variant;
pub use writer::{Writer, write_string};
