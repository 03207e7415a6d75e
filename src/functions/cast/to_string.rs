//! Casts to strings, and the cells that `show` prints.

use firesteel_codecs::text::{self, Zone};
use firesteel_codecs::variant::Variants;
use firesteel_types::{CalendarInterval, DataType, Error, Result, recurse};
use firesteel_vector::{Flat, Native, StringsBuilder, Values, Vector};

use super::Cast;
use crate::CastMode;
use crate::adapters::{Call, List, Row};

/// Each row as `show` prints it, with `NULL` for a null.
pub fn display_strings(vector: &Vector, data_type: &DataType, time_zone: &str) -> Result<Flat> {
    let (flat, zone) = (vector.flatten(), Zone::parse(time_zone)?);
    let write = Style { zone: &zone, display: true, scientific: false }.writer(&flat, data_type)?;
    let (mut strings, mut cell) = (StringsBuilder::with_capacity(flat.len()), Vec::new());
    for row in 0..flat.len() {
        cell.clear();
        write(row, &mut cell);
        strings.push(&cell);
    }
    Ok(Flat::new(strings.finish(), None))
}

impl Cast<'_> {
    pub(super) fn write_strings(self, call: Call) -> Result<Flat> {
        let scientific = self.mode == CastMode::Legacy;
        let style = Style { zone: self.zone, display: false, scientific };
        let write = style.value_writer(call.flat(0), self.from)?;
        call.append(|Row(row), out| write(row, out))
    }
}

/// Appends a row's text.
type Writer<'a> = Box<dyn Fn(usize, &mut Vec<u8>) + 'a>;

#[derive(Clone, Copy)]
struct Style<'a> {
    zone: &'a Zone,
    /// Whether nulls are in capitals and binaries in hexadecimal.
    display: bool,
    /// Whether tiny decimals get an exponent.
    scientific: bool,
}

impl<'a> Style<'a> {
    fn writer(self, flat: &'a Flat, data_type: &DataType) -> Result<Writer<'a>> {
        let write = recurse(|| self.value_writer(flat, data_type))?;
        let null = if self.display { b"NULL" } else { b"null" };
        Ok(Box::new(move |row, out| match flat.is_null(row) {
            true => out.extend_from_slice(null),
            false => recurse(|| write(row, out)),
        }))
    }

    /// The writer of rows that are not null.
    fn value_writer(self, flat: &'a Flat, data_type: &DataType) -> Result<Writer<'a>> {
        use DataType as T;
        match *data_type {
            T::Null | T::Boolean => {
                let bits = flat.booleans()?;
                Ok(Box::new(|row, out| text::write_boolean(bits.value(row), out)))
            }
            T::Byte => numbers(flat, |value: i8, out| text::write_integer(value.into(), out)),
            T::Short => numbers(flat, |value: i16, out| text::write_integer(value.into(), out)),
            T::Integer => numbers(flat, |value: i32, out| text::write_integer(value.into(), out)),
            T::Long => numbers(flat, text::write_integer),
            T::Float => numbers(flat, text::write_float),
            T::Double => numbers(flat, text::write_double),
            T::Decimal(decimal) => {
                let unscaled = flat.wide_decimals()?;
                let write = if self.scientific {
                    text::write_decimal_scientific
                } else {
                    text::write_decimal
                };
                Ok(Box::new(move |row, out| write(unscaled[row], decimal.scale, out)))
            }
            T::Binary if self.display => {
                let binaries = flat.strings()?;
                Ok(Box::new(|row, out| {
                    write_all(b"[]", b" ", binaries.get(row), out, |byte, out| {
                        out.extend(
                            [byte >> 4, byte & 15].map(|half| b"0123456789ABCDEF"[half as usize]),
                        );
                    });
                }))
            }
            T::String | T::Collated(_) | T::Binary => {
                let strings = flat.strings()?;
                Ok(Box::new(|row, out| out.extend_from_slice(strings.get(row))))
            }
            T::Variant => {
                let (variants, mut json) = (Variants::of(flat)?, Vec::new());
                let mut texts = StringsBuilder::with_capacity(flat.len());
                for row in 0..flat.len() {
                    json.clear();
                    if !flat.is_null(row) {
                        variants.get(row).write_json(self.zone, &mut json)?;
                    }
                    texts.push(&json);
                }
                let texts = texts.finish();
                Ok(Box::new(move |row, out| out.extend_from_slice(texts.get(row))))
            }
            T::Spatial(_) | T::User(_) => self.value_writer(flat, data_type.storage()),
            T::Date => numbers(flat, text::write_date),
            T::Time(_) => numbers(flat, text::write_time),
            T::Timestamp => numbers(flat, move |at, out| text::write_timestamp(at, self.zone, out)),
            T::TimestampNtz => numbers(flat, text::write_timestamp_ntz),
            T::YearMonthInterval(first, last) => numbers(flat, move |months, out| {
                text::write_year_month_interval(months, first, last, out);
            }),
            T::DayTimeInterval(first, last) => numbers(flat, move |micros, out| {
                text::write_day_time_interval(micros, first, last, out);
            }),
            T::CalendarInterval => numbers(flat, |bits, out| {
                text::write_calendar_interval(CalendarInterval::unpack(bits), out);
            }),
            T::Array { ref element, .. } => {
                let (offsets, items) = List::parts(flat)?;
                Ok(lists(b"[]", offsets, self.writer(items, element)?))
            }
            T::Map { ref key, ref value, .. } => {
                let (offsets, entries) = List::parts(flat)?;
                let sides = self.field_writers(entries, [&**key, &**value])?;
                let entry = move |row, out: &mut Vec<u8>| {
                    write_all(b"", b" -> ", &sides, out, |write, out| write(row, out));
                };
                Ok(lists(b"{}", offsets, Box::new(entry)))
            }
            T::Struct(ref fields) => {
                let fields =
                    self.field_writers(flat, fields.iter().map(|field| &field.data_type))?;
                Ok(Box::new(move |row, out| {
                    write_all(b"{}", b", ", &fields, out, |write, out| write(row, out));
                }))
            }
        }
    }

    fn field_writers<'t>(
        self,
        flat: &'a Flat,
        types: impl IntoIterator<Item = &'t DataType>,
    ) -> Result<Vec<Writer<'a>>> {
        let Values::Struct { fields, .. } = flat.values() else {
            return Err(Error::internal(
                "A vector does not hold the structs that its type calls for.",
            ));
        };
        fields.iter().zip(types).map(|(field, data_type)| self.writer(field, data_type)).collect()
    }
}

fn numbers<'a, N: Native>(
    flat: &'a Flat,
    write: impl Fn(N, &mut Vec<u8>) + 'a,
) -> Result<Writer<'a>> {
    let values = flat.numbers::<N>()?;
    Ok(Box::new(move |row, out| write(values[row], out)))
}

fn lists<'a>(brackets: &'static [u8], offsets: &'a [i32], item: Writer<'a>) -> Writer<'a> {
    Box::new(move |row, out| {
        write_all(brackets, b", ", offsets[row] as usize..offsets[row + 1] as usize, out, &item);
    })
}

fn write_all<I>(
    brackets: &[u8],
    separator: &[u8],
    items: impl IntoIterator<Item = I>,
    out: &mut Vec<u8>,
    write: impl Fn(I, &mut Vec<u8>),
) {
    out.extend(brackets.first());
    for (position, item) in items.into_iter().enumerate() {
        out.extend_from_slice(if position == 0 { b"" } else { separator });
        write(item, out);
    }
    out.extend(brackets.last());
}
