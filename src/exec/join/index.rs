//! Giving each key of a build side a number, in the way that suits the keys.
//!
//! | Keys                               | Index                      | A key's number    |
//! | ---------------------------------- | -------------------------- | ----------------- |
//! | integers that lie close together   | a bitmap with ranks        | its rank          |
//! | such, if unique and out of order   | an array of rows           | its row           |
//! | integers whose ranges fit in a tag | a table of the keys        | a row that has it |
//! | any others                         | a table of hashes, checked | a row that has it |
//!
//! Several integers are first packed into one, as the digits of a number of mixed base.

use std::ops::Range;
use std::sync::Arc;

use firesteel_plan::physical::{JoinKey, RuntimeFilterId};
use firesteel_types::{Result, recurse};
use firesteel_vector::hash::{hash_rows, mix};
use firesteel_vector::{Batch, Flat, NullBuffer, Reservation, Selection, Vector, View, simd};

use super::matches::invert;
use super::table::{Table, tag_bits};
use crate::keys::{ABSENT, Bitmap, DenseKeys, Extent, KeyFilter, is_integer};
use crate::team::Team;

pub(super) enum Index {
    /// There are no keys, and everything has this number.
    Keyless(u32),
    /// The extents are those of several keys to pack, if there are several.
    Dense(Vec<Extent>, DenseKeys),
    Direct(Arc<Bitmap>, Vec<u32>),
    Packed(Vec<Extent>, Table),
    Hashed(Batch, Table),
}

/// The keys of a build side, without the rows that a null keeps from matching.
pub(super) struct Keys<'a> {
    team: Team<'a>,
    definitions: &'a [JoinKey],
    values: Batch,
    /// For each key that is an integer.
    extents: Vec<Option<Extent>>,
}

impl<'a> Keys<'a> {
    /// `values` are flat.
    pub(super) fn new(team: Team<'a>, definitions: &'a [JoinKey], values: Batch) -> Result<Self> {
        let extents = definitions.iter().zip(&values.columns).map(|(key, values)| {
            let is_plain = is_integer(&key.build.data_type) && !key.null_safe;
            if is_plain { Extent::of(team, values.entries()) } else { Ok(None) }
        });
        Ok(Self { team, definitions, extents: extents.collect::<Result<_>>()?, values })
    }

    /// The index, and each row's number, unless `numbered` is false or that is the row itself.
    pub(super) fn index(
        &self,
        numbered: bool,
        memory: &mut Reservation,
    ) -> Result<(Index, Vec<u32>)> {
        let (team, rows) = (self.team, self.values.rows);
        let wanted = if numbered { rows } else { 0 };
        if self.definitions.is_empty() || rows == 0 {
            return Ok((Index::Keyless(if rows == 0 { ABSENT } else { 0 }), vec![0; wanted]));
        }
        let slice = |rows: &Range<usize>| self.values.slice(rows.start, rows.len());
        let extents = self.extents.iter().copied().collect::<Option<Vec<_>>>().unwrap_or_default();
        let range = extents.iter().try_fold(1_u128, |range, own| range.checked_mul(own.range()));
        let range = range.filter(|range| !extents.is_empty() && range >> tag_bits(rows) == 0);
        if let Some(range) = range {
            let (keys, extent, packed) = if let [only] = extents[..] {
                (self.values.columns[0].flatten(), only, Vec::new())
            } else {
                let extent = Extent { least: 0, greatest: range as i64 - 1 };
                let rows = if extent.dense_bytes(rows).is_some() { rows } else { 0 };
                let words = team.collect(rows, |rows| {
                    simd::map(&pack(&extents, &slice(&rows)), u64::cast_signed)
                })?;
                (Arc::new(Flat::new(words, None)), extent, extents.clone())
            };
            if let Some(bitmap) = self.bitmap(&keys, extent, memory)? {
                let has_few_gaps = (rows + 1..4 * rows).contains(&(range as usize));
                let is_sorted =
                    || keys.slice(0, rows.min(1024)).integers().is_some_and(|own| own.is_sorted());
                if packed.is_empty() && wanted == bitmap.len() && has_few_gaps && !is_sorted() {
                    let offsets =
                        |rows: Range<usize>| bitmap.offsets(&keys.slice(rows.start, rows.len()));
                    let row_of = invert(team, &team.collect(rows, offsets)?, range as usize, None)?;
                    return Ok((Index::Direct(bitmap, row_of), Vec::new()));
                }
                let dense = DenseKeys::new(bitmap);
                let find = |rows: Range<usize>| dense.find(&keys.slice(rows.start, rows.len()));
                let numbers = team.collect(wanted, find)?;
                return Ok((Index::Dense(packed, dense), numbers));
            }
        }
        let mut table = Table::new(rows);
        let lines = table.open();
        let numbers = team.collect(rows, |rows| {
            let (keys, own) = (slice(&rows), Vec::from_iter(rows.start as u32..rows.end as u32));
            if range.is_some() {
                return lines.insert(&pack(&extents, &keys), &own);
            }
            let hashes = hash_rows(&keys.columns, keys.rows);
            checked(&self.values, &keys, &hashes, &own, &|hashes, own| lines.insert(hashes, own))
        })?;
        let index = match range {
            Some(_) => Index::Packed(extents, table),
            None => Index::Hashed(self.values.clone(), table),
        };
        Ok((index, numbers))
    }

    /// The runtime filters that the plan asks for.
    pub(super) fn filters(
        &self,
        index: &Index,
        memory: &mut Reservation,
    ) -> Result<Vec<(RuntimeFilterId, KeyFilter)>> {
        let mut filters = Vec::new();
        for (at, key) in self.definitions.iter().enumerate() {
            let Some(id) = key.runtime_filter else { continue };
            let (values, extent) = (self.values.columns[at].entries(), self.extents[at]);
            let bitmap = match (index, extent) {
                (Index::Dense(packed, dense), _) if packed.is_empty() => Some(dense.bitmap.clone()),
                (Index::Direct(bitmap, _), _) => Some(bitmap.clone()),
                (_, Some(extent)) => self.bitmap(values, extent, memory)?,
                _ => None,
            };
            filters.push((id, KeyFilter::new(self.team, values, extent, bitmap)?));
        }
        Ok(filters)
    }

    fn bitmap(
        &self,
        keys: &Flat,
        extent: Extent,
        memory: &mut Reservation,
    ) -> Result<Option<Arc<Bitmap>>> {
        // What a table would take is reserved already.
        let more = extent.dense_bytes(keys.len()).map(|own| own.saturating_sub(16 * keys.len()));
        let fits = more.is_some_and(|more| more == 0 || memory.grow_if_free(more).is_ok());
        fits.then(|| Bitmap::new(self.team, keys, extent)).transpose()
    }
}

impl Index {
    /// The number of each row's key, or [`ABSENT`].
    pub(super) fn find(&self, keys: &Batch, definitions: &[JoinKey]) -> Vec<u32> {
        // Nulls that match nothing are set aside, which spares every loop from minding them.
        let mut valid = None;
        let columns = keys.columns.iter().zip(definitions).map(|(column, key)| {
            let flat = column.flatten();
            if key.null_safe || flat.nulls().is_none() {
                return Vector::Flat(flat);
            }
            valid = NullBuffer::union(valid.as_ref(), flat.nulls());
            Flat::new(flat.values().clone(), None).into()
        });
        let keys = Batch::new(columns.collect(), keys.rows);
        let mut numbers = match self {
            Self::Keyless(number) => vec![*number; keys.rows],
            Self::Dense(packed, dense) if packed.is_empty() => {
                dense.find(keys.columns[0].entries())
            }
            Self::Dense(packed, dense) => {
                dense.find(&Flat::new(simd::map(&pack(packed, &keys), u64::cast_signed), None))
            }
            Self::Direct(bitmap, row_of) => {
                let (offsets, last) = (bitmap.offsets(keys.columns[0].entries()), row_of.len() - 1);
                offsets.iter().map(|&offset| row_of[last.min(offset as usize)]).collect()
            }
            Self::Packed(extents, table) => table.find(&pack(extents, &keys)),
            Self::Hashed(stored, table) => {
                let hashes = hash_rows(&keys.columns, keys.rows);
                checked(stored, &keys, &hashes, &[], &|hashes, _| table.find(hashes))
            }
        };
        if let Some(valid) = valid {
            (!valid.inner()).set_indices().for_each(|row| numbers[row] = ABSENT);
        }
        numbers
    }

    /// How many distinct keys there are, if they are numbered without gaps.
    pub(super) fn count(&self) -> Option<usize> {
        match self {
            Self::Keyless(number) => Some(usize::from(*number != ABSENT)),
            Self::Dense(_, dense) => Some(dense.bitmap.len()),
            Self::Direct(..) | Self::Packed(..) | Self::Hashed(..) => None,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Keyless(_) => 0,
            Self::Dense(_, dense) => dense.bytes(),
            Self::Direct(bitmap, row_of) => bitmap.bytes() + 4 * row_of.len(),
            Self::Packed(_, table) => table.bytes(),
            Self::Hashed(stored, table) => stored.bytes() + table.bytes(),
        }
    }
}

/// A word for each row of flat integers. A row outside the extents gets one that no other has.
fn pack(extents: &[Extent], keys: &Batch) -> Vec<u64> {
    let outside = extents.iter().map(|extent| extent.range() as u64).product::<u64>();
    let (mut words, mut place) = (vec![0; keys.rows], 1);
    for (extent, column) in extents.iter().zip(&keys.columns) {
        let (least, range) = (extent.least, extent.range() as u64);
        let digits = column.entries().integers().unwrap_or_default();
        words = simd::zip(&words, &digits, move |word: u64, digit| {
            let digit = digit.wrapping_sub(least) as u64;
            if digit < range { outside.min(word + digit.wrapping_mul(place)) } else { outside }
        });
        place *= range;
    }
    words
}

type LookUp<'a> = &'a dyn Fn(&[u64], &[u32]) -> Vec<u32>;

/// The rows of `stored` that `look_up` gives for `hashes`. A key that differs from its row's is
/// hashed again and retried. When inserting, `own` has the keys' own rows, which need no check.
fn checked(stored: &Batch, keys: &Batch, hashes: &[u64], own: &[u32], look_up: LookUp) -> Vec<u32> {
    let mut numbers = look_up(hashes, own);
    let doubtful = Selection::from_mask(&match own {
        [] => simd::mask(&numbers, |number| number != ABSENT),
        _ => simd::mask_pairs(&numbers, own, |number, own| number != own),
    });
    let collided = if doubtful.len() == keys.rows {
        differing(stored, &numbers, keys)
    } else {
        let numbers = simd::gather(&numbers, &doubtful);
        doubtful.take(&differing(stored, &numbers, &keys.select(&doubtful)))
    };
    if !collided.is_empty() {
        let hashes = simd::map(&collided, |row| mix(hashes[row as usize].wrapping_add(1)));
        let own = if own.is_empty() { Vec::new() } else { simd::gather(own, &collided) };
        let retried = recurse(|| checked(stored, &keys.select(&collided), &hashes, &own, look_up));
        collided.iter().zip(retried).for_each(|(&row, number)| numbers[row as usize] = number);
    }
    numbers
}

/// Which of `keys` differ from the given `rows` of `stored`.
fn differing(stored: &Batch, rows: &[u32], keys: &Batch) -> Selection {
    let mut differs = vec![false; rows.len()];
    for (stored, keys) in stored.columns.iter().zip(&keys.columns) {
        let stored = stored.entries();
        // A long string is two misses of the cache, which overlap only in loops of their own.
        if let Some(text) = stored.strings().ok().filter(|_| stored.len() > 1 << 14) {
            let views = simd::gather(text.views(), rows);
            for view in views.iter().filter(|view| View::length(**view) > View::INLINE) {
                simd::prefetch(View::bytes(view, text.blocks()), 0);
            }
        }
        stored.cells().mark_differences(rows, &keys.flatten().cells(), &mut differs);
    }
    Selection::from_mask(&simd::mask(&differs, |differs| differs))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_whose_hashes_collide_stay_apart() {
        let batch =
            |keys: &[i64]| Batch::new(vec![Flat::new(keys.to_vec(), None).into()], keys.len());
        let (stored, mut table) = (batch(&[7, 8, 7, 9, 8]), Table::new(5));
        let lines = table.open();
        let insert = |hashes: &[u64], own: &[u32]| lines.insert(hashes, own);
        assert_eq!(checked(&stored, &stored, &[0; 5], &[0, 1, 2, 3, 4], &insert), [0, 1, 0, 3, 1]);
        let found =
            checked(&stored, &batch(&[9, 5, 7, 8]), &[0; 4], &[], &|own, _| table.find(own));
        assert_eq!(found, [3, ABSENT, 0, 1]);
    }
}
