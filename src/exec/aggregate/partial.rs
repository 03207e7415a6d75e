//! One thread's part of an aggregation, which adapts to how the keys recur.

use firesteel_types::Result;
use firesteel_vector::{Batch, Reservation};

use super::allowance::Allowance;
use super::definition::Definition;
use super::groups::GroupTable;
use super::partitions::{Form, Partitions, Piece};
use crate::keys::{Shortcut, is_integer};
use crate::pipeline::{Flow, Place};
use crate::scheduler::Sink;

/// A table of this many groups still fits a core's cache.
pub(super) const CACHED_GROUPS: usize = 1 << 15;
/// A table grows past the cache only if it is likely to stay below this.
const MOST_GROUPS: usize = 1 << 21;
/// And only if each group is likely to get this many rows, since exports are hashed again.
const ROWS_PER_GROUP: usize = 4;
/// Values that aggregates keep are sorted into their groups while they fit the cache, unless the
/// groups have too few each.
const CACHED_VALUES: usize = 1 << 19;
const VALUES_PER_GROUP: usize = 32;
/// How many rows bypass a table that did not pay, before it gets another try.
const BYPASSING_ROWS: usize = 1 << 21;
/// A smaller batch has too few rows for each partition.
const LEAST_BYPASSING: usize = 1024;
/// How many rows go into a table before it is known how large their states are.
const FIRST_STEP: usize = 256;

pub(super) struct Partial<'a> {
    pub table: GroupTable<'a>,
    shortcut: Shortcut,
    /// How many rows `table` has taken in.
    rows: usize,
    pub input_rows: usize,
    expected_rows: usize,
    /// How many to take at a time, so that their states cannot be far over the budget.
    step: usize,
    /// How many more go straight to `partitions`.
    bypassing: usize,
    pub partitions: Partitions,
    /// Exports in which the one key ascends, for as long as all are such.
    pub runs: Vec<Batch>,
    run_bytes: usize,
    allowance: &'a Allowance,
    pub reservation: Reservation,
    /// Orders the next row among all input: its morsel above, its row within that below.
    position: u64,
    /// The partition that `table` is of, if partitions are aggregated apart.
    partition: Option<u32>,
    /// The groups of the partitions before that one.
    earlier: Option<GroupTable<'a>>,
}

impl<'a> Partial<'a> {
    /// `expected_rows` is about how many it will get, unless the input is small. With `apart`, each
    /// partition of the input is aggregated by itself and then merged.
    pub(super) fn new(
        definition: &'a Definition,
        allowance: &'a Allowance,
        expected_rows: Option<usize>,
        apart: bool,
    ) -> Self {
        Self {
            table: match &definition.key_types[..] {
                [key] if is_integer(key) && expected_rows.is_some() => {
                    GroupTable::ascending(definition)
                }
                _ => GroupTable::new(definition),
            },
            shortcut: Shortcut::default(),
            rows: 0,
            input_rows: 0,
            expected_rows: expected_rows.unwrap_or(0),
            step: if definition.key_types.is_empty() { usize::MAX } else { FIRST_STEP },
            bypassing: 0,
            partitions: Partitions::new(definition.key_types.len(), 0, allowance.share),
            runs: Vec::new(),
            run_bytes: 0,
            allowance,
            reservation: allowance.reservation(),
            position: 0,
            partition: apart.then_some(0),
            earlier: None,
        }
    }

    /// Merges the partition that has ended into the earlier ones, and starts an empty table.
    fn end_partition(&mut self) -> Result<()> {
        self.join_partitions()?;
        let empty = GroupTable::new(self.table.definition);
        self.earlier = Some(std::mem::replace(&mut self.table, empty));
        self.shortcut.clear();
        Ok(())
    }

    pub(super) fn end_input(&mut self) -> Result<()> {
        self.join_partitions()?;
        self.end_run()
    }

    /// The pieces of each partition, and the memory that they hold.
    pub(super) fn finish(mut self) -> Result<(Vec<Vec<Piece>>, Reservation)> {
        self.export()?;
        self.allowance.hold(&mut self.reservation, &mut self.partitions)?;
        Ok((self.partitions.finish()?, self.reservation))
    }

    /// How many groups there are outside the partitions.
    pub(super) fn groups(&self) -> usize {
        self.table.len() + self.runs.iter().map(|run| run.rows).sum::<usize>()
    }

    fn join_partitions(&mut self) -> Result<()> {
        if let Some(mut earlier) = self.earlier.take() {
            earlier.merge(&self.table.export()?)?;
            self.table = earlier;
        }
        Ok(())
    }

    fn end_run(&mut self) -> Result<()> {
        if self.table.is_ascending() && self.table.len() > 0 {
            let run = self.table.export()?;
            self.run_bytes += run.bytes();
            self.rows = 0;
            self.runs.push(run);
        }
        Ok(())
    }

    /// Gives up on ascending keys, and puts the runs back into the table.
    pub(super) fn mix_runs(&mut self) -> Result<()> {
        self.run_bytes = 0;
        self.runs.drain(..).try_for_each(|run| self.table.merge(&run))
    }

    /// Moves every group to the partitions.
    fn export(&mut self) -> Result<()> {
        self.join_partitions()?;
        let states = self.table.export()?;
        if self.table.is_ascending() {
            self.table = GroupTable::new(self.table.definition);
        }
        for states in self.runs.drain(..).chain([states]) {
            self.partitions.add(&states, Form::States)?;
        }
        self.shortcut.clear();
        (self.rows, self.run_bytes) = (0, 0);
        Ok(())
    }

    fn aggregate(&mut self, batch: &Batch, partition: u32) -> Result<()> {
        let before = self.table.len();
        let groups = self.table.assign(batch, Some(&mut self.shortcut))?;
        self.table.update(batch, groups.as_deref(), self.position, partition)?;
        self.rows += batch.rows;
        let Some(groups) = groups else { return Ok(()) };
        if self.table.len() > before {
            let row_bytes = self.table.bytes() / self.rows.max(FIRST_STEP) + 1;
            self.step = (self.allowance.share / 4 / row_bytes).max(FIRST_STEP);
        }
        if self.table.is_ascending() {
            return if self.table.len() < CACHED_GROUPS { Ok(()) } else { self.end_run() };
        } else if !self.runs.is_empty() {
            return if self.groups() <= CACHED_GROUPS { self.mix_runs() } else { self.export() };
        }
        if before >= CACHED_GROUPS {
            // The share of rows that met a known group estimates the share of groups known.
            let known = groups.iter().filter(|&&group| (group as usize) < before).count();
            let worthwhile = self.expected_rows.max(self.input_rows) / ROWS_PER_GROUP;
            let most = worthwhile.clamp(4 * CACHED_GROUPS, MOST_GROUPS);
            if known.saturating_sub(8) * most < before * batch.rows.saturating_sub(8) {
                return self.give_up_table();
            }
        }
        let is_crowded = self.rows >= CACHED_VALUES.max(VALUES_PER_GROUP * self.table.len());
        if is_crowded && self.table.keeps_values() { self.export() } else { Ok(()) }
    }

    /// Exports the table, which later rows bypass if it has hardly reduced them.
    fn give_up_table(&mut self) -> Result<()> {
        if 2 * self.rows < 3 * self.table.len() {
            self.bypassing = BYPASSING_ROWS;
        }
        self.export()
    }

    fn bypass(&mut self, batch: &Batch, partition: u32) -> Result<()> {
        self.bypassing = self.bypassing.saturating_sub(batch.rows);
        if self.table.ignores_order() {
            return self.partitions.add(batch, Form::Rows);
        }
        let table = GroupTable::new(self.table.definition);
        let states = table.export_singly(batch, self.position, partition)?;
        self.partitions.add(&states, Form::States)
    }

    /// Groups outside the partitions count twice, since growing and exporting both copy them.
    pub(super) fn bytes(&self) -> usize {
        let tables = self.table.bytes() + self.earlier.as_ref().map_or(0, GroupTable::bytes);
        2 * (tables + self.run_bytes) + self.shortcut.bytes() + self.partitions.bytes()
    }

    fn fits(&mut self) -> bool {
        let bytes = self.bytes();
        self.allowance.fits(&mut self.reservation, bytes)
    }

    /// Reserves what is held, or else spills until that is possible.
    fn stay_within_budget(&mut self) -> Result<()> {
        if self.table.definition.key_types.is_empty() {
            return self.reservation.resize(self.bytes());
        }
        if self.fits() {
            return Ok(());
        }
        if self.partitions.bytes() > self.bytes() / 2 {
            self.partitions.spill(&self.allowance.disk)?;
            if self.fits() {
                return Ok(());
            }
        }
        self.give_up_table()?;
        self.shortcut = Shortcut::default();
        self.allowance.hold(&mut self.reservation, &mut self.partitions)
    }
}

impl Sink for Partial<'_> {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow> {
        if self.partition.is_some_and(|partition| partition != place.partition) {
            self.partition = Some(place.partition);
            self.end_partition()?;
        }
        if self.position < place.first_position() {
            // Another thread may have had the keys in between.
            self.position = place.first_position();
            self.end_run()?;
        }
        let mut start = 0;
        while start < batch.rows {
            let rows = self.step.min(batch.rows - start);
            let part = if rows == batch.rows { &batch } else { &batch.slice(start, rows) };
            if self.bypassing > 0 && rows >= LEAST_BYPASSING {
                self.bypass(part, place.partition)?;
            } else {
                self.aggregate(part, place.partition)?;
            }
            self.position += rows as u64;
            self.input_rows += rows;
            self.stay_within_budget()?;
            start += rows;
        }
        Ok(Flow::Continue)
    }
}
