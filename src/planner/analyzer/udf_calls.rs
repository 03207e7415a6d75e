//! Resolves calls of Python functions.

use std::sync::Arc;

use firesteel_plan::python::{PythonCall, Udf, UdfKind};
use firesteel_plan::unresolved::{Expression, Name, Syntax};
use firesteel_plan::{Expr, ExprKind};
use firesteel_types::{Condition, DataType, ErrorClass, Result, Value};

use super::conditions::quote;
use super::scope::Scope;

const UNEXPECTED_POSITIONAL_ARGUMENT: Condition =
    Condition::new(ErrorClass::Analysis, "UNEXPECTED_POSITIONAL_ARGUMENT", "4274K");
const DOUBLE_NAMED_ARGUMENT_REFERENCE: Condition = Condition::new(
    ErrorClass::Analysis,
    "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.DOUBLE_NAMED_ARGUMENT_REFERENCE",
    "4274K",
);

/// The values of the `arguments` of `routine`, and the names of the last ones.
pub fn split_keywords(
    routine: &str,
    arguments: &[Expression],
) -> Result<(Vec<Expression>, Vec<Name>)> {
    let (mut values, mut keywords) = (Vec::new(), Vec::<Name>::new());
    for argument in arguments {
        let (condition, name, problem) = match (&*argument.syntax, keywords.last()) {
            (Syntax::Named { name, .. }, _) if keywords.contains(name) => {
                (DOUBLE_NAMED_ARGUMENT_REFERENCE, name, "is given twice")
            }
            (Syntax::Named { name, value }, _) => {
                keywords.push(name.clone());
                values.push(value.clone());
                continue;
            }
            (_, None) => {
                values.push(argument.clone());
                continue;
            }
            (_, Some(last)) => {
                (UNEXPECTED_POSITIONAL_ARGUMENT, last, "is followed by a positional one")
            }
        };
        let (routine, name) = (quote([routine]), quote([name]));
        let error = condition.error(format!("The named argument {name} of {routine} {problem}."));
        return Err(error.with("routineName", routine).with("parameterName", name));
    }
    Ok((values, keywords))
}

impl Scope<'_> {
    pub fn udf_call(
        &self,
        call: &Expression,
        udf: &Arc<Udf>,
        arguments: &[Expression],
    ) -> Result<Expr> {
        let (values, keywords) = split_keywords(&udf.function.name, arguments)?;
        let arguments = if udf.kind == UdfKind::Aggregate {
            let member = |(position, value)| {
                [
                    Expression::literal(Value::string(&format!("_{position}")), DataType::String),
                    value,
                ]
            };
            let members = values.into_iter().enumerate().flat_map(member).collect();
            let row = Expression::call("named_struct", members);
            vec![self.call(call, &"collect_list".into(), &[row], false, None)?]
        } else {
            self.arguments(&values)?
        };
        let kind = ExprKind::Python(PythonCall { udf: udf.clone(), keywords: keywords.into() });
        Ok(Expr::new(kind, arguments, udf.returns.clone(), true))
    }
}
