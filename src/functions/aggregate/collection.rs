//! Aggregates that keep values: `collect_*`, the best of `min_by`, and the state of percentiles.

use std::cmp::Ordering;
use std::sync::Arc;

use firesteel_types::{DataType, Error, Field, Result};
use firesteel_vector::{Builder, Flat, OffsetBuffer, Values, Vector};

use super::prepared::zipped;
use super::recent::Recent;
use super::{Accumulator, BoundAggregate, Groups, repeats};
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
        ..Function::aggregate(|site| bind(site, Arrangement::RowOrder, false))
    },
    Function {
        names: &["collect_set"],
        python: &["collect_set(col: ColumnOrName)"],
        doc: "The distinct values that are not null, as an array.",
        example: ("collect_set('a')", "[a]"),
        ..Function::aggregate(|site| bind(site, Arrangement::Distinct, false))
    },
    Function {
        names: &["collect_union"],
        python: &["collect_union(col: ColumnOrName)"],
        doc: "The distinct elements of the arrays that are not null, as an array.",
        example: ("collect_union(array(1, 1, NULL))", "[1]"),
        ..Function::aggregate(|site| bind_union(site, false))
    },
    Function {
        names: &["collect_list with nulls"],
        doc: "`collect_list` under `RESPECT NULLS`.",
        example: ("collect_list(NULL) RESPECT NULLS", "[null]"),
        notation: RESPECTING_NULLS,
        ..Function::aggregate(|site| bind(site, Arrangement::RowOrder, true))
    },
    Function {
        names: &["collect_set with nulls"],
        doc: "`collect_set` under `RESPECT NULLS`.",
        example: ("collect_set(NULL) RESPECT NULLS", "[null]"),
        notation: RESPECTING_NULLS,
        ..Function::aggregate(|site| bind(site, Arrangement::Distinct, true))
    },
    Function {
        names: &["collect_union with nulls"],
        doc: "`collect_union` under `RESPECT NULLS`.",
        example: ("collect_union(array(1, NULL)) RESPECT NULLS", "[null, 1]"),
        notation: RESPECTING_NULLS,
        ..Function::aggregate(|site| bind_union(site, true))
    },
];

const RESPECTING_NULLS: Notation = Notation::Custom(|name, arguments| {
    Notation::call(name.trim_end_matches(" with nulls"), arguments, &[]) + " RESPECT NULLS"
});

/// How each group's values are laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrangement {
    RowOrder,
    /// In no order, which is left to the summary.
    Any,
    /// Sorted, without repeats.
    Distinct,
    /// Only this many structs, whose first fields come first in this order.
    Best(usize, Ordering),
}

/// Makes the results from the offsets of each group's values, and those values.
pub(super) type Summary = Arc<dyn Fn(OffsetBuffer<i32>, Flat) -> Result<Flat> + Send + Sync>;

struct Collection {
    data_type: DataType,
    arrangement: Arrangement,
    keeps_nulls: bool,
    summary: Summary,
    values: Builder,
    /// For each value, its group. Empty while there is only one.
    owners: Vec<u32>,
    /// For each value, its row's position, if the arrangement needs that.
    positions: Vec<i64>,
    groups: usize,
    /// How many values were left when some were last dropped.
    distinct: usize,
    recent: Recent,
}

fn bind(site: &CallSite, arrangement: Arrangement, keeps_nulls: bool) -> Result<BoundAggregate> {
    site.arity(1..=1)?;
    bind_values(site, site.data_type(0), arrangement, keeps_nulls)
}

fn bind_union(site: &CallSite, keeps_nulls: bool) -> Result<BoundAggregate> {
    site.arity(1..=1)?;
    let arrays @ DataType::Array { element, .. } = site.data_type(0) else {
        return Err(site.unexpected_type(0, "ARRAY"));
    };
    Ok(bind_values(site, element, Arrangement::Distinct, keeps_nulls)?.unnested(arrays.clone()))
}

fn bind_values(
    site: &CallSite,
    values: &DataType,
    arrangement: Arrangement,
    keeps_nulls: bool,
) -> Result<BoundAggregate> {
    if arrangement == Arrangement::Distinct && values != &DataType::CalendarInterval {
        site.orderable(values)?;
    }
    let returns = DataType::array(values.clone(), keeps_nulls);
    let signature = Signature { parameters: vec![values.clone()], returns, nullable: false };
    let summary = Arc::new(|offsets, items| Ok(list(offsets, items)));
    Ok(collection(signature, arrangement, keeps_nulls, summary))
}

/// `min_by` or `max_by` with a count.
pub(super) fn bind_best(site: &CallSite, winning: Ordering) -> Result<BoundAggregate> {
    let count = site.constant_as(2, "k", &DataType::Integer)?.as_integer().unwrap_or(0);
    if !(1..=100_000).contains(&count) {
        return Err(crate::constants::out_of_range("`k`", "[1, 100000]", count));
    }
    let [rank, value] = [1, 0].map(|index| site.data_type(index).clone());
    let pair = [&rank, &value].map(|part| Field::new("", part.clone(), true));
    let returns = DataType::array(value.clone(), true);
    let signature =
        Signature { parameters: vec![DataType::Struct(pair.into())], returns, nullable: true };
    let summary = |offsets: OffsetBuffer<i32>, pairs: Flat| {
        let filled = offsets.lengths().map(|length| length > 0).collect();
        Ok(list(offsets, field(&pairs, 1).clone()).with_more_nulls(Some(&filled)))
    };
    let best = collect(signature, Arrangement::Best(count as usize, winning), Arc::new(summary));
    Ok(best.prepared(vec![value, rank, DataType::Integer], |arguments| {
        let pair = [1, 0].map(|index| Flat::clone(&arguments[index].flatten()));
        Ok(zipped(pair.into(), arguments[1].validity()))
    }))
}

/// One field of a column of structs. Any other column is its own field.
fn field(column: &Flat, index: usize) -> &Flat {
    if let Values::Struct { fields, .. } = column.values() { &fields[index] } else { column }
}

pub(crate) fn list(offsets: OffsetBuffer<i32>, items: Flat) -> Flat {
    Flat::new(Values::List { offsets, items: Arc::new(items) }, None)
}

/// Collects the first argument where it is not null.
pub(super) fn collect(
    signature: Signature,
    arrangement: Arrangement,
    summary: Summary,
) -> BoundAggregate {
    collection(signature, arrangement, false, summary)
}

fn collection(
    signature: Signature,
    arrangement: Arrangement,
    keeps_nulls: bool,
    summary: Summary,
) -> BoundAggregate {
    let data_type = signature.parameters[0].clone();
    BoundAggregate::new(signature, move || Collection {
        values: Builder::new(&data_type),
        data_type: data_type.clone(),
        arrangement,
        keeps_nulls,
        summary: summary.clone(),
        owners: Vec::new(),
        positions: Vec::new(),
        groups: 0,
        distinct: 0,
        recent: Recent::default(),
    })
}

/// Each value at its place. No two have the same.
fn scatter<T: Copy + Default>(values: &[T], places: &[u32]) -> Vec<T> {
    let mut output = vec![T::default(); values.len()];
    values.iter().zip(places).for_each(|(&value, &place)| output[place as usize] = value);
    output
}

impl Collection {
    /// Takes everything out, group by group in the order in which it came: each group's offsets,
    /// the values and their positions.
    fn group(&mut self) -> Result<(OffsetBuffer<i32>, Flat, Vec<i64>)> {
        let values = std::mem::replace(&mut self.values, Builder::new(&self.data_type)).finish();
        let (mut places, positions) =
            (std::mem::take(&mut self.owners), std::mem::take(&mut self.positions));
        self.recent = Recent::default();
        if values.len() > i32::MAX as usize {
            return Err(Error::not_implemented("Collecting over 2,147,483,647 values at once"));
        }
        let mut next = vec![0; std::mem::take(&mut self.groups) + 1];
        match next.len() {
            2 => next[1] = values.len() as i32,
            _ => places.iter().for_each(|&owner| next[owner as usize + 1] += 1),
        }
        (1..next.len()).for_each(|group| next[group] += next[group - 1]);
        let offsets = OffsetBuffer::new(next.clone().into());
        if next.len() == 2 || places.is_sorted() {
            return Ok((offsets, values, positions));
        }
        for place in &mut places {
            let next = &mut next[*place as usize];
            (*place, *next) = (*next as u32, *next + 1);
        }
        let values = match (values.values(), values.nulls()) {
            (Values::I32(numbers), None) => Flat::new(scatter(numbers, &places), None),
            (Values::I64(numbers), None) => Flat::new(scatter(numbers, &places), None),
            (Values::F64(numbers), None) => Flat::new(scatter(numbers, &places), None),
            _ => values.take(&scatter(&Vec::from_iter(0..places.len() as u32), &places)),
        };
        Ok((offsets, values, scatter(&positions, &places)))
    }

    /// As [`Self::group`], with each group's values arranged, but distinct ones not yet sorted.
    fn arrange(&mut self) -> Result<(OffsetBuffer<i32>, Flat, Vec<i64>)> {
        let (spans, values, positions) = self.group()?;
        if self.arrangement == Arrangement::Distinct {
            let (offsets, values) = repeats::without_repeats(&spans, &values);
            return Ok((offsets, values, positions));
        }
        let each_span = || spans.windows(2).map(|span| span[0] as usize..span[1] as usize);
        let is_arranged = match self.arrangement {
            Arrangement::RowOrder => each_span().all(|span| positions[span].is_sorted()),
            other => other == Arrangement::Any,
        };
        if is_arranged {
            return Ok((spans, values, positions));
        }
        let mut grouped = Vec::from_iter(0..values.len() as u32);
        let cells = match self.arrangement {
            Arrangement::Best(..) => field(&values, 0).cells(),
            _ => values.cells(),
        };
        let compare =
            |left: &u32, right: &u32| cells.compare(*left as usize, &cells, *right as usize);
        let (mut rows, mut offsets) = (Vec::with_capacity(grouped.len()), vec![0]);
        for span in each_span() {
            let mut group = &mut grouped[span];
            match self.arrangement {
                Arrangement::RowOrder => group.sort_by_key(|&row| positions[row as usize]),
                Arrangement::Any | Arrangement::Distinct => {}
                Arrangement::Best(count, winning) => {
                    let order = |left: &u32, right: &u32| {
                        let [a, b] = if winning.is_lt() { [left, right] } else { [right, left] };
                        compare(a, b).then(left.cmp(right))
                    };
                    if group.len() > count {
                        group = group.select_nth_unstable_by(count, order).0;
                    }
                    group.sort_unstable_by(order);
                }
            }
            rows.extend_from_slice(group);
            offsets.push(rows.len() as i32);
        }
        let positions =
            rows.iter().filter_map(|&row| positions.get(row as usize).copied()).collect();
        Ok((OffsetBuffer::new(offsets.into()), values.take(&rows), positions))
    }
}

impl Accumulator for Collection {
    fn resize(&mut self, groups: usize) {
        if groups > 1 {
            self.owners.resize(self.values.len(), 0);
        }
        self.groups = groups;
    }

    fn update(&mut self, groups: Groups, arguments: &[Vector], position: u64) -> Result<()> {
        let (mut rows, valid) = (Vec::new(), arguments[0].validity().filter(|_| !self.keeps_nulls));
        let distinct = (self.arrangement == Arrangement::Distinct).then(|| arguments[0].flatten());
        let mut recent = std::mem::take(&mut self.recent);
        let mut repeats = distinct.as_ref().map(|values| recent.repeats(values));
        let keeps_all = valid.is_none() && repeats.is_none();
        let has_owners = self.groups > 1;
        match groups {
            Groups::Each(groups) if keeps_all && has_owners => self.owners.extend(groups),
            _ if keeps_all && !has_owners => {}
            _ => groups.visit(valid.as_ref(), |group, row| {
                if !repeats.as_mut().is_some_and(|repeats| repeats(group, row)) {
                    self.owners.extend(has_owners.then_some(group as u32));
                    rows.push(row as u32);
                }
            }),
        }
        if keeps_all && rows.is_empty() && self.arrangement == Arrangement::RowOrder {
            rows.extend(0..arguments[0].len() as u32);
        }
        drop(repeats);
        if self.arrangement == Arrangement::RowOrder {
            self.positions.extend(rows.iter().map(|&row| position as i64 + i64::from(row)));
        }
        let kept = if keeps_all { &arguments[0] } else { &arguments[0].select(&rows.into()) };
        self.values.append(kept)?;
        if matches!(self.arrangement, Arrangement::Distinct | Arrangement::Best(..))
            && self.values.len() > 4 * (self.distinct + self.groups)
        {
            let (groups, state) = (self.groups, self.export()?);
            self.resize(groups);
            self.merge(&Vec::from_iter(0..groups as u32), &state)?;
            self.distinct = self.values.len();
        }
        self.recent = recent;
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
            for (&group, length) in groups.iter().zip(offsets.lengths()).filter(|_| self.groups > 1)
            {
                self.owners.resize(self.owners.len() + length, group);
            }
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
        let (offsets, mut values, _) = self.arrange()?;
        if self.arrangement == Arrangement::Distinct {
            values = repeats::sorted(&offsets, &values);
        }
        (self.summary)(offsets, values)
    }

    fn ignores_order(&self) -> bool {
        matches!(self.arrangement, Arrangement::Any | Arrangement::Distinct)
    }

    fn keeps_values(&self) -> bool {
        matches!(self.arrangement, Arrangement::Any | Arrangement::RowOrder)
    }

    fn bytes(&self) -> usize {
        self.values.bytes()
            + self.recent.bytes()
            + self.owners.capacity() * 4
            + self.positions.capacity() * 8
    }
}
