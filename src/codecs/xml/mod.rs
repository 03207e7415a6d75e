//! XML text to vectors and back.
//!
//! A record is read into a [`Tree`], which conversion, inference and XPath then walk. No DTD is
//! read, so nothing is fetched and only XML's own five entities are known.

mod cells;
mod dialect;
mod framing;
mod inference;
mod parser;
mod scalars;
mod tree;
mod variants;
mod writer;
pub mod xpath;

pub use dialect::required_row_tag;
pub use framing::{Framing, Records};
pub use inference::{Inference, InferenceRules};
pub use parser::{Parser, RowsBuilder};
pub use tree::Tree;
pub use writer::Writer;
