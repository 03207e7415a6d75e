//! A table of groups: their keys, and each aggregate's state.
//!
//! Exported groups are a batch of the keys and then, for each aggregate, a struct of its state.

use firesteel_functions::{Accumulator, Groups};
use firesteel_types::{Error, Result};
use firesteel_vector::{Batch, Flat, Selection, Values, Vector, simd};

use super::definition::{Argument, Definition};
use crate::keys::{AscendingKeys, KeyTable, Shortcut};

pub(super) struct GroupTable<'a> {
    pub definition: &'a Definition,
    keys: Keys,
    accumulators: Vec<Box<dyn Accumulator>>,
}

enum Keys {
    /// There is exactly one group, even of no rows.
    None,
    Hashed(KeyTable),
    /// These become hashed at the first key that falls.
    Ascending(AscendingKeys),
}

impl<'a> GroupTable<'a> {
    pub(super) fn new(definition: &'a Definition) -> Self {
        Self::with(
            definition,
            match &definition.key_types[..] {
                [] => Keys::None,
                types => Keys::Hashed(KeyTable::new(types)),
            },
        )
    }

    /// A table for one integer key that is likely to come in order.
    pub(super) fn ascending(definition: &'a Definition) -> Self {
        Self::with(definition, Keys::Ascending(AscendingKeys::new(&definition.key_types[0])))
    }

    fn with(definition: &'a Definition, keys: Keys) -> Self {
        let accumulators = definition.aggregates.iter().map(|each| (each.bound.accumulator)());
        let mut table = Self { definition, keys, accumulators: accumulators.collect() };
        table.resize(table.len());
        table
    }

    pub(super) fn len(&self) -> usize {
        match &self.keys {
            Keys::None => 1,
            Keys::Hashed(keys) => keys.len(),
            Keys::Ascending(keys) => keys.len(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let keys = match &self.keys {
            Keys::None => 0,
            Keys::Hashed(keys) => keys.bytes(),
            Keys::Ascending(keys) => keys.bytes(),
        };
        keys + self.accumulators.iter().map(|each| each.bytes()).sum::<usize>()
    }

    pub(super) fn is_ascending(&self) -> bool {
        matches!(self.keys, Keys::Ascending(_))
    }

    /// Whether rows of the input may be put aside, and added later in any order.
    pub(super) fn ignores_order(&self) -> bool {
        self.definition.aggregates.iter().all(|each| each.filter.is_none())
            && self.accumulators.iter().all(|each| each.ignores_order())
    }

    /// Whether the states grow with the rows, and not just with the groups.
    pub(super) fn keeps_values(&self) -> bool {
        self.accumulators.iter().any(|each| each.keeps_values())
    }

    pub(super) fn reserve(&mut self, groups: usize) {
        if let Keys::Hashed(keys) = &mut self.keys {
            keys.reserve(groups);
        }
    }

    fn resize(&mut self, groups: usize) {
        self.accumulators.iter_mut().for_each(|each| each.resize(groups));
    }

    fn keys_of(&self, batch: &Batch) -> Batch {
        Batch::new(batch.columns[..self.definition.key_types.len()].to_vec(), batch.rows)
    }

    /// The group of each row, if there are keys.
    pub(super) fn assign(
        &mut self,
        batch: &Batch,
        shortcut: Option<&mut Shortcut>,
    ) -> Result<Option<Vec<u32>>> {
        let keys = self.keys_of(batch);
        let groups = match (&mut self.keys, shortcut) {
            (Keys::None, _) => return Ok(None),
            (Keys::Hashed(table), Some(shortcut)) => shortcut.insert(table, &keys)?,
            (Keys::Hashed(table), None) => table.insert(&keys)?,
            (Keys::Ascending(runs), shortcut) => match runs.insert(&keys.columns[0])? {
                Some(groups) => groups,
                None => {
                    let states = self.export()?;
                    *self = Self::new(self.definition);
                    self.merge(&states)?;
                    return self.assign(batch, shortcut);
                }
            },
        };
        self.resize(self.len());
        Ok(Some(groups))
    }

    pub(super) fn update(
        &mut self,
        batch: &Batch,
        groups: Option<&[u32]>,
        position: u64,
        partition: u32,
    ) -> Result<()> {
        let mut columns = batch.columns.clone();
        for &column in &self.definition.shared {
            columns[column] = Vector::Flat(columns[column].flatten());
        }
        for (aggregate, accumulator) in
            self.definition.aggregates.iter().zip(&mut self.accumulators)
        {
            let arguments = Vec::from_iter(aggregate.arguments.iter().map(|own| match own {
                Argument::Column(column) => columns[*column].clone(),
                Argument::Literal(value) => value.slice(0, batch.rows),
            }));
            let Some((filter, guarded)) = &aggregate.filter else {
                let groups = groups.map_or(Groups::Single(batch.rows), Groups::Each);
                accumulator.update(groups, &arguments, position)?;
                continue;
            };
            let rows = Selection::from_mask(&columns[*filter].true_rows()?);
            if !rows.is_empty() {
                let passing = Batch::select_columns(&arguments, &rows);
                let arguments = guarded.evaluator().evaluate(&passing, partition)?.columns;
                let groups = groups.map(|groups| simd::gather(groups, &rows));
                let groups = groups.as_deref().map_or(Groups::Single(rows.len()), Groups::Each);
                accumulator.update(groups, &arguments, position)?;
            }
        }
        Ok(())
    }

    /// Exports each row of the input as a group of its own, from a table that is still empty.
    pub(super) fn export_singly(
        mut self,
        batch: &Batch,
        position: u64,
        partition: u32,
    ) -> Result<Batch> {
        self.resize(batch.rows);
        self.update(batch, Some(&Vec::from_iter(0..batch.rows as u32)), position, partition)?;
        self.with_states(self.keys_of(batch))
    }

    /// Takes in exported groups.
    pub(super) fn merge(&mut self, states: &Batch) -> Result<()> {
        let groups = self.assign(states, None)?.unwrap_or_else(|| vec![0; states.rows]);
        let states = &states.columns[self.definition.key_types.len()..];
        self.accumulators.iter_mut().zip(states).try_for_each(|(accumulator, state)| {
            match state.flatten().values() {
                Values::Struct { fields, .. } => accumulator.merge(&groups, fields),
                _ => Err(Error::internal("An aggregate's state is no struct.")),
            }
        })
    }

    /// Takes every group out.
    pub(super) fn export(&mut self) -> Result<Batch> {
        let keys = self.drain_keys();
        self.with_states(keys)
    }

    fn with_states(&mut self, mut keys: Batch) -> Result<Batch> {
        for accumulator in &mut self.accumulators {
            let state = Values::Struct { fields: accumulator.export()?.into(), rows: keys.rows };
            keys.columns.push(Flat::new(state, None).into());
        }
        Ok(keys)
    }

    /// The keys and the results.
    pub(super) fn finish(mut self) -> Result<Batch> {
        let mut batch = self.drain_keys();
        batch.columns.iter_mut().for_each(drop_negative_zero);
        for mut accumulator in self.accumulators {
            batch.columns.push(accumulator.finish()?.into());
        }
        Ok(batch)
    }

    fn drain_keys(&mut self) -> Batch {
        let rows = self.len();
        let keys = match &mut self.keys {
            Keys::None => Vec::new(),
            Keys::Hashed(keys) => keys.drain(),
            Keys::Ascending(keys) => {
                let empty = AscendingKeys::new(&self.definition.key_types[0]);
                vec![std::mem::replace(keys, empty).finish()]
            }
        };
        Batch::new(keys.into_iter().map(Vector::from).collect(), rows)
    }
}

/// The group of 0.0 and -0.0 is 0.0, whichever came first.
fn drop_negative_zero(key: &mut Vector) {
    let values: Values = match key.entries().values() {
        Values::F32(numbers) => simd::map(numbers, |number| number + 0.0).into(),
        Values::F64(numbers) => simd::map(numbers, |number| number + 0.0).into(),
        _ => return,
    };
    *key = Flat::new(values, key.entries().nulls().cloned()).into();
}
