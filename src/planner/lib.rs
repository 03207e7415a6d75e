//! The analyzer, the optimizer and physical planning.

pub mod analyzer;
pub mod build;
