//! Settles from the head of a file what its options leave open: the separator, a title above the
//! header, padding around separators, and a decimal comma.
//!
//! Each separator is tried on the first records. The table is as wide as most of them, and its
//! header is the first of that width. The separator whose header comes first wins, and then the one
//! with the widest table. Where nothing is plainly better, the file is read as Spark reads it.

use std::cmp::Reverse;
use std::ops::Range;

use firesteel_types::{Condition, ErrorClass, Result};

use super::dialect::{Dialect, LineBreaks, separator};
use crate::locale::DecimalMark;
use crate::options::OptionReader;
use crate::text;

const SEPARATORS: [u8; 4] = *b",;\t|";
const SAMPLE_RECORDS: usize = 100;
const MOST_TITLE_RECORDS: usize = 20;

/// What the options say about the layout of every file of a read.
pub struct LayoutRules {
    dialect: Dialect,
    pub has_header: bool,
    adapts: bool,
    separator_is_set: bool,
    /// Whether `ignoreLeadingWhiteSpace` and `ignoreTrailingWhiteSpace` are set.
    trimming_is_set: [bool; 2],
    locale: Option<DecimalMark>,
}

/// How one file is to be read.
pub struct Layout {
    pub dialect: Dialect,
    /// Where the records of data begin.
    pub body: usize,
    /// The fields of the header, or of the first record if there is no header.
    pub first_fields: Vec<String>,
    /// The header as it was written.
    pub header: Option<Vec<u8>>,
    /// Whether the separator is the file's own, so that a comma may be part of a number.
    pub(super) has_local_numbers: bool,
    decimal_mark: Option<DecimalMark>,
}

struct Record {
    span: Range<usize>,
    fields: Vec<Vec<u8>>,
}

/// The first records of a file under one dialect.
struct Sample {
    dialect: Dialect,
    records: Vec<Record>,
}

impl LayoutRules {
    pub fn new(options: OptionReader, literal: bool) -> Result<Self> {
        let has_header = options.flag("header")?.unwrap_or(false);
        Ok(Self {
            dialect: Dialect::new(options, literal)?,
            has_header,
            adapts: has_header && !literal,
            separator_is_set: separator(options)?.is_some(),
            trimming_is_set: ["ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace"]
                .map(|name| options.text(name).is_some()),
            locale: DecimalMark::of(options)?,
        })
    }

    /// The layout of a file that begins with `head`, or `None` if that holds no whole record and
    /// is not `complete`. Without `may_adapt`, the options alone decide.
    pub fn settle(&self, head: &[u8], complete: bool, may_adapt: bool) -> Result<Option<Layout>> {
        let adapts = self.adapts && may_adapt;
        let (mut dialect, mut start, mut is_set) = (self.dialect.clone(), 0, self.separator_is_set);
        // With `multiLine`, Spark takes the first line's end as the file's, inside quotes too.
        dialect.shortens_line_breaks = dialect.line_breaks == LineBreaks::Always
            && head[dialect.line_ends.find(head, 0)..].starts_with(b"\r\n");
        if let [b's', b'e', b'p', b'=', named, b'\r' | b'\n', ..] = *head
            && adapts
            && named.is_ascii()
            && !dialect.line_ends.holds(named)
        {
            start = 6;
            if !is_set {
                (dialect.separator, is_set) = (vec![named], true);
            }
        }
        let limit = if adapts { SAMPLE_RECORDS } else { 1 };
        let sample_of = |dialect| Sample::new(dialect, head, start, complete, limit);
        let mut sample = sample_of(dialect.clone());
        if sample.records.is_empty() && !complete {
            return Ok(None);
        }
        if adapts {
            let others = SEPARATORS[1..].iter().filter(|&other| !is_set && head.contains(other));
            let rank = |sample: &Sample| {
                let header = sample.header(head)?;
                Some((Reverse(header), sample.records[header].fields.len()))
            };
            for &other in others {
                let other = sample_of(Dialect { separator: vec![other], ..dialect.clone() });
                if rank(&other) > rank(&sample) {
                    sample = other;
                }
            }
            match sample.header(head) {
                Some(header) => drop(sample.records.drain(..header)),
                None if !is_set => sample.check_header_is_wide_enough()?,
                None => {}
            }
            sample = self.without_padding(sample, head, complete);
        }
        let first = sample.records.first();
        let header = first.filter(|_| self.has_header).map(|first| first.span.clone());
        let names = first.iter().flat_map(|first| &first.fields);
        let has_local_numbers = sample.dialect.separator != self.dialect.separator;
        Ok(Some(Layout {
            body: header.as_ref().map_or(start, |header| header.end),
            first_fields: names.map(|name| String::from_utf8_lossy(name).into_owned()).collect(),
            header: header.map(|header| head[header].to_vec()),
            has_local_numbers,
            decimal_mark: self
                .locale
                .or_else(|| has_local_numbers.then(|| sample.decimal_mark())?),
            dialect: sample.dialect,
        }))
    }

    /// Trims the side of the separators on which the whole header has a space.
    fn without_padding(&self, sample: Sample, head: &[u8], complete: bool) -> Sample {
        let Some(Record { span, .. }) = sample.records.first() else { return sample };
        let mut ends = Vec::new();
        let padded = Dialect { trim_start: true, ..sample.dialect.clone() };
        padded.record(head, span.start, true, padded.marks_of(head), |end| ends.push(end));
        ends.pop();
        let is_space = |at: usize| head.get(at) == Some(&b' ');
        let is_after = |&end: &usize| is_space(end + padded.separator.len());
        let is_before = |&end: &usize| end > 0 && is_space(end - 1);
        let after = !self.trimming_is_set[0] && ends.iter().all(is_after);
        // In aligned columns, the longest name has no space after it.
        let before = if after { ends.iter().any(is_before) } else { ends.iter().all(is_before) };
        let before = before && !self.trimming_is_set[1];
        if ends.is_empty() || padded.separator == b" " || !(after || before) {
            return sample;
        }
        let mut dialect = padded;
        dialect.trim_start = sample.dialect.trim_start || after;
        dialect.trim_end |= before;
        Sample::new(dialect, head, span.start, complete, SAMPLE_RECORDS)
    }
}

impl Sample {
    fn new(dialect: Dialect, head: &[u8], mut at: usize, complete: bool, limit: usize) -> Self {
        let (mut records, mut scratch) = (Vec::new(), Vec::new());
        while at < head.len() && records.len() < limit {
            if let Some(end) = dialect.ignored_line(head, at) {
                at = end + 1;
                continue;
            }
            let (mut fields, mut start) = (Vec::new(), at);
            let end = dialect.record(head, at, complete, dialect.marks_of(head), |end| {
                let content = dialect.content(&head[start..end], &mut scratch);
                fields.push(content.unwrap_or_default().to_vec());
                start = end + dialect.separator.len();
            });
            let Some(end) = end.filter(|&end| complete || end < head.len()) else { break };
            records.push(Record { span: at..end, fields });
            at = end + 1;
        }
        Self { dialect, records }
    }

    /// The number of fields that most records have. Of two, the later one's wins.
    fn width(&self) -> Option<usize> {
        let widths = || self.records.iter().map(|record| record.fields.len());
        widths().max_by_key(|&width| widths().filter(|&other| other == width).count())
    }

    /// Which record is plainly the header of a table of several columns.
    fn header(&self, head: &[u8]) -> Option<usize> {
        let first = self.records.first()?;
        let width = self.width()?;
        let is_title = |record: &Record| {
            record.fields.len() < width || record.fields.iter().skip(1).all(Vec::is_empty)
        };
        let titles = self.records.iter().take_while(|record| is_title(record)).count();
        if titles == 0 && first.fields.len() == width {
            return (width > 1).then_some(0);
        }
        let is_below_title = (1..=MOST_TITLE_RECORDS).contains(&titles)
            && self.records.get(titles).is_some_and(|header| header.fields.len() == width)
            && self.stands_out(titles, head);
        if is_below_title {
            return Some(titles);
        }
        // Rows may leave out their last fields, or end with a separator.
        (first.fields.len() > 1 && (width > 1 || self.dialect.separator == b",")).then_some(0)
    }

    /// Whether a record is all names, and is set apart by a gap above it or by numbers below it.
    fn stands_out(&self, position: usize, head: &[u8]) -> bool {
        let (above, record) = (&self.records[position - 1], &self.records[position]);
        let names = record.fields.iter().filter(|field| !field.is_empty());
        if names.count() + 1 < record.fields.len() || record.fields.iter().any(|it| is_figure(it)) {
            return false;
        }
        let gap = &head[above.span.end..record.span.start];
        let has_gap = gap.len() > 1 && gap != b"\r\n" || above.fields.iter().all(Vec::is_empty);
        let below = &self.records[position + 1..];
        let has_figures = |column: usize| {
            let fields = below.iter().filter_map(|record| record.fields.get(column));
            fields.filter(|field| is_figure(field)).count() * 2 > below.len()
        };
        has_gap && !below.is_empty() || (0..record.fields.len()).any(has_figures)
    }

    /// Refuses a first line of one field above wider rows, most of which would be lost.
    fn check_header_is_wide_enough(&self) -> Result<()> {
        let Some(width @ 2..) = self.width() else { return Ok(()) };
        let below = self.records.iter().skip(1);
        if self.records[0].fields.len() > 1 || below.clone().any(|row| row.fields.len() != width) {
            return Ok(());
        }
        let line = String::from_utf8_lossy(&self.records[0].fields[0]);
        Err(Condition::new(ErrorClass::Spark, "MALFORMED_CSV_RECORD", "KD000")
            .error(format!(
                "The first line, '{line}', has one field and the lines below it have {width}. If \
                 it is a title, set the option `comment` to its first character. If it is the \
                 header of one column, set the option `sep` to a character that the file lacks."
            ))
            .with("badRecord", line))
    }

    /// The mark that some column of numbers plainly uses.
    fn decimal_mark(&self) -> Option<DecimalMark> {
        let body = self.records.get(1..)?;
        let uses = |mark: DecimalMark, other: DecimalMark| {
            (0..self.records[0].fields.len()).any(|column| {
                let fields = body.iter().filter_map(|record| record.fields.get(column));
                let mut fields = fields.filter(|field| !field.is_empty());
                fields.clone().all(|field| mark.spells(field))
                    && fields.any(|field| !other.spells(field))
            })
        };
        let (comma, point) = (DecimalMark::Comma, DecimalMark::Point);
        match (uses(comma, point), uses(point, comma)) {
            (true, false) => Some(comma),
            (false, true) => Some(point),
            _ => None,
        }
    }
}

/// Whether a field is a number, a date or the like, as a column's name seldom is.
fn is_figure(field: &[u8]) -> bool {
    let field = text::trim(field);
    field.iter().any(u8::is_ascii_digit)
        && field.iter().all(|byte| byte.is_ascii_digit() || b"+-.,:/ ".contains(byte))
}

/// `1 250,75` with a no-break space, as French and other spreadsheets write it, as `1250.75`.
fn without_group_spaces(field: &[u8]) -> Option<Vec<u8>> {
    let text = (!field.is_ascii()).then(|| std::str::from_utf8(field).ok())??;
    let grouped = text.replace(['\u{a0}', '\u{202f}'], ".").into_bytes();
    let mark = DecimalMark::Comma;
    mark.spells(&grouped).then(|| mark.plain(&grouped, &mut Vec::new()).to_vec())
}

impl Layout {
    /// For records that are values of a column, in which a line break is an ordinary character.
    pub(super) fn of_values(options: OptionReader) -> Result<Self> {
        let dialect = Dialect {
            line_breaks: super::dialect::LineBreaks::Never,
            line_ends: crate::lines::LineEnds::OUTSIDE_UTF8,
            ..Dialect::new(options, true)?
        };
        let (first_fields, header) = (Vec::new(), None);
        Ok(Self {
            dialect,
            body: 0,
            first_fields,
            header,
            has_local_numbers: false,
            decimal_mark: None,
        })
    }

    /// A number without the file's own marks, any other text as it is, and `None` for a number
    /// such as `1,250` that nothing in the head of the file explains.
    pub(super) fn plain_number<'a>(
        &self,
        field: &'a [u8],
        scratch: &'a mut Vec<u8>,
    ) -> Option<&'a [u8]> {
        if self.decimal_mark != Some(DecimalMark::Comma) && !field.contains(&b',') {
            return Some(field);
        }
        if let Some(point) = without_group_spaces(field) {
            *scratch = point;
            return Some(scratch);
        }
        let mark = match (DecimalMark::Comma.spells(field), DecimalMark::Point.spells(field)) {
            (true, true) => self.decimal_mark?,
            (true, false) => DecimalMark::Comma,
            (false, true) => DecimalMark::Point,
            (false, false) => return Some(field),
        };
        Some(mark.plain(field, scratch))
    }
}
