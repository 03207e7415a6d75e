//! Numbers folded by one operation, such as keeping the least or the greatest.

use std::cmp::Ordering;
use std::marker::PhantomData;

use firesteel_types::Result;
use firesteel_vector::{Flat, Native, Vector, simd};

use super::totals::Seen;
use super::{Accumulator, Groups};

/// An operation whose operands may be taken in any order.
pub(super) trait Combine<T>: Send {
    fn combine(held: T, new: T) -> T;
}

/// Combining `start` with a value gives that value.
pub(super) struct Fold<T, C> {
    start: T,
    values: Vec<T>,
    seen: Seen,
    operation: PhantomData<C>,
}

pub(super) struct Winner<const GREATEST: bool>;

pub(super) type Extreme<T, const GREATEST: bool> = Fold<T, Winner<GREATEST>>;

impl<T: Native, const GREATEST: bool> Combine<T> for Winner<GREATEST> {
    #[inline(always)]
    fn combine(held: T, new: T) -> T {
        let winning = if GREATEST { Ordering::Greater } else { Ordering::Less };
        if new.order(held) == winning { new } else { held }
    }
}

impl<T: Native, C: Combine<T>> Fold<T, C> {
    pub(super) fn new(start: T) -> Self {
        Self { start, values: Vec::new(), seen: Seen::default(), operation: PhantomData }
    }

    fn add(&mut self, groups: Groups, flat: &Flat) -> Result<()> {
        self.seen.mark(groups, flat.nulls());
        let (values, numbers) = (&mut self.values[..], flat.numbers::<T>()?);
        if let (Groups::Single(_), None) = (groups, flat.nulls()) {
            // The compiler will not reorder a fold of floats, so the lanes are spelled out.
            let ((chunks, rest), mut lanes) = (numbers.as_chunks::<32>(), [self.start; 32]);
            simd::dispatch(
                #[inline(always)]
                || {
                    for chunk in chunks {
                        lanes = std::array::from_fn(|at| C::combine(lanes[at], chunk[at]));
                    }
                },
            );
            values[0] = lanes.iter().chain(rest).copied().fold(values[0], C::combine);
        } else {
            groups.visit_values(numbers, flat.nulls(), |group, new| {
                values[group] = C::combine(values[group], new);
            });
        }
        Ok(())
    }
}

impl<T: Native, C: Combine<T>> Accumulator for Fold<T, C> {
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

    fn ignores_order(&self) -> bool {
        true
    }

    fn bytes(&self) -> usize {
        self.values.capacity() * (size_of::<T>() + 1)
    }
}
