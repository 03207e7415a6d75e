//! Streaming partitions into a table, each in order.

use std::sync::Arc;

use firesteel_io::{PartitionWriter, TableWriter};
use firesteel_types::Result;
use firesteel_vector::Batch;

use crate::pipeline::{Flow, Place, Stream};
use crate::runtime::Query;
use crate::scheduler::{INLINE_ROWS, Sink, Task};
use crate::spool::Spool;

struct Writer<'a> {
    table: &'a dyn TableWriter,
    share: usize,
    open: Option<Box<dyn PartitionWriter + 'a>>,
}

impl Sink for Writer<'_> {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow> {
        let open =
            self.open.take().map_or_else(|| self.table.open(place.partition, self.share), Ok)?;
        self.open.insert(open).write(&batch)?;
        Ok(Flow::Continue)
    }

    fn end_task(&mut self) -> Result<Flow> {
        self.open.take().map(PartitionWriter::close).transpose()?;
        Ok(Flow::Continue)
    }
}

pub(crate) fn write(query: &Query, mut rows: Stream, table: &dyn TableWriter) -> Result<()> {
    // A task cannot span a wait, and a partition must be one task.
    let mut last = None;
    let interrupted = rows.pipelines.iter().any(|pipeline| {
        let continued = pipeline.waits && pipeline.partitions.first() == last;
        last = pipeline.partitions.last().or(last);
        continued
    });
    if interrupted {
        rows = Arc::new(Spool::of(query, rows)?).stream();
    }
    let share = query.share();
    let run =
        || query.run(&rows, Task::Partition, || Writer { table, share, open: None }).map(drop);
    // Inside the pool, encoders share their work with the threads that have no partition.
    let calls_python = rows.pipelines.iter().any(|pipeline| pipeline.source.calls_python());
    if rows.rows() < INLINE_ROWS || calls_python { run() } else { query.runtime.install(run) }
}
