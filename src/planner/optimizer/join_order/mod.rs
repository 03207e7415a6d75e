//! Chooses the order of joins, and for each inner join the side to build on, by estimated cost.
//!
//! ```text
//! Join Inner on (b = c)                  Join Inner on (a = b)
//! :- Join Inner on (a = b)               :- large [a]
//! :  :- large [a]                  =>    +- Join Inner on (b = c)
//! :  +- medium [b]                          :- medium [b]
//! +- Filter ... small [c]                   +- Filter ... small [c]
//! ```
//!
//! Neighbouring joins form a [`graph`], which is [`search`]ed for its cheapest tree. Joins of few
//! rows stay as written, so that their rows come in the order that a reader expects.

mod cost;
mod graph;
mod search;

use firesteel_plan::Statistics;
use firesteel_plan::logical::{Operator, PlanRef};
use firesteel_types::Result;
use foldhash::HashMap;

use super::estimate::{Estimator, FEW_ROWS};
use super::operators::{input, map_inputs, with_inputs};
use super::shared::inline_if_large;
use super::{eager_aggregation, rollups};
pub use cost::builds_left;
use graph::Graph;

pub fn rewrite(plan: &PlanRef, statistics: &dyn Statistics) -> Result<PlanRef> {
    Orderer { estimator: Estimator::new(statistics), shared: HashMap::default() }.order(plan)
}

struct Orderer<'a> {
    estimator: Estimator<'a>,
    shared: HashMap<u64, PlanRef>,
}

impl Orderer<'_> {
    fn order(&mut self, plan: &PlanRef) -> Result<PlanRef> {
        if let Operator::Shared { id } = plan.operator {
            let ordered = match self.shared.get(&id) {
                Some(ordered) => with_inputs(plan, vec![ordered.clone()]),
                None => map_inputs(plan, |input| self.order(input))?,
            };
            self.shared.insert(id, input(&ordered)?.clone());
            return Ok(inline_if_large(&ordered, &mut self.estimator)?.unwrap_or(ordered));
        }
        if let Operator::Aggregate { .. } = plan.operator {
            let ordered = map_inputs(plan, |input| self.order(input))?;
            let rewritten = match input(&ordered)?.operator {
                Operator::Expand(_) => rollups::rewrite(&ordered, &mut self.estimator)?,
                _ => eager_aggregation::rewrite(&ordered, &mut self.estimator)?,
            };
            return Ok(rewritten.unwrap_or(ordered));
        }
        if !graph::is_reorderable(plan) || self.estimator.of(plan)?.work <= FEW_ROWS {
            return map_inputs(plan, |input| self.order(input));
        }
        let mut graph = Graph::of(plan, &mut |relation, tested| {
            let ordered = self.order(relation)?;
            let Some(tested) = tested else { return Ok(ordered) };
            eager_aggregation::without_duplicates(ordered, tested, &mut self.estimator)
        })?;
        let joined = search::cheapest(&mut graph, &mut self.estimator)?;
        graph.restore_names(joined, plan)
    }
}
