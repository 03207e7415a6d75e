//! Where lines end: at `\n`, at `\r`, or at the one character that `lineSep` names.

use firesteel_types::{Error, Result};
use memchr::{memchr2, memrchr2};

use crate::options::{OptionReader, invalid_option};

/// The two bytes of `\r\n` end a line each, and readers pass over the empty line between them.
#[derive(Clone, Copy, Debug)]
pub struct LineEnds([u8; 2]);

impl LineEnds {
    /// For records that may hold any text.
    pub(crate) const OUTSIDE_UTF8: Self = Self([0xff; 2]);

    pub fn new(options: OptionReader) -> Result<Self> {
        match options.text("lineSep").map(str::as_bytes) {
            None | Some(b"\r\n") => Ok(Self(*b"\n\r")),
            Some([]) => Err(invalid_option("lineSep", "", "a character")),
            Some(&[byte]) => Ok(Self([byte; 2])),
            Some(_) => Err(Error::not_implemented("Reading with a `lineSep` of several bytes")),
        }
    }

    pub(crate) fn bytes(self) -> [u8; 2] {
        self.0
    }

    #[inline(always)]
    pub(crate) fn holds(self, byte: u8) -> bool {
        (byte == self.0[0]) | (byte == self.0[1])
    }

    /// The end of the line that `from` is in.
    #[inline]
    pub(crate) fn find(self, text: &[u8], from: usize) -> usize {
        memchr2(self.0[0], self.0[1], &text[from..]).map_or(text.len(), |offset| from + offset)
    }

    pub(crate) fn rfind(self, text: &[u8]) -> Option<usize> {
        memrchr2(self.0[0], self.0[1], text)
    }

    /// The first start of a line from `cut` on, or `None` if that takes more text.
    pub fn boundary(self, text: &[u8], cut: usize, complete: bool) -> Option<usize> {
        let end = self.find(text, cut.saturating_sub(1).min(text.len()));
        if end < text.len() { Some(end + 1) } else { complete.then_some(end) }
    }
}
