//! Spells a call over a window as Spark does in a column's name, with its defaults filled in.

use firesteel_plan::unresolved::{Expression, SortItem, Syntax};
use firesteel_plan::window::{Bound, Over, Specification};
use firesteel_types::Value;

use super::super::scope::Scope;
use super::frames::{default_frame, is_cast_to};
use super::name_and_arguments;
use crate::build;

/// Without a `scope`, the window is spelled as it was written.
pub fn spell_over(
    scope: Option<&Scope>,
    function: &Expression,
    window: &Over,
    spell: &dyn Fn(&Expression) -> String,
) -> String {
    let window = match (scope.and_then(|scope| scope.specification(window).ok()), window) {
        (Some(window), _) => window,
        (None, Over::Inline(window)) => window,
        (None, Over::Named(name)) => return format!("{} OVER {name}", spell(function)),
    };
    let (name, arguments) = name_and_arguments(function);
    let argument = |at: usize, default: &str| arguments.get(at).map_or(default.into(), spell);
    let call = match name {
        _ if scope.is_none() => spell(function),
        "rank" | "dense_rank" | "percent_rank" => format!("{}()", name.to_uppercase()),
        "ntile" => format!("ntile({})", argument(0, "1")),
        "lag" | "lead" => {
            format!("{name}({}, {}, {})", argument(0, ""), argument(1, "1"), argument(2, "NULL"))
        }
        "nth_value" => {
            let skipping = if argument(2, "") == "true" { " ignore nulls" } else { "" };
            format!("nth_value({}, {}){skipping}", argument(0, ""), argument(1, ""))
        }
        _ => spell(function),
    };
    let clause = |keywords: &str, items: Vec<String>| {
        (!items.is_empty()).then(|| format!("{keywords} {}", items.join(", ")))
    };
    let key = |SortItem { expression, order }: &SortItem| {
        let direction = if order.descending { "DESC" } else { "ASC" };
        let nulls = if order.nulls_first { "FIRST" } else { "LAST" };
        format!("{} {direction} NULLS {nulls}", spell(expression))
    };
    let frame = match (scope, name) {
        (Some(scope), "lag" | "lead") => {
            let value = |rows| build::evaluate(&scope.resolve(rows).ok()?).ok();
            let rows = arguments.get(1).and_then(value).as_ref().and_then(Value::as_integer);
            let rows = rows.unwrap_or(1) * if name == "lag" { -1 } else { 1 };
            let rows = if name == "lag" { rows.to_string() } else { argument(1, "1") };
            Some(format!("ROWS BETWEEN {rows} FOLLOWING AND {rows} FOLLOWING"))
        }
        _ => spell_frame(scope, name, window, spell),
    };
    let clauses = [
        clause("PARTITION BY", window.partition.iter().map(spell).collect()),
        clause("ORDER BY", window.order.iter().map(key).collect()),
        frame,
    ];
    format!("{call} OVER ({})", Vec::from_iter(clauses.into_iter().flatten()).join(" "))
}

fn spell_frame(
    scope: Option<&Scope>,
    function: &str,
    window: &Specification,
    spell: &dyn Fn(&Expression) -> String,
) -> Option<String> {
    let default = || scope.map(|_| default_frame(function, !window.order.is_empty()));
    let frame = window.frame.clone().or_else(default)?;
    // Spark no longer sees that an offset precedes once it has cast it.
    let is_cast = |offset: &Expression| {
        let type_of = |expression| Some(scope?.resolve(expression).ok()?.data_type.clone());
        let key = type_of(&window.order.first()?.expression)?;
        Some(frame.range && is_cast_to(&key) && type_of(offset)? != key)
    };
    let [start, end] = frame.bounds.each_ref().map(|bound| match bound {
        Bound::UnboundedPreceding => "UNBOUNDED PRECEDING".into(),
        Bound::UnboundedFollowing => "UNBOUNDED FOLLOWING".into(),
        Bound::CurrentRow => "CURRENT ROW".into(),
        Bound::Preceding(offset) if is_cast(offset) == Some(true) => {
            format!("(- {}) FOLLOWING", spell(offset))
        }
        Bound::Preceding(offset) => format!("{} PRECEDING", spell(offset)),
        Bound::Following(offset)
            if scope.is_none() && matches!(*offset.syntax, Syntax::Literal(..)) =>
        {
            spell(offset)
        }
        Bound::Following(offset) => format!("{} FOLLOWING", spell(offset)),
    });
    Some(format!("{} BETWEEN {start} AND {end}", if frame.range { "RANGE" } else { "ROWS" }))
}
