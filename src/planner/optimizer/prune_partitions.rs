//! Drops the files whose folders show that a filter rejects all of their rows, before any is opened.
//!
//! ```text
//! Filter (year(day) = 2024 AND a > 0)          Filter (year(day) = 2024 AND a > 0)
//! +- Scan [day=2023-12-31/, day=2024-01-01/]   =>   +- Scan [day=2024-01-01/]
//! ```

use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{DataFile, Expr, FileSource, Source};
use firesteel_types::{Result, Value};

use super::expressions::{Substitution, reads_only, substitute};
use crate::build::{evaluate, is_constant};

pub fn rewrite(plan: PlanRef) -> Result<PlanRef> {
    let (Operator::Filter(condition), [scan]) = (&plan.operator, &plan.inputs[..]) else {
        return Ok(plan);
    };
    let Operator::Scan { source, columns } = &scan.operator else { return Ok(plan) };
    let Source::Files(files) = &**source else { return Ok(plan) };
    let key_of = |column| files.folder_columns.iter().position(|key| key == column);
    let keys = columns.iter().zip(&*scan.output);
    let keys: Vec<_> = keys.filter_map(|(column, own)| Some((key_of(column)?, own))).collect();
    let ids = keys.iter().map(|(_, own)| own.id).collect();
    let mut terms = condition.conjuncts();
    terms.retain(|term| reads_only(term, &ids) && term.is_deterministic());
    if terms.is_empty() {
        return Ok(plan);
    }
    let may_pass = |folder: &&[DataFile]| {
        let values = keys.iter().map(|(key, own)| {
            (
                own.id,
                Expr::literal(folder[0].partition_values[*key].clone(), own.data_type().clone()),
            )
        });
        let values: Substitution = values.collect();
        // A term that raises is left to do so at the rows, if any reach it.
        let value = |term| evaluate(&substitute(term, &values).ok().filter(is_constant)?).ok();
        terms.iter().filter_map(value).all(|value| value == Value::Boolean(true))
    };
    let folders = files.files.chunk_by(|left, right| left.path.parent() == right.path.parent());
    let kept = folders.filter(may_pass).flatten().cloned().collect();
    let source = Arc::new(Source::Files(FileSource { files: kept, ..files.clone() }));
    let narrowed = Operator::Scan { source, columns: columns.clone() };
    let scan = LogicalPlan::new(narrowed, Vec::new(), scan.output.clone());
    Ok(LogicalPlan::over(scan, plan.operator.clone()))
}
