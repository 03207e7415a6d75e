//! Timestamps between instants and the session's wall clock, which is what pandas holds.

use std::sync::Arc;

use firesteel_codecs::text::Zone;
use firesteel_types::{DataType, Field};
use firesteel_vector::{Flat, Values, simd};

/// `data_type` with timestamps of both kinds, at any depth, replaced by `kind`.
pub fn with_timestamps(data_type: &DataType, kind: &DataType) -> DataType {
    let inner = |data_type: &DataType| with_timestamps(data_type, kind);
    match data_type {
        DataType::Timestamp | DataType::TimestampNtz => kind.clone(),
        DataType::Array { element, contains_null } => {
            DataType::array(inner(element), *contains_null)
        }
        DataType::Map { key, value, value_contains_null } => {
            DataType::map(inner(key), inner(value), *value_contains_null)
        }
        DataType::Struct(fields) => DataType::Struct(
            fields.iter().map(|field| field_with_timestamps(field, kind)).collect(),
        ),
        other => other.clone(),
    }
}

pub fn field_with_timestamps(field: &Field, kind: &DataType) -> Field {
    Field { data_type: with_timestamps(&field.data_type, kind), ..field.clone() }
}

/// A time that clocks show twice is the later one here, as it is when PySpark reads pandas.
pub fn instant_of(zone: &Zone, wall_clock: i64) -> i64 {
    const A_DAY: i64 = 86_400_000_000;
    let (days, micros) = Zone::UTC.wall_clock(wall_clock);
    zone.instant_preferring(days, micros, wall_clock.checked_add(A_DAY)).unwrap_or(wall_clock)
}

/// Converts each timestamp in `flat` whose kind differs between `from` and `to`.
pub fn shift(flat: &Flat, from: &DataType, to: &DataType, zone: &Zone) -> Flat {
    let values = match (flat.values(), from, to) {
        _ if from == to || matches!(zone, Zone::Fixed(0)) => return flat.clone(),
        (Values::I64(clocks), DataType::TimestampNtz, DataType::Timestamp) => {
            simd::map(clocks, |clock| instant_of(zone, clock)).into()
        }
        (Values::I64(instants), DataType::Timestamp, DataType::TimestampNtz) => {
            simd::map(instants, |instant| zone.to_local(instant).unwrap_or(instant)).into()
        }
        (Values::Struct { fields, rows }, DataType::Struct(from), DataType::Struct(to)) => {
            let members = fields.iter().zip(from.iter().zip(to.iter()));
            let fields =
                members.map(|(flat, (from, to))| shift(flat, &from.data_type, &to.data_type, zone));
            Values::Struct { fields: fields.collect(), rows: *rows }
        }
        (Values::List { offsets, items }, ..) => {
            let [from, to] = [from, to].map(|list| list.list_item().unwrap_or(DataType::Null));
            // A slice of a list keeps all of its parent's items.
            let (first, last) = (offsets.first(), offsets.last());
            let used = items.slice(first as usize, (last - first) as usize);
            let items = Arc::new(shift(&used, &from, &to, zone));
            Values::List { offsets: offsets.clone().subtract(first), items }
        }
        _ => return flat.clone(),
    };
    Flat::new(values, flat.nulls().cloned())
}
