//! The functions of a row's position in its partition.

use std::iter::repeat_n;
use std::ops::Range;

use firesteel_plan::window::Ranking;
use firesteel_vector::Flat;

use super::slab::Slab;

impl Slab<'_> {
    pub(super) fn rank(&self, ranking: Ranking) -> Flat {
        match ranking {
            Ranking::RowNumber => self.by_row(|row, _| row),
            Ranking::Tiles(tiles) => self.by_row(|row, rows| {
                // The first tiles take one row more each, until the rest divides evenly.
                let (size, larger) = (rows / tiles, rows % tiles);
                let in_larger = larger * (size + 1);
                if row < in_larger { row / (size + 1) } else { larger + (row - in_larger) / size }
            }),
            Ranking::Rank => Flat::new(self.by_peers(|_, peers, _| peers.start as i32 + 1), None),
            Ranking::DenseRank => Flat::new(self.by_peers(|run, _, _| run as i32 + 1), None),
            Ranking::PercentRank => {
                let share = |before: u32, rows: u32| f64::from(before) / f64::from(rows.max(2) - 1);
                Flat::new(self.by_peers(|_, peers, rows| share(peers.start, rows)), None)
            }
            Ranking::CumulativeDistribution => {
                let shares = self.by_peers(|_, peers, rows| f64::from(peers.end) / f64::from(rows));
                Flat::new(shares, None)
            }
        }
    }

    /// One more than `number` gives for a row's position and its partition's size.
    fn by_row(&self, number: impl Fn(u32, u32) -> u32) -> Flat {
        let mut numbers = Vec::with_capacity(self.len());
        for rows in self.partitions().map(|partition| partition.len() as u32) {
            numbers.extend((0..rows).map(|row| (number(row, rows) + 1) as i32));
        }
        Flat::new(numbers, None)
    }

    /// `value` gets the number and the positions of a run of peers, and its partition's size.
    fn by_peers<T: Clone>(&self, value: impl Fn(usize, Range<u32>, u32) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.len());
        for Range { start, end } in self.partitions() {
            for (run, peers) in self.peers(start..end).enumerate() {
                let shared = value(run, peers.start - start..peers.end - start, end - start);
                values.extend(repeat_n(shared, peers.len()));
            }
        }
        values
    }
}
