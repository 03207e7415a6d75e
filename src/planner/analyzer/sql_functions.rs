//! Inlines functions that are written in SQL.
//!
//! The body is analyzed at each call, against one row whose columns are the parameters. The
//! arguments then take those columns' places, so the optimizer sees through the call.

use std::sync::Arc;

use firesteel_functions::conditions::WRONG_NUM_ARGS;
use firesteel_plan::logical::{JoinKind, LogicalPlan, Operator, PlanRef};
use firesteel_plan::routines::{FunctionBody, Parameter, SqlFunction};
use firesteel_plan::unresolved::{Analyzed, Expression, Name, Relation, Syntax};
use firesteel_plan::{Attribute, ColumnId, Expr, ExprKind, Subquery};
use firesteel_types::{Condition, DataType, Error, ErrorClass, Field, Result, Settings, recurse};

use super::calls::is_aggregate;
use super::columns::qualified;
use super::conditions::{NOT_A_SCALAR_FUNCTION, NOT_A_TABLE_FUNCTION, quote};
use super::named_arguments::{arranged, has_names};
use super::scope::{Clause, Scope};
use super::subquery::outer_columns;
use super::tables::one_row;
use super::{Analyzer, Context, Progress};
use crate::build;
use crate::build::sharing::bind;
use crate::optimizer::expressions::{attribute_for, has_subquery};
use crate::optimizer::operators::{extend, map_expressions, project};

const fn condition(name: &'static str, state: &'static str) -> Condition {
    Condition::new(ErrorClass::Analysis, name, state)
}

const COLUMN_COUNT: Condition =
    condition("USER_DEFINED_FUNCTIONS.RETURN_COLUMN_COUNT_MISMATCH", "42601");
const COMPLEX_FUNCTIONS: Condition =
    condition("USER_DEFINED_FUNCTIONS.CANNOT_CONTAIN_COMPLEX_FUNCTIONS", "42601");
const CYCLE: Condition = condition("CYCLIC_FUNCTION_REFERENCE", "42887");
const DATA_ACCESS: Condition = condition("INVALID_SQL_FUNCTION_DATA_ACCESS", "42K0E");
const DEFAULT_EXPRESSION: Condition =
    condition("USER_DEFINED_FUNCTIONS.NOT_A_VALID_DEFAULT_EXPRESSION", "42601");
const DEFAULT_POSITION: Condition =
    condition("USER_DEFINED_FUNCTIONS.NOT_A_VALID_DEFAULT_PARAMETER_POSITION", "42601");
const IN_LAMBDA: Condition = condition("UNSUPPORTED_FEATURE.LAMBDA_FUNCTION_WITH_SQL_UDF", "0A000");
const MISPLACED: Condition = condition("UNSUPPORTED_SQL_UDF_USAGE", "0A000");
const REPEATED_COLUMN: Condition = condition("DUPLICATE_ROUTINE_RETURNS_COLUMNS", "42711");
const REPEATED_PARAMETER: Condition = condition("DUPLICATE_ROUTINE_PARAMETER_NAMES", "42734");
const UNNAMED_COLUMNS: Condition =
    condition("USER_DEFINED_FUNCTIONS.SQL_TABLE_UDF_MISSING_COLUMN_NAMES", "42601");

/// A function under its full name, with the settings that it was created under.
pub struct Routine {
    pub definition: SqlFunction,
    /// The database that was current then. A temporary function follows the session's.
    pub database: Option<Name>,
    pub settings: Arc<Settings>,
}

impl Routine {
    pub fn name(&self) -> String {
        self.definition.name.join(".")
    }

    fn error(&self, condition: Condition, problem: &str) -> Error {
        let name = quote(&self.definition.name);
        condition.error(format!("The function {name} {problem}.")).with("functionName", name)
    }

    /// An argument for each parameter.
    pub fn arguments(&self, given: &[Expression]) -> Result<Vec<Expression>> {
        let parameters = &self.definition.parameters;
        let required = parameters.iter().filter(|own| own.default.is_none()).count();
        if given.len() > parameters.len() || given.len() < required && !has_names(given) {
            let (expected, actual) = (parameters.len(), given.len());
            let error =
                self.error(WRONG_NUM_ARGS, &format!("takes {expected} arguments, not {actual}"));
            return Err(error.with("expectedNum", expected).with("actualNum", actual));
        }
        let parameters = parameters.iter().map(|own| (&*own.name, own.default.clone()));
        arranged(&self.name(), &Vec::from_iter(parameters), given)
    }
}

/// A function's body, over the columns that stand for its parameters.
enum Body {
    Scalar(Expr),
    Table(PlanRef),
}

impl Analyzer<'_> {
    /// Checks a new function, and writes into it the types that it returns.
    pub fn check_function(&self, mut function: Routine) -> Result<Routine> {
        let progress = Progress::default();
        let context = self.context(&progress);
        // A default must not call the function either.
        progress.calling.borrow_mut().push((function.name(), function.database.clone()));
        context.check_signature(&function)?;
        progress.calling.borrow_mut().clear();
        let (_, body) = context.body(&function)?;
        match (body, &mut function.definition.body) {
            (Body::Scalar(value), FunctionBody::Scalar { returns, .. }) => {
                *returns = Some(value.data_type.clone());
            }
            (Body::Table(plan), FunctionBody::Table { returns, .. }) => {
                *returns = Some(plan.schema().to_vec());
            }
            _ => return Err(Error::internal("a body keeps its kind")),
        }
        if progress.reads_table.get() && !function.definition.may_read_tables {
            return Err(function.error(DATA_ACCESS, "reads a table, so it needs READS SQL DATA"));
        }
        Ok(function)
    }
}

impl Context<'_> {
    fn check_signature(self, function: &Routine) -> Result<()> {
        let SqlFunction { parameters, body, .. } = &function.definition;
        if self.check_unique(parameters.iter().map(|own| &own.name)).is_err() {
            return Err(function.error(REPEATED_PARAMETER, "has two parameters of one name"));
        }
        if parameters.windows(2).any(|pair| pair[0].default.is_some() && pair[1].default.is_none())
        {
            let problem = "has a parameter without a DEFAULT after one that has one";
            return Err(function.error(DEFAULT_POSITION, problem));
        }
        for parameter in parameters {
            let Some(default) = &parameter.default else { continue };
            let value = self.standalone(default)?;
            if has_subquery(&value) || value.any(&mut is_aggregate) {
                let problem = "has a subquery or an aggregate as a DEFAULT";
                return Err(function.error(DEFAULT_EXPRESSION, problem));
            }
            build::cast(value, &parameter.data_type, self.semantics())?;
        }
        match body {
            FunctionBody::Table { returns: Some(columns), .. }
                if self.check_unique(columns.iter().map(|own| &own.name)).is_err() =>
            {
                Err(function.error(REPEATED_COLUMN, "returns two columns of one name"))
            }
            FunctionBody::Table { query: Relation::Project { items, .. }, returns: None }
                if !items.iter().all(is_named) =>
            {
                Err(function.error(UNNAMED_COLUMNS, "must name the columns that it returns"))
            }
            _ => Ok(()),
        }
    }

    /// The columns that stand for the parameters, and the body. It sees nothing of its caller.
    fn body(self, function: &Routine) -> Result<(Vec<Attribute>, Body)> {
        let (name, definition) = (function.name(), &function.definition);
        let callers =
            Vec::from_iter(self.progress.calling.borrow().iter().map(|own| own.0.clone()));
        if callers.iter().any(|own| own.eq_ignore_ascii_case(&name)) {
            let path = format!("{} -> {name}", callers.join(" -> "));
            return Err(CYCLE
                .error(format!("A function calls itself: {path}."))
                .with("path", path));
        }
        let column = |own: &Parameter| {
            Attribute::fresh(Field::new(own.name.clone(), own.data_type.clone(), true))
        };
        let columns = Vec::from_iter(definition.parameters.iter().map(column));
        let row = LogicalPlan::new(Operator::Values(Vec::new()), Vec::new(), columns.clone());
        let row = qualified(Analyzed::new(row).into(), definition.name.last());
        let analyzer = Analyzer { settings: &function.settings, parameters: &[], ..*self.analyzer };
        // The caller may read the same views, and its arguments must not mean this body's columns.
        self.progress.ids_taken.set(true);
        let scope = Scope::new(analyzer.context(self.progress), &row, Clause::Select);
        self.progress.calling.borrow_mut().push((name, function.database.clone()));
        let body = recurse(|| scope.function_body(function));
        self.progress.calling.borrow_mut().pop();
        Ok((columns, body?))
    }

    /// `FROM function(arguments)`
    pub(super) fn sql_table_function(
        self,
        function: &Routine,
        arguments: &[Expression],
    ) -> Result<Analyzed> {
        let (columns, Body::Table(plan)) = self.body(function)? else {
            return Err(function.error(NOT_A_TABLE_FUNCTION, "returns a value, not a table"));
        };
        let nothing = one_row();
        let scope = Scope::new(self, &nothing, Clause::Filter);
        let values = scope.parameter_values(function, &columns, arguments)?;
        scope.forbid_aggregates("Project")?;
        let plan = if values.iter().all(|(_, own)| !build::is_random(own) && !has_subquery(own)) {
            bind_plan(&plan, &values)?
        } else {
            let computed = values.into_iter().map(|(_, value)| value).zip(columns);
            let row = extend(nothing.plan.clone(), computed);
            let kind = JoinKind::Inner;
            let (columns, output) = (plan.output.clone(), [&*row.output, &plan.output].concat());
            let join = Operator::LateralJoin { kind, condition: None };
            let joined = LogicalPlan::new(join, vec![row, plan], output);
            project(joined, columns.iter().map(Expr::column).collect(), columns)
        };
        Ok(qualified(Analyzed::new(plan).into(), function.definition.name.last()))
    }
}

impl Scope<'_> {
    pub fn sql_function(&self, function: &Routine, arguments: &[Expression]) -> Result<Expr> {
        if self.is_in_lambda() {
            return Err(function.error(IN_LAMBDA, "cannot be called in a lambda"));
        }
        let (columns, Body::Scalar(body)) = self.context.body(function)? else {
            return Err(
                function.error(NOT_A_SCALAR_FUNCTION, "returns a table, so it belongs in FROM")
            );
        };
        if self.clause == Clause::Sort && self.ungrouped().is_none() {
            return Err(function.error(MISPLACED, "cannot be in ORDER BY. Select it first"));
        }
        let values = self.parameter_values(function, &columns, arguments)?;
        let body = body.transform(&mut |node| {
            let ExprKind::Subquery(Subquery { kind, plan }) = &node.kind else { return Ok(node) };
            let read = outer_columns(plan);
            let outer = values.iter().filter(|(id, _)| read.contains(id));
            let outer = outer.map(|(id, value)| Ok((*id, self.as_outer_value(value)?)));
            let plan = bind_plan(plan, &outer.collect::<Result<Vec<_>>>()?)?;
            Ok(with_subquery(&node, Subquery { kind: *kind, plan }))
        })?;
        let value = bind(body, &values, self.context.semantics())?;
        Ok(Expr::new(value.kind.clone(), value.arguments.clone(), value.data_type.clone(), true))
    }

    /// `value` as a subquery can read it: an aggregate stays with the query that it is written in.
    fn as_outer_value(&self, value: &Expr) -> Result<Expr> {
        if build::is_random(value) {
            return Err(Error::not_implemented("A random argument that a function's query reads"));
        }
        value.transform(&mut |node| {
            if !is_aggregate(&node) {
                return Ok(node);
            }
            let column = attribute_for("argument", &node);
            let read = Expr::column(&column);
            self.context.progress.outer_aggregates.borrow_mut().push((column, node));
            Ok(read)
        })
    }

    fn parameter_values(
        &self,
        function: &Routine,
        columns: &[Attribute],
        arguments: &[Expression],
    ) -> Result<Vec<(ColumnId, Expr)>> {
        let value = |(argument, column): (&Expression, &Attribute)| {
            let mut defaults = function.definition.parameters.iter().flat_map(|own| &own.default);
            let value = match defaults.any(|own| Arc::ptr_eq(&own.syntax, &argument.syntax)) {
                true => {
                    self.context.analyzer.context(self.context.progress).standalone(argument)?
                }
                false => self.resolve(argument)?,
            };
            let value = build::cast(value, column.data_type(), self.context.semantics());
            Ok((column.id, value.map_err(|error| self.locate(error, argument))?))
        };
        function.arguments(arguments)?.iter().zip(columns).map(value).collect()
    }

    /// The body, where this scope's input holds the parameters.
    fn function_body(&self, function: &Routine) -> Result<Body> {
        let cast = |value, to: &DataType| build::cast(value, to, self.context.semantics());
        let (query, returns) = match &function.definition.body {
            FunctionBody::Table { query, returns } => (query, returns),
            FunctionBody::Scalar { value: written, returns } => {
                let mut scope = Scope::new(self.context, self.input, Clause::Select);
                let mut items = scope.items(std::slice::from_ref(written))?;
                let notes = scope.notes.borrow();
                let is_plain = notes.aggregate.is_none()
                    && notes.windows.is_empty()
                    && notes.generators.is_empty();
                let Some(item) = items.pop().filter(|_| is_plain && items.is_empty()) else {
                    let problem = "can hold an aggregate, a window or a generator only in a query";
                    return Err(function.error(COMPLEX_FUNCTIONS, problem));
                };
                let returns = returns.as_ref().unwrap_or(&item.expr.data_type);
                let value = cast(item.expr.clone(), returns);
                return value.map(Body::Scalar).map_err(|error| self.locate(error, written));
            }
        };
        let rows = Context { outer: Some(self), ..self.context }.relation(query)?;
        let (plan, own) = (rows.plan.clone(), rows.plan.schema());
        let fields = returns.as_deref().unwrap_or(&own);
        if fields.len() != own.len() {
            let problem =
                format!("returns {} columns, but its query has {}", fields.len(), own.len());
            return Err(function.error(COLUMN_COUNT, &problem));
        }
        let column = |(column, field): (&Attribute, &Field)| {
            let value = cast(Expr::column(column), &field.data_type)?;
            let column = attribute_for(&field.name, &value);
            Ok((value, column))
        };
        let columns = plan.output.iter().zip(fields).map(column);
        let (values, output): (Vec<_>, Vec<_>) = columns.collect::<Result<_>>()?;
        Ok(Body::Table(project(plan, values, output)))
    }
}

fn is_named(item: &Expression) -> bool {
    matches!(
        *item.syntax,
        Syntax::Name(_) | Syntax::Star { .. } | Syntax::Alias { .. } | Syntax::Aliases { .. }
    )
}

fn with_subquery(expr: &Expr, subquery: Subquery) -> Expr {
    let (arguments, data_type) = (expr.arguments.clone(), expr.data_type.clone());
    Expr::new(ExprKind::Subquery(subquery), arguments, data_type, expr.nullable)
}

/// `plan` with `values` for these outer columns, in its subqueries too.
fn bind_plan(plan: &PlanRef, values: &[(ColumnId, Expr)]) -> Result<PlanRef> {
    if values.is_empty() || matches!(plan.operator, Operator::Shared { .. }) {
        return Ok(plan.clone());
    }
    let plan = recurse(|| plan.map_inputs(|input| bind_plan(input, values)))?;
    map_expressions(&plan, |expr| {
        expr.transform(&mut |node| match &node.kind {
            ExprKind::Column(id) => {
                Ok(values.iter().find(|own| own.0 == *id).map_or(node, |own| own.1.clone()))
            }
            ExprKind::Subquery(Subquery { kind, plan }) => {
                Ok(with_subquery(&node, Subquery { kind: *kind, plan: bind_plan(plan, values)? }))
            }
            _ => Ok(node),
        })
    })
}
