//! EXECUTE IMMEDIATE, which runs a statement that is given as a string.

use std::cell::Cell;
use std::sync::Arc;

use firesteel_plan::routines::Execution;
use firesteel_plan::unresolved::{Expression, Statement, Syntax};
use firesteel_types::ErrorClass::Analysis;
use firesteel_types::{Condition, DataType, Field, Result, Value, recurse};

use crate::catalog::Bindings;
use crate::variables::repeated;
use crate::{Frame, Session};

const ALL_MUST_BE_NAMED: Condition =
    Condition::new(Analysis, "ALL_PARAMETERS_MUST_BE_NAMED", "07001");
const INTO_NEEDS_QUERY: Condition =
    Condition::new(Analysis, "INVALID_STATEMENT_FOR_EXECUTE_INTO", "07501");
const IS_SCRIPT: Condition = Condition::new(Analysis, "SQL_SCRIPT_IN_EXECUTE_IMMEDIATE", "07501");
const NOT_A_VALUE: Condition = Condition::new(Analysis, "UNSUPPORTED_EXPR_FOR_PARAMETER", "42K0E");
const NOT_TEXT: Condition =
    Condition::new(Analysis, "INVALID_EXPR_TYPE_FOR_QUERY_EXECUTE_IMMEDIATE", "42K09");
const NULL_TEXT: Condition =
    Condition::new(Analysis, "NULL_QUERY_STRING_EXECUTE_IMMEDIATE", "22004");
const REPEATED_ALIAS: Condition =
    Condition::new(Analysis, "EXEC_IMMEDIATE_DUPLICATE_ARGUMENT_ALIASES", "42701");
const TOO_DEEP: Condition = Condition::new(Analysis, "RECURSION_LEVEL_LIMIT_EXCEEDED", "42836");

/// How deep it may nest, since a variable can hold a statement that runs itself.
const MAX_DEPTH: usize = 100;

impl Session {
    /// The statement's result, unless that goes INTO variables.
    pub(crate) fn execute_immediately(
        self: &Arc<Self>,
        execution: &Execution,
        bindings: &Bindings,
    ) -> Result<Option<Frame>> {
        thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
        let depth = DEPTH.get();
        if depth == MAX_DEPTH {
            let message = format!("EXECUTE IMMEDIATE nests more than {depth} levels deep.");
            return Err(TOO_DEEP.error(message).with("levelLimit", depth));
        }
        match (self.prepared(execution, bindings)?, &execution.into[..]) {
            ((Statement::Script(_), _), _) => {
                Err(IS_SCRIPT.error("EXECUTE IMMEDIATE cannot run a script."))
            }
            ((statement, inside), []) => {
                DEPTH.set(depth + 1);
                let result = recurse(|| self.run(statement, inside));
                DEPTH.set(depth);
                result.map(Some)
            }
            ((Statement::Query(query), inside), into) => {
                self.assign(into, bindings, (query, &inside)).map(|()| None)
            }
            _ => Err(INTO_NEEDS_QUERY.error("EXECUTE IMMEDIATE ... INTO needs a query.")),
        }
    }

    /// The statement and its parameters. It sees no variable of a script around it.
    fn prepared(
        &self,
        Execution { text, arguments, .. }: &Execution,
        bindings: &Bindings,
    ) -> Result<(Statement, Bindings)> {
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
            let literal = as_written(value, data_type);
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
        Ok((self.parse(text, &bindings)?, bindings))
    }
}

/// A value as its literal would be written, which shows in the names of columns.
fn as_written(value: Value, data_type: DataType) -> Expression {
    let literal = Expression::literal(value.clone(), data_type.clone());
    let model = match (&value, &data_type) {
        (Value::Null, DataType::Null) => return literal,
        (Value::Null, _) | (_, DataType::Float) => {
            Syntax::Cast { input: literal.clone(), target: data_type, try_cast: false }.into()
        }
        (Value::List(items), DataType::Array { element, .. }) => {
            let item =
                |item: &Value| recurse(|| as_written(item.clone(), DataType::clone(element)));
            Expression::call("array", items.iter().map(item).collect())
        }
        (Value::List(entries), DataType::Map { key, value, .. }) => {
            let parts = entries.iter().flat_map(|entry| match entry {
                Value::Struct(pair) => &pair[..],
                _ => &[],
            });
            let parts = parts.zip([key, value].into_iter().cycle());
            let part = |(part, own): (&Value, _)| as_written(part.clone(), DataType::clone(own));
            Expression::call(
                "map",
                parts.map(|(own, data_type)| part((own, &**data_type))).collect(),
            )
        }
        (Value::Struct(members), DataType::Struct(fields)) => {
            let pair = |(field, member): (&Field, &Value)| {
                let name = Expression::literal(Value::string(&field.name), DataType::String);
                [name, as_written(member.clone(), field.data_type.clone())]
            };
            Expression::call("named_struct", fields.iter().zip(&**members).flat_map(pair).collect())
        }
        _ => return literal,
    };
    literal.spelled_as(model)
}
