//! The executor: push pipelines over morsels.
//!
//! ```text
//! source ── step ── step ──▶ sink        a scan, then filters, projections and join probes
//!    ▲                        │
//!    └────────────────────────┘          a sink that has seen everything is the next source
//! ```
//!
//! [`lower`] walks the physical plan. An operator that streams adds a step to the pipelines of its
//! input. One that needs all of its input, such as a sort, an aggregation or a join's build side,
//! runs those pipelines on the spot and starts new ones.

mod aggregate;
mod cursor;
mod exchange;
mod expression;
mod generate;
mod interleave;
mod join;
mod keys;
mod limit;
mod lower;
mod partitions;
mod pipeline;
mod pools;
pub mod python;
mod recursion;
mod results;
mod runtime;
mod scan;
mod scheduler;
mod sequential;
mod sort;
pub mod spill;
mod spool;
mod steps;
mod team;
mod window;
mod write;

pub use cursor::Cursor;
pub use partitions::{Partitions, planned_partitions};
pub use pools::POLL_INTERVAL;
pub use results::Conversion;
pub use runtime::{Cancellation, Runtime};
pub use sort::words::float_word;
pub use spill::compact;
