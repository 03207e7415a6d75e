//! The least and the greatest of numbers.

use std::cmp::Ordering;

use firesteel_types::Result;
use firesteel_vector::{Flat, Native, Vector, simd};

use super::totals::Seen;
use super::{Accumulator, Groups};

/// `start` loses to every value, or equals it.
pub(super) struct Extreme<T, const GREATEST: bool> {
    start: T,
    values: Vec<T>,
    seen: Seen,
}

impl<T: Native, const GREATEST: bool> Extreme<T, GREATEST> {
    pub(super) fn new(start: T) -> Self {
        Self { start, values: Vec::new(), seen: Seen::default() }
    }

    #[inline(always)]
    fn better(held: T, new: T) -> T {
        let winning = if GREATEST { Ordering::Greater } else { Ordering::Less };
        if new.order(held) == winning { new } else { held }
    }

    fn add(&mut self, groups: Groups, flat: &Flat) -> Result<()> {
        self.seen.mark(groups, flat.nulls());
        let (values, numbers) = (&mut self.values[..], flat.numbers::<T>()?);
        if let (Groups::Single(_), None) = (groups, flat.nulls()) {
            let held = values[0];
            values[0] = simd::dispatch(
                #[inline(always)]
                || numbers.iter().copied().fold(held, Self::better),
            );
        } else {
            groups.visit_values(numbers, flat.nulls(), |group, new| {
                values[group] = Self::better(values[group], new);
            });
        }
        Ok(())
    }
}

impl<T: Native, const GREATEST: bool> Accumulator for Extreme<T, GREATEST> {
    fn resize(&mut self, groups: usize) {
        self.values.resize(groups, self.start);
        self.seen.resize(groups);
    }

    fn update(&mut self, groups: Groups, arguments: &[Vector], _position: u64) -> Result<()> {
        self.add(groups, &arguments[0].flatten())
    }

    fn merge(&mut self, groups: &[u32], state: &[Flat]) -> Result<()> {
        self.add(Groups::Each(groups), &state[0])
    }

    fn export(&mut self) -> Result<Vec<Flat>> {
        Ok(vec![self.finish()?])
    }

    fn finish(&mut self) -> Result<Flat> {
        Ok(Flat::new(std::mem::take(&mut self.values), self.seen.take()))
    }

    fn bytes(&self) -> usize {
        self.values.capacity() * (size_of::<T>() + 1)
    }
}
