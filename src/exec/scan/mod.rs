//! Reading a source while filtering it.
//!
//! Within a window of rows, each predicate reads its columns only at the rows that passed the
//! earlier ones, and the output columns are read last. Predicates that cannot raise are ordered by
//! what they have cost and rejected so far; those that can raise follow in their written order. A
//! thread holds one window of each column.

mod predicate;
mod pruning;

use std::sync::Arc;

use firesteel_io::{Morsel, MorselReader};
use firesteel_plan::{Attribute, ColumnId, physical};
use firesteel_types::Result;
use firesteel_vector::{Batch, Selection, Vector};
use predicate::{Predicate, Trial};

use crate::expression::{missing, position};
use crate::pipeline::{Emit, Flow, Reader, Source, Stream};
use crate::runtime::Query;
use crate::sort::top::Cutoff;

struct Scan {
    morsels: Vec<Box<dyn Morsel>>,
    predicates: Vec<Predicate>,
    width: usize,
    output: Vec<usize>,
}

/// The part of a window that is still alive, and the columns read so far at those rows.
struct Window<'a> {
    reader: &'a mut dyn MorselReader,
    columns: Vec<Option<Vector>>,
    selection: Option<Selection>,
    rows: usize,
}

pub(crate) fn stream(query: &Query, scan: &physical::Scan, output: &[Attribute]) -> Result<Stream> {
    stream_within(query, scan, output, None)
}

/// Leaves out the rows whose column is beyond the `cutoff` of a sort.
pub(crate) fn stream_within(
    query: &Query,
    scan: &physical::Scan,
    output: &[Attribute],
    cutoff: Option<(ColumnId, Arc<Cutoff>)>,
) -> Result<Stream> {
    let (stored, columns): (Vec<usize>, Vec<Attribute>) = scan.columns.iter().cloned().unzip();
    let mut predicates = Predicate::of_conditions(&scan.filters, &columns)?;
    let list = || firesteel_io::morsels(&scan.source, &stored, query.settings);
    // Files are opened in parallel, which outside a pool would start rayon's global one.
    let is_files = matches!(*scan.source, firesteel_plan::Source::Files(_));
    let mut morsels = if is_files { query.runtime.install(list) } else { list() }?;
    morsels.retain(|morsel| {
        scan.filters.iter().all(|each| pruning::may_hold(each, &columns, &**morsel))
    });
    for (id, column) in &scan.runtime_filters {
        let Some(filter) = query.runtime_filters.lock().get(id).cloned() else { continue };
        let column = position(&columns, *column)?;
        morsels.retain(|morsel| pruning::may_overlap(&filter.bounds, &morsel.bounds(column)));
        predicates.push(Predicate::of_keys(filter, column));
    }
    if let Some((column, cutoff)) = cutoff {
        predicates.push(Predicate::of_cutoff(cutoff, position(&columns, column)?));
    }
    let by_id: foldhash::HashMap<_, _> = columns.iter().map(|column| column.id).zip(0..).collect();
    let locate =
        |column: &Attribute| by_id.get(&column.id).copied().ok_or_else(|| missing(column.id));
    let output = output.iter().map(locate).collect::<Result<_>>()?;
    let partitions = morsels.iter().map(|morsel| morsel.partition()).collect();
    let rows = morsels.iter().fold(0, |rows, morsel| morsel.rows().saturating_add(rows));
    Ok(Stream::new(
        Arc::new(Scan { morsels, predicates, width: columns.len(), output }),
        partitions,
        rows,
    ))
}

impl Source for Scan {
    fn start(&self) -> Reader<'_> {
        let mut trials: Vec<Trial> = self.predicates.iter().map(Predicate::trial).collect();
        Box::new(move |morsel, place, emit| self.read(morsel, place.partition, &mut trials, emit))
    }
}

impl Scan {
    fn read(
        &self,
        morsel: usize,
        partition: u32,
        trials: &mut [Trial],
        emit: Emit,
    ) -> Result<Flow> {
        let mut reader = self.morsels[morsel].open()?;
        trials.iter_mut().for_each(Trial::resume);
        while let Some(rows) = reader.advance()? {
            let columns = vec![None; self.width];
            let mut window = Window { reader: &mut *reader, columns, selection: None, rows };
            trials.sort_by(|left, right| left.rank().total_cmp(&right.rank()));
            for at in 0..trials.len() {
                let (trial, later) = trials[at..].split_at_mut(1);
                if window.rows == 0 || trial[0].is_paused() {
                    continue;
                }
                let input = window.read(trial[0].columns())?;
                if let Some(passing) = trial[0].select(&input, partition)? {
                    window.narrow(&passing, |column| {
                        let tested = |later: &Trial| later.columns().contains(&column);
                        self.output.contains(&column) || later.iter().any(tested)
                    });
                }
            }
            if window.rows > 0 && emit(window.read(&self.output)?)? == Flow::Enough {
                return Ok(Flow::Enough);
            }
        }
        Ok(Flow::Continue)
    }
}

impl Window<'_> {
    fn read(&mut self, columns: &[usize]) -> Result<Batch> {
        let vectors = columns.iter().map(|&column| {
            let known = self.columns[column].take();
            let vector =
                known.map_or_else(|| self.reader.read(column, self.selection.as_ref()), Ok)?;
            Ok(self.columns[column].insert(vector).clone())
        });
        Ok(Batch::new(vectors.collect::<Result<_>>()?, self.rows))
    }

    fn narrow(&mut self, passing: &Selection, needed: impl Fn(usize) -> bool) {
        for (column, slot) in self.columns.iter_mut().enumerate() {
            *slot = slot.take().filter(|_| needed(column)).map(|vector| vector.select(passing));
        }
        self.rows = passing.len();
        self.selection =
            Some(self.selection.as_ref().map_or_else(|| passing.clone(), |old| old.take(passing)));
    }
}
