//! Keeping a stream's rows in memory, in order. The memory is that of the rows.

use std::sync::Arc;

use firesteel_types::{DataType, Result};
use firesteel_vector::{Batch, Builder, Flat, Reservation, Vector};
use rayon::prelude::*;

use crate::pipeline::{Flow, Place, Reader, Source, Stream, emit_chunks};
use crate::runtime::Query;
use crate::scheduler::{INLINE_ROWS, Sink, Task};
use crate::spill::compact;

pub(crate) struct Chunk {
    pub batch: Batch,
    pub place: Place,
}

/// Each chunk is a morsel when the rows are read again.
pub(crate) struct Materialized {
    pub chunks: Vec<Chunk>,
    pub reservations: Vec<Reservation>,
}

/// The sink that keeps every batch.
pub(crate) struct Keep {
    pub chunks: Vec<Chunk>,
    pub reservation: Reservation,
}

impl Keep {
    pub(crate) fn new(reservation: Reservation) -> Self {
        Self { chunks: Vec::new(), reservation }
    }
}

impl Sink for Keep {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow> {
        let batch = compact(batch);
        self.reservation.grow(batch.bytes())?;
        self.chunks.push(Chunk { batch, place });
        Ok(Flow::Continue)
    }
}

impl Materialized {
    /// Runs `stream`. `owner` names the rows in an error about memory.
    pub(crate) fn of(query: &Query, stream: Stream, owner: &'static str) -> Result<Self> {
        Ok(Self::from_sinks(query.run(&stream, Task::Morsel, || Keep::new(query.reserve(owner)))?))
    }

    pub(crate) fn from_sinks(sinks: impl IntoIterator<Item = Keep>) -> Self {
        let (chunks, reservations): (Vec<_>, _) =
            sinks.into_iter().map(|sink| (sink.chunks, sink.reservation)).unzip();
        let mut chunks: Vec<Chunk> = chunks.into_iter().flatten().collect();
        chunks.sort_by_key(|chunk| (chunk.place.partition, chunk.place.sequence));
        Self { chunks, reservations }
    }

    /// One partition.
    pub(crate) fn from_batch(batch: Batch, mut reservation: Reservation) -> Result<Arc<Self>> {
        reservation.resize(batch.bytes())?;
        let place = Place { sequence: 0, partition: 0 };
        let chunks = batch.chunks().map(|batch| Chunk { batch, place }).collect();
        Ok(Arc::new(Self { chunks, reservations: vec![reservation] }))
    }

    pub(crate) fn rows(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.batch.rows).sum()
    }

    pub(crate) fn stream(self: Arc<Self>) -> Stream {
        let partitions = self.chunks.iter().map(|chunk| chunk.place.partition).collect();
        let rows = self.rows();
        Stream::new(self, partitions, rows)
    }

    /// Each column in one piece, followed by a null if `padded`. The chunks are freed as they are
    /// copied, and `reservation` takes over.
    pub(crate) fn concatenate(
        self,
        query: &Query,
        types: &[DataType],
        padded: bool,
        reservation: &mut Reservation,
    ) -> Result<Vec<Arc<Flat>>> {
        let rows = self.rows();
        if rows >= u32::MAX as usize {
            let what = "Sorting, or building a join on, more than 4,294,967,294 rows";
            return Err(firesteel_types::Error::not_implemented(what));
        }
        let mut columns = vec![Vec::with_capacity(self.chunks.len()); types.len()];
        for chunk in self.chunks {
            columns.iter_mut().zip(chunk.batch.columns).for_each(|(parts, part)| parts.push(part));
        }
        let join = |(parts, data_type): (Vec<Vector>, &DataType)| {
            if let ([only], false) = (&parts[..], padded) {
                return Ok(only.flatten());
            }
            let mut builder = Builder::new(data_type);
            builder.reserve(rows + usize::from(padded));
            parts.into_iter().try_for_each(|part| builder.append(&part))?;
            if padded {
                builder.push_null();
            }
            Ok(Arc::new(builder.finish()))
        };
        let columns: Vec<Arc<Flat>> = if rows < INLINE_ROWS {
            columns.into_iter().zip(types).map(join).collect::<Result<_>>()?
        } else {
            query.runtime.install(|| columns.into_par_iter().zip(types).map(join).collect())?
        };
        drop(self.reservations);
        reservation.grow(columns.iter().map(|column| column.bytes()).sum())?;
        Ok(columns)
    }
}

impl Source for Materialized {
    fn start(&self) -> Reader<'_> {
        Box::new(|morsel, _, emit| emit_chunks(&self.chunks[morsel].batch, emit))
    }
}
