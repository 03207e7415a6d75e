//! Typed access to the options of a reader, a writer or a function.

use std::collections::BTreeMap;
use std::str::FromStr;

use firesteel_types::{Condition, DataType, Error, ErrorClass, Field, Result};

const INVALID_OPTION_VALUE: Condition =
    Condition::new(ErrorClass::IllegalArgument, "INVALID_OPTION_VALUE", "22023");
const OPTION_VALUE_EXCEEDS_ONE_CHARACTER: Condition =
    Condition::new(ErrorClass::Runtime, "OPTION_VALUE_EXCEEDS_ONE_CHARACTER", "22023");

/// Options whose keys are in lower case, asked for by the names that the manual gives them.
#[derive(Clone, Copy)]
pub struct OptionReader<'a>(&'a BTreeMap<String, String>);

/// What becomes of a record that does not fit the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseMode {
    Permissive,
    DropMalformed,
    FailFast,
}

pub fn invalid_option(name: &str, value: &str, expected: &str) -> Error {
    INVALID_OPTION_VALUE
        .error(format!("`{name}` is '{value}', and must be {expected}."))
        .with("option", name)
}

/// The error of [`ParseMode::FailFast`].
pub fn malformed_record(record: &[u8]) -> Error {
    let record = String::from_utf8_lossy(&record[..record.len().min(1000)]);
    Condition::new(ErrorClass::Spark, "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "22023")
        .error(format!(
            "Malformed records are detected in record parsing: {record}. Parse Mode: FAILFAST. \
             To read them as nulls, set the option 'mode' to 'PERMISSIVE'."
        ))
        .with("badRecord", record)
        .with("failFastMode", "FAILFAST")
}

impl<'a> OptionReader<'a> {
    pub fn new(options: &'a BTreeMap<String, String>) -> Self {
        Self(options)
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        self.0.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| &**value)
    }

    pub fn flag(self, name: &str) -> Result<Option<bool>> {
        let parse = |text: &str| {
            text.to_lowercase().parse().map_err(|_| invalid_option(name, text, "true or false"))
        };
        self.text(name).map(parse).transpose()
    }

    pub fn number<T: FromStr>(self, name: &str) -> Result<Option<T>> {
        let parse = |text: &str| text.parse().map_err(|_| invalid_option(name, text, "a number"));
        self.text(name).map(parse).transpose()
    }

    /// A character that the empty string, or NUL, turns off.
    pub fn character(self, name: &str, default: Option<u8>) -> Result<Option<u8>> {
        let Some(text) = self.text(name) else { return Ok(default) };
        match text.as_bytes() {
            [] | [0] => Ok(None),
            [byte] => Ok(Some(*byte)),
            _ if text.chars().count() == 1 => {
                Err(Error::not_implemented(format!("A character outside ASCII as `{name}`")))
            }
            _ => Err(OPTION_VALUE_EXCEEDS_ONE_CHARACTER
                .error(format!("The value of {name} must be one character, and is {text}."))
                .with("paramName", name)
                .with("actualValue", text)),
        }
    }

    /// Spark takes a mode that it does not know as the permissive one.
    pub fn mode(self) -> ParseMode {
        match self.text("mode").map(str::to_uppercase).as_deref() {
            Some("DROPMALFORMED") => ParseMode::DropMalformed,
            Some("FAILFAST") => ParseMode::FailFast,
            _ => ParseMode::Permissive,
        }
    }

    pub fn corrupt_record_column(self) -> &'a str {
        self.text("columnNameOfCorruptRecord").unwrap_or("_corrupt_record")
    }

    /// Refuses options of Spark's that would change the result and that are not implemented.
    pub fn refuse(self, names: &[&str]) -> Result<()> {
        let set = names.iter().find(|name| self.text(name).is_some());
        set.map_or(Ok(()), |name| Err(Error::not_implemented(format!("The option `{name}`"))))
    }

    /// As [`Self::refuse`], for flags that are harmless when false.
    pub fn refuse_true(self, names: &[&str]) -> Result<()> {
        names.iter().try_for_each(|name| match self.flag(name)? {
            Some(true) => self.refuse(&[name]),
            _ => Ok(()),
        })
    }
}

/// Checks what CSV and JSON ask of their columns and options, and finds the corrupt-record column.
pub fn corrupt_record_column(columns: &[Field], options: OptionReader) -> Result<Option<usize>> {
    if options.number::<f64>("samplingRatio")?.is_some_and(|ratio| ratio <= 0.0) {
        let ratio = options.text("samplingRatio").unwrap_or_default();
        return Err(invalid_option("samplingRatio", ratio, "greater than 0"));
    }
    let name = options.corrupt_record_column();
    let position = columns.iter().position(|column| *column.name == *name);
    match position.map(|position| &columns[position].data_type) {
        None | Some(DataType::String) => Ok(position),
        Some(other) => {
            Err(Condition::new(ErrorClass::Analysis, "INVALID_CORRUPT_RECORD_TYPE", "42804")
                .error(format!("The column `{name}` is {}, and must be a string.", other.quoted()))
                .with("columnName", format!("`{name}`"))
                .with("actualType", other.quoted()))
        }
    }
}
