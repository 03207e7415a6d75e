//! Arrow in and out. Buffers are shared wherever the layouts agree.

mod export;
mod import;
mod rejoin;
#[cfg(test)]
mod tests;
mod types;

pub use export::{to_array, to_record_batch};
use firesteel_types::{Condition, Error, ErrorClass};
pub use import::from_array;
pub use rejoin::rejoin;
pub use types::{Layout, arrow_schema, arrow_type, spark_field, spark_type};

const ARROW_CONVERSION: Condition =
    Condition::new(ErrorClass::IllegalArgument, "ARROW_TYPE_MISMATCH", "42K0G");

fn conversion_error(cause: arrow_schema::ArrowError) -> Error {
    ARROW_CONVERSION.error(format!("Cannot convert between Arrow and Spark values: {cause}"))
}
