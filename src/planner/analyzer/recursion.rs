//! Recursive common table expressions: `anchor UNION ALL step`, where the step reads its own name.

use std::iter::successors;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use firesteel_functions::coercion::common_type;
use firesteel_plan::Attribute;
use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_plan::recursion::Recursion;
use firesteel_plan::unresolved::{Analyzed, Name, Relation, SetOperator};
use firesteel_types::{DataType, Result, recurse};

use super::Context;
use super::columns::alias;
use super::conditions::{
    CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE, PLACE, UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE,
};
use super::tables::CommonTable;
use crate::optimizer::expressions::references;
use crate::optimizer::operators::{copy, project, visit};

impl Context<'_> {
    /// A definition under WITH RECURSIVE, which need not read itself.
    pub(super) fn recursive(
        self,
        name: &Name,
        columns: &[Name],
        query: &Relation,
        levels: Option<u64>,
    ) -> Result<Arc<Analyzed>> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let named = |relation: Arc<Analyzed>| alias(&relation, Some(name), columns).map(Arc::new);
        let mut tables = [self.common_tables, &[CommonTable::recursive(name, None)]].concat();
        let (own, mut query) = (tables.len() - 1, query);
        while let Relation::With { definitions, body } = query {
            tables = Context { common_tables: &tables, ..self }.define(definitions)?;
            query = body;
        }
        let analyze = |tables: &[CommonTable], query| {
            recurse(|| Context { common_tables: tables, ..self }.relation(query))
        };
        let Relation::SetOperation { left, right, operator: SetOperator::Union, all } = query
        else {
            return named(analyze(&tables, query)?);
        };
        let (id, anchor) =
            (NEXT_ID.fetch_add(1, Ordering::Relaxed), named(analyze(&tables, left)?)?);
        // The step may give a null anywhere, also inside an array or a struct.
        let fields = Vec::from_iter(anchor.plan.output.iter().map(|own| own.field.as_nullable()));
        let types = Vec::from_iter(fields.iter().map(|field| field.data_type.clone()));
        let fresh = || Vec::from_iter(fields.iter().cloned().map(Attribute::fresh));
        let previous = Operator::Recursion(Recursion::Previous { id });
        let previous = Analyzed::new(LogicalPlan::new(previous, Vec::new(), fresh()));
        tables[own] = CommonTable::recursive(name, Some(previous.into()));
        let step = analyze(&tables, right)?;
        let union = self.set_operation(&anchor, &step, SetOperator::Union, *all)?;
        if !reads_previous(&step.plan, id) {
            return Ok(union.into());
        }
        if !all {
            return Err(UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE
                .error("A recursive common table expression needs UNION ALL, not UNION."));
        }
        check_places(&step.plan, id)?;
        let mut limits = self.analyzer.catalog.recursion_limits()?;
        limits.levels = levels.or(limits.levels);
        let operator = Operator::Recursion(Recursion::Loop { id, limits, wanted: None });
        let inputs = vec![self.widen(&anchor.plan, &types)?, self.step_as(&step.plan, &types)?];
        Ok(Analyzed::new(LogicalPlan::new(operator, inputs, fresh())).into())
    }

    /// The step may be widened to the anchor's types, but cannot widen those.
    fn step_as(self, step: &PlanRef, types: &[DataType]) -> Result<PlanRef> {
        for (left, right) in types.iter().zip(step.output.iter().map(Attribute::data_type)) {
            let wider = common_type(&[left.clone(), right.clone()], self.semantics().ansi);
            if wider.is_none_or(|wider| wider != *left) {
                let (left, right) = (left.quoted(), right.quoted());
                return Err(CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE
                    .error(format!("A recursion starts with {left}, and its step gives {right}."))
                    .with("left", left)
                    .with("right", right));
            }
        }
        self.widen(step, types)
    }
}

/// `plan` with a copy of each recursive CTE that it only passes on, which a LIMIT can then end
/// whatever the CTE's other readers want.
pub fn with_own_recursion(plan: &PlanRef) -> Result<PlanRef> {
    match (&plan.operator, &plan.inputs[..]) {
        (Operator::Project(_) | Operator::Union, _) => {
            recurse(|| plan.map_inputs(with_own_recursion))
        }
        (Operator::Shared { .. }, [definition]) if is_recursion(definition) => {
            let own = copy(definition)?;
            Ok(project(own.clone(), references(&own.output), plan.output.clone()))
        }
        _ => Ok(plan.clone()),
    }
}

fn is_recursion(plan: &PlanRef) -> bool {
    successors(Some(plan), |own| own.inputs.first())
        .find(|own| !matches!(own.operator, Operator::Project(_)))
        .is_some_and(|own| matches!(own.operator, Operator::Recursion(_)))
}

fn reads_previous(plan: &PlanRef, id: u64) -> bool {
    let mut found = false;
    visit(plan, &mut |plan| {
        found |= matches!(plan.operator, Operator::Recursion(Recursion::Previous { id: own }) if own == id);
        !found
    });
    found
}

/// Refuses a reference under an operator whose result for one level depends on the other levels.
fn check_places(step: &PlanRef, id: u64) -> Result<()> {
    let mut misplaced = false;
    visit(step, &mut |plan| {
        let closed = match &plan.operator {
            Operator::Join { kind: JoinKind::Inner, .. } => &[],
            Operator::Join { kind: JoinKind::Right, .. } => &plan.inputs[..1],
            Operator::Join { kind: JoinKind::Full, .. } | Operator::Sort { .. } => &plan.inputs[..],
            Operator::Window(_) => &plan.inputs[..],
            Operator::Join { .. } => &plan.inputs[1..],
            Operator::Aggregate { aggregates, .. } if !aggregates.is_empty() => &plan.inputs[..],
            _ => &[],
        };
        misplaced |= closed.iter().any(|input| reads_previous(input, id));
        !misplaced
    });
    if misplaced {
        return Err(PLACE.error(
            "A recursive reference cannot be under an aggregate, a window or a sort, or on the side \
             of an outer, semi or anti join that is not kept.",
        ));
    }
    Ok(())
}
