//! Counting rows.

use firesteel_types::{DataType, Result};
use firesteel_vector::{Flat, NullBuffer, Vector, simd};

use super::{Accumulator, BoundAggregate, FEW_GROUPS, Groups};
use crate::{CallSite, Function, Signature};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["count"],
        python: &["count(col: ColumnOrName)"],
        doc: "The number of rows in which no argument is null.",
        example: ("count(1)", "1"),
        ..Function::aggregate(|site| Ok(bind(site.data_types(), false)))
    },
    Function {
        names: &["count_if"],
        python: &["count_if(col: ColumnOrName)"],
        doc: "The number of rows in which the argument is true.",
        example: ("count_if(2 < 1)", "0"),
        ..Function::aggregate(bind_count_if)
    },
];

fn bind_count_if(site: &CallSite) -> Result<BoundAggregate> {
    Ok(bind(site.signature(&[DataType::Boolean], DataType::Long)?.parameters, true))
}

pub(super) fn bind(parameters: Vec<DataType>, only_true: bool) -> BoundAggregate {
    let signature = Signature { parameters, returns: DataType::Long, nullable: false };
    BoundAggregate::new(signature, move || Count { counts: Vec::new(), only_true })
}

#[derive(Default)]
pub(super) struct Count {
    pub counts: Vec<i64>,
    only_true: bool,
}

impl Accumulator for Count {
    fn resize(&mut self, groups: usize) {
        self.counts.resize(groups, 0);
    }

    fn update(&mut self, groups: Groups, arguments: &[Vector], _position: u64) -> Result<()> {
        let counted = match arguments {
            [condition] if self.only_true => Some(condition.true_rows()?.into()),
            _ => arguments.iter().fold(None, |valid, argument| {
                NullBuffer::union(valid.as_ref(), argument.validity().as_ref())
            }),
        };
        let counts = &mut self.counts[..];
        match groups {
            Groups::Single(rows) => {
                counts[0] += (rows - counted.map_or(0, |valid| valid.null_count())) as i64
            }
            Groups::Each(groups) if counted.is_none() && counts.len() <= FEW_GROUPS => {
                simd::dispatch(
                    #[inline(always)]
                    || {
                        for (count, own) in counts.iter_mut().zip(0..) {
                            let rows = groups.iter().map(|&group| u32::from(group == own));
                            *count += i64::from(rows.sum::<u32>());
                        }
                    },
                );
            }
            _ => groups.visit(counted.as_ref(), |group, _| counts[group] += 1),
        }
        Ok(())
    }

    fn merge(&mut self, groups: &[u32], state: &[Flat]) -> Result<()> {
        for (&group, count) in groups.iter().zip(state[0].numbers::<i64>()?) {
            self.counts[group as usize] += count;
        }
        Ok(())
    }

    fn export(&mut self) -> Result<Vec<Flat>> {
        Ok(vec![self.finish()?])
    }

    fn finish(&mut self) -> Result<Flat> {
        Ok(Flat::new(std::mem::take(&mut self.counts), None))
    }

    fn ignores_order(&self) -> bool {
        true
    }

    fn bytes(&self) -> usize {
        self.counts.capacity() * 8
    }
}
