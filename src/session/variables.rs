//! The variables of sessions and of scripts.

use std::collections::BTreeMap;
use std::sync::Arc;

use firesteel_plan::logical::{LogicalPlan, Operator};
use firesteel_plan::routines::VariableStatement;
use firesteel_plan::unresolved::{Expression, Name, Relation, Syntax};
use firesteel_plan::{Attribute, CastMode, Expr, ExprKind};
use firesteel_planner::analyzer::{ASSIGNMENT_ARITY_MISMATCH, VariableValue, session_object};
use firesteel_planner::{at_time, build};
use firesteel_types::ErrorClass::{Analysis, Spark};
use firesteel_types::{Condition, DataType, Error, Field, Result, Value};
use firesteel_vector::Batch;
use parking_lot::RwLock;

use crate::catalog::{Bindings, Lookup, quoted};
use crate::{Frame, Session};

const ALREADY_EXISTS: Condition = Condition::new(Analysis, "VARIABLE_ALREADY_EXISTS", "42723");
const ASSIGNED_TWICE: Condition = Condition::new(Analysis, "DUPLICATE_ASSIGNMENTS", "42701");
const DECLARED_TWICE: Condition =
    Condition::new(Analysis, "DUPLICATE_VARIABLE_NAME_INSIDE_DECLARE", "42734");
const NOT_FOUND: Condition = Condition::new(Analysis, "VARIABLE_NOT_FOUND", "42883");
const QUALIFIED_LOCAL: Condition =
    Condition::new(Analysis, "INVALID_VARIABLE_DECLARATION.QUALIFIED_LOCAL_VARIABLE", "42K0M");
const REPLACED_LOCAL: Condition =
    Condition::new(Analysis, "INVALID_VARIABLE_DECLARATION.REPLACE_LOCAL_VARIABLE", "42K0M");
const SET_WITHOUT_VAR: Condition =
    Condition::new(Analysis, "UNSUPPORTED_FEATURE.SET_VARIABLE_USING_SET", "0A000");
const SUBQUERY_AS_DEFAULT: Condition =
    Condition::new(Analysis, "INVALID_DEFAULT_VALUE.SUBQUERY_EXPRESSION", "42623");
const TOO_MANY_ROWS: Condition = Condition::new(Spark, "ROW_SUBQUERY_TOO_MANY_ROWS", "21000");
const UNRESOLVED: Condition = Condition::new(Analysis, "UNRESOLVED_VARIABLE", "42883");

#[derive(Clone)]
pub struct Variable {
    value: Value,
    data_type: DataType,
    default: Expression,
}

/// The variables of the session, or of one block or turn of a script.
#[derive(Default)]
pub struct Variables {
    label: Option<Name>,
    /// By the keys of their names.
    values: RwLock<BTreeMap<String, Variable>>,
}

impl Variables {
    pub fn labelled(label: Option<Name>) -> Self {
        Self { label, ..Self::default() }
    }
}

/// A variable, and where it is kept.
struct Place<'a> {
    scope: &'a Variables,
    key: String,
    variable: Variable,
}

fn about(condition: Condition, key: &str, problem: &str) -> Error {
    let name = quoted(&[key.into()]);
    condition.error(format!("The variable {name} {problem}.")).with("variableName", name)
}

fn null() -> Expression {
    Expression::literal(Value::Null, DataType::Null)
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

fn has_subquery(expr: &Expr) -> bool {
    expr.any(&mut |node| matches!(node.kind, ExprKind::Subquery(_)))
}

fn is_default(value: &Expression) -> bool {
    match &*value.syntax {
        Syntax::Alias { input, .. } => is_default(input),
        Syntax::Name(name) => name.join(".").eq_ignore_ascii_case("default"),
        _ => false,
    }
}

pub fn repeated<Key: Eq + std::hash::Hash>(keys: &[Key]) -> Option<&Key> {
    let mut seen = std::collections::HashSet::new();
    keys.iter().find(|key| !seen.insert(*key))
}

impl Session {
    /// The innermost variable of this name.
    fn place<'a>(&'a self, name: &[Name], bindings: &'a Bindings) -> Option<Place<'a>> {
        let (own, qualifier) = name.split_last()?;
        let locals = bindings.locals.iter().rev().map(|scope| &**scope).filter(|scope| {
            match (qualifier, &scope.label) {
                ([written], Some(label)) => written.eq_ignore_ascii_case(label),
                _ => qualifier.is_empty(),
            }
        });
        let key = self.view_key(own);
        locals.chain(session_object(name).map(|_| &self.variables)).find_map(|scope| {
            let variable = scope.values.read().get(&key)?.clone();
            Some(Place { scope, key: key.clone(), variable })
        })
    }

    pub(crate) fn variable(&self, name: &[Name], bindings: &Bindings) -> Option<VariableValue> {
        let Place { scope, key, variable } = self.place(name, bindings)?;
        let name = match &scope.label {
            _ if std::ptr::eq(scope, &self.variables) => format!("system.session.{key}"),
            Some(label) => format!("local.{label}.{key}"),
            None => format!("local.{key}"),
        };
        Some(VariableValue { name, value: variable.value, data_type: variable.data_type })
    }

    /// A variable for each column of one row.
    pub(crate) fn row_variables(
        &self,
        label: Option<Name>,
        columns: &[Attribute],
        batch: &Batch,
        row: usize,
    ) -> Variables {
        let values = columns.iter().zip(&batch.columns).map(|(column, values)| {
            let data_type = column.data_type().clone();
            let variable =
                Variable { value: values.value(row, &data_type), data_type, default: null() };
            (self.view_key(column.name()), variable)
        });
        Variables { label, values: RwLock::new(values.collect()) }
    }

    /// `SET v = 1` would make a setting, where the user means the variable.
    pub(crate) fn check_not_variable(&self, key: &str) -> Result<()> {
        let name = Vec::from_iter(key.split('.').map(Name::from));
        match self.variable(&name, &Bindings::default()) {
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
                self.declare(&names, &variable, replace, bindings)?;
            }
            VariableStatement::Set { names, query } => {
                self.assign(&names, bindings, (query, bindings))?
            }
            VariableStatement::Drop { name, if_exists } => {
                let key = self.variable_key(&name)?;
                if self.variables.values.write().remove(&key).is_none() && !if_exists {
                    return Err(about(NOT_FOUND, &key, "cannot be found"));
                }
            }
            VariableStatement::Execute(execution) => {
                return self.execute_immediately(&execution, bindings);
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
        let default = default.unwrap_or_else(null);
        let resolved = Lookup::new(self, bindings).analyzer().value(&default, "CreateVariable")?;
        if has_subquery(&resolved) {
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

    fn declare(
        &self,
        names: &[Vec<Name>],
        variable: &Variable,
        replace: bool,
        bindings: &Bindings,
    ) -> Result<()> {
        let local = bindings.locals.last();
        if let Some(name) = names.iter().find(|name| local.is_some() && (replace || name.len() > 1))
        {
            let condition = if replace { REPLACED_LOCAL } else { QUALIFIED_LOCAL };
            let problem = "is a script's, so it takes no qualifier and no OR REPLACE";
            return Err(about(condition, &name.join("."), problem));
        }
        let keys = names.iter().map(|name| self.variable_key(name)).collect::<Result<Vec<_>>>()?;
        if let Some(key) = repeated(&keys) {
            return Err(about(DECLARED_TWICE, key, "is declared twice"));
        }
        let mut variables = local.map_or(&self.variables, |scope| &**scope).values.write();
        if let Some(key) = keys.iter().find(|key| !replace && variables.contains_key(*key)) {
            return Err(about(ALREADY_EXISTS, key, "already exists"));
        }
        variables.extend(keys.into_iter().map(|key| (key, variable.clone())));
        Ok(())
    }

    /// Sets the variables of `names` to the row of `query`, which sees the bindings `inside`.
    pub(crate) fn assign(
        self: &Arc<Self>,
        names: &[Vec<Name>],
        bindings: &Bindings,
        (mut query, inside): (Relation, &Bindings),
    ) -> Result<()> {
        let place = |name: &Vec<Name>| self.place(name, bindings).ok_or_else(|| unresolved(name));
        let targets = names.iter().map(place).collect::<Result<Vec<_>>>()?;
        let addresses = targets.iter().map(|own| (std::ptr::from_ref(own.scope), &own.key));
        if let Some((_, key)) = repeated(&Vec::from_iter(addresses)) {
            return Err(about(ASSIGNED_TWICE, key, "is assigned twice").with("nameList", key));
        }
        let rows = match &mut query {
            Relation::Project { items, .. } => std::slice::from_mut(items),
            Relation::Values(rows) => rows,
            _ => &mut [],
        };
        for (item, target) in rows.iter_mut().flat_map(|row| row.iter_mut().zip(&targets)) {
            if is_default(item) {
                *item = target.variable.default.clone();
            }
        }
        let types = Vec::from_iter(targets.iter().map(|target| target.variable.data_type.clone()));
        let values = self.row_as(query, &types, inside)?;
        for (Place { scope, key, variable }, value) in targets.into_iter().zip(values) {
            scope.values.write().insert(key, Variable { value, ..variable });
        }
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
        let batches = self.frame_of(plan).collect()?;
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
        let now = Value::Integer(jiff::Timestamp::now().as_microsecond());
        let resolved = at_time(&resolved, &now)?;
        let value = build::is_constant(&resolved).then(|| build::evaluate(&resolved));
        Ok(value.transpose()?.map(|value| (value, resolved.data_type.clone())))
    }
}
