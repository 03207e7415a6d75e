//! The morsels of cached rows. A column is fetched when it is first read, and windows slice it.

use std::sync::Arc;

use firesteel_plan::{CachedChunk, CachedSource};
use firesteel_types::{Result, Value};
use firesteel_vector::{BATCH_ROWS, Selection, Vector};

use crate::{Morsel, MorselReader};

struct Chunk {
    rows: Arc<dyn CachedChunk>,
    columns: Arc<[usize]>,
}

struct ChunkReader<'a> {
    chunk: &'a Chunk,
    fetched: Vec<Option<Vector>>,
    start: usize,
    window: usize,
}

pub(crate) fn morsels(source: &CachedSource, columns: &[usize]) -> Vec<Box<dyn Morsel>> {
    let columns: Arc<[usize]> = columns.into();
    let morsel = |rows| Box::new(Chunk { rows, columns: columns.clone() }) as Box<dyn Morsel>;
    source.chunks.iter().cloned().map(morsel).collect()
}

impl Morsel for Chunk {
    fn partition(&self) -> u32 {
        self.rows.partition()
    }

    fn rows(&self) -> usize {
        self.rows.rows()
    }

    fn bounds(&self, column: usize) -> Option<(Value, Value)> {
        self.rows.bounds(self.columns[column])
    }

    fn open(&self) -> Result<Box<dyn MorselReader + '_>> {
        let fetched = vec![None; self.columns.len()];
        Ok(Box::new(ChunkReader { chunk: self, fetched, start: 0, window: 0 }))
    }
}

impl MorselReader for ChunkReader<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        self.start += self.window;
        self.window = BATCH_ROWS.min(self.chunk.rows() - self.start);
        Ok((self.window > 0).then_some(self.window))
    }

    fn read(&mut self, column: usize, rows: Option<&Selection>) -> Result<Vector> {
        let fetch = || self.chunk.rows.column(self.chunk.columns[column]);
        let whole = self.fetched[column].take().map_or_else(fetch, Ok)?;
        let vector = self.fetched[column].insert(whole).slice(self.start, self.window);
        Ok(rows.map(|rows| vector.select(rows)).unwrap_or(vector))
    }
}
