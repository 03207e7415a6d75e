//! Making vectors out of positions among another vector's values.

use std::cmp::Ordering;
use std::sync::Arc;

use firesteel_types::{DataType, Error, Result};
use firesteel_vector::{Builder, Cells, Flat, NullBuffer, OffsetBuffer, Values, Vector, simd};

use crate::adapters::{Call, Input, Outcome};

/// The values of several arguments of one type, end to end.
pub(crate) struct Pool<'a> {
    pub values: Flat,
    sources: Vec<(usize, &'a Vector)>,
}

impl<'a> Pool<'a> {
    pub fn of(arguments: impl Iterator<Item = &'a Vector>, data_type: &DataType) -> Result<Self> {
        let (mut builder, mut sources) = (Builder::new(data_type), Vec::new());
        for argument in arguments {
            sources.push((builder.len(), argument));
            builder.append_flat(argument.entries())?;
        }
        Ok(Self { values: builder.finish(), sources })
    }

    /// Where each argument's value for `row` is.
    pub fn positions(&self, row: usize) -> impl Iterator<Item = usize> {
        self.sources.iter().map(move |(start, argument)| start + argument.entry_of(row))
    }
}

/// The values at `positions`, and a null for each that is `None`.
pub(crate) fn take_or_null(
    values: &Flat,
    positions: impl Iterator<Item = Option<usize>>,
    data_type: &DataType,
) -> Flat {
    let rows = Vec::from_iter(positions.map(|position| position.map_or(u32::MAX, |at| at as u32)));
    if values.is_empty() {
        return Flat::clone(&Vector::nulls(data_type, rows.len()).flatten());
    }
    let valid = NullBuffer::new(simd::mask(&rows, |row| row != u32::MAX));
    let rows = simd::map(&rows, |row| if row == u32::MAX { 0 } else { row });
    values.take(&rows).with_more_nulls(Some(&valid))
}

/// The one of `values` that `choose` picks for each row.
pub(super) fn pick<'a, A: Input<'a>>(
    call: Call<'a>,
    values: &Flat,
    data_type: &DataType,
    mut choose: impl FnMut(A) -> Result<Option<usize>>,
) -> Result<Flat> {
    let mut positions = Vec::with_capacity(call.rows);
    call.for_each(|input| {
        positions.push(input.map_or(Ok(None), &mut choose)?);
        Ok(true)
    })?;
    Ok(take_or_null(values, positions.into_iter(), data_type))
}

/// A list for each row, of whatever `fill` appends. `finish` turns all that into their items.
pub(crate) fn lists<'a, A: Input<'a>, T, R: Outcome>(
    call: Call<'a>,
    mut fill: impl FnMut(A, &mut Vec<T>) -> R,
    finish: impl FnOnce(Vec<T>) -> Flat,
) -> Result<Flat> {
    let (mut offsets, mut items) = (vec![0], Vec::new());
    let nulls = call.for_each(|input| {
        let valid = input.map_or(Ok(false), |input| fill(input, &mut items).validity())?;
        crate::check_size(size_of_val(&items[..]))?;
        offsets.push(i32::try_from(items.len()).map_err(|_| {
            Error::not_implemented("Making over 2,147,483,647 array elements in one batch")
        })?);
        Ok(valid)
    })?;
    let (offsets, items) = (OffsetBuffer::new(offsets.into()), Arc::new(finish(items)));
    Ok(Flat::new(Values::List { offsets, items }, nulls))
}

/// A list for each row, of the `values` whose positions `fill` appends.
pub(super) fn lists_of<'a, A: Input<'a>, R: Outcome>(
    call: Call<'a>,
    values: &Flat,
    fill: impl FnMut(A, &mut Vec<usize>) -> R,
) -> Result<Flat> {
    lists(call, fill, |positions| take(values, &positions))
}

pub(super) fn take(values: &Flat, positions: &[usize]) -> Flat {
    values.take(&Vec::from_iter(positions.iter().map(|&position| position as u32)))
}

/// The same lists, over other items.
pub(super) fn with_items(lists: &Flat, items: Flat) -> Result<Flat> {
    let Values::List { offsets, .. } = lists.values() else {
        return Err(Error::internal("A vector does not hold the lists that its type calls for."));
    };
    let values = Values::List { offsets: offsets.clone(), items: Arc::new(items) };
    Ok(Flat::new(values, lists.nulls().cloned()))
}

/// One field of a vector of structs, which is null where they are.
pub(super) fn field(structs: &Flat, ordinal: usize) -> Result<Flat> {
    match structs.values() {
        Values::Struct { fields, .. } if ordinal < fields.len() => {
            Ok(fields[ordinal].clone().with_more_nulls(structs.nulls()))
        }
        _ => Err(Error::internal("A vector does not hold the structs that its type calls for.")),
    }
}

/// The first of `positions` with the least or the greatest value that is not null.
pub(crate) fn extreme(
    cells: &Cells,
    positions: impl Iterator<Item = usize>,
    wanted: Ordering,
) -> Option<usize> {
    let better = |best, next| if cells.compare(next, cells, best) == wanted { next } else { best };
    positions.filter(|&position| cells.is_valid(position)).reduce(better)
}

/// `positions` without those whose value occurs at an earlier one.
pub(super) fn distinct(cells: &Cells, positions: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut ranked = Vec::from_iter(positions.enumerate());
    ranked.sort_by(|left, right| cells.compare(left.1, cells, right.1));
    ranked.dedup_by(|next, first| cells.compare(first.1, cells, next.1).is_eq());
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, position)| position).collect()
}
