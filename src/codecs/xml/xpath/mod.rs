//! XPath 1.0 over a [`Tree`](super::Tree).
//!
//! As in Spark, namespaces are not resolved: a name in a path matches a node's name without its
//! prefix.

mod axes;
mod evaluation;
mod library;
mod syntax;

pub use evaluation::Outcome;
pub use syntax::Path;
