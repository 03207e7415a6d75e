//! GROUP BY: its keys, and the select lists, filters and sorts that stand on its groups.

use std::sync::Arc;

use firesteel_plan::grouping_sets::GroupingSets;
use firesteel_plan::logical::PlanRef;
use firesteel_plan::unresolved::{Analyzed, Derivation, Expression, Grouping, Syntax};
use firesteel_plan::{Attribute, Expr};
use firesteel_types::{Error, Result};
use foldhash::{HashMap, HashSet};

use super::Context;
use super::aggregation::{Aggregation, aggregation_under, with_aggregation};
use super::calls::has_aggregate;
use super::conditions::{
    GROUP_BY_AGGREGATE, GROUP_BY_POS_AGGREGATE, GROUP_BY_POS_OUT_OF_RANGE,
    LATERAL_COLUMN_ALIAS_IN_GROUP_BY, MISSING_AGGREGATION, MISSING_GROUP_BY, STAR_GROUP_BY_POS,
    UNRESOLVED_ALL_IN_GROUP_BY,
};
use super::grouping_sets::{expand, with_nullable_columns};
use super::lookup::{Reference, not_found};
use super::scope::{Clause, Scope};
use super::select::{Item, project};
use super::star::is_star;
use super::subquery::columns_read;
use crate::optimizer::expressions::has_subquery;

impl Context<'_> {
    pub(super) fn aggregate(
        self,
        input: &Arc<Analyzed>,
        grouping: &Grouping,
        list: &[Expression],
        having: Option<&Expression>,
    ) -> Result<Analyzed> {
        if let Some(groups) = self.aggregate_by_time_window(input, grouping, list, having)? {
            return Ok(groups);
        }
        let sets = match grouping {
            Grouping::Sets { keys, sets } if !keys.is_empty() || sets.0.len() > 1 => Some(sets),
            _ => None,
        };
        let input = &if sets.is_some() { with_nullable_columns(input) } else { input.clone() };
        let mut scope = Scope::new(self, input, Clause::Select);
        let items = scope.items(list)?;
        let all = Syntax::Name(vec!["all".into()]);
        let names_all = || {
            let mut aliases = scope.aliases.iter().map(|alias| alias.attribute.name());
            !self.positions_named(input, "all").is_empty()
                || aliases.any(|name| self.same_name(name, "all"))
        };
        let mut keys = match grouping {
            Grouping::Keys(keys) => scope.keys(&with_positions(keys, list, &items)?, &items)?,
            Grouping::Sets { keys, .. } => {
                keys.iter().map(|key| scope.key(key, &items)).collect::<Result<_>>()?
            }
            Grouping::All if !names_all() => {
                let is_key = |expr: &&Expr| !has_aggregate(expr);
                if items
                    .iter()
                    .any(|item| !has_aggregate(&item.expr) && scope.uses_alias(&item.expr))
                {
                    return Err(alias_as_key());
                }
                scope.before_generators(&items).iter().filter(is_key).cloned().collect()
            }
            Grouping::All => vec![scope.key(&all.into(), &items)?],
        };
        scope.keep_windows_out_of(&mut keys, matches!(grouping, Grouping::All))?;
        scope.with_windows(items, &keys.clone(), |scope, items| {
            let groups = scope.group(input, keys, sets, items).map_err(|error| match grouping {
                Grouping::All if error.condition() == MISSING_GROUP_BY => {
                    UNRESOLVED_ALL_IN_GROUP_BY.error(
                        "GROUP BY ALL finds no grouping columns in the select list. Name them.",
                    )
                }
                _ => error,
            })?;
            match having {
                Some(condition) => self.filter(&Arc::new(groups), condition, Clause::Having),
                None => Ok(groups),
            }
        })
    }
}

impl Scope<'_> {
    /// The relation that computes `items` for each value of `keys`.
    pub fn group(
        self,
        input: &Arc<Analyzed>,
        mut keys: Vec<Expr>,
        sets: Option<&GroupingSets>,
        mut items: Vec<Item>,
    ) -> Result<Analyzed> {
        self.forbid_generated_keys(&keys)?;
        let without_keys = keys.is_empty();
        let mut rows = self.supply_columns(&mut [])?;
        if let Some(sets) = sets {
            (rows, keys) = expand(self.context.with_hidden_columns(&rows, input)?, &keys, sets)?;
        }
        let mut aggregation = Aggregation::new(self.context, rows, keys)?;
        self.lift_generators(&mut aggregation)?;
        for item in &mut items {
            match sets {
                Some(_) => aggregation.lift_item_of_sets(item)?,
                None => item.expr = aggregation.lift(&item.expr)?,
            }
        }
        if let Some(column) = aggregation.ungrouped {
            return Err(not_grouped(&column, without_keys));
        }
        self.check_subqueries_over_groups(&items)?;
        let plan = self.compute_used_aliases(self.generate(aggregation.finish()), &mut items);
        Ok(project(plan, items, Derivation::Groups, vec![input.clone()]))
    }

    /// For a filter or a sort over groups: the input's plan, with the aggregates that `exprs` hold
    /// added to its aggregation. `exprs` then read those, and the keys, as missing columns.
    pub fn lift_into_input(&self, exprs: &mut [Expr]) -> Result<PlanRef> {
        let plan = &self.input.plan;
        let mut notes = self.notes.borrow_mut();
        let lifts = notes.ungrouped || notes.aggregate.is_some();
        let Some((rows, groups)) =
            lifts.then(|| self.ungrouped().zip(aggregation_under(plan))).flatten()
        else {
            return Ok(plan.clone());
        };
        let file_columns = std::mem::take(&mut notes.file_columns);
        let groups =
            groups.map_inputs(|rows| self.context.with_file_columns(rows, &file_columns))?;
        let mut aggregation = Aggregation::reopen(self.context, &groups, rows)?;
        for expr in exprs {
            *expr = aggregation.lift(expr)?;
        }
        if let Some(column) = aggregation.ungrouped {
            return Err(not_found(self.input, Reference::Name(&[column.name().clone()])));
        }
        notes.missing.append(&mut aggregation.used);
        with_aggregation(plan, &aggregation.finish())
    }

    fn keys(&mut self, written: &[Expression], items: &[Item]) -> Result<Vec<Expr>> {
        // Of two items with one alias, a key means the first.
        let mut names = HashSet::default();
        self.aliases.retain(|alias| names.insert(alias.attribute.name().clone()));
        let mut keys = Vec::with_capacity(written.len());
        for key in written {
            if is_star(key) {
                keys.extend(self.expand_star(key)?.into_iter().map(|item| item.expr));
            } else {
                keys.push(self.key(key, items).map_err(|error| error.at(key.origin.as_ref()))?);
            }
        }
        Ok(keys)
    }

    /// A key is a position in the select list, or an expression over the input and the aliases.
    fn key(&self, key: &Expression, items: &[Item]) -> Result<Expr> {
        let expr = match &*key.syntax {
            Syntax::Ordinal(position) => item_at(items, *position)?,
            _ => self.with_aliases_inlined(key)?,
        };
        if has_aggregate(&expr) {
            let spelled = self.quoted(key);
            return Err(GROUP_BY_AGGREGATE
                .error(format!("GROUP BY cannot hold an aggregate function, as {spelled} does."))
                .with("sqlExpr", spelled));
        }
        if self.uses_alias(&expr) {
            return Err(alias_as_key());
        }
        Ok(expr)
    }

    fn with_aliases_inlined(&self, expression: &Expression) -> Result<Expr> {
        let used_before = self.notes.borrow().used_aliases.len();
        let expr = self.resolve(expression)?;
        if self.notes.borrow_mut().used_aliases.split_off(used_before).is_empty() {
            return Ok(expr);
        }
        expr.transform(&mut |node| {
            let alias = self.aliases.iter().find(|own| node.as_column() == Some(own.attribute.id));
            Ok(alias.map_or(node, |alias| alias.expr.clone()))
        })
    }

    fn uses_alias(&self, expr: &Expr) -> bool {
        let aliases = &self.notes.borrow().used_aliases;
        !aliases.is_empty() && {
            let read = columns_read(expr);
            aliases.iter().any(|alias| read.contains(&alias.id))
        }
    }
}

fn alias_as_key() -> Error {
    LATERAL_COLUMN_ALIAS_IN_GROUP_BY
        .error("GROUP BY cannot name an item that uses a lateral column alias.")
}

/// `keys`, where one that repeats the text of an item with a subquery is that item's position.
/// Analyzed by itself, it would be another plan and so no match for the item.
fn with_positions(
    keys: &[Expression],
    list: &[Expression],
    items: &[Item],
) -> Result<Vec<Expression>> {
    if list.iter().any(is_star) {
        if keys.iter().any(|key| matches!(*key.syntax, Syntax::Ordinal(_))) {
            return Err(
                STAR_GROUP_BY_POS.error("GROUP BY cannot count positions in a list with *.")
            );
        }
        return Ok(keys.to_vec());
    }
    let words = |expression: &Expression| {
        let origin = match &*expression.syntax {
            Syntax::Alias { input, .. } => input.origin.as_ref()?,
            _ => expression.origin.as_ref()?,
        };
        Some(firesteel_sql::normalized(&origin.text[origin.start..origin.end]))
    };
    let with_subquery =
        list.iter().zip(items).zip(1..).filter(|((_, own), _)| has_subquery(&own.expr));
    let positions: HashMap<_, _> = with_subquery
        .filter(|_| list.len() == items.len())
        .filter_map(|((written, _), position)| Some((words(written)?, position)))
        .collect();
    let position = |key| positions.get(&words(key)?).map(|at| Syntax::Ordinal(*at).into());
    let replaced = |key| (!positions.is_empty()).then(|| position(key)).flatten();
    Ok(keys.iter().map(|key| replaced(key).unwrap_or_else(|| Expression::clone(key))).collect())
}

fn item_at(items: &[Item], position: i64) -> Result<Expr> {
    let index = usize::try_from(position).ok().and_then(|position| position.checked_sub(1));
    let Some(item) = index.and_then(|index| items.get(index)) else {
        let size = items.len();
        return Err(GROUP_BY_POS_OUT_OF_RANGE
            .error(format!("GROUP BY position {position} is not in the select list of {size}."))
            .with("index", position)
            .with("size", size));
    };
    if has_aggregate(&item.expr) {
        let name = item.attribute.name();
        return Err(GROUP_BY_POS_AGGREGATE
            .error(format!("GROUP BY {position} refers to {name}, which holds an aggregate."))
            .with("index", position)
            .with("aggExpr", name));
    }
    Ok(item.expr.clone())
}

fn not_grouped(column: &Attribute, without_keys: bool) -> Error {
    let name = column.name();
    if without_keys {
        return MISSING_GROUP_BY
            .error(format!("The query has no GROUP BY, so \"{name}\" must be aggregated too."));
    }
    MISSING_AGGREGATION
        .error(format!(
            "\"{name}\" is neither grouped by nor aggregated. Add it to the GROUP BY, aggregate \
             it, or use \"any_value({name})\" if any of a group's values will do."
        ))
        .with("expression", format!("\"{name}\""))
        .with("expressionAnyValue", format!("\"any_value({name})\""))
}
