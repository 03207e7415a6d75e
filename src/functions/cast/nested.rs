//! Casts of arrays, maps and structs, part by part.

use std::sync::Arc;

use arrow_buffer::BooleanBufferBuilder;
use firesteel_types::Result;
use firesteel_vector::{Flat, NullBuffer, OffsetBuffer, Values};

use super::Cast;
use super::rules::parts;

impl Cast<'_> {
    /// Whatever lies under a null or outside every list is hidden first, since it must not raise.
    pub(super) fn convert_nested(self, input: &Flat) -> Result<Flat> {
        let values = match (input.values(), self.from.list_item().zip(self.to.list_item())) {
            (Values::List { offsets, items }, Some((from, to))) => {
                let (first, last) = (offsets[0] as usize, offsets[input.len()] as usize);
                let hidden = input.nulls().map(|nulls| item_nulls(offsets, nulls));
                let items = items.slice(first, last - first).with_more_nulls(hidden.as_ref());
                Values::List {
                    offsets: OffsetBuffer::from_lengths(offsets.lengths()),
                    items: Arc::new(Cast { from: &from, to: &to, ..self }.apply(&items)?),
                }
            }
            (Values::Struct { fields, rows }, _) => {
                let types = parts(self.from, self.to).ok_or_else(|| self.unplanned())?;
                let fields = fields.iter().zip(types).map(|(field, ((from, _), (to, _)))| {
                    Cast { from, to, ..self }.apply(&field.clone().with_more_nulls(input.nulls()))
                });
                Values::Struct { fields: fields.collect::<Result<_>>()?, rows: *rows }
            }
            _ => return Err(self.unplanned()),
        };
        Ok(Flat::new(values, input.nulls().cloned()))
    }
}

/// Null for each item of a list that is null.
fn item_nulls(offsets: &OffsetBuffer<i32>, nulls: &NullBuffer) -> NullBuffer {
    let mut valid = BooleanBufferBuilder::new(0);
    offsets.lengths().zip(nulls).for_each(|(length, is_valid)| valid.append_n(length, is_valid));
    valid.finish().into()
}
