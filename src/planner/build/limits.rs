//! Refuses types and counts that are far past any real use, before they can exhaust the machine.

use firesteel_types::{Condition, DataType, Error, ErrorClass, Result, recurse};

const PLAN_TOO_COMPLEX: Condition =
    Condition::new(ErrorClass::Analysis, "PLAN_TOO_COMPLEX", "54001");

/// As in SQL text.
const DEEPEST_TYPE: usize = 1000;
const MOST_TYPE_PARTS: usize = 1_000_000;
const MOST_PARTITIONS: usize = 1 << 24;

pub fn too_complex(message: String) -> Error {
    PLAN_TOO_COMPLEX.error(message)
}

pub fn checked_partitions(count: usize) -> Result<usize> {
    let refusal = || format!("{count} partitions are too many: the limit is {MOST_PARTITIONS}.");
    if count <= MOST_PARTITIONS { Ok(count) } else { Err(too_complex(refusal())) }
}

pub fn check_type(data_type: &DataType) -> Result<()> {
    if !data_type.is_nested() || fits(data_type, 0, &mut 0) {
        return Ok(());
    }
    Err(too_complex(format!(
        "A type may be nested {DEEPEST_TYPE} levels deep, and have {MOST_TYPE_PARTS} parts."
    )))
}

fn fits(data_type: &DataType, depth: usize, parts: &mut usize) -> bool {
    *parts += 1;
    if depth > DEEPEST_TYPE || *parts > MOST_TYPE_PARTS {
        return false;
    }
    let mut below = |part: &DataType| recurse(|| fits(part, depth + 1, parts));
    match data_type {
        DataType::Array { element, .. } => below(element),
        DataType::Map { key, value, .. } => below(key) && below(value),
        DataType::Struct(fields) => fields.iter().all(|field| below(&field.data_type)),
        _ => true,
    }
}
