//! A direct array in front of a [`KeyTable`], for keys that can take few enough values.
//!
//! Each key column gives a row a small code: its dictionary index, its truth value, or its distance
//! from the least integer. Together the codes are a position in an array of key numbers, so only
//! the first row of each combination is hashed. The array starts afresh when a dictionary or a
//! range changes.

use std::sync::{Arc, LazyLock};

use firesteel_types::Result;
use firesteel_vector::{Batch, BooleanBuffer, Flat, Selection, Vector, simd};

use super::{ABSENT, KeyTable};

const MOST_POSITIONS: usize = 1 << 22;
/// Clearing this many positions costs about as much as hashing one row.
const POSITIONS_PER_ROW: usize = 32;
/// Integers from a dictionary larger than this go by their range, which outlives the dictionary.
const SMALL_DICTIONARY: usize = 256;
/// Unless that range has more positions than this for each entry.
const POSITIONS_PER_ENTRY: u64 = 64;

#[derive(Default)]
pub(crate) struct Shortcut {
    axes: Vec<Axis>,
    numbers: Vec<u32>,
    /// Rows seen since the array was last cleared, which pay for clearing it again.
    rows_seen: usize,
    /// Each column's last entries that were too far apart to go by their range.
    sparse: Vec<Option<Arc<Flat>>>,
}

#[derive(Clone)]
enum Axis {
    Entries(Arc<Flat>),
    /// A column with the same indices as the given earlier one, which adds no combinations.
    Follows(usize, Arc<Flat>),
    /// Null comes after the greatest.
    Range {
        least: i64,
        greatest: i64,
    },
}

impl Axis {
    fn size(&self) -> usize {
        match self {
            Self::Entries(entries) => entries.len(),
            Self::Follows(..) => 1,
            Self::Range { least, greatest } => {
                (greatest.abs_diff(*least) as usize).saturating_add(2)
            }
        }
    }

    fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Entries(own), Self::Entries(other)) => Arc::ptr_eq(own, other),
            (Self::Follows(leader, own), Self::Follows(followed, other)) => {
                leader == followed && Arc::ptr_eq(own, other)
            }
            (Self::Range { least, greatest }, Self::Range { least: low, greatest: high }) => {
                least <= low && high <= greatest
            }
            _ => false,
        }
    }

    /// A range with room to spare around it, as later batches will stray a little.
    fn loosened(self) -> Self {
        let Self::Range { least, greatest } = self else { return self };
        let margin = (greatest.abs_diff(least) / 16) as i64;
        Self::Range {
            least: least.saturating_sub(margin),
            greatest: greatest.saturating_add(margin),
        }
    }
}

impl Shortcut {
    pub(crate) fn bytes(&self) -> usize {
        self.numbers.capacity() * 4
    }

    /// Forgets the numbers, after the table was drained.
    pub(crate) fn clear(&mut self) {
        self.axes.clear();
    }

    /// Does what `table.insert(keys)` does.
    pub(crate) fn insert(&mut self, table: &mut KeyTable, keys: &Batch) -> Result<Vec<u32>> {
        let mut keys = keys.clone();
        self.rows_seen += keys.rows;
        let Some(positions) =
            axes_of(&mut keys, &mut self.sparse).and_then(|axes| self.positions(axes, &keys))
        else {
            return table.insert(&keys);
        };
        let numbers = simd::gather(&self.numbers, &positions);
        let mut new_rows = simd::set_positions(&simd::mask(&numbers, |number| number == ABSENT));
        if new_rows.is_empty() {
            return Ok(numbers);
        }
        let mut firsts = 0;
        for at in 0..new_rows.len() {
            let row = new_rows[at];
            new_rows[firsts] = row;
            let claimed = std::mem::replace(&mut self.numbers[positions[row as usize] as usize], 0);
            firsts += usize::from(claimed == ABSENT);
        }
        new_rows.truncate(firsts);
        let new_rows = Selection::from(new_rows);
        for (&row, number) in new_rows.iter().zip(table.insert(&keys.select(&new_rows))?) {
            self.numbers[positions[row as usize] as usize] = number;
        }
        Ok(simd::gather(&self.numbers, &positions))
    }

    fn positions(&mut self, axes: Vec<Axis>, keys: &Batch) -> Option<Vec<u32>> {
        if self.axes.is_empty() || !self.axes.iter().zip(&axes).all(|(own, new)| own.covers(new)) {
            let axes: Vec<_> = axes.into_iter().map(Axis::loosened).collect();
            let size = axes.iter().try_fold(1_usize, |size, axis| size.checked_mul(axis.size()))?;
            if size > MOST_POSITIONS.min(self.rows_seen * POSITIONS_PER_ROW) {
                return None;
            }
            self.numbers.clear();
            self.numbers.resize(size, ABSENT);
            (self.axes, self.rows_seen) = (axes, 0);
        }
        let mut positions = vec![0_u32; keys.rows];
        for (axis, column) in self.axes.iter().zip(&keys.columns) {
            let size = axis.size() as u32;
            positions = match (axis, column) {
                (Axis::Entries(_), Vector::Dictionary { indices, .. }) => {
                    simd::zip(&positions, indices, move |position, index| position * size + index)
                }
                (&Axis::Range { least, .. }, _) => {
                    let integers = column.entries().integers()?;
                    let mut next = simd::zip(&positions, &integers, move |position, value| {
                        position * size + value.wrapping_sub(least) as u32
                    });
                    if let Some(nulls) = column.entries().nulls() {
                        for row in simd::set_positions(&!nulls.inner()) {
                            next[row as usize] = positions[row as usize] * size + size - 1;
                        }
                    }
                    next
                }
                _ => continue,
            };
        }
        Some(positions)
    }
}

/// An axis for each column, flattening those that go by their range.
fn axes_of(keys: &mut Batch, sparse: &mut Vec<Option<Arc<Flat>>>) -> Option<Vec<Axis>> {
    sparse.resize(keys.columns.len(), None);
    let mut axes = Vec::with_capacity(keys.columns.len());
    for (at, sparse) in sparse.iter_mut().enumerate() {
        let (earlier, [column, ..]) = keys.columns.split_at_mut(at) else { break };
        if let (Vector::Flat(_) | Vector::Dictionary { .. }, Ok(_)) =
            (&*column, column.entries().booleans())
        {
            *column = as_dictionary(&column.flatten())?;
        }
        let entries = column.entries().clone();
        let is_sparse = sparse.as_ref().is_some_and(|last| Arc::ptr_eq(last, &entries));
        let integers = !is_sparse && entries.slice(0, 0).integers().is_some();
        let leader = earlier.iter().position(|earlier| match (earlier, &*column) {
            (Vector::Dictionary { indices: left, .. }, Vector::Dictionary { indices, .. }) => {
                left.is(indices)
            }
            _ => false,
        });
        axes.push(match (&*column, leader) {
            (_, Some(leader)) => Axis::Follows(leader, entries),
            (Vector::Constant { .. }, _) => Axis::Entries(entries),
            (Vector::Dictionary { .. }, _) if !integers || entries.len() <= SMALL_DICTIONARY => {
                Axis::Entries(entries)
            }
            _ if integers => {
                *column = Vector::Flat(column.flatten());
                let (least, greatest) = simd::bounds(&column.entries().integers()?)?;
                let is_sparse =
                    greatest.abs_diff(least) / POSITIONS_PER_ENTRY > entries.len() as u64;
                *sparse = is_sparse.then_some(entries);
                Axis::Range { least, greatest }
            }
            _ => return None,
        });
    }
    Some(axes)
}

/// Booleans as indices of entries that never change.
fn as_dictionary(booleans: &Flat) -> Option<Vector> {
    static ENTRIES: LazyLock<Arc<Flat>> = LazyLock::new(|| {
        let values = BooleanBuffer::from_iter([false, true, false]);
        Arc::new(Flat::new(values, Some([true, true, false].into_iter().collect())))
    });
    let mut indices = vec![0; booleans.len()];
    let mut set = |rows: &BooleanBuffer, index| {
        simd::set_positions(rows).into_iter().for_each(|row| indices[row as usize] = index);
    };
    set(booleans.booleans().ok()?, 1);
    booleans.nulls().into_iter().for_each(|nulls| set(&!nulls.inner(), 2));
    Some(Vector::Dictionary { indices: indices.into(), entries: ENTRIES.clone() })
}
