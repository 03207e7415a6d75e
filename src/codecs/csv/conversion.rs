//! Turns a column of CSV fields into a vector, by Spark's rules for each type.

use firesteel_types::{Condition, DataType, Error, ErrorClass, Result};
use firesteel_vector::{Builder, Flat, Native, NullBuffer, simd};

use super::column::Column;
use super::lanes::Lane;
use super::{Layout, Tokenizer};
use crate::locale::DecimalMark;
use crate::options::OptionReader;
use crate::temporal::TemporalFormats;
use crate::text;
use crate::text::digits::ShortNumber;

/// The options that say what a field's text means.
pub struct Conversion {
    pub(super) null_value: Vec<u8>,
    pub(super) empty_value: Vec<u8>,
    /// The user's words for NaN and the two infinities.
    special_floats: [(Vec<u8>, f64); 3],
    pub(super) locale: Option<DecimalMark>,
    pub(super) temporal: TemporalFormats,
    pub(super) prefer_date: bool,
    /// Whether each record is one variant.
    pub reads_whole_records: bool,
    /// Whether no option gives digits a meaning other than their number.
    pub(super) digits_are_numbers: bool,
}

impl Conversion {
    pub fn new(options: OptionReader, time_zone: &str) -> Result<Self> {
        let word = |name, default: &str| options.text(name).unwrap_or(default).as_bytes().to_vec();
        let has_digits = |name| word(name, "").iter().any(u8::is_ascii_digit);
        let words = ["nullValue", "nanValue", "positiveInf", "negativeInf", "quote", "escape"];
        Ok(Self {
            digits_are_numbers: !words.into_iter().any(has_digits)
                && !matches!(options.text("quote"), Some("-"))
                && !matches!(options.text("escape"), Some("-" | ".")),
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
            reads_whole_records: crate::variant::record_column(options).is_some(),
        })
    }

    #[inline(always)]
    pub fn is_null(&self, text: &[u8]) -> bool {
        text == self.null_value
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
        if *data_type == DataType::Variant {
            return self.variants(layout, window, column, rows);
        }
        let mut column = Column::new(self, window, column);
        let (temporal, mut scratch) = (&self.temporal, Vec::new());
        if layout.has_local_numbers && data_type.is_numeric() {
            return self.local_numbers(layout, column, data_type, rows, malformed);
        }
        let rows_and_malformed = (rows, malformed);
        macro_rules! numbers {
            ($parse:expr) => {
                flat(column.values(rows_and_malformed, |_| None, $parse))
            };
        }
        macro_rules! integers {
            ($type:ty) => {
                flat(column.numbers(
                    rows_and_malformed,
                    #[inline(always)]
                    |lane| lane.integer(),
                    ShortNumber::integer,
                    integer::<$type>,
                ))
            };
        }
        Ok(match *data_type {
            DataType::String | DataType::Binary => column.strings(rows),
            DataType::Byte => integers!(i8),
            DataType::Short => integers!(i16),
            DataType::Integer => integers!(i32),
            DataType::Long => integers!(i64),
            DataType::Float => numbers!(|field| self.float(field)),
            DataType::Double => flat(column.numbers(
                rows_and_malformed,
                #[inline(always)]
                |lane| lane.double(),
                ShortNumber::double,
                |field| self.double(field),
            )),
            DataType::Date => {
                let is_iso = self.digits_are_numbers && temporal.dates_are_iso;
                let raw =
                    |field: &[u8]| text::parse_iso_date(field.try_into().ok().filter(|_| is_iso)?);
                flat(column.values(rows_and_malformed, raw, |field| temporal.date(field)))
            }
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
                let mut parse =
                    |field: &[u8]| text::parse_decimal(mark.plain(field, &mut scratch), decimal);
                let (lane, short) = (Lane::decimal(decimal), |it: ShortNumber| it.decimal(decimal));
                if mark == DecimalMark::Point && decimal.precision <= 18 {
                    let narrow = |field: &[u8]| parse(field).map(|unscaled| unscaled as i64);
                    return Ok(flat(column.numbers(rows_and_malformed, lane, short, narrow)));
                }
                let raw = |field: &[u8]| {
                    let number = ShortNumber::at(field, 0).filter(|it| it.end == field.len())?;
                    let applies = mark == DecimalMark::Point && self.digits_are_numbers;
                    short(number).filter(|_| applies).map(i128::from)
                };
                let (values, nulls) = column.values(rows_and_malformed, raw, parse);
                Flat::decimals(values, nulls)
            }
            DataType::Boolean => {
                let (values, nulls) = column.values(rows_and_malformed, |_| None, boolean);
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

fn flat<T: Native>((values, nulls): (Vec<T>, Option<NullBuffer>)) -> Flat {
    Flat::new(values, nulls)
}

#[inline]
fn integer<T: TryFrom<i64>>(field: &[u8]) -> Option<T> {
    text::parse_integer(field)?.try_into().ok()
}

#[inline]
pub(crate) fn boolean(field: &[u8]) -> Option<bool> {
    let is_true = field.eq_ignore_ascii_case(b"true");
    (is_true || field.eq_ignore_ascii_case(b"false")).then_some(is_true)
}

/// The trimmed text, unless it is a word that a cast takes and Java does not, such as `nan`.
#[inline]
pub(crate) fn java_number(field: &[u8]) -> Option<&[u8]> {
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
