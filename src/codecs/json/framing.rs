//! Where the records of a JSON file begin and end.

use firesteel_types::Result;

use super::Syntax;
use super::cursor::{Cursor, Fault, Scanned};
use crate::lines::LineEnds;
use crate::options::OptionReader;

#[derive(Clone, Copy, Debug)]
pub struct Framing {
    syntax: Syntax,
    unit: Unit,
    multi_line: Option<bool>,
    literal: bool,
}

/// What one record is.
#[derive(Clone, Copy, Debug)]
enum Unit {
    Line(LineEnds),
    File,
    /// A value at the top of the file, or an element of an array there, on any number of lines.
    Value,
}

/// The records of text that begins with one.
pub struct Records {
    framing: Framing,
    text: Vec<u8>,
    at: usize,
}

impl Framing {
    /// With `literal`, a file is taken to be JSON Lines unless `multiLine` says otherwise.
    pub fn new(options: OptionReader, literal: bool) -> Result<Self> {
        let multi_line = options.flag("multiLine")?;
        let unit = match multi_line {
            Some(true) => Unit::File,
            _ => Unit::Line(LineEnds::new(options)?),
        };
        Ok(Self { syntax: Syntax::new(options)?, unit, multi_line, literal })
    }

    /// The framing of a file that begins with `head`, which is all of it if `complete`.
    pub fn settle(self, head: &[u8], complete: bool) -> Self {
        let mut cursor = Cursor::new(head, 0, self.syntax);
        let (opener, start) = (cursor.peek(), cursor.at);
        let is_document = match (self.unit, opener) {
            _ if self.literal => false,
            (Unit::File, _) => opener == Ok(b'['),
            (Unit::Line(line_ends), Ok(b'[' | b'{')) if self.multi_line.is_none() => {
                let line_end = line_ends.find(head, start);
                match cursor.skip() {
                    Ok(()) => cursor.at > line_end,
                    Err(Fault::Truncated) if !complete => {
                        line_end < head.len() || opener == Ok(b'[')
                    }
                    // No line of JSON Lines is a bracket alone.
                    Err(_) => head[start..line_end].trim_ascii() == b"[",
                }
            }
            _ => false,
        };
        if is_document { Self { unit: Unit::Value, ..self } } else { self }
    }

    pub fn is_line_by_line(&self) -> bool {
        matches!(self.unit, Unit::Line(_))
    }

    pub fn is_one_record(&self) -> bool {
        matches!(self.unit, Unit::File)
    }

    /// The first place from `cut` on that follows a record, in text that begins with one. `None`
    /// if that takes more text, which there is unless it is `complete`.
    pub fn boundary(&self, text: &[u8], cut: usize, complete: bool) -> Option<usize> {
        match self.unit {
            Unit::Line(line_ends) => return line_ends.boundary(text, cut, complete),
            Unit::File => {}
            Unit::Value => {
                let mut cursor = Cursor::new(text, 0, self.syntax);
                while skip_punctuation(&mut cursor).is_ok() {
                    if cursor.at >= cut {
                        return Some(cursor.at);
                    }
                    if cursor.skip().is_err() {
                        break;
                    }
                }
            }
        }
        complete.then_some(text.len())
    }

    pub fn records(self, text: Vec<u8>) -> Records {
        Records { framing: self, text, at: 0 }
    }
}

fn skip_punctuation(cursor: &mut Cursor) -> Scanned<()> {
    while let b'[' | b',' | b']' = cursor.peek()? {
        cursor.at += 1;
    }
    Ok(())
}

impl Records {
    /// Gives `read` a cursor at the next record, and returns its result with the record's text.
    #[inline]
    pub(super) fn next<T>(
        &mut self,
        read: impl FnOnce(&mut Cursor) -> Scanned<T>,
    ) -> Option<(Scanned<T>, &[u8])> {
        let (text, Framing { syntax, unit, multi_line, literal }) = (&self.text, self.framing);
        let (mut start, mut cursor) = loop {
            let start = Some(self.at).filter(|&start| start < text.len())?;
            let end = if let Unit::Line(ends) = unit { ends.find(text, start) } else { text.len() };
            let mut cursor = Cursor::new(&text[..end], start, syntax);
            let found = match unit {
                Unit::Value => skip_punctuation(&mut cursor),
                _ => cursor.peek().map(drop),
            };
            self.at = end + 1;
            if found != Err(Fault::Truncated) {
                break (start, cursor);
            }
        };
        let first = cursor.at;
        let result = read(&mut cursor);
        let mut end = cursor.text.len();
        match unit {
            Unit::Value => {
                start = first;
                if result.is_ok() {
                    (end, self.at) = (cursor.at, cursor.at);
                }
            }
            // Spark ignores whatever follows the first value, even another object.
            Unit::Line(_) if result.is_ok() && cursor.at < end && multi_line.is_none() => {
                let after = cursor.at;
                cursor.at += usize::from(text[after] == b',');
                if !literal && cursor.peek() == Ok(b'{') {
                    (end, self.at) = (after, cursor.at);
                }
            }
            _ => {}
        }
        Some((result, &text[start..end]))
    }
}
