//! SET TIME ZONE.

use firesteel_plan::unresolved::{Statement, Syntax};
use firesteel_types::{Condition, DataType, ErrorClass, Result, Value};

use crate::parser::Parser;

const OUT_OF_RANGE: Condition = Condition::new(
    ErrorClass::Parse,
    "INVALID_INTERVAL_FORMAT.TIMEZONE_INTERVAL_OUT_OF_RANGE",
    "22006",
);

const MICROS_PER_SECOND: i64 = 1_000_000;
const LARGEST_OFFSET: i64 = 18 * 3600 * MICROS_PER_SECOND;

impl Parser<'_> {
    /// What follows the three words: a name, an offset, or LOCAL.
    pub fn set_time_zone(&mut self) -> Result<Statement> {
        let zone = match self.key(0) {
            "LOCAL" if self.eat("LOCAL") => None,
            "INTERVAL" => Some(self.offset()?),
            _ => Some(self.string()?),
        };
        Ok(Statement::SetTimeZone(zone))
    }

    fn offset(&mut self) -> Result<String> {
        let start = self.start();
        let micros = match self.interval()? {
            Syntax::Literal(Value::Integer(micros), DataType::DayTimeInterval(..)) => Some(micros),
            _ => None,
        };
        let is_valid = |micros: &i64| {
            (-LARGEST_OFFSET..=LARGEST_OFFSET).contains(micros) && micros % MICROS_PER_SECOND == 0
        };
        let micros = micros.filter(is_valid).ok_or_else(|| {
            let message = "A time zone's offset is a whole number of seconds, up to 18 hours.";
            self.error(OUT_OF_RANGE, start, message)
        })?;
        let (sign, seconds) =
            (if micros < 0 { '-' } else { '+' }, micros.abs() / MICROS_PER_SECOND);
        let minutes = format!("{sign}{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
        Ok(match seconds % 60 {
            _ if seconds == 0 => "Z".into(),
            0 => minutes,
            rest => format!("{minutes}:{rest:02}"),
        })
    }
}
