//! Copying rows out of the larger buffers that they were selected or sliced from.

use std::sync::Arc;

use firesteel_types::recurse;
use firesteel_vector::{Batch, Flat, OffsetBuffer, Values, Vector, View, simd};

/// The same rows, keeping little else alive. Small dictionaries and constants stay as they are.
pub fn compact(batch: Batch) -> Batch {
    Batch::new(batch.columns.into_iter().map(compact_vector).collect(), batch.rows)
}

fn compact_vector(vector: Vector) -> Vector {
    let flat = match &vector {
        Vector::Constant { value, rows } => {
            let rows = *rows;
            let constant = |value| Vector::Constant { value: Arc::new(value), rows };
            return compact_flat(value).map_or(vector, constant);
        }
        Vector::Dictionary { indices, entries } if entries.bytes() <= 4 * indices.len() => {
            return vector;
        }
        _ => vector.flatten(),
    };
    compact_flat(&flat).map_or(Vector::Flat(flat), Vector::from)
}

/// `None` if there is little to gain.
fn compact_flat(flat: &Flat) -> Option<Flat> {
    let values = match flat.values() {
        Values::Strings(strings) if !strings.blocks().is_empty() => {
            let outside = |&view: &u128| {
                let length = View::length(view);
                if length > View::INLINE { length } else { 0 }
            };
            let used: usize = strings.views().iter().map(outside).sum();
            let held: usize = strings.blocks().iter().map(|block| block.len()).sum();
            if held <= used + used / 2 + 4 * flat.len() {
                return None;
            }
            // Rows that were gathered lie all over their blocks, and their misses can overlap.
            strings.iter().for_each(|value| simd::prefetch_address(value.as_ptr()));
            strings.compact().into()
        }
        Values::List { offsets, items } => {
            let (first, end) = (offsets[0], offsets[offsets.len() - 1]);
            let used = items.slice(first as usize, (end - first) as usize);
            let smaller = recurse(|| compact_flat(&used));
            if smaller.is_none() && used.len() == items.len() {
                return None;
            }
            let offsets = OffsetBuffer::new(offsets.iter().map(|offset| offset - first).collect());
            Values::List { offsets, items: Arc::new(smaller.unwrap_or(used)) }
        }
        Values::Struct { fields, rows } => {
            let field = |field: &Flat| compact_flat(field).unwrap_or_else(|| field.clone());
            Values::Struct { fields: recurse(|| fields.iter().map(field).collect()), rows: *rows }
        }
        _ => return None,
    };
    Some(Flat::new(values, flat.nulls().cloned()))
}
