//! Numbers and other values as text, in Java's formats.

use std::borrow::Cow;

use firesteel_codecs::text::{write_decimal, written};
use firesteel_types::DataType::{self, Double, Integer, Long};
use firesteel_types::{Error, Result};
use firesteel_vector::{Flat, Values, Vector};

use super::decimal_format::DecimalFormat;
use crate::adapters::{Call, Unscaled};
use crate::conditions::ILLEGAL_ARGUMENT;
use crate::datetime::Compiled;
use crate::math::{Rounding, round_double};
use crate::operators::power_of_ten;
use crate::{BoundScalar, CallSite, Function, cast};

/// The most fraction digits that Java's `DecimalFormat` writes.
const MOST_PLACES: i32 = 340;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["format_number"],
        python: &["format_number(col: ColumnOrName, d: int)"],
        doc: "A number with commas between thousands, rounded half to even to some places.",
        example: ("format_number(1234.567, 2)", "1,234.57"),
        ..Function::scalar(format_number)
    },
    Function {
        names: &["format_string", "printf"],
        python: &[
            "format_string(format: str, *cols: ColumnOrName)",
            "printf(format: ColumnOrName, *cols: ColumnOrName)",
        ],
        doc: "Values put into a format with Java's `%s`, `%d`, `%f`, `%e`, `%x`, `%o` and `%b`.",
        example: ("format_string('%s: %05.1f', 'a', 2.25D)", "a: 002.3"),
        strict: false,
        ..Function::scalar(|site| {
            site.arity(1..)?;
            let mut types = site.data_types();
            types[0] = site.implicit(0, &DataType::String)?;
            let zone = site.semantics.time_zone.clone();
            site.casting_to(types.clone(), DataType::String)
                .with_nullable(site.arguments[0].nullable)
                .fallible_kernel(true, move |call| format_string(call, &types, &zone))
        })
    },
];

fn format_number(site: &CallSite) -> Result<BoundScalar> {
    site.arity(2..=2)?;
    let (number, scale) = match site.data_type(0) {
        DataType::Decimal(decimal) => (site.data_type(0).clone(), Some(decimal.scale)),
        whole if whole.is_integral() => (Long, Some(0)),
        DataType::String => return Err(site.unexpected_type(0, "NUMERIC")),
        _ => (site.numeric(0).and(Ok(Double))?, None),
    };
    if !site.data_type(1).is_numeric() && *site.data_type(1) != DataType::Null {
        site.require(1, "(INT or STRING)", |given| *given == DataType::String)?;
        let signature = site.signature(&[number, DataType::String], DataType::String)?;
        return signature.always_nullable().fallible_kernel(true, move |call| {
            let mut formats = Compiled::new(DecimalFormat::compile);
            match scale {
                Some(scale) => call.write(|(Unscaled(value), pattern), out| {
                    formats.get(pattern).map(|format| format.write_decimal(value, scale, out))
                }),
                None => call.write(|(value, pattern), out| {
                    formats.get(pattern).map(|format| format.write_double(value, out))
                }),
            }
        });
    }
    let usable = |places: i32| usize::try_from(places.min(MOST_PLACES)).ok();
    site.signature(&[number, Integer], DataType::String)?.always_nullable().kernel(move |call| {
        let Some(scale) = scale else {
            return call.map(|(value, places)| Some(double_with_commas(value, usable(places)?)));
        };
        call.map(|(Unscaled(value), places)| {
            let places = usable(places)?;
            let kept = places.min(scale.into()) as u8;
            let rounded =
                Rounding::HalfEven.divide(value.abs(), power_of_ten((scale - kept).into()));
            let digits = padded(written(|out| write_decimal(rounded, kept, out)), places);
            Some(format!("{}{}", if value < 0 { "-" } else { "" }, with_commas(&digits)))
        })
    })
}

fn double_with_commas(value: f64, places: usize) -> String {
    let (sign, shortest) =
        (if value.is_sign_negative() { "-" } else { "" }, value.abs().to_string());
    match value {
        _ if value.is_nan() => shortest,
        _ if value.is_infinite() => format!("{sign}∞"),
        _ if fraction_digits(&shortest) <= places => {
            format!("{sign}{}", with_commas(&padded(shortest, places)))
        }
        _ => format!("{sign}{}", with_commas(&format!("{:.places$}", value.abs()))),
    }
}

fn fraction_digits(digits: &str) -> usize {
    digits.split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

/// `digits` with zeros added to make `places` fraction digits.
fn padded(digits: String, places: usize) -> String {
    let point = if places > 0 && !digits.contains('.') { "." } else { "" };
    format!("{digits}{point}{}", "0".repeat(places.saturating_sub(fraction_digits(&digits))))
}

fn with_commas(digits: &str) -> String {
    let whole = digits.find('.').unwrap_or(digits.len());
    let mut grouped = String::new();
    for (position, digit) in digits.char_indices() {
        let starts_group = (1..whole).contains(&position) && (whole - position).is_multiple_of(3);
        grouped.extend(starts_group.then_some(','));
        grouped.push(digit);
    }
    grouped
}

/// An argument of `format_string`, beside its values as text.
struct Operand<'a> {
    vector: &'a Vector,
    data_type: &'a DataType,
    shown: Flat,
}

fn format_string(call: Call, types: &[DataType], zone: &str) -> Result<Flat> {
    let operand = |index: usize| {
        let (vector, data_type) = (&call.arguments[index], &types[index]);
        let shown =
            cast::display_strings(&Vector::Flat(vector.entries().clone()), data_type, zone)?;
        Ok(Operand { vector, data_type, shown })
    };
    let operands = (1..types.len()).map(operand).collect::<Result<Vec<_>>>()?;
    call.leading(1).write(|(format, row): (Cow<str>, usize), out| {
        let (mut rest, mut next, mut last) = (&*format, 0, usize::MAX);
        while let Some((plain, after)) = rest.split_once('%') {
            out.extend_from_slice(plain.as_bytes());
            let malformed = || ILLEGAL_ARGUMENT.error(format!("The format '{format}' is invalid."));
            let specifier;
            (specifier, rest) = Specifier::parse(after).ok_or_else(malformed)?;
            if let '%' | 'n' = specifier.conversion {
                out.push(if specifier.conversion == '%' { b'%' } else { b'\n' });
                continue;
            }
            if !specifier.flags.contains('<') {
                last = specifier.index.unwrap_or(next);
                next += usize::from(specifier.index.is_none());
            }
            let operand = operands.get(last).ok_or_else(|| {
                ILLEGAL_ARGUMENT.error(format!("The format '{format}' needs more arguments."))
            })?;
            out.extend_from_slice(specifier.format(operand, row)?.as_bytes());
        }
        out.extend_from_slice(rest.as_bytes());
        Ok(())
    })
}

/// `%[index$][flags][width][.precision]conversion`
struct Specifier<'a> {
    index: Option<usize>,
    flags: &'a str,
    width: u16,
    precision: Option<u16>,
    conversion: char,
}

impl<'a> Specifier<'a> {
    /// Reads what follows a `%`, and gives the text after it too.
    fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let end = text.find(|letter: char| letter.is_ascii_alphabetic() || letter == '%')?;
        let (conversion, rest) = (text[end..].chars().next()?, &text[end + 1..]);
        let (index, text) = match text[..end].split_once('$') {
            Some((index, text)) => (Some(index.parse::<usize>().ok()?.checked_sub(1)?), text),
            None => (None, &text[..end]),
        };
        let (text, precision) = match text.split_once('.') {
            Some((text, precision)) => (text, Some(precision.parse().ok()?)),
            None => (text, None),
        };
        let width = text.trim_start_matches(['-', '#', '+', ' ', '0', ',', '(', '<']);
        let flags = &text[..text.len() - width.len()];
        let width = if width.is_empty() { 0 } else { width.parse().ok()? };
        Some((Self { index, flags, width, precision, conversion }, rest))
    }

    fn format(&self, operand: &Operand, row: usize) -> Result<String> {
        let (flat, row) = (operand.vector.entries(), operand.vector.entry_of(row));
        let shown = String::from_utf8_lossy(operand.shown.strings()?.get(row));
        let cut = |text: &str| {
            text.chars().take(self.precision.map_or(usize::MAX, usize::from)).collect()
        };
        let (width, whole) = (usize::from(self.width), operand.data_type.is_integral());
        let text: String = match (self.conversion.to_ascii_lowercase(), flat.values()) {
            (other, _) if !"bdefosx".contains(other) || self.flags.contains('#') => {
                let (flags, conversion) = (self.flags, self.conversion);
                return Err(Error::not_implemented(format!("`%{flags}{conversion}` in a format")));
            }
            ('b', _) if flat.is_null(row) => cut("false"),
            ('b', Values::Boolean(_)) => cut(&shown),
            ('b', _) => cut("true"),
            _ if flat.is_null(row) => cut("null"),
            ('s', _) => cut(&shown),
            ('d', _) if whole => self.signed(shown.starts_with('-'), shown.trim_start_matches('-')),
            ('o' | 'x', Values::I8(numbers)) if whole => {
                self.bits(numbers[row].cast_unsigned().into())
            }
            ('o' | 'x', Values::I16(numbers)) if whole => {
                self.bits(numbers[row].cast_unsigned().into())
            }
            ('o' | 'x', Values::I32(numbers)) if whole => {
                self.bits(numbers[row].cast_unsigned().into())
            }
            ('o' | 'x', Values::I64(numbers)) if whole => self.bits(numbers[row].cast_unsigned()),
            ('e' | 'f', Values::F32(numbers)) => self.real(numbers[row].into(), &shown),
            ('e' | 'f', Values::F64(numbers)) => self.real(numbers[row], &shown),
            (conversion, _) => {
                let data_type = operand.data_type.quoted();
                return Err(
                    ILLEGAL_ARGUMENT.error(format!("%{conversion} cannot take {data_type}."))
                );
            }
        };
        let text = if self.conversion.is_uppercase() { text.to_uppercase() } else { text };
        Ok(if self.flags.contains('-') {
            format!("{text:<width$}")
        } else {
            format!("{text:>width$}")
        })
    }

    fn bits(&self, bits: u64) -> String {
        let digits = if self.conversion == 'o' { format!("{bits:o}") } else { format!("{bits:x}") };
        self.signed(false, &digits)
    }

    /// Java rounds the shortest digits half up.
    fn real(&self, value: f64, shown: &str) -> String {
        if !value.is_finite() {
            return shown.to_owned();
        }
        let places = self.precision.unwrap_or(6);
        let round =
            |places| round_double(value.abs(), places, 10_f64.powi(places), Rounding::HalfUp);
        let scientific = |value: f64| {
            let text = format!("{value:e}");
            let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
            (mantissa.to_owned(), exponent.parse::<i32>().unwrap_or(0))
        };
        let digits = if self.conversion == 'f' {
            padded(round(places.into()).to_string(), places.into())
        } else {
            let (mantissa, exponent) = scientific(round(i32::from(places) - scientific(value).1));
            format!("{}e{exponent:+03}", padded(mantissa, places.into()))
        };
        self.signed(value.is_sign_negative(), &digits)
    }

    fn signed(&self, negative: bool, digits: &str) -> String {
        let has = |flag| self.flags.contains(flag);
        let (before, after) = match negative {
            true if has('(') => ("(", ")"),
            true => ("-", ""),
            false if has('+') => ("+", ""),
            false => (if has(' ') { " " } else { "" }, ""),
        };
        let digits = if has(',') { with_commas(digits) } else { digits.to_owned() };
        let filled = if has('0') { usize::from(self.width) } else { 0 };
        let width = filled.saturating_sub(before.len() + after.len());
        format!("{before}{digits:0>width$}{after}")
    }
}
