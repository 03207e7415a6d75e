//! Keeping a stream's rows in order: in memory up to a fair share, and the rest on disk.

use std::sync::Arc;

use firesteel_types::Result;
use firesteel_vector::{Batch, Reservation};

use crate::pipeline::{Flow, Place, Reader, Source, Stream, emit_chunks};
use crate::runtime::Query;
use crate::scheduler::{Sink, Task};
use crate::spill::{Disk, Stored};

/// Each chunk is a morsel when the rows are read again.
#[derive(Default)]
pub(crate) struct Spool {
    pub chunks: Vec<(Stored, Place)>,
    _reservations: Vec<Reservation>,
}

/// The sink that keeps every batch.
pub(crate) struct Spooler {
    disk: Disk,
    chunks: Vec<(Stored, Place)>,
    reservation: Reservation,
}

impl Spooler {
    pub(crate) fn new(query: &Query) -> Self {
        let reservation = query.reserve("intermediate rows");
        Self { disk: query.disk.clone(), chunks: Vec::new(), reservation }
    }
}

impl Sink for Spooler {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow> {
        self.chunks.push((self.disk.keep(batch, &mut self.reservation)?, place));
        Ok(Flow::Continue)
    }
}

impl Spool {
    /// Runs `stream`.
    pub(crate) fn of(query: &Query, stream: Stream) -> Result<Self> {
        Ok(Self::from_sinks(query.run(&stream, Task::Morsel, || Spooler::new(query))?))
    }

    pub(crate) fn from_sinks(sinks: impl IntoIterator<Item = Spooler>) -> Self {
        let (chunks, _reservations): (Vec<_>, _) =
            sinks.into_iter().map(|sink| (sink.chunks, sink.reservation)).unzip();
        let mut chunks: Vec<_> = chunks.into_iter().flatten().collect();
        chunks.sort_by_key(|(_, place)| (place.partition, place.sequence));
        Self { chunks, _reservations }
    }

    /// One partition, in memory.
    pub(crate) fn from_batch(batch: Batch, mut reservation: Reservation) -> Result<Arc<Self>> {
        reservation.resize(batch.bytes())?;
        let place = Place { sequence: 0, partition: 0 };
        let chunks = batch.chunks().map(|batch| (Stored::Memory(batch), place)).collect();
        Ok(Arc::new(Self { chunks, _reservations: vec![reservation] }))
    }

    pub(crate) fn rows(&self) -> usize {
        self.chunks.iter().map(|(chunk, _)| chunk.rows()).sum()
    }

    pub(crate) fn stream(self: Arc<Self>) -> Stream {
        let partitions = self.chunks.iter().map(|(_, place)| place.partition).collect();
        let rows = self.rows();
        Stream::new(self, partitions, rows)
    }
}

impl Source for Spool {
    fn start(&self) -> Reader<'_> {
        Box::new(|morsel, _, emit| emit_chunks(&self.chunks[morsel].0.read()?, emit))
    }
}
