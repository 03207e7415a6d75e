//! From 32 bits of a hash to a number.
//!
//! A bucket is one cache line of eight tags and eight numbers, which fills from its start and
//! overflows into the next. One SIMD comparison finds a tag or the place for it, so a lookup has no
//! branch that is hard to predict. An entry takes 10 to 32 bytes.

use firesteel_vector::simd;

use super::ABSENT;

const LANES: usize = 8;
const PREFETCH_DISTANCE: usize = 24;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Bucket {
    tags: [u32; LANES],
    numbers: [u32; LANES],
}

const EMPTY: Bucket = Bucket { tags: [0; LANES], numbers: [ABSENT; LANES] };

pub(super) struct Slots {
    buckets: Vec<Bucket>,
    count: usize,
    /// Whether the last batch had hardly any new tags.
    is_settled: bool,
}

impl Slots {
    pub(super) fn new() -> Self {
        Self { buckets: vec![EMPTY], count: 0, is_settled: false }
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.buckets[..])
    }

    /// Makes room for `more` new tags.
    pub(super) fn reserve(&mut self, more: usize) {
        if 2 * (self.count + more) > 9 * self.buckets.len() {
            self.grow(self.count + more);
        }
    }

    fn grow(&mut self, tags: usize) {
        let mut larger = vec![EMPTY; tags.div_ceil(4).max(2 * self.buckets.len())];
        // Counting is quicker than probing a bucket that was just written to.
        let mut filled = vec![0_u8; larger.len()];
        for Bucket { tags, numbers } in &self.buckets {
            for (&tag, &number) in tags.iter().zip(numbers).take_while(|(tag, _)| **tag != 0) {
                let mut bucket = home(&larger, tag);
                while usize::from(filled[bucket]) == LANES {
                    bucket = (bucket + 1) % larger.len();
                }
                let lane = usize::from(filled[bucket]);
                filled[bucket] += 1;
                (larger[bucket].tags[lane], larger[bucket].numbers[lane]) = (tag, number);
            }
        }
        self.buckets = larger;
    }

    /// The number of each hash, and the rows at which new ones got the next numbers.
    pub(super) fn claim(&mut self, hashes: &[u64]) -> (Vec<u32>, Vec<u32>) {
        // A batch is seldom all new, so it may fill the buckets further than `reserve` would.
        let (size, most) = (self.buckets.len(), self.count + hashes.len());
        if self.count > 5 * size || most > 7 * size {
            self.grow(most);
        }
        let (buckets, first) = (&mut self.buckets[..], self.count as u32);
        let (mut numbers, mut new_rows) = (vec![0; hashes.len()], vec![0; hashes.len()]);
        // Writing back what is there already costs less than a branch that goes either way.
        let (always_writes, mut new) = (!self.is_settled, 0);
        for (row, (&hash, number)) in hashes.iter().zip(&mut numbers).enumerate() {
            prefetch(buckets, hashes, row);
            let (bucket, lane) = probe(buckets, tag(hash));
            let bucket = &mut buckets[bucket];
            *number = bucket.numbers[lane];
            let is_new = *number == ABSENT;
            if always_writes || is_new {
                *number = (*number).min(first + new as u32);
                (bucket.tags[lane], bucket.numbers[lane]) = (tag(hash), *number);
                new_rows[new] = row as u32;
                new += usize::from(is_new);
            }
        }
        new_rows.truncate(new);
        self.count += new;
        self.is_settled = 16 * new < hashes.len();
        (numbers, new_rows)
    }
}

/// Zero marks a free lane.
#[inline(always)]
fn tag(hash: u64) -> u32 {
    (hash as u32).max(1)
}

#[inline(always)]
fn home(buckets: &[Bucket], tag: u32) -> usize {
    ((u64::from(tag) * buckets.len() as u64) >> 32) as usize
}

#[inline(always)]
fn prefetch(buckets: &[Bucket], hashes: &[u64], row: usize) {
    if let Some(&ahead) = hashes.get(row + PREFETCH_DISTANCE) {
        simd::prefetch(buckets, home(buckets, ahead as u32));
    }
}

/// The bucket and the lane that hold `tag`, or the free ones where it belongs.
#[inline(always)]
fn probe(buckets: &[Bucket], tag: u32) -> (usize, usize) {
    let mut bucket = home(buckets, tag);
    loop {
        let lanes = open_lanes(&buckets[bucket].tags, tag);
        if lanes != 0 {
            return (bucket, lanes.trailing_zeros() as usize % LANES);
        }
        bucket = if bucket + 1 == buckets.len() { 0 } else { bucket + 1 };
    }
}

/// A bit for each lane that holds `tag` or is free.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn open_lanes(tags: &[u32; LANES], tag: u32) -> u8 {
    use std::arch::x86_64::*;

    // SAFETY: every x86-64 processor has SSE2, and both types are 32 plain bytes.
    unsafe {
        let [low, high] = std::mem::transmute::<[u32; LANES], [__m128i; 2]>(*tags);
        let (wanted, free) = (_mm_set1_epi32(tag as i32), _mm_setzero_si128());
        let bits = |half| {
            let open = _mm_or_si128(_mm_cmpeq_epi32(half, wanted), _mm_cmpeq_epi32(half, free));
            _mm_movemask_ps(_mm_castsi128_ps(open))
        };
        (bits(low) | bits(high) << 4) as u8
    }
}

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn portable_open_lanes(tags: &[u32; LANES], tag: u32) -> u8 {
    (0..LANES).map(|lane| u8::from((tags[lane] == tag) | (tags[lane] == 0)) << lane).sum()
}

#[cfg(not(target_arch = "x86_64"))]
use portable_open_lanes as open_lanes;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_are_found_as_by_portable_code() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..1000 {
            let (tags, tag) = (std::array::from_fn(|_| random.u32(..5)), random.u32(1..5));
            assert_eq!(open_lanes(&tags, tag), portable_open_lanes(&tags, tag));
        }
    }

    #[test]
    fn tags_are_numbered_as_they_first_come_even_in_crowded_buckets() {
        let mut random = fastrand::Rng::with_seed(4);
        for lowest in [1, u32::MAX - 300, u32::MAX / 2] {
            let (mut slots, mut known) = (Slots::new(), foldhash::HashMap::default());
            for _ in 0..30 {
                let hashes = Vec::from_iter((0..100).map(|_| random.u32(lowest..).into()));
                let expected = Vec::from_iter(hashes.iter().map(|&hash| {
                    let next = known.len() as u32;
                    *known.entry(hash).or_insert(next)
                }));
                assert_eq!(slots.claim(&hashes).0, expected);
                assert_eq!(slots.claim(&hashes), (expected, Vec::new()));
            }
            assert_eq!(slots.len(), known.len());
        }
    }
}
