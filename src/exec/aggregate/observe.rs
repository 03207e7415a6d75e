//! Aggregates the rows that pass, for `DataFrame.observe`. Each thread holds one group's state.

use std::sync::Arc;

use firesteel_plan::observation::{Observation, Observed};
use firesteel_plan::physical::PhysicalPlan;
use firesteel_types::Result;
use firesteel_vector::Batch;
use parking_lot::Mutex;

use super::Definition;
use super::groups::GroupTable;
use crate::expression::Program;
use crate::pipeline::{Stage, Step, Stream};
use crate::runtime::Query;

pub(crate) struct Observer {
    definition: Definition,
    arguments: Program,
    /// What each thread that has ended saw.
    seen: Mutex<Vec<Result<Batch>>>,
    results: Observed,
}

/// One thread's state, which it hands in when it ends.
struct Share<'a> {
    table: GroupTable<'a>,
    observer: &'a Observer,
}

pub(crate) fn stream(query: &Query, input: &PhysicalPlan, own: &Observation) -> Result<Stream> {
    let (definition, exprs) = Definition::new(input, &[], &own.aggregates)?;
    let arguments = Program::new(&exprs, &input.output)?;
    let (seen, results) = (Mutex::default(), own.results.clone());
    let observer = Arc::new(Observer { definition, arguments, seen, results });
    query.observers.lock().push(observer.clone());
    Ok(query.lower(input)?.then(observer))
}

impl Observer {
    /// Called once the query has succeeded.
    pub(crate) fn publish(&self) -> Result<()> {
        let mut table = GroupTable::new(&self.definition);
        self.seen.lock().drain(..).try_for_each(|states| table.merge(&states?))?;
        let Batch { columns, .. } = table.finish()?;
        let types = self.definition.aggregates.iter().map(|own| &own.bound.signature.returns);
        let values = columns.iter().zip(types).map(|(column, own)| column.value(0, own));
        self.results.0.get_or_init(|| values.collect());
        Ok(())
    }
}

impl Step for Observer {
    fn start(&self) -> Stage<'_> {
        let mut share = Share { table: GroupTable::new(&self.definition), observer: self };
        let (mut evaluator, mut position) = (self.arguments.evaluator(), 0);
        Box::new(move |batch, place, emit| {
            let (share, arguments) = (&mut share, evaluator.evaluate(&batch, place.partition)?);
            position = place.first_position().max(position);
            share.table.update(&arguments, None, position, place.partition)?;
            position += batch.rows as u64;
            emit(batch)
        })
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.observer.seen.lock().push(self.table.export());
    }
}
