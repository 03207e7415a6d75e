//! How Spark spells types: `bigint` in schemas, `BIGINT` in SQL and in messages.

use std::borrow::Cow;
use std::fmt;

use crate::{DataType, DayTimeField, Field, YearMonthField};

/// Puts backticks around a name that is not a plain identifier.
pub fn quote_if_needed(name: &str) -> Cow<'_, str> {
    let plain = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if plain { name.into() } else { format!("`{}`", name.replace('`', "``")).into() }
}

impl YearMonthField {
    pub fn name(self) -> &'static str {
        ["year", "month"][self as usize]
    }
}

impl DayTimeField {
    pub fn name(self) -> &'static str {
        ["day", "hour", "minute", "second"][self as usize]
    }
}

impl DataType {
    /// The name in SQL, such as `ARRAY<BIGINT>`.
    pub fn sql(&self) -> String {
        let member = |field: &Field| {
            let constraint = if field.nullable { "" } else { " NOT NULL" };
            format!("{}: {}{constraint}", quote_if_needed(&field.name), field.data_type.sql())
        };
        match self {
            Self::Array { element, .. } => format!("ARRAY<{}>", element.sql()),
            Self::Map { key, value, .. } => format!("MAP<{}, {}>", key.sql(), value.sql()),
            Self::Struct(fields) => {
                format!("STRUCT<{}>", fields.iter().map(member).collect::<Vec<_>>().join(", "))
            }
            Self::User(user) => user.storage.sql(),
            other => other.to_string().to_uppercase(),
        }
    }

    /// The name in error messages, such as `"BIGINT"`.
    pub fn quoted(&self) -> String {
        format!("\"{}\"", self.sql())
    }
}

/// The name that `simpleString` gives, such as `array<bigint>`.
impl fmt::Display for DataType {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let interval = |out: &mut fmt::Formatter<'_>, first: &str, last: &str| {
            write!(out, "interval {first}")?;
            if first == last { Ok(()) } else { write!(out, " to {last}") }
        };
        match self {
            Self::Null => out.write_str("void"),
            Self::Boolean => out.write_str("boolean"),
            Self::Byte => out.write_str("tinyint"),
            Self::Short => out.write_str("smallint"),
            Self::Integer => out.write_str("int"),
            Self::Long => out.write_str("bigint"),
            Self::Float => out.write_str("float"),
            Self::Double => out.write_str("double"),
            Self::Decimal(decimal) => {
                write!(out, "decimal({},{})", decimal.precision, decimal.scale)
            }
            Self::String => out.write_str("string"),
            Self::Collated(collation) => write!(out, "string collate {collation}"),
            Self::Binary => out.write_str("binary"),
            Self::Date => out.write_str("date"),
            Self::Time(digits) => write!(out, "time({digits})"),
            Self::Timestamp => out.write_str("timestamp"),
            Self::TimestampNtz => out.write_str("timestamp_ntz"),
            Self::YearMonthInterval(first, last) => interval(out, first.name(), last.name()),
            Self::DayTimeInterval(first, last) => interval(out, first.name(), last.name()),
            Self::CalendarInterval => out.write_str("interval"),
            Self::Variant => out.write_str("variant"),
            Self::Spatial(spatial) => match spatial.srid {
                Some(srid) => write!(out, "{}({srid})", spatial.kind()),
                None => write!(out, "{}(any)", spatial.kind()),
            },
            Self::User(user) => user.storage.fmt(out),
            Self::Array { element, .. } => write!(out, "array<{element}>"),
            Self::Map { key, value, .. } => write!(out, "map<{key},{value}>"),
            Self::Struct(fields) => {
                out.write_str("struct<")?;
                for (position, field) in fields.iter().enumerate() {
                    let comma = if position == 0 { "" } else { "," };
                    write!(out, "{comma}{}:{}", field.name, field.data_type)?;
                }
                out.write_str(">")
            }
        }
    }
}
