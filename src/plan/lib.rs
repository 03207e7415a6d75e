//! Unresolved, logical and physical plans, as plain data that serde can ship.
//!
//! SQL and the DataFrame API both build an [`unresolved`] plan. The analyzer makes a [`logical`]
//! plan of it, and the optimizer a [`physical`] one. Those two share one [`Expr`], and refer to
//! columns by [`ColumnId`], never by name.

mod analyzed;
mod attribute;
mod cached;
pub mod explain;
mod expr;
pub mod file_facts;
pub mod fingerprint;
pub mod generator;
pub mod grouping_sets;
pub mod inspection;
pub mod logical;
pub mod metadata;
pub mod nearest;
pub mod observation;
pub mod physical;
pub mod python;
pub mod python_tables;
pub mod recursion;
pub mod reshaping;
pub mod routines;
pub mod scripts;
mod source;
pub mod tables;
pub mod unresolved;
pub mod views;
pub mod window;

pub use attribute::{Attribute, ColumnId, ColumnSet};
pub use cached::{CachedChunk, CachedSource};
pub use expr::{
    AggregateCall, Expr, ExprKind, ExprNode, Iteration, SortKey, SortOrder, Subquery, SubqueryKind,
};
pub use firesteel_functions::CastMode;
pub use source::{
    ColumnStatistics, DataFile, FileFormat, FileSource, MemorySource, Options, Provenance,
    RangeSource, RddRows, RddSource, Source, Statistics, TableStatistics,
};
