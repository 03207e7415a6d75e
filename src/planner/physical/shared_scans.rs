//! Scans a table once where several scans of it look for the same few keys.
//!
//! ```text
//! HashJoin on [a = k as filter 2]                HashJoin on [a = k as filter 2]
//! :- Scan t [a, x] where [a in filter 2]         :- Shared 1
//! +- HashJoin on [b = k as filter 1]       =>    :  +- Scan t [a, x, y] where [a in filter 1]
//!    :- Aggregate [min(y)] by [b]                +- HashJoin on [b = k as filter 1]
//!    :  +- Scan t [b, y] where [b in filter 1]      :- Aggregate [min(y)] by [b]
//!    +- few [k]                                     :  +- Shared 1
//!                                                   +- few [k]
//! ```
//!
//! A correlated subquery on the outer query's own table has this form. The keys of filter 2 have
//! come through the join of filter 1, so filter 1 passes every row that either scan needs.

use std::collections::BTreeMap;
use std::sync::Arc;

use firesteel_plan::physical::{JoinKind, Operator, PhysicalPlan, RuntimeFilterId, Scan};
use firesteel_plan::{Attribute, ColumnId, Statistics};
use firesteel_types::{Result, recurse};
use foldhash::HashMap;

use super::{Physical, node, select};
use crate::optimizer::operators::twin;
use crate::optimizer::shared::late_id;

/// The rows are kept, so the filter should pass no more than one value in this many.
const VALUES_PER_KEY: f64 = 64.0;

struct Filter {
    join: *const PhysicalPlan,
    keys: f64,
    /// A filter that has all its keys, and is made earlier.
    within: Option<RuntimeFilterId>,
}

#[derive(Default)]
struct Survey<'a> {
    filters: HashMap<RuntimeFilterId, Filter>,
    /// Those that have only runtime filters.
    scans: Vec<(&'a Physical, &'a Scan)>,
}

pub fn rewrite(plan: Physical, statistics: &dyn Statistics) -> Result<Physical> {
    let mut survey = Survey::default();
    survey.note(&plan);
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for &(own, scan) in &survey.scans {
        for (id, column) in &scan.runtime_filters {
            let Some(filter) = survey.filters.get(id) else { continue };
            let widest = filter.within.unwrap_or(*id);
            let key = (widest.0, position(scan, *column), Arc::as_ptr(&scan.source));
            families.entry(key).or_default().push((own, scan));
        }
    }
    let mut replaced = HashMap::default();
    for ((id, column, _), mut family) in families {
        family.dedup_by_key(|(own, _)| Arc::as_ptr(own));
        family.retain(|(own, _)| !replaced.contains_key(&Arc::as_ptr(own)));
        let (id, Some(column), [(_, first), _, ..]) = (RuntimeFilterId(id), column, &family[..])
        else {
            continue;
        };
        let values = statistics.of(&first.source)?.columns.get(column).and_then(|own| own.distinct);
        if values.is_some_and(|values| survey.pays(&family, id, column, values)) {
            replaced.extend(share(&family, id, column));
        }
    }
    Ok(if replaced.is_empty() { plan } else { replace(&plan, &replaced) })
}

impl<'a> Survey<'a> {
    fn note(&mut self, plan: &'a Physical) {
        match &plan.operator {
            Operator::Shared { .. } | Operator::Recursion(_) => return,
            Operator::Scan(scan) if scan.filters.is_empty() => self.scans.push((plan, scan)),
            Operator::Join(join) => {
                let build = &plan.inputs[1];
                for key in &join.keys {
                    let Some(id) = key.runtime_filter else { continue };
                    let within = key.build.as_column().and_then(|key| matched_by(build, key));
                    let keys = estimated_rows(build).unwrap_or(f64::MAX);
                    self.filters.insert(id, Filter { join: Arc::as_ptr(plan), keys, within });
                }
            }
            _ => {}
        }
        recurse(|| plan.inputs.iter().for_each(|input| self.note(input)));
    }

    fn pays(&self, family: &Family, id: RuntimeFilterId, column: usize, values: f64) -> bool {
        let join_of = |id| self.filters.get(&id).map(|filter| filter.join);
        // The filters of other joins are lost, and they might have skipped most of the table.
        let has_one_join = |scan: &Scan| {
            scan.runtime_filters.windows(2).all(|pair| join_of(pair[0].0) == join_of(pair[1].0))
        };
        let has_filter = |scan: &Scan| {
            let mut filters = scan.runtime_filters.iter();
            filters.any(|(own, key)| *own == id && position(scan, *key) == Some(column))
        };
        self.filters.get(&id).is_some_and(|filter| filter.keys * VALUES_PER_KEY <= values)
            && family.iter().any(|(_, scan)| has_filter(scan))
            && family.iter().any(|(_, scan)| has_one_join(scan))
    }
}

type Family<'a> = [(&'a Physical, &'a Scan)];

fn estimated_rows(mut plan: &PhysicalPlan) -> Option<f64> {
    while let (Operator::Project(_), [input]) = (&plan.operator, plan.inputs.as_slice()) {
        plan = input;
    }
    plan.rows
}

/// Where a column of `scan` is in its source.
fn position(scan: &Scan, column: ColumnId) -> Option<usize> {
    scan.columns.iter().find(|(_, own)| own.id == column).map(|(position, _)| *position)
}

/// The filter of a join in `plan` that every value of `column` has matched.
fn matched_by(mut plan: &PhysicalPlan, mut column: ColumnId) -> Option<RuntimeFilterId> {
    let has = |plan: &PhysicalPlan, column| plan.output.iter().position(|own| own.id == column);
    loop {
        match &plan.operator {
            Operator::Project(exprs) => column = exprs[has(plan, column)?].as_column()?,
            Operator::Filter(_) => {}
            Operator::Join(join) if matches!(join.kind, JoinKind::Inner | JoinKind::ProbeSemi) => {
                let mut keys = join.keys.iter().filter(|key| key.runtime_filter.is_some());
                let found = keys.find(|key| {
                    [key.probe.as_column(), key.build.as_column()].contains(&Some(column))
                });
                if let Some(key) = found {
                    return key.runtime_filter;
                }
            }
            _ => return None,
        }
        plan = plan.inputs.iter().find(|input| has(input, column).is_some())?;
    }
}

/// What takes the place of each scan.
fn share(family: &Family, id: RuntimeFilterId, key: usize) -> Vec<(*const PhysicalPlan, Physical)> {
    let mut columns = BTreeMap::new();
    for (plan, scan) in family {
        let is_read = |(position, own): &&(usize, Attribute)| {
            *position == key || plan.output.iter().any(|column| column.id == own.id)
        };
        columns.extend(scan.columns.iter().filter(is_read).map(|(at, own)| (*at, twin(own))));
    }
    let runtime_filters = Vec::from_iter(columns.get(&key).map(|key| (id, key.id)));
    let (columns, source) = (Vec::from_iter(columns), family[0].1.source.clone());
    let output = columns.iter().map(|(_, column)| column.clone()).collect();
    let scan = Scan { source, columns: columns.clone(), filters: Vec::new(), runtime_filters };
    let (rows, id) = (node(Operator::Scan(scan), Vec::new(), output), late_id());
    let reader = |(plan, scan): &(&Physical, &Scan)| {
        let output = columns.iter().map(|(position, column)| {
            let own = scan.columns.iter().find(|(own, _)| own == position);
            own.map_or_else(|| twin(column), |(_, own)| own.clone())
        });
        let shared = node(Operator::Shared { id }, vec![rows.clone()], output.collect());
        (Arc::as_ptr(plan), select(shared, &plan.output))
    };
    family.iter().map(reader).collect()
}

fn replace(plan: &Physical, replaced: &HashMap<*const PhysicalPlan, Physical>) -> Physical {
    match replaced.get(&Arc::as_ptr(plan)) {
        Some(replacement) => replacement.clone(),
        None if matches!(plan.operator, Operator::Shared { .. }) => plan.clone(),
        None => {
            let mut copy = PhysicalPlan::clone(plan);
            recurse(|| copy.inputs.iter_mut().for_each(|own| *own = replace(own, replaced)));
            Arc::new(copy)
        }
    }
}
