//! Moves each predicate as close to the scans as it can go.
//!
//! ```text
//! Filter ((a = b) AND (c > 1))           Join Inner on (a = b)
//! +- Join Inner                          :- left [a]
//!    :- left [a]                   =>    +- Project [b, x AS c]
//!    +- Project [b, x AS c]                 +- Filter (x > 1)
//!       +- right [b, x]                        +- right [b, x]
//! ```
//!
//! Predicates keep their order. One that can fail overtakes no other and goes below no join, since
//! either may be what removes the rows that it fails on. None passes a random expression, whose
//! values depend on which rows it sees.

use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_plan::{ColumnSet, Expr};
use firesteel_types::{Result, Value, recurse};

use super::anti_joins;
use super::expressions::{
    Substitution, can_fail, conjuncts, definitions, ids, is_movable, reads_any, reads_only,
    renaming, size, substitute,
};
use super::implied_predicates::{by_equality, restricted_to};
use super::operators::{filter, input, is_deterministic, join_like, map_inputs, no_rows, sides};
use super::shared::{Subplans, rename};
use super::simplify::simplify;

/// How many nodes a predicate may grow to as definitions take the place of its columns.
const LARGEST_PREDICATE: usize = 48;

pub fn rewrite(plan: &PlanRef, subplans: &mut Subplans) -> Result<PlanRef> {
    push(plan, Vec::new(), subplans)
}

/// The rows of `plan` that pass `predicates`, which are deterministic.
fn push(plan: &PlanRef, mut predicates: Vec<Expr>, subplans: &mut Subplans) -> Result<PlanRef> {
    predicates.retain(|term| term.as_literal() != Some(&Value::Boolean(true)));
    if predicates.iter().any(|term| term.as_literal().is_some()) {
        return Ok(no_rows(&plan.output));
    }
    let (mut moved, kept) = match &plan.operator {
        Operator::Filter(condition) => {
            let (mut moved, mut kept) = (condition.conjuncts(), Vec::new());
            if let Some(random) = moved.iter().position(|term| !term.is_deterministic()) {
                kept = moved.split_off(random);
            }
            if kept.is_empty() { &mut moved } else { &mut kept }.extend(predicates);
            let below = input(plan)?;
            return Ok(filter(recurse(|| push(below, moved, subplans))?, kept));
        }
        Operator::Join { kind, condition } => {
            if let Some(unmatched) = anti_joins::rewrite(plan, &mut predicates)? {
                return recurse(|| push(&unmatched, predicates, subplans));
            }
            return recurse(|| push_into_join(plan, *kind, condition, predicates, subplans));
        }
        Operator::Shared { id } => {
            subplans.ask_for_rows(*id, &plan.output, &predicates)?;
            (Vec::new(), predicates)
        }
        _ if predicates.is_empty() => (Vec::new(), predicates),
        _ if !is_deterministic(plan) => (Vec::new(), predicates),
        Operator::Project(exprs) => {
            divide(predicates, &definitions(exprs, &plan.output), |_| true)?
        }
        Operator::Aggregate { keys, .. } if !keys.is_empty() => {
            let key_columns = ids(&plan.output[..keys.len()]);
            divide_by_keys(predicates, &definitions(keys, &plan.output), &key_columns)?
        }
        Operator::Generate(generator) => {
            // One that can fail must not see the rows that have no elements.
            let passed = ids(generator.split(&plan.output).0);
            predicates.into_iter().partition(|term| reads_only(term, &passed) && is_movable(term))
        }
        Operator::Window(window) => {
            let keys = window.partition.iter().filter_map(Expr::as_column).collect();
            divide_by_keys(predicates, &Substitution::default(), &keys)?
        }
        Operator::Union => {
            let filtered = map_inputs(plan, |input| {
                let renaming = renaming(&plan.output, &input.output);
                let renamed = predicates.iter().map(|term| substitute(term, &renaming));
                push(input, renamed.collect::<Result<_>>()?, subplans)
            })?;
            return Ok(without_empty_branches(filtered));
        }
        Operator::Sort { .. } | Operator::Repartition(_) => (predicates, Vec::new()),
        _ => (Vec::new(), predicates),
    };
    Ok(filter(map_inputs(plan, |input| push(input, std::mem::take(&mut moved), subplans))?, kept))
}

fn without_empty_branches(union: PlanRef) -> PlanRef {
    let is_empty = |mut plan: &PlanRef| {
        while let (Operator::Project(_), [input]) = (&plan.operator, plan.inputs.as_slice()) {
            plan = input;
        }
        matches!(&plan.operator, Operator::Values(rows) if rows.is_empty())
    };
    let kept = Vec::from_iter(union.inputs.iter().filter(|input| !is_empty(input)).cloned());
    match kept.as_slice() {
        _ if kept.len() == union.inputs.len() => union,
        [] => no_rows(&union.output),
        [only] => rename(only.clone(), &union),
        _ => LogicalPlan::new(Operator::Union, kept, union.output.clone()),
    }
}

/// The predicates that go below an operator with these `definitions`, and those that stay above.
fn divide(
    predicates: Vec<Expr>,
    definitions: &Substitution,
    may_pass: impl Fn(&Expr) -> bool,
) -> Result<(Vec<Expr>, Vec<Expr>)> {
    let (mut moved, mut kept) = (Vec::new(), Vec::new());
    for term in predicates {
        let below = substitute(&term, definitions)?;
        let grew = !below.is(&term) && size(&below) > size(&term).max(LARGEST_PREDICATE);
        let defined_by_python = |id| definitions.get(&id).is_some_and(Expr::calls_python);
        let repeats_python = term.any(&mut |node| node.as_column().is_some_and(defined_by_python));
        if !may_pass(&term) || grew || repeats_python || !kept.is_empty() && can_fail(&below) {
            kept.push(term);
        } else if below.is(&term) {
            moved.push(term);
        } else {
            moved.extend(simplify(&below)?.conjuncts());
        }
    }
    Ok((moved, kept))
}

/// As [`divide`], where only predicates on `keys` can pass. What the others imply of those does too.
fn divide_by_keys(
    predicates: Vec<Expr>,
    definitions: &Substitution,
    keys: &ColumnSet,
) -> Result<(Vec<Expr>, Vec<Expr>)> {
    let (mut moved, kept) = divide(predicates, definitions, |term| reads_only(term, keys))?;
    let implied = kept.iter().filter_map(|term| restricted_to(term, keys));
    let implied = implied.map(|term| simplify(&term)).collect::<Result<_>>()?;
    let (implied, _) = divide(implied, definitions, |_| true)?;
    moved.extend(implied.iter().flat_map(Expr::conjuncts).filter(is_movable));
    Ok((moved, kept))
}

/// Whether `term` is like `a = b + 1`. It can overflow, but Spark too computes a join's key for
/// every row of its side, and without this key the join would give many more rows.
fn is_shifted_key(term: &Expr) -> bool {
    let is_shifted = |side: &Expr| {
        matches!(side.as_call(), Some(("+" | "-", [column, offset]))
            if column.as_column().is_some() && offset.as_literal().is_some())
    };
    matches!(term.as_call(), Some(("=", [a, b]))
        if is_shifted(a) && b.as_column().is_some() || is_shifted(b) && a.as_column().is_some())
}

fn push_into_join(
    plan: &PlanRef,
    kind: JoinKind,
    condition: &Option<Expr>,
    mut above: Vec<Expr>,
    subplans: &mut Subplans,
) -> Result<PlanRef> {
    let [left, right] = sides(plan)?;
    let (mut into_left, mut into_right) = (Side::of(left), Side::of(right));
    let mut condition = conjuncts(condition);
    condition.retain(|term| term.as_literal() != Some(&Value::Boolean(true)));
    match kind {
        JoinKind::Full | JoinKind::Right => {}
        JoinKind::Inner | JoinKind::Semi => {
            if kind == JoinKind::Inner {
                condition.append(&mut above);
            }
            let implied = by_equality(&[condition.as_slice(), &above].concat());
            condition.extend(implied);
            into_left.take(&mut condition)?;
            into_right.take(&mut condition)?;
            into_left.take(&mut above)?;
        }
        // These keep unmatched left rows, so the condition can filter only the right side.
        JoinKind::Left | JoinKind::Anti | JoinKind::Mark | JoinKind::Single => {
            into_left.take(&mut above)?;
            let mut implied = by_equality(&[condition.as_slice(), &into_left.predicates].concat());
            into_right.take(&mut condition)?;
            into_right.take(&mut implied)?;
        }
    }
    let left = push(left, into_left.predicates, subplans)?;
    let right = push(right, into_right.predicates, subplans)?;
    Ok(filter(join_like(plan, left, right, condition), above))
}

/// The predicates on their way to one input of a join.
struct Side {
    columns: ColumnSet,
    is_join: bool,
    predicates: Vec<Expr>,
}

impl Side {
    fn of(input: &PlanRef) -> Self {
        let is_join = matches!(input.operator, Operator::Join { kind: JoinKind::Inner, .. });
        Self { columns: ids(&input.output), is_join, predicates: Vec::new() }
    }

    /// Takes the terms that this side can test alone, and what the others imply of it.
    fn take(&mut self, terms: &mut Vec<Expr>) -> Result<()> {
        for term in std::mem::take(terms) {
            let is_key = self.is_join && is_shifted_key(&term);
            if reads_only(&term, &self.columns) && (is_key || is_movable(&term)) {
                self.add(term);
                continue;
            }
            if reads_any(&term, &self.columns)
                && let Some(implied) = restricted_to(&term, &self.columns)
            {
                simplify(&implied)?.conjuncts().into_iter().for_each(|term| self.add(term));
            }
            terms.push(term);
        }
        Ok(())
    }

    fn add(&mut self, term: Expr) {
        if !self.predicates.contains(&term) {
            self.predicates.push(term);
        }
    }
}
