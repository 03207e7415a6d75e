//! CSV text to vectors and back.
//!
//! A [`Dialect`] says where records and fields end, a [`Tokenizer`] finds those ends for a window
//! of records at a time, and [`Conversion`] turns one column of a window into a vector.

mod column;
mod conversion;
mod dialect;
mod inference;
mod lanes;
mod layout;
mod marks;
mod quoting;
mod records;
mod slots;
#[cfg(test)]
mod tests;
mod tokenizer;
mod variants;
mod weaving;
mod writer;

pub use conversion::Conversion;
pub(crate) use conversion::{boolean, java_number};
pub use dialect::Dialect;
pub use inference::Guess;
pub use layout::{Layout, LayoutRules};
pub use records::RecordParser;
pub use tokenizer::Tokenizer;
pub use writer::Writer;
