//! Reads once what several aggregations read, when their inputs differ only in their filters.
//!
//! ```text
//! Join                              Join
//! :- Aggregate [sum(x)]             :- Shared 1
//! :  +- Filter (a = 1)              :  +- Aggregate [sum(x) FILTER (a = 1), max(y) FILTER (a = 2)]
//! :     +- Scan t             =>    :     +- Filter ((a = 1) OR (a = 2))
//! +- Aggregate [max(y)]             :        +- Scan t
//!    +- Filter (a = 2)              +- Shared 1
//!       +- Scan t
//! ```
//!
//! An input may be inner joins of scans. Aggregations with keys or DISTINCT stay apart and share
//! the rows of their input, if those are few.

use std::sync::Arc;

use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_plan::{AggregateCall, ColumnSet, Expr, Source, Statistics};
use firesteel_types::{Result, recurse};
use foldhash::HashMap;

use super::estimate::{Estimator, FEW_ROWS};
use super::expressions::{
    Substitution, all_of, any_of, conjuncts, definitions, ids, is_movable, reads_only, references,
    renaming, size, substitute, substitute_all,
};
use super::implied_predicates::restricted_to;
use super::operators::{aggregate, copy, filter, join, map_inputs, project, twin, visit};
use super::partial_aggregates::column_of;
use super::push_filters;
use super::shared::Subplans;

/// Every row is tested for each member of a family, and each aggregation is compared with each
/// family, so both are limited.
const MOST_MEMBERS: usize = 32;
const MOST_FAMILIES: usize = 32;
/// The most operators in an input, and the most nodes in a column's definition.
const LARGEST_INPUT: usize = 48;
const LARGEST_DEFINITION: usize = 32;
/// Keeping a row for several readers costs about as much as scanning so many again.
const KEEP: f64 = 16.0;
/// What skipping a value and testing a row cost, where decoding a value costs one.
const SKIP: f64 = 0.3;
const TEST: f64 = 0.2;

/// An aggregation whose input is the rows of the product of `scans` that pass `predicates`.
struct Member {
    original: PlanRef,
    scans: Vec<PlanRef>,
    predicates: Vec<Expr>,
    /// The input's columns that are not those of `scans`.
    definitions: Substitution,
}

pub fn rewrite(
    plan: &PlanRef,
    statistics: &dyn Statistics,
    subplans: &mut Subplans,
) -> Result<PlanRef> {
    let mut aggregations = Vec::new();
    visit(plan, &mut |plan| {
        // A UDF would be called on the rows of every member.
        let is_plain = |expr: &Expr| expr.is_deterministic() && !expr.calls_python();
        if matches!(plan.operator, Operator::Aggregate { .. })
            && plan.operator.expressions().into_iter().all(is_plain)
        {
            aggregations.push(plan.clone());
        }
        !matches!(plan.operator, Operator::Recursion(_))
    });
    let mut families: Vec<Vec<Member>> = Vec::new();
    for aggregation in aggregations {
        let Some(mut member) = Member::of(aggregation)? else { continue };
        let mut open = families.iter_mut().rev().take(MOST_FAMILIES);
        match open.find(|family| family.len() < MOST_MEMBERS && family[0].reads_like(&member)) {
            Some(family) => {
                member.read_from(&family[0].scans)?;
                family.push(member);
            }
            None => families.push(vec![member]),
        }
    }
    let (mut estimator, mut replaced) = (Estimator::new(statistics), HashMap::default());
    for family in families.iter().filter(|family| family.len() > 1) {
        let merged = merge(family, &mut estimator, subplans)?;
        replaced.extend(family.iter().map(|member| Arc::as_ptr(&member.original)).zip(merged));
    }
    if replaced.is_empty() { Ok(plan.clone()) } else { replace(plan, &replaced) }
}

fn replace(plan: &PlanRef, replaced: &HashMap<*const LogicalPlan, PlanRef>) -> Result<PlanRef> {
    match replaced.get(&Arc::as_ptr(plan)) {
        Some(replacement) => Ok(replacement.clone()),
        None => map_inputs(plan, |input| replace(input, replaced)),
    }
}

/// A plan for each member, or none if they are better left apart.
fn merge(
    family: &[Member],
    estimator: &mut Estimator,
    subplans: &mut Subplans,
) -> Result<Vec<PlanRef>> {
    let scans = &family[0].scans;
    let is_common = |term: &Expr| family.iter().all(|member| member.predicates.contains(term));
    let common = Vec::from_iter(family[0].predicates.iter().filter(|x| is_common(x)).cloned());
    let own = |member: &Member| {
        Vec::from_iter(member.predicates.iter().filter(|term| !common.contains(term)).cloned())
    };
    let own = Vec::from_iter(family.iter().map(own));
    let either = any_of(own.iter().cloned().map(all_of).collect());
    // Filters on several tables would give no runtime filters, and those on folders skip files.
    let has_all = |scan: &PlanRef| reads_only(&either, &stored_columns(scan));
    let mut largest = 0.0;
    for scan in scans {
        largest = estimator.of(scan)?.rows.max(largest);
    }
    if largest <= FEW_ROWS || !scans.iter().any(has_all) {
        return Ok(Vec::new());
    }
    let product = scans[1..].iter().fold(scans[0].clone(), |left, right| {
        join(JoinKind::Inner, left, right.clone(), Vec::new())
    });
    // A scan tests a single column soonest.
    let of_column = |id| restricted_to(&either, &ColumnSet::from_iter([id]));
    let implied = Vec::from_iter(product.output.iter().filter_map(|column| of_column(column.id)));
    let rows = filter(product.clone(), [common.as_slice(), &implied].concat());
    if family.iter().all(Member::is_plain_total) {
        let pays = one_pass_pays(family, &own, &product, estimator)?;
        return if pays { in_one_pass(family, &own, rows, subplans) } else { Ok(Vec::new()) };
    }
    let filtered = push_filters::rewrite(&filter(rows.clone(), vec![either]), subplans)?;
    let kept = estimator.of(&filtered)?.rows;
    if kept * KEEP > largest * (family.len() - 1).min(4) as f64 {
        return Ok(Vec::new());
    }
    let shared = subplans.share_always(rows);
    let over_shared = |(member, own): (&Member, &Vec<Expr>)| {
        let rows = copy(&shared)?;
        let renamed = renaming(&shared.output, &rows.output);
        let mut operator = member.original.operator.clone();
        for slot in operator.expressions_mut() {
            *slot = substitute(&substitute(slot, &member.definitions)?, &renamed)?;
        }
        let rows = filter(rows, substitute_all(own, &renamed)?);
        Ok(LogicalPlan::new(operator, vec![rows], member.original.output.clone()))
    };
    family.iter().zip(&own).map(over_shared).collect()
}

/// Whether it decodes less. A count of all rows, say, would make a narrow member read them all.
fn one_pass_pays(
    family: &[Member],
    own: &[Vec<Expr>],
    product: &PlanRef,
    estimator: &mut Estimator,
) -> Result<bool> {
    let cost = |tested: &ColumnSet, read: &ColumnSet, share: f64| {
        let values = read.difference(tested).count() as f64;
        tested.len() as f64 + values * (SKIP + (1.0 - SKIP) * share)
    };
    let (mut all_tested, mut all_read) = (ColumnSet::default(), ColumnSet::default());
    let (mut apart, mut shares) = (0.0, 0.0);
    for (member, own) in family.iter().zip(own) {
        let (mut tested, mut read) = (ColumnSet::default(), ColumnSet::default());
        member.predicates.iter().for_each(|term| term.collect_columns(&mut tested));
        for expr in member.original.operator.expressions() {
            substitute(expr, &member.definitions)?.collect_columns(&mut read);
        }
        let passing = estimator.of(&filter(product.clone(), own.clone()))?.rows;
        let share = passing / estimator.of(product)?.rows;
        (apart, shares) = (apart + cost(&tested, &read, share), shares + share);
        all_tested.extend(tested);
        all_read.extend(read);
    }
    let (share, tests) = (f64::min(shares, 1.0), own.iter().filter(|own| !own.is_empty()).count());
    Ok(cost(&all_tested, &all_read, share) + TEST * tests as f64 * share < apart)
}

fn in_one_pass(
    family: &[Member],
    own: &[Vec<Expr>],
    rows: PlanRef,
    subplans: &mut Subplans,
) -> Result<Vec<PlanRef>> {
    let (mut calls, mut results) = (Vec::new(), Vec::new());
    for (member, own) in family.iter().zip(own) {
        let mut columns = Vec::new();
        for (call, result) in member.calls().iter().zip(member.original.output.iter()) {
            let terms = substitute_all(call.filter.as_slice(), &member.definitions)?;
            let call = AggregateCall {
                arguments: substitute_all(&call.arguments, &member.definitions)?,
                filter: Expr::all([own.clone(), terms].concat()),
                ..call.clone()
            };
            columns.push(column_of(&mut calls, call, twin(result)));
        }
        results.push(references(&columns));
    }
    let shared = subplans.share(aggregate(rows, [], calls));
    let from_shared = |(member, results): (&Member, Vec<Expr>)| {
        let totals = copy(&shared)?;
        let exprs = substitute_all(&results, &renaming(&shared.output, &totals.output))?;
        Ok(project(totals, exprs, member.original.output.clone()))
    };
    family.iter().zip(results).map(from_shared).collect()
}

/// The columns of a scan that do not come from the names of folders.
fn stored_columns(scan: &PlanRef) -> ColumnSet {
    let mut stored = ids(&scan.output);
    if let Operator::Scan { source, columns } = &scan.operator
        && let Source::Files(files) = &**source
    {
        for (position, column) in columns.iter().zip(scan.output.iter()) {
            if files.folder_columns.contains(position) {
                stored.remove(&column.id);
            }
        }
    }
    stored
}

impl Member {
    fn of(original: PlanRef) -> Result<Option<Self>> {
        let (inputs, mut room) = (original.inputs.clone(), LARGEST_INPUT);
        let (scans, predicates) = (Vec::new(), Vec::new());
        let mut member = Self { original, scans, predicates, definitions: Substitution::default() };
        Ok(member.add(&inputs, &mut room)?.then_some(member))
    }

    /// Says whether the plans have the form.
    fn add(&mut self, plans: &[PlanRef], room: &mut usize) -> Result<bool> {
        for plan in plans {
            let terms = match &plan.operator {
                _ if *room == 0 => return Ok(false),
                Operator::Scan { .. } | Operator::Project(_) => Vec::new(),
                Operator::Filter(condition) => condition.conjuncts(),
                Operator::Join { kind: JoinKind::Inner, condition } => conjuncts(condition),
                _ => return Ok(false),
            };
            *room -= 1;
            if !recurse(|| self.add(&plan.inputs, room))? || !terms.iter().all(is_movable) {
                return Ok(false);
            }
            self.predicates.extend(substitute_all(&terms, &self.definitions)?);
            match &plan.operator {
                Operator::Scan { .. } => self.scans.push(plan.clone()),
                Operator::Project(exprs) => {
                    let exprs = substitute_all(exprs, &self.definitions)?;
                    if !exprs.iter().all(|x| size(x) <= LARGEST_DEFINITION && is_movable(x)) {
                        return Ok(false);
                    }
                    self.definitions.extend(definitions(&exprs, &plan.output));
                }
                _ => {}
            }
        }
        Ok(true)
    }

    fn reads_like(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&PlanRef, &PlanRef)| match (&a.operator, &b.operator) {
            (
                Operator::Scan { source, columns },
                Operator::Scan { source: its, columns: theirs },
            ) => Arc::ptr_eq(source, its) && columns == theirs,
            _ => false,
        };
        self.scans.len() == other.scans.len() && self.scans.iter().zip(&other.scans).all(is_same)
    }

    /// Puts the columns of `scans` in the place of its own.
    fn read_from(&mut self, scans: &[PlanRef]) -> Result<()> {
        let pairs = self.scans.iter().zip(scans);
        let renamed: Substitution =
            pairs.flat_map(|(own, other)| renaming(&own.output, &other.output)).collect();
        self.predicates = substitute_all(&self.predicates, &renamed)?;
        for definition in self.definitions.values_mut() {
            *definition = substitute(definition, &renamed)?;
        }
        self.definitions.extend(renamed);
        Ok(())
    }

    fn calls(&self) -> &[AggregateCall] {
        match &self.original.operator {
            Operator::Aggregate { aggregates, .. } => aggregates,
            _ => &[],
        }
    }

    fn is_plain_total(&self) -> bool {
        self.calls().len() == self.original.output.len()
            && self.calls().iter().all(|call| !call.distinct)
    }
}
