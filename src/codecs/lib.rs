//! Text to values and back, for readers and functions alike.

pub mod csv;
pub mod json;
mod lines;
mod locale;
pub mod number_types;
pub mod options;
pub mod spelling;
mod temporal;
pub mod text;
