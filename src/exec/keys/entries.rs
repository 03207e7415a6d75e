//! Looking a key up once for each entry of its dictionary, rather than once for each row.

use std::sync::Arc;

use firesteel_vector::{Flat, Vector};

/// More answers than this would not stay in the cache.
const MOST_ENTRIES: usize = 1 << 19;

/// One thread's answers for the dictionary that it met last.
pub(crate) struct ByEntry<Answers> {
    entries: Option<Arc<Flat>>,
    rows_seen: usize,
    answers: Option<Answers>,
}

impl<Answers> Default for ByEntry<Answers> {
    fn default() -> Self {
        Self { entries: None, rows_seen: 0, answers: None }
    }
}

impl<Answers> ByEntry<Answers> {
    /// The `answer` for the entries and the entry of each row, once `keys` is a dictionary that has
    /// served enough rows to be worth it.
    pub(crate) fn get<'a>(
        &'a mut self,
        keys: &'a Vector,
        answer: impl FnOnce(Vector) -> Answers,
    ) -> Option<(&'a Answers, &'a [u32])> {
        let Vector::Dictionary { indices, entries } = keys else { return None };
        if !self.entries.as_ref().is_some_and(|known| Arc::ptr_eq(known, entries)) {
            *self = Self { entries: Some(entries.clone()), ..Self::default() };
        }
        self.rows_seen += indices.len();
        let is_worth_it = entries.len() <= MOST_ENTRIES.min(self.rows_seen / 2);
        let answer = || answer(Vector::Flat(entries.clone()));
        is_worth_it.then(|| (&*self.answers.get_or_insert_with(answer), &indices[..]))
    }
}
