//! The DEFAULT of a column: checking it, and putting it where an INSERT asks for it.

use std::sync::Arc;

use firesteel_functions::lookup;
use firesteel_plan::ExprKind;
use firesteel_plan::metadata::{self, CURRENT_DEFAULT, EXISTS_DEFAULT};
use firesteel_plan::unresolved::{Analyzed, Expression, Name, Relation, Syntax};
use firesteel_planner::analyzer::{Analyzer, Catalog};
use firesteel_sql::parse_expression;
use firesteel_types::{DataType, Field, Result, Value, recurse};

use super::conditions::{analysis, listed};
use crate::Session;
use crate::catalog::assignment::{Assignment, Policy, cast, loses_nothing, null};

/// A default outlives its session, so it sees no variable, function or table of the user's.
struct BuiltInsOnly;

impl Catalog for BuiltInsOnly {
    fn table(&self, _name: &[Name]) -> Result<Option<Arc<Analyzed>>> {
        Ok(None)
    }

    fn table_names(&self) -> Vec<String> {
        Vec::new()
    }
}

/// What an INSERT stores in `column` when it is given no value.
pub fn default_of(column: &Field) -> Result<Expression> {
    match metadata::get(column, CURRENT_DEFAULT) {
        Some(text) => Ok(cast(parse_expression(&text)?, &column.data_type)),
        None => Ok(null(&column.data_type)),
    }
}

/// Replaces each DEFAULT that is a whole item of VALUES or SELECT, and says if there was one.
pub fn expand_defaults(query: &mut Relation, columns: &[&Field]) -> Result<bool> {
    let rows = match query {
        Relation::Values(rows) => &mut rows[..],
        Relation::Project { items, .. } => std::slice::from_mut(items),
        Relation::Alias { input, .. }
        | Relation::With { body: input, .. }
        | Relation::Sort { input, .. }
        | Relation::Limit { input, .. } => return recurse(|| expand_defaults(input, columns)),
        _ => return Ok(false),
    };
    let mut found = false;
    for (item, column) in rows.iter_mut().flat_map(|row| row.iter_mut().zip(columns)) {
        if matches!(&*item.syntax, Syntax::Name(parts) if parts.len() == 1 && parts[0].eq_ignore_ascii_case("default"))
        {
            (*item, found) = (default_of(column)?, true);
        }
    }
    Ok(found)
}

impl Session {
    /// Checks a new column's default, and fixes what the column holds in files that lack it.
    pub(super) fn settle_default(self: &Arc<Self>, column: &mut Field) -> Result<()> {
        if metadata::get(column, EXISTS_DEFAULT).is_none()
            && let Some(literal) = self.default_as_literal(column)?
        {
            metadata::set(column, EXISTS_DEFAULT, Some(&literal));
        }
        Ok(())
    }

    /// SQL for the value that the column's default has now, or why it cannot be a default.
    pub(super) fn default_as_literal(self: &Arc<Self>, column: &Field) -> Result<Option<String>> {
        let Some(text) = metadata::get(column, CURRENT_DEFAULT) else { return Ok(None) };
        let (name, to) = (listed([&column.name]), &column.data_type);
        let invalid = |condition, problem: &str| {
            analysis(condition, "42623")
                .error(format!("The DEFAULT {text} of the column {name} {problem}."))
                .with("colName", &name)
                .with("defaultValue", &text)
        };
        let (written, settings) = (parse_expression(&text)?, &self.settings());
        let analyzer = Analyzer { catalog: &BuiltInsOnly, settings, parameters: &[] };
        let resolved = match analyzer.value(&written, "Project") {
            Err(error) if error.condition().name.starts_with("UNRESOLVED_COLUMN") => {
                return Err(invalid("INVALID_DEFAULT_VALUE.NOT_CONSTANT", "is not a constant"));
            }
            resolved => resolved?,
        };
        if resolved.any(&mut |node| matches!(node.kind, ExprKind::Subquery(_))) {
            return Err(invalid("INVALID_DEFAULT_VALUE.SUBQUERY_EXPRESSION", "has a subquery"));
        }
        let mismatch = |_| {
            invalid("INVALID_DEFAULT_VALUE.DATA_TYPE", &format!("is no {}", to.quoted()))
                .with("expectedType", to.quoted())
                .with("actualType", resolved.data_type.quoted())
        };
        let is_random = resolved.any(&mut |node| {
            let called = node.as_call().filter(|(name, _)| *name != "current_timestamp");
            called.and_then(|(name, _)| lookup(name)).is_some_and(|it| !it.deterministic)
        });
        let is_safe = loses_nothing(&resolved.data_type, to);
        if !is_safe && (to.is_nested() || *to == DataType::Boolean || is_random) {
            return Err(mismatch(()));
        }
        if is_random {
            return Err(invalid("INVALID_DEFAULT_VALUE.NON_DETERMINISTIC", "is random"));
        }
        let value = Expression::literal(
            self.evaluate(cast(written, to)).map_err(drop).map_err(mismatch)?,
            to.clone(),
        );
        let policy = Policy::Ansi;
        let assignment =
            Assignment { table: "", settings, policy, by_name: false, limits_length: true };
        let stored = assignment.column(value, to, column)?;
        let shown = match to {
            DataType::Binary => Expression::call("hex", vec![stored]),
            _ => cast(stored, &DataType::String),
        };
        let shown = self.evaluate(shown)?;
        Ok(Some(if to.is_nested() { text } else { literal(&shown, to) }))
    }
}

/// The literal of the value that is `shown` when it is cast to a string.
fn literal(shown: &Value, data_type: &DataType) -> String {
    let Some(shown) = shown.as_str() else { return "NULL".into() };
    let quoted = format!("'{}'", shown.replace('\\', "\\\\").replace('\'', "\\'"));
    match data_type {
        DataType::Boolean | DataType::Integer => shown.into(),
        DataType::Long => format!("{shown}L"),
        DataType::Decimal(_) => format!("{shown}BD"),
        DataType::String => quoted,
        DataType::Binary => format!("X{quoted}"),
        DataType::Date | DataType::Timestamp | DataType::TimestampNtz => {
            format!("{} {quoted}", data_type.sql())
        }
        _ => format!("CAST({quoted} AS {})", data_type.sql()),
    }
}
