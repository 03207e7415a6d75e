//! Plans a join: which side is built, which terms are keys, and which keys filter the other side.

use std::sync::Arc;

use firesteel_plan::logical::{self, PlanRef};
use firesteel_plan::physical::{Join, JoinKey, JoinKind, Operator, PhysicalPlan, RuntimeFilterId};
use firesteel_plan::{CastMode, ColumnSet, Expr, ExprKind};
use firesteel_types::{DataType, Error, Result};

use super::runtime_filters::{RuntimeFilters, drops_rows};
use super::{Physical, Planner};
use crate::build::cast_with_mode;
use crate::optimizer::expressions::{
    Equality, SEMANTICS, can_fail, conjuncts, ids, only_if, reads_any, reads_only,
};
use crate::optimizer::join_order::builds_left;
use crate::optimizer::operators::sides;

/// A build side with this share of the probe side's keys makes a filter that is not worth testing.
const NEARLY_ALL: f64 = 0.9;

impl Planner<'_> {
    pub(super) fn join(
        &mut self,
        plan: &PlanRef,
        kind: logical::JoinKind,
        condition: &Option<Expr>,
        filters: RuntimeFilters,
    ) -> Result<Physical> {
        let [left, right] = sides(plan)?;
        let rows = Some(self.estimator.of(plan)?.rows);
        let swap = builds_left(kind, self.estimator.of(left)?.rows, self.estimator.of(right)?.rows);
        // Without keys, only a probe row can stop at its first match.
        let asks_whether = matches!(kind, logical::JoinKind::Semi | logical::JoinKind::Anti);
        let has_keys = || !Equality::split(conjuncts(condition), &left.output).0.is_empty();
        let swap = swap && (!asks_whether || has_keys());
        let (probe, build) = if swap { (right, left) } else { (left, right) };
        let kind = physical_kind(plan, kind, swap)?;
        let output = self.needed_of(&plan.output);
        self.need(condition);

        let (mut keys, residual) = keys_and_residual(conjuncts(condition), &ids(&probe.output))?;
        let filters = filters.across(&keys);
        let built = self.plan_narrowly(build, filters.within(build))?;
        let mut filters = filters.within(probe);
        let (probe_estimate, build_estimate) =
            (self.estimator.of(probe)?, self.estimator.of(build)?);
        for key in keys.iter_mut().filter(|key| !key.null_safe && drops_unmatched_probe_rows(kind))
        {
            let Some(column) = key.probe.as_column() else { continue };
            let wanted = probe_estimate.column(&key.probe).distinct;
            let offered = build_estimate.column(&key.build).distinct;
            let has_all =
                wanted.zip(offered).is_some_and(|(wanted, offered)| offered >= NEARLY_ALL * wanted);
            if !has_all || drops_rows(&built) {
                self.filters_made += 1;
                key.runtime_filter = Some(RuntimeFilterId(self.filters_made));
                filters.add(RuntimeFilterId(self.filters_made), column);
            }
        }
        let probed = self.plan(probe, filters)?;
        for key in &mut keys {
            key.runtime_filter.take_if(|id| !self.filters_used.contains(id));
        }
        let operator = Operator::Join(Join { kind, keys, residual: Expr::all(residual) });
        Ok(Arc::new(PhysicalPlan { operator, inputs: vec![probed, built], output, rows }))
    }
}

fn physical_kind(plan: &PlanRef, kind: logical::JoinKind, builds_left: bool) -> Result<JoinKind> {
    use logical::JoinKind as Logical;
    Ok(match (kind, builds_left, plan.output.last()) {
        (Logical::Inner, ..) => JoinKind::Inner,
        (Logical::Full, ..) => JoinKind::FullOuter,
        (Logical::Left, false, _) => JoinKind::ProbeOuter,
        (Logical::Left, true, _) => JoinKind::BuildOuter,
        (Logical::Semi, false, _) => JoinKind::ProbeSemi,
        (Logical::Semi, true, _) => JoinKind::BuildSemi,
        (Logical::Anti, false, _) => JoinKind::ProbeAnti,
        (Logical::Anti, true, _) => JoinKind::BuildAnti,
        (Logical::Single, ..) => JoinKind::ProbeSingle,
        (Logical::Mark, _, Some(mark)) => JoinKind::ProbeMark(mark.id),
        (Logical::Mark | Logical::Right, ..) => {
            return Err(Error::internal("a plan must be optimized before it is run"));
        }
    })
}

fn drops_unmatched_probe_rows(kind: JoinKind) -> bool {
    use JoinKind::{BuildAnti, BuildOuter, BuildSemi, Inner, ProbeSemi};
    matches!(kind, Inner | BuildOuter | ProbeSemi | BuildSemi | BuildAnti)
}

fn keys_and_residual(terms: Vec<Expr>, probe: &ColumnSet) -> Result<(Vec<JoinKey>, Vec<Expr>)> {
    let (mut keys, mut residual) = (Vec::new(), Vec::<Expr>::new());
    for term in terms {
        let Some(Equality { left, right, null_safe }) = Equality::of(&term, probe) else {
            residual.push(term);
            continue;
        };
        // Keys are computed before the residual, so one that can fail repeats its side's guards.
        let guarded = |key: Expr, is_own: &dyn Fn(&Expr) -> bool| {
            let guards = residual.iter().filter(|term| is_own(term) && term.is_deterministic());
            match Expr::all(guards.cloned().collect()) {
                Some(guard) if can_fail(&key) => only_if(guard, key),
                _ => key,
            }
        };
        let mut key = JoinKey {
            probe: guarded(left, &|term| reads_only(term, probe)),
            build: guarded(right, &|term| !reads_any(term, probe)),
            null_safe,
            runtime_filter: None,
        };
        // A scan can filter only by a bare column. A key that does not fit it has no match anyway.
        if let (ExprKind::Cast { .. }, [narrow]) = (&key.probe.kind, key.probe.arguments.as_slice())
            && narrow.data_type.is_integral()
            && key.probe.data_type == DataType::Long
            && !null_safe
        {
            key.build = cast_with_mode(key.build, &narrow.data_type, CastMode::Try, &SEMANTICS)?;
            key.probe = narrow.clone();
        }
        keys.push(key);
    }
    Ok((keys, residual))
}
