//! Finding the order of rows.
//!
//! A key is a sequence of 64-bit words that order as it does. Rows are sorted as pairs of word and
//! row number, by the first word of the first key; only runs that tie go on to the next word, or to
//! the next key. Nested keys are compared directly.

use firesteel_plan::SortOrder;
use firesteel_types::DataType;
use firesteel_vector::{Flat, Native, Values, match_numbers, simd};
use rayon::prelude::*;

use crate::scheduler::INLINE_ROWS;

pub(crate) const BYTES_PER_ROW: usize = size_of::<Entry>() + 4;

/// A string's word holds this many of its bytes, and then how many it has left, up to one more.
const STRING_STEP: usize = 7;
const SIGN: u64 = 1 << 63;

/// A word above, and a row number below, which keeps the sort stable.
type Entry = u128;

struct Sorter<'a> {
    columns: &'a [Flat],
    keys: &'a [(usize, SortOrder)],
    parallel: bool,
}

/// The next thing to sort by.
#[derive(Clone, Copy)]
enum Level {
    Nulls { key: usize },
    Word { key: usize, depth: usize },
}

pub(crate) fn sorted_rows(
    columns: &[Flat],
    keys: &[(usize, SortOrder)],
    rows: usize,
    parallel: bool,
) -> Vec<u32> {
    let mut entries: Vec<Entry> = (0..rows as u128).collect();
    Sorter { columns, keys, parallel }.sort(&mut entries, Level::Nulls { key: 0 });
    simd::map(&entries, |entry| entry as u32)
}

/// A word for each row such that a row with a greater word surely comes later.
pub(super) fn leading_words(column: &Flat, order: SortOrder, data_type: &DataType) -> Vec<u64> {
    let flip = if order.descending { u64::MAX } else { 0 };
    let mut words: Vec<u64> = match (column.values(), data_type) {
        // Other batches of the column may be stored narrow.
        (Values::I128(wide), DataType::Decimal(_)) => simd::map(wide, |value| {
            value.clamp(i64::MIN.into(), i64::MAX.into()) as u64 ^ SIGN ^ flip
        }),
        _ => (0..column.len()).map(|row| word(column.values(), row, 0) ^ flip).collect(),
    };
    if let Some(nulls) = column.nulls() {
        let extreme = if order.nulls_first { 0 } else { u64::MAX };
        (!nulls.inner()).set_indices().for_each(|row| words[row] = extreme);
    }
    words
}

#[inline(always)]
fn word(values: &Values, row: usize, depth: usize) -> u64 {
    let float = |bits: u64| bits ^ ((bits as i64 >> 63) as u64 | SIGN);
    match values {
        Values::F32(numbers) => float(numbers[row].word()),
        Values::F64(numbers) => float(numbers[row].word()),
        Values::I128(numbers) if depth == 0 => (numbers[row] >> 64) as u64 ^ SIGN,
        Values::I128(numbers) => numbers[row] as u64,
        other => match_numbers!(Values, other, numbers => numbers[row].word() ^ SIGN,
            Values::Boolean(bits) => bits.value(row).into(),
            Values::Strings(strings) => {
                let rest = &strings.get(row)[depth * STRING_STEP..];
                match rest.first_chunk() {
                    Some(bytes) => u64::from_be_bytes(*bytes) & !0xff | 8,
                    None => (rest.iter().zip((8..=56).rev().step_by(8)))
                        .fold(rest.len() as u64, |word, (&byte, shift)| word | u64::from(byte) << shift),
                }
            }
            Values::List { .. } | Values::Struct { .. } => 0,
        ),
    }
}

impl Sorter<'_> {
    /// Sorts entries that are in row order and tie on everything before `level`.
    fn sort(&self, entries: &mut [Entry], level: Level) {
        let (Level::Nulls { key } | Level::Word { key, .. }) = level;
        let Some(&(column, order)) = self.keys.get(key).filter(|_| entries.len() > 1) else {
            return;
        };
        let (column, next_key) = (&self.columns[column], Level::Nulls { key: key + 1 });
        let flip = if order.descending { u64::MAX } else { 0 };
        match (level, column.values()) {
            (Level::Nulls { .. }, _) if column.nulls().is_none() => {
                self.sort(entries, Level::Word { key, depth: 0 });
            }
            (Level::Nulls { .. }, _) => self.sort_by_word(
                entries,
                |row| u64::from(column.is_null(row) != order.nulls_first),
                |word| {
                    if (word == 0) == order.nulls_first {
                        next_key
                    } else {
                        Level::Word { key, depth: 0 }
                    }
                },
            ),
            (_, Values::List { .. } | Values::Struct { .. }) => {
                let cells = column.cells();
                let compare = |left: &Entry, right: &Entry| {
                    let ascending =
                        cells.compare(*left as u32 as usize, &cells, *right as u32 as usize);
                    if order.descending { ascending.reverse() } else { ascending }
                };
                entries.sort_by(compare);
                let ties = entries.chunk_by_mut(|left, right| compare(left, right).is_eq());
                ties.for_each(|tie| self.sort(tie, next_key));
            }
            (Level::Word { depth, .. }, values) => self.sort_by_word(
                entries,
                |row| word(values, row, depth) ^ flip,
                |word| match values {
                    Values::I128(_) if depth == 0 => Level::Word { key, depth: 1 },
                    Values::Strings(_) if (word ^ flip) as u8 == 8 => {
                        Level::Word { key, depth: depth + 1 }
                    }
                    _ => next_key,
                },
            ),
        }
    }

    /// `next` says how to go on among rows that share a word.
    fn sort_by_word(
        &self,
        entries: &mut [Entry],
        word: impl Fn(usize) -> u64 + Sync,
        next: impl Fn(u64) -> Level + Sync,
    ) {
        let load = |entry: &mut Entry| {
            let row = *entry as u32;
            *entry = u128::from(word(row as usize)) << 64 | u128::from(row);
        };
        let tied = |left: &Entry, right: &Entry| left >> 64 == right >> 64;
        let refine = |tie: &mut [Entry]| {
            if tie.len() > 1 {
                firesteel_types::recurse(|| self.sort(tie, next((tie[0] >> 64) as u64)));
            }
        };
        if self.parallel && entries.len() >= INLINE_ROWS {
            entries.par_iter_mut().with_min_len(INLINE_ROWS).for_each(load);
            sort_in_parallel(entries);
            entries.par_chunk_by_mut(tied).for_each(refine);
        } else {
            entries.iter_mut().for_each(load);
            entries.sort_unstable();
            entries.chunk_by_mut(tied).for_each(refine);
        }
    }
}

/// Splits at the median until each thread has some parts, for the standard library's fast sort.
fn sort_in_parallel(entries: &mut [Entry]) {
    fn split(entries: &mut [Entry], parts: usize) {
        if parts <= 1 || entries.len() < INLINE_ROWS {
            return entries.sort_unstable();
        }
        let (low, _, high) = entries.select_nth_unstable(entries.len() / 2);
        rayon::join(|| split(low, parts.div_ceil(2)), || split(high, parts.div_ceil(2)));
    }
    if !entries.is_sorted() {
        split(entries, rayon::current_num_threads());
    }
}

#[cfg(test)]
mod tests {
    use firesteel_types::Value;

    use super::*;

    #[test]
    fn words_order_rows_as_comparing_them_does() {
        use DataType as T;
        let mut random = fastrand::Rng::with_seed(5);
        let types = [
            T::Boolean,
            T::Integer,
            T::Double,
            T::decimal(38, 0),
            T::String,
            T::array(T::Long, true),
        ];
        for _ in 0..200 {
            let (rows, mut columns, mut keys) = (random.usize(..120), Vec::new(), Vec::new());
            for key in 0..3 {
                let data_type = &types[random.usize(..types.len())];
                let mut value = |_| match (data_type, random.i64(-4..5)) {
                    (_, 4) => Value::Null,
                    (T::Boolean, number) => Value::Boolean(number > 0),
                    (T::Double, number) => Value::Float(
                        [f64::NAN, -0.0, 0.0, -1.5, 2.0][number.unsigned_abs() as usize],
                    ),
                    (T::Decimal(_), number) => {
                        Value::Decimal(i128::from(number) << (62 * random.u32(..3).min(1)))
                    }
                    (T::String, _) => Value::Bytes(
                        (0..random.usize(..18)).map(|_| u8::from(random.u8(..9) == 0)).collect(),
                    ),
                    (T::Array { .. }, number) => {
                        Value::List((0..number).map(Value::Integer).collect())
                    }
                    (_, number) => Value::Integer(number),
                };
                let values: Vec<Value> = (0..rows).map(&mut value).collect();
                columns.push(Flat::from_values(data_type, &values).unwrap());
                keys.push((
                    key,
                    SortOrder { descending: random.bool(), nulls_first: random.bool() },
                ));
            }
            let mut expected: Vec<u32> = (0..rows as u32).collect();
            for &(key, order) in keys.iter().rev() {
                let (column, cells) = (&columns[key], columns[key].cells());
                expected.sort_by(|&left, &right| {
                    let ascending = cells.compare(left as usize, &cells, right as usize);
                    let has_null = column.is_null(left as usize) || column.is_null(right as usize);
                    let reversed = if has_null { !order.nulls_first } else { order.descending };
                    if reversed { ascending.reverse() } else { ascending }
                });
            }
            assert_eq!(sorted_rows(&columns, &keys, rows, false), expected);
        }
    }
}
