//! Aggregates that choose one row of each group: by its value, by another, or by its position.

use std::cmp::Ordering;

use firesteel_types::{DataType, Result};
use firesteel_vector::{Builder, Flat, NullBuffer, Vector};

use super::extreme::Extreme;
use super::prefixes::Prefixes;
use super::{Accumulator, BoundAggregate, Groups};
use crate::{CallSite, Function, Notation, Signature};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["min"],
        python: &["min(col: ColumnOrName)"],
        doc: "The least value that is not null.",
        example: ("min('a')", "a"),
        ..Function::aggregate(bind_extreme::<false>)
    },
    Function {
        names: &["max"],
        python: &["max(col: ColumnOrName)"],
        doc: "The greatest value that is not null.",
        example: ("max(3)", "3"),
        ..Function::aggregate(bind_extreme::<true>)
    },
    Function {
        names: &["bool_and", "every"],
        python: &["bool_and(col: ColumnOrName)", "every(col: ColumnOrName)"],
        doc: "Whether all values that are not null are true.",
        example: ("bool_and(1 < 2)", "true"),
        ..Function::aggregate(|site| bind_boolean(site, Ordering::Less))
    },
    Function {
        names: &["bool_or", "some", "any"],
        python: &["bool_or(col: ColumnOrName)", "some(col: ColumnOrName)"],
        doc: "Whether any value is true.",
        example: ("bool_or(2 < 1)", "false"),
        ..Function::aggregate(|site| bind_boolean(site, Ordering::Greater))
    },
    Function {
        names: &["min_by"],
        python: &["min_by(col: ColumnOrName, ord: ColumnOrName, k: int | None = None)"],
        doc: "The value in the row where the second argument is least.",
        example: ("min_by('a', 1)", "a"),
        ..Function::aggregate(|site| bind_by(site, Ordering::Less))
    },
    Function {
        names: &["max_by"],
        python: &["max_by(col: ColumnOrName, ord: ColumnOrName, k: int | None = None)"],
        doc: "The value in the row where the second argument is greatest.",
        example: ("max_by('a', 1)", "a"),
        ..Function::aggregate(|site| bind_by(site, Ordering::Greater))
    },
    Function {
        names: &["first", "first_value", "any_value"],
        python: &[
            "first(col: ColumnOrName, ignorenulls: bool = False)",
            "first_value(col: ColumnOrName, ignoreNulls: bool | Column | None = None)",
            "any_value(col: ColumnOrName, ignoreNulls: bool | Column | None = None)",
        ],
        doc: "The value in the first row, or in the first where it is not null.",
        example: ("first(7)", "7"),
        notation: WITHOUT_FLAG,
        ..Function::aggregate(|site| bind_positional(site, Ordering::Less))
    },
    Function {
        names: &["last", "last_value"],
        python: &[
            "last(col: ColumnOrName, ignorenulls: bool = False)",
            "last_value(col: ColumnOrName, ignoreNulls: bool | Column | None = None)",
        ],
        doc: "The value in the last row, or in the last where it is not null.",
        example: ("last(7, true)", "7"),
        notation: WITHOUT_FLAG,
        ..Function::aggregate(|site| bind_positional(site, Ordering::Greater))
    },
];

const WITHOUT_FLAG: Notation =
    Notation::Custom(|name, arguments| format!("{name}({})", arguments.first().map_or("", |a| a)));

/// What rows are ranked by. A row with a null rank is never chosen.
#[derive(Clone, Copy)]
enum Rank {
    Value,
    /// The later row wins a tie, as in Spark.
    SecondArgument,
    Position {
        ignore_nulls: bool,
    },
}

const NONE: u32 = u32::MAX;

/// The columns are the rank and then, unless that is the value, the value. Winners are appended to
/// them, and rows that lost later are dropped once they are the majority.
struct Choice {
    rank: Rank,
    winning: Ordering,
    types: Vec<DataType>,
    columns: Vec<Builder>,
    /// For each group, its row of `columns`.
    chosen: Vec<u32>,
    /// For each group, its best row in the batch at hand. All none between batches.
    challengers: Vec<u32>,
    /// For each group, the best prefix of a rank so far, which rules most rows out.
    bars: Vec<i128>,
}

fn signature(site: &CallSite) -> Signature {
    Signature { parameters: site.data_types(), returns: site.data_type(0).clone(), nullable: true }
}

fn choice(signature: Signature, rank: Rank, winning: Ordering) -> BoundAggregate {
    let value = signature.returns.clone();
    let types = match rank {
        Rank::Value => vec![value],
        Rank::SecondArgument => vec![signature.parameters[1].clone(), value],
        Rank::Position { .. } => vec![DataType::Long, value],
    };
    BoundAggregate::new(signature, move || {
        let (columns, types) = (types.iter().map(Builder::new).collect(), types.clone());
        let (chosen, challengers, bars) = Default::default();
        Choice { rank, winning, types, columns, chosen, challengers, bars }
    })
}

fn bind_extreme<const GREATEST: bool>(site: &CallSite) -> Result<BoundAggregate> {
    use DataType as T;
    site.arity(1..=1)?;
    site.orderable(site.data_type(0))?;
    let signature = signature(site);
    macro_rules! numbers {
        ($least:expr, $greatest:expr) => {{
            let start = if GREATEST { $least } else { $greatest };
            BoundAggregate::new(signature, move || Extreme::<_, GREATEST>::new(start))
        }};
    }
    Ok(match site.data_type(0) {
        T::Integer | T::Date => numbers!(i32::MIN, i32::MAX),
        T::Long | T::Timestamp | T::TimestampNtz => numbers!(i64::MIN, i64::MAX),
        T::Float => numbers!(f32::NEG_INFINITY, f32::NAN),
        T::Double => numbers!(f64::NEG_INFINITY, f64::NAN),
        _ => choice(
            signature,
            Rank::Value,
            if GREATEST { Ordering::Greater } else { Ordering::Less },
        ),
    })
}

fn bind_boolean(site: &CallSite, winning: Ordering) -> Result<BoundAggregate> {
    let signature = site.signature(&[DataType::Boolean], DataType::Boolean)?;
    Ok(choice(Signature { nullable: true, ..signature }, Rank::Value, winning))
}

fn bind_by(site: &CallSite, winning: Ordering) -> Result<BoundAggregate> {
    site.arity(2..=3)?;
    site.orderable(site.data_type(1))?;
    if site.arguments.len() == 3 {
        return super::collection::bind_best(site, winning);
    }
    Ok(choice(signature(site), Rank::SecondArgument, winning))
}

fn bind_positional(site: &CallSite, winning: Ordering) -> Result<BoundAggregate> {
    site.arity(1..=2)?;
    let flag = (site.arguments.len() == 2).then(|| site.constant(1, "ignoreNulls")).transpose()?;
    let ignore_nulls = flag.map_or(Some(false), |flag| flag.as_boolean());
    let ignore_nulls = ignore_nulls.ok_or_else(|| site.unexpected_type(1, "BOOLEAN"))?;
    Ok(choice(signature(site), Rank::Position { ignore_nulls }, winning))
}

impl Choice {
    /// `rows` is laid out as the columns are.
    fn challenge(&mut self, groups: Groups, rows: &[Vector]) -> Result<()> {
        let (flat, wins_ties) = (rows[0].flatten(), matches!(self.rank, Rank::SecondArgument));
        let wins = |order: Ordering| order == self.winning || (wins_ties && order.is_eq());
        let (ranks, mut touched) = (flat.cells(), Vec::new());
        let mut contend = |group: usize, row| {
            let best = &mut self.challengers[group];
            if *best == NONE {
                touched.push(group);
            } else if !wins(ranks.compare(row, &ranks, *best as usize)) {
                return;
            }
            *best = row as u32;
        };
        match Prefixes::of(&flat) {
            Some(Prefixes { numbers, are_whole }) => {
                let flip = -i128::from(self.winning.is_lt());
                let slack = i128::from(wins_ties || !are_whole);
                groups.visit(flat.nulls(), |group, row| {
                    let prefix = numbers[row] ^ flip;
                    if prefix + slack > self.bars[group] {
                        self.bars[group] = prefix;
                        contend(group, row);
                    }
                });
            }
            None => groups.visit(flat.nulls(), contend),
        }
        let (held, stored, mut winners) =
            (self.columns[0].cells(), self.columns[0].len(), Vec::new());
        for group in touched {
            let (row, chosen) =
                (std::mem::replace(&mut self.challengers[group], NONE), &mut self.chosen[group]);
            if *chosen == NONE || wins(ranks.compare(row as usize, &held, *chosen as usize)) {
                *chosen = (stored + winners.len()) as u32;
                winners.push(row);
            }
        }
        let winners = winners.into();
        self.columns
            .iter_mut()
            .zip(rows)
            .try_for_each(|(own, new)| own.append(&new.select(&winners)))?;
        if stored > 2 * self.chosen.len() + 1024 {
            let groups = self.chosen.len();
            let state = self.export()?;
            self.resize(groups);
            self.merge(&Vec::from_iter(0..groups as u32), &state)?;
        }
        Ok(())
    }
}

impl Accumulator for Choice {
    fn resize(&mut self, groups: usize) {
        self.chosen.resize(groups, NONE);
        self.challengers.resize(groups, NONE);
        self.bars.resize(groups, i128::MIN);
    }

    fn update(&mut self, groups: Groups, arguments: &[Vector], position: u64) -> Result<()> {
        let value = arguments[0].clone();
        match self.rank {
            Rank::Value => self.challenge(groups, &[value]),
            Rank::SecondArgument => self.challenge(groups, &[arguments[1].clone(), value]),
            Rank::Position { ignore_nulls } => {
                let positions =
                    Vec::from_iter(position as i64..position as i64 + value.len() as i64);
                let eligible: Option<NullBuffer> = value.validity().filter(|_| ignore_nulls);
                self.challenge(groups, &[Flat::new(positions, eligible).into(), value])
            }
        }
    }

    fn merge(&mut self, groups: &[u32], state: &[Flat]) -> Result<()> {
        self.challenge(
            Groups::Each(groups),
            &Vec::from_iter(state.iter().cloned().map(Vector::from)),
        )
    }

    fn export(&mut self) -> Result<Vec<Flat>> {
        let null_row = self.columns[0].len() as u32;
        let rows: Vec<u32> = self.chosen.iter().map(|&row| row.min(null_row)).collect();
        (self.chosen, self.challengers, self.bars) = Default::default();
        let columns = self.columns.iter_mut().zip(&self.types).map(|(column, data_type)| {
            column.push_null();
            std::mem::replace(column, Builder::new(data_type)).finish().take(&rows)
        });
        Ok(columns.collect())
    }

    fn finish(&mut self) -> Result<Flat> {
        Ok(self.export()?.swap_remove(self.types.len() - 1))
    }

    fn ignores_order(&self) -> bool {
        matches!(self.rank, Rank::Value)
    }

    fn bytes(&self) -> usize {
        self.chosen.capacity() * 24 + self.columns.iter().map(Builder::bytes).sum::<usize>()
    }
}
