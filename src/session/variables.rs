//! Session variables, and EXECUTE IMMEDIATE.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator};
use firesteel_plan::routines::VariableStatement;
use firesteel_plan::unresolved::{Expression, Name, Relation, Statement, Syntax};
use firesteel_plan::{Attribute, CastMode, Expr};
use firesteel_planner::analyzer::{ASSIGNMENT_ARITY_MISMATCH, session_object};
use firesteel_planner::build;
use firesteel_types::ErrorClass::{Analysis, Spark};
use firesteel_types::{Condition, DataType, Error, Field, Result, Value, recurse};
use parking_lot::RwLock;

use crate::catalog::{Bindings, Lookup, quoted};
use crate::{Frame, Session};

const ALL_MUST_BE_NAMED: Condition =
    Condition::new(Analysis, "ALL_PARAMETERS_MUST_BE_NAMED", "07001");
const ALREADY_EXISTS: Condition = Condition::new(Analysis, "VARIABLE_ALREADY_EXISTS", "42723");
const ASSIGNED_TWICE: Condition = Condition::new(Analysis, "DUPLICATE_ASSIGNMENTS", "42701");
const DECLARED_TWICE: Condition =
    Condition::new(Analysis, "DUPLICATE_VARIABLE_NAME_INSIDE_DECLARE", "42734");
const INTO_NEEDS_QUERY: Condition =
    Condition::new(Analysis, "INVALID_STATEMENT_FOR_EXECUTE_INTO", "07501");
const NOT_A_VALUE: Condition = Condition::new(Analysis, "UNSUPPORTED_EXPR_FOR_PARAMETER", "42K0E");
const NOT_FOUND: Condition = Condition::new(Analysis, "VARIABLE_NOT_FOUND", "42883");
const NOT_TEXT: Condition =
    Condition::new(Analysis, "INVALID_EXPR_TYPE_FOR_QUERY_EXECUTE_IMMEDIATE", "42K09");
const NULL_TEXT: Condition =
    Condition::new(Analysis, "NULL_QUERY_STRING_EXECUTE_IMMEDIATE", "22004");
const REPEATED_ALIAS: Condition =
    Condition::new(Analysis, "EXEC_IMMEDIATE_DUPLICATE_ARGUMENT_ALIASES", "42701");
const SET_WITHOUT_VAR: Condition =
    Condition::new(Analysis, "UNSUPPORTED_FEATURE.SET_VARIABLE_USING_SET", "0A000");
const SUBQUERY_AS_DEFAULT: Condition =
    Condition::new(Analysis, "INVALID_DEFAULT_VALUE.SUBQUERY_EXPRESSION", "42623");
const TOO_DEEP: Condition = Condition::new(Analysis, "RECURSION_LEVEL_LIMIT_EXCEEDED", "42836");
const TOO_MANY_ROWS: Condition = Condition::new(Spark, "ROW_SUBQUERY_TOO_MANY_ROWS", "21000");
const UNRESOLVED: Condition = Condition::new(Analysis, "UNRESOLVED_VARIABLE", "42883");

/// How deep EXECUTE IMMEDIATE may nest, since a variable can hold a statement that runs itself.
const MAX_EXECUTIONS: usize = 100;

#[derive(Clone)]
pub struct Variable {
    value: Value,
    data_type: DataType,
    default: Expression,
}

/// By the keys of their names.
pub type Variables = RwLock<BTreeMap<String, Variable>>;

fn about(condition: Condition, key: &str, problem: &str) -> Error {
    let name = quoted(&["system", "session", key].map(Name::from));
    condition.error(format!("The variable {name} {problem}.")).with("variableName", name)
}

fn unresolved(name: &[Name]) -> Error {
    let name = quoted(name);
    UNRESOLVED
        .error(format!("Cannot resolve the variable {name}."))
        .with("variableName", name)
        .with("searchPath", "[`system`.`session`]")
}

fn one_row_of(items: Vec<Expression>) -> Relation {
    Relation::Project { input: Relation::OneRow.into(), items }
}

fn repeated(keys: &[String]) -> Option<&String> {
    let mut seen = std::collections::HashSet::new();
    keys.iter().find(|key| !seen.insert(*key))
}

impl Session {
    pub(crate) fn variable(&self, name: &str) -> Option<(Value, DataType)> {
        let variable = self.variables.read().get(&self.view_key(name))?.clone();
        Some((variable.value, variable.data_type))
    }

    /// `SET v = 1` would make a setting, where the user means the variable.
    pub(crate) fn check_not_variable(&self, key: &str) -> Result<()> {
        let name = Vec::from_iter(key.split('.').map(Name::from));
        match session_object(&name).and_then(|name| self.variable(name)) {
            Some(_) => Err(SET_WITHOUT_VAR
                .error(format!("{} is a variable: change it with SET VAR.", quoted(&name)))
                .with("variableName", quoted(&name))),
            None => Ok(()),
        }
    }

    /// Runs the statement. Only EXECUTE IMMEDIATE can have a result.
    pub(crate) fn run_variable_statement(
        self: &Arc<Self>,
        statement: VariableStatement,
        bindings: &Bindings,
    ) -> Result<Option<Frame>> {
        match statement {
            VariableStatement::Declare { names, data_type, default, replace } => {
                let variable = self.new_variable(data_type, default, bindings)?;
                self.declare(&names, &variable, replace)?;
            }
            VariableStatement::Set { names, query } => self.assign(&names, query, bindings)?,
            VariableStatement::Drop { name, if_exists } => {
                let key = self.variable_key(&name)?;
                if self.variables.write().remove(&key).is_none() && !if_exists {
                    return Err(about(NOT_FOUND, &key, "cannot be found"));
                }
            }
            VariableStatement::Execute { text, into, arguments } => {
                thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
                let depth = DEPTH.get();
                if depth == MAX_EXECUTIONS {
                    let message = format!("EXECUTE IMMEDIATE nests more than {depth} levels deep.");
                    return Err(TOO_DEEP.error(message).with("levelLimit", depth));
                }
                DEPTH.set(depth + 1);
                let result =
                    recurse(|| self.execute_immediately(&text, &into, &arguments, bindings));
                DEPTH.set(depth);
                return result;
            }
        }
        Ok(None)
    }

    fn variable_key(&self, name: &[Name]) -> Result<String> {
        session_object(name).map(|own| self.view_key(own)).ok_or_else(|| unresolved(name))
    }

    fn new_variable(
        self: &Arc<Self>,
        data_type: Option<DataType>,
        default: Option<Expression>,
        bindings: &Bindings,
    ) -> Result<Variable> {
        let default = default.unwrap_or_else(|| Expression::literal(Value::Null, DataType::Null));
        let resolved = Lookup::new(self, bindings).analyzer().value(&default, "CreateVariable")?;
        if resolved.any(&mut |node| matches!(node.kind, firesteel_plan::ExprKind::Subquery(_))) {
            let error =
                SUBQUERY_AS_DEFAULT.error("The DEFAULT of a variable cannot be a subquery.");
            return Err(error.with("statement", "DECLARE VARIABLE").at(default.origin.as_ref()));
        }
        let data_type = data_type.map_or(resolved.data_type.clone(), |own| own.as_nullable());
        let query = one_row_of(vec![default.clone()]);
        let value = self.row_as(query, std::slice::from_ref(&data_type), bindings)?.pop();
        Ok(Variable {
            value: value.unwrap_or(Value::Null),
            data_type: data_type.as_nullable(),
            default,
        })
    }

    fn declare(&self, names: &[Vec<Name>], variable: &Variable, replace: bool) -> Result<()> {
        let keys = names.iter().map(|name| self.variable_key(name)).collect::<Result<Vec<_>>>()?;
        if let Some(key) = repeated(&keys) {
            return Err(about(DECLARED_TWICE, key, "is declared twice"));
        }
        let mut variables = self.variables.write();
        if let Some(key) = keys.iter().find(|key| !replace && variables.contains_key(*key)) {
            return Err(about(ALREADY_EXISTS, key, "already exists"));
        }
        variables.extend(keys.into_iter().map(|key| (key, variable.clone())));
        Ok(())
    }

    fn assign(
        self: &Arc<Self>,
        names: &[Vec<Name>],
        mut query: Relation,
        bindings: &Bindings,
    ) -> Result<()> {
        let find = |name: &Vec<Name>| {
            let key = self.variable_key(name)?;
            let variable = self.variables.read().get(&key).cloned();
            Ok((key, variable.ok_or_else(|| unresolved(name))?))
        };
        let (keys, targets): (Vec<_>, Vec<_>) = names.iter().map(find).collect::<Result<_>>()?;
        if let Some(key) = repeated(&keys) {
            return Err(about(ASSIGNED_TWICE, key, "is assigned twice").with("nameList", key));
        }
        let rows = match &mut query {
            Relation::Project { items, .. } => std::slice::from_mut(items),
            Relation::Values(rows) => rows,
            _ => &mut [],
        };
        for (item, target) in rows.iter_mut().flat_map(|row| row.iter_mut().zip(&targets)) {
            if matches!(&*item.syntax, Syntax::Name(name) if name.join(".").eq_ignore_ascii_case("default"))
            {
                *item = target.default.clone();
            }
        }
        let types = Vec::from_iter(targets.iter().map(|target| target.data_type.clone()));
        let values = self.row_as(query, &types, bindings)?;
        let changed = targets.into_iter().zip(values).map(|(old, value)| Variable { value, ..old });
        self.variables.write().extend(keys.into_iter().zip(changed));
        Ok(())
    }

    /// The one row of `query`, or nulls if it has none, cast to `types` as ANSI mode would.
    fn row_as(
        self: &Arc<Self>,
        query: Relation,
        types: &[DataType],
        bindings: &Bindings,
    ) -> Result<Vec<Value>> {
        let plan = Lookup::new(self, bindings).analyze(&query)?.plan.clone();
        let (wanted, given) = (types.len(), plan.output.len());
        if wanted != given {
            return Err(ASSIGNMENT_ARITY_MISMATCH
                .error(format!("There are {wanted} variables, but {given} values for them."))
                .with("numTarget", wanted)
                .with("numExpr", given));
        }
        let semantics = &self.settings().semantics;
        let cast = |(column, target): (&Attribute, &DataType)| {
            let target = target.as_nullable();
            let value =
                build::cast_with_mode(Expr::column(column), &target, CastMode::Ansi, semantics)?;
            Ok((value, Attribute::fresh(Field::new("value", target, true))))
        };
        let (values, output): (Vec<_>, Vec<_>) =
            plan.output.iter().zip(types).map(cast).collect::<Result<_>>()?;
        let plan = LogicalPlan::over(plan, Operator::Limit { offset: 0, count: Some(2) });
        let plan = LogicalPlan::new(Operator::Project(values), vec![plan], output);
        let batches = self.frame_of(plan).collect(&mut || false)?;
        if batches.iter().map(|batch| batch.rows).sum::<usize>() > 1 {
            return Err(TOO_MANY_ROWS.error("The query for the variables has more than one row."));
        }
        let row = batches.iter().find(|batch| batch.rows > 0);
        let value =
            |(at, own): (usize, _)| row.map_or(Value::Null, |row| row.columns[at].value(0, own));
        Ok(types.iter().enumerate().map(value).collect())
    }

    /// The value of `expression`, unless it reads a column or a table, or is random.
    pub(crate) fn constant(
        &self,
        expression: &Expression,
        bindings: &Bindings,
    ) -> Result<Option<(Value, DataType)>> {
        let resolved = Lookup::new(self, bindings).analyzer().value(expression, "Project")?;
        let value = build::is_constant(&resolved).then(|| build::evaluate(&resolved));
        Ok(value.transpose()?.map(|value| (value, resolved.data_type.clone())))
    }

    fn execute_immediately(
        self: &Arc<Self>,
        text: &Expression,
        into: &[Vec<Name>],
        arguments: &[Expression],
        bindings: &Bindings,
    ) -> Result<Option<Frame>> {
        let value = |expression: &Expression| {
            self.constant(expression, bindings)?.ok_or_else(|| {
                let message = "EXECUTE IMMEDIATE takes only constants and variables.";
                NOT_A_VALUE.error(message).at(expression.origin.as_ref())
            })
        };
        let (text, data_type) = value(text)?;
        if data_type != DataType::String {
            let actual = data_type.quoted();
            let error = NOT_TEXT.error(format!("The statement must be a string, not {actual}."));
            return Err(error.with("exprType", actual));
        }
        let text = text.as_str().ok_or_else(|| NULL_TEXT.error("The statement is null."))?;
        let (mut parameters, mut names) = (Vec::new(), Vec::new());
        for (position, argument) in arguments.iter().enumerate() {
            let (value, data_type) = value(argument)?;
            let literal = Expression::literal(value, data_type);
            let name = match &*argument.syntax {
                Syntax::Alias { name, .. } => Some(name),
                Syntax::Name(parts) => parts.last(),
                _ => None,
            };
            if matches!(*argument.syntax, Syntax::Alias { .. }) {
                names.extend(name.map(ToString::to_string));
            }
            parameters.extend(name.map(|name| (name.clone(), literal.clone())));
            parameters.push((position.to_string().into(), literal));
        }
        if let Some(name) = repeated(&names) {
            let message = format!("USING gives `{name}` more than once.");
            return Err(REPEATED_ALIAS.error(message).with("aliases", format!("`{name}`")));
        }
        if parameters.len() < 2 * arguments.len() && firesteel_sql::has_named_parameters(text) {
            let message = "The statement names its parameters, so USING must name each value.";
            return Err(ALL_MUST_BE_NAMED.error(message));
        }
        let bindings = Bindings { parameters, ..Bindings::default() };
        if into.is_empty() {
            return self.sql(text, bindings).map(Some);
        }
        let Statement::Query(query) = self.parse(text, &bindings)? else {
            let error = INTO_NEEDS_QUERY.error("EXECUTE IMMEDIATE ... INTO needs a query.");
            return Err(error.with("sqlString", text));
        };
        self.assign(into, query, &bindings).map(|()| None)
    }
}
