//! Vectors, selections, hashing, SIMD kernels, memory accounting, and Arrow in and out.
//!
//! A [`Vector`] is a column of a [`Batch`]: flat, constant, or a dictionary. Selecting rows, as a
//! filter or a join does, copies no values: it makes a dictionary whose indices are the
//! [`Selection`]. Kernels then work on [`Flat`] values that hold live rows only, so they are plain
//! loops, and an error can never come from a row that was filtered out.
//!
//! Vectors know how values are stored, and plans know what they mean:
//!
//! | Spark type                                          | Stored as                         |
//! | --------------------------------------------------- | --------------------------------- |
//! | boolean, void                                       | `Boolean`                         |
//! | tinyint, smallint                                   | `I8`, `I16`                       |
//! | int, date, year-month interval                      | `I32`                             |
//! | bigint, time, both timestamps, day-time interval    | `I64`                             |
//! | decimal                                             | `I64` or `I128`, vector by vector |
//! | calendar interval                                   | `I128`                            |
//! | float, double                                       | `F32`, `F64`                      |
//! | string, binary                                      | `Strings`                         |
//! | array, map                                          | `List` (of `Struct`, for a map)   |
//! | struct, variant, geometry, geography                | `Struct`                          |

pub mod arrow;
mod batch;
pub mod bits;
mod builder;
mod cells;
mod flat;
pub mod hash;
mod memory;
mod native;
mod packed;
mod selection;
pub mod simd;
mod strings;
mod vector;

pub use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer, OffsetBuffer, ScalarBuffer};
pub use batch::{BATCH_ROWS, Batch};
pub use builder::Builder;
pub use cells::Cells;
pub use flat::{Flat, Values};
pub use memory::{MemoryPool, Reclaim, Reservation};
pub use native::Native;
pub use selection::Selection;
pub use strings::{Strings, StringsBuilder, View};
pub use vector::Vector;
