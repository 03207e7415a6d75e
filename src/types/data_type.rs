//! Spark's data types.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Collation, SpatialType, UserType};

/// A Spark SQL type. Each comment says what its stored number counts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DataType {
    Null,
    Boolean,
    Byte,
    Short,
    Integer,
    Long,
    Float,
    Double,
    /// Units of the last decimal place.
    Decimal(DecimalType),
    String,
    Binary,
    /// Days since 1970-01-01.
    Date,
    /// Nanoseconds since midnight. The parameter is the number of fractional digits.
    Time(u8),
    /// Microseconds since 1970-01-01 00:00 UTC.
    Timestamp,
    /// Microseconds since 1970-01-01 00:00 on a wall clock.
    TimestampNtz,
    /// Months. The parameters are the first and last field.
    YearMonthInterval(YearMonthField, YearMonthField),
    /// Microseconds. The parameters are the first and last field.
    DayTimeInterval(DayTimeField, DayTimeField),
    CalendarInterval,
    Array {
        element: Arc<DataType>,
        contains_null: bool,
    },
    Map {
        key: Arc<DataType>,
        value: Arc<DataType>,
        value_contains_null: bool,
    },
    Struct(Fields),
    /// A value that carries its own type, as JSON does.
    Variant,
    Spatial(SpatialType),
    User(Arc<UserType>),
    /// A string under any collation but the binary one.
    Collated(Collation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DecimalType {
    pub precision: u8,
    pub scale: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum YearMonthField {
    Year,
    Month,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum DayTimeField {
    Day,
    Hour,
    Minute,
    Second,
}

/// A member of a struct, or a column of a schema.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Field {
    pub name: Arc<str>,
    pub data_type: DataType,
    pub nullable: bool,
    /// The user's metadata as a JSON object, which the engine carries and does not read.
    pub metadata: Option<Arc<str>>,
}

pub type Fields = Arc<[Field]>;

impl Field {
    pub fn new(name: impl Into<Arc<str>>, data_type: DataType, nullable: bool) -> Self {
        Self { name: name.into(), data_type, nullable, metadata: None }
    }

    /// This field with nulls allowed at every depth, as a file's columns are.
    pub fn as_nullable(&self) -> Self {
        Self { data_type: self.data_type.as_nullable(), nullable: true, ..self.clone() }
    }
}

impl DecimalType {
    pub const MAX_PRECISION: u8 = 38;

    pub const fn new(precision: u8, scale: u8) -> Self {
        Self { precision, scale }
    }

    /// The largest unscaled value of this type.
    pub const fn max_unscaled(self) -> i128 {
        10_i128.pow(self.precision as u32) - 1
    }
}

impl DataType {
    pub const TIME: Self = Self::Time(6);
    pub const YEAR_TO_MONTH: Self =
        Self::YearMonthInterval(YearMonthField::Year, YearMonthField::Month);
    pub const DAY_TO_SECOND: Self = Self::DayTimeInterval(DayTimeField::Day, DayTimeField::Second);

    pub const fn decimal(precision: u8, scale: u8) -> Self {
        Self::Decimal(DecimalType::new(precision, scale))
    }

    pub fn array(element: DataType, contains_null: bool) -> Self {
        Self::Array { element: Arc::new(element), contains_null }
    }

    pub fn map(key: DataType, value: DataType, value_contains_null: bool) -> Self {
        Self::Map { key: Arc::new(key), value: Arc::new(value), value_contains_null }
    }

    pub fn is_integral(&self) -> bool {
        matches!(self, Self::Byte | Self::Short | Self::Integer | Self::Long)
    }

    pub fn is_floating(&self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    pub fn is_numeric(&self) -> bool {
        self.is_integral() || self.is_floating() || matches!(self, Self::Decimal(_))
    }

    pub fn is_interval(&self) -> bool {
        matches!(
            self,
            Self::YearMonthInterval(..) | Self::DayTimeInterval(..) | Self::CalendarInterval
        )
    }

    pub fn is_nested(&self) -> bool {
        matches!(self, Self::Array { .. } | Self::Map { .. } | Self::Struct(_))
    }

    /// Whether values of this type can be compared and sorted.
    pub fn is_orderable(&self) -> bool {
        match self {
            Self::Map { .. } | Self::CalendarInterval | Self::Variant | Self::Spatial(_) => false,
            Self::User(user) => user.storage.is_orderable(),
            Self::Array { element, .. } => element.is_orderable(),
            Self::Struct(fields) => fields.iter().all(|field| field.data_type.is_orderable()),
            _ => true,
        }
    }

    /// What an array or a map is a list of: a map's entries are structs of key and value.
    pub fn list_item(&self) -> Option<DataType> {
        match self.storage() {
            Self::Array { element, .. } => Some(DataType::clone(element)),
            Self::Map { key, value, value_contains_null } => Some(Self::Struct(Arc::new([
                Field::new("key", DataType::clone(key), false),
                Field::new("value", DataType::clone(value), *value_contains_null),
            ]))),
            _ => None,
        }
    }

    /// This type with nulls allowed at every depth.
    pub fn as_nullable(&self) -> Self {
        match self {
            Self::Array { element, .. } => Self::array(element.as_nullable(), true),
            Self::Map { key, value, .. } => Self::map(key.as_nullable(), value.as_nullable(), true),
            Self::Struct(fields) => Self::Struct(fields.iter().map(Field::as_nullable).collect()),
            other => other.clone(),
        }
    }
}
