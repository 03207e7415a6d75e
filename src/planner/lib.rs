//! The analyzer, the optimizer and physical planning.

pub mod analyzer;
pub mod build;
mod optimizer;
mod physical;

pub use optimizer::optimize;
pub use physical::plan_physically;
