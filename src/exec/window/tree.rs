//! A segment tree of an aggregate's states, which gives any frame in logarithmic time.
//!
//! ```text
//! level 2   [       0       ][       1       ]
//! level 1   [  0   ][   1   ][   2   ][   3  ]     rows 1..7 are leaf 1, nodes 1 and 2, and leaf 6
//! level 0   [0 ][1 ][2 ][ 3 ][ 4 ][5 ][6 ][7 ]
//! ```
//!
//! A batch of frames climbs it together, with one `merge` for each level and side.

use firesteel_functions::{Accumulator, BoundAggregate};
use firesteel_types::{Result, check_cancelled};
use firesteel_vector::{Flat, Reservation};

use super::frames::Frame;

/// The columns of state of each level.
pub(super) struct Tree(Vec<Vec<Flat>>);

/// Nodes of one level, and the frames that they go into.
#[derive(Default)]
struct Parts {
    groups: Vec<u32>,
    nodes: Vec<u32>,
}

fn bytes(state: &[Flat]) -> usize {
    state.iter().map(Flat::bytes).sum()
}

impl Tree {
    /// A tree as high as the widest of `frames` needs.
    pub(super) fn new(
        bound: &BoundAggregate,
        leaves: Vec<Flat>,
        frames: &[Frame],
        memory: &mut Reservation,
    ) -> Result<Self> {
        let widest = frames.iter().map(Frame::len).max().unwrap_or(0);
        let mut levels = vec![leaves];
        for below in 0..widest.checked_ilog2().unwrap_or(0) as usize {
            check_cancelled()?;
            let nodes = levels[below].first().map_or(0, Flat::len);
            let mut accumulator = (bound.accumulator)();
            accumulator.resize(nodes.div_ceil(2));
            let parents = Vec::from_iter((0..nodes as u32).map(|node| node / 2));
            accumulator.merge(&parents, &levels[below])?;
            let level = accumulator.export()?;
            memory.grow(bytes(&level))?;
            levels.push(level);
        }
        Ok(Self(levels))
    }

    /// Merges each frame's nodes from left to right, since ties may go by order.
    pub(super) fn feed(
        &self,
        accumulator: &mut dyn Accumulator,
        frames: &[Frame],
        memory: &mut Reservation,
    ) -> Result<()> {
        let mut merge = |level: &[Flat], parts: Parts| {
            if parts.nodes.is_empty() {
                return Ok(());
            }
            check_cancelled()?;
            // A state that collects values can be large, and so is reserved before it is copied.
            let node_bytes = bytes(level) / level.first().map_or(1, Flat::len);
            memory.resize(accumulator.bytes() + node_bytes * parts.nodes.len())?;
            let state: Vec<_> = level.iter().map(|column| column.take(&parts.nodes)).collect();
            accumulator.merge(&parts.groups, &state)
        };
        let (mut frames, mut right_sides) = (frames.to_vec(), Vec::new());
        for level in &self.0 {
            let (mut left, mut right) = (Parts::default(), Parts::default());
            for (frame, group) in frames.iter_mut().zip(0..) {
                if frame.start < frame.end && frame.start % 2 == 1 {
                    left.add(group, frame.start);
                    frame.start += 1;
                }
                if frame.start < frame.end && frame.end % 2 == 1 {
                    right.add(group, frame.end - 1);
                }
                *frame = frame.start / 2..frame.end / 2;
            }
            merge(level, left)?;
            right_sides.push((level, right));
        }
        right_sides.into_iter().rev().try_for_each(|(level, right)| merge(level, right))
    }
}

impl Parts {
    fn add(&mut self, group: u32, node: u32) {
        self.groups.push(group);
        self.nodes.push(node);
    }
}
