//! Finds each row's frame, in one pass over a slab.

use std::cmp::Ordering;
use std::iter::repeat_n;
use std::ops::Range;

use firesteel_plan::window::Edge;
use firesteel_types::Result;
use firesteel_vector::{BooleanBuffer, Flat, Selection, Vector};

use super::slab::Slab;
use crate::sort::order::compare;

/// A span of the rows that a function keeps.
pub(super) type Frame = Range<u32>;

/// The rows that pass FILTER and IGNORE NULLS, and how many come before each row of the slab.
/// It is empty if all do.
pub(super) struct Kept(Option<(Selection, Vec<u32>)>);

impl Kept {
    pub(super) fn new(mask: Option<BooleanBuffer>) -> Self {
        Self(mask.map(|mask| {
            let counts = mask.iter().scan(0, |count, kept| {
                *count += u32::from(kept);
                Some(*count)
            });
            (Selection::from_mask(&mask), [0].into_iter().chain(counts).collect())
        }))
    }

    pub(super) fn before(&self, row: u32) -> u32 {
        self.0.as_ref().map_or(row, |(_, counts)| counts[row as usize])
    }

    /// Where in the slab a kept row is.
    pub(super) fn row(&self, kept: u32) -> u32 {
        self.0.as_ref().map_or(kept, |(rows, _)| rows[kept as usize])
    }

    pub(super) fn select(&self, values: &Vector) -> Vector {
        match &self.0 {
            Some((rows, _)) => Vector::Flat(values.select(rows).flatten()),
            None => values.clone(),
        }
    }
}

impl Slab<'_> {
    pub(super) fn frames(&self, [start, end]: &[Edge; 2], kept: &Kept) -> Result<Vec<Frame>> {
        let edges = self.edges(start, false)?.into_iter().zip(self.edges(end, true)?);
        Ok(edges.map(|(start, end)| kept.before(start)..kept.before(end.max(start))).collect())
    }

    /// For each row, the first row of its frame or, for the `end`, the first one after it.
    fn edges(&self, edge: &Edge, end: bool) -> Result<Vec<u32>> {
        let mut edges = Vec::with_capacity(self.len());
        let of_run = |run: Range<u32>| repeat_n(if end { run.end } else { run.start }, run.len());
        let keys = || self.read(&self.definition.window.order[0].expr).map(|keys| keys.flatten());
        match edge {
            Edge::Partition => self.partitions().for_each(|run| edges.extend(of_run(run))),
            Edge::Peers => {
                self.peers(0..self.len() as u32).for_each(|run| edges.extend(of_run(run)));
            }
            Edge::Row(offset) => {
                for partition in self.partitions() {
                    let (first, last) = (partition.start.into(), partition.end.into());
                    let moved = partition.map(|row| i64::from(row) + offset + i64::from(end));
                    edges.extend(moved.map(|row| row.clamp(first, last) as u32));
                }
            }
            Edge::Value(bounds) => {
                self.search(&*keys()?, &self.read(bounds)?.flatten(), end, &mut edges);
            }
            Edge::Units(units) => {
                let keys = keys()?;
                let sums =
                    keys.wide_decimals()?.iter().map(|key| key.saturating_add(*units)).collect();
                self.search(&keys, &Flat::decimals(sums, keys.nulls().cloned()), end, &mut edges);
            }
        }
        Ok(edges)
    }

    /// Bounds rise with the keys, so the search for each goes on from where the last one stopped.
    fn search(&self, keys: &Flat, bounds: &Flat, end: bool, edges: &mut Vec<u32>) {
        let order = self.definition.window.order[0].order;
        let (keys, bounds) = (keys.cells(), bounds.cells());
        let comes_before =
            |key: usize, bound: usize| match compare(order, (&keys, key), (&bounds, bound)) {
                Ordering::Equal => end,
                unequal => unequal.is_lt(),
            };
        for partition in self.partitions() {
            let (mut edge, last) = (partition.start, partition.end);
            for row in partition {
                while edge < last && comes_before(edge as usize, row as usize) {
                    edge += 1;
                }
                edges.push(edge);
            }
        }
    }
}
