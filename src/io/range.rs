//! The morsels of `range`.

use firesteel_plan::RangeSource;
use firesteel_types::Result;
use firesteel_vector::{BATCH_ROWS, Flat, Selection, Vector};

use crate::{Morsel, MorselReader};

/// Morsels grow past this only to keep their number bounded.
const MORSEL_ROWS: u64 = 16 * BATCH_ROWS as u64;
const MOST_MORSELS: u64 = 4096;

#[derive(Clone)]
struct Numbers {
    first: i64,
    step: i64,
    rows: u64,
    partition: u32,
    window: usize,
}

pub(crate) fn morsels(range: &RangeSource) -> Vec<Box<dyn Morsel>> {
    let size = MORSEL_ROWS.max(range.rows() / MOST_MORSELS);
    let morsel = |(partition, rows): (u32, std::ops::Range<u64>)| -> Box<dyn Morsel> {
        let first = range.start.wrapping_add(range.step.wrapping_mul(rows.start as i64));
        let (step, rows) = (range.step, rows.end - rows.start);
        Box::new(Numbers { first, step, rows, partition, window: 0 })
    };
    even_slices(range.rows(), range.partitions, 1, size).map(morsel).collect()
}

/// Cuts `rows` into partitions as Spark does, at multiples of `grain`, and each into pieces of at
/// most `size`.
pub(crate) fn even_slices(
    rows: u64,
    partitions: usize,
    grain: u64,
    size: u64,
) -> impl Iterator<Item = (u32, std::ops::Range<u64>)> {
    let partitions = partitions.max(1) as u32;
    let grains = u128::from(rows.div_ceil(grain));
    let edge =
        move |at: u32| rows.min((grains * u128::from(at) / u128::from(partitions)) as u64 * grain);
    (0..partitions).flat_map(move |partition| {
        let end = edge(partition + 1);
        let starts = (edge(partition)..end).step_by(size as usize);
        starts.map(move |start| (partition, start..end.min(start.saturating_add(size))))
    })
}

impl Numbers {
    fn at(&self, row: usize) -> i64 {
        self.first.wrapping_add(self.step.wrapping_mul(row as i64))
    }
}

impl Morsel for Numbers {
    fn partition(&self) -> u32 {
        self.partition
    }

    fn rows(&self) -> usize {
        self.rows as usize
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>> {
        Ok(Box::new(self.clone()))
    }
}

impl MorselReader for Numbers {
    fn advance(&mut self) -> Result<Option<usize>> {
        self.first = self.at(self.window);
        self.window = self.rows.min(BATCH_ROWS as u64) as usize;
        self.rows -= self.window as u64;
        Ok((self.window > 0).then_some(self.window))
    }

    fn read(&mut self, _column: usize, rows: Option<&Selection>) -> Result<Vector> {
        let numbers: Vec<i64> = match rows {
            Some(rows) => rows.iter().map(|&row| self.at(row as usize)).collect(),
            None => (0..self.window).map(|row| self.at(row)).collect(),
        };
        Ok(Flat::new(numbers, None).into())
    }
}
