//! The sum and the mean of arrays of floats, element by element.

use firesteel_types::{DataType, Result};
use firesteel_vector::{Flat, NullBuffer, OffsetBuffer, Vector};

use super::collection::list;
use super::{Accumulator, BoundAggregate, Groups};
use crate::adapters::List;
use crate::nested::dimension_mismatch;
use crate::{CallSite, Function};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["vector_sum"],
        python: &["vector_sum(col: ColumnOrName)"],
        doc: "The sum at each position of the arrays of floats that have no null.",
        example: ("vector_sum(array(1F, 2F))", "[1.0, 2.0]"),
        ..Function::aggregate(|site| bind(site, false))
    },
    Function {
        names: &["vector_avg"],
        python: &["vector_avg(col: ColumnOrName)"],
        doc: "The mean at each position of the arrays of floats that have no null.",
        example: ("vector_avg(array(1F, 2F))", "[1.0, 2.0]"),
        ..Function::aggregate(|site| bind(site, true))
    },
];

#[derive(Clone, Default)]
struct VectorTotals {
    name: String,
    averages: bool,
    totals: Vec<Vec<f64>>,
    counts: Vec<i64>,
    /// How many numbers `totals` holds.
    numbers: usize,
}

fn bind(site: &CallSite, averages: bool) -> Result<BoundAggregate> {
    site.arity(1..=1)?;
    site.float_vector(0)?;
    let signature = site.casting_to(site.data_types(), DataType::array(DataType::Float, false));
    let empty = VectorTotals { name: site.quoted_name(), averages, ..VectorTotals::default() };
    Ok(BoundAggregate::new(signature.always_nullable(), move || empty.clone()))
}

impl VectorTotals {
    fn add<T: Copy + Into<f64>>(&mut self, group: usize, vector: &[T], count: i64) -> Result<()> {
        let totals = &mut self.totals[group];
        if self.counts[group] == 0 {
            totals.resize(vector.len(), 0.0);
            self.numbers += vector.len();
        } else if totals.len() != vector.len() {
            return Err(dimension_mismatch(&self.name, totals.len(), vector.len()));
        }
        totals.iter_mut().zip(vector).for_each(|(total, &number)| *total += number.into());
        self.counts[group] += count;
        Ok(())
    }

    fn take(&mut self) -> (OffsetBuffer<i32>, Vec<Vec<f64>>, Vec<i64>) {
        self.numbers = 0;
        let offsets = OffsetBuffer::from_lengths(self.totals.iter().map(Vec::len));
        (offsets, std::mem::take(&mut self.totals), std::mem::take(&mut self.counts))
    }
}

impl Accumulator for VectorTotals {
    fn resize(&mut self, groups: usize) {
        self.totals.resize(groups, Vec::new());
        self.counts.resize(groups, 0);
    }

    fn update(&mut self, groups: Groups, arguments: &[Vector], _: u64) -> Result<()> {
        let (offsets, items) = List::parts(arguments[0].entries())?;
        let (numbers, mut outcome) = (items.numbers::<f32>()?, Ok(()));
        groups.visit(arguments[0].validity().as_ref(), |group, row| {
            let entry = arguments[0].entry_of(row);
            let span = offsets[entry] as usize..offsets[entry + 1] as usize;
            if outcome.is_ok() && !span.clone().any(|item| items.is_null(item)) {
                outcome = self.add(group, &numbers[span], 1);
            }
        });
        outcome
    }

    fn merge(&mut self, groups: &[u32], state: &[Flat]) -> Result<()> {
        let ((offsets, totals), counts) = (List::parts(&state[0])?, state[1].numbers::<i64>()?);
        for ((&group, span), &count) in groups.iter().zip(offsets.windows(2)).zip(counts) {
            if count > 0 {
                let vector = &totals.numbers::<f64>()?[span[0] as usize..span[1] as usize];
                self.add(group as usize, vector, count)?;
            }
        }
        Ok(())
    }

    fn export(&mut self) -> Result<Vec<Flat>> {
        let (offsets, totals, counts) = self.take();
        Ok(vec![list(offsets, Flat::new(totals.concat(), None)), Flat::new(counts, None)])
    }

    fn finish(&mut self) -> Result<Flat> {
        let (offsets, totals, counts) = self.take();
        let results = totals.iter().zip(&counts).flat_map(|(totals, &count)| {
            let divisor = if self.averages { count as f64 } else { 1.0 };
            totals.iter().map(move |total| (total / divisor) as f32)
        });
        let seen = NullBuffer::from_iter(counts.iter().map(|&count| count > 0));
        Ok(list(offsets, Flat::new(Vec::from_iter(results), None)).with_more_nulls(Some(&seen)))
    }

    fn bytes(&self) -> usize {
        8 * self.numbers + self.totals.capacity() * (size_of::<Vec<f64>>() + 8)
    }
}
