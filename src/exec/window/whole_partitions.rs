//! Aggregates over whole partitions in no order, which are a join with an aggregation.
//!
//! ```text
//! Window [sum(b)] by [a]    =>    Join on a <=> a
//!                                 :- rows
//!                                 +- Aggregate [sum(b)] by [a]
//!                                    +- the same rows
//! ```
//!
//! A small input is sorted all the same, so that its rows come out in Spark's order.

use std::sync::Arc;

use firesteel_plan::physical::{Join, JoinKey, JoinKind, Operator, PhysicalPlan};
use firesteel_plan::window::{Edge, Window, WindowCall, WindowFunction};
use firesteel_plan::{AggregateCall, Attribute, Expr};
use firesteel_types::{Field, Result};

use crate::pipeline::Stream;
use crate::runtime::Query;
use crate::scheduler::INLINE_ROWS;

pub(super) fn suffice(window: &Window) -> bool {
    let has_map = window.partition.iter().any(|key| firesteel_functions::has_map(&key.data_type));
    window.order.is_empty()
        && !has_map
        && window.calls.iter().all(|call| as_aggregate(call).is_some())
}

fn as_aggregate(call: &WindowCall) -> Option<AggregateCall> {
    let (WindowFunction::Aggregate { function, semantics }, [Edge::Partition, Edge::Partition]) =
        (&call.function, &call.frame)
    else {
        return None;
    };
    let (function, semantics) = (function.clone(), semantics.clone());
    let (arguments, filter) = (call.arguments.clone(), call.filter.clone());
    Some(AggregateCall { function, semantics, arguments, distinct: false, filter })
}

pub(super) fn stream(query: &Query, window: &Window, plan: &PhysicalPlan) -> Result<Stream> {
    let node =
        |operator, inputs, output| Arc::new(PhysicalPlan { operator, inputs, output, rows: None });
    // The planner's ids count up from zero.
    let id = !(std::ptr::from_ref(plan).addr() as u64);
    let input = node(Operator::Shared { id }, plan.inputs.clone(), plan.inputs[0].output.clone());
    let rows = query.lower(&input)?;
    if rows.rows() < INLINE_ROWS {
        query.shared.lock().remove(&id);
        return super::sorted_stream(query, window, plan, rows, None);
    }
    let field = |key: &Expr| Field::new("key", key.data_type.clone(), key.nullable);
    let groups: Vec<_> = window.partition.iter().map(field).map(Attribute::fresh).collect();
    let aggregates = window.calls.iter().filter_map(as_aggregate).collect();
    let aggregate = Operator::Aggregate { keys: window.partition.clone(), aggregates };
    let output = [&groups, window.results(&plan.output)].concat().into();
    let keys = window.partition.iter().zip(&groups).map(|(key, group)| JoinKey {
        probe: key.clone(),
        build: Expr::column(group),
        null_safe: true,
        runtime_filter: None,
    });
    let join = Operator::Join(Join { kind: JoinKind::Inner, keys: keys.collect(), residual: None });
    let sides = vec![input.clone(), node(aggregate, vec![input], output)];
    let joined = query.lower(&node(join, sides, plan.output.clone()))?;
    query.shared.lock().remove(&id);
    Ok(if window.partition.is_empty() { joined.relabel(|_| 0) } else { joined })
}
