//! Matching a plain regular expression against short ASCII text, by backtracking.
//!
//! On a field of a few dozen bytes the library's automata cost mostly their setup, and they need
//! three passes to find groups. This allocates nothing, and gives up after a number of retries in
//! proportion to the text, so that the library's bounds on time still hold.

use std::ops::Range;

use fancy_regex::{Assertion, Expr};
use regex_syntax::hir::{Class, HirKind};

const LONGEST_TEXT: usize = 250;
const MOST_STEPS: usize = 200;
const MOST_GROUPS: usize = 16;
const MOST_RETRIES: usize = 32;
const UNSET: u8 = u8::MAX;

/// Where each group starts and ends. The first is the whole match.
#[derive(Clone, Copy)]
pub struct Groups([u8; 2 * MOST_GROUPS]);

/// The text is for the library to search.
pub struct GaveUp;

type Set = [bool; 256];

enum Step {
    One(Box<Set>),
    /// As many as there are, which are given back one by one if that could help.
    Many {
        set: Box<Set>,
        least: usize,
        most: usize,
        gives_back: bool,
    },
    /// Goes on at the first step, and failing that at the second.
    Fork(usize, usize),
    Jump(usize),
    Mark(usize),
    Start,
    End,
    Boundary(bool),
    Done,
}

#[derive(Clone, Copy)]
enum Retry {
    /// Goes on at `step` from `last`, then from each earlier position down to `first`.
    Resume {
        step: u8,
        first: u8,
        last: u8,
    },
    Unmark {
        slot: u8,
        position: u8,
    },
}

pub struct ShortRegex {
    steps: Vec<Step>,
    groups: usize,
    /// The bytes that a match can start with.
    initials: Set,
}

impl Groups {
    #[inline]
    pub fn get(&self, group: usize) -> Option<Range<usize>> {
        let &[start, end] = self.0.as_chunks().0.get(group)?;
        (end != UNSET).then_some(start.into()..end.into())
    }
}

impl ShortRegex {
    /// `None` for a pattern that is large or that needs more than this can do.
    pub fn new(pattern: &str) -> Option<Self> {
        let mut regex = Self { steps: Vec::new(), groups: 0, initials: [true; 256] };
        regex.add(&Expr::parse_tree(pattern).ok()?.expr)?;
        regex.steps.push(Step::Done);
        regex.initials = regex.initials_at(0);
        for at in 0..regex.steps.len() - 1 {
            let is_last =
                regex.steps[at + 1..].iter().all(|s| matches!(s, Step::Mark(_) | Step::Done));
            let next = regex.initials_at(at + 1);
            if let Step::Many { set, gives_back, .. } = &mut regex.steps[at] {
                *gives_back = !is_last && set.iter().zip(next).any(|(&own, next)| own && next);
            }
        }
        Some(regex)
    }

    /// Adds the steps of `expr`, and tells whether they can match nothing.
    fn add(&mut self, expr: &Expr) -> Option<bool> {
        if self.steps.len() >= MOST_STEPS {
            return None;
        }
        let step = match expr {
            Expr::Empty => return Some(true),
            Expr::Assertion(Assertion::StartText) => Step::Start,
            Expr::Assertion(Assertion::EndText) => Step::End,
            Expr::Assertion(Assertion::WordBoundary) => Step::Boundary(true),
            Expr::Assertion(Assertion::NotWordBoundary) => Step::Boundary(false),
            Expr::Concat(parts) => {
                return parts.iter().try_fold(true, |empty, part| Some(self.add(part)? && empty));
            }
            Expr::Alt(choices) => return self.add_choices(choices),
            Expr::Group(inner) => {
                self.groups += 1;
                let slot = (self.groups < MOST_GROUPS).then_some(2 * self.groups)?;
                self.steps.push(Step::Mark(slot));
                let can_be_empty = self.add(inner)?;
                self.steps.push(Step::Mark(slot + 1));
                return Some(can_be_empty);
            }
            &Expr::Repeat { ref child, lo: least, hi: most, greedy } => {
                match set_of(child).filter(|_| greedy) {
                    Some(set) => self.steps.push(Step::Many { set, least, most, gives_back: true }),
                    None => self.add_repetition(child, least, most, greedy)?,
                }
                return Some(least == 0);
            }
            other => Step::One(set_of(other)?),
        };
        let can_be_empty = !matches!(step, Step::One(_));
        self.steps.push(step);
        Some(can_be_empty)
    }

    fn add_choices(&mut self, choices: &[Expr]) -> Option<bool> {
        let [first, others @ ..] = choices else { return None };
        if others.is_empty() {
            return self.add(first);
        }
        let fork = self.reserve();
        let (can_be_empty, jump) = (self.add(first)?, self.reserve());
        let can_be_empty = self.add_choices(others)? || can_be_empty;
        self.steps[fork] = Step::Fork(fork + 1, jump + 1);
        self.steps[jump] = Step::Jump(self.steps.len());
        Some(can_be_empty)
    }

    /// Engines differ on repeating what can match nothing, so that is left to the library.
    fn add_repetition(
        &mut self,
        body: &Expr,
        least: usize,
        most: usize,
        greedy: bool,
    ) -> Option<()> {
        let (groups, mut forks, endless) = (self.groups, Vec::new(), most == usize::MAX);
        let copies = Some(if endless { least.checked_add(1)? } else { most }).filter(|&n| n > 0)?;
        for copy in 0..copies {
            self.groups = groups;
            forks.extend((copy >= least).then(|| self.reserve()));
            (!self.add(body)?).then_some(())?;
        }
        self.steps.extend(forks.last().filter(|_| endless).map(|&fork| Step::Jump(fork)));
        let end = self.steps.len();
        for fork in forks {
            let (first, second) = if greedy { (fork + 1, end) } else { (end, fork + 1) };
            self.steps[fork] = Step::Fork(first, second);
        }
        (end < MOST_STEPS).then_some(())
    }

    /// The place of a step that is filled in later.
    fn reserve(&mut self) -> usize {
        self.steps.push(Step::Done);
        self.steps.len() - 1
    }

    /// The bytes at which the steps from `first` on may succeed.
    fn initials_at(&self, first: usize) -> Set {
        let (mut initials, mut seen, mut open) = ([false; 256], [false; 256], vec![first]);
        while let Some(at) = open.pop() {
            match &self.steps[at] {
                _ if std::mem::replace(&mut seen[at], true) => {}
                step @ (Step::One(set) | Step::Many { set, .. }) => {
                    initials.iter_mut().zip(**set).for_each(|(any, own)| *any |= own);
                    open.extend(matches!(step, Step::Many { least: 0, .. }).then_some(at + 1));
                }
                &Step::Fork(first, second) => open.extend([first, second]),
                &Step::Jump(target) => open.push(target),
                Step::Mark(_) | Step::Start | Step::Boundary(_) => open.push(at + 1),
                Step::End => {}
                Step::Done => return [true; 256],
            }
        }
        initials
    }

    #[inline]
    pub fn suits(text: &str) -> bool {
        text.len() <= LONGEST_TEXT && text.is_ascii()
    }

    /// The first match that starts at `start` or later, in text that [suits](Self::suits).
    #[inline]
    pub fn find(&self, text: &[u8], mut start: usize) -> Result<Option<Groups>, GaveUp> {
        let mut patience = text.len() - start + 6;
        let mut retries = [Retry::Unmark { slot: 0, position: 0 }; MOST_RETRIES];
        while start <= text.len() {
            let is_initial = |byte: &u8| self.initials[usize::from(*byte)];
            start = text[start..].iter().position(is_initial).map_or(text.len(), |at| start + at);
            let (mut groups, mut pending) = ([UNSET; 2 * MOST_GROUPS], 0_usize);
            let (mut step, mut at, mut next_start, mut is_leading) = (0, start, start + 1, true);
            loop {
                let mut push = |retry| {
                    *retries.get_mut(pending).ok_or(GaveUp)? = retry;
                    pending += 1;
                    Ok(())
                };
                step += 1;
                let was_leading = std::mem::take(&mut is_leading);
                let passes = match self.steps[step - 1] {
                    Step::One(ref set) => {
                        at += 1;
                        text.get(at - 1).is_some_and(|&byte| set[usize::from(byte)])
                    }
                    Step::Many { ref set, least, most, gives_back } => {
                        let rest = &text[at..at + most.min(text.len() - at)];
                        let count = rest.iter().take_while(|&&byte| set[usize::from(byte)]).count();
                        if gives_back && count > least {
                            let (first, last) = ((at + least) as u8, (at + count - 1) as u8);
                            push(Retry::Resume { step: step as u8, first, last })?;
                        }
                        at += count;
                        // A later start within this run could only end it at the same places.
                        if was_leading && most == usize::MAX {
                            next_start = next_start.max(at);
                        }
                        count >= least
                    }
                    Step::Fork(first, second) => {
                        push(Retry::Resume {
                            step: second as u8,
                            first: at as u8,
                            last: at as u8,
                        })?;
                        step = first;
                        true
                    }
                    Step::Jump(target) => {
                        step = target;
                        true
                    }
                    Step::Mark(slot) => {
                        let position = std::mem::replace(&mut groups[slot], at as u8);
                        push(Retry::Unmark { slot: slot as u8, position })?;
                        is_leading = was_leading;
                        true
                    }
                    Step::Start => {
                        next_start = if was_leading { usize::MAX } else { next_start };
                        at == 0
                    }
                    Step::End => at == text.len(),
                    Step::Boundary(wanted) => {
                        let is_word = |at: usize| {
                            text.get(at)
                                .is_some_and(|own| own.is_ascii_alphanumeric() || *own == b'_')
                        };
                        (is_word(at.wrapping_sub(1)) != is_word(at)) == wanted
                    }
                    Step::Done => {
                        (groups[0], groups[1]) = (start as u8, at as u8);
                        return Ok(Some(Groups(groups)));
                    }
                };
                if !passes {
                    patience = patience.checked_sub(1).ok_or(GaveUp)?;
                    let Some(resumed) = back_up(&mut retries, &mut pending, &mut groups) else {
                        break;
                    };
                    (step, at) = resumed;
                }
            }
            start = next_start;
        }
        Ok(None)
    }
}

/// The step and the position to try next, with the groups as they were there.
#[inline(always)]
fn back_up(
    retries: &mut [Retry],
    pending: &mut usize,
    groups: &mut [u8],
) -> Option<(usize, usize)> {
    loop {
        *pending = pending.checked_sub(1)?;
        match retries[*pending] {
            Retry::Unmark { slot, position } => groups[usize::from(slot)] = position,
            Retry::Resume { step, first, last } => {
                retries[*pending] = Retry::Resume { step, first, last: last.wrapping_sub(1) };
                *pending += usize::from(last > first);
                return Some((step.into(), last.into()));
            }
        }
    }
}

/// The ASCII bytes that `expr` matches, if it stands for one character.
fn set_of(expr: &Expr) -> Option<Box<Set>> {
    let (Expr::Any { .. } | Expr::Literal { .. } | Expr::Delegate { .. }) = expr else {
        return None;
    };
    let mut source = String::new();
    expr.to_str(&mut source, 0);
    let mut set = Box::new([false; 256]);
    match regex_syntax::parse(&source).ok()?.kind() {
        HirKind::Literal(literal) => {
            let [byte] = *literal.0 else { return None };
            set[usize::from(byte)] = true;
        }
        HirKind::Class(Class::Unicode(class)) => {
            let ascii = class.iter().flat_map(|run| run.start()..=run.end().min('\x7f'));
            ascii.for_each(|letter| set[letter as usize] = true);
        }
        _ => return None,
    }
    Some(set)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(random: &mut fastrand::Rng, depth: usize) -> String {
        const ATOMS: [&str; 9] = ["a", "b", "-", ".", "[ab]", "[^a]", "(?i:B)", r"\w", "[-b]"];
        const COUNTS: [&str; 12] = ["", "", "", "", "*", "+", "+", "?", "{2}", "{1,3}", "*?", "+?"];
        let part = |_| {
            let atom = match random.u8(..if depth == 0 { 6 } else { 9 }) {
                0 => return ["^", r"\z", r"\b", r"\B"][random.usize(..4)].to_owned(),
                6 | 7 => format!("({})", pattern(random, depth - 1)),
                8 => format!("(?:{}|{})", pattern(random, depth - 1), pattern(random, depth - 1)),
                _ => ATOMS[random.usize(..ATOMS.len())].to_owned(),
            };
            atom + COUNTS[random.usize(..COUNTS.len())]
        };
        (0..1 + depth).map(part).collect()
    }

    #[test]
    fn matches_and_groups_are_the_library_s() {
        let (mut random, mut compared) = (fastrand::Rng::with_seed(4), 0);
        for round in 0..1200 {
            let source = pattern(&mut random, 1 + round % 2);
            let Some(short) = ShortRegex::new(&source) else { continue };
            let library = fancy_regex::RegexBuilder::new(&source).optimize(false).build().unwrap();
            for _ in 0..12 {
                let letters =
                    (0..random.usize(..12)).map(|_| ['a', 'b', 'B', '-'][random.usize(..4)]);
                let text = String::from_iter(letters);
                let from = random.usize(..=text.len().min(2));
                let Ok(found) = short.find(text.as_bytes(), from) else { continue };
                let expected = library.captures_from_pos(&*text, from).unwrap();
                for group in 0..library.captures_len() {
                    let wanted =
                        expected.as_ref().and_then(|all| all.get(group)).map(|m| m.range());
                    assert_eq!(
                        found.and_then(|all| all.get(group)),
                        wanted,
                        "{source} {text} {from}"
                    );
                }
                compared += 1;
            }
        }
        assert!(compared > 5000);
    }
}
