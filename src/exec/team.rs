//! Sharing work on rows that are already in memory among a query's threads.

use std::ops::Range;

use firesteel_types::Result;
use firesteel_vector::BATCH_ROWS;
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::runtime::{Cancellation, Query, Runtime};

/// A pass over fewer rows than this is over before another thread has woken.
const SHARED_ROWS: usize = 8 * BATCH_ROWS;

/// The calling thread, and perhaps others.
#[derive(Clone, Copy)]
pub(crate) struct Team<'a> {
    runtime: Option<&'a Runtime>,
    cancellation: &'a Cancellation,
}

impl<'a> Team<'a> {
    pub(crate) fn for_rows(query: &Query<'a>, rows: usize) -> Self {
        let runtime = (rows >= SHARED_ROWS).then_some(query.runtime);
        Self { runtime, cancellation: query.cancellation }
    }

    pub(crate) fn alone(cancellation: &'a Cancellation) -> Self {
        Self { runtime: None, cancellation }
    }

    pub(crate) fn size(self) -> usize {
        self.runtime.map_or(1, Runtime::threads)
    }

    /// The batches of `rows`, for a long item of work. They end early if the query is cancelled,
    /// which [`Self::each`] then reports.
    pub(crate) fn batches(self, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let starts = rows.clone().step_by(BATCH_ROWS);
        let starts = starts.take_while(move |_| self.cancellation.check().is_ok());
        starts.map(move |start| start..rows.end.min(start + BATCH_ROWS))
    }

    /// Works on each item, in any order.
    pub(crate) fn each<T>(
        self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) + Sync,
    ) -> Result<()> {
        let items = Mutex::new(items);
        self.repeat(&|| {
            let item = items.lock().next();
            item.map(&work).is_some()
        })
    }

    /// What `work` makes of each task. It may share out its own work again.
    pub(crate) fn map<T: Send, R: Send>(
        self,
        tasks: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> Result<R> + Send + Sync,
    ) -> Result<Vec<R>> {
        let work = |task| self.cancellation.check().and_then(|()| work(task));
        let Some(runtime) = self.runtime else { return tasks.into_iter().map(work).collect() };
        let tasks = Vec::from_iter(tasks);
        runtime.install(|| tasks.into_par_iter().with_max_len(1).map(work).collect())
    }

    /// What `work` makes of each of up to `parts` ranges that make up `0..length`.
    pub(crate) fn split<R: Send>(
        self,
        length: usize,
        parts: usize,
        work: impl Fn(Range<usize>) -> R + Sync,
    ) -> Result<Vec<R>> {
        let step = length.div_ceil(parts.max(1)).max(1);
        let mut results: Vec<Option<R>> = (0..length.div_ceil(step)).map(|_| None).collect();
        self.each(results.iter_mut().enumerate(), |(part, result)| {
            *result = Some(work(part * step..length.min((part + 1) * step)));
        })?;
        Ok(results.into_iter().flatten().collect())
    }

    /// The `value` of each of `rows` rows. Even zeros are worth sharing out, since memory that is
    /// used again must be cleared.
    pub(crate) fn fill<T: Send>(
        self,
        rows: usize,
        value: impl Fn(usize) -> T + Send + Sync,
    ) -> Result<Vec<T>> {
        let Some(runtime) = self.runtime else { return Ok((0..rows).map(value).collect()) };
        runtime
            .install(|| Ok((0..rows).into_par_iter().with_min_len(BATCH_ROWS).map(value).collect()))
    }

    /// A value for each of `rows` rows, which `work` gives a batch at a time.
    pub(crate) fn collect<T: Copy + Default + Send>(
        self,
        rows: usize,
        work: impl Fn(Range<usize>) -> Vec<T> + Sync,
    ) -> Result<Vec<T>> {
        if rows <= BATCH_ROWS {
            return Ok(work(0..rows));
        }
        let mut values = vec![T::default(); rows];
        self.each(values.chunks_mut(BATCH_ROWS).zip((0..).step_by(BATCH_ROWS)), |(own, start)| {
            own.copy_from_slice(&work(start..start + own.len()));
        })?;
        Ok(values)
    }

    /// Calls `step` on every thread until it says that nothing is left.
    fn repeat(self, step: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        let failure = Mutex::new(Ok(()));
        let work = || {
            while step() {
                if let Err(error) = self.cancellation.check() {
                    *failure.lock() = Err(error);
                    return;
                }
            }
        };
        match self.runtime {
            None => work(),
            Some(runtime) => runtime.install(|| {
                rayon::in_place_scope(|scope| {
                    (1..self.size()).for_each(|_| scope.spawn(|_| work()));
                    work();
                });
                Ok(())
            })?,
        }
        failure.into_inner()
    }
}

/// `values` in consecutive slices of the given lengths.
pub(crate) fn slices<T>(
    mut values: &mut [T],
    lengths: impl Iterator<Item = usize>,
) -> impl Iterator<Item = &mut [T]> {
    lengths.map_while(move |length| values.split_off_mut(..length))
}
