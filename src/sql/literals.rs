//! Numbers, strings, and literals such as `DATE '2024-01-31'`, with Spark's types.

use firesteel_codecs::text::{self, DecimalText, Zone};
use firesteel_plan::unresolved::{Expression, Syntax};
use firesteel_types::{DataType, DecimalType, Error, Result, Value};

use crate::conditions::{
    INVALID_NUMERIC_LITERAL_RANGE, INVALID_TYPED_LITERAL, UNSUPPORTED_TYPED_LITERAL,
};
use crate::parser::Parser;
use crate::tokens::{Kind, split_suffix};

const LITERAL_TYPES: &str =
    r#""DATE", "TIMESTAMP_NTZ", "TIMESTAMP_LTZ", "TIMESTAMP", "INTERVAL", "X", "TIME""#;

impl Parser<'_> {
    /// A number with its minus sign, which belongs to it so that `-2147483648` is an INT.
    pub fn number(&mut self) -> Result<Syntax> {
        let start = self.start();
        let sign = if self.eat("-") { "-" } else { "" };
        let (digits, suffix) = (split_suffix(self.source(0)).0, split_suffix(self.key(0)).1);
        self.advance(1);
        let number = format!("{sign}{digits}");
        let (integer, double) = (number.parse::<i64>().ok(), || number.parse::<f64>().ok());
        let whole = |data_type, most: i64| {
            let value = integer.filter(|value| (-most - 1..=most).contains(value));
            let limits = || ((-most - 1).to_string(), most.to_string());
            (value.map(Value::Integer).ok_or_else(limits), data_type)
        };
        let floating = |data_type, value: Option<f64>, most: &str| {
            let value = value.filter(|value| value.is_finite());
            let limits = || (format!("-{most}"), most.to_owned());
            (value.map(Value::Float).ok_or_else(limits), data_type)
        };
        let (value, data_type) = match suffix {
            "Y" => whole(DataType::Byte, i8::MAX.into()),
            "S" => whole(DataType::Short, i16::MAX.into()),
            "" if number.parse::<i32>().is_ok() => whole(DataType::Integer, i32::MAX.into()),
            _ if suffix == "L" || (suffix.is_empty() && integer.is_some()) => {
                whole(DataType::Long, i64::MAX)
            }
            "F" => {
                let float = number.parse::<f32>().ok().map(f64::from);
                floating(DataType::Float, float, "3.4028234663852886E+38")
            }
            _ if suffix == "D" || (suffix.is_empty() && digits.contains(['e', 'E'])) => {
                floating(DataType::Double, double(), "1.7976931348623157E+308")
            }
            _ => return self.decimal(start, &number),
        };
        let value = value.map_err(|(least, most)| {
            let message = format!(
                "The number {number} is outside the range of {data_type}: {least} to {most}."
            );
            self.error(INVALID_NUMERIC_LITERAL_RANGE, start, message)
                .with("rawStrippedQualifier", &number)
                .with("minValue", least)
                .with("maxValue", most)
                .with("typeName", &data_type)
        })?;
        Ok(Syntax::Literal(value, data_type))
    }

    fn decimal(&self, start: usize, number: &str) -> Result<Syntax> {
        let invalid = || self.invalid_literal(start, "DECIMAL", number);
        let written = DecimalText::parse(number.as_bytes()).ok_or_else(invalid)?;
        let scale = written.scale().max(0);
        let trailing_zeros = scale - written.scale();
        let precision = (written.precision() + trailing_zeros).max(scale);
        let data_type = self.decimal_type(start, precision as u64, scale as u64)?;
        let unscaled = written.unscaled(DecimalType::new(precision as u8, scale as u8));
        Ok(Syntax::Literal(Value::Decimal(unscaled.ok_or_else(invalid)?), data_type))
    }

    /// One or more quoted strings, which join.
    pub fn string(&mut self) -> Result<String> {
        if self.kind(0) != Kind::String {
            return Err(self.unexpected());
        }
        let mut text = String::new();
        while self.kind(0) == Kind::String {
            let source = self.source(0);
            match source.strip_prefix(['r', 'R']) {
                Some(raw) => text.push_str(&raw[1..raw.len() - 1]),
                None => unescape(source, &mut text),
            }
            self.advance(1);
        }
        Ok(text)
    }

    pub fn text_literal(&self, start: usize, text: &str) -> Expression {
        self.node(start, Syntax::Literal(Value::string(text), DataType::String))
    }

    /// A type's name and a string.
    pub fn typed_literal(&mut self) -> Result<Syntax> {
        let (start, name) = (self.start(), self.key(0));
        self.advance(1);
        let text = self.string()?;
        let bytes = text.as_bytes();
        let integer = |value, data_type| Syntax::Literal(Value::Integer(value), data_type);
        let zoned = |data_type| Syntax::ZonedLiteral(text.as_str().into(), data_type);
        let is_special = text::parse_special_date(bytes, &Zone::UTC).is_some();
        let literal = match name {
            "DATE" if is_special => Some(zoned(DataType::Date)),
            "DATE" => text::parse_date(bytes).map(|days| integer(days.into(), DataType::Date)),
            "TIME" => text::parse_time(bytes).map(|nanos| integer(nanos, time_type(&text))),
            "TIMESTAMP_NTZ" if is_special => Some(zoned(DataType::TimestampNtz)),
            "TIMESTAMP_NTZ" => {
                text::parse_timestamp_ntz(bytes).map(|local| integer(local, DataType::TimestampNtz))
            }
            "TIMESTAMP" | "TIMESTAMP_LTZ" => {
                let valid = is_special || text::parse_timestamp(bytes, &Zone::UTC).is_some();
                valid.then(|| zoned(DataType::Timestamp))
            }
            "INTERVAL" => match text::parse_calendar_interval(bytes) {
                Ok(interval) => Some(self.interval_of_units(start, interval, &text)?),
                Err(_) => None,
            },
            "X" => hexadecimal(bytes)
                .map(|bytes| Syntax::Literal(Value::Bytes(bytes.into()), DataType::Binary)),
            _ => {
                let known = LITERAL_TYPES;
                let message =
                    format!("There are no literals of the type \"{name}\", only {known}.");
                return Err(self
                    .error(UNSUPPORTED_TYPED_LITERAL, start, message)
                    .with("unsupportedType", format!("\"{name}\""))
                    .with("supportedTypes", known));
            }
        };
        literal.ok_or_else(|| self.invalid_literal(start, name, &text))
    }

    fn invalid_literal(&self, start: usize, type_name: &str, text: &str) -> Error {
        let message =
            format!("The value of the typed literal \"{type_name}\" is invalid: '{text}'.");
        self.error(INVALID_TYPED_LITERAL, start, message)
            .with("valueType", format!("\"{type_name}\""))
            .with("value", format!("'{text}'"))
    }
}

/// A time has six fractional digits, unless it is written with more.
fn time_type(text: &str) -> DataType {
    let fraction = text.split_once('.').map_or("", |(_, fraction)| fraction);
    DataType::Time(fraction.bytes().take_while(u8::is_ascii_digit).count().clamp(6, 9) as u8)
}

/// An odd first digit is a byte by itself.
fn hexadecimal(digits: &[u8]) -> Option<Vec<u8>> {
    digits.rchunks(2).rev().map(|pair| Some(number_in_base(pair, 16)? as u8)).collect()
}

fn number_in_base(digits: &[u8], base: u32) -> Option<u32> {
    let add = |total: u32, digit: &u8| Some(total * base + char::from(*digit).to_digit(base)?);
    digits.iter().try_fold(0, add)
}

/// Appends what a quoted string stands for.
fn unescape(quoted: &str, out: &mut String) {
    let quote = if quoted.starts_with('"') { '"' } else { '\'' };
    let mut rest = &quoted[1..quoted.len() - 1];
    while let Some(special) = rest.find(['\\', quote]) {
        out.push_str(&rest[..special]);
        let after = &rest[special + 1..];
        let length = match after.chars().next() {
            // `\%` and `\_` keep their backslash, for LIKE to read.
            Some('%' | '_') => {
                out.push('\\');
                0
            }
            Some(letter) => {
                let (escaped, length) =
                    numeric_escape(after).unwrap_or((simple_escape(letter), letter.len_utf8()));
                out.push(escaped);
                length
            }
            None => 0,
        };
        rest = &after[length..];
    }
    out.push_str(rest);
}

fn simple_escape(letter: char) -> char {
    match letter {
        '0' => '\0',
        'b' => '\u{8}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'Z' => '\u{1a}',
        other => other,
    }
}

/// The character of `u00e9`, `U0001F600` or `101`, and the length of that text.
fn numeric_escape(text: &str) -> Option<(char, usize)> {
    let bytes = text.as_bytes();
    let unit = |at: usize| number_in_base(bytes.get(at..at + 4)?, 16);
    let (code, length) = match bytes.first()? {
        b'0' | b'1' => (number_in_base(bytes.get(..3)?, 8)?, 3),
        b'U' => (unit(1)? << 16 | unit(5)?, 9),
        b'u' => match (unit(1)?, unit(7).filter(|_| bytes[5..].starts_with(b"\\u"))) {
            (high @ 0xD800..0xDC00, Some(low @ 0xDC00..0xE000)) => {
                (0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00), 11)
            }
            (code, _) => (code, 5),
        },
        _ => return None,
    };
    // Java encodes half of a surrogate pair as a question mark.
    Some((char::from_u32(code).unwrap_or('?'), length))
}
