//! A frame's first rows as text, laid out exactly as Spark does.
//!
//! Spark measures text in UTF-16 units and counts East Asian wide characters twice.

use firesteel_functions::cast::display_strings;
use firesteel_plan::unresolved::{Expression, Relation};
use firesteel_types::{DataType, Result, Value};

use super::Frame;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Table,
    /// A block for each row, with a line for each column.
    Vertical,
    Html,
}

type Row = Vec<String>;

const LEAST_WIDTH: usize = 3;

impl Frame {
    /// Cells are cut to `truncate` characters if that is positive.
    pub fn show(&self, rows: i64, truncate: i64, layout: Layout) -> Result<String> {
        let shown = rows.clamp(0, i64::from(i32::MAX - 1));
        let truncate = usize::try_from(truncate).ok().filter(|&length| length > 0);
        let count = Some(Expression::literal(Value::Integer(shown + 1), DataType::Integer));
        let first = self.then(|input| Relation::Limit { input, offset: None, count })?;
        let mut rows = first.cells(truncate)?;
        let has_more = rows.len() > shown as usize;
        rows.truncate(shown as usize);

        let header: Row = self.output().iter().map(|column| escape(column.name())).collect();
        let mut text = match layout {
            Layout::Table => table(&header, &rows, truncate.is_some()),
            Layout::Vertical if rows.is_empty() => return Ok("(0 rows)".into()),
            Layout::Vertical => vertical(&header, &rows),
            Layout::Html => html(&header, &rows),
        };
        if has_more {
            text +=
                &format!("only showing top {shown} {}", if shown == 1 { "row" } else { "rows" });
            text += if layout == Layout::Html { "\n" } else { "" };
        }
        Ok(text)
    }

    fn cells(&self, truncate: Option<usize>) -> Result<Vec<Row>> {
        let settings = self.session.settings();
        let mut rows = Vec::new();
        for batch in self.collect()? {
            let start = rows.len();
            rows.resize(start + batch.rows, Row::new());
            for (vector, column) in batch.columns.iter().zip(self.output()) {
                let cells =
                    display_strings(vector, column.data_type(), &settings.semantics.time_zone)?;
                for (row, cell) in rows[start..].iter_mut().zip(cells.strings()?.iter()) {
                    row.push(shorten(escape(&String::from_utf8_lossy(cell)), truncate));
                }
            }
        }
        Ok(rows)
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match "\n\r\t\x0c\x08\x0b\x07".find(letter) {
            Some(position) => escaped.extend(['\\', char::from(b"nrtfbva"[position])]),
            None => escaped.push(letter),
        }
    }
    escaped
}

fn shorten(text: String, limit: Option<usize>) -> String {
    let Some(limit) = limit.filter(|&limit| text.encode_utf16().nth(limit).is_some()) else {
        return text;
    };
    let ellipsis = if limit < 4 { "" } else { "..." };
    let kept = char::decode_utf16(text.encode_utf16().take(limit - ellipsis.len()));
    kept.map(|letter| letter.unwrap_or('?')).chain(ellipsis.chars()).collect()
}

fn width(text: &str) -> usize {
    let letter_width = |letter: char| match u32::from(letter) {
        0x1100..=0x115F
        | 0x2E80..=0xA4CF
        | 0xAC00..=0xD7A3
        | 0xF900..=0xFAFF
        | 0xFE10..=0xFE19
        | 0xFE30..=0xFE6F
        | 0xFF00..=0xFF60
        | 0xFFE0..=0xFFE6 => 2,
        _ => letter.len_utf16(),
    };
    text.chars().map(letter_width).sum()
}

fn widest<'a>(cells: impl IntoIterator<Item = &'a String>) -> usize {
    cells.into_iter().map(|cell| width(cell)).fold(LEAST_WIDTH, usize::max)
}

fn padding(cell: &str, column_width: usize) -> String {
    " ".repeat(column_width - width(cell))
}

fn table(header: &Row, rows: &[Row], align_right: bool) -> String {
    let column_width = |column: usize| widest(rows.iter().chain([header]).map(|row| &row[column]));
    let widths: Vec<_> = (0..header.len()).map(column_width).collect();
    let line = |row: &Row| {
        let pad = |(cell, &width): (&String, &usize)| match align_right {
            true => padding(cell, width) + cell,
            false => cell.clone() + &padding(cell, width),
        };
        format!("|{}|\n", row.iter().zip(&widths).map(pad).collect::<Vec<_>>().join("|"))
    };
    let dashes: Vec<_> = widths.iter().map(|&width| "-".repeat(width)).collect();
    let rule = format!("+{}+\n", dashes.join("+"));
    format!("{rule}{}{rule}{}{rule}", line(header), rows.iter().map(line).collect::<String>())
}

fn vertical(header: &Row, rows: &[Row]) -> String {
    let (name_width, value_width) = (widest(header), widest(rows.iter().flatten()));
    let mut text = String::new();
    for (number, row) in rows.iter().enumerate() {
        let title = format!("-RECORD {number}");
        let rule = "-".repeat((name_width + value_width + 5).saturating_sub(title.len()));
        text += &format!("{title}{rule}\n");
        for (name, cell) in header.iter().zip(row) {
            text += &format!(
                " {name}{} | {cell}{} \n",
                padding(name, name_width),
                padding(cell, value_width)
            );
        }
    }
    text
}

fn html(header: &Row, rows: &[Row]) -> String {
    let line = |row: &Row, tag: &str| {
        let cell = |text: &String| {
            let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            format!("<{tag}>{}</{tag}>", text.replace('"', "&quot;"))
        };
        format!("<tr>{}</tr>\n", row.iter().map(cell).collect::<String>())
    };
    let body: String = rows.iter().map(|row| line(row, "td")).collect();
    format!("<table border='1'>\n{}{body}</table>\n", line(header, "th"))
}
