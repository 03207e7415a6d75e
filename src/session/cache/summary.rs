//! What is learned of a column while it is cached: bounds to skip chunks by, and estimates for
//! the order of joins.

use std::sync::Arc;

use firesteel_plan::ColumnStatistics;
use firesteel_types::{DataType, Value};
use firesteel_vector::hash::{hash_rows, mix};
use firesteel_vector::{Flat, Native, Values, Vector, simd};

/// How many rows of each chunk are looked at to estimate the distinct values.
const SAMPLED_ROWS: usize = 256;

pub type Bounds = Option<(Value, Value)>;

#[derive(Clone, Default)]
pub struct Summary {
    pub bounds: Bounds,
    nulls: usize,
    sampled_hashes: Vec<u64>,
}

impl Summary {
    pub fn of(entries: &Arc<Flat>, indices: Option<&[u32]>, data_type: &DataType) -> Self {
        let column = match indices {
            Some(indices) => Vector::Flat(entries.clone()).select(&indices.to_vec().into()),
            None => Vector::Flat(entries.clone()),
        };
        let (rows, sampled) = (column.len(), SAMPLED_ROWS.min(column.len()));
        // One row from each stretch, at an offset that no pattern in the data follows.
        let pick = |at: usize| at * rows / sampled + mix(at as u64) as usize % (rows / sampled);
        let sample = column.select(&(0..sampled).map(|at| pick(at) as u32).collect());
        Self {
            bounds: bounds(entries, data_type),
            nulls: column.validity().map_or(0, |valid| valid.null_count()),
            sampled_hashes: hash_rows(&[sample], sampled),
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        let is_less = |left: &Value, right| left.compare(right).is_some_and(|it| it.is_lt());
        self.bounds = match (self.bounds.take(), &other.bounds) {
            (Some((low, high)), Some((other_low, other_high))) => Some((
                if is_less(&low, other_low) { low } else { other_low.clone() },
                if is_less(&high, other_high) { other_high.clone() } else { high },
            )),
            (own, other) => own.or(other.clone()),
        };
        self.nulls += other.nulls;
        self.sampled_hashes.extend(&other.sampled_hashes);
    }

    pub fn statistics(mut self, rows: f64) -> ColumnStatistics {
        self.sampled_hashes.sort_unstable();
        let runs = self.sampled_hashes.chunk_by(PartialEq::eq);
        let (seen, once) = (runs.clone().count(), runs.filter(|run| run.len() == 1).count() as f64);
        let sampled = self.sampled_hashes.len() as f64;
        // The estimator of Haas and Stokes.
        let mut distinct = sampled * seen as f64 / (sampled - once + once * sampled / rows);
        if let Some((Value::Integer(low), Value::Integer(high))) = self.bounds {
            distinct = distinct.min(high.abs_diff(low) as f64 + 1.0);
        }
        let distinct = Some(distinct).filter(|distinct| distinct.is_finite());
        ColumnStatistics { bounds: self.bounds, distinct, nulls: Some(self.nulls as f64) }
    }
}

fn bounds(entries: &Flat, data_type: &DataType) -> Bounds {
    fn extremes<T: Native + Ord>(numbers: &[T], entries: &Flat) -> Option<Flat> {
        let (low, high) = match entries.nulls() {
            None => simd::bounds(numbers),
            Some(nulls) => {
                simd::bounds(&Vec::from_iter(nulls.valid_indices().map(|at| numbers[at])))
            }
        }?;
        Some(Flat::new(vec![low, high], None))
    }
    let extremes = match entries.values() {
        Values::I8(numbers) => extremes(numbers, entries),
        Values::I16(numbers) => extremes(numbers, entries),
        Values::I32(numbers) => extremes(numbers, entries),
        Values::I64(numbers) => extremes(numbers, entries),
        _ => None,
    }?;
    Some((extremes.value(0, data_type), extremes.value(1, data_type)))
}
