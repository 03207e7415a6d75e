//! Names that an object is expected to have next, which are matched without being scanned.

use crate::text::digits::word_at;

pub(super) struct KnownName {
    pub name: Box<[u8]>,
    /// `"name":` in words, of which the last may be partly used.
    whole_words: Box<[u64]>,
    last_word: u64,
    last_mask: u64,
}

impl KnownName {
    pub fn new(name: &[u8]) -> Self {
        let spelled = [b"\"", name, b"\":"].concat();
        let last = (spelled.len() - 1) / 8 * 8;
        // A name that needs escapes is never matched.
        let is_plain = name.iter().all(|&byte| byte >= b' ' && byte != b'"' && byte != b'\\');
        Self {
            name: name.into(),
            whole_words: (0..last).step_by(8).map(|at| word_at(&spelled, at)).collect(),
            last_word: word_at(&spelled, last),
            last_mask: if is_plain { u64::MAX >> (8 * (last + 8 - spelled.len())) } else { 0 },
        }
    }

    /// The offset after the colon, if this name stands at `at`.
    #[inline(always)]
    pub fn end_in(&self, text: &[u8], at: usize) -> Option<usize> {
        let mut next = at;
        for &word in &self.whole_words {
            if word_at(text, next) != word {
                return None;
            }
            next += 8;
        }
        (word_at(text, next) & self.last_mask == self.last_word).then(|| at + self.name.len() + 3)
    }
}
