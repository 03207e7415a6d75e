//! Spark's inference of a CSV column's type.
//!
//! A field is tried as each type of a chain, starting at the column's type so far: int, bigint,
//! whole decimal, double, date, time, timestamp, boolean, string.

use firesteel_types::{DataType, Error};

use super::conversion::{ambiguous, boolean};
use super::{Conversion, Layout, Tokenizer};
use crate::locale::DecimalMark;
use crate::number_types::{whole_decimal, wider_number};
use crate::text;

/// What is known of a column from the fields seen so far.
#[derive(Clone)]
pub struct Guess {
    data_type: DataType,
    /// Why a field that was seen cannot be read, should the column turn out to hold numbers.
    pub ambiguity: Option<Error>,
}

impl Default for Guess {
    fn default() -> Self {
        Self { data_type: DataType::Null, ambiguity: None }
    }
}

impl Guess {
    pub fn observe(
        &mut self,
        conversion: &Conversion,
        layout: &Layout,
        window: &Tokenizer,
        column: usize,
        rows: &[u32],
    ) {
        let (mut column, mut scratch) = (conversion.column(window, column), Vec::new());
        let locale = conversion.locale.filter(|_| !layout.has_local_numbers);
        for &row in rows {
            if matches!(self.data_type, DataType::String) {
                return;
            }
            let Some(mut field) = column.get(row).filter(|field| !field.is_empty()) else {
                continue;
            };
            if layout.has_local_numbers {
                field = layout.plain_number(field, &mut scratch).unwrap_or_else(|| {
                    self.ambiguity.get_or_insert_with(|| ambiguous(field));
                    b"0.0"
                });
            }
            if !is_plainly(&self.data_type, field) {
                self.widen(conversion, conversion.type_of(field, &self.data_type, locale));
            }
        }
    }

    pub fn merge(&mut self, conversion: &Conversion, other: Self) {
        self.ambiguity = self.ambiguity.take().or(other.ambiguity);
        self.widen(conversion, other.data_type);
    }

    fn widen(&mut self, conversion: &Conversion, seen: DataType) {
        use DataType::{Date, Null, Timestamp};
        self.data_type = match (&self.data_type, &seen) {
            (known, seen) if known == seen => return,
            (_, Null) => return,
            (Null, _) => seen,
            (Date, Timestamp) | (Timestamp, Date) if conversion.temporal.dates_are_timestamps() => {
                Timestamp
            }
            (known, seen) => wider_number(known, seen).unwrap_or(DataType::String),
        };
        if !self.data_type.is_numeric() {
            self.ambiguity = None;
        }
    }

    pub fn data_type(&self) -> DataType {
        match &self.data_type {
            DataType::Null => DataType::String,
            known => known.clone(),
        }
    }
}

/// Whether a field's shape alone shows that it is of the type, which spares parsing it.
#[inline]
fn is_plainly(data_type: &DataType, field: &[u8]) -> bool {
    let unsigned = field.strip_prefix(b"-").unwrap_or(field);
    let digits = || unsigned.iter().filter(|byte| byte.is_ascii_digit()).count();
    match data_type {
        DataType::Integer => (1..=9).contains(&unsigned.len()) && digits() == unsigned.len(),
        DataType::Long => (1..=18).contains(&unsigned.len()) && digits() == unsigned.len(),
        DataType::Double => match unsigned.len() - digits() {
            0 => !unsigned.is_empty(),
            1 => unsigned.len() > 1 && unsigned.contains(&b'.'),
            _ => false,
        },
        _ => false,
    }
}

impl Conversion {
    fn type_of(&self, field: &[u8], so_far: &DataType, locale: Option<DecimalMark>) -> DataType {
        let first = match so_far {
            DataType::Decimal(_) => 1,
            DataType::Double => 2,
            DataType::Date => 3,
            DataType::Time(_) => 4,
            DataType::Timestamp => 5,
            DataType::Boolean => 6,
            _ => 0,
        };
        let temporal = &self.temporal;
        let attempt = |step| match step {
            0 => text::parse_integer(field).map(|value| match i32::try_from(value) {
                Ok(_) => DataType::Integer,
                Err(_) => DataType::Long,
            }),
            1 => match locale {
                Some(mark @ DecimalMark::Comma) if mark.spells(field) => {
                    whole_decimal(mark.plain(field, &mut Vec::new()))
                }
                _ => whole_decimal(field),
            },
            2 => self.double(field).map(|_| DataType::Double),
            3 => (self.prefer_date && temporal.is_date(field)).then_some(DataType::Date),
            4 => temporal.time(field, 6).map(|_| DataType::TIME),
            5 => temporal.is_timestamp(field).then_some(DataType::Timestamp),
            _ => boolean(field).map(|_| DataType::Boolean),
        };
        (first..=6).find_map(attempt).unwrap_or(DataType::String)
    }
}
