//! Running totals for each group: exact for integers and decimals, and plain for doubles.

use firesteel_types::{Error, Result};
use firesteel_vector::{BooleanBuffer, Flat, NullBuffer, Values, simd};

use super::{FEW_GROUPS, Groups};

/// Stands for a total that left 128 bits. No decimal is this large.
const OVERFLOWED: i128 = i128::MAX;

/// A total is null until its group has had a value.
pub(super) trait Totals: Default + Send + 'static {
    fn resize(&mut self, groups: usize);

    /// `values` may also be what [`Self::take`] gave.
    fn add(&mut self, groups: Groups, values: &Flat) -> Result<()>;

    fn take(&mut self) -> Flat;

    fn bytes(&self) -> usize;
}

/// Which groups have had a value.
#[derive(Default)]
pub(super) struct Seen {
    flags: Vec<bool>,
    /// All groups before this one have.
    settled: usize,
}

impl Seen {
    pub(super) fn resize(&mut self, groups: usize) {
        self.flags.resize(groups, false);
    }

    pub(super) fn mark(&mut self, groups: Groups, valid: Option<&NullBuffer>) {
        if self.settled < self.flags.len() {
            let flags = &mut self.flags[..];
            groups.visit(valid, |group, _| flags[group] = true);
            self.settled += flags[self.settled..].iter().take_while(|seen| **seen).count();
        }
    }

    pub(super) fn take(&mut self) -> Option<NullBuffer> {
        let Self { flags, settled } = std::mem::take(self);
        (settled < flags.len()).then(|| BooleanBuffer::from(flags).into())
    }
}

/// A total is `carries * 2^64 + lows`. Carries are rare, and take no memory until the first one.
#[derive(Default)]
pub(super) struct ExactTotals {
    lows: Vec<i64>,
    carries: Vec<i128>,
    seen: Seen,
}

#[cold]
fn carry(carries: &mut Vec<i128>, groups: usize, group: usize, amount: i128) {
    carries.resize(groups, 0);
    carries[group] = carries[group].saturating_add(amount);
}

impl ExactTotals {
    #[inline(always)]
    fn add_narrow(lows: &mut [i64], carries: &mut Vec<i128>, group: usize, value: i64) {
        let wrapped;
        (lows[group], wrapped) = lows[group].overflowing_add(value);
        if wrapped {
            carry(carries, lows.len(), group, value.signum().into());
        }
    }

    #[inline]
    fn add_wide(&mut self, group: usize, value: i128) {
        Self::add_narrow(&mut self.lows, &mut self.carries, group, value as i64);
        let high = if value == OVERFLOWED { 1 << 100 } else { (value >> 64) + (value >> 63 & 1) };
        if high != 0 {
            carry(&mut self.carries, self.lows.len(), group, high);
        }
    }
}

/// Adds the halves apart, so that the loop needs no carry and can be vectorised.
fn exact_sum(values: &[i64]) -> i128 {
    let (high, low) = simd::dispatch(
        #[inline(always)]
        || {
            let (mut high, mut low) = (0_i64, 0_u64);
            for &value in values {
                (high, low) = (high + (value >> 32), low + u64::from(value as u32));
            }
            (high, low)
        },
    );
    (i128::from(high) << 32) + i128::from(low)
}

/// The sum of each of the first groups, unless the values are so large that one might overflow.
fn few_sums(groups: &[u32], values: &[i64], count: usize) -> Option<[i64; FEW_GROUPS]> {
    simd::dispatch(
        #[inline(always)]
        || {
            let (mut sums, mut magnitudes) = ([0_i64; FEW_GROUPS], 0);
            for (sums, first) in sums.as_chunks_mut::<4>().0.iter_mut().zip([0, 4]) {
                if first as usize >= count {
                    break;
                }
                let [mut a, mut b, mut c, mut d] = [0_i64; 4];
                for (&group, &value) in groups.iter().zip(values) {
                    let add = |sum: i64, own| sum.wrapping_add(value & -i64::from(group == own));
                    (a, b) = (add(a, first), add(b, first + 1));
                    (c, d) = (add(c, first + 2), add(d, first + 3));
                    magnitudes |= value.unsigned_abs();
                }
                *sums = [a, b, c, d];
            }
            (magnitudes < i64::MAX as u64 / values.len().max(1) as u64).then_some(sums)
        },
    )
}

impl Totals for ExactTotals {
    fn resize(&mut self, groups: usize) {
        self.lows.resize(groups, 0);
        self.seen.resize(groups);
    }

    fn add(&mut self, groups: Groups, values: &Flat) -> Result<()> {
        self.seen.mark(groups, values.nulls());
        if let Values::I128(wide) = values.values() {
            groups.visit_values(wide, values.nulls(), |group, value| self.add_wide(group, value));
            return Ok(());
        }
        let narrow =
            values.integers().ok_or_else(|| Error::internal("A sum was given no integers."))?;
        if let (Groups::Single(_), None) = (groups, values.nulls()) {
            self.add_wide(0, exact_sum(&narrow));
        } else if let (Groups::Each(groups), None) = (groups, values.nulls())
            && self.lows.len() <= FEW_GROUPS
            && let Some(sums) = few_sums(groups, &narrow, self.lows.len())
        {
            (0..self.lows.len()).for_each(|group| self.add_wide(group, sums[group].into()));
        } else {
            let (lows, carries) = (&mut self.lows[..], &mut self.carries);
            groups.visit_values(&narrow, values.nulls(), |group, value| {
                Self::add_narrow(lows, carries, group, value);
            });
        }
        Ok(())
    }

    fn take(&mut self) -> Flat {
        let Self { lows, mut carries, mut seen } = std::mem::take(self);
        if carries.is_empty() {
            return Flat::new(lows, seen.take());
        }
        carries.resize(lows.len(), 0);
        let total = |(low, carry): (i64, i128)| carry.checked_mul(1 << 64)?.checked_add(low.into());
        let totals = lows.into_iter().zip(carries).map(|parts| total(parts).unwrap_or(OVERFLOWED));
        Flat::decimals(totals.collect(), seen.take())
    }

    fn bytes(&self) -> usize {
        self.lows.capacity() * 9 + self.carries.capacity() * 16
    }
}

#[derive(Default)]
pub(super) struct DoubleTotals {
    sums: Vec<f64>,
    seen: Seen,
}

impl Totals for DoubleTotals {
    fn resize(&mut self, groups: usize) {
        self.sums.resize(groups, 0.0);
        self.seen.resize(groups);
    }

    /// Adds in row order, since any other order would round differently than Spark does.
    fn add(&mut self, groups: Groups, values: &Flat) -> Result<()> {
        self.seen.mark(groups, values.nulls());
        let (sums, numbers) = (&mut self.sums[..], values.numbers::<f64>()?);
        match (groups, values.nulls()) {
            (Groups::Single(_), None) => {
                sums[0] = numbers.iter().fold(sums[0], |sum, next| sum + next)
            }
            _ => groups.visit_values(numbers, values.nulls(), |group, value| sums[group] += value),
        }
        Ok(())
    }

    fn take(&mut self) -> Flat {
        Flat::new(std::mem::take(&mut self.sums), self.seen.take())
    }

    fn bytes(&self) -> usize {
        self.sums.capacity() * 9
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_totals_survive_carries_and_merges() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..200 {
            let (mut merged, mut expected) = (ExactTotals::default(), [0_i128; 3]);
            merged.resize(3);
            for _ in 0..4 {
                let bits = [8, 63, 100][random.usize(..3)];
                let values: Vec<i128> =
                    (0..50).map(|_| random.i128(-(1 << bits)..1 << bits)).collect();
                let single = random.bool();
                let each: Vec<u32> =
                    (0..50).map(|_| if single { 0 } else { random.u32(..3) }).collect();
                each.iter()
                    .zip(&values)
                    .for_each(|(&group, value)| expected[group as usize] += value);
                let mut part = ExactTotals::default();
                part.resize(3);
                let groups = if single { Groups::Single(50) } else { Groups::Each(&each) };
                part.add(groups, &Flat::decimals(values, None)).unwrap();
                merged.add(Groups::Each(&[0, 1, 2]), &part.take()).unwrap();
            }
            assert_eq!(*merged.take().wide_decimals().unwrap(), expected);
        }
    }
}
