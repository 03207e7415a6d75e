//! Resolves a call of a Python table function, which maps rows of its arguments.
//!
//! There is one such row, or one for each row of a table argument, which is passed as a struct:
//!
//! ```text
//!                                             MapCallsInPython f [row, k]
//! f(TABLE (t) PARTITION BY k ORDER BY n)  =>  └ Sort [k, n] within partitions
//!                                               └ Repartition by [k]
//!                                                 └ t
//! ```

use std::sync::Arc;

use firesteel_functions::Argument;
use firesteel_plan::python::PythonFunction;
use firesteel_plan::python_tables::{Arrangement, TableArgument, python_planner};
use firesteel_plan::unresolved::{Analyzed, Expression, SortItem, Syntax};
use firesteel_plan::{Expr, SortOrder};
use firesteel_types::{Condition, Error, ErrorClass, Result, recurse};

use super::Context;
use super::conditions::quote;
use super::rows::coalesce;
use super::scope::{Clause, Scope};
use super::subquery::outer_columns;
use super::tables::one_row;
use super::udf_calls::split_keywords;
use crate::build::python::map_calls;
use crate::build::{evaluate, is_constant};

const INCOMPATIBLE_WITH_CALL: Condition = Condition::new(
    ErrorClass::Analysis,
    "TABLE_VALUED_FUNCTION_REQUIRED_METADATA_INCOMPATIBLE_WITH_CALL",
    "22023",
);
const TOO_MANY_TABLE_ARGUMENTS: Condition =
    Condition::new(ErrorClass::Analysis, "TABLE_VALUED_FUNCTION_TOO_MANY_TABLE_ARGUMENTS", "54023");

impl Context<'_> {
    pub(super) fn python_table_function(
        self,
        function: &PythonFunction,
        arguments: &[Expression],
    ) -> Result<Analyzed> {
        let (written, keywords) = split_keywords(&function.name, arguments)?;
        let table = table_among(&written)?;
        let nothing = Arc::new(one_row());
        let rows = table.map(|(_, table)| recurse(|| self.relation(&table.rows))).transpose()?;
        let mut rows = rows.unwrap_or_else(|| nothing.clone());
        let (scope, position) =
            (Scope::new(self, &nothing, Clause::Filter), table.map(|own| own.0));
        let star = Expression::from(Syntax::Star { qualifier: Vec::new(), except: Vec::new() });
        let value = |(at, argument)| match Some(at) == position {
            true => {
                Scope::new(self, &rows, Clause::Select).make_struct(std::slice::from_ref(&star))
            }
            false => scope.resolve(argument),
        };
        let mut values = written.iter().enumerate().map(value).collect::<Result<Vec<_>>>()?;
        scope.forbid_aggregates("Generate")?;
        let described = values.iter().map(with_constant).collect::<Result<Vec<_>>>()?;
        let keys = table.map_or(0, |(_, table)| table.arrangement.keys.len());
        let bound = python_planner()?.bind(function, &described, &keywords, position, keys)?;
        if let Some((position, table)) = table {
            let arrangement = agreed(&function.name, &table.arrangement, &bound.arrangement)?;
            rows = self.arranged(rows, arrangement)?;
            if scope.notes.borrow().outer_uses > 0 || !outer_columns(&rows.plan).is_empty() {
                return Err(Error::not_implemented("An outer column beside a TABLE argument"));
            }
            let scope = Scope::new(self, &rows, Clause::Select);
            if !bound.selected.is_empty() {
                values[position] = scope.make_struct(&bound.selected)?;
            }
            values.extend(scope.resolve_all(&arrangement.keys)?);
            scope.forbid_aggregates("Generate")?;
        }
        let input = self.with_hidden_columns(&rows.plan, &rows)?;
        Ok(Analyzed::new(map_calls(input, values, bound.function, &bound.output)))
    }

    /// `rows` with those of equal keys next to each other, and in order.
    fn arranged(self, rows: Arc<Analyzed>, arrangement: &Arrangement) -> Result<Arc<Analyzed>> {
        let Arrangement { single, keys, order } = arrangement;
        let rows = match single {
            true => coalesce(&rows, 1).into(),
            false if keys.is_empty() => return Ok(rows),
            false => self.cluster(&rows, keys)?.into(),
        };
        let ascending =
            |key: &Expression| SortItem { expression: key.clone(), order: SortOrder::ASCENDING };
        let items = Vec::from_iter(keys.iter().map(ascending).chain(order.iter().cloned()));
        if items.is_empty() { Ok(rows) } else { self.sort(&rows, &items, false).map(Arc::new) }
    }
}

/// The table argument, with its position.
fn table_among(arguments: &[Expression]) -> Result<Option<(usize, &TableArgument)>> {
    let mut tables = arguments.iter().enumerate().filter_map(|(at, own)| match &*own.syntax {
        Syntax::Table(table) => Some((at, &**table)),
        _ => None,
    });
    match (tables.next(), tables.count() + 1) {
        (first, 1) => Ok(first),
        (_, count) => Err(TOO_MANY_TABLE_ARGUMENTS
            .error(format!("A table function can take one table argument, not {count}."))
            .with("num", count)),
    }
}

/// Either the call or the function's `analyze` may say how the table is partitioned.
fn agreed<'a>(
    name: &str,
    call: &'a Arrangement,
    asked: &'a Arrangement,
) -> Result<&'a Arrangement> {
    if !asked.is_partitioned() {
        return Ok(call);
    }
    if !call.is_partitioned() {
        return Ok(asked);
    }
    Err(INCOMPATIBLE_WITH_CALL
        .error(format!("{} partitions its table itself, so its call must not.", quote([name])))
        .with("functionName", name)
        .with("requestedMetadata", "specified its own required partitioning of the input table")
        .with("invalidFunctionCallProperty", "specified a partitioning too"))
}

fn with_constant(value: &Expr) -> Result<Argument> {
    let constant = is_constant(value).then(|| evaluate(value)).transpose()?;
    Ok(Argument { constant, ..value.as_argument() })
}
