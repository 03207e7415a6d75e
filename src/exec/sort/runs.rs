//! Sorted rows on disk, in blocks whose first keys stay in memory.

use firesteel_types::Result;
use firesteel_vector::{Batch, Builder, Reservation, Selection};

use super::collect::Layout;
use super::table::{Table, flat_bytes};
use crate::spill::Spilled;

/// How a thread's share of memory is divided.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    block_bytes: usize,
    /// How many blocks start in each range of a merge.
    pub range_blocks: usize,
    /// How many runs are merged at once. Each adds up to a block to a range.
    pub fan_in: usize,
}

pub(super) struct Run {
    pub blocks: Vec<Spilled>,
    /// For each key, its value in the first row of each block.
    pub firsts: Vec<Builder>,
    pub reservation: Reservation,
}

impl Sizes {
    pub(super) fn within(share: usize) -> Self {
        let block_bytes = (share / 1024).clamp(2 << 10, 256 << 10);
        let fan_in = (share / 4 / block_bytes).max(8);
        Self { block_bytes, range_blocks: fan_in.min(256), fan_in }
    }
}

impl Run {
    pub(super) fn new(layout: &Layout) -> Self {
        let firsts = layout.keys.iter().map(|&(column, _)| Builder::new(&layout.types[column]));
        Self { blocks: Vec::new(), firsts: firsts.collect(), reservation: layout.reserve() }
    }

    /// Writes the rows of `table` in `order`.
    pub(super) fn append(
        &mut self,
        layout: &Layout,
        table: &Table,
        order: &Selection,
    ) -> Result<()> {
        let row_bytes = flat_bytes(&Batch::new(table.columns.clone(), table.rows))
            / table.rows.max(1)
            + layout.working_bytes;
        let block_rows = layout.sizes.block_bytes.div_ceil(row_bytes);
        let starts = (0..order.len()).step_by(block_rows);
        for start in starts.clone() {
            layout.cancellation.check()?;
            let rows = order.slice(start, block_rows.min(order.len() - start));
            self.blocks.push(layout.disk.spill(&table.select(&rows))?);
        }
        let first_rows: Selection = starts.map(|start| order[start]).collect();
        for (firsts, &(column, _)) in self.firsts.iter_mut().zip(&layout.keys) {
            firsts.append(&table.columns[column].select(&first_rows))?;
        }
        let firsts: usize = self.firsts.iter().map(Builder::bytes).sum();
        self.reservation.resize(firsts + self.blocks.len() * size_of::<Spilled>())
    }
}
