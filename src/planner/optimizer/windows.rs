//! Rebuilds `Window` operators, and merges two that sort alike.
//!
//! ```text
//! Window [sum(b)] by [a]
//! +- Window [max(b)] by [a]      =>    Window [max(b), sum(b)] by [a]
//! ```

use firesteel_plan::Attribute;
use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::window::Window;
use firesteel_types::recurse;

use super::expressions::{ids, reads_any};

/// `input` with the `results` of `window` added.
pub fn over(input: PlanRef, window: Window, results: &[Attribute]) -> PlanRef {
    let output = [&input.output, results].concat();
    LogicalPlan::new(Operator::Window(window), vec![input], output)
}

/// As [`over`], in one operator with `input` if that is possible. As in Spark, a window goes below
/// one that partitions more finely, which decides the order of the rows.
pub fn merged(input: PlanRef, mut window: Window, results: &[Attribute]) -> PlanRef {
    if let (Operator::Window(below), [rows]) = (&input.operator, &input.inputs[..])
        && let earlier = below.results(&input.output)
        && let columns = ids(earlier)
        && !window.expressions().into_iter().any(|expr| reads_any(expr, &columns))
    {
        if below.sorts_like(&window) {
            window.calls.splice(..0, below.calls.iter().cloned());
            return over(rows.clone(), window, &[earlier, results].concat());
        }
        if window.partition.len() < below.partition.len()
            && window.partition.iter().all(|key| below.partition.contains(key))
        {
            let coarser = recurse(|| merged(rows.clone(), window, results));
            return over(coarser, below.clone(), earlier);
        }
    }
    over(input, window, results)
}
