//! Looking a key up once for each entry of its dictionary, rather than once for each row.

use std::sync::Arc;

use firesteel_vector::{Flat, Vector};

/// More answers than this would not stay in the cache.
const MOST_ENTRIES: usize = 1 << 19;

/// One thread's answers for the dictionary that it met last.
#[derive(Default)]
pub(crate) struct ByEntry<T> {
    entries: Option<Arc<Flat>>,
    rows_seen: usize,
    answers: Vec<T>,
}

impl<T> ByEntry<T> {
    /// The `answer` for each entry and the entry of each row, once `keys` is a dictionary that has
    /// served enough rows to be worth it.
    pub(crate) fn get<'a>(
        &'a mut self,
        keys: &'a Vector,
        answer: impl FnOnce(Vector) -> Vec<T>,
    ) -> Option<(&'a [T], &'a [u32])> {
        let Vector::Dictionary { indices, entries } = keys else { return None };
        if !self.entries.as_ref().is_some_and(|known| Arc::ptr_eq(known, entries)) {
            *self = Self { entries: Some(entries.clone()), rows_seen: 0, answers: Vec::new() };
        }
        self.rows_seen += indices.len();
        if self.answers.is_empty() && entries.len() <= MOST_ENTRIES.min(self.rows_seen / 2) {
            self.answers = answer(Vector::Flat(entries.clone()));
        }
        (!self.answers.is_empty()).then_some((&self.answers, indices))
    }
}
