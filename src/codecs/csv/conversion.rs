//! Turns a column of CSV fields into a vector, by Spark's rules for each type.

use firesteel_types::{Condition, DataType, Error, ErrorClass, Result};
use firesteel_vector::{Builder, Flat, NullBuffer, StringsBuilder, simd};

use super::{Layout, Tokenizer};
use crate::locale::DecimalMark;
use crate::options::OptionReader;
use crate::temporal::TemporalFormats;
use crate::text;

/// The options that say what a field's text means.
pub struct Conversion {
    null_value: Vec<u8>,
    empty_value: Vec<u8>,
    /// The user's words for NaN and the two infinities.
    special_floats: [(Vec<u8>, f64); 3],
    pub(super) locale: Option<DecimalMark>,
    pub(super) temporal: TemporalFormats,
    pub(super) prefer_date: bool,
}

/// One column of a window.
pub(super) struct Column<'a> {
    conversion: &'a Conversion,
    window: &'a Tokenizer<'a>,
    column: usize,
    scratch: Vec<u8>,
}

impl Conversion {
    pub fn new(options: OptionReader, time_zone: &str) -> Result<Self> {
        let word = |name, default: &str| options.text(name).unwrap_or(default).as_bytes().to_vec();
        Ok(Self {
            null_value: word("nullValue", ""),
            empty_value: word("emptyValue", ""),
            special_floats: [
                (word("nanValue", "NaN"), f64::NAN),
                (word("positiveInf", "Inf"), f64::INFINITY),
                (word("negativeInf", "-Inf"), f64::NEG_INFINITY),
            ],
            locale: DecimalMark::of(options)?,
            temporal: TemporalFormats::for_reading(options, time_zone)?,
            prefer_date: options.flag("preferDate")?.unwrap_or(true),
        })
    }

    pub fn is_null(&self, text: &[u8]) -> bool {
        text == self.null_value
    }

    pub(super) fn column<'a>(&'a self, window: &'a Tokenizer, column: usize) -> Column<'a> {
        Column { conversion: self, window, column, scratch: Vec::new() }
    }

    /// A column at `rows` of a window. A field that is not of the type is null, and its row is
    /// added to `malformed`.
    pub fn convert(
        &self,
        layout: &Layout,
        window: &Tokenizer,
        (column, data_type): (usize, &DataType),
        rows: &[u32],
        malformed: &mut Vec<u32>,
    ) -> Result<Flat> {
        let mut column = self.column(window, column);
        let (temporal, mut scratch) = (&self.temporal, Vec::new());
        if layout.has_local_numbers && data_type.is_numeric() {
            return self.local_numbers(layout, column, data_type, rows, malformed);
        }
        macro_rules! numbers {
            ($parse:expr) => {{
                let (values, nulls) = column.parse(rows, malformed, $parse);
                Flat::new(values, nulls)
            }};
        }
        Ok(match *data_type {
            DataType::String | DataType::Binary => column.strings(rows),
            DataType::Byte => numbers!(integer::<i8>),
            DataType::Short => numbers!(integer::<i16>),
            DataType::Integer => numbers!(integer::<i32>),
            DataType::Long => numbers!(text::parse_integer),
            DataType::Float => numbers!(|field| self.float(field)),
            DataType::Double => numbers!(|field| self.double(field)),
            DataType::Date => numbers!(|field| temporal.date(field)),
            DataType::Time(digits) => numbers!(|field| temporal.time(field, digits)),
            DataType::Timestamp => numbers!(|field| temporal.timestamp(field)),
            DataType::TimestampNtz => numbers!(|field| temporal.timestamp_ntz(field)),
            DataType::YearMonthInterval(first, last) => {
                numbers!(|field| text::parse_year_month_interval(field, first, last).ok())
            }
            DataType::DayTimeInterval(first, last) => {
                numbers!(|field| text::parse_day_time_interval(field, first, last).ok())
            }
            DataType::Decimal(decimal) => {
                let mark = self.locale.unwrap_or(DecimalMark::Point);
                let (values, nulls) = column.parse(rows, malformed, |field| {
                    text::parse_decimal(mark.plain(field, &mut scratch), decimal)
                });
                Flat::decimals(values, nulls)
            }
            DataType::Boolean => {
                let (values, nulls) = column.parse(rows, malformed, boolean);
                Flat::new(simd::mask(&values, |value| value), nulls)
            }
            _ => return Err(Error::not_implemented(format!("{} in CSV", data_type.quoted()))),
        })
    }

    /// As [`Self::convert`], for a file whose numbers may have a decimal comma or grouped digits.
    fn local_numbers(
        &self,
        layout: &Layout,
        mut column: Column,
        data_type: &DataType,
        rows: &[u32],
        malformed: &mut Vec<u32>,
    ) -> Result<Flat> {
        let (mut builder, mut scratch) = (Builder::new(data_type), Vec::new());
        for &row in rows {
            let Some(field) = column.get(row) else {
                builder.push_null();
                continue;
            };
            let plain = layout.plain_number(field, &mut scratch).ok_or_else(|| ambiguous(field))?;
            let pushed = match *data_type {
                DataType::Byte => integer::<i8>(plain).map(|value| builder.push(value)),
                DataType::Short => integer::<i16>(plain).map(|value| builder.push(value)),
                DataType::Integer => integer::<i32>(plain).map(|value| builder.push(value)),
                DataType::Long => integer::<i64>(plain).map(|value| builder.push(value)),
                DataType::Float => self.float(plain).map(|value| builder.push(value)),
                DataType::Decimal(decimal) => {
                    text::parse_decimal(plain, decimal).map(|value| builder.push_decimal(value))
                }
                _ => self.double(plain).map(|value| builder.push(value)),
            };
            if pushed.transpose()?.is_none() {
                builder.push_null();
                malformed.push(row);
            }
        }
        Ok(builder.finish())
    }

    #[inline]
    pub(super) fn double(&self, field: &[u8]) -> Option<f64> {
        self.special_float(field).or_else(|| text::parse_double(java_number(field)?))
    }

    #[inline]
    fn float(&self, field: &[u8]) -> Option<f32> {
        let special = self.special_float(field).map(|value| value as f32);
        special.or_else(|| text::parse_float(java_number(field)?))
    }

    #[inline]
    fn special_float(&self, field: &[u8]) -> Option<f64> {
        let is_it = |word: &[u8]| word.first() == field.first() && word == field;
        self.special_floats.iter().find(|(word, _)| is_it(word)).map(|(_, value)| *value)
    }
}

impl Column<'_> {
    /// A field's text, or `None` for a null.
    #[inline(always)]
    pub(super) fn get(&mut self, row: u32) -> Option<&[u8]> {
        let field = self.window.field(row as usize, self.column);
        let content = self.window.dialect.content(field, &mut self.scratch)?;
        let content = if content.is_empty() { &self.conversion.empty_value } else { content };
        (!self.conversion.is_null(content)).then_some(content)
    }

    fn parse<T: Default>(
        &mut self,
        rows: &[u32],
        malformed: &mut Vec<u32>,
        mut parse: impl FnMut(&[u8]) -> Option<T>,
    ) -> (Vec<T>, Option<NullBuffer>) {
        let mut nulls = Nulls::new(rows.len());
        let value = |(position, &row): (usize, &u32)| match self.get(row).map(&mut parse) {
            Some(Some(value)) => value,
            failed => {
                malformed.extend(failed.map(|_| row));
                nulls.mark(position);
                T::default()
            }
        };
        (rows.iter().enumerate().map(value).collect(), nulls.finish())
    }

    fn strings(&mut self, rows: &[u32]) -> Flat {
        let mut strings = StringsBuilder::with_capacity(rows.len());
        let mut nulls = Nulls::new(rows.len());
        for (position, &row) in rows.iter().enumerate() {
            strings.push(self.get(row).unwrap_or_else(|| {
                nulls.mark(position);
                &[]
            }));
        }
        Flat::new(strings.finish(), nulls.finish())
    }
}

/// Validity bits that cost nothing for the rows that are valid.
struct Nulls {
    bits: Vec<u8>,
    rows: usize,
}

impl Nulls {
    fn new(rows: usize) -> Self {
        Self { bits: vec![u8::MAX; rows.div_ceil(8)], rows }
    }

    #[inline]
    fn mark(&mut self, row: usize) {
        self.bits[row / 8] &= !(1 << (row % 8));
    }

    fn finish(self) -> Option<NullBuffer> {
        NullBuffer::from_unsliced_buffer(self.bits, self.rows)
    }
}

#[inline]
fn integer<T: TryFrom<i64>>(field: &[u8]) -> Option<T> {
    text::parse_integer(field)?.try_into().ok()
}

#[inline]
pub(super) fn boolean(field: &[u8]) -> Option<bool> {
    let is_true = field.eq_ignore_ascii_case(b"true");
    (is_true || field.eq_ignore_ascii_case(b"false")).then_some(is_true)
}

/// The trimmed text, unless it is a word that a cast takes and Java does not, such as `nan`.
#[inline]
fn java_number(field: &[u8]) -> Option<&[u8]> {
    let number = text::trim(field);
    let unsigned = if let [b'+' | b'-', rest @ ..] = number { rest } else { number };
    matches!(unsigned, [b'0'..=b'9' | b'.', ..] | b"NaN" | b"Infinity").then_some(number)
}

pub(super) fn ambiguous(field: &[u8]) -> Error {
    let field = String::from_utf8_lossy(field);
    Condition::new(ErrorClass::Spark, "MALFORMED_CSV_RECORD", "KD000")
        .error(format!(
            "The comma in the number {field} may mark decimals or thousands. Set the option \
             `locale`: \"de-DE\" for decimals, or \"en-US\" for thousands."
        ))
        .with("badRecord", field)
}
