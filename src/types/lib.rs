//! Spark's types, values, errors and settings: the words that every other crate speaks.

mod cancellation;
mod collation;
mod data_type;
mod error;
mod opaque;
mod settings;
mod type_names;
mod value;

pub use cancellation::{check_cancelled, watching};
pub use collation::{Collation, CollationRules};
pub use data_type::{DataType, DayTimeField, DecimalType, Field, Fields, YearMonthField};
pub use error::{Condition, Error, ErrorClass, Origin, Result};
pub use opaque::{SpatialType, UserType};
pub use settings::{Semantics, Settings, TimeParser};
pub use type_names::quote_if_needed;
pub use value::{CalendarInterval, Value};

/// Runs one level of a recursion whose depth the user controls, growing the stack when it is low.
///
/// What it leaves is enough for derived code, such as `Drop` and `Hash`, on the deepest type allowed.
#[inline]
pub fn recurse<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(1 << 20, 16 << 20, level)
}
