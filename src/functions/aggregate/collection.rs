//! Aggregates that keep every value: `collect_list` and `collect_set`, and the state of percentiles.

use std::sync::Arc;

use firesteel_types::{DataType, Error, Result};
use firesteel_vector::{Builder, Flat, OffsetBuffer, Values, Vector};

use super::{Accumulator, BoundAggregate, Groups};
use crate::{CallSite, Function, Notation, Signature};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["collect_list", "array_agg"],
        python: &["collect_list(col: ColumnOrName)", "array_agg(col: ColumnOrName)"],
        doc: "The values that are not null, as an array in the order of their rows.",
        example: ("collect_list(1)", "[1]"),
        notation: Notation::Custom(|_, arguments| {
            format!("collect_list({})", arguments.join(", "))
        }),
        ..Function::aggregate(|site| bind(site, Arrangement::RowOrder))
    },
    Function {
        names: &["collect_set"],
        python: &["collect_set(col: ColumnOrName)"],
        doc: "The distinct values that are not null, as an array.",
        example: ("collect_set('a')", "[a]"),
        ..Function::aggregate(|site| bind(site, Arrangement::Distinct))
    },
];

/// How each group's values are laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrangement {
    RowOrder,
    /// In no order, which is left to the summary.
    Any,
    /// Sorted, without repeats.
    Distinct,
}

/// Makes the results from the offsets of each group's values, and those values.
pub(super) type Summary = Arc<dyn Fn(OffsetBuffer<i32>, Flat) -> Result<Flat> + Send + Sync>;

struct Collection {
    data_type: DataType,
    arrangement: Arrangement,
    summary: Summary,
    values: Builder,
    /// For each value, its group.
    owners: Vec<u32>,
    /// For each value, its row's position, if the arrangement needs that.
    positions: Vec<i64>,
    groups: usize,
    /// How many values were left when repeats were last dropped.
    distinct: usize,
}

fn bind(site: &CallSite, arrangement: Arrangement) -> Result<BoundAggregate> {
    site.arity(1..=1)?;
    if arrangement == Arrangement::Distinct && site.data_type(0) != &DataType::CalendarInterval {
        site.orderable(site.data_type(0))?;
    }
    let returns = DataType::array(site.data_type(0).clone(), false);
    let signature = Signature { parameters: site.data_types(), returns, nullable: false };
    Ok(collect(signature, arrangement, Arc::new(|offsets, items| Ok(list(offsets, items)))))
}

pub(super) fn list(offsets: OffsetBuffer<i32>, items: Flat) -> Flat {
    Flat::new(Values::List { offsets, items: Arc::new(items) }, None)
}

/// Collects the first argument.
pub(super) fn collect(
    signature: Signature,
    arrangement: Arrangement,
    summary: Summary,
) -> BoundAggregate {
    let data_type = signature.parameters[0].clone();
    BoundAggregate::new(signature, move || Collection {
        values: Builder::new(&data_type),
        data_type: data_type.clone(),
        arrangement,
        summary: summary.clone(),
        owners: Vec::new(),
        positions: Vec::new(),
        groups: 0,
        distinct: 0,
    })
}

impl Collection {
    /// Takes everything out: each group's offsets, the values and their positions.
    fn arrange(&mut self) -> Result<(OffsetBuffer<i32>, Flat, Vec<i64>)> {
        let values = std::mem::replace(&mut self.values, Builder::new(&self.data_type)).finish();
        let (owners, positions) =
            (std::mem::take(&mut self.owners), std::mem::take(&mut self.positions));
        if owners.len() > i32::MAX as usize {
            return Err(Error::not_implemented("Collecting over 2,147,483,647 values at once"));
        }
        let mut ends = vec![0; std::mem::take(&mut self.groups) + 1];
        owners.iter().for_each(|&owner| ends[owner as usize + 1] += 1);
        (1..ends.len()).for_each(|group| ends[group] += ends[group - 1]);
        let mut grouped = vec![0_u32; owners.len()];
        for (&owner, row) in owners.iter().zip(0..) {
            grouped[ends[owner as usize]] = row;
            ends[owner as usize] += 1;
        }
        ends.pop();

        let cells = values.cells();
        let compare =
            |left: &u32, right: &u32| cells.compare(*left as usize, &cells, *right as usize);
        let (mut rows, mut offsets, mut start) = (Vec::with_capacity(grouped.len()), vec![0], 0);
        for end in ends {
            let group = &mut grouped[std::mem::replace(&mut start, end)..end];
            match self.arrangement {
                Arrangement::RowOrder => group.sort_by_key(|&row| positions[row as usize]),
                Arrangement::Distinct => group.sort_unstable_by(compare),
                Arrangement::Any => {}
            }
            match self.arrangement {
                Arrangement::Distinct => {
                    rows.extend(group.chunk_by(|a, b| compare(a, b).is_eq()).map(|run| run[0]))
                }
                _ => rows.extend_from_slice(group),
            }
            offsets.push(rows.len() as i32);
        }
        let positions =
            rows.iter().filter_map(|&row| positions.get(row as usize).copied()).collect();
        Ok((OffsetBuffer::new(offsets.into()), values.take(&rows), positions))
    }
}

impl Accumulator for Collection {
    fn resize(&mut self, groups: usize) {
        self.groups = groups;
    }

    fn update(&mut self, groups: Groups, arguments: &[Vector], position: u64) -> Result<()> {
        let mut rows = Vec::new();
        groups.visit(arguments[0].validity().as_ref(), |group, row| {
            self.owners.push(group as u32);
            rows.push(row as u32);
        });
        if self.arrangement == Arrangement::RowOrder {
            self.positions.extend(rows.iter().map(|&row| position as i64 + i64::from(row)));
        }
        self.values.append(&arguments[0].select(&rows.into()))?;
        if self.arrangement == Arrangement::Distinct
            && self.owners.len() > 4 * (self.distinct + self.groups)
        {
            let (groups, state) = (self.groups, self.export()?);
            self.resize(groups);
            self.merge(&Vec::from_iter(0..groups as u32), &state)?;
            self.distinct = self.owners.len();
        }
        Ok(())
    }

    fn merge(&mut self, groups: &[u32], state: &[Flat]) -> Result<()> {
        for (column, lists) in state.iter().enumerate() {
            let Values::List { offsets, items } = lists.values() else {
                return Err(Error::internal("A collection's state holds no lists."));
            };
            let items =
                items.slice(offsets.first() as usize, (offsets.last() - offsets.first()) as usize);
            if column > 0 {
                self.positions.extend_from_slice(items.numbers()?);
                continue;
            }
            self.values.append_flat(&items)?;
            let spans = groups.iter().zip(offsets.lengths());
            self.owners
                .extend(spans.flat_map(|(&group, length)| std::iter::repeat_n(group, length)));
        }
        Ok(())
    }

    fn export(&mut self) -> Result<Vec<Flat>> {
        let (offsets, values, positions) = self.arrange()?;
        let mut state = vec![list(offsets.clone(), values)];
        if self.arrangement == Arrangement::RowOrder {
            state.push(list(offsets, Flat::new(positions, None)));
        }
        Ok(state)
    }

    fn finish(&mut self) -> Result<Flat> {
        let (offsets, values, _) = self.arrange()?;
        (self.summary)(offsets, values)
    }

    fn bytes(&self) -> usize {
        self.values.bytes() + self.owners.capacity() * 4 + self.positions.capacity() * 8
    }
}
