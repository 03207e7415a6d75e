//! Merges neighbouring projections, unless that would repeat work.
//!
//! ```text
//! Project [(b * 2) AS c]           =>    Project [((a + 1) * 2) AS c]
//! +- Project [(a + 1) AS b]
//! ```

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{Attribute, ColumnSet, Expr, ExprKind};
use firesteel_types::Result;

use super::expressions::{Substitution, definitions, is_larger, substitute_all};
use super::operators::{project, same_columns};

/// The most nodes that a definition may have to become part of a larger expression. It keeps a
/// long chain of projections from becoming one very deep tree.
const LARGEST_DEFINITION: usize = 64;

/// A projection of `input`, in as few operators as pays.
pub fn collapse(input: PlanRef, exprs: Vec<Expr>, output: Vec<Attribute>) -> Result<PlanRef> {
    if let (Operator::Project(lower), [source]) = (&input.operator, input.inputs.as_slice()) {
        let definitions = definitions(lower, &input.output);
        if may_inline(&exprs, &definitions) {
            let exprs = substitute_all(&exprs, &definitions)?;
            return Ok(unless_trivial(source.clone(), exprs, output));
        }
    }
    Ok(unless_trivial(input, exprs, output))
}

fn may_inline(exprs: &[Expr], definitions: &Substitution) -> bool {
    let mut used = ColumnSet::default();
    let is_blocked = |expr: &Expr| {
        expr.any(&mut |node| {
            let Some((id, definition)) =
                node.as_column().and_then(|id| definitions.get_key_value(&id))
            else {
                return false;
            };
            if matches!(definition.kind, ExprKind::Column(_) | ExprKind::Literal(_)) {
                return false;
            }
            // Inside another expression, a random one might see only some of the rows.
            let may_nest =
                || !is_larger(definition, LARGEST_DEFINITION) && definition.is_deterministic();
            !(used.insert(*id) && (node.is(expr) || may_nest()))
        })
    };
    !exprs.iter().any(is_blocked)
}

/// No projection at all, where it would only pass its input on or name an aggregation's results.
fn unless_trivial(input: PlanRef, exprs: Vec<Expr>, output: Vec<Attribute>) -> PlanRef {
    let given = input.output.iter().map(|column| Some(column.id));
    match input.operator {
        _ if !exprs.iter().map(Expr::as_column).eq(given) => project(input, exprs, output),
        _ if same_columns(&input.output, &output) => input,
        Operator::Aggregate { .. } => {
            LogicalPlan::new(input.operator.clone(), input.inputs.clone(), output)
        }
        _ => project(input, exprs, output),
    }
}
