//! Windows: as they are written, and as the `Window` operator computes them.

use std::sync::Arc;

use firesteel_types::Semantics;
use serde::{Deserialize, Serialize};

use crate::unresolved::{Expression, Name, SortItem};
use crate::{Expr, SortKey};

/// What follows OVER.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Over {
    Named(Name),
    Inline(Arc<Specification>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Specification {
    pub partition: Vec<Expression>,
    pub order: Vec<SortItem>,
    pub frame: Option<WrittenFrame>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrittenFrame {
    /// RANGE rather than ROWS.
    pub range: bool,
    pub bounds: [Bound; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Bound {
    UnboundedPreceding,
    Preceding(Expression),
    CurrentRow,
    Following(Expression),
    UnboundedFollowing,
}

/// Functions over one partitioning and order. Every expression is a column or a literal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Window {
    pub partition: Vec<Expr>,
    pub order: Vec<SortKey>,
    pub calls: Vec<WindowCall>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WindowCall {
    pub function: WindowFunction,
    pub arguments: Vec<Expr>,
    pub filter: Option<Expr>,
    /// The first and the last row of the frame.
    pub frame: [Edge; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum WindowFunction {
    Ranking(Ranking),
    /// The first argument `offset` rows on, or the second where the partition has no such row.
    Shift {
        offset: i64,
        ignore_nulls: bool,
    },
    /// The argument at a position in the frame, from one. A negative one counts from its end.
    Nth {
        position: i64,
        ignore_nulls: bool,
    },
    Aggregate {
        function: Arc<str>,
        semantics: Semantics,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Ranking {
    RowNumber,
    Rank,
    DenseRank,
    PercentRank,
    CumulativeDistribution,
    Tiles(u32),
}

/// Where a row's frame starts or ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Edge {
    Partition,
    /// This many rows on.
    Row(i64),
    /// With the rows that tie with it.
    Peers,
    /// With the rows whose one sort key has this value.
    Value(Expr),
    /// With the rows whose one sort key, a decimal, is greater by this many of its smallest units.
    /// No type need hold that sum.
    Units(i128),
}

/// The window's expressions by `$iterate` and `$borrow`, which are shared or mutable.
macro_rules! expressions {
    ($window:expr, $iterate:ident, $($borrow:tt)+) => {{
        let mut all: Vec<_> = $window.partition.$iterate().collect();
        all.extend($window.order.$iterate().map(|key| $($borrow)+ key.expr));
        for call in $($borrow)+ $window.calls {
            all.extend(call.arguments.$iterate().chain($($borrow)+ call.filter));
            all.extend(call.frame.$iterate().filter_map(|edge| match edge {
                Edge::Value(value) => Some(value),
                _ => None,
            }));
        }
        all
    }};
}

impl Window {
    pub fn expressions(&self) -> Vec<&Expr> {
        expressions!(self, iter, &)
    }

    pub fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        expressions!(self, iter_mut, &mut)
    }

    /// The end of an operator's `output` that the calls give.
    pub fn results<'a, T>(&self, output: &'a [T]) -> &'a [T] {
        &output[output.len() - self.calls.len()..]
    }

    pub fn sorts_like(&self, other: &Self) -> bool {
        self.partition == other.partition && self.order == other.order
    }
}
