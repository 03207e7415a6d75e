//! Text to values and back, for readers and functions alike.

pub mod avro;
pub mod csv;
pub mod json;
pub mod leaves;
mod lines;
mod locale;
pub mod number_types;
pub mod options;
pub mod spelling;
pub mod temporal;
pub mod text;
pub mod variant;
pub mod wkb;
pub mod xml;
