//! Cutting a small probe side into small morsels, when each of its rows meets many build rows.
//!
//! Ten thousand rows against ten thousand are one morsel to read, and work for every thread to join.

use std::sync::Arc;

use firesteel_types::Result;

use crate::pipeline::{Pipeline, Reader, Source, Stream};
use crate::runtime::Query;
use crate::scheduler::INLINE_ROWS;
use crate::spool::Spool;

/// Holding the rows must cost little beside pairing them, even if a limit needs only the first.
const LEAST_MATCHES: usize = 16;
const MOST_ROWS: usize = 1 << 20;
const PAIRS_PER_MORSEL: usize = 1 << 17;

struct Slices {
    rows: Spool,
    /// The chunk of each morsel, and its first row there.
    starts: Vec<(usize, usize)>,
    length: usize,
}

/// The rows of `probe`, in order, each of which has about `matches` candidates.
pub(super) fn spread(query: &Query, probe: Stream, matches: usize) -> Result<Stream> {
    let (threads, pairs) = (query.runtime.threads(), probe.rows().saturating_mul(matches));
    let morsels: usize = probe.pipelines.iter().map(|own| own.partitions.len()).sum();
    // A step could make any number of rows.
    let is_bare = |own: &Pipeline| own.steps.is_empty() && !own.source.calls_python();
    let is_small = probe.rows() <= MOST_ROWS && probe.pipelines.iter().all(is_bare);
    let is_work = matches >= LEAST_MATCHES && pairs >= 4 * PAIRS_PER_MORSEL;
    if !is_small || !is_work || threads == 1 || morsels >= 2 * threads {
        return Ok(probe);
    }
    let (rows, length) = (Spool::of(query, probe)?, (PAIRS_PER_MORSEL / matches).max(64));
    let starts = rows.chunks.iter().enumerate().flat_map(|(at, (chunk, _))| {
        (0..chunk.rows()).step_by(length).map(move |start| (at, start))
    });
    let starts: Vec<_> = starts.collect();
    let partitions = starts.iter().map(|&(chunk, _)| rows.chunks[chunk].1.partition).collect();
    let count = rows.rows().max(INLINE_ROWS);
    Ok(Stream::new(Arc::new(Slices { rows, starts, length }), partitions, count))
}

impl Source for Slices {
    fn start(&self) -> Reader<'_> {
        Box::new(|morsel, _, emit| {
            let (chunk, start) = self.starts[morsel];
            let chunk = self.rows.chunks[chunk].0.read()?;
            emit(chunk.slice(start, self.length.min(chunk.rows - start)))
        })
    }
}
