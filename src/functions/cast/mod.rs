//! Casts between every pair of types that Spark allows.
//!
//! A conversion gives null for a value that it cannot take. Only if new nulls appear does a cast
//! that raises look for the first of them and work out why, so the loops carry no error handling.

mod failure;
mod from_string;
mod nested;
mod numbers;
mod opaque;
mod rules;
mod temporal;
#[cfg(test)]
mod tests;
mod to_string;

pub(crate) use failure::illegal;
use firesteel_codecs::text::Zone;
use firesteel_types::{DataType, Error, Result, recurse};
use firesteel_vector::{Flat, Vector};
pub(crate) use opaque::fits_variant;
pub(crate) use rules::can_cast;
pub use rules::is_widening;
use rules::keeps_bits;
pub use to_string::display_strings;

use crate::adapters::Call;
use crate::variant::{Extraction, to_variants};
use crate::{BoundScalar, CastMode, Signature};

/// Binds a cast. Its signature is nullable if it can give null for a value that is not.
pub fn bind(
    from: &DataType,
    to: &DataType,
    mode: CastMode,
    time_zone: &str,
) -> Result<BoundScalar> {
    if from.is_collated() || to.is_collated() {
        let mut bound = bind(&from.uncollated(), &to.uncollated(), mode, time_zone)?;
        (bound.signature.parameters, bound.signature.returns) = (vec![from.clone()], to.clone());
        return Ok(bound);
    }
    if !can_cast(from, to, mode) {
        return Err(failure::illegal(from, to, mode));
    }
    let nullable = rules::is_nullable(from, to, mode);
    let signature = Signature { parameters: vec![from.clone()], returns: to.clone(), nullable };
    if keeps_bits(from, to) {
        let kernel = Box::new(|arguments: &[Vector], _| Ok(arguments[0].clone()));
        return Ok(BoundScalar { signature, can_fail: false, kernel });
    }
    let (from, to, zone) = (from.clone(), to.clone(), Zone::parse(time_zone)?);
    signature.fallible_kernel(rules::can_fail(&from, &to, mode), move |call| {
        Cast { from: &from, to: &to, mode, zone: &zone }.apply(call.flat(0))
    })
}

#[derive(Clone, Copy)]
pub(crate) struct Cast<'a> {
    pub from: &'a DataType,
    pub to: &'a DataType,
    pub mode: CastMode,
    pub zone: &'a Zone,
}

impl Cast<'_> {
    pub(crate) fn apply(self, input: &Flat) -> Result<Flat> {
        if keeps_bits(self.from, self.to) {
            return Ok(input.clone());
        }
        let call = Call { arguments: &[input.clone().into()], rows: input.len() };
        let output = self.convert(call)?;
        let null_count = |flat: &Flat| flat.nulls().map_or(0, |nulls| nulls.null_count());
        // A variant raises by itself, and its null is no failure.
        if null_count(&output) > null_count(input)
            && *self.from != DataType::Variant
            && rules::can_fail(self.from, self.to, self.mode)
        {
            for row in (0..input.len()).filter(|&row| output.is_null(row) && !input.is_null(row)) {
                self.raise_for(&input.slice(row, 1))?;
            }
        }
        Ok(output)
    }

    fn convert(self, call: Call) -> Result<Flat> {
        use DataType as T;
        match (self.from, self.to) {
            (T::Null, _) => Ok(self.all_null(call)),
            (T::Variant, to) => {
                let raises = self.mode != CastMode::Try;
                Extraction { zone: self.zone, raises }.cast(call.flat(0), to)
            }
            (from, T::Variant) => to_variants(call.flat(0), from),
            (_, T::Spatial(to)) => opaque::convert_spatial(call.flat(0), *to),
            (_, T::String) => self.write_strings(call),
            (T::String, _) => self.parse_strings(call),
            (_, T::Array { .. } | T::Map { .. } | T::Struct(_)) => {
                recurse(|| self.convert_nested(call.flat(0)))
            }
            (T::Date, T::Timestamp | T::TimestampNtz) => self.convert_datetimes(call),
            (T::Date, _) => Ok(self.all_null(call)),
            (T::Time(_) | T::Timestamp | T::TimestampNtz, T::Timestamp)
            | (_, T::Date | T::Time(_) | T::TimestampNtz) => self.convert_datetimes(call),
            (T::YearMonthInterval(..), T::YearMonthInterval(..))
            | (T::DayTimeInterval(..), T::DayTimeInterval(..)) => self.truncate_intervals(call),
            (T::Float | T::Double, _) => self.convert_floats(call),
            _ => self.convert_exact_numbers(call),
        }
    }

    fn all_null(self, call: Call) -> Flat {
        Flat::clone(&Vector::nulls(self.to, call.rows).flatten())
    }

    fn unplanned(self) -> Error {
        Error::internal(format!("A cast from {} to {} has no kernel.", self.from, self.to))
    }
}
