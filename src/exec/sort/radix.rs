//! Sorts 64-bit entries by their high bits, from the most significant digit down.
//!
//! Each pass takes its digit from the range that its entries really span, so skew costs a further
//! pass over the crowded buckets only. Entries that fit the cache get about a bucket each, and one
//! insertion sort finishes them all.

use std::iter::once;

use firesteel_types::Result;
use firesteel_vector::simd;

use crate::team::Team;

/// Comparing is quicker than counting on this many entries.
const FEW: usize = 96;
/// A larger bucket is not left to the insertion sort.
const CROWDED: usize = 24;
const CACHED: usize = 1 << 16;
/// Writing to more places than this many bits tell apart overwhelms the cache.
const SCATTER_BITS: u32 = 10;
/// How many entries a thread counts or scatters at a time.
const PIECE: usize = 1 << 18;

/// Entries that tie on all but their `low` bits must come in ascending order.
pub(super) fn sort(entries: &mut [u64], spare: &mut [u64], low: u32, team: Team) -> Result<()> {
    if entries.is_sorted() { Ok(()) } else { sort_into(entries, spare, false, low, team) }
}

/// The result is in `spare` if it `moves`, and else in `entries`.
fn sort_into(
    entries: &mut [u64],
    spare: &mut [u64],
    moves: bool,
    low: u32,
    team: Team,
) -> Result<()> {
    if entries.len() <= CACHED {
        sort_cached(entries, spare, moves, low);
        return Ok(());
    }
    let bounds = team.map(entries.chunks(PIECE), |piece| Ok(simd::bounds(piece)))?;
    let bounds = bounds.into_iter().flatten().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let Some(digit) = Digit::spanning(bounds, SCATTER_BITS, low) else {
        if moves {
            spare.copy_from_slice(entries);
        }
        return Ok(());
    };
    let counts = team.map(entries.chunks(PIECE), |piece| Ok(digit.counts(piece)))?;
    let mut slots: Vec<_> = counts.iter().map(|_| Vec::with_capacity(digit.buckets)).collect();
    let (mut sizes, mut rest) = (vec![0; digit.buckets], &mut *spare);
    for (bucket, size) in sizes.iter_mut().enumerate() {
        for (slots, counts) in slots.iter_mut().zip(&counts) {
            *size += counts[bucket] as usize;
            slots
                .push(rest.split_off_mut(..counts[bucket] as usize).unwrap_or_default().iter_mut());
        }
    }
    team.map(entries.chunks(PIECE).zip(slots), move |(piece, mut slots)| {
        for &entry in piece {
            if let Some(slot) = slots[digit.of(entry)].next() {
                *slot = entry;
            }
        }
        Ok(())
    })?;
    let (mut entries, mut spare) = (entries, spare);
    let sizes = sizes.into_iter().filter(|&size| size > 0);
    let buckets =
        sizes.filter_map(|size| spare.split_off_mut(..size).zip(entries.split_off_mut(..size)));
    team.map(buckets, |(bucket, spare)| sort_into(bucket, spare, !moves, low, team)).map(drop)
}

fn sort_cached(entries: &mut [u64], spare: &mut [u64], moves: bool, low: u32) {
    let digit = match entries.len() {
        ..=FEW => {
            entries.sort_unstable();
            None
        }
        length => Digit::spanning(simd::bounds(entries), length.ilog2() + 1, low),
    };
    let Some(digit) = digit else {
        if moves {
            spare.copy_from_slice(entries);
        }
        return;
    };
    let (mut next, mut total, mut largest) = (digit.counts(entries), 0, 0);
    for slot in &mut next {
        largest = largest.max(*slot as usize);
        total += std::mem::replace(slot, total);
    }
    for &entry in &*entries {
        let slot = &mut next[digit.of(entry)];
        spare[*slot as usize] = entry;
        *slot += 1;
    }
    if digit.shift > low {
        if largest > CROWDED {
            let buckets = once(&0).chain(&next).zip(&next);
            let buckets = buckets.map(|(&start, &end)| start as usize..end as usize);
            for bucket in buckets.filter(|bucket| bucket.len() > CROWDED) {
                sort_cached(&mut spare[bucket.clone()], &mut entries[bucket], false, low);
            }
        }
        insertion_sort(spare);
    }
    if !moves {
        entries.copy_from_slice(spare);
    }
}

/// Swaps with the last entry without a branch, since that is as far as most have to go.
fn insertion_sort(entries: &mut [u64]) {
    let Some(&first) = entries.first() else { return };
    let mut greatest = first;
    for end in 1..entries.len() {
        let (entry, mut at) = (entries[end].min(greatest), end - 1);
        greatest = greatest.max(entries[end]);
        entries[end] = greatest;
        while at > 0 && entries[at - 1] > entry {
            entries[at] = entries[at - 1];
            at -= 1;
        }
        entries[at] = entry;
    }
}

#[derive(Clone, Copy)]
struct Digit {
    shift: u32,
    least: u64,
    buckets: usize,
}

impl Digit {
    /// About `bits` leading bits of the range, or `None` if only the `low` ones differ.
    fn spanning(bounds: Option<(u64, u64)>, bits: u32, low: u32) -> Option<Self> {
        let (least, greatest) = bounds?;
        let width = ((greatest >> low) - (least >> low)).checked_ilog2()? + 1;
        let shift = low + width.saturating_sub(bits);
        let least = least >> shift;
        Some(Self { shift, least, buckets: ((greatest >> shift) - least) as usize + 1 })
    }

    #[inline(always)]
    fn of(self, entry: u64) -> usize {
        ((entry >> self.shift) - self.least) as usize
    }

    fn counts(self, entries: &[u64]) -> Vec<u32> {
        let mut counts = vec![0; self.buckets];
        entries.iter().for_each(|&entry| counts[self.of(entry)] += 1);
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Cancellation;

    #[test]
    fn skewed_entries_sort_as_comparing_them_does() {
        let (mut random, cancellation) = (fastrand::Rng::with_seed(3), Cancellation::default());
        for (rows, spread) in [(0, 1), (50, 40), (3000, 1), (3000, 44), (300_000, 1), (300_000, 44)]
        {
            let entry = |row| random.u64(..) >> random.u32(20..20 + spread) << 20 | row;
            let mut entries: Vec<u64> = (0..rows).map(entry).collect();
            let (mut expected, mut spare) = (entries.clone(), entries.clone());
            expected.sort_unstable();
            sort(&mut entries, &mut spare, 20, Team::alone(&cancellation)).unwrap();
            assert!(entries == expected);
        }
    }
}
