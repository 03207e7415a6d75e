//! Type names, and schemas written as `name type, name type`.

use firesteel_plan::tables::StringLength;
use firesteel_types::{
    Collation, Condition, DataType, DayTimeField, DecimalType, Error, Field, Result, YearMonthField,
};

use crate::conditions::{
    DATATYPE_MISSING_SIZE, DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION,
    DECIMAL_SCALE_EXCEEDS_PRECISION, INCOMPLETE_ARRAY, INCOMPLETE_MAP, INCOMPLETE_STRUCT,
    UNSUPPORTED_DATATYPE, UNSUPPORTED_TIME_PRECISION,
};
use crate::parser::Parser;
use crate::tokens::Kind;

/// The interval type from one field to a later one, or of one field, given their names.
pub fn interval_type(first: &str, last: &str) -> Option<DataType> {
    use DayTimeField::{Day, Hour, Minute, Second};
    let year_month = |name: &str| {
        let fields = [YearMonthField::Year, YearMonthField::Month];
        fields.into_iter().find(|field| name.eq_ignore_ascii_case(field.name()))
    };
    let day_time = |name: &str| {
        [Day, Hour, Minute, Second]
            .into_iter()
            .find(|field| name.eq_ignore_ascii_case(field.name()))
    };
    if let (Some(first), Some(last)) = (year_month(first), year_month(last)) {
        return (first <= last).then_some(DataType::YearMonthInterval(first, last));
    }
    let (first, last) = (day_time(first)?, day_time(last)?);
    (first <= last).then_some(DataType::DayTimeInterval(first, last))
}

impl Parser<'_> {
    pub fn data_type(&mut self) -> Result<DataType> {
        self.nested(|parser| match parser.key(0) {
            "ARRAY" | "MAP" | "STRUCT" => parser.nested_type(),
            "INTERVAL" => parser.interval_type(),
            _ => parser.simple_type(),
        })
    }

    /// A list of fields, or a bare type.
    pub fn schema(&mut self) -> Result<DataType> {
        if self.kind(0) == Kind::End {
            return Ok(DataType::Struct([].into()));
        }
        let continues_type = match self.key(0) {
            "INTERVAL" => interval_type(self.key(1), self.key(1)).is_some(),
            _ => matches!(self.key(1), "WITH" | "WITHOUT" | "COLLATE"),
        };
        if continues_type || matches!(self.key(1), "" | "(" | "<" | "<>") {
            return self.data_type();
        }
        Ok(DataType::Struct(self.list(Self::field)?.into()))
    }

    pub fn field(&mut self) -> Result<Field> {
        let name = self.whole_identifier()?;
        self.eat(":");
        let data_type = self.data_type()?;
        let nullable = !self.eat("NOT NULL");
        let comment = if self.eat("COMMENT") { Some(self.string()?) } else { None };
        let metadata = comment.map(|comment| comment_metadata(&comment).into());
        Ok(Field { name, data_type, nullable, metadata })
    }

    fn nested_type(&mut self) -> Result<DataType> {
        if self.eat("STRUCT <>") || self.eat("STRUCT < >") {
            return Ok(DataType::Struct([].into()));
        }
        let data_type = if self.eat("ARRAY <") {
            DataType::array(self.data_type()?, true)
        } else if self.eat("MAP <") {
            let key = self.data_type()?;
            self.expect(",")?;
            DataType::map(key, self.data_type()?, true)
        } else if self.eat("STRUCT <") {
            DataType::Struct(self.list(Self::field)?.into())
        } else {
            return Err(match self.key(0) {
                "ARRAY" => self.incomplete(INCOMPLETE_ARRAY, "<INT>").with("elementType", "<INT>"),
                "MAP" => self.incomplete(INCOMPLETE_MAP, "<STRING, INT>"),
                _ => self.incomplete(INCOMPLETE_STRUCT, "<name: STRING>"),
            });
        };
        self.expect(">")?;
        Ok(data_type)
    }

    fn incomplete(&self, condition: Condition, example: &str) -> Error {
        let name = self.key(0);
        let message = format!("The type {name} must say what it holds, as in {name}{example}.");
        self.error(condition, self.start(), message)
    }

    fn interval_type(&mut self) -> Result<DataType> {
        self.expect("INTERVAL")?;
        let first = self.key(0);
        let Some(of_one_field) = interval_type(first, first) else {
            return Ok(DataType::CalendarInterval);
        };
        self.advance(1);
        if !self.eat("TO") {
            return Ok(of_one_field);
        }
        let range = interval_type(first, self.key(0)).filter(|range| *range != of_one_field);
        let range = range.ok_or_else(|| self.unexpected())?;
        self.advance(1);
        Ok(range)
    }

    fn simple_type(&mut self) -> Result<DataType> {
        let start = self.start();
        let name = self.identifier()?.to_ascii_uppercase();
        if matches!(&*name, "GEOMETRY" | "GEOGRAPHY") && self.at("(") {
            return self.spatial_type(name == "GEOGRAPHY");
        }
        let sizes = if self.at("(") { self.arguments(Self::size)? } else { Vec::new() };
        let data_type = match (&*name, &sizes[..]) {
            ("BOOLEAN", []) => DataType::Boolean,
            ("TINYINT" | "BYTE", []) => DataType::Byte,
            ("SMALLINT" | "SHORT", []) => DataType::Short,
            ("INT" | "INTEGER", []) => DataType::Integer,
            ("BIGINT" | "LONG", []) => DataType::Long,
            ("FLOAT" | "REAL", []) => DataType::Float,
            ("DOUBLE", []) => DataType::Double,
            ("DECIMAL" | "DEC" | "NUMERIC", [] | [_] | [_, _]) => {
                let (precision, scale) = (sizes.first().unwrap_or(&10), sizes.get(1).unwrap_or(&0));
                self.decimal_type(start, *precision, *scale)?
            }
            ("STRING", []) | ("CHAR" | "CHARACTER" | "VARCHAR", [_]) => {
                let length = sizes.first().map(|&size| size.min(i32::MAX as u64) as u32);
                let limit =
                    if name == "VARCHAR" { StringLength::AtMost } else { StringLength::Exactly };
                let collation = match self.eat("COLLATE") {
                    true => Collation::named(&self.qualified_name()?.join("."))?,
                    false => Collation::BINARY,
                };
                if collation == Collation::BINARY {
                    self.string_lengths.push(length.map_or(StringLength::Any, limit));
                } else if length.is_some() {
                    return Err(self.lacks("A CHAR or VARCHAR with a collation"));
                }
                collation.string_type()
            }
            ("CHAR" | "CHARACTER" | "VARCHAR", []) => {
                let message = format!("The type {name} needs a length, as in {name}(10).");
                let error = self.error(DATATYPE_MISSING_SIZE, start, message);
                return Err(error.with("type", format!("\"{name}\"")));
            }
            ("BINARY", []) => DataType::Binary,
            ("DATE", []) => DataType::Date,
            ("TIME", [] | [_]) => self.time_type(start, *sizes.first().unwrap_or(&6))?,
            ("TIMESTAMP", [] | [6]) if self.eat("WITHOUT TIME ZONE") => DataType::TimestampNtz,
            ("TIMESTAMP", [] | [6]) if self.eat("WITH LOCAL TIME ZONE") => DataType::Timestamp,
            ("TIMESTAMP" | "TIMESTAMP_LTZ", [] | [6]) => DataType::Timestamp,
            ("TIMESTAMP_NTZ", [] | [6]) => DataType::TimestampNtz,
            ("VARIANT", []) => DataType::Variant,
            ("VOID", []) => DataType::Null,
            _ => {
                let written = self.text[start..self.origin(start).end].to_uppercase();
                let message = format!("Unsupported data type \"{written}\".");
                let error = self.error(UNSUPPORTED_DATATYPE, start, message);
                return Err(error.with("typeName", format!("\"{written}\"")));
            }
        };
        Ok(data_type)
    }

    /// A whole number without a sign or a suffix.
    pub fn size(&mut self) -> Result<u64> {
        let size = self.key(0).parse().map_err(|_| self.unexpected())?;
        self.advance(1);
        Ok(size)
    }

    pub fn decimal_type(&self, start: usize, precision: u64, scale: u64) -> Result<DataType> {
        let limit = DecimalType::MAX_PRECISION;
        let error = if scale > precision {
            let message = format!("Decimal scale {scale} exceeds its precision {precision}.");
            self.error(DECIMAL_SCALE_EXCEEDS_PRECISION, start, message).with("scale", scale)
        } else if precision > limit.into() {
            let message = format!("Decimal precision {precision} exceeds max precision {limit}.");
            self.error(DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION, start, message)
                .with("maxPrecision", limit)
        } else {
            return Ok(DataType::decimal(precision as u8, scale as u8));
        };
        Err(error.with("precision", precision))
    }

    fn time_type(&mut self, start: usize, digits: u64) -> Result<DataType> {
        self.eat("WITHOUT TIME ZONE");
        if digits > 9 {
            let message = format!("A TIME has 0 to 9 fractional digits, not {digits}.");
            let error = self.error(UNSUPPORTED_TIME_PRECISION, start, message);
            return Err(error.with("precision", digits));
        }
        Ok(DataType::Time(digits as u8))
    }
}

fn comment_metadata(comment: &str) -> String {
    serde_json::json!({ "comment": comment }).to_string()
}
