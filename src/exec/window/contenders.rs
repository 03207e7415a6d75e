//! The first rows of each partition, for a filter such as `row_number() OVER (...) <= k`.
//!
//! Each thread keeps the `k` least leading words of the order that it has seen in each partition. A
//! row with a greater word has `k` rows before it, and is dropped without being sorted. Rows that
//! pass wait, and are tested again as the words improve. A thread gives up, and passes on all rows,
//! when the partitions are too many for that to pay, too many rows tie, or memory is short.

use firesteel_plan::Expr;
use firesteel_plan::physical::PhysicalPlan;
use firesteel_plan::window::{Ranking, Window, WindowFunction};
use firesteel_types::{Result, Value};
use firesteel_vector::{Batch, Reservation, Selection, simd};

use super::Definition;
use crate::keys::{KeyTable, Shortcut};
use crate::pipeline::{Flow, Place, Stream};
use crate::runtime::Query;
use crate::scheduler::{Sink, Task};
use crate::sort::collect::Collector;
use crate::sort::table::flat_bytes;
use crate::sort::words::leading_words;
use crate::spill::compact;
use crate::team::Team;

/// A new word moves up to this many others.
const LARGEST_RANK: i64 = 1024;
/// So few words, or waiting rows, are always worth keeping.
const FEW: usize = 1 << 16;

/// The worst rank that a filter accepts.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    rank: usize,
    is_dense: bool,
}

pub(super) struct Contenders<'a> {
    definition: &'a Definition,
    bound: Bound,
    /// `None` once it has given up.
    partitions: Option<(KeyTable, Shortcut)>,
    /// `bound.rank` ascending words for each partition.
    best: Vec<u64>,
    most_words: usize,
    waiting: Vec<Waiting>,
    waiting_rows: usize,
    waiting_bytes: usize,
    /// How many rows were left after they were last tested again.
    left: usize,
    seen: usize,
    reservation: Reservation,
    rows: Collector<'a>,
}

struct Waiting {
    batch: Batch,
    place: Place,
    partitions: Vec<u32>,
    words: Vec<u64>,
}

impl Bound {
    /// The tightest that `condition` sets, if no result of `window` depends on later rows.
    pub(super) fn of(window: &Window, plan: &PhysicalPlan, condition: &Expr) -> Option<Self> {
        let is_dense = window.calls.iter().map(|call| match call.function {
            WindowFunction::Ranking(Ranking::RowNumber | Ranking::Rank) => Some(false),
            WindowFunction::Ranking(Ranking::DenseRank) => Some(true),
            _ => None,
        });
        let is_dense: Vec<bool> = is_dense.collect::<Option<_>>()?;
        let bound = |term: &Expr| {
            let (rank, limit, excluded) = match term.as_call()? {
                ("=", [limit, rank]) if limit.as_literal().is_some() => (rank, limit, 0),
                ("=" | "<=", [rank, limit]) | (">=", [limit, rank]) => (rank, limit, 0),
                ("<", [rank, limit]) | (">", [limit, rank]) => (rank, limit, 1),
                _ => return None,
            };
            let (id, &Value::Integer(limit)) = (rank.as_column()?, limit.as_literal()?) else {
                return None;
            };
            let call = window.results(&plan.output).iter().position(|result| result.id == id)?;
            let rank = limit.saturating_sub(excluded).max(1);
            (rank <= LARGEST_RANK).then(|| Self { rank: rank as usize, is_dense: is_dense[call] })
        };
        condition.conjuncts().iter().filter_map(bound).min_by_key(|bound| bound.rank)
    }
}

impl<'a> Contenders<'a> {
    /// Runs `input`, and gives each thread's rows that may be within `bound`.
    pub(super) fn collect(
        query: &Query,
        definition: &'a Definition,
        input: &Stream,
        bound: Bound,
    ) -> Result<Vec<Collector<'a>>> {
        let layout = &definition.layout;
        let keys = &layout.keys[..definition.partition_keys];
        let types: Vec<_> = keys.iter().map(|&(column, _)| layout.types[column].clone()).collect();
        let new_sink = || Self {
            definition,
            bound,
            partitions: Some((KeyTable::new(&types), Shortcut::default())),
            best: Vec::new(),
            most_words: FEW.max(input.rows() / query.runtime.threads() / 8),
            waiting: Vec::new(),
            waiting_rows: 0,
            waiting_bytes: 0,
            left: 0,
            seen: 0,
            reservation: layout.reserve(),
            rows: Collector::new(query, layout),
        };
        let sinks = query.run(input, Task::Morsel, new_sink)?;
        let team = Team::for_rows(query, input.rows());
        team.map(sinks, |mut sink| sink.give_up().map(|()| sink.rows))
    }

    /// The rows of `rows` that are not known to be hopeless, if there are any.
    fn narrow(&self, rows: Waiting) -> Option<Waiting> {
        let (best, rank) = (&self.best[..], self.bound.rank);
        let passing = simd::mask_pairs(&rows.partitions, &rows.words, move |partition, word| {
            word <= best[partition as usize * rank + rank - 1]
        });
        let passing = Selection::from_mask(&passing);
        if passing.len() == rows.batch.rows {
            return Some(rows);
        }
        (!passing.is_empty()).then(|| Waiting {
            batch: rows.batch.select(&passing),
            place: rows.place,
            partitions: simd::gather(&rows.partitions, &passing),
            words: simd::gather(&rows.words, &passing),
        })
    }

    fn admit(&mut self, rows: &Waiting) {
        let Bound { rank, is_dense } = self.bound;
        for (&partition, &word) in rows.partitions.iter().zip(&rows.words) {
            let best = &mut self.best[partition as usize * rank..][..rank];
            if word >= best[rank - 1] || is_dense && best.binary_search(&word).is_ok() {
                continue;
            }
            best[rank - 1] = word;
            let mut at = rank - 1;
            while at > 0 && best[at - 1] > word {
                best.swap(at - 1, at);
                at -= 1;
            }
        }
    }

    fn hold(&mut self, mut rows: Waiting) {
        rows.batch = compact(rows.batch);
        self.waiting_rows += rows.batch.rows;
        self.waiting_bytes += flat_bytes(&rows.batch) + rows.batch.rows * size_of::<(u32, u64)>();
        self.waiting.push(rows);
    }

    fn test_again(&mut self) {
        (self.waiting_rows, self.waiting_bytes) = (0, 0);
        for rows in std::mem::take(&mut self.waiting) {
            if let Some(rows) = self.narrow(rows) {
                self.hold(rows);
            }
        }
        self.left = self.waiting_rows;
    }

    fn give_up(&mut self) -> Result<()> {
        self.test_again();
        (self.partitions, self.best) = (None, Vec::new());
        self.reservation.resize(0)?;
        self.waiting.drain(..).try_for_each(|rows| self.rows.push(rows.batch, rows.place).map(drop))
    }
}

impl Sink for Contenders<'_> {
    fn push(&mut self, batch: Batch, place: Place) -> Result<Flow> {
        let Some((table, shortcut)) = &mut self.partitions else {
            return self.rows.push(batch, place);
        };
        let (layout, (column, order)) = (&self.definition.layout, self.definition.order_keys()[0]);
        let keys = layout.keys[..self.definition.partition_keys].iter();
        let keys = keys.map(|&(column, _)| batch.columns[column].clone()).collect();
        let partitions = shortcut.insert(table, &Batch::new(keys, batch.rows))?;
        let (words, bytes) = (table.len() * self.bound.rank, table.bytes() + shortcut.bytes());
        if words > self.most_words {
            self.give_up()?;
            return self.rows.push(batch, place);
        }
        self.best.resize(words, u64::MAX);
        self.seen += batch.rows;
        let words = leading_words(&batch.columns[column], order, &layout.types[column]);
        if let Some(rows) = self.narrow(Waiting { batch, place, partitions, words }) {
            self.admit(&rows);
            self.hold(rows);
        }
        if self.waiting_rows > FEW.max(4 * self.best.len()).max(2 * self.left) {
            self.test_again();
        }
        let bytes = bytes + self.best.capacity() * size_of::<u64>() + self.waiting_bytes;
        if self.left > self.seen / 2 || !self.reservation.try_resize(bytes) {
            self.give_up()?;
        }
        Ok(Flow::Continue)
    }
}
