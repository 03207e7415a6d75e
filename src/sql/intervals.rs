//! Interval literals: `INTERVAL 1 DAY 2 HOURS` and `INTERVAL '1-6' YEAR TO MONTH`.

use firesteel_codecs::text;
use firesteel_plan::unresolved::Syntax;
use firesteel_types::{CalendarInterval, DataType, DayTimeField, Result, Value};

use crate::conditions::{
    INTERVAL_ARITHMETIC_OVERFLOW, INTERVAL_MIXES_FIELDS, INTERVAL_RANGE_NEEDS_STRING,
    INTERVAL_RANGE_NOT_ALONE, INTERVAL_VALUE_NOT_NUMBER, UNSUPPORTED_FROM_TO_EXPRESSION,
};
use crate::data_types::interval_type;
use crate::parser::Parser;
use crate::tokens::Kind;

/// The fields of the interval types, from the largest.
const FIELDS: [&str; 6] = ["YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"];

/// The position in [`FIELDS`] of the field that a unit, in upper case, counts towards.
fn field_of(unit: &str) -> Option<usize> {
    let field = match unit.strip_suffix('S').unwrap_or(unit) {
        "WEEK" => "DAY",
        "MILLISECOND" | "MICROSECOND" | "NANOSECOND" => "SECOND",
        other => other,
    };
    FIELDS.iter().position(|known| *known == field)
}

/// `-'1.5' SECONDS`
struct Amount<'a> {
    negative: bool,
    quoted: bool,
    value: String,
    unit: &'a str,
}

impl Amount<'_> {
    /// The value with the sign from outside its quotes worked in.
    fn signed(&self) -> String {
        match (self.negative, self.value.strip_prefix('-')) {
            (false, _) => self.value.clone(),
            (true, Some(magnitude)) => magnitude.to_owned(),
            (true, None) => format!("-{}", self.value),
        }
    }
}

impl<'a> Parser<'a> {
    /// Whether an amount with its unit follows the word INTERVAL, which comes next.
    pub fn at_interval(&self) -> bool {
        self.is_amount(1)
    }

    fn is_amount(&self, ahead: usize) -> bool {
        let value = ahead + usize::from(matches!(self.key(ahead), "+" | "-"));
        matches!(self.kind(value), Kind::Number | Kind::String)
            && field_of(self.key(value + 1)).is_some()
    }

    fn amount(&mut self) -> Result<Amount<'a>> {
        let negative = self.eat_any(&["+", "-"]) == Some("-");
        let quoted = self.kind(0) == Kind::String;
        let value = if quoted { self.string()? } else { self.source(0).to_owned() };
        self.advance(usize::from(!quoted));
        let unit = self.key(0);
        self.advance(1);
        Ok(Amount { negative, quoted, value, unit })
    }

    pub fn interval(&mut self) -> Result<Syntax> {
        let start = self.start();
        self.expect("INTERVAL")?;
        let mut amounts = Vec::new();
        let mut last_unit = None;
        while self.is_amount(0) {
            amounts.push(self.amount()?);
            if field_of(self.key(1)).is_some() && self.eat("TO") {
                last_unit = Some(self.key(0));
                self.advance(1);
            }
        }
        match (&amounts[..], last_unit) {
            ([amount], Some(last_unit)) => self.interval_of_range(start, amount, last_unit),
            (_, Some(_)) => {
                let message = "An interval with TO cannot have other amounts.";
                Err(self.error(INTERVAL_RANGE_NOT_ALONE, start, message))
            }
            (_, None) => {
                let has_letters = |amount: &&Amount| amount.value.contains(char::is_alphabetic);
                if let Some(Amount { value, .. }) = amounts.iter().find(has_letters) {
                    let message = format!("An interval's amount is a number, not {value}.");
                    let error = self.error(INTERVAL_VALUE_NOT_NUMBER, start, message);
                    return Err(error.with("value", value));
                }
                let spell = |amount: &Amount| format!(" {} {}", amount.signed(), amount.unit);
                let text = amounts.iter().map(spell).collect::<String>().to_lowercase();
                let interval = text::parse_calendar_interval(text.as_bytes())
                    .map_err(|error| error.at(Some(&self.origin(start))))?;
                self.interval_of_units(start, interval, &text)
            }
        }
    }

    fn interval_of_range(&self, start: usize, amount: &Amount, last_unit: &str) -> Result<Syntax> {
        if !amount.quoted {
            let message = "The value of an interval with TO is a string.";
            return Err(self.error(INTERVAL_RANGE_NEEDS_STRING, start, message));
        }
        let text = amount.signed();
        let (value, data_type) = match interval_type(amount.unit, last_unit) {
            Some(range @ DataType::YearMonthInterval(first, last)) if first < last => (
                text::parse_year_month_interval(text.as_bytes(), first, last).map(i64::from),
                range,
            ),
            Some(range @ DataType::DayTimeInterval(first, last)) if first < last => {
                (text::parse_day_time_interval(text.as_bytes(), first, last), range)
            }
            _ => {
                let (from, to) = (amount.unit.to_lowercase(), last_unit.to_lowercase());
                let message = format!("There are no intervals from {from} to {to}.");
                let error = self.error(UNSUPPORTED_FROM_TO_EXPRESSION, start, message);
                return Err(error.with("input", text).with("from", from).with("to", to));
            }
        };
        let value = value.map_err(|error| error.at(Some(&self.origin(start))))?;
        Ok(Syntax::Literal(Value::Integer(value), data_type))
    }

    /// Gives an interval the type that spans the units in its text.
    pub fn interval_of_units(
        &self,
        start: usize,
        interval: CalendarInterval,
        text: &str,
    ) -> Result<Syntax> {
        let text = text.to_ascii_uppercase();
        let fields = text.split_whitespace().filter_map(field_of);
        let span = fields.clone().min().zip(fields.max());
        let data_type = span.and_then(|(first, last)| interval_type(FIELDS[first], FIELDS[last]));
        let data_type = data_type.ok_or_else(|| {
            let literal = &self.text[start..self.origin(start).end];
            let message = format!("Cannot mix year-month and day-time fields: {literal}.");
            self.error(INTERVAL_MIXES_FIELDS, start, message).with("literal", literal)
        })?;
        let value = match data_type {
            DataType::YearMonthInterval(..) => Some(interval.months.into()),
            _ => i64::from(interval.days)
                .checked_mul(text::micros_per(DayTimeField::Day))
                .and_then(|micros| micros.checked_add(interval.microseconds)),
        };
        let value = value.ok_or_else(|| {
            self.error(INTERVAL_ARITHMETIC_OVERFLOW, start, "The interval is too long to hold.")
        })?;
        Ok(Syntax::Literal(Value::Integer(value), data_type))
    }
}
