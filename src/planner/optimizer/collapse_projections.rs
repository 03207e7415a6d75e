//! Merges neighbouring projections, unless that would repeat work.
//!
//! ```text
//! Project [(b * 2) AS c]           =>    Project [((a + 1) * 2) AS c]
//! +- Project [(a + 1) AS b]
//! ```

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::{Attribute, ColumnId, Expr, ExprKind};
use firesteel_types::{Result, recurse};
use foldhash::HashMap;

use super::expressions::{Substitution, substitute, substitute_all};
use super::operators::{project, same_columns};

/// How deep in an expression a definition may be put. It keeps a long chain of projections from
/// becoming one very deep tree.
const DEEPEST: usize = 64;

/// Passing this many columns through one more projection costs more than planning a definition
/// several times. The executor still computes it once.
const WIDE: usize = 64;
const MOST_COPIES: usize = 32;

/// How the expressions merged so far read a column.
#[derive(Clone, Copy, Default)]
struct Reads {
    count: usize,
    depth: usize,
    /// Whether some read may be of only some rows, as in a branch, and so shares no result.
    in_branch: bool,
}

/// `exprs` over `input`, as expressions over the lowest of its projections' inputs that pays.
///
/// It goes down the chain looking only at what each step computes, so the columns that a step
/// merely passes on cost next to nothing.
pub fn collapse(exprs: Vec<Expr>, mut input: &PlanRef) -> Result<(Vec<Expr>, &PlanRef)> {
    if !matches!(input.operator, Operator::Project(_)) {
        return Ok((exprs, input));
    }
    let (mut reads, mut inlined) = (HashMap::default(), Vec::new());
    let once = Reads { count: 1, ..Reads::default() };
    exprs.iter().for_each(|expr| note_reads(expr, once, &mut reads));
    while let (Operator::Project(lower), [source]) = (&input.operator, input.inputs.as_slice()) {
        let items = lower.iter().zip(input.output.iter().map(|column| column.id));
        let computed = items.filter(|(expr, id)| expr.as_column() != Some(*id));
        let read = computed.filter_map(|(expr, id)| Some((id, expr, reads.remove(&id)?)));
        let read: Vec<_> = read.collect();
        let fits = |(_, definition, reads): &(_, &Expr, Reads)| {
            may_inline(definition, *reads) || exprs.len() >= WIDE && may_copy(definition, *reads)
        };
        if !read.iter().all(fits) {
            break;
        }
        read.iter().for_each(|(_, definition, own)| note_reads(definition, *own, &mut reads));
        inlined.extend(read);
        input = source;
    }
    let mut definitions = Substitution::default();
    for (id, definition, _) in inlined.into_iter().rev() {
        definitions.insert(id, substitute(definition, &definitions)?);
    }
    Ok((substitute_all(&exprs, &definitions)?, input))
}

/// Notes the columns of `expr`, which itself is read as `own` says.
fn note_reads(expr: &Expr, own: Reads, reads: &mut HashMap<ColumnId, Reads>) {
    if let Some(id) = expr.as_column() {
        let column = reads.entry(id).or_default();
        column.count = column.count.saturating_add(own.count);
        column.depth = column.depth.max(own.depth);
        column.in_branch |= own.in_branch;
    }
    // A lambda would compute a definition again for each item.
    let repeats = matches!(expr.kind, ExprKind::Lambda { .. });
    let own = Reads { count: if repeats { usize::MAX } else { own.count }, ..own };
    let in_branch = own.in_branch || !is_eager(expr);
    for argument in &expr.arguments {
        recurse(|| note_reads(argument, Reads { depth: own.depth + 1, in_branch, ..own }, reads));
    }
}

fn may_inline(definition: &Expr, Reads { count, depth, .. }: Reads) -> bool {
    let is_free = definition.as_column().is_some() || definition.as_literal().is_some();
    // Inside another expression, a random one might see only some of the rows.
    is_free || count == 1 && (depth == 0 || depth < DEEPEST && definition.is_deterministic())
}

fn may_copy(definition: &Expr, Reads { count, depth, in_branch }: Reads) -> bool {
    count <= MOST_COPIES
        && depth < DEEPEST
        && !in_branch
        && definition.is_deterministic()
        && !definition.any(&mut |node| !is_eager(node) && !is_branching(node))
}

/// Whether the executor computes it, from arguments that it computes for all rows.
fn is_eager(expr: &Expr) -> bool {
    use ExprKind::{Call, Cast, Column, Literal};
    matches!(expr.kind, Column(_) | Literal(_) | Call { .. } | Cast { .. })
}

fn is_branching(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::And | ExprKind::Or | ExprKind::Case | ExprKind::Coalesce)
}

/// No projection at all, where it would only pass its input on or name an aggregation's results.
pub fn project_unless_trivial(input: PlanRef, exprs: Vec<Expr>, output: Vec<Attribute>) -> PlanRef {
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
