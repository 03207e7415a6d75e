//! From a key's number to the build rows that have the key, and from those to pairs of rows.

use std::ops::Range;

use firesteel_types::Result;
use firesteel_vector::{BATCH_ROWS, Selection, simd};

use super::ranges::Sieve;
use crate::keys::{ABSENT, Bitmap, DenseKeys};
use crate::team::{Team, slices};

/// Short lists are copied this many rows at a time, which spares a branch on their length.
const STRIDE: usize = 8;

/// A list this long gets batches of its own, in which the probe row is a constant.
const LONG_RUN: usize = 1024;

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
    repeats: Option<Repeats>,
}

/// Where keys are numbered by one of their rows, only those with several rows need a list.
struct Repeats {
    lists: DenseKeys,
    null_number: u32,
    /// The row of each number, unless that is the number itself.
    row_of: Option<Vec<u32>>,
}

/// A probe row, and the part of [`Lists::rows`] that it has yet to meet.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub row: u32,
    pub start: u32,
    pub end: u32,
    /// The one row of a key that has no list, whose span is the null row's. Otherwise [`ABSENT`].
    pub only: u32,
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
    sieve: Option<(&'a Sieve, Vec<u64>)>,
    position: usize,
    capacity: usize,
}

impl Matches {
    /// `numbers` are those of the build side's `rows`, or of all its rows. Without a `count` of
    /// the keys, each is numbered by the position of one of its rows, and has a list only if it
    /// needs one or `lists_all` is set.
    pub(super) fn new(
        team: Team,
        numbers: Vec<u32>,
        count: Option<usize>,
        rows: Option<&[u32]>,
        null_row: u32,
        lists_all: bool,
    ) -> Result<Self> {
        let row_of = || rows.map(|rows| [rows, &[null_row]].concat());
        if numbers
            .chunks(BATCH_ROWS)
            .zip((0..).step_by(BATCH_ROWS))
            .all(|(own, start)| is_run(own, start))
        {
            return Ok(row_of().map_or(Self::Same, Self::One));
        }
        let length = numbers.len();
        if count == Some(length) {
            let mut row_of = invert(team, &numbers, length, rows)?;
            row_of[length] = null_row;
            return Ok(Self::One(row_of));
        }
        if count.is_some() || lists_all {
            return Lists::new(team, &numbers, count.unwrap_or(length), rows, null_row)
                .map(Self::Many);
        }
        let bitmap = Bitmap::of_displaced(team, &numbers)?;
        let (count, lists, mut numbers) = (bitmap.len(), DenseKeys::new(bitmap), numbers);
        team.each(numbers.chunks_mut(BATCH_ROWS), |own| {
            let renumbered = lists.find_each(own);
            own.copy_from_slice(&renumbered);
        })?;
        let repeats = Some(Repeats { lists, null_number: length as u32, row_of: row_of() });
        Ok(Self::Many(Lists { repeats, ..Lists::new(team, &numbers, count, rows, null_row)? }))
    }

    /// About how many rows a key has.
    pub(super) fn for_each_key(&self) -> usize {
        let Self::Many(Lists { offsets, rows, repeats }) = self else { return 1 };
        let (listed, lists) = (rows.len() - STRIDE, offsets.len() - 2);
        let all = repeats.as_ref().map_or(listed, |own| own.null_number as usize);
        all / (lists + all - listed)
    }

    /// The number whose one match is the null row.
    pub(super) fn null_number(&self, null_row: u32) -> u32 {
        match self {
            Self::Same => null_row,
            Self::One(rows) => rows.len() as u32 - 1,
            Self::Many(Lists { repeats: Some(repeats), .. }) => repeats.null_number,
            Self::Many(lists) => lists.offsets.len() as u32 - 2,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        4 * match self {
            Self::Same => 0,
            Self::One(rows) => rows.len(),
            Self::Many(Lists { offsets, rows, repeats }) => {
                let words =
                    |own: &Repeats| own.lists.bytes() / 4 + own.row_of.as_ref().map_or(0, Vec::len);
                offsets.len() + rows.len() + repeats.as_ref().map_or(0, words)
            }
        }
    }
}

/// Whether `rows` count up from `start`.
pub(super) fn is_run(rows: &[u32], start: u32) -> bool {
    (rows.iter().enumerate())
        .fold(true, |all, (at, &row)| all & (row.wrapping_sub(at as u32) == start))
}

/// For each number up to `count` and one more, the row that has it or [`ABSENT`]. `numbers` are
/// distinct, and are those of `rows` or of all rows.
pub(super) fn invert(
    team: Team,
    numbers: &[u32],
    count: usize,
    rows: Option<&[u32]>,
) -> Result<Vec<u32>> {
    let (mut row_of, step) = (vec![0; count + 1], count / team.size().min(MOST_SORTERS) + 1);
    team.each(row_of.chunks_mut(step).zip((0..).step_by(step)), |(own, first)| {
        own.fill(ABSENT);
        among(team, numbers, rows, first..first + own.len(), |number, row| own[number] = row);
    })?;
    Ok(row_of)
}

/// Visits each of `numbers` that is within `range`, with its place there and its row.
fn among(
    team: Team,
    numbers: &[u32],
    rows: Option<&[u32]>,
    range: Range<usize>,
    mut visit: impl FnMut(usize, u32),
) {
    let (first, count) = (range.start as u32, range.len() as u32);
    for batch in team.batches(0..numbers.len()) {
        let (start, numbers) = (batch.start as u32, &numbers[batch]);
        let own = simd::mask(numbers, move |number| number.wrapping_sub(first) < count);
        for at in simd::set_positions(&own) {
            let row = rows.map_or(start + at, |rows| rows[(start + at) as usize]);
            visit((numbers[at as usize] - first) as usize, row);
        }
    }
}

impl Lists {
    /// A counting sort, in which each thread has a range of the `keys`.
    fn new(
        team: Team,
        numbers: &[u32],
        keys: usize,
        rows: Option<&[u32]>,
        null_row: u32,
    ) -> Result<Self> {
        let sorters = team.size().min(MOST_SORTERS);
        let step = keys.div_ceil(sorters);
        let mut offsets = vec![0_u32; keys + 2];
        team.each(offsets[1..=keys].chunks_mut(step).zip((0..).step_by(step)), |(own, first)| {
            among(team, numbers, None, first..first + own.len(), |key, _| own[key] += 1);
        })?;
        let mut total = 0;
        for offset in &mut offsets[1..] {
            (*offset, total) = (total, total + *offset);
        }
        // The ranges now have about as many rows each, however skewed the keys are.
        let start_of = |sorter: usize| {
            let first = offsets[1..]
                .partition_point(|&start| (start as usize) < total as usize * sorter / sorters);
            (first, offsets[first + 1] as usize)
        };
        let starts: Vec<_> = (0..=sorters).map(start_of).collect();
        let mut sorted = vec![0; total as usize + STRIDE];
        let nexts = slices(&mut offsets[1..], starts.windows(2).map(|ends| ends[1].0 - ends[0].0));
        let parts =
            nexts.zip(slices(&mut sorted, starts.windows(2).map(|ends| ends[1].1 - ends[0].1)));
        // Filling a list moves its start to its end, which is where the next one starts.
        team.each(parts.zip(&starts), |((next, sorted), &(first, start))| {
            among(team, numbers, rows, first..first + next.len(), |key, row| {
                sorted[next[key] as usize - start] = row;
                next[key] += 1;
            });
        })?;
        offsets[keys + 1] += 1;
        sorted[total as usize..].fill(null_row);
        Ok(Self { offsets, rows: sorted, repeats: None })
    }

    /// The span of each of the probe's `rows`, whose keys have `numbers`.
    pub(super) fn spans(&self, rows: &[u32], numbers: &[u32]) -> Vec<Span> {
        let span = |row: u32, list: u32, only: u32| {
            let list = (list as usize).min(self.offsets.len() - 2);
            Span { row, start: self.offsets[list], end: self.offsets[list + 1], only }
        };
        let Some(Repeats { lists, row_of, .. }) = &self.repeats else {
            return rows.iter().zip(numbers).map(|(&row, &list)| span(row, list, ABSENT)).collect();
        };
        let own_rows = row_of.as_ref().map(|row_of| simd::gather(row_of, numbers));
        let lists = lists.find_each(numbers);
        let only = |own: u32, list: u32| if list == ABSENT { own } else { ABSENT };
        let only = simd::zip(own_rows.as_deref().unwrap_or(numbers), &lists, only);
        rows.iter().zip(lists).zip(only).map(|((&row, list), only)| span(row, list, only)).collect()
    }

    /// The rows of a span that is not empty.
    pub(super) fn get<'a>(&'a self, span: &'a Span) -> &'a [u32] {
        match span.only {
            ABSENT => &self.rows[span.start as usize..span.end as usize],
            _ => std::slice::from_ref(&span.only),
        }
    }
}

impl<'a> Candidates<'a> {
    pub(super) fn new(
        lists: &'a Lists,
        spans: Vec<Span>,
        sieve: Option<(&'a Sieve, Vec<u64>)>,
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
                simd::prefetch(rows, ahead.start as usize + STRIDE - 1);
            }
            let span = &mut spans[position];
            let is_long = (span.end - span.start) as usize >= LONG_RUN;
            if is_long && filled > 0 && quota >= LONG_RUN && self.sieve.is_none() {
                break;
            }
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
                let first = rows[span.start as usize];
                build[filled] =
                    std::hint::select_unpredictable(span.only == ABSENT, first, span.only);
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

    /// The probe row and the first build row, if one meets a long run of the others.
    pub(super) fn as_run(&self) -> Option<(u32, u32)> {
        let probe =
            self.probe.as_ref().filter(|own| own.len() >= LONG_RUN && own.first() == own.last())?;
        is_run(&self.build, self.build[0]).then(|| (probe[0], self.build[0]))
    }

    pub(super) fn take(&self, pairs: Selection) -> Self {
        let build = self.build.take(&pairs);
        Self {
            probe: Some(self.probe.as_ref().map(|rows| rows.take(&pairs)).unwrap_or(pairs)),
            build,
        }
    }
}
