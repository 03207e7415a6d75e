//! Resolves calls of scalar and aggregate functions.

use firesteel_functions::conditions::WRONG_NUM_ARGS;
use firesteel_functions::{Body, Function, lookup, new_seed};
use firesteel_plan::unresolved::{Expression, Name, ROW_VALUE, SPELLED_AS, Syntax};
use firesteel_plan::{Attribute, Expr, ExprKind};
use firesteel_types::{Condition, DataType, Error, Field, Result, Value};

use super::conditions::{
    AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES,
    AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION, CONTAINS_AGGREGATE, CORRELATED_REFERENCE,
    FUNCTION_WITH_UNSUPPORTED_SYNTAX, INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT,
    LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC, NESTED_AGGREGATE_FUNCTION, NON_DETERMINISTIC,
    NOT_A_SCALAR_FUNCTION, NOT_BOOLEAN, SEARCH_PATH, UNRESOLVED_ROUTINE, did_you_mean, quote,
};
use super::grouping_sets::is_grouping_function;
use super::named_arguments::{has_names, positional};
use super::scope::{Clause, Scope};
use super::star::is_star;
use super::windows::without_over;
use crate::build;

/// The names of Spark's built-in functions, which tell a gap of ours from a mistake of the user's.
const SPARK_FUNCTIONS: &str = include_str!("spark_functions.txt");

pub fn spark_functions() -> impl Iterator<Item = &'static str> {
    SPARK_FUNCTIONS.split_whitespace()
}

pub fn is_spark_function(name: &str) -> bool {
    spark_functions().any(|known| known == name)
}

pub fn is_aggregate(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Aggregate { .. })
}

pub fn has_aggregate(expr: &Expr) -> bool {
    expr.any(&mut is_aggregate)
}

/// Whether this is `count(*)`, which counts rows and reads no column.
pub fn counts_rows(name: &str, arguments: &[Expression], distinct: bool) -> bool {
    let is_plain_star = |star: &Expression| match &*star.syntax {
        Syntax::Star { qualifier, except } => qualifier.is_empty() && except.is_empty(),
        syntax => matches!(syntax, Syntax::FrameStar(_)),
    };
    name == "count" && !distinct && matches!(arguments, [star] if is_plain_star(star))
}

impl Scope<'_> {
    pub fn call(
        &self,
        call: &Expression,
        name: &Name,
        arguments: &[Expression],
        distinct: bool,
        filter: Option<&Expression>,
    ) -> Result<Expr> {
        match (&**name, arguments) {
            (ROW_VALUE, _) => return self.make_struct(arguments),
            (SPELLED_AS, [value, _]) => return self.resolve(value),
            _ => {}
        }
        let udf = self.context.analyzer.catalog.udf(name);
        if udf.is_none()
            && let Some(window) = self.time_window(call)?
        {
            return Ok(window);
        }
        if udf.is_none() && has_names(arguments) && is_spark_function(name) {
            return self.call(call, name, &positional(name, arguments)?, distinct, filter);
        }
        if udf.is_none() && !distinct && filter.is_none() {
            if let Some(resolved) = self.higher_order(name, arguments)? {
                return Ok(resolved);
            }
            if let Some(resolved) = self.reshaping(name, arguments)? {
                return Ok(resolved);
            }
        }
        let function = lookup(name).filter(|_| udf.is_none());
        if function.is_some_and(|function| matches!(function.body, Body::Aggregate(_))) {
            let outside = self.in_aggregate.replace(true);
            let aggregate = self.aggregate_call(call, name, arguments, distinct, filter);
            self.in_aggregate.set(outside);
            return aggregate;
        }
        if function.is_some_and(|function| matches!(function.body, Body::Generator(_))) {
            return Err(self.misplaced_generator(call));
        }
        if udf.is_none() && is_grouping_function(name) && !distinct && filter.is_none() {
            return self.grouping_call(call, name, arguments);
        }
        let is_known = function.is_some() || udf.is_some();
        let routine = if is_known { None } else { self.context.routine(name)? };
        if !is_known && routine.is_none() {
            self.context.refuse_table_function(name)?;
            return Err(without_over(name).unwrap_or_else(|| unknown_function(name)));
        }
        if distinct || filter.is_some() {
            let syntax = if distinct { "DISTINCT" } else { "FILTER CLAUSE" };
            return Err(FUNCTION_WITH_UNSUPPORTED_SYNTAX
                .error(format!("The function `{name}` does not support {syntax}."))
                .with("prettyName", quote([name]))
                .with("syntax", syntax));
        }
        if let Some(routine) = routine {
            return self.sql_function(&routine, arguments);
        }
        if let Some(udf) = udf {
            return self.udf_call(call, &udf, arguments);
        }
        if arguments.is_empty()
            && let Some(fact) = self.input_file(name)?
        {
            return Ok(fact);
        }
        if &**name == "struct" {
            return self.make_struct(arguments);
        }
        let mut arguments = match self.self_join_operands(name, arguments) {
            Some(operands) => operands,
            None => self.arguments(arguments)?,
        };
        if arguments.is_empty() && function.is_some_and(Function::takes_seed) {
            arguments.push(Expr::literal(Value::Integer(new_seed()), DataType::Long));
        }
        if &**name == "shuffle" && arguments.len() == 1 {
            arguments.push(Expr::literal(Value::Integer(new_seed()), DataType::Long));
        }
        if arguments.is_empty()
            && matches!(&**name, "current_database" | "current_schema" | "current_path")
        {
            let database = self.context.analyzer.catalog.current_database();
            let path = if &**name == "current_path" {
                "system.builtin,system.session,spark_catalog."
            } else {
                ""
            };
            return Ok(Expr::literal(
                Value::string(&format!("{path}{database}")),
                DataType::String,
            ));
        }
        self.pad_comparands(name, &mut arguments)?;
        super::schemas::parse_schema_argument(name, &mut arguments)?;
        self.context.analyzer.catalog.check_call(name, &arguments)?;
        build::call(name, arguments, self.context.semantics())
    }

    pub fn arguments(&self, arguments: &[Expression]) -> Result<Vec<Expr>> {
        let mut resolved = Vec::with_capacity(arguments.len());
        for argument in arguments {
            if is_star(argument) {
                resolved.extend(self.expand_star(argument)?.into_iter().map(|item| item.expr));
            } else {
                resolved.push(self.resolve(argument)?);
            }
        }
        Ok(resolved)
    }

    fn aggregate_call(
        &self,
        call: &Expression,
        name: &Name,
        arguments: &[Expression],
        distinct: bool,
        filter: Option<&Expression>,
    ) -> Result<Expr> {
        let uses = || {
            let notes = self.notes.borrow();
            (notes.local_uses, notes.outer_uses, notes.used_aliases.len())
        };
        let (local_before, outer_before, aliases_before) = uses();
        let arguments = self.aggregated_arguments(name, arguments, distinct)?;
        if distinct && &**name == "listagg ordered" {
            check_distinct_order(&arguments)?;
        }
        if arguments.iter().any(build::is_random) {
            let spelled = self.quoted(call);
            return Err(AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION
                .error(format!("{spelled} aggregates a random value. Select that first."))
                .with("sqlExpr", spelled));
        }
        let bound = build::call(name, arguments, self.context.semantics())?;
        let (mut kind, mut arguments) = (bound.kind.clone(), bound.arguments.clone());
        if let ExprKind::Aggregate { distinct: is_distinct, filtered, .. } = &mut kind {
            (*is_distinct, *filtered) = (distinct, filter.is_some());
        }
        arguments.extend(filter.map(|filter| self.aggregate_filter(filter)).transpose()?);
        let aggregate = Expr::new(kind, arguments, bound.data_type.clone(), bound.nullable);

        let (local, outer, _) = uses();
        let alias = self.notes.borrow().used_aliases.get(aliases_before).cloned();
        if let Some(alias) = alias {
            let (alias, spelled) = (quote([alias.name()]), self.quoted(call));
            return Err(LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC
                .error(format!("The aggregate {spelled} cannot use the lateral alias {alias}."))
                .with("lca", alias)
                .with("aggFunc", spelled));
        }
        if outer > outer_before {
            return self.outer_aggregate(call, aggregate, local > local_before);
        }
        self.notes.borrow_mut().aggregate.get_or_insert_with(|| call.clone());
        Ok(aggregate)
    }

    fn aggregated_arguments(
        &self,
        name: &str,
        arguments: &[Expression],
        distinct: bool,
    ) -> Result<Vec<Expr>> {
        if counts_rows(name, arguments, distinct) {
            return Ok(Vec::new());
        }
        if name == "count" && arguments.is_empty() {
            return Err(count_of_nothing());
        }
        if let ("count", [star]) = (name, arguments)
            && let Syntax::Star { qualifier, .. } = &*star.syntax
            && self.names_table(qualifier)
        {
            let table = quote(qualifier);
            return Err(INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT
                .error(format!("count({table}.*) is not allowed. Write count(*) or name columns."))
                .with("tableName", table));
        }
        let resolved = self.arguments(arguments)?;
        if resolved.iter().any(has_aggregate) {
            return Err(NESTED_AGGREGATE_FUNCTION.error(
                "An aggregate function cannot be an argument of another. \
                 Compute the inner one in a subquery.",
            ));
        }
        Ok(resolved)
    }

    fn aggregate_filter(&self, filter: &Expression) -> Result<Expr> {
        let condition = self.resolve(filter)?;
        let (problem, advice) = if condition.data_type != DataType::Boolean {
            (NOT_BOOLEAN, "must be a boolean")
        } else if build::is_random(&condition) {
            (NON_DETERMINISTIC, "cannot be random")
        } else if has_aggregate(&condition) {
            (CONTAINS_AGGREGATE, "cannot hold an aggregate function")
        } else {
            return Ok(condition);
        };
        let spelled = self.quoted(filter);
        let error = problem.error(format!("The FILTER expression {spelled} {advice}."));
        Err(error.with("filterExpr", spelled))
    }

    /// An aggregate of the enclosing query's columns belongs to that query, as in
    /// `HAVING EXISTS (SELECT 1 FROM u WHERE u.x = max(t.x))`. Here it is one more outer column.
    fn outer_aggregate(&self, call: &Expression, aggregate: Expr, mixed: bool) -> Result<Expr> {
        let spelled = self.quoted(call);
        if mixed {
            return Err(AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES
                .error(format!("{spelled} aggregates columns of both a subquery and its query."))
                .with("function", spelled));
        }
        let Some(outer) = self.context.outer.filter(|_| self.clause != Clause::Select) else {
            return Err(CORRELATED_REFERENCE
                .error(format!("{spelled} aggregates the outer query outside WHERE and HAVING."))
                .with("sqlExprs", spelled));
        };
        outer.notes.borrow_mut().aggregate.get_or_insert_with(|| call.clone());
        let field = Field::new(self.spell(call), aggregate.data_type.clone(), aggregate.nullable);
        let column = Attribute::fresh(field);
        let read = Expr::column(&column);
        self.context.progress.outer_aggregates.borrow_mut().push((column, aggregate));
        Ok(read)
    }
}

pub fn count_of_nothing() -> Error {
    Condition { name: "WRONG_NUM_ARGS.WITH_SUGGESTION", ..WRONG_NUM_ARGS }
        .error("`count` requires an argument. To count rows, write count(*).")
        .with("functionName", "`count`")
        .with("expectedNum", " >= 1")
        .with("actualNum", 0)
}

/// Different values have one order only if they are their own sort keys.
fn check_distinct_order(arguments: &[Expr]) -> Result<()> {
    if arguments.iter().step_by(2).all(|key| *key == arguments[0]) {
        return Ok(());
    }
    Err(super::conditions::MISMATCH_WITH_DISTINCT_INPUT
        .error("With DISTINCT, `listagg` can be ordered only by its argument.")
        .with("funcName", "`listagg`"))
}

fn unknown_function(name: &str) -> Error {
    if matches!(name, "range" | "sql_keywords" | "collations") {
        let message = format!("`{name}` is a table function. Call it in the FROM clause.");
        return NOT_A_SCALAR_FUNCTION.error(message).with("functionName", quote([name]));
    }
    if is_spark_function(name) {
        return Error::not_implemented(format!("The function `{name}`"));
    }
    let suggestion = did_you_mean(name, SPARK_FUNCTIONS.split_whitespace());
    let name = quote(name.split('.'));
    UNRESOLVED_ROUTINE
        .error(format!("Cannot resolve routine {name}.{suggestion}"))
        .with("routineName", name)
        .with("searchPath", SEARCH_PATH)
}
