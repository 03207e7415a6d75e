//! Putting a column of a build side in one piece, on all threads.
//!
//! Each part is freed as soon as it is copied. The bytes of long strings stay where they are, and
//! strings that came in small dictionaries stay a dictionary.

use std::mem::discriminant;
use std::sync::Arc;

use arrow_buffer::NullBufferBuilder;
use firesteel_types::{DataType, Result};
use firesteel_vector::{Builder, Flat, Native, Strings, Values, Vector, View, match_numbers};
use foldhash::{HashMap, HashMapExt};

use crate::team::{Team, slices};

/// The rows of `parts`, as a dictionary if that is allowed and much smaller.
pub(crate) fn concatenate(
    team: Team,
    parts: Vec<Vector>,
    data_type: &DataType,
    may_be_dictionary: bool,
) -> Result<Vector> {
    if !may_be_dictionary || *data_type != DataType::String {
        return flat(team, parts, data_type).map(Vector::Flat);
    }
    let (mut starts, mut dictionaries, mut count) = (HashMap::new(), Vec::new(), 0);
    for entries in parts.iter().map(Vector::entries) {
        starts.entry(Arc::as_ptr(entries).addr()).or_insert_with(|| {
            dictionaries.push(Vector::Flat(entries.clone()));
            count += entries.len();
            count - entries.len()
        });
    }
    if 2 * count > parts.iter().map(Vector::len).sum() {
        drop(dictionaries);
        return flat(team, parts, data_type).map(Vector::Flat);
    }
    let indices = copy(team, parts, |part, target| {
        let start = starts[&Arc::as_ptr(part.entries()).addr()];
        (0..).zip(target).for_each(|(row, index)| *index = (start + part.entry_of(row)) as u32);
    })?;
    Ok(Vector::Dictionary {
        indices: indices.into(),
        entries: flat(team, dictionaries, data_type)?,
    })
}

fn flat(team: Team, parts: Vec<Vector>, data_type: &DataType) -> Result<Arc<Flat>> {
    let storage = |part: &Vector| discriminant(part.entries().values());
    let first = match &parts[..] {
        [only] => return Ok(only.flatten()),
        [first, rest @ ..] if rest.iter().all(|part| storage(part) == storage(first)) => first,
        _ => return Builder::concatenate(data_type, &parts).map(Arc::new),
    };
    let mut nulls = NullBufferBuilder::new(0);
    for part in &parts {
        match part.validity() {
            Some(validity) => nulls.append_buffer(&validity),
            None => nulls.append_n_non_nulls(part.len()),
        }
    }
    let first = first.entries().clone();
    let values = match_numbers!(Values, first.values(), model => numbers(team, parts, model)?,
        Values::Strings(_) => strings(team, parts)?.into(),
        _ => return Builder::concatenate(data_type, &parts).map(Arc::new),
    );
    Ok(Arc::new(Flat::new(values, nulls.build())))
}

fn numbers<T: Native>(team: Team, parts: Vec<Vector>, _model: &[T]) -> Result<Values> {
    let fill = |part: Vector, target: &mut [T]| {
        T::slice_of(part.flatten().values())
            .into_iter()
            .for_each(|own| target.copy_from_slice(own));
    };
    Ok(copy(team, parts, fill)?.into())
}

fn strings(team: Team, parts: Vec<Vector>) -> Result<Strings> {
    let address = |text: &Strings| Arc::as_ptr(text.blocks()).addr();
    let (mut shifts, mut blocks) = (HashMap::new(), Vec::new());
    for part in &parts {
        let text = part.entries().strings()?;
        shifts.entry(address(text)).or_insert_with(|| {
            blocks.extend_from_slice(text.blocks());
            ((blocks.len() - text.blocks().len()) as u128) << 64
        });
    }
    let views = copy(team, parts, |part, target| {
        let flat = part.flatten();
        let (Ok(text), Ok(entries)) = (flat.strings(), part.entries().strings()) else { return };
        let shift = shifts[&address(entries)];
        for (target, &view) in target.iter_mut().zip(text.views()) {
            *target = if View::length(view) > View::INLINE { view + shift } else { view };
        }
    })?;
    Ok(Strings::new(views.into(), blocks.into()))
}

/// A value for each row of `parts`, as `fill` writes them.
fn copy<T: Copy + Default + Send>(
    team: Team,
    parts: Vec<Vector>,
    fill: impl Fn(Vector, &mut [T]) + Sync,
) -> Result<Vec<T>> {
    let lengths: Vec<usize> = parts.iter().map(Vector::len).collect();
    let mut values = team.fill(lengths.iter().sum(), |_| T::default())?;
    let targets = slices(&mut values, lengths.into_iter());
    team.each(parts.into_iter().zip(targets), |(part, target)| fill(part, target))?;
    Ok(values)
}
