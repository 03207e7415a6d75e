//! Spells resolved columns, expressions and literals.

use std::sync::Arc;

use firesteel_functions::{CastMode, cast};
use firesteel_types::{DataType, Value, recurse};
use firesteel_vector::Vector;
use foldhash::HashMap;

use super::{aggregate, call, case, direction, list};
use crate::{AggregateCall, Attribute, ColumnId, Expr, ExprKind, SortKey};

/// The columns met so far. A repeated name gets a number, counted within the one plan, so that the
/// text does not depend on what else the session has done.
#[derive(Default)]
pub struct Spelling {
    names: HashMap<ColumnId, String>,
    repeats: HashMap<Arc<str>, usize>,
}

impl Spelling {
    pub fn define<'a>(&mut self, attributes: impl IntoIterator<Item = &'a Attribute>) {
        for attribute in attributes {
            self.names.entry(attribute.id).or_insert_with(|| {
                let repeat = self.repeats.entry(attribute.name().clone()).or_default();
                *repeat += 1;
                match *repeat {
                    1 => attribute.name().to_string(),
                    repeat => format!("{}#{repeat}", attribute.name()),
                }
            });
        }
    }

    pub fn column(&self, id: ColumnId) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    pub fn columns(&self, attributes: &[Attribute]) -> String {
        list(attributes.iter().map(|attribute| self.column(attribute.id)))
    }

    pub fn expr(&self, expr: &Expr) -> String {
        let arguments = recurse(|| self.all(&expr.arguments));
        match &expr.kind {
            ExprKind::Column(id) => self.column(*id),
            ExprKind::Literal(value) => literal(value, &expr.data_type),
            ExprKind::Call { function, .. } => call(function, &arguments),
            ExprKind::Cast { mode, .. } => {
                let name = if *mode == CastMode::Try { "try_cast" } else { "cast" };
                format!("{name}({} AS {})", arguments.concat(), expr.data_type)
            }
            ExprKind::And => format!("({})", arguments.join(" AND ")),
            ExprKind::Or => format!("({})", arguments.join(" OR ")),
            ExprKind::Case => case(&arguments),
            ExprKind::HigherOrder { iteration, .. } => call(&format!("{iteration:?}"), &arguments),
            ExprKind::Lambda { .. } => call("lambda", &arguments),
            ExprKind::Variable(distance) => format!("${distance}"),
            ExprKind::Coalesce => call("coalesce", &arguments),
            ExprKind::Aggregate { function, .. } => call(function, &arguments),
            ExprKind::Python(call) => {
                format!("{}({})", call.udf.function.name, arguments.join(", "))
            }
            ExprKind::Subquery(subquery) => {
                call(&format!("{:?}Subquery", subquery.kind), &arguments)
            }
        }
    }

    pub fn all(&self, exprs: &[Expr]) -> Vec<String> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// `[a, (a + 1) AS b]`
    pub fn projection(&self, exprs: &[Expr], output: &[Attribute]) -> String {
        let item = |(expr, attribute)| self.named(self.expr(expr), attribute);
        list(exprs.iter().zip(output).map(item))
    }

    pub fn aggregates(&self, calls: &[AggregateCall], output: &[Attribute]) -> String {
        list(calls.iter().zip(output).map(|(call, attribute)| {
            let filter = call.filter.as_ref().map(|filter| self.expr(filter));
            let text = aggregate(&call.function, &self.all(&call.arguments), call.distinct, filter);
            self.named(text, attribute)
        }))
    }

    pub fn sort_keys(&self, keys: &[SortKey]) -> String {
        list(keys.iter().map(|key| self.expr(&key.expr) + direction(key.order)))
    }

    fn named(&self, text: String, attribute: &Attribute) -> String {
        let name = self.column(attribute.id);
        if text == name { text } else { format!("{text} AS {name}") }
    }
}

pub fn literal(value: &Value, data_type: &DataType) -> String {
    let shown = Vector::constant(value, data_type, 1)
        .and_then(|vector| cast::display_strings(&vector, data_type, "UTC"))
        .map(|cells| cells.value(0, &DataType::String));
    let text = shown.as_ref().ok().and_then(Value::as_str).unwrap_or("?");
    if *data_type == DataType::String && !value.is_null() {
        format!("'{text}'")
    } else {
        text.to_owned()
    }
}
