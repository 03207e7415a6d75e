//! Spark's inference of a schema from JSON records.
//!
//! Nearly every record fits what is already known, and is only walked. One that does not is checked
//! first and walked again, so that a broken record adds no field.

use firesteel_types::{DataType, Field, Fields, Result, recurse};
use foldhash::HashMap;

use super::cursor::{Cursor, Fault, Scanned, Token};
use super::names::KnownName;
use super::{Records, Syntax};
use crate::number_types::{decimal_type, wider_number};
use crate::options::{OptionReader, ParseMode, malformed_record};
use crate::temporal::TemporalFormats;
use crate::text;

pub struct InferenceRules {
    primitives_as_string: bool,
    prefers_decimal: bool,
    infers_timestamps: bool,
    drops_null_fields: bool,
    mode: ParseMode,
    corrupt_record_column: String,
    temporal: TemporalFormats,
}

/// What is known of the records seen so far.
#[derive(Default)]
pub struct Inference {
    root: Members,
    saw_malformed: bool,
}

enum Guess {
    Scalar(DataType),
    Array(Box<Guess>),
    Object(Members),
}

#[derive(Default)]
struct Members {
    /// In the order in which they were first seen, which is the likeliest order of the next record.
    fields: Vec<(KnownName, Guess)>,
    positions: HashMap<Box<[u8]>, usize>,
}

const UNKNOWN: Guess = Guess::Scalar(DataType::Null);
const STRING: Guess = Guess::Scalar(DataType::String);

/// One walk over a record. Unless it `may_widen`, it stops at the first thing that is new.
struct Walk<'a> {
    rules: &'a InferenceRules,
    may_widen: bool,
    scratch: Vec<u8>,
}

impl InferenceRules {
    pub fn new(options: OptionReader, time_zone: &str) -> Result<Self> {
        let flag = |name| options.flag(name).map(|flag| flag.unwrap_or(false));
        Ok(Self {
            primitives_as_string: flag("primitivesAsString")?,
            prefers_decimal: flag("prefersDecimal")?,
            infers_timestamps: flag("inferTimestamp")?,
            drops_null_fields: flag("dropFieldIfAllNull")?,
            mode: options.mode(),
            corrupt_record_column: options.corrupt_record_column().to_owned(),
            temporal: TemporalFormats::for_reading(options, time_zone)?,
        })
    }

    /// The type of one document, which need not be an object.
    pub fn type_of(&self, document: &[u8], syntax: Syntax) -> Result<DataType> {
        let (mut cursor, mut guess) = (Cursor::new(document, 0, syntax), UNKNOWN);
        if cursor.peek().is_ok() {
            let mut walk = Walk { rules: self, may_widen: true, scratch: Vec::new() };
            walk.value(&mut cursor, &mut guess).map_err(|_| malformed_record(document))?;
        }
        let outermost = |guess| match guess {
            Guess::Object(members) => DataType::Struct(self.fields(members)),
            other => self.data_type(other).unwrap_or(DataType::String),
        };
        Ok(match guess {
            Guess::Array(element) => DataType::array(outermost(*element), true),
            other => outermost(other),
        })
    }

    /// The type of a guess, or `None` where Spark leaves the field out.
    fn data_type(&self, guess: Guess) -> Option<DataType> {
        recurse(|| match guess {
            Guess::Scalar(DataType::Null) => (!self.drops_null_fields).then_some(DataType::String),
            Guess::Scalar(data_type) => Some(data_type),
            Guess::Array(element) => Some(DataType::array(self.data_type(*element)?, true)),
            Guess::Object(members) => {
                Some(self.fields(members)).filter(|it| !it.is_empty()).map(DataType::Struct)
            }
        })
    }

    fn fields(&self, members: Members) -> Fields {
        let field = |(KnownName { name, .. }, guess)| {
            Some(Field::new(String::from_utf8_lossy(&name), self.data_type(guess)?, true))
        };
        let mut fields: Vec<_> = members.fields.into_iter().filter_map(field).collect();
        fields.sort_by(|left, right| left.name.encode_utf16().cmp(right.name.encode_utf16()));
        fields.into()
    }
}

impl Inference {
    pub fn observe(&mut self, rules: &InferenceRules, mut records: Records) -> Result<()> {
        let mut walk = Walk { rules, may_widen: false, scratch: Vec::new() };
        while let Some((fits, record)) = records.next(|cursor| walk.record(cursor, &mut self.root))
        {
            if fits != Ok(true) && rules.mode == ParseMode::FailFast {
                return Err(malformed_record(record));
            }
            self.saw_malformed |= fits != Ok(true);
        }
        Ok(())
    }

    pub fn merge(&mut self, other: Self) {
        self.saw_malformed |= other.saw_malformed;
        self.root.merge(other.root);
    }

    pub fn finish(mut self, rules: &InferenceRules) -> Fields {
        if self.saw_malformed && rules.mode == ParseMode::Permissive {
            let position = self.root.add(rules.corrupt_record_column.as_bytes());
            self.root.fields[position].1 = STRING;
        }
        rules.fields(self.root)
    }
}

impl Walk<'_> {
    /// Whether the record is an object, or an array of them.
    fn record(&mut self, cursor: &mut Cursor, root: &mut Members) -> Scanned<bool> {
        let start = cursor.clone();
        self.may_widen = false;
        if matches!(cursor.token()?, Token::Object) && self.object(cursor, root).is_ok() {
            return Ok(true);
        }
        *cursor = start.clone();
        cursor.skip()?;
        self.may_widen = true;
        let mut guess = UNKNOWN;
        self.value(&mut start.clone(), &mut guess)?;
        if let Guess::Array(element) = guess {
            guess = *element;
            if matches!(guess, Guess::Scalar(DataType::Null)) {
                return Ok(true);
            }
        }
        let Guess::Object(members) = guess else { return Ok(false) };
        root.merge(members);
        Ok(true)
    }

    fn widening(&self) -> Scanned<()> {
        if self.may_widen { Ok(()) } else { Err(Fault::Invalid) }
    }

    fn object(&mut self, cursor: &mut Cursor, members: &mut Members) -> Scanned<()> {
        let mut expected = 0;
        while cursor.next_member()? {
            let position = match members.fields.get(expected) {
                Some((likely, _)) if cursor.eat_name(likely) => expected,
                _ => match cursor.name()?.content(&mut self.scratch) {
                    name if self.may_widen => members.add(name),
                    name => *members.positions.get(name).ok_or(Fault::Invalid)?,
                },
            };
            self.value(cursor, &mut members.fields[position].1)?;
            expected = position + 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn value(&mut self, cursor: &mut Cursor, guess: &mut Guess) -> Scanned<()> {
        let token = cursor.token()?;
        match (token, &*guess) {
            (_, Guess::Scalar(DataType::String)) => cursor.finish(token),
            (Token::Integer(digits), Guess::Scalar(DataType::Long)) if digits.len() <= 18 => Ok(()),
            (Token::Null, _)
            | (Token::True | Token::False, Guess::Scalar(DataType::Boolean))
            | (Token::Integer(_) | Token::Float(_), Guess::Scalar(DataType::Double)) => Ok(()),
            (Token::Object | Token::Array, _) => recurse(|| self.container(cursor, token, guess)),
            _ => self.scalar(token, guess),
        }
    }

    fn scalar(&mut self, token: Token, guess: &mut Guess) -> Scanned<()> {
        let seen = self.scalar_type(token);
        if let Guess::Scalar(known) = guess
            && wider_scalar(known, &seen) == *known
        {
            return Ok(());
        }
        if seen != DataType::Null {
            self.widening()?;
            guess.merge(Guess::Scalar(seen));
        }
        Ok(())
    }

    fn container(&mut self, cursor: &mut Cursor, opener: Token, guess: &mut Guess) -> Scanned<()> {
        match (opener, &mut *guess) {
            (Token::Object, Guess::Object(members)) => self.object(cursor, members),
            (Token::Array, Guess::Array(element)) => {
                while cursor.next_element()? {
                    self.value(cursor, element)?;
                }
                Ok(())
            }
            (_, Guess::Scalar(DataType::String)) => cursor.finish(opener),
            _ => {
                self.widening()?;
                guess.merge(match opener {
                    Token::Object => Guess::Object(Members::default()),
                    _ => Guess::Array(Box::new(UNKNOWN)),
                });
                self.container(cursor, opener, guess)
            }
        }
    }

    fn scalar_type(&mut self, token: Token) -> DataType {
        let rules = self.rules;
        match token {
            Token::String(string) => match string.content(&mut self.scratch) {
                [] => DataType::Null,
                text if rules.infers_timestamps && rules.temporal.is_timestamp(text) => {
                    DataType::Timestamp
                }
                text if rules.prefers_decimal => decimal_type(text).unwrap_or(DataType::String),
                _ => DataType::String,
            },
            _ if rules.primitives_as_string => DataType::String,
            Token::Integer(digits) if text::parse_integer(digits).is_some() => DataType::Long,
            Token::Integer(digits) => decimal_type(digits).unwrap_or(DataType::Double),
            Token::Float(number) if rules.prefers_decimal => {
                decimal_type(number).unwrap_or(DataType::Double)
            }
            Token::Float(_) => DataType::Double,
            _ => DataType::Boolean,
        }
    }
}

fn wider_scalar(known: &DataType, seen: &DataType) -> DataType {
    match (known, seen) {
        (DataType::Null, other) | (other, DataType::Null) => other.clone(),
        _ if known == seen => known.clone(),
        _ => wider_number(known, seen).unwrap_or(DataType::String),
    }
}

impl Guess {
    fn merge(&mut self, other: Self) {
        recurse(|| match (&mut *self, other) {
            (Self::Scalar(known), Self::Scalar(seen)) => *known = wider_scalar(known, &seen),
            (_, Self::Scalar(DataType::Null)) => {}
            (Self::Scalar(DataType::Null), other) => *self = other,
            (Self::Array(known), Self::Array(seen)) => known.merge(*seen),
            (Self::Object(known), Self::Object(seen)) => known.merge(seen),
            _ => *self = STRING,
        })
    }
}

impl Members {
    /// The position of a field, which is added if it is new.
    fn add(&mut self, name: &[u8]) -> usize {
        self.positions.get(name).copied().unwrap_or_else(|| {
            self.positions.insert(name.into(), self.fields.len());
            self.fields.push((KnownName::new(name), UNKNOWN));
            self.fields.len() - 1
        })
    }

    fn merge(&mut self, other: Self) {
        for (KnownName { name, .. }, guess) in other.fields {
            let position = self.add(&name);
            self.fields[position].1.merge(guess);
        }
    }
}
