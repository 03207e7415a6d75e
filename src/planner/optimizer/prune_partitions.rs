//! Drops the files whose folders show that a filter rejects all of their rows, before any is opened.
//!
//! ```text
//! Filter (year(day) = 2024 AND a > 0)          Filter (year(day) = 2024 AND a > 0)
//! +- Scan [day=2023-12-31/, day=2024-01-01/]   =>   +- Scan [day=2024-01-01/]
//! ```

use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{Attribute, Expr, FileSource, Source};
use firesteel_types::{Result, Value};

use super::expressions::{Substitution, reads_only, substitute};
use crate::build::{evaluate, is_constant};

/// What a filter right above a scan of files asks of their partition values.
pub struct PartitionTest {
    /// The scan's columns that folders give, each with its position among a file's values.
    keys: Vec<(usize, Attribute)>,
    terms: Vec<Expr>,
}

impl PartitionTest {
    pub fn of(plan: &LogicalPlan) -> Option<Self> {
        let (Operator::Filter(condition), [scan]) = (&plan.operator, &plan.inputs[..]) else {
            return None;
        };
        let (files, columns) = files_of(scan)?;
        let key_of = |column| files.folder_columns.iter().position(|key| key == column);
        let keys = columns.iter().zip(scan.output.iter().cloned());
        let keys: Vec<_> = keys.filter_map(|(column, own)| Some((key_of(column)?, own))).collect();
        let ids = keys.iter().map(|(_, own)| own.id).collect();
        let mut terms = condition.conjuncts();
        terms.retain(|term| reads_only(term, &ids) && term.is_deterministic());
        (!terms.is_empty()).then_some(Self { keys, terms })
    }

    pub fn may_pass(&self, values: &[Value]) -> bool {
        let literal = |(key, own): &(usize, Attribute)| {
            (own.id, Expr::literal(values[*key].clone(), own.data_type().clone()))
        };
        let values: Substitution = self.keys.iter().map(literal).collect();
        // A term that raises is left to do so at the rows, if any reach it.
        let value = |term| evaluate(&substitute(term, &values).ok().filter(is_constant)?).ok();
        self.terms.iter().filter_map(value).all(|value| value == Value::Boolean(true))
    }
}

fn files_of(plan: &LogicalPlan) -> Option<(&FileSource, &[usize])> {
    let Operator::Scan { source, columns } = &plan.operator else { return None };
    if let Source::Files(files) = &**source { Some((files, columns)) } else { None }
}

pub fn rewrite(plan: PlanRef) -> Result<PlanRef> {
    let (Some(test), [scan]) = (PartitionTest::of(&plan), &plan.inputs[..]) else {
        return Ok(plan);
    };
    let Some((files, columns)) = files_of(scan) else { return Ok(plan) };
    let folders =
        files.files.chunk_by(|left, right| left.partition_values == right.partition_values);
    let kept = folders.filter(|folder| test.may_pass(&folder[0].partition_values));
    let kept = kept.flatten().cloned().collect();
    let source = Arc::new(Source::Files(FileSource { files: kept, ..files.clone() }));
    let narrowed = Operator::Scan { source, columns: columns.into() };
    let scan = LogicalPlan::new(narrowed, Vec::new(), scan.output.clone());
    Ok(LogicalPlan::over(scan, plan.operator.clone()))
}
