//! A table of groups: their keys, and each aggregate's state.

use firesteel_functions::{Accumulator, Groups};
use firesteel_types::Result;
use firesteel_vector::{Batch, Flat, Selection, Values, Vector, simd};

use super::Definition;
use crate::keys::{KeyTable, Shortcut};

pub(super) struct GroupTable<'a> {
    pub definition: &'a Definition,
    /// Without keys there is exactly one group, even of no rows.
    keys: Option<KeyTable>,
    accumulators: Vec<Box<dyn Accumulator>>,
}

/// Exported groups.
pub(super) struct States {
    pub keys: Batch,
    pub aggregates: Vec<Vec<Flat>>,
}

impl<'a> GroupTable<'a> {
    pub(super) fn new(definition: &'a Definition) -> Self {
        let keys = (!definition.key_types.is_empty()).then(|| KeyTable::new(&definition.key_types));
        let accumulators = definition.aggregates.iter().map(|each| (each.bound.accumulator)());
        let mut table = Self { definition, keys, accumulators: accumulators.collect() };
        table.resize();
        table
    }

    pub(super) fn len(&self) -> usize {
        self.keys.as_ref().map_or(1, KeyTable::len)
    }

    pub(super) fn bytes(&self) -> usize {
        let states: usize = self.accumulators.iter().map(|each| each.bytes()).sum();
        states + self.keys.as_ref().map_or(0, KeyTable::bytes)
    }

    pub(super) fn reserve(&mut self, groups: usize) {
        self.keys.iter_mut().for_each(|keys| keys.reserve(groups));
    }

    fn resize(&mut self) {
        let groups = self.len();
        self.accumulators.iter_mut().for_each(|each| each.resize(groups));
    }

    /// The group of each row of the input, if there are keys.
    pub(super) fn assign(
        &mut self,
        batch: &Batch,
        shortcut: &mut Shortcut,
    ) -> Result<Option<Vec<u32>>> {
        let keys =
            Batch::new(batch.columns[..self.definition.key_types.len()].to_vec(), batch.rows);
        let groups = self.keys.as_mut().map(|table| shortcut.insert(table, &keys)).transpose()?;
        self.resize();
        Ok(groups)
    }

    pub(super) fn update(
        &mut self,
        batch: &Batch,
        groups: Option<&[u32]>,
        position: u64,
        partition: u32,
    ) -> Result<()> {
        for (aggregate, accumulator) in
            self.definition.aggregates.iter().zip(&mut self.accumulators)
        {
            let arguments = &batch.columns[aggregate.arguments.clone()];
            let (Some(filter), Some(guarded)) = (aggregate.filter, &aggregate.guarded) else {
                let groups = groups.map_or(Groups::Single(batch.rows), Groups::Each);
                accumulator.update(groups, arguments, position)?;
                continue;
            };
            let rows = Selection::from_mask(&batch.columns[filter].true_rows()?);
            if !rows.is_empty() {
                let passing = Batch::select_columns(arguments, &rows);
                let arguments = guarded.evaluator().evaluate(&passing, partition)?.columns;
                let groups = groups.map(|groups| simd::gather(groups, &rows));
                let groups = groups.as_deref().map_or(Groups::Single(rows.len()), Groups::Each);
                accumulator.update(groups, &arguments, position)?;
            }
        }
        Ok(())
    }

    pub(super) fn merge(&mut self, states: &States) -> Result<()> {
        let groups = match &mut self.keys {
            Some(table) => table.insert(&states.keys)?,
            None => vec![0; states.keys.rows],
        };
        self.resize();
        let mut pairs = self.accumulators.iter_mut().zip(&states.aggregates);
        pairs.try_for_each(|(accumulator, state)| accumulator.merge(&groups, state))
    }

    /// Takes every group out.
    pub(super) fn export(&mut self) -> Result<States> {
        let aggregates =
            self.accumulators.iter_mut().map(|each| each.export()).collect::<Result<_>>()?;
        Ok(States { keys: self.drain_keys(), aggregates })
    }

    /// Takes every group out, as its keys and its results.
    pub(super) fn finish(&mut self) -> Result<Batch> {
        let mut batch = self.drain_keys();
        for accumulator in &mut self.accumulators {
            batch.columns.push(accumulator.finish()?.into());
        }
        Ok(batch)
    }

    fn drain_keys(&mut self) -> Batch {
        let rows = self.len();
        let keys = self.keys.as_mut().map(KeyTable::drain).unwrap_or_default();
        Batch::new(keys.into_iter().map(without_negative_zero).collect(), rows)
    }
}

/// The group of 0.0 and -0.0 is 0.0, whichever came first.
fn without_negative_zero(key: Flat) -> Vector {
    let values: Values = match key.values() {
        Values::F32(numbers) => simd::map(numbers, |number| number + 0.0).into(),
        Values::F64(numbers) => simd::map(numbers, |number| number + 0.0).into(),
        _ => return key.into(),
    };
    Flat::new(values, key.nulls().cloned()).into()
}
