//! The morsels of rows that the user handed over. Their vectors share the user's buffers.

use arrow_array::{ArrayRef, RecordBatch};
use firesteel_plan::{MemorySource, RddSource};
use firesteel_types::{DataType, Fields, Result};
use firesteel_vector::arrow::from_array;
use firesteel_vector::{BATCH_ROWS, Selection, Vector};

use crate::range::even_slices;
use crate::{Morsel, MorselReader};

const MORSEL_ROWS: u64 = 8 * BATCH_ROWS as u64;
/// PySpark pickles a list in batches of at most this many rows, and deals out whole batches.
const PICKLED_ROWS: u64 = 1024;

struct Slice {
    columns: Vec<(ArrayRef, DataType)>,
    offset: usize,
    rows: usize,
    partition: u32,
}

struct SliceReader<'a> {
    slice: &'a Slice,
    start: usize,
    window: usize,
    /// Columns that were converted for the whole morsel.
    converted: Vec<Option<Vector>>,
}

pub(crate) fn morsels(source: &MemorySource, columns: &[usize]) -> Vec<Box<dyn Morsel>> {
    let mut morsels: Vec<Box<dyn Morsel>> = Vec::new();
    let (mut batch, mut offset) = (0, 0);
    let (rows, partitions) = (source.rows() as u64, source.partitions.max(1));
    let grain = if source.local { 1 } else { (rows / partitions as u64).clamp(1, PICKLED_ROWS) };
    for (partition, span) in even_slices(rows, partitions, grain, MORSEL_ROWS) {
        let mut wanted = (span.end - span.start) as usize;
        while wanted > 0 {
            let arrays = &source.batches[batch];
            let rows = wanted.min(arrays.num_rows() - offset);
            let columns = typed(arrays, &source.schema, columns);
            morsels.push(Box::new(Slice { columns, offset, rows, partition }));
            (wanted, offset) = (wanted - rows, offset + rows);
            if offset == arrays.num_rows() {
                (batch, offset) = (batch + 1, 0);
            }
        }
    }
    morsels
}

/// Computes the RDD. Each batch that its tasks made is a morsel.
pub(crate) fn rdd_morsels(source: &RddSource, columns: &[usize]) -> Result<Vec<Box<dyn Morsel>>> {
    let mut morsels: Vec<Box<dyn Morsel>> = Vec::new();
    for (batches, partition) in source.rows.compute(source.limit)?.into_iter().zip(0..) {
        for arrays in batches {
            let columns = typed(&arrays, &source.schema, columns);
            morsels.push(Box::new(Slice {
                columns,
                offset: 0,
                rows: arrays.num_rows(),
                partition,
            }));
        }
    }
    Ok(morsels)
}

fn typed(arrays: &RecordBatch, schema: &Fields, columns: &[usize]) -> Vec<(ArrayRef, DataType)> {
    columns.iter().map(|&at| (arrays.column(at).clone(), schema[at].data_type.clone())).collect()
}

impl Morsel for Slice {
    fn partition(&self) -> u32 {
        self.partition
    }

    fn rows(&self) -> usize {
        self.rows
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>> {
        let converted = vec![None; self.columns.len()];
        Ok(Box::new(SliceReader { slice: self, start: 0, window: 0, converted }))
    }
}

impl MorselReader for SliceReader<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        self.start += self.window;
        self.window = BATCH_ROWS.min(self.slice.rows - self.start);
        Ok((self.window > 0).then_some(self.window))
    }

    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector> {
        let Slice { columns, offset, rows: length, .. } = self.slice;
        let (array, data_type) = &columns[column];
        // A dictionary is converted once, so that the windows share its entries.
        let vector = if matches!(array.data_type(), arrow_schema::DataType::Dictionary(..)) {
            let whole = match self.converted[column].take() {
                Some(whole) => whole,
                None => from_array(&array.slice(*offset, *length), data_type)?,
            };
            self.converted[column].insert(whole).slice(self.start, self.window)
        } else {
            from_array(&array.slice(offset + self.start, self.window), data_type)?
        };
        Ok(rows.map(|rows| vector.select(rows)).unwrap_or(vector))
    }
}
