//! One view of the values that the writer walks, whether they are in a column or in a variant.

use firesteel_types::{Condition, DataType, Error, ErrorClass, Result};
use firesteel_vector::{Flat, Values};

use crate::spelling::{hexadecimal, spell};
use crate::temporal::TemporalPatterns;
use crate::variant::{Node, Variants};

pub(super) const UNWRITABLE: Condition =
    Condition::new(ErrorClass::IllegalArgument, "_LEGACY_ERROR_TEMP_3238", "22023");

#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    Null,
    Stored(&'a Flat, &'a DataType, usize),
    Variant(Node<'a>),
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn at(column: &'a Flat, of: &'a DataType, row: usize) -> Result<Self> {
        match of {
            _ if column.is_null(row) => Ok(Self::Null),
            DataType::Variant => Variants::of(column)?.get(row).node().map(Self::Variant),
            DataType::User(user) => Self::at(column, &user.storage, row),
            _ => Ok(Self::Stored(column, of, row)),
        }
    }

    #[inline]
    pub fn is_array(self) -> bool {
        matches!(self, Self::Stored(_, DataType::Array { .. }, _) | Self::Variant(Node::Array(_)))
    }

    #[inline]
    pub fn is_nested(self) -> bool {
        matches!(self, Self::Variant(Node::Object(_) | Node::Array(_)))
            || matches!(self, Self::Stored(_, of, _) if of.is_nested())
    }

    /// Visits the elements of an array, or else this value.
    #[inline]
    pub fn each(self, mut visit: impl FnMut(Self) -> Result<()>) -> Result<()> {
        match self {
            Self::Stored(column, DataType::Array { element, .. }, row)
                if let Values::List { offsets, items } = column.values() =>
            {
                let mut rows = offsets[row] as usize..offsets[row + 1] as usize;
                rows.try_for_each(|row| visit(Self::at(items, element, row)?))
            }
            Self::Variant(Node::Array(items)) => {
                (0..items.count()).try_for_each(|at| visit(Self::Variant(items.value(at)?.node()?)))
            }
            _ => visit(self),
        }
    }

    /// Visits the fields of a struct or an object, or the entries of a map.
    #[inline]
    pub fn members(self, mut visit: impl FnMut(&[u8], Self) -> Result<()>) -> Result<()> {
        match self {
            Self::Stored(column, DataType::Struct(names), row)
                if let Values::Struct { fields, .. } = column.values() =>
            {
                fields.iter().zip(&**names).try_for_each(|(column, field)| {
                    visit(field.name.as_bytes(), Self::at(column, &field.data_type, row)?)
                })
            }
            Self::Stored(column, DataType::Map { key, value, .. }, row)
                if let Values::List { offsets, items } = column.values()
                    && let Values::Struct { fields, .. } = items.values() =>
            {
                (offsets[row] as usize..offsets[row + 1] as usize).try_for_each(|row| match **key {
                    DataType::String => {
                        visit(fields[0].strings()?.get(row), Self::at(&fields[1], value, row)?)
                    }
                    _ => Err(UNWRITABLE.error("The keys of a map must be strings in XML.")),
                })
            }
            Self::Variant(Node::Object(members)) => members.iter().try_for_each(|member| {
                member.and_then(|(name, value)| visit(name, Self::Variant(value.node()?)))
            }),
            _ => Err(Error::internal("A value is neither a struct nor a map.")),
        }
    }

    /// Appends the text of a plain value, without escapes. A null has `null_value`.
    #[inline]
    pub fn spell(
        self,
        patterns: &TemporalPatterns,
        null_value: &str,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        use DataType::{CalendarInterval, DayTimeInterval, Spatial, YearMonthInterval};
        match self {
            _ if self.is_nested() => {
                return Err(UNWRITABLE.error("An attribute or text in XML cannot be nested."));
            }
            Self::Stored(
                _,
                of @ (YearMonthInterval(..) | DayTimeInterval(..) | CalendarInterval | Spatial(_)),
                _,
            ) => {
                return Err(UNWRITABLE.error(format!("XML cannot hold {}.", of.quoted())));
            }
            Self::Null | Self::Variant(Node::Null) => out.extend_from_slice(null_value.as_bytes()),
            Self::Stored(column, DataType::Binary, row) => {
                bracketed(column.strings()?.get(row), out)
            }
            Self::Stored(column, of, row) => spell((column, of), row, patterns, out),
            Self::Variant(Node::Binary(bytes)) => bracketed(bytes, out),
            Self::Variant(Node::String(text)) => out.extend_from_slice(text),
            Self::Variant(Node::Date(days)) => patterns.date.write_date(days, out),
            Self::Variant(Node::Timestamp(instant)) => {
                patterns.timestamp.write_timestamp(instant, &patterns.zone, out)
            }
            Self::Variant(Node::TimestampNtz(clock)) => {
                patterns.timestamp_ntz.write_timestamp_ntz(clock, out)
            }
            Self::Variant(node) => node.trimmed().write_scalar(&patterns.zone, out),
        }
        Ok(())
    }
}

fn bracketed(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(b'[');
    for (position, &byte) in bytes.iter().enumerate() {
        out.extend((position > 0).then_some(b' ').into_iter().chain(hexadecimal(byte)));
    }
    out.push(b']');
}
