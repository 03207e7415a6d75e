//! Reads JSON records straight into vector builders, by Spark's rules for each type.

mod documents;
mod variants;

use base64::Engine;
pub use documents::DocumentParser;
use firesteel_types::{Condition, DataType, ErrorClass, Field, Result, recurse};
use firesteel_vector::{Builder, Flat, Native, Values};
use foldhash::HashMap;

use super::cursor::{Cursor, NON_NUMERIC_NUMBERS, Scanned, Token};
use super::names::KnownName;
use super::{Records, Syntax};
use crate::locale::DecimalMark;
use crate::options::{OptionReader, ParseMode, malformed_record};
use crate::temporal::TemporalFormats;
use crate::text;
use crate::text::digits::ShortNumber;
use crate::variant::{Encoder, record_column};

const INVALID_JSON_SCHEMA_MAP_TYPE: Condition =
    Condition::new(ErrorClass::Analysis, "INVALID_JSON_SCHEMA_MAP_TYPE", "22032");

/// Reads records as the columns that it was made for, and skips their other fields.
pub struct Parser {
    row_type: DataType,
    root: Members,
    /// Which column takes the text of a malformed record.
    corrupt_record_column: Option<usize>,
    /// Whether each record is one variant.
    reads_whole_records: bool,
    mode: ParseMode,
    syntax: Syntax,
    decimal_mark: DecimalMark,
    temporal: TemporalFormats,
}

/// Rows under construction.
pub struct RowsBuilder<'a> {
    parser: &'a Parser,
    rows: Builder,
    corrupt_records: Builder,
    scratch: Vec<u8>,
    encoder: Encoder,
    /// For each struct, names in the order that they came in, each with the field that it is if it
    /// is one. Files keep to one order, though it is seldom the schema's, so this spares look-ups.
    order: Vec<Vec<(KnownName, Option<usize>)>>,
}

/// How many names of a struct are kept in order, and how many in a row an object may lack.
const MOST_KNOWN_NAMES: usize = 2048;
const MOST_ABSENT_NAMES: usize = 8;

enum Shape {
    Scalar(DataType),
    Array(Box<Shape>),
    Map(Box<Shape>),
    Struct(Members),
}

struct Members {
    /// Tells this struct from the others of a schema.
    id: usize,
    shapes: Vec<Shape>,
    positions: HashMap<Box<[u8]>, usize>,
}

/// How a value fitted its type. Nothing is pushed for one that did not fit at all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    /// A struct in it has a null for a field that did not fit.
    Partly,
    No,
}

impl Parser {
    pub fn new(columns: &[Field], options: OptionReader, time_zone: &str) -> Result<Self> {
        options.refuse(&["explodeEmbeddedArray"])?;
        let corrupt = options.corrupt_record_column();
        let mut root = Members::new(columns, &mut 0)?;
        Ok(Self {
            row_type: DataType::Struct(columns.into()),
            corrupt_record_column: root.positions.remove(corrupt.as_bytes()),
            root,
            reads_whole_records: record_column(options).is_some(),
            mode: options.mode(),
            syntax: Syntax::new(options)?,
            decimal_mark: DecimalMark::of(options)?.unwrap_or(DecimalMark::Point),
            temporal: TemporalFormats::for_reading(options, time_zone)?,
        })
    }

    pub fn builder(&self) -> RowsBuilder<'_> {
        RowsBuilder {
            parser: self,
            rows: Builder::new(&self.row_type),
            corrupt_records: Builder::new(&DataType::String),
            scratch: Vec::new(),
            encoder: Encoder::default(),
            order: Vec::new(),
        }
    }
}

impl Members {
    fn new(fields: &[Field], next_id: &mut usize) -> Result<Self> {
        let id = std::mem::replace(next_id, *next_id + 1);
        let shapes = fields.iter().map(|field| Shape::new(&field.data_type, next_id));
        let names = fields.iter().map(|field| field.name.as_bytes().into());
        Ok(Self { id, shapes: shapes.collect::<Result<_>>()?, positions: names.zip(0..).collect() })
    }
}

impl Shape {
    fn new(data_type: &DataType, next_id: &mut usize) -> Result<Self> {
        recurse(|| match data_type {
            DataType::Array { element, .. } => Ok(Self::Array(Self::new(element, next_id)?.into())),
            DataType::Map { key, value, .. } if **key == DataType::String => {
                Ok(Self::Map(Self::new(value, next_id)?.into()))
            }
            DataType::Map { .. } => Err(INVALID_JSON_SCHEMA_MAP_TYPE
                .error(format!("The keys of {} must be strings in JSON.", data_type.quoted()))
                .with("jsonSchema", data_type.quoted())),
            DataType::Struct(fields) => Members::new(fields, next_id).map(Self::Struct),
            DataType::User(user) => Self::new(&user.storage, next_id),
            scalar => Ok(Self::Scalar(scalar.clone())),
        })
    }
}

impl RowsBuilder<'_> {
    /// Reads records until there are `rows` rows, which a record that is an array may overshoot.
    pub fn fill(&mut self, records: &mut Records, rows: usize) -> Result<usize> {
        let parser = self.parser;
        let mut built = std::mem::replace(&mut self.rows, Builder::new(&DataType::Null));
        while built.len() < rows {
            let before = built.len();
            let Some((fit, record)) = records.next(|cursor| self.record(cursor, &mut built)) else {
                break;
            };
            let fit = fit.unwrap_or(Fit::No);
            match (fit, parser.mode) {
                (Fit::Whole, _) | (Fit::Partly, ParseMode::Permissive) => {}
                (_, ParseMode::FailFast) => return Err(malformed_record(record)),
                (_, ParseMode::DropMalformed) => built.truncate(before),
                (Fit::No, ParseMode::Permissive) => {
                    built.truncate(before);
                    built.push_null();
                }
            }
            if parser.corrupt_record_column.is_some() {
                for _ in before..built.len() {
                    match fit {
                        Fit::Whole => self.corrupt_records.push_null(),
                        _ => self.corrupt_records.push_bytes(record)?,
                    }
                }
            }
        }
        self.rows = built;
        Ok(self.rows.len())
    }

    /// Takes the columns of the rows that were read so far.
    pub fn take(&mut self) -> Vec<Flat> {
        let rows = std::mem::replace(&mut self.rows, Builder::new(&self.parser.row_type)).finish();
        let Values::Struct { fields, .. } = rows.values() else { return Vec::new() };
        let mut columns = fields.to_vec();
        if let Some(column) = self.parser.corrupt_record_column {
            let fresh = Builder::new(&DataType::String);
            columns[column] = std::mem::replace(&mut self.corrupt_records, fresh).finish();
        }
        columns
    }

    fn record(&mut self, cursor: &mut Cursor, rows: &mut Builder) -> Scanned<Fit> {
        if self.parser.reads_whole_records {
            return self.variant_record(cursor, rows);
        }
        let root = &self.parser.root;
        match cursor.token()? {
            Token::Object => self.object(cursor, root, rows),
            Token::Array => {
                let mut fit = Fit::Whole;
                while cursor.next_element()? {
                    fit = fit.max(match cursor.token()? {
                        Token::Object => self.object(cursor, root, rows)?,
                        other => cursor.finish(other).map(|()| Fit::No)?,
                    });
                }
                Ok(fit)
            }
            _ => Ok(Fit::No),
        }
    }

    fn object(&mut self, cursor: &mut Cursor, of: &Members, out: &mut Builder) -> Scanned<Fit> {
        let (row, mut fit, mut nth) = (out.len(), Fit::Whole, 0);
        if self.order.len() <= of.id {
            self.order.resize_with(of.id + 1, Vec::new);
        }
        let fields = out.children();
        let mut filled = 0;
        while cursor.next_member()? {
            let position = match self.order[of.id].get(nth) {
                Some((expected, position)) if cursor.eat_name(expected) => {
                    nth += 1;
                    *position
                }
                _ => self.unexpected_name(cursor, of, &mut nth)?,
            };
            let Some(position) = position else {
                cursor.skip()?;
                continue;
            };
            let field = &mut fields[position];
            // Of two fields with one name, the later counts.
            if field.len() > row {
                field.truncate(row);
                filled -= 1;
            }
            let fitted = self.value(cursor, &of.shapes[position], field)?;
            filled += usize::from(fitted != Fit::No);
            fit = fit.max(fitted.min(Fit::Partly));
        }
        if filled < fields.len() {
            fields.iter_mut().filter(|field| field.len() == row).for_each(Builder::push_null);
        }
        Ok(if out.end_nested().is_ok() { fit } else { Fit::No })
    }

    /// Reads a name and gives its field, moving `nth` to the name that is likely to follow.
    fn unexpected_name(
        &mut self,
        cursor: &mut Cursor,
        of: &Members,
        nth: &mut usize,
    ) -> Scanned<Option<usize>> {
        let (name, order) = (cursor.name()?.content(&mut self.scratch), &mut self.order[of.id]);
        let mut ahead = order[*nth..].iter().take(1 + MOST_ABSENT_NAMES);
        if let Some(absent) = ahead.position(|(known, _)| *known.name == *name) {
            *nth += absent + 1;
            return Ok(order[*nth - 1].1);
        }
        let position = of.positions.get(name).copied();
        if order.len() < MOST_KNOWN_NAMES {
            order.insert(*nth, (KnownName::new(name), position));
            *nth += 1;
        }
        Ok(position)
    }

    /// Reads the commonest values without making a token of them.
    #[inline(always)]
    fn value(&mut self, cursor: &mut Cursor, shape: &Shape, out: &mut Builder) -> Scanned<Fit> {
        let pushed = match (shape, cursor.peek()?) {
            (Shape::Scalar(DataType::String), b'"') => {
                Some(out.push_bytes(cursor.string(b'"')?.content(&mut self.scratch)))
            }
            (Shape::Scalar(DataType::Long), _) => {
                cursor.short_number(ShortNumber::integer::<i64>).map(|value| out.push(value))
            }
            (Shape::Scalar(DataType::Integer), _) => {
                cursor.short_number(ShortNumber::integer::<i32>).map(|value| out.push(value))
            }
            (Shape::Scalar(DataType::Double), _) => cursor
                .short_number(
                    #[inline(always)]
                    |number| number.double(),
                )
                .map(|value| out.push(value)),
            (Shape::Scalar(DataType::Decimal(decimal)), _) => cursor
                .short_number(|number| number.decimal(*decimal))
                .map(|value| out.push_decimal(value.into())),
            _ => None,
        };
        match pushed {
            Some(pushed) => Ok(if pushed.is_ok() { Fit::Whole } else { Fit::No }),
            None => self.any_value(cursor, shape, out),
        }
    }

    fn any_value(&mut self, cursor: &mut Cursor, shape: &Shape, out: &mut Builder) -> Scanned<Fit> {
        let start = cursor.at;
        let token = cursor.token()?;
        let pushed = match (shape, token) {
            (Shape::Scalar(DataType::Variant), _) => return self.variant(cursor, token, out),
            (_, Token::Null) => {
                out.push_null();
                return Ok(Fit::Whole);
            }
            (Shape::Struct(members), Token::Object) => {
                return recurse(|| self.object(cursor, members, out));
            }
            (Shape::Array(_), Token::Array) | (Shape::Map(_), Token::Object) => {
                return recurse(|| self.list(cursor, shape, out));
            }
            (Shape::Scalar(DataType::String), Token::String(string)) => {
                out.push_bytes(string.content(&mut self.scratch)).ok()
            }
            (Shape::Scalar(DataType::String), _) => {
                cursor.finish(token)?;
                out.push_bytes(&cursor.text[start..cursor.at]).ok()
            }
            (Shape::Scalar(data_type), _) if !matches!(token, Token::Object | Token::Array) => {
                self.scalar(data_type, token, out)
            }
            _ => cursor.finish(token).map(|()| None)?,
        };
        Ok(if pushed.is_some() { Fit::Whole } else { Fit::No })
    }

    /// An array or a map, which does not fit unless each of its items does.
    fn list(&mut self, cursor: &mut Cursor, shape: &Shape, out: &mut Builder) -> Scanned<Fit> {
        let mut fit = Fit::Whole;
        match (shape, out.children()) {
            (Shape::Array(element), [items]) => {
                while cursor.next_element()? {
                    fit = fit.max(self.value(cursor, element, items)?);
                }
            }
            (Shape::Map(value), [entries]) => {
                while let Some(name) = cursor.next_name()? {
                    let [keys, values] = entries.children() else { return Ok(Fit::No) };
                    let key = keys.push_bytes(name.content(&mut self.scratch));
                    fit = fit.max(self.value(cursor, value, values)?);
                    if key.and_then(|()| entries.end_nested()).is_err() {
                        fit = Fit::No;
                    }
                }
            }
            _ => fit = Fit::No,
        }
        if fit == Fit::No || out.end_nested().is_err() {
            out.truncate(out.len());
            return Ok(Fit::No);
        }
        Ok(fit)
    }

    #[inline]
    fn scalar(&mut self, data_type: &DataType, token: Token, out: &mut Builder) -> Option<()> {
        fn integer<T: Native + TryFrom<i64>>(digits: &[u8], out: &mut Builder) -> Option<()> {
            out.push(T::try_from(text::parse_integer(digits)?).ok()?).ok()
        }
        use Token::{Float, Integer};
        match (data_type, token) {
            (DataType::Long, Integer(digits)) => integer::<i64>(digits, out),
            (DataType::Integer, Integer(digits)) => integer::<i32>(digits, out),
            (DataType::Short, Integer(digits)) => integer::<i16>(digits, out),
            (DataType::Byte, Integer(digits)) => integer::<i8>(digits, out),
            (DataType::Double, Integer(number) | Float(number)) => {
                out.push(text::parse_double(number)?).ok()
            }
            (DataType::Float, Integer(number) | Float(number)) => {
                out.push(text::parse_float(number)?).ok()
            }
            (DataType::Decimal(decimal), Integer(number) | Float(number)) => {
                out.push_decimal(text::parse_decimal(number, *decimal)?).ok()
            }
            (DataType::Boolean, Token::True) => out.push_boolean(true).ok(),
            (DataType::Boolean, Token::False) => out.push_boolean(false).ok(),
            (DataType::Timestamp, Integer(seconds)) => {
                out.push(text::parse_integer(seconds)?.checked_mul(1_000_000)?).ok()
            }
            (_, Token::String(string)) => {
                self.parser.spelled(data_type, string.content(&mut self.scratch), out)
            }
            _ => None,
        }
    }
}

impl Parser {
    /// Pushes a value of a type that JSON lacks, and so writes as a string.
    fn spelled(&self, data_type: &DataType, text: &[u8], out: &mut Builder) -> Option<()> {
        let is_word = self.syntax.non_numeric_numbers && NON_NUMERIC_NUMBERS.contains(&text);
        let pushed = match *data_type {
            DataType::Double if is_word => out.push(text::parse_double(text)?),
            DataType::Float if is_word => out.push(text::parse_float(text)?),
            DataType::Decimal(decimal) => {
                let plain = &mut Vec::new();
                let plain = self.decimal_mark.plain(text, plain);
                out.push_decimal(text::parse_decimal(plain, decimal)?)
            }
            DataType::Binary => {
                out.push_bytes(&base64::engine::general_purpose::STANDARD.decode(text).ok()?)
            }
            DataType::Date => out.push(self.temporal.date(text)?),
            DataType::Time(digits) => out.push(self.temporal.time(text, digits)?),
            DataType::Timestamp => out.push(self.temporal.timestamp(text)?),
            DataType::TimestampNtz => out.push(self.temporal.timestamp_ntz(text)?),
            DataType::YearMonthInterval(first, last) => {
                out.push(text::parse_year_month_interval(text, first, last).ok()?)
            }
            DataType::DayTimeInterval(first, last) => {
                out.push(text::parse_day_time_interval(text, first, last).ok()?)
            }
            DataType::CalendarInterval => {
                out.push(text::parse_calendar_interval(text).ok()?.pack())
            }
            _ => return None,
        };
        pushed.ok()
    }
}
