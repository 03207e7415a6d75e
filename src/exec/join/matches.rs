//! From a key's number to the build rows that have the key, and from those to pairs of rows.

use std::ops::Range;

use firesteel_types::Result;
use firesteel_vector::{BATCH_ROWS, Selection, simd};

use super::ranges::Sieve;
use crate::team::{Team, slices};

/// Short lists are copied this many rows at a time, which spares a branch on their length.
const STRIDE: usize = 8;

/// Every thread reads all numbers to find its own, so more would gain nothing.
const MOST_SORTERS: usize = 8;

/// The rows of each key number. One more number than there are keys has the null row.
pub(super) enum Matches {
    /// The one row is the number itself. Also when the join never asks for rows.
    Same,
    One(Vec<u32>),
    Many(Lists),
}

pub(super) struct Lists {
    /// List `i` is `rows[offsets[i]..offsets[i + 1]]`.
    pub offsets: Vec<u32>,
    /// Ends with a stride of null rows.
    pub rows: Vec<u32>,
}

/// A probe row, and the part of [`Lists::rows`] that it has yet to meet.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub row: u32,
    pub start: u32,
    pub end: u32,
}

/// Rows of the batch, never falling, each beside a row of the build side.
pub(super) struct Pairs {
    /// `None` is every row, once.
    pub probe: Option<Selection>,
    pub build: Selection,
}

/// The pairs of some spans, a batch of them at a time however many there are.
pub(super) struct Candidates<'a> {
    rows: &'a [u32],
    spans: Vec<Span>,
    /// If the spans have rows to skip: the sieve, and each probe row's limit for it.
    sieve: Option<(&'a Sieve, Vec<i64>)>,
    position: usize,
    capacity: usize,
}

impl Matches {
    /// `numbers` are those of the build side's `rows`, or of all its rows. Without a `count` of
    /// the keys, each is numbered by the position of one of its rows.
    pub(super) fn new(
        team: Team,
        numbers: &[u32],
        count: Option<usize>,
        rows: Option<&[u32]>,
        null_row: u32,
    ) -> Result<Self> {
        let mut chunks = numbers.chunks(BATCH_ROWS).zip((0..).step_by(BATCH_ROWS));
        if chunks
            .all(|(own, start)| own.iter().zip(start..).fold(true, |all, (a, b)| all & (*a == b)))
        {
            return Ok(rows.map_or(Self::Same, |rows| Self::One([rows, &[null_row]].concat())));
        }
        let original = |position: usize| rows.map_or(position as u32, |rows| rows[position]);
        let keys = count.unwrap_or(numbers.len());
        let step = keys.div_ceil(team.size().min(MOST_SORTERS));
        let firsts = || (0..keys).step_by(step);
        if count == Some(numbers.len()) {
            let mut row_of = vec![0; keys + 1];
            team.each(row_of[..keys].chunks_mut(step).zip(firsts()), |(own, first)| {
                among(numbers, first..first + own.len(), |key, at| own[key] = original(at));
            })?;
            row_of[keys] = null_row;
            return Ok(Self::One(row_of));
        }

        // A counting sort, in which each thread has a range of the keys.
        let mut offsets = vec![0_u32; keys + 2];
        team.each(offsets[1..=keys].chunks_mut(step).zip(firsts()), |(own, first)| {
            among(numbers, first..first + own.len(), |key, _| own[key] += 1);
        })?;
        let mut total = 0;
        for offset in &mut offsets[1..] {
            (*offset, total) = (total, total + *offset);
        }
        let length = |first: usize| offsets[keys.min(first + step) + 1] - offsets[first + 1];
        let lengths: Vec<usize> = firsts().map(|first| length(first) as usize).collect();
        let mut sorted = vec![0; numbers.len() + STRIDE];
        let parts =
            offsets[1..=keys].chunks_mut(step).zip(slices(&mut sorted, lengths.into_iter()));
        // Filling a list moves its start to its end, which is where the next one starts.
        team.each(parts.zip(firsts()), |((next, sorted), first)| {
            let start = next[0];
            among(numbers, first..first + next.len(), |key, at| {
                sorted[(next[key] - start) as usize] = original(at);
                next[key] += 1;
            });
        })?;
        offsets[keys + 1] += 1;
        sorted[numbers.len()..].fill(null_row);
        Ok(Self::Many(Lists { offsets, rows: sorted }))
    }

    /// The number whose one match is the null row.
    pub(super) fn null_number(&self, null_row: u32) -> u32 {
        match self {
            Self::Same => null_row,
            Self::One(rows) => rows.len() as u32 - 1,
            Self::Many(lists) => lists.offsets.len() as u32 - 2,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        4 * match self {
            Self::Same => 0,
            Self::One(rows) => rows.len(),
            Self::Many(lists) => lists.offsets.len() + lists.rows.len(),
        }
    }
}

/// Visits each of `numbers` that is within `range`, with its place there and its position.
fn among(numbers: &[u32], range: Range<usize>, mut visit: impl FnMut(usize, usize)) {
    let (first, count) = (range.start as u32, range.len() as u32);
    for (numbers, start) in numbers.chunks(BATCH_ROWS).zip((0..).step_by(BATCH_ROWS)) {
        let own = simd::mask(numbers, move |number| number.wrapping_sub(first) < count);
        for at in simd::set_positions(&own) {
            visit((numbers[at as usize] - first) as usize, start + at as usize);
        }
    }
}

impl Lists {
    pub(super) fn span(&self, row: u32, number: u32) -> Span {
        Span { row, start: self.offsets[number as usize], end: self.offsets[number as usize + 1] }
    }
}

impl<'a> Candidates<'a> {
    pub(super) fn new(
        lists: &'a Lists,
        spans: Vec<Span>,
        sieve: Option<(&'a Sieve, Vec<i64>)>,
    ) -> Self {
        let pairs: usize = spans.iter().map(|span| (span.end - span.start) as usize).sum();
        Self { rows: &lists.rows, spans, sieve, position: 0, capacity: pairs.clamp(1, BATCH_ROWS) }
    }

    pub(super) fn is_done(&self) -> bool {
        self.position == self.spans.len()
    }

    /// Goes back to the start, for what is left of the probe rows that are not `settled`.
    pub(super) fn rewind(&mut self, settled: &[bool]) {
        self.spans.retain(|span| span.start < span.end && !settled[span.row as usize]);
        self.position = 0;
    }

    /// The next pairs. A probe row gets `quota` of them, and keeps the rest until a rewind.
    pub(super) fn next(&mut self, quota: usize) -> Pairs {
        let (rows, capacity, spans) = (self.rows, self.capacity, &mut self.spans[..]);
        let (mut probe, mut build) = (vec![0; capacity + STRIDE], vec![0; capacity + STRIDE]);
        let (mut filled, mut position) = (0, self.position);
        while position < spans.len() && filled < capacity {
            if let Some(ahead) = spans.get(position + 16) {
                simd::prefetch(rows, ahead.start as usize);
            }
            let span = &mut spans[position];
            let (room, mut taken) = (quota.min(capacity - filled), 0);
            if let Some((sieve, limits)) = &self.sieve {
                while taken < room
                    && let Some(at) = sieve.take_last(span, limits[span.row as usize])
                {
                    (probe[filled + taken], build[filled + taken]) = (span.row, rows[at]);
                    taken += 1;
                }
            } else {
                let length = room.min((span.end - span.start) as usize);
                while taken < length {
                    let source = &rows[span.start as usize + taken..][..STRIDE];
                    build[filled + taken..][..STRIDE].copy_from_slice(source);
                    probe[filled + taken..][..STRIDE].fill(span.row);
                    taken += STRIDE;
                }
                (taken, span.start) = (length, span.start + length as u32);
            }
            filled += taken;
            position += usize::from(span.start == span.end || taken == quota);
        }
        self.position = position;
        probe.truncate(filled);
        build.truncate(filled);
        Pairs { probe: Some(probe.into()), build: build.into() }
    }
}

impl Pairs {
    pub(super) fn probe_rows(&self) -> Selection {
        self.probe.clone().unwrap_or_else(|| (0..self.build.len() as u32).collect())
    }

    pub(super) fn take(&self, pairs: Selection) -> Self {
        let build = self.build.take(&pairs);
        Self {
            probe: Some(self.probe.as_ref().map(|rows| rows.take(&pairs)).unwrap_or(pairs)),
            build,
        }
    }
}
