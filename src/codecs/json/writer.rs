//! Writes rows as JSON Lines, as Spark does.

use std::sync::Arc;

use base64::Engine;
use firesteel_types::{DataType, Error, Field, Fields, Result, recurse};
use firesteel_vector::{Batch, Flat, Values, Vector};

use crate::options::OptionReader;
use crate::spelling::{hexadecimal, spell};
use crate::temporal::TemporalPatterns;
use crate::text::write_integer;
use crate::variant::Variants;

pub struct Writer {
    columns: Fields,
    line_end: Vec<u8>,
    omits_nulls: bool,
    is_pretty: bool,
    sorts_keys: bool,
    patterns: TemporalPatterns,
}

impl Writer {
    pub fn new(columns: Fields, options: OptionReader, time_zone: &str) -> Result<Self> {
        options.refuse_true(&["writeNonAsciiCharacterAsCodePoint"])?;
        Ok(Self {
            columns,
            line_end: options.text("lineSep").unwrap_or("\n").into(),
            omits_nulls: options.flag("ignoreNullFields")?.unwrap_or(true),
            is_pretty: options.flag("pretty")?.unwrap_or(false),
            sorts_keys: options.flag("sortKeys")?.unwrap_or(false),
            patterns: TemporalPatterns::for_writing(options, time_zone)?,
        })
    }

    pub fn write(&self, batch: &Batch, out: &mut Vec<u8>) -> Result<()> {
        let flat = |column: &Vector| Arc::unwrap_or_clone(column.flatten());
        let columns: Vec<Flat> = batch.columns.iter().map(flat).collect();
        for row in 0..batch.rows {
            let start = out.len();
            self.object(&columns, &self.columns, row, out)?;
            self.lay_out(start, out);
            out.extend_from_slice(&self.line_end);
        }
        Ok(())
    }

    /// Appends one value of any type.
    pub fn document(
        &self,
        column: &Flat,
        of: &DataType,
        row: usize,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let start = out.len();
        self.value(column, of, row, out).map(|()| {
            if *of != DataType::Variant {
                self.lay_out(start, out);
            }
        })
    }

    fn lay_out(&self, start: usize, out: &mut Vec<u8>) {
        if self.sorts_keys {
            sort_keys(&out.split_off(start), out);
        }
        if self.is_pretty {
            indent(&out.split_off(start), out);
        }
    }

    fn object(&self, values: &[Flat], of: &[Field], row: usize, out: &mut Vec<u8>) -> Result<()> {
        out.push(b'{');
        let members = values.iter().zip(of);
        let kept = members.filter(|(column, _)| !(self.omits_nulls && column.is_null(row)));
        for (position, (column, field)) in kept.enumerate() {
            if position > 0 {
                out.push(b',');
            }
            write_string(field.name.as_bytes(), out);
            out.push(b':');
            self.value(column, &field.data_type, row, out)?;
        }
        out.push(b'}');
        Ok(())
    }

    fn value(&self, column: &Flat, of: &DataType, row: usize, out: &mut Vec<u8>) -> Result<()> {
        match (column.values(), of) {
            _ if column.is_null(row) => out.extend_from_slice(b"null"),
            (Values::I32(numbers), DataType::Integer) => write_integer(numbers[row].into(), out),
            (Values::I64(numbers), DataType::Long) => write_integer(numbers[row], out),
            (_, DataType::Variant) => {
                Variants::of(column)?.get(row).write_json(&self.patterns.zone, out)?;
            }
            (_, DataType::User(user)) => self.value(column, &user.storage, row, out)?,
            (_, DataType::Spatial(_)) => {
                return Err(Error::not_implemented(format!("{} in JSON", of.quoted())));
            }
            (Values::Strings(strings), DataType::String) => write_string(strings.get(row), out),
            (Values::Strings(bytes), _) => {
                let encoded = base64::engine::general_purpose::STANDARD.encode(bytes.get(row));
                write_string(encoded.as_bytes(), out);
            }
            (Values::Struct { fields, .. }, DataType::Struct(members)) => {
                recurse(|| self.object(fields, members, row, out))?;
            }
            (Values::List { offsets, items }, _) => {
                let brackets = if matches!(of, DataType::Map { .. }) { b"{}" } else { b"[]" };
                out.push(brackets[0]);
                for item in offsets[row]..offsets[row + 1] {
                    out.extend((item > offsets[row]).then_some(b','));
                    recurse(|| self.item(items, of, item as usize, out))?;
                }
                out.push(brackets[1]);
            }
            _ => {
                let start = out.len();
                spell((column, of), row, &self.patterns, out);
                let is_number = of.is_numeric() && out.last().is_some_and(u8::is_ascii_digit);
                if !is_number && *of != DataType::Boolean {
                    write_string(&out.split_off(start), out);
                }
            }
        }
        Ok(())
    }

    /// An element of an array, or an entry of a map.
    fn item(&self, items: &Flat, of: &DataType, item: usize, out: &mut Vec<u8>) -> Result<()> {
        let (fields, key, value) = match (items.values(), of) {
            (_, DataType::Array { element, .. }) => return self.value(items, element, item, out),
            (Values::Struct { fields, .. }, DataType::Map { key, value, .. }) => {
                (fields, key, value)
            }
            _ => return Err(Error::internal("A list is neither an array nor a map.")),
        };
        let start = out.len();
        if let (Values::Struct { fields, .. }, DataType::Struct(members)) =
            (fields[0].values(), &**key)
        {
            out.push(b'[');
            for (position, (field, member)) in fields.iter().zip(&**members).enumerate() {
                out.extend((position > 0).then_some(b','));
                match member.data_type {
                    DataType::String if !field.is_null(item) => {
                        out.extend(field.strings()?.get(item))
                    }
                    _ => self.value(field, &member.data_type, item, out)?,
                }
            }
            out.push(b']');
        } else {
            self.value(&fields[0], key, item, out)?;
        }
        if out[start] != b'"' {
            write_string(&out.split_off(start), out);
        }
        out.push(b':');
        self.value(&fields[1], value, item, out)
    }
}

/// Appends compact JSON with the members of each object in the order of their keys.
fn sort_keys(compact: &[u8], out: &mut Vec<u8>) {
    let [opener @ (b'{' | b'['), inside @ .., closer] = compact else {
        return out.extend_from_slice(compact);
    };
    let mut items = Vec::from_iter(split_outside_values(inside, b',').map(|item| {
        let key = split_outside_values(item, b':').next().filter(|_| *opener == b'{');
        item.split_at(key.map_or(0, |key| item.len().min(key.len() + 1)))
    }));
    items.sort_by_key(|(key, _)| key.strip_suffix(b"\":"));
    out.push(*opener);
    for (position, (key, value)) in items.into_iter().enumerate() {
        out.extend((position > 0).then_some(b','));
        out.extend_from_slice(key);
        recurse(|| sort_keys(value, out));
    }
    out.push(*closer);
}

/// Splits compact JSON at a separator that is within no string, array or object.
fn split_outside_values(compact: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let (mut depth, mut in_string, mut is_escaped) = (0, false, false);
    compact.split(move |&byte| {
        match byte {
            _ if in_string => {
                (in_string, is_escaped) =
                    (is_escaped || byte != b'"', !is_escaped && byte == b'\\');
            }
            b'"' => in_string = true,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => return depth == 0 && byte == separator,
        }
        false
    })
}

/// Appends compact JSON with a line for each member of an object, and spaces in arrays.
fn indent(compact: &[u8], out: &mut Vec<u8>) {
    let (mut open, mut depth) = (Vec::new(), 0);
    let (mut in_string, mut is_escaped, mut previous) = (false, false, 0);
    let gap = |opener: Option<&u8>, depth: usize, out: &mut Vec<u8>| match opener {
        Some(b'{') => out.extend(b"\n".iter().chain(&b"  ".repeat(depth))),
        _ => out.push(b' '),
    };
    for &byte in compact {
        if in_string {
            (in_string, is_escaped) = (is_escaped || byte != b'"', !is_escaped && byte == b'\\');
        } else if let b'}' | b']' = byte {
            depth -= usize::from(byte == b'}');
            gap(open.pop().filter(|_| previous != b'{').as_ref(), depth, out);
        } else {
            match (previous, byte) {
                (b'{' | b'[' | b',', _) => gap(open.last(), depth, out),
                (b':', _) | (_, b':') => out.push(b' '),
                _ => {}
            }
            open.extend(matches!(byte, b'{' | b'[').then_some(byte));
            (depth, in_string) = (depth + usize::from(byte == b'{'), byte == b'"');
        }
        out.push(byte);
        previous = byte;
    }
}

/// Appends text in quotes, with the escapes that JSON calls for.
pub fn write_string(mut text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    while let Some(at) = text.iter().position(|byte| matches!(byte, ..b' ' | b'"' | b'\\')) {
        out.extend_from_slice(&text[..at]);
        out.push(b'\\');
        match text[at] {
            0x08 => out.push(b'b'),
            0x0c => out.push(b'f'),
            b'\n' => out.push(b'n'),
            b'\r' => out.push(b'r'),
            b'\t' => out.push(b't'),
            byte @ ..b' ' => out.extend(b"u00".iter().chain(&hexadecimal(byte))),
            byte => out.push(byte),
        }
        text = &text[at + 1..];
    }
    out.extend_from_slice(text);
    out.push(b'"');
}
