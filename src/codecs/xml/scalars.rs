//! The text of an element or an attribute as a plain value, by Spark's rules for each type.

use firesteel_types::{DataType, Result};
use firesteel_vector::{Builder, Native};

use crate::csv::{boolean, java_number};
use crate::locale::DecimalMark;
use crate::number_types::decimal_type;
use crate::options::OptionReader;
use crate::temporal::TemporalFormats;
use crate::text;

pub(super) struct Scalars {
    decimal_mark: DecimalMark,
    temporal: TemporalFormats,
}

impl Scalars {
    pub fn new(options: OptionReader, time_zone: &str) -> Result<Self> {
        Ok(Self {
            decimal_mark: DecimalMark::of(options)?.unwrap_or(DecimalMark::Point),
            temporal: TemporalFormats::for_reading(options, time_zone)?,
        })
    }

    /// Pushes nothing, and gives `None`, if the text is not of the type.
    #[inline]
    pub fn push(&self, data_type: &DataType, text: &[u8], out: &mut Builder) -> Option<()> {
        fn integer<T: Native + TryFrom<i64>>(digits: &[u8], out: &mut Builder) -> Option<()> {
            out.push(T::try_from(text::parse_integer(digits)?).ok()?).ok()
        }
        let plain = &mut Vec::new();
        let pushed = match *data_type {
            DataType::String => out.push_bytes(text),
            _ if text.is_empty() || *data_type == DataType::Null => {
                out.push_null();
                Ok(())
            }
            DataType::Long => return integer::<i64>(text, out),
            DataType::Integer => return integer::<i32>(text, out),
            DataType::Short => return integer::<i16>(text, out),
            DataType::Byte => return integer::<i8>(text, out),
            DataType::Double => {
                out.push(text::parse_double(java_number(DecimalMark::Point.plain(text, plain))?)?)
            }
            DataType::Float => {
                out.push(text::parse_float(java_number(DecimalMark::Point.plain(text, plain))?)?)
            }
            DataType::Decimal(decimal) => out
                .push_decimal(text::parse_decimal(self.decimal_mark.plain(text, plain), decimal)?),
            DataType::Boolean if matches!(text, b"0" | b"1") => out.push_boolean(text == b"1"),
            DataType::Boolean => out.push_boolean(boolean(text)?),
            DataType::Binary => out.push_bytes(&bracketed_bytes(text)?),
            DataType::Date if self.temporal.is_date(text) => out.push(self.temporal.date(text)?),
            DataType::Time(digits) => out.push(self.temporal.time(text, digits)?),
            DataType::Timestamp => out.push(self.temporal.timestamp(text)?),
            DataType::TimestampNtz => out.push(self.temporal.timestamp_ntz(text)?),
            _ => return None,
        };
        pushed.ok()
    }

    /// The first type that holds `text`.
    pub fn type_of(&self, text: &[u8], prefers_decimal: bool, prefers_date: bool) -> DataType {
        let decimal = || decimal_type(self.decimal_mark.plain(text, &mut Vec::new()));
        let ends_as_number = matches!(text.last(), Some(b'0'..=b'9' | b'.'));
        if text::parse_integer(text).is_some() {
            DataType::Long
        } else if let Some(decimal) = prefers_decimal.then(decimal).flatten() {
            decimal
        } else if ends_as_number && text::parse_double(text).is_some() {
            DataType::Double
        } else if boolean(text).is_some() {
            DataType::Boolean
        } else if prefers_date && self.temporal.is_date(text) {
            DataType::Date
        } else if self.temporal.time(text, 6).is_some() {
            DataType::TIME
        } else if self.temporal.is_timestamp(text) {
            DataType::Timestamp
        } else {
            DataType::String
        }
    }
}

/// The bytes that are written as `[61 62]`.
fn bracketed_bytes(text: &[u8]) -> Option<Vec<u8>> {
    let pairs = str::from_utf8(text).ok()?.strip_prefix('[')?.strip_suffix(']')?;
    pairs.split_ascii_whitespace().map(|pair| u8::from_str_radix(pair, 16).ok()).collect()
}
