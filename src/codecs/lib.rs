//! Text to values and back, for readers and functions alike.

pub mod text;
