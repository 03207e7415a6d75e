//! Writes the plain values of a vector as the text that CSV and JSON files hold.

use firesteel_types::DataType;
use firesteel_vector::{Flat, Values};

use crate::temporal::TemporalPatterns;
use crate::text;

/// Appends the value at `row`, which is not null and not nested.
#[inline]
pub(crate) fn spell(
    (column, data_type): (&Flat, &DataType),
    row: usize,
    patterns: &TemporalPatterns,
    out: &mut Vec<u8>,
) {
    match (column.values(), data_type) {
        (Values::Boolean(bits), _) => text::write_boolean(bits.value(row), out),
        (Values::I8(numbers), _) => text::write_integer(numbers[row].into(), out),
        (Values::I16(numbers), _) => text::write_integer(numbers[row].into(), out),
        (Values::I32(days), DataType::Date) => patterns.date.write_date(days[row], out),
        (Values::I32(months), &DataType::YearMonthInterval(first, last)) => {
            text::write_year_month_interval(months[row], first, last, out);
        }
        (Values::I32(numbers), _) => text::write_integer(numbers[row].into(), out),
        (Values::I64(unscaled), DataType::Decimal(decimal)) => {
            text::write_decimal_scientific(unscaled[row].into(), decimal.scale, out);
        }
        (Values::I128(unscaled), DataType::Decimal(decimal)) => {
            text::write_decimal_scientific(unscaled[row], decimal.scale, out);
        }
        (Values::I64(nanos), DataType::Time(_)) => match &patterns.time {
            Some(pattern) => pattern.write_time(nanos[row], out),
            None => text::write_time(nanos[row], out),
        },
        (Values::I64(instants), DataType::Timestamp) => {
            patterns.timestamp.write_timestamp(instants[row], &patterns.zone, out);
        }
        (Values::I64(locals), DataType::TimestampNtz) => {
            patterns.timestamp_ntz.write_timestamp_ntz(locals[row], out);
        }
        (Values::I64(micros), &DataType::DayTimeInterval(first, last)) => {
            text::write_day_time_interval(micros[row], first, last, out);
        }
        (Values::I64(numbers), _) => text::write_integer(numbers[row], out),
        (Values::I128(packed), _) => {
            let interval = firesteel_types::CalendarInterval::unpack(packed[row]);
            text::write_calendar_interval(interval, out);
        }
        (Values::F32(numbers), _) => text::write_float(numbers[row], out),
        (Values::F64(numbers), _) => text::write_double(numbers[row], out),
        (Values::Strings(strings), _) => out.extend_from_slice(strings.get(row)),
        (Values::List { .. } | Values::Struct { .. }, _) => {}
    }
}

/// A byte as two hexadecimal digits.
pub fn hexadecimal(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789ABCDEF"[usize::from(digit)])
}
