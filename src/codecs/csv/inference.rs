//! Spark's inference of a CSV column's type.
//!
//! A field is tried as each type of a chain, starting at the column's type so far: int, bigint,
//! whole decimal, double, date, time, timestamp, boolean, string.

use firesteel_types::{DataType, Error};
use firesteel_vector::simd;

use super::column::Column;
use super::conversion::{ambiguous, boolean};
use super::lanes::Lane;
use super::{Conversion, Layout, Tokenizer};
use crate::locale::DecimalMark;
use crate::number_types::{whole_decimal, wider_number};
use crate::text;
use crate::text::digits::ShortNumber;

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
        // The first few fields usually settle the type.
        let (first, rest) = rows.split_at(rows.len().min(16));
        for rows in [first, rest] {
            self.observe_rows(conversion, layout, Column::new(conversion, window, column), rows);
        }
    }

    fn observe_rows(
        &mut self,
        conversion: &Conversion,
        layout: &Layout,
        mut column: Column,
        rows: &[u32],
    ) {
        let mut scratch = Vec::new();
        // A number that a lane reads cannot widen a type that holds it.
        let doubtful = match self.data_type {
            DataType::String => return,
            _ if layout.has_local_numbers => rows.to_vec(),
            DataType::Integer | DataType::Long => doubtful(
                &column,
                rows,
                #[inline(always)]
                |lane| lane.integer::<i32>().1,
            ),
            DataType::Double => doubtful(
                &column,
                rows,
                #[inline(always)]
                |lane| lane.double().1,
            ),
            _ => rows.to_vec(),
        };
        let locale = conversion.locale.filter(|_| !layout.has_local_numbers);
        for row in doubtful {
            let short = || column.short_number(row).filter(|_| !layout.has_local_numbers);
            match self.data_type {
                DataType::String => return,
                DataType::Integer if short().and_then(ShortNumber::integer::<i32>).is_some() => {
                    continue;
                }
                DataType::Long if short().is_some_and(|number| number.scale == 0) => continue,
                DataType::Double if short().is_some() => continue,
                _ => {}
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
            if !(matches!(self.data_type, DataType::Date) && conversion.temporal.is_date(field)) {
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

/// The rows that do not `fit` in a lane.
fn doubtful(column: &Column, rows: &[u32], fits: impl Fn(Lane) -> bool) -> Vec<u32> {
    let (_, positions) = column.in_lanes(
        rows,
        #[inline(always)]
        |lane| ((), fits(lane)),
    );
    simd::gather(rows, &positions)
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
