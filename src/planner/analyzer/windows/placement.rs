//! Splits a select list around its windows, which come after grouping and HAVING.
//!
//! ```text
//!                                              Project a, r + 1
//! SELECT a, rank() OVER (ORDER BY sum(b)) + 1  └ Window r = rank() in order s
//! FROM t GROUP BY a                        =>    └ SELECT a, sum(b) AS s FROM t GROUP BY a
//! ```

use std::iter::successors;
use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator, PlanRef};
use firesteel_plan::python::UdfKind;
use firesteel_plan::unresolved::{Analyzed, Derivation, Expression, Name, Relation};
use firesteel_plan::window::{Specification, Window};
use firesteel_plan::{Attribute, ColumnSet, Expr, ExprKind};
use firesteel_types::{DataType, Result, recurse};
use foldhash::HashMap;

use super::super::Context;
use super::super::calls::has_aggregate;
use super::super::conditions::{
    FILTER_NOT_BOOLEAN, QUALIFY_AGGREGATE_NOT_ALLOWED, UNSUPPORTED_EXPR_FOR_OPERATOR,
};
use super::super::scope::{Clause, Scope};
use super::super::select::{Item, project_rows};
use super::super::subquery::columns_read;
use super::Pending;
use super::conditions::QUALIFY_WITHOUT_WINDOW;
use crate::optimizer::expressions::{attribute_for, renaming, substitute};
use crate::optimizer::operators::{extend, select};
use crate::optimizer::windows::over;

/// The part of a select list that comes before its windows.
struct Early {
    items: Vec<Item>,
    known: HashMap<Expr, Expr>,
    /// The random expressions so far by address, each with its column. One is drawn only once.
    drawn: HashMap<usize, (Expr, Expr)>,
    /// The results of windows, and of the items that read them.
    late: ColumnSet,
    keys: Vec<Expr>,
}

fn reads(expr: &Expr, columns: &ColumnSet) -> bool {
    columns_read(expr).iter().any(|id| columns.contains(id))
}

impl Early {
    fn add(&mut self, item: Item) -> Expr {
        let column = Expr::column(&item.attribute);
        if item.expr.is_deterministic() {
            self.known.entry(item.expr.clone()).or_insert_with(|| column.clone());
        } else {
            self.drawn.insert(item.expr.address(), (item.expr.clone(), column.clone()));
        }
        self.items.push(item);
        column
    }

    fn is_drawn(&self, expr: &Expr) -> bool {
        self.drawn.contains_key(&expr.address())
    }

    /// `expr`, with a column for each part of it that needs no window.
    fn lift(&mut self, expr: &Expr) -> Result<Expr> {
        if expr.as_literal().is_some() {
            return Ok(expr.clone());
        }
        if let Some((_, column)) = self.drawn.get(&expr.address()) {
            return Ok(column.clone());
        }
        if reads(expr, &self.late) || expr.any(&mut |node| self.is_drawn(node)) {
            // A branch of a CASE must see only its own rows.
            return expr.map_arguments(|argument| self.lift_leaves(argument));
        }
        let name = format!("_w{}", self.items.len()).into();
        let known = self.known.get(expr).cloned();
        Ok(known.unwrap_or_else(|| self.add(Item::computed(expr.clone(), name, None))))
    }

    /// As `lift`, but only for columns, subqueries, aggregates and grouping keys.
    fn lift_leaves(&mut self, expr: &Expr) -> Result<Expr> {
        let is_leaf = matches!(
            expr.kind,
            ExprKind::Column(_) | ExprKind::Subquery(_) | ExprKind::Aggregate { .. }
        );
        let takes_group = expr.as_python().is_some_and(|call| call.udf.kind == UdfKind::Aggregate);
        match is_leaf || takes_group || self.is_drawn(expr) || self.keys.contains(expr) {
            true => self.lift(expr),
            false => expr.map_arguments(|argument| self.lift_leaves(argument)),
        }
    }
}

impl Scope<'_> {
    fn window_results(&self) -> ColumnSet {
        self.notes.borrow().windows.iter().map(|(_, result)| result.id).collect()
    }

    /// Drops the keys that read a window's result if they were only `inferred`, or else fails.
    pub fn keep_windows_out_of(&self, keys: &mut Vec<Expr>, inferred: bool) -> Result<()> {
        let (results, count) = (self.window_results(), keys.len());
        keys.retain(|key| results.is_empty() || !reads(key, &results));
        if inferred || keys.len() == count {
            return Ok(());
        }
        let error = UNSUPPORTED_EXPR_FOR_OPERATOR.error("GROUP BY cannot hold a window function.");
        Err(error.with("operator", "Aggregate"))
    }

    /// The relation of `items`. `finish` makes that of a list without windows, grouped by `keys`.
    pub fn with_windows(
        self,
        mut items: Vec<Item>,
        keys: &[Expr],
        finish: impl FnOnce(Self, Vec<Item>) -> Result<Analyzed>,
    ) -> Result<Analyzed> {
        let late = self.window_results();
        if late.is_empty() {
            return finish(self, items);
        }
        if self.notes.borrow().generators.iter().any(|own| reads(&own.generator.collection, &late))
        {
            let error = UNSUPPORTED_EXPR_FOR_OPERATOR
                .error("A generator cannot hold a window function. Select that first.");
            return Err(error.with("operator", "Generate"));
        }
        let mut windows = std::mem::take(&mut self.notes.borrow_mut().windows);
        let ((known, drawn), keys) = (Default::default(), keys.to_vec());
        let mut early = Early { items: Vec::new(), known, drawn, late, keys };
        let mut positions = Vec::with_capacity(items.len());
        for item in &items {
            let is_late = reads(&item.expr, &early.late);
            positions.push((!is_late).then_some(early.items.len()));
            if is_late {
                early.late.insert(item.attribute.id);
            } else {
                early.add(item.clone());
            }
        }
        let late_items = items.iter_mut().zip(&positions).filter(|(_, early)| early.is_none());
        let mut exprs: Vec<_> = late_items.map(|(item, _)| &mut item.expr).collect();
        exprs.extend(windows.iter_mut().flat_map(|(window, _)| window.expressions_mut()));
        for expr in &mut exprs {
            **expr = early.lift(expr)?;
        }

        let (context, used_aliases) = (self.context, self.notes.borrow().used_aliases.clone());
        let asked: Vec<_> = early.items.iter().map(|item| item.attribute.clone()).collect();
        let below = Arc::new(finish(self, early.items)?);
        // Grouping sets give their keys other attributes.
        let given = renaming(&asked, &below.plan.output);
        for expr in exprs {
            *expr = substitute(expr, &given)?;
        }
        for (item, position) in items.iter_mut().zip(positions) {
            if let Some((attribute, label)) = position.and_then(|at| below.columns().nth(at)) {
                *item = Item::passed(attribute, label);
            } else if let Some((_, result)) =
                windows.iter_mut().find(|(_, result)| item.expr.as_column() == Some(result.id))
                && !used_aliases.iter().any(|alias| alias.id == item.attribute.id)
            {
                // With no renaming between them, the optimizer can merge successive windows.
                *result = item.attribute.clone();
                item.expr = Expr::column(result);
            }
        }
        let plan = compute(below.plan.clone(), windows);
        let above = Scope::new(context, &below, Clause::Select);
        let is_late = |alias: &Attribute| early.late.contains(&alias.id);
        above.notes.borrow_mut().used_aliases = used_aliases.into_iter().filter(is_late).collect();
        let plan = above.compute_used_aliases(plan, &mut items);
        Ok(project_rows(&below, plan, items))
    }
}

/// `plan` with the results of `pending`. Calls that sort alike share an operator.
fn compute(mut plan: PlanRef, mut pending: Vec<Pending>) -> PlanRef {
    while !pending.is_empty() {
        let waiting: ColumnSet = pending.iter().map(|(_, result)| result.id).collect();
        let model = pending[0].0.clone();
        let joins = |(window, _): &mut Pending| {
            window.sorts_like(&model)
                && !window.expressions().into_iter().any(|expr| reads(expr, &waiting))
        };
        let (windows, results): (Vec<_>, Vec<_>) = pending.extract_if(.., joins).unzip();
        let calls = windows.into_iter().flat_map(|window| window.calls).collect();
        let (mut window, mut added) = (Window { calls, ..model }, Vec::new());
        for expr in window.expressions_mut() {
            if expr.as_column().is_none() && expr.as_literal().is_none() {
                let column = attribute_for("_w", expr);
                added.push((std::mem::replace(expr, Expr::column(&column)), column));
            }
        }
        let input = if added.is_empty() { plan } else { extend(plan, added) };
        plan = over(input, window, &results);
    }
    plan
}

impl Context<'_> {
    /// `input`, which may use the windows of `definitions`, filtered by `qualify`.
    pub(in crate::analyzer) fn window_clauses(
        self,
        input: &Relation,
        definitions: &[(Name, Arc<Specification>)],
        qualify: Option<&Expression>,
    ) -> Result<Arc<Analyzed>> {
        let windows = [self.windows, definitions].concat();
        let context = Context { windows: &windows, ..self };
        let input = recurse(|| context.relation(input))?;
        match qualify {
            Some(condition) => context.qualify(&input, condition).map(Arc::new),
            None => Ok(input),
        }
    }

    fn qualify(self, input: &Arc<Analyzed>, written: &Expression) -> Result<Analyzed> {
        let scope = Scope::new(self, input, Clause::Filter);
        scope.takes_windows.set(true);
        let mut condition = scope.resolve(written)?;
        scope.forbid_aggregates("Qualify")?;
        if has_aggregate(&condition) {
            return Err(QUALIFY_AGGREGATE_NOT_ALLOWED
                .error("QUALIFY cannot hold an aggregate. Select it, and use its alias."));
        }
        if condition.data_type != DataType::Boolean {
            let error = FILTER_NOT_BOOLEAN.error("QUALIFY needs a boolean.");
            return Err(scope.locate(error.with("type", condition.data_type.quoted()), written));
        }
        let mut windows = std::mem::take(&mut scope.notes.borrow_mut().windows);
        let own_operators = successors(Some(&input.plan), |plan| plan.inputs.first());
        let mut own_operators = own_operators
            .take_while(|plan| !input.inputs.iter().any(|below| Arc::ptr_eq(plan, &below.plan)));
        if windows.is_empty()
            && !own_operators.any(|plan| matches!(plan.operator, Operator::Window(_)))
        {
            return Err(QUALIFY_WITHOUT_WINDOW
                .error("QUALIFY needs a window function in its condition or in the select list."));
        }
        let mut places = vec![&mut condition];
        places.extend(windows.iter_mut().flat_map(|(window, _)| window.expressions_mut()));
        let mut exprs: Vec<_> = places.iter().map(|expr| Expr::clone(expr)).collect();
        let plan = scope.supply_columns(&mut exprs)?;
        places.into_iter().zip(exprs).for_each(|(place, expr)| *place = expr);
        let plan = LogicalPlan::over(compute(plan, windows), Operator::Filter(condition));
        let (plan, labels) = (select(plan, &input.plan.output), input.labels.clone());
        let rows = Analyzed::derived(plan, labels, Derivation::Rows, vec![input.clone()]);
        Ok(rows.with_hidden(input.hidden.clone()))
    }
}
