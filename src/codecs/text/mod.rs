//! Single values to text and back, as Spark's casts spell them.
//!
//! A parser reads bytes and a writer appends to a buffer; neither allocates. The parsers of numbers
//! take exactly the number, and a caller that allows padding calls [`trim`] first.

mod boolean;
pub mod calendar;
mod datetime;
mod decimal;
pub(crate) mod digits;
mod float;
mod integer;
mod interval;
mod pattern;
mod scanner;
#[cfg(test)]
mod tests;
mod zone;

pub use boolean::{parse_boolean, write_boolean};
pub(crate) use datetime::parse_iso_date;
pub use datetime::{
    TimestampText, parse_date, parse_special_date, parse_special_timestamp, parse_time,
    parse_timestamp, parse_timestamp_ntz, write_date, write_time, write_timestamp,
    write_timestamp_ntz,
};
pub use decimal::{DecimalText, parse_decimal, write_decimal, write_decimal_scientific};
pub use float::{float_to_decimal, parse_double, parse_float, write_double, write_float};
pub use integer::{parse_integer, parse_integer_part, write_integer};
pub use interval::{
    micros_per, parse_calendar_interval, parse_day_time_interval, parse_year_month_interval,
    write_calendar_interval, write_day_time_interval, write_year_month_interval,
};
pub use pattern::DatetimePattern;
pub use scanner::trim;
pub use zone::Zone;

/// Appends `text[span]`. A short span is copied at a fixed length, which needs no call.
#[inline(always)]
pub(crate) fn append_span(text: &[u8], span: std::ops::Range<usize>, out: &mut Vec<u8>) {
    match text[span.start..].first_chunk::<32>() {
        Some(padded) if span.len() <= padded.len() => {
            let end = out.len() + span.len();
            out.extend_from_slice(padded);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&text[span]),
    }
}

/// What a writer writes, for a message or a name.
pub fn written(write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut text = Vec::new();
    write(&mut text);
    String::from_utf8_lossy(&text).into_owned()
}
