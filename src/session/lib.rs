//! Sessions, their configuration and views, and the way from a query to its result.
//!
//! A [`Session`] makes a [`Frame`] of SQL text, of files or of rows. A frame is an analyzed query:
//! further nodes are analyzed over it one at a time, and an action optimizes, plans and runs it.

mod application;
mod cache;
mod catalog;
mod conditions;
mod configuration;
mod execute_immediate;
mod files;
mod frame;
#[cfg(test)]
mod function_examples;
mod keywords;
mod python_tables;
#[cfg(test)]
mod round_trip;
mod scripts;
mod session;
mod sql_functions;
mod statements;
mod udfs;
mod variables;

pub use catalog::model::Database;
pub use catalog::{Bindings, ColumnEntry, FunctionEntry, Scope, TableEntry};
pub use conditions::illegal_argument;
pub use configuration::{Configuration, is_fixed, is_modifiable};
pub use files::Destination;
pub use firesteel_exec::POLL_INTERVAL;
pub use firesteel_planner::analyzer::spell;
pub use firesteel_planner::build::limits::{check_type, too_complex};
pub use frame::{Buckets, Frame, FrameCursor, FramePartitions, Layout, Metrics};
pub use keywords::{explain_mode, join_kind, lateral_join_kind, nearest_join, partition_count};
pub use session::Session;
