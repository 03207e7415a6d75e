//! Writes rows as XML elements, laid out as Spark lays them out.

use std::sync::Arc;

use firesteel_types::{DataType, Result, recurse};
use firesteel_vector::{Batch, Flat, Values, Vector};

use super::cells::{Cell, UNWRITABLE};
use super::dialect::{Dialect, checked_tag};
use crate::options::{OptionReader, invalid_option};
use crate::temporal::TemporalPatterns;
use crate::variant::Node;

const DECLARATION: &str = r#"version="1.0" encoding="UTF-8" standalone="yes""#;

pub struct Writer {
    row_type: DataType,
    row_tag: String,
    /// What comes before the first row of a file, and after the last.
    pub header: String,
    pub footer: String,
    item_tag: String,
    indent: String,
    checks_names: bool,
    dialect: Dialect,
    patterns: TemporalPatterns,
}

/// An element that is being written.
struct Open {
    depth: usize,
    /// Whether its start tag has been ended, and whether it holds an element.
    has_content: bool,
    has_children: bool,
}

impl Writer {
    /// A row is a struct or a variant.
    pub fn new(row_type: DataType, options: OptionReader, time_zone: &str) -> Result<Self> {
        let tag = |option, default| checked_tag(option, options.text(option).unwrap_or(default));
        let (root, declaration) = (tag("rootTag", "ROWS")?, options.text("declaration"));
        let declaration = match declaration.unwrap_or(DECLARATION) {
            "" => String::new(),
            text if text.starts_with('<') || text.ends_with('>') => {
                return Err(invalid_option("declaration", text, "without angle brackets"));
            }
            text => format!("<?xml {text}?>\n"),
        };
        Ok(Self {
            row_type,
            row_tag: tag("rowTag", "ROW")?.into(),
            header: format!("{declaration}<{root}>"),
            footer: format!("\n</{}>", root.split(' ').next().unwrap_or_default()),
            item_tag: tag("arrayElementName", "item")?.into(),
            indent: options.text("indent").unwrap_or("    ").into(),
            checks_names: options.flag("validateName")?.unwrap_or(true),
            dialect: Dialect::new(options)?,
            patterns: TemporalPatterns::for_writing(options, time_zone)?,
        })
    }

    /// Appends rows of a file.
    pub fn write(&self, batch: &Batch, out: &mut Vec<u8>) -> Result<()> {
        let flat = |column: &Vector| Arc::unwrap_or_clone(column.flatten());
        let column = &match self.row_type {
            DataType::Variant => flat(&batch.columns[0]),
            _ => Flat::new(
                Values::Struct {
                    fields: batch.columns.iter().map(flat).collect(),
                    rows: batch.rows,
                },
                None,
            ),
        };
        (0..batch.rows).try_for_each(|row| {
            Cell::at(column, &self.row_type, row)?.each(|cell| {
                out.push(b'\n');
                out.extend_from_slice(self.indent.as_bytes());
                self.element(self.row_tag.as_bytes(), cell, 1, out)
            })
        })
    }

    /// Appends one row.
    pub fn document(&self, column: &Flat, row: usize, out: &mut Vec<u8>) -> Result<()> {
        let cell = Cell::at(column, &self.row_type, row)?;
        cell.each(|cell| self.element(self.row_tag.as_bytes(), cell, 0, out))?;
        out.extend((self.indent.is_empty() && self.row_type != DataType::Variant).then_some(b'\n'));
        Ok(())
    }

    #[inline]
    fn element(&self, name: &[u8], cell: Cell, depth: usize, out: &mut Vec<u8>) -> Result<()> {
        out.push(b'<');
        self.name(name, out)?;
        let mut open = Open { depth, has_content: false, has_children: false };
        if cell.is_nested() {
            recurse(|| self.nested(cell, &mut open, out))?;
        } else {
            self.text(cell, &mut open, out)?;
        }
        if !open.has_content {
            out.extend_from_slice(b"/>");
            return Ok(());
        }
        if open.has_children {
            self.new_line(depth, out);
        }
        out.extend_from_slice(b"</");
        out.extend_from_slice(name);
        out.push(b'>');
        Ok(())
    }

    fn nested(&self, cell: Cell, open: &mut Open, out: &mut Vec<u8>) -> Result<()> {
        if cell.is_array() {
            return cell.each(|item| self.child(self.item_tag.as_bytes(), item, open, out));
        }
        let (prefix, value_tag) = (&self.dialect.attribute_prefix, &self.dialect.value_tag);
        let is_attribute = |name: &[u8]| {
            let has_prefix = !prefix.is_empty() && name.first() == prefix.as_bytes().first();
            has_prefix && name.starts_with(prefix.as_bytes()) && name != value_tag.as_bytes()
        };
        cell.members(|name, member| {
            if is_attribute(name) && self.is_written(member) {
                out.push(b' ');
                self.name(&name[prefix.len()..], out)?;
                out.extend_from_slice(b"=\"");
                self.scalar(member, true, out)?;
                out.push(b'"');
            }
            Ok(())
        })?;
        cell.members(|name, member| match is_attribute(name) {
            true => Ok(()),
            false => member.each(|item| self.child(name, item, open, out)),
        })
    }

    #[inline]
    fn is_written(&self, cell: Cell) -> bool {
        !matches!(cell, Cell::Null) || self.dialect.null_value.is_some()
    }

    #[inline]
    fn child(&self, name: &[u8], cell: Cell, parent: &mut Open, out: &mut Vec<u8>) -> Result<()> {
        if !self.is_written(cell) {
            return Ok(());
        }
        if name == self.dialect.value_tag.as_bytes() {
            return self.text(cell, parent, out);
        }
        parent.begin_content(out);
        parent.has_children = true;
        self.new_line(parent.depth + 1, out);
        self.element(name, cell, parent.depth + 1, out)
    }

    #[inline]
    fn text(&self, cell: Cell, parent: &mut Open, out: &mut Vec<u8>) -> Result<()> {
        if matches!(cell, Cell::Variant(Node::Null)) && self.dialect.null_value.is_none() {
            return Ok(());
        }
        parent.begin_content(out);
        self.scalar(cell, false, out)
    }

    fn scalar(&self, cell: Cell, is_quoted: bool, out: &mut Vec<u8>) -> Result<()> {
        let start = out.len();
        cell.spell(&self.patterns, self.dialect.null_value.as_deref().unwrap_or_default(), out)?;
        if out[start..].iter().any(|byte| matches!(byte, ..b' ' | b'<' | b'>' | b'&' | b'"')) {
            escape(&out.split_off(start), is_quoted, out)?;
        }
        Ok(())
    }

    #[inline]
    fn name(&self, name: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let is_start =
            |byte: &u8| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b':' | 128..);
        let is_part = |byte: &u8| is_start(byte) || matches!(byte, b'0'..=b'9' | b'-' | b'.');
        if self.checks_names && !(name.first().is_some_and(is_start) && name.iter().all(is_part)) {
            return Err(UNWRITABLE.error(format!(
                "Illegal name `{}` in XML. Rename it, or set the option `validateName` to false.",
                String::from_utf8_lossy(name)
            )));
        }
        out.extend_from_slice(name);
        Ok(())
    }

    #[inline]
    fn new_line(&self, depth: usize, out: &mut Vec<u8>) {
        if !self.indent.is_empty() {
            out.push(b'\n');
            (0..depth).for_each(|_| out.extend_from_slice(self.indent.as_bytes()));
        }
    }
}

impl Open {
    #[inline]
    fn begin_content(&mut self, out: &mut Vec<u8>) {
        if !std::mem::replace(&mut self.has_content, true) {
            out.push(b'>');
        }
    }
}

fn escape(text: &[u8], is_quoted: bool, out: &mut Vec<u8>) -> Result<()> {
    for &byte in text {
        out.extend_from_slice(match (byte, is_quoted) {
            (b'<', _) => b"&lt;",
            (b'&', _) => b"&amp;",
            (b'>', false) if out.ends_with(b"]") => b"&gt;",
            (b'"', true) => b"&quot;",
            (b'\r', _) => b"&#xd;",
            (b'\n', true) => b"&#xa;",
            (b'\t', true) => b"&#x9;",
            (b'\n' | b'\t' | b' '.., _) => std::slice::from_ref(&byte),
            _ => return Err(UNWRITABLE.error(format!("XML cannot hold the character U+{byte:04X}."))),
        });
    }
    Ok(())
}
