//! Which casts there are to and from variants, spatial values and user-defined types.

use firesteel_types::DataType as T;
use firesteel_types::{DataType, Result, SpatialType, recurse};
use firesteel_vector::Flat;

pub(super) fn can_cast(from: &DataType, to: &DataType) -> bool {
    match (from, to) {
        (T::Null, _) | (T::User(_), T::String) => true,
        (T::Variant, other) => fits_variant(other, true) && !other.contains(&|of| *of == T::Null),
        (other, T::Variant) => fits_variant(other, false),
        (T::Spatial(from), T::Spatial(to)) => {
            from.srid == to.srid || (from.is_geography == to.is_geography && to.srid.is_none())
        }
        _ => from == to,
    }
}

/// Whether a variant can hold the type's values. Structs and maps count only `as_objects`.
pub(crate) fn fits_variant(data_type: &DataType, as_objects: bool) -> bool {
    let inner = |data_type| recurse(|| fits_variant(data_type, as_objects));
    match data_type {
        T::Array { element, .. } => inner(element),
        T::Map { key, value, .. } => as_objects && **key == T::String && inner(value),
        T::Struct(fields) => as_objects && fields.iter().all(|field| inner(&field.data_type)),
        T::Spatial(_) | T::User(_) => false,
        other => !other.is_interval(),
    }
}

/// The same values, once each is known to have a reference system that `to` allows.
pub(super) fn convert_spatial(input: &Flat, to: SpatialType) -> Result<Flat> {
    let srids = crate::spatial::parts(input)?.0.numbers::<i32>()?;
    for row in (0..input.len()).filter(|&row| !input.is_null(row)) {
        SpatialType::new(to.is_geography, Some(srids[row]))?;
    }
    Ok(input.clone())
}
