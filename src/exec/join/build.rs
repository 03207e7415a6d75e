//! A join's build side: its columns, each in one piece, and an index from keys to rows.

use std::sync::Arc;

use firesteel_plan::physical::{Join, PhysicalPlan};
use firesteel_plan::{Attribute, Expr};
use firesteel_types::{DataType, Result};
use firesteel_vector::{Batch, Flat, NullBuffer, Reservation, Selection, Vector};
use rayon::prelude::*;

use crate::expression::place_key;
use crate::keys::{ABSENT, Buckets, DenseKeys, KeyFilter, KeyTable, is_integer};
use crate::materialize::Materialized;
use crate::runtime::Query;
use crate::scheduler::INLINE_ROWS;

pub(super) struct BuildSide {
    pub rows: usize,
    /// If the join pads probe rows, each column has one more row, which is null.
    columns: Vec<Arc<Flat>>,
    index: Index,
    pub matches: Matches,
    _reservation: Reservation,
}

/// Gives each key its number.
enum Index {
    /// There are no keys, and everything matches number zero.
    Keyless,
    Dense(DenseKeys),
    Hashed(KeyTable),
}

/// The rows of each key number.
pub(super) enum Matches {
    /// The one row is the number itself. Also when the join never asks for rows.
    Same,
    One(Vec<u32>),
    Many(Buckets),
}

impl BuildSide {
    /// Runs `input`, keeps its `payload` columns, and publishes the join's runtime filters.
    pub(super) fn new(
        query: &Query,
        join: &Join,
        input: &PhysicalPlan,
        payload: &[Attribute],
    ) -> Result<Self> {
        let mut exprs: Vec<Expr> = payload.iter().map(Expr::column).collect();
        let key_columns: Vec<usize> =
            join.keys.iter().map(|key| place_key(&mut exprs, &key.build)).collect();
        let types: Vec<DataType> = exprs.iter().map(|expr| expr.data_type.clone()).collect();
        let kept = Materialized::of(query, query.project(input, &exprs)?, "a join")?;
        let (rows, mut reservation) = (kept.rows(), query.reserve("a join"));
        let padded = join.kind.pads_probe_rows();
        let mut columns = kept.concatenate(query, &types, padded, &mut reservation)?;

        // A row with a null key matches nothing, so the index leaves it out.
        let keys: Vec<Flat> = key_columns.iter().map(|&at| columns[at].slice(0, rows)).collect();
        let strict = keys.iter().zip(&join.keys).filter(|(_, key)| !key.null_safe);
        let valid = NullBuffer::union_many(strict.map(|(values, _)| values.nulls()));
        let valid = valid.map(|valid| Selection::from_mask(valid.inner()));
        let keys =
            keys.into_iter().map(|key| valid.as_ref().map(|rows| key.take(rows)).unwrap_or(key));
        let keys = Batch::new(
            keys.map(Vector::from).collect(),
            valid.as_ref().map_or(rows, |rows| rows.len()),
        );
        columns.truncate(payload.len());

        let filter = |at: usize| {
            let key = &join.keys[at];
            Some((
                key.runtime_filter?,
                KeyFilter::new(keys.columns[at].entries(), &key.build.data_type),
            ))
        };
        let index = || index(join, &keys, valid.as_deref());
        let (index, filters): (_, Vec<_>) = if rows < INLINE_ROWS {
            (index(), (0..join.keys.len()).filter_map(filter).collect())
        } else {
            let filters = || (0..join.keys.len()).into_par_iter().filter_map(filter).collect();
            query.runtime.pool()?.join(index, filters)
        };
        let (index, matches) = index?;
        reservation.grow(index.bytes() + matches.bytes())?;
        for (id, filter) in filters {
            reservation.grow(filter.bytes())?;
            query.runtime_filters.lock().insert(id, Arc::new(filter));
        }
        Ok(Self { rows, columns, index, matches, _reservation: reservation })
    }

    /// The number of each row's key, or [`ABSENT`].
    pub(super) fn find(&self, keys: &Batch) -> Vec<u32> {
        match &self.index {
            Index::Keyless => vec![if self.rows == 0 { ABSENT } else { 0 }; keys.rows],
            Index::Hashed(table) => table.find(keys),
            Index::Dense(dense) => {
                let key = keys.columns[0].flatten();
                let mut numbers = dense.find(&key.integers().unwrap_or_default());
                if let Some(nulls) = key.nulls() {
                    (!nulls.inner()).set_indices().for_each(|row| numbers[row] = ABSENT);
                }
                numbers
            }
        }
    }

    pub(super) fn column(&self, column: usize, rows: &Selection) -> Vector {
        let entries = self.columns[column].clone();
        match entries.len() {
            1 => Vector::Constant { value: entries, rows: rows.len() },
            _ => Vector::Dictionary { indices: rows.clone(), entries },
        }
    }
}

/// `keys` are those of the build side's `rows`, or of all its rows.
fn index(join: &Join, keys: &Batch, rows: Option<&[u32]>) -> Result<(Index, Matches)> {
    let only_asks_whether = join.residual.is_none() && join.kind.asks_whether();
    let integers = match (&join.keys[..], &keys.columns[..]) {
        ([key], [values]) if is_integer(&key.build.data_type) && !key.null_safe => {
            values.entries().integers()
        }
        _ => None,
    };
    let (index, count, numbers) = if join.keys.is_empty() {
        (Index::Keyless, keys.rows.min(1), vec![0; keys.rows])
    } else if let Some(integers) = integers
        && let Some(dense) = DenseKeys::new(&integers)
    {
        let numbers = if only_asks_whether { Vec::new() } else { dense.find(&integers) };
        let count = dense.len();
        (Index::Dense(dense), count, numbers)
    } else {
        let types: Vec<_> = join.keys.iter().map(|key| key.build.data_type.clone()).collect();
        let (mut table, mut numbers) = (KeyTable::new(&types), Vec::with_capacity(keys.rows));
        for chunk in keys.chunks() {
            numbers.extend(table.insert(&chunk)?);
        }
        let count = table.len();
        (Index::Hashed(table), count, numbers)
    };
    let in_order = || rows.is_none() && numbers.iter().zip(0..).all(|(&number, row)| number == row);
    if only_asks_whether || in_order() {
        return Ok((index, Matches::Same));
    }
    let original = |row: u32| rows.map_or(row, |rows| rows[row as usize]);
    if count == numbers.len() {
        let mut row_of = vec![0; count];
        numbers.iter().zip(0..).for_each(|(&number, row)| row_of[number as usize] = original(row));
        return Ok((index, Matches::One(row_of)));
    }
    let mut buckets = Buckets::new(&numbers, count);
    buckets.rows.iter_mut().for_each(|row| *row = original(*row));
    Ok((index, Matches::Many(buckets)))
}

impl Index {
    fn bytes(&self) -> usize {
        match self {
            Self::Keyless => 0,
            Self::Dense(dense) => dense.bytes(),
            Self::Hashed(table) => table.bytes(),
        }
    }
}

impl Matches {
    fn bytes(&self) -> usize {
        match self {
            Self::Same => 0,
            Self::One(rows) => rows.len() * 4,
            Self::Many(buckets) => buckets.bytes(),
        }
    }
}
