//! `DataFrame.observe`: aggregates that an action computes on its way.

use firesteel_plan::Expr;
use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::observation::{Observation, Observed};
use firesteel_plan::unresolved::{Analyzed, Derivation, Expression, Relation};
use firesteel_types::{Condition, ErrorClass, Result};

use super::Frame;

const WITH_DISTINCT: Condition = Condition::new(
    ErrorClass::Analysis,
    "INVALID_OBSERVED_METRICS.AGGREGATE_EXPRESSION_WITH_DISTINCT_UNSUPPORTED",
    "42K0E",
);
const NOT_AGGREGATED: Condition = Condition::new(
    ErrorClass::Analysis,
    "INVALID_OBSERVED_METRICS.NON_AGGREGATE_FUNC_ARG_IS_ATTRIBUTE",
    "42K0E",
);

pub struct Metrics {
    /// A projection of an aggregation of the observed rows.
    query: Frame,
    results: Observed,
}

impl Frame {
    /// The same rows, and the `items` that an action on them measures.
    pub fn observe(&self, items: Vec<Expression>) -> Result<(Self, Metrics)> {
        let query = self.then(|input| Relation::Project { input, items })?;
        let below = query.resolved()?.analyzed.plan.inputs.first();
        let (aggregates, rows) = match below.map(|plan| (&plan.operator, &plan.inputs[..])) {
            Some((Operator::Aggregate { keys, aggregates }, [rows])) if keys.is_empty() => {
                (aggregates.clone(), rows.clone())
            }
            _ => return Err(NOT_AGGREGATED.error("Only aggregates of the rows can be observed.")),
        };
        if aggregates.iter().any(|call| call.distinct) {
            let message = "A DISTINCT aggregate cannot be observed. Use approx_count_distinct.";
            return Err(WITH_DISTINCT.error(message));
        }
        let results = Observed::default();
        let operator = Operator::Observe(Observation { aggregates, results: results.clone() });
        let (input, plan) = (self.analyzed(), LogicalPlan::over(rows, operator));
        let exprs = input.plan.output.iter().map(Expr::column).collect();
        let plan =
            LogicalPlan::new(Operator::Project(exprs), vec![plan], input.plan.output.clone());
        let rows = Analyzed::derived(plan, input.labels.clone(), Derivation::Rows, vec![input]);
        let frame = Self::new(self.session.clone(), self.parsed.clone(), rows.into());
        Ok((frame, Metrics { query, results }))
    }
}

impl Metrics {
    /// The one row of metrics: as the first action saw them or, before one has, as a query.
    pub fn frame(&self) -> Result<Frame> {
        let observed = |groups: &PlanRef| {
            let Some(values) = self.results.0.get() else { return Ok(groups.clone()) };
            let cells = values.iter().zip(&*groups.output);
            let row =
                cells.map(|(value, own)| Expr::literal(value.clone(), own.data_type().clone()));
            let row = Operator::Values(vec![row.collect()]);
            Ok(LogicalPlan::new(row, Vec::new(), groups.output.clone()))
        };
        Ok(self.query.session.frame_of(self.query.analyzed.plan.map_inputs(observed)?))
    }
}
