//! Reads CSV fields, or whole records, as variants.
//!
//! A field is tried as each type of a chain: bigint, decimal, date, timestamp, boolean, string. As in
//! Spark, a column never goes back along the chain, though here it starts again with each batch.

use firesteel_types::{DataType, Result};
use firesteel_vector::{Builder, Flat};

use super::column::Column;
use super::conversion::boolean;
use super::{Conversion, Layout, Tokenizer};
use crate::json::exact_decimal;
use crate::locale::DecimalMark;
use crate::text;
use crate::variant::{Encoder, Node};

impl Conversion {
    /// A column at `rows` of a window, or the whole records under `singleVariantColumn`.
    pub(super) fn variants(
        &self,
        layout: &Layout,
        window: &Tokenizer,
        column: usize,
        rows: &[u32],
    ) -> Result<Flat> {
        let (mut variants, mut encoder) = (Builder::new(&DataType::Variant), Encoder::default());
        if self.reads_whole_records {
            let mut columns = Vec::new();
            for &row in rows {
                encoder.row(&mut variants, |out| {
                    out.container(true, |out| self.record(layout, (window, row), &mut columns, out))
                })?;
            }
            return Ok(variants.finish());
        }
        let (mut fields, mut step) = (Column::new(self, window, column), 0);
        for &row in rows {
            match column < window.field_count(row as usize) {
                true => encoder
                    .row(&mut variants, |out| out.push(self.node(fields.get(row), &mut step)))?,
                false => variants.push_null(),
            }
        }
        Ok(variants.finish())
    }

    /// `columns` has the name of each field so far, and its step along the chain.
    fn record(
        &self,
        layout: &Layout,
        (window, row): (&Tokenizer, u32),
        columns: &mut Vec<(String, u8)>,
        out: &mut Encoder,
    ) -> Result<()> {
        let (names, count) = (
            layout.header.as_ref().map(|_| &layout.first_fields),
            window.field_count(row as usize),
        );
        if names.is_none() && count > window.width {
            let text = window.record(row as usize).to_vec();
            let mut wider = Tokenizer::new(&layout.dialect, count, text, 0);
            return if wider.advance() == 0 {
                Ok(())
            } else {
                self.record(layout, (&wider, 0), columns, out)
            };
        }
        for column in 0..count.min(window.width) {
            if column == columns.len() {
                let given =
                    names.and_then(|names| names.get(column)).filter(|name| !name.is_empty());
                columns.push((given.cloned().unwrap_or_else(|| format!("_c{column}")), 0));
            }
            let (name, step) = &mut columns[column];
            let mut fields = Column::new(self, window, column);
            out.member(Some(name.as_bytes())).push(self.node(fields.get(row), step))?;
        }
        Ok(())
    }

    fn node<'a>(&self, field: Option<&'a [u8]>, step: &mut u8) -> Node<'a> {
        let Some(field) = field else { return Node::Null };
        loop {
            let node = match step {
                0 => text::parse_integer(field).map(Node::Integer),
                1 => exact_decimal(
                    self.locale.unwrap_or(DecimalMark::Point).plain(field, &mut Vec::new()),
                ),
                2 if self.prefer_date && self.temporal.is_date(field) => {
                    self.temporal.date(field).map(Node::Date)
                }
                3 if self.temporal.is_timestamp(field) => {
                    self.temporal.timestamp(field).map(Node::Timestamp)
                }
                4 => boolean(field).map(Node::Boolean),
                5.. => Some(Node::String(field)),
                _ => None,
            };
            match node {
                Some(node) => return node,
                None => *step += 1,
            }
        }
    }
}
