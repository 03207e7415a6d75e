//! The distinct values of a column chunk, numbered in the order in which they came.

use std::hash::BuildHasher;
use std::sync::Arc;

use firesteel_types::Result;
use firesteel_vector::{Flat, Vector, simd};
use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use parquet::basic::Type;

use super::values::{Stored, Summary, write_plain_string};

const UNKNOWN: u32 = u32::MAX;
/// A vector's own dictionary is worth a translation table if it has at most this many entries a row.
const MOST_ENTRIES_PER_ROW: usize = 32;

#[derive(Default)]
pub(super) struct Dictionary {
    numbers: Vec<i64>,
    number_ids: HashMap<i64, u32>,
    /// The strings in their plain encoding, and the start and end of each.
    text: Vec<u8>,
    spans: Vec<(usize, usize)>,
    /// Part of a string's hash, which spares reading it when the table grows, and its number.
    string_ids: HashTable<(u32, u32)>,
    hasher: RandomState,
    /// The entries of the last vector, and the number of each one that a row has used.
    translated: Option<(Arc<Flat>, Vec<u32>)>,
}

impl Dictionary {
    pub fn len(&self) -> usize {
        self.numbers.len() + self.spans.len()
    }

    pub fn plain_bytes(&self) -> usize {
        8 * self.numbers.len() + self.text.len()
    }

    pub fn held_bytes(&self) -> usize {
        let translated = self.translated.as_ref().map_or(0, |(_, ids)| 4 * ids.len());
        self.plain_bytes() + 32 * self.len() + translated
    }

    /// The number of each row of a vector that has no nulls.
    pub fn ids(&mut self, column: &Vector) -> Result<Vec<u32>> {
        let (indices, entries) = match column {
            Vector::Dictionary { indices, entries }
                if entries.len() <= MOST_ENTRIES_PER_ROW * indices.len() =>
            {
                (indices, entries)
            }
            _ => return Ok(self.intern(&Stored::of(&column.flatten())?)),
        };
        let known = self.translated.take().filter(|(known, _)| Arc::ptr_eq(known, entries));
        let mut ids = known.map_or_else(|| vec![UNKNOWN; entries.len()], |(_, ids)| ids);
        let (mut new, mut count) = (vec![0; indices.len()], 0);
        for &index in indices.iter() {
            let id = &mut ids[index as usize];
            new[count] = index;
            count += usize::from(*id == UNKNOWN);
            *id = (*id).min(UNKNOWN - 1);
        }
        let new = &new[..count];
        for (&index, id) in new.iter().zip(self.intern(&Stored::of(&entries.take(new))?)) {
            ids[index as usize] = id;
        }
        let rows = simd::gather(&ids, indices);
        self.translated = Some((entries.clone(), ids));
        Ok(rows)
    }

    fn intern(&mut self, values: &Stored) -> Vec<u32> {
        let Self { numbers, number_ids, text, spans, string_ids, hasher, .. } = self;
        match values {
            Stored::Numbers(values) => {
                number_ids.reserve(values.len().saturating_sub(number_ids.len()));
                let id = |&value: &i64| {
                    *number_ids.entry(value).or_insert_with(|| {
                        numbers.push(value);
                        numbers.len() as u32 - 1
                    })
                };
                values.iter().map(id).collect()
            }
            Stored::Strings(values) => {
                let spread = |&(hash, _): &(u32, u32)| u64::from(hash) << 32 | u64::from(hash);
                string_ids.reserve(values.views().len().saturating_sub(spans.len()), spread);
                let id = |value: &[u8]| {
                    let new = (hasher.hash_one(value) as u32, spans.len() as u32);
                    let is_it = |&(_, id): &(u32, u32)| {
                        let (start, end) = spans[id as usize];
                        text[start..end] == *value
                    };
                    let entry =
                        string_ids.entry(spread(&new), is_it, spread).or_insert_with(|| {
                            write_plain_string(value, text);
                            spans.push((text.len() - value.len(), text.len()));
                            new
                        });
                    entry.get().1
                };
                values.iter().map(id).collect()
            }
        }
    }

    /// Of the values that `ids` stand for.
    pub fn summary(&self, ids: &[u32], physical: Type) -> Summary {
        if physical != Type::BYTE_ARRAY {
            return Summary::of_numbers(&simd::gather(&self.numbers, ids), physical);
        }
        let mut is_used = vec![false; self.len()];
        ids.iter().for_each(|&id| is_used[id as usize] = true);
        let used = simd::set_positions(&simd::mask(&is_used, |is_used| is_used));
        let value = |&id: &u32| &self.text[self.spans[id as usize].0..self.spans[id as usize].1];
        Summary::of_strings(used.iter().map(value))
    }

    pub fn into_plain(mut self, physical: Type) -> Vec<u8> {
        Stored::Numbers(self.numbers.into()).write_plain(physical, &mut self.text);
        self.text
    }
}
