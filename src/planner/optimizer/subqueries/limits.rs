//! Applies a correlated subquery's limit to the rows of each outer value.
//!
//! ```text
//! Limit 3               Filter (n <= 3)
//! +- Sort [b]     =>    +- Window [row_number() AS n] by [outer value] ordered by [b]
//! ```

use firesteel_plan::logical::{Operator, PlanRef};
use firesteel_plan::window::{Edge, Ranking, Window, WindowCall, WindowFunction};
use firesteel_plan::{Attribute, Expr, SortKey};
use firesteel_types::{DataType, Field, Result, Value, recurse};

use crate::optimizer::expressions::{attribute_for, predicate, references};
use crate::optimizer::operators::{extend, filter, input, paired, passed_on, project};
use crate::optimizer::windows;

/// Of the `rows` with equal `keys`, `count` after the first `offset`.
pub fn for_each_key(
    rows: &PlanRef,
    keys: &[Attribute],
    offset: u64,
    count: Option<u64>,
) -> Result<PlanRef> {
    let number = Attribute::fresh(Field::new("row_number", DataType::Integer, false));
    let compare = |operator, bound: u64| {
        let bound = Value::Integer(i32::try_from(bound).unwrap_or(i32::MAX).into());
        predicate(operator, [Expr::column(&number), Expr::literal(bound, DataType::Integer)])
    };
    let mut terms = Vec::from_iter(count.map(|count| compare("<=", offset.saturating_add(count))));
    terms.extend((offset > 0).then(|| compare(">", offset)));
    Ok(filter(numbered(rows, keys, &number)?, terms))
}

/// `plan` with each row's `number` among those of its keys, in the order of its topmost sort.
fn numbered(plan: &PlanRef, keys: &[Attribute], number: &Attribute) -> Result<PlanRef> {
    let number = std::slice::from_ref(number);
    let (rows, order) = match &plan.operator {
        Operator::Project(exprs) => {
            let below = recurse(|| numbered(input(plan)?, keys, &number[0]))?;
            let (exprs, output): (_, Vec<_>) =
                paired(exprs, &plan.output).chain(passed_on(number)).unzip();
            return Ok(project(below, exprs, output));
        }
        Operator::Sort { keys: order, .. } => {
            let named = |key: &SortKey| (key.expr.clone(), attribute_for("order", &key.expr));
            let computed: Vec<_> = order.iter().map(named).collect();
            let read = order.iter().zip(&computed);
            let read =
                read.map(|(key, own)| SortKey { expr: Expr::column(&own.1), order: key.order });
            (extend(input(plan)?.clone(), computed.clone()), read.collect())
        }
        _ => (plan.clone(), Vec::new()),
    };
    let call = WindowCall {
        function: WindowFunction::Ranking(Ranking::RowNumber),
        arguments: Vec::new(),
        filter: None,
        frame: [Edge::Partition, Edge::Row(0)],
    };
    Ok(windows::over(
        rows,
        Window { partition: references(keys), order, calls: vec![call] },
        number,
    ))
}
