//! Range and inequality joins: narrowing a key's long list of rows by the residual's comparisons.
//!
//! Each comparison of the two sides is put as `build word <= probe word`. The lists are sorted by
//! one build expression, so a binary search answers its one or two bounds. A second expression, such
//! as the end of an interval, goes into a [`Sieve`], which skips the rows that fail it.
//!
//! ```text
//! t BETWEEN start AND end      sorted by start:  . . x . . . x x | . . . .
//!                              x has end >= t                    start <= t up to here
//! ```
//!
//! Words may tie where values do not, so the residual still judges every pair that is left. If an
//! expression raises, the lists are left whole: the residual may never have reached that row.

use firesteel_plan::{Attribute, ColumnSet, Expr, SortOrder};
use firesteel_types::{DataType, Result};
use firesteel_vector::{BATCH_ROWS, Batch, Vector, simd};

use super::matches::{Lists, Span};
use crate::expression::{Evaluator, Program};
use crate::sort::words::leading_words;
use crate::team::{Team, slices};

/// Lists shorter than this are quicker to try in full, as are build sides of few rows.
const LONG_LIST: usize = 24;
const FEW_ROWS: usize = 128;

/// The comparisons of a residual that an index can answer.
pub(super) struct Comparisons {
    /// First the upper bound of the sorted expression, and last the sieve's if there is one.
    bounds: Vec<Bound>,
    has_lower: bool,
    has_sieve: bool,
    build: Program,
    pub probe: Program,
}

#[derive(Clone)]
struct Bound {
    build: Expr,
    probe: Expr,
    /// Whether the build side is the greater, so that both sides' words are inverted.
    inverted: bool,
    strict: bool,
}

pub(super) struct Ranges {
    /// The sorted expression, beside [`Lists::rows`].
    words: Vec<u64>,
    sieve: Option<Sieve>,
}

/// Finds the last position whose word is within a limit, in logarithmic time.
pub(super) struct Sieve(Vec<Node>);

/// Its links are one past a position, and zero for none.
struct Node {
    word: u64,
    /// The nearest earlier node with a smaller word.
    parent: u32,
    /// A further ancestor, as in a Fenwick tree.
    jump: u32,
}

impl Bound {
    fn of(term: &Expr, build: &[Attribute]) -> Option<Self> {
        let (name @ ("<" | "<=" | ">" | ">="), [left, right]) = term.as_call()? else {
            return None;
        };
        let is_built = |expr: &Expr| {
            let mut read = ColumnSet::default();
            expr.collect_columns(&mut read);
            let built = build.iter().filter(|column| read.contains(&column.id)).count();
            (!read.is_empty() && (built == 0 || built == read.len())).then_some(built > 0)
        };
        let (build, probe, inverted) = match (is_built(left)?, is_built(right)?) {
            (true, false) => (left.clone(), right.clone(), name.starts_with('>')),
            (false, true) => (right.clone(), left.clone(), name.starts_with('<')),
            _ => return None,
        };
        use DataType as T;
        let has_words = match (&build.data_type, &probe.data_type) {
            (T::Decimal(left), T::Decimal(right)) => left.scale == right.scale,
            (left, right) if left != right => false,
            (T::String | T::Binary | T::Time(_) | T::DayTimeInterval(..), _) => true,
            (other, _) => other.is_floating() || crate::keys::is_integer(other),
        };
        let strict = name.len() == 1 && !matches!(build.data_type, T::String | T::Binary);
        (has_words && term.is_deterministic()).then_some(Self { build, probe, inverted, strict })
    }

    /// Words that never fall as the values rise, or never rise if inverted.
    fn words(&self, values: &Vector, nulls_first: bool) -> Vec<u64> {
        let order = SortOrder { descending: self.inverted, nulls_first };
        leading_words(values, order, &self.build.data_type)
    }

    /// The greatest build word that may pass, for each of the probe side's values.
    fn limits(&self, values: &Vector) -> Vec<u64> {
        let strict = self.strict;
        // The greatest word also stands for decimals that are too wide for one.
        let lower = move |word: u64| word.saturating_sub(u64::from(strict && word < u64::MAX));
        simd::map(&self.words(values, true), lower)
    }
}

impl Comparisons {
    pub(super) fn new(
        terms: &[Expr],
        probe: &[Attribute],
        build: &[Attribute],
    ) -> Result<Option<Self>> {
        let all: Vec<Bound> = terms.iter().filter_map(|term| Bound::of(term, build)).collect();
        let opposite = |own: &Bound| {
            all.iter().find(|other| other.build == own.build && other.inverted != own.inverted)
        };
        let Some(upper) = all.iter().find(|own| opposite(own).is_some()).or(all.first()) else {
            return Ok(None);
        };
        let (lower, sieve) = (opposite(upper), all.iter().find(|own| own.build != upper.build));
        let bounds: Vec<Bound> =
            [Some(upper), lower, sieve].into_iter().flatten().cloned().collect();
        let (built, probed): (Vec<_>, Vec<_>) =
            bounds.iter().map(|bound| (bound.build.clone(), bound.probe.clone())).unzip();
        let (build, probe) = (Program::new(&built, build)?, Program::new(&probed, probe)?);
        Ok(Some(Self {
            bounds,
            has_lower: lower.is_some(),
            has_sieve: sieve.is_some(),
            build,
            probe,
        }))
    }

    /// Sorts the `lists` of the rows of `build`, if they are long enough to repay it.
    pub(super) fn index(
        &self,
        team: Team,
        build: &Batch,
        lists: &mut Lists,
    ) -> Result<Option<Ranges>> {
        let offsets = &lists.offsets[..lists.offsets.len() - 1];
        let lengths = || offsets.windows(2).map(|ends| (ends[1] - ends[0]) as usize);
        let rows = &mut lists.rows[..offsets[offsets.len() - 1] as usize];
        let pairs: usize = lengths().map(|length| length * length).sum();
        if rows.len() < FEW_ROWS || pairs < LONG_LIST * rows.len() {
            return Ok(None);
        }
        let (mut evaluator, mut sorted, mut sieved) = (self.build.evaluator(), vec![], vec![]);
        for chunk in build.chunks() {
            let Ok(values) = evaluator.evaluate(&chunk, 0) else { return Ok(None) };
            let words = |at: usize| self.bounds[at].words(&values.columns[at], false);
            sorted.extend(words(0));
            if self.has_sieve {
                sieved.extend(words(self.bounds.len() - 1));
            }
        }
        let mut entries =
            simd::map(rows, |row| u128::from(sorted[row as usize]) << 32 | u128::from(row));
        drop(sorted);
        let mut unsorted: Vec<_> =
            slices(&mut entries, lengths()).filter(|list| list.len() > 1).collect();
        let lists_at_once = BATCH_ROWS.div_ceil(pairs / rows.len());
        team.each(unsorted.chunks_mut(lists_at_once), |lists| {
            lists.iter_mut().for_each(|list| list.sort_unstable());
        })?;
        rows.iter_mut().zip(&entries).for_each(|(row, entry)| *row = *entry as u32);
        // A search of the last list may look one past its end.
        let words = entries.into_iter().map(|entry| (entry >> 32) as u64).chain([0]).collect();
        let sieve =
            self.has_sieve.then(|| Sieve::new(rows.iter().map(|&row| sieved[row as usize])));
        Ok(Some(Ranges { words, sieve }))
    }
}

impl Ranges {
    /// Shortens the `spans` of the rows of `batch`, and gives the sieve for what remains.
    pub(super) fn narrow(
        &self,
        comparisons: &Comparisons,
        evaluator: &mut Evaluator,
        batch: &Batch,
        spans: &mut [Span],
    ) -> Option<(&Sieve, Vec<u64>)> {
        let values = evaluator.evaluate(batch, 0).ok()?;
        let limits = |at: usize| comparisons.bounds[at].limits(&values.columns[at]);
        let ends = self.search(spans, &limits(0), |word, limit| word <= limit);
        spans.iter_mut().zip(ends).for_each(|(span, end)| span.end = end);
        if comparisons.has_lower {
            let starts = self.search(spans, &limits(1), |word, limit| !word > limit);
            spans.iter_mut().zip(starts).for_each(|(span, start)| span.start = start);
        }
        self.sieve.as_ref().map(|sieve| (sieve, limits(comparisons.bounds.len() - 1)))
    }

    /// Where each span's words stop being `before` its limit. All searches take each step together,
    /// so that their misses of the cache overlap.
    fn search(
        &self,
        spans: &[Span],
        limits: &[u64],
        before: impl Fn(u64, u64) -> bool,
    ) -> Vec<u32> {
        let begin = |span: &Span| (span.start, span.end - span.start, limits[span.row as usize]);
        let mut searches: Vec<_> = spans.iter().map(begin).collect();
        let longest = searches.iter().fold(0, |longest, search| search.1.max(longest));
        for _ in 0..u32::BITS - longest.leading_zeros() {
            for (start, length, limit) in &mut searches {
                let word = self.words[(*start + *length / 2) as usize];
                let advances = u32::from(before(word, *limit) & (*length > 0));
                *start += advances.wrapping_neg() & (*length / 2 + 1);
                *length = (*length - advances) / 2;
            }
        }
        searches.iter().map(|search| search.0).collect()
    }

    pub(super) fn bytes(&self) -> usize {
        self.words.len() * (8 + usize::from(self.sieve.is_some()) * size_of::<Node>())
    }
}

impl Sieve {
    fn new(words: impl Iterator<Item = u64>) -> Self {
        let mut ancestors: Vec<(u64, u32)> = Vec::new();
        let nodes = words.zip(1..).map(|(word, link)| {
            while ancestors.pop_if(|(earlier, _)| *earlier >= word).is_some() {}
            let (depth, above) = (ancestors.len(), ancestors.len().wrapping_sub(1));
            let [parent, jump] =
                [above, depth & above].map(|at| ancestors.get(at).map_or(0, |own| own.1));
            ancestors.push((word, link));
            Node { word, parent, jump }
        });
        Self(nodes.collect())
    }

    /// The last position of `span` with a word of at most `limit`. The span then ends before it.
    #[inline]
    pub(super) fn take_last(&self, span: &mut Span, limit: u64) -> Option<usize> {
        let node = |link: u32| &self.0[link as usize - 1];
        while span.end > span.start {
            let Node { word, parent, jump } = *node(span.end);
            if word <= limit {
                span.end -= 1;
                return Some(span.end as usize);
            }
            span.end = if jump > span.start && node(jump).word > limit { jump } else { parent };
        }
        span.end = span.start;
        None
    }
}
