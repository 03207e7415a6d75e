//! Reading a file under a schema other than its own: fields match by name, and types may widen.

use std::sync::Arc;

use firesteel_functions::{CastMode, Rows, cast};
use firesteel_types::{Condition, DataType, ErrorClass, Field, Fields, Result, Settings};
use firesteel_vector::{Flat, Values, Vector};

use super::shredding::Shredding;

const CANNOT_MERGE: Condition =
    Condition::new(ErrorClass::Spark, "CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE", "42825");

/// How stored values become the wanted ones.
pub(crate) enum Conversion {
    None,
    Cast {
        from: DataType,
        to: DataType,
    },
    Variant(Shredding),
    /// Gives WKB this SRID.
    Spatial(i32),
    Items(Box<Conversion>),
    /// For each wanted field, its type and, unless the file lacks it, its stored position.
    Fields(Vec<(DataType, Option<(usize, Conversion)>)>),
}

/// The position of the stored field that serves for `name`. An exact match wins.
pub(crate) fn find(stored: &[Field], name: &str, settings: &Settings) -> Option<usize> {
    let exact = stored.iter().position(|field| &*field.name == name);
    exact.or_else(|| stored.iter().position(|field| settings.same_name(&field.name, name)))
}

impl Conversion {
    /// `None` if the stored type cannot be read as the wanted one without loss.
    pub(crate) fn between(
        stored: &DataType,
        wanted: &DataType,
        settings: &Settings,
    ) -> Option<Self> {
        use DataType as T;
        let cast = || Self::Cast { from: stored.clone(), to: wanted.clone() };
        Some(match (stored, wanted) {
            _ if stored == wanted => Self::None,
            (T::Struct(_), T::Variant) => Self::Variant(Shredding::of(stored)?),
            (T::Binary, T::Spatial(spatial)) => Self::Spatial(spatial.srid?),
            (_, T::User(user)) => Self::between(stored, &user.storage, settings)?,
            (T::String | T::Binary, T::String | T::Binary)
            | (T::Timestamp | T::TimestampNtz, T::Timestamp | T::TimestampNtz)
            | (T::Time(_), T::Time(_))
            | (T::Integer | T::Date, T::Integer | T::Date | T::YearMonthInterval(..))
            | (T::Long, T::DayTimeInterval(..))
            | (T::Timestamp | T::TimestampNtz, T::Long) => Self::None,
            (T::Null, _)
            | (T::Byte | T::Short | T::Integer, T::Byte | T::Short | T::Integer | T::Long)
            | (T::Byte | T::Short | T::Integer | T::Float, T::Double)
            | (T::Byte | T::Short | T::Integer | T::Long, T::Decimal(_))
            | (T::Date, T::TimestampNtz) => cast(),
            (T::Decimal(from), T::Decimal(to))
                if to.scale >= from.scale
                    && to.precision + from.scale >= from.precision + to.scale =>
            {
                cast()
            }
            (T::Array { .. }, T::Array { .. }) | (T::Map { .. }, T::Map { .. }) => {
                let items = Self::between(&stored.list_item()?, &wanted.list_item()?, settings)?;
                Self::Items(Box::new(items))
            }
            (T::Struct(stored), T::Struct(wanted)) => {
                let source = |field: &Field| {
                    let source = match find(stored, &field.name, settings) {
                        Some(at) => Some((
                            at,
                            Self::between(&stored[at].data_type, &field.data_type, settings)?,
                        )),
                        None => None,
                    };
                    Some((field.data_type.clone(), source))
                };
                Self::Fields(wanted.iter().map(source).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    pub(crate) fn apply(&self, vector: Vector) -> Result<Vector> {
        if let Self::None = self { Ok(vector) } else { Ok(self.convert(&vector.flatten())?.into()) }
    }

    fn convert(&self, flat: &Flat) -> Result<Flat> {
        let values = match (self, flat.values()) {
            (Self::Cast { from, to }, _) => {
                let kernel = cast::bind(from, to, CastMode::Ansi, "UTC")?.kernel;
                let cast =
                    kernel(&[flat.clone().into()], Rows { count: flat.len(), partition: 0 })?;
                return Ok(Arc::unwrap_or_clone(cast.flatten()));
            }
            (Self::Variant(shredding), _) => return shredding.assemble(flat),
            (Self::Spatial(srid), _) => {
                let fields = [Flat::new(vec![*srid; flat.len()], None), flat.clone()].into();
                Values::Struct { fields, rows: flat.len() }
            }
            (Self::Items(conversion), Values::List { offsets, items }) => Values::List {
                offsets: offsets.clone(),
                items: Arc::new(conversion.convert(items)?),
            },
            (Self::Fields(sources), Values::Struct { fields, rows }) => {
                let fields = sources.iter().map(|(data_type, source)| match source {
                    Some((at, conversion)) => conversion.convert(&fields[*at]),
                    None => Ok(Arc::unwrap_or_clone(Vector::nulls(data_type, *rows).flatten())),
                });
                Values::Struct { fields: fields.collect::<Result<_>>()?, rows: *rows }
            }
            _ => return Ok(flat.clone()),
        };
        Ok(Flat::new(values, flat.nulls().cloned()))
    }
}

/// The fields of `old`, then those that only `new` has.
pub(crate) fn merge_fields(old: &[Field], new: &[Field], settings: &Settings) -> Result<Fields> {
    let mut merged = old.to_vec();
    for field in new {
        match find(old, &field.name, settings) {
            Some(at) => {
                merged[at].data_type = merge(&old[at].data_type, &field.data_type, settings)?
            }
            None => merged.push(field.clone()),
        }
    }
    Ok(merged.into())
}

fn merge(old: &DataType, new: &DataType, settings: &Settings) -> Result<DataType> {
    use DataType as T;
    Ok(match (old, new) {
        _ if old == new => old.clone(),
        (T::Null, other) | (other, T::Null) => other.clone(),
        (T::Decimal(old), T::Decimal(new)) if old.scale == new.scale => {
            T::decimal(old.precision.max(new.precision), old.scale)
        }
        (T::Struct(old), T::Struct(new)) => T::Struct(merge_fields(old, new, settings)?),
        (T::Array { element: old, .. }, T::Array { element: new, .. }) => {
            T::array(merge(old, new, settings)?, true)
        }
        (T::Map { key, value, .. }, T::Map { key: new_key, value: new_value, .. }) => {
            T::map(merge(key, new_key, settings)?, merge(value, new_value, settings)?, true)
        }
        _ => {
            let (left, right) = (old.quoted(), new.quoted());
            let message = format!("The files' schemas cannot be merged: {left} meets {right}.");
            return Err(CANNOT_MERGE.error(message).with("left", left).with("right", right));
        }
    })
}
